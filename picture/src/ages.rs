//! How long each square in view has been alive or dead.
//!
//! Hashlife skips the generations between two pictures, so age is counted in pictures.

use hashlife_engine::{BigInt, BigUint, Point};
use num_traits::ToPrimitive;

/// The value of a square that has just come alive. Older ones count up from it, and the trail of a
/// dead one counts down from it to zero.
pub(crate) const NEWBORN: u8 = 128;
/// How much of a trail goes with each picture.
const FADE: u8 = 4;

#[derive(Default)]
pub(crate) struct Ages {
    values: Vec<u8>,
    width: usize,
    corner: Point,
    shrink: u32,
    generation: BigUint,
}

impl Ages {
    /// Takes in a picture's squares, in which zero is dead, and returns their ages.
    pub fn update(
        &mut self,
        squares: &[u8],
        width: usize,
        corner: &Point,
        shrink: u32,
        generation: &BigUint,
    ) -> &[u8] {
        if shrink != self.shrink || *generation < self.generation {
            self.values.clear();
        }
        if (corner, width, squares.len()) != (&self.corner, self.width, self.values.len()) {
            self.values = self.moved(corner, width, squares.len());
        }
        let later = *generation > self.generation;
        let (older, fade) = if later { (1, FADE) } else { (0, 0) };
        // A cell that goes within one generation was erased, and leaves no trail.
        let trail = if later { NEWBORN - 1 } else { 0 };
        for (age, &square) in self.values.iter_mut().zip(squares) {
            *age = match (square != 0, *age >= NEWBORN) {
                (true, true) => age.saturating_add(older),
                (true, false) => NEWBORN,
                (false, true) => trail,
                (false, false) => age.saturating_sub(fade),
            };
        }
        (self.width, self.corner, self.shrink) = (width, corner.clone(), shrink);
        self.generation.clone_from(generation);
        &self.values
    }

    /// The values that are still in view after the camera has moved.
    fn moved(&self, corner: &Point, width: usize, length: usize) -> Vec<u8> {
        let mut values = vec![0; length];
        let squares =
            |to: &BigInt, from: &BigInt| ((to - from) >> self.shrink).to_i32().map(i64::from);
        let (Some(dx), Some(dy)) = (
            squares(&corner.x, &self.corner.x),
            squares(&corner.y, &self.corner.y),
        ) else {
            return values;
        };
        let (first, last) = ((-dx).max(0), (width as i64).min(self.width as i64 - dx));
        if first >= last {
            return values;
        }
        for (y, row) in values.chunks_exact_mut(width).enumerate() {
            let old = usize::try_from(y as i64 + dy).ok();
            if let Some(old) = old.and_then(|y| self.values.chunks_exact(self.width).nth(y)) {
                row[first as usize..last as usize]
                    .copy_from_slice(&old[(first + dx) as usize..(last + dx) as usize]);
            }
        }
        values
    }
}
