//! Whether the nodes of a macrocell file come depth first, as programs write them.
//!
//! The format has no end mark. A file that is cut leaves nodes that no later node holds, but so
//! does one that was put together by hand. The order tells them apart: depth first, a node waits
//! for its parent only behind at most three siblings, and only while smaller nodes are written.

use super::nodes::Children;
use crate::tree::Level;

#[derive(Default)]
pub(super) struct NodeOrder {
    /// The numbers and levels of the nodes that have no parent yet, from the highest level down.
    waiting: Vec<(usize, Level)>,
    /// The first node that a depth-first listing would not have in its place.
    pub first_misplaced: Option<usize>,
}

impl NodeOrder {
    #[inline]
    pub fn add(&mut self, number: usize, level: Level, children: Option<Children>) {
        if self.first_misplaced.is_some() {
            return;
        }
        // The children of level 1 are states.
        let children = children.filter(|_| level > 1).unwrap_or_default();
        let is_child = |node: &mut (usize, Level)| children.contains(&(node.0 as u32));
        while self.waiting.pop_if(is_child).is_some() {}
        let level_behind = |places| self.waiting.iter().nth_back(places).map(|node| node.1);
        if level_behind(0).is_some_and(|last| last < level) || level_behind(3) == Some(level) {
            self.first_misplaced = Some(number);
        }
        self.waiting.push((number, level));
    }
}
