//! The calls that minifb 0.29 makes on each system, as read from its source.

use super::*;

struct Typist(Keyboard);

impl Typist {
    fn on(platform: Platform) -> Typist {
        Typist(Keyboard::new(platform))
    }

    fn set(&mut self, key: Raw, down: bool) -> &mut Typist {
        self.0.set_key_state(key, down);
        self
    }

    /// A key goes down, types some text, and comes up.
    fn tap(&mut self, key: Raw, text: &str) -> &mut Typist {
        self.set(key, true);
        text.chars().for_each(|c| self.0.add_char(c.into()));
        self.set(key, false)
    }

    /// macOS's `flagsChanged`, which reports every modifier in this order.
    fn flags(&mut self, held: &[Raw]) -> &mut Typist {
        let left = [Raw::LeftCtrl, Raw::LeftShift, Raw::LeftAlt, Raw::LeftSuper];
        let right = [
            Raw::RightCtrl,
            Raw::RightShift,
            Raw::RightAlt,
            Raw::RightSuper,
        ];
        for key in left.into_iter().zip(right).flat_map(<[Raw; 2]>::from) {
            self.set(key, held.contains(&key));
        }
        self
    }

    fn keys(&mut self) -> String {
        let keys = (0..self.0.waiting()).filter_map(|_| self.0.next_press());
        let names: Vec<_> = keys.map(|key| key.to_string()).collect();
        names.join(" ")
    }
}

#[test]
fn on_macos_either_side_of_each_modifier_makes_a_shortcut() {
    let mut mac = Typist::on(Platform::Mac);
    for cmd in [Raw::LeftSuper, Raw::RightSuper] {
        assert_eq!(mac.flags(&[cmd]).tap(Raw::S, "s").keys(), "Ctrl+S");
        assert_eq!(mac.tap(Raw::Q, "q").keys(), "Ctrl+Q");
        mac.flags(&[cmd, Raw::LeftShift]);
        assert_eq!(mac.tap(Raw::Z, "z").keys(), "Ctrl+Shift+Z");
    }
    assert_eq!(mac.flags(&[Raw::LeftCtrl]).tap(Raw::R, "").keys(), "Ctrl+R");
    mac.flags(&[Raw::LeftShift]);
    assert_eq!(mac.tap(Raw::F10, "\u{f70d}").keys(), "Shift+F10");
    assert_eq!(mac.flags(&[]).tap(Raw::S, "s").keys(), "S");
}

#[test]
fn on_macos_an_arrow_is_one_key_and_option_types_brackets() {
    let mut mac = Typist::on(Platform::Mac);
    mac.tap(Raw::Left, "\u{f702}").tap(Raw::Delete, "\u{f728}");
    assert_eq!(mac.keys(), "Left Delete");
    assert_eq!(mac.flags(&[Raw::LeftAlt]).tap(Raw::Key5, "[").keys(), "[");
}

#[test]
fn on_macos_shortcuts_follow_the_layout() {
    let mut mac = Typist::on(Platform::Mac);
    // Ctrl types nothing, so the key that is A on AZERTY is not known yet.
    assert_eq!(mac.flags(&[Raw::LeftCtrl]).tap(Raw::Q, "").keys(), "");
    mac.flags(&[Raw::LeftSuper])
        .tap(Raw::Y, "z")
        .tap(Raw::Q, "a");
    assert_eq!(mac.keys(), "Ctrl+Z Ctrl+A");
    mac.flags(&[Raw::LeftCtrl]).tap(Raw::Y, "").tap(Raw::Q, "");
    assert_eq!(mac.keys(), "Ctrl+Z Ctrl+A");
}

#[test]
fn on_windows_altgr_types_and_never_quits() {
    let mut windows = Typist::on(Platform::Windows);
    windows.set(Raw::LeftCtrl, true);
    windows
        .tap(Raw::Q, "@")
        .tap(Raw::Key8, "[")
        .tap(Raw::Minus, "\\");
    assert_eq!(windows.keys(), "@ [ \\");
    // On a layout that has nothing there.
    assert_eq!(windows.tap(Raw::Q, "").keys(), "");
}

#[test]
fn on_windows_shortcuts_follow_the_layout() {
    let mut windows = Typist::on(Platform::Windows);
    windows.set(Raw::LeftCtrl, true);
    windows.tap(Raw::Y, "\u{1a}").tap(Raw::Q, "\u{1}");
    assert_eq!(windows.keys(), "Ctrl+Z Ctrl+A");
    windows
        .tap(Raw::Enter, "\n")
        .tap(Raw::Left, "")
        .tap(Raw::Equal, "");
    assert_eq!(windows.keys(), "Ctrl+Enter Ctrl+Left Ctrl+=");
    windows.set(Raw::RightShift, true).tap(Raw::S, "\u{13}");
    assert_eq!(windows.keys(), "Ctrl+Shift+S");
    windows.0.release_modifiers();
    windows.tap(Raw::Enter, "\r").tap(Raw::Q, "a");
    assert_eq!(windows.keys(), "Enter A");
}

#[test]
fn on_x11_each_press_keeps_its_one_place_among_the_events() {
    let mut x11 = Typist::on(Platform::X11);
    x11.set(Raw::LeftCtrl, true).set(Raw::RightCtrl, true);
    x11.set(Raw::RightCtrl, false).tap(Raw::Z, "\u{1a}");
    x11.tap(Raw::Equal, "=").set(Raw::LeftCtrl, false);
    // minifb has no key for this one.
    x11.0.add_char('é'.into());
    x11.set(Raw::LeftShift, true).tap(Raw::F, "F");
    assert_eq!(x11.0.waiting(), 7);
    assert_eq!(x11.keys(), "Ctrl+Z Ctrl+= é Shift+F");
}
