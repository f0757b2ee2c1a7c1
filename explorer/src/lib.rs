//! The explorer of `hashlife`, with no window, threads, clock or files of its own.
//!
//! ```text
//!  front end ──keys, mouse, time──> Explorer ──orders──> Workspace ──> Host: clock, clipboard, files
//!      ^                             │    ^                  │
//!      └─────── state to draw ───────┘    └───── replies ────┘
//! ```
//!
//! An [`Explorer`] holds what is on show, and answers input at once. A [`Workspace`] holds the
//! documents, and carries out the explorer's orders, which may take long. The front end passes
//! orders and replies between the two, so it chooses whether they share a thread. On one thread:
//!
//! ```
//! use hashlife_engine::Control;
//! use hashlife_explorer::{Explorer, Host, Workspace};
//!
//! /// To be called after each input, and after each `Explorer::tick`.
//! fn serve(explorer: &mut Explorer, workspace: &mut Workspace, host: &mut Host) {
//!     while let orders @ [_, ..] = &explorer.take_orders()[..] {
//!         for order in orders {
//!             explorer.receive(workspace.reply_to(order, &Control::default(), host));
//!         }
//!     }
//! }
//! ```
//!
//! These terms are used throughout:
//!
//! | Term | Meaning |
//! |---|---|
//! | Document | A tab's pattern, with its comments, selection, undo history and timeline |
//! | Frame | A document at one instant, as the workspace sends it to the explorer to be drawn |
//! | Order | A command for one tab's document. It gets one reply |
//! | Gesture | The orders that are undone together, such as those of one stroke or one run |
//! | Revision | A number for the result of an edit. With a generation, it settles the cells |
//! | Timeline | Snapshots of a document's past, from which any generation can be reached again |
//! | Glimpse | The cells that a long step has reached so far. They are drawn, but are not yet the document's |
//! | Clip | A pattern that is about to be pasted. It *floats* under the mouse until it is placed |
//! | Notes | A pattern's name, author and comments |
//! | Script | In the notes, LifeViewer's commands for views, waypoints and labels. In `RunScript`, `ScriptJob` and the `scripts` modules, a Python program written for Golly |
//! | Zoom | The base-2 logarithm of the pixels across a cell |
//!
//! `clippy.toml` lists what this crate may not call. It exists for the front ends of this workspace
//! and has no stable interface: any release may change it.

#![allow(
    missing_docs,
    reason = "only this workspace's front ends use the crate"
)]
#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod failure;
mod host;
mod notes;
pub mod protocol;
pub mod queue;
pub mod rects;
mod setup;
pub mod shapes;
pub mod stage;
mod state;
pub mod words;
mod workspace;

pub use failure::{Failure, refused};
pub use host::{Clipboard, Files, Host, ScriptJob, ScriptResult};
pub use setup::Setup;
pub use state::{
    ACTIONS, Action, Bookmark, Button, Code, Dialog, Editor, Explorer, Field, Form, Group, Key,
    Keymap, List, ListKind, Listing, Pace, Pane, Pointer, Preferences, Question, Request, Row,
    Rows, Tool, expand_home,
};
pub use workspace::{Workspace, read_source};
