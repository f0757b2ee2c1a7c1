//! The files that commit 07a1119 wrote, which have no marks of their layers or of what a rule does.

use std::fs;
use std::path::Path;

use crate::support::Folder;

fn with_its_files() -> Folder {
    let folder = Folder::new();
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/second-release");
    for file in fs::read_dir(files).unwrap().flatten() {
        fs::copy(file.path(), folder.path("").join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn its_apgcode_files_open_as_they_did() {
    let folder = with_its_files();
    for (pattern, cells) in [
        ("ship.apg --rule StarWars", "2C$2B$2A!"),
        ("ship.apg.gz --rule StarWars", "2C$2B$2A!"),
        (
            "ship-catagolue.apg --rule StarWars --catagolue",
            "2A$2B$2C!",
        ),
        ("ship.catagolue --rule StarWars --catagolue", "2A$2B$2C!"),
        ("history.apg --rule LifeHistory", "ABCDEF!"),
        ("jvn-catagolue.apg --rule JvN29 --catagolue", "IMpA!"),
    ] {
        assert_eq!(
            folder.cells(pattern).lines().last(),
            Some(cells),
            "{pattern}"
        );
    }
    let refusal = folder.fails("info ship-catagolue.apg --rule StarWars", 1);
    assert!(refusal.contains("give --catagolue"), "{refusal}");
    let refusal = folder.fails("info xq1_55_33 --rule StarWars", 1);
    assert!(refusal.contains("a file named .apg"), "{refusal}");
}
