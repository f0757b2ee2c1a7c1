//! A soup search's census for people to read: as a table of text, or as a page with pictures.

mod html;
mod text;

pub use html::page;
pub use text::{headline, report};
