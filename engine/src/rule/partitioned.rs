//! Kenichi Morita's partitioned automata on four neighbours: `2PCA4,` and sixteen states.
//!
//! A state's bits, from the low one up, are particles that fly south, west, north and east. Those
//! that arrive in a cell make an index, and the rule lists the state for each.

use std::sync::Arc;

use super::decision::TreeBuilder;
use super::{Definition, Dynamics, Transitions};

/// The neighbours to the north, east, south and west: those whose bit 0, 1, 2 and 3 arrives.
const CELLS: [usize; 4] = [1, 5, 7, 3];

/// `None` if `text` is of another family. The error is the cause alone.
pub(super) fn parse(text: &str) -> Option<Result<Definition, String>> {
    let text = text
        .split_whitespace()
        .collect::<String>()
        .to_ascii_uppercase();
    let list = text.strip_prefix("2PCA4,")?.split(',');
    let list: Option<Vec<u8>> = list
        .map(|word| word.parse().ok().filter(|&state| state < 16))
        .collect();
    let Some(list) = list.filter(|list| list.len() == 16 && list[0] == 0) else {
        return Some(Err(
            "2PCA4 takes 16 states from 0 to 15, and the first is 0".into(),
        ));
    };
    let mut builder = TreeBuilder::new(16, &CELLS);
    node(&mut builder, &list, 0, 0);
    let dynamics = Dynamics::Table(Arc::new(Transitions::Tree(builder.finish())));
    let list: Vec<String> = list.iter().map(u8::to_string).collect();
    Some(Ok(Definition::new(
        format!("2PCA4,{}", list.join(",")),
        dynamics,
    )))
}

/// Adds the node that reads the neighbour on `side`, once the particles in `index` have arrived.
fn node(builder: &mut TreeBuilder, list: &[u8], side: usize, index: usize) -> u32 {
    if side == CELLS.len() {
        return list[index].into();
    }
    // In the index, a particle has the bit of the opposite direction.
    let next = [index, index | 1 << (side ^ 2)].map(|index| node(builder, list, side + 1, index));
    let branches: [u32; 16] = std::array::from_fn(|state| next[state >> side & 1]);
    builder
        .node(side, &branches)
        .expect("there are at most 15 nodes")
}
