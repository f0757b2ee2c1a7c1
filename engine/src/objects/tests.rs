//! Each part against the plainest way to get its answer.

use super::*;
use crate::Rule;

fn drawn(picture: &str) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (y, row) in (0..).zip(picture.split_whitespace()) {
        let live = (0..).zip(row.bytes()).filter(|&(_, cell)| cell == b'O');
        cells.extend(live.map(|(x, _)| (x, y, 1)));
    }
    cells
}

fn life() -> Catalogue {
    Catalogue::new(Lab::of_lists(&Rule::life()).unwrap())
}

fn object(catalogue: &mut Catalogue, mut cells: Vec<Cell>, time: i64) -> Object {
    let found = catalogue.object(&mut cells, time, &Limits::known(60));
    found.unwrap().unwrap()
}

fn are_within(a: &[Cell], b: &[Cell], hop: i64) -> bool {
    let is_near = |a: &Cell, b: &Cell| (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= hop;
    a.iter().any(|a| b.iter().any(|b| is_near(a, b)))
}

#[test]
fn groups_are_out_of_each_others_reach_and_do_not_come_apart() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let hop = rng.i64(1..6);
        let cells = united((0..40).map(|_| [(rng.i64(-20..20), rng.i64(-20..20), 1)]));
        let groups = groups(&cells, hop);
        assert_eq!(united(&groups), cells);
        for (index, group) in groups.iter().enumerate() {
            assert!(
                !groups[..index]
                    .iter()
                    .any(|other| are_within(group, other, hop))
            );
            let mut rest = group.clone();
            let mut reached = vec![rest.remove(0)];
            while let Some(at) = rest.iter().position(|&c| are_within(&[c], &reached, hop)) {
                reached.push(rest.remove(at));
            }
            assert_eq!(rest, []);
        }
    }
}

#[test]
fn envelopes_hold_every_phase_and_meet_whenever_the_cells_do() {
    let pictures = [
        ".O. ..O OOO",
        ".O. O.. OOO",
        ".O..O O.... O...O OOOO.",
        "O..O. ....O O...O .OOOO",
        "..O....O.. OO.OOOO.OO ..O....O..",
    ];
    let rng = &mut fastrand::Rng::with_seed(2);
    let mut catalogue = life();
    let mut meetings = 0;
    for _ in 0..300 {
        let [a, b] = [(); 2].map(|()| {
            let at = (rng.i64(-25..25), rng.i64(-25..25));
            let cells = moved(&drawn(rng.choice(pictures).unwrap()), at);
            object(&mut catalogue, cells, rng.i64(0..9))
        });
        let meeting = a.envelope().meeting(&b.envelope(), 2, -100);
        for time in -100..100 {
            let [own, other] = [&a, &b].map(|one| one.cells(&catalogue.lab, time).unwrap());
            let area = Area::around(&own).unwrap();
            assert!(a.envelope().sweep(time, time).contains(&area));
            assert!(time < 0 || a.envelope().sweep_for_ever().contains(&area));
            if are_within(&own, &other, 2) {
                assert!(meeting.as_ref().is_some_and(|times| times.contains(&time)));
                meetings += 1;
            }
        }
    }
    assert!(meetings > 500, "{meetings}");
}

/// Whether the islands can be shared among two or more still lifes, by trying every way.
fn comes_apart(lab: &Lab, islands: &[Vec<Cell>], parts: &[Vec<Cell>]) -> bool {
    let Some((island, rest)) = islands.split_first() else {
        return parts.len() > 1 && parts.iter().all(|p| lab.step(p, 0).unwrap() == *p);
    };
    (0..=parts.len()).any(|index| {
        let mut parts = parts.to_vec();
        parts.resize(parts.len().max(index + 1), Vec::new());
        parts[index] = united([&parts[index], island]);
        comes_apart(lab, rest, &parts)
    })
}

#[test]
fn a_still_life_is_split_just_when_some_sharing_of_its_islands_is_stable() {
    let rng = &mut fastrand::Rng::with_seed(3);
    // Nothing dies in these rules, so a soup is a still life if none of the births occurs in it.
    let rule = |births: &str| format!("B{births}/S012345678").parse::<Rule>().unwrap();
    let births = [
        "1c", "2a", "2c", "2e", "2i", "2k", "2n", "3c", "3i", "3n", "3q", "3y",
    ];
    let births = births.map(|birth| (birth, Lab::of_lists(&rule(birth)).unwrap()));
    let mut seen = [0; 2];
    for _ in 0..3000 {
        let soup = united((0..rng.u8(5..12)).map(|_| [(rng.i64(0..5), rng.i64(0..5), 1)]));
        let islands = groups(&soup, 1);
        if islands.len() < 2 {
            continue;
        }
        let absent = (births.iter()).filter(|(_, lab)| lab.step(&soup, 0).unwrap() == soup);
        let rule = rule(&String::from_iter(absent.map(|(birth, _)| *birth)));
        let mut catalogue = Catalogue::new(Lab::of_lists(&rule).unwrap());
        let expected = comes_apart(&catalogue.lab, &islands, &[]);
        let whole = object(&mut catalogue, soup.clone(), 0);
        let parts = catalogue.names_in(&whole).unwrap().len();
        assert_eq!(parts > 1, expected, "{rule}: {soup:?}");
        seen[usize::from(expected)] += 1;
    }
    assert!(seen.iter().all(|&count| count > 30), "{seen:?}");
}

#[test]
fn an_answer_does_not_depend_on_what_was_asked_before() {
    let mut catalogue = life();
    let mut ask = |limits: Limits| {
        let mut cells = drawn("..O....O.. OO.OOOO.OO ..O....O..");
        catalogue.object(&mut cells, 0, &limits).unwrap().is_some()
    };
    for _ in 0..2 {
        assert!(!ask(Limits::known(14)));
        assert!(!ask(Limits::trial(12, 15, 100)));
        assert!(ask(Limits::known(15)));
    }
}

#[test]
fn a_list_steps_as_a_universe_does() {
    let rng = &mut fastrand::Rng::with_seed(4);
    for text in ["B3/S23", "B1/S0", "B026/S1", "B2/S34H", "345/2/4", "W30"] {
        let rule: Rule = text.parse().unwrap();
        let lab = Lab::of_lists(&rule).unwrap();
        for count in [3, 30, 300, 900] {
            let mut cell = || {
                (
                    rng.i64(-100..100),
                    rng.i64(-4..4),
                    rng.u8(1..rule.states() as u8),
                )
            };
            let mut cells = united((0..count).map(|_| [cell()]));
            let config = crate::Config::default();
            let snapshot = |cells: &[Cell]| {
                crate::Snapshot::from_cells(rule.clone(), &config, cells.iter().copied()).unwrap()
            };
            let expected = snapshot(&cells).advance(5_u8).unwrap();
            cells = lab.advance(&cells, 0, 5).unwrap();
            assert_eq!(snapshot(&cells), expected, "{text}");
            assert_eq!(united([&cells]), cells, "{text}");
        }
    }
}
