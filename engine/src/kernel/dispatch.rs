//! Hands blocks to the kernel of their rule's family.

use std::cell::RefCell;

use super::Kernel;
use super::logic::{Evolve, Scratch, Special};
use super::signals::Signals;

impl Evolve<'_> {
    #[inline(always)]
    pub(crate) fn on(self, kernel: Kernel) {
        self.start(kernel, false);
    }

    /// As `on`, but the cells near the middle row and column may be spoilt like those of the rim.
    #[inline(always)]
    pub(crate) fn in_quarters_on(self, kernel: Kernel) {
        self.start(kernel, true);
    }

    #[inline(never)]
    fn start(self, kernel: Kernel, in_quarters: bool) {
        thread_local! {
            static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(Box::new(Scratch::new()));
        }
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.in_quarters = in_quarters;
            let Some(special) = self.rule.special else {
                return kernel.run((self, &mut **scratch));
            };
            for planes in self.planes.chunks_exact_mut(self.rule.planes()) {
                let block = Evolve { planes, ..self };
                match special {
                    Special::Marked(marks) => marks.evolve(block, kernel, scratch),
                    Special::VonNeumann(author) => kernel.run(Signals(block, author)),
                }
            }
        });
    }
}
