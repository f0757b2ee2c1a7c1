//! What a rule string stands for.
//!
//! A string that could be a file's name is looked for as one before it is read in any of the later
//! notations, or as any of the later names. So adding one never hides a user's rule file.

use std::path::PathBuf;

use super::error::excerpt;
use super::file::RuleFile;
use super::notation::{self, Spelled};
use super::search::{self, OLD_KINDS, RULE, find_file};
use super::{
    Definition, Rule, RuleError, Variant, builtin, catagolue, foreign, partitioned, ranged, variant,
};
use crate::geometry::Grid;
use crate::room::Room;

/// The longest rule string, in bytes.
const MAX_RULE_LENGTH: usize = 2000;

/// Reads a rule string. With no `dirs`, it reads no file. `block` gives the pattern's own `@RULE`
/// block of a name. Files are counted against the same memory limit as the room `limit`.
pub(super) fn resolve(
    text: &str,
    dirs: Option<&[PathBuf]>,
    limit: &Room,
    block: impl FnOnce(&str) -> Result<Option<RuleFile>, RuleError>,
) -> Result<Rule, RuleError> {
    let text = text.trim();
    let invalid = |cause| RuleError::Invalid {
        rule: excerpt(text),
        cause,
    };
    if text.len() > MAX_RULE_LENGTH {
        return Err(invalid(format!("longer than {MAX_RULE_LENGTH} bytes")));
    }
    let (name, suffix) = split_grid(text);
    let name = name.trim_end();
    let given = dirs.unwrap_or_default();
    let standard = dirs.map_or(Vec::new(), |_| search::standard_dirs());
    let all = [given, &standard].concat();

    let mut definition = match notation::parse(name) {
        Ok(definition) => definition,
        Err(cause) => match later_notation(name) {
            // No file has a slash in its name.
            Some(Ok(definition)) if name.contains('/') => definition,
            later => match (
                find_named(name, block(name)?, given, &standard, limit)?,
                later,
            ) {
                (Some(found), Some(Ok(spelled))) => variant::faster_of(found, spelled),
                (Some(found), _) => found,
                (None, Some(Ok(spelled))) => spelled,
                (None, later) => match builtin::later_name(name, spelled) {
                    Some(definition) => definition,
                    None => return Err(refusal(name, later.and_then(Result::err), cause, invalid)),
                },
            },
        },
    };
    search::dress(&mut definition, &all, limit);
    let grid = Grid::parse_suffix(suffix).map_err(|cause| invalid(cause.to_string()))?;
    let rule = Rule::unbounded(definition);
    if let (Some(ranged), Some(grid)) = (rule.ranged(), &grid) {
        (ranged.check_grid(grid)).map_err(|cause| invalid(cause.into()))?;
    }
    Ok(rule.with_grid(grid))
}

/// The rule and its grid suffix, which may be empty. The name `9:43 at Knight` has a colon too.
fn split_grid(text: &str) -> (&str, &str) {
    let is_name = |name| builtin::notation_of(name).is_some();
    match text.rsplit_once(':') {
        Some(_) if is_name(text) => (text, ""),
        Some((name, suffix)) if is_name(name) => (name, suffix),
        _ => text.split_once(':').unwrap_or((text, "")),
    }
}

/// Whether a rule string is one of the built-in names that any file or block beats.
pub(crate) fn is_later_name(text: &str) -> bool {
    builtin::is_later_name(split_grid(text).0)
}

/// The rule of this name in the pattern's own block, in a file, or among the first built-in names.
fn find_named(
    name: &str,
    block: Option<RuleFile>,
    given: &[PathBuf],
    standard: &[PathBuf],
    limit: &Room,
) -> Result<Option<Definition>, RuleError> {
    if let Some(block) = block
        && let Some(definition) = block.definition()?
    {
        return Ok(Some(Definition {
            embedded: true,
            ..definition
        }));
    }
    if let Some(definition) = find_file(name, RULE, given, limit)? {
        return Ok(Some(definition));
    }
    if let Some(definition) = builtin::first_name(name, spelled)? {
        return Ok(Some(definition));
    }
    let old = [given, standard].map(|dirs| OLD_KINDS.map(|kind| (kind, dirs)));
    let places = [(RULE, standard)].into_iter().chain(old.concat());
    let mut found =
        places.filter_map(|(kind, dirs)| find_file(name, kind, dirs, limit).transpose());
    found.next().transpose()
}

/// Why `name` is no rule, given what the later notations and the first ones made of it.
fn refusal(
    name: &str,
    later_cause: Option<String>,
    cause: String,
    invalid: impl FnOnce(String) -> RuleError,
) -> RuleError {
    let rule = excerpt(name);
    let states = |text: &str| spelled(text).map(|definition| definition.states());
    let (base, variant) = variant::split(name);
    let listed = builtin::notation_of(base);
    let suffix = variant.map_or("", Variant::suffix);
    let spelling = listed.map_or(name.into(), |listed| format!("{listed}{suffix}"));
    match (foreign::family(&spelling, states), later_cause) {
        (Some(family), _) => RuleError::Unsupported { rule, family },
        (None, None) if let Some(Err(cause)) = listed.map(notation::parse) => {
            invalid(format!("it stands for {spelling}: {cause}"))
        }
        (None, Some(cause)) => invalid(cause),
        (None, None) if notation::resembles(name) => invalid(cause),
        (None, None) => RuleError::NotFound { name: rule },
    }
}

/// A rule in any notation.
fn spelled(text: &str) -> Option<Definition> {
    (notation::parse(text).ok()).or_else(|| later_notation(text)?.ok())
}

/// Reads the notations that a file of the same name beats. `None` if `text` looks like none.
fn later_notation(text: &str) -> Option<Result<Definition, String>> {
    if let Some(text) = catagolue::higher_range(text) {
        return later_notation(&text);
    }
    if let Some(found) =
        (partitioned::parse(text).or_else(|| ranged::parse(text))).filter(|_| !text.contains('|'))
    {
        return Some(found);
    }
    let (base, variant) = variant::split(text);
    let spelled = match base.split_once('|') {
        Some((_, odd)) if odd.contains('|') => Err("only two rules can alternate".into()),
        Some((even, odd)) => {
            // Both halves may have the suffix.
            let (even, suffix) = variant::split(even);
            if suffix.is_some() && suffix != variant {
                return Some(Err("rules that alternate need the same states".into()));
            }
            let half = |text: &str| {
                let unknown =
                    || format!("\"{}\" is not a notation that can alternate", excerpt(text));
                one_rule(text, variant.is_some()).unwrap_or_else(|| Err(unknown()))
            };
            half(even).and_then(|even| even.alternating_with(half(odd)?))
        }
        None if variant.is_some() || catagolue::generations(base).is_some() => {
            one_rule(base, variant.is_some())?
        }
        None => return None,
    };
    Some(spelled.and_then(|spelled| match variant {
        Some(variant) => variant.over(spelled),
        None => Ok(spelled.definition()),
    }))
}

/// A rule that does not alternate, in notation or by its name.
fn one_rule(text: &str, marked: bool) -> Option<Result<Spelled, String>> {
    let text = text.trim();
    let reordered = catagolue::generations(text);
    let spelling = reordered.as_deref().or(builtin::notation_of(text));
    let spelled = notation::read(spelling.unwrap_or(text), marked);
    (!text.is_empty() && (spelled.is_ok() || notation::resembles(text))).then_some(spelled)
}

impl Rule {
    /// Another form of the same two-state rule, on the same grid. `None` if it has no such form.
    ///
    /// ```
    /// use hashlife_engine::{Rule, Variant};
    ///
    /// let history = Rule::life().to_variant(Variant::History).unwrap();
    /// assert_eq!(history.to_string(), "LifeHistory");
    /// assert_eq!(history.to_variant(Variant::Plain), Some(Rule::life()));
    /// ```
    pub fn to_variant(&self, variant: Variant) -> Option<Rule> {
        let own = self.variant()?;
        if own == variant {
            return Some(self.clone());
        }
        let halves = self.definition.name.split('|').map(|half| {
            let base = half.strip_suffix(own.suffix()).unwrap_or(half);
            match own == Variant::Plain || variant == Variant::Plain {
                true => notation::with_other_map_order(base),
                false => base.into(),
            }
        });
        let text = halves.collect::<Vec<_>>().join("|") + variant.suffix();
        Some(Rule::unbounded(spelled(&text)?).with_grid(self.grid))
    }
}
