//! Making a card misbehave silently, for tests.

use parking_lot::Mutex;

#[derive(Default)]
pub(crate) struct Faults {
    skip: Mutex<Option<Skip>>,
    /// Text of the shader, and what the card compiles in its place.
    miscompiled: Option<(&'static str, &'static str)>,
}

struct Skip {
    /// The writes, copies and dispatches to come before it.
    after: usize,
    /// How many are then cut short, and the share of each that is done.
    commands: usize,
    done: f64,
}

impl Faults {
    pub(crate) fn miscompiling(right: &'static str, wrong: &'static str) -> Faults {
        Faults {
            miscompiled: Some((right, wrong)),
            ..Faults::default()
        }
    }

    /// `after` so many more writes, copies and dispatches, only the share `done` is done of each of
    /// the next `commands`.
    pub(crate) fn skip(&self, after: usize, commands: usize, done: f64) {
        *self.skip.lock() = Some(Skip {
            after,
            commands,
            done,
        });
    }

    /// Ends the skipping, and says whether its turn had come.
    pub(crate) fn stop_skipping(&self) -> bool {
        self.skip.lock().take().is_some_and(|skip| skip.after == 0)
    }

    /// How many of the next command's words or workgroups are done.
    pub(super) fn given(&self, count: usize) -> usize {
        match &mut *self.skip.lock() {
            Some(skip) if skip.after > 0 => skip.after -= 1,
            Some(skip) if skip.commands > 0 => {
                skip.commands -= 1;
                return (count as f64 * skip.done) as usize;
            }
            _ => {}
        }
        count
    }

    pub(super) fn compiled(&self, source: String) -> String {
        let Some((right, wrong)) = self.miscompiled else {
            return source;
        };
        assert!(source.contains(right), "the shader has no {right:?}");
        source.replace(right, wrong)
    }
}
