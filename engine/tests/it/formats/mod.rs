//! Reading and writing files.

mod containers;
mod cost;
mod dialects;
mod evolution;
mod golly;
mod macrocell;
mod mcell;
mod own_rules;
mod people;
mod pictures;
mod placement;
mod round_trip;
mod saving;
mod scripts;
mod several;
mod small_formats;
mod streaming;

use hashlife_engine::{BigInt, Format, Metadata, Pattern, ReadOptions, Snapshot};

const GLIDER: &str = ".o. ..o ooo";

type Cell = (i64, i64, u8);

#[track_caller]
fn open(bytes: impl AsRef<[u8]>) -> Pattern {
    open_with(bytes, &ReadOptions::default())
}

#[track_caller]
fn open_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Pattern {
    let bytes = bytes.as_ref();
    match Pattern::from_bytes(bytes, "test", options) {
        Ok(pattern) => pattern,
        Err(error) => panic!("{error}, in {:.500?}", String::from_utf8_lossy(bytes)),
    }
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Snapshot {
    open(bytes).universe.snapshot()
}

/// Checks that the file is read with one warning, which holds `wanted`.
#[track_caller]
fn warned(bytes: impl AsRef<[u8]>, wanted: &str) -> Snapshot {
    let pattern = open(bytes);
    let warnings = &pattern.warnings;
    assert!(
        warnings.len() == 1 && warnings[0].contains(wanted),
        "{warnings:?}"
    );
    pattern.universe.snapshot()
}

fn after(mut pattern: Pattern, generations: u32) -> Snapshot {
    pattern.universe.advance(generations).unwrap();
    pattern.universe.snapshot()
}

fn under(rule: &str) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.rule = Some(rule.parse().unwrap());
    options
}

/// Checks that the file is refused with a message that holds `wanted`.
#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, wanted: &str) {
    match Pattern::from_bytes(bytes.as_ref(), "test", &ReadOptions::default()) {
        Ok(_) => panic!("read {:.500?}", String::from_utf8_lossy(bytes.as_ref())),
        Err(error) => assert!(error.to_string().contains(wanted), "{error}"),
    }
}

#[track_caller]
fn written(snapshot: &Snapshot, format: Format) -> String {
    let mut bytes = Vec::new();
    snapshot
        .write(&mut bytes, format, &Metadata::default())
        .unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The live cells, by their true coordinates, in reading order.
fn cells(snapshot: &Snapshot) -> Vec<Cell> {
    let Some(bounds) = snapshot.bounds() else {
        return Vec::new();
    };
    let (left, top) = corner(snapshot);
    let found = snapshot.cells(bounds, 1 << 22).unwrap();
    found
        .into_iter()
        .map(|(x, y, state)| (left + x, top + y, state))
        .collect()
}

fn corner(snapshot: &Snapshot) -> (i64, i64) {
    let small = |n: &BigInt| i64::try_from(n).unwrap();
    let bounds = snapshot.bounds().unwrap();
    (small(&bounds.x), small(&bounds.y))
}

/// The bounding box as rows joined by spaces, with `o` for state 1 and digits for higher states.
fn picture(snapshot: &Snapshot) -> String {
    let Some(bounds) = snapshot.bounds() else {
        return String::new();
    };
    let [width, height] = [&bounds.width, &bounds.height].map(|n| usize::try_from(n).unwrap());
    let mut rows = vec![vec![b'.'; width]; height];
    for (x, y, state) in snapshot.cells(bounds, 1 << 16).unwrap() {
        rows[y as usize][x as usize] = if state == 1 { b'o' } else { b'0' + state };
    }
    String::from_utf8(rows.join(&b' ')).unwrap()
}
