//! Writing macrocell: each distinct node once, children first.

use std::io::{self, Write};

use num_traits::Zero;

use super::numbers::{Number, Numbers};
use super::{Out, Stop, comments, control_of};
use crate::formats::Metadata;
use crate::formats::metadata::RULE_TEXT_MARK;
use crate::rule::Dynamics;
use crate::tree::{Block, Level, NodeId, Store};
use crate::{Reservation, Snapshot};

/// How often the memory is counted and the progress reported.
const NODES_BETWEEN_CHECKS: Number = 1 << 13;

/// Tables of this size are not charged to the budget.
const FREE_BYTES: usize = 8 << 20;

/// Progress is told from this many of the choices on the way down to the node being written.
const PROGRESS_LEVELS: usize = 1024;

/// A node on the way down: its children, the numbers of those that are written, and how many.
type Step = (NodeId, [NodeId; 4], [Number; 4], usize);

pub(super) fn write(snapshot: &Snapshot, metadata: &Metadata, out: &mut Out) -> Result<(), Stop> {
    writeln!(out, "[M2] (hashlife {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "#R {}", snapshot.rule())?;
    if !snapshot.generation().is_zero() {
        writeln!(out, "#G {}", snapshot.generation())?;
    }
    comments::write_tagged(metadata, out)?;
    for line in comments::rule_text(snapshot.rule())
        .iter()
        .flat_map(|text| text.lines())
    {
        writeln!(out, "{RULE_TEXT_MARK} {line}")?;
    }
    let tree = snapshot.tree();
    let mut writer = Writer {
        store: tree.store(),
        // Golly wants the many-state kind for every rule table, even one of two states.
        pictures: matches!(snapshot.rule().dynamics(), Dynamics::Bits { states: 2, .. }),
        last: 0,
        nodes: Default::default(),
        parts: Default::default(),
        squares: Default::default(),
        room: snapshot.config().empty_reservation(),
        out,
    };
    writer.tree(tree.root(), tree.level())?;
    Ok(())
}

/// The share that is written, if the live children of a node are all as much work.
fn progress(path: &[Step]) -> f64 {
    let live = |nodes: &[NodeId]| nodes.iter().filter(|node| !node.is_empty()).count() as f64;
    let steps = path.iter().take(PROGRESS_LEVELS).rev();
    steps.fold(0.0, |below, (_, children, _, done)| {
        (live(&children[..*done]) + below) / live(children)
    })
}

/// The 8x8 squares of a leaf in reading order, each with a byte for each row.
fn squares(rows: &[u32; 32]) -> [u64; 16] {
    std::array::from_fn(|i| {
        u64::from_le_bytes(std::array::from_fn(|row| {
            rows[i / 4 * 8 + row].to_le_bytes()[i % 4]
        }))
    })
}

struct Writer<'a, 'b> {
    store: &'a Store,
    /// Whether the smallest nodes are 8x8 pictures, or else 2x2 states.
    pictures: bool,
    last: Number,
    /// What is written already: our nodes and leaves; the parts of leaves, by level and children;
    /// and the pictures.
    nodes: Numbers<NodeId>,
    parts: [Numbers<[Number; 4]>; 5],
    squares: Numbers<u64>,
    room: Reservation,
    out: &'a mut Out<'b>,
}

impl Writer<'_, '_> {
    /// Writes all of a tree. It may be too deep for recursion, so the path is kept here.
    fn tree(&mut self, root: NodeId, root_level: Level) -> io::Result<()> {
        if root.is_empty() {
            return Ok(());
        }
        let store = self.store;
        let enter = |node| (node, store.children(node), [0; 4], 0);
        let (mut path, mut checked) = (vec![enter(root)], 0);
        while let Some((node, children, mut numbers, mut done)) = path.pop() {
            let level = root_level - path.len() as Level;
            while let Some(&child) = children.get(done)
                && let Some(number) = self.number(child, level - 1)?
            {
                (numbers[done], done) = (number, done + 1);
            }
            if let Some(&child) = children.get(done) {
                path.extend([(node, children, numbers, done), enter(child)]);
            } else {
                let number = self.write_node(level, numbers)?;
                self.nodes.get_or(node, number);
            }
            if self.last - checked > NODES_BETWEEN_CHECKS {
                checked = self.last;
                control_of(self.out).set_progress(progress(&path));
                self.charge();
            }
        }
        control_of(self.out).set_progress(1.0);
        Ok(())
    }

    /// Counts the tables against the budget. A result must never be lost for lack of room to save
    /// it, so if they do not fit, the parts of leaves are forgotten, and may be written again.
    fn charge(&mut self) {
        let parts = self.squares.bytes() + self.parts.iter().map(Numbers::bytes).sum::<usize>();
        let bytes = (self.nodes.bytes() + parts).saturating_sub(FREE_BYTES);
        if self
            .room
            .resize_under(bytes as u64, control_of(self.out))
            .is_err()
            && parts > FREE_BYTES / 2
        {
            (self.squares, self.parts) = Default::default();
        }
    }

    /// The number of a node that is written already, or of a leaf, which is written if need be.
    fn number(&mut self, node: NodeId, level: Level) -> io::Result<Option<Number>> {
        if node.is_empty() {
            return Ok(Some(0));
        }
        let known = self.nodes.get(&node);
        if known.is_some() || level > self.store.leaf_level() {
            return Ok(known);
        }
        let live = self.store.bits(node);
        let children = if self.pictures {
            self.picture_quarters(&squares(&live), level, 0)?
        } else {
            self.quarters(&self.store.block(node), &live, level, 0, 0)?
        };
        let number = self.write_node(level, children)?;
        self.nodes.get_or(node, number);
        Ok(Some(number))
    }

    /// The children of the part of a two-state leaf that starts with square `first`.
    fn picture_quarters(
        &mut self,
        squares: &[u64; 16],
        level: Level,
        first: usize,
    ) -> io::Result<[Number; 4]> {
        let mut numbers = [0; 4];
        for (number, step) in numbers.iter_mut().zip([0, 1, 4, 5]) {
            *number = if level == 4 {
                self.picture(squares[first + step])?
            } else {
                match self.picture_quarters(squares, 4, 2 * step)? {
                    [0, 0, 0, 0] => 0,
                    children => self.part(4, children)?,
                }
            };
        }
        Ok(numbers)
    }

    /// The children of the square at `(x, y)` in a leaf whose non-zero cells are `live`.
    fn quarters(
        &mut self,
        block: &Block,
        live: &[u32; 32],
        level: Level,
        x: usize,
        y: usize,
    ) -> io::Result<[Number; 4]> {
        let half = 1 << (level - 1);
        let mut numbers = [0; 4];
        for (i, number) in numbers.iter_mut().enumerate() {
            let (x, y) = (x + i % 2 * half, y + i / 2 * half);
            let rows = &live[y..y + half];
            *number = if rows.iter().fold(0, |any, row| any | row) >> x & ((1 << half) - 1) == 0 {
                0
            } else if level == 1 {
                let planes = block.planes[..self.store.planes()].iter().rev();
                planes.fold(0, |state, plane| state << 1 | plane[y] >> x & 1)
            } else {
                let children = self.quarters(block, live, level - 1, x, y)?;
                self.part(level - 1, children)?
            };
        }
        Ok(numbers)
    }

    fn part(&mut self, level: Level, children: [Number; 4]) -> io::Result<Number> {
        let next = self.last + 1;
        let number = self.parts[level as usize].get_or(children, next);
        if number == next {
            self.write_node(level, children)
        } else {
            Ok(number)
        }
    }

    fn picture(&mut self, bits: u64) -> io::Result<Number> {
        if bits == 0 {
            return Ok(0);
        }
        let next = self.last + 1;
        let number = self.squares.get_or(bits, next);
        if number != next {
            return Ok(number);
        }
        let (mut text, mut length) = ([0; 8 * 9 + 1], 0);
        for row in &bits.to_le_bytes()[..8 - bits.leading_zeros() as usize / 8] {
            let cells: [u8; 8] =
                std::array::from_fn(|x| if row >> x & 1 == 1 { b'*' } else { b'.' });
            text[length..length + 8].copy_from_slice(&cells);
            length += 9 - row.leading_zeros() as usize;
            text[length - 1] = b'$';
        }
        self.write_line(&mut text[..=length])
    }

    fn write_node(&mut self, level: Level, [nw, ne, sw, se]: [Number; 4]) -> io::Result<Number> {
        let (mut text, mut length) = ([b' '; 5 * 11], 0);
        for number in [level, nw, ne, sw, se] {
            for digit in itoa::Buffer::new().format(number).bytes() {
                text[length] = digit;
                length += 1;
            }
            length += 1;
        }
        self.write_line(&mut text[..length])
    }

    /// Writes `text` with a line end in place of its last byte, as the next node.
    fn write_line(&mut self, text: &mut [u8]) -> io::Result<Number> {
        text[text.len() - 1] = b'\n';
        self.out.write_all(text)?;
        self.last += 1;
        if self.last == Number::MAX {
            return Err(io::Error::other(
                "the pattern has too many nodes for one file",
            ));
        }
        Ok(self.last)
    }
}
