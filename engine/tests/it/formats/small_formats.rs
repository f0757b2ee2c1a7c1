//! Plaintext, Life 1.05 and 1.06, MCell, apgcodes and the coordinate code.

use std::path::Path;

use hashlife_engine::{Format, Pattern};

use super::{GLIDER, cells, open, open_with, picture, read, refused, under, written};

#[test]
fn plaintext_takes_any_common_mark_for_a_live_cell() {
    for text in [
        "!a\n.O\n..*\nooo\n",
        ".X.\n..X\nXXX",
        " O\n  O\nOOO\n",
        "   *\n    *\n  ***\n",
    ] {
        assert_eq!(picture(&read(text)), GLIDER, "{text:?}");
    }
    refused(". O .\n. . O\n", "line 1: found ' '");
}

#[test]
fn a_picture_may_be_drawn_with_any_two_marks() {
    let pictures = [
        GLIDER,
        ".oo. o..o .oo.",
        "ooo o.. .o.",
        "o.o ... ooo",
        "oo oo",
    ];
    for marks in [
        ",*", ",O", ".#", ".A", ".+", ".0", ".1", ".k", "-O", "-#", "_X", "01", "bo", "□■", "·●",
        ".█", " #", " A",
    ] {
        let [dead, live] = [0, 1].map(|n| marks.chars().nth(n).unwrap().to_string());
        for wanted in pictures {
            let rows = wanted.split(' ');
            let rows = rows.map(|row| row.replace('o', &live).replace('.', &dead) + "\n");
            let rows = String::from_iter(rows);
            // With no dead cell beside them, digits are numbers.
            if !wanted.contains('.') && "01".contains(&live) {
                continue;
            }
            for above in [
                "",
                "!Name: Mine\n",
                "Gun\n",
                "#C a note\n\n",
                "Mine\n======\n",
            ] {
                let text = format!("{above}{rows}");
                let pattern = open(&text);
                assert_eq!(picture(&pattern.universe.snapshot()), wanted, "{text}");
                assert_eq!(pattern.format, Format::Plaintext, "{text}");
                assert_eq!(pattern.warnings, [""; 0], "{text}");
            }
        }
    }
}

#[test]
fn rows_of_other_marks_may_be_ragged_or_mixed_but_not_doubtful() {
    for text in [
        ",*\n,,*\n***",
        ".#\n..#\n###",
        ".A\n..A\nAAA",
        "-O\n--O\nOOO",
        ".A.\n..B\nCCC",
        ".#.\n..+\n#%%",
        "# ---\n# ---\nx = 3, y = 3\nbo$2bo$3o!",
        "1, 2, 3, 4, 5, go!\nx = 3, y = 3\nbo$2bo$3o!",
        "-B-\n--A\nAAA",
        "Ship\n----\n O\n  O\nOOO",
        "\u{a0}O\n\u{a0}\u{a0}O\nOOO",
        "GUN\n.O.\n..O\nOOO",
        "#\n#C a note\n#\n.O.\n..O\nOOO",
        ".A\n$2.A$3A!",
    ] {
        assert_eq!(picture(&read(text)), GLIDER, "{text}");
    }
    assert_eq!(picture(&read("ABBA\n.AB.")), "oooo .oo.");
    assert_eq!(picture(&read("!Rule: /2/3\n.AB\nBA.")), ".o2 2o.");
    refused("!Rule: /2/3\n.AB\nCA.", "line 3: a cell is in state 3");
    refused("..####\n*.#", "line 1: found '#'");
    refused("+O+\n++O\nOOO", "line 1: found '+'");
    refused(".O.\n--O\nOOO", "line 2: found '-'");
    refused("Hello\nWorld", "not a pattern");
    assert_eq!(picture(&read("# ---\n# ---\nxs4_33")), "oo oo");
}

#[test]
fn words_beside_a_picture_never_become_cells() {
    for hive in [".OO.\nO..O\n.OO.\n\n", ".AA.\nA..A\n.AA.\n\n"] {
        for words in ["RWG", "END", "note", "===="] {
            refused(format!("{hive}{words}"), "found '");
        }
    }
    refused("!Rule: /2/4\n.AA.\nA..A\n.AA.\n\nCAB", "found '");
    refused("!Rule: /2/4\n.A.\nA..B\nCCC", "found '");
    refused(".#...\n..#..\n###..\nGlide", "found '");
    refused(".A.\n..A\nAAA\nJ.H.C.", "found '");
    refused("P.S.\n.O..\n..O.\nOOO.", "line 1: ");
    refused(".OO.\nO..O\n.OO.\nENDS", "line 4: found 'E'");
    refused("!Rule: LifeSuper\n.O.\n..O\nOOA", "line 4: found 'A'");
}

#[test]
fn life_105_blocks_may_overlap_and_come_in_any_order() {
    let text = "#Life 1.05\n#N\n#P 10 10\n*\n\n.\n*\n#P -1 -1\n**\n#P 0 -1\n**\n";
    assert_eq!(
        cells(&read(text)),
        [
            (-1, -1, 1),
            (0, -1, 1),
            (1, -1, 1),
            (10, 10, 1),
            (10, 12, 1)
        ]
    );
    assert_eq!(open("#P 1 1\n.*\n").format, Format::Life105);
    refused("#Life 1.05\n#P 1\n*\n", "line 2: expected two numbers");
}

#[test]
fn life_105_is_written_with_survival_first() {
    let text = written(
        &read("#CXRLE Pos=1,1\nx = 1, y = 3, rule = B36/S23\nbo2$o!"),
        Format::Life105,
    );
    assert_eq!(text, "#Life 1.05\n#R 23/36\n#P 1 1\n.*\n.\n*\n");
}

#[test]
fn life_106_needs_no_header_and_takes_repeats() {
    assert_eq!(
        cells(&read("3 -4\n+1,\t2\n3 -4\n")),
        [(3, -4, 1), (1, 2, 1)]
    );
    refused(
        "#Life 1.06\n1 2\n3 4.5\n",
        "line 3: y must be a whole number",
    );
    let far = read(format!("0 0\n0 1{0}\n1 0\n1 1{0}\n", "0".repeat(40)));
    assert_eq!(far.population().to_string(), "4");
    assert_eq!(
        far.bounds().unwrap().height.to_string(),
        format!("1{}1", "0".repeat(39))
    );
}

#[test]
fn mcell_reads_high_states_and_ignores_colours() {
    let generations = read("#MCell 4.00\n#GAME Generations\n#RULE 2/2/200\n#L aAbA1\n#L 2.X\n");
    assert_eq!(cells(&generations), [(0, 0, 25), (1, 0, 49), (14, 0, 24)]);
    assert_eq!(
        picture(&read("#MCell 4.00\n#GAME Life\n#RULE 23/3\n#L ABC\n")),
        "ooo"
    );
}

#[test]
fn an_mcell_game_that_we_do_not_run_is_refused_by_name() {
    refused(
        "#MCell 4.00\n#GAME Cyclic CA\n#RULE 23/3\n#L A\n",
        "line 2: MCell's \"Cyclic CA\"",
    );
    let wires = read("#MCell 4.00\n#GAME Rules table\n#GOLLY WireWorld\n#RULE 1,0\n#L ABC\n");
    assert_eq!((picture(&wires), wires.rule().states()), ("o23".into(), 4));
}

#[test]
fn apgcodes_give_their_objects() {
    assert_eq!(picture(&read("xs6_696")), ".o. o.o o.o .o.");
    assert_eq!(
        cells(&read("XP2_1w1x1y01z2")),
        [(0, 0, 1), (3, 0, 1), (7, 0, 1), (12, 0, 1), (0, 6, 1)]
    );
    assert_eq!(
        picture(&open_with("xq1_03_3", &under("/2/3")).universe.snapshot()),
        "2o 2o"
    );
    refused("xq1_03_3", "state 2");
    refused(
        "yl144_1_16_afb5f3db909e60548f086e22ee3353ac",
        "xs, xp or xq",
    );
    refused("xq4_15-3", "'-'");
    refused("xq4_153 is a glider", "nothing after it");
}

#[test]
fn an_apgcode_is_canonical_for_a_periodic_object_and_literal_for_the_rest() {
    assert_eq!(written(&read("bo$2bo$3o!"), Format::Apgcode), "xq4_153\n");
    // Three cells that only become a block.
    assert_eq!(written(&read("2o$o!"), Format::Apgcode), "xp0_31\n");
    let layers = read("x = 6, y = 2, rule = /8/3\n5.A$B!");
    assert_eq!(written(&layers, Format::Apgcode), "xp0_y11_2\n");
}

#[test]
fn catagolue_numbers_the_layers_of_generations_and_history_in_its_own_way() {
    let ship = read("x = 2, y = 3, rule = 345/2/4\n2A$2B$2C!");
    assert_eq!(written(&ship, Format::Apgcode), "xq1_11_66_22\n");
    let theirs = |code: &str, rule| {
        Pattern::from_bytes(code.as_bytes(), "code", &under(rule)).map(|p| p.universe.snapshot())
    };
    assert_eq!(
        cells(&theirs("xq1_11_66_22", "345/2/4").unwrap()),
        cells(&ship)
    );
    assert!(theirs("xp0_1_1", "345/2/4").is_err());
    assert_eq!(written(&read("b!\n"), Format::Apgcode), "xs0_0\n");

    // 3, 2, 11, 10 and 15, and 16 for a wall; and in 256 states, 1, 1014 and 2.
    for (rule, row, code) in [
        ("LifeHistory", "ABCDE", "xp0_10101_11111_y01_w111"),
        ("LifeHistory", "AF", "xp0_1_1_0_0_01"),
        ("//256", "AByO", "xp0_1_011_01_0_01_01_01_01_01_01"),
    ] {
        let row = read(format!("x = 0, y = 0, rule = {rule}\n{row}!"));
        assert_eq!(written(&row, Format::Apgcode).trim(), code);
        assert_eq!(cells(&theirs(code, rule).unwrap()), cells(&row));
    }
}

#[test]
fn the_coordinate_code_counts_rows_then_columns_from_one() {
    let pair = read("1a2b2a3");
    assert_eq!(cells(&pair), [(1, 0, 1), (2, 1, 1)]);
    assert_eq!(written(&pair, Format::Coordinates), "1a2b2a3\n");
    assert_eq!(cells(&read("1A2B\n2a3b\n")), cells(&pair));
    refused("1a2b0a3", "pair 2 is outside");
    refused("1a2b23", "pair 2 is not a row");
}

#[test]
fn the_coordinate_code_starts_in_the_corner_of_a_grid() {
    let pair = open_with("1a2b10a10", &under("B3/S23:T10,10"))
        .universe
        .snapshot();
    assert_eq!(cells(&pair), [(-4, -5, 1), (4, 4, 1)]);
    assert_eq!(written(&pair, Format::Coordinates), "1a2b10a10\n");
}

#[test]
fn formats_are_named_by_word_or_extension() {
    assert_eq!("Life 1.06".parse::<Format>().unwrap(), Format::Life106);
    assert_eq!(
        Format::Macrocell.to_string().parse::<Format>().unwrap(),
        Format::Macrocell
    );
    assert_eq!(
        Format::from_path(Path::new("a.b/c.MC.gz")),
        Some(Format::Macrocell)
    );
    assert_eq!(Format::from_path(Path::new("c.gz")), None);
    assert!(
        "png"
            .parse::<Format>()
            .unwrap_err()
            .to_string()
            .contains("use rle, mc")
    );
}
