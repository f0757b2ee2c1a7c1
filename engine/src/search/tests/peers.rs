//! The search against figures from lifelib, apgsearch 5.2 and Golly 5.1.

use super::*;
use crate::search::hard::{self, Fate};

#[test]
fn soups_are_those_of_catagolue() {
    // The population and a moment of lifelib's `hashsoup`, which draws each soup mirrored.
    let expected = [
        ("C1", 123, 117211),
        ("C2_1", 245, 1895256),
        ("C2_2", 246, 2048580),
        ("C2_4", 246, 2125653),
        ("C4_1", 469, 2828052),
        ("C4_4", 492, 3251005),
        ("D2_+1", 237, 397098),
        ("D2_+2", 246, 424353),
        ("D2_x", 132, 124254),
        ("D4_+1", 457, 2764224),
        ("D4_+2", 474, 3046986),
        ("D4_+4", 492, 3251967),
        ("D4_x1", 469, 2900500),
        ("D4_x4", 492, 3333670),
        ("D8_1", 493, 2960496),
        ("D8_4", 528, 3468824),
        ("8x32", 123, 289633),
        ("4x64", 123, 781253),
        ("2x128", 123, 2222593),
        ("1x256", 123, 8044839),
    ];
    let measure = |name: &str, id| {
        let cells = name.parse::<Symmetry>().unwrap().soup(id);
        let area = Area::around(&cells).unwrap();
        let term = |&(x, y, _): &Cell| (x - area.left + 1).pow(2) * (y - area.top + 3);
        (cells.len(), cells.iter().map(term).sum::<i64>())
    };
    assert_eq!(Symmetry::all().count(), expected.len());
    for (name, population, moment) in expected {
        assert_eq!(measure(name, "alpha0"), (population, moment), "{name}");
    }
    assert_eq!(measure("C2_2", "l_alpha0"), (244, 1986345));
}

#[test]
fn a_census_is_that_of_apgsearch() {
    let expected = counts(
        "1684 xs4_33, 883 xs6_696, 331 xs7_2596, 292 xq5_27, 275 xq4_153, 197 xs5_253, \
         138 xs8_6996, 117 xs8_69ic, 55 xs6_356, 52 xs4_252, 44 xs8_33cc, 36 xp160_3v, \
         23 xs12_4alla4, 22 xq4_1ba4, 19 xp4_69f, 8 xs7_25ac, 8 xs14_6970796, 7 xp2_7e, \
         6 xs12_g8o653z11, 3 xs8_25ak8, 3 xs10_33cko, 2 xs6_25a4, 2 xs16_ciddiczw11, 1 xs8_35ac, \
         1 xs12_o4q552z01",
    );
    let census = search("B3/S2-i34q", "C1").run(0..1000).unwrap();
    assert_eq!(counts_of(&census), expected);
    assert_eq!(census.finds()[0].samples, [0, 1, 2, 4, 5, 8, 9, 10, 11, 12]);
}

#[test]
fn soups_that_apgsearch_miscounts_leave_what_golly_finds() {
    let cases = [
        ("D4_+1", 50, "32 xs4_33, 8 xp2_7, 8 xs6_696, 4 xs6_356"),
        (
            "C1",
            20_065,
            "30 xs4_33, 24 xp2_7, 15 xs6_696, 9 xq4_153, 5 xs5_253, 4 xs4_252, 3 xs6_356, \
             2 xs7_2596, 1 xp2_7e",
        ),
        (
            "C1",
            22_039,
            "28 xs4_33, 17 xp2_7, 15 xs6_696, 5 xs7_2596, 4 xq4_153, 4 xs5_253, 1 xs7_25ac, \
             1 xs6_356, 1 xp2_7e, 1 xs4_252",
        ),
        (
            "C1",
            61_637,
            "27 xp2_7, 22 xs4_33, 20 xs6_696, 9 xq4_153, 5 xs5_253, 3 xs6_356, 2 xs7_2596, 2 xs4_252",
        ),
        (
            "C1",
            98_598,
            "50 xp2_7, 34 xs4_33, 20 xs6_696, 9 xq4_153, 7 xs7_2596, 5 xs5_253, 4 xs6_356, \
             1 xs8_6996, 1 xs7_25ac, 1 xs4_252",
        ),
    ];
    for (symmetry, soup, expected) in cases {
        let census = search("B3/S23", symmetry).run(soup..soup + 1).unwrap();
        assert_eq!(counts_of(&census), counts(expected), "{soup}");
    }
}

#[test]
fn a_switch_engine_has_its_catagolue_code_and_its_ash_is_counted() {
    // Golly finds these, and the engine with its trail of blocks.
    let expected = counts(
        "67 xp2_7, 61 xs4_33, 27 xs6_696, 20 xq4_153, 9 xs7_2596, 5 xs5_253, 3 xs6_356, \
         2 xs14_g88m952z121, 1 xs4_252, 1 xs8_6996, 1 yl144_1_16_afb5f3db909e60548f086e22ee3353ac",
    );
    let census = search("B3/S23", "C1").run(41_872..41_873).unwrap();
    assert_eq!(counts_of(&census), expected);
    assert!(census.unsettled().is_empty());
}

#[test]
fn each_gun_is_counted_and_so_is_the_ash_beside_it() {
    // Bill Gosper's.
    let gun = "........................O ......................O.O \
               ............OO......OO............OO ...........O...O....OO............OO \
               OO........O.....O...OO OO........O...O.OO....O.O ..........O.....O.......O \
               ...........O...O ............OO";
    // The beacon's population changes, so it would spoil the code of a gun that it was taken with.
    let cells = drawn(&[
        (gun, 0, 0),
        (BLOCK, 2, 20),
        ("OOO", 0, 27),
        ("OO.. O... ...O ..OO", 0, 35),
        (GLIDER_GOING_WEST, 0, 46),
        (gun, 0, 78),
    ]);
    let (config, control) = (Config::default(), Control::default());
    let fate = hard::follow(&Rule::life(), &cells, 1 << 18, true, &config, &control);
    let Ok(Fate::Counted(objects, None)) = fate else {
        panic!("it is not found to grow");
    };
    let mut found = Counts::new();
    for object in objects {
        *found.entry(object.apgcode).or_default() += object.count;
    }
    let expected =
        "2 yl30_1_5_74055a5f5e513fd2e62fb8d6117d3f03, 1 xp2_318c, 1 xp2_7, 1 xq4_153, 1 xs4_33";
    assert_eq!(found, counts(expected));
}
