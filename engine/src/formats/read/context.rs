//! What every reader needs: an empty pattern under the right rule, and a place on its grid.

use std::path::{Path, PathBuf};

use num_bigint::BigInt;

use super::comments::Notes;
use super::rule_blocks::Blocks;
use super::{ReadOptions, fault::Fault, text, zip::Archive};
use crate::formats::metadata::printable;
use crate::rule::{FREE_RULE_BYTES, is_later_name};
use crate::{Control, Grid, Point, Rule, RuleError, Snapshot, Universe, Variant};

/// A rule with room for every state, for cells whose own rule is still to come.
const ANY_STATES: &str = "//256";

/// A rule as a file spells it.
#[derive(Clone)]
pub(super) struct RuleName {
    pub text: String,
    /// A byte of its line, while that is in the window.
    pub at: Option<usize>,
}

impl RuleName {
    /// `None` if the text is blank.
    pub fn new(text: &[u8], at: usize) -> Option<RuleName> {
        let is_blank = |c: char| c.is_whitespace() || c == char::REPLACEMENT_CHARACTER;
        let text = text::to_string(text).replace(is_blank, " ");
        let text = text.trim_matches([' ', '"', ',', ';']);
        (!text.is_empty()).then(|| RuleName {
            text: text.to_owned(),
            at: Some(at),
        })
    }

    /// The name, and the grid after its colon if there is one.
    fn name_and_grid(&self) -> (&str, Option<&str>) {
        let (name, grid) = self.text.split_once(':').unzip();
        (name.unwrap_or(&self.text).trim(), grid)
    }

    fn fault(&self, cause: RuleError) -> Fault {
        Fault::Rule { at: self.at, cause }
    }
}

/// What is still to be done about the rule, once the cells are read.
enum Change {
    /// Look it up again, among the blocks below the cells.
    LookUp(RuleName),
    /// Convert the states of the file's rule to those of the caller's.
    Convert(Rule),
}

pub(super) struct Context {
    pub options: ReadOptions,
    /// The control of the call that is reading now.
    pub control: Control,
    /// The file or stream, for messages.
    pub name: String,
    /// The folder that the file is in.
    pub folder: Option<PathBuf>,
    /// The zip that the pattern came in.
    pub archive: Option<Archive>,
    pub warnings: Vec<String>,
    /// The latest rule blocks of the stream. They serve the patterns below them too.
    pub blocks: Blocks,
    /// Whether an apgcode of the stream has had the mark of Catagolue's layers.
    pub has_marked_code: bool,
    /// The latest rule that was looked up, by its spelling: a stream tends to repeat it.
    known: Option<(String, Rule)>,
    change: Option<Change>,
}

impl Context {
    pub fn new(
        options: &ReadOptions,
        name: &str,
        folder: Option<&Path>,
        control: &Control,
    ) -> Context {
        Context {
            control: control.clone(),
            options: options.clone(),
            name: name.to_owned(),
            folder: folder.map(|folder| Path::new(".").join(folder)),
            archive: None,
            warnings: Vec::new(),
            blocks: Blocks::default(),
            has_marked_code: false,
            known: None,
            change: None,
        }
    }

    pub fn warn(&mut self, text: impl std::fmt::Display) {
        let warning = printable(&format!("{}: {text}", self.name));
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Empty notes, whose comments count against the memory limit.
    pub fn notes(&self) -> Notes {
        Notes::new(&self.options.config, &self.control)
    }

    pub fn learn(&mut self, blocks: Blocks) {
        if !blocks.text.is_empty() && blocks.text != self.blocks.text {
            (self.blocks, self.known) = (blocks, None);
        }
    }

    /// An empty pattern for a file that names this rule, or none.
    pub fn empty(&mut self, named: Option<RuleName>) -> Result<Snapshot, Fault> {
        let rule = match (self.options.rule.clone(), named) {
            (Some(wanted), named) => {
                // Every state of a History rule has a meaning under its relatives.
                let own = named.and_then(|named| named.text.parse::<Rule>().ok());
                let marked = |own: &Rule| match (own.variant(), wanted.variant()) {
                    (Some(own), Some(wanted)) => own != Variant::Plain && own != wanted,
                    (Some(own), None) => own != Variant::Plain && wanted.states() == 2,
                    (None, _) => false,
                };
                let own = own
                    .filter(marked)
                    .map(|own| own.with_grid(wanted.grid().copied()));
                self.change = own.is_some().then(|| Change::Convert(wanted.clone()));
                own.unwrap_or(wanted)
            }
            (None, Some(named)) => self.find_rule(&named)?,
            (None, None) => self.options.default_rule.clone().unwrap_or_default(),
        };
        Ok(Snapshot::empty(rule, &self.options.config)?)
    }

    /// Like [`Context::empty`], for a rule that a block below the cells may yet define.
    /// `has_many_states` is whether the cells are spelled as those of such a rule are.
    pub fn provisional_empty(
        &mut self,
        named: RuleName,
        has_many_states: bool,
    ) -> Result<Snapshot, Fault> {
        if self.options.rule.is_some() {
            return self.empty(Some(named));
        }
        let rule = match self.find_rule(&named) {
            Err(Fault::Rule {
                cause: RuleError::NotFound { .. },
                ..
            }) => {
                let grid = named.text.find(':').map_or("", |at| &named.text[at..]);
                let text = format!("{ANY_STATES}{grid}");
                self.find_rule(&RuleName { text, ..named })?
            }
            // The block may give a built-in name to a rule of more states.
            Ok(rule) if has_many_states && is_later_name(&named.text) => {
                let text = ANY_STATES.into();
                let roomy = self.find_rule(&RuleName { text, ..named })?;
                roomy.with_grid(rule.grid().copied())
            }
            outcome => outcome?,
        };
        self.change = Some(Change::LookUp(RuleName { at: None, ..named }));
        Ok(Snapshot::empty(rule, &self.options.config)?)
    }

    /// Gives a pattern that has been read to its end the rule that it is to have.
    pub fn settle_rule(&mut self, universe: &mut Universe) -> Result<(), Fault> {
        match self.change.take() {
            Some(Change::LookUp(named)) => {
                let rule = self.find_rule(&named)?;
                if rule != *universe.rule() {
                    universe.set_rule_under(rule, &self.control)?;
                }
            }
            Some(Change::Convert(rule)) => {
                let cells = universe.snapshot_under(&self.control)?;
                let converted = cells.convert_under(rule, &self.control)?;
                universe.restore_under(&converted, &self.control)?;
            }
            None => {}
        }
        Ok(())
    }

    /// The word after an RLE's `#R`, unless it names no rule: then it is a comment, as in Golly.
    pub fn rule_or_comment(&mut self, word: RuleName, notes: &mut Notes) -> Option<RuleName> {
        let Err(Fault::Rule {
            cause: RuleError::NotFound { .. },
            ..
        }) = self.find_rule(&word)
        else {
            return Some(word);
        };
        notes.read_line(format!("#C {}", word.text).as_bytes());
        if self.options.rule.is_none() {
            let word = word.text;
            self.warn(format_args!(
                "no rule is called {word:.40?}, so #R is a comment"
            ));
        }
        None
    }

    fn find_rule(&mut self, named: &RuleName) -> Result<Rule, Fault> {
        if let Some((_, rule)) = self.known.as_ref().filter(|known| known.0 == named.text) {
            return Ok(rule.clone());
        }
        let dirs = Rule::dirs_for(self.folder.as_deref(), &self.options.rule_dirs);
        let found = Rule::find_embedded_within(
            &named.text,
            &self.blocks.text,
            &self.name,
            self.blocks.first_line,
            &dirs,
            &self.options.config.room(FREE_RULE_BYTES, &self.control),
        );
        let found = match found {
            Err(RuleError::NotFound { .. }) => self.rule_among_texts(named).unwrap_or(found),
            found => found,
        };
        // A file in the zip, or else the default rule, beats any rule that is not embedded.
        let preferred = match &found {
            Ok(rule) if rule.is_embedded() => None,
            _ => self
                .zipped_rule(named)?
                .or_else(|| self.default_rule_named(named)),
        };
        let rule = preferred
            .map_or(found, Ok)
            .map_err(|cause| named.fault(cause))?;
        self.known = Some((named.text.clone(), rule.clone()));
        Ok(rule)
    }

    /// A default rule that came from inside a pattern has no file, so only this can find it by name.
    fn default_rule_named(&self, named: &RuleName) -> Option<Rule> {
        let rule = (self.options.default_rule.as_ref()).filter(|rule| rule.is_embedded())?;
        let (name, grid) = named.name_and_grid();
        let grid = grid.map(str::parse::<Grid>).transpose().ok()?;
        (name.eq_ignore_ascii_case(&rule.with_grid(None).to_string())).then(|| rule.with_grid(grid))
    }

    /// The rule from the first of the caller's texts that has its name.
    fn rule_among_texts(&self, named: &RuleName) -> Option<Result<Rule, RuleError>> {
        let room = self.options.config.room(FREE_RULE_BYTES, &self.control);
        (self.options.rule_texts.iter())
            .map(|text| {
                Rule::find_embedded_within(&named.text, text, "the rule file", 1, &[], &room)
            })
            .find(|found| !matches!(found, Err(RuleError::NotFound { .. })))
    }

    fn zipped_rule(&mut self, named: &RuleName) -> Result<Option<Rule>, Fault> {
        let Some(archive) = &mut self.archive else {
            return Ok(None);
        };
        let (name, grid) = named.name_and_grid();
        let mut room = self.options.config.room(FREE_RULE_BYTES, &self.control);
        let Some((file_name, file)) = archive.rule_file(name, &mut room)? else {
            return Ok(None);
        };
        let grid = grid.map(str::parse::<Grid>).transpose();
        let grid = grid.map_err(|error| Fault::Invalid {
            at: named.at,
            reason: error.to_string(),
        })?;
        let rule = Rule::from_rule_file_within(&file, &file_name, &room)
            .map_err(|cause| named.fault(cause))?;
        Ok(Some(rule.with_grid(grid)))
    }
}

/// Moves a pattern whose file gives no position to the middle of its grid, if it has one.
pub(super) fn centre_on_grid(cells: Snapshot, control: &Control) -> Result<Snapshot, Fault> {
    let Some(bounds) = cells.rule().grid().and_then(|_| cells.bounds()) else {
        return Ok(cells);
    };
    let x = -BigInt::from(&bounds.width >> 1u8) - &bounds.x;
    let y = -BigInt::from(&bounds.height >> 1u8) - &bounds.y;
    let start = Point::new(bounds.x.clone(), bounds.y.clone());
    let by = cells.rule().centring_move(&start, Point { x, y });
    Ok(cells.shift_unchecked(&by, control)?)
}
