//! A sort that can be cancelled.

use std::cmp::Ordering;

use crate::{Control, Error};

/// So many items are sorted at once, in a few milliseconds. Fewer would mean more passes to split.
const PIECE: usize = 1 << 16;

/// An unstable sort: quicksort, down to pieces that the standard library sorts.
pub(super) fn sort_by<T: Copy>(
    items: &mut [T],
    compare: &impl Fn(&T, &T) -> Ordering,
    control: &Control,
) -> Result<(), Error> {
    control.check()?;
    if items.len() <= PIECE {
        items.sort_unstable_by(compare);
        return Ok(());
    }
    let pivot = items[fastrand::Rng::with_seed(items.len() as u64).usize(..items.len())];
    let (less, mut rest) = split(items, |item| compare(item, &pivot).is_lt(), control)?;
    if less.is_empty() {
        (_, rest) = split(rest, |item| compare(item, &pivot).is_eq(), control)?;
    }
    sort_by(less, compare, control)?;
    sort_by(rest, compare, control)
}

/// The items that go first, and the others.
fn split<'a, T>(
    items: &'a mut [T],
    goes_first: impl Fn(&T) -> bool,
    control: &Control,
) -> Result<(&'a mut [T], &'a mut [T]), Error> {
    let mut count = 0;
    for index in 0..items.len() {
        control.check()?;
        items.swap(count, index);
        count += usize::from(goes_first(&items[count]));
    }
    Ok(items.split_at_mut(count))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    fn numbers(kinds: u32) -> Vec<u32> {
        let mut rng = fastrand::Rng::with_seed(kinds.into());
        Vec::from_iter((0..3 * PIECE).map(|_| rng.u32(..kinds)))
    }

    #[test]
    fn it_agrees_with_the_standard_sort_however_many_items_are_equal() {
        for kinds in [1, 2, 7, u32::MAX] {
            let (mut ours, mut theirs) = (numbers(kinds), numbers(kinds));
            sort_by(&mut ours, &u32::cmp, &Control::default()).unwrap();
            theirs.sort_unstable();
            assert!(ours == theirs, "{kinds} kinds");
        }
    }

    #[test]
    fn it_stops_in_the_middle_of_a_pass_when_cancelled() {
        let (control, compared) = (Control::default(), Cell::new(0));
        let compare = |a: &u32, b: &u32| {
            if compared.replace(compared.get() + 1) == PIECE {
                control.cancel();
            }
            a.cmp(b)
        };
        let outcome = sort_by(&mut numbers(u32::MAX), &compare, &control);
        assert_eq!(outcome, Err(Error::Cancelled));
        assert_eq!(compared.get(), PIECE + 1);
    }
}
