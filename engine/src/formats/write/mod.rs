//! From a snapshot to a file of any format. Every writer streams.

mod caveats;
mod codes;
mod comments;
mod life;
mod macrocell;
mod numbers;
mod omissions;
mod plaintext;
mod rle;
mod rows;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::{Compression, write::GzEncoder};

use super::format::is_gzip_path;
use super::layer_mark::is_apg_file;
use super::{AtomicFile, Format, FormatError, Metadata, script};
use crate::{Control, Error, Snapshot};

/// Packs within a tenth of gzip's default size, in a third of the time.
const GZIP_LEVEL: u32 = 3;

type Out<'a> = BufWriter<Watched<'a>>;

/// An output that fails once its call is cancelled.
struct Watched<'a> {
    sink: &'a mut dyn Write,
    control: &'a Control,
}

/// The control of the call that writes to `out`.
fn control_of<'a>(out: &Out<'a>) -> &'a Control {
    out.get_ref().control
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.control.check().map_err(io::Error::other)?;
        self.sink.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

/// Why a writer stopped.
enum Stop {
    Io(io::Error),
    Engine(Error),
    /// The format cannot hold the pattern, for this reason.
    Refused(String),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        error.downcast().map_or_else(Stop::Io, Stop::Engine)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Engine(error)
    }
}

impl Stop {
    fn too_large(excess: impl std::fmt::Display) -> Stop {
        Stop::Refused(format!(
            "the pattern is too large, with {excess}; use macrocell (.mc)"
        ))
    }

    fn report(self, name: String, format: Format) -> FormatError {
        match self {
            Stop::Io(cause) => FormatError::Io { name, cause },
            Stop::Engine(cause) => FormatError::Engine { name, cause },
            Stop::Refused(reason) => FormatError::Unwritable { format, reason },
        }
    }
}

impl Snapshot {
    /// Writes the pattern, with as much of its rule, position, generation and metadata as the
    /// format holds. `out` need not be buffered.
    ///
    /// A pattern that is too large for the format, or that would evolve otherwise once it is read
    /// under the same rule, is refused with [`FormatError::Unwritable`]. Under [`Control::scope`] it
    /// reports progress and can be cancelled.
    pub fn write(
        &self,
        mut out: impl Write,
        format: Format,
        metadata: &Metadata,
    ) -> Result<(), FormatError> {
        write(self, &mut out, format, metadata, &Control::current())
            .map_err(|stop| stop.report("output".into(), format))
    }

    /// Saves the pattern in `format`, or else the one that the extension names, and gzips it if
    /// the name ends in `.gz`. After any failure, an old file at `path` is as it was.
    pub fn save(
        &self,
        path: impl AsRef<Path>,
        format: Option<Format>,
        metadata: &Metadata,
    ) -> Result<(), FormatError> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let Some(format) = format.or_else(|| Format::from_path(path)) else {
            return Err(FormatError::UnknownFormat { name });
        };
        save(self, path, format, metadata, &Control::current())
            .map_err(|stop| stop.report(name, format))
    }
}

fn save(
    snapshot: &Snapshot,
    path: &Path,
    format: Format,
    metadata: &Metadata,
    control: &Control,
) -> Result<(), Stop> {
    let takes_mark = format == Format::Apgcode || format == Format::Catagolue && is_apg_file(path);
    let fill = |out: &mut dyn Write| {
        if takes_mark && let Some(mark) = snapshot.rule().apgcode_mark() {
            writeln!(out, "{mark}")?;
        }
        write(snapshot, out, format, metadata, control)
    };
    let mut file = AtomicFile::create(path)?;
    if is_gzip_path(path) {
        let mut gzip = GzEncoder::new(&mut file, Compression::new(GZIP_LEVEL));
        fill(&mut gzip)?;
        gzip.finish()?;
    } else {
        fill(&mut file)?;
    }
    Ok(file.commit()?)
}

fn write(
    snapshot: &Snapshot,
    sink: &mut dyn Write,
    format: Format,
    metadata: &Metadata,
    control: &Control,
) -> Result<(), Stop> {
    let out = &mut BufWriter::with_capacity(1 << 17, Watched { sink, control });
    let metadata = &script::for_saving(metadata, snapshot, format);
    match format {
        Format::Rle => rle::write(snapshot, metadata, out),
        Format::Macrocell => macrocell::write(snapshot, metadata, out),
        Format::Plaintext => plaintext::write(snapshot, metadata, out),
        Format::Life105 => life::write_blocks(snapshot, metadata, out),
        Format::Life106 => life::write_list(snapshot, metadata, out),
        Format::Apgcode | Format::Catagolue => codes::write_apgcode(snapshot, out),
        Format::Coordinates => codes::write_coordinates(snapshot, out),
        _ => Err(Stop::Refused(
            "it can only be read; use RLE or macrocell".into(),
        )),
    }?;
    Ok(out.flush()?)
}
