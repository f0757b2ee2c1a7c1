//! Edits on the tree do what they would do to a list of cells.

use fastrand::Rng;

use super::*;
use crate::{BigUint, Control, Error, Rect, Transform};

fn mapped(cells: &Cells, place: impl Fn(i64, i64) -> (i64, i64)) -> Cells {
    cells
        .iter()
        .map(|(&(x, y), &state)| (place(x, y), state))
        .collect()
}

#[test]
fn random_edits_match_a_list_of_cells() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let rule = rule(["B3/S23", "345/2/21", "LifeHistory"][seed as usize % 3]);
        let mut cells: Cells = (0..4).flat_map(|_| patch(rng, &rule, 70)).collect();
        let mut universe = universe(&rule, &Config::default(), &cells);
        let context = &format!("seed {seed}");

        let (left, top, w, h) = (
            rng.i64(-140..60),
            rng.i64(-140..60),
            rng.i64(0..260),
            rng.i64(0..260),
        );
        let rect = Rect::new(left, top, w as u64, h as u64);
        let inside =
            |&(x, y): &(i64, i64)| (left..left + w).contains(&x) && (top..top + h).contains(&y);
        let chosen: Cells = cells
            .clone()
            .into_iter()
            .filter(|(at, _)| inside(at))
            .collect();
        assert_eq!(
            universe.snapshot().cells(&rect, usize::MAX).unwrap().len(),
            chosen.len()
        );
        let clip = universe.snapshot().crop(&rect).unwrap();
        let transform = [
            Transform::FlipX,
            Transform::FlipY,
            Transform::RotateCw,
            Transform::RotateCcw,
            Transform::Rotate180,
            Transform::Transpose,
            Transform::AntiTranspose,
        ][rng.usize(..7)];
        let turned = clip.transform_with(transform, &rect).unwrap();
        let turned = turned.shift(&Point::new(-left, -top)).unwrap();
        let expected = mapped(
            &mapped(&chosen, |x, y| (x - left, y - top)),
            |x, y| match transform {
                Transform::FlipX => (w - 1 - x, y),
                Transform::FlipY => (x, h - 1 - y),
                Transform::RotateCw => (h - 1 - y, x),
                Transform::RotateCcw => (y, w - 1 - x),
                Transform::Rotate180 => (w - 1 - x, h - 1 - y),
                Transform::Transpose => (y, x),
                Transform::AntiTranspose => (h - 1 - y, w - 1 - x),
            },
        );
        assert_cells(&turned, &expected, context);

        let erase = rng.bool();
        if erase {
            universe.edit(|cells| cells.erase(&rect))
        } else {
            universe.edit(|cells| cells.crop(&rect))
        }
        .unwrap();
        cells.retain(|at, _| inside(at) != erase);
        let (dx, dy, toggle) = (rng.i64(-99..99), rng.i64(-99..99), rng.bool());
        let moved = turned.shift(&Point::new(dx, dy)).unwrap();
        let merge = if toggle {
            Snapshot::xor
        } else {
            Snapshot::union
        };
        universe.edit(|cells| merge(cells, &moved)).unwrap();
        for (at, state) in mapped(&expected, |x, y| (x + dx, y + dy)) {
            if cells.insert(at, state).is_some() && toggle {
                cells.remove(&at);
            }
        }
        let erased = patch(rng, &rule, 40);
        universe
            .set_cells(
                &Point::new(3, -5),
                erased.keys().map(|&(x, y)| (x - 3, y + 5, 0)),
            )
            .unwrap();
        cells.retain(|at, _| !erased.contains_key(at));
        let (dx, dy) = (rng.i64(..) >> rng.u8(4..64), rng.i64(..) >> rng.u8(4..64));
        universe
            .edit(|cells| cells.shift(&Point::new(dx, dy)))
            .unwrap();
        assert_cells(
            &universe.snapshot(),
            &mapped(&cells, |x, y| (x + dx, y + dy)),
            context,
        );
    }
}

#[test]
fn a_trillion_cells_are_copied_by_doubling() {
    let mut universe = universe(&Rule::life(), &Config::default(), &drawn("OO OO"));
    for power in 0..40 {
        let step = 3_i64 << (power / 2);
        let at = if power % 2 == 0 {
            Point::new(step, 0)
        } else {
            Point::new(0, step)
        };
        universe
            .edit(|cells| cells.union(&cells.shift(&at)?))
            .unwrap();
    }
    let blocks = universe.snapshot();
    universe.advance(1000_u32).unwrap();
    assert_eq!(*blocks.population(), BigUint::from(4_u64 << 40));
    assert!(universe.snapshot().same_cells(&blocks));
}

#[test]
fn cells_that_do_not_fit_the_grid_or_the_rule_are_refused() {
    let mut universe = universe(&rule("/2/3"), &Config::default(), &drawn(GLIDER));
    universe.set_cell(&Point::new(-1, -1), 2).unwrap();
    let before = universe.snapshot();
    assert_eq!(
        universe.set_rule(Rule::life()),
        Err(Error::BadState {
            state: 2,
            states: 2
        })
    );
    assert_eq!(
        universe.set_rule(rule("/2/3:T4,4")),
        Err(Error::OutsideGrid { cells: 4_u8.into() })
    );
    assert_eq!(
        universe.set_cell(&Point::default(), 3),
        Err(Error::BadState {
            state: 3,
            states: 3
        })
    );
    universe.set_rule(rule("/2/3:T6,6")).unwrap();
    assert_eq!(
        universe.edit(|cells| cells.shift(&Point::new(1, 0))),
        Err(Error::OutsideGrid { cells: 2_u8.into() })
    );
    assert!(universe.snapshot().same_cells(&before));
}

#[test]
fn a_soup_follows_the_published_splitmix64_sequence() {
    // From seed 1234567: 6457827717110365317, 3203168211198807973, 9817491932198370423,
    // 4593380528125082431 and 16408922859458223821, of which three are below 2^63.
    let mut universe = Universe::new(Rule::life(), &Config::default()).unwrap();
    universe
        .fill_random(&Rect::new(0, 0, 5_u8, 1_u8), 0.5, 1_234_567)
        .unwrap();
    assert_cells(&universe.snapshot(), &drawn("OO.O."), "five cells");
    universe
        .fill_random(&Rect::new(0, 0, 2_u8, 2_u8), 0.5, 1_234_567)
        .unwrap();
    assert_cells(
        &universe.snapshot(),
        &drawn("OO.O .O.."),
        "rows continue the sequence",
    );
}

/// Random cells that never end, and fail the test if over `most` are taken.
fn endless_cells(most: usize) -> impl Iterator<Item = (i64, i64, u8)> {
    let mut rng = Rng::with_seed(1);
    (0..).map(move |taken| {
        assert!(taken < most, "too many cells were taken");
        (rng.i64(0..1 << 20), rng.i64(0..1 << 20), 1)
    })
}

#[test]
fn an_iterator_of_cells_is_followed_no_further_than_the_memory_limit() {
    let config = Config::default().memory(8 << 20);
    let outcome = Snapshot::from_cells(Rule::life(), &config, endless_cells(1_000_000));
    assert!(outcome.unwrap_err().is_lack_of_memory());

    let mut universe = universe(&Rule::life(), &config, &drawn(GLIDER));
    let outcome = universe.set_cells(&Point::default(), endless_cells(1_000_000));
    assert!(outcome.unwrap_err().is_lack_of_memory());
    assert_cells(&universe.snapshot(), &drawn(GLIDER), "after the refusal");
}

#[test]
fn an_iterator_of_cells_is_left_when_the_call_is_cancelled() {
    let control = Control::default();
    let cells = endless_cells(100_000).inspect(|_| control.cancel());
    let outcome = control.scope(|| Snapshot::from_cells(Rule::life(), &Config::default(), cells));
    assert_eq!(outcome, Err(Error::Cancelled));
}

#[test]
fn the_last_state_of_a_cell_holds_however_long_the_list() {
    // The first cell is outside the grid until the last erases it.
    let square = |state| (0..160_000).map(move |at| (at % 400 - 200, at / 400 - 200, state));
    let glider = drawn(GLIDER).into_keys().map(|(x, y)| (x, y, 1));
    let cells = [(999, 0, 1)].into_iter().chain(square(1)).chain(square(0));
    let cells = cells.chain(glider).chain([(999, 0, 0)]);
    let snapshot = Snapshot::from_cells(rule("B3/S23:T400,400"), &Config::default(), cells);
    assert_cells(&snapshot.unwrap(), &drawn(GLIDER), "what is left");
}
