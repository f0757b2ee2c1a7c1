//! Saving to disk loses nothing.

use std::fs;
use std::io::Write;
use std::path::Path;

use hashlife_engine::internal::AtomicFile;
use hashlife_engine::{BigUint, Format, FormatError, Metadata, Pattern, ReadOptions};

use super::{GLIDER, picture, read};

const BLINKER_FILE: &str = "x = 3, y = 1, rule = B3/S23\n3o!\n";

fn save(text: &str, path: &Path) -> Result<(), FormatError> {
    read(text).save(path, None, &Metadata::default())
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[test]
fn the_extension_chooses_format_and_compression() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("glider.mc.gz");
    save("bo$2bo$3o!", &path).unwrap();
    assert!(fs::read(&path).unwrap().starts_with(b"\x1f\x8b"));
    let back = Pattern::open(&path, &ReadOptions::default()).unwrap();
    assert_eq!(
        (back.format, picture(&back.universe.snapshot())),
        (Format::Macrocell, GLIDER.into())
    );
    assert!(matches!(
        save("o!", &folder.path().join("a.png")),
        Err(FormatError::UnknownFormat { .. })
    ));
    assert!(matches!(
        save("o!", &folder.path().join("a.mcl")),
        Err(FormatError::Unwritable { .. })
    ));
    assert_eq!(names(folder.path()), ["glider.mc.gz"]);
}

#[test]
fn a_refused_or_abandoned_save_spares_the_old_file_and_leaves_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.rle");
    save("3o!", &path).unwrap();
    save("1000000000000o!", &path).unwrap_err();
    let mut file = AtomicFile::create(&path).unwrap();
    file.write_all(b"half").and_then(|()| file.flush()).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), BLINKER_FILE);
    drop(file);
    assert_eq!(fs::read_to_string(&path).unwrap(), BLINKER_FILE);
    assert_eq!(names(folder.path()), ["old.rle"]);
}

#[test]
fn a_path_that_cannot_be_written_fails_before_any_work() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["", ".", "missing/a.rle", "missing/"] {
        assert!(
            AtomicFile::create(&folder.path().join(name)).is_err(),
            "{name:?}"
        );
    }
    assert!(names(folder.path()).is_empty());
}

#[test]
fn a_full_output_is_an_error() {
    let mut room = [0; 10];
    let error = read("3o!").write(&mut room[..], Format::Rle, &Metadata::default());
    assert!(matches!(error, Err(FormatError::Io { .. })));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, target, plain] =
        ["link.rle", "target", "plain"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode();
    symlink("target", &link).unwrap();
    save("o!", &link).unwrap();
    fs::write(&plain, "").unwrap();
    assert_eq!(mode(&target), mode(&plain));

    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    save("3o!", &link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        (fs::read_to_string(&target).unwrap(), mode(&target) & 0o777),
        (BLINKER_FILE.into(), 0o640)
    );
}

#[cfg(unix)]
#[test]
fn an_open_descriptor_is_written_to_and_not_replaced() {
    use std::os::fd::AsRawFd;

    let mut log = tempfile::NamedTempFile::new().unwrap();
    log.write_all(b"before\n").unwrap();
    let path = format!("/dev/fd/{}", log.as_raw_fd());
    read("3o!")
        .save(path, Some(Format::Rle), &Metadata::default())
        .unwrap();
    assert_eq!(
        fs::read_to_string(log.path()).unwrap(),
        format!("before\n{BLINKER_FILE}")
    );
}

#[test]
fn a_file_that_golly_would_misread_has_a_warning_that_names_a_format_that_works() {
    let warning = |text, format| super::read(text).warnings(format).concat();
    for (text, bad, good) in [
        (
            "x = 1, y = 1, rule = B03/S23\no!",
            Format::Macrocell,
            Format::Rle,
        ),
        (
            "#CXRLE Pos=2147483647,0\n2o!",
            Format::Rle,
            Format::Macrocell,
        ),
        (
            "#CXRLE Pos=-2000000000,0\no3000000000bo!",
            Format::Rle,
            Format::Macrocell,
        ),
        ("o20000bo!", Format::Plaintext, Format::Rle),
        (
            "x = 1, y = 1, rule = B36/S23\no!",
            Format::Plaintext,
            Format::Rle,
        ),
        // Its background flashes, although the same table serves odd and even generations.
        (
            "x = 1, y = 1, rule = B01245/S0125\no!",
            Format::Macrocell,
            Format::Rle,
        ),
    ] {
        let advice = format!("use {good}");
        assert!(
            warning(text, bad).to_lowercase().contains(&advice),
            "{text}"
        );
        assert_eq!(warning(text, good), "");
    }
    assert_eq!(warning("#CXRLE Pos=2147483646,0\n2o!", Format::Rle), "");
    assert_eq!(
        warning("x = 1, y = 1, rule = B03/S238\no!", Format::Macrocell),
        ""
    );
}

#[test]
fn a_generation_too_long_for_gollys_lines_has_a_warning() {
    let warning = |digits: u32, format| {
        let generation = BigUint::from(10_u8).pow(digits - 1);
        read("o!")
            .with_generation(generation)
            .warnings(format)
            .concat()
    };
    // The limits are those of bgolly 3.3.
    assert_eq!(warning(9_997, Format::Macrocell), "");
    assert!(warning(9_998, Format::Macrocell).ends_with("use RLE (.rle)"));
    assert_eq!(warning(19_981, Format::Rle), "");
    for format in [Format::Rle, Format::Macrocell] {
        assert!(warning(19_982, format).contains("no format gives Golly"));
    }
}

#[test]
fn a_file_that_cannot_name_its_rule_has_a_warning() {
    for name in ["dot.apg", "dot.coords"] {
        let warnings = read("x = 1, y = 1, rule = B36/S23\no!").file_warnings(name, None);
        assert!(warnings.concat().contains("give B36/S23 when you open"));
        assert!(read("o!").file_warnings(name, None).is_empty());
    }
}
