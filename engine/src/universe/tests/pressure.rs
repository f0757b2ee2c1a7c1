//! The table, the collector and the threads with too little memory, and under cancellation.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;

use super::stepping::{random_grid, random_rule};
use super::*;
use crate::tree::NodeId;
use crate::{BigUint, Control, Engine, Error, Kernel, Rect};

#[test]
fn constant_collection_changes_no_cell_and_no_snapshot() {
    let life = Rule::life();
    let rng = &mut Rng::with_seed(3);
    let start: Cells = (0..12).flat_map(|_| patch(rng, &life, 90)).collect();
    let expected = naive::advance(&life, &start, 0..1500);
    for threads in [1, 4] {
        let limit = (192 + 64 * threads) << 10;
        let config = Config::default()
            .engine(Engine::Hash)
            .memory(limit)
            .threads(threads as usize);
        let mut universe = universe(&life, &config, &start);
        let (first, finished) = (universe.snapshot(), AtomicBool::new(false));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while !finished.load(Relaxed) {
                    assert_cells(&first, &start, "read during collections");
                }
            });
            let outcome = universe.advance(1500_u32);
            finished.store(true, Relaxed);
            outcome.unwrap();
        });
        assert_cells(&universe.snapshot(), &expected, "after collections");
        let stats = universe.stats();
        assert!(
            stats.collections >= 2 && stats.memory_bytes <= limit,
            "{stats:?}"
        );
    }
}

/// Runs random edits and steps in too little memory. Returns the collections that there were, and
/// whether every step was finished.
fn agree_under_pressure(seed: u64) -> (u64, bool) {
    let rng = &mut Rng::with_seed(seed);
    let mut text = random_rule(rng);
    if rng.u8(..3) == 0 {
        text += &random_grid(rng);
    }
    let (rule, threads) = (rule(&text), rng.usize(1..=4));
    let planes = u64::from((rule.states() - 1).ilog2() + 1);
    let limit = (32 + planes * rng.u64(40..100)) << 10;
    let is_table = matches!(rule.dynamics(), crate::rule::Dynamics::Table(_));
    let engines = [Engine::Hash, Engine::Hash, Engine::Auto, Engine::Tile];
    let engine = engines[rng.usize(..4 - usize::from(is_table))];
    let context = format!("seed {seed}, {text}, {engine:?}, {threads} threads, {limit} bytes");
    let config = Config::default().engine(engine).threads(threads);
    let mut universe = Universe::new(rule.clone(), &config.memory(limit)).unwrap();
    let (mut cells, mut generation, mut finished) = (Cells::default(), 0, true);
    let mut earlier = (universe.snapshot(), cells.clone());
    for round in 0..6 {
        let edit = patch(rng, &rule, 40);
        let list = edit.iter().map(|(&(x, y), &state)| (x, y, state));
        match universe.set_cells(&Point::default(), list) {
            Ok(()) => cells.extend(edit),
            Err(error) => assert_eq!(error, Error::OutOfMemory { limit }, "{context}"),
        }
        let target = generation + rng.u64(..if cells.len() > 3000 { 8 } else { 70 });
        let outcome = universe.advance(target - generation);
        let reached = u64::try_from(universe.generation()).unwrap();
        match outcome {
            Ok(()) => assert_eq!(reached, target, "{context}"),
            Err(error) => assert_eq!(error, Error::OutOfMemory { limit }, "{context}"),
        }
        cells = naive::advance(&rule, &cells, generation..reached);
        (generation, finished) = (reached, finished && reached == target);
        assert_cells(&universe.snapshot(), &cells, &context);
        assert_cells(&earlier.0, &earlier.1, &context);
        assert!(universe.stats().memory_bytes <= limit, "{context}");
        if round % 2 == 0 {
            earlier = (universe.snapshot(), cells.clone());
        }
    }
    (universe.stats().collections, finished)
}

#[test]
fn random_rules_edits_and_steps_agree_in_little_memory() {
    let runs: Vec<_> = (0..seeds(48)).map(agree_under_pressure).collect();
    let survived = |&&(collections, finished): &&(u64, bool)| collections > 0 && finished;
    let survivors = runs.iter().filter(survived).count();
    assert!(survivors >= runs.len() / 4, "{runs:?}");
}

fn soup(rule_text: &str, config: &Config, side: u32) -> Universe {
    let mut universe = Universe::new(rule(rule_text), config).unwrap();
    universe
        .fill_random(&Rect::new(0, 0, side, side), 0.4, 9)
        .unwrap();
    universe
}

/// Checks that an interrupted universe is at a true generation of its soup.
fn assert_exact(universe: &Universe, rule_text: &str, side: u32) {
    let mut reference = soup(rule_text, &Config::default(), side);
    reference.advance(universe.generation().clone()).unwrap();
    assert!(universe.snapshot().same_cells(&reference.snapshot()));
}

#[test]
fn a_pattern_that_outgrows_memory_is_an_error_that_leaves_a_true_generation() {
    for engine in [Engine::Hash, Engine::Tile, Engine::Auto] {
        let mut universe = soup(
            "B2/S",
            &Config::default().engine(engine).memory(256 << 10),
            64,
        );
        assert_eq!(
            universe.advance(1_u32 << 20),
            Err(Error::OutOfMemory { limit: 256 << 10 }),
            "{engine:?}"
        );
        assert_exact(&universe, "B2/S", 64);
    }
}

#[test]
fn a_cancelled_step_leaves_a_true_generation_and_can_be_resumed() {
    for engine in [Engine::Hash, Engine::Tile, Engine::Auto] {
        let mut universe = soup("B34/S34", &Config::default().engine(engine), 100);
        let control = Control::default();
        let outcome = std::thread::scope(|scope| {
            scope.spawn(|| {
                while control.progress() < 1e-4 {
                    std::thread::yield_now();
                }
                control.cancel();
            });
            universe.advance_with(&BigUint::from(1_u32 << 22), &control)
        });
        assert_eq!(outcome, Err(Error::Cancelled), "{engine:?}");
        universe.advance(100_u8).unwrap();
        assert_exact(&universe, "B34/S34", 100);
    }
}

#[test]
fn a_result_that_is_left_pending_with_no_owner_is_computed() {
    let config = Config::default().engine(Engine::Hash).threads(1);
    let mut universe = soup("B3/S23", &config, 200);
    let start = universe.snapshot();
    let (tree, level) = (start.tree(), start.tree().store().leaf_level() + 1);
    let records = Vec::from_iter(
        tree.occupied(level)
            .map(|(_, node)| tree.store().record(node)),
    );
    (records.iter()).for_each(|record| record.set_result(NodeId::PENDING));
    universe.advance(64_u8).unwrap();
    assert!(records.iter().all(|record| record.result().is_known()));
    assert_exact(&universe, "B3/S23", 200);
}

#[test]
fn a_thin_fill_fits_a_small_limit_with_any_size_of_leaf() {
    for kernel in Kernel::available() {
        let config = Config::default().kernel(kernel).memory(1 << 19);
        let mut universe = Universe::new(Rule::life(), &config).unwrap();
        let area = Rect::new(0, 0, 2560_u32, 2560_u32);
        assert_eq!(universe.fill_random(&area, 0.00001, 1), Ok(()));
    }
}

#[test]
fn a_step_past_the_deepest_tree_is_refused() {
    let mut universe = universe(&Rule::life(), &Config::default(), &drawn(GLIDER));
    let outcome = universe.advance(BigUint::from(1_u8) << 300_000);
    assert!(
        matches!(outcome, Err(Error::TooLarge { .. })),
        "{outcome:?}"
    );
    assert_cells(&universe.snapshot(), &drawn(GLIDER), "unchanged");
}

#[test]
fn a_list_of_cells_that_outgrows_memory_keeps_what_it_has_reached() {
    // A cell that leaves a trail, and never comes back to a page.
    let text =
        "@RULE Trail\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,1\n";
    let rule = Rule::from_rule_file(text.as_bytes(), "Trail.rule").unwrap();
    let config = Config::default().engine(Engine::Cells).memory(16 << 20);
    let mut universe = universe(&rule, &config, &drawn("O"));
    assert!(
        universe
            .advance(1_u32 << 30)
            .unwrap_err()
            .is_lack_of_memory()
    );
    let reached = universe.try_snapshot().unwrap();
    assert!(*reached.generation() > 1000_u32.into());
    assert_eq!(*reached.population(), reached.generation() + 1_u8);
}
