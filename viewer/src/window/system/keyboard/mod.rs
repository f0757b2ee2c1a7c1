//! minifb's key events as the explorer's keys. They come by callback, because polling loses short
//! taps and knows nothing of keyboard layouts.
//!
//! Each press is reported as a key, and then as the character that it types, if any:
//!
//! | | The key is | With the shortcut modifier, a letter types |
//! |---|---|---|
//! | X11 | the layout's | a control code |
//! | Windows | a position on a US keyboard | the layout's control code |
//! | macOS | a position on a US keyboard | the layout's letter with Cmd; nothing with Ctrl |
//!
//! So a press first stands for what its key says, and the character then corrects it.

#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::RangeInclusive;
use std::rc::Rc;

use hashlife_explorer::{Code, Key};
use minifb::{InputCallback, Key as Raw};

use super::platform::Platform;

/// macOS types these for the arrows and the other keys that are not characters.
const MAC_FUNCTION_CHARACTERS: RangeInclusive<char> = '\u{f700}'..='\u{f8ff}';

#[derive(Clone)]
pub(super) struct Keyboard(Rc<RefCell<State>>);

struct State {
    platform: Platform,
    /// One for each press, with `None` for a press that means nothing by itself.
    presses: VecDeque<Option<Key>>,
    /// The key of the last press, until its character has come.
    pressed: Option<Raw>,
    /// Left and right apart: macOS reports all eight whenever one changes.
    modifiers: HashSet<Raw>,
    /// The letter that each position has been seen to type.
    letters: HashMap<Raw, char>,
}

impl Keyboard {
    pub fn new(platform: Platform) -> Keyboard {
        Keyboard(Rc::new(RefCell::new(State {
            platform,
            presses: VecDeque::new(),
            pressed: None,
            modifiers: HashSet::new(),
            letters: HashMap::new(),
        })))
    }

    /// Takes one press. None if there was none, or if it means nothing by itself.
    pub fn next_press(&self) -> Option<Key> {
        self.0.borrow_mut().presses.pop_front()?
    }

    /// The presses that have not been taken.
    pub fn waiting(&self) -> usize {
        self.0.borrow().presses.len()
    }

    /// For when the focus goes: the releases will then go to another window.
    pub fn release_modifiers(&self) {
        self.0.borrow_mut().modifiers.clear();
    }
}

impl InputCallback for Keyboard {
    fn add_char(&mut self, character: u32) {
        if let Some(character) = char::from_u32(character) {
            self.0.borrow_mut().character(character);
        }
    }

    fn set_key_state(&mut self, key: Raw, down: bool) {
        self.0.borrow_mut().key(key, down);
    }
}

impl State {
    fn holds(&self, keys: [Raw; 2]) -> bool {
        keys.iter().any(|key| self.modifiers.contains(key))
    }

    fn shift(&self) -> bool {
        self.holds([Raw::LeftShift, Raw::RightShift])
    }

    fn alt(&self) -> bool {
        self.holds([Raw::LeftAlt, Raw::RightAlt])
    }

    /// Whether the modifier of shortcuts is held: Ctrl, or on macOS Cmd too.
    fn ctrl(&self) -> bool {
        self.holds([Raw::LeftCtrl, Raw::RightCtrl])
            || self.platform == Platform::Mac && self.holds([Raw::LeftSuper, Raw::RightSuper])
    }

    fn key(&mut self, raw: Raw, down: bool) {
        use Raw::{LeftAlt, LeftCtrl, LeftShift, LeftSuper};
        use Raw::{RightAlt, RightCtrl, RightShift, RightSuper};
        let is_modifier = matches!(raw, LeftAlt | LeftCtrl | LeftShift | LeftSuper)
            || matches!(raw, RightAlt | RightCtrl | RightShift | RightSuper);
        if is_modifier && down {
            self.modifiers.insert(raw);
        } else if is_modifier {
            self.modifiers.remove(&raw);
        }
        self.pressed = Some(raw).filter(|_| down && !is_modifier);
        if down {
            let shortcut = || self.shortcut(raw).filter(|_| self.ctrl()).map(Code::Char);
            let code = named(raw).or_else(shortcut).filter(|_| !self.alt());
            let key = code.map(|code| Key::new(code, self.ctrl(), self.shift()));
            self.presses.push_back(key);
        }
    }

    /// The character of a shortcut, as far as its key alone tells.
    fn shortcut(&self, raw: Raw) -> Option<char> {
        let us = match raw {
            Raw::Equal => Some('='),
            Raw::Minus => Some('-'),
            // minifb numbers the digits and letters as base 36 does.
            _ => char::from_digit(raw as u32, 36),
        };
        match self.platform {
            Platform::X11 => us,
            // A real Ctrl with a letter always types its control code, so this may be AltGr.
            Platform::Windows => us.filter(|us| !us.is_ascii_lowercase()),
            // A guess must not quit or close anything: on AZERTY these keys are A and Z.
            Platform::Mac => {
                let guess = us.filter(|us| !matches!(us, 'q' | 'w'));
                self.letters.get(&raw).copied().or(guess)
            }
        }
    }

    fn character(&mut self, typed: char) {
        let pressed = self.pressed.take();
        let (ctrl, shift) = (self.ctrl(), self.shift());
        let key = match self.platform {
            Platform::Mac if MAC_FUNCTION_CHARACTERS.contains(&typed) => return,
            Platform::Windows if ctrl && ('\u{1}'..='\u{1a}').contains(&typed) => {
                // Enter, Tab and Backspace have control codes too.
                if pressed.and_then(named).is_some() {
                    return;
                }
                Key::new(Code::Char(char::from(b'a' - 1 + typed as u8)), true, shift)
            }
            _ if typed.is_control() => return,
            Platform::X11 if ctrl && typed.is_alphanumeric() => return,
            Platform::X11 | Platform::Mac if ctrl => {
                Key::new(Code::Char(typed.to_ascii_lowercase()), true, shift)
            }
            // On Windows, AltGr comes as the left Ctrl, and only with it does a character follow.
            _ => Key::new(Code::Char(typed), false, false),
        };
        if let Some(raw) = pressed {
            self.presses.pop_back();
            if typed.is_ascii_alphabetic() && !self.alt() {
                self.letters.insert(raw, typed.to_ascii_lowercase());
            }
        }
        self.presses.push_back(Some(key));
    }
}

/// The keys that are not characters.
fn named(raw: Raw) -> Option<Code> {
    Some(match raw {
        Raw::Enter | Raw::NumPadEnter => Code::Enter,
        Raw::Tab => Code::Tab,
        Raw::Escape => Code::Escape,
        Raw::Backspace => Code::Backspace,
        Raw::Delete => Code::Delete,
        Raw::Left => Code::Left,
        Raw::Right => Code::Right,
        Raw::Up => Code::Up,
        Raw::Down => Code::Down,
        Raw::Home => Code::Home,
        Raw::End => Code::End,
        Raw::PageUp => Code::PageUp,
        Raw::PageDown => Code::PageDown,
        _ if (Raw::F1..=Raw::F12).contains(&raw) => Code::Function(raw as u8 - Raw::F1 as u8 + 1),
        _ => return None,
    })
}
