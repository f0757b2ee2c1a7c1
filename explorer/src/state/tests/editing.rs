use hashlife_engine::BigUint;

use super::*;

#[test]
fn a_click_toggles_a_drag_draws_and_a_right_drag_erases() {
    let mut replay = Replay::empty();
    assert_eq!(replay.click((2, 1)).cells(), "2,1 o");
    assert_eq!(replay.click((2, 1)).cells(), "empty");
    assert_eq!(
        replay
            .click((0, 0))
            .drag(Button::Left, &[(0, 0), (5, 0)])
            .cells(),
        "0,0 oooooo"
    );
    assert_eq!(
        replay.drag(Button::Right, &[(1, 0), (3, 0)]).cells(),
        "0,0 o...oo"
    );
}

#[test]
fn a_fast_stroke_has_no_gaps_and_is_undone_as_one() {
    let mut replay = Replay::empty();
    replay.drag(Button::Left, &[(0, 0), (6, 2), (6, -1)]);
    assert_eq!(replay.cells(), "0,-1 ......o oo....o ..ooo.o .....oo");
    assert_eq!(replay.keys("ctrl+z").cells(), "empty");
    assert!(!replay.explorer.is_unsaved());
}

#[test]
fn a_drag_pans_when_cells_are_too_small_to_draw() {
    let mut replay = Replay::new(GLIDER);
    let before = (replay.keys("1").cells(), replay.explorer.camera().visible());
    replay.drag(Button::Left, &[(0, 0), (40, 0)]);
    assert_eq!(replay.cells(), before.0);
    assert_eq!(replay.explorer.camera().visible().x, before.1.x - 40);
}

#[test]
fn a_click_that_is_too_far_out_to_draw_says_so() {
    let mut replay = Replay::new(GLIDER);
    assert!(
        replay
            .keys("1")
            .click((9, 9))
            .notice()
            .starts_with("Zoom in")
    );
    assert!(!replay.explorer.is_unsaved());
}

#[test]
fn drawing_works_during_a_run() {
    let mut replay = Replay::new("2o$2o!");
    replay
        .keys("enter")
        .frames(3)
        .drag(Button::Left, &[(5, 0), (7, 0)])
        .frames(1);
    assert_eq!(
        (replay.cells().as_str(), replay.generation().as_str()),
        ("0,-1 ......o oo....o oo....o", "4")
    );
}

#[test]
fn strokes_and_fills_stop_at_the_edge_of_a_grid() {
    let mut replay = Replay::empty();
    replay.keys("ctrl+n").answer("4x2");
    assert_eq!(replay.explorer.snapshot().rule().to_string(), "B3/S23:T4,2");
    assert_eq!(
        replay.drag(Button::Left, &[(-9, 0), (9, 0)]).cells(),
        "-2,0 oooo"
    );
    assert_eq!(
        replay.keys("shift+r").answer("100%").cells(),
        "-2,-1 oooo oooo"
    );
    replay
        .keys("ctrl+delete s")
        .drag(Button::Left, &[(0, 0), (9, 9)]);
    assert_eq!(replay.keys("r").cells(), "0,0 oo");
}

#[test]
fn the_new_universe_form_takes_defaults_edges_and_a_rule() {
    let mut replay = Replay::new(GLIDER);
    assert_eq!(replay.keys("ctrl+n enter").cells(), "empty");
    assert_eq!(replay.explorer.snapshot().rule().to_string(), "B3/S23");
    replay.keys("ctrl+n 9 tab d tab").answer("HighLife");
    assert_eq!(
        replay.explorer.snapshot().rule().to_string(),
        "B36/S23:P9,9"
    );
    assert!(
        replay
            .keys("ctrl+n")
            .answer("0x5")
            .dialog()
            .contains("a width and a height")
    );
}

#[test]
fn the_pen_draws_any_state_of_the_rule() {
    let mut replay = Replay::empty();
    replay
        .keys("u")
        .answer("WireWorld")
        .click((0, 0))
        .keys(".")
        .click((1, 0))
        .keys(". . .")
        .click((2, 0));
    assert_eq!(replay.cells(), "0,0 o23");
    assert_eq!(
        replay
            .keys("ctrl+delete u")
            .answer("Life")
            .click((0, 0))
            .cells(),
        "0,0 o"
    );
}

#[test]
fn a_bad_rule_is_refused_in_its_form_and_changes_nothing() {
    let mut replay = Replay::new(GLIDER);
    assert!(replay.keys("u").answer("B3/S239").dialog().contains('9'));
    assert_eq!(
        replay.keys("escape").explorer.snapshot().rule().to_string(),
        "B3/S23"
    );
    assert!(!replay.explorer.is_unsaved());
}

#[test]
fn a_selection_is_rotated_flipped_cropped_deleted_and_carried() {
    let mut replay = Replay::new("4o$o!");
    assert_eq!(replay.keys("ctrl+a >").cells(), "1,-1 oo .o .o .o");
    assert_eq!(replay.keys("> > >").cells(), "0,0 oooo o...");
    assert_eq!(replay.keys("x y").cells(), "0,0 ...o oooo");
    assert_eq!(
        replay
            .keys("s")
            .drag(Button::Left, &[(1, 1), (3, 4)])
            .cells(),
        "2,3 ...o oooo"
    );
    replay.keys("escape").drag(Button::Left, &[(5, 4), (4, 3)]);
    assert_eq!(replay.keys("delete").cells(), "2,4 oo");
    assert_eq!(replay.keys("ctrl+z shift+delete").cells(), "4,3 .o oo");
}

#[test]
fn a_paste_follows_the_mouse_turns_and_lands_on_a_click() {
    let mut replay = Replay::new("3o!");
    assert_eq!(
        replay
            .keys("ctrl+a ctrl+x ctrl+v >")
            .point_at((7, 7))
            .cells(),
        "empty"
    );
    assert_eq!(
        replay.explorer.floating().unwrap().1,
        Rect::new(7, 6, 1u32, 3u32)
    );
    assert_eq!(replay.click((4, 2)).cells(), "4,1 o o o");
    assert!(replay.keys("ctrl+v escape").explorer.floating().is_none());
}

#[test]
fn the_clipboard_carries_rle_out_and_any_format_in() {
    let mut replay = Replay::new(GLIDER);
    assert!(
        replay
            .keys("ctrl+a ctrl+c")
            .clipboard
            .text
            .ends_with("rule = B3/S23\nbo$2bo$3o!\n")
    );
    for text in [
        GLIDER,
        ".O.\n..O\nOOO\n",
        "1a2b2a3b3a1b3a2b3a3",
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    ] {
        replay.clipboard.text = text.into();
        assert_eq!(
            replay.keys("ctrl+delete ctrl+v").click((1, 1)).cells(),
            "0,0 .o. ..o ooo",
            "{text}"
        );
    }
    replay.clipboard.text = "<html>not a pattern</html>".into();
    assert!(replay.keys("ctrl+v").explorer.notice().unwrap().is_error);
    assert!(replay.explorer.floating().is_none());
}

#[test]
fn a_selection_of_any_size_is_turned_and_pasted_on_the_tree() {
    let mut replay = Replay::new("breeder");
    replay.keys("g").answer("2^40");
    let before = replay.explorer.snapshot().clone();
    assert!(*before.population() > BigUint::from(10u32).pow(12));
    assert!(
        !replay
            .keys("ctrl+a x")
            .explorer
            .snapshot()
            .same_cells(&before)
    );
    assert!(replay.keys("x").explorer.snapshot().same_cells(&before));
    assert_eq!(
        replay
            .keys("ctrl+x ctrl+v enter")
            .explorer
            .snapshot()
            .population(),
        before.population()
    );
}
