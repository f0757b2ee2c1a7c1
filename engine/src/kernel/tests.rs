use fastrand::Rng;

use super::{BitRule, Evolve, Kernel, Plane};

type Table = [bool; 512];

fn naive(rows: [u64; 64], table: &Table) -> [u64; 64] {
    let cell = |x: usize, y: usize| (rows[y % 64] >> (x % 64) & 1) as usize;
    std::array::from_fn(|y| {
        let around =
            |x: usize| (0..9).fold(0, |all, i| 2 * all + cell(x + 63 + i % 3, y + 63 + i / 3));
        (0..64).map(|x| u64::from(table[around(x)]) << x).sum()
    })
}

fn plane(rows: [u64; 64]) -> Plane {
    Plane(std::array::from_fn(|i| {
        std::array::from_fn(|j| rows[8 * j + i])
    }))
}

/// Compares all that the rim has not spoilt, on every kernel.
fn check(start: [u64; 64], tables: [Table; 2], generations: u32) {
    check_rule(&BitRule::new(&tables, 2), start, tables, generations);
}

pub(super) fn check_rule(rule: &BitRule, start: [u64; 64], tables: [Table; 2], generations: u32) {
    let expected = (0..generations as usize).fold(start, |rows, now| naive(rows, &tables[now % 2]));
    let valid = !0_u64 << (2 * generations) >> generations;
    for kernel in Kernel::available() {
        let mut planes = [plane(start)];
        Evolve {
            rule,
            planes: &mut planes,
            odd: false,
            generations,
            keep: None,
        }
        .on(kernel);
        for y in (0..64).filter(|y| valid >> y & 1 == 1) {
            let row = planes[0].0[y % 8][y / 8];
            assert_eq!(
                row & valid,
                expected[y] & valid,
                "{kernel:?}, generation {generations}, row {y}"
            );
        }
    }
}

/// Bit `n` of `born` or `stays` is the next state with `n` live neighbours.
fn by_count(born: u32, stays: u32) -> Table {
    std::array::from_fn(|cells| {
        [born, stays][cells >> 4 & 1] >> (cells & !16).count_ones() & 1 == 1
    })
}

#[test]
fn every_set_of_births_and_of_survivals_is_followed() {
    let rng = &mut Rng::with_seed(1);
    for set in 0..512 {
        check(gradient(rng), [by_count(set * 181 % 256 * 2, set); 2], 1);
    }
}

#[test]
fn every_family_of_rules_is_followed() {
    let rng = &mut Rng::with_seed(3);
    let turned = |cells: usize| {
        [6, 3, 0, 7, 4, 1, 8, 5, 2]
            .iter()
            .rfold(0, |all, &from| 2 * all + (cells >> from & 1))
    };
    let mirrored = |cells: usize| cells >> 6 | cells & 0o070 | (cells & 7) << 6;
    let isotropic = |cells: usize| {
        let turns = std::iter::successors(Some(cells), |&cells| Some(turned(cells))).take(4);
        turns.map(|cells| cells.min(mirrored(cells))).min().unwrap()
    };
    let counting = |mask: usize| {
        move |cells: usize| 2 * (cells & mask).count_ones() as usize + (cells >> 4 & 1)
    };
    let families: [&dyn Fn(usize) -> usize; 4] =
        [&isotropic, &counting(0o252), &counting(0o653), &|cells| {
            cells
        }];
    for class in families {
        // From no ones to all ones.
        for density in 0..=8 {
            let outcomes: Table = std::array::from_fn(|class| class > 0 && rng.u8(..8) < density);
            check(
                gradient(rng),
                [std::array::from_fn(|cells| outcomes[class(cells)]); 2],
                1,
            );
        }
    }
}

/// From nearly empty rows to nearly full ones, so that every count occurs.
pub(super) fn gradient(rng: &mut Rng) -> [u64; 64] {
    std::array::from_fn(|y| (0..64).map(|x| u64::from(rng.usize(..64) < y) << x).sum())
}

#[test]
fn blocks_that_take_turns_and_their_quarters_leave_each_other_alone() {
    let rng = &mut Rng::with_seed(4);
    for round in 0..48 {
        let mut table = by_count(0b100_1000, 0b1100);
        for _ in 0..[0, 3, 100][round % 3] {
            table[rng.usize(1..512)] ^= true;
        }
        let (rule, generations) = (&BitRule::new(&[table; 2], 2), round as u32 / 3 % 9);
        // From empty blocks to full ones, so that some are stepped whole and some by rows.
        let starts: [[u64; 64]; 8] = std::array::from_fn(|block| {
            std::array::from_fn(|_| rng.u64(..) * u64::from(rng.usize(..64) < block * block))
        });
        let half = u64::from(u32::MAX << (2 * generations) >> generations);
        let valid = half << 32 | half;
        for kernel in Kernel::available() {
            let mut planes = starts.map(plane);
            Evolve {
                rule,
                planes: &mut planes,
                odd: false,
                generations,
                keep: None,
            }
            .in_quarters_on(kernel);
            for (plane, start) in planes.iter_mut().zip(starts) {
                let expected = (0..generations).fold(start, |rows, _| naive(rows, &table));
                for y in (0..64).filter(|y| valid >> y & 1 == 1) {
                    let row = *plane.row_mut(y);
                    assert_eq!(row & valid, expected[y] & valid, "{kernel:?}, {round}, {y}");
                }
            }
        }
    }
}

#[test]
fn rows_that_are_skipped_would_not_have_changed() {
    let rng = &mut Rng::with_seed(2);
    for round in 0..160 {
        // Life with a few exceptions leaves still lifes, blinkers and patches of chaos.
        let mut table = by_count(0b1000, 0b1100);
        for _ in 0..[1, 3, 10, 100][round % 4] {
            table[rng.usize(1..512)] ^= true;
        }
        let mut start = [0; 64];
        for _ in 0..rng.usize(1..20) {
            let (x, y) = (rng.u32(..64), rng.usize(..61));
            for row in &mut start[y..y + 4] {
                *row |= rng.u64(..16) << x;
            }
        }
        let odd = if round % 5 == 0 {
            by_count(0b100_1000, 0b1_1100)
        } else {
            table
        };
        check(start, [table, odd], round as u32 / 4 % 17);
    }
}
