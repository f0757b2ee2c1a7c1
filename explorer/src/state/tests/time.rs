use hashlife_engine::{BigUint, Config};

use super::*;

#[test]
fn undo_and_redo_cross_edits_and_runs() {
    let mut replay = Replay::new(GLIDER);
    let mut states = vec![(replay.cells(), replay.generation())];
    let changes: [fn(&mut Replay) -> &mut Replay; 4] = [
        |replay| replay.keys("enter").frames(8).keys("enter"),
        |replay| replay.click((-3, 0)),
        |replay| replay.keys("n"),
        |replay| replay.keys("ctrl+r"),
    ];
    for change in changes {
        states.push((change(&mut replay).cells(), replay.generation()));
    }
    assert_eq!(states[1], ("2,2 .o. ..o ooo".into(), "8".into()));
    assert_eq!(states[4], states[0]);
    for state in states[..4].iter().rev() {
        assert_eq!((replay.keys("ctrl+z").cells(), replay.generation()), *state);
    }
    assert_eq!(replay.keys("ctrl+z").notice(), "Nothing to undo");
    for state in &states[1..] {
        assert_eq!(
            (replay.keys("ctrl+shift+z").cells(), replay.generation()),
            *state
        );
    }
}

#[test]
fn any_generation_is_reached_by_typing_it() {
    let mut replay = Replay::new(GLIDER);
    assert_eq!(
        replay.keys("g").answer("2^64").cells(),
        format!("{0},{0} .o. ..o ooo", 1u64 << 62)
    );
    assert_eq!(replay.keys("g").answer("+100").generation(), "2^64+100");
    assert_eq!(replay.keys("g").answer("-1").generation(), "2^64+99");
    assert_eq!(replay.keys("g").answer("4e1").cells(), "10,10 .o. ..o ooo");
    assert!(
        replay
            .keys("g")
            .answer("-41")
            .dialog()
            .contains("before generation 0")
    );
}

#[test]
fn a_pattern_cannot_go_back_before_its_file_began() {
    let mut replay = Replay::new("#CXRLE Gen=50\nx = 3, y = 1\n3o!");
    assert!(
        replay
            .keys("p")
            .notice()
            .contains("starts at generation 50")
    );
}

#[test]
fn the_timeline_keeps_edits_and_a_new_run_from_the_past_drops_them() {
    let mut replay = Replay::new("2o$2o!");
    replay
        .keys("g")
        .answer("10")
        .keys("ctrl+a x delete g")
        .answer("20");
    assert_eq!(replay.keys("g").answer("9").cells(), "0,0 oo oo");
    assert_eq!(replay.keys("g").answer("15").cells(), "empty");
    assert_eq!(
        replay
            .keys("g")
            .answer("9")
            .keys("n g")
            .answer("15")
            .cells(),
        "0,0 oo oo"
    );
}

#[test]
fn scrubbing_a_long_thinned_timeline_gives_the_true_cells() {
    let mut replay = Replay::new("r-pentomino");
    replay.keys("enter").frames(1300);
    assert!((200..600).contains(&replay.explorer.frame().timeline.len()));
    for (index, position) in [0.5, 0.013, 0.77, 1.0, 0.0].into_iter().enumerate() {
        replay.explorer.scrub(position, index == 0);
        replay.serve();
        let generation = replay.explorer.snapshot().generation().clone();
        assert!((u32::try_from(&generation).unwrap() as f64 - 1300.0 * position).abs() < 10.0);
        assert!((replay.explorer.document().timeline_position() - position).abs() < 0.002);
        let mut fresh = pattern("r-pentomino").universe;
        fresh.advance(generation).unwrap();
        assert!(replay.explorer.snapshot().same_cells(&fresh.snapshot()));
    }
    assert_eq!(replay.keys("ctrl+z").generation(), "1,300");
}

#[test]
fn a_run_under_a_small_memory_limit_gives_up_its_timeline_and_goes_on() {
    let mut torus = pattern("x = 0, y = 0, rule = B3678/S34678:T512,512\n!");
    torus.universe = hashlife_engine::Universe::from_snapshot(
        &torus.universe.snapshot(),
        &Config::default().memory(4 << 20),
    )
    .unwrap();
    let mut replay = Replay::of(Setup::new(torus, "test"));
    replay
        .keys("shift+r")
        .answer("50")
        .keys("enter")
        .frames(250);
    assert_eq!((replay.generation().as_str(), replay.notice()), ("250", ""));
    assert!(replay.explorer.frame().timeline.len() < 200);
}

#[test]
fn dying_out_pauses_and_repeating_is_only_noticed() {
    let mut replay = Replay::new("diehard");
    assert_eq!(
        replay.keys("enter").frames(150).notice(),
        "The pattern died out at generation 130"
    );
    assert_eq!(replay.generation(), "130");
    let mut replay = Replay::new("pulsar");
    assert_eq!(
        replay.keys("enter").frames(20).notice(),
        "The pattern now repeats every 3 generations"
    );
    assert_eq!(replay.generation(), "20");
}

#[test]
fn the_speed_runs_from_one_generation_a_second_to_a_doubling_step() {
    let mut replay = Replay::new(GLIDER);
    assert_eq!(
        replay
            .keys("- - - - - - - - enter")
            .frames(149)
            .keys("enter")
            .generation(),
        "3"
    );
    assert_eq!(replay.keys("+ + + + + + + = = tab").generation(), "11");
    assert_eq!(
        replay.keys("e").answer("1e3").keys("- tab").generation(),
        "511"
    );
    replay.keys("h").frames(400).keys("escape");
    assert!(*replay.explorer.snapshot().generation() > BigUint::from(1u32) << 64);
    assert!(!replay.explorer.is_on(Action::Run));
}

#[test]
fn a_slow_rate_is_kept_when_it_does_not_divide_the_frame_rate() {
    let mut replay = Replay::new(GLIDER);
    assert_eq!(replay.keys("- enter").frames(100).generation(), "60");
}

#[test]
fn identify_reports_on_the_selection_or_on_everything() {
    let mut replay = Replay::new("3o7b2o$10b2o!");
    assert!(replay.keys("i").dialog().contains("period 2"));
    assert!(replay.dialog().contains("\nHeat 4.00"));
    replay
        .keys("escape s")
        .drag(Button::Left, &[(9, -1), (12, 2)]);
    assert!(
        replay
            .keys("i")
            .dialog()
            .starts_with("The selection: Still life")
    );
}

#[test]
fn the_notes_give_exact_figures_and_the_comments_of_the_file() {
    let mut replay = Replay::new("#N Row\n#C Three cells.\nx = 3, y = 1\n3o!");
    let notes = replay.keys("g").answer("2^64").keys("shift+i").dialog();
    let expected = "Row\nGeneration: 18446744073709551616\nPopulation: 3\nBounds: 3 × 1 from (0, 0)\n\
        Engine: hash, since it is the default for the rule\n\nThree cells.";
    assert_eq!(notes, format!("The pattern: {expected}"));
}

#[test]
fn the_step_and_the_rate_are_set_apart() {
    let mut replay = Replay::new(GLIDER);
    replay.keys("e 3 5 3 2 8 tab 1 enter enter");
    assert_eq!(replay.frames(149).generation(), "105,984");
    assert_eq!(
        replay.keys("* * +").explorer.pace().describe(),
        "70,656 at 4/s"
    );
    assert!(
        replay
            .keys("e tab")
            .answer("61")
            .dialog()
            .contains("from 1 to 60")
    );
}
