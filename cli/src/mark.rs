//! The comment that ties a checkpoint to its job:
//!
//! ```text
//! #C hashlife checkpoint v3 <32 hex digits> <the rule's digest>
//! ```
//!
//! The digits are the XXH3-128 of the first pattern's digest, rule name and generation, and the
//! target. Version 2 had only those. A job must outlive an upgrade, so tests pin a mark of each
//! version.

use std::io::{self, Write};

use anyhow::Result;
use hashlife_engine::internal::{RuleDigest, cells_digest, rule_digest};
use hashlife_engine::{BigUint, Format, Metadata, Snapshot};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

const PREFIX: &str = "hashlife checkpoint v";

/// The marks that a job's checkpoint may have.
pub struct Job {
    /// The hash of the pattern, the rule's name, and the first and last generations.
    sum: u128,
    rule: RuleDigest,
}

impl Job {
    pub fn new(first: &Snapshot, target: &BigUint) -> Job {
        let cells = cells_digest(first);
        let rule = first.rule();
        let start = first.generation();
        let job = format!("{cells:016x} {rule} from {start} to {target}");
        Job {
            sum: xxh3_128(job.as_bytes()),
            rule: rule_digest(rule).clone(),
        }
    }

    /// The mark to write.
    pub fn mark(&self) -> String {
        format!("{}{}", self.start_of_mark(), self.rule)
    }

    /// The mark of version 2, which knew the rule only by its name. It is only recognised.
    pub fn second_version_mark(&self) -> String {
        format!("{PREFIX}2 {:032x}", self.sum)
    }

    /// The rule's digest, if `comment` is a mark of this job's pattern, rule name and target.
    pub fn rule_in(&self, comment: &str) -> Option<RuleDigest> {
        comment.strip_prefix(&self.start_of_mark())?.parse().ok()
    }

    fn start_of_mark(&self) -> String {
        format!("{PREFIX}3 {:032x} ", self.sum)
    }
}

/// The mark that release 0.1.0 wrote, from the first pattern as macrocell. It is only recognised,
/// since those bytes differ where a large pattern is written in little memory.
pub fn of_first_release(first: &Snapshot, target: &BigUint) -> Result<String> {
    let mut digest = Digest::default();
    first.write(&mut digest, Format::Macrocell, &Metadata::default())?;
    write!(digest, "to {target}")?;
    Ok(format!("{PREFIX}1 {:032x}", digest.hasher.digest128()))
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
/// pattern, which the first release did not write.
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
