//! Short advances of small patterns of Life, on a [`Field`].
//!
//! A script that tries collisions makes millions of these, and each is new. Hashlife would spend most
//! of its time on storing results that nothing asks for again.

use std::cell::RefCell;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::Snapshot;
use crate::field::{Field, Outgrown, Square};
use crate::kernel::{BitRule, LEAF_WORDS, leaf_word};
use crate::rule::Dynamics;
use crate::tree::{Block, Layout, Level, Tree};
use crate::{Control, Engine, Error};

/// The field's time grows with the generations and with the squares, and Hashlife's need not. Within
/// these it is a few milliseconds at worst, so it need not be cancellable either.
const MOST_GENERATIONS: u32 = 1024;
const MOST_SQUARES: usize = 16;
/// A larger tree may have cells that would reach the field's edge.
const MOST_LEVEL: Level = 9;

thread_local! {
    /// The system backs only the pages of it that cells have reached.
    static FIELD: RefCell<Option<Field>> = const { RefCell::new(None) };
}

impl Snapshot {
    /// The pattern this many generations later, if the job is one for the field.
    pub(crate) fn advance_if_small(
        &self,
        generations: &BigUint,
        control: &Control,
    ) -> Result<Option<Snapshot>, Error> {
        let later = u32::try_from(generations)
            .ok()
            .and_then(|count| self.squares_after(count));
        let Some(squares) = later else {
            return Ok(None);
        };
        let tree = self.home().heap().edit(control, |builder| {
            let mut nodes = Vec::with_capacity(squares.len());
            for square in &squares {
                let mut words = [0; LEAF_WORDS];
                for (y, &row) in square.rows.iter().enumerate() {
                    words[leaf_word(y)] = row;
                }
                nodes.push((square.at, builder.packed_block(&words)?));
            }
            builder.assemble_level(Block::LEVEL, nodes)
        })?;
        Ok(Some(self.with_tree(tree, self.generation() + generations)))
    }

    fn squares_after(&self, generations: u32) -> Option<Vec<Square>> {
        let tree = self.tree();
        let store = self.home().store();
        let is_suited = (1..=MOST_GENERATIONS).contains(&generations)
            && tree.level() <= MOST_LEVEL
            && store.is_life()
            && self.rule().grid().is_none()
            && self.config().chosen_engine() == Engine::Auto;
        if !is_suited {
            return None;
        }
        let Dynamics::Bits { tables, states } = self.rule().dynamics() else {
            return None;
        };
        FIELD.with_borrow_mut(|field| {
            field.take_if(|field| field.kernel() != store.kernel());
            let field = field
                .get_or_insert_with(|| Field::new(BitRule::new(tables, *states), store.kernel()));
            field.clear();
            load(tree, field).continue_value()?;
            field.finish_after(generations).ok()?;
            Some(field.squares())
        })
    }
}

/// Puts a tree on the field. It breaks off if the squares are too many, or do not fit.
fn load(tree: &Tree, field: &mut Field) -> ControlFlow<()> {
    let half = 1 << (tree.level() - 1);
    let mut room = [0; Layout::MAX_WORDS];
    let mut squares = 0;
    tree.visit_all(Block::LEVEL, |x, y, node| {
        squares += 1;
        if squares > MOST_SQUARES {
            return ControlFlow::Break(());
        }
        let words = tree.store().packed_block(node, &mut room);
        let square = Square {
            at: ((y - half) >> Block::LEVEL, (x - half) >> Block::LEVEL),
            rows: std::array::from_fn(|y| words[leaf_word(y)]),
        };
        match field.add_square(&square) {
            Ok(()) => ControlFlow::Continue(()),
            Err(Outgrown) => ControlFlow::Break(()),
        }
    })
}
