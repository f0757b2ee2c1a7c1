//! Where rule files are found, and what they say besides their transitions.

use std::path::Path;

use tempfile::TempDir;

use super::*;

/// A cell is born beside exactly one other, and none dies.
const GROW: &str = "n_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,1\n";

fn grow(name: &str) -> String {
    format!("@RULE {name}\n@TABLE\n{GROW}")
}

fn grows(rule: &Rule) -> bool {
    let lone = ["010 000 000", "000 100 000", "000 001 000", "000 000 010"];
    lone.iter().all(|picture| next(rule, picture) == 1) && next(rule, "010 100 000") == 0
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn find(text: &str, dir: &Path) -> Rule {
    Rule::find(text, &[dir.into()]).unwrap()
}

#[test]
fn a_table_may_be_as_untidy_as_golly_allows() {
    let settings = "n_states:2\nneighborhood:vonNeumann\n";
    for body in [
        format!("{settings}symmetries:none\n0,1,0,0,0,1\nsymmetries:rotate4"),
        format!("{settings}symmetries:rotate4\nneighborhood:vonNeumann\n0,1,0,0,0,1;"),
        format!("{settings}symmetries:rotate4\n010001; the only line"),
        format!("{settings}symmetries:rotate4\n0,1,0,0,0,1 note: a birth"),
    ] {
        let text = format!("@RULE T\n@TABLE is below, and was written by hand.\n@TABLE\n{body}");
        assert!(grows(&compile(&text).unwrap()), "{body}");
    }
}

#[test]
fn a_table_cannot_change_its_neighbourhood_below_a_transition() {
    let moore = "0,1,0,0,0,0,0,0,0,1";
    let von_neumann = "0,1,0,0,0,1";
    for (first, transition, second, last) in [
        ("Moore", moore, "vonNeumann", "1,0,0,0,0,0"),
        ("vonNeumann", von_neumann, "Moore", moore),
        ("hexagonal", "01000001", "oneDimensional", ""),
    ] {
        let body = format!("{transition}\nneighborhood:{second}\n{last}");
        let error = compile(&table(2, first, "none", &body)).unwrap_err();
        let wanted =
            format!("line 7: the neighborhood changes to {second}, but the transition on line 6");
        assert!(error.to_string().contains(&wanted), "{error}");
    }
    let body = format!("var a={{0,1}}\nneighborhood:vonNeumann\n{von_neumann}");
    assert!(grows(
        &compile(&table(2, "Moore", "rotate4", &body)).unwrap()
    ));
}

#[test]
fn old_table_and_tree_files_load_and_name_their_own_lines() {
    let tree = FALL.split_once("@TREE\n").unwrap().1;
    let root = folder(&[
        ("OldGrow.table", GROW),
        ("OldGrow.rule", "@RULE OldGrow\n@COLORS\n1 9 8 7"),
        ("OldFall.tree", tree),
        ("Bad.table", &format!("{GROW}0,1")),
    ]);
    let old = find("OldGrow", root.path());
    assert!(grows(&old) && grows(&compile(old.source().unwrap()).unwrap()));
    assert_eq!(old.color(1), Some([9, 8, 7]));
    assert_eq!(next(&find("OldFall", root.path()), "010 000 000"), 1);
    let error = Rule::find("Bad", &[root.path().into()]).unwrap_err();
    assert!(error.to_string().contains("Bad.table, line 5"), "{error}");
}

#[test]
fn a_rule_is_found_above_the_pattern_and_beside_its_collection() {
    let root = folder(&[
        ("Patterns/a/b/p.rle", ""),
        ("Patterns/a/Above.rule", &grow("Above")),
        ("Patterns/Far.rule", &grow("Far")),
        ("Rules/Beside.rule", &grow("Beside")),
    ]);
    let dirs = Rule::dirs_for(Some(&root.path().join("Patterns/a/b")), &[]);
    let found = ["Above", "Beside", "Far"].map(|name| Rule::find(name, &dirs).is_ok());
    assert_eq!(found, [true, true, false]);
}

#[test]
fn a_given_folder_comes_after_the_patterns_own_and_before_the_one_above() {
    let root = folder(&[("a/p.rle", "")]);
    let (own, given) = (root.path().join("a"), root.path().join("given"));
    let dirs = Rule::dirs_for(Some(&own), std::slice::from_ref(&given));
    assert_eq!(dirs, [own, given, root.path().canonicalize().unwrap()]);
}

#[test]
fn a_later_name_or_notation_never_hides_a_file() {
    for name in [
        "LeapLife",
        "LifeSuper",
        "LifeHistory",
        "JvN29",
        "g4b2s345",
        "PCA_1",
        "Conway--",
        "Majority",
        "2diagonal",
    ] {
        let root = folder(&[(&format!("{name}.rule"), &grow(name))]);
        let found = find(name, root.path());
        assert!(found.source().is_some() && grows(&found), "{name}");
    }
}

#[test]
fn a_file_that_is_exactly_life_history_runs_on_bit_planes() {
    let mut text = String::from(
        "@RULE LifeHistory\n@COLORS\n1 1 2 3\n@TABLE\nn_states:7\nneighborhood:Moore\n\
         symmetries:permute\nvar on={1,3,5}\nvar plain={0,2}\nvar marked={3,5}\n",
    );
    for name in "abcdefgh".chars() {
        text +=
            &format!("var {name}={{0,1,2,3,4,5,6}}\nvar l{name}={{on}}\nvar d{name}={{0,2,4,6}}\n");
    }
    text += "1,6,b,c,d,e,f,g,h,2\nmarked,6,b,c,d,e,f,g,h,4\n\
        plain,la,lb,lc,dd,de,df,dg,dh,1\n4,la,lb,lc,dd,de,df,dg,dh,3\non,la,lb,c,dd,de,df,dg,dh,on\n\
        1,a,b,c,d,e,f,g,h,2\nmarked,a,b,c,d,e,f,g,h,4\n";
    let found = |text: &str| find("LifeHistory", folder(&[("LifeHistory.rule", text)]).path());
    assert_eq!(found(&text), rule("LifeHistory"));
    assert_eq!(found(&text).color(1), Some([1, 2, 3]));
    assert_eq!(found(&text.replace("marked,6,", "3,6,")).variant(), None);
}

#[test]
fn a_slash_in_a_name_is_an_underscore_in_its_file() {
    let root = folder(&[
        ("Grow_fast.rule", &grow("Grow/fast")),
        (
            "B3_S23.rule",
            "@RULE B3/S23\n@COLORS\n0 9 9 9\n@NAMES\n1 on",
        ),
    ]);
    assert_eq!(
        find("Grow/fast:T9", root.path()).to_string(),
        "Grow/fast:T9,9"
    );
    let life = find("Life", root.path());
    assert_eq!(
        (life.color(0), life.state_name(1)),
        (Some([9; 3]), Some("on"))
    );
    assert_eq!(life, Rule::life());
}

#[test]
fn a_shared_file_gives_what_a_rule_lacks() {
    let root = folder(&[
        ("Ant-a-b.rule", &(grow("Ant-a-b") + "@COLORS\n1 1 1 1")),
        (
            "Ant-a-shared.rule",
            "@RULE x\n@COLORS\n1 2 2 2\n@NAMES\n1 ant\n@ICONS\ncircles",
        ),
    ]);
    let ant = find("Ant-a-b", root.path());
    assert_eq!(
        (ant.color(1), ant.state_name(1)),
        (Some([1; 3]), Some("ant"))
    );
    assert!(ant.icon(1, 15).is_some());
}

#[test]
fn the_block_with_the_rules_name_beats_a_file_but_not_a_notation() {
    let root = folder(&[("Grow.rule", FALL)]);
    let blocks = [
        grow("Other"),
        grow("Grow"),
        grow("B3/S23"),
        grow("Bad") + "x",
    ]
    .join("\r\n");
    let find = |text| Rule::find_embedded(text, &blocks, "p.rle", 10, &[root.path().into()]);
    let own = find("Grow:P9").unwrap();
    assert!(grows(&own) && own.is_embedded() && own.grid().is_some());
    assert_eq!(own.source().unwrap().trim_end(), grow("Grow").trim_end());
    assert_eq!(find("B3/S23").unwrap(), Rule::life());
    assert!(!find("WireWorld").unwrap().is_embedded());
    assert!(
        find("Bad")
            .unwrap_err()
            .to_string()
            .starts_with("p.rle, line 37")
    );
}

#[test]
fn names_and_gradients_are_read_as_golly_reads_them() {
    let body = "@NAMES\n0 empty space\n2\twire #2\x1b\n9 none\n@COLORS\n0 0 0 1 3 255";
    let rule = compile(&table(4, "hexagonal", "none", body)).unwrap();
    let names = [0, 1, 2, 9].map(|state| rule.state_name(state));
    assert_eq!(
        names,
        [Some("empty space"), None, Some("wire #2\\u{1b}"), None]
    );
    assert_eq!(rule.color(2), Some([1, 2, 128]));
    assert_eq!(rule.lattice(), Lattice::Hexagonal);
}

#[test]
fn icons_repeat_and_take_the_states_colour_if_they_are_grey() {
    let xpm = |side: usize, icons: usize, color: &str| {
        let rows = (0..icons * side).map(|y| format!("\"{:.<side$}\"\n", "A".repeat(y / side + 1)));
        let header = format!("\"{side} {} 2 1\"", icons * side);
        format!("XPM\n/* a remark */\n{header}\n\". c #000000\"\n\"A c {color}\"\n")
            + &rows.collect::<String>()
    };
    let broken = xpm(31, 1, "#FFFFFF").replace("31 31", "31 62");
    let body = format!(
        "@ICONS\n{}{}{broken}",
        xpm(15, 1, "#FF0000"),
        xpm(7, 2, "#808080808080")
    );
    let rule = compile(&table(4, "Moore", "none", &body)).unwrap();
    let top = |state, side| {
        let icon = rule.icon(state, side).unwrap();
        (
            icon.side(),
            [0, 1, 99].map(|x| icon.pixel(x, 0, [0, 255, 100])),
        )
    };
    let dim = Some([0, 128, 50]);
    assert_eq!(top(1, 4), (7, [dim, None, None]));
    assert_eq!(top(3, 14), (7, [dim, dim, None]));
    assert_eq!(top(3, 64), (15, [Some([255, 0, 0]), None, None]));
    assert_eq!(rule.icon(0, 7), None);
}
