//! Finding and replacing a small pattern, in any of its phases and orientations.
//!
//! Each phase in each orientation is a *form*, and is sought by one walk over the tree.

use ahash::AHashSet;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Snapshot, Transform};
use crate::objects::{Cell, Cycle};
use crate::tree::Merge;
use crate::{Control, Error, Point, Rect};

/// The longest side of a pattern that is searched for, with its halo and its mask.
const MAX_SOUGHT_SIDE: u32 = 1024;
/// The longest period of a pattern whose phases are searched for.
const MAX_PERIOD: u64 = 1024;

/// Turns come first, so that a glider is reported as turned and never as reflected.
const TRANSFORMS: [Transform; 7] = [
    Transform::RotateCcw,
    Transform::Rotate180,
    Transform::RotateCw,
    Transform::FlipX,
    Transform::FlipY,
    Transform::Transpose,
    Transform::AntiTranspose,
];

/// What counts as a match, for [`Snapshot::matches_with`] and [`Snapshot::replace_with`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MatchOptions {
    /// All other cells within this distance of the sought ones must be dead.
    pub halo: u32,
    /// Cells under the live cells of this mask must be dead too. It is turned and shifted with the
    /// sought pattern, and is the same in all its phases. Where both live, the sought pattern
    /// holds.
    pub dead: Option<Snapshot>,
    /// Whether to seek each generation of one period, under the rule of the pattern that is searched.
    pub phases: bool,
    /// Whether to seek all eight turns and flips about the cell (0, 0).
    pub orientations: bool,
}

/// One phase of the sought pattern in one orientation, and where it has been found.
struct Form {
    phase: usize,
    transform: Option<Transform>,
    cells: Snapshot,
    shifts: Snapshot,
}

impl Snapshot {
    /// A cell in state 1 at each shift that puts `sought` on cells of the same states, while all
    /// others within `halo` of those are dead. Nothing is found across the edge of a grid, and the
    /// result has none. An empty pattern is found nowhere.
    ///
    /// # Errors
    /// [`Error::TooLarge`] if `sought` with its halo is over 1,024 cells across.
    pub fn matches(&self, sought: &Snapshot, halo: u32) -> Result<Snapshot, Error> {
        self.matches_with(
            sought,
            &MatchOptions {
                halo,
                ..Default::default()
            },
        )
    }

    /// The [`matches`](Self::matches) of every phase and orientation that `options` asks for. Of
    /// those that differ only by a shift, the first is sought, so a block is found once.
    ///
    /// # Errors
    /// Also [`Error::Unproved`] for the phases of what is not back within 1,024 generations.
    pub fn matches_with(
        &self,
        sought: &Snapshot,
        options: &MatchOptions,
    ) -> Result<Snapshot, Error> {
        let control = &Control::current();
        let mut forms = self.forms(sought, options, control)?.into_iter();
        let Some(first) = forms.next() else {
            return Ok(self
                .cleared()
                .with_rule_unchecked(self.rule().with_grid(None)));
        };
        forms.try_fold(first.shifts, |all, form| {
            all.merged(&form.shifts, Merge::Replace, control)
        })
    }

    /// Takes `sought` out at each of its [`matches`](Self::matches), and then puts `replacement` in
    /// at the same shifts.
    pub fn replace(
        &self,
        sought: &Snapshot,
        replacement: &Snapshot,
        halo: u32,
    ) -> Result<Snapshot, Error> {
        self.replace_with(
            sought,
            replacement,
            &MatchOptions {
                halo,
                ..Default::default()
            },
        )
    }

    /// The same for [`matches_with`](Self::matches_with). At each match, `replacement` is advanced
    /// and turned as `sought` was.
    pub fn replace_with(
        &self,
        sought: &Snapshot,
        replacement: &Snapshot,
        options: &MatchOptions,
    ) -> Result<Snapshot, Error> {
        let control = &Control::current();
        let replacement = self.on_own_plane(replacement, control)?;
        let forms = self.forms(sought, options, control)?;
        let mut changes = Vec::from_iter(
            (forms.iter()).map(|form| (&form.shifts, form.cells.clone(), Merge::Erase)),
        );
        for form in &forms {
            let later = replacement.advance_under(&form.phase.into(), control)?;
            changes.push((
                &form.shifts,
                turned(&later, form.transform, control)?,
                Merge::Replace,
            ));
        }
        let pitch = Point::new(1, 1);
        self.edited(control, |builder, own| {
            changes.iter().try_fold(own, |own, (shifts, cells, how)| {
                let cells = builder.import(cells.tree())?;
                let copies = builder.product(shifts.tree(), cells, &pitch)?;
                builder.merge(own, copies, *how)
            })
        })
    }

    /// The forms of `sought` that occur.
    fn forms(
        &self,
        sought: &Snapshot,
        options: &MatchOptions,
        control: &Control,
    ) -> Result<Vec<Form>, Error> {
        let sought = self.on_own_plane(sought, control)?;
        let mask = match &options.dead {
            Some(dead) => dead.map_states_under(sought.rule().clone(), |_| 1, control)?,
            None => sought.cleared(),
        };
        let phases = match options.phases && !sought.is_empty() {
            true => one_period(sought, control)?,
            false => vec![sought],
        };
        let others = TRANSFORMS.into_iter().filter(|_| options.orientations);
        let mut seen = AHashSet::new();
        let mut forms = Vec::new();
        for transform in std::iter::once(None).chain(others.map(Some)) {
            let mask = turned(&mask, transform, control)?;
            for (phase, cells) in phases.iter().enumerate() {
                let cells = turned(cells, transform, control)?;
                let Some(bounds) = cells.bounds() else {
                    continue;
                };
                let to_origin = Point::new(-&bounds.x, -&bounds.y);
                let dead = mask.merged(&cells, Merge::Erase, control)?;
                if !seen.insert([
                    cells.shift_under(&to_origin, control)?,
                    dead.shift_under(&to_origin, control)?,
                ]) {
                    continue;
                }
                let shifts = self.shifts_of(&cells, &dead, options.halo, control)?;
                if !shifts.is_empty() {
                    forms.push(Form {
                        phase,
                        transform,
                        cells,
                        shifts,
                    });
                }
            }
        }
        Ok(forms)
    }

    /// `other` under this pattern's rule, without a grid that turning it might leave.
    fn on_own_plane(&self, other: &Snapshot, control: &Control) -> Result<Snapshot, Error> {
        other.with_rule_under(self.rule().with_grid(None), control)
    }

    fn shifts_of(
        &self,
        live: &Snapshot,
        dead: &Snapshot,
        halo: u32,
        control: &Control,
    ) -> Result<Snapshot, Error> {
        let (corner, wanted) = surroundings(live, dead, halo, control)?;
        let tree = self.home().edit(control, |builder| {
            let places = builder.matches(self.tree().square(), &wanted)?;
            builder.shift(places, &-&corner.x, &-&corner.y)
        })?;
        let places = self.with_tree(tree, self.generation().clone());
        Ok(places.with_rule_unchecked(self.rule().with_grid(None)))
    }
}

fn turned(
    cells: &Snapshot,
    transform: Option<Transform>,
    control: &Control,
) -> Result<Snapshot, Error> {
    match transform {
        Some(transform) => cells.transform_under(transform, &Rect::new(0, 0, 1_u8, 1_u8), control),
        None => Ok(cells.clone()),
    }
}

/// The generations from `first` on, until it is back.
fn one_period(first: Snapshot, control: &Control) -> Result<Vec<Snapshot>, Error> {
    let start = first.bounds().expect("it has cells");
    sides(start, 0)?;
    let mut phases = vec![first.clone()];
    for period in 1..=MAX_PERIOD {
        let next = phases[phases.len() - 1].advance_under(&1_u8.into(), control)?;
        let Some(bounds) = next.bounds().filter(|bounds| sides(bounds, 0).is_ok()) else {
            break;
        };
        let by = Point::new(&bounds.x - &start.x, &bounds.y - &start.y);
        let shift =
            by.x.to_i64()
                .zip(by.y.to_i64())
                .expect("nothing outruns light");
        if (Cycle { period, shift }).suits(first.rule())
            && first.shift_under(&by, control)?.same_cells(&next)
        {
            return Ok(phases);
        }
        phases.push(next);
    }
    Err(Error::Unproved {
        reason: "the pattern that is searched for has no phases: it is not back within 1,024 generations",
    })
}

/// The width and height of `bounds` with a halo, if they are within the limit.
fn sides(bounds: &Rect, halo: u32) -> Result<(usize, usize), Error> {
    let side = |cells: &BigUint| {
        let side = u32::try_from(cells + 2 * u64::from(halo)).ok();
        side.filter(|&side| side <= MAX_SOUGHT_SIDE)
            .map(|side| side as usize)
            .ok_or(Error::TooLarge {
                what: "the side of a pattern that is searched for, with its halo and its mask,",
                limit: MAX_SOUGHT_SIDE.into(),
            })
    };
    Ok((side(&bounds.width)?, side(&bounds.height)?))
}

/// What a match must look like: the cells of `live`, and in state 0 those of `dead` and those
/// within `halo` of the live ones. They are counted from their top left corner, which is returned
/// too.
fn surroundings(
    live: &Snapshot,
    dead: &Snapshot,
    halo: u32,
    control: &Control,
) -> Result<(Point, Vec<Cell>), Error> {
    let both = live.merged(dead, Merge::Replace, control)?;
    let bounds = both.bounds().expect("a form has cells");
    let (width, height) = sides(bounds, halo)?;
    let corner = Point::new(&bounds.x - halo, &bounds.y - halo);
    let halo = halo as usize;
    let index = |x: i64, y: i64| (y as usize + halo) * width + x as usize + halo;
    let mut states = vec![None; width * height];
    for (x, y, _) in dead.cells(bounds, usize::MAX)? {
        states[index(x, y)] = Some(0);
    }
    // Whether a live cell of the same row is within the halo.
    let mut near = vec![false; width * height];
    for (x, y, state) in live.cells(bounds, usize::MAX)? {
        let at = index(x, y);
        states[at] = Some(state);
        near[at - halo..=at + halo].fill(true);
    }
    let is_near = |at: usize| {
        let mut rows = (at / width).saturating_sub(halo)..height.min(at / width + halo + 1);
        rows.any(|row| near[row * width + at % width])
    };
    let wanted = (0..width * height).filter_map(|at| {
        let state = states[at].or_else(|| is_near(at).then_some(0))?;
        Some(((at % width) as i64, (at / width) as i64, state))
    });
    Ok((corner, wanted.collect()))
}
