//! The objects of a pattern, each where it is, and running them backwards.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use super::census::effort;
use super::listing::{catalogue_for, corner, list};
use crate::objects::{
    Catalogue, Cell, Cycle, Landmarks, Object, Vector, each_alone, lane_of, separate, united,
};
use crate::{Control, Error, Point, Snapshot};

/// The memory of a [`PlacedObject`], apart from its nodes and its apgcode.
const PLACED_BYTES: u64 = 768;
/// What the lists and sets of [`each_alone`] take for a cell.
const BYTES_PER_CELL: u64 = 256;

/// A still life, oscillator or spaceship in a pattern. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlacedObject {
    /// Its cells where they are, with the rule and generation of the whole.
    pub cells: Snapshot,
    /// Its code, such as `xq4_153`.
    pub apgcode: String,
    /// Its common name if it has one, or `unsplit` if it may be several objects.
    pub name: Option<&'static str>,
    /// Its smallest period.
    pub period: u64,
    /// How far it moves in one period.
    pub displacement: Point,
    /// The generations since it was in the phase that its apgcode draws. Where several phases look
    /// like that, one that is only turned counts before one that is reflected.
    pub phase: u64,
    /// A spaceship's path.
    pub lane: Option<Lane>,
}

/// Where and when a spaceship flies. Nothing here changes as it does.
///
/// Both go by its *leading cell*: the one furthest ahead in [phase](PlacedObject::phase) 0, and of
/// several the one furthest to the ship's left.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lane {
    /// `x dy - y dx` of the leading cell, with the displacement in lowest terms. It counts
    /// half-diagonals for a diagonal ship, and its parity is a glider's colour.
    pub number: BigInt,
    /// The lowest and the highest lane in which the ship ever has a cell.
    pub span: RangeInclusive<BigInt>,
    /// The generation, rounded up, in which the leading cell would pass the origin if it moved
    /// steadily. A ship that comes one generation later has one more.
    pub timing: BigInt,
}

impl Snapshot {
    /// The objects that the pattern now consists of, by the top and then the left of their bounds.
    ///
    /// Each is proved to repeat when it runs alone. They may be about to collide.
    ///
    /// ```
    /// # use hashlife_engine::*;
    /// let cells = [(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)];
    /// let glider = Snapshot::from_cells(Rule::life(), &Config::default(), cells)?;
    /// let later = glider.advance(1001_u32)?.objects()?.remove(0);
    /// assert_eq!((later.name, later.phase), (Some("glider"), 3));
    /// assert_eq!(later.lane, glider.objects()?[0].lane);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unproved`] if some cells are in no such object, and [`Error::GridUnsuited`] on a
    /// bounded grid.
    pub fn objects(&self) -> Result<Vec<PlacedObject>, Error> {
        let mut catalogue = catalogue_for(self, &Control::current());
        let parts = Parts::of(&mut catalogue, self)?;
        place(&mut catalogue, self, &[parts])
    }

    /// The pattern this many generations earlier: each of its [`objects`](Self::objects) is run
    /// backwards alone. The result is proved to lead to this pattern, by running it on. The
    /// generation stops at 0.
    ///
    /// # Errors
    /// Those of `objects`, and [`Error::Unproved`] if the objects would have disturbed each other.
    pub fn rewind(&self, generations: impl Into<BigUint>) -> Result<Snapshot, Error> {
        let generations = generations.into();
        if generations.is_zero() {
            return Ok(self.clone());
        }
        let generation = self.generation().checked_sub(&generations);
        if generation.is_none()
            && self.rule().has_even_periods()
            && self.generation().bit(0) != generations.bit(0)
        {
            return Err(Error::Unproved {
                reason: "the rule tells odd generations from even ones, and an odd one cannot \
                         become generation 0; give the pattern a later generation first",
            });
        }
        let control = &Control::current();
        let mut catalogue = catalogue_for(self, control);
        let parts = Parts::of(&mut catalogue, self)?;
        // Objects of one period and shift go back by the same distance, which may be of any size.
        let mut fleets = BTreeMap::<(u64, Vector), Vec<Cell>>::new();
        for object in &parts.objects {
            let Cycle { period, shift } = object.cycle();
            let rest = (&generations % period)
                .to_i64()
                .expect("it is below a period");
            let cells = object.cells(&catalogue.lab, parts.time - rest)?;
            fleets.entry((period, shift)).or_default().extend(cells);
        }
        let mut earlier = self
            .cleared()
            .with_generation(generation.unwrap_or_default());
        for ((period, (dx, dy)), cells) in fleets {
            let laps = BigInt::from(&generations / period);
            let origin = Point::new(&parts.origin.x - &laps * dx, &parts.origin.y - &laps * dy);
            earlier = earlier.with_cells_under(&origin, cells, control)?;
        }
        match earlier
            .advance_under(&generations, control)?
            .same_cells(self)
        {
            true => Ok(earlier),
            false => Err(Error::Unproved {
                reason: "run backwards that far, the objects disturb each other, and do not lead \
                         to this pattern; go back less far, or rewind only some of them",
            }),
        }
    }
}

/// Objects of a pattern, which may each split further.
pub(super) struct Parts {
    pub objects: Vec<Object>,
    /// Where their coordinates are counted from.
    pub origin: Point,
    /// The pattern's generation, as they count time.
    pub time: i64,
}

impl Parts {
    fn of(catalogue: &mut Catalogue, whole: &Snapshot) -> Result<Parts, Error> {
        if whole.rule().grid().is_some() {
            return Err(Error::GridUnsuited {
                reason: "objects are proved on the unbounded plane; take the grid off the rule",
            });
        }
        let origin = corner(whole);
        let time = whole.generation().bit(0).into();
        let listed = list(whole, &origin, catalogue.lab.control())?.ok_or(Error::Unproved {
            reason: "the pattern has over 2^22 cells or is over 2^60 across, which is too large \
                     to take apart; crop it first",
        })?;
        let cells = &listed.cells;
        let mut memory = whole.config().empty_reservation();
        memory.grow_under(cells.len() as u64 * BYTES_PER_CELL, catalogue.lab.control())?;
        // The whole is run first, since only that shows a glider in a loop to be part of an oscillator.
        let objects = match lasting(catalogue, cells, time)? {
            Some(objects) => objects,
            None => each_alone(catalogue, cells, time)?.ok_or(Error::Unproved {
                reason: "some cells are not proved to be a still life, an oscillator or a \
                         spaceship; advance the pattern until it has settled, or crop it",
            })?,
        };
        Ok(Parts {
            objects,
            origin,
            time,
        })
    }
}

/// The objects that `cells` end as, if at `time` they are already exactly those objects.
fn lasting(
    catalogue: &mut Catalogue,
    cells: &[Cell],
    time: i64,
) -> Result<Option<Vec<Object>>, Error> {
    let effort = effort(cells.len() as u64 * catalogue.lab.work_per_cell(), 0);
    let Some(objects) = separate(catalogue, cells, time, effort)?.objects else {
        return Ok(None);
    };
    let lists = objects
        .iter()
        .map(|object| object.cells(&catalogue.lab, time));
    let lists: Vec<_> = lists.collect::<Result<_, _>>()?;
    let are_disjoint = lists.iter().map(Vec::len).sum::<usize>() == cells.len();
    Ok((are_disjoint && united(lists) == cells).then_some(objects))
}

/// The smallest parts of all the `parts` of `whole`, in order.
pub(super) fn place(
    catalogue: &mut Catalogue,
    whole: &Snapshot,
    parts: &[Parts],
) -> Result<Vec<PlacedObject>, Error> {
    let control = &catalogue.lab.control().clone();
    let mut memory = whole.config().empty_reservation();
    let empty = whole.cleared();
    let mut placed = Vec::new();
    for parts in parts {
        for (object, name) in catalogue.smallest_parts(&parts.objects)? {
            let landmarks = catalogue.landmarks(&object)?;
            let name = &catalogue.names()[name];
            memory.grow_under(PLACED_BYTES + name.apgcode.len() as u64, control)?;
            let cycle = object.cycle();
            let cells = object.cells(&catalogue.lab, parts.time)?;
            placed.push(PlacedObject {
                cells: empty.with_cells_under(&parts.origin, cells, control)?,
                apgcode: name.apgcode.clone(),
                name: name.common,
                period: cycle.period,
                displacement: Point::new(cycle.shift.0, cycle.shift.1),
                phase: cycle.at(parts.time - landmarks.time).0,
                lane: (cycle.moves()).then(|| lane(cycle, landmarks, parts, whole.generation())),
            });
        }
    }
    placed.sort_by_cached_key(|object| {
        let bounds = object.cells.bounds();
        bounds.map(|bounds| (bounds.y.clone(), bounds.x.clone()))
    });
    Ok(placed)
}

/// The lane of a ship among `parts`, which are those of `generation`.
fn lane(cycle: Cycle, landmarks: Landmarks, parts: &Parts, generation: &BigUint) -> Lane {
    let point = |(x, y): Vector| Point::new(&parts.origin.x + x, &parts.origin.y + y);
    let (dx, dy) = cycle.shift;
    let leading = point(landmarks.leading);
    let in_phase_0 = BigInt::from(generation.clone()) + (landmarks.time - parts.time);
    // The leading cell is `ahead / shift_squared` periods past the origin.
    let ahead = &leading.x * dx + &leading.y * dy;
    let shift_squared = BigInt::from(dx) * dx + BigInt::from(dy) * dy;
    let [lowest, highest] = (landmarks.outermost).map(|cell| lane_of(&point(cell), cycle.shift));
    Lane {
        number: lane_of(&leading, cycle.shift),
        span: lowest..=highest,
        timing: in_phase_0 - (ahead * cycle.period).div_floor(&shift_squared),
    }
}
