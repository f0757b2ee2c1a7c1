mod known;
mod naive;

use fastrand::Rng;
use num_traits::ToPrimitive;

use crate::{Config, Control, Error, Kernel, Point, Rect, Snapshot, Universe};
use naive::{Board, Cells, Naive};

/// `HASHLIFE_SEEDS` makes the random tests run longer.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    let wanted = std::env::var("HASHLIFE_SEEDS").ok();
    0..wanted.map_or(usual, |count| count.parse().unwrap())
}

/// The live cells, relative to `origin`.
fn cells_of(snapshot: &Snapshot, origin: &Point) -> Cells {
    let Some(bounds) = snapshot.bounds() else {
        return Cells::new();
    };
    let [left, top] = [&bounds.x - &origin.x, &bounds.y - &origin.y].map(|at| at.to_i64().unwrap());
    let cells = snapshot.cells(bounds, usize::MAX).unwrap().into_iter();
    cells.map(|(x, y, s)| ((left + x, top + y), s)).collect()
}

fn universe_of(rule: &str, cells: &Cells, origin: &Point, config: &Config) -> Universe {
    let mut universe = Universe::new(rule.parse().expect(rule), config).unwrap();
    let cells = cells.iter().map(|(&(x, y), &state)| (x, y, state));
    universe.set_cells(origin, cells).unwrap();
    universe
}

/// Runs a few blobs, some across the edges of tiles and of the grid, on the engine and naively.
fn compare(rng: &mut Rng, rule: &Naive, blobs: usize, generations: u32) {
    let mut side = || match rng.u8(..3) {
        0 => 2 * rule.range + rng.i64(0..4),
        1 => 2 * rule.range + rng.i64(0..60),
        _ => 2 * rule.range + rng.i64(120..300),
    };
    let mut sides = [side(), side()];
    if !rule.is_gollys {
        sides = sides.map(|side| side & !1);
        sides[rng.usize(..2)] *= i64::from(rng.u8(..4) > 0);
    }
    let board = rng.bool().then(|| Board(sides, rng.bool()));
    let text = match board {
        Some(Board([w, h], wraps)) => {
            format!("{}:{}{w},{h}", rule.text, ["P", "T"][wraps as usize])
        }
        None => rule.text.clone(),
    };
    let mut cells = Cells::new();
    for blob in 0..blobs {
        let spread = if blob == 0 { 1 } else { 80 };
        let (left, top) = (rng.i64(-spread..spread), rng.i64(-spread..spread));
        let (width, height, density) = (rng.i64(1..24), rng.i64(1..24), rng.u8(40..));
        for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
            let state = [1, 1, rng.u16(1..rule.states) as u8][rng.usize(..3)];
            let cell = Board::cell(board, (left + x, top + y)).filter(|_| rng.u8(..) <= density);
            cells.extend(cell.map(|cell| (cell, state)));
        }
    }
    let far = if board.is_none() && rng.bool() {
        1_i128 << 70
    } else {
        0
    };
    let origin = Point::new(far, -far);
    let kernels = Kernel::available();
    let config = Config::default().kernel(kernels[rng.usize(..kernels.len())]);
    let mut universe = universe_of(&text, &cells, &origin, &config.threads(1));
    let mut generation = rng.u32(..2);
    universe.set_generation(generation.into());
    while generation <= generations {
        let step = rng.u32(1..=generations.div_ceil(2));
        universe.advance(step).unwrap();
        for generation in generation..generation + step {
            cells = rule.step(&cells, board, generation % 2 == 1);
        }
        generation += step;
        let found = cells_of(&universe.snapshot(), &origin);
        assert!(found == cells, "{text} differs at generation {generation}");
        if rng.bool() {
            universe.restore(&universe.snapshot()).unwrap();
        }
    }
}

#[test]
fn every_neighbourhood_agrees_with_the_naive_stepper() {
    for (seed, letter) in seeds(170).zip(Naive::LETTERS.chars().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let range = rng.i64(1..=4);
        let rule = Naive::larger_than_life(rng, letter, range);
        compare(rng, &rule, 3, 4);
    }
}

#[test]
fn longer_ranges_agree_with_the_naive_stepper() {
    for (seed, letter) in seeds(34).zip(Naive::LETTERS.chars().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let range = match letter {
            '+' | 'X' | '*' | '#' | 'A' | '3' => rng.i64(20..45),
            'L' | 'W' => rng.i64(7..10),
            _ => rng.i64(8..17),
        };
        let rule = Naive::larger_than_life(rng, letter, range);
        compare(rng, &rule, 1, 1);
    }
}

#[test]
fn triangles_and_blocks_agree_with_the_naive_stepper() {
    for seed in seeds(80) {
        let rng = &mut Rng::with_seed(seed);
        let rule = [Naive::triangular, Naive::margolus][seed as usize % 2](rng);
        compare(rng, &rule, 4, 12);
    }
}

#[test]
fn sleeping_tiles_and_skipped_cycles_leave_the_same_cells_as_single_steps() {
    for seed in seeds(12) {
        let rng = &mut Rng::with_seed(seed);
        let rule = [
            "R1,C2,S2-3,B3",
            "R5,C2,S33-57,B34-45:T300,71",
            "R3,C2,S2,B3,N+",
            "R1,C2,S0-4,6-7,B0-2,4-8:P260,130",
            "B456/S34L:T20,14",
            "M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15:T12,10",
        ][seed as usize % 6];
        let mut leaping = Universe::new(rule.parse().unwrap(), &Config::default()).unwrap();
        leaping
            .fill_random(&Rect::new(-5, -4, 9_u8, 9_u8), 0.5, seed)
            .unwrap();
        if leaping.rule().grid().is_none_or(|grid| grid.width() > 250) {
            leaping
                .fill_random(&Rect::new(105, -4, 20_u8, 20_u8), 0.5, seed)
                .unwrap();
        }
        let mut plodding = leaping.snapshot();
        let generations = rng.u32(150..250);
        leaping.advance(generations).unwrap();
        for _ in 0..generations {
            // Each starts from the tree, and so remembers nothing.
            plodding = plodding.advance(1_u8).unwrap();
        }
        assert!(leaping.snapshot().same_cells(&plodding), "{rule}, {seed}");
    }
}

fn soup(rule: &str, side: u32, config: &Config) -> Universe {
    let mut universe = Universe::new(rule.parse().unwrap(), config).unwrap();
    let square = Rect::new(-i64::from(side / 2), -i64::from(side / 2), side, side);
    universe.fill_random(&square, 0.5, 7).unwrap();
    universe
}

#[test]
fn life_as_a_ranged_rule_is_life_on_any_number_of_threads() {
    let mut life = soup("B3/S23:T700,600", 600, &Config::default());
    life.advance(9_u8).unwrap();
    for threads in [1, 3] {
        let config = Config::default().threads(threads);
        let mut ranged = soup("R1,C2,S2-3,B3:T700,600", 600, &config);
        ranged.advance(9_u8).unwrap();
        assert!(ranged.snapshot().same_cells(&life.snapshot()));
    }
}

#[test]
fn a_cell_at_the_longest_range_is_seen_and_one_further_is_not() {
    let dot = Cells::from([((0, 0), 1)]);
    for (shape, neighbours) in [
        ("R500,C2,S,B1", 1001 * 1001 - 1),
        ("R500,C2,S,B1,NN", 2 * 500 * 501),
        ("R500,C2,S,B1,NH", 3 * 500 * 501),
        ("R500,C2,S,B1,N*", 8 * 500),
        ("R250,C2,S,B1,NL", 6 * 250 * 251),
        ("R50,C2,S,B1,NG", 4_u32),
    ] {
        let mut universe = universe_of(shape, &dot, &Point::default(), &Config::default());
        universe.advance(1_u8).unwrap();
        assert_eq!(
            *universe.snapshot().population(),
            neighbours.into(),
            "{shape}"
        );
    }
}

#[test]
fn a_pattern_that_outgrows_the_memory_stops_at_an_exact_generation() {
    let rule = "R20,C2,S0-900,B1-900";
    let mut small = soup(rule, 8, &Config::default().memory(3 << 20).threads(1));
    let error = small.advance(1000_u32).unwrap_err();
    assert!(matches!(error, Error::OutOfMemory { .. }), "{error}");
    let mut large = soup(rule, 8, &Config::default());
    large.advance(small.generation().clone()).unwrap();
    assert!(*small.generation() > 5_u8.into());
    assert!(small.snapshot().same_cells(&large.snapshot()));
}

#[test]
fn a_cancelled_run_stops_at_an_exact_generation_and_can_go_on() {
    let rule = "R2,C2,S5-9,B6-8:T200,200";
    let (mut stopped, control) = (soup(rule, 200, &Config::default()), Control::default());
    let outcome = std::thread::scope(|scope| {
        scope.spawn(|| {
            while control.progress() == 0.0 {
                std::thread::yield_now();
            }
            control.cancel();
        });
        stopped.advance_with(&u64::MAX.into(), &control)
    });
    assert_eq!(outcome, Err(Error::Cancelled));
    stopped.advance(3_u8).unwrap();
    let mut whole = soup(rule, 200, &Config::default());
    whole.advance(stopped.generation().clone()).unwrap();
    assert!(stopped.snapshot().same_cells(&whole.snapshot()));
}
