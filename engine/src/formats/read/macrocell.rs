//! Reading macrocell, of two states or many, with or without a timeline.

use num_bigint::BigUint;

use super::comments::{Notes, tagged};
use super::context::{Context, RuleName};
use super::fault::Fault;
use super::input::Input;
use super::node_order::NodeOrder;
use super::nodes::{Children, Nodes, WORD_LEVEL};
use super::rule_blocks::Blocks;
use super::text::{LONGEST_LINE_END, Line, strip_prefix, trim_start};
use super::{boundary, number};
use crate::formats::metadata::RULE_TEXT_MARK;
use crate::tree::{Level, MAX_LEVEL};
use crate::{Control, Error, Reservation, Snapshot};

/// Nodes in one file, so that eight planes of each can be indexed by a `u32`.
const MAX_NODES: usize = (1 << 29) - NODES_BETWEEN_CHECKS;

/// How often the memory and the control are looked at.
const NODES_BETWEEN_CHECKS: usize = 4096;

/// The reader's own tables may always take this much, however low the memory limit.
const FREE_BYTES: usize = 8 << 20;

#[derive(Default)]
struct Header {
    notes: Notes,
    rule: Option<RuleName>,
    /// The rule's own file, if this one carries it.
    blocks: Blocks,
    generation: BigUint,
    /// The file has a root for each frame of a timeline. Like Golly, we open the last.
    timeline: bool,
    /// The first line names the program that wrote the file, as in `[M2] (golly 5.1)`.
    is_signed: bool,
    /// The last node leaves some others unused, as if the file were cut short, yet it may be whole.
    has_unused_nodes: bool,
}

impl Header {
    fn read_comment(&mut self, line: Line) -> Result<(), Fault> {
        match *line.text {
            [b'#', tag @ (b'R' | b'r'), ref rule @ ..]
                if tag == b'R' || tagged(line.text).is_some() =>
            {
                self.rule = RuleName::new(rule, line.at);
            }
            [b'#', b'G' | b'g', ref count @ ..]
                if !count.first().is_none_or(u8::is_ascii_alphabetic) =>
            {
                self.generation = number::generation(trim_start(count), line.at)?;
            }
            _ if let Some(text) = strip_prefix(line.text, RULE_TEXT_MARK)
                && self.blocks.takes(text.strip_prefix(b" ").unwrap_or(text))? => {}
            _ if strip_prefix(line.text, "#FRAME").is_some() => self.timeline = true,
            _ => self.notes.read_line(line.text),
        }
        Ok(())
    }
}

/// Reads the pattern whose `[M2]` is at `body`, and consumes it.
pub(super) fn read(
    input: &mut Input,
    body: usize,
    context: &mut Context,
) -> Result<(Snapshot, Notes), Fault> {
    let document = input.document(body, input.text().len());
    let mut header = Header {
        notes: context.notes(),
        blocks: Blocks::new(&context.options.config, &context.control),
        ..Header::default()
    };
    document
        .preamble()
        .for_each(|line| header.notes.read_line(line.text));
    let mut at = body;
    for line in document.lines() {
        if line.start > body {
            if line.closes || !matches!(line.text, [] | [b'#', ..]) {
                break;
            }
            if header.blocks.text.is_empty() && line.text.starts_with(RULE_TEXT_MARK.as_bytes()) {
                header.blocks.first_line = input.line_number(line.at);
            }
            header.read_comment(line)?;
        } else {
            header.is_signed = line.text.contains(&b'(');
        }
        at = line.next;
    }
    context.learn(std::mem::take(&mut header.blocks));
    let empty = context.empty(header.rule.take())?;
    let states = empty.rule().states();
    input.consume(at);
    let cells = empty.build_unchecked(&context.control, |builder| {
        let mut tree = Growing {
            states,
            room: builder.account().open(),
            nodes: Nodes::new(builder),
            control: &context.control,
            last: None,
            highest: (0, 0),
            order: NodeOrder::default(),
        };
        tree.read_all(input, &mut header)?;
        Ok::<_, Fault>(tree.nodes.finish()?)
    })?;
    if header.has_unused_nodes {
        context.warn(
            "the last node is taken for the root, as in Golly, but leaves some nodes unused; \
             if the file was cut short, cells are missing",
        );
    }
    Ok((cells.with_generation(header.generation), header.notes))
}

/// The nodes so far, which outlive the window that they were read from.
struct Growing<'a, 'b> {
    states: u16,
    nodes: Nodes<'a, 'b>,
    room: Reservation,
    control: &'a Control,
    /// The children of the last node, unless it is an 8x8 leaf.
    last: Option<Children>,
    /// The highest level, and the first node that has it.
    highest: (Level, usize),
    order: NodeOrder,
}

impl Growing<'_, '_> {
    fn read_all(&mut self, input: &mut Input, header: &mut Header) -> Result<(), Fault> {
        loop {
            let text = input.text();
            let sure = &text[..text.len().saturating_sub(LONGEST_LINE_END)];
            let end = match input.has_ended() {
                true => text.len(),
                false => memchr::memrchr2(b'\n', b'\r', sure).map_or(0, |end| end + 1),
            };
            let mut reader = Reader {
                text,
                at: 0,
                tree: self,
            };
            let is_over = reader.read_nodes(end, header)? || input.has_ended();
            let at = reader.at;
            if is_over {
                if !header.timeline {
                    self.check_root(&text[..at], header)?;
                }
                input.consume(at);
                return Ok(());
            }
            input.consume(at);
            input.fill()?;
            input.line(0)?;
        }
    }

    fn check_size(&mut self) -> Result<(), Fault> {
        self.control.check()?;
        if self.nodes.last() >= MAX_NODES {
            let (what, limit) = ("the number of nodes", MAX_NODES as u64);
            return Err(Error::TooLarge { what, limit }.into());
        }
        let bytes = self.nodes.bytes().saturating_sub(FREE_BYTES);
        self.room.resize_under(bytes as u64, self.control)?;
        Ok(self.nodes.make_room(NODES_BETWEEN_CHECKS)?)
    }

    /// A file has no end mark, but one that was cut nearly always ends in a node that is no root.
    /// `text` is the last of its lines.
    fn check_root(&self, text: &[u8], header: &mut Header) -> Result<(), Fault> {
        let root = self.nodes.last();
        let cut = |what| {
            let reason = format!("the file ends in {what} that is not the root; it is cut short");
            Err(Fault::at(text.trim_ascii_end().len(), reason))
        };
        let Some(children) = self.last else {
            return if root == 0 { Ok(()) } else { cut("a leaf") };
        };
        // With no line end, the last number may have lost digits and still name a node.
        let unended = text.last().is_some_and(u8::is_ascii_digit);
        let holds_previous = root == 1 || children.contains(&(root as u32 - 1));
        if self.highest.1 == root && (holds_previous || !unended) {
            return Ok(());
        }
        // Some nodes are unused. In a file that a program wrote, that means it was cut.
        let misplaced = self.order.first_misplaced;
        let is_depth_first = misplaced.is_none_or(|node| unended && node == root);
        let is_highest = self.nodes.level(root) == Some(self.highest.0);
        if is_depth_first && (header.is_signed || !is_highest) {
            return cut("a node");
        }
        header.has_unused_nodes = true;
        Ok(())
    }
}

struct Reader<'r, 'a, 'b> {
    text: &'r [u8],
    at: usize,
    tree: &'r mut Growing<'a, 'b>,
}

impl Reader<'_, '_, '_> {
    /// Reads the lines that start before `end`, and are whole. True if the pattern ends sooner.
    fn read_nodes(&mut self, end: usize, header: &mut Header) -> Result<bool, Fault> {
        while self.at < end {
            match self.text[self.at] {
                b'0'..=b'9' => self.read_node()?,
                b'.' | b'*' | b'$' => self.read_leaf()?,
                b'\n' | b'\r' => {
                    self.at += 1;
                    continue;
                }
                _ => {
                    let line = Line::read(self.text, self.at);
                    self.at = match line.text {
                        [] if line.closes => return Ok(true),
                        [b'0'..=b'9' | b'.' | b'*' | b'$', ..] => line.at,
                        _ if boundary::ends_macrocell(line.text) => return Ok(true),
                        [] | [b'#', ..] => header.read_comment(line).map(|()| line.next)?,
                        _ => {
                            return Err(Fault::unexpected(
                                self.text,
                                line.at,
                                "a node or a comment",
                            ));
                        }
                    };
                    if header.rule.is_some() {
                        return Err(Fault::at(line.at, "the rule must come before the nodes"));
                    }
                    continue;
                }
            }
            if !matches!(self.text.get(self.at), Some(b'\n' | b'\r'))
                && !Line::read(self.text, self.at).text.is_empty()
            {
                let at = Line::read(self.text, self.at).at;
                return Err(Fault::unexpected(
                    self.text,
                    at,
                    "the end of the node's line",
                ));
            }
            if self.tree.nodes.last().is_multiple_of(NODES_BETWEEN_CHECKS) {
                self.tree.check_size()?;
            }
        }
        Ok(false)
    }

    /// Notes the node that has just been added.
    #[inline]
    fn added(&mut self, level: Level, children: Option<Children>) {
        self.tree.last = children;
        (self.tree.order).add(self.tree.nodes.last(), level, children);
        if level > self.tree.highest.0 {
            self.tree.highest = (level, self.tree.nodes.last());
        }
    }

    /// Reads `$$..*$...*$.***$`, with no branch on which character comes next.
    fn read_leaf(&mut self) -> Result<(), Fault> {
        const KINDS: [u8; 256] = {
            let mut kinds = [0; 256];
            (
                kinds[b'.' as usize],
                kinds[b'*' as usize],
                kinds[b'$' as usize],
            ) = (2, 3, 4);
            kinds
        };
        let start = self.at;
        // `reach` gathers every x and y that holds a cell, to see if any is past 7.
        let (mut bits, mut x, mut y, mut reach) = (0u64, 0usize, 0usize, 0);
        let mut length = 0;
        for &byte in &self.text[start..] {
            let kind = usize::from(KINDS[usize::from(byte)]);
            if kind == 0 {
                break;
            }
            let (live, row_end) = (kind & 1, kind >> 2);
            bits |= (live as u64).wrapping_shl((8 * y + x) as u32);
            reach |= (x | y) & live.wrapping_neg();
            x = (x + 1) & row_end.wrapping_sub(1);
            y += row_end;
            length += 1;
        }
        if reach > 7 {
            return Err(Fault::at(start, "a leaf is larger than 8 by 8 cells"));
        }
        self.at = start + length;
        self.tree.nodes.push_bits(bits)?;
        self.added(WORD_LEVEL, None);
        Ok(())
    }

    /// Reads `level nw ne sw se`.
    fn read_node(&mut self) -> Result<(), Fault> {
        let start = self.at;
        let level: Level = self.read_number()?;
        let children = [
            self.read_number()?,
            self.read_number()?,
            self.read_number()?,
            self.read_number()?,
        ];
        if !(1..=MAX_LEVEL).contains(&level) {
            let reason = format!("a node's level must be from 1 to the limit of {MAX_LEVEL}");
            return Err(Fault::at(start, reason));
        }
        for child in children {
            if level == 1 {
                if child >= self.tree.states.into() {
                    return Err(Fault::bad_state(start, child.into(), self.tree.states));
                }
            } else if (child != 0) & (self.tree.nodes.level(child as usize) != Some(level - 1)) {
                return Err(self.bad_child(start, level, child));
            }
        }
        self.tree.nodes.push(level, children)?;
        self.added(level, Some(children));
        Ok(())
    }

    #[cold]
    fn bad_child(&self, at: usize, level: Level, child: u32) -> Fault {
        let problem = match self.tree.nodes.level(child as usize) {
            None => "which is not above it".to_owned(),
            Some(other) => format!("which is of level {other}"),
        };
        let cut = if self.at == self.text.len() {
            "; is the file cut short?"
        } else {
            ""
        };
        Fault::at(
            at,
            format!("a node of level {level} holds node {child}, {problem}{cut}"),
        )
    }

    /// Reads a number after any blanks. One that is too large for a `u32` becomes the largest.
    #[inline(always)]
    fn read_number(&mut self) -> Result<u32, Fault> {
        let mut at = self.at + usize::from(self.text.get(self.at) == Some(&b' '));
        if !self.text.get(at).is_some_and(u8::is_ascii_digit) {
            at = self.find_number(at)?;
        }
        let mut number = 0u64;
        while let Some(digit @ b'0'..=b'9') = self.text.get(at) {
            number = (number * 10 + u64::from(digit - b'0')).min(u32::MAX.into());
            at += 1;
        }
        self.at = at;
        Ok(number as u32)
    }

    #[cold]
    fn find_number(&self, from: usize) -> Result<usize, Fault> {
        let rest = trim_start(&self.text[from..]);
        let at = self.text.len() - rest.len();
        match rest {
            [b'0'..=b'9', ..] => Ok(at),
            _ if rest.trim_ascii().is_empty() => Err(Fault::at(
                at,
                "the file is cut short in the middle of a node",
            )),
            _ => Err(Fault::unexpected(
                self.text,
                at,
                "five numbers: a level and four children",
            )),
        }
    }
}
