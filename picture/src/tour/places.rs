//! The places where a pattern is at work.
//!
//! In a large construction, nearly all changes are ships on their way. A pattern is *at work* only
//! where it makes a lasting change: a cell is alive in each of several early generations and dead in
//! each of several later ones, or the other way round. No ship, oscillator or catalyst does that.
//!
//! ```text
//! generation  |||  |     |        |                    |||  |     |        |
//!             early                                    late
//! ```

use hashlife_engine::internal::{Raster, changed_places};
use hashlife_engine::{BigInt, BigUint, Error, Point, Rect, Snapshot, Universe, Variant};

/// The steps between the generations that are compared. The short ones outlast any cell of a small
/// ship, and the long ones a catalyst's recovery. Hashlife takes each in one pass.
const STEPS: [u32; 5] = [1, 2, 64, 256, 512];
/// The generations from the last early one to the first late one.
const GAP: u32 = 4096;
/// If no change lasts, any change over so many generations counts. The steps are tried in order, and
/// the first hides the blinkers and pulsars of ash.
const FALLBACK_STEPS: [u32; 2] = [6, 1];
/// The cells along the side of what counts as one place.
const PLACE_SIDE: u32 = 256;
/// How many places [`busiest_cell`] compares. Each costs a crop and a count of its cells.
const CANDIDATES: usize = 24;

/// Up to `most` cells, far apart, near which something is being built or destroyed; if nothing is,
/// cells that are about to change. It is empty if none is.
pub fn places_at_work(now: &Snapshot, most: usize) -> Result<Vec<Point>, Error> {
    let now = &without_history(now)?;
    let mut places = Vec::new();
    // What will be built is not there yet, but what builds it is near.
    for mark in changed_places(&lasting_changes(now)?, &now.cleared(), most) {
        let is_new = |cell: &Point| !places.iter().any(|other| are_near(cell, other));
        places.extend(now.nearest_cell(&mark).filter(is_new));
    }
    for generations in FALLBACK_STEPS {
        if places.is_empty() {
            places = changed_places(&now.advance(generations)?, now, most);
        }
    }
    Ok(places)
}

/// A cell around which most is changing, or else where a still pattern is densest.
pub fn busiest_cell(now: &Snapshot) -> Result<Option<Point>, Error> {
    let now = &without_history(now)?;
    // Two generations on, blinkers are as they were.
    let changes = now.advance(2_u8)?.xor(now)?;
    let Some(densest) = densest_cell(&changes) else {
        return Ok(densest_cell(now));
    };
    let mut busiest = (BigUint::ZERO, None);
    for cell in places_at_work(now, CANDIDATES)?
        .into_iter()
        .chain([densest])
    {
        let corner = Point::new(&cell.x - PLACE_SIDE / 2, &cell.y - PLACE_SIDE / 2);
        let around = changes.crop(&Rect::new(corner.x, corner.y, PLACE_SIDE, PLACE_SIDE))?;
        if *around.try_population()? > busiest.0 {
            busiest = (around.population().clone(), densest_cell(&around));
        }
    }
    Ok(busiest.1)
}

/// A History rule's trail would count as something built.
fn without_history(cells: &Snapshot) -> Result<Snapshot, Error> {
    match cells.rule().to_variant(Variant::Plain) {
        Some(plain) if plain != *cells.rule() => cells.convert(plain),
        _ => Ok(cells.clone()),
    }
}

fn lasting_changes(now: &Snapshot) -> Result<Snapshot, Error> {
    let mut universe = Universe::from_snapshot(now, now.config())?;
    let (always_early, ever_early) = always_and_ever(&mut universe)?;
    universe.advance(GAP)?;
    let (always_late, ever_late) = always_and_ever(&mut universe)?;
    let destroyed = always_early.difference(&ever_late)?;
    destroyed.union(&always_late.difference(&ever_early)?)
}

/// Advances by each of [`STEPS`]. Returns the cells that were alive in all of the generations seen,
/// and those that were alive in any.
fn always_and_ever(universe: &mut Universe) -> Result<(Snapshot, Snapshot), Error> {
    let mut always = universe.try_snapshot()?;
    let mut ever = always.clone();
    for step in STEPS {
        universe.advance(step)?;
        let cells = universe.try_snapshot()?;
        always = always.intersection(&cells)?;
        ever = ever.union(&cells)?;
    }
    Ok((always, ever))
}

fn are_near(one: &Point, other: &Point) -> bool {
    let apart = [&one.x - &other.x, &one.y - &other.y];
    apart
        .iter()
        .all(|it| *it.magnitude() < (PLACE_SIDE / 2).into())
}

/// The live cell that is reached by going into the densest quarter again and again.
fn densest_cell(cells: &Snapshot) -> Option<Point> {
    let bounds = cells.bounds()?;
    let mut corner = Point::new(bounds.x.clone(), bounds.y.clone());
    for shrink in (1..=bounds.width.bits().max(bounds.height.bits()) as u32).rev() {
        // The engine's squares start one row below a multiple of their side.
        corner = Point::new(
            corner.x >> shrink << shrink,
            ((corner.y - 1) >> shrink << shrink) + 1,
        );
        let mut shades = [0; 4];
        Raster::new(cells, &corner, shrink, 2).shades([0, 0], 2, &mut shades);
        let densest = (0..4).max_by_key(|&square| shades[square])?;
        corner.x += BigInt::from(densest % 2) << shrink;
        corner.y += BigInt::from(densest / 2) << shrink;
    }
    cells.nearest_cell(&corner)
}

#[cfg(test)]
mod tests {
    use hashlife_engine::{Pattern, ReadOptions};

    use super::*;

    fn builtin(name: &str, x: i64, y: i64) -> Snapshot {
        let text = hashlife_patterns::find(name).unwrap().rle.as_bytes();
        let pattern = Pattern::from_bytes(text, name, &ReadOptions::default()).unwrap();
        pattern
            .universe
            .snapshot()
            .shift(&Point::new(x, y))
            .unwrap()
    }

    #[test]
    fn a_tour_passes_by_ships_and_guns_and_goes_to_what_is_built_or_destroyed() {
        let gun = builtin("gosper-gun", 50_000, 0)
            .advance(30_000_u32)
            .unwrap();
        let mut cells = gun.with_generation(0_u8);
        for (name, x, y) in [
            ("lwss", -90_000, 0),
            ("pulsar", 0, 70_000),
            ("blinker-puffer", 0, -40_000),
            // It flies into the block.
            ("glider", 20_000, 20_000),
            ("block", 20_400, 20_401),
        ] {
            cells = cells.union(&builtin(name, x, y)).unwrap();
        }
        let places = places_at_work(&cells, 12).unwrap();
        assert_eq!(places.len(), 2, "{places:?}");
        assert!(are_near(&places[0], &Point::new(0, -40_000)));
        assert!(are_near(&places[1], &Point::new(20_400, 20_400)));
    }

    #[test]
    fn where_nothing_is_built_any_change_will_do() {
        assert_eq!(
            places_at_work(&builtin("glider", 0, 0), 12).unwrap().len(),
            1
        );
        assert_eq!(places_at_work(&builtin("block", 0, 0), 12).unwrap(), []);
        let block = busiest_cell(&builtin("block", 900, 0)).unwrap().unwrap();
        assert!(are_near(&block, &Point::new(900, 0)));
    }
}
