//! What keys, the mouse and pasted text do.

use std::io;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use hashlife_explorer::{Action, Button, Code, Dialog, Key, ListKind, Pointer, Tool};

use super::{Glyphs, Terminal, paste, tty};

/// What the terminal adds to the table of actions, for the help. A binding in the settings wins.
pub(super) const EXTRA_KEYS: [(&str, &str); 7] = [
    ("Q", "Quit"),
    ("W", "Half blocks or braille"),
    ("Ctrl+L", "Redraw"),
    ("Ctrl+W", "Save as"),
    ("Shift+arrows", "Move the cursor"),
    ("O", "Use the tool there"),
    ("Mouse", "Draw, from 2 px a cell"),
];

/// The actions that a terminal cannot carry out.
pub(super) const ABSENT: [Action; 10] = [
    Action::CopyLink,
    Action::SavePicture,
    Action::Record,
    Action::RecordWindow,
    Action::GridLines,
    Action::Minimap,
    Action::Loupe,
    Action::Icons,
    Action::LargerControls,
    Action::SmallerControls,
];

/// The lines that a page key scrolls.
const PAGE: usize = 10;

impl Terminal {
    pub(super) fn handle(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Key(event) if event.kind != KeyEventKind::Release => {
                // Escape and a letter that arrive together are read as that letter with Alt.
                if matches!(event.code, KeyCode::Char(_))
                    && event.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT
                {
                    self.press(Key::new(Code::Escape, false, false))?;
                }
                return key(event).map_or(Ok(()), |key| self.press(key));
            }
            Event::Mouse(event) => self.mouse(event),
            Event::Resize(columns, rows) => {
                (self.size, self.shown) = (tty::usable((columns, rows)), None)
            }
            Event::Paste(text) => self.paste(text),
            _ => {}
        }
        Ok(())
    }

    fn press(&mut self, key: Key) -> io::Result<()> {
        let explorer = &mut self.app.explorer;
        let action = explorer.keymap().action(key);
        let dialog = explorer.dialog();
        let reading = explorer.is_reading();
        let typing = (dialog.is_some() && !reading) || self.app.browser.is_open();
        let is_census = matches!(dialog, Some(Dialog::List(list)) if list.kind == ListKind::Census);
        let copies = is_census
            || !typing && !reading && action.is_some_and(|action| explorer.is_useful(action));
        match (key.code, key.ctrl) {
            (Code::Char('c'), true) if !copies => return Err(io::ErrorKind::Interrupted.into()),
            (Code::Char('l'), true) if action.is_none() => self.shown = None,
            (Code::Up | Code::PageUp | Code::Down | Code::PageDown, _) if reading => {
                let lines = if matches!(key.code, Code::Up | Code::Down) {
                    1
                } else {
                    PAGE
                };
                let back = matches!(key.code, Code::Up | Code::PageUp);
                self.scroll = if back {
                    self.scroll.saturating_sub(lines)
                } else {
                    self.scroll + lines
                };
                self.stale = true;
            }
            _ if typing => {
                self.app.press(key);
                self.stale = true;
            }
            // Terminals cannot send Ctrl+Shift+S, and a tab has another key to close it.
            (Code::Char('w'), true)
                if !reading && action.is_none_or(|it| it == Action::CloseTab) =>
            {
                explorer.perform(Action::SaveAs);
            }
            _ if action.is_some() || reading => {
                self.app.press(key);
                self.stale = true;
            }
            _ => self.press_extra(key),
        }
        Ok(())
    }

    fn press_extra(&mut self, key: Key) {
        let explorer = &mut self.app.explorer;
        explorer.skip_glide();
        let frame = explorer.camera().frame();
        let (x, y) = explorer
            .pointer_position()
            .unwrap_or((frame.width / 2, frame.height / 2));
        let cell = explorer.camera().zoom().exp2().max(1.0) as i32;
        let left = explorer.front_area().x;
        let mut step = |dx: i32, dy: i32| {
            // Past the edge, the view moves instead.
            if frame.contains(x + dx, y + dy) {
                explorer.pointer(Pointer::Move(left + x + dx, y + dy));
            } else {
                explorer.pan(dx, dy);
                explorer.pointer(Pointer::Move(left + x, y));
            }
        };
        match key.code {
            Code::Left => step(-cell, 0),
            Code::Right => step(cell, 0),
            Code::Up => step(0, -cell),
            Code::Down => step(0, cell),
            _ if key.ctrl => {}
            Code::Char('o' | 'O') => {
                step(0, 0);
                // The tools that need a drag take one press for each of its ends.
                match explorer.tool_in_effect() {
                    _ if explorer.is_dragging() => explorer.pointer(Pointer::Release(Button::Left)),
                    Tool::Shape(_) | Tool::Select | Tool::Flood => {
                        explorer.pointer(Pointer::Press(Button::Left));
                    }
                    _ if explorer.toggle_hovered() => {}
                    _ => explorer.say("Zoom in to draw"),
                }
            }
            Code::Char('q' | 'Q') => explorer.perform(Action::Quit),
            Code::Char('w' | 'W') => {
                self.cells.glyphs = if self.cells.glyphs == Glyphs::Braille {
                    Glyphs::HalfBlocks
                } else {
                    Glyphs::Braille
                };
                explorer.pointer(Pointer::Leave);
            }
            _ => {}
        }
    }

    fn mouse(&mut self, event: MouseEvent) {
        if self.app.browser.is_open() {
            let rows = match event.kind {
                MouseEventKind::ScrollUp => -3,
                MouseEventKind::ScrollDown => 3,
                _ => return,
            };
            self.stale = true;
            return self.app.browser.scroll(rows);
        }
        let explorer = &mut self.app.explorer;
        let (across, down) = self.cells.glyphs.pixels();
        let (x, y) = (
            i32::from(event.column) * across as i32,
            i32::from(event.row) * down as i32,
        );
        let on_picture = y < explorer.size().1 as i32 || explorer.is_dragging();
        explorer.pointer(if on_picture {
            Pointer::Move(x, y)
        } else {
            Pointer::Leave
        });
        // Many terminals keep Shift with the mouse for their own selection, so Ctrl does as well.
        let shift = event
            .modifiers
            .intersects(KeyModifiers::SHIFT | KeyModifiers::CONTROL);
        explorer.pointer(Pointer::Shift(shift));
        let button = |button| match button {
            MouseButton::Left => Button::Left,
            MouseButton::Middle => Button::Middle,
            MouseButton::Right => Button::Right,
        };
        match (event.kind, explorer.dialog()) {
            (MouseEventKind::ScrollUp, Some(_)) => {
                (self.scroll, self.stale) = (self.scroll.saturating_sub(3), true)
            }
            (MouseEventKind::ScrollDown, Some(_)) => {
                (self.scroll, self.stale) = (self.scroll + 3, true)
            }
            (MouseEventKind::ScrollUp, None) => explorer.pointer(Pointer::Wheel(1)),
            (MouseEventKind::ScrollDown, None) => explorer.pointer(Pointer::Wheel(-1)),
            (MouseEventKind::Down(pressed), _) => explorer.pointer(Pointer::Press(button(pressed))),
            (MouseEventKind::Up(released), _) => {
                explorer.pointer(Pointer::Release(button(released)))
            }
            _ => {}
        }
    }

    /// Over SSH, the terminal's own paste is the only way to the user's clipboard.
    fn paste(&mut self, text: String) {
        match self.app.explorer.dialog() {
            _ if self.app.browser.is_open() => self.app.browser.type_text(&text),
            Some(Dialog::Form(_) | Dialog::List(_) | Dialog::Comments(_)) => {
                self.app.explorer.type_text(&text)
            }
            Some(_) => {}
            None => {
                self.pasted.give(text);
                self.app.explorer.perform(Action::Paste);
            }
        }
        self.stale = true;
    }
}

fn key(event: KeyEvent) -> Option<Key> {
    let code = match event.code {
        // Many terminals send Ctrl+H for Backspace, and a line feed is Ctrl+J.
        KeyCode::Char(c @ ('h' | 'j')) if event.modifiers == KeyModifiers::CONTROL => {
            return Some(Key::new(
                if c == 'h' {
                    Code::Backspace
                } else {
                    Code::Enter
                },
                false,
                false,
            ));
        }
        KeyCode::Char(character) if paste::is_plain(event.modifiers) => {
            let shift = event.modifiers.contains(KeyModifiers::SHIFT);
            return Some(Key::new(Code::Char(character), false, shift));
        }
        KeyCode::Char(character) => Code::Char(character),
        KeyCode::F(number) => Code::Function(number),
        KeyCode::Enter => Code::Enter,
        KeyCode::Tab | KeyCode::BackTab => Code::Tab,
        KeyCode::Esc => Code::Escape,
        KeyCode::Backspace => Code::Backspace,
        KeyCode::Delete => Code::Delete,
        KeyCode::Left => Code::Left,
        KeyCode::Right => Code::Right,
        KeyCode::Up => Code::Up,
        KeyCode::Down => Code::Down,
        KeyCode::Home => Code::Home,
        KeyCode::End => Code::End,
        KeyCode::PageUp => Code::PageUp,
        KeyCode::PageDown => Code::PageDown,
        _ => return None,
    };
    Some(Key::new(
        code,
        event.modifiers.contains(KeyModifiers::CONTROL),
        event.modifiers.contains(KeyModifiers::SHIFT),
    ))
}
