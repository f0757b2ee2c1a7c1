//! The objects of a census: what each kind looks like, and where one of them is.

use hashlife_engine::{Error, Identity, Pattern, Point, ReadOptions, Rect, Snapshot, Transform};

use super::piece::Piece;
use crate::failure::{Failure, refused};
use crate::protocol::{Census, Outcome, Sought};
use crate::rects;

/// The most kinds that get a picture, each of which costs a snapshot. They come commonest first.
const MAX_PICTURES: usize = 500;
/// The most phases of an object that are looked for. Each costs up to eight searches of the pattern.
const MAX_PHASES: usize = 1024;
const TRANSFORMS: [Transform; 7] = [
    Transform::FlipX,
    Transform::FlipY,
    Transform::RotateCw,
    Transform::RotateCcw,
    Transform::Rotate180,
    Transform::Transpose,
    Transform::AntiTranspose,
];

pub(super) fn census(summary: String, identity: Identity, world: &Snapshot) -> Census {
    let kinds = identity
        .census
        .into_iter()
        .enumerate()
        .map(|(rank, entry)| {
            let cells = (rank < MAX_PICTURES).then(|| cells_of(&entry.apgcode, world).ok());
            (entry, cells.flatten())
        });
    Census {
        summary,
        generation: identity.generation,
        kinds: kinds.collect(),
    }
}

fn cells_of(apgcode: &str, world: &Snapshot) -> Result<Snapshot, Failure> {
    let mut options = ReadOptions::default();
    options.config = world.config().clone();
    options.rule = Some(world.rule().with_grid(None));
    Ok(Pattern::from_bytes(apgcode.as_bytes(), apgcode, &options)?
        .universe
        .try_snapshot()?)
}

/// Where one phase and orientation of an object occurs.
struct Matches {
    /// The shape's bounds, with their corner at the origin.
    bounds: Rect,
    /// A live cell at the corner of each match.
    corners: Snapshot,
}

/// The rectangle of the object that is sought.
pub(super) fn find(sought: &Sought, now: &Snapshot) -> Result<(Rect, Outcome), Failure> {
    let name = sought.entry.name.unwrap_or(&sought.entry.apgcode);
    let lost = || refused(format!("No {name} could be picked out at this generation"));
    let object = cells_of(&sought.entry.apgcode, now).map_err(|_| lost())?;
    // `Snapshot::matches_with` would merge the matches of all the shapes. That loses the size of
    // each, and counts two shapes with their corners at one cell as one.
    let mut found = Vec::new();
    for shape in shapes(object)? {
        let corners = now.matches(&shape, 1)?;
        if let Some(bounds) = shape.bounds().cloned()
            && !corners.is_empty()
        {
            found.push(Matches { bounds, corners });
        }
    }
    let count = found.iter().map(|it| it.corners.population()).sum();
    let passed =
        usize::try_from(&count).map_or(Some(sought.passed), |it| sought.passed.checked_rem(it));
    let passed = passed.ok_or_else(lost)?;
    // Takes out the nearest match, until that is the one that is sought.
    let mut area = None;
    for _ in 0..=passed {
        let nearest = found
            .iter_mut()
            .filter_map(|it| Some((it.corners.nearest_cell(&sought.near)?, it)));
        let (corner, Matches { bounds, corners }) = nearest
            .min_by_key(|(corner, _)| {
                let Point { x, y } = rects::offset(&sought.near, corner);
                &x * &x + &y * &y
            })
            .ok_or_else(lost)?;
        *corners = corners.erase(&rects::single(&corner))?;
        area = Some(rects::moved(bounds, &corner));
    }
    Ok((area.ok_or_else(lost)?, Outcome::Found(passed + 1, count)))
}

/// An object in each of its phases and orientations, once, with its corner at the origin.
fn shapes(mut phase: Snapshot) -> Result<Vec<Snapshot>, Error> {
    let at_origin =
        |cells: &Snapshot| Ok::<_, Error>(Piece::of_all(cells)?.map(|it| it.cells().clone()));
    let mut shapes: Vec<Snapshot> = Vec::new();
    for _ in 0..MAX_PHASES {
        let known = shapes.len();
        let turned = TRANSFORMS
            .iter()
            .map(|&transform| phase.transform(transform));
        for cells in [Ok(phase.clone())].into_iter().chain(turned) {
            let is_new = |shape: &Snapshot| !shapes.iter().any(|it| it.same_cells(shape));
            shapes.extend(at_origin(&cells?)?.filter(is_new));
        }
        if shapes.len() == known {
            break;
        }
        phase = phase.advance(1_u8)?;
    }
    Ok(shapes)
}
