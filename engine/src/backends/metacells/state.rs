//! Metacells as a back end.

use super::attempts::{LEAST_CROSSINGS, LEAST_PERIODS, Tiled};
use super::lattice;
use crate::backends::backend::{Backend, Context, Estimate, Outlook, State};
use crate::meter::MILLISECOND;
use crate::tree::Tree;
use crate::{Engine, Error};

/// About the work of loading. The pattern is not looked at before the job has taken as much.
const LOAD_WORK: f64 = 20.0 * MILLISECOND;

pub(crate) struct Metacells;

impl Backend for Metacells {
    fn engine(&self) -> Engine {
        Engine::Metacells
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        let rule = context.rule;
        (rule.grid().is_none() && rule.ranged().is_none() && !rule.alternates())
            .then_some(())
            .ok_or("it is on a bounded grid, or its rule is a ranged one or has B0")
    }

    fn estimate(&self, _: &Context, outlook: &Outlook) -> Option<Estimate> {
        // The trails of puffers lie on lattices too, but unit cells stay where they are.
        let has_hope = outlook.spent > LOAD_WORK && !outlook.has_grown();
        let level = has_hope.then(|| lattice::tile_level(&outlook.tree))??;
        let shortest_period = (LEAST_CROSSINGS << level) as f64;
        (outlook.remaining >= LEAST_PERIODS * shortest_period).then_some(Estimate::race(LOAD_WORK))
    }

    fn load(&self, context: &Context, tree: &Tree, _: bool) -> Result<Box<dyn State>, Error> {
        let level = lattice::tile_level(tree).ok_or(Error::EngineUnsuited {
            reason: "it is not made of tiles whose width is a power of two",
        })?;
        Ok(Box::new(Tiled::new(context, tree, level)?))
    }
}
