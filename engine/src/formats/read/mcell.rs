//! Reading the files of Mirek's Cellebration.

use num_bigint::{BigInt, BigUint};

use super::canvas::{self, Canvas};
use super::comments::Notes;
use super::context::{Context, RuleName};
use super::fault::Fault;
use super::mcell_rules::{self, Letters};
use super::number;
use super::text::{self, Document, Line, strip_prefix, trim_start};
use crate::{Point, Snapshot};

/// What follows `#KEY` on a line that starts so.
fn value<'a>(line: Line<'a>, key: &str) -> Option<&'a [u8]> {
    strip_prefix(line.text, key).filter(|rest| !rest.first().is_some_and(u8::is_ascii_alphabetic))
}

pub(super) fn read(document: Document, context: &mut Context) -> Result<(Snapshot, Notes), Fault> {
    let mut notes = context.notes();
    document
        .preamble()
        .for_each(|line| notes.read_line(line.text));
    for comment in document.lines().filter_map(|line| value(line, "#D")) {
        notes.read_labelled(&comment[text::blank_length(comment)..]);
    }
    let (rule, letters) = match (read_rule(document), &context.options.rule) {
        (Ok((rule, letters)), _) => (Some(rule), letters),
        (Err(_), Some(_)) => (None, Letters::States),
        (Err(fault), None) => return Err(fault),
    };
    if let Some((name, at)) = active_diversity(document) {
        let reason =
            format!("MCell's {name} (#DIV) changes cells as they run, and is not supported");
        match context.options.rule {
            Some(_) => context.warn(reason),
            None => {
                return Err(Fault::at(
                    at,
                    reason + "; give a rule to open the cells without it",
                ));
            }
        }
    }
    let empty = context.empty(rule)?;
    let mut reader = Reader {
        states: empty.rule().states(),
        letters,
        count: 0,
        high: 0,
        stray: None,
    };
    let mut cells = canvas::draw(&empty, &Point::default(), &context.control, |canvas| {
        reader.read_cells(document, &mut notes, canvas)
    })?;
    if let Some(state) = reader.stray {
        context.warn(format_args!(
            "the rule has no state {state}; as in MCell, such cells are read as state 1"
        ));
    }

    // Golly starts in the board's corner, then moves by half of the room that the cells leave.
    if let (Some(grid), Some(bounds)) = (cells.rule().grid(), cells.bounds()) {
        let place = |side: u32, size: &BigUint| {
            let margin = (BigInt::from(side) + 1 - BigInt::from(size.clone())) / 2;
            // Margolus blocks start in the board's corner for MCell, and at even places for us.
            let is_out_of_step = letters == Letters::Walls && side / 2 % 2 == 1;
            margin - side / 2 - u8::from(is_out_of_step)
        };
        let (x, y) = (
            place(grid.width(), &bounds.width),
            place(grid.height(), &bounds.height),
        );
        cells = cells.shift_unchecked(&Point { x, y }, &context.control)?;
    }
    Ok((cells, notes))
}

/// The name and the place of the first `#DIV` line that is switched on, such as
/// `#DIV #BHOLE,act=1,x=0,y=0,size=10`. `#SYSTEM,act=0` switches them all off.
fn active_diversity(document: Document) -> Option<(String, usize)> {
    let mut first = None;
    for line in document.lines() {
        let Some(fields) = value(line, "#DIV") else {
            continue;
        };
        let fields = text::to_string(fields).to_ascii_uppercase();
        let fields = fields.replace(char::is_whitespace, "");
        let switch = fields
            .split(',')
            .find_map(|field| field.strip_prefix("ACT="));
        let is_on = switch.is_some_and(|number| number.parse() != Ok(0));
        let name = match fields.split(',').next()?.trim_start_matches('#') {
            "SYSTEM" if !is_on => return None,
            "SYSTEM" => continue,
            "NOISE" => "noise".into(),
            "BHOLE" => "black hole".into(),
            "SNOVA" => "supernova".into(),
            "STRIN" => "stream injection".into(),
            other => format!("{other:.40?}"),
        };
        first = first.or(is_on.then_some((name, line.at)));
    }
    first
}

/// The rule, with the board as its grid.
fn read_rule(document: Document) -> Result<(RuleName, Letters), Fault> {
    let all = |key| (document.lines()).filter_map(move |line| Some((value(line, key)?, line.at)));
    let find = |key| all(key).find_map(|(text, at)| RuleName::new(text, at));
    // A long rule is cut into lines, anywhere.
    let parts: Vec<_> = all("#RULE").map(|(text, _)| trim_start(text)).collect();
    let own = (all("#RULE").next()).and_then(|(_, at)| RuleName::new(&parts.concat(), at));
    let (mut rule, letters) = match find("#GOLLY") {
        Some(rule) => (rule, Letters::States),
        None => {
            let game = find("#GAME").unwrap_or(RuleName {
                text: "Life".into(),
                at: None,
            });
            let at = own.as_ref().map_or(Some(document.body), |own| own.at);
            let own = own.map_or("23/3".into(), |own| own.text);
            let (text, letters) =
                mcell_rules::translate(&game.text, &own).map_err(|reason| Fault::Invalid {
                    at: game.at,
                    reason,
                })?;
            (RuleName { text, at }, letters)
        }
    };
    if let Some(board) = find("#BOARD").filter(|_| !rule.text.contains(':')) {
        let size = board.text.split_once(['x', 'X']);
        let size = size.and_then(|(w, h)| {
            w.trim()
                .parse::<u64>()
                .ok()
                .zip(h.trim().parse::<u64>().ok())
        });
        let (width, height) = size.ok_or_else(|| Fault::Invalid {
            at: board.at,
            reason: "expected a size such as 60x40".into(),
        })?;
        let wraps = find("#WRAP").is_some_and(|wrap| wrap.text != "0");
        if width > 0 || height > 0 {
            rule.text += &format!(":{}{width},{height}", if wraps { 'T' } else { 'P' });
        }
    }
    Ok((rule, letters))
}

struct Reader {
    states: u16,
    letters: Letters,
    /// The count and the prefix of the run that is being read.
    count: u32,
    high: u16,
    /// A state in the file that the rule lacks.
    stray: Option<u16>,
}

impl Reader {
    /// Reads the `#L` lines, and any cells that an editor has wrapped off them.
    fn read_cells(
        &mut self,
        document: Document,
        notes: &mut Notes,
        canvas: &mut Canvas,
    ) -> Result<(), Fault> {
        let is_cell =
            |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b'$' | b'A'..=b'X' | b'a'..=b'j');
        let mut in_cells = false;
        for line in document.lines_to_draw() {
            let cells = match value(line, "#L") {
                Some(cells) => trim_start(cells),
                None if line.is_remark() => continue,
                // Names such as Ada have these letters too, but no dead cells, counts or rows.
                None if in_cells
                    && line.text.iter().all(is_cell)
                    && !(line.text.iter().all(u8::is_ascii_alphabetic)
                        && line.text.last().is_some_and(u8::is_ascii_lowercase)) =>
                {
                    line.text
                }
                None => {
                    notes.read_line(line.text);
                    continue;
                }
            };
            in_cells = true;
            for (at, &letter) in (line.at + line.text.len() - cells.len()..).zip(cells) {
                // A bracket starts the `[/code]` of a paste.
                if matches!(letter, b'!' | b'[') {
                    return Ok(());
                }
                self.read_letter(letter, at, canvas)?.ok_or_else(|| {
                    Fault::unexpected(document.text, at, "., $, a count or a state")
                })?;
            }
        }
        Ok(())
    }

    /// RLE with `.` and `A` to `X`, after `a` to `j` for the higher states. `None` for a stranger.
    fn read_letter(
        &mut self,
        letter: u8,
        at: usize,
        canvas: &mut Canvas,
    ) -> Result<Option<()>, Fault> {
        let count = self.count.max(1);
        match letter {
            b'0'..=b'9' => self.count = number::with_digits(self.count, &[letter], at)?,
            b'a'..=b'j' => self.high = 24 * u16::from(letter - b'a' + 1),
            // The last two are a no-break space, in UTF-8 or in Latin-1.
            b' ' | b'\t' | 0xc2 | 0xa0 => {}
            b'$' => canvas.next_rows(&count.into())?,
            b'.' => canvas.run(count.into(), 0)?,
            b'A'..=b'X' => {
                let state = self.state(self.high + u16::from(letter - b'A' + 1), at)?;
                canvas.run(count.into(), state)?;
            }
            _ => return Ok(None),
        }
        if matches!(letter, b'$' | b'.' | b'A'..=b'X') {
            (self.count, self.high) = (0, 0);
        }
        Ok(Some(()))
    }

    fn state(&mut self, written: u16, at: usize) -> Result<u8, Fault> {
        let state = match (self.letters, written) {
            (Letters::Walls, 2..) => {
                let reason =
                    "MCell's walls, the cells above state 1 under Margolus, are not supported";
                return Err(Fault::at(at, reason));
            }
            (Letters::MarkedHistory, 8) => 4,
            (Letters::MarkedHistory, 3 | 5) => 8 - written,
            _ => written,
        };
        // In a two-state rule, the letter is only the cell's colour.
        if state >= self.states && self.states > 2 {
            self.stray = Some(state);
        }
        Ok(if state < self.states { state as u8 } else { 1 })
    }
}
