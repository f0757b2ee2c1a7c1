//! Finding objects that each repeat alone, whatever they are about to do to each other.
//!
//! Most are one group of cells. A group that does not repeat is *loose*: a spark, one half of a
//! pentadecathlon, a queen bee between its blocks. Loose cells are tried together with what lies near
//! them, at distances that double. What is loose even then may be objects that all but touch.

use ahash::AHashSet;

use super::{Catalogue, Cell, Limits, Object, groups, reach, united};
use crate::Error;

/// The widest gap within one object, as a multiple of the rule's reach.
const WIDEST_GAP: i64 = 16;
/// The longest period of an object.
const MAX_PERIOD: u64 = 1024;
/// The work of trying every group once. Each group's part of it is in proportion to its cells.
const ROUND_WORK: u64 = 1 << 21;
/// A group is followed for about this many generations even where [`ROUND_WORK`] allows fewer.
const LEAST_GENERATIONS: u64 = 64;

/// Which of the objects found so far are grouped again with the loose cells. At each distance,
/// first none are, then those that stay in place, and then all.
const COMPANIONS: [fn(&Object) -> bool; 3] = [|_| false, |object| !object.moves(), |_| true];

/// Divides `cells`, which are those of `time`, into objects. `None` if some cells stay loose.
pub(crate) fn each_alone(
    catalogue: &mut Catalogue,
    cells: &[Cell],
    time: i64,
) -> Result<Option<Vec<Object>>, Error> {
    let reach = reach(catalogue.lab.rule());
    let generation_work = cells.len() as u64 * catalogue.lab.work_per_cell();
    let generations = (ROUND_WORK / generation_work.max(1)).max(LEAST_GENERATIONS);
    let mut as_object = |group: &[Cell]| {
        let limits = Limits::trial(group.len(), MAX_PERIOD, group.len() as u64 * generations);
        catalogue.object(&mut group.to_vec(), time, &limits)
    };
    let mut found: Vec<(Object, Vec<Cell>)> = Vec::new();
    let mut loose = AHashSet::from_iter(cells.iter().copied());
    for gap in (0..=WIDEST_GAP.ilog2()).map(|doublings| reach << doublings) {
        for is_companion in COMPANIONS {
            let companions = found.iter().filter(|(object, _)| is_companion(object));
            let loose_cells = Vec::from_iter(loose.iter().copied());
            let tried = united(companions.map(|(_, cells)| cells).chain([&loose_cells]));
            let mut joined = AHashSet::new();
            let mut new = Vec::new();
            for group in groups(&tried, gap) {
                if !group.iter().any(|cell| loose.contains(cell)) {
                    continue;
                }
                if let Some(object) = as_object(&group)? {
                    joined.extend(group.iter().copied());
                    new.push((object, group));
                }
            }
            // An earlier object has no gap wider than this one, so it lies within one group.
            found.retain(|(_, cells)| !joined.contains(&cells[0]));
            found.append(&mut new);
            loose.retain(|cell| !joined.contains(cell));
            if loose.is_empty() {
                return Ok(Some(found.into_iter().map(|(object, _)| object).collect()));
            }
        }
    }
    let mut objects = Vec::from_iter(found.into_iter().map(|(object, _)| object));
    for touching in groups(&united([Vec::from_iter(loose)]), reach / 2) {
        let Some(object) = as_object(&touching)? else {
            return Ok(None);
        };
        objects.push(object);
    }
    Ok(Some(objects))
}
