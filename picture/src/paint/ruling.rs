//! Faint lines at round numbers of cells, which show that the view moves where the cells do not.
//!
//! Deep inside a huge pattern, every pixel may have the same density for a hundred doublings of the
//! scale. The lines of a *level* are 2^level cells apart. As the camera closes in, each level fades in
//! while its lines spread apart, and then the next finer one fills the space between them.

use super::{Color, Palette, mix};
use crate::camera::Camera;

/// The lines of one level are 2 to this power times as far apart as those of the next.
const LEVEL_STEP: f64 = 2.0;
/// The base-2 logarithms of the pixels between lines that begin to show, and that show in full.
const FADE: [f64; 2] = [4.0, 8.0];
/// The most of the background that a line mixes into live cells.
const OVER_CELLS: f32 = 0.42;
/// The most of the foreground that a line mixes into empty space.
const OVER_SPACE: f32 = 0.07;

/// Draws the lines over the camera's picture, while its cells are smaller than pixels.
pub fn rule_lines(camera: &Camera, palette: &Palette, pixels: &mut [Color]) {
    // All lines fade out over the last doublings before single cells can be seen.
    let presence = (-camera.zoom() / LEVEL_STEP).min(1.0);
    if presence <= 0.0 {
        return;
    }
    let (width, height) = camera.size();
    let mut strengths = [width, height].map(|side| vec![0.0_f32; side as usize]);
    let finest = ((FADE[0] - camera.zoom()) / LEVEL_STEP).ceil() * LEVEL_STEP;
    // A coarser level's lines are among the finer one's, and stronger.
    for level in [0.0, 1.0, 2.0].map(|coarser| finest + coarser * LEVEL_STEP) {
        let strength =
            ((level + camera.zoom() - FADE[0]) / (FADE[1] - FADE[0])).min(1.0) * presence;
        for (strengths, (first, apart)) in strengths.iter_mut().zip(camera.multiples(level as u32))
        {
            let lines = (0..).map(|line| (first + apart * f64::from(line)).round() as usize);
            let side = strengths.len();
            lines
                .take_while(|&at| at < side)
                .for_each(|at| strengths[at] = strength as f32);
        }
    }
    let (background, foreground) = (palette.background(), palette.foreground());
    let ink = |pixel: &mut Color, strength: f32| {
        *pixel = match *pixel == background {
            true => mix(background, foreground, OVER_SPACE * strength),
            false => mix(*pixel, background, OVER_CELLS * strength),
        };
    };
    let [across, down] = strengths;
    let columns = Vec::from_iter(
        across
            .iter()
            .copied()
            .enumerate()
            .filter(|line| line.1 > 0.0),
    );
    for (row, &strength) in pixels.chunks_exact_mut(width as usize).zip(&down) {
        if strength > 0.0 {
            (row.iter_mut().zip(&across))
                .for_each(|(pixel, other)| ink(pixel, strength.max(*other)));
        } else {
            columns
                .iter()
                .for_each(|&(x, strength)| ink(&mut row[x], strength));
        }
    }
}

#[cfg(test)]
mod tests {
    use hashlife_engine::{BigInt, Point, Rule};

    use super::*;
    use crate::Theme;

    const EVEN: Color = 0x5590f5;

    /// 400x300 pixels of an even density, with a far corner of the ruling in the middle.
    fn ruled(zoom: f64, pan: i32) -> Vec<Color> {
        let mut camera = Camera::new(400, 300);
        camera.set_zoom(zoom);
        let far = BigInt::from(1) << 120_u8;
        camera.put(&Point::new(far.clone(), -far), 200 - pan, 150);
        let mut pixels = vec![EVEN; 400 * 300];
        rule_lines(
            &camera,
            &Palette::new(Theme::Dark, &Rule::life()),
            &mut pixels,
        );
        pixels
    }

    #[test]
    fn an_even_density_looks_different_after_any_small_move() {
        for tenths in -900..-20 {
            let zoom = f64::from(tenths) / 10.0;
            let picture = ruled(zoom, 0);
            assert!(
                picture != ruled(zoom + 0.1, 0) && picture != ruled(zoom, 3),
                "{zoom}"
            );
            assert!(picture.iter().filter(|&&pixel| pixel == EVEN).count() > picture.len() * 4 / 5);
        }
    }

    #[test]
    fn lines_stay_on_their_cells_and_none_appears_at_a_stroke() {
        let blue = |pixel: Color| (pixel & 0xff) as i32;
        for zoom in [-90.0, -31.0, -8.0] {
            let [before, after] = [-1e-9, 1e-9].map(|step| ruled(zoom + step, 0));
            // Rounding may move a line by a pixel, so rows are compared by their sums.
            let sum = |pixels: &[Color]| {
                pixels[400 * 7..][..400]
                    .iter()
                    .map(|&it| blue(it))
                    .sum::<i32>()
            };
            assert!((sum(&before) - sum(&after)).abs() < 80, "{zoom}");
            assert_ne!(after[400 * 7 + 200], EVEN);
        }
        assert!(ruled(0.0, 0).iter().all(|&pixel| pixel == EVEN));
    }
}
