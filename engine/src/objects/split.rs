//! Splitting what repeats into the smallest parts that evolve alone, as Catagolue does.
//!
//! An *island* is a set of cells that touch in space and time, through a whole period. A pattern is
//! several objects if its islands can be shared among two or more *parts*, each of which does alone
//! just what it does in the whole. So two blocks side by side are two blocks, but a block that holds
//! another shape steady belongs to it.
//!
//! Every live cell has all its parents in its own island. So a part that runs alone can go wrong in
//! only one way: a cell is born that a neighbour would have crowded out.
//!
//! ```text
//! O . . O
//! O O O O     Alone, the upper island gives birth at the two stars.
//! . * * .     The only other island beside them is the block,
//! O O . .     so the two are one object.
//! O O . .
//! ```
//!
//! The search starts with each island as a part, and joins a part that goes wrong to a neighbour of
//! the stray birth. Where there are several neighbours it tries each in turn, so it also finds the
//! patterns that come apart in three or four but not in two.

use super::groups::{by_label, label};
use super::orbit::Orbit;
use super::{Cell, Lab, moved};
use crate::Error;
use crate::tree::Sets;

/// The search may step any pattern through so many of its periods.
const PERIODS: u64 = 4;
/// It may do this much work besides, so that a small pattern gets many more guesses.
const MORE_WORK: u64 = 1 << 22;
/// What the lists of one generation take, for each cell.
const BYTES_PER_CELL: usize = 256;

pub(super) enum Split {
    /// The first phases of two or more parts, which may split further.
    Parts(Vec<Vec<Cell>>),
    Whole,
    /// The search reached its limit.
    Unknown,
}

/// A part that goes wrong alone, and the others of which it needs at least one.
struct Need {
    part: usize,
    neighbours: Vec<usize>,
}

/// One branch of the search: a way to share the *members* among parts. The members are the groups of
/// cells that touch in the first phase.
#[derive(Clone)]
struct Guess {
    parts: Sets,
    /// Pairs of members that must stay apart, since an earlier branch has tried them together.
    apart: Vec<(usize, usize)>,
}

impl Guess {
    fn is_hopeless(&mut self) -> bool {
        let parts = &mut self.parts;
        parts.count() == 1 || (self.apart.iter()).any(|&(a, b)| parts.find(a) == parts.find(b))
    }
}

pub(super) fn split(lab: &Lab, whole: &Orbit) -> Result<Split, Error> {
    let mut memory = lab.memory();
    let list_bytes = whole.needs.population * BYTES_PER_CELL;
    memory.grow_to(list_bytes as u64, lab.control())?;
    let range = lab.rule().range().into();
    let (members, count) = label(whole.first(), range);
    let mut guesses = vec![Guess {
        parts: Sets::new(count),
        apart: Vec::new(),
    }];
    let mut periods_left = PERIODS + MORE_WORK / whole.needs.work;
    while let Some(mut guess) = guesses.pop() {
        if guess.is_hopeless() {
            continue;
        } else if periods_left == 0 {
            return Ok(Split::Unknown);
        }
        periods_left -= 1;
        let before = guess.parts.count();
        let need = run_period(lab, whole, &members, &mut guess.parts)?;
        if guess.parts.count() < before {
            // Parts that are each right alone may be wrong together, so the period is run again.
            guesses.push(guess);
        } else if let Some(Need { part, neighbours }) = need {
            let guess_bytes = 4 * count + 16 * (guess.apart.len() + neighbours.len());
            let all_guesses = (guesses.len() + neighbours.len()) * guess_bytes;
            memory.grow_to((list_bytes + all_guesses) as u64, lab.control())?;
            for (tried, &neighbour) in neighbours.iter().enumerate().rev() {
                let mut next = guess.clone();
                next.parts.join(part, neighbour);
                (next.apart).extend(neighbours[..tried].iter().map(|&other| (part, other)));
                guesses.push(next);
            }
        } else {
            let numbers = guess.parts.numbers();
            let labels = members.iter().map(|&member| numbers[member]);
            return Ok(Split::Parts(by_label(whole.first(), labels, before)));
        }
    }
    Ok(Split::Whole)
}

/// Follows the parts through a period, and joins those that cannot be apart: they touch, or one
/// needs the other. Returns the first need that several neighbours could meet.
fn run_period(
    lab: &Lab,
    whole: &Orbit,
    members: &[usize],
    parts: &mut Sets,
) -> Result<Option<Need>, Error> {
    let range = lab.rule().range().into();
    let again = moved(whole.first(), whole.cycle.shift);
    let mut now = Labelled {
        cells: whole.first().to_vec(),
        members: members.to_vec(),
    };
    let mut open = None;
    for (phase, next) in (0..).zip(whole.phases(lab).skip(1).chain([Ok(again.into())])) {
        let next = now.descend(next?.into_owned(), range, parts);
        if parts.count() == 1 {
            return Ok(None);
        }
        for need in now.needs(lab, whole.time_of(phase), &next.cells, parts)? {
            match need.neighbours[..] {
                [only] => parts.join(need.part, only),
                _ => open = open.or(Some(need)),
            }
        }
        now = next;
    }
    for (&last, &first) in now.members.iter().zip(members) {
        parts.join(last, first);
    }
    Ok(open)
}

/// A phase, with a member of its part for each cell.
struct Labelled {
    cells: Vec<Cell>,
    members: Vec<usize>,
}

impl Labelled {
    /// Labels the next phase, and joins the parts that touch in it or have a child together.
    fn descend(&self, cells: Vec<Cell>, range: i64, parts: &mut Sets) -> Labelled {
        // Both phases in one list, where the children are marked by state 0.
        let children = cells.iter().map(|&(x, y, _)| (x, y, 0));
        let mut both = Vec::from_iter(self.cells.iter().copied().chain(children));
        both.sort_by_key(|&(x, y, _)| (y, x));
        let (groups, count) = label(&both, range);
        let groups_of = |wants_children: bool| {
            let pairs = both.iter().zip(&groups);
            pairs.filter_map(move |(cell, &group)| {
                ((cell.2 == 0) == wants_children).then_some(group)
            })
        };
        let mut member_of = vec![None; count];
        for (group, &member) in groups_of(false).zip(&self.members) {
            parts.join(*member_of[group].get_or_insert(member), member);
        }
        let members = groups_of(true).map(|group| member_of[group].expect("a cell has a parent"));
        Labelled {
            members: members.collect(),
            cells,
        }
    }

    /// Steps each part alone. Returns a need for each birth that `next`, the true result, lacks.
    fn needs(
        &self,
        lab: &Lab,
        time: i64,
        next: &[Cell],
        parts: &mut Sets,
    ) -> Result<Vec<Need>, Error> {
        let range = i64::from(lab.rule().range());
        let owners = Vec::from_iter(self.members.iter().map(|&member| parts.find(member)));
        let label_count = owners.iter().max().map_or(0, |part| part + 1);
        let mut results = Vec::new();
        for (part, cells) in (0..).zip(by_label(&self.cells, owners.iter().copied(), label_count)) {
            if !cells.is_empty() {
                results.push((part, lab.step(&cells, time)?));
            }
        }
        let mut needs = Vec::new();
        if results.iter().map(|(_, cells)| cells.len()).sum::<usize>() == next.len() {
            return Ok(needs);
        }
        for (part, cells) in results {
            for (x, y, _) in cells {
                if (next.binary_search_by_key(&(y, x), |&(x, y, _)| (y, x))).is_ok() {
                    continue;
                }
                let first_at = |x, y| self.cells.partition_point(|cell| (cell.1, cell.0) < (y, x));
                let around = (y - range..=y + range)
                    .flat_map(|y| first_at(x - range, y)..first_at(x + range + 1, y));
                let mut neighbours = Vec::from_iter(around.map(|index| owners[index]));
                neighbours.retain(|&other| other != part);
                neighbours.sort_unstable();
                neighbours.dedup();
                needs.push(Need { part, neighbours });
            }
        }
        Ok(needs)
    }
}
