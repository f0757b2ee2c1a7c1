//! Any rule string is refused, or has a canonical spelling that means the same rule, and so has
//! each of its other forms.
#![no_main]

use hashlife_engine::{Rule, Variant};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = text.parse::<Rule>() {
        assert!(rule.to_string().parse::<Rule>().unwrap() == rule, "{rule}");
        if let Some(other) = rule.to_variant(Variant::Super) {
            let back = other.to_variant(rule.variant().unwrap()).unwrap();
            assert!(back.to_variant(Variant::Super).unwrap() == other, "{rule}");
        }
    }
});
