//! Choosing the size and zoom of a picture.

use hashlife_engine::{BigInt, BigUint, Lattice, Rect, Snapshot};
use num_traits::ToPrimitive;

use super::{RenderError, View};
use crate::ImageError;
use crate::camera::{Camera, extent, log2};
use crate::image::{MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE};

/// The most pixels that a still picture takes unasked.
pub(super) const STILL_SIZE: (u32, u32) = (1280, 1280);
/// The most pixels that an animation takes unasked.
pub(super) const ANIMATION_SIZE: (u32, u32) = (800, 600);
/// The closest zoom that is chosen for a picture of no given size: 16 pixels a cell.
const CLOSEST_CHOSEN_ZOOM: f64 = 4.0;
/// Pixels around a pattern, unless two cells are more.
const MARGIN: f64 = 12.0;

impl View {
    /// The cells to show when the pattern lies within `extent`.
    pub(super) fn subject(&self, cells: &Snapshot, extent: Option<&Rect>) -> Rect {
        let mut subject = extent.cloned().unwrap_or_else(|| Rect::new(0, 0, 1u8, 1u8));
        if let Some(grid) = cells.rule().grid() {
            if grid.width() > 0 {
                (subject.x, subject.width) = (grid.left().into(), grid.width().into());
            }
            if grid.height() > 0 {
                (subject.y, subject.height) = (grid.top().into(), grid.height().into());
            }
        }
        self.region.clone().unwrap_or(subject)
    }

    pub(super) fn lattice(&self, cells: &Snapshot) -> Lattice {
        match self.square_cells {
            true => Lattice::Square,
            false => cells.rule().lattice(),
        }
    }

    /// A camera on `subject`. With no size or zoom given, its picture fits in `room`.
    pub(super) fn camera(
        &self,
        subject: &Rect,
        lattice: Lattice,
        room: (u32, u32),
    ) -> Result<Camera, RenderError> {
        let extent = extent(lattice, subject);
        let zoom = Camera::reachable(match (self.zoom, self.size) {
            (Some(zoom), _) => zoom,
            (None, Some(size)) => self.zoom_to_fit(&extent, size),
            (None, None) => self.zoom_to_fit(&extent, room).min(CLOSEST_CHOSEN_ZOOM),
        });
        let margin = if self.region.is_some() {
            0.0
        } else {
            MARGIN.max(2.0 * zoom.exp2()).round()
        };
        let side = |cells: &BigUint| (pixels(cells, zoom) + 2.0 * margin).max(1.0) as u32;
        let (width, height) = self
            .size
            .unwrap_or_else(|| extent.each_ref().map(side).into());
        let too_large = width.max(height) > MAX_IMAGE_SIDE
            || u64::from(width) * u64::from(height) > MAX_IMAGE_PIXELS;
        if too_large && self.size.is_none() {
            return Err(RenderError::TooLarge(format!(
                "at this scale the image would pass {MAX_IMAGE_SIDE} pixels a side or {MAX_IMAGE_PIXELS} in all: \
                 choose a smaller scale or region, or give a size"
            )));
        }
        if too_large || width.min(height) == 0 {
            return Err(ImageError::Size(width, height).into());
        }
        let mut camera = Camera::new(width, height);
        camera.set_lattice(lattice);
        camera.set_zoom(zoom);
        camera.centre_on(subject);
        Ok(camera)
    }

    /// The closest zoom that shows all of an `extent` with every cell alike: a whole number of pixels
    /// a cell, or a power of two of cells a pixel.
    pub(super) fn zoom_to_fit(&self, extent: &[BigUint; 2], (width, height): (u32, u32)) -> f64 {
        let axis = |cells: &BigUint, pixels: u32| {
            let (spare_cells, spare_pixels) = if self.region.is_some() {
                (0u8, 0.0)
            } else {
                (4, 2.0 * MARGIN)
            };
            let room = (f64::from(pixels) - spare_pixels).max(f64::from(pixels) / 2.0);
            let each = room / (cells + spare_cells).to_f64().unwrap_or(f64::INFINITY);
            if each >= 1.0 {
                each.floor().log2()
            } else {
                (room.log2() - log2(cells)).floor().min(0.0)
            }
        };
        axis(&extent[0], width).min(axis(&extent[1], height))
    }
}

/// The whole pixels that a run of cells takes.
fn pixels(cells: &BigUint, zoom: f64) -> f64 {
    // The allowance is for rounding: 5 cells at 3 pixels are 15 pixels, not 16.
    ((log2(cells) + zoom).exp2() - 1e-6).ceil()
}

/// The smallest rectangle that holds both.
pub(super) fn union(a: &Rect, b: &Rect) -> Rect {
    let axis = |a: (&BigInt, &BigUint), b: (&BigInt, &BigUint)| {
        let end = |(start, length): (&BigInt, &BigUint)| start + BigInt::from(length.clone());
        let start = a.0.min(b.0).clone();
        let length = (end(a).max(end(b)) - &start).into_parts().1;
        (start, length)
    };
    let (x, width) = axis((&a.x, &a.width), (&b.x, &b.width));
    let (y, height) = axis((&a.y, &a.height), (&b.y, &b.height));
    Rect::new(x, y, width, height)
}
