use super::*;

#[test]
fn well_known_objects_have_their_published_figures() {
    for (universe, figures) in [
        (
            life("OOO"),
            [
                "heat 4.00, volatility 0.80, mod 1",
                "population 3 to 3, within 3 x 3",
            ],
        ),
        (
            life(GLIDER),
            [
                "heat 4.00, volatility 1.00, mod 2",
                "population 5 to 5, within 4 x 4",
            ],
        ),
        (
            life(LWSS),
            [
                "heat 11.00, volatility 1.00, mod 2",
                "population 9 to 12, within 7 x 5",
            ],
        ),
        (
            builtin("pulsar"),
            [
                "heat 42.67, volatility 0.73, mod 3",
                "population 48 to 72, within 15 x 15",
            ],
        ),
        (
            life("OOOOOOOOOO"),
            [
                "heat 22.40, volatility 1.00, mod 15",
                "population 12 to 40, within 16 x 9",
            ],
        ),
    ] {
        assert_eq!(identify(&universe).details()[..2], figures);
    }
    assert_eq!(identify(&life(BLOCK)).vitals, None);
    let envelope = identify(&life("OOO")).vitals.unwrap().envelope;
    assert_eq!(envelope, Rect::new(0, -1, 3_u8, 3_u8));
}

/// Whether `cells` do under `rule` what they do under their own, for one period.
fn works_in(cells: &Snapshot, period: u32, rule: Rule) -> bool {
    let other = cells.with_rule(rule).unwrap();
    (1..=period).all(|n| (cells.advance(n).unwrap()).same_cells(&other.advance(n).unwrap()))
}

#[test]
fn a_pattern_works_in_its_least_and_greatest_rule() {
    let blinker = identify(&life("OOO")).vitals.unwrap().rules.unwrap();
    assert_eq!(blinker.0.to_string(), "B3i/S2i");
    assert_eq!(blinker.1.to_string(), "B2-a345678/S01c2345678");
    for (rule, picture, period) in [
        ("B3/S23", GLIDER, 4),
        ("B3/S23", LWSS, 4),
        ("B2/S/3", "2O\n2O", 1),
        ("B0123478/S01234678", GLIDER, 4),
        ("B0/S", "O", 2),
    ] {
        let universe = pattern(rule, picture);
        let identity = identify(&universe);
        let cells = universe.snapshot().advance(identity.generation).unwrap();
        let (least, greatest) = identity.vitals.expect(rule).rules.unwrap();
        assert!(
            least != greatest && works_in(&cells, period, least),
            "{rule}"
        );
        assert!(works_in(&cells, period, greatest), "{rule}");
    }
    let hexagonal = identify(&pattern("B2/S34H", "OO"));
    assert_eq!(hexagonal.vitals.unwrap().rules, None);
}

#[test]
fn the_quick_apgcode_is_that_of_a_pattern_that_repeats_already() {
    let code = |picture, period| life(picture).snapshot().apgcode(period).unwrap();
    assert_eq!(code(LWSS, 4).as_deref(), Some("xq4_6frc"));
    assert_eq!(
        [code(LWSS, 3), code("OO\nO.", 99), code("", 9)],
        [None, None, None]
    );
}
