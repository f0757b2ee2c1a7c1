//! The thread that owns the documents. It takes orders and replies with snapshots, so a front end
//! never waits for a step.
//!
//! `thread` runs it, and `workspace` hands each order to a `document` or to the `clips`. An edit is
//! a function from one snapshot to another, so one that fails or is cancelled has changed nothing.

mod batch;
mod clipboard;
mod clips;
mod document;
mod drawing;
mod editing;
mod failure;
mod files;
mod history;
mod inquiries;
mod piece;
mod reports;
mod selection;
mod thread;
mod timeline;
mod workspace;

pub(crate) use clipboard::{Clipboard, Handover};
pub(crate) use files::read;
pub(crate) use thread::Worker;
pub(crate) use workspace::Workspace;
