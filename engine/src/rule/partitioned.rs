//! Kenichi Morita's partitioned automata on four neighbours: `2PCA4,` and sixteen states.
//!
//! A state's bits, from the low one up, are particles that fly south, west, north and east. Those
//! that arrive in a cell make an index, and the rule lists the state for each.

use super::Definition;
use super::decision::DecisionTree;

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
    // In the index, a particle has the bit of the opposite direction.
    let arrive = |index: u8, side: usize, state: u8| index | (state >> side & 1) << (side ^ 2);
    let tree = DecisionTree::folding(16, &CELLS, arrive, |index| list[usize::from(index)]);
    let list: Vec<String> = list.iter().map(u8::to_string).collect();
    Some(Ok(Definition::of_tree(
        format!("2PCA4,{}", list.join(",")),
        tree,
    )))
}
