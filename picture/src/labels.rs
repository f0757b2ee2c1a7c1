//! Numbers and other people's text, made fit to be shown.

use ab_glyph::FontRef;

/// The font of charts and overlays.
pub(crate) fn font() -> FontRef<'static> {
    FontRef::try_from_slice(dejavu::sans_condensed::regular()).expect("the embedded font is sound")
}

/// `text` on one line, with nothing that a terminal or a title bar would act on, that reorders the
/// text after it, or that XML forbids.
pub fn plain(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let forbidden = |c| matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(|c: char| c.is_control() || reorders(c) || forbidden(c), " ")
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (i, digit) in digits.chars().enumerate() {
        if i > 0 && (digits.len() - i).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_can_neither_steer_a_terminal_nor_reorder_a_line() {
        assert_eq!(plain("a\u{1b}[2J\nb\u{202e}é"), "a [2J b é");
    }
}
