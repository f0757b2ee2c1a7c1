//! Any bytes are read or refused, and what is read survives being written and read again.
#![no_main]

use std::sync::LazyLock;

use hashlife_engine::{Budget, Config, Format, FormatError, Pattern, ReadOptions};

/// Writing is linear in the cells, so more than this would only slow the search.
const MOST_CELLS_LISTED: u32 = 10_000;

/// Shared, so that a rule is compiled once and not for each input.
static BUDGET: LazyLock<Budget> = LazyLock::new(|| Budget::new(256 << 20));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = ReadOptions::default();
    options.config = Config::default().budget(&BUDGET).threads(1);
    let pattern = match Pattern::from_bytes(bytes, "input", &options) {
        Ok(pattern) => pattern,
        Err(error) => return assert!(!error.to_string().contains(['\x1b', '\n', '\r'])),
    };
    let cells = pattern.universe.snapshot();
    let listed = [Format::Rle, Format::Life105, Format::Life106][bytes.len() % 3];
    let listed = (*cells.population() <= MOST_CELLS_LISTED.into()).then_some(listed);
    for format in listed.into_iter().chain([Format::Macrocell]) {
        let mut text = Vec::new();
        match cells.write(&mut text, format, &pattern.metadata) {
            Err(FormatError::Unwritable { .. }) if format != Format::Macrocell => continue,
            outcome => outcome.unwrap(),
        }
        // A rule that came in a zip is not in the file that we wrote, and not every format keeps a block.
        let keeps_block = matches!(format, Format::Rle | Format::Macrocell);
        let is_lost = bytes.starts_with(b"PK") || cells.rule().is_embedded() && !keeps_block;
        options.rule = is_lost.then(|| cells.rule().clone());
        let back = Pattern::from_bytes(&text, "output", &options).unwrap();
        assert_eq!((back.format, back.universe.rule()), (format, cells.rule()));
        assert!(back.universe.snapshot().same_cells(&cells));
    }
});
