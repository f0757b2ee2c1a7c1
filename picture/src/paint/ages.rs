//! How long each square in view has been alive or dead.
//!
//! Hashlife skips the generations between two pictures, so age is counted in pictures.

use hashlife_engine::{BigInt, BigUint, Point, Snapshot};
use num_traits::ToPrimitive;

use super::values::Values;
use crate::camera::{Samples, Window};

/// The value of a square that has just come alive. Older ones count up from it, and the trail of a
/// dead one counts down from it to zero.
pub(super) const NEWBORN: u8 = 128;
/// How much of a trail goes with each picture.
const FADE: u8 = 4;
/// The squares that are read at once.
const BAND_SQUARES: usize = 1 << 19;

#[derive(Default)]
pub(super) struct Ages {
    values: Vec<u8>,
    width: usize,
    corner: Point,
    shrink: u32,
    generation: BigUint,
}

impl Ages {
    /// Takes in a picture, and asks `go_on` before each part of the work. With `keeps_trails`, a trail
    /// fades to its last colour and stays.
    pub fn update<E>(
        &mut self,
        cells: &Snapshot,
        samples: &Samples,
        keeps_trails: bool,
        go_on: impl Fn() -> Result<(), E>,
    ) -> Result<(), E> {
        let ([width, height], generation) = (samples.squares(), cells.generation());
        if samples.shrink != self.shrink || *generation < self.generation {
            self.values.clear();
        }
        let corner = &samples.corner;
        if (corner, width, width * height) != (&self.corner, self.width, self.values.len()) {
            self.values = self.moved(corner, width, width * height, &go_on)?;
        }
        let later = *generation > self.generation;
        (self.width, self.corner, self.shrink) = (width, corner.clone(), samples.shrink);
        self.generation.clone_from(generation);

        let (older, fade) = if later { (1, FADE) } else { (0, 0) };
        // A cell that goes within one generation was erased, and leaves no trail.
        let trail = if later { NEWBORN - 1 } else { 0 };
        let (values, mut buffer) = (Values::new(cells, samples), Vec::new());
        let rows = BAND_SQUARES.div_ceil(width);
        for (band, ages) in self.values.chunks_mut(rows * width).enumerate() {
            go_on()?;
            let window = Window {
                from: [0, band * rows],
                size: [width, ages.len() / width],
            };
            for (age, &square) in ages.iter_mut().zip(values.read(window, &mut buffer)) {
                *age = match (square != 0, *age >= NEWBORN) {
                    (true, true) => age.saturating_add(older),
                    (true, false) => NEWBORN,
                    (false, true) => trail,
                    (false, false) => age
                        .saturating_sub(fade)
                        .max(u8::from(keeps_trails).min(*age)),
                };
            }
        }
        Ok(())
    }

    /// The ages of a window's squares.
    pub fn rows(&self, Window { from, size }: Window) -> impl Iterator<Item = &[u8]> {
        let rows = self.values.chunks_exact(self.width).skip(from[1]);
        rows.map(move |row| &row[from[0]..][..size[0]])
    }

    /// The values that are still in view after the camera has moved.
    fn moved<E>(
        &self,
        corner: &Point,
        width: usize,
        length: usize,
        go_on: impl Fn() -> Result<(), E>,
    ) -> Result<Vec<u8>, E> {
        let mut values = vec![0; length];
        let squares =
            |to: &BigInt, from: &BigInt| ((to - from) >> self.shrink).to_i32().map(i64::from);
        let (Some(dx), Some(dy)) = (
            squares(&corner.x, &self.corner.x),
            squares(&corner.y, &self.corner.y),
        ) else {
            return Ok(values);
        };
        let (first, last) = ((-dx).max(0), (width as i64).min(self.width as i64 - dx));
        if first >= last {
            return Ok(values);
        }
        for (y, row) in values.chunks_exact_mut(width).enumerate() {
            go_on()?;
            let old = usize::try_from(y as i64 + dy).ok();
            if let Some(old) = old.and_then(|y| self.values.chunks_exact(self.width).nth(y)) {
                row[first as usize..last as usize]
                    .copy_from_slice(&old[(first + dx) as usize..(last + dx) as usize]);
            }
        }
        Ok(values)
    }
}
