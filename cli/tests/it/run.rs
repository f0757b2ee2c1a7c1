//! `run`, `info`, and the ways to name a pattern.

use hashlife_engine::{BigUint, Kernel};
use serde_json::{Value, json};

use crate::support::{Folder, GLIDER, failed, succeeded};

#[test]
fn the_json_report_has_the_promised_keys_and_types() {
    let folder = Folder::new();
    let output = folder
        .command("run glider --gens 1,024 --threads 2 --engine hash --json")
        .output()
        .unwrap();
    assert_eq!(output.stderr, b"");
    let mut report: Value = serde_json::from_str(&succeeded(output)).unwrap();
    assert!(report["seconds"].take().is_f64());
    assert!(report["peak_memory_bytes"].take().as_u64().unwrap() > 0);
    assert!(report["kernel"].take().is_string());
    assert!(report["engines"][0]["seconds"].take().is_f64());
    assert!(report["engines"][0]["work"].take().is_string());
    let expected = json!({
        "engines": [{"name": "hash", "generations": "1024", "seconds": null, "work": null,
                     "reason": "it was asked for"}],
        "rule": "B3/S23", "generation": "1024", "population": "5",
        "bounds": {"x": "256", "y": "256", "width": "3", "height": "3"},
        "seconds": null, "peak_memory_bytes": null, "kernel": null, "threads": 2,
    });
    assert_eq!(report, expected);
}

#[test]
fn every_engine_can_be_forced_and_is_reported() {
    let folder = Folder::new();
    for (engine, pattern) in [
        ("hash", "acorn"),
        ("tile", "acorn"),
        ("streams", "gosper-gun"),
        ("islands", "pulsar"),
        ("cells", "acorn --rule WireWorld"),
        ("ranged", "acorn --rule R2,C2,S2-5,B4-5"),
    ] {
        let job = format!("run {pattern} --gens 300");
        let report = folder.json(&format!("{job} --engine {engine}"));
        assert_eq!(report["engines"].as_array().unwrap().len(), 1);
        assert_eq!(report["engines"][0]["name"], engine);
        assert_eq!(report["engines"][0]["generations"], "300");
        let usual = folder.json(&job);
        for key in ["population", "bounds"] {
            assert_eq!(report[key], usual[key], "{engine}");
        }
    }
}

#[test]
fn on_one_thread_a_job_takes_the_same_course_every_time() {
    let folder = Folder::new();
    folder.json("soup --size 300x300 --seed 1 --rule B34/S34 --out chaos.rle");
    let course = || {
        let mut report = folder.json("run chaos.rle --gens 500 --threads 1");
        let mut stretches = report["engines"].take();
        for stretch in stretches.as_array_mut().unwrap() {
            stretch["seconds"].take();
        }
        stretches
    };
    let first = course();
    assert_eq!(first[1]["name"], "tile", "{first}");
    assert_eq!(first, course());
}

#[test]
fn bounds_are_null_when_nothing_lives() {
    let report = Folder::new().json("run diehard --gens 130");
    assert_eq!(
        (&report["population"], report.get("bounds")),
        (&json!("0"), Some(&Value::Null))
    );
}

#[test]
fn the_text_report_gives_exact_numbers() {
    let text = Folder::new().ok("run glider --gens 2^64 --offset -1,1");
    let expected = "\
Rule        B3/S23
Generation  18446744073709551616
Population  5
Bounds      3 by 3 at (4611686018427387903, 4611686018427387905)
";
    assert!(text.starts_with(expected), "{text}");
}

#[test]
fn a_glider_flies_for_2_to_the_5000_generations() {
    let report = Folder::new().json("run glider --gens 2^5000");
    assert_eq!(
        report["bounds"]["x"],
        (BigUint::from(1u8) << 4998u32).to_string()
    );
}

#[test]
fn every_engine_thread_count_and_kernel_gives_the_known_ash_of_the_r_pentomino() {
    let folder = Folder::new();
    for kernel in Kernel::available() {
        for settings in ["auto --threads 2", "hash --threads 1", "tile --memory 64M"] {
            let mut command = folder.command(&format!(
                "run r-pentomino --gens 1103 --json --engine {settings}"
            ));
            let output = command
                .env("HASHLIFE_KERNEL", kernel.name())
                .output()
                .unwrap();
            let report: Value = serde_json::from_str(&succeeded(output)).unwrap();
            assert_eq!(
                (&report["population"], &report["kernel"]),
                (&json!("116"), &json!(kernel.name()))
            );
        }
    }
    let output = folder
        .command("info glider")
        .env("HASHLIFE_KERNEL", "mmx")
        .output()
        .unwrap();
    assert!(failed(output, 1).contains("portable"));
}

#[test]
fn a_pattern_comes_from_a_pipe_or_an_apgcode() {
    let folder = Folder::new();
    assert!(succeeded(folder.pipe("info -", GLIDER.as_bytes())).contains("Population  5\n"));
    assert_eq!(folder.json("run xq4_6frc --gens 400")["population"], "12");
}

#[test]
fn an_existing_file_wins_over_a_name_but_a_folder_does_not() {
    let folder = Folder::new();
    folder.write("glider", "2o$2o!");
    std::fs::create_dir(folder.path("acorn")).unwrap();
    assert_eq!(folder.json("info glider")["population"], "4");
    assert_eq!(folder.json("info acorn")["population"], "7");
}

#[test]
fn generations_count_from_those_of_the_file() {
    let folder = Folder::new();
    folder.ok("run glider --gens 1e21 --out far.mc");
    assert_eq!(
        folder.json("run far.mc --gens 7")["generation"],
        "1000000000000000000007"
    );
}

#[test]
fn a_glider_comes_home_on_a_torus() {
    let folder = Folder::new();
    let [start, end] =
        ["0", "64"].map(|n| folder.json(&format!("run glider --rule b3/s23:T16,16 --gens {n}")));
    assert_eq!(
        (&end["rule"], &end["bounds"]),
        (&json!("B3/S23:T16,16"), &start["bounds"])
    );
}

#[test]
fn cells_outside_the_grid_are_an_error_unless_clipped() {
    let folder = Folder::new();
    folder.write("line.rle", "#CXRLE Pos=0,0\nx = 7, y = 1\n7o!");
    let command = "info line.rle --rule B3/S23:P10,10 --offset 1,0";
    let message = folder.fails(command, 1);
    assert!(
        message.contains("3 live") && message.contains("--clip"),
        "{message}"
    );
    assert_eq!(folder.json(&format!("{command} --clip"))["population"], "4");
}

#[test]
fn a_rule_file_is_found_in_the_rules_dir() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("rules")).unwrap();
    let table = "@RULE Frozen\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n";
    folder.write("rules/Frozen.rule", format!("{table}1,1,1,1,1,0\n"));
    let command = "run acorn --gens 100 --rule Frozen";
    assert!(folder.fails(command, 1).contains("Frozen"));
    assert_eq!(
        folder.json(&format!("{command} --rules-dir rules"))["population"],
        "7"
    );
}

#[test]
fn info_gives_the_name_the_author_and_the_comments() {
    let folder = Folder::new();
    folder.write(
        "g.rle",
        format!("#N Glider\n#O Richard Guy\n#C one\n#C two\n{GLIDER}"),
    );
    let report = folder.json("info g.rle");
    assert_eq!(
        (&report["name"], &report["author"]),
        (&json!("Glider"), &json!("Richard Guy"))
    );
    assert_eq!(report["comments"], json!(["one", "two"]));
    assert!(
        folder
            .ok("info g.rle")
            .ends_with("Author      Richard Guy\nComments    one\n            two\n")
    );
}

#[test]
fn every_listed_pattern_opens() {
    let folder = Folder::new();
    let list = folder.json("patterns");
    let text = folder.ok("patterns");
    assert!(text.contains("gosper-gun"));
    assert_eq!(text.lines().count(), list.as_array().unwrap().len());
    for entry in list.as_array().unwrap() {
        assert_ne!(
            folder.json(&format!("info {}", entry["name"].as_str().unwrap()))["population"],
            "0"
        );
    }
}

#[test]
fn completions_and_manual_pages_know_the_flags() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            folder
                .ok(&format!("completions {shell}"))
                .contains("checkpoint-interval")
        );
    }
    assert!(folder.ok("man").contains(".TH hashlife 1"));
    folder.ok("man --out man1");
    assert!(folder.read("man1/hashlife-run.1").contains(r"\-\-gens"));
}
