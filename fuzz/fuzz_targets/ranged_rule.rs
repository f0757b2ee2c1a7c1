//! A string that starts as a ranged rule does is refused, or has a canonical spelling that means the
//! same rule. Under that rule, two generations at once are the same as one after the other.
#![no_main]

use hashlife_engine::{Config, Rule, Snapshot};

const FRAMES: [(&str, &str); 8] = [
    ("R", ""),
    ("R2,C2,S", ""),
    ("R3,C4,M1,S2..", ""),
    ("R1,C3,S1,B2,NW", ""),
    ("R1,C2,S0-1,B0,1,N", ""),
    ("2,", ""),
    ("M0,8,4,3,2,5,9,7,1,6,10,11,", ""),
    ("B", "L"),
];

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let (before, after) = FRAMES[usize::from(input.0) % FRAMES.len()];
    let Ok(rule) = format!("{before}{}{after}", input.1).parse::<Rule>() else {
        return;
    };
    assert!(rule.to_string().parse::<Rule>().unwrap() == rule, "{rule}");
    let cells = [(0, 0, 1), (1, 0, 1), (0, 1, 1), (-1, -1, 1)];
    let config = Config::default().threads(1);
    if rule.range() <= 20
        && let Ok(start) = Snapshot::from_cells(rule, &config, cells)
    {
        let twice = start.advance(1_u8).unwrap().advance(1_u8).unwrap();
        assert!(start.advance(2_u8).unwrap() == twice);
    }
});
