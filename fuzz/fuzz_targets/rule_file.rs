//! Any rule file, or block of a pattern file, is refused, or gives a rule that runs and is drawn,
//! and whose source gives it again.
#![no_main]

use hashlife_engine::{Config, Point, Rule, Universe};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Rule::find_embedded("T", &String::from_utf8_lossy(bytes), "Input.rle", 3, &[]);
    if let Ok(rule) = Rule::from_rule_file(bytes, "Input.rule") {
        let source = rule.source().unwrap().as_bytes();
        assert!(Rule::from_rule_file(source, "Source.rule").unwrap() == rule);
        let last = (rule.states() - 1) as u8;
        assert!(
            !rule
                .state_name(last)
                .unwrap_or("")
                .contains(char::is_control)
        );
        if let Some(icon) = rule.icon(last, 15) {
            icon.pixel(icon.side() - 1, icon.side() - 1, [255; 3]);
        }
        let mut universe = Universe::new(rule, &Config::default().threads(1)).unwrap();
        let cells = [(0, 0, 1), (1, 0, last), (1, 1, last)];
        universe.set_cells(&Point::default(), cells).unwrap();
        universe.advance(3u8).unwrap();
    }
});
