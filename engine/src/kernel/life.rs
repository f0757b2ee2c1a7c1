//! Life in two-input gates, for vectors of four lanes.

use bytemuck::cast;

use super::Bits;
use super::halves::Half;
use super::quarters::{SmallLeaf, exchange};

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

/// The centre of four small leaves, after up to 8 generations.
///
/// The square is eight strips of four rows, and stays in four registers. The northern strips are in
/// the low halves of lanes 0, 2, 1 and 3, and the southern ones in the high halves.
#[inline(always)]
pub(super) fn step_square<H: Half>(leaves: [&SmallLeaf; 4], generations: u32) -> SmallLeaf {
    let [nw, ne, sw, se] = leaves;
    let even_rows = H::from_array([0x0000_ffff_0000_ffff; 4]);
    let low_halves = H::from_array([0xffff_ffff; 4]);
    let [north_even, north_odd] = exchange::<H, 16>(
        H::from_array(cast(*nw)),
        H::from_array(cast(*ne)),
        even_rows,
    );
    let [south_even, south_odd] = exchange::<H, 16>(
        H::from_array(cast(*sw)),
        H::from_array(cast(*se)),
        even_rows,
    );
    let [first, third] = exchange::<H, 32>(north_even, south_even, low_halves);
    let [second, fourth] = exchange::<H, 32>(north_odd, south_odd, low_halves);
    let mut rows = [first, second, third, fourth];
    for _ in 0..generations {
        // Where the strips start again in the first lane, they move to the other half.
        let (above, below) = (rows[3].permute::<0x4b>(), rows[0].permute::<0x1e>());
        let above = above.with_first(above.shift_left::<32>());
        let below = below.with_last(below.shift_right::<32>());
        step_strips(&mut rows, above, below);
    }
    let [a, b, c, d] = rows;
    let upper = (a.shift_right::<8>() & even_rows) | b.shift_left::<8>().without(even_rows);
    let lower = (c.shift_right::<8>() & even_rows) | d.shift_left::<8>().without(even_rows);
    let [north, south] = exchange::<H, 32>(upper, lower, low_halves);
    let (north, south) = (north.to_array(), south.to_array());
    cast([north[1], south[0], north[3], south[2]])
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
