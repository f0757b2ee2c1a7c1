//! Gliders carried outside the tree end where Hashlife puts them.

use fastrand::Rng;

use super::*;
use crate::backends::hashlife::Hashlife;
use crate::backends::streams::{Flight, Streams};
use crate::clock::WallClock;
use crate::universe::advance::with_context;
use crate::{Control, Engine};

/// The unit of these tests' counts.
const STRIDE: u32 = 1024;

/// Flies for `STRIDE` generations, in strides of 2 to this power.
fn fly(place: &Snapshot, flight: &mut Flight, exponent: u32) {
    with_context(place, &WallClock, &Control::default(), |context| {
        for _ in 0..STRIDE >> exponent {
            flight
                .fly(&context, exponent, &mut Default::default())
                .unwrap();
        }
    });
}

/// Adds a glider in a random phase, flying to the south-east before its axes are multiplied by
/// `signs`.
fn add_glider(cells: &mut Cells, rng: &mut Rng, (x, y): (i64, i64), signs: (i64, i64)) {
    let phase = naive::advance(&Rule::life(), &drawn(GLIDER), 0..rng.u64(..4));
    let placed = phase
        .keys()
        .map(|(u, v)| (x + u * signs.0, y + v * signs.1));
    cells.extend(placed.map(|at| (at, 1)));
}

/// Two long streams that fly opposite ways, perhaps too close to pass, with things in their path.
fn streams(rng: &mut Rng) -> Cells {
    let mut cells = Cells::default();
    let (slope, apart) = ([1, -1][rng.usize(..2)], rng.i64(6..24));
    for (lane, way) in [(0, 1), (apart, -1)] {
        let mut along = -9000;
        while along < 9000 {
            add_glider(
                &mut cells,
                rng,
                (along + lane, slope * along),
                (way, way * slope),
            );
            along += if rng.u8(..200) == 0 {
                rng.i64(3..9)
            } else {
                rng.i64(12..200)
            };
        }
    }
    for _ in 0..rng.u8(..3) {
        let (along, aside) = (rng.i64(-11000..11000), rng.i64(0..3000));
        if rng.bool() {
            let from = (along - aside, slope * (along + aside));
            add_glider(&mut cells, rng, from, (1, -slope));
        } else {
            // A lightweight spaceship comes at twice a glider's speed.
            let ship = drawn("O..O. ....O O...O .OOOO").into_keys();
            cells.extend(ship.map(|(x, y)| ((x + along - aside, y + slope * along), 1)));
        }
    }
    cells
}

#[test]
fn a_flight_gives_the_cells_of_hashlife() {
    let config = Config::default().engine(Engine::Hash).threads(1);
    let mut flights_with_both_streams = 0;
    for seed in 0..seeds(24) {
        let start = streams(&mut Rng::with_seed(seed));
        let mut universe = universe(&Rule::life(), &config, &start);
        let first = universe.snapshot();
        let (heap, tree) = (first.home().heap(), first.tree());
        let mut flight = Flight::new(tree);
        let (rng, mut oncoming) = (&mut Rng::with_seed(seed), 0);
        for _ in 0..10 {
            fly(&first, &mut flight, rng.u32(7..=10));
            oncoming = oncoming.max(flight.oncoming());
        }
        flights_with_both_streams += u64::from(oncoming > 20);
        let landed = flight.land(heap).unwrap();
        universe.advance(10 * STRIDE).unwrap();
        assert!(landed.same_cells(universe.snapshot().tree()), "seed {seed}");
    }
    assert!(
        flights_with_both_streams > seeds(24) / 3,
        "{flights_with_both_streams}"
    );
}

#[test]
fn a_glider_is_back_in_the_tree_before_a_spaceship_meets_it() {
    let (life, rng) = (Rule::life(), &mut Rng::with_seed(4));
    let config = Config::default().engine(Engine::Hash).threads(1);
    let (mut collisions, mut taken_out) = (0, 0);
    for _ in 0..100 {
        // Nothing crosses empty space faster than this ship, and the glider comes towards it.
        let (x, y, periods) = (rng.i64(0..512), rng.i64(0..512), rng.i64(100..1500));
        let ship = drawn("O..O. ....O O...O .OOOO").into_keys();
        let mut start: Cells = ship
            .map(|(u, v)| ((x + u - 2 * periods, y + v), 1))
            .collect();
        add_glider(&mut start, rng, (x + periods, y - periods), (-1, 1));
        let mut universe = universe(&life, &config, &start);
        let first = universe.snapshot();
        let (heap, tree) = (first.home().heap(), first.tree());
        let mut trial = Flight::new(tree);
        let look = |rest: &crate::tree::Tree| {
            taken_out += usize::from(!rest.same_cells(tree));
            Ok(rest.clone())
        };
        trial.stride(heap, 10, look).unwrap();

        let mut flight = Flight::new(tree);
        let exponent = rng.u32(7..=10);
        for _ in 0..6 {
            fly(&first, &mut flight, exponent);
        }
        let landed = flight.land(heap).unwrap();
        universe.advance(6 * STRIDE).unwrap();
        assert!(
            landed.same_cells(universe.snapshot().tree()),
            "{x}, {y}, {periods}"
        );
        collisions += usize::from(landed.population() != start.len().into());
    }
    assert!(
        collisions > 80 && taken_out > 20,
        "{collisions}, {taken_out}"
    );
}

#[test]
fn a_flight_that_wins_its_race_replaces_the_paused_jump() {
    let (life, rng) = (Rule::life(), &mut Rng::with_seed(2));
    // Each stream ends by flying into a block.
    let mut start = Cells::default();
    for (lane, way) in [(0, 1), (40, -1)] {
        for along in (-250..250).map(|glider| 40 * glider) {
            let along = along + rng.i64(0..20);
            add_glider(&mut start, rng, (along + lane, along), (way, way));
        }
        let block = drawn("OO OO").into_keys();
        start.extend(block.map(|(x, y)| ((x + lane + 11000 * way, y + 11000 * way), 1)));
    }
    let count = 6 * STRIDE + 77;
    let mut expected = universe(&life, &Config::default().engine(Engine::Hash), &start);
    expected.advance(count).unwrap();

    // Without tiles, and with a clock on which Hashlife is slow, the flight is sure to win.
    let mut raced = universe(&life, &Config::default().threads(1), &start);
    let runs = selection::observe(&mut raced, &[&Hashlife, &Streams], [1e-3, 1e-6]);
    raced.advance(count).unwrap();
    assert_eq!(runs.switches(), [0, 1, 0]);
    assert_eq!(runs.generations(1), 6 * u64::from(STRIDE));
    assert!(raced.snapshot().same_cells(&expected.snapshot()));

    // A flight that had its turn on the plane must not go on in a grid.
    let torus = rule("B3/S23:T23000,23000");
    let mut moved = universe(&life, &Config::default().threads(1), &start);
    let runs = selection::observe(&mut moved, &[&Hashlife, &Streams], [1e-3, 1e-6]);
    moved.advance(6 * STRIDE).unwrap();
    moved.set_rule(torus).unwrap();
    moved.advance(STRIDE).unwrap();
    assert_eq!(runs.switches(), [0, 1, 0]);
    assert_eq!(runs.generations(0), STRIDE.into());

    let mut free = universe(&life, &Config::default(), &start);
    free.advance(count).unwrap();
    assert!(free.snapshot().same_cells(&expected.snapshot()));
}

/// A stream of 200 gliders from a place, whose axes are then multiplied by `signs`.
fn add_stream(cells: &mut Cells, rng: &mut Rng, (x, y): (i64, i64), signs: (i64, i64)) {
    for along in (0..200).map(|glider| 30 * glider) {
        add_glider(
            cells,
            rng,
            (x + along * signs.0, y + along * signs.1),
            signs,
        );
    }
}

#[test]
fn a_glider_that_is_out_makes_way_for_a_later_stream() {
    let (life, rng) = (Rule::life(), &mut Rng::with_seed(3));
    let config = Config::default().engine(Engine::Hash).threads(1);
    // One that crosses the stream's lane, and one that flies in it the other way.
    for signs in [(1, -1), (-1, -1)] {
        let (mut stray, mut stream) = (Cells::default(), Cells::default());
        add_glider(&mut stray, rng, (-9000, -9000), signs);
        add_stream(&mut stream, rng, (0, 0), (1, 1));
        let [stray, stream] =
            [stray, stream].map(|cells| universe(&life, &config, &cells).snapshot());
        let (heap, mut flight) = (stray.home().heap(), Flight::new(stray.tree()));
        let arrives = |rest: &crate::tree::Tree| {
            assert!(rest.is_empty());
            heap.edit(|builder| builder.import(stream.tree()))
        };
        flight.stride(heap, 7, arrives).unwrap();
        let is_stray = |rest: &crate::tree::Tree| {
            assert_eq!(rest.population(), 5_u8.into());
            Ok(rest.clone())
        };
        flight.stride(heap, 7, is_stray).unwrap();
        assert_eq!(flight.land(heap).unwrap().population(), 1005_u16.into());
    }
}

#[test]
fn gliders_that_are_taken_out_together_never_touch() {
    let (life, rng) = (Rule::life(), &mut Rng::with_seed(1));
    let mut taken_out = 0;
    for _ in 0..1500 {
        let mut cells = Cells::default();
        add_glider(&mut cells, rng, (0, 0), (1, 1));
        let way = [1, -1][rng.usize(..2)];
        let at = (rng.i64(-9..20), rng.i64(-9..20));
        add_glider(&mut cells, rng, at, (way, way));
        let universe = universe(&life, &Config::default().memory(1 << 20), &cells);
        let first = universe.snapshot();
        let (heap, tree) = (first.home().heap(), first.tree());
        let mut flight = Flight::new(tree);
        let step = |rest: &crate::tree::Tree| {
            if rest.is_empty() {
                taken_out += 1;
                assert_eq!(
                    naive::advance(&life, &cells, 0..80).len(),
                    cells.len(),
                    "{cells:?}"
                );
            }
            Ok(rest.clone())
        };
        flight.stride(heap, 10, step).unwrap();
    }
    assert!((500..1300).contains(&taken_out), "{taken_out}");
}
