//! What the other crates of this workspace need, and users do not.
//!
//! Those crates ask for this exact version, so anything here may change in any release.

pub use crate::backends::Counts;
#[cfg(feature = "gpu")]
pub use crate::backends::gpu::GpuFacts;
pub use crate::formats::{
    Align, Annotation, AtomicFile, Drawing, Look, Pen, Place, Rgb, ViewScript, Waypoint,
    with_annotations_moved, with_views_moved,
};
#[cfg(target_family = "wasm")]
pub use crate::platform::web::in_slices;
pub use crate::raster::Raster;
pub use crate::rule::RuleDigest;

use std::path::{Path, PathBuf};

use crate::{
    BigUint, Census, Control, Error, Pattern, Point, Rule, Search, SearchError, Snapshot, Soup,
    Universe,
};

/// The control of the innermost [`Control::scope`] on this thread, or one that nobody else holds.
pub fn current_control() -> Control {
    Control::current()
}

/// What a universe's back ends have done, outside trials.
pub fn counts(universe: &Universe) -> Counts {
    universe.counts()
}

/// As [`Snapshot::advance`], if that needs no universe and takes a few milliseconds at worst.
pub fn advance_if_small(
    cells: &Snapshot,
    generations: &BigUint,
    control: &Control,
) -> Result<Option<Snapshot>, Error> {
    cells.advance_if_small(generations, control)
}

/// How a pattern's comments ask for it to be shown.
pub fn view_script(pattern: &Pattern) -> &ViewScript {
    &pattern.view
}

/// Up to `limit` cells, far from each other, whose states differ between two snapshots.
pub fn changed_places(one: &Snapshot, other: &Snapshot, limit: usize) -> Vec<Point> {
    one.changed_places(other, limit)
}

/// The rules that are known by name, each with its notation if it has one.
pub fn named_rules() -> impl Iterator<Item = (&'static str, &'static str)> {
    crate::rule::named_rules()
}

/// The names of the rule files in `given` folders, in the user's own and in Golly's, sorted.
pub fn installed_rules(given: &[PathBuf]) -> Vec<String> {
    crate::rule::installed_rules(given)
}

/// Where the user's own file of a rule belongs.
pub fn user_rule_file(name: &str) -> Option<PathBuf> {
    crate::rule::user_rule_file(name)
}

/// The file that a rule's transitions were found in.
pub fn rule_file(rule: &Rule) -> Option<&Path> {
    rule.file()
}

/// Marks a rule so that its file's text is saved inside its patterns. The rule must not have been
/// cloned.
pub fn embedded(rule: Rule) -> Rule {
    rule.into_embedded()
}

/// A digest of the cells' places and states. Checkpoints store it, so no release may change it.
pub fn cells_digest(cells: &Snapshot) -> u64 {
    cells.digest()
}

/// A digest of what a rule does. Checkpoints store it, so no release may change what it agrees with.
pub fn rule_digest(rule: &Rule) -> &RuleDigest {
    rule.digest()
}

/// The line that must stand above an apgcode of this rule in a file, if its layers could be mistaken.
pub fn apgcode_mark(rule: &Rule) -> Option<&'static str> {
    rule.apgcode_mark()
}

/// Records what a census's rule does, if it knows only the name. `find` gives the rule of a name.
pub fn complete_rule(census: &mut Census, find: impl FnOnce(&str) -> Option<Rule>) {
    census.complete_rule(find);
}

/// Spares a search its rule's trial, which the same search has passed in another process.
pub fn skip_trial(search: &Search, of_own_soups: bool) {
    search.skip_trial(of_own_soups);
}

/// Fails if the census has kept another soup under this number.
pub fn check_own_soup(census: &Census, number: u64, soup: &Soup) -> Result<(), SearchError> {
    census.check_own_soup(number, soup)
}

/// The `@RULE` block that brings a rule's file along in a pattern, unless the rule needs none or
/// is written with its patterns anyway.
pub fn rule_block(rule: &Rule) -> Option<String> {
    rule.as_block().filter(|_| !rule.is_embedded())
}
