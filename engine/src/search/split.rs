//! Splitting a pseudo-object as Catagolue does.
//!
//! An *island* is a set of cells that touch in space and time, through a whole period. A pattern is
//! several objects if its islands can be shared among two or more groups, each of which does alone
//! just what it does in the whole. So two blocks side by side are two blocks, but a block that holds
//! another shape steady belongs to it. A few patterns come apart in three or four but not in two.

use super::course::REACH;
use super::lab::Lab;
use crate::analysis::{Cell, Orbit, moved, sort};

/// How many groups of islands may be tried. Past that a pattern counts as one object.
const EFFORT: usize = 1 << 15;

/// The cells of a part in each generation of a period, and in the first of the next.
type Part = Vec<Vec<Cell>>;

/// The first phases of two or more parts of `whole` that do not need each other.
pub(super) fn split(lab: &Lab, whole: &Orbit) -> Option<Vec<Vec<Cell>>> {
    let islands = connected(whole, 1);
    if islands.len() < 2 {
        return None;
    }
    let mut splitter = Splitter {
        lab,
        effort: EFFORT,
    };
    let parts = if islands.iter().all(|island| splitter.stands_alone(island)) {
        islands
    } else if let apart = connected(whole, REACH)
        && apart.len() > 1
    {
        apart
    } else {
        splitter.share(&islands.iter().collect::<Vec<_>>())?
    };
    let firsts = parts.into_iter().map(|mut part| part.swap_remove(0));
    Some(firsts.collect())
}

/// The parts in which cells of one generation are joined by hops of at most `hop`, and each cell
/// is joined to its neighbours in the generation before.
fn connected(whole: &Orbit, hop: i64) -> Vec<Part> {
    let again = moved(&whole.phases[0], whole.cycle.shift);
    let phases: Vec<&Vec<Cell>> = whole.phases.iter().chain([&again]).collect();
    let mut starts = vec![0];
    for phase in &phases {
        starts.push(starts[starts.len() - 1] + phase.len());
    }
    let mut sets = Sets((0..starts[phases.len()]).collect());
    for (time, phase) in phases.iter().enumerate() {
        for (index, &cell) in phase.iter().enumerate() {
            let own = starts[time] + index;
            near(&phase[..index], cell, hop).for_each(|other| sets.join(own, starts[time] + other));
            if let Some(next) = phases.get(time + 1) {
                near(next, cell, 1).for_each(|other| sets.join(own, starts[time + 1] + other));
            } else {
                sets.join(own, index);
            }
        }
    }
    // Nothing comes from nowhere, so the lowest member of every set is in the first phase.
    let (mut parts, mut part_of) = (Vec::<Part>::new(), vec![0; again.len()]);
    for (time, phase) in phases.iter().enumerate() {
        for (member, &cell) in (starts[time]..).zip(*phase) {
            let lowest = sets.lowest(member);
            if lowest == member {
                part_of[lowest] = parts.len();
                parts.push(vec![Vec::new(); phases.len()]);
            }
            parts[part_of[lowest]][time].push(cell);
        }
    }
    parts
}

/// The indices of the cells within `hop` of a place.
fn near(cells: &[Cell], (x, y, _): Cell, hop: i64) -> impl Iterator<Item = usize> {
    let first = cells.partition_point(|cell| cell.1 < y - hop);
    let rows = (first..cells.len()).take_while(move |&at| cells[at].1 <= y + hop);
    rows.filter(move |&at| (cells[at].0 - x).abs() <= hop)
}

/// Disjoint sets, as a lower member of its set for each but the lowest.
struct Sets(Vec<usize>);

impl Sets {
    fn lowest(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.lowest(a), self.lowest(b));
        self.0[a.max(b)] = a.min(b);
    }
}

struct Splitter<'a> {
    lab: &'a Lab,
    effort: usize,
}

impl Splitter<'_> {
    fn stands_alone(&self, part: &Part) -> bool {
        (1..part.len()).all(|time| self.lab.step(&part[time - 1], time - 1) == part[time])
    }

    /// The islands as one part, if that stands alone.
    fn unite(&self, islands: &[&Part]) -> Option<Part> {
        let mut part: Part = Vec::new();
        for time in 0..islands[0].len() {
            let mut cells: Vec<Cell> = islands.iter().flat_map(|i| &i[time]).copied().collect();
            sort(&mut cells);
            if time > 0 && self.lab.step(&part[time - 1], time - 1) != cells {
                return None;
            }
            part.push(cells);
        }
        Some(part)
    }

    /// Two or more groups that each stand alone. Two are preferred, and then a small first one.
    fn share(&mut self, islands: &[&Part]) -> Option<Vec<Part>> {
        let mut halfway = Vec::new();
        for size in 1..=islands.len() / 2 {
            let mut chosen: Vec<usize> = (0..size).collect();
            while self.effort > 0 {
                self.effort -= 1;
                let few: Vec<&Part> = chosen.iter().map(|&index| islands[index]).collect();
                if let Some(first) = self.unite(&few) {
                    let others = (0..islands.len()).filter(|index| !chosen.contains(index));
                    let others: Vec<&Part> = others.map(|index| islands[index]).collect();
                    match self.unite(&others) {
                        Some(second) => return Some(vec![first, second]),
                        None => halfway.push((first, others)),
                    }
                }
                if !crate::analysis::next_choice(&mut chosen, islands.len()) {
                    break;
                }
            }
        }
        halfway.into_iter().find_map(|(first, others)| {
            let mut parts = self.share(&others)?;
            parts.push(first);
            Some(parts)
        })
    }
}
