//! Tells a paste from typing, in a console that sends pasted text as keys, as Windows' does.

use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

/// Keys that come closer together than this were not typed.
pub(super) const PASTE_GAP: Duration = Duration::from_millis(8);
/// A paste that has begun may pause for this long. What came after a cut would run as commands.
pub(super) const LONGEST_STALL: Duration = Duration::from_millis(200);
/// The shortest pattern, `o!`, is also a slip of two fingers.
const SHORTEST_PASTE: usize = 3;

/// Whether a key's character is text. Windows reports AltGr as Ctrl with Alt.
pub(super) fn is_plain(modifiers: KeyModifiers) -> bool {
    let held = modifiers - KeyModifiers::SHIFT;
    held.is_empty() || held == KeyModifiers::CONTROL | KeyModifiers::ALT
}

/// The character that a key types, whether it is going down or coming up.
pub(super) fn typed(event: &Event) -> Option<char> {
    let Event::Key(KeyEvent {
        code, modifiers, ..
    }) = *event
    else {
        return None;
    };
    match code {
        KeyCode::Char(character) if is_plain(modifiers) => Some(character),
        // A line feed comes as Ctrl+Enter.
        KeyCode::Enter => Some('\n'),
        KeyCode::Tab => Some('\t'),
        _ => None,
    }
}

fn text(burst: &[Event]) -> impl Iterator<Item = char> {
    let is_press =
        |event: &&Event| matches!(event, Event::Key(key) if key.kind != KeyEventKind::Release);
    burst.iter().filter(is_press).filter_map(typed)
}

/// Whether events that came in a burst are text, and not one key repeating.
pub(super) fn is_paste(burst: &[Event]) -> bool {
    let first = text(burst).next();
    text(burst).nth(SHORTEST_PASTE - 1).is_some() && text(burst).any(|other| Some(other) != first)
}

/// Makes one paste of the text in a burst, if it is one.
pub(super) fn gather(mut burst: Vec<Event>) -> Vec<Event> {
    if is_paste(&burst) {
        let paste = Event::Paste(text(&burst).collect());
        burst.retain(|event| typed(event).is_none());
        burst.insert(0, paste);
    }
    burst
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As crossterm reports a Windows console's input records: a press and a release a character.
    fn console(text: &str) -> Vec<Event> {
        let events = |character| {
            let (code, modifiers) = match character {
                '\r' => (KeyCode::Enter, KeyModifiers::NONE),
                '[' => (
                    KeyCode::Char('['),
                    KeyModifiers::CONTROL | KeyModifiers::ALT,
                ),
                '$' | '!' => (KeyCode::Char(character), KeyModifiers::SHIFT),
                _ => (KeyCode::Char(character), KeyModifiers::NONE),
            };
            [KeyEventKind::Press, KeyEventKind::Release]
                .map(|kind| Event::Key(KeyEvent::new_with_kind(code, modifiers, kind)))
        };
        text.chars().flat_map(events).collect()
    }

    #[test]
    fn a_burst_of_text_is_one_paste() {
        for text in ["x = 3, y = 3\rbo$2bo$3o!", "[M2]\r", "3o!"] {
            assert_eq!(
                gather(console(text)),
                [Event::Paste(text.replace('\r', "\n"))]
            );
        }
    }

    #[test]
    fn two_keys_or_a_held_key_stay_keys() {
        for text in ["n", "nf", "nnnnnn"] {
            assert_eq!(gather(console(text)), console(text));
        }
    }
}
