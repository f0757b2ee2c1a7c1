//! Golly opens what we write, and we what it writes.

use std::process::Command;

use fastrand::Rng;
use hashlife_engine::{Format, Metadata};

use super::round_trip::random_soup;
use super::{cells, picture, read};

#[test]
fn bgolly_finds_the_same_cells_in_the_same_place() {
    if Command::new("bgolly").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "CI needs bgolly");
        return eprintln!("skipped: bgolly is not installed");
    }
    let folder = tempfile::tempdir().unwrap();
    let mut random = Rng::with_seed(6);
    let mut metadata = Metadata::default();
    (metadata.name, metadata.comments) = (Some("Soup".into()), vec!["long ".repeat(9000)]);
    let all = ["rle", "mc", "rle.gz", "mc.gz", "lif", "life106", "cells"];
    for (rule, algorithm, extensions) in [
        ("B3/S23", "HashLife", &all[..]),
        ("B36/S23:T300,300", "HashLife", &all[..6]),
        ("2/2/200", "Generations", &all[..2]),
    ] {
        let soup = random_soup(&mut random, rule);
        for extension in extensions {
            let ours = folder.path().join(format!("ours.{extension}"));
            let theirs = folder
                .path()
                .join(format!("{algorithm}{}.{extension}.mc", rule.len()));
            soup.save(&ours, None, &metadata).unwrap();
            let mut bgolly = Command::new("bgolly");
            let run = bgolly
                .args(["-a", algorithm, "-m", "0", "-o"])
                .args([&theirs, &ours])
                .output();
            let back =
                read(std::fs::read(&theirs).unwrap_or_else(|_| panic!("{extension}: {run:?}")));
            assert_eq!(back.rule(), soup.rule(), "{extension}");
            match Format::from_path(&ours).unwrap() {
                Format::Plaintext => assert_eq!(picture(&back), picture(&soup)),
                _ => assert_eq!(cells(&back), cells(&soup), "{rule} as {extension}"),
            }
        }
    }
}
