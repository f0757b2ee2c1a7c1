//! Opening a file, a stream or a zip, for its first pattern or for all of them.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::context::Context;
use super::fault::Fault;
use super::pattern::{Pattern, ReadOptions};
use super::sequence::Sequence;
use super::source::Source;
use super::zip::{self, Archive};
use crate::Control;
use crate::formats::FormatError;

type Outcome = Result<Pattern, FormatError>;

impl Pattern {
    /// Reads a file, gzipped or not, and looks for its rule beside it first. If it holds several
    /// patterns this is the first, with a warning; [`Patterns`] reads them all.
    ///
    /// A zip with one pattern opens as that pattern. A path that goes on into the zip, such as
    /// `ships.zip/small/glider.rle`, chooses among several.
    ///
    /// Under [`Control::scope`](crate::Control::scope) it reports progress and can be cancelled.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Pattern, FormatError> {
        let control = &Control::current();
        Patterns::of_file(path.as_ref(), options, control)?.first(control)
    }

    /// Reads a stream, such as standard input. `source_name` is for messages.
    pub fn from_reader(
        reader: impl Read,
        source_name: &str,
        options: &ReadOptions,
    ) -> Result<Pattern, FormatError> {
        let control = &Control::current();
        Patterns::of_unnamed(Source::new(reader, 0), source_name, options, control)?.first(control)
    }

    /// Reads a file that is already in memory. `source_name` is for messages.
    pub fn from_bytes(
        bytes: &[u8],
        source_name: &str,
        options: &ReadOptions,
    ) -> Result<Pattern, FormatError> {
        Pattern::from_bytes_under(bytes, source_name, options, &Control::current())
    }

    pub(crate) fn from_bytes_under(
        bytes: &[u8],
        source_name: &str,
        options: &ReadOptions,
        control: &Control,
    ) -> Result<Pattern, FormatError> {
        let source = Source::new(bytes, bytes.len() as u64);
        Patterns::of_unnamed(source, source_name, options, control)?.first(control)
    }
}

/// Every pattern of a file, a stream or a zip, each read when it is asked for. An error ends a
/// file or a stream; in a zip, the next file follows.
///
/// ```
/// use hashlife_engine::{Patterns, ReadOptions};
///
/// let text = b"x = 3, y = 1\n3o!\n#N Block\nx = 2, y = 2\n2o$2o!\n";
/// let mut populations = Vec::new();
/// for pattern in Patterns::from_bytes(text, "two", &ReadOptions::default())? {
///     populations.push(pattern?.universe.snapshot().population().to_string());
/// }
/// assert_eq!(populations, ["3", "4"]);
/// # Ok::<(), hashlife_engine::FormatError>(())
/// ```
pub struct Patterns<'a>(Origin<'a>);

enum Origin<'a> {
    Stream(Box<Sequence<'a>>),
    Zip(Box<Zipped>),
}

impl std::fmt::Debug for Patterns<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Patterns").finish_non_exhaustive()
    }
}

impl<'a> Patterns<'a> {
    /// Opens a file, as [`Pattern::open`] does.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, FormatError> {
        Patterns::of_file(path.as_ref(), options, &Control::current())
    }

    fn of_file(path: &Path, options: &ReadOptions, control: &Control) -> Result<Self, FormatError> {
        let name = path.display().to_string();
        let (path, member) = zip::split_path(path);
        let open = || {
            let context = Context::new(options, &name, path.parent(), control);
            let file = File::open(path)?;
            let facts = file.metadata()?;
            let length = if facts.is_file() { facts.len() } else { 0 };
            let source = Source::new(file, length)?;
            if length > 0 && !source.is_gzip && (source.is_zip() || member.is_some()) {
                return Zipped::open(Archive::of_file(File::open(path)?)?, member, context);
            }
            Patterns::of(source, member, context)
        };
        open().map_err(|fault| fault.report(&name, |_| None))
    }

    /// Starts on a stream. `source_name` is for messages.
    pub fn from_reader(
        reader: impl Read + 'a,
        source_name: &str,
        options: &ReadOptions,
    ) -> Result<Self, FormatError> {
        Patterns::of_unnamed(
            Source::new(reader, 0),
            source_name,
            options,
            &Control::current(),
        )
    }

    /// Starts on a file that is already in memory. `source_name` is for messages.
    pub fn from_bytes(
        bytes: &'a [u8],
        source_name: &str,
        options: &ReadOptions,
    ) -> Result<Self, FormatError> {
        Patterns::of_unnamed(
            Source::new(bytes, bytes.len() as u64),
            source_name,
            options,
            &Control::current(),
        )
    }

    /// The names of the pattern files in a zip. Each opens as `path.join(name)`.
    pub fn in_zip(path: impl AsRef<Path>) -> Result<Vec<String>, FormatError> {
        let path = path.as_ref();
        let list = || Ok::<_, Fault>(Archive::of_file(File::open(path)?)?.patterns());
        list().map_err(|fault| fault.report(&path.display().to_string(), |_| None))
    }

    fn of_unnamed(
        source: Result<Source<'a>, Fault>,
        name: &str,
        options: &ReadOptions,
        control: &Control,
    ) -> Result<Self, FormatError> {
        source
            .and_then(|source| {
                Patterns::of(source, None, Context::new(options, name, None, control))
            })
            .map_err(|fault| fault.report(name, |_| None))
    }

    fn of(source: Source<'a>, member: Option<String>, context: Context) -> Result<Self, Fault> {
        if source.is_zip() || member.is_some() {
            let archive = Archive::of_stream(source, &context.options.config, &context.control)?;
            return Zipped::open(archive, member, context);
        }
        let sequence = Sequence::new(source, context)?;
        Ok(Patterns(Origin::Stream(Box::new(sequence))))
    }

    fn first(self, control: &Control) -> Outcome {
        match self.0 {
            Origin::Stream(mut sequence) => first_of(&mut sequence, control),
            Origin::Zip(zipped) if zipped.members.len() == 1 => zipped
                .read(&zipped.members[0], control, |sequence| {
                    vec![first_of(sequence, control)]
                })
                .remove(0),
            Origin::Zip(zipped) => {
                Err(zip::ask_to_choose(&zipped.members).report(&zipped.context.name, |_| None))
            }
        }
    }
}

fn first_of(sequence: &mut Sequence, control: &Control) -> Outcome {
    let mut pattern = sequence.read(control)?;
    if sequence.has_more {
        (sequence.context).warn("there are several patterns, and only the first is read");
        pattern.warnings.append(&mut sequence.context.warnings);
    }
    Ok(pattern)
}

fn next_of(sequence: &mut Sequence, control: &Control) -> Option<Outcome> {
    sequence.has_more.then(|| sequence.read(control))
}

impl Iterator for Patterns<'_> {
    type Item = Result<Pattern, FormatError>;

    fn next(&mut self) -> Option<Self::Item> {
        let control = &Control::current();
        match &mut self.0 {
            Origin::Stream(sequence) => next_of(sequence, control),
            Origin::Zip(zipped) => {
                if zipped.ready.is_empty() {
                    let member = zipped.members.pop_front()?;
                    let all = |file: &mut Sequence| {
                        std::iter::from_fn(|| next_of(file, control)).collect()
                    };
                    zipped.ready = zipped.read(&member, control, all).into();
                }
                zipped.ready.pop_front()
            }
        }
    }
}

/// The files of a zip that are still to be read. An open one borrows the zip, so each is read whole.
struct Zipped {
    archive: Archive,
    members: VecDeque<String>,
    /// Whether the path named a member, so that messages name it already.
    is_chosen: bool,
    ready: VecDeque<Outcome>,
    context: Context,
}

impl Zipped {
    fn open<'a>(
        archive: Archive,
        member: Option<String>,
        context: Context,
    ) -> Result<Patterns<'a>, Fault> {
        let is_chosen = member.is_some();
        let members = member.map_or_else(|| archive.patterns(), |member| vec![member]);
        if members.is_empty() {
            return Err(Fault::whole("the zip holds no pattern file"));
        }
        Ok(Patterns(Origin::Zip(Box::new(Zipped {
            archive,
            members: members.into(),
            is_chosen,
            ready: VecDeque::new(),
            context,
        }))))
    }

    /// What `read` makes of one file: at least one pattern or error.
    fn read(
        &self,
        member: &str,
        control: &Control,
        read: impl Fn(&mut Sequence) -> Vec<Outcome>,
    ) -> Vec<Outcome> {
        let name = match self.is_chosen {
            true => self.context.name.clone(),
            false => format!("{}/{member}", self.context.name),
        };
        let mut context = Context::new(&self.context.options, &name, None, control);
        context.folder = self.context.folder.clone();
        context.archive = Some(self.archive.clone());
        let mut archive = self.archive.clone();
        let opened = archive.open(member);
        let mut found = match opened.and_then(|source| Sequence::new(source, context)) {
            Ok(mut sequence) => read(&mut sequence),
            Err(fault) => vec![Err(fault.report(&name, |_| None))],
        };
        for pattern in found.iter_mut().flatten() {
            pattern.member = Some(member.to_owned());
        }
        found
    }
}
