//! The flags and the JSON that the manual of commit 07a1119 shows, and the files that release 0.1.0
//! wrote. `second_release` has the files of 07a1119.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Folder, succeeded};

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/first-release")
        .join(name)
}

fn with_its_files() -> Folder {
    let folder = Folder::new();
    for file in fs::read_dir(fixture("files")).unwrap().flatten() {
        fs::copy(file.path(), folder.path("").join(file.file_name())).unwrap();
    }
    folder
}

/// Keys and built-in patterns may be added, and nothing may go or change.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => (then.iter()).all(|(key, then)| {
            now.get(key)
                .is_some_and(|now| keeps(now, then) || varies(key))
        }),
        (Value::Array(now), Value::Array(then)) if then.iter().any(Value::is_object) => {
            (then.iter()).all(|then| now.iter().any(|now| keeps(now, then)))
        }
        _ => now == then,
    }
}

/// Whether a key tells of the machine, or is prose.
fn varies(key: &str) -> bool {
    [
        "seconds",
        "peak_memory_bytes",
        "kernel",
        "threads",
        "title",
        "about",
        "discoverer",
    ]
    .contains(&key)
}

#[test]
fn its_commands_print_what_they_did_and_its_files_open_whole() {
    let folder = with_its_files();
    let transcript = fs::read_to_string(fixture("transcript.jsonl")).unwrap();
    assert!(transcript.lines().count() > 80);
    for entry in transcript.lines() {
        // A corrected result: it had a code of its own for this ship, which Catagolue does not know.
        let entry = entry.replace("xq1_55_33", "xq1_11_66_22");
        let entry: Value = serde_json::from_str(&entry).unwrap();
        let (command, then) = (entry["command"].as_str().unwrap(), &entry["printed"]);
        let printed = folder.ok(command);
        let now = match then {
            Value::String(_) => printed.into(),
            _ => serde_json::from_str(&printed).unwrap(),
        };
        assert!(
            keeps(&now, then),
            "{command}\nprinted {now}\nand not {then}"
        );
    }
}

#[test]
fn its_half_done_checkpoint_is_resumed_and_not_begun_anew() {
    let command = "run gosper-gun --rule B34/S34:T40,30 --gens 100000 --checkpoint half.mc";
    let output = with_its_files().command(command).output().unwrap();
    assert_eq!(output.stderr, b"Resuming from generation 1767\n");
    assert!(succeeded(output).contains("Population  478\n"));
}

#[test]
fn every_command_has_the_flags_that_the_manual_gave_it() {
    const ENGINE: &str = "--threads --memory --engine --rule --rules-dir";
    const PATTERN: &str = "--clipboard --offset --clip --catagolue";
    const OUTPUT: &str = "--json --quiet -q,";
    const FILE: &str = "--out -o, --format";
    let all = format!("{ENGINE} {PATTERN} {OUTPUT}");
    let drawing = "--gens --size --theme";
    for (command, flags) in [
        ("", format!("{ENGINE} {PATTERN}")),
        ("view", format!("{ENGINE} {PATTERN}")),
        ("term", format!("{ENGINE} {PATTERN} --braille")),
        (
            "run",
            format!("{all} {FILE} --gens --until --checkpoint --checkpoint-interval"),
        ),
        ("info", all.clone()),
        ("convert", format!("{all} --format")),
        (
            "soup",
            format!("{ENGINE} {OUTPUT} {FILE} --size --density --seed"),
        ),
        ("soup", "--catagolue --symmetry".into()),
        (
            "search",
            "--soups --first --seed --symmetry --rule --max-gens --out --checkpoint --merge".into(),
        ),
        ("identify", format!("{all} --max-gens --period")),
        (
            "render",
            format!("{all} {FILE} {drawing} --region --scale --grid --frames --step"),
        ),
        (
            "render",
            "--exponential --camera --fps --ages --icons --square-cells".into(),
        ),
        (
            "plot",
            format!("{all} {FILE} {drawing} --x-axis --y-axis --samples --title"),
        ),
        ("patterns", OUTPUT.into()),
        ("completions", "--help".into()),
        ("man", "--out -o,".into()),
    ] {
        let help = Folder::new().ok(&format!("{command} --help"));
        let lines = help
            .lines()
            .filter(|line| line.trim_start().starts_with('-'));
        let listed: Vec<_> = lines
            .flat_map(|line| line.split_whitespace().take(2))
            .collect();
        for flag in flags.split(' ') {
            assert!(listed.contains(&flag), "{command} has lost {flag}");
        }
    }
}

/// The examples in the API docs of `hashlife-picture`. The engine's are among its own tests.
#[test]
fn the_programs_that_draw_still_run() -> Result<(), Box<dyn std::error::Error>> {
    use hashlife_engine::{Config, Control, Point, Rect, Rule, Universe};
    use hashlife_picture::chart::{Chart, Scale, Series};
    use hashlife_picture::render::{Animation, View};

    let control = Control::default();
    let mut universe = Universe::new(Rule::life(), &Config::default())?;
    universe.set_cells(&Point::default(), [(0, 0, 1), (1, 0, 1), (2, 0, 1)])?;
    let animation = Animation::default();
    let frames = View::default().write_gif(&mut universe, &animation, &control, std::io::sink())?;
    assert_eq!(frames, 2, "one period of the blinker");

    universe.fill_random(&Rect::new(0, 0, 32u32, 32u32), 0.5, 1)?;
    let series = Series::measure(&mut universe, &500u32.into(), Scale::Linear, 501, &control)?;
    let mut svg = Vec::new();
    Chart::default().write_svg(&series, &mut svg)?;
    assert!(String::from_utf8(svg)?.contains("<svg"));
    Ok(())
}
