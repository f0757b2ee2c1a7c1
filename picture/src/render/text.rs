//! A pattern as rows of characters.

use std::io::Write;

use hashlife_engine::internal::{Raster, current_control};
use hashlife_engine::{Control, Point, Rect, Snapshot, Universe};
use num_traits::ToPrimitive;

use super::{Animation, RenderError, View};

/// The most cells in one frame of text.
const MAX_TEXT_CELLS: usize = 1 << 26;
/// The most cells that are held at once.
const PIECE: usize = 1 << 20;

impl View {
    /// As [`check`](View::check), for text.
    pub fn check_text(&self) -> Result<(), RenderError> {
        self.region
            .iter()
            .try_for_each(|region| text_size(region).map(drop))
    }

    /// Writes the region, or the whole pattern, with one character a cell: `.` is dead and `O` is
    /// alive. With more states, `A` to `Z` are 1 to 26 and `#` is any higher one.
    ///
    /// There is one frame unless `animation` asks for more. Then each starts with a `!` line that
    /// gives its generation and the position of its first cell.
    pub fn write_text(
        &self,
        universe: &mut Universe,
        animation: &Animation,
        control: &Control,
        mut out: impl Write,
    ) -> Result<(), RenderError> {
        animation.check()?;
        let frames = animation.frames.unwrap_or(1);
        animation.play(universe, frames, control, |cells, _| {
            self.write_rows(cells, frames > 1, &mut out)
        })
    }

    fn write_rows(
        &self,
        cells: &Snapshot,
        heading: bool,
        out: &mut impl Write,
    ) -> Result<(), RenderError> {
        let subject = self.subject(cells, cells.bounds());
        let (area, width) = text_size(&subject)?;
        if heading {
            writeln!(
                out,
                "!Generation {} at ({}, {})",
                cells.generation(),
                subject.x,
                subject.y
            )?;
        }
        let height = area / width.max(1);
        let raster = Raster::new(
            cells,
            &Point::new(subject.x, subject.y),
            0,
            width.max(height),
        );
        let two_states = cells.rule().states() == 2;
        let control = current_control();
        let letter = |state: u8| match state {
            0 => b'.',
            _ if two_states => b'O',
            1..=26 => b'A' + state - 1,
            _ => b'#',
        };
        // A piece is some whole rows, or a part of a long one.
        let rows = (PIECE / width.max(1)).max(1);
        for top in (0..height).step_by(rows) {
            for left in (0..width).step_by(PIECE) {
                control.check()?;
                let columns = PIECE.min(width - left);
                let mut text = vec![0; columns * rows.min(height - top)];
                raster.states([left, top], columns, &mut text);
                text.iter_mut().for_each(|cell| *cell = letter(*cell));
                for row in text.chunks_exact(columns) {
                    out.write_all(row)?;
                    if left + columns == width {
                        out.write_all(b"\n")?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The cells in all and in a row.
fn text_size(cells: &Rect) -> Result<(usize, usize), RenderError> {
    let area = (&cells.width * &cells.height)
        .to_usize()
        .filter(|&area| area <= MAX_TEXT_CELLS);
    area.zip(cells.width.to_usize()).ok_or_else(|| {
        RenderError::TooLarge(format!(
            "text shows at most {MAX_TEXT_CELLS} cells: choose a smaller region"
        ))
    })
}
