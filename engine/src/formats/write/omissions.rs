//! What the smaller formats leave out, and when that would change how the pattern evolves.
//!
//! | Left out | By | It matters |
//! |---|---|---|
//! | The generation | All but RLE and macrocell | If it is odd, and the rule's odd and even generations differ |
//! | The place | Plaintext, apgcodes, and at times the coordinate code | Under a rule that tells places apart, and beside a grid's edge |
//! | A pattern's own `@RULE` | Plaintext and Life 1.05 and 1.06, which keep its name | Always |
//!
//! A margin of one dead row or column keeps the place's parity. Anything else is refused.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::Stop;
use crate::formats::format::first_coordinates;
use crate::formats::{Format, FormatError};
use crate::geometry::Topology;
use crate::rule::Dynamics;
use crate::{Point, Rect, Rule, Snapshot, Variant};

/// The dead columns left of a pattern in its file, and the dead rows above it.
#[derive(Clone, Copy, Default)]
pub(super) struct Margin {
    pub left: u64,
    pub top: u64,
}

/// A margin for each parity of the place, the smallest first.
const SMALL_MARGINS: [Margin; 4] = [
    Margin { left: 0, top: 0 },
    Margin { left: 1, top: 0 },
    Margin { left: 0, top: 1 },
    Margin { left: 1, top: 1 },
];

impl Snapshot {
    /// Refuses now a `format` that cannot be counted on to hold the pattern after `generations`
    /// more, or after a number that is not known yet. The save itself may still be refused, for a
    /// reason that only the result shows.
    pub fn check_format_for_run(
        &self,
        format: Format,
        generations: Option<&BigUint>,
    ) -> Result<(), FormatError> {
        let check = || {
            let rule = self.rule();
            match format {
                _ if self.is_empty() || generations.is_some_and(Zero::is_zero) => return Ok(()),
                Format::Plaintext | Format::Life105 | Format::Life106 => check_rule_name(rule)?,
                Format::Coordinates => {}
                // The code of an oscillator or a still life needs no generation and no place.
                _ => return Ok(()),
            }
            if makes_higher_states(rule) {
                let states = rule.states();
                return Err(refusal(format!(
                    "it has only live and dead cells, but {rule} has {states} states"
                )));
            }
            if let Some(generations) = generations {
                check_generation(rule, &(self.generation() + generations))?;
            }
            let moves = [Point::new(2, 0), Point::new(0, 2)];
            if format == Format::Plaintext && !moves.iter().all(|by| ignores_move(rule, by)) {
                return Err(lost_place(rule));
            }
            Ok(())
        };
        check().map_err(|stop: Stop| stop.report("output".into(), format))
    }
}

/// Whether cells in states 0 and 1 can be expected to make others.
fn makes_higher_states(rule: &Rule) -> bool {
    match rule.dynamics() {
        Dynamics::Table(transitions) => (0..512_u16).any(|live| {
            let cells = std::array::from_fn(|cell| u8::from(live >> cell & 1 == 1));
            transitions.next(cells) > 1
        }),
        _ => rule.states() > 2 && rule.variant() != Some(Variant::Investigator),
    }
}

/// For a format that names the rule and cannot define it.
pub(super) fn check_rule_name(rule: &Rule) -> Result<(), Stop> {
    match rule.is_embedded() {
        true => Err(refusal(format!("it cannot hold the @RULE of {rule}"))),
        false => Ok(()),
    }
}

/// For a format that is read as generation 0.
pub(super) fn check_parity(snapshot: &Snapshot) -> Result<(), Stop> {
    match snapshot.is_empty() {
        true => Ok(()),
        false => check_generation(snapshot.rule(), snapshot.generation()),
    }
}

fn check_generation(rule: &Rule, generation: &BigUint) -> Result<(), Stop> {
    if rule.alternates() && generation.bit(0) {
        return Err(refusal(format!(
            "it would make an odd generation even, and under {rule} the two differ"
        )));
    }
    Ok(())
}

/// The margin for a format that is read from the origin, and centred if there is a grid.
pub(super) fn centred_margin(snapshot: &Snapshot) -> Result<Margin, Stop> {
    let rule = snapshot.rule();
    choose_margin(snapshot, SMALL_MARGINS, |bounds, margin| {
        let start = Point::new(margin.left, margin.top);
        if rule.grid().is_none() {
            return start;
        }
        let centred = |side: &BigUint| -BigInt::from(side >> 1_u8);
        let by = Point::new(
            centred(&bounds.width) - &start.x,
            centred(&bounds.height) - &start.y,
        );
        let by = rule.centring_move(&start, by);
        Point::new(start.x + by.x, start.y + by.y)
    })
}

/// The margin for the coordinate code. It keeps the exact place, unless that is negative or far.
pub(super) fn coordinates_margin(snapshot: &Snapshot, bounds: &Rect) -> Result<Margin, Stop> {
    let (first_x, first_y) = first_coordinates(snapshot.rule());
    let gap = |start: &BigInt, first: i64| u32::try_from(start - first).ok().map(u64::from);
    let left = gap(&bounds.x, first_x);
    let top = gap(&bounds.y, first_y);
    let exact = left.zip(top).map(|(left, top)| Margin { left, top });
    // A grid that is unbounded along one axis needs the exact place only along the other.
    let exact_on_one_axis = SMALL_MARGINS.map(|small| Margin {
        left: left.unwrap_or(small.left),
        top: top.unwrap_or(small.top),
    });
    let margins = (exact.into_iter().chain(SMALL_MARGINS)).chain(exact_on_one_axis);
    choose_margin(snapshot, margins, |_, margin| {
        Point::new(
            BigInt::from(first_x) + margin.left,
            BigInt::from(first_y) + margin.top,
        )
    })
}

/// The first of `margins` with which the pattern evolves the same once it is read. `corner_read`
/// says where a reader puts the corner of its bounds.
fn choose_margin(
    snapshot: &Snapshot,
    margins: impl IntoIterator<Item = Margin>,
    corner_read: impl Fn(&Rect, Margin) -> Point,
) -> Result<Margin, Stop> {
    let Some(bounds) = snapshot.bounds() else {
        return Ok(Margin::default());
    };
    let works = |&margin: &Margin| {
        let corner = corner_read(bounds, margin);
        let by = Point::new(corner.x - &bounds.x, corner.y - &bounds.y);
        ignores_move(snapshot.rule(), &by)
    };
    let margin = margins.into_iter().find(works);
    margin.ok_or_else(|| lost_place(snapshot.rule()))
}

/// Whether every pattern that is moved `by` this much evolves as before, moved likewise.
fn ignores_move(rule: &Rule, by: &Point) -> bool {
    let grid_ignores_it = rule.grid().is_none_or(|grid| {
        // Across an odd side of a torus, triangles that point the same way meet in a seam.
        let is_seamless = |side: u32| side.is_multiple_of(2) || rule.ignores_shift(true, false);
        let wraps = |side: u32| grid.topology() == Topology::Torus && is_seamless(side);
        let is_free = |distance: &BigInt, side| distance.is_zero() || side == 0 || wraps(side);
        is_free(&by.x, grid.width()) && is_free(&by.y, grid.height())
    });
    grid_ignores_it && rule.ignores_shift(by.x.bit(0), by.y.bit(0))
}

fn lost_place(rule: &Rule) -> Stop {
    refusal(format!(
        "it would lose the pattern's place, which matters under {rule}"
    ))
}

fn refusal(cause: String) -> Stop {
    Stop::Refused(format!("{cause}; use RLE (.rle) or macrocell (.mc)"))
}
