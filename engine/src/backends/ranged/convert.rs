//! Moving a pattern from a tree to patches and back.

use std::ops::ControlFlow;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::chunk::CHUNK;
use super::field::{Axis, Field, Tiling};
use super::patch::{Area, Sheet, both};
use super::{Patches, rule_of, step};
use crate::backends::Context;
use crate::geometry::Topology;
use crate::tree::{Block, Builder, Square, Tree, gather, scatter};
use crate::{Control, Error, Point, Rect};

/// Patches have machine-sized coordinates: a pattern may span this many binary digits.
const WIDTH_BITS: u64 = 58;
const LEAF: i64 = 32;

impl Patches {
    /// Lays out a tree of bit planes. `odd` is the parity of its generation.
    pub(super) fn from_tree(context: &Context, tree: &Tree, odd: bool) -> Result<Patches, Error> {
        let (rule, grid) = (rule_of(context), context.rule.grid());
        grid.map_or(Ok(()), |grid| rule.check_grid(grid))
            .map_err(|reason| Error::GridUnsuited { reason })?;
        let bounds = tree.bounds().unwrap_or_else(|| Rect::new(0, 0, 1_u8, 1_u8));
        if bounds.width.bits().max(bounds.height.bits()) > WIDTH_BITS {
            return Err(Error::TooLarge {
                what: "under this rule, the number of binary digits in a pattern's width or height",
                limit: WIDTH_BITS,
            });
        }
        let mut memory = context.store.account().open();
        let sides = grid.map_or([(0, 0); 2], |grid| {
            [(grid.left(), grid.width()), (grid.top(), grid.height())]
        });
        // A coarse origin makes moving the tree back cheap.
        let [x, y] = both(|axis| match sides[axis] {
            (_, 0) => ([&bounds.x, &bounds.y][axis] + (1_u64 << 39)) >> 40 << 40,
            (start, _) => BigInt::from(start),
        });
        let local = |far: BigInt| {
            far.to_i64()
                .expect("the bounds are small, and near the origin")
        };
        let start = [local(&bounds.x - &x), local(&bounds.y - &y)];
        let size = [&bounds.width, &bounds.height].map(|side| local(side.clone().into()));
        let end = both(|axis| start[axis] + size[axis]);

        let tiling = Tiling(both(|axis| Axis {
            side: tile_side(rule.range()[0]),
            offset: 0,
            length: Some(sides[axis].1.into()).filter(|&length| length > 0),
            wraps: sides[axis].1 > 0 && grid.is_some_and(|g| g.topology() == Topology::Torus),
        }));
        let tiling = tiling.centred_on(&Area { start, end });
        let now = lay_out(tree, (&bounds, start), tiling, context, |bytes| {
            memory.resize_under(bytes as u64, context.control)
        })?;
        Ok(Patches {
            now,
            before: Field::new(tiling),
            stirred: Vec::new(),
            restless: true,
            origin: Point::new(x, y),
            odd,
            age: 0,
            anchor: None,
            cycle: None,
            fates: step::fates(rule),
            scratch: Vec::new(),
            scratch_bytes: 0,
            planes: tree.store().planes(),
            memory,
        })
    }

    pub(super) fn build(&self, builder: &mut Builder, control: &Control) -> Result<Square, Error> {
        // Leaves start at x = 0 and y = 1. These ones stay whole when moved to the origin.
        let origin = [&self.origin.x, &self.origin.y];
        let near = origin.map(|at| (at % LEAF).to_i64().unwrap_or(0));
        let first = [-near[0], 1 - near[1]];
        let mut wanted = Vec::new();
        for Area { start, end } in self.now.patches().map(|patch| patch.area) {
            let [columns, rows] = both(|axis| {
                let leaf = |at: i64| (at - first[axis]).div_euclid(LEAF);
                leaf(start[axis])..=leaf(end[axis] - 1)
            });
            wanted.extend(rows.flat_map(|row| columns.clone().map(move |column| (row, column))));
        }
        wanted.sort_unstable();
        wanted.dedup();
        let (mut leaves, mut room) = (Vec::with_capacity(wanted.len()), Vec::new());
        for (row, column) in wanted {
            control.check()?;
            let area = leaf_at([first[0] + column * LEAF, first[1] + row * LEAF]);
            let mut pieces = self.now.pieces(&area);
            pieces.retain(|piece| !piece.is_across_an_edge());
            let sheet = Sheet::new(area, &pieces, &mut room);
            let leaf = builder.leaf(&read_leaf(&sheet, self.planes))?;
            leaves.extend((!leaf.is_empty()).then_some(((row, column), leaf)));
        }
        let square = builder.assemble(leaves)?;
        builder.shift(square, &(origin[0] - near[0]), &(origin[1] - near[1]))
    }
}

/// The cells of a tree, with the corner of its `bounds` at `start`. `claim` is told the bytes that
/// are held so far.
fn lay_out(
    tree: &Tree,
    (bounds, start): (&Rect, [i64; 2]),
    tiling: Tiling,
    context: &Context,
    mut claim: impl FnMut(usize) -> Result<(), Error>,
) -> Result<Field, Error> {
    let (rule, control) = (rule_of(context), context.control);
    let mut leaves = Vec::new();
    let listed = tree.visit_leaves(bounds, |x, y, leaf| {
        let start = [start[0] + x, start[1] + y];
        tiling.visit(&leaf_at(start), |place, laps| {
            leaves.extend((laps == [0, 0]).then_some((place, start, leaf)));
        });
        let claimed = claim(2 * size_of_val(&leaves[..]));
        match control.check().and(claimed) {
            Ok(()) => ControlFlow::Continue(()),
            Err(error) => ControlFlow::Break(error),
        }
    });
    listed.break_value().map_or(Ok(()), Err)?;
    leaves.sort_unstable_by_key(|&(place, ..)| place);

    let (mut now, mut room) = (Field::new(tiling), Vec::new());
    for group in leaves.chunk_by(|a, b| a.0 == b.0) {
        control.check()?;
        let place = group[0].0;
        let squares = group.iter().map(|&(_, start, _)| leaf_at(start));
        let Some(area) = (squares.reduce(Area::hull)).and_then(|a| a.meet(&tiling.area(place)))
        else {
            continue;
        };
        let stride = area.width().next_multiple_of(CHUNK);
        claim(now.bytes() + 3 * stride * area.height() + size_of_val(&leaves[..]))?;
        let mut sheet = Sheet::new(area, &[], &mut room);
        for &(_, start, leaf) in group {
            draw_leaf(&mut sheet, start, &tree.store().block(leaf), rule.states());
        }
        now.put(place, sheet.to_patch());
    }
    Ok(now)
}

/// A tile and its margins make whole chunks. Larger tiles spend less on their margins, and more on
/// the empty space between their cells.
fn tile_side(range: i64) -> i64 {
    (8 * range as usize).max(128).next_multiple_of(CHUNK) as i64 - 2 * range
}

fn leaf_at(start: [i64; 2]) -> Area {
    let end = start.map(|at| at + LEAF);
    Area { start, end }
}

fn draw_leaf(sheet: &mut Sheet, start: [i64; 2], block: &Block, states: u16) {
    let Some(part) = leaf_at(start).meet(&sheet.area) else {
        return;
    };
    let planes = &block.planes[..=(states - 1).ilog2() as usize];
    let [left, top] = both(|axis| (part.start[axis] - start[axis]) as usize);
    let [x, y] = both(|axis| (part.start[axis] - sheet.area.start[axis]) as usize);
    for row in 0..part.height() {
        let eights = [0, 8, 16, 24].map(|shift| {
            let bits = planes.iter().rev().map(|plane| plane[top + row] >> shift);
            (bits.fold(0, |states, bits| states << 1 | scatter(bits))).to_le_bytes()
        });
        sheet.cells[(y + row) * sheet.stride + x..][..part.width()]
            .copy_from_slice(&eights.as_flattened()[left..left + part.width()]);
    }
}

fn read_leaf(sheet: &Sheet, planes: usize) -> Block {
    let mut block = Block::EMPTY;
    for (bit, plane) in block.planes[..planes].iter_mut().enumerate() {
        for (row, cells) in plane.iter_mut().zip(sheet.cells.chunks(sheet.stride)) {
            let eights = cells[..LEAF as usize].as_chunks().0.iter().rev();
            *row = eights.fold(0, |row, &eight| {
                row << 8 | gather(u64::from_le_bytes(eight) >> bit)
            });
        }
    }
    block
}
