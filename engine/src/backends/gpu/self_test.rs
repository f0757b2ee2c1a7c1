//! Checking a new program against the processor, since a driver may compile it wrongly.

use fastrand::Rng;

use super::card::Card;
use super::shader::Shader;
use crate::backends::tiles::Tiling;
use crate::backends::{Backend, Context, End, Request, State};
use crate::clock::WallClock;
use crate::meter::Meter;
use crate::tree::{Block, Tree};
use crate::{Error, Grid};

/// Grids of four tiles, whose pieces lie at uneven offsets.
const TORUS: &str = "T251+13,237";
const PLANE: &str = "P251,237";
/// The runs, each from the same soup: generations, and whether the first is odd. Single generations
/// show a wrong cell before it can die, and the last run is a whole pass and part of another.
const RUNS: [(u32, bool); 3] = [(1, false), (1, true), (19, false)];

/// Runs a soup on the card and on the tile engine, and gives the card up if they differ. `load` puts
/// a tree on the card.
pub(super) fn compare_with_processor(
    context: &Context,
    card: &Card,
    shader: &Shader,
    load: impl Fn(&Context, &Tree) -> Result<Box<dyn State>, Error>,
) -> Result<(), Error> {
    let grid = if shader.has_walls() { PLANE } else { TORUS };
    let grid: Grid = grid.parse().expect("it is a grid");
    let meter = Meter::new(1, &WallClock);
    let context = Context {
        rule: &context.rule.with_grid(Some(grid)),
        clock: &WallClock,
        allowance: meter.allow(f64::INFINITY),
        ..*context
    };
    let soup = soup(&context, &grid)?;
    for (generations, odd) in RUNS {
        let run = |mut state: Box<dyn State>| {
            let generations = generations.into();
            let request = Request::plain(&generations, odd);
            match state.run(&context, &request).end {
                End::Failed(error) => Err(error),
                End::Paused | End::Spent => state.to_tree(&context),
            }
        };
        let expected = run(Tiling.load(&context, &soup, odd)?)?;
        if !run(load(&context, &soup)?)?.same_cells(&expected) {
            return Err(card.give_up("computes other cells than the processor"));
        }
    }
    Ok(())
}

/// A fill of the grid. It has every neighbourhood dozens of times, and every state.
fn soup(context: &Context, grid: &Grid) -> Result<Tree, Error> {
    let size = [grid.width(), grid.height()].map(u64::from);
    let leaf = |left: u64, top: u64| {
        let mut rng = Rng::with_seed(left << 32 | top);
        let mut block = Block::EMPTY;
        for y in 0..32 {
            for x in 0..32 {
                let state = match rng.u8(..16) {
                    0 => rng.u16(..context.rule.states()) as u8,
                    other => other % 2,
                };
                block.set(x, y, state);
            }
        }
        block
    };
    context.store.heap().edit(context.control, |builder| {
        let square = builder.draw(size, &leaf)?;
        let square = builder.shift(square, &grid.left().into(), &(grid.top() - 1).into())?;
        builder.crop_to_grid(square, grid)
    })
}
