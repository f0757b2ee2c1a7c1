//! Unsaved edits, written in the background and found again after a crash.
//!
//! Each tab with such edits has two files in the folder: `ID.mc`, an ordinary macrocell file, and
//! `ID.lock`, which it keeps locked and which lists, one a line, the folders that the rule may be in.
//! A pattern whose lock is free was left by an explorer that did not end properly.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use hashlife_engine::{Format, Rule, Snapshot};
use hashlife_explorer::protocol::{Frame, Source, TabId};

/// The least time between two writes.
const AUTOSAVE_INTERVAL: Duration = Duration::from_millis(250);
/// A pattern that takes long to write waits this many times as long before the next write.
const REST_SHARE: u32 = 10;

/// A pair of files that this process has the lock of.
pub(crate) struct Slot {
    pattern: PathBuf,
    lock: File,
}

impl Slot {
    /// None if another process has it.
    fn claim(pattern: PathBuf) -> io::Result<Option<Slot>> {
        let lock = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(pattern.with_extension("lock"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Slot { pattern, lock })),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(error)) => Err(error),
        }
    }

    /// The patterns that were left behind in `folder`, the newest first.
    pub fn abandoned(folder: &Path) -> Vec<Slot> {
        let entries = fs::read_dir(folder).into_iter().flatten();
        let paths = entries.filter_map(|entry| Some(entry.ok()?.path()));
        let mut patterns: Vec<_> = paths
            .filter(|path| path.extension().is_some_and(|ending| ending == "mc"))
            .collect();
        patterns.sort();
        patterns
            .into_iter()
            .rev()
            .filter_map(|pattern| Slot::claim(pattern).ok()?)
            .collect()
    }

    pub fn path(&self) -> &Path {
        &self.pattern
    }

    pub fn source(&self) -> Source {
        let folders = io::read_to_string(&self.lock).unwrap_or_default();
        Source::Autosave {
            name: "recovered".into(),
            path: self.pattern.clone(),
            rule_dirs: folders.lines().map(PathBuf::from).collect(),
        }
    }

    /// How long ago the pattern was written, in words.
    pub fn age(&self) -> String {
        let age = fs::metadata(&self.pattern)
            .and_then(|file| file.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        match age.unwrap_or_default().as_secs() / 60 {
            0..2 => "a moment ago".into(),
            minutes @ 2..120 => format!("{minutes} minutes ago"),
            minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
            minutes => format!("{} days ago", minutes / 1440),
        }
    }

    pub fn discard(self) {
        // A file that cannot be removed is only offered once more.
        let _ = fs::remove_file(&self.pattern);
        drop(self.lock);
        let _ = fs::remove_file(self.pattern.with_extension("lock"));
    }
}

/// The files of all the tabs.
pub(crate) struct Autosaves {
    folder: PathBuf,
    rule_dirs: Vec<PathBuf>,
    tabs: HashMap<TabId, Autosave>,
}

impl Autosaves {
    pub fn new(folder: PathBuf, rule_dirs: Vec<PathBuf>) -> Autosaves {
        Autosaves {
            folder,
            rule_dirs,
            tabs: HashMap::new(),
        }
    }

    /// Takes over the files of recovered edits, which stay until those are saved or discarded.
    pub fn adopt(&mut self, tab: TabId, slot: Slot) {
        let autosave = self.tabs.entry(tab).or_default();
        autosave.discard();
        autosave.slot = Some(slot);
    }

    /// Keeps the files in step with the tabs that are open. Never waits for a write, unless its tab
    /// has been closed.
    pub fn update<'a>(
        &mut self,
        open: impl Iterator<Item = (TabId, &'a Frame)> + Clone,
    ) -> Result<(), String> {
        let closed = self
            .tabs
            .extract_if(|id, _| open.clone().all(|(open, _)| open != *id));
        closed.for_each(|(_, mut autosave)| autosave.discard());
        let place = (&*self.folder, &*self.rule_dirs);
        let updated = open.map(|(id, frame)| self.tabs.entry(id).or_default().update(frame, place));
        updated.fold(Ok(()), Result::and)
    }

    /// Writes any edits that are still due, and leaves the files to be found.
    pub fn keep<'a>(&mut self, open: impl Iterator<Item = (TabId, &'a Frame)>) {
        for (id, frame) in open {
            let autosave = self.tabs.entry(id).or_default();
            // There is nobody left to tell of a failure.
            let _ = autosave.finish_writing();
            if frame.unsaved
                && autosave
                    .write(frame, (&self.folder, &self.rule_dirs))
                    .is_ok()
            {
                let _ = autosave.finish_writing();
            }
        }
    }
}

/// The folder of the files, and the folders that rules are looked for in.
type Place<'a> = (&'a Path, &'a [PathBuf]);

/// The revisions of the cells and of the notes. A change in either calls for a new write.
fn revisions(frame: &Frame) -> [u64; 2] {
    [frame.revision, frame.notes.revision]
}

#[derive(Default)]
struct Autosave {
    slot: Option<Slot>,
    /// The revisions that were last sent to be written, and when.
    written: Option<([u64; 2], Instant)>,
    writing_time: Duration,
    writer: Option<JoinHandle<Result<Duration, String>>>,
}

impl Autosave {
    fn update(&mut self, frame: &Frame, place: Place) -> Result<(), String> {
        if self
            .writer
            .as_ref()
            .is_some_and(|writer| !writer.is_finished())
        {
            return Ok(());
        }
        self.finish_writing()?;
        if !frame.unsaved {
            self.discard();
        } else if self.written.is_none_or(|(revision, at)| {
            revision != revisions(frame)
                && at.elapsed() >= AUTOSAVE_INTERVAL.max(self.writing_time * REST_SHARE)
        }) {
            self.write(frame, place)
                .map_err(|error| error.to_string())?;
        }
        Ok(())
    }

    fn discard(&mut self) {
        let _ = self.finish_writing();
        self.written = None;
        if let Some(slot) = self.slot.take() {
            slot.discard();
        }
    }

    fn finish_writing(&mut self) -> Result<(), String> {
        if let Some(writer) = self.writer.take() {
            self.writing_time = writer.join().map_err(|_| "the writer stopped")??;
        }
        Ok(())
    }

    fn write(&mut self, frame: &Frame, (folder, rule_dirs): Place) -> io::Result<()> {
        self.written = Some((revisions(frame), Instant::now()));
        if self.slot.is_none() {
            fs::create_dir_all(folder)?;
            let time = SystemTime::UNIX_EPOCH
                .elapsed()
                .unwrap_or_default()
                .as_micros();
            self.slot = Slot::claim(folder.join(format!("{time}-{}.mc", std::process::id())))?;
            if let Some(slot) = &mut self.slot {
                let beside = frame
                    .file
                    .as_deref()
                    .and_then(|file| Some(std::path::absolute(file).ok()?.parent()?.to_owned()));
                for folder in Rule::dirs_for(beside.as_deref(), rule_dirs) {
                    writeln!(slot.lock, "{}", std::path::absolute(folder)?.display())?;
                }
            }
        }
        let path = self
            .slot
            .as_ref()
            .ok_or(io::ErrorKind::AlreadyExists)?
            .pattern
            .clone();
        let snapshot: Snapshot = frame.snapshot.clone();
        let notes = frame.notes.clone();
        let write = move || {
            let started = Instant::now();
            snapshot
                .save(&path, Some(Format::Macrocell), &notes.for_file(&snapshot))
                .map(|()| started.elapsed())
                .map_err(|error| error.to_string())
        };
        self.writer = Some(
            thread::Builder::new()
                .name("autosave".into())
                .spawn(write)?,
        );
        Ok(())
    }
}
