//! Putting an Xlife pattern together from its blocks, and from the files beside it.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use super::comments::Notes;
use super::context::Context;
use super::fault::Fault;
use super::input::Input;
use super::paste::MAX_RUN_ON_READING;
use super::scatter::Scatter;
use super::source::Source;
use super::text::Document;
use super::xlife::{File, Include};
use crate::formats::{Format, FormatError};
use crate::rule::{Matrix, turned};
use crate::{Point, Snapshot};

/// Includes within includes. A block that includes itself would go on for ever.
const MAX_DEPTH: usize = 64;

/// Blocks that are drawn, and cells in those that are included. A few lines could double both 64 times.
const MAX_INCLUDES: usize = 1 << 17;
const MAX_INCLUDED_CELLS: usize = 1 << 26;

/// What an included file's name may leave out.
const ENDINGS: [&str; 4] = ["", ".life", ".l", ".lif"];

/// A block, where and when it is drawn.
#[derive(Clone)]
struct Placed {
    file: Rc<File>,
    block: String,
    matrix: Matrix,
    offset: (i64, i64),
    time: u64,
}

pub(super) fn read(document: Document, context: &mut Context) -> Result<(Snapshot, Notes), Fault> {
    let mut file = File::parse(document, &context.options.config)?;
    let mut notes = std::mem::take(&mut file.notes);
    notes.dialect = Some(Format::Xlife);
    let empty = context.empty(file.rule.take())?;
    if let (true, Some(name)) = (is_library(&file), file.blocks.keys().max()) {
        context.warn(format_args!(
            "all the cells are in blocks, such as {name:.40?}, and no #I line includes one"
        ));
    }
    let mut assembly = Assembly {
        context,
        files: HashMap::new(),
        placed: Vec::new(),
        cells: 0,
    };
    let whole = Placed {
        file: Rc::new(file),
        block: String::new(),
        matrix: [1, 0, 0, 1],
        offset: (0, 0),
        time: 0,
    };
    assembly.place(whole, None, 0)?;
    assembly.placed.sort_by_key(|placed| placed.time);
    let cells = draw(&assembly.placed, Scatter::new(&empty, &context.control))?;
    Ok((cells, notes))
}

fn is_library(file: &File) -> bool {
    let outside = &file.blocks[""];
    file.blocks.len() > 1 && outside.cells.is_empty() && outside.includes.is_empty()
}

fn draw(blocks: &[Placed], mut cells: Scatter) -> Result<Snapshot, Fault> {
    let mut now = 0;
    // All moves up by the row that opens a picture, so that one lies where Life 1.05 would put it.
    let has_rows = |placed: &Placed| placed.file.blocks[&placed.block].has_rows;
    cells.move_to(&Point::new(0, -i8::from(blocks.iter().any(has_rows))))?;
    for placed in blocks {
        if placed.time > now {
            cells.advance(placed.time - now)?;
            now = placed.time;
        }
        for &(x, y) in &placed.file.blocks[&placed.block].cells {
            let (x, y) = turned(&placed.matrix, x, y);
            cells.push(placed.offset.0 + x, placed.offset.1 + y, 1)?;
        }
    }
    Ok(cells.finish()?)
}

struct Assembly<'a> {
    context: &'a Context,
    files: HashMap<String, Rc<File>>,
    placed: Vec<Placed>,
    cells: usize,
}

impl Assembly<'_> {
    /// Adds a block and all that it includes. `blame` is the line of the first file that led here.
    fn place(&mut self, outer: Placed, blame: Option<usize>, depth: usize) -> Result<(), Fault> {
        for include in &outer.file.blocks[&outer.block].includes {
            let at = blame.unwrap_or(include.at);
            let fault = |reason: String| Fault::at(at, reason);
            let file = match include.file.as_str() {
                "" => outer.file.clone(),
                name => self.file(name, at)?,
            };
            let Some(block) = file.blocks.get(&include.block) else {
                let Include { file, block, .. } = include;
                let file = if file.is_empty() { "the file" } else { file };
                return Err(fault(format!("{file:.40} has no block {block:.40?}")));
            };
            self.cells += block.cells.len();
            let time = outer.time + include.delay;
            if let Some(reason) = self.excess(depth, time) {
                return Err(fault(reason));
            }
            let (x, y) = turned(&outer.matrix, include.offset.0, include.offset.1);
            let [a, b, c, d] = include.matrix;
            let ((a, c), (b, d)) = (turned(&outer.matrix, a, c), turned(&outer.matrix, b, d));
            let is_elsewhere = blame.is_some() || !include.file.is_empty();
            let inner = Placed {
                file,
                block: include.block.clone(),
                matrix: [a, b, c, d],
                offset: (outer.offset.0 + x, outer.offset.1 + y),
                time,
            };
            self.place(inner, is_elsewhere.then_some(at), depth + 1)?;
        }
        self.placed.push(outer);
        Ok(())
    }

    fn excess(&self, depth: usize, time: u64) -> Option<String> {
        let (what, limit) = if depth == MAX_DEPTH {
            (
                "levels of includes; does a block include itself?",
                MAX_DEPTH as u64,
            )
        } else if self.placed.len() >= MAX_INCLUDES {
            ("includes", MAX_INCLUDES as u64)
        } else if self.cells > MAX_INCLUDED_CELLS {
            ("included cells", MAX_INCLUDED_CELLS as u64)
        } else if time > MAX_RUN_ON_READING {
            ("generations of delay", MAX_RUN_ON_READING)
        } else {
            return None;
        };
        Some(format!("over the limit of {limit} {what}"))
    }

    fn file(&mut self, name: &str, at: usize) -> Result<Rc<File>, Fault> {
        if let Some(file) = self.files.get(name) {
            return Ok(file.clone());
        }
        let refusal = |why| Fault::at(at, format!("cannot include {name:.40?}: {why}"));
        // A stranger's file must not be able to point at other folders.
        let is_plain = !name.contains(['/', '\\']) && !name.starts_with(['.', '~']);
        let folder = self.context.folder.as_ref();
        let folder = folder.filter(|_| is_plain && self.context.archive.is_none());
        let folder =
            folder.ok_or_else(|| refusal("only a file beside this one can be included"))?;
        let mut paths = ENDINGS
            .iter()
            .map(|ending| folder.join(format!("{name}{ending}")));
        let path = paths.find(|path| path.is_file());
        let path = path.ok_or_else(|| refusal("there is no such file beside this one"))?;
        let file = Rc::new(self.open(&path).map_err(|error| match error {
            FormatError::Engine { cause, .. } => cause.into(),
            error => Fault::at(at, error.to_string()),
        })?);
        self.files.insert(name.to_owned(), file.clone());
        Ok(file)
    }

    fn open(&self, path: &Path) -> Result<File, FormatError> {
        let (config, name) = (&self.context.options.config, path.display().to_string());
        let hold = || {
            let mut input = Input::text_of(
                Source::new(fs::File::open(path)?, 0)?,
                config,
                &self.context.control,
            )?;
            input.hold(usize::MAX).map(|()| input)
        };
        let input = hold().map_err(|fault| fault.report(&name, |_| None))?;
        File::parse(input.document(0, input.text().len()), config)
            .map_err(|fault| fault.report(&name, |at| Some(input.line_number(at))))
    }
}
