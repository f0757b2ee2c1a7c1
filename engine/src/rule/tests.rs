mod families;
mod files;

use std::fs;

use super::*;

const LIFE_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

fn table(states: u16, neighbourhood: &str, symmetry: &str, body: &str) -> String {
    format!(
        "@RULE T\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\n\
         symmetries:{symmetry}\n{body}\n"
    )
}

fn compile(text: &str) -> Result<Rule, RuleError> {
    Rule::from_rule_file(text.as_bytes(), "T.rule")
}

fn next_of(rule: &Rule, cells: [u8; 9]) -> u8 {
    match rule.dynamics() {
        Dynamics::Table(tree) => tree.next(cells),
        Dynamics::Bits { tables, .. } => {
            let index = cells.iter().fold(0, |i, &c| 2 * i + usize::from(c == 1));
            tables[0][index].into()
        }
        _ => panic!("{rule} is neither a table nor plain"),
    }
}

/// The next state of the middle cell of three rows of digits, such as `010 020 000`.
fn next(rule: &Rule, picture: &str) -> u8 {
    let cells: Vec<u8> = picture.split(' ').flat_map(str::bytes).collect();
    next_of(rule, std::array::from_fn(|i| cells[i] - b'0'))
}

#[test]
fn spellings_become_canonical() {
    for (text, canonical) in [
        ("b3s23", "B3/S23"),
        (" S32 / B3 ", "B3/S23"),
        ("23/36", "B36/S23"),
        ("B3/23", "B3/S23"),
        ("B234", "B234/S"),
        ("/", "B/S"),
        ("b2/s34h", "B2/S34H"),
        ("013/2v", "B2/S013V"),
        ("B2nic_S", "B2cin/S"),
        ("B2ceikn/S12", "B2-a/S12"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("B2-3/S", "B23/S"),
        ("B2-aceikn3/S", "B3/S"),
        ("B2/S/3", "/2/3"),
        ("B2/S/C3", "/2/3"),
        ("345/2/4H", "345/2/4H"),
        ("23/3/2", "B3/S23"),
        ("mapAAD//w==", "MAPAAD//w"),
        ("MAPAAD//w/12", "MAPAAD//w/12"),
        ("w110", "W110"),
        ("LIFE", "B3/S23"),
        ("Day & Night", "B3678/S34678"),
        ("Brian's Brain:t8", "/2/3:T8,8"),
        ("wireworld:P0,9", "WireWorld:P0,9"),
        ("B3/S23:T0,0", "B3/S23"),
        ("B2-a2-e/S", "B2-ae/S"),
        ("b2os2m34h", "B2o/S2m34H"),
        ("B2-p3pom/S4-omH", "B2-p3/S4pH"),
        ("g4b2s345", "345/2/4"),
        ("G4/B2/S345H", "345/2/4H"),
        ("23/3history:T9", "LifeHistory:T9,9"),
        ("life history", "LifeHistory"),
        ("b36s23SUPER", "B36/S23Super"),
        ("LifeVInvestigator", "B3/S23VInvestigator"),
        ("tlifeHistory", "B3/S2-i34qHistory"),
        ("MAPAAD//w==Super", "MAPAAD//wSuper"),
        ("b3s23 | HighLife", "B3/S23|B36/S23"),
        ("Life|SeedsHistory", "B3/S23History|B2/SHistory"),
        ("LeapLife", "B2n3/S23-q"),
        ("Phoenix", "B24/S|B35/S"),
        ("Grounded Life", "B35/S23"),
        ("grounded_life history", "B35/S23History"),
        ("Majority", "B45678/S5678"),
        ("Conway", "B3/S23"),
        ("Conway--", "B3/S2-ei3"),
        ("conway--History", "B3/S2-ei3History"),
        ("Conway-History", "LifeHistory"),
        ("Conway++|Conway--", "B3/S234c|B3/S2-ei3"),
        ("Hex Life", "B2o3m56/S2-p4oH"),
        ("hexlife", "B3o/S234-o6H"),
        ("OLIFE", "B2in3/S2-in3"),
        ("Vote 4/5", "B4678/S35678"),
        ("9:43 at Knight:T9", "237/34578/4:T9,9"),
        ("Day &amp; Night", "B3678/S34678"),
        ("jvn-29", "JvN29"),
        ("modJvN-32", "Hutton32"),
        ("PCA_1", "2PCA4,0,4,8,3,1,10,6,7,2,9,5,11,12,13,14,15"),
    ] {
        assert_eq!(rule(text).to_string(), canonical);
        assert_eq!(rule(canonical), rule(text));
    }
}

#[test]
fn a_bad_rule_is_refused_with_the_cause() {
    for (text, cause) in [
        ("B3/S239", "'9'"),
        ("B7/SH", "'7'"),
        ("B1a/S", "'a'"),
        ("B2a/SV", "'a'"),
        ("B3/S2?", "'?'"),
        ("B3/Sé", "'é'"),
        ("B3/B3", "'b'"),
        ("B3/S\x1b[2J", "'\\u{1b}'"),
        ("/2/257", "256"),
        ("MAPAAD", "86, 22 or 6"),
        ("MAPAA*AAA", "'*'"),
        ("W256", "even"),
        ("", "empty"),
        ("B1o/SH", "'o'"),
        ("B9/SHistory", "'9'"),
        ("B03/S23History", "survival on all"),
        ("/2/3Super", "two states"),
        ("W30History", "B/S or MAP"),
        ("B03/S8|B3/S23", "birth on 0"),
        ("B3/S23|B2/S34H", "same states and neighbourhood"),
        ("B3/S23|B2/S|B1/S", "only two"),
        ("B3/S23|", "can alternate"),
        ("2PCA4,1,2", "16 states"),
        ("MyHistory", "MyHistory.rule"),
        ("B3/S23:Q5", "'Q'"),
        ("NoSuchRule", "NoSuchRule.rule"),
        ("hex_life", "unknown rule"),
        ("Conway-", "unknown rule"),
        (&"3".repeat(5000), "longer"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert!(!message.contains('\x1b') && message.len() < 300);
    }
}

#[test]
fn families_that_we_do_not_run_are_refused_by_name() {
    for (text, expected) in [
        ("W31", "odd-numbered Wolfram"),
        ("/02/3", "B0 Generations"),
        ("g3b02s", "B0 Generations"),
        ("none", "display-only"),
        ("3D4,7/5,8", "three-dimensional"),
        ("B2/S13HT", "tripod"),
        ("B3/S23/F0/K1/L2", "BSFKL"),
        ("b3s23f0k1l2", "BSFKL"),
        ("b2-as12d", "deficient"),
        ("b3s23d1-1-1", "extended Generations"),
        ("23/3/0-2-1", "extended Generations"),
        ("W45", "odd-numbered Wolfram"),
        ("B45/S34LHistory", "long-range or non-square History"),
        ("Life 3445History", "long-range or non-square History"),
        ("R2,D0,S0-3,11,B0-5,NN", "deficient"),
        ("B2n3/S23-q/D3-a32n", "deficient"),
        ("B3/S01234a4-a5678/D/NC2", "deficient"),
        ("R2,B4,16,21,S8,10-19,G0-1-1,NM:T40", "extended Generations"),
        ("R1,B3,S2-3,F0,K1,L2", "BSFKL"),
        ("R1,G3,L1,B3,S2-3,RB3,6,RS5,8", "regenerating Generations"),
        ("R2,I5,S2-3,B3,N+", "integer"),
        ("R1,C3,W14584", "long-range or many-state Wolfram"),
        ("B002/M/M/S000011/C4", "cyclic"),
        ("R2,C3,B30,60,M,S20,30", "cyclic"),
        ("B2-ahi8/S14/NC2", "long-range isotropic"),
        ("B2.5-3.5/S1.5-3.5/EM3", "Euclidean"),
        ("B3/S23Symbiosis", "Symbiosis"),
        ("R2,C2,S2,B3DeadlyEnemies", "Deadly Enemies"),
        ("B3/S23Energetic", "Energetic"),
        ("{{{1,2,0},{0,8,0}}}", "turmite"),
    ] {
        let error = text.parse::<Rule>().unwrap_err();
        assert!(
            matches!(error, RuleError::Unsupported { family, .. } if family == expected),
            "{error}"
        );
    }
}

#[test]
fn one_rule_in_several_notations_has_one_table() {
    assert_eq!(rule(LIFE_MAP).dynamics(), Rule::life().dynamics());
    // B0 with S8 runs as its black-white reversal.
    assert_eq!(rule("AntiLife").dynamics(), Rule::life().dynamics());
}

#[test]
fn b0_without_s8_alternates_two_rules() {
    let tables = |text| match rule(text).dynamics() {
        Dynamics::Bits { tables, .. } => **tables,
        _ => panic!("{text} is not plain"),
    };
    let expected = ["B34k5678/S01-c34678", "B367c/S4-k678"].map(|text| tables(text)[0]);
    assert_eq!(tables("B0124-k/S1c25"), expected);
}

#[test]
fn letters_and_suffixes_choose_the_neighbours() {
    assert_eq!(next(&rule("B2a/S"), "110 000 000"), 1);
    assert_eq!(next(&rule("B2a/S"), "101 000 000"), 0);
    assert_eq!(next(&rule("B1/SH"), "100 000 000"), 1);
    assert_eq!(next(&rule("B1/SH"), "001 000 000"), 0);
    assert_eq!(next(&rule("B1/SV"), "111 000 101"), 1);
    let only_the_first_cell = "MAPAAAAAAAAAACAAAAAAAAAAA";
    assert_eq!(next(&rule(only_the_first_cell), "000 000 010"), 1);
    assert_eq!(
        next(&rule(&format!("{only_the_first_cell}/3")), "100 000 000"),
        1
    );
    assert_eq!(next(&rule("W2"), "001 000 000"), 1);
    assert_eq!(next(&rule("W2"), "100 000 000"), 0);
}

#[test]
fn wireworld_follows_its_definition() {
    let wireworld = rule("WireWorld");
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..50_000 {
        let cells = [(); 9].map(|_| rng.u8(..4));
        let heads = cells.iter().filter(|&&c| c == 1).count();
        let wire = if matches!(heads, 1 | 2) { 1 } else { 3 };
        assert_eq!(
            next_of(&wireworld, cells),
            [0, 2, 3, wire][cells[4] as usize]
        );
    }
}

#[test]
fn the_first_match_wins_and_a_repeated_variable_is_bound() {
    let body = "var a={1,2}\nvar b={a}\n0,2,0,2,0,3\n0,a,0,a,0,a\n0,a,0,b,0,3 # the rest\n100002";
    let rule = compile(&table(4, "vonNeumann", "none", body)).unwrap();
    assert_eq!(next(&rule, "020 000 020"), 3);
    assert_eq!(next(&rule, "010 000 010"), 1);
    assert_eq!(next(&rule, "010 000 020"), 3);
    assert_eq!(next(&rule, "000 010 000"), 2);
    assert_eq!(next(&rule, "010 020 000"), 2, "no match: the cell stays");
}

#[test]
fn a_symmetry_matches_as_many_arrangements_as_it_has_images() {
    for (neighbourhood, line, symmetries) in [
        (
            "vonNeumann",
            "012001",
            "none 1 reflect_horizontal 2 rotate4 4 rotate4reflect 8",
        ),
        (
            "Moore",
            "0120000001",
            "rotate4 4 rotate8 8 rotate8reflect 16 permute 56",
        ),
        (
            "hexagonal",
            "01200001",
            "rotate2 2 rotate3 3 rotate6reflect 12 permute 30",
        ),
        ("oneDimensional", "0121", "none 1 reflect 2 permute 2"),
    ] {
        for pair in symmetries.split(' ').collect::<Vec<_>>().chunks(2) {
            let rule = compile(&table(3, neighbourhood, pair[0], line)).unwrap();
            let births = (0..81).filter(|i| {
                let mut cells = [0; 9];
                (cells[i / 9], cells[i % 9]) = (1, 2);
                cells[4] == 0 && next_of(&rule, cells) == 1
            });
            assert_eq!(
                births.count().to_string(),
                pair[1],
                "{neighbourhood} {pair:?}"
            );
        }
    }
}

/// Every cell takes the state of the one to its north.
const FALL: &str = "@RULE Fall\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n\
    1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 4\n4 5 5\n5 6 7\n";

#[test]
fn a_tree_keeps_only_the_cells_that_matter() {
    let rule = compile(FALL).unwrap();
    assert_eq!(next(&rule, "010 000 000"), 1);
    assert_eq!(next(&rule, "101 111 111"), 0);
    let Dynamics::Table(transitions) = rule.dynamics() else {
        panic!("not a table")
    };
    assert!(matches!(&**transitions, Transitions::Tree(tree) if tree.layers().len() == 1));
}

#[test]
fn a_file_reads_the_same_in_any_encoding() {
    let clean = compile(FALL).unwrap();
    let marked = format!("\u{feff}\n{FALL}");
    for text in [marked.replace('\n', " \r\n"), FALL.replace('\n', "\r")] {
        assert_eq!(compile(&text).unwrap(), clean);
    }
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Rule::from_rule_file(&utf16, "T.rule").unwrap(), clean);
}

#[test]
fn colours_come_singly_or_as_a_gradient() {
    let body = "@COLORS\n0 0 200 100 0 0 blue to red\n3 7 8 9 grey\n9 1 1 1\nnonsense";
    let rule = compile(&table(4, "Moore", "none", body)).unwrap();
    let expected = [
        None,
        Some([0, 0, 200]),
        Some([50, 0, 100]),
        Some([7, 8, 9]),
        None,
    ];
    assert_eq!([0, 1, 2, 3, 9].map(|state| rule.color(state)), expected);
}

#[test]
fn a_bad_file_is_refused_with_the_line_and_the_cause() {
    let with = |body| table(3, "vonNeumann", "none", body);
    for (text, expected) in [
        ("<html>".into(), "line 1: not a rule file"),
        ("@RULE ../T".into(), "cannot be the name"),
        ("@RULE T\n@COLORS".into(), "no @TABLE or @TREE"),
        (
            table(300, "Moore", "none", ""),
            "line 3: the number of states",
        ),
        (table(3, "Margolus", "none", ""), "line 4: neighborhood"),
        (
            table(3, "Moore", "rotate3", ""),
            "line 5: Moore has no symmetry",
        ),
        (with("0,1,0,0,1"), "line 6: a vonNeumann transition has 6"),
        (with("0,1,0,0,0,3"), "line 6: there is no state 3"),
        (with("0,x,0,0,0,1"), "line 6: \"x\" is neither"),
        (with("var a={}"), "line 6: a variable needs states"),
        (
            with("var a={1,2}\n0,1,0,0,0,a"),
            "line 7: the output variable",
        ),
        (with("000001"), "empty space"),
        (
            FALL.replace("3 2 2", "3 2 7"),
            "line 10: 7 is not an earlier node",
        ),
        (FALL.replace("1 1 1", "1 1"), "line 7: a node is"),
        (FALL.replace("5 6 7\n", ""), "num_nodes is 9"),
    ] {
        let message = compile(&text).unwrap_err().to_string();
        assert!(
            message.starts_with("T.rule, ") && message.contains(expected),
            "{message}"
        );
    }
}

#[test]
fn a_table_that_expands_past_the_limit_is_refused() {
    let all: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let body = format!(
        "var a={{{}}}\nvar b={{a}}\nvar c={{a}}\nvar d={{a}}\n1,a,a,b,b,c,c,d,d,2",
        all.join(",")
    );
    let error = compile(&table(256, "Moore", "rotate8", &body)).unwrap_err();
    assert!(error.to_string().contains("too large"), "{error}");
}

#[test]
fn a_table_too_tangled_for_a_tree_still_runs() {
    // A cell becomes the lowest state that two opposite neighbours share.
    let all: Vec<String> = (0..200).map(|state| state.to_string()).collect();
    let mut body = format!("var a={{{}}}\n", all.join(","));
    body.extend("bcdefg".chars().map(|name| format!("var {name}={{a}}\n")));
    body.extend(
        all[1..]
            .iter()
            .map(|s| format!("a,{s},b,c,d,{s},e,f,g,{s}\n")),
    );
    let rule = compile(&table(200, "Moore", "rotate8", &body)).unwrap();
    assert!(matches!(rule.dynamics(), Dynamics::Table(t) if matches!(**t, Transitions::List(_))));
    assert_eq!(next(&rule, "570 090 075"), 5);
    assert_eq!(next(&rule, "570 090 076"), 7);
    assert_eq!(next(&rule, "570 090 016"), 9);
}

#[test]
fn the_given_folders_come_first_and_a_name_cannot_leave_them() {
    let root = tempfile::tempdir().unwrap();
    let dirs = ["icons", "rules"].map(|name| root.path().join(name));
    dirs.iter().for_each(|dir| fs::create_dir(dir).unwrap());
    fs::write(dirs[0].join("WireWorld.rule"), "@RULE WireWorld\n@ICONS").unwrap();
    fs::write(dirs[1].join("WireWorld.rule"), FALL).unwrap();
    fs::write(root.path().join("Outside.rule"), FALL).unwrap();

    let found = Rule::find("WireWorld:T5", &dirs).unwrap();
    assert_eq!(
        (found.states(), found.to_string()),
        (2, "WireWorld:T5,5".into())
    );
    assert_eq!(Rule::find("wireworld", &dirs).unwrap().states(), 2);
    assert_eq!(Rule::find("WireWorld", &dirs[..1]).unwrap().states(), 4);
    assert!(Rule::find("Outside", &[root.path().into()]).is_ok());
    assert!(Rule::find("../Outside", &dirs).is_err());
    assert!(Rule::find(root.path().join("Outside").to_str().unwrap(), &dirs).is_err());
}
