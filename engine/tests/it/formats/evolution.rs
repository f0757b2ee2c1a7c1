//! A saved file evolves as the pattern would have, or the save is refused.

use std::collections::BTreeMap;

use fastrand::Rng;
use hashlife_engine::{
    BigUint, Budget, Config, Format, FormatError, Metadata, Pattern, ReadOptions, Rule, Snapshot,
    Universe,
};

use super::{cells, corner, open, open_with, read, under, written};

const FORMATS: [Format; 7] = [
    Format::Rle,
    Format::Macrocell,
    Format::Plaintext,
    Format::Life105,
    Format::Life106,
    Format::Apgcode,
    Format::Coordinates,
];

const CRITTERS: &str = "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0";
const BILLIARDS: &str = "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15";

const RULES: [&str; 18] = [
    "B3/S23",
    "B34/S34",
    "B2/S34H",
    "W30",
    "B026/S1",
    "B01245/S0125",
    "B0123478/S01234678",
    "B3/S23|B2/S",
    "/2/3",
    "345/2/4",
    "LifeHistory",
    "WireWorld",
    "R2,C0,S5-9,B6-8",
    "R1,C0,S2-3,B0,2",
    "R1,C0,S3-5,B3-4,NL",
    "B45/S34L",
    BILLIARDS,
    CRITTERS,
];

const GRIDS: [&str; 12] = [
    "",
    "",
    ":P16,16",
    ":P15,0",
    ":P0,16",
    ":T16,14",
    ":T15,13",
    ":T16,0",
    ":T16+3,14",
    ":K16*,14",
    ":C16,14",
    ":S15",
];

const GENERATIONS_COMPARED: usize = 16;

/// A few cells somewhere within 6 of the origin, which every grid above holds. Without a grid they
/// may be far away.
fn random_pattern(random: &mut Rng, rule: Rule, config: &Config) -> Snapshot {
    let highest = *random.choice(&[1, rule.states() - 1]).unwrap() as u8;
    let width = random.i64(2..=8);
    let height = random.i64(2..=8);
    let mut soup = BTreeMap::new();
    for _ in 0..width * height / 2 + 1 {
        let place = (random.i64(0..width), random.i64(0..height));
        soup.insert(place, random.u8(1..=highest));
    }
    let far = *random.choice(&[0, 1 << 40]).unwrap() * i64::from(rule.grid().is_none());
    let left = far + random.i64(-6..=6 - width);
    let top = random.i64(-6..=6 - height);
    let place = |((x, y), state)| (left + x, top + y, state);
    let pattern = Snapshot::from_cells(rule, config, soup.into_iter().map(place));
    pattern.unwrap().with_generation(random.u32(..4))
}

/// The pattern and the generations after it.
fn future(pattern: &Snapshot) -> Vec<Snapshot> {
    let mut universe = Universe::from_snapshot(pattern, pattern.config()).unwrap();
    let step = |_| {
        let now = universe.snapshot();
        universe.advance(1_u8).unwrap();
        now
    };
    (0..GENERATIONS_COMPARED).map(step).collect()
}

#[track_caller]
fn assert_evolves_alike(original: &Snapshot, back: &Snapshot, case: &str) {
    assert_eq!(back.rule(), original.rule(), "{case}");
    let dx = corner(back).0 - corner(original).0;
    let dy = corner(back).1 - corner(original).1;
    let is_torus = original.rule().to_string().contains(":T");
    for (time, (own, read)) in future(original).iter().zip(future(back)).enumerate() {
        assert_eq!(read.population(), own.population(), "{case}");
        // Moved on a torus, the same cells cross the edges elsewhere.
        if time == 0 || !is_torus {
            let moved = cells(own)
                .into_iter()
                .map(|(x, y, state)| (x + dx, y + dy, state));
            assert_eq!(cells(&read), Vec::from_iter(moved), "{case}");
        }
    }
}

/// For the code of an object, which may show another phase or orientation.
#[track_caller]
fn assert_same_object(original: &Snapshot, back: &Snapshot, case: &str) {
    let code = |pattern: &Snapshot| {
        let identity = pattern.identify(&Default::default(), &Default::default());
        let identity = identity.unwrap();
        assert_eq!(identity.since(), Some(pattern.generation()), "{case}");
        identity.apgcode
    };
    assert_eq!(code(back), code(original), "{case}");
}

#[test]
fn a_saved_file_evolves_as_the_pattern_would_have_or_the_save_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let config = Config::default().budget(&Budget::default()).threads(1);
    let mut random = Rng::with_seed(6);
    let mut saved = 0;
    let mut refused = 0;
    for (name, grid) in RULES.iter().flat_map(|name| GRIDS.map(|grid| (name, grid))) {
        // Some families run on few grids, and Larger than Life gives a strip a bounded length.
        let rule = format!("{name}{grid}").parse::<Rule>().ok();
        let Some(rule) = rule.filter(|rule| rule.to_string().ends_with(grid)) else {
            continue;
        };
        let original = random_pattern(&mut random, rule.clone(), &config);
        for format in FORMATS {
            let case = format!("{format} of {}", written(&original, Format::Rle));
            let path = folder.path().join(format!("saved.{format}"));
            match original.save(&path, None, &Metadata::default()) {
                Ok(()) => saved += 1,
                Err(error @ FormatError::Unwritable { .. }) => {
                    assert!(!matches!(format, Format::Rle | Format::Macrocell), "{case}");
                    assert!(error.to_string().contains("; use RLE"), "{error}");
                    refused += 1;
                    continue;
                }
                Err(error) => panic!("{error}: {case}"),
            }
            let mut options = ReadOptions::default();
            options.config = config.clone();
            if matches!(format, Format::Apgcode | Format::Coordinates) {
                options.rule = Some(rule.clone());
            }
            let back = Pattern::open(&path, &options)
                .expect(&case)
                .universe
                .snapshot();
            let text = std::fs::read_to_string(&path).unwrap();
            if format == Format::Apgcode && !text.contains("xp0_") {
                assert_same_object(&original, &back, &case);
            } else {
                assert_evolves_alike(&original, &back, &case);
            }
        }
    }
    assert!(saved > 800 && refused > 200, "{saved} and {refused}");
}

fn at(place: &str, generation: u32, rule: &str, cells: &str) -> Snapshot {
    read(format!(
        "#CXRLE Pos={place} Gen={generation}\nx = 0, y = 0, rule = {rule}\n{cells}"
    ))
}

#[test]
fn a_margin_keeps_blocks_and_triangles_as_they_lie() {
    for (place, rule, rows, code) in [
        ("-3,4", BILLIARDS, ".OO\n.O.\n", "1a2b1a3b2a2\n"),
        ("-3,5", BILLIARDS, "...\n.OO\n.O.\n", "2a2b2a3b3a2\n"),
        ("-3,5", "B45/S34L", "OO\nO.\n", "1a1b1a2b2a1\n"),
        ("-4,5", "B45/S34L", ".OO\n.O.\n", "1a2b1a3b2a2\n"),
    ] {
        let pattern = at(place, 0, rule, "2o$o!");
        let plaintext = written(&pattern, Format::Plaintext);
        assert_eq!(plaintext, format!("!Rule: {rule}\n{rows}"));
        assert_eq!(written(&pattern, Format::Coordinates), code);
    }
}

#[test]
fn a_format_is_not_refused_where_nothing_that_matters_is_lost() {
    for (place, generation, rule) in [
        ("5,5", 7, "B3/S23"),
        ("5,5", 8, "B026/S1"),
        ("5,5", 7, "B3/S23:T40,40"),
        ("-1,-1", 0, "B3/S23:P40,40"),
        ("-1,99", 0, "B3/S23:P40,0"),
    ] {
        let pattern = at(place, generation, rule, "2o$o!");
        let back = open(written(&pattern, Format::Plaintext));
        assert_evolves_alike(&pattern, &back.universe.snapshot(), rule);
    }
}

#[test]
fn the_code_of_an_object_is_written_only_if_it_is_that_object_on_the_grid() {
    let block = at("5,5", 0, "B3/S23:P40,40", "2o$2o!");
    assert_eq!(written(&block, Format::Apgcode), "xs4_33\n");
    // Its code, xs6_696, stands upright, and is too tall for this grid.
    let rule = "B3/S23:P10,3";
    let beehive = at("-2,-1", 0, rule, "b2o$o2bo$b2o!");
    let back = open_with(written(&beehive, Format::Apgcode), &under(rule));
    assert_evolves_alike(&beehive, &back.universe.snapshot(), rule);
}

#[test]
fn a_format_that_the_rule_does_not_suit_is_refused_before_a_run() {
    use Format::{Apgcode, Coordinates, Life105, Life106, Plaintext, Rle};
    for (rule, generations, format, cause) in [
        ("/2/3", Some(9_u8), Plaintext, Some("3 states")),
        ("LifeHistory", None, Coordinates, Some("7 states")),
        ("WireWorld", Some(9), Life106, Some("4 states")),
        ("B026/S1", Some(8), Life105, Some("odd generation")),
        (BILLIARDS, Some(8), Plaintext, Some("odd generation")),
        ("B3/S23:P40,40", Some(9), Plaintext, Some("place")),
        ("/2/3", Some(0), Plaintext, None),
        ("/2/3", Some(9), Rle, None),
        ("LifeInvestigator", Some(9), Plaintext, None),
        ("B026/S1", Some(9), Life105, None),
        ("B026/S1", None, Life105, None),
        ("B026/S1", Some(8), Apgcode, None),
        ("B3/S23:P40,40", Some(9), Life105, None),
        ("B3/S23:T40,40", Some(9), Plaintext, None),
    ] {
        let generations = generations.map(BigUint::from);
        let checked = at("0,0", 1, rule, "2o!").check_format_for_run(format, generations.as_ref());
        let refusal = checked.err().map(|error| error.to_string());
        assert_eq!(refusal.is_some(), cause.is_some(), "{rule}: {refusal:?}");
        assert!(
            refusal
                .unwrap_or_default()
                .contains(cause.unwrap_or_default())
        );
    }
}
