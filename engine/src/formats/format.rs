//! The formats and their names.

use std::{fmt, path::Path, str::FromStr};

use super::FormatError;

/// A pattern file format. All can be read; see [`Format::is_writable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, with Golly's `#CXRLE` line for position and generation.
    Rle,
    /// Golly's quadtree format, the only one that holds a pattern of any size.
    Macrocell,
    /// Rows of `.` and `O`, as in `.cells` files.
    Plaintext,
    /// Blocks of `.` and `*`, each placed by a `#P` line.
    Life105,
    /// One `x y` pair for each live cell.
    Life106,
    /// The format of Mirek's Cellebration.
    MCell,
    /// Catagolue's name for an object, such as `xq4_153`. Under a rule whose layers earlier
    /// releases numbered otherwise, [`Snapshot::save`](crate::Snapshot::save) puts a comment above
    /// it that says so.
    Apgcode,
    /// One line of 1-based `row a column` pairs joined by `b`, such as `1a2b2a3`.
    Coordinates,
    /// An apgcode that is saved with no comment, unless the file's name ends in `.apg`.
    Catagolue,
    /// David Bell's plaintext with counts, such as `12.3O`.
    Dblife,
    /// Xlife's sections, with named blocks and includes.
    Xlife,
    /// A PNG picture, in which each pixel that is neither white nor transparent lives.
    Png,
    /// The first frame of a GIF, likewise.
    Gif,
    /// A BMP picture, likewise.
    Bmp,
}

/// Each format with its name, then its other names. Any of them serves as a file extension.
const NAMES: [(Format, &[&str]); 11] = [
    (Format::Rle, &["rle"]),
    (Format::Macrocell, &["macrocell", "mc"]),
    (Format::Plaintext, &["plaintext", "cells", "txt"]),
    (Format::Life105, &["life105", "lif", "life"]),
    (Format::Life106, &["life106"]),
    (Format::MCell, &["mcell", "mcl"]),
    (Format::Apgcode, &["apgcode", "apg"]),
    (Format::Coordinates, &["coordinates", "coords"]),
    (Format::Catagolue, &["catagolue"]),
    (Format::Dblife, &["dblife"]),
    (Format::Xlife, &["xlife", "l"]),
];

impl Format {
    /// Whether patterns can be written in it, as well as read.
    pub fn is_writable(self) -> bool {
        use Format::{Bmp, Dblife, Gif, MCell, Png, Xlife};
        !matches!(self, MCell | Dblife | Xlife | Png | Gif | Bmp)
    }

    /// The format that a path's extension names, looking past a final `.gz`. Pictures have none:
    /// most of those in a folder or a zip are not patterns.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Format> {
        let path = path.as_ref();
        let path = if is_gzip_path(path) {
            Path::new(path.file_stem()?)
        } else {
            path
        };
        path.extension()?.to_str()?.parse().ok()
    }
}

pub(super) fn is_gzip_path(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

impl FromStr for Format {
    type Err = FormatError;

    /// Takes a name or an extension in any case, ignoring punctuation: `mc`, `Life 1.06`.
    fn from_str(text: &str) -> Result<Format, FormatError> {
        let name = text.replace([' ', '.', '-', '_'], "").to_ascii_lowercase();
        NAMES
            .iter()
            .find(|(_, names)| names.contains(&name.as_str()))
            .map(|&(format, _)| format)
            .ok_or_else(|| FormatError::UnknownFormat {
                name: text.to_owned(),
            })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = NAMES.iter().find(|(format, _)| format == self);
        f.pad(match self {
            Format::Png => "png",
            Format::Gif => "gif",
            Format::Bmp => "bmp",
            _ => named.ok_or(fmt::Error)?.1[0],
        })
    }
}

/// The cell that the coordinate code calls row 1, column 1: a grid's corner, or else the origin.
pub(super) fn first_coordinates(rule: &crate::Rule) -> (i64, i64) {
    rule.grid().map_or((0, 0), |grid| (grid.left(), grid.top()))
}
