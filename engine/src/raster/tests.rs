use std::collections::HashMap;

use super::Raster;
use crate::{BigInt, Config, Point, Snapshot, Universe};

type Cells = HashMap<(i64, i64), u8>;

/// Scattered cells and a repeated motif, so that both drawing and copying are used.
fn scatter(rule: &str, origin: &Point, random: &mut fastrand::Rng) -> (Snapshot, Cells) {
    let mut universe = Universe::new(rule.parse().unwrap(), &Config::default()).unwrap();
    let top_state = (universe.rule().states() - 1) as u8;
    let mut cells = Cells::new();
    for _ in 0..3000 {
        cells.insert(
            (random.i64(-150..20), random.i64(-150..20)),
            random.u8(1..=top_state),
        );
    }
    for (x, y) in (0..40).flat_map(|x| (0..40).map(move |y| (x, y))) {
        cells.insert((32 + 8 * x, 8 * y), top_state);
    }
    let list = cells.iter().map(|(&(x, y), &state)| (x, y, state));
    universe.set_cells(origin, list).unwrap();
    (universe.snapshot(), cells)
}

fn origins() -> [Point; 2] {
    let far = BigInt::from(1) << 300u32;
    [Point::default(), Point::new(-&far, far * 3)]
}

#[test]
fn states_are_the_cells_near_and_far_from_the_origin() {
    let mut random = fastrand::Rng::with_seed(1);
    for rule in ["B3/S23", "345/2/6", "WireWorld"] {
        for origin in origins() {
            let (snapshot, cells) = scatter(rule, &origin, &mut random);
            for _ in 0..12 {
                let (left, top) = (random.i64(-200..100), random.i64(-200..100));
                let (width, height) = (random.usize(1..300), random.usize(1..200));
                let mut pixels = vec![9; width * height];
                let corner = Point::new(&origin.x + left, &origin.y + top);
                snapshot.raster_states(&corner, width, &mut pixels);
                for (i, &pixel) in pixels.iter().enumerate() {
                    let at = (left + (i % width) as i64, top + (i / width) as i64);
                    assert_eq!(
                        pixel,
                        cells.get(&at).copied().unwrap_or(0),
                        "{rule} at {at:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn shades_follow_a_count_of_the_cells_in_each_square() {
    let mut random = fastrand::Rng::with_seed(2);
    for rule in ["B3/S23", "345/2/6", "WireWorld"] {
        for origin in origins() {
            let (snapshot, cells) = scatter(rule, &origin, &mut random);
            for shrink in 0..15 {
                let (left, top) = (random.i64(-200..0), random.i64(-200..0));
                let (width, height) = (random.usize(1..200), random.usize(1..200));
                let mut counts = HashMap::new();
                for (x, y) in cells.keys() {
                    let column = (x >> shrink) - (left >> shrink);
                    let row = ((y - 1) >> shrink) - ((top - 1) >> shrink);
                    *counts.entry((column, row)).or_insert(0.0) += 1.0f64;
                }
                let mut pixels = vec![9; width * height];
                let corner = Point::new(&origin.x + left, &origin.y + top);
                let raster = Raster::new(&snapshot, &corner, shrink, width.max(height));
                raster.shades([0, 0], width, &mut pixels);
                let mut occupied = pixels.clone();
                raster.occupied([0, 0], width, &mut occupied);
                assert!(pixels.iter().map(|&shade| shade.min(1)).eq(occupied));
                for (i, &pixel) in pixels.iter().enumerate() {
                    let Some(count) = counts.get(&((i % width) as i64, (i / width) as i64)) else {
                        assert_eq!(pixel, 0);
                        continue;
                    };
                    let exact = 255.0 + 8.0 * count.log2() - 16.0 * f64::from(shrink);
                    let error = (f64::from(pixel) - exact).abs();
                    assert!(error < 2.0, "{rule}, shrink {shrink}: {pixel} for {exact}");
                }
            }
        }
    }
}

#[test]
fn a_lone_cell_lights_one_pixel_at_any_scale() {
    for distance in [0u32, 100_000] {
        let mut universe = Universe::new("B3/S23".parse().unwrap(), &Config::default()).unwrap();
        let at = Point::new(BigInt::from(5) << distance, BigInt::from(-3) << distance);
        universe.set_cell(&at, 1).unwrap();
        for shrink in [0u32, 7, 64, 1000, 100_000, 200_000] {
            let back = BigInt::from(2) << shrink;
            let corner = Point::new(&at.x - &back, &at.y - &back);
            let mut pixels = [0; 25];
            Raster::new(&universe.snapshot(), &corner, shrink, 5).shades([0, 0], 5, &mut pixels);
            let lit: Vec<_> = (0..25).filter(|&i| pixels[i] != 0).collect();
            assert_eq!(lit, [12], "2^{distance} away, shrink {shrink}");
        }
    }
}

/// A few of the cells, given other states; and far from them, a new cell that deepens the tree.
fn altered(
    universe: &mut Universe,
    origin: &Point,
    cells: &Cells,
    random: &mut fastrand::Rng,
) -> Vec<(i64, i64)> {
    let states = universe.rule().states() as u8;
    let mut places: Vec<_> = (0..40)
        .map(|_| (random.i64(-150..300), random.i64(-150..300)))
        .chain([(-3000, 2000)])
        .collect();
    places.sort_unstable();
    places.dedup();
    let next = |at| (cells.get(at).unwrap_or(&0) + 1) % states;
    let list = places.iter().map(|at| (at.0, at.1, next(at)));
    universe.set_cells(origin, list).unwrap();
    places
}

fn universe_of(rule: &str, origin: &Point, cells: &Cells) -> Universe {
    let mut universe = Universe::new(rule.parse().unwrap(), &Config::default()).unwrap();
    let list = cells.iter().map(|(&(x, y), &state)| (x, y, state));
    universe.set_cells(origin, list).unwrap();
    universe
}

/// The index of the pixel that shows a cell, in a picture whose first cell is `first`.
fn pixel_of((x, y): (i64, i64), first: (i64, i64), shrink: u32, side: usize) -> Option<usize> {
    let column = usize::try_from((x >> shrink) - (first.0 >> shrink)).ok()?;
    let row = usize::try_from(((y - 1) >> shrink) - ((first.1 - 1) >> shrink)).ok()?;
    (column.max(row) < side).then_some(row * side + column)
}

#[test]
fn changes_are_the_squares_with_a_cell_that_differs_in_one_store_or_two() {
    const SIDE: usize = 150;
    let mut random = fastrand::Rng::with_seed(3);
    for (rule, origin) in ["B3/S23", "345/2/6", "WireWorld"]
        .into_iter()
        .flat_map(|rule| origins().map(|origin| (rule, origin)))
    {
        let (elsewhere, cells) = scatter(rule, &origin, &mut random);
        let mut universe = universe_of(rule, &origin, &cells);
        let before = universe.snapshot();
        let places = altered(&mut universe, &origin, &cells, &mut random);
        let after = universe.snapshot();
        for shrink in 0..15 {
            let first = (random.i64(-100..0) << shrink, random.i64(-100..0) << shrink);
            let corner = Point::new(&origin.x + first.0, &origin.y + first.1);
            let mut expected = vec![0; SIDE * SIDE];
            for &at in &places {
                if let Some(pixel) = pixel_of(at, first, shrink, SIDE) {
                    expected[pixel] = 1;
                }
            }
            for pair in [[&before, &after], [&after, &before], [&after, &elsewhere]] {
                let [one, other] = pair.map(|cells| Raster::new(cells, &corner, shrink, SIDE));
                let mut pixels = vec![9; SIDE * SIDE];
                for (band, pixels) in pixels.chunks_mut(37 * SIDE).enumerate() {
                    one.changes(&other, [0, 37 * band], SIDE, pixels);
                }
                assert!(pixels == expected, "{rule}, shrink {shrink}");
            }
        }
    }
}

#[test]
fn a_blend_is_the_mean_colour_of_the_live_cells_of_a_square_within_a_leaf() {
    const SIDE: usize = 90;
    let mut random = fastrand::Rng::with_seed(4);
    let tints = std::array::from_fn(|state| match state {
        0 => [0.0; 4],
        _ => [40.0 * state as f32, 0.0, 200.0, 1.0],
    });
    for rule in ["345/2/6", "WireWorld"] {
        let (snapshot, cells) = scatter(rule, &Point::default(), &mut random);
        for shrink in 0..12 {
            let (first, mut states) = ((-61, -47), vec![Vec::new(); SIDE * SIDE]);
            for (&at, &state) in &cells {
                if let Some(pixel) = pixel_of(at, first, shrink, SIDE) {
                    states[pixel].push(40 * u32::from(state));
                }
            }
            let mut pixels = vec![7; SIDE * SIDE];
            let raster = Raster::new(&snapshot, &Point::new(first.0, first.1), shrink, SIDE);
            raster.blend(&tints, [0, 0], SIDE, &mut pixels);
            for (pixel, blues) in pixels.into_iter().zip(states) {
                let (Some(least), Some(most)) = (blues.iter().min(), blues.iter().max()) else {
                    assert_eq!(pixel, 7);
                    continue;
                };
                let (blue, mean) = (pixel & 255, blues.iter().sum::<u32>() / blues.len() as u32);
                assert_eq!(pixel >> 8, 200 << 8);
                assert!((*least..=*most).contains(&blue), "{rule}, shrink {shrink}");
                assert!(shrink > 3 || blue.abs_diff(mean) <= 1, "{rule} {shrink}");
            }
        }
    }
}

#[test]
fn the_nearest_cell_is_as_near_as_any() {
    let mut random = fastrand::Rng::with_seed(5);
    for (rule, origin) in ["B3/S23", "WireWorld"]
        .into_iter()
        .flat_map(|rule| origins().map(|origin| (rule, origin)))
    {
        let (snapshot, cells) = scatter(rule, &origin, &mut random);
        for reach in (0..60).map(|step| 40 << (step / 3)) {
            let (x, y) = (random.i64(-reach..reach), random.i64(-reach..reach));
            let distance = |at: &(i64, i64)| (at.0 - x).pow(2) + (at.1 - y).pow(2);
            let point = Point::new(&origin.x + x, &origin.y + y);
            let found = snapshot.nearest_cell(&point).unwrap();
            let [column, row] = [found.x - &origin.x, found.y - &origin.y];
            let found = (column.try_into().unwrap(), row.try_into().unwrap());
            assert!(cells.contains_key(&found));
            assert_eq!(Some(distance(&found)), cells.keys().map(distance).min());
        }
    }
}

#[test]
fn the_nearest_cell_is_found_from_any_distance() {
    let mut universe = Universe::new("B3/S23".parse().unwrap(), &Config::default()).unwrap();
    assert_eq!(universe.snapshot().nearest_cell(&Point::default()), None);
    let at =
        |x: i32, y: i32, bits: u32| Point::new(BigInt::from(x) << bits, BigInt::from(y) << bits);
    let cells = [at(5, 1, 5000), at(-3, 2, 5000), at(7, 7, 0)];
    for cell in &cells {
        universe.set_cell(cell, 1).unwrap();
    }
    let snapshot = universe.snapshot();
    for (point, cell) in [
        (at(3, 0, 5000), 0),
        (at(-1, 1, 9000), 1),
        (at(1, -1, 4999), 2),
        (at(7, 7, 0), 2),
    ] {
        assert!(snapshot.nearest_cell(&point).as_ref() == Some(&cells[cell]));
    }
}

#[test]
fn changed_places_are_cells_that_differ_and_one_is_near_every_change() {
    let mut random = fastrand::Rng::with_seed(6);
    for (rule, origin) in ["B3/S23", "WireWorld"]
        .into_iter()
        .flat_map(|rule| origins().map(|origin| (rule, origin)))
    {
        let (_, cells) = scatter(rule, &origin, &mut random);
        let mut universe = universe_of(rule, &origin, &cells);
        let before = universe.snapshot();
        assert_eq!(before.changed_places(&before, 9), []);
        let changes = altered(&mut universe, &origin, &cells, &mut random);
        let changes: Vec<Point> = (changes.iter())
            .map(|(x, y)| Point::new(&origin.x + x, &origin.y + y))
            .collect();
        let after = universe.snapshot();
        for places in [
            after.changed_places(&before, 99),
            before.changed_places(&after, 99),
        ] {
            assert!(places.len() < 20 && places.iter().all(|at| changes.contains(at)));
            for change in &changes {
                let near = |a: &BigInt, b: &BigInt| (a - b).magnitude() < &160_u8.into();
                assert!((places.iter()).any(|at| near(&at.x, &change.x) && near(&at.y, &change.y)));
            }
        }
        // Two are enough to reach the change that is far from the others.
        assert!(after.changed_places(&before, 2).contains(&changes[0]));
    }
}
