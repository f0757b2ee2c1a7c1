//! The extended Wechsler encoding: the part of an apgcode after its prefix.
//!
//! A pattern is cut into strips five rows high, joined by `z`. Each column of a strip is one
//! base-32 digit, with the top cell as its lowest bit. `w`, `x` and `y` abbreviate empty columns.

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The most empty columns that one `y` and its digit stand for.
const LONGEST_GAP: u64 = 39;

/// The code of these `(x, y, value)` cells as they lie: a layer for each bit of the values, joined
/// by `_`. The cells may come in any order, but no coordinate is negative.
pub(crate) fn encode(cells: &[(i64, i64, u16)]) -> String {
    let highest = cells.iter().fold(1, |highest, cell| cell.2.max(highest));
    let layers = (0..=highest.ilog2()).map(|bit| layer(cells, bit));
    layers.collect::<Vec<_>>().join("_")
}

fn layer(cells: &[(i64, i64, u16)], bit: u32) -> String {
    let set = cells.iter().filter(|cell| cell.2 >> bit & 1 == 1);
    let mut columns = Vec::from_iter(set.map(|&(x, y, _)| {
        let row = y.unsigned_abs();
        ((row / 5, x.unsigned_abs()), 1_usize << (row % 5))
    }));
    columns.sort_unstable_by_key(|&((strip, x), _)| u128::from(strip) << 64 | u128::from(x));
    columns.dedup_by(|later, earlier| {
        let is_same = later.0 == earlier.0;
        earlier.1 |= if is_same { later.1 } else { 0 };
        is_same
    });
    if columns.is_empty() {
        return "0".to_owned();
    }
    let mut code = String::new();
    let (mut at_strip, mut at_x) = (0, 0);
    for ((strip, x), bits) in columns {
        while at_strip < strip {
            code.push('z');
            (at_strip, at_x) = (at_strip + 1, 0);
        }
        push_gap(&mut code, x - at_x);
        code.push(DIGITS[bits].into());
        at_x = x + 1;
    }
    code
}

fn push_gap(code: &mut String, mut columns: u64) {
    while columns > 0 {
        let part = columns.min(LONGEST_GAP);
        match part {
            1 => code.push('0'),
            2 => code.push('w'),
            3 => code.push('x'),
            _ => code.extend(['y', DIGITS[part as usize - 4].into()]),
        }
        columns -= part;
    }
}

/// The cells of one layer, by strip, then column, then row. A character that is no digit, or a `y`
/// with none after it, gives a `None`.
pub(crate) fn decode(layer: &str) -> impl Iterator<Item = Option<(i64, i64)>> {
    let mut digits = layer.chars().map(|character| character.to_digit(36));
    // `unread` has the cells yet to be given of the column before `x`.
    let (mut x, mut top, mut unread) = (0, 0, 0_u32);
    std::iter::from_fn(move || {
        while unread == 0 {
            match digits.next()? {
                Some(column @ ..32) => (unread, x) = (column, x + 1),
                Some(w_or_x @ (32 | 33)) => x += i64::from(w_or_x) - 30,
                Some(34) if let Some(Some(more)) = digits.next() => x += 4 + i64::from(more),
                Some(35) => (x, top) = (0, top + 5),
                _ => return Some(None),
            }
        }
        let row = unread.trailing_zeros();
        unread &= unread - 1;
        Some(Some((x - 1, top + i64::from(row))))
    })
}

#[test]
fn any_text_decodes_as_ca_formats_has_it() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut character = || {
            rng.choice(b"0123456789abcdefghijklmnopqrstuvwxyz-yyzwx")
                .unwrap()
        };
        let code: String = (0..12).map(|_| char::from(*character())).collect();
        let theirs = ca_formats::apgcode::Wechsler::new(&code).map(Result::ok);
        assert!(decode(&code).eq(theirs), "{code}");
    }
}
