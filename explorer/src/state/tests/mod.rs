//! Keys and mouse events, replayed against an explorer and a workspace on one thread, with the
//! clipboard and the files in memory.

mod building;
mod editing;
mod end_to_end;
mod files;
mod golly_scripts;
mod host;
mod lists;
mod notes;
mod rules;
mod scripts;
mod table;
mod tabs;
mod time;
mod view;

use std::time::Duration;

use hashlife_engine::{Control, Pattern, ReadOptions, Rect};

use super::*;
use crate::stage::{Detail, Stage};
use crate::{Host, Setup, Workspace};
use host::{MemoryClipboard, MemoryFiles};

const GLIDER: &str = "bo$2bo$3o!";

/// A built-in pattern by name, or else the text of a pattern.
fn pattern(name: &str) -> Pattern {
    let text = hashlife_patterns::find(name).map_or(name, |builtin| builtin.rle);
    let mut options = ReadOptions::default();
    options.config = options.config.threads(1).memory(512 << 20);
    Pattern::from_bytes(text.as_bytes(), "test", &options).unwrap()
}

struct Replay {
    explorer: Explorer,
    workspace: Workspace,
    control: Control,
    clipboard: MemoryClipboard,
    files: MemoryFiles,
}

impl Replay {
    /// Opens a built-in pattern by name, or else the text of a pattern.
    fn new(name: &str) -> Replay {
        Replay::of(Setup::new(pattern(name), "test"))
    }

    fn of(setup: Setup) -> Replay {
        let (explorer, workspace) = setup.start().unwrap();
        Replay {
            explorer,
            workspace,
            control: Control::default(),
            clipboard: MemoryClipboard::default(),
            files: MemoryFiles::default(),
        }
    }

    fn empty() -> Replay {
        Replay::new("x = 0, y = 0\n!")
    }

    /// Carries out the orders, in no time.
    fn serve(&mut self) {
        let mut host = Host {
            clock: &|| Duration::ZERO,
            clipboard: &mut self.clipboard,
            files: &mut self.files,
            glimpse: &|_| (),
        };
        while let orders @ [_, ..] = &self.explorer.take_orders()[..] {
            for order in orders {
                let reply = self.workspace.reply_to(order, &self.control, &mut host);
                self.explorer.receive(reply);
            }
        }
    }

    /// Presses keys by name.
    fn keys(&mut self, keys: &str) -> &mut Replay {
        for key in keys.split(' ') {
            self.explorer.press(key.parse().unwrap());
            self.serve();
            self.explorer.skip_glide();
        }
        self
    }

    /// Types text and presses Enter.
    fn answer(&mut self, text: &str) -> &mut Replay {
        text.chars()
            .for_each(|c| self.explorer.press(Key::new(Code::Char(c), false, false)));
        self.keys("enter")
    }

    /// Lets frames of 1/50 second go by.
    fn frames(&mut self, count: u32) -> &mut Replay {
        for _ in 0..count {
            self.explorer
                .tick(self.explorer.now + Duration::from_millis(20));
            self.serve();
        }
        self
    }

    fn point_at(&mut self, (x, y): (i64, i64)) -> &mut Replay {
        let area = self.explorer.camera().area_of(&Rect::new(x, y, 1u32, 1u32));
        self.explorer.pointer(Pointer::Move(
            area.x + area.width / 2,
            area.y + area.height / 2,
        ));
        self.serve();
        self
    }

    /// Presses a button on the first cell and lets it go on the last.
    fn drag(&mut self, button: Button, cells: &[(i64, i64)]) -> &mut Replay {
        self.point_at(cells[0])
            .explorer
            .pointer(Pointer::Press(button));
        cells.iter().for_each(|&cell| _ = self.point_at(cell));
        self.explorer.pointer(Pointer::Release(button));
        self.serve();
        self
    }

    fn click(&mut self, cell: (i64, i64)) -> &mut Replay {
        self.drag(Button::Left, &[cell])
    }

    /// The corner of the live cells, then their rows: `o` for state 1, and digits for the others.
    fn cells(&self) -> String {
        let Some(bounds) = self.explorer.snapshot().bounds() else {
            return "empty".into();
        };
        let side = |length: &hashlife_engine::BigUint| usize::try_from(length).unwrap();
        let mut rows = vec![vec!['.'; side(&bounds.width)]; side(&bounds.height)];
        for (x, y, state) in self.explorer.snapshot().cells(bounds, 10_000).unwrap() {
            rows[y as usize][x as usize] = if state == 1 {
                'o'
            } else {
                char::from(b'0' + state)
            };
        }
        format!(
            "{},{} {}",
            bounds.x,
            bounds.y,
            rows.iter()
                .map(String::from_iter)
                .collect::<Vec<_>>()
                .join(" ")
        )
    }

    fn generation(&self) -> String {
        self.explorer.status()[0].1.clone()
    }

    fn notice(&self) -> &str {
        self.explorer.notice().map_or("", |notice| &notice.text)
    }

    /// The title of the open dialog, with the error that a form shows.
    fn dialog(&self) -> String {
        match self.explorer.dialog() {
            Some(Dialog::Form(Form {
                title,
                error: Some(error),
                ..
            })) => format!("{title}: {error}"),
            Some(Dialog::Form(Form { title, .. }) | Dialog::Question(Question { title, .. })) => {
                title.to_string()
            }
            Some(Dialog::Report { title, text }) => format!("{title}: {text}"),
            Some(Dialog::List(list)) => {
                let labels = Vec::from_iter(list.rows.iter().map(|row| &*row.label));
                format!("{}\n{}", labels.join(", "), list.text)
                    .trim()
                    .into()
            }
            Some(Dialog::Comments(editor)) => editor.lines().join("\n"),
            Some(Dialog::Help) => "Help".into(),
            None => String::new(),
        }
    }

    /// The pixels of the whole picture, and the texts over it with the cells that they are at.
    fn painted(&self) -> (Vec<u32>, Vec<(String, Point)>) {
        let (width, height) = self.explorer.size();
        let mut pixels = vec![0; (width * height) as usize];
        let mut texts = Vec::new();
        Stage::default().paint(
            &self.explorer,
            Detail::Full(1.0),
            &mut pixels,
            &mut |pane, overlay, pixels| {
                overlay.paint(pixels);
                let cell = |[x, y]: [f64; 2]| pane.camera.cell_at(x as i32, y as i32);
                texts.extend(overlay.texts.into_iter().map(|it| (it.text, cell(it.at))));
            },
        );
        (pixels, texts)
    }

    /// Each text over the picture, with its cell.
    fn labels(&self) -> String {
        let labels = self.painted().1.into_iter();
        Vec::from_iter(labels.map(|(text, at)| format!("{text} at {},{}", at.x, at.y))).join("; ")
    }

    fn middle_cell(&self) -> Point {
        let (width, height) = self.explorer.camera().size();
        self.explorer
            .camera()
            .cell_at(width as i32 / 2, height as i32 / 2)
    }

    fn sees_all(&self) -> bool {
        let area = self
            .explorer
            .camera()
            .area_of(self.explorer.snapshot().bounds().unwrap());
        area.within(self.explorer.camera().frame()) == area
    }
}
