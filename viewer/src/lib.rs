//! The explorer of `hashlife`, in a window or a terminal.
//!
//! ```text
//!  front end ──keys, mouse──> explorer ──orders──> worker (a thread that owns the documents)
//!      ^                       │    ^                │
//!      └──── state to draw ────┘    └─── snapshots ──┘
//! ```
//!
//! `app` joins the explorer to its worker and its files. Pictures are painted from snapshots, which
//! never change, so nothing that draws waits for a step.
//!
//! This crate exists for the `hashlife` binary and has no stable interface: any release may change
//! it. The library for programs is `hashlife-engine`.

mod app;
mod autosave;
mod bookmarks;
mod browser;
mod explorer;
mod folders;
mod launch;
mod marks;
mod protocol;
mod rects;
mod settings;
mod shapes;
mod terminal;
mod toml_file;
mod window;
mod words;
mod worker;

pub use {
    launch::Launch,
    terminal::{Glyphs, run_terminal},
    window::{Rig, WindowError, has_display, lacks_input_method, run_window},
};
