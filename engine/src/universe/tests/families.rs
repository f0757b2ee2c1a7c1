//! History, Super, Investigator and the other families of range 1, against the naive stepper.

use base64::Engine as _;

use super::stepping::agree_under;
use super::*;
use crate::Kernel;
use crate::rule::Author;

/// Birth and survival lists for `most` neighbours, with some of the letters that each count takes.
fn lists(rng: &mut Rng, most: usize, letters: &[&str]) -> [String; 2] {
    [2, 0].map(|least| {
        let mut list = String::new();
        for count in least..=most {
            let known = letters[count.min(most - count)].chars();
            let some: String = known.filter(|_| rng.u8(..3) == 0).collect();
            if rng.bool() {
                let minus = if some.is_empty() || rng.bool() {
                    ""
                } else {
                    "-"
                };
                list += &format!("{count}{minus}{some}");
            }
        }
        list
    })
}

/// Two rules of two states and one neighbourhood, without B0.
fn two_rules(rng: &mut Rng) -> [String; 2] {
    let hensel = ["", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz"];
    let (most, letters, suffix, bytes): (_, &[&str], _, _) = match rng.u8(..4) {
        0 => (8, &[""; 5], "", 64),
        1 => (8, &hensel, "", 64),
        2 => (6, &["", "", "omp", "omp"], "H", 16),
        _ => (4, &[""; 3], "V", 4),
    };
    [(); 2].map(|()| {
        if rng.u8(..4) == 0 {
            let mut table: Vec<u8> = (0..bytes).map(|_| rng.u8(..) & rng.u8(..)).collect();
            table[0] &= 0x7f;
            return "MAP".to_string() + &base64::prelude::BASE64_STANDARD_NO_PAD.encode(table);
        }
        let [birth, survival] = lists(rng, most, letters);
        format!("B{birth}/S{survival}{suffix}")
    })
}

#[test]
fn history_super_and_investigator_agree_over_any_rule() {
    for seed in 0..seeds(48) {
        let rng = &mut Rng::with_seed(seed);
        let [first, second] = two_rules(rng);
        let base = match rng.u8(..8) {
            0 | 1 => "Life".into(),
            2 => format!("{first}|{second}"),
            3 => "B0123478/S0134678".into(),
            _ => first,
        };
        let suffix = ["History", "Super", "Investigator"][seed as usize % 3];
        agree_under(&rule(&(base + suffix)), rng, seed, seed % 2 == 1);
    }
}

/// A soup of all states is mostly walls and plain cells, so these have a few states each.
#[test]
fn every_few_states_of_super_and_investigator_agree() {
    for seed in 0..seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let rule = rule(["B34/S234Super", "B2/S34HSuper", "LifeInvestigator"][seed as usize % 3]);
        let mut states = [(); 4].map(|()| rng.u16(1..rule.states()) as u8);
        match (rule.states(), rng.u8(..4)) {
            (26, 0) => states = states.map(|state| 13 + state % 7 * 2),
            // One colour, among dead states.
            (26, 1 | 2) => states = [states[0] | 1, states[0] | 1, states[1] & !1, states[2] & !1],
            _ => {}
        }
        let mut cells = patch(rng, &rule, 16);
        cells.iter_mut().for_each(|((x, y), state)| {
            *state = states[(x * x + y * y * y + i64::from(*state)).rem_euclid(4) as usize];
        });
        cells.retain(|_, state| *state != 0);
        let expected = naive::advance(&rule, &cells, 0..5);
        for kernel in Kernel::available() {
            let mut universe = universe(&rule, &Config::default().kernel(kernel), &cells);
            universe.advance(5_u8).unwrap();
            assert_cells(
                &universe.snapshot(),
                &expected,
                &format!("{rule}, {states:?}"),
            );
        }
    }
}

/// The kernel's logic for signals, against the rule's own function.
#[test]
fn von_neumanns_rules_agree_with_stepping_each_cell_alone() {
    for (name, author) in [
        ("JvN29", Author::VonNeumann),
        ("Nobili32", Author::Nobili),
        ("Hutton32", Author::Hutton),
    ] {
        let (rule, rng) = (rule(name), &mut Rng::with_seed(7));
        let square =
            |side: i64| (-side..side).flat_map(move |x| (-side..side).map(move |y| (x, y)));
        // Mostly ordinary arrows and confluent cells, so that signals meet and last.
        let mut state = || {
            [
                rng.u8(9..17),
                rng.u8(9..17),
                25,
                rng.u8(..rule.states() as u8),
            ][rng.usize(..4)]
        };
        let start: Cells = square(50)
            .map(|at| (at, state()))
            .filter(|cell| cell.1 != 0)
            .collect();
        let mut cells = start.clone();
        for generations in 1..=17_u8 {
            let at = |x, y| cells.get(&(x, y)).copied().unwrap_or(0);
            let next = |x, y| {
                author.next(
                    at(x, y),
                    [at(x + 1, y), at(x, y - 1), at(x - 1, y), at(x, y + 1)],
                )
            };
            cells = square(68)
                .map(|(x, y)| ((x, y), next(x, y)))
                .filter(|cell| cell.1 != 0)
                .collect();
            for kernel in Kernel::available()
                .into_iter()
                .filter(|_| generations % 8 == 1)
            {
                let mut universe = universe(&rule, &Config::default().kernel(kernel), &start);
                universe.advance(generations).unwrap();
                assert_cells(
                    &universe.snapshot(),
                    &cells,
                    &format!("{name}, {generations}"),
                );
            }
        }
    }
}

/// Thin patterns leave most of a block's values with nothing to do.
#[test]
fn an_arm_writes_its_way_into_empty_rows() {
    let (rule, rng) = (rule("JvN29"), &mut Rng::with_seed(1));
    for (heading, (dx, dy)) in (0..).zip([(1, 0), (0, -1), (-1, 0), (0, 1)]) {
        for _ in 0..seeds(6) {
            let signal = |i: i64| {
                (
                    (5 - i * dx, 9 - i * dy),
                    9 + heading + 4 * u8::from(rng.u8(..4) == 0),
                )
            };
            let cells: Cells = (0..60).map(signal).collect();
            let mut universe = universe(&rule, &Config::default(), &cells);
            universe.advance(67_u8).unwrap();
            assert_cells(
                &universe.snapshot(),
                &naive::advance(&rule, &cells, 0..67),
                "an arm",
            );
        }
    }
}

/// Walls and state 5 take History the long way.
#[test]
fn history_with_no_walls_agrees() {
    for (seed, text) in (0..).zip([
        "LifeHistory",
        "B36/S23History",
        "tlifeHistory",
        "B3/S23|B36/S23History",
    ]) {
        let (rule, rng) = (rule(text), &mut Rng::with_seed(seed));
        let mut cells: Cells = (0..3).flat_map(|_| patch(rng, &rule, 30)).collect();
        cells.retain(|_, state| *state < if seed == 0 { 5 } else { 6 });
        let expected = naive::advance(&rule, &cells, 0..75);
        for kernel in Kernel::available() {
            let mut universe = universe(&rule, &Config::default().kernel(kernel), &cells);
            universe.advance(75_u8).unwrap();
            assert_cells(&universe.snapshot(), &expected, text);
        }
    }
}

#[test]
fn isotropic_alternating_and_partitioned_rules_agree() {
    for seed in 0..seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let [first, second] = two_rules(rng);
        let text = match seed % 5 {
            0 => format!("PCA_{}", rng.u8(1..=12)),
            1 => format!("g{}b2o3-ms2m34h", rng.u8(3..9)),
            2 => first,
            _ => format!("{first}|{second}"),
        };
        agree_under(&rule(&text), rng, seed, seed % 2 == 1);
    }
}

#[test]
fn random_tables_agree_with_reading_them_line_by_line() {
    for seed in 0..seeds(24) {
        let rng = &mut Rng::with_seed(seed);
        let (neighbourhood, inputs, symmetries) = [
            (
                "vonNeumann",
                5,
                ["none", "rotate4", "reflect_horizontal", "permute"],
            ),
            (
                "Moore",
                9,
                ["rotate4", "rotate8", "rotate4reflect", "rotate8reflect"],
            ),
            (
                "hexagonal",
                7,
                ["rotate2", "rotate3", "rotate6reflect", "permute"],
            ),
        ][seed as usize % 3];
        let symmetry = symmetries[seed as usize / 3 % 4];
        let mut text = format!(
            "@RULE T\n@TABLE\nn_states:3\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n\
             var live={{1,2}}\n"
        );
        text.extend((0..inputs).map(|i| format!("var a{i}={{0,live}}\n")));
        for _ in 0..8 {
            let mut line: Vec<String> = (0..inputs).map(|i| format!("a{i}")).collect();
            for entry in ["0", "0", "live", ["1", "2", "live"][rng.usize(..3)]] {
                line[rng.usize(..inputs)] = entry.into();
            }
            text += &format!("{},{}\n", line.join(","), rng.u8(..3));
        }
        let rule = Rule::from_rule_file(text.as_bytes(), "T.rule").unwrap();
        agree_under(&rule, rng, seed, seed % 2 == 1);
    }
}
