//! Tiles as a back end.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::convert::LEAF_WORK;
use super::map::TileMap;
use super::{End as PassEnd, SIDE, Setting, Tiles};
use crate::backends::backend::{
    Backend, Context, End, Estimate, Outcome, Outlook, Request, State, USUAL_MARGIN, approximate,
};
use crate::backends::compiled::CompiledRule;
use crate::meter::MICROSECOND;
use crate::tree::Tree;
use crate::{Engine, Error};

/// The length of a trial. In its first half the tiles that are at rest go to sleep, and the second
/// half is measured.
const TRIAL_GENERATIONS: f64 = 48.0;
const LEAST_TRIAL: f64 = 200.0 * MICROSECOND;
/// The share of the job that loading may take, for a trial that has little promise.
const CHEAP_LOAD_SHARE: f64 = 1.0 / 16.0;
/// Tiles are not tried if they could win only with less than this share of them awake. On such a
/// pattern Hashlife does as well.
const LEAST_AWAKE: f64 = 1.0 / 256.0;
/// The range of [`Estimate::patience`]. Hashlife seldom takes more than three times as long as
/// tiles, so waiting for it costs little. But the less repeats, the less it can gain. So the
/// patience grows with the share of repeats, and is at its most from `MANY_REPEATS` on.
const PATIENCE: RangeInclusive<f64> = 0.03..=0.4;
const MANY_REPEATS: f64 = 0.1;
/// On a bounded grid Hashlife's jumps are short, so it gains less from repeats.
const GRID_PATIENCE: f64 = 0.08;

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
        let planes = context.store.heap().empty_tree().store().planes() as f64;
        let generation = tiles * planes * context.store.kernel().life_work();
        let load = 4.0 * outlook.squares * planes * LEAF_WORK;
        let repeats = outlook.counts.repeats();
        let all_awake = generation * outlook.remaining;
        let is_promising = all_awake < outlook.forecast && outlook.counts.show_chaos();
        // Tiles that sleep cost less, but only a trial tells how many do.
        let is_worth_a_look =
            LEAST_AWAKE * all_awake < outlook.forecast && load < CHEAP_LOAD_SHARE * outlook.spent;
        let has_hope = is_promising || is_worth_a_look;
        let (least, most) = PATIENCE.into_inner();
        let patience = match context.rule.grid() {
            Some(_) => GRID_PATIENCE,
            None => (most * repeats / MANY_REPEATS).clamp(least, most),
        };
        (share <= 0.5 && has_hope).then_some(Estimate {
            load,
            run: (TRIAL_GENERATIONS * generation).max(LEAST_TRIAL),
            patience,
            margin: USUAL_MARGIN,
        })
    }

    fn load(&self, context: &Context, tree: &Tree, odd: bool) -> Result<Box<dyn State>, Error> {
        // The estimate may be out by a few times, so only a pattern far over the limit is refused
        // without trying.
        if size(context, tree.occupied_squares()).1 > 5.0 {
            return Err(Error::EngineUnsuited {
                reason: "its cells do not fit in the memory limit",
            });
        }
        Ok(Box::new(Tiles::from_tree(tree, context, odd)?))
    }
}

impl State for Tiles {
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        if let Err(error) = self.map.keep_room_for_tree(true, context.control) {
            return Outcome::new(0_u8, End::Failed(error));
        }
        let compiled = CompiledRule::of(context);
        let asked = request.generations;
        let rule = compiled.bit_rule().expect("`can_run` has checked");
        let mut done = BigUint::ZERO;
        let end = loop {
            let before = approximate(&done);
            let setting = Setting {
                rule,
                kernel: compiled.kernel,
                threads: context.threads,
                control: context.control,
                allowance: context.allowance,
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
        outcome.counts.tile_steps = std::mem::take(&mut self.steps);
        outcome
    }

    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error> {
        self.map.keep_room_for_tree(false, context.control)?;
        (context.store.heap()).edit(context.control, |builder| Tiles::to_tree(self, builder))
    }

    fn tree_bytes(&self) -> usize {
        self.map.tree_bytes()
    }
}
