//! Which characters of a text picture are live cells, and which are dead.
//!
//! ```text
//! .O.    ,*,    .#.    -X-    010    □■□    .AA.
//! ..O    ,,*    ..#    --X    001    □□■    A..A
//! OOO    ***    ###    XXX    111    ■■■    .AA.
//! ```
//!
//! A *mark* is any character of a row. None says by itself which it is, so all the rows are surveyed
//! first. As in Golly, `.` and `,` are dead. Golly takes anything else for a live cell, but here a mark
//! that leaves a doubt, such as a `?` or a `-` among dots, is an error.

use super::text::{self, Line};

/// The marks that are always live, and may be mixed in one picture.
const USUAL: &str = "Oo*@Xx";

/// What stands for a dead cell in a picture that has no `.` or `,`. The first of these that occurs.
const OTHER_DEAD: &str = "-_·□░○◻⬜";

/// A dead mark and a live one, for a picture that has just these two.
const PAIRS: [(char, char); 2] = [('0', '1'), ('b', 'o')];

/// Never a live cell: these are marks of RLE, of unknown cells and of frames.
const DOUBTFUL: &str = "$!?|\u{fffd}";

/// Characters beyond ASCII that a survey remembers. A picture has two.
const MAX_WIDE_MARKS: usize = 8;

/// How many lines are read to tell whether a text is a picture.
const SAMPLE_ROWS: usize = 400;

/// What the rows of a picture have in them.
#[derive(Default)]
pub(super) struct Survey {
    /// A bit for each ASCII character.
    ascii: u128,
    wide: Vec<char>,
    rows: usize,
    /// In characters, of the first row.
    width: usize,
    is_ragged: bool,
    /// Whether an empty line lies between two rows.
    has_gap: bool,
}

/// What the characters of one picture stand for.
pub(super) struct Marks {
    dead: Vec<char>,
    /// The live marks besides the [`USUAL`] ones.
    live: Vec<char>,
}

impl Survey {
    pub fn of<'a>(rows: impl Iterator<Item = &'a [u8]>) -> Survey {
        let mut survey = Survey::default();
        let mut follows_gap = false;
        for row in rows {
            if !row.is_empty() {
                survey.has_gap |= follows_gap;
                survey.add(row);
            }
            follows_gap = row.is_empty() && survey.rows > 0;
        }
        survey
    }

    fn add(&mut self, row: &[u8]) {
        let ascii = row.iter().filter(|byte| byte.is_ascii());
        self.ascii = ascii.fold(self.ascii, |bits, byte| bits | 1 << byte);
        let mut width = row.len();
        if !row.is_ascii() {
            width = text::characters(row).count();
            for mark in text::characters(row).filter(|mark| !mark.is_ascii()) {
                if self.wide.len() < MAX_WIDE_MARKS && !self.wide.contains(&mark) {
                    self.wide.push(mark);
                }
            }
        }
        if self.rows == 0 {
            self.width = width;
        }
        self.is_ragged |= width != self.width;
        self.rows += 1;
    }

    /// The characters that occur, less blanks.
    fn found(&self) -> Vec<char> {
        let ascii = ('\0'..='\x7f').filter(|&mark| self.ascii >> u32::from(mark) & 1 == 1);
        let all = ascii.chain(self.wide.iter().copied());
        all.filter(|mark| !mark.is_whitespace()).collect()
    }

    pub fn marks(&self) -> Marks {
        let mut found = self.found();
        let dead = dead_among(&found);
        found.retain(|mark| !dead.contains(mark));
        let is_doubtful = |&mark: &char| {
            DOUBTFUL.contains(mark) || OTHER_DEAD.contains(mark) || mark.is_control()
        };
        let has_dead = !dead.is_empty();
        let live = match found[..] {
            // Any other digit is a count of dblife, and digits between commas are a list.
            ['0' | '1'] if has_dead && !dead.contains(&',') => found,
            _ if found
                .iter()
                .any(|mark| mark.is_ascii_digit() || is_doubtful(mark)) =>
            {
                Vec::new()
            }
            // Beside the usual marks, any other is more likely a note than a cell.
            _ if found.iter().any(|&mark| USUAL.contains(mark)) => Vec::new(),
            [_] => found,
            // Several marks are all live only in a full rectangle that has no small letters.
            _ if found.iter().any(|mark| mark.is_lowercase()) => Vec::new(),
            _ if has_dead && !self.is_ragged && !self.has_gap => found,
            _ => Vec::new(),
        };
        Marks { dead, live }
    }
}

fn dead_among(found: &[char]) -> Vec<char> {
    let dots: Vec<char> = ".,".chars().filter(|dot| found.contains(dot)).collect();
    if !dots.is_empty() {
        return dots;
    }
    let paired = PAIRS.iter().find(|&&(dead, live)| found == [dead, live]);
    let other = OTHER_DEAD.chars().find(|mark| found.contains(mark));
    Vec::from_iter(paired.map(|pair| pair.0).or(other))
}

impl Marks {
    /// Whether nothing stands for a dead cell, so that spaces do.
    pub fn is_spaced(&self) -> bool {
        self.dead.is_empty()
    }

    /// Whether a character is a live cell or a dead one, if it is either.
    pub fn is_live(&self, mark: char) -> Option<bool> {
        if self.dead.contains(&mark) || self.is_spaced() && matches!(mark, ' ' | '\u{a0}') {
            return Some(false);
        }
        (USUAL.contains(mark) || self.live.contains(&mark)).then_some(true)
    }

    /// Whether the live marks are RLE's letters for states, and not only `O` or `X`.
    pub fn are_states(&self) -> bool {
        self.live.iter().all(|mark| ('A'..='X').contains(mark)) && self.has_unusual()
    }

    fn has_unusual(&self) -> bool {
        self.live.iter().any(|&mark| !USUAL.contains(mark))
    }
}

/// Whether a line that would pass for a comment could be a row of cells drawn with `#`.
pub(super) fn is_hash_row(line: &[u8]) -> bool {
    let belongs = |mark| "#*@+., ".contains(mark) || OTHER_DEAD.contains(mark);
    line.starts_with(b"#") && text::characters(line).all(belongs)
}

/// Whether a line is a comment among the rows of a picture.
pub(super) fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'!', ..] | [b'#', b' ' | 0xc2 | 0xa0 | b'A'..=b'Z' | b'a'..=b'z', ..])
}

/// Whether a line is marks, and not words or runs.
fn could_be_row(line: &[u8]) -> bool {
    let found = Survey::of([line].into_iter()).found();
    let is_small_letter = |&mark: &char| mark.is_lowercase() && !USUAL.contains(mark);
    let is_wordy = found.iter().filter(|mark| mark.is_alphanumeric()).count() > 1
        && found
            .iter()
            .any(|mark| mark.is_numeric() || is_small_letter(mark))
        && !PAIRS.iter().any(|&(dead, live)| found == [dead, live]);
    !is_wordy && !found.contains(&'$') && !found.contains(&'!')
}

/// Whether a picture starts at the line `first` of `file`, although that line alone would pass for
/// a title, a comment or RLE.
pub(super) fn starts_picture(file: &[u8], first: Line) -> bool {
    let mut rows = Vec::new();
    let mut is_followed = false;
    for line in text::lines(file, first.start).take(SAMPLE_ROWS) {
        let is_remark = line.text.is_empty() || is_comment(line.text) && !is_hash_row(line.text);
        if is_remark && line.text.starts_with(b"#") && line.start == first.next {
            // The first line is the top of a frame around comments.
            return false;
        } else if !is_remark && !could_be_row(line.text) {
            if line.text.contains(&b'$') || line.text.ends_with(b"!") && !line.text.contains(&b' ')
            {
                // The rows are the first lines of RLE.
                return false;
            }
            if is_comment(first.text) {
                // Lines such as `# ---` are comments above another format.
                return false;
            }
            is_followed = true;
        } else if !is_remark {
            rows.push(line.text);
        }
        if is_followed || line.closes {
            break;
        }
    }
    is_picture(&rows, is_followed) || is_flawed_picture(&rows)
}

/// Whether all the characters of `rows` are cells. `is_followed` is whether other text comes next.
fn is_picture(rows: &[&[u8]], is_followed: bool) -> bool {
    let survey = Survey::of(rows.iter().copied());
    let marks = survey.marks();
    let states = Vec::from_iter(survey.found().into_iter().map(|mark| marks.is_live(mark)));
    if states.contains(&None) || !states.contains(&Some(true)) {
        return false;
    }
    let has =
        |row: &[u8], live| text::characters(row).any(|mark| marks.is_live(mark) == Some(live));
    let is_mixed = |row: &&[u8]| has(row, true) && has(row, false);
    let first = Survey::of(rows[..1].iter().copied()).found();
    match rows {
        // A lone row of letters is as good as RLE.
        [row] => !is_followed && !row.iter().any(u8::is_ascii_alphanumeric) && row.len() > 1,
        _ if marks.is_spaced() => !is_followed,
        // A line of dashes under a title is no row.
        _ if survey.is_ragged && !rows.iter().any(is_mixed) => false,
        // Nor is a title, or a line of other marks, above a picture in the usual ones.
        [_, rest @ ..] if !has(rows[0], false) && !first.iter().all(|&m| USUAL.contains(m)) => {
            let below = Survey::of(rest.iter().copied());
            let is_repeated = |mark: &char| below.found().contains(mark);
            !below.found().iter().any(|&mark| USUAL.contains(mark))
                && (!survey.is_ragged || first.iter().all(is_repeated))
        }
        _ => true,
    }
}

/// Whether the first row has dots or cells among its strange marks, and is like the second. Taking it
/// for a picture lets the reader report the bad mark; otherwise the row would be dropped as a title, or
/// read as RLE.
fn is_flawed_picture(rows: &[&[u8]]) -> bool {
    let [first, second, ..] = rows else {
        return false;
    };
    let found = Survey::of([*first].into_iter()).found();
    let is_cell = |&mark: &char| mark == '.' || USUAL.contains(mark);
    let is_word = found
        .iter()
        .any(|mark| mark.is_alphanumeric() && !is_cell(mark));
    let is_even = !Survey::of([*first, *second].into_iter()).is_ragged;
    let has_dots = found.contains(&'.');
    has_dots && (is_even || second.contains(&b'.'))
        || !is_word && (has_dots || is_even && found.iter().any(is_cell))
}
