//! Inputs at and past the limits, with little memory and a small stack.

use std::fmt::Write;
use std::process::Output;

use crate::support::{BINARY, Folder, failed, succeeded};

/// Runs `line` in 512 MiB of address space, with a stack of 1 MiB.
fn capped(folder: &Folder, line: &str) -> Output {
    capped_at(folder, 512, line)
}

fn capped_at(folder: &Folder, mebibytes: u32, line: &str) -> Output {
    let kibibytes = mebibytes << 10;
    let script = format!("ulimit -v {kibibytes}; ulimit -s 1024; exec \"$0\" {line}");
    let mut shell = folder.program("sh");
    shell.args(["-c", &script, BINARY]).output().unwrap()
}

/// A macrocell file of one cell, in the top left corner of a root of this level.
fn tower(levels: u32) -> String {
    (4..=levels).fold("[M2]\n*$\n".into(), |mut text, level| {
        writeln!(text, "{level} {} 0 0 0", level - 3).unwrap();
        text
    })
}

#[test]
fn the_deepest_tree_is_read_and_written() {
    let folder = Folder::new();
    folder.write("deep.mc", tower(1 << 18));
    // The engine asks for room to recurse through every level, which here is 512 MiB.
    let convert = |format| {
        let line = format!("convert deep.mc - --format {format} --memory 64M");
        succeeded(capped_at(&folder, 1024, &line))
    };
    let written = convert("mc");
    assert!(written.ends_with(&tower(1 << 18)["[M2]".len()..]));
    assert!(convert("rle").ends_with("\no!\n"));
}

#[test]
fn a_tree_with_no_room_for_its_stack_is_refused() {
    let folder = Folder::new();
    folder.write("deep.mc", tower(1 << 18));
    let message = failed(capped(&folder, "info deep.mc"), 1);
    assert!(message.contains("memory"), "{message}");
}

#[test]
fn what_is_past_a_limit_is_refused_with_that_limit() {
    let folder = Folder::new();
    folder.write("deep.mc", tower((1 << 18) + 1));
    folder.write("run.rle", format!("x = 1, y = 1\n{}o!", "9".repeat(1001)));
    let states: Vec<_> = (0..256).map(|state| state.to_string()).collect();
    folder.write(
        "Bound.rule",
        format!(
            "@RULE Bound\n@TABLE\nn_states:256\nneighborhood:Moore\nvar a={{{}}}\n\
             var b={{a}}\nvar c={{a}}\nvar d={{a}}\n1,a,a,b,b,c,c,d,d,1\n",
            states.join(",")
        ),
    );
    for (line, limit) in [
        ("info deep.mc", "262144"),
        ("info run.rle", "1000 digits"),
        ("info glider --rule Bound --rules-dir .", "524288"),
        ("info glider --rule B3/S23:T2000000001,5", "2000000000"),
        ("info /dev/zero", "binary"),
        ("soup --size 65537 --out s.mc", "4294967296"),
        ("soup --size 1x2^32 --out s.mc", "memory limit"),
        ("render glider --size 70000x70000 --out g.png", "65535"),
    ] {
        let message = failed(capped(&folder, line), 1);
        assert!(message.contains(limit), "{line}: {message}");
    }
}

#[test]
fn the_largest_grids_take_no_memory_for_their_area() {
    let folder = Folder::new();
    for grid in ["T2000000000,2000000000", "K2000000000*,9", "S2000000000"] {
        let line = format!("run glider --gens 4 --rule B3/S23:{grid} --json");
        let report = succeeded(capped(&folder, &line));
        assert!(report.contains(r#""population":"5""#), "{report}");
    }
}

#[test]
fn many_threads_need_little_address_space() {
    let folder = Folder::new();
    folder.ok("soup --size 900 --seed 1 --out s.mc");
    let line = "run s.mc --gens 400 --engine hash";
    let output = capped(&folder, &format!("{line} --threads 16 --json"));
    assert!(output.stderr.is_empty(), "{output:?}");
    let report: serde_json::Value = serde_json::from_str(&succeeded(output)).unwrap();
    let alone = folder.json(&format!("{line} --threads 1"));
    assert_eq!(report["population"], alone["population"]);
}

#[test]
fn memory_that_the_system_refuses_is_not_blamed_on_the_limit() {
    let folder = Folder::new();
    let line = "soup --size 60000 --out s.mc --memory 4G";
    let message = failed(capped_at(&folder, 128, line), 1);
    assert!(message.contains("the system refused memory"), "{message}");
}

/// A table of 400,000 random transitions, in 14 MB.
fn large_table() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = String::from("@RULE Large\n@TABLE\nn_states:200\nneighborhood:Moore\n");
    for _ in 0..400_000 {
        let entries = [(); 10].map(|()| random.u8(1..200).to_string());
        writeln!(text, "{}", entries.join(",")).unwrap();
    }
    text
}

/// A glider under 100,000 comments, in 15 MB.
fn many_comments() -> String {
    format!("#C {}\n", "word ".repeat(30)).repeat(100_000) + "x = 3, y = 3\nbo$2bo$3o!\n"
}

#[test]
fn a_rule_counts_against_the_memory_limit_wherever_it_comes_from() {
    let folder = Folder::new();
    let table = large_table();
    let dot = "x = 1, y = 1, rule = Large\nA!\n";
    folder.write("Large.rule", &table);
    folder.write("named.rle", dot);
    folder.write("own.rle", format!("{dot}{table}").replace("Large", "Own"));
    for line in [
        "info named.rle",
        "info own.rle",
        "info glider --rule Large --rules-dir .",
        "soup --size 9 --out s.rle --rule Large --rules-dir .",
    ] {
        let line = format!("{line} --memory 32M");
        let message = failed(capped_at(&folder, 256, &line), 1);
        assert!(
            message.contains("memory limit of 32.0 MiB"),
            "{line}: {message}"
        );
    }
    assert_eq!(
        folder.json("info named.rle --memory 512M")["population"],
        "1"
    );
}

#[test]
fn a_merge_compiles_no_rule_past_the_memory_limit() {
    let folder = Folder::new();
    folder.write("Large.rule", large_table());
    let census = r#"{"rule": "Large", "symmetry": "C1", "seed": "a", "first": "0", "soups": "1",
        "census": {"xs4_33": 1}}"#;
    folder.write("old.json", census);
    let digest = |memory: &str| {
        let line = format!("search --merge old.json --rules-dir . --memory {memory}");
        folder.json(&line)["rule_digest"].clone()
    };
    assert!(digest("32M").is_null() && !digest("512M").is_null());
}

#[test]
fn comments_count_against_the_memory_limit() {
    let folder = Folder::new();
    folder.write("wordy.rle", many_comments());
    let message = folder.fails("info wordy.rle --json --memory 16M", 1);
    assert!(message.contains("memory limit of 16.0 MiB"), "{message}");
    let report = folder.json("info wordy.rle --memory 64M");
    assert_eq!(report["comments"].as_array().unwrap().len(), 100_000);
}

#[test]
fn rules_and_comments_that_the_system_has_no_room_for_are_errors() {
    let folder = Folder::new();
    folder.write("Large.rule", large_table());
    folder.write("named.rle", "x = 1, y = 1, rule = Large\nA!\n");
    folder.write("wordy.rle", many_comments());
    for (file, mebibytes) in [("named.rle", 128), ("named.rle", 80), ("wordy.rle", 80)] {
        let line = format!("info {file} --json --memory 4G");
        let message = failed(capped_at(&folder, mebibytes, &line), 1);
        assert!(
            message.contains("system refused memory"),
            "{line}: {message}"
        );
    }
}

#[test]
fn a_census_that_has_no_room_is_left_out() {
    let folder = Folder::new();
    // A million blocks, each in a square of 8 by 8 cells.
    let blocks = (4..=13).fold(String::from("[M2]\n$.**$.**$\n"), |mut text, level| {
        let below = level - 3;
        writeln!(text, "{level} {below} {below} {below} {below}").unwrap();
        text
    });
    folder.write("blocks.mc", blocks);
    let with_little_system_memory = succeeded(capped_at(&folder, 200, "identify blocks.mc"));
    for answer in [
        with_little_system_memory,
        folder.ok("identify blocks.mc --memory 16M"),
    ] {
        assert!(
            answer.starts_with("still life of 4194304 cells\n1 part is unsplit"),
            "{answer}"
        );
    }
    // Finding the period takes no lists.
    let line = "run blocks.mc --until periodic --memory 16M";
    assert!(succeeded(capped_at(&folder, 200, line)).contains("4194304"));
}
