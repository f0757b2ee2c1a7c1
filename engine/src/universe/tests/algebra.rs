//! The algebra of snapshots, against the same operations on lists of cells.

use std::hash::{BuildHasher, RandomState};

use fastrand::Rng;

use super::*;
use crate::{BigInt, BigUint, Budget, Control, Error, Rect, Transform};

/// Two states, bit planes and bytes.
const RULES: [&str; 3] = ["B3/S23", "/2/5", "WireWorld"];

fn value(rule: &Rule, config: &Config, cells: &Cells) -> Snapshot {
    let list = cells.iter().map(|(&(x, y), &state)| (x, y, state));
    Snapshot::from_cells(rule.clone(), config, list).unwrap()
}

fn moved(cells: &Cells, by: impl Fn(i64, i64) -> (i64, i64)) -> Cells {
    cells
        .iter()
        .map(|(&(x, y), &state)| (by(x, y), state))
        .collect()
}

fn only(cells: &Cells, wanted: impl Fn(&(i64, i64)) -> bool) -> Cells {
    cells
        .clone()
        .into_iter()
        .filter(|cell| wanted(&cell.0))
        .collect()
}

/// Runs `check` on seeded cases: a generator, a rule, and what makes a value of cells.
fn cases(count: u64, check: impl Fn(&mut Rng, &Rule, &dyn Fn(&Cells) -> Snapshot, &str)) {
    let config = Config::default().budget(&Budget::new(64 << 20));
    for seed in 0..seeds(count) {
        let rule = rule(RULES[seed as usize % 3]);
        let make = |cells: &Cells| value(&rule, &config, cells);
        check(
            &mut Rng::with_seed(seed),
            &rule,
            &make,
            &format!("seed {seed}"),
        );
    }
}

#[test]
fn set_operations_and_symmetries_agree_with_lists_of_cells() {
    cases(60, |rng, rule, make, seed| {
        let (a, b) = (patch(rng, rule, 150), patch(rng, rule, 150));
        // The second is of another budget half of the time.
        let (left, right) = (
            make(&a),
            if rng.bool() {
                make(&b)
            } else {
                value(rule, &Config::default(), &b)
            },
        );
        let union: Cells = a.clone().into_iter().chain(b.clone()).collect();
        let both = |at: &(i64, i64)| a.contains_key(at) && b.contains_key(at);
        assert_cells(&left.union(&right).unwrap(), &union, seed);
        assert_cells(&left.intersection(&right).unwrap(), &only(&a, both), seed);
        assert_cells(
            &left.difference(&right).unwrap(),
            &only(&a, |at| !both(at)),
            seed,
        );
        assert_cells(
            &left.xor(&right).unwrap(),
            &only(&union, |at| !both(at)),
            seed,
        );

        let (dx, dy) = (rng.i64(-70..70), rng.i64(-70..70));
        assert_cells(
            &left.shift(&Point::new(dx, dy)).unwrap(),
            &moved(&a, |x, y| (x + dx, y + dy)),
            seed,
        );
        let inside =
            |&(x, y): &(i64, i64)| (dx..dx + 50).contains(&x) && (dy..dy + 70).contains(&y);
        assert_cells(
            &left.crop(&Rect::new(dx, dy, 50_u8, 70_u8)).unwrap(),
            &only(&a, inside),
            seed,
        );
        for (transform, [xx, xy, yx, yy]) in [
            (Transform::FlipX, [-1, 0, 0, 1]),
            (Transform::FlipY, [1, 0, 0, -1]),
            (Transform::RotateCw, [0, -1, 1, 0]),
            (Transform::RotateCcw, [0, 1, -1, 0]),
            (Transform::Rotate180, [-1, 0, 0, -1]),
            (Transform::Transpose, [0, 1, 1, 0]),
            (Transform::AntiTranspose, [0, -1, -1, 0]),
        ] {
            let expected = moved(&a, |x, y| (xx * x + xy * y, yx * x + yy * y));
            assert_cells(&left.transform(transform).unwrap(), &expected, seed);
        }
        let small = |at: BigInt| i64::try_from(at).unwrap();
        let listed = left
            .iter_cells()
            .map(|(at, state)| ((small(at.x), small(at.y)), state));
        assert_eq!(listed.collect::<Cells>(), a, "{seed}");
        assert_eq!(*make(&b).try_population().unwrap(), b.len().into());
    });
}

#[test]
fn a_kronecker_product_has_a_tile_for_each_cell() {
    cases(30, |rng, rule, make, seed| {
        let (places, mut tile) = (patch(rng, rule, 40), patch(rng, rule, 9));
        // Where copies overlap, only equal states leave no choice.
        tile.values_mut().for_each(|state| *state = 1);
        let (px, py) = (rng.i64(-9..40), [1, 8, 13, 64][rng.usize(..4)]);
        let copies = places
            .keys()
            .flat_map(|(u, v)| moved(&tile, |x, y| (x + u * px, y + v * py)));
        let product = make(&places).kronecker(&make(&tile), &Point::new(px, py));
        assert_cells(&product.unwrap(), &copies.collect(), seed);
    });
}

fn sparse(rng: &mut Rng, rule: &Rule) -> Cells {
    let (cells, keep) = (patch(rng, rule, 80), rng.f32());
    cells
        .into_iter()
        .filter(|_| rng.f32() < keep * keep)
        .collect()
}

#[test]
fn components_are_those_of_a_flood_fill() {
    cases(45, |rng, rule, make, seed| {
        let (mut cells, halo) = (sparse(rng, rule), [0_u32, 1, 1, 2, 5][rng.usize(..5)]);
        let (parts, reach) = (make(&cells).components(halo).unwrap(), i64::from(halo));
        for part in parts {
            let first = *cells.keys().min_by_key(|(x, y)| (y, x)).unwrap();
            let (mut expected, mut edge) = (Cells::default(), vec![first]);
            while let Some((x, y)) = edge.pop() {
                if let Some(state) = cells.remove(&(x, y)) {
                    expected.insert((x, y), state);
                    edge.extend(
                        (-reach..=reach)
                            .flat_map(|u| (-reach..=reach).map(move |v| (x + u, y + v))),
                    );
                }
            }
            assert_cells(&part, &expected, seed);
        }
        assert!(cells.is_empty(), "{seed}");
    });
}

#[test]
fn matches_and_replacements_are_those_of_trying_every_shift() {
    let found = std::cell::Cell::new(0);
    cases(45, |rng, rule, make, seed| {
        let (side, halo) = (
            [3, 4, 45][rng.usize(..3)],
            [0_u32, 1, 2, 20][rng.usize(..4)],
        );
        let (mut sought, mut cells, reach) =
            (patch(rng, rule, side), sparse(rng, rule), i64::from(halo));
        sought = only(&sought, |(x, y)| side < 9 || (x * 7 + y) % 19 == 0);
        let Some(&(left, top)) = sought.keys().next() else {
            return;
        };
        for _ in 0..4 {
            let (dx, dy) = (rng.i64(-150..150), rng.i64(-150..150));
            cells.extend(moved(&sought, |x, y| (x + dx, y + dy)));
        }
        let around = sought.keys().flat_map(|&(x, y)| {
            (-reach..=reach).flat_map(move |u| (-reach..=reach).map(move |v| ((x + u, y + v), 0)))
        });
        let around: Cells = around.collect();
        let shifts = cells
            .keys()
            .map(|(x, y)| (x - left, y - top))
            .filter(|(dx, dy)| {
                (sought.keys().chain(around.keys()))
                    .all(|&(x, y)| cells.get(&(x + dx, y + dy)) == sought.get(&(x, y)))
            });
        let shifts: Cells = shifts.map(|shift| (shift, 1)).collect();
        let (haystack, needle) = (make(&cells), make(&sought));
        assert_cells(&haystack.matches(&needle, halo).unwrap(), &shifts, seed);
        found.set(found.get() + shifts.len());

        let glider = drawn(GLIDER);
        let copies = |of: &Cells| -> Cells {
            shifts
                .keys()
                .flat_map(|(dx, dy)| moved(of, |x, y| (x + dx, y + dy)))
                .collect()
        };
        let gone = copies(&sought);
        let mut expected = only(&cells, |at| !gone.contains_key(at));
        expected.extend(copies(&glider));
        assert_cells(
            &haystack.replace(&needle, &make(&glider), halo).unwrap(),
            &expected,
            seed,
        );
    });
    assert!(found.get() as u64 > 2 * seeds(45));
}

#[test]
fn the_algebra_works_on_patterns_too_large_to_list() {
    let (life, config) = (
        Rule::life(),
        Config::default().budget(&Budget::new(16 << 20)),
    );
    let [glider, block] = [GLIDER, "OO OO"].map(|cells| value(&life, &config, &drawn(cells)));
    let mut field = glider.clone();
    for bits in 4..104 {
        let pitch: BigInt = BigInt::from(1) << bits;
        field = block
            .kronecker(&field, &Point::new(pitch.clone(), pitch))
            .unwrap();
    }
    let gliders = BigUint::from(1_u8) << 200;
    assert_eq!(*field.try_population().unwrap(), &gliders * 5_u8);
    assert_eq!(*field.matches(&glider, 2).unwrap().population(), gliders);
    let blocks = field.replace(&glider, &block, 1).unwrap();
    assert_eq!(*blocks.population(), &gliders * 4_u8);
    assert!(blocks.advance(BigUint::from(1_u8) << 70).unwrap() == blocks);
    assert_eq!(field.iter_cells().take(7).count(), 7);
    assert_eq!(
        field.components(1).err(),
        Some(Error::OutOfMemory { limit: 16 << 20 })
    );

    // The second lies across the edge of a region.
    let far = [(-1, 7), (1, -1), (1, 9)].map(|(sign, by)| {
        glider
            .shift(&Point::new(
                (BigInt::from(sign) << 300) + by,
                BigInt::from(by) << 200,
            ))
            .unwrap()
    });
    let all = far
        .iter()
        .try_fold(block.clone(), |all, part| all.union(part))
        .unwrap();
    let [west, across, east] = far;
    assert!(all.components(1).unwrap() == [across, block, west, east]);
}

#[test]
fn equality_and_hash_follow_cells_and_rule() {
    let (life, hasher) = (Rule::life(), RandomState::new());
    let glider = value(&life, &Config::default(), &drawn(GLIDER));
    let elsewhere = value(&life, &Config::default(), &drawn(GLIDER));
    let back = elsewhere
        .advance(400_u32)
        .unwrap()
        .shift(&Point::new(-100, -100))
        .unwrap();
    assert!(back == glider && hasher.hash_one(&back) == hasher.hash_one(&glider));
    let beside = glider.shift(&Point::new(32, 0)).unwrap();
    assert!(beside != glider && hasher.hash_one(&beside) != hasher.hash_one(&glider));
    assert!(glider.with_rule(rule("B36/S23")).unwrap() != glider);
}

#[test]
fn states_are_mapped_and_must_fit_the_rule() {
    let (life, wires) = (Rule::life(), rule("WireWorld"));
    let cells = Cells::from_iter([((0, 0), 1), ((40, -3), 2), ((9, 9), 3)]);
    let wired = value(&wires, &Config::default(), &cells);
    let odd = wired.map_states(life.clone(), |state| state % 2).unwrap();
    assert_cells(
        &odd,
        &Cells::from_iter([((0, 0), 1), ((9, 9), 1)]),
        "odd states",
    );
    let too_high = Some(Error::BadState {
        state: 3,
        states: 2,
    });
    assert_eq!(
        wired.map_states(life.clone(), |state| state).err(),
        too_high
    );
    assert_eq!(wired.with_rule(life).err(), too_high);
    assert_eq!(odd.union(&wired).err(), too_high);
    assert!(odd.intersection(&wired).unwrap() == odd);
}

#[test]
fn a_cancelled_scope_stops_editing_and_counting() {
    let mut universe = Universe::new(Rule::life(), &Config::default()).unwrap();
    universe
        .fill_random(&Rect::new(0, 0, 1500_u32, 99_u32), 0.5, 1)
        .unwrap();
    let (soup, control) = (universe.snapshot(), Control::default());
    control.scope(|| soup.shift(&Point::new(1, 1))).unwrap();
    assert!(control.progress() > 0.3);
    control.cancel();
    let errors = control.scope(|| {
        [
            universe.edit(|cells| cells.shift(&Point::new(3, 0))).err(),
            soup.transform(Transform::FlipX).err(),
            soup.components(1).err(),
            soup.try_population().err(),
        ]
    });
    assert_eq!(errors, [const { Some(Error::Cancelled) }; 4]);
    assert!(universe.snapshot() == soup);
}
