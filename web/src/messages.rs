//! What the page and the explorer tell each other. `web/script/messages.ts` has the same types.
//!
//! Numbers that may be huge are decimal strings.

use hashlife_engine::Point;
use hashlife_explorer::Bookmark;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::controls::{Command, Controls, Panel};

/// A longer number than this is outside any universe here, and slow to read.
const MAX_DIGITS: usize = 2000;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = hashlifeEvent)]
    fn emit(event: &str, bytes: &[u8]);
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    pub mebibytes: u32,
    /// Whether the viewer fills its page, and so may use the page's address for links.
    pub is_page: bool,
    /// Whether a drag draws at first, rather than moving the view.
    pub draws: bool,
}

/// A view, a generation and a step.
#[derive(Deserialize, Serialize)]
pub struct Place {
    x: String,
    y: String,
    zoom: f64,
    angle: f64,
    generation: String,
    step: String,
}

impl Place {
    pub fn of(bookmark: Bookmark) -> Place {
        Place {
            x: bookmark.cell.x.to_string(),
            y: bookmark.cell.y.to_string(),
            zoom: bookmark.zoom,
            angle: bookmark.angle,
            generation: bookmark.generation.unwrap_or_default().to_string(),
            step: bookmark.step.unwrap_or_default().to_string(),
        }
    }

    /// `None` if one of its numbers is not one.
    pub fn bookmark(&self) -> Option<Bookmark> {
        fn number<T: std::str::FromStr>(text: &str) -> Option<T> {
            (text.len() <= MAX_DIGITS).then(|| text.parse().ok())?
        }
        Some(Bookmark {
            name: String::new(),
            cell: Point {
                x: number(&self.x)?,
                y: number(&self.y)?,
            },
            zoom: self.zoom,
            angle: self.angle,
            generation: Some(number(&self.generation)?),
            step: Some(number(&self.step)?),
        })
    }
}

/// Positions are in the canvas's own pixels. One with a `call` is answered by [`Event::Done`].
#[derive(Deserialize)]
#[serde(
    tag = "type",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum Input {
    /// `scale` is the pixels in a CSS pixel.
    Resize {
        width: u32,
        height: u32,
        scale: f64,
    },
    Theme {
        is_dark: bool,
    },
    /// As `KeyboardEvent` has it.
    Key {
        key: String,
        ctrl: bool,
        shift: bool,
    },
    Perform {
        action: String,
    },
    Menu {
        group: usize,
    },
    Move {
        x: i32,
        y: i32,
        shift: bool,
    },
    Leave,
    /// `button` is numbered as in `MouseEvent`.
    Button {
        button: u8,
        is_down: bool,
    },
    Wheel {
        notches: i32,
    },
    Pinch {
        x: i32,
        y: i32,
        dx: i32,
        dy: i32,
        doublings: f64,
    },
    Scrub {
        position: f64,
        is_first: bool,
    },
    Pen {
        state: u8,
    },
    Choose {
        index: usize,
    },
    Text {
        field: usize,
        text: String,
    },
    /// An action that reads the clipboard, with the system's text if the browser gives that.
    Paste {
        action: String,
        text: Option<String>,
    },
    Say {
        text: String,
        is_error: bool,
    },
    /// Comes with the file's bytes. If it `opens`, the user is first asked about any unsaved edits.
    /// A rule file is kept for later patterns.
    File {
        name: String,
        opens: bool,
    },
    /// Opens a file without asking. With no bytes, the name is a built-in pattern's.
    Load {
        call: u32,
        name: String,
        place: Option<Place>,
        is_unsaved: bool,
        /// Whether a pattern that asks to start by itself does.
        may_start: bool,
    },
    /// Offers to recover unsaved edits that a closed tab left behind. Comes with their bytes.
    Offer {
        name: String,
        age: String,
    },
    Advance {
        call: u32,
        generations: String,
    },
    /// Asks for the present cells, as the bytes of a file of this name.
    Write {
        call: u32,
        name: String,
    },
}

#[derive(Serialize)]
#[serde(
    tag = "type",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum Event {
    /// The table of actions, once.
    Commands {
        commands: Vec<Command>,
        menus: Vec<String>,
    },
    Controls {
        controls: Box<Controls>,
    },
    Panel {
        panel: Option<Panel>,
    },
    Done {
        call: u32,
        error: Option<String>,
    },
    ChooseFile,
    /// To be answered by [`Input::Paste`].
    ReadClipboard {
        action: &'static str,
    },
    Copy {
        text: String,
    },
    /// With the file's bytes.
    Download {
        name: String,
    },
    /// Comes with a file from which the present cells follow. The page keeps it, to start again
    /// from after a reload or a crash.
    Keep {
        name: String,
    },
    /// With such a file, to be put into a link.
    Link {
        name: String,
        place: Option<Place>,
    },
    SavePicture {
        name: String,
    },
    /// The edits that were offered have been recovered, or are not wanted.
    DiscardOffer,
    Panic {
        text: String,
    },
}

impl Event {
    pub fn emit(self) {
        self.emit_with(&[]);
    }

    pub fn emit_with(self, bytes: &[u8]) {
        emit(&serde_json::to_string(&self).expect("it has no map"), bytes);
    }
}
