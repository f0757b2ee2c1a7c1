//! The files of a zip: patterns, and their rules.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::rc::Rc;

use zip::ZipArchive;

use super::fault::Fault;
use super::input::Input;
use super::source::{Source, Unpacked, most_unpacked};
use crate::formats::Format;
use crate::room::Room;
use crate::rule::MAX_RULE_FILE_BYTES;
use crate::{Config, Control, Reservation};

/// How many patterns a message lists when the user has to choose.
const CHOICES_SHOWN: usize = 12;

/// How much of a rule file is read, which is enough to show that it is too large.
const MAX_RULE_BYTES: u64 = MAX_RULE_FILE_BYTES as u64 + 1;

/// How much of a rule file is unpacked at once.
const RULE_CHUNK_BYTES: usize = 128 << 10;

/// Cheap to clone, and each clone can have a file open.
#[derive(Clone)]
pub(super) struct Archive {
    zip: ZipArchive<Shared>,
    packed: u64,
    /// The place in the budget of a zip that is held in memory.
    _room: Option<Rc<Reservation>>,
}

/// Splits `a.zip/b/c.rle` into the zip and its member. Any other path is a file with no member.
pub(super) fn split_path(path: &Path) -> (&Path, Option<String>) {
    let is_archive = |path: &&Path| has_extension(path, &["zip"]) && path.is_file();
    let Some(archive) = path.ancestors().skip(1).find(is_archive) else {
        return (path, None);
    };
    let inside = path.iter().skip(archive.iter().count());
    let parts: Vec<_> = inside.map(|part| part.to_string_lossy()).collect();
    (archive, Some(parts.join("/")))
}

impl Archive {
    pub fn of_file(file: File) -> Result<Archive, Fault> {
        Archive::new(file.metadata()?.len(), file, None)
    }

    /// A zip's directory is at its end, so a stream is held whole.
    pub fn of_stream(source: Source, config: &Config, control: &Control) -> Result<Archive, Fault> {
        let (bytes, room) = Input::binary(source, config, control)?.into_bytes()?;
        Archive::new(bytes.len() as u64, Cursor::new(bytes), Some(Rc::new(room)))
    }

    fn new(
        packed: u64,
        bytes: impl Seekable + 'static,
        _room: Option<Rc<Reservation>>,
    ) -> Result<Archive, Fault> {
        let bytes = Rc::new(RefCell::new(bytes));
        let zip = ZipArchive::new(Shared { bytes, position: 0 })
            .map_err(|error| Fault::whole(format!("the zip is damaged or cut short: {error}")))?;
        Ok(Archive { zip, packed, _room })
    }

    pub fn open(&mut self, member: &str) -> Result<Source<'_>, Fault> {
        let index = (self.zip.index_for_name(member))
            .or_else(|| Some(self.files().find(|(_, name)| name == member)?.0))
            .ok_or_else(|| Fault::whole(format!("the zip holds no {member:?}")))?;
        let file = (self.zip.by_index(index))
            .map_err(|error| Fault::whole(format!("cannot unpack the zip: {error}")))?;
        let packed = self.packed;
        let length = file.size().min(most_unpacked(packed));
        Source::new(Unpacked::new("zip", file, move || packed), length)
    }

    /// The name and content of the file that defines `rule`, if the zip has one.
    pub fn rule_file(
        &mut self,
        rule: &str,
        room: &mut Room,
    ) -> Result<Option<(String, Vec<u8>)>, Fault> {
        let wanted = format!("{rule}.rule");
        let found = self
            .files()
            .find(|(_, name)| base_name(name).eq_ignore_ascii_case(&wanted));
        let Some((_, member)) = found else {
            return Ok(None);
        };
        let mut text = Vec::new();
        let mut file = self.open(&member)?.bytes.take(MAX_RULE_BYTES);
        // The size that a zip states may be wrong.
        loop {
            room.take(RULE_CHUNK_BYTES)?;
            let mut chunk = file.by_ref().take(RULE_CHUNK_BYTES as u64);
            if chunk.read_to_end(&mut text)? < RULE_CHUNK_BYTES {
                break;
            }
        }
        Ok(Some((wanted, text)))
    }

    /// The names of the members that hold patterns, to judge by their extensions.
    pub fn patterns(&self) -> Vec<String> {
        // A text file or one with no extension is more often a readme, so those come last.
        let is_text = |path: &Path| has_extension(path, &["txt"]);
        let likely = |path: &Path| Format::from_path(path).is_some() && !is_text(path);
        let possible = |path: &Path| is_text(path) || path.extension().is_none();
        let named = |wanted: &dyn Fn(&Path) -> bool| -> Vec<_> {
            let names = self.files().map(|(_, name)| name);
            names.filter(|name| wanted(name.as_ref())).collect()
        };
        let found = named(&likely);
        if found.is_empty() {
            named(&possible)
        } else {
            found
        }
    }

    /// The members, less folders and the hidden files that macOS adds.
    fn files(&self) -> impl Iterator<Item = (usize, String)> {
        (0..self.zip.len())
            .filter_map(|index| Some((index, self.zip.name_for_index(index)?.ok()?.into_owned())))
            .filter(|(_, name)| !name.ends_with('/') && !base_name(name).starts_with('.'))
    }
}

pub(super) fn ask_to_choose(members: &VecDeque<String>) -> Fault {
    let shown = members.iter().take(CHOICES_SHOWN);
    let names: Vec<_> = shown.map(|name| format!("{name:?}")).collect();
    let more = if members.len() > CHOICES_SHOWN {
        " and more"
    } else {
        ""
    };
    Fault::whole(format!(
        "the zip holds {} patterns; choose one as FILE.zip/NAME, from {}{more}",
        members.len(),
        names.join(", "),
    ))
}

trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

/// A file with a position of its own, so that a rule can be read while its pattern is open.
#[derive(Clone)]
struct Shared {
    bytes: Rc<RefCell<dyn Seekable>>,
    position: u64,
}

impl Read for Shared {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut bytes = self.bytes.borrow_mut();
        bytes.seek(SeekFrom::Start(self.position))?;
        let count = bytes.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Shared {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let mut bytes = self.bytes.borrow_mut();
        bytes.seek(SeekFrom::Start(self.position))?;
        self.position = bytes.seek(to)?;
        Ok(self.position)
    }
}

fn base_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

fn has_extension(path: &Path, choices: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    choices
        .iter()
        .any(|choice| extension.eq_ignore_ascii_case(choice))
}
