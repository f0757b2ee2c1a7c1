//! Running one object by itself, as a list of cells in row order.

use std::ops::Range;

use crate::Rule;
use crate::analysis::{Cell, Cycle, Orbit};
use crate::rule::Dynamics;

/// The most cells, summed over one period, in an object that is followed here.
const MAX_ORBIT_CELLS: usize = 1 << 19;

/// A two-state or Generations rule.
#[derive(Clone)]
pub(super) struct Lab {
    /// By the parity of the generation, and then by the neighbours in state 1.
    pub tables: Box<[[bool; 512]; 2]>,
    pub states: u16,
}

impl Lab {
    pub fn of(rule: &Rule) -> Option<Lab> {
        let Dynamics::Bits { tables, states, .. } = rule.dynamics() else {
            return None;
        };
        let (tables, states) = (tables.clone(), *states);
        Some(Lab { tables, states })
    }

    /// The generation after `cells`, which are those of generation `time`.
    pub fn step(&self, cells: &[Cell], time: usize) -> Vec<Cell> {
        let table = &self.tables[time % 2];
        let mut next = Vec::with_capacity(cells.len() + 8);
        let (mut rest, mut y) = (cells, i64::MIN);
        while let Some(first) = rest.first() {
            y = y.max(first.1 - 1);
            let mut later = rest;
            let mut rows = [y - 1, y, y + 1].map(|y| {
                let length = later.iter().take_while(|cell| cell.1 == y).count();
                later.split_off(..length).unwrap_or_default()
            });
            rest = &rest[rows[0].len()..];
            // A window of three columns slides east, and leaps where it is empty.
            while let Some(mut x) = rows.iter().filter_map(|row| Some(row.first()?.0)).min() {
                let (mut index, mut centre) = (0, 0);
                loop {
                    let states = rows.each_mut().map(|row| match row.split_first() {
                        Some((cell, others)) if cell.0 == x => {
                            *row = others;
                            cell.2
                        }
                        _ => 0,
                    });
                    let column =
                        (states.iter()).fold(0, |bits, &s| bits << 3 | usize::from(s == 1));
                    index = (index << 1 & 0o666) | column;
                    let state = self.next_state(centre, table[index]);
                    if state != 0 {
                        next.push((x - 1, y, state));
                    }
                    (x, centre) = (x + 1, states[1]);
                    if index & 0o333 == 0 && centre == 0 {
                        break;
                    }
                }
            }
            y += 1;
        }
        next
    }

    pub fn run(&self, cells: Vec<Cell>, times: Range<i64>) -> Vec<Cell> {
        times.fold(cells, |cells, time| self.step(&cells, time as usize))
    }

    fn next_state(&self, state: u8, lives: bool) -> u8 {
        match state {
            0 | 1 if lives => 1,
            0 => 0,
            _ if u16::from(state) + 1 == self.states => 0,
            _ => state + 1,
        }
    }

    /// The orbit of the cells of an even generation, if they are back within `max_period`.
    pub fn orbit(&self, cells: &[Cell], max_period: u64) -> Option<Orbit> {
        let alternates = self.tables[0] != self.tables[1];
        let (mut phases, mut total) = (vec![cells.to_vec()], 0);
        // What swells far beyond its size is exploding.
        let max_cells = 16 * cells.len() + 256;
        for period in 1..=max_period {
            let next = self.step(phases.last()?, phases.len() - 1);
            let (from, to) = (cells.first()?, next.first()?);
            let shift = (to.0 - from.0, to.1 - from.1);
            let back = next.iter().map(|&(x, y, s)| (x - shift.0, y - shift.1, s));
            if (period % 2 == 0 || !alternates) && back.eq(cells.iter().copied()) {
                let cycle = Cycle { period, shift };
                return Some(Orbit { phases, cycle });
            }
            total += next.len();
            if next.len() > max_cells || total > MAX_ORBIT_CELLS {
                break;
            }
            phases.push(next);
        }
        None
    }
}
