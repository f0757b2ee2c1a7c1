//! The `@TREE` section of a rule file.

use super::decision::{DecisionTree, MAX_TREE_BRANCHES, TreeBuilder};
use super::error::{Cause, Fault, excerpt};
use super::section::{Line, parse_state_count};
use crate::room::Room;

/// The cells that a tree of eight neighbours reads; one of four reads the last five of them.
const ORDER: [usize; 9] = [0, 2, 6, 8, 1, 3, 5, 7, 4];

/// The nodes as the file has them, checked: each branch leads to an earlier node one step lower.
#[derive(Default)]
struct Listing {
    states: Option<u16>,
    neighbours: Option<usize>,
    promised_nodes: Option<usize>,
    /// For each node, how many cells are still to be read.
    heights: Vec<u8>,
    branches: Vec<u32>,
}

/// Reads the section whose header is on line `header`.
pub(super) fn parse<'a>(
    header: usize,
    lines: impl Iterator<Item = Line<'a>>,
    room: &mut Room,
) -> Result<DecisionTree, Fault> {
    let mut listing = Listing::default();
    for (number, line) in lines {
        // A branch is written in two bytes or more, and a node has a height and a copy besides.
        let bytes = line.len() / 2 * size_of::<u32>() + size_of::<(u8, Option<u32>)>();
        (room.take(bytes)).map_err(|cause| Fault::new(number, cause))?;
        let read = match line.split_once('=') {
            Some((key, value)) => listing.set(key.trim(), value.trim()),
            None => listing.add_node(line),
        };
        read.map_err(|cause| Fault::new(number, cause))?;
    }
    listing
        .build(room)
        .map_err(|cause| Fault::new(header, cause))
}

fn parse_number(word: &str) -> Result<usize, String> {
    (word.parse()).map_err(|_| format!("expected a number, not \"{}\"", excerpt(word)))
}

impl Listing {
    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key.to_ascii_lowercase().as_str() {
            _ if !self.heights.is_empty() => return Err("settings belong above the nodes".into()),
            "num_states" => self.states = Some(parse_state_count(value)?),
            "num_nodes" => self.promised_nodes = Some(parse_number(value)?),
            "num_neighbors" => match parse_number(value)? {
                neighbours @ (4 | 8) => self.neighbours = Some(neighbours),
                _ => return Err("num_neighbors must be 4 or 8".into()),
            },
            _ => return Err(format!("unknown setting \"{}\"", excerpt(key))),
        }
        Ok(())
    }

    fn shape(&self) -> Result<(u16, usize), String> {
        let shape = self.states.zip(self.neighbours);
        shape.ok_or_else(|| "num_states and num_neighbors must come first".into())
    }

    fn add_node(&mut self, line: &str) -> Result<(), String> {
        let (states, neighbours) = self.shape()?;
        let mut numbers = line.split_whitespace().map(parse_number);
        let height = numbers.next().unwrap_or(Ok(0))?;
        if !(1..=neighbours + 1).contains(&height) {
            return Err(format!("a node's depth is from 1 to {}", neighbours + 1));
        }
        let start = self.branches.len();
        for branch in numbers {
            let branch = branch?;
            if height == 1 && branch >= states.into() {
                return Err(format!("there is no state {branch}"));
            }
            if height > 1 && self.heights.get(branch) != Some(&(height as u8 - 1)) {
                let lower = height - 1;
                return Err(format!("{branch} is not an earlier node of depth {lower}"));
            }
            self.branches.push(branch as u32);
        }
        if self.branches.len() - start != states.into() {
            return Err(format!("a node is a depth and {states} more numbers"));
        }
        self.heights.push(height as u8);
        Ok(())
    }

    fn build(&self, room: &mut Room) -> Result<DecisionTree, Cause> {
        let (states, neighbours) = self.shape()?;
        let nodes = self.heights.len();
        if let Some(promised) = self.promised_nodes.filter(|&promised| promised != nodes) {
            return Err(format!("num_nodes is {promised}, but there are {nodes}").into());
        }
        if self.heights.last() != Some(&(neighbours as u8 + 1)) {
            return Err(format!("the last node must be of depth {}", neighbours + 1).into());
        }
        let mut builder = TreeBuilder::new(states, &ORDER[8 - neighbours..]);
        self.copy(nodes - 1, 0, &mut builder, &mut vec![None; nodes], room)?;
        Ok(builder.finish())
    }

    /// Adds a node and all below it to the builder, and gives its number there.
    fn copy(
        &self,
        node: usize,
        depth: usize,
        builder: &mut TreeBuilder,
        copies: &mut [Option<u32>],
        room: &mut Room,
    ) -> Result<u32, Cause> {
        if let Some(copy) = copies[node] {
            return Ok(copy);
        }
        let states = self.branches.len() / self.heights.len();
        let mut branches = self.branches[node * states..][..states].to_vec();
        if self.heights[node] > 1 {
            for branch in &mut branches {
                *branch = self.copy(*branch as usize, depth + 1, builder, copies, room)?;
            }
        }
        room.take(builder.node_bytes())?;
        let copy = (builder.node(depth, &branches))
            .ok_or_else(|| format!("the tree is too large: over {MAX_TREE_BRANCHES} branches"))?;
        Ok(*copies[node].insert(copy))
    }
}
