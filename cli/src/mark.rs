//! The comment that ties a checkpoint to its job:
//!
//! ```text
//! #C hashlife checkpoint v1 <32 hex digits>
//! ```
//!
//! The digits are the XXH3-128 of the first pattern as macrocell (cells, rule and generation),
//! followed by `to <target generation>`. A job must outlive an upgrade, so a test pins one digest: if
//! the macrocell writer ever changes its bytes, `v1` marks still have to be recognised.

use std::io::{self, Write};

use anyhow::Result;
use hashlife_engine::{BigUint, Format, Metadata, Snapshot};
use xxhash_rust::xxh3::Xxh3Default;

const PREFIX: &str = "hashlife checkpoint v1";

pub fn of_job(first: &Snapshot, target: &BigUint) -> Result<String> {
    let mut digest = Digest::default();
    first.write(&mut digest, Format::Macrocell, &Metadata::default())?;
    write!(digest, "to {target}")?;
    Ok(format!("{PREFIX} {:032x}", digest.hasher.digest128()))
}

/// A pattern made from a checkpoint is not one itself.
pub fn removed(metadata: &Metadata) -> Metadata {
    let mut metadata = metadata.clone();
    metadata
        .comments
        .retain(|comment| !comment.starts_with(PREFIX));
    metadata
}

/// Skips the first line, which names our version, and the `#@` lines of a rule that came with the
/// pattern, which the first release did not write: a job must outlive an upgrade.
#[derive(Default)]
struct Digest {
    hasher: Xxh3Default,
    /// The line that is being written, until the nodes begin.
    line: Vec<u8>,
    in_nodes: bool,
}

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(first) = self.line.first().or(bytes.first()) else {
            return Ok(0);
        };
        self.in_nodes |= !b"[#".contains(first);
        if self.in_nodes {
            self.hasher.update(bytes);
            return Ok(bytes.len());
        }
        let length = (bytes.iter().position(|&byte| byte == b'\n')).map_or(bytes.len(), |n| n + 1);
        self.line.extend(&bytes[..length]);
        if self.line.ends_with(b"\n") {
            if !matches!(self.line[..], [b'[', ..] | [b'#', b'@', ..]) {
                self.hasher.update(&self.line);
            }
            self.line.clear();
        }
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
