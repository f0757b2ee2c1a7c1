//! Margolus's block rules: `M0,8,4,3,...`, or as in MCell `MS,D0;8;4;3;...`.

use super::Ranged;
use crate::rule::{Definition, Lattice};

/// Replaces each block of 2x2 cells. The blocks' top left cells have even coordinates in even
/// generations, and odd ones in odd generations.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct BlockRule {
    /// What a block becomes, by the parity of the generation. Its top row is bits 0 and 1, and its
    /// bottom row bits 2 and 3. An empty block stays empty.
    pub(crate) tables: [[u8; 16]; 2],
}

/// `text` is in upper case, with no blanks.
pub(super) fn parse(text: &str) -> Option<Result<Definition, String>> {
    let list = text.strip_prefix("MS,D").or(text.strip_prefix('M'))?;
    let is_list = list.starts_with(|c: char| c.is_ascii_digit()) && list.contains([',', ';']);
    is_list.then(|| define(list))
}

fn define(list: &str) -> Result<Definition, String> {
    let blocks = list.split([',', ';']);
    let blocks = blocks.map(|block| block.parse().ok().filter(|&block: &u8| block < 16));
    let table: [u8; 16] = (blocks.collect::<Option<Vec<u8>>>())
        .and_then(|blocks| blocks.try_into().ok())
        .ok_or("a Margolus rule lists 16 numbers from 0 to 15")?;
    let tables = match (table[0], table[15]) {
        (0, _) => [table; 2],
        // The background flashes, so the stored cells are the true ones inverted in odd generations.
        (15, 0) => [
            table.map(|block| 15 - block),
            std::array::from_fn(|block| table[15 - block]),
        ],
        _ => return Err("a Margolus rule starts with 0, or starts with 15 and ends with 0".into()),
    };
    let name = format!("M{}", table.map(|block| block.to_string()).join(","));
    let rule = Ranged::Blocks(BlockRule { tables });
    Ok(super::define(name, rule, Lattice::Square))
}
