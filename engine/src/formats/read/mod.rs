//! From a file of any format to a universe.

mod band;
mod boundary;
mod canvas;
mod codes;
mod comments;
mod context;
mod embedded;
mod fault;
mod input;
mod life;
mod macrocell;
mod mcell;
mod mcell_rules;
mod nodes;
mod number;
mod paste;
mod pattern;
mod patterns;
mod picture;
mod plaintext;
mod rle;
mod rle_header;
mod rule_blocks;
mod scatter;
mod sequence;
mod sniff;
mod source;
mod strips;
mod text;
mod xlife;
mod xlife_includes;
mod zip;

pub use pattern::{Pattern, ReadOptions};
pub use patterns::Patterns;
