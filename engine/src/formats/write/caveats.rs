//! Warnings about files that are written correctly, but that Golly cannot read, or that do not keep
//! their rule.

use std::path::Path;

use num_bigint::{BigInt, BigUint};

use crate::formats::Format;
use crate::formats::format::is_gzip_path;
use crate::{Rect, Rule, Snapshot};

/// Golly cuts a longer line in two.
const LONGEST_GOLLY_LINE: usize = 20_000;
/// The same in a macrocell file.
const LONGEST_GOLLY_MACROCELL_LINE: usize = 10_000;

impl Snapshot {
    /// What to tell a user who writes this pattern in `format`: where Golly would misread the file,
    /// and which format it would read.
    pub fn warnings(&self, format: Format) -> Vec<String> {
        self.warnings_of(format, false)
    }

    /// The [`warnings`](Self::warnings) for the file that [`save`](Self::save) makes of the same
    /// arguments, with those that follow from its name.
    pub fn file_warnings(&self, path: impl AsRef<Path>, format: Option<Format>) -> Vec<String> {
        let path = path.as_ref();
        let Some(format) = format.or_else(|| Format::from_path(path)) else {
            return Vec::new();
        };
        let mut warnings = self.warnings_of(format, is_gzip_path(path));
        let rule = self.rule();
        let is_code = matches!(
            format,
            Format::Apgcode | Format::Catagolue | Format::Coordinates
        );
        if is_code && !rule.is_embedded() && *rule != Rule::life() {
            warnings.push(format!(
                "a code names no rule, so give {rule} when you open the file; RLE (.rle) keeps it"
            ));
        }
        warnings
    }

    fn warnings_of(&self, format: Format, is_gzip: bool) -> Vec<String> {
        let unread = self.unread_by_golly(format, is_gzip).into_iter();
        let mut warnings: Vec<_> = unread
            .map(|what| {
                format!(
                    "Golly cannot read {what}; {}",
                    self.advice_for_golly(is_gzip)
                )
            })
            .collect();
        let rule = self.rule();
        if rule.is_embedded() && !matches!(format, Format::Rle | Format::Macrocell) {
            warnings.push(format!(
                "the @RULE of {rule} is not kept in {format}; use RLE (.rle) or macrocell (.mc)"
            ));
        }
        warnings
    }

    /// The things in such a file that Golly refuses or misreads.
    fn unread_by_golly(&self, format: Format, is_gzip: bool) -> Vec<&'static str> {
        let rule = self.rule();
        let mut unread = Vec::new();
        let mut note = |applies: bool, what| unread.extend(applies.then_some(what));
        match format {
            Format::Macrocell => {
                let is_ranged = rule.ranged().is_some_and(|rule| rule.is_gollys());
                note(
                    rule.flashes() && rule.ranged().is_none(),
                    "a macrocell file under a rule with B0 and no S8",
                );
                note(is_ranged, "a macrocell file under Larger than Life");
                note(rule.is_embedded(), "the @RULE in a macrocell file");
                note(
                    self.generation_is_longer_than(LONGEST_GOLLY_MACROCELL_LINE - "#G ".len()),
                    "a generation of about 10,000 digits or more in a macrocell file",
                );
            }
            Format::Rle => {
                note(self.is_far(), "a position or a run past 32 bits");
                note(is_gzip && rule.is_embedded(), "the @RULE in a gzipped file");
                note(
                    self.generation_is_longer_than(self.room_for_rle_generation()),
                    "a generation of about 20,000 digits or more",
                );
            }
            Format::Life105 | Format::Life106 => {
                note(self.is_far(), "a position or a run past 32 bits");
            }
            Format::Plaintext => {
                let is_wide = |bounds: &Rect| bounds.width >= LONGEST_GOLLY_LINE.into();
                note(
                    self.bounds().is_some_and(is_wide),
                    "a line of 20,000 characters or more",
                );
                note(
                    *rule != Rule::life(),
                    "the rule of a plaintext file, and would run it as Life",
                );
            }
            _ => {}
        }
        unread
    }

    fn advice_for_golly(&self, is_gzip: bool) -> &'static str {
        let reads = |format| self.unread_by_golly(format, false).is_empty();
        if reads(Format::Rle) && is_gzip && self.rule().is_embedded() {
            "for Golly, use RLE (.rle) with no .gz"
        } else if reads(Format::Rle) {
            "for Golly, use RLE (.rle)"
        } else if reads(Format::Macrocell) {
            "for Golly, use macrocell (.mc)"
        } else if self.is_far() && !self.generation_is_longer_than(self.room_for_rle_generation()) {
            "for Golly, move the pattern nearer to the origin, and use RLE (.rle)"
        } else {
            "no format gives Golly so late a generation"
        }
    }

    fn is_far(&self) -> bool {
        self.bounds().is_some_and(|bounds| !fits_32_bits(bounds))
    }

    /// The digits that fit in the `#CXRLE` line, after a position that Golly can read.
    fn room_for_rle_generation(&self) -> usize {
        let before = match self.bounds().filter(|bounds| fits_32_bits(bounds)) {
            Some(bounds) => format!("#CXRLE Pos={},{} Gen=", bounds.x, bounds.y),
            None => "#CXRLE Pos=0,0 Gen=".to_owned(),
        };
        LONGEST_GOLLY_LINE - before.len()
    }

    /// Whether the generation has more than so many digits.
    fn generation_is_longer_than(&self, digits: usize) -> bool {
        // A digit takes over three bits, so most generations need no power to be worked out.
        let generation = self.generation();
        generation.bits() > 3 * digits as u64
            && *generation >= BigUint::from(10_u8).pow(digits as u32)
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
