//! Any bytes, put behind the top of one kind of file, are read to their end as several patterns or
//! refused, and what the reader says is one harmless line.
#![no_main]

use std::sync::LazyLock;

use hashlife_engine::{Budget, Config, Patterns, ReadOptions};

/// The first byte chooses one, so that the search need not find its way in to each reader.
const TOPS: [&[u8]; 12] = [
    b"",
    b"! dblife\n2.O\n",
    b"#I :a 1 2 1 -1 3\n#B a\n#P\n",
    b"#M x = 3 y = 3\n",
    b"#MCell 4.00\n#L A\n#GAME Weighted Life\n#RULE NW1,",
    b"#MCell 4.00\n#L A\n#GAME Weighted Generations\n#RULE C3,SW0;1;1,",
    b"x = 1, y = 1\no!\n[[ RLE a 2o! PASTE ",
    b"x = 1, y = 1, rule = A\no!\n@RULE A\n@TABLE\nn_states:2\nneighborhood:Moore\n",
    b"xq1_",
    b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0",
    b"GIF89a",
    b"BM\0\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0",
];

/// Shared, so that a rule is compiled once and not for each input.
static BUDGET: LazyLock<Budget> = LazyLock::new(|| Budget::new(64 << 20));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, rest)) = bytes.split_first() else {
        return;
    };
    let top = TOPS[usize::from(choice) % TOPS.len()];
    let mut options = ReadOptions::default();
    options.config = Config::default().budget(&BUDGET).threads(1);
    options.catagolue = choice >= 128;
    options.default_rule = top.starts_with(b"xq").then(|| "345/2/4".parse().unwrap());
    let file = [top, rest].concat();
    let Ok(patterns) = Patterns::from_bytes(&file, "input", &options) else {
        return;
    };
    for (count, read) in patterns.enumerate() {
        assert!(count <= file.len(), "the reader makes no headway");
        let said = read.map_or_else(|error| error.to_string(), |found| found.warnings.concat());
        assert!(!said.contains(['\x1b', '\n', '\r']));
    }
});
