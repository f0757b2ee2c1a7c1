//! The files of rules: noticing that one has changed, and keeping a rule that has none.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use hashlife_engine::internal::{AtomicFile, rule_file};
use hashlife_explorer::Explorer;
use hashlife_explorer::protocol::TabId;

/// How often the files are looked at. Less shows an edit sooner, for more calls to the file system.
const INTERVAL: Duration = Duration::from_millis(400);

/// When a file was last written, and its length.
type Stamp = (SystemTime, u64);

/// Polls the file of each tab's rule.
#[derive(Default)]
pub(crate) struct Watch {
    looked: Option<Instant>,
    stamps: HashMap<(TabId, PathBuf), Stamp>,
}

impl Watch {
    /// Has each tab whose rule's file has changed read it again.
    pub fn update(&mut self, explorer: &mut Explorer) {
        let is_due = self.looked.is_none_or(|then| then.elapsed() >= INTERVAL);
        if is_due {
            self.looked = Some(Instant::now());
        }
        // A rule that a tab has left is remembered, since an undo may bring it back.
        (self.stamps).retain(|(tab, _), _| explorer.tabs().any(|(open, _)| open == *tab));
        let before = self.stamps.clone();
        for (tab, frame) in explorer.tabs() {
            if let Some(file) = rule_file(frame.snapshot.rule()) {
                let key = (tab, file.to_owned());
                let old = before.get(&key).copied();
                // A file with no stamp yet is looked at without delay. One that is missing keeps its
                // old stamp, since an editor may remove it for a moment while saving.
                let stamp = old.filter(|_| !is_due).or_else(|| stamp(file)).or(old);
                self.stamps.extend(stamp.map(|stamp| (key, stamp)));
            }
        }
        for (key, stamp) in &self.stamps {
            if before.get(key).is_some_and(|old| old != stamp) {
                explorer.reload_rule(key.0);
            }
        }
    }
}

fn stamp(file: &Path) -> Option<Stamp> {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Writes a rule's text, and returns a notice for the user. A different file at `path` is first
/// copied to a new name.
pub(crate) fn keep(path: &Path, text: &str) -> io::Result<String> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    let mut said = format!("Kept the rule as {}", path.display());
    if path.exists() && std::fs::read(path)? != text.as_bytes() {
        let mut names = (1..).map(|number| path.with_extension(format!("rule.old-{number}")));
        let aside = names.find(|name| !name.exists()).unwrap_or_default();
        std::fs::copy(path, &aside)?;
        said += &format!(". The one that was there is now {}", aside.display());
    }
    let mut file = AtomicFile::create(path)?;
    file.write_all(text.as_bytes())?;
    file.commit().map(|()| said)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeping_a_rule_loses_no_other_of_its_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rules/A.rule");
        for text in ["one", "two", "two", "three"] {
            keep(&path, text).unwrap();
        }
        let text = |ending| std::fs::read_to_string(path.with_extension(ending)).ok();
        let texts = ["rule", "rule.old-1", "rule.old-2", "rule.old-3"].map(text);
        assert_eq!(
            texts.each_ref().map(Option::as_deref),
            [Some("three"), Some("one"), Some("two"), None]
        );
    }
}
