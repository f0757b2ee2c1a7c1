//! What an advance shows on its way.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use super::observed::observe;
use super::selection::{assert_exact, soup};
use crate::backends::hashlife::Hashlife;
use crate::backends::tiles::Tiling;
use crate::clock::Clock;
use crate::{BigUint, Config, Control, Engine, Error, Point, Rect, Rule, Snapshot, Universe};

#[test]
fn a_watched_advance_shows_true_generations_and_keeps_its_work_when_cancelled() {
    for engine in [Engine::Hash, Engine::Tile, Engine::Auto] {
        let mut universe = soup(engine);
        observe(&mut universe, &[&Hashlife, &Tiling], [0.02; 2]);
        let (control, mut seen) = (Control::default(), Vec::new());
        let every = Duration::from_millis(300);
        let outcome =
            universe.advance_watched(&(BigUint::from(1_u8) << 40), &control, every, |now| {
                seen.push(now.clone());
                if seen.len() == 4 {
                    control.cancel();
                }
            });
        assert_eq!(outcome, Err(Error::Cancelled), "{engine:?}");
        assert!(seen.is_sorted_by(|a, b| a.generation() < b.generation()));
        assert_eq!(universe.generation(), seen[3].generation());
        seen.iter().for_each(assert_exact);
    }
}

/// Goes on by 20 ms at each look, and cancels a call once two seconds have passed.
#[derive(Default)]
struct CancellingClock {
    looks: AtomicU32,
    control: Control,
}

impl Clock for CancellingClock {
    fn now(&self) -> f64 {
        let seconds = 0.02 * f64::from(self.looks.fetch_add(1, Relaxed));
        if seconds >= 2.0 {
            self.control.cancel();
        }
        seconds
    }
}

#[test]
fn an_advance_that_is_cancelled_long_before_its_first_showing_keeps_its_work() {
    for engine in [Engine::Hash, Engine::Tile, Engine::Auto] {
        let mut universe = soup(engine);
        let clock = Arc::new(CancellingClock::default());
        universe.clock = clock.clone();
        let hour = Duration::from_secs(3600);
        let generations = BigUint::from(1_u8) << 40;
        let outcome = universe.advance_watched(&generations, &clock.control, hour, |_| ());
        assert_eq!(outcome, Err(Error::Cancelled), "{engine:?}");
        assert!(*universe.generation() > BigUint::ZERO, "{engine:?}");
    }
}

#[test]
fn counting_the_cells_on_the_way_leaves_the_progress_alone() {
    let (mut universe, control) = (
        super::selection::soup(crate::Engine::Tile),
        Control::default(),
    );
    let mut looks = 0;
    let look = |now: &Snapshot| {
        let progress = control.progress();
        // Far enough apart for the count to have several parts.
        let spread = now
            .union(&now.shift(&Point::new(5000, 5000)).unwrap())
            .unwrap();
        spread.try_population().unwrap();
        assert_eq!(control.progress(), progress);
        looks += 1;
        control.cancel();
    };
    let outcome = universe.advance_watched(
        &(BigUint::from(1_u8) << 40_u8),
        &control,
        Duration::ZERO,
        look,
    );
    assert!(outcome.is_err() && looks > 0);
}

#[test]
fn a_jump_is_not_split_where_single_generations_would_take_as_long() {
    let mut universe = Universe::new(
        Rule::life(),
        &Config::default().engine(Engine::Hash).threads(1),
    )
    .unwrap();
    (universe.fill_random(&Rect::new(0, 0, 2000_u32, 2000_u32), 0.5, 1)).unwrap();
    let start = universe.snapshot();
    // By this clock the jump is overdue almost at once. Its control is not the one in use.
    universe.clock = Arc::new(CancellingClock::default());
    let mut seen = 0;
    let every = Duration::from_millis(300);
    (universe.advance_watched(&8_u8.into(), &Control::default(), every, |_| seen += 1)).unwrap();
    assert_eq!(seen, 0);
    assert_eq!(universe.snapshot(), start.advance(8_u8).unwrap());
}
