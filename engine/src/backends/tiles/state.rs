//! Tiles as a back end.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::map::TileMap;
use super::{End as PassEnd, SIDE, Setting, Tiles};
use crate::backends::backend::{
    Backend, Context, Cost, End, Estimate, Outcome, Outlook, Request, State, approximate,
};
use crate::backends::compiled::CompiledRule;
use crate::tree::Tree;
use crate::{Engine, Error};

/// What a tile costs for one generation, and to make and turn back into a tree, in nodes.
const GENERATION_COST: f64 = 0.6 / 8.0;
const CONVERSION_COST: f64 = 6.0;
/// On chaos Hashlife takes only two or three times as long as tiles.
const PATIENCE: f64 = 0.5;
/// It has less to gain where it is learning little.
const MIXED_PATIENCE: f64 = 1.0 / 5.0;
/// On a bounded grid its jumps are short, and it gains much only by finding a cycle.
const BOUNDED_PATIENCE: f64 = 1.0 / 8.0;
/// Generations after which the tiles that are at rest have gone to sleep.
const TRIED: u32 = 32;
/// Tiles are tried only when the job has taken this long, which is over ten times what that costs.
const SECONDS_PER_SQUARE: f64 = 1e-4;

pub(crate) struct Tiling;

/// The tiles that so many occupied squares would touch, and the share of the memory limit that
/// they would take.
fn size(context: &Context, squares: f64) -> (f64, f64) {
    let tiles = squares * 64.0 * 64.0 / (SIDE * SIDE) as f64;
    let planes = context.store.heap().empty_tree().store().planes();
    let bytes = tiles * TileMap::tile_bytes(planes) as f64;
    (tiles, bytes / context.store.account().limit() as f64)
}

impl Backend for Tiling {
    fn engine(&self) -> Engine {
        Engine::Tile
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        if context.rule.ranged().is_some() {
            return Err("its rule is a ranged one");
        }
        CompiledRule::of(context)
            .bit_rule()
            .map(drop)
            .ok_or("its rule is a table")
    }

    fn estimate(&self, context: &Context, outlook: &Outlook) -> Option<Estimate> {
        let (tiles, share) = size(context, outlook.squares);
        // Where only a part of the pattern is restless, its size says little of what tiles cost.
        let is_affordable = outlook.spent > SECONDS_PER_SQUARE * outlook.squares;
        let is_mixed = outlook.novel && !outlook.chaotic && is_affordable;
        (share <= 0.5).then_some(Estimate {
            generation: match is_mixed {
                true => Cost::Measure(TRIED),
                false => Cost::Known(tiles * GENERATION_COST),
            },
            conversion: tiles * CONVERSION_COST,
            patience: match context.rule.grid() {
                Some(_) => BOUNDED_PATIENCE,
                None if is_mixed => MIXED_PATIENCE,
                None => PATIENCE,
            },
        })
    }

    fn load(&self, context: &Context, tree: &Tree, odd: bool) -> Result<Box<dyn State>, Error> {
        // The count may be out by a few times. Nearer the limit, trying tells.
        if size(context, tree.occupied_squares()).1 > 5.0 {
            return Err(Error::EngineUnsuited {
                reason: "its cells do not fit in the memory limit",
            });
        }
        let memory = context.store.account().open();
        Ok(Box::new(Tiles::from_tree(
            tree,
            context.rule,
            odd,
            memory,
            context.control,
        )?))
    }
}

impl State for Tiles {
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        if let Err(error) = self.map.keep_room_for_tree(true) {
            return Outcome::new(0_u8, End::Failed(error));
        }
        let (compiled, asked) = (CompiledRule::of(context), request.generations);
        let (rule, mut done) = (
            compiled.bit_rule().expect("`can_run` has checked"),
            BigUint::ZERO,
        );
        let end = loop {
            let before = approximate(&done);
            let setting = Setting {
                rule,
                kernel: compiled.kernel,
                threads: context.threads,
                control: context.control,
                deadline: request.deadline,
                report: &|more| (request.report)(before + more),
            };
            let (generations, end) =
                Tiles::run(self, (asked - &done).to_u64().unwrap_or(u64::MAX), &setting);
            done += generations;
            match end {
                PassEnd::Repeats(period) => done = asked - (asked - done) % period,
                PassEnd::Paused => break End::Paused,
                PassEnd::Cancelled => break End::Failed(Error::Cancelled),
                PassEnd::Full if done == *asked => break End::Spent,
                PassEnd::Full => break End::Failed(context.store.account().out_of_memory()),
            }
            if done == *asked {
                break End::Paused;
            }
        };
        let mut outcome = Outcome::new(done, end);
        outcome.work.tile_steps = std::mem::take(&mut self.steps);
        outcome
    }

    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error> {
        self.map.keep_room_for_tree(false)?;
        (context.store.heap()).edit(|builder| Tiles::to_tree(self, builder))
    }

    fn tree_bytes(&self) -> usize {
        self.map.tree_bytes()
    }
}
