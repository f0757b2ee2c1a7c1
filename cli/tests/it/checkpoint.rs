//! `run --checkpoint`.

use crate::failures::ENDLESS;
use crate::support::{Folder, GLIDER, SPREAD, installed, succeeded, wait_until};

#[test]
fn a_finished_job_resumes_at_its_target_and_goes_no_further() {
    let folder = Folder::new();
    let command = "run breeder --gens 2^200+3 --offset 5,5 --checkpoint c.mc";
    let plain = folder.json("run breeder --gens 2^200+3 --offset 5,5");
    for report in [
        folder.json(command),
        folder.json(command),
        folder.json("info c.mc"),
    ] {
        for key in ["generation", "population", "bounds"] {
            assert_eq!(report[key], plain[key]);
        }
    }
    assert_eq!(folder.names(), ["c.mc"]);
}

#[test]
fn a_checkpoint_with_a_mark_of_any_version_is_resumed() {
    for mark in [
        "v1 54b9caa5bc684e8d67930a71affc7edf",
        "v2 7ebb22cec413f23cbc1cec0f6e0cb258",
        "v3 7ebb22cec413f23cbc1cec0f6e0cb258 6c771e21e9e5cff8",
    ] {
        let folder = Folder::new();
        folder.write("glider.rle", GLIDER);
        // Generation 4 of this job, but with the glider one cell too far, to show where the run began.
        let checkpoint = format!(
            "[M2] (hashlife 0.1.0)\n#R B3/S23\n#G 4\n#C hashlife checkpoint {mark}\n\
             $...*$....*$..***$\n4 1 0 0 0\n5 2 0 0 0\n6 0 0 0 3\n"
        );
        folder.write("c.mc", &checkpoint);
        let report = folder.json("run glider.rle --gens 8 --checkpoint c.mc");
        assert_eq!(report["generation"], "8");
        assert_eq!(report["bounds"]["x"], "3");
    }
}

#[test]
fn a_large_job_that_began_in_little_memory_is_resumed_in_more() {
    let folder = Folder::new();
    // In 12 MiB, the macrocell writer forgets squares of this soup that come again.
    folder.ok("soup --size 6000x6000 --density 9% --seed 1 --out soup.rle");
    let job = "run soup.rle --gens 0 --checkpoint c.mc --memory";
    let begun = folder.json(&format!("{job} 12M"));
    let resumed = folder.json(&format!("{job} 500M"));
    assert_eq!(resumed["population"], begun["population"]);
}

#[test]
fn a_jump_cut_into_steps_keeps_its_exponential_speed() {
    let folder = Folder::new();
    let stepped = folder.json("run acorn --gens 1e20 --checkpoint c.mc --checkpoint-interval 1ms");
    let plain = folder.json("run acorn --gens 1e20");
    assert_eq!(
        (&stepped["bounds"], &stepped["population"]),
        (&plain["bounds"], &"633".into())
    );
}

#[test]
fn the_file_of_another_job_is_refused_and_left_alone() {
    let folder = Folder::new();
    folder.ok("run acorn --gens 100 --checkpoint c.mc --out result.mc");
    folder.write("glider.rle", GLIDER);
    folder.write("notes.txt", "<html>not a pattern at all</html>");
    for (job, file) in [
        ("diehard --gens 100", "c.mc"),
        ("acorn --gens 101", "c.mc"),
        ("acorn --gens 100 --rule B36/S23", "c.mc"),
        ("acorn --gens 100 --offset 1,0", "c.mc"),
        ("acorn --gens 100", "result.mc"),
        ("glider.rle --gens 100", "glider.rle"),
        ("acorn --gens 100", "notes.txt"),
    ] {
        let before = folder.read(file);
        let message = folder.fails(&format!("run {job} --checkpoint {file}"), 1);
        assert!(message.contains(file), "{message}");
        assert_eq!(folder.read(file), before);
    }
}

#[test]
fn a_rule_with_other_transitions_makes_another_job_but_one_with_other_colours_does_not() {
    for (job, file, above) in [
        ("acorn --rule Spread --rules-dir .", "Spread.rule", ""),
        (
            "own.rle",
            "own.rle",
            "x = 3, y = 2, rule = Spread\nobo$bo!\n",
        ),
    ] {
        let folder = Folder::new();
        let command = format!("run {job} --gens 8 --checkpoint c.mc");
        folder.write(file, format!("{above}{SPREAD}"));
        folder.ok(&command);
        folder.write(
            file,
            format!("{above}{SPREAD}# Now in red\n@COLORS\n1 255 0 0\n"),
        );
        let resumed = folder.command(&command).output().unwrap();
        assert_eq!(resumed.stderr, b"Resuming from generation 8\n");

        let before = folder.read("c.mc");
        folder.write(file, format!("{above}{SPREAD}1,1,1,1,1,0\n"));
        let refusal = folder.fails(&command, 1);
        assert!(refusal.contains("transitions of Spread"), "{refusal}");
        assert_eq!(folder.read("c.mc"), before);
    }
}

#[test]
fn a_checkpoint_that_the_result_would_replace_is_refused_before_the_run() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("sub")).unwrap();
    for out in ["s.mc", "./s.mc", "sub/../s.mc"] {
        let message = folder.fails(&format!("run acorn --gens 9 --checkpoint s.mc -o {out}"), 2);
        assert!(message.contains("the same file"), "{message}");
    }
    assert_eq!(folder.names(), ["sub"]);
}

#[test]
fn golly_carries_on_from_a_checkpoint() {
    if !installed("bgolly") {
        return;
    }
    let folder = Folder::new();
    folder.ok("run acorn --gens 1000 --checkpoint c.mc");
    let arguments = "-a HashLife -m 5206 -o golly.mc c.mc".split(' ');
    succeeded(folder.program("bgolly").args(arguments).output().unwrap());
    folder.ok("run acorn --gens 5206 --out ours.mc");
    assert_eq!(folder.cells("golly.mc"), folder.cells("ours.mc"));
}

/// The generation in the checkpoint, or 0 while there is none.
pub fn saved_generation(folder: &Folder) -> u64 {
    let text = std::fs::read_to_string(folder.path("c.mc")).unwrap_or_default();
    text.lines()
        .find_map(|line| line.strip_prefix("#G "))
        .map_or(0, |n| n.parse().unwrap())
}

/// A job whose checkpoints are far enough apart for a test to stop it between two.
pub fn endless_with_checkpoints() -> String {
    format!("{ENDLESS} --checkpoint c.mc --checkpoint-interval 500ms")
}

/// Waits until a run has saved a later generation than `start`, and returns that. The run is then
/// surely advancing. The file is removed, so one that is there later was saved anew.
pub fn remove_next_checkpoint(folder: &Folder, start: u64) -> u64 {
    wait_until("a later checkpoint", || saved_generation(folder) > start);
    let generation = saved_generation(folder);
    std::fs::remove_file(folder.path("c.mc")).unwrap();
    generation
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader};
    use std::time::Duration;

    use super::*;
    use crate::failures::with_full_disk;
    use crate::support::{BINARY, Running, failed};

    #[test]
    fn a_run_killed_at_random_moments_ends_with_the_cells_of_an_undisturbed_one() {
        let folder = Folder::new();
        // Chaos that never settles, so that no engine can skip ahead.
        folder.ok("soup --size 100x90 --seed 1 --rule B34/S34:T100,90 --out soup.rle");
        let mut random = fastrand::Rng::with_seed(8);
        // No machine is fast enough to finish it between two kills.
        let job =
            "run soup.rle --gens 2^50 --threads 1 --checkpoint c.mc --checkpoint-interval 2ms";
        let mut stops = Vec::new();
        let mut reached = 0;
        for _ in 0..10 {
            let run = Running::start(&mut folder.command(job));
            wait_until("a later checkpoint", || saved_generation(&folder) > reached);
            std::thread::sleep(Duration::from_micros(random.u64(..10_000)));
            drop(run);
            reached = saved_generation(&folder);
            assert_eq!(folder.json("info c.mc")["generation"], reached.to_string());
            stops.push(reached);
        }
        assert!(stops.is_sorted(), "{stops:?}");
        folder.ok(&format!(
            "run soup.rle --gens {reached} --out undisturbed.mc"
        ));
        assert_eq!(
            folder.cells("c.mc"),
            folder.cells("undisturbed.mc"),
            "{stops:?}"
        );
    }

    #[test]
    fn ctrl_c_sigterm_and_sighup_save_and_the_same_command_resumes() {
        let folder = Folder::new();
        for signal in ["INT", "TERM", "HUP"] {
            let start = saved_generation(&folder);
            // The tests themselves may be under nohup.
            let mut env = folder.program("env");
            env.args(["--default-signal=HUP", BINARY]);
            let run = Running::start(env.args(endless_with_checkpoints().split(' ')));
            let removed = remove_next_checkpoint(&folder, start);
            let message = failed(run.signal(signal), 130);

            let saved = saved_generation(&folder);
            assert!(
                saved >= removed,
                "{signal} saved generation {saved}, after {removed}"
            );
            assert!(
                message.contains(&format!("Generation {saved} is saved")),
                "{message}"
            );
            assert!(start == 0 || message.contains(&format!("from generation {start}\n")));
        }
        assert_eq!(folder.names(), ["c.mc"]);
    }

    #[test]
    fn under_nohup_a_hangup_does_not_stop_the_run() {
        let folder = Folder::new();
        let job = format!("{ENDLESS} --checkpoint c.mc --checkpoint-interval 5ms");
        let mut run = Running::start(folder.program("nohup").arg(BINARY).args(job.split(' ')));
        wait_until("a checkpoint", || saved_generation(&folder) > 0);
        let kill = format!("kill -s HUP {}", run.child().id());
        succeeded(folder.program("sh").args(["-c", &kill]).output().unwrap());
        for _ in 0..4 {
            let last = saved_generation(&folder);
            wait_until("a later one", || {
                assert_eq!(run.child().try_wait().unwrap(), None);
                saved_generation(&folder) > last
            });
        }
    }

    #[test]
    fn a_full_disk_is_reported_and_spares_the_last_checkpoint() {
        let folder = Folder::new();
        let job = format!("{ENDLESS} --checkpoint c.mc --checkpoint-interval 5ms");
        let mut run = Running::start(&mut with_full_disk(&folder, &job));
        let mut messages = BufReader::new(run.child().stderr.take().unwrap()).lines();
        let warning = messages.next().unwrap().unwrap();
        assert!(
            warning.starts_with("warning: the checkpoint was not saved"),
            "{warning}"
        );
        assert_eq!(run.signal("TERM").status.code(), Some(130));
        assert!(
            messages
                .last()
                .unwrap()
                .unwrap()
                .starts_with("error: the checkpoint was not saved")
        );

        folder.ok(&format!(
            "run acorn --rule B2/S --gens {} --out plain.mc",
            saved_generation(&folder)
        ));
        assert_eq!(folder.cells("c.mc"), folder.cells("plain.mc"));
        assert_eq!(folder.names(), ["c.mc", "plain.mc"]);
    }
}
