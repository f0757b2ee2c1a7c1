//! Soups that the user brings.

use std::fmt::{self, Write};
use std::str::FromStr;

use num_bigint::BigInt;

use super::SearchError;
use super::settle::MAX_POPULATION;
use crate::Snapshot;
use crate::objects::{Cell, aligned};

/// The longest side of a soup, which keeps the arithmetic of ships' paths within 64 bits.
const MAX_SIDE: i64 = 1 << 20;
/// RLE writes the first 24 live states as `A` to `X`. Each further *lot* of 24 has a prefix, from
/// `p` on.
const CAPITALS: u8 = 24;

/// A pattern for [`Search::run_own`](crate::Search::run_own): its cells, without their rule, place or
/// generation. As text it is one line of RLE with no header.
///
/// ```
/// use hashlife_engine::{Search, Soup};
///
/// let soups: [Soup; 2] = ["3o!".parse()?, "b2o$2o$bo!".parse()?];
/// let census = Search::default().run_own(soups)?;
/// assert_eq!((census.longest()[0].soup, census.longest()[0].generations), (1, 1103));
/// # Ok::<(), hashlife_engine::SearchError>(())
/// ```
// Text is a tenth of the size of a list, and is what censuses store and machines exchange.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Soup {
    rle: Box<str>,
    highest_state: u8,
}

impl Soup {
    /// The cells of a pattern, which may have 65,536 of them and must be under 2^20 on a side.
    pub fn of(pattern: &Snapshot) -> Result<Soup, SearchError> {
        let Some(bounds) = pattern.bounds() else {
            return Ok(Soup::encode(&[]));
        };
        if *(&bounds.width).max(&bounds.height) >= MAX_SIDE.unsigned_abs().into() {
            return Err(SearchError::LargeSoup);
        }
        let cells = pattern.cells(bounds, MAX_POPULATION as usize);
        let mut cells = cells.map_err(|_| SearchError::LargeSoup)?;
        // Some rules tell odd rows or columns from even ones.
        let parity = |at: &BigInt| i64::from(at.bit(0));
        let corner = (parity(&bounds.x), parity(&bounds.y));
        let origin = aligned(pattern.rule(), corner);
        for (x, y, _) in &mut cells {
            *x += corner.0 - origin.0;
            *y += corner.1 - origin.1;
        }
        Ok(Soup::encode(&cells))
    }

    /// The `(x, y, state)` cells, in row order.
    pub fn cells(&self) -> Vec<(i64, i64, u8)> {
        let mut cells = Vec::new();
        self.fill(&mut cells);
        cells
    }

    pub(super) fn fill(&self, cells: &mut Vec<Cell>) {
        decode(&self.rle, cells).expect("it was checked when the soup was made");
    }

    /// About what its text takes from the allocator.
    pub(super) fn bytes(&self) -> usize {
        self.rle.len() + 16
    }

    pub(super) fn highest_state(&self) -> u8 {
        self.highest_state
    }

    /// `cells` are in row order, and no coordinate is negative.
    fn encode(cells: &[Cell]) -> Soup {
        let highest_state = cells.iter().map(|cell| cell.2).max().unwrap_or(0);
        let mut rle = String::with_capacity(2 * cells.len() + 1);
        let mut put = |count: i64, prefix: Option<u8>, letter: u8| {
            match count {
                0 => return,
                1 => {}
                2..=9 => rle.push(char::from(b'0' + count as u8)),
                _ => write!(rle, "{count}").expect("a string takes any text"),
            }
            rle.extend(prefix.map(char::from));
            rle.push(letter.into());
        };
        let (mut column, mut row) = (0, 0);
        for run in cells.chunk_by(|a, b| (a.0 + 1, a.1, a.2) == *b) {
            let ((x, y, state), length) = (run[0], run.len() as i64);
            put(y - row, None, b'$');
            let gap = if y == row { x - column } else { x };
            if highest_state == 1 {
                put(gap, None, b'b');
                put(length, None, b'o');
            } else {
                let lot = (state - 1) / CAPITALS;
                put(gap, None, b'.');
                let prefix = (lot > 0).then_some(b'o' + lot);
                put(length, prefix, b'A' + (state - 1) % CAPITALS);
            }
            (column, row) = (x + length, y);
        }
        rle.push('!');
        Soup {
            rle: rle.into(),
            highest_state,
        }
    }
}

/// `None` unless the text is RLE within a soup's limits.
fn decode(rle: &str, cells: &mut Vec<Cell>) -> Option<()> {
    cells.clear();
    let (mut x, mut y) = (0, 0);
    let mut count = 0;
    let mut lot = 0_u8;
    for byte in rle.strip_suffix('!')?.bytes() {
        let state = match byte {
            b'0'..=b'9' => {
                count = Some(10 * count + i64::from(byte - b'0')).filter(|&n| n <= MAX_SIDE)?;
                continue;
            }
            b'p'..=b'y' => {
                lot = byte - b'o';
                continue;
            }
            b'b' | b'.' | b'$' => 0,
            b'o' => 1,
            b'A'..=b'X' => (lot * CAPITALS).checked_add(byte - b'A' + 1)?,
            _ => return None,
        };
        let length = count.max(1);
        if state > 0 {
            cells.extend((x..x + length).map(|x| (x, y, state)));
        }
        (x, y) = match byte {
            b'$' => (0, y + length),
            _ => (x + length, y),
        };
        count = 0;
        lot = 0;
        if x.max(y) > MAX_SIDE || cells.len() > MAX_POPULATION as usize {
            return None;
        }
    }
    Some(())
}

impl FromStr for Soup {
    type Err = SearchError;

    fn from_str(text: &str) -> Result<Soup, SearchError> {
        let mut cells = Vec::with_capacity(text.len().min(MAX_POPULATION as usize));
        decode(text, &mut cells).ok_or(SearchError::NotASoup)?;
        Ok(Soup::encode(&cells))
    }
}

impl fmt::Display for Soup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rle)
    }
}
