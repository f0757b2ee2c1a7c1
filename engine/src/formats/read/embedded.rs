//! Finding the `@RULE` blocks of a pattern: below its cells, as Golly writes them, or above, as
//! forum posts have them.

use super::boundary;
use super::context::Context;
use super::fault::Fault;
use super::input::Input;
use super::rule_blocks::{Blocks, Place};
use super::{rle_header, sniff, text};

/// How far the end of the cells is looked for before any are drawn.
const LOOK_AHEAD_BYTES: usize = 4 << 20;

/// If there are blocks above the first cells, gives them to the `context` and consumes them.
pub(super) fn read_leading(input: &mut Input, context: &mut Context) -> Result<bool, Fault> {
    let is_content = |line: &[u8]| {
        Place::opens(line)
            || sniff::opens_file(line)
            || !text::is_remark(line)
                && (sniff::might_be_cells(line) || rle_header::find_header(line).is_some())
    };
    let first = text::lines(input.text(), 0).find(|line| is_content(line.text));
    let Some(start) = first.filter(|line| Place::opens(line.text)) else {
        return Ok(false);
    };
    let start = start.start;
    let end = boundary::end_of_trailer(input, start)?;
    context.learn(Blocks::read(input, start, end, &context.options.config)?);
    input.consume(end);
    Ok(true)
}

/// Gives the `context` any blocks below the RLE cells that start at `cells`. False if the cells go
/// on too long to tell.
pub(super) fn look_past_cells(
    input: &mut Input,
    cells: usize,
    context: &mut Context,
) -> Result<bool, Fault> {
    let mut searched = cells;
    loop {
        let text = input.text();
        match memchr::memchr2(b'!', b'#', &text[searched..]).map(|found| searched + found) {
            Some(at) if text[at] == b'#' => searched = input.line(at)?.map_or(at, |line| line.next),
            Some(at) => {
                let end = boundary::end_of_trailer(input, at + 1)?;
                context.learn(Blocks::read(input, at + 1, end, &context.options.config)?);
                return Ok(true);
            }
            None if text.len() - cells > LOOK_AHEAD_BYTES => return Ok(false),
            None => {
                searched = text.len();
                if !input.fill()? {
                    return Ok(true);
                }
            }
        }
    }
}
