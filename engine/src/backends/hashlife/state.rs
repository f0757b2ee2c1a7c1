//! Hashlife as a back end. Its state is the tree, and perhaps a jump from it that has been paused.

use num_bigint::BigUint;
use num_traits::One;

use super::bounded::Hop;
use super::jump::{Jump, Reached, Terms};
use super::stride::{LEAST_RESULTS_PER_NODE, Stride};
use crate::backends::backend::{
    Backend, Context, Counts, End, Estimate, Outcome, Outlook, Request, State, USUAL_MARGIN,
};
use crate::clock::Deadline;
use crate::meter::MILLISECOND;
use crate::tree::Tree;
use crate::{Engine, Error};

/// A shorter trial would be spent on the descent of the tree.
const LEAST_TRIAL: f64 = 20.0 * MILLISECOND;

pub(crate) struct Hashlife;

impl Backend for Hashlife {
    fn engine(&self) -> Engine {
        Engine::Hash
    }

    fn can_run(&self, context: &Context) -> Result<(), &'static str> {
        (context.rule.ranged()).map_or(Ok(()), |_| Err("its rule is a ranged one"))
    }

    /// As the default, it is tried only against the winner of a race.
    fn estimate(&self, _: &Context, _: &Outlook) -> Option<Estimate> {
        Some(Estimate {
            load: 0.0,
            run: LEAST_TRIAL,
            patience: 0.0,
            margin: USUAL_MARGIN,
        })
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
    /// It is not given up before it has run for so many seconds.
    least_seconds: f64,
}

impl State for Jumps {
    /// Finishes at most one jump.
    fn run(&mut self, context: &Context, request: &Request) -> Outcome {
        let mut counts = Counts::default();
        let (generations, end) = match self.jump(context, request, &mut counts) {
            Ok(generations) => (generations, End::Paused),
            Err(error) => (BigUint::ZERO, End::Failed(error)),
        };
        Outcome {
            in_flight: self
                .paused
                .as_ref()
                .map_or(0.0, |paused| paused.jump.reached()),
            generations,
            counts,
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
        counts: &mut Counts,
    ) -> Result<BigUint, Error> {
        let mut started = match self.paused.take() {
            Some(paused) if paused.asked == *request.generations => paused,
            _ => self.begin(context, request)?,
        };
        let Started {
            jump,
            generations,
            least_seconds,
            ..
        } = &mut started;
        let allowed = self.stride.time_allowed(generations, request.exact_every);
        let allowed = allowed.max(*least_seconds);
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
        match jump.resume(context, &terms, counts)? {
            Reached::End(mut tree) => {
                if let Some(grid) = context.rule.grid() {
                    let heap = context.store.heap();
                    tree = heap.edit(context.control, |builder| {
                        builder.crop_to_grid(tree.square(), grid)
                    })?;
                }
                self.tree = tree;
                (self.stride).adapt(
                    generations,
                    jump.spent(),
                    jump.collections(),
                    request.exact_every,
                );
                return Ok(started.generations);
            }
            Reached::Pause if jump.spent() >= allowed => {
                // On a tree this large for the work done, shorter jumps would be no quicker.
                let nodes = jump.results() / LEAST_RESULTS_PER_NODE;
                if self.tree.has_more_nodes_than(nodes, context.control)? {
                    *least_seconds = 1.5 * jump.spent();
                    self.paused = Some(started);
                } else {
                    self.stride.split_for_time(generations, jump.reached());
                }
            }
            Reached::Pause => self.paused = Some(started),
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
                &mut *context.store.heap().lock(context.control)?,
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
            least_seconds: 0.0,
        })
    }
}
