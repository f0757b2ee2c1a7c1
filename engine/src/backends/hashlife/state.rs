//! Hashlife as a back end. Its state is the tree, and perhaps a jump from it that has been paused.

use num_bigint::BigUint;
use num_traits::One;

use super::bounded::Hop;
use super::jump::{Jump, Reached, Terms};
use super::stride::Stride;
use crate::backends::backend::{
    Backend, Context, End, Estimate, Outcome, Outlook, Request, State, Work,
};
use crate::clock::Deadline;
use crate::tree::Tree;
use crate::{Engine, Error};

pub(crate) struct Hashlife;

impl Backend for Hashlife {
    fn engine(&self) -> Engine {
        Engine::Hash
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        (context.rule.ranged()).map_or(Ok(()), |_| Err("its rule is a ranged one"))
    }

    /// Its cost cannot be foreseen, which is why it leads.
    fn estimate(&self, _: &Context, _: &Outlook) -> Option<Estimate> {
        None
    }

    fn load(&self, _: &Context, tree: &Tree, _: bool) -> Result<Box<dyn State>, Error> {
        Ok(Box::new(Jumps {
            tree: tree.clone(),
            paused: None,
            stride: Stride::default(),
        }))
    }
}

struct Jumps {
    tree: Tree,
    paused: Option<Started>,
    stride: Stride,
}

struct Started {
    jump: Jump,
    /// The request that it is for, and the part of that which it covers.
    asked: BigUint,
    generations: BigUint,
}

impl State for Jumps {
    /// Finishes at most one jump.
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        let mut work = Work::default();
        let (generations, end) = match self.jump(context, request, &mut work) {
            Ok(generations) => (generations, End::Paused),
            Err(error) => (BigUint::ZERO, End::Failed(error)),
        };
        Outcome {
            in_flight: self
                .paused
                .as_ref()
                .map_or(0.0, |paused| paused.jump.reached()),
            generations,
            work,
            end,
        }
    }

    fn to_tree(&mut self, _: &Context) -> Result<Tree, Error> {
        Ok(self.tree.clone())
    }

    fn tree_bytes(&self) -> usize {
        0
    }
}

impl Jumps {
    fn jump(
        &mut self,
        context: &Context,
        request: &Request,
        work: &mut Work,
    ) -> Result<BigUint, Error> {
        let mut started = match self.paused.take() {
            Some(paused) if paused.asked == *request.generations => paused,
            _ => self.begin(context, request)?,
        };
        let Started {
            jump, generations, ..
        } = &mut started;
        let allowed = self.stride.time_allowed(generations, request.grain);
        let terms = Terms {
            deadline: match allowed.is_finite() {
                true => {
                    Deadline::after(context.clock, allowed - jump.spent()).min(request.deadline)
                }
                false => request.deadline,
            },
            may_split: self.stride.may_split(generations),
            report: request.report,
        };
        match jump.resume(context, &terms, work)? {
            Reached::End(mut tree) => {
                if let Some(grid) = context.rule.grid() {
                    let heap = context.store.heap();
                    tree = heap.edit(|builder| builder.crop_to_grid(tree.square(), grid))?;
                }
                self.tree = tree;
                (self.stride).adapt(
                    generations,
                    (jump.spent(), jump.collections()),
                    request.grain,
                );
                return Ok(started.generations);
            }
            Reached::Deadline if jump.spent() >= allowed => {
                self.stride.split_for_time(generations, jump.reached());
            }
            Reached::Deadline => self.paused = Some(started),
            Reached::TooLong => self.stride.split_for_memory(),
            Reached::Stale => {}
        }
        Ok(BigUint::ZERO)
    }

    fn begin(&self, context: &Context, request: &Request) -> Result<Started, Error> {
        let odd = request.odd && context.rule.alternates();
        let generations = match odd {
            true => BigUint::one(),
            false => self.stride.limit(request.generations),
        };
        let hop = match context.rule.grid() {
            Some(grid) => Hop::plan(
                &mut *context.store.heap().lock()?,
                &self.tree,
                grid,
                &generations,
            )?,
            None => Hop {
                start: self.tree.clone(),
                generations,
            },
        };
        Ok(Started {
            jump: Jump::begin(context, &hop.start, &hop.generations, odd)?,
            asked: request.generations.clone(),
            generations: hop.generations,
        })
    }
}
