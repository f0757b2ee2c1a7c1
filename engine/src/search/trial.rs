//! Whether a rule is worth searching. The soups that decide it are the same for every seed.

use std::sync::{Arc, Mutex, PoisonError};

use super::hard::{self, Fate};
use super::settle::{Settler, Stop};
use super::trend::{EXPLOSIVE, QUADRATIC};
use super::{SearchError, Symmetry};
use crate::{Config, Control, Error, Rule};

const SEED: &str = "trial";
/// So many soups are run on the field, where that is cheap. The rule fails if a quarter explode.
const QUICK_SOUPS: usize = 32;
/// The first so many of them are followed to the limit, if the verdict needs it. The rule fails if
/// half are unsettled.
const FULL_SOUPS: usize = 8;

/// All that a verdict depends on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Trial {
    pub rule: Rule,
    pub symmetry: Symmetry,
    pub limit: u64,
}

/// The latest trial that a search or one of its clones has passed.
#[derive(Clone, Debug, Default)]
pub(super) struct Passed(Arc<Mutex<Option<Trial>>>);

impl Passed {
    pub fn holds(&self, trial: &Trial) -> bool {
        let passed = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        passed.as_ref() == Some(trial)
    }

    pub fn set(&self, trial: Trial) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(trial);
    }
}

impl Trial {
    pub fn run(&self, config: &Config, control: &Control) -> Result<(), SearchError> {
        let soup = |number| self.symmetry.soup(&format!("{SEED}{number}"));
        let mut settler = Settler::new(&self.rule, config.chosen_kernel());
        let mut stops = [Some(Stop::Hard); QUICK_SOUPS];
        if let Some(settler) = &mut settler {
            let mut explosions = 0;
            for (number, stop) in stops.iter_mut().enumerate() {
                *stop = (settler.settle(&soup(number), self.limit as i64, control)).err();
                control.check()?;
                explosions += usize::from(*stop == Some(Stop::Explodes));
                if 4 * explosions == QUICK_SOUPS {
                    return Err(self.refusal(true));
                }
            }
        }

        let stopped = (0..FULL_SOUPS).filter(|&number| stops[number].is_some());
        let mut undecided = stopped.clone().count();
        let mut failures = 0;
        for number in stopped {
            if 2 * (failures + undecided) < FULL_SOUPS {
                break;
            }
            undecided -= 1;
            let fate = match stops[number] {
                Some(Stop::Explodes) => Fate::Unsettled(EXPLOSIVE),
                Some(Stop::Cancelled) => return Err(Error::Cancelled.into()),
                _ => {
                    let tame = settler.is_some();
                    hard::follow(&self.rule, &soup(number), self.limit, tame, config, control)?
                }
            };
            if let Fate::Unsettled(code) = fate {
                failures += 1;
                if 2 * failures == FULL_SOUPS {
                    return Err(self.refusal(matches!(code, EXPLOSIVE | QUADRATIC)));
                }
            }
        }
        Ok(())
    }

    fn refusal(&self, explodes: bool) -> SearchError {
        let how = match explodes {
            true => "explode".to_owned(),
            false => format!("do not settle within {} generations", self.limit),
        };
        let rule = self.rule.to_string();
        SearchError::Unsettled { rule, how }
    }
}
