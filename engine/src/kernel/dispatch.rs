//! Hands blocks to the kernel of their rule's family.

use std::cell::RefCell;

use super::logic::{Evolve, Scratch, Special};
use super::signals::Signals;
use super::{Kernel, prices};

impl Evolve<'_> {
    /// Steps the blocks, and returns the work that it took.
    #[inline(always)]
    pub(crate) fn on(self, kernel: Kernel) -> f64 {
        self.start(kernel, false)
    }

    /// As `on`, but the cells near the middle row and column may be spoilt like those of the rim.
    #[inline(always)]
    pub(crate) fn in_quarters_on(self, kernel: Kernel) -> f64 {
        self.start(kernel, true)
    }

    #[inline(never)]
    fn start(self, kernel: Kernel, in_quarters: bool) -> f64 {
        thread_local! {
            static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(Box::new(Scratch::new()));
        }
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.in_quarters = in_quarters;
            scratch.work = 0.0;
            let Some(special) = self.rule.special else {
                kernel.run((self, &mut **scratch));
                return scratch.work;
            };
            let life = kernel.life_work() * f64::from(self.generations);
            for planes in self.planes.chunks_exact_mut(self.rule.planes()) {
                let block = Evolve { planes, ..self };
                match special {
                    Special::Marked(marks) => {
                        marks.evolve(block, kernel, scratch);
                        scratch.work += prices::MARKS_IN_LIFE_STEPS * life;
                    }
                    Special::VonNeumann(author) => {
                        kernel.run(Signals(block, author));
                        scratch.work += prices::SIGNALS_IN_LIFE_STEPS * life;
                    }
                }
            }
            scratch.work
        })
    }
}
