//! Cutting trees and laying one over another.

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::build::Square;
use super::memo::Memo;
use super::reshape::low_bits;
use super::{Block, Builder, Level, NodeId};
use crate::{Error, Rect};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    X,
    Y,
}

impl Axis {
    /// Whether a corner of a quad is in the second half along this axis.
    pub(super) fn half(self, corner: usize) -> bool {
        corner >> self as usize & 1 == 1
    }

    /// The coordinate of the first column or row of a root of `level`.
    pub(crate) fn start(self, level: Level) -> BigInt {
        self as u8 - (BigInt::from(1) << (level - 1))
    }
}

/// What a live cell of the upper pattern does to the cell under it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Merge {
    Replace,
    /// Kills a live cell, and replaces a dead one.
    Toggle,
    Erase,
    /// Spares it, while all others die.
    Mask,
}

/// A line through a square, and the side of it that stays.
struct Cut {
    axis: Axis,
    /// Cells before the line. At each level only the low bits count.
    offset: BigUint,
    keep_after: bool,
}

impl Builder<'_> {
    pub(crate) fn crop(&mut self, square: Square, rect: &Rect) -> Result<Square, Error> {
        let square = self.band(square, Axis::X, &rect.x, &rect.right())?;
        self.band(square, Axis::Y, &rect.y, &rect.bottom())
    }

    /// The cells whose coordinate is in `start..end`.
    pub(crate) fn band(
        &mut self,
        square: Square,
        axis: Axis,
        start: &BigInt,
        end: &BigInt,
    ) -> Result<Square, Error> {
        let (mut node, level) = square;
        for (line, keep_after) in [(start, true), (end, false)] {
            let offset = line - axis.start(level);
            if offset.is_positive() && offset.bits() <= level.into() {
                let cut = Cut {
                    axis,
                    offset: offset.into_parts().1,
                    keep_after,
                };
                node = self.walk(|builder, memo| builder.cut(node, level, &cut, memo))?;
            } else if offset.is_positive() == keep_after {
                node = NodeId::EMPTY;
            }
        }
        Ok((node, level))
    }

    fn cut(
        &mut self,
        node: NodeId,
        level: Level,
        cut: &Cut,
        memo: &mut Memo<NodeId, NodeId>,
    ) -> Result<NodeId, Error> {
        if let Some(known) = memo.get(&node).or(node.is_empty().then_some(node)) {
            return Ok(known);
        }
        let kept = if level == self.store().leaf_level() {
            let (mut block, line) = (
                self.store().block(node),
                low_bits(&cut.offset) % (1 << level),
            );
            for y in 0..32 {
                let after = match cut.axis {
                    Axis::X => !0 << line,
                    Axis::Y => 0_u32.wrapping_sub((y >= line).into()),
                };
                for plane in &mut block.planes {
                    plane[y] &= if cut.keep_after { after } else { !after };
                }
            }
            self.leaf(&block)?
        } else {
            let (children, crossed) = (
                self.store().children(node),
                cut.offset.bit((level - 1).into()),
            );
            self.join_with(level, |builder, corner| match cut.axis.half(corner) {
                half if half == crossed => builder.cut(children[corner], level - 1, cut, memo),
                half if half == cut.keep_after => Ok(children[corner]),
                _ => Ok(NodeId::EMPTY),
            })?
        };
        memo.insert(node, kept)?;
        Ok(kept)
    }

    pub(crate) fn merge(
        &mut self,
        lower: Square,
        upper: Square,
        how: Merge,
    ) -> Result<Square, Error> {
        let (lower, level) = self.widen(lower, upper.1)?;
        let (upper, _) = self.widen(upper, level)?;
        Ok((
            self.walk(|builder, memo| builder.merge_nodes([lower, upper], level, how, memo))?,
            level,
        ))
    }

    fn merge_nodes(
        &mut self,
        pair @ [lower, upper]: [NodeId; 2],
        level: Level,
        how: Merge,
        memo: &mut Memo<[NodeId; 2], NodeId>,
    ) -> Result<NodeId, Error> {
        if how == Merge::Mask && (upper.is_empty() || lower.is_empty()) {
            return Ok(NodeId::EMPTY);
        } else if upper.is_empty() {
            return Ok(lower);
        } else if lower.is_empty() {
            return Ok(if how == Merge::Erase { lower } else { upper });
        } else if lower == upper {
            return Ok(if matches!(how, Merge::Replace | Merge::Mask) {
                upper
            } else {
                NodeId::EMPTY
            });
        } else if let Some(known) = memo.get(&pair) {
            return Ok(known);
        }
        let store = self.store();
        let merged = if level == store.leaf_level() {
            self.merge_leaves(pair, how)?
        } else {
            let [lower, upper] = pair.map(|node| store.children(node));
            self.join_with(level, |builder, corner| {
                builder.merge_nodes([lower[corner], upper[corner]], level - 1, how, memo)
            })?
        };
        memo.insert(pair, merged)?;
        Ok(merged)
    }

    // Inlined, its blocks would be on the stack at every level.
    #[inline(never)]
    fn merge_leaves(&mut self, [lower, upper]: [NodeId; 2], how: Merge) -> Result<NodeId, Error> {
        let store = self.store();
        let (mut block, top) = (store.block(lower), store.block(upper));
        let (under, over) = (store.bits(lower), store.bits(upper));
        for (plane, top) in block.planes[..store.planes()].iter_mut().zip(&top.planes) {
            for (y, row) in plane.iter_mut().enumerate() {
                *row = match how {
                    Merge::Replace => *row & !over[y] | top[y],
                    Merge::Toggle => *row & !over[y] | top[y] & !under[y],
                    Merge::Erase => *row & !over[y],
                    Merge::Mask => *row & over[y],
                };
            }
        }
        self.leaf(&block)
    }

    /// Sets cells in order, given relative to (`x`, `y`). State 0 erases.
    pub(crate) fn set_cells(
        &mut self,
        mut square: Square,
        (x, y): (&BigInt, &BigInt),
        cells: &[(i64, i64, u8)],
    ) -> Result<Square, Error> {
        let level = self.store().leaf_level();
        // Near the origin, moving the cells is cheaper than moving their tree.
        let is_near = |at: i64| at.unsigned_abs() < 1 << 62;
        let near = (x.to_i32().zip(y.to_i32()))
            .filter(|_| cells.iter().all(|cell| is_near(cell.0) && is_near(cell.1)));
        let (dx, dy) = near.map_or((0, 0), |(x, y)| (i64::from(x), i64::from(y) - 1));
        let place = |&(x, y, _): &(i64, i64, u8)| (y >> level, x >> level);
        let mut sorted: Vec<_> =
            (cells.iter().map(|&(x, y, state)| (x + dx, y + dy, state))).collect();
        sorted.sort_by_key(place);
        for how in [Merge::Erase, Merge::Replace] {
            let mut leaves = Vec::new();
            for group in sorted.chunk_by(|a, b| place(a) == place(b)) {
                if how == Merge::Erase && group.iter().all(|cell| cell.2 != 0) {
                    continue;
                }
                let mut block = Block::EMPTY;
                for &(x, y, state) in group {
                    let [x, y] = [x, y].map(|at| (at & ((1 << level) - 1)) as usize);
                    match how {
                        Merge::Erase => block.planes[0][y] |= u32::from(state == 0) << x,
                        _ => block.set(x, y, state),
                    }
                }
                leaves.push((place(&group[0]), self.leaf(&block)?));
            }
            if !leaves.is_empty() {
                let mut layer = self.assemble(leaves)?;
                if near.is_none() {
                    layer = self.shift(layer, x, &(y - 1))?;
                }
                square = self.merge(square, layer, how)?;
            }
        }
        Ok(square)
    }
}
