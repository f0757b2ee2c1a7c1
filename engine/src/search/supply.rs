//! The soups that no thread has taken yet.

use std::collections::VecDeque;
use std::iter::Zip;
use std::ops::Range;

use super::{Census, SearchError, Soup};
use crate::{Control, Reservation};

/// So many bytes of waiting soups are not counted, so that a search resumes in the memory that it ran in.
const FREE_BYTES: u64 = 8 << 20;

/// A soup's number, with its cells unless they follow from the seed.
pub(super) type Numbered = (u64, Option<Soup>);

pub(super) trait Supply: Send {
    /// Adds up to `count` soups to `batch`, in rising order. If it adds none, there are no more.
    fn take(&mut self, count: u64, batch: &mut Vec<Numbered>) -> Result<(), SearchError>;
}

/// Ranges of a seed's soups, from the last to the first.
pub(super) struct Seeded(pub Vec<Range<u64>>);

impl Supply for Seeded {
    fn take(&mut self, count: u64, batch: &mut Vec<Numbered>) -> Result<(), SearchError> {
        if let Some(range) = self.0.pop() {
            let end = range.end.min(range.start.saturating_add(count));
            self.0.extend((end < range.end).then_some(end..range.end));
            batch.extend((range.start..end).map(|number| (number, None)));
        }
        Ok(())
    }
}

/// The user's soups, less those that a census has counted already.
pub(super) struct Own<'a, I> {
    pub soups: Zip<Range<u64>, I>,
    pub counted: Census,
    /// The number after the last soup that has been read.
    pub read_until: u64,
    /// Read, and not yet given to a thread.
    pub waiting: VecDeque<Numbered>,
    /// For the soups that wait until the counted ones have been compared.
    pub memory: Reservation,
    pub control: &'a Control,
    /// How many states the rule has.
    pub states: u16,
}

impl<I: Iterator<Item = Soup> + Send> Supply for Own<'_, I> {
    /// No soup is given out until all that were counted have been compared with the census's, so
    /// that the soups of another file never get into it.
    fn take(&mut self, count: u64, batch: &mut Vec<Numbered>) -> Result<(), SearchError> {
        let counted = self.counted.ranges().last().map_or(0, |range| range.end);
        let mut held_bytes = 0;
        while self.read_until < counted || (self.waiting.len() as u64) < count {
            let Some((number, soup)) = self.soups.next() else {
                break;
            };
            self.control.check()?;
            let state = soup.highest_state();
            if u16::from(state) >= self.states {
                return Err(SearchError::UnknownState {
                    soup: number,
                    state,
                });
            } else if self.counted.counts(number) {
                self.counted.check_own_soup(number, &soup)?;
            } else {
                if number < counted {
                    // The queue may have twice the room that it uses.
                    held_bytes += (2 * size_of::<Numbered>() + soup.bytes()) as u64;
                    (self.memory)
                        .resize_under(held_bytes.saturating_sub(FREE_BYTES), self.control)?;
                }
                self.waiting.push_back((number, Some(soup)));
            }
            self.read_until = number + 1;
        }
        if self.read_until >= counted {
            batch.extend(self.waiting.drain(..self.waiting.len().min(count as usize)));
        }
        Ok(())
    }
}
