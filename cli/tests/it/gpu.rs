//! `--engine gpu`, in a build that has it.

use crate::support::{Folder, failed, succeeded};

#[test]
fn it_gives_the_known_ash_of_the_r_pentomino() {
    let line = "run r-pentomino --gens 1103 --engine gpu --json";
    let output = Folder::new().command(line).output().unwrap();
    let lacks_adapter = String::from_utf8_lossy(&output.stderr).contains("no adapter");
    if lacks_adapter && std::env::var_os("CI").is_none() {
        return eprintln!("skipped: there is no adapter");
    }
    assert!(output.stderr.is_empty(), "{output:?}");
    let report = succeeded(output);
    assert!(report.contains(r#""population":"116""#), "{report}");
}

#[test]
fn without_an_adapter_it_fails_and_writes_nothing() {
    let folder = Folder::new();
    let mut command = folder.command("run glider --gens 4 --engine gpu --out g.rle");
    let message = failed(command.env("WGPU_BACKEND", "gl").output().unwrap(), 1);
    assert!(
        message.contains("no adapter") && message.contains("`auto`"),
        "{message}"
    );
    assert!(folder.names().is_empty());
}
