//! Patches as a back end.

use super::Patches;
use crate::backends::backend::{Backend, Context, End, Estimate, Outcome, Outlook, Request, State};
use crate::rule::ranged::Ranged;
use crate::tree::Tree;
use crate::{Engine, Error};

pub(crate) struct Patching;

pub(super) fn rule_of<'a>(context: &Context<'a>) -> &'a Ranged {
    context.rule.ranged().expect("`can_run` has checked")
}

impl Backend for Patching {
    fn engine(&self) -> Engine {
        Engine::Ranged
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        (context.rule.ranged().map(drop)).ok_or("its rule is not a ranged one")
    }

    /// No other back end runs its rules, so it has none to take over from.
    fn estimate(&self, _: &Context, _: &Outlook) -> Option<Estimate> {
        None
    }

    fn load(&self, context: &Context, tree: &Tree, odd: bool) -> Result<Box<dyn State>, Error> {
        Ok(Box::new(Patches::from_tree(context, tree, odd)?))
    }
}

impl State for Patches {
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        let mut left = request.generations.clone();
        let outcome = self.advance(&mut left, context, request);
        if outcome.is_err() {
            self.forget_the_past();
        }
        let end = outcome.map_or_else(End::Failed, |()| End::Paused);
        Outcome::new(request.generations - left, end)
    }

    fn to_tree(&mut self, context: &Context) -> Result<Tree, Error> {
        // That gives back the room that was kept for the tree.
        self.memory
            .resize_under(self.bytes() as u64, context.control)?;
        (context.store.heap()).edit(context.control, |builder| {
            self.build(builder, context.control)
        })
    }

    fn tree_bytes(&self) -> usize {
        // Leaves overhang the patches, and each needs a node and a place in the index.
        (self.now.bytes() / 5 + 512 * self.now.patches().len() + 1) * self.planes
    }
}
