//! Life in two-input gates, for vectors of four lanes.

use bytemuck::cast;

use super::Bits;
use super::halves::Half;
use super::quarters::{EVEN_FIELDS, SmallLeaf, middles_of, rows_of};

/// The live cells among three in a row, in the form that takes the fewest two-input gates.
#[derive(Clone, Copy)]
struct Triple<B> {
    /// One or three.
    odd: B,
    /// One or two.
    mixed: B,
}

impl<B: Bits> Triple<B> {
    #[inline(always)]
    fn of(row: B) -> Triple<B> {
        let west = row.shift_left::<1>();
        let west_differs = west ^ row;
        let east_differs = west_differs.shift_right::<1>();
        Triple {
            odd: west ^ east_differs,
            mixed: west_differs | east_differs,
        }
    }
}

/// The centres of two squares of four small leaves, after up to 8 generations.
///
/// The squares lie side by side, as four strips of eight rows. One alone would be no faster: each
/// generation would wait for the one before.
#[inline(always)]
pub(super) fn step_squares<H: Half>(
    squares: [[&SmallLeaf; 4]; 2],
    generations: u32,
) -> [SmallLeaf; 2] {
    let masks = [
        H::from_array([EVEN_FIELDS[0]; 4]),
        H::from_array([EVEN_FIELDS[1]; 4]),
    ];
    let mut rows = [H::from_array([0; 4]); 8];
    for (half, rows) in rows.as_chunks_mut().0.iter_mut().enumerate() {
        // Each lane has four rows of a column of leaves.
        let mut columns = [H::from_array([0; 4]); 4];
        for (column, value) in columns.iter_mut().enumerate() {
            let leaves = squares[column / 2];
            let [north, south]: [[[u64; 2]; 2]; 2] =
                [cast(*leaves[column % 2]), cast(*leaves[2 + column % 2])];
            *value = H::from_pairs(north[half], south[half]);
        }
        *rows = rows_of(columns, masks);
    }
    for _ in 0..generations {
        let (above, below) = (rows[7].permute::<0x90>(), rows[0].permute::<0xf9>());
        step_strips(&mut rows, above, below);
    }
    let mut centres = [[[0_u64; 2]; 2]; 2];
    for (half, &rows) in rows.as_chunks().0.iter().enumerate() {
        for (centre, square) in centres.iter_mut().zip(middles_of(rows, masks)) {
            let strips = square.to_array();
            centre[half] = [strips[1], strips[2]];
        }
    }
    cast(centres)
}

/// One generation on strips of an even number of rows, one in each lane, between the rows `above`
/// and `below`. It walks down them two rows at a time, which keeps what it needs within 16 registers.
#[inline(always)]
pub(super) fn step_strips<H: Half, const ROWS: usize>(rows: &mut [H; ROWS], above: H, below: H) {
    let mut sums = [Triple::of(above), Triple::of(rows[0])];
    for i in (0..ROWS / 2).map(|pair| 2 * pair) {
        let next = if i + 2 == ROWS { below } else { rows[i + 2] };
        let ([above, first], second) = (sums, Triple::of(rows[i + 1]));
        rows[i] = life(first, second, above, rows[i]);
        sums = [second, Triple::of(next)];
        rows[i + 1] = life(first, second, sums[1], rows[i + 1]);
    }
}

/// The next state of `centre`, which is in row `a` or `b`. A search over gate networks found this
/// one: its first six gates serve both of those rows, so a row takes thirteen.
#[inline(always)]
fn life<B: Bits>(a: Triple<B>, b: Triple<B>, third: Triple<B>, centre: B) -> B {
    let (a_two, b_two) = (a.odd ^ a.mixed, b.odd ^ b.mixed);
    let (pair_odd, cross) = (a.odd ^ b.odd, a_two ^ b.mixed);
    let (some, four) = (pair_odd | cross, a_two & b_two);

    let outer = a.odd ^ third.odd;
    let odd_or_alive = (outer ^ b.odd) | centre;
    let in_range = (some | outer) ^ four;
    let off_by_two = third.mixed ^ cross ^ (outer & pair_odd);
    (odd_or_alive & in_range).without(off_by_two)
}
