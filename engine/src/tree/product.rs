//! Putting a copy of one tree at each live cell of another.

use num_bigint::BigInt;

use super::build::Square;
use super::memo::Memo;
use super::{Axis, Builder, Level, MIN_LEVEL, Merge, NodeId, Tree, deeper};
use crate::{Error, Point};

const NOTHING: Square = (NodeId::EMPTY, MIN_LEVEL);

/// A square of the pattern that places the copies: a node, or some of the rows of a leaf.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Part {
    Node(NodeId),
    Rows(Vec<u32>),
}

struct Product<'a> {
    places: &'a Tree,
    tile: Square,
    pitch: &'a Point,
    /// The copies of a part, with its top left cell taken as (0, 0).
    known: Memo<(Part, Level), Square>,
}

impl Builder<'_> {
    /// `tile` moved by (`x * pitch.x`, `y * pitch.y`), for each live cell of `places`, which may be of
    /// any store. The cost follows the distinct nodes of the result.
    pub(crate) fn product(
        &mut self,
        places: &Tree,
        tile: Square,
        pitch: &Point,
    ) -> Result<Square, Error> {
        let mut product = Product {
            places,
            tile,
            pitch,
            known: Memo::new(self.account(), self.control()),
        };
        let level = places.level();
        let copies =
            self.quietly(|builder| product.of(builder, Part::Node(places.root()), level))?;
        let (dx, dy) = (
            Axis::X.start(level) * &pitch.x,
            Axis::Y.start(level) * &pitch.y,
        );
        self.shift(copies, &dx, &dy)
    }
}

impl Product<'_> {
    fn of(&mut self, builder: &mut Builder, part: Part, level: Level) -> Result<Square, Error> {
        let store = self.places.store();
        let key = (part, level);
        if let Some(known) = self.known.get(&key) {
            return Ok(known);
        }
        let quarters = match &key.0 {
            Part::Node(NodeId::EMPTY) => return Ok(NOTHING),
            Part::Rows(rows) if rows.iter().all(|&row| row == 0) => return Ok(NOTHING),
            Part::Rows(_) if level == 0 => return Ok(self.tile),
            Part::Rows(rows) => split(rows),
            &Part::Node(leaf) if level == store.leaf_level() => {
                split(&store.bits(leaf)[..1 << level])
            }
            &Part::Node(node) => store.children(node).map(Part::Node),
        };
        let mut all = NOTHING;
        for (corner, quarter) in quarters.into_iter().enumerate() {
            let copies = deeper(level, || self.of(builder, quarter, level - 1))?;
            if !copies.0.is_empty() {
                let [dx, dy] =
                    [(Axis::X, &self.pitch.x), (Axis::Y, &self.pitch.y)].map(|(axis, pitch)| {
                        if axis.half(corner) {
                            pitch << (level - 1)
                        } else {
                            BigInt::ZERO
                        }
                    });
                let moved = builder.shift(copies, &dx, &dy)?;
                all = builder.merge(all, moved, Merge::Replace)?;
            }
        }
        all = builder.tighten(all)?;
        self.known.insert(key, all)?;
        Ok(all)
    }
}

fn split(rows: &[u32]) -> [Part; 4] {
    let half = rows.len() / 2;
    std::array::from_fn(|corner| {
        let rows = rows[corner / 2 * half..][..half].iter();
        Part::Rows(
            rows.map(|row| row >> (corner % 2 * half) & ((1 << half) - 1))
                .collect(),
        )
    })
}
