//! Running the pattern on the way to its return: with its streams outside the tree if it has any,
//! and else by Hashlife.

use num_traits::ToPrimitive;

use crate::Error;
use crate::backends::backend::{Backend, Context, Counts, End, Request, State};
use crate::backends::hashlife::Hashlife;
use crate::backends::streams::Streams;
use crate::tree::Tree;

/// In shorter steps, streams cost more to put back than they save.
pub(super) const LEAST_STREAM_STEP: u64 = 512;

pub(super) struct Runner {
    state: Box<dyn State>,
    /// The parity of the present generation.
    pub(super) odd: bool,
    /// How far an unfinished jump has got beyond the present, in generations.
    pub(super) in_flight: f64,
}

impl Runner {
    /// A runner for steps of about `step` generations, which decides whether streams are worth a try.
    pub(super) fn new(context: &Context, tree: &Tree, odd: bool, step: u64) -> Result<Self, Error> {
        let may_have_streams = step >= LEAST_STREAM_STEP;
        let context = &context.allowing(f64::INFINITY);
        let state = match may_have_streams.then(|| Streams.load(context, tree, odd)) {
            None | Some(Err(Error::EngineUnsuited { .. })) => Hashlife.load(context, tree, odd)?,
            Some(loaded) => loaded?,
        };
        Ok(Runner {
            state,
            odd,
            in_flight: 0.0,
        })
    }

    /// Works for a while on so many generations, with the deadline and the reports of the caller's
    /// request, `outer`. Adds the generations that it makes to `made`, even if it fails.
    pub(super) fn run(
        &mut self,
        context: &Context,
        generations: u64,
        outer: &Request,
        made: &mut u64,
        counts: &mut Counts,
    ) -> Result<(), Error> {
        let request = Request {
            generations: &generations.into(),
            odd: self.odd,
            may_give_up: true,
            ..*outer
        };
        let outcome = self.state.run(context, &request);
        *made += outcome
            .generations
            .to_u64()
            .expect("no more than was asked");
        *counts += outcome.counts;
        self.odd ^= outcome.generations.bit(0);
        self.in_flight = outcome.in_flight;
        match outcome.end {
            End::Paused | End::Spent => {}
            End::Failed(Error::EngineUnsuited { .. }) => {
                *self = Runner::new(context, &self.cells(context)?, self.odd, 1)?;
            }
            End::Failed(error) => return Err(error),
        }
        Ok(())
    }

    pub(super) fn cells(&mut self, context: &Context) -> Result<Tree, Error> {
        (context.allowance.meter).charge(self.state.tree_bytes() as f64);
        self.state.to_tree(context)
    }

    pub(super) fn tree_bytes(&self) -> usize {
        self.state.tree_bytes()
    }
}
