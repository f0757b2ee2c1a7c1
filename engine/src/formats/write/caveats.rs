//! What is written as it should be, and yet is lost on Golly.

use num_bigint::{BigInt, BigUint};

use crate::formats::Format;
use crate::rule::Dynamics;
use crate::{Rect, Snapshot};

/// Golly cuts a longer line in two.
const LONGEST_GOLLY_LINE: u32 = 20_000;

impl Snapshot {
    /// What to tell a user who writes this pattern in `format`: where Golly would misread the file,
    /// and which format it would read.
    pub fn warnings(&self, format: Format) -> Vec<String> {
        let (rule, bounds) = (self.rule(), self.bounds());
        let is_far = bounds.is_some_and(|bounds| !fits_32_bits(bounds));
        // Golly has no rule like `A|B` in any format.
        let has_b0 = rule.alternates()
            && matches!(rule.dynamics(), Dynamics::Bits { .. })
            && !rule.to_string().contains('|');
        let is_ranged = rule.ranged().is_some_and(|rule| rule.is_gollys());
        let instead = match (is_far, has_b0 || is_ranged) {
            (false, _) => "use RLE (.rle)",
            (true, false) => "use macrocell (.mc)",
            (true, true) => "move the pattern nearer to the origin, and use RLE (.rle)",
        };
        let golly = match format {
            Format::Macrocell if has_b0 => Some("a macrocell file under a rule with B0 and no S8"),
            Format::Macrocell if is_ranged => Some("a macrocell file under Larger than Life"),
            Format::Rle | Format::Life105 | Format::Life106 if is_far => {
                Some("a position or a run past 32 bits")
            }
            Format::Plaintext if bounds.is_some_and(|b| b.width >= LONGEST_GOLLY_LINE.into()) => {
                Some("a line of 20,000 characters or more")
            }
            _ => None,
        };
        let golly = golly.map(|what| format!("Golly cannot read {what}; for Golly, {instead}"));
        let is_lost = rule.is_embedded() && !matches!(format, Format::Rle | Format::Macrocell);
        let lost = is_lost.then(|| {
            format!(
                "the @RULE of {rule} is not kept in {format}; use RLE (.rle) or macrocell (.mc)"
            )
        });
        golly.into_iter().chain(lost).collect()
    }
}

fn fits_32_bits(bounds: &Rect) -> bool {
    let fits = |start: &BigInt, size: &BigUint| {
        let size = BigInt::from(size.clone());
        [start, &size, &(start + &size - 1)]
            .iter()
            .all(|&n| i32::try_from(n).is_ok())
    };
    fits(&bounds.x, &bounds.width) && fits(&bounds.y, &bounds.height)
}
