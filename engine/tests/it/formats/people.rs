//! Files as people have them.

use hashlife_engine::{BigUint, Format, Pattern, ReadOptions};

use super::{GLIDER, cells, corner, open, picture, read, refused, written};

/// One glider in every format, at the origin, under HighLife where the format names a rule.
const CLEAN: [(Format, &str); 10] = [
    (
        Format::Rle,
        "#N Glider\nx = 3, y = 3, rule = B36/S23\nbo$2b\no$3o!\n",
    ),
    (
        Format::Macrocell,
        "[M2] (x)\n#R B36/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    ),
    (
        Format::Plaintext,
        "!Name: Glider\n!Rule: B36/S23\n.O.\n..O\nOOO\n",
    ),
    (
        Format::Life105,
        "#Life 1.05\n#R 23/36\n#P 0 0\n.*\n..*\n***\n",
    ),
    (
        Format::Life106,
        "#Life 1.06\n#R 23/36\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    ),
    (
        Format::MCell,
        "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#L .A$2.\n#L A$3A\n",
    ),
    (Format::Dblife, "! Glider\n!Rule: B36/S23\n.O\n2.O\n3O\n"),
    (
        Format::Xlife,
        "#r 23/36\n#I :top 1 0\n#R 0 3\n0 0\n1 0\n2 0\n#B top\n#P\n*\n.*\n#E\n",
    ),
    (Format::Apgcode, "xq4_456\n"),
    (Format::Coordinates, "1a2b2a3b3a1b3a2b3a3\n"),
];

fn each_line(text: &str, before: &str, after: &str) -> String {
    text.lines()
        .map(|line| format!("{before}{line}{after}\n"))
        .collect()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

fn as_people_have_it(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let texts = [
        text.trim_end().to_owned(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', "\r\r\n"),
        format!("\n \n{text}\n\n"),
        text.replace(' ', "\u{a0}"),
        text.replace(' ', "\t"),
        format!("{text}\x1a"),
        format!("{text}\0"),
        each_line(text, "", " \t"),
        each_line(text, "    ", ""),
        each_line(text, "\t", ""),
        each_line(text, "\u{a0}\u{a0}", "\u{200b}"),
        each_line(text, "> > ", ""),
        format!("My first ship, 2024\n\n{text}"),
        format!(
            "Look!\n[code]\n{}[/code]\nWhat do you think?",
            each_line(text, "  ", "")
        ),
        format!(
            "One\nTwo\nThree\nFour\nFive\n[CODE]{}[/CODE] nice",
            text.trim_end()
        ),
        format!("Code: Select all\n```text\n{text}```\nBob\n"),
        marked.clone(),
    ];
    let wide = [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ];
    texts
        .into_iter()
        .map(String::into_bytes)
        .chain(wide)
        .collect()
}

#[test]
fn every_format_reads_the_same_however_it_was_saved_or_pasted() {
    for (format, text) in CLEAN {
        let clean = read(text);
        assert_eq!(
            (picture(&clean), corner(&clean)),
            (GLIDER.into(), (0, 0)),
            "{format}"
        );
        let has_rule = !matches!(format, Format::Apgcode | Format::Coordinates);
        assert_eq!(
            clean.rule().to_string(),
            if has_rule { "B36/S23" } else { "B3/S23" }
        );
        for variant in as_people_have_it(text) {
            let pattern = open(&variant);
            let snapshot = pattern.universe.snapshot();
            assert_eq!(pattern.warnings, [""; 0]);
            assert_eq!(
                (pattern.format, cells(&snapshot), snapshot.rule()),
                (format, cells(&clean), clean.rule()),
                "{:?}",
                String::from_utf8_lossy(&variant)
            );
        }
    }
}

#[test]
fn rle_headers_read_in_any_case_spacing_and_order() {
    for header in [
        "x=3, y=3, rule=B36/S23\n",
        "\n\nX = 3 , Y = 3 , Rule = b36/s23 \n",
        "x=3,y=3,rule=23/36\n",
        "x\t=\t3 y = 3 rule = B36/S23,\n",
        "rule = B36/S23, x = 3, y = 3\n",
        "x = 3, y = 3\nrule = B36/S23\n",
        "x = 1, y = 1, rule = HighLife, skip = 10\n",
        "x = 3, y = 3, rule = B36/S23 ",
        "Code: Select allx = 3, y = 3, rule = B36/S23\n",
        "x = 3, y = 3, rule = B36/S23\n#C a late comment\n\n",
        "#r 23/36\nx = 3, y = 3\n",
        "#Life 1.05\n#R 23/36\nx = 3, y = 3\n",
        "#P 5 5\n#R -22 -57\nx = 3, y = 3, rule = B36/S23\n",
        "#r\u{a0}23/36\nx = 3, y = 3\n",
        "rule\u{a0}=\u{a0}B36/S23\u{a0}x = 3, y = 3\n",
        "***\nboo\nx = 3, y = 3, rule = B36/S23\n",
    ] {
        let pattern = open(format!("{header}bo$2bo$3o!"));
        let glider = pattern.universe.snapshot();
        let found = (
            pattern.format,
            picture(&glider),
            corner(&glider),
            glider.rule().to_string(),
        );
        assert_eq!(
            found,
            (Format::Rle, GLIDER.into(), (0, 0), "B36/S23".into()),
            "{header:?}"
        );
    }
    for (name, rule) in [
        ("Grounded Life", "B35/S23"),
        ("Conway--", "B3/S2-ei3"),
        ("Rule 1246", "B456/S12L"),
        ("9:43 at Knight", "237/34578/4"),
    ] {
        let named = read(format!("x = 1, y = 1, rule = {name}\no!"));
        assert_eq!(named.rule().to_string(), rule);
    }
    let spaced = read("x = 1, y = 1, rule = Day & Night\no!");
    assert_eq!(spaced.rule().to_string(), "B3678/S34678");
}

#[test]
fn rle_needs_neither_its_header_nor_its_final_mark() {
    for text in [
        "bo$2bo$3o!",
        "bo$2bo$3o",
        "x = 1, y = 1\nbo$2bo$3o",
        ".A$2.A$3A!",
        "X = 3, Y = 3, RULE = B3/S23\nBO$2BO$3O!",
        "bo$2bo$3o! x = 1, y = 1",
        "bo\n$2bo$3o!",
    ] {
        let glider = read(text);
        assert_eq!(
            (picture(&glider), glider.rule().to_string()),
            (GLIDER.into(), "B3/S23".into())
        );
    }
}

#[test]
fn rle_with_no_final_mark_must_reach_the_size_in_its_header() {
    for (text, wanted) in [
        (
            "x = 3, y = 3\nbo$2bo\n\n",
            "line 2: the cells end with no ! after 2 of the header's 3 rows",
        ),
        (
            "x = 3, y = 3\nbo$\n2bo$",
            "line 3: the cells end with no ! after 2 of",
        ),
        ("[code]\nx = 3, y = 3\nbo$2b[/code]", "cut short"),
        (
            "x = 3, y = 900, rule = /2/3\nA800$B",
            "801 of the header's 900 rows",
        ),
        ("x = 39, y = 1\n8ob5o3b3o", "20 of the header's 39 columns"),
        (
            "#M x = 3 y = 3\nbo$2bo\n",
            "line 2: the cells end with no ! after 2 of",
        ),
        (
            "#M x = 3 y = 3\nbo$\n#P\n*",
            "line 2: the cells end with no ! after 1 of",
        ),
    ] {
        refused(text, wanted);
    }
    for text in [
        "x = 3, y = 3\nbo$2bo$3o",
        "x = 9, y = 5\nbo$2bo$3o3$",
        "x = 9, y = 9\nbo$2bo$3o!",
        "#M x = 3 y = 3\nbo$2bo$3o",
    ] {
        assert_eq!(picture(&read(text)), GLIDER, "{text}");
    }
}

#[test]
fn padded_and_empty_rows_are_ordinary() {
    assert_eq!(
        picture(&read("x = 5, y = 3\nbo3b$5b$\n3o2b!")),
        ".o. ... ooo"
    );
    assert_eq!(picture(&read("!Name: gap\nOO\n\nOO\n")), "oo .. oo");
}

#[test]
fn a_run_may_be_split_across_lines() {
    for text in [
        "x = 12, y = 1\n1\n2o!",
        "x = 12, y = 1\n  1 \r\n  2\r\n  o!",
    ] {
        assert_eq!(picture(&read(text)), "o".repeat(12));
    }
    assert_eq!(
        cells(&read("x = 2, y = 1, rule = //256\n2y\nO!")),
        [(0, 0, 255), (1, 0, 255)]
    );
}

#[test]
fn text_after_the_final_mark_is_comment() {
    let pattern = open("x = 3, y = 3\nbo$2bo$3o!\nfound by Bob, 2 boats");
    assert_eq!(picture(&pattern.universe.snapshot()), GLIDER);
    assert_eq!(pattern.metadata.comments, ["found by Bob, 2 boats"]);
}

#[test]
fn an_empty_universe_runs_and_saves() {
    let mut empty = open("x = 0, y = 0, rule = B3/S23\n!").universe;
    empty.advance(5u8).unwrap();
    for format in [
        Format::Rle,
        Format::Macrocell,
        Format::Plaintext,
        Format::Life105,
        Format::Life106,
    ] {
        assert!(
            read(written(&empty.snapshot(), format)).is_empty(),
            "{format}"
        );
    }
}

#[test]
fn position_and_generation_are_read_below_other_comments() {
    let pattern =
        open("#N Glider\n#CXRLE Pos=-7,9 Gen=1000000000000000000000\nx = 3, y = 3\nbo$2bo$3o!");
    let glider = pattern.universe.snapshot();
    assert_eq!(
        (corner(&glider), glider.generation()),
        ((-7, 9), &BigUint::from(10u8).pow(21))
    );
    assert_eq!(
        (
            pattern.metadata.name.as_deref(),
            pattern.metadata.comments.len()
        ),
        (Some("Glider"), 0)
    );
    let loose = read("#cxrle gen = 1,024, pos = -7, 9\nx = 1, y = 1\no!");
    assert_eq!(
        (corner(&loose), loose.generation()),
        ((-7, 9), &1024u32.into())
    );
}

#[test]
fn a_life_history_glider_leaves_a_trail() {
    let mut universe = open("x = 3, y = 3, rule = LifeHistory\n.A$2.A$3A!").universe;
    universe.advance(4u8).unwrap();
    assert_eq!(picture(&universe.snapshot()), ".2.. 22o. 222o .ooo");
}

#[test]
fn a_comment_in_an_old_code_page_loses_only_its_accents() {
    let name = |bytes: &[u8]| {
        open([b"#N ", bytes, b"\nbo$2bo$3o!"].concat())
            .metadata
            .name
            .unwrap()
    };
    assert_eq!(name("Voilà".as_bytes()), "Voilà");
    assert_eq!(
        name(b"G\xf6del, \xe9t\xe9"),
        "G\u{fffd}del, \u{fffd}t\u{fffd}"
    );
    assert!(name(b"\xbb\xac\xcf\xe8\xbb\xfa x").ends_with(" x"));
    assert_eq!(name(b"a\x1b[2Jb\x07"), "a [2Jb");
}

#[test]
fn what_is_not_a_pattern_is_named_for_what_it_is() {
    refused(
        "<!DOCTYPE html>\n<html><body>\nx = 3, y = 3\nbo$2bo$3o!</body></html>",
        "HTML",
    );
    refused("", "empty");
    refused(" \n\n", "empty");
    refused("#C only words\n", "no cells");
    refused(
        "Dear Bob,\nhow are you?\nFine, I hope.\nAs for me\n...\nYours\n",
        "line 1: not a pattern",
    );
    refused(b"\x7fELF\x02\x01\x01\0\0\0", "binary");
    refused(
        utf16("3o!", u16::to_le_bytes),
        "UTF-16 with no byte-order mark",
    );
    refused(b"\x89PNG\r\n", "PNG");
    refused("@RULE Mine\n@TABLE\n", "rule file");
}

#[test]
fn a_flaw_is_reported_with_its_line_and_cause() {
    refused(
        "#C\r\nx = 3, y = 3, rule = B3/S239\r\nbo$2bo$3o!",
        "test: line 2: ",
    );
    refused("x = 3, y = 3, rule = B3/S239\nbo$2bo$3o!", "9");
    refused(
        "x = 3, y = 3, rule = R501,C0,M1,S34..58,B34..45,NM\no!",
        "the range must be from 1 to 500",
    );
    refused("x = 3, y = 3\rbo$\r2b?$3o!", "line 3: found '?'");
    refused("b?$2bo$\n3o!", "line 1: found '?'");
    refused("x = 3, y = 3\nbo$2bo$3o\nfound by Bob", "line 3: found 'f'");
    refused("x = 3, y = 3\nbo$2bB!", "line 2: a cell is in state 2");
    refused("x = 3, y = 3\nbo$2bo$3", "cut short");
    refused("x = 3, y = 3\n", "cut short");
    refused(
        "x: 3, y: 3, rule: B2/S\nbo$2bo$3o!",
        "line 1: this seems to name a rule",
    );
    refused("#CXRLE Pos=1\nx = 1, y = 1\no!", "line 1: Pos");
    refused("#CXRLE Gen=-1\nx = 1, y = 1\no!", "negative");
    refused(".O?\n..O\nOOO", "line 1: found '?'");
}

#[test]
fn the_callers_rule_overrides_the_files_or_stands_in_for_it() {
    let rule = |text: &str, options: &ReadOptions| {
        Pattern::from_bytes(text.as_bytes(), "test", options)
            .unwrap()
            .universe
            .rule()
            .to_string()
    };
    let mut options = ReadOptions::default();
    options.default_rule = Some("B2/S".parse().unwrap());
    assert_eq!(rule("3o!", &options), "B2/S");
    assert_eq!(rule("x = 3, y = 1, rule = B3/S23\n3o!", &options), "B3/S23");
    options.rule = Some("B36/S23".parse().unwrap());
    assert_eq!(
        rule("x = 3, y = 1, rule = Missing\n3o!", &options),
        "B36/S23"
    );
}

#[test]
fn no_damage_to_a_file_makes_a_reader_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let alphabet = b"0123456789 \n\r$!#.*obABXpy-=,:_[]>\xc2\xa0\0";
    for (_, text) in CLEAN {
        for _ in 0..400 {
            let mut bytes = text.as_bytes().to_vec();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                bytes.splice(
                    at..at + random.usize(..2),
                    [*random.choice(alphabet).unwrap()],
                );
            }
            bytes.truncate(random.usize(1..2 * bytes.len()));
            match Pattern::from_bytes(&bytes, "test", &ReadOptions::default()) {
                Ok(pattern) => {
                    let snapshot = pattern.universe.snapshot();
                    assert!(read(written(&snapshot, Format::Macrocell)).same_cells(&snapshot));
                }
                Err(error) => assert!(error.to_string().starts_with("test: "), "{error}"),
            }
        }
    }
}

#[test]
fn a_history_pattern_under_its_plain_rule_keeps_its_odd_states() {
    let text = "x = 6, y = 1, rule = LifeHistory\nABCDEF!";
    let plain = super::open_with(text, &super::under("Life"))
        .universe
        .snapshot();
    assert_eq!(
        (picture(&plain), plain.rule().to_string()),
        ("o.o.o".into(), "B3/S23".into())
    );
}
