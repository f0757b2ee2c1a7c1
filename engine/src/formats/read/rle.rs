//! Reading the cells of RLE.

use num_bigint::BigUint;

use super::canvas::{self, Canvas, Extent};
use super::comments::Notes;
use super::context::{Context, centre_on_grid};
use super::embedded;
use super::fault::Fault;
use super::input::Input;
use super::number::SMALL_DIGITS;
use super::rle_header::Header;
use super::source::Source;
use super::text;
use crate::{Control, Error, Point, Snapshot};

/// Digits in one run count. Each costs over three levels of tree, and every leaf to its right
/// carries the number.
const MAX_RUN_DIGITS: usize = 1000;

/// Bytes that stay in the window behind the pen, to tell whether it is at the start of a line.
const BYTES_BEHIND: usize = 256;

/// The state of each letter that is one by itself, and `NOT_A_STATE` for every other byte.
const STATES: [u16; 256] = {
    let mut states = [NOT_A_STATE; 256];
    (
        states[b'b' as usize],
        states[b'.' as usize],
        states[b'o' as usize],
    ) = (0, 0, 1);
    let mut state = 1;
    while state <= 24 {
        states[b'A' as usize + state - 1] = state as u16;
        state += 1;
    }
    states
};
const NOT_A_STATE: u16 = u16::MAX;

/// [`STATES`] for a two-state file that was turned into capitals.
const CAPITAL_STATES: [u16; 256] = {
    let mut states = [NOT_A_STATE; 256];
    (states[b'B' as usize], states[b'O' as usize]) = (0, 1);
    states
};

fn is_in_capitals(cells: &[u8]) -> bool {
    let cells = cells.iter().take_while(|&&byte| byte != b'!');
    let letters = || {
        cells
            .clone()
            .filter(|byte| byte.is_ascii_alphabetic() || **byte == b'.')
    };
    letters().all(|letter| b"BO".contains(letter)) && letters().any(|&letter| letter == b'O')
}

/// Reads the pattern whose header or first cells are at `body`, and consumes it up to its `!`.
pub(super) fn read(
    input: &mut Input,
    body: usize,
    context: &mut Context,
) -> Result<(Snapshot, Notes), Fault> {
    let mut header = Header::read(input.document(body, input.text().len()), context.notes())?;
    if header.cells == input.text().len() && header.size.is_none_or(|size| !size.contains(&0)) {
        return Err(Fault::at(
            body,
            "there is a header but no cells; the file is cut short",
        ));
    }
    let has_seen_all = embedded::look_past_cells(input, header.cells, context)?;
    let rule = match (header.rule.take(), header.hint.take()) {
        (None, Some(hint)) => context.rule_or_comment(hint, &mut header.notes),
        (rule, _) => rule,
    };
    let empty = match rule {
        Some(rule) if !has_seen_all => {
            let is_two_state = memchr::memchr2(b'b', b'o', &input.text()[header.cells..]).is_some();
            context.provisional_empty(rule, !is_two_state)?
        }
        rule => context.empty(rule)?,
    };
    let stated = empty
        .rule()
        .grid()
        .and_then(|grid| header.corner_on(grid))
        .map(|corner| empty.rule().centring_move(&Point::default(), corner));
    let corner = header
        .position
        .clone()
        .or(stated.clone())
        .unwrap_or_default();
    let drawn = draw(input, header.cells, &empty, &corner, &mut header.notes)?;
    if !drawn.has_final_mark {
        let last = input.text()[..drawn.end].trim_ascii_end().len();
        header.check_unmarked_end(drawn.extent, last)?;
    }
    input.consume(drawn.end);

    // A wrong size in the header must not push the pattern off its grid.
    let mut cells = drawn.cells;
    let is_on_grid = cells.rule().grid().is_some();
    if header.position.is_none()
        && is_on_grid
        && (stated.is_none() || overhangs(&cells, &context.control)?)
    {
        cells = centre_on_grid(cells, &context.control)?;
    } else {
        header.notes.corner = Some(corner);
    }
    Ok((cells.with_generation(header.generation), header.notes))
}

/// The cells of RLE that has no header, under the rule of `like`, and the size that it spells out.
pub(super) fn draw_bare(
    cells: &str,
    like: &Snapshot,
    control: &Control,
) -> Result<(Snapshot, Extent), Fault> {
    let mut input = Input::binary(Source::new(cells.as_bytes(), 0)?, like.config(), control)?;
    input.fill()?;
    let origin = Point::default();
    let drawn = draw(&mut input, 0, like, &origin, &mut Notes::default())?;
    Ok((drawn.cells, drawn.extent))
}

struct Drawn {
    cells: Snapshot,
    extent: Extent,
    /// Where the cells end in the window.
    end: usize,
    /// Whether that is at a `!`.
    has_final_mark: bool,
}

fn draw(
    input: &mut Input,
    at: usize,
    like: &Snapshot,
    corner: &Point,
    notes: &mut Notes,
) -> Result<Drawn, Fault> {
    let states = like.rule().states();
    let in_capitals = states == 2 && is_in_capitals(&input.text()[at..]);
    let control = input.gauge().control.clone();
    let mut reader = Reader {
        input,
        at,
        states,
        letters: if in_capitals {
            &CAPITAL_STATES
        } else {
            &STATES
        },
        digits: Vec::new(),
        has_final_mark: false,
    };
    let mut extent = Extent::default();
    let cells = canvas::draw(like, corner, &control, |canvas| {
        reader.read_cells(canvas, notes)?;
        extent = canvas.extent();
        Ok(())
    })?;
    Ok(Drawn {
        cells,
        extent,
        end: reader.at,
        has_final_mark: reader.has_final_mark,
    })
}

/// Whether the pattern is small enough for its grid and yet lies partly outside it.
fn overhangs(snapshot: &Snapshot, control: &Control) -> Result<bool, Error> {
    let (Some(grid), Some(bounds)) = (snapshot.rule().grid(), snapshot.bounds()) else {
        return Ok(false);
    };
    let fits = |size: &BigUint, side: u32| side == 0 || *size <= side.into();
    match snapshot.fit_to_grid(false, control) {
        Err(Error::OutsideGrid { .. }) => {
            Ok(fits(&bounds.width, grid.width()) && fits(&bounds.height, grid.height()))
        }
        other => other.map(|_| false),
    }
}

struct Reader<'a, 'b> {
    input: &'a mut Input<'b>,
    at: usize,
    states: u16,
    letters: &'static [u16; 256],
    /// The count being read, where it is not an ordinary one.
    digits: Vec<u8>,
    has_final_mark: bool,
}

impl Reader<'_, '_> {
    /// Draws the cells, and consumes all but the last of them.
    fn read_cells(&mut self, canvas: &mut Canvas, notes: &mut Notes) -> Result<(), Fault> {
        loop {
            self.read_plain_runs(canvas)?;
            if self.input.text().len() - self.at < SMALL_DIGITS && !self.input.has_ended() {
                let passed = self.at.saturating_sub(BYTES_BEHIND);
                self.input.consume(passed);
                self.at -= passed;
                self.input.fill()?;
            } else if !self.read_any_run(canvas, notes)? {
                return Ok(());
            }
        }
    }

    /// The hot loop: runs of a small count and one letter. It stops before anything else. It is
    /// apart so that a browser need not optimise the whole reader for it.
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn read_plain_runs(&mut self, canvas: &mut Canvas) -> Result<(), Error> {
        let (text, mut at) = (self.input.text(), self.at);
        let (states, letters) = (self.states, self.letters);
        while let Some(window) = text.get(at..).and_then(<[u8]>::first_chunk::<SMALL_DIGITS>) {
            // A count of one digit, or none, is taken without a branch, which a soup would defeat.
            let digit = window[0].wrapping_sub(b'1');
            let mut length = usize::from(digit < 9);
            let mut count = std::hint::select_unpredictable(digit < 9, u64::from(digit) + 1, 1);
            let mut state = letters[usize::from(window[length])];
            if state >= states {
                while (1..SMALL_DIGITS - 1).contains(&length) && window[length].is_ascii_digit() {
                    count = count * 10 + u64::from(window[length] - b'0');
                    length += 1;
                }
                state = letters[usize::from(window[length])];
                if state >= states {
                    match window[length] {
                        b'\n' | b'\r' if length == 0 => {}
                        b'$' => {
                            self.input.gauge().report(at);
                            canvas.next_rows(&count.into())?;
                        }
                        _ => break,
                    }
                    at += length + 1;
                    continue;
                }
            }
            canvas.run(count, state as u8)?;
            at += length + 1;
        }
        self.at = at;
        Ok(())
    }

    /// Reads one run, however it is written. False at the end of the cells.
    fn read_any_run(&mut self, canvas: &mut Canvas, notes: &mut Notes) -> Result<bool, Fault> {
        self.digits.clear();
        let mut next = self.next_byte(notes)?;
        while let Some(digit @ b'0'..=b'9') = next {
            if self.digits.len() == MAX_RUN_DIGITS {
                let reason =
                    format!("a run count has more than the limit of {MAX_RUN_DIGITS} digits");
                return Err(Fault::at(self.at - 1, reason));
            }
            self.digits.push(digit - b'0');
            next = self.next_byte(notes)?;
        }
        let Some(letter) = next else {
            if self.digits.is_empty() {
                return Ok(false);
            }
            return Err(Fault::whole(
                "the cells end in the middle of a run; the file is cut short",
            ));
        };
        // Golly reads a count of 0 as 1.
        let count = BigUint::from_radix_be(&self.digits, 10)
            .unwrap_or_default()
            .max(1u8.into());
        let at = self.at - 1;
        let state = match letter {
            b'!' => {
                self.has_final_mark = true;
                return Ok(false);
            }
            b'$' => return Ok(canvas.next_rows(&count).map(|()| true)?),
            b'p'..=b'z' => self.read_prefixed(letter, notes)?,
            _ => self.letters[usize::from(letter)],
        };
        if state == NOT_A_STATE {
            let wanted = "b, o, $, a count or a state, or a final ! before any other text";
            return Err(Fault::unexpected(self.input.text(), at, wanted));
        }
        if state >= self.states {
            return Err(Fault::bad_state(at, state.into(), self.states));
        }
        canvas.long_run(&count, state as u8)?;
        Ok(true)
    }

    /// The state that starts with `prefix`: `pA` is 25. Old files mark live cells with a lone one.
    fn read_prefixed(&mut self, prefix: u8, notes: &mut Notes) -> Result<u16, Fault> {
        let at = self.at;
        let ahead = self.next_byte(&mut Notes::default())?;
        self.at = at;
        if let Some(letter @ b'A'..=b'X') = ahead {
            self.next_byte(notes)?;
            return Ok(24 * u16::from(prefix - b'o') + STATES[usize::from(letter)]);
        }
        Ok(1)
    }

    /// The next byte that is not a blank, a comment or a paste's mark; `None` after the last.
    fn next_byte(&mut self, notes: &mut Notes) -> Result<Option<u8>, Fault> {
        loop {
            self.input.hold(self.at + SMALL_DIGITS)?;
            let rest = &self.input.text()[self.at..];
            match *rest {
                [] | [b'[', b'/', ..] | [b'`' | b'~', b'`' | b'~', b'`' | b'~', ..] => {
                    return Ok(None);
                }
                [b'\n' | b'\r', ..] => self.at += 1,
                [b'>', ..] if self.at_line_start() => self.at += 1,
                [b'#', ..] if self.at_line_start() => {
                    if let Some(line) = self.input.line(self.at)? {
                        notes.read_line(line.text);
                        self.at = line.next;
                    }
                }
                [byte, ..] => match text::blank_length(rest) {
                    0 => {
                        self.at += 1;
                        return Ok(Some(byte));
                    }
                    blank => self.at += blank,
                },
            }
        }
    }

    fn at_line_start(&self) -> bool {
        let before = self.input.text()[..self.at].iter().rev();
        (before.take(BYTES_BEHIND))
            .find(|byte| byte.is_ascii() && !b" \t>".contains(byte))
            .is_none_or(|b| b"\n\r".contains(b))
    }
}
