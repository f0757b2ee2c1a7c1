//! Short advances of small patterns, which run on a field.

use fastrand::Rng;

use super::{Cells, assert_cells, cells_of, naive, patch, placed, rule, seeds, universe};
use crate::{Budget, Config, Control, Engine, Kernel, Rule, Snapshot};

fn on_field(start: &Snapshot, generations: u32) -> Option<Snapshot> {
    (start.advance_if_small(&generations.into(), &Control::default())).unwrap()
}

#[test]
fn scattered_patches_step_as_the_naive_stepper_does_on_every_kernel() {
    let life = Rule::life();
    for kernel in Kernel::available() {
        let config = Config::default().kernel(kernel).budget(&Budget::default());
        for seed in 0..seeds(40) {
            let rng = &mut Rng::with_seed(seed);
            let mut cells = Cells::default();
            for _ in 0..rng.u8(1..4) {
                let (dx, dy) = (rng.i64(-150..150), rng.i64(-150..150));
                cells.extend(placed(&patch(rng, &life, 20), dx, dy));
            }
            let most = [4, 40, 200][rng.usize(..3)];
            let generations = rng.u32(1..most);
            let start = universe(&life, &config, &cells)
                .snapshot()
                .with_generation(7_u8);
            let later = on_field(&start, generations).expect("it is small");
            let expected = naive::advance(&life, &cells, 0..generations.into());
            assert_cells(&later, &expected, &format!("{kernel:?}, seed {seed}"));
            assert_eq!(*later.generation(), (7 + generations).into());
        }
    }
}

#[test]
fn the_longest_advance_from_the_farthest_corners_is_that_of_hashlife() {
    let life = Rule::life();
    let lines = [-256, 255].map(|x| (0..100).flat_map(move |y| [(x, y - 255), (x, 256 - y)]));
    let cells = Cells::from_iter(lines.into_iter().flatten().map(|at| (at, 1)));
    let start = universe(&life, &Config::default(), &cells).snapshot();
    for generations in [1023, 1024] {
        let mut hashlife = universe(&life, &Config::default().engine(Engine::Hash), &cells);
        hashlife.advance(generations).unwrap();
        let later = on_field(&start, generations).expect("it is small");
        assert_cells(&later, &cells_of(&hashlife.snapshot()), "four lines");
    }
}

#[test]
fn other_rules_grids_and_engines_and_larger_jobs_are_left_to_a_universe() {
    let row = |cells: i64, gap: i64| Cells::from_iter((0..cells).map(|i| ((i * gap, 0), 1)));
    let is_taken = |text: &str, config: &Config, cells: &Cells, generations: u32| {
        on_field(
            &universe(&rule(text), config, cells).snapshot(),
            generations,
        )
        .is_some()
    };
    let (auto, blinker) = (&Config::default(), &row(3, 1));
    assert!(is_taken("B3/S23", auto, blinker, 5));
    for text in ["B36/S23", "B3/S23:T8,8", "LifeHistory", "23/3/3"] {
        assert!(!is_taken(text, auto, blinker, 5), "{text}");
    }
    assert!(!is_taken(
        "B3/S23",
        &auto.clone().engine(Engine::Hash),
        blinker,
        5
    ));
    assert!(!is_taken("B3/S23", auto, blinker, 1025));
    assert!(!is_taken("B3/S23", auto, &row(2, 256), 5));
}
