//! The reference: a map of cells, stepped one cell and one generation at a time.
//!
//! It takes nothing from a [`Rule`] but text: its spelling, and its rule file if it has one. So a
//! fault in a compiled table or in a grid's edges cannot hide by being on both sides of a test.

mod edges;
mod spelled;
mod table;

use ahash::{AHashMap, AHashSet};

use crate::Rule;
use edges::Edges;

pub(super) type Cells = AHashMap<(i64, i64), u8>;

/// Gives a cell's next state, from the nine cells around it in row order and whether the
/// generation is odd.
type Law = Box<dyn Fn([u8; 9], bool) -> u8>;

pub(super) fn advance(rule: &Rule, cells: &Cells, generations: std::ops::Range<u64>) -> Cells {
    let text = rule.to_string();
    let (name, grid) = text.split_once(':').unwrap_or((&text, "P0,0"));
    let law = rule.source().map_or_else(|| spelled::law(name), table::law);
    let (edges, mut known) = (Edges::new(grid), AHashMap::new());
    generations.fold(cells.clone(), |cells, generation| {
        let odd = generation % 2 == 1;
        let next = neighbourhoods(&cells, &edges)
            .into_iter()
            .map(|(at, around)| {
                (
                    at,
                    *known
                        .entry((around, odd))
                        .or_insert_with(|| law(around, odd)),
                )
            });
        next.filter(|&(_, state)| state != 0).collect()
    })
}

/// What each cell of the grid sees, unless that is empty space.
fn neighbourhoods(cells: &Cells, edges: &Edges) -> AHashMap<(i64, i64), [u8; 9]> {
    let around = |(x, y): (i64, i64)| (0..9).map(move |i| (x + i % 3 - 1, y + i / 3 - 1));
    let mut seen = AHashMap::<_, [u8; 9]>::with_capacity(3 * cells.len());
    let mut by_an_edge = AHashSet::new();
    for (&at, &state) in cells {
        for (place, neighbour) in around(at).enumerate() {
            if edges.contain(neighbour) {
                seen.entry(neighbour).or_default()[8 - place] = state;
            } else if let Some(across) = edges.cell_at(neighbour) {
                by_an_edge.extend(
                    around(across)
                        .chain(around(at))
                        .filter(|&at| edges.contain(at)),
                );
            }
        }
    }
    for at in by_an_edge {
        let states = around(at).map(|at| edges.cell_at(at).and_then(|at| cells.get(&at).copied()));
        let states: Vec<u8> = states.map(Option::unwrap_or_default).collect();
        seen.insert(at, states.try_into().unwrap());
    }
    seen
}
