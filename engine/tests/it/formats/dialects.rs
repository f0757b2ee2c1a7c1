//! dblife, Xlife, the odd corners of RLE, and lines that might be cells.

use std::fs;

use hashlife_engine::{Format, Pattern, ReadOptions};

use super::{GLIDER, after, cells, open, picture, read, refused, warned};

#[test]
fn dblife_has_counts() {
    let dot = open("! dot and blinker\n12.O\n.\n.\nOOO");
    let rows = picture(&dot.universe.snapshot());
    assert_eq!(dot.format, Format::Dblife);
    assert_eq!(
        rows,
        "............o ............. ............. ooo.........."
    );
    assert_eq!(
        picture(&read("! two blinkers\n3O12.3O")),
        "ooo............ooo"
    );
    assert_eq!(
        cells(&read("! moved\n5k10h@!\n11.2O")),
        [(11, 1, 1), (12, 1, 1)]
    );
    refused("! cut\n.O\n3", "line 3: found the end of the file");
    refused("! long\n99999999999O", "line 2: a run is longer");
}

#[test]
fn old_marks_for_a_live_cell_are_read_as_in_golly() {
    for text in [
        "opo!",
        "x = 3, y = 1\nopo!",
        "x = 3, y = 1\nqwy!",
        "xyz!",
        "#M\nx2z!",
        "@@@",
        "!a\n@@@\n",
    ] {
        assert_eq!(picture(&read(text)), "ooo", "{text}");
    }
    assert_eq!(picture(&read("b2z$2o$bo!")), ".oo oo. .o.");
    assert_eq!(picture(&read(".@.\n..@\n@@@")), GLIDER);
}

#[test]
fn a_word_after_hash_r_is_a_comment_unless_it_is_a_rule() {
    let text = "#R Hello\nx = 3, y = 1\n3o!";
    assert_eq!(warned(text, "#R is a comment").rule().to_string(), "B3/S23");
    assert_eq!(open(text).metadata.comments, ["Hello"]);
    assert_eq!(
        read("#R HighLife\nx = 1, y = 1\no!").rule().to_string(),
        "B36/S23"
    );
    refused("#R B3/S239\nx = 3, y = 1\n3o!", "line 1");
}

#[test]
fn a_line_that_might_be_cells_is_read_or_warned_of() {
    warned(".O.\nx = 3, y = 1\n3o!", "line 1: this looks like cells");
    warned(
        "x = 3, y = 1\n3o!\nthanks\n.O.O",
        "line 4: this looks like cells",
    );
    warned("1 2 3\n4 5\n", "line 1: this looks like cells");
    warned(
        "[code]\n.O\n[/code]\nand\nOO.",
        "line 5: this looks like cells",
    );
    assert_eq!(picture(&read("#MCell 4.00\n#L .A$2.\nA$3A\nAda")), GLIDER);
}

#[test]
fn xlife_has_four_kinds_of_section() {
    for text in [
        "#R 1 0\n0 0\n1 1\n-1 2\n0 2\n1 2",
        "#A\n1 0\n2 1\n#R 0 2\n0 0\n1 0\n2 0",
        "#D\n1 0\n1 1\n-2 1\n1 0\n1 0",
        "#P\n *\n  *\n***",
        "#M x = 3 y = 3 rule = 23/3\nbo$2b\no$3o!\nby Bob",
    ] {
        let glider = open(text);
        assert_eq!(glider.format, Format::Xlife, "{text}");
        assert_eq!(
            cells(&glider.universe.snapshot()),
            cells(&read("bo$2bo$3o!")),
            "{text}"
        );
    }
}

#[test]
fn a_blank_line_is_a_row_in_xlife_but_not_in_life_105() {
    for text in ["#P\n**\n\n**", "#C two\n#P 3 4\n**\n \n**\n\n"] {
        let pattern = open(text);
        assert_eq!(picture(&pattern.universe.snapshot()), "oo .. oo", "{text}");
        assert_eq!((pattern.format, pattern.warnings.len()), (Format::Xlife, 0));
    }
    let placed = warned("#P 3 4\n*\n\n\n*", "Golly would skip");
    assert_eq!(cells(&placed), [(3, 4, 1), (3, 7, 1)]);
    for text in ["#Life 1.05\n#P\n**\n\n**", "#P 0 0\n\n**\n\n**\n\n"] {
        assert_eq!(picture(&read(text)), "oo oo", "{text}");
    }
}

#[test]
fn an_xlife_block_is_drawn_where_and_how_it_is_included() {
    let bars = "#I :bar 0 0\n#I :bar 10 0\n#B bar\n#P\n***\n#E";
    assert_eq!(picture(&read(bars)), "ooo.......ooo");
    let dot = |includes: &str| cells(&read(format!("{includes}\n#B dot\n#R\n2 1\n#E")));
    assert_eq!(dot("#I :dot 10 20 1"), [(9, 22, 1)]);
    assert_eq!(dot("#I :dot 0 0 -1"), [(1, -2, 1)]);
    assert_eq!(dot("#I :dot 0 0 1 -1"), [(1, 2, 1)]);
    assert_eq!(
        dot("#I :inner 100 0 1\n#B inner\n#I :dot 10 0 0 -1\n#E"),
        [(101, 12, 1)]
    );
    assert!(warned("#B bar\n#P\n***\n#E", "all the cells are in blocks").is_empty());
}

#[test]
fn an_xlife_picture_turns_about_the_row_above_it() {
    let mirrored = "#I :cap\n#I :cap 0 0 0 -1\n#B cap\n#P\n***\n.*\n#E";
    assert_eq!(picture(&read(mirrored)), ".o. ooo ... ooo .o.");
    assert_eq!(cells(&read("#I :dot 3 4\n#B dot\n#P\n*\n#E")), [(3, 4, 1)]);
}

#[test]
fn an_xlife_delay_runs_what_is_there_before_the_block_is_added() {
    let pair = open("#I :bar\n#I :bar 10 0 0 1 3\n#B bar\n#P -1 0\n***\n#E");
    assert_eq!(pair.universe.generation().to_string(), "0");
    assert_eq!(
        picture(&after(pair, 0)),
        "o........... o........ooo o..........."
    );
}

#[test]
fn xlife_includes_files_from_beside_it_and_from_nowhere_else() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("inner");
    fs::create_dir(&inner).unwrap();
    fs::write(folder.path().join("above.life"), "#P\n*").unwrap();
    fs::write(inner.join("parts.life"), "#P\n*\n#B two\n#P\n**\n#E").unwrap();
    fs::write(inner.join("bad.l"), "#P\n?").unwrap();
    let open = |text: &str| {
        fs::write(inner.join("main.life"), text).unwrap();
        match Pattern::open(inner.join("main.life"), &ReadOptions::default()) {
            Ok(pattern) => picture(&pattern.universe.snapshot()),
            Err(error) => error.to_string(),
        }
    };
    assert_eq!(open("#I parts\n#I parts:two 3 0"), "o..oo");
    let above = folder.path().join("above.life").display().to_string();
    // With no drive, whose colon would start a block's name.
    let absolute = format!("#I {}", above.rsplit(':').next().unwrap());
    for (text, wanted) in [
        ("#I ../above", "only a file beside"),
        (&absolute, "only a file beside"),
        ("#I above", "no such file beside"),
        (
            "#C\n#I parts:three",
            "main.life: line 2: parts has no block \"three\"",
        ),
        ("#I bad", "bad.l: line 2: found '?'"),
        ("#I main", "does a block include itself"),
    ] {
        assert!(open(text).contains(wanted), "{}", open(text));
    }
    refused("#I parts 0 0", "only a file beside");
}

#[test]
fn includes_that_multiply_without_end_are_refused() {
    let blocks = (0..60).map(|n| format!("#B {n}\n#I :{0}\n#I :{0} 1 1\n#E\n", n + 1));
    refused(
        format!("#I :0\n{}#B 60\n0 0\n#E", String::from_iter(blocks)),
        "131072 includes",
    );
    refused(
        "#I :a 0 0 0 1 999999\n#B a\n0 0\n#E",
        "generations of delay",
    );
}
