//! Several patterns in one stream.

use hashlife_engine::{Pattern, Patterns, ReadOptions};

use super::{cells, open, picture, refused, warned};

const FILES: [&str; 9] = [
    "x = 1, y = 1\no!\n",
    "#CXRLE Pos=5,6 Gen=7\n#N Two\n#C a note\nx = 2, y = 1, rule = B36/S23\n2o!\nby Bob\n",
    "#N Three\nx = 3, y = 1\n2o!\n#C [[ PASTE o! 2 0 ]]\n\n",
    "[M2]\n#R B2/S\n****$\n4 1 0 0 0\n",
    "!Name: Five\n!a note\nOOOOO\n",
    "!Name: Six\n.#.\n#.#\n###\n",
    "#Life 1.05\n#R 23/36\n#P 1 1\n******\n",
    "#Life 1.06\n1 2\n3 4\n",
    "#MCell 4.00\n#GAME Generations\n#RULE /2/3\n#L AB\n",
];

fn all(text: &str) -> Vec<Pattern> {
    let patterns = Patterns::from_bytes(text.as_bytes(), "test", &ReadOptions::default());
    let unwrap = |read: Result<_, _>| read.unwrap_or_else(|error| panic!("{error} in {text}"));
    patterns.unwrap().map(unwrap).collect()
}

fn facts(pattern: &Pattern) -> String {
    let snapshot = pattern.universe.snapshot();
    let (rule, generation) = (snapshot.rule(), snapshot.generation());
    let (format, warnings, name) = (pattern.format, &pattern.warnings, &pattern.metadata.name);
    format!(
        "{format} {rule} {generation} {name:?} {warnings:?} {:?}",
        cells(&snapshot)
    )
}

#[test]
fn any_two_files_joined_read_as_each_does_alone() {
    for first in FILES {
        for second in FILES {
            let joined = all(&format!("{first}{second}"));
            let alone = [first, second].map(|text| facts(&open(text)));
            assert_eq!(
                Vec::from_iter(joined.iter().map(facts)),
                alone,
                "{first}{second}"
            );
        }
    }
}

#[test]
fn lists_of_codes_and_of_bare_rle_are_several_patterns_too() {
    let pictures = |text| Vec::from_iter(all(text).iter().map(|p| picture(&p.universe.snapshot())));
    assert_eq!(
        pictures("xp2_7\n\nxs4_33\n# a note\nxp2_111"),
        ["o o o", "oo oo", "ooo"]
    );
    assert_eq!(pictures("3o!\n2o$2o!\no$o!"), ["ooo", "oo oo", "o o"]);
    assert_eq!(pictures("x = 1, y = 1\no!x = 2, y = 1\n2o!"), ["o", "oo"]);
    assert_eq!(
        pictures("[code]3o![/code] or\n[code]\nx = 1, y = 1\no![/code]"),
        ["ooo", "o"]
    );
    assert_eq!(
        pictures("x = 1, y = 1\no!\nx = 3 is too wide.\nWow!"),
        ["o"]
    );
}

#[test]
fn each_line_of_a_list_of_smallest_ships_is_a_pattern() {
    let text = "# The smallest ships\n5, B3/S23, 1, 1, 4, bo$2bo$3o!\n\n\
        3,B2ce3i/S23,2,-1,13,obo$bo!\r\n4;B2/S;1;0;1;b2o$o2bo!\n\
        3, R2,C2,S2,4,B3,7, 0, 0, 2, 3o!\n2\t/2/3\t1\t0\t1\tAB$AB!";
    let ships = all(text);
    let found = ships.iter().map(|ship| {
        let cells = ship.universe.snapshot();
        format!("{} {} {:?}", cells.rule(), picture(&cells), ship.warnings)
    });
    assert_eq!(
        Vec::from_iter(found),
        [
            "B3/S23 .o. ..o ooo []",
            "B2ce3i/S23 o.o .o. []",
            "B2/S .oo. o..o []",
            "R2,C0,S2,4,B3,7 ooo []",
            "/2/3 o2 o2 []",
        ]
    );
    let glider = "5, B3/S23, 1, 1, 4, bo$2bo$3o!\n";
    assert_eq!(
        open(glider).metadata.comments,
        ["Listed with 5 cells and the velocity (1, 1)c/4"]
    );
    refused(
        "5, B3/S23, 1, 1, 4, bo$2b",
        "line 1: the cells have no final !",
    );
    refused(
        format!("n/a, B3/S23, 1, 1, 4, 3o!\n{glider}"),
        "line 1: expected a population",
    );
    refused("5, B3/S29, 1, 1, 4, bo$2bo$3o!", "line 1: bad rule");
    warned(
        format!("{glider}5, B3/S23, 1, 1"),
        "line 2: this looks like cells",
    );
}

#[test]
fn the_first_is_taken_with_a_warning_and_a_flaw_in_a_later_one_has_its_own_line() {
    let text = "x = 1, y = 1\no!\nx = 1, y = 1\n?!\nx = 1, y = 1\no!";
    assert_eq!(picture(&warned(text, "only the first")), "o");
    let patterns = Patterns::from_bytes(text.as_bytes(), "test", &ReadOptions::default());
    let [Ok(_), Err(error)] = &Vec::from_iter(patterns.unwrap())[..] else {
        panic!()
    };
    assert!(error.to_string().starts_with("test: line 4"), "{error}");
}
