//! The menus, the palette, the census, and films of the bookmarks.

use super::*;

#[test]
fn the_menus_hold_every_action_that_the_front_end_has() {
    let mut setup = Setup::new(pattern(GLIDER), "test");
    setup.absent = &[Action::Minimap];
    let mut replay = Replay::of(setup);
    let mut listed = replay.keys("f12").dialog();
    for _ in 1..Group::MENUS.len() {
        listed += &format!(", {}", replay.keys("right").dialog());
    }
    let offered = ACTIONS.iter().filter(|it| it.action != Action::Minimap);
    assert_eq!(
        listed,
        Vec::from_iter(offered.map(|it| it.label)).join(", ")
    );
    assert_eq!(
        replay.keys("left left down down down enter").generation(),
        "1"
    );
    assert_eq!(replay.keys("f12 f12").dialog(), "");
}

#[test]
fn the_palette_finds_a_command_by_any_of_its_words() {
    let mut replay = Replay::new(GLIDER);
    replay.keys("ctrl+p").explorer.type_text("GENER one");
    assert_eq!(replay.dialog(), "Back one generation, One generation");
    assert_eq!(replay.keys("down enter").generation(), "1");
    assert_eq!(replay.keys(": z z z enter").dialog(), "");
    assert!(
        replay.explorer.dialog().is_some(),
        "with nothing found, Enter does nothing"
    );
}

#[test]
fn a_line_of_the_census_goes_to_each_such_object_in_turn() {
    let mut replay = Replay::new("r-pentomino");
    assert!(
        replay
            .keys("i")
            .dialog()
            .starts_with("8 × block, 6 × glider, ")
    );
    replay.keys("down enter");
    assert_eq!(replay.generation(), "1,103");
    let mut visited = Vec::new();
    for number in 1..=7 {
        let area = replay.explorer.selection().unwrap().clone();
        assert!(
            replay
                .notice()
                .starts_with(&format!("Number {} of 6.", (number - 1) % 6 + 1))
        );
        assert_eq!(replay.middle_cell(), crate::rects::middle(&area));
        assert!(replay.keys("i").dialog().contains("xq4_153"));
        visited.push(area);
        replay.keys("shift+j");
    }
    assert_eq!(visited[6], visited[0]);
    assert!((1..6).all(|it| !visited[..it].contains(&visited[it])));
}

#[test]
fn a_bookmark_keeps_its_generation_step_and_angle() {
    let mut replay = Replay::new(GLIDER);
    replay.keys("+ + tab 9 ctrl+b enter ctrl+r - 0 shift+b 1");
    assert_eq!(replay.generation(), "4");
    assert_eq!(replay.explorer.pace().describe(), "4");
    assert_eq!(replay.explorer.camera().angle(), 45.0);
}

#[test]
fn a_film_of_the_bookmarks_meets_the_edits_on_its_way_and_changes_nothing() {
    let mut replay = Replay::new(GLIDER);
    replay.explorer.resize(64, 360);
    replay.keys("ctrl+b enter g").answer("1000");
    replay.keys("ctrl+delete ctrl+b enter ctrl+r shift+f9 enter");
    let frames = replay.files.text("test-film.gif");
    assert!(
        frames.starts_with("0:5 1:5 2:5 ") && frames.contains(":5 1000:0 1001:0"),
        "{frames}"
    );
    assert_eq!(
        (&*replay.generation(), &*replay.notice().to_owned()),
        ("0", "Saved test-film.gif")
    );
    assert_eq!(replay.keys("n n n n").cells(), "1,1 .o. ..o ooo");
    assert!(
        replay
            .keys("shift+f9 enter")
            .dialog()
            .ends_with("already exists")
    );
}

#[test]
fn a_search_for_an_object_that_fails_leaves_the_generation() {
    let mut replay = Replay::new("r-pentomino");
    replay.keys("i");
    replay.explorer.press("enter".parse().unwrap());
    let [mut order] = <[_; 1]>::try_from(replay.explorer.take_orders())
        .ok()
        .unwrap();
    let Command::FindObject(sought) = &mut order.command else {
        panic!("a line of the census was chosen");
    };
    sought.entry.apgcode = "xp15_4r4z4r4".into();
    let mut host = Host {
        clock: &|| Duration::ZERO,
        clipboard: &mut replay.clipboard,
        files: &mut replay.files,
        glimpse: &|_| (),
    };
    let reply = replay
        .workspace
        .reply_to(&order, &replay.control, &mut host);
    replay.explorer.receive(reply);
    assert!(replay.notice().contains("could be picked out"));
    assert_eq!(replay.generation(), "0");
}
