//! The patterns of one stream, one after another.

use super::comments::Notes;
use super::context::{Context, RuleName};
use super::embedded;
use super::fault::Fault;
use super::input::Input;
use super::pattern::Pattern;
use super::rule_blocks::{Blocks, Place};
use super::source::Source;
use super::text::{self, Line};
use super::{
    boundary, codes, life, macrocell, mcell, paste, picture, plaintext, rle, sniff, xlife_includes,
};
use crate::formats::{Format, FormatError};
use crate::{Control, Point, Snapshot, Universe};

pub(super) struct Sequence<'a> {
    input: Input<'a>,
    pub context: Context,
    /// The format, if the stream is a picture.
    picture: Option<Format>,
    pub has_more: bool,
}

impl<'a> Sequence<'a> {
    pub fn new(source: Source<'a>, context: Context) -> Result<Sequence<'a>, Fault> {
        let picture = picture::format(&source.magic);
        let config = &context.options.config;
        let input = match picture {
            Some(_) => Input::binary(source, config, &context.control)?,
            None => Input::text_of(source, config, &context.control)?,
        };
        Ok(Sequence {
            input,
            context,
            picture,
            has_more: true,
        })
    }

    /// Reads the next pattern. After a failure there is no telling where another would start.
    pub fn read(&mut self, control: &Control) -> Result<Pattern, FormatError> {
        self.input.watch(control);
        self.context.control = control.clone();
        let outcome = self.read_pattern();
        // A cancelled reader may have seen only some of its lines.
        let checked = control.check().map_err(Fault::from);
        let outcome = checked.and(outcome);
        self.has_more = outcome.is_ok() && !self.input.text().is_empty();
        if outcome.is_ok() {
            self.input.gauge().report(0);
        }
        let line = |at| Some(self.input.line_number(at));
        outcome.map_err(|fault| fault.report(&self.context.name, line))
    }

    fn read_pattern(&mut self) -> Result<Pattern, Fault> {
        let (format, (mut cells, mut notes)) = match self.picture {
            Some(format) => (
                format,
                picture::read(&mut self.input, format, &mut self.context)?,
            ),
            None => self.read_text()?,
        };
        notes.check()?;
        let context = &mut self.context;
        let mut view = paste::follow_script(&mut cells, &mut notes, context)?;
        let offset = &context.options.offset;
        if *offset != Point::default() {
            cells = cells.shift_unchecked(offset, &context.control)?;
            view.origin = Point::new(&view.origin.x + &offset.x, &view.origin.y + &offset.y);
        }
        cells = cells.fit_to_grid(context.options.clip, &context.control)?;
        let mut universe = Universe::at(cells, &context.options.config);
        context.settle_rule(&mut universe)?;
        Ok(Pattern {
            universe,
            format: notes.dialect.unwrap_or(format),
            metadata: notes.into_metadata(),
            warnings: std::mem::take(&mut context.warnings),
            member: None,
            view,
        })
    }

    fn read_text(&mut self) -> Result<(Format, (Snapshot, Notes)), Fault> {
        let (input, context) = (&mut self.input, &mut self.context);
        sniff::hold_top(input)?;
        if embedded::read_leading(input, context)? {
            if input.text().is_empty() {
                return Ok((Format::Rle, (rule_alone(context)?, Notes::default())));
            }
            sniff::hold_top(input)?;
        }
        let (format, body) = sniff::sniff(input.text())?;
        let stray = text::lines(&input.text()[..body], 0).find(is_stray);
        warn_of_cells(stray, "above", input, context);
        let (cells, mut notes) = match format {
            Format::Rle => rle::read(input, body, context)?,
            Format::Macrocell => macrocell::read(input, body, context)?,
            _ => read_whole(input, body, format, context)?,
        };
        // In a list of apgcodes the next one follows at once, and elsewhere it would be a comment.
        let next = text::lines(input.text(), 0).find(|line| !line.is_remark());
        if format != Format::Apgcode || !next.is_some_and(|line| sniff::is_apgcode(line.text)) {
            read_trailer(input, &mut notes, context)?;
        }
        Ok((format, (cells, notes)))
    }
}

/// Reads a format whose rule, or whose layout, shows only in all of its text.
fn read_whole(
    input: &mut Input,
    body: usize,
    format: Format,
    context: &mut Context,
) -> Result<(Snapshot, Notes), Fault> {
    let read = match format {
        Format::Life105 | Format::Life106 => life::read,
        Format::Xlife => xlife_includes::read,
        Format::MCell => mcell::read,
        Format::Apgcode => codes::read_apgcode,
        Format::Coordinates => codes::read_coordinates,
        _ => plaintext::read,
    };
    let end = boundary::end_of_cells(input, body, format)?;
    if format != Format::Apgcode {
        let next = boundary::end_of_trailer(input, end)?;
        context.learn(Blocks::read(input, end, next, &context.options.config)?);
    }
    let found = read(input.document(body, end), context)?;
    input.consume(end);
    Ok(found)
}

/// Consumes the text between the cells and the next pattern.
fn read_trailer(input: &mut Input, notes: &mut Notes, context: &mut Context) -> Result<(), Fault> {
    let end = boundary::end_of_trailer(input, 0)?;
    context.learn(Blocks::read(input, 0, end, &context.options.config)?);
    let (mut place, mut stray) = (Place::default(), None);
    let (mut is_closed, mut in_script) = (false, false);
    for line in text::lines(&input.text()[..end], 0) {
        if !place.takes(line) {
            if !is_closed {
                notes.read_line(line.text);
            }
            stray = stray.or(Some(line).filter(|line| !in_script && is_stray(line)));
            in_script = boundary::is_in_script_after(line.text, in_script);
        }
        is_closed |= line.closes;
    }
    warn_of_cells(stray, "below", input, context);
    input.consume(end);
    Ok(())
}

fn is_stray(line: &Line) -> bool {
    !line.is_remark() && sniff::might_be_cells(line.text)
}

fn warn_of_cells(stray: Option<Line>, side: &str, input: &Input, context: &mut Context) {
    if let Some(line) = stray {
        context.warn(format_args!(
            "line {}: this looks like cells, but stands {side} the pattern and is not read as cells",
            input.line_number(line.at)
        ));
    }
}

/// The empty pattern under the first rule of a text that has nothing else.
fn rule_alone(context: &mut Context) -> Result<Snapshot, Fault> {
    if !context.options.rule_alone {
        return Err(Fault::whole("this is a rule file, not a pattern"));
    }
    context.empty(RuleName::new(context.blocks.name(), 0))
}
