//! Finding every place where a small pattern occurs, at a cost that follows the distinct nodes.
//!
//! The wanted cells are cut into pieces of a block. Where a piece fits is decided by the 2x2 of
//! blocks that it would lie in, so one walk over the 2x2s of a tree finds all of its places.

use std::collections::BTreeMap;

use num_bigint::BigInt;

use super::build::Square;
use super::memo::Memo;
use super::{Block, Builder, Level, MIN_LEVEL, Merge, NodeId, Quad};
use crate::Error;

const SIDE: i64 = 1 << Block::LEVEL;

/// The states that are wanted at some columns and rows of a block, the live ones first.
struct Piece(Vec<(usize, usize, u8)>);

impl Piece {
    /// Such a piece fits all of the empty plane, so the places are sought where it does not.
    fn is_all_dead(&self) -> bool {
        self.0[0].2 == 0
    }

    /// The places for its top left cell in the first of four blocks.
    fn places(&self, blocks: &[Block; 4], planes: usize) -> Block {
        let mut fits = [u32::MAX; 32];
        for &(x, y, state) in &self.0 {
            for plane in 0..planes {
                let unwanted = u32::from(state >> plane & 1).wrapping_sub(1);
                for (row, fits) in (y..).zip(&mut fits) {
                    let [west, east] =
                        [0, 1].map(|side| blocks[row / 32 * 2 + side].planes[plane][row % 32]);
                    *fits &= ((u64::from(east) << 32 | u64::from(west)) >> x) as u32 ^ unwanted;
                }
            }
            if fits == [0; 32] {
                break;
            }
        }
        let mut block = Block::EMPTY;
        block.planes[0] = fits.map(|row| if self.is_all_dead() { !row } else { row });
        block
    }
}

impl Builder<'_> {
    /// A cell in state 1 at each shift that puts all of `wanted` on cells of the same states. With no
    /// live cell among them, there is none.
    pub(crate) fn matches(
        &mut self,
        square: Square,
        wanted: &[(i64, i64, u8)],
    ) -> Result<Square, Error> {
        let left = wanted.iter().map(|cell| cell.0).min().unwrap_or(0);
        let top = wanted.iter().map(|cell| cell.1).min().unwrap_or(0);
        let mut pieces = BTreeMap::<_, Piece>::new();
        for &(x, y, state) in wanted {
            let (column, row) = ((x - left) % SIDE, (y - top) % SIDE);
            let piece = pieces
                .entry((x - column, y - row))
                .or_insert(Piece(Vec::new()));
            piece.0.push((column as usize, row as usize, state));
        }
        let mut pieces = Vec::from_iter(pieces);
        pieces
            .iter_mut()
            .for_each(|(_, piece)| piece.0.sort_by_key(|cell| cell.2 == 0));
        pieces.sort_by_key(|(_, piece)| piece.is_all_dead());

        // A piece may start a block before the cells.
        let (root, level) = self.widen(square, square.1 + 1)?;
        let quad = [root, NodeId::EMPTY, NodeId::EMPTY, NodeId::EMPTY];
        let mut found: Option<Square> = None;
        for ((x, y), piece) in &pieces {
            let places = self.walk(|builder, memo| builder.places(quad, level, piece, memo))?;
            let places = self.shift((places, level), &BigInt::from(-x), &BigInt::from(-y))?;
            found = Some(match (found, piece.is_all_dead()) {
                (None, false) => places,
                (None, true) => break,
                (Some(found), false) => self.merge(found, places, Merge::Mask)?,
                (Some(found), true) => self.merge(found, places, Merge::Erase)?,
            });
        }
        Ok(found.unwrap_or((NodeId::EMPTY, MIN_LEVEL)))
    }

    fn places(
        &mut self,
        quad: Quad,
        level: Level,
        piece: &Piece,
        memo: &mut Memo<Quad, NodeId>,
    ) -> Result<NodeId, Error> {
        if let Some(known) = (quad == [NodeId::EMPTY; 4])
            .then_some(NodeId::EMPTY)
            .or_else(|| memo.get(&quad))
        {
            return Ok(known);
        }
        let places = if level == Block::LEVEL {
            self.places_in_block(quad, piece)?
        } else {
            self.join_with(level, |builder, corner| {
                let inner = builder.store().inner_quad(quad, corner % 2, corner / 2);
                builder.places(inner, level - 1, piece, memo)
            })?
        };
        memo.insert(quad, places)?;
        Ok(places)
    }

    // Inlined, its blocks would be on the stack at every level.
    #[inline(never)]
    fn places_in_block(&mut self, quad: Quad, piece: &Piece) -> Result<NodeId, Error> {
        let blocks = quad.map(|node| self.store().gather(node, Block::LEVEL));
        self.scatter(
            &piece.places(&blocks, self.store().planes()),
            Block::LEVEL,
            0,
            0,
        )
    }
}
