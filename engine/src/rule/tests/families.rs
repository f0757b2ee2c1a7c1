//! The forms of a two-state rule, and the rules that are known by name.

use super::*;
use crate::{Config, Point, Snapshot, Universe};

fn after(rule: &Rule, cells: &[(i64, i64, u8)], generations: u32) -> Snapshot {
    let mut universe = Universe::new(rule.clone(), &Config::default()).unwrap();
    universe
        .set_cells(&Point::default(), cells.iter().copied())
        .unwrap();
    universe.advance(generations).unwrap();
    universe.snapshot()
}

#[test]
fn every_form_of_a_rule_has_the_same_live_cells() {
    let forms = [Variant::History, Variant::Super, Variant::Investigator];
    for text in [
        "B3/S23:T9,7",
        "B2o/S2m34H",
        "MAPFgFoF2gXgH5oF4B+gH4A6A",
        "B3/S23|B2/S",
        "AntiLife",
    ] {
        let plain = rule(text);
        let Dynamics::Bits {
            tables: expected, ..
        } = plain.dynamics()
        else {
            panic!("{text} is not plain");
        };
        for form in forms {
            let marked = plain.to_variant(form).unwrap();
            assert!(
                matches!(marked.dynamics(), Dynamics::Marked { tables, .. } if tables == expected)
            );
            assert_eq!(
                (marked.variant(), marked.lattice()),
                (Some(form), plain.lattice())
            );
            assert_eq!(marked.to_variant(Variant::Plain).unwrap(), plain);
            assert_eq!(marked.to_variant(forms[1]), plain.to_variant(forms[1]));
            let last = (marked.states() - 1) as u8;
            assert!(marked.color(last).is_some() && marked.state_name(last).is_some());
        }
    }
    for text in ["W30", "B03/S23", "/2/3", "WireWorld"] {
        assert_eq!(rule(text).to_variant(Variant::History), None);
    }
}

#[test]
fn states_convert_between_the_forms() {
    for (from, to, expected) in [
        ("LifeHistory", "Life", "0101010"),
        ("LifeHistory", "B36/S23Super", "0123456"),
        ("LifeHistory", "LifeInvestigator", "0101013"),
        ("LifeHistory", "//7", "0123456"),
        ("LifeSuper", "LifeHistory", "01234563412121010101010101"),
        ("LifeInvestigator", "Life", "010000000000000000000"),
        ("WireWorld", "Life", "0123"),
    ] {
        let (from, to) = (rule(from), rule(to));
        let states =
            (0..from.states() as u8).map(|state| from.convert_state(state, &to).to_string());
        assert_eq!(states.collect::<String>(), expected, "{from} to {to}");
    }
}

#[test]
fn a_converted_history_pattern_is_the_plain_one() {
    let glider = [(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)];
    let [plain, traced] = ["Life", "LifeHistory"].map(|text| after(&rule(text), &glider, 99));
    assert!(traced.population() > plain.population());
    assert!(traced.convert(Rule::life()).unwrap() == plain);
    assert!(traced.convert(rule("WireWorld")).is_ok() && traced.convert(rule("/2/3:T4")).is_err());
}

#[test]
fn catagolues_bit_masks_are_lists_of_counts() {
    let rewritten =
        ["r2b000008s00ab00", "G9R1B05S81Z", "r2b08s03ff00"].map(catagolue::higher_range);
    let expected = [
        Some("R2,C2,S9,10,12,14,16,B4"),
        Some("R1,C9,S0,1,8,B1,3"),
        None,
    ];
    assert_eq!(rewritten, expected.map(|text| text.map(String::from)));
}

/// What lies at and ahead of the end of an ordinary wire, once it has carried `train` eastwards.
fn written(rule: &Rule, train: &str) -> [u8; 2] {
    let bits = train.bytes().chain([b'0'; 4]);
    let wire = (1..)
        .zip(bits)
        .map(|(i, bit)| (-i, 0, 9 + 4 * (bit - b'0')));
    let cells: Vec<_> = wire.chain([(0, 0, 9)]).collect();
    let result = after(rule, &cells, 12);
    [0, 1].map(|x| result.cell(&Point::new(x, 0)))
}

#[test]
fn von_neumanns_signal_trains_write_their_cells() {
    let trains = [
        "10000", "10001", "1001", "1010", "1011", "1100", "1101", "1110", "1111",
    ];
    for rule in [rule("JvN29"), rule("Nobili32")] {
        let cells = trains.map(|train| written(&rule, train)[1]);
        assert_eq!(cells, [9, 10, 11, 12, 17, 18, 19, 20, 25]);
    }
}

#[test]
fn huttons_signal_trains_write_and_retract() {
    let hutton = rule("Hutton32");
    for (train, expected) in [
        ("100000", [9, 9]),
        ("100010", [9, 10]),
        ("10100", [9, 12]),
        ("100001", [0, 9]),
        ("100011", [0, 10]),
        ("10011", [0, 11]),
        ("10101", [0, 12]),
        ("101101", [0, 17]),
        ("110001", [0, 18]),
        ("110101", [0, 19]),
        ("111001", [0, 20]),
        ("1111", [0, 25]),
    ] {
        assert_eq!(written(&hutton, train), expected, "{train}");
    }
}

#[test]
fn signals_cross_in_the_rules_of_32_states() {
    // One signal flies east and one north, through a confluent cell.
    let cells = [(-1, 0, 13), (0, 1, 14), (0, 0, 25), (1, 0, 9), (0, -1, 10)];
    for (name, middle, outputs) in [
        ("Nobili32", 31, [13, 14]),
        ("Hutton32", 31, [13, 14]),
        ("JvN29", 26, [9, 10]),
    ] {
        let [first, second] = [1, 2].map(|generations| after(&rule(name), &cells, generations));
        assert_eq!(first.cell(&Point::default()), middle);
        assert_eq!(
            [(1, 0), (0, -1)].map(|(x, y)| second.cell(&Point::new(x, y))),
            outputs
        );
    }
}

#[test]
fn a_hexagonal_letter_is_the_angle_between_two_neighbours() {
    for (picture, letter) in [
        ("110 000 000", 'o'),
        ("100 001 000", 'm'),
        ("100 000 001", 'p'),
    ] {
        let born = "omp"
            .chars()
            .filter(|c| next(&rule(&format!("B2{c}/SH")), picture) == 1);
        assert_eq!(born.collect::<Vec<_>>(), [letter]);
    }
    let domino = after(&rule("B2o/S2m34H"), &[(0, 0, 1), (1, 0, 1)], 1);
    assert_eq!(*domino.population(), 2_u8.into());
}

#[test]
fn the_first_of_two_alternating_rules_runs_on_even_generations() {
    let lone = |text| after(&rule(text), &[(0, 0, 1)], 1).population().to_string();
    assert_eq!([lone("B1/S|B/S0"), lone("B/S0|B1/S")], ["8", "1"]);
}
