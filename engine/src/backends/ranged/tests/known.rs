//! Answers that are not ours: published ships and oscillators.

use num_bigint::BigUint;

use crate::{Control, IdentifyOptions, Pattern, Point, ReadOptions, Universe};

/// Dean Hickerson's jitterbug, which moves 4 cells in 40 generations.
const JITTERBUG: &str = "b4o$o4bo$o4b2o$2o2b3o$7o$b4o$b4o$b4o!";
/// Kellie Evans's Bosco, of period 166.
const BOSCO: &str = "6bo$4b5o$2b5ob2o$b5o3b2o$b4o5bo$4o5b3o$b4o3b3o$b5ob4o$2b8o$3b7o$4b5o!";
/// Saka's solid ship on triangles, which moves 2 cells in 15 generations.
const SOLID_SHIP: &str = "11b13o$8b19o$7b23o$4b27o$3b29o$2b31o$b16ob16o$bob11o7b14o$b11o11b12o$\
    12o11b12o$12o11b12o$b11o11b12o$bob11o7b14o$b16ob16o$2b31o$3b29o$4b27o$7b23o$8b19o$11b13o!";
/// The glider of Carter Bays's triangular rule 3446. Its period is from Golly's `R1,C2,S3-4,B4-6,NL`.
const BAYS_GLIDER: &str = "bo3bo$bo4bo$b2o4bo$2bo5bo$2bo5bo$3b2ob2o!";

fn read(rule: &str, cells: &str) -> Universe {
    let text = format!("#CXRLE Pos=0,0\nx = 0, y = 0, rule = {rule}\n{cells}");
    let pattern = Pattern::from_bytes(text.as_bytes(), rule, &ReadOptions::default());
    pattern.unwrap().universe
}

#[test]
fn published_patterns_have_their_periods_and_speeds_and_jump_to_any_generation() {
    for (rule, cells, period, (dx, dy)) in [
        ("R4,C2,S23-37,B22-31", JITTERBUG, 40_u32, (4, 0)),
        ("5,34,45,34,58", BOSCO, 166, (0, 0)),
        ("R10,C0,S230-392,B200-398,NL", SOLID_SHIP, 15, (2, 0)),
        ("B456/S34L", BAYS_GLIDER, 12, (2, 2)),
        // Fredkin and Toffoli's billiard ball goes one cell diagonally in each generation.
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "o!", 2, (2, 2)),
    ] {
        let (mut flying, mut moved) = (read(rule, cells), read(rule, cells));
        let (options, control) = (IdentifyOptions::default(), Control::default());
        let identity = flying.snapshot().identify(&options, &control).unwrap();
        assert_eq!(identity.period, Some(period.into()), "{rule}");
        let by = identity.displacement.unwrap_or_default();
        assert_eq!(by, Point::new(dx, dy), "{rule}");

        let laps = BigUint::from(10_u8).pow(40) + 1_u8;
        flying.advance(&laps * period + 7_u8).unwrap();
        moved.advance(7_u8).unwrap();
        let laps = num_bigint::BigInt::from(laps);
        (moved.edit(|cells| cells.shift(&Point::new(&laps * dx, &laps * dy)))).unwrap();
        assert!(flying.snapshot().same_cells(&moved.snapshot()), "{rule}");
    }
}

#[test]
fn a_ship_jumps_round_a_torus() {
    let rule = "R4,C2,S23-37,B22-31:T1001,40";
    let (mut far, mut near) = (read(rule, JITTERBUG), read(rule, JITTERBUG));
    // It is back where it began after 1,001 periods. The rest leaves it across the edge.
    let rest = 124 * 40 + 13_u32;
    far.advance((BigUint::from(1001 * 40_u32) << 90) + rest)
        .unwrap();
    for _ in 0..rest.div_ceil(39) {
        let left = u32::try_from(rest - near.generation()).unwrap();
        near.advance(left.min(39)).unwrap();
        near = Universe::from_snapshot(&near.snapshot(), near.config()).unwrap();
    }
    assert_eq!(near.snapshot().bounds().unwrap().width, 1001_u32.into());
    assert!(far.snapshot().same_cells(&near.snapshot()));
}

#[test]
fn a_file_that_is_centred_on_a_grid_keeps_the_way_that_its_triangles_point() {
    for size in ["x = 8, y = 6", "x = 3, y = 4"] {
        let text = format!("{size}, rule = B456/S34L:T40,40\n{BAYS_GLIDER}");
        let pattern = Pattern::from_bytes(text.as_bytes(), "glider", &ReadOptions::default());
        let start = pattern.unwrap().universe.snapshot();
        let moved = start.shift(&Point::new(2, 2)).unwrap();
        assert!(start.advance(12_u8).unwrap().same_cells(&moved), "{size}");
    }
}

#[test]
fn cells_that_see_each_other_are_not_counted_apart() {
    // Each cell survives only because of the other in its pair, four cells away.
    let universe = read("R4,C2,S1,B", "o3bo20$o3bo20$o!");
    let (options, control) = (IdentifyOptions::default(), Control::default());
    let identity = universe.snapshot().identify(&options, &control).unwrap();
    let census = identity.census.iter();
    let found = Vec::from_iter(census.map(|entry| (entry.apgcode.as_str(), entry.count)));
    assert_eq!(found, [("xs2_h", 2)]);
}
