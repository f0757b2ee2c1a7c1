//! Macrocell files, whole and damaged.

use hashlife_engine::{Format, Pattern, ReadOptions};

use super::{cells, open_with, read, refused, under, warned, written};

#[test]
fn the_south_east_child_of_the_root_starts_at_0_1() {
    assert_eq!(cells(&read("[M2]\n*$\n4 0 0 0 1\n")), [(0, 1, 1)]);
    assert_eq!(
        cells(&read("[M2]\n*$\n4 1 0 0 0\n5 2 0 0 0\n6 3 0 0 0\n")),
        [(-32, -31, 1)]
    );
    for rule in ["/2/3", "WireWorld"] {
        assert_eq!(
            cells(&read(format!("[M2]\n#R {rule}\n1 1 0 0 2\n"))),
            [(-1, 0, 1), (0, 1, 2)]
        );
        let deeper = format!("[M2]\n#R {rule}\n1 1 0 0 2\n2 0 0 0 1\n3 0 0 0 2\n");
        assert_eq!(cells(&read(deeper)), [(2, 3, 1), (3, 4, 2)]);
    }
}

#[test]
fn either_kind_of_file_opens_under_either_kind_of_rule() {
    let pictures = open_with("[M2]\n.*$\n4 0 0 0 1\n", &under("LifeHistory"))
        .universe
        .snapshot();
    assert_eq!(cells(&pictures), [(1, 1, 1)]);
    assert_eq!(cells(&read("[M2]\n1 0 0 0 1\n")), [(0, 1, 1)]);
    refused("[M2]\n1 0 0 0 2\n", "line 2: a cell is in state 2");
}

#[test]
fn a_timeline_opens_at_its_last_root() {
    let text =
        "[M2]\n#G 8\n#FRAMES 2 0 2^3\n*$\n4 1 0 0 0\n#FRAME 0 2\n**$\n4 0 0 0 3\n#FRAME 1 4\n";
    let last = read(text);
    assert_eq!(
        (cells(&last), last.generation()),
        (vec![(0, 1, 1), (1, 1, 1)], &8u8.into())
    );
}

#[test]
fn nodes_that_the_root_does_not_use_are_left_out() {
    let blocks = cells(&read("[M2]\n**$**$\n4 1 0 0 1\n"));
    assert_eq!(blocks.len(), 8);
    for text in [
        "[M2]\n#R B3/S23\n***$\n**$**$\n4 1 0 0 0\n4 2 0 0 2",
        "[M2] (golly 5.1)\n***$\n**$**$\n4 1 0 0 0\n4 2 0 0 2\n",
        "[M2]\n***$\n4 1 0 0 0\n**$**$\n4 3 0 0 3\n",
        "[M2]\n***$\n**$**$\n4 1 0 0 0\n5 3 0 0 0\n4 2 0 0 2\n",
        "[M2]\n**$**$\n***$\n4 1 0 0 1",
    ] {
        assert_eq!(cells(&warned(text, "some nodes unused")), blocks, "{text}");
    }
    refused(
        "[M2] (golly 5.1)\n*$\n4 1 0 0 0\n**$\n4 3 0 0 3\n",
        "cut short",
    );
    refused(
        "[M2]\n*$\n4 1 0 0 0\n5 2 0 0 0\n**$\n4 4 0 0 0\n",
        "cut short",
    );
}

#[test]
fn a_damaged_node_is_reported_with_its_line() {
    refused(
        "[M2]\n*$\n4 2 0 0 0\n",
        "line 3: a node of level 4 holds node 2, which is not above it",
    );
    refused(
        "[M2]\n*$\n5 1 0 0 0\n",
        "line 3: a node of level 5 holds node 1, which is of level 3",
    );
    refused(
        "[M2]\n*$\n4 1 0 0\n5 2 0 0 0\n",
        "line 3: found the end of the line",
    );
    refused("[M2]\n*$\n4 1 0 0 0 0\n", "line 3: found '0'");
    refused("[M2]\n........*$\n4 1 0 0 0\n", "line 2: a leaf is larger");
    refused("[M2]\n$$$$$$$$*$\n4 1 0 0 0\n", "line 2: a leaf is larger");
    refused("[M2]\n0 0 0 0 0\n", "line 2: a node's level");
    refused(
        "[M2]\n99999999999999999999999 0 0 0 0\n",
        "line 2: a node's level",
    );
    refused(
        "[M2]\n*$\n#R B2/S\n4 1 0 0 0\n",
        "line 3: the rule must come before",
    );
}

#[test]
fn a_file_cut_short_is_refused_unless_it_ends_at_a_whole_first_corner() {
    let whole = written(
        &read("#CXRLE Pos=-90,-90\no40bo$70bo80$3o90bo70$2bo150bo!"),
        Format::Macrocell,
    );
    let nodes = whole.find('$').unwrap();
    let mut accepted = 0;
    for cut in nodes + 1..whole.len() - 1 {
        match Pattern::from_bytes(&whole.as_bytes()[..cut], "test", &ReadOptions::default()) {
            Ok(_) => accepted += 1,
            Err(error) => assert!(error.to_string().contains("cut short"), "{error}"),
        }
    }
    // The first corner is whole once at each level from 4 to 7, with or without its line end.
    assert_eq!(accepted, 8);
}
