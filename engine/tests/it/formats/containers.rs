//! Gzip, zip and rule files beside a pattern.

use std::fs;
use std::io::{Cursor, Read, Write};

use flate2::{Compression, write::GzEncoder};
use hashlife_engine::{FormatError, Pattern, Patterns, ReadOptions};

use super::{GLIDER, picture, read, refused};

const RULE: &str =
    "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn gzip_opens_in_several_members_or_packed_twice() {
    assert_eq!(
        picture(&read([gzip(b"bo$2b"), gzip(b"o$3o!")].concat())),
        GLIDER
    );
    assert_eq!(picture(&read(gzip(&gzip(b"bo$2bo$3o!")))), GLIDER);
}

#[test]
fn gzip_that_is_cut_or_damaged_is_an_error() {
    let mut whole = gzip(b"x = 3, y = 3\nbo$2bo$3o!");
    (2..whole.len()).for_each(|cut| refused(&whole[..cut], "cut short"));
    let checksum = whole.len() - 5;
    whole[checksum] ^= 1;
    refused(whole, "damaged");
}

#[test]
fn a_gzip_bomb_is_refused_and_a_large_honest_file_is_not() {
    let padding = gzip(&vec![b' '; 1 << 20]);
    assert_eq!(
        picture(&read([gzip(b"bo$2bo$3o!\n#"), padding.repeat(33)].concat())),
        GLIDER
    );
    refused(padding.repeat(5000), "limit of 256 MiB");
}

#[test]
fn an_endless_stream_is_refused() {
    let endless = b"3o!".chain(std::io::repeat(b' '));
    let error = Pattern::from_reader(endless, "pipe", &ReadOptions::default())
        .err()
        .unwrap();
    assert!(
        error.to_string().starts_with("pipe: over the limit"),
        "{error}"
    );
    let error = Pattern::from_reader(std::io::repeat(0), "pipe", &ReadOptions::default())
        .err()
        .unwrap();
    assert!(error.to_string().contains("binary"), "{error}");
}

#[test]
fn a_zip_opens_as_its_pattern_under_its_rule() {
    let archive = zip(&[
        ("README.txt", b"Hello"),
        ("__MACOSX/._dot.rle", b"\0\0"),
        ("rules/Fade.rule", RULE.as_bytes()),
        ("dot.rle.gz", &gzip(b"x = 1, y = 1, rule = Fade:T8,8\nA!")),
    ]);
    let mut universe = super::open(&archive).universe;
    universe.advance(1u8).unwrap();
    assert_eq!(
        (picture(&universe.snapshot()), universe.rule().to_string()),
        ("2".into(), "Fade:T8,8".into())
    );
    refused(&archive[..archive.len() - 30], "cut short");
    refused(zip(&[("init.lua", b"--")]), "no pattern");
}

#[test]
fn a_path_into_a_zip_chooses_among_its_patterns() {
    let folder = tempfile::tempdir().unwrap();
    let archive = zip(&[("a.rle", b"3o!"), ("ships/b.rle", b"bo$2bo$3o!")]);
    refused(
        &archive,
        "choose one as FILE.zip/NAME, from \"a.rle\", \"ships/b.rle\"",
    );
    fs::write(folder.path().join("all.zip"), archive).unwrap();
    let open = |path| Pattern::open(folder.path().join(path), &ReadOptions::default());
    assert_eq!(
        picture(&open("all.zip/ships/b.rle").unwrap().universe.snapshot()),
        GLIDER
    );
    assert!(
        open("all.zip/c.rle")
            .err()
            .unwrap()
            .to_string()
            .contains("holds no \"c.rle\"")
    );
}

#[test]
fn a_zip_gives_all_of_its_patterns_and_goes_on_after_a_bad_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("all.zip");
    let members: [(_, &[u8]); 4] = [
        (
            "two.rle",
            b"x = 1, y = 1\no!\nx = 2, y = 1, rule = Fade\n2B!",
        ),
        ("bad.rle", b"x = 1, y = 1\n?!"),
        ("Fade.rule", RULE.as_bytes()),
        ("in/last.cells", b"OOO"),
    ];
    fs::write(&path, zip(&members)).unwrap();
    assert_eq!(
        Patterns::in_zip(&path).unwrap(),
        ["two.rle", "bad.rle", "in/last.cells"]
    );
    let tell = |read: Result<Pattern, FormatError>| match read {
        Ok(found) => found.member.unwrap() + " " + &picture(&found.universe.snapshot()),
        Err(error) => error.to_string(),
    };
    let all: Vec<_> = Patterns::open(&path, &ReadOptions::default())
        .unwrap()
        .map(tell)
        .collect();
    assert_eq!(
        [&all[..2], &all[3..]].concat(),
        ["two.rle o", "two.rle 22", "in/last.cells ooo"]
    );
    assert!(all[2].contains("all.zip/bad.rle: line 2"), "{all:?}");
}

#[test]
fn a_rule_file_is_found_above_the_pattern_or_in_its_collection() {
    for place in ["Patterns/a", "Rules"] {
        let folder = tempfile::tempdir().unwrap();
        let [path, rule] = ["Patterns/a/b/dot.rle", &format!("{place}/Fade.rule")]
            .map(|name| folder.path().join(name));
        for (path, text) in [(&path, "x = 1, y = 1, rule = Fade\nB!"), (&rule, RULE)] {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let dot = Pattern::open(&path, &ReadOptions::default()).unwrap();
        assert_eq!(dot.universe.rule().states(), 3);
    }
}

#[test]
fn a_rule_file_is_found_beside_the_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dot.mc");
    fs::write(&path, "x = 1, y = 1, rule = Fade\nB!").unwrap();
    let error = Pattern::open(&path, &ReadOptions::default()).err().unwrap();
    assert!(
        error
            .to_string()
            .contains("dot.mc: line 1: unknown rule \"Fade\""),
        "{error}"
    );
    fs::write(folder.path().join("Fade.rule"), RULE).unwrap();
    assert_eq!(
        Pattern::open(&path, &ReadOptions::default())
            .unwrap()
            .universe
            .rule()
            .states(),
        3
    );
}
