//! Finding a period without visiting every generation.
//!
//! To find any period up to `n`, it is enough to remember `√n` consecutive generations and then to
//! look at every `√n`-th: one of those lands a whole period after a remembered one.

use ahash::AHashMap;

use super::cycle::fingerprint;
use super::timeline::{Moment, Timeline};
use crate::Error;
use crate::objects::Cycle;

/// The longest period that is found without being given.
pub(super) const MAX_SEARCHED_PERIOD: u64 = 1 << 24;

/// Where a search stopped.
pub(super) struct Searched {
    pub moment: Moment,
    /// The cycle that `moment` is on, if one was found.
    pub cycle: Option<Cycle>,
}

impl Timeline<'_> {
    /// A later moment of a very large pattern, with the cycle that it is on, if it comes back within
    /// about `limit` generations. It uses the search of the `cycle` back end.
    pub fn next_return(
        &mut self,
        from: &Moment,
        limit: u64,
    ) -> Result<Option<(Moment, Cycle)>, Error> {
        let Some((cells, age, cycle)) = from.cells.next_return(limit, self.control)? else {
            return Ok(None);
        };
        let later = Moment {
            time: from.time + age,
            cells,
        };
        let least = self.shorten(&later, cycle)?;
        Ok(Some((later, least)))
    }

    /// Follows `from` for `window` generations, or until it is proved to be on a cycle. That always
    /// happens if it starts on one whose period fits the window. `visit` sees evenly spaced moments.
    pub fn search(
        &mut self,
        from: &Moment,
        window: u64,
        mut visit: impl FnMut(&Moment),
    ) -> Result<Searched, Error> {
        let stride = 1 << (window.max(1).ilog2() / 2);
        let mut seen = AHashMap::new();
        let mut moment = from.clone();
        loop {
            let elapsed = moment.time - from.time;
            let hash = fingerprint(&moment.cells).hash;
            if let Some(earlier) = seen.get(&hash)
                && let Some(cycle) = self.prove(&moment, moment.time - earlier)?
            {
                return Ok(Searched {
                    moment,
                    cycle: Some(cycle),
                });
            }
            if elapsed <= stride {
                seen.insert(hash, moment.time);
            }
            if elapsed >= stride {
                visit(&moment);
            }
            if elapsed == window {
                return Ok(Searched {
                    moment,
                    cycle: None,
                });
            }
            let step = if elapsed < stride {
                1
            } else {
                stride.min(window - elapsed)
            };
            moment = self.after(&moment, step)?;
        }
    }
}
