//! The search against a universe, and against `identify`.

mod peers;

use std::collections::BTreeMap;

use super::settle::{Settler, Stop};
use super::*;
use crate::field::Field;
use crate::kernel::BitRule;
use crate::objects::{Area, Cell, ListRule, moved, sort};
use crate::{Config, Control, Error, IdentifyOptions, Kernel, Point, Rule, Snapshot, Universe};

type Counts = BTreeMap<String, u64>;

const GLIDER: &str = ".O. ..O OOO";
const GLIDER_GOING_WEST: &str = ".O. O.. OOO";
const BLOCK: &str = "OO OO";
const SHIP_GOING_EAST: &str = "O..O. ....O O...O .OOOO";

/// Pictures, as rows of `.` and `O` with spaces between, and where their corners go.
fn drawn(pictures: &[(&str, i64, i64)]) -> Vec<Cell> {
    let mut cells = Vec::new();
    for &(picture, left, top) in pictures {
        for (y, row) in (top..).zip(picture.split_whitespace()) {
            let live = (left..).zip(row.bytes()).filter(|&(_, cell)| cell == b'O');
            cells.extend(live.map(|(x, _)| (x, y, 1)));
        }
    }
    sort(&mut cells);
    cells
}

fn counts(list: &str) -> Counts {
    let entries = list.split(", ").filter_map(|entry| entry.split_once(' '));
    (entries.map(|(count, code)| (code.to_owned(), count.parse().unwrap()))).collect()
}

fn counts_of(census: &Census) -> Counts {
    let finds = census.finds().into_iter();
    finds
        .map(|find| (find.apgcode.clone(), find.count))
        .collect()
}

fn search(rule: &str, symmetry: &str) -> Search {
    Search {
        rule: rule.parse().unwrap(),
        symmetry: symmetry.parse().unwrap(),
        seed: "alpha".to_owned(),
        config: Config::default().threads(1),
        ..Search::default()
    }
}

fn settler(rule: &Rule, kernel: Kernel) -> Settler {
    Settler::new(rule, kernel).unwrap()
}

fn snapshot(rule: &Rule, cells: &[Cell], generations: u64) -> Snapshot {
    let mut universe = Universe::new(rule.clone(), &Config::default().threads(1)).unwrap();
    universe
        .set_cells(&Point::default(), cells.iter().copied())
        .unwrap();
    universe.advance(generations).unwrap();
    universe.snapshot()
}

/// The objects and the lifespan, by the field.
fn settled(settler: &mut Settler, cells: &[Cell]) -> Result<(Counts, u64), Stop> {
    settler.settle(cells, 1 << 14, &Control::default())?;
    let mut counts = Counts::new();
    let catalogue = &mut settler.shapes.catalogue;
    for object in &settler.ending {
        for &name in catalogue.names_in(object).unwrap() {
            let apgcode = catalogue.names()[name].apgcode.clone();
            *counts.entry(apgcode).or_default() += 1;
        }
    }
    Ok((counts, settler.lifespan(cells, 0).unwrap() as u64))
}

/// The same by `identify`.
fn identified(rule: &Rule, cells: &[Cell]) -> (Counts, u64) {
    let options = IdentifyOptions {
        config: Config::default().threads(1),
        ..IdentifyOptions::default()
    };
    let identity = snapshot(rule, cells, 0).identify(&options, &Control::default());
    let identity = identity.unwrap();
    let since = identity.since().unwrap().try_into().unwrap();
    let entries = identity.census.into_iter();
    (entries.map(|e| (e.apgcode, e.count)).collect(), since)
}

#[test]
fn the_field_has_the_cells_of_a_universe_on_every_kernel() {
    let rules = [
        ("B3/S23", 1500),
        ("B36/S23", 400),
        ("B3/S2-i34q", 400),
        ("B2/S", 150),
        ("B2/S34H", 100),
        ("B026/S1", 100),
        ("345/2/4", 150),
        ("23/3/7", 200),
    ];
    let rng = &mut fastrand::Rng::with_seed(1);
    let symmetries: Vec<_> = Symmetry::all().collect();
    for (text, most) in rules {
        let rule: Rule = text.parse().unwrap();
        let settlers = Kernel::available()
            .into_iter()
            .map(|kernel| settler(&rule, kernel));
        let mut settlers: Vec<_> = settlers.collect();
        for round in 0..8 {
            let soup = rng.choice(&symmetries).unwrap().soup(&round.to_string());
            let time = rng.i64(1..most);
            let later = snapshot(&rule, &soup, time as u64);
            let expected = later.bounds().map_or(Vec::new(), |bounds| {
                let corner = [&bounds.x, &bounds.y].map(|at| i64::try_from(at).unwrap());
                moved(&later.cells(bounds, usize::MAX).unwrap(), corner.into())
            });
            for settler in &mut settlers {
                let first = settler.cells_at(&soup, 0).ok().unwrap()[0];
                let cells = settler.cells_at(&soup, time).ok().unwrap();
                let cells = moved(&cells, (soup[0].0 - first.0, soup[0].1 - first.1));
                assert!(cells == expected, "{text}, round {round}");
            }
        }
    }
}

#[test]
fn a_survey_of_the_field_finds_the_cells_that_were_put_there() {
    let rng = &mut fastrand::Rng::with_seed(2);
    let rule = ListRule::of(&"23/3/4".parse().unwrap()).unwrap();
    for kernel in Kernel::available() {
        let mut field = Field::new(BitRule::new(&rule.tables, rule.states), kernel);
        let places = (0..40).map(|row| (rng.i64(200..300), 200 + 3 * row, rng.u8(1..4)));
        let cells: Vec<Cell> = places.collect();
        assert!(field.toggle(&cells).is_ok());
        assert_eq!(field.population(), 40);
        for _ in 0..500 {
            let (left, top) = (rng.i64(170..310), 2 * rng.i64(85..165));
            let (right, bottom) = (left + rng.i64(0..80), top + 2 * rng.i64(0..40) + 1);
            let area = Area::around(&[(left, top, 1), (right, bottom, 1)]).unwrap();
            let mut inside = cells.clone();
            inside.retain(|&cell| area.contains(&Area::around(&[cell]).unwrap()));
            assert_eq!(field.is_empty(area), inside.is_empty());
            let mut bounds = Area::around(&inside);
            if let Some(Area { top, bottom, .. }) = &mut bounds {
                (*top, *bottom) = (*top & !1, *bottom | 1);
            }
            let small = bounds.filter(|bounds| bounds.longest_side() <= 50);
            assert_eq!(field.bounds_in(area, 50), small, "{area:?}");
        }
    }
}

#[test]
fn soups_leave_what_identify_finds_and_last_as_long() {
    for (text, symmetry, soups) in [
        ("B3/S23", "C1", 12),
        ("B3/S23", "D8_1", 6),
        ("B3/S2-i34q", "C1", 30),
        ("B3678/S34678", "D2_+1", 8),
        ("B2/S34H", "C1", 10),
        ("B013468/S02", "C1", 6),
        ("23/3/4", "C1", 10),
    ] {
        let Search { rule, symmetry, .. } = search(text, symmetry);
        let mut settler = settler(&rule, Kernel::available()[0]);
        for number in 0..soups {
            let soup = symmetry.soup(&format!("alpha{number}"));
            let expected = Ok(identified(&rule, &soup));
            assert_eq!(settled(&mut settler, &soup), expected, "{text} {number}");
        }
    }
}

#[test]
fn a_steady_population_is_not_an_end() {
    let pentadecathlon = "..O....O.. OO.OOOO.OO ..O....O..";
    let mut cases = Vec::new();
    // Each series runs from a miss, through hits, to a miss on the other side.
    for lane in (-7..=7).step_by(2) {
        cases.push(vec![(GLIDER, 0, 0), (BLOCK, 400 + lane, 400)]);
        cases.push(vec![(GLIDER, 0, 0), (GLIDER_GOING_WEST, 700, lane)]);
        cases.push(vec![(GLIDER, 0, 0), (pentadecathlon, 300 + 2 * lane, 300)]);
        cases.push(vec![(GLIDER, 0, 0), (SHIP_GOING_EAST, -250, 250 + lane)]);
    }
    let mut settler = settler(&Rule::life(), Kernel::available()[0]);
    let mut collisions = 0;
    for case in &cases {
        let expected = identified(&Rule::life(), &drawn(case));
        collisions += usize::from(expected.1 > 900);
        assert_eq!(
            settled(&mut settler, &drawn(case)),
            Ok(expected),
            "{case:?}"
        );
    }
    assert!((12..cases.len()).contains(&collisions), "{collisions}");
}

#[test]
fn a_lifespan_includes_a_spark_that_a_passing_ship_strikes() {
    let pentadecathlon = "..O....O.. OO.OOOO.OO ..O....O..";
    let fly_by = drawn(&[(pentadecathlon, 0, 0), (".O..O O.... O...O OOOO.", 46, -9)]);
    let mut settler = settler(&Rule::life(), Kernel::available()[0]);
    let expected = (counts("1 xp15_4r4z4r4, 1 xq4_6frc"), 96);
    assert_eq!(settled(&mut settler, &fly_by), Ok(expected));
}

#[test]
fn no_source_is_named_for_a_population_that_falls() {
    let mut search = search("23/34/5", "C1");
    search.seed = "a".to_owned();
    let census = search.run(10..11).unwrap();
    assert_eq!(counts_of(&census), counts("1 zz_LINEAR"));
}

#[test]
fn ships_that_fly_together_are_counted_one_by_one() {
    let mut settler = settler(&Rule::life(), Kernel::available()[0]);
    for gap in [5, 12, 19, 21, 30, 40] {
        let convoy = drawn(&[(GLIDER, gap, 0), (GLIDER, 0, gap), (BLOCK, -20, -20)]);
        let expected = (counts("2 xq4_153, 1 xs4_33"), 0);
        assert_eq!(settled(&mut settler, &convoy), Ok(expected), "{gap}");
    }
}

#[test]
fn pseudo_objects_come_apart_and_strict_ones_do_not() {
    // The last two, which Gabriel Nivasch found, need three and four groups at the first split.
    let cases = [
        ("OO.OO OO.OO", 2),
        ("O..O OOOO .... OOOO O..O", 1),
        ("OO.. OO.. ..OO ..OO", 1),
        ("O..O OOOO .... OO.. OO..", 1),
        (
            "......OO ..O.O..O .O.OO.O. .O....OO OO.OO... ...OO.OO OO....O. .O.OO.O. O..O.O.. OO",
            5,
        ),
        (
            "........OO. ...OO.O..O. ...O.OO.O.. ........OO. ...O.OO...O .OOO.OO.OO. \
             O.......O.. .OOO.OO.O.. ...O.O.O...",
            4,
        ),
    ];
    let mut settler = settler(&Rule::life(), Kernel::Portable);
    for (picture, objects) in cases {
        let (counts, since) = settled(&mut settler, &drawn(&[(picture, 0, 0)])).unwrap();
        assert_eq!((counts.values().sum(), since), (objects, 0), "{picture}");
    }
}

#[test]
fn threads_and_shares_do_not_change_a_census() {
    let mut search = search("B3/S23", "C1");
    let whole = search.run(0..400).unwrap();
    search.config = Config::default().threads(3).kernel(Kernel::Avx2);
    let mut sum = search.run(250..400).unwrap();
    sum.merge(&search.run(0..7).unwrap()).unwrap();
    assert_eq!((sum.ranges(), sum.soups()), (&[0..7, 250..400][..], 157));
    search.extend(&mut sum, 0..400, |_, _| ()).unwrap();
    assert_eq!(sum, whole);

    let mut settler = settler(&search.rule, Kernel::available()[0]);
    let lifespan = |soup| settler.lifespan(&search.symmetry.soup(&format!("alpha{soup}")), 0);
    let mut lifespans: Vec<_> = (0..400).filter_map(lifespan).collect();
    lifespans.sort_by_key(|generations| -generations);
    let longest = whole.longest().iter().map(|soup| soup.generations as i64);
    assert_eq!(longest.collect::<Vec<_>>(), lifespans[..10]);
}

#[test]
fn only_other_soups_of_the_same_search_merge() {
    let mut search = search("B3/S23", "C1");
    let before = search.run(5..9).unwrap();
    let mut census = before.clone();
    let overlap = census.merge(&search.run(7..12).unwrap()).unwrap_err();
    assert_eq!(overlap.to_string(), "soups 7 to 8 would be counted twice");
    search.seed = "beta".to_owned();
    let foreign = census.merge(&search.run(9..10).unwrap()).unwrap_err();
    assert_eq!(foreign.to_string(), "the seed is `beta`, and not `alpha`");
    assert_eq!(census, before);
}

#[test]
fn a_cancelled_search_keeps_whole_soups() {
    let (search, control) = (search("B3/S23", "C1"), Control::default());
    let mut census = search.empty_census();
    let outcome = control.scope(|| search.extend(&mut census, 0..1 << 60, |_, _| control.cancel()));
    assert_eq!(outcome, Err(Error::Cancelled.into()));
    assert!(census.soups() > 0);
    assert_eq!(census, search.run(0..census.soups()).unwrap());
}

#[test]
fn a_soup_past_the_limit_is_counted_and_listed() {
    let mut search = search("B3/S23", "C1");
    let longest = search.run(0..30).unwrap().longest()[0];
    search.max_generations = longest.generations - 300;
    let census = search.run(0..30).unwrap();
    assert!(census.unsettled().contains(&longest.soup));
    let finds = census.finds();
    let open = finds.iter().filter(|find| !find.apgcode.starts_with('x'));
    let open: u64 = open.map(|find| find.count).sum();
    assert_eq!(
        (open, census.soups()),
        (census.unsettled().len() as u64, 30)
    );
}

#[test]
fn a_rule_without_ends_is_refused() {
    let refusal = |rule| search(rule, "C1").run(0..1 << 40).unwrap_err().to_string();
    assert!(refusal("B2/S").starts_with("soups explode under B2/S"));
    assert!(refusal("B3/S23:T40,40").contains("unbounded plane"));
}

#[test]
fn a_rule_that_the_field_cannot_run_is_searched_all_the_same() {
    let table = "@RULE Sparse\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n\
                 var a={0,1}\nvar b=a\nvar c=a\nvar d=a\nvar e=a\nvar f=a\nvar g=a\nvar h=a\n\
                 0,1,1,1,0,0,0,0,0,1\n1,1,1,0,0,0,0,0,0,1\n1,a,b,c,d,e,f,g,h,0\n";
    let mut search = search("B3/S2", "C1");
    let expected = search.run(0..12).unwrap();
    search.rule = Rule::from_rule_file(table.as_bytes(), "Sparse.rule").unwrap();
    let census = search.run(0..12).unwrap();
    // Under a table the orientations of an object are told apart.
    let objects = |census: &Census| counts_of(census).values().sum::<u64>();
    assert!(objects(&expected) > 0);
    assert_eq!(objects(&census), objects(&expected));
    assert_eq!(census.longest(), expected.longest());
}

#[test]
fn soups_that_wait_for_a_census_to_be_compared_count_against_the_limit() {
    let mut search = Search::default();
    search.config = Config::default()
        .threads(1)
        .memory(worker::Worker::bytes(&search) + (1 << 20));
    let blinker: Soup = "3o!".parse().unwrap();
    let mut census = search.empty_own_census();
    let last = 1_000_000;
    (search.extend_own(&mut census, last, [blinker.clone()], |_, _| ())).unwrap();
    let before = census.clone();
    let all = std::iter::repeat_n(blinker, last as usize + 1);
    let outcome = search.extend_own(&mut census, 0, all, |_, _| ());
    assert!(matches!(
        outcome,
        Err(SearchError::Engine(crate::Error::OutOfMemory { .. }))
    ));
    assert_eq!(census, before);
}
