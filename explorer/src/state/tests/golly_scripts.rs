//! What one of Golly's scripts leaves alone. `python/tests` runs real ones.

use super::*;

fn run(replay: &mut Replay, script: &str) {
    replay.explorer.run_script(script.into());
    replay.serve();
}

#[test]
fn a_script_that_runs_out_of_memory_is_not_run_again() {
    let mut replay = Replay::new("r-pentomino");
    replay.keys("n n n").click((20, 20)).keys("n n");
    run(&mut replay, "greedy.py");
    assert!(replay.notice().contains("memory"), "{}", replay.notice());
    assert_eq!(replay.files.scripts_run, 1);
}

#[test]
fn the_step_still_follows_the_zoom_after_a_script_that_left_it() {
    let mut replay = Replay::new("glider");
    replay.explorer.perform(Action::StepWithZoom);
    run(&mut replay, "idle.py");
    assert_eq!(replay.files.scripts_run, 1);
    assert!(replay.explorer.is_on(Action::StepWithZoom));
}
