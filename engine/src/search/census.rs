//! What a set of soups has left. Censuses add up to the same result in any order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{SearchError, Soup, Symmetry};
use crate::rule::RuleDigest;
use crate::{Error, Rule};

/// How many soups are kept for each object, and how many of the longest-lived.
pub(super) const KEPT_SOUPS: usize = 10;

/// One kind of object in a [`Census`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Find {
    /// Its apgcode, such as `xs4_33`, or Catagolue's name for what grows or has no end.
    pub apgcode: String,
    /// Its common name, such as `block`, if it has one.
    pub name: Option<String>,
    /// How many there were.
    pub count: u64,
    /// The numbers of the first ten soups that leave it.
    pub samples: Vec<u64>,
}

/// A soup that takes long to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LongLived {
    /// The soup's number.
    pub soup: u64,
    /// The generation at which it settles, as [`Identity::since`](crate::Identity::since) gives it.
    pub generations: u64,
}

/// The result of a [`Search`](crate::Search). Through serde it has the form of `hashlife search --json`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    pub(super) rule: String,
    /// Unknown in a census of an earlier release.
    pub(super) rule_digest: RuleDigest,
    pub(super) symmetry: Symmetry,
    pub(super) seed: String,
    pub(super) max_generations: u64,
    pub(super) ships_within: Option<u64>,
    /// If the soups are the user's own, the cells of those that are listed as samples, as
    /// long-lived or as unsettled.
    pub(super) own_soups: Option<BTreeMap<u64, Soup>>,
    /// In order, and neither empty nor touching.
    pub(super) ranges: Vec<Range<u64>>,
    pub(super) finds: BTreeMap<String, Find>,
    pub(super) longest: Vec<LongLived>,
    pub(super) unsettled: Vec<u64>,
}

impl Census {
    /// The rule's name.
    pub fn rule(&self) -> &str {
        &self.rule
    }

    /// The shape of the soups. It says nothing of [the user's own](Self::has_own_soups).
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The text that comes before a soup's number in its id.
    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// How far a soup was followed before it was given up.
    pub fn max_generations(&self) -> u64 {
        self.max_generations
    }

    /// The generations that each soup had, if this is a search for [escaping ships](crate::Search::ships_within).
    pub fn ships_within(&self) -> Option<u64> {
        self.ships_within
    }

    /// Whether the soups were the user's own, and not those of a seed.
    pub fn has_own_soups(&self) -> bool {
        self.own_soups.is_some()
    }

    /// The `(x, y, state)` cells of a soup, in row order. Of the user's own soups only those are kept
    /// that are samples, long-lived or listed as unsettled.
    pub fn soup(&self, number: u64) -> Option<Vec<(i64, i64, u8)>> {
        match &self.own_soups {
            Some(kept) => kept.get(&number).map(Soup::cells),
            None => Some(self.symmetry.soup(&format!("{}{number}", self.seed))),
        }
    }

    /// The numbers of the soups that are counted, in order.
    pub fn ranges(&self) -> &[Range<u64>] {
        &self.ranges
    }

    /// The number of the first soup that is counted, or 0 if there is none.
    pub fn first(&self) -> u64 {
        self.ranges.first().map_or(0, |range| range.start)
    }

    /// How many soups are counted.
    pub fn soups(&self) -> u64 {
        self.ranges
            .iter()
            .map(|range| range.end - range.start)
            .sum()
    }

    /// The objects, commonest first.
    pub fn finds(&self) -> Vec<&Find> {
        let mut finds: Vec<_> = self.finds.values().collect();
        finds.sort_by_key(|find| Reverse(find.count));
        finds
    }

    /// The ten soups that take longest to settle, from the longest.
    pub fn longest(&self) -> &[LongLived] {
        &self.longest
    }

    /// Every soup whose end was not proved. Each counts once, as `PATHOLOGICAL` or under a `zz_` code.
    /// A search for escaping ships lists none, since nearly all of its soups are such.
    pub fn unsettled(&self) -> &[u64] {
        &self.unsettled
    }

    /// Adds the census of other soups of the same search. After an error nothing has changed.
    pub fn merge(&mut self, other: &Census) -> Result<(), SearchError> {
        self.check_same_search(other)?;
        let mut ranges = [&self.ranges[..], &other.ranges].concat();
        sort_and_join(&mut ranges)?;
        let overflows = |find: &Find| {
            let own = self.finds.get(&find.apgcode);
            own.is_some_and(|own| own.count.checked_add(find.count).is_none())
        };
        if other.finds.values().any(overflows) {
            let (what, limit) = ("the count of an object", u64::MAX);
            return Err(Error::TooLarge { what, limit }.into());
        }
        self.ranges = ranges;
        self.rule_digest.include(&other.rule_digest);
        other.finds.values().for_each(|find| self.add(find));
        other.longest.iter().for_each(|&soup| self.rank(soup));
        if !other.unsettled.is_empty() {
            self.unsettled.extend(&other.unsettled);
            // Two sorted runs, which the stable sort merges in one sweep.
            self.unsettled.sort();
        }
        if let (Some(kept), Some(more)) = (&mut self.own_soups, &other.own_soups) {
            kept.extend(more.clone());
        }
        self.forget_unlisted_soups();
        Ok(())
    }

    pub(super) fn forget_unlisted_soups(&mut self) {
        if let Some(kept) = &mut self.own_soups {
            let samples = self.finds.values().flat_map(|find| find.samples.clone());
            let longest = self.longest.iter().map(|soup| soup.soup);
            let named: BTreeSet<u64> = samples.chain(longest).collect();
            kept.retain(|soup, _| {
                named.contains(soup) || self.unsettled.binary_search(soup).is_ok()
            });
        }
    }

    /// Whether the soup of this number has been counted.
    pub(super) fn counts(&self, soup: u64) -> bool {
        let after = self.ranges.partition_point(|range| range.end <= soup);
        (self.ranges.get(after)).is_some_and(|range| range.contains(&soup))
    }

    pub(crate) fn check_own_soup(&self, number: u64, soup: &Soup) -> Result<(), SearchError> {
        match self.own_soups.as_ref().and_then(|kept| kept.get(&number)) {
            Some(kept) if kept != soup => Err(SearchError::OtherSoup { soup: number }),
            _ => Ok(()),
        }
    }

    pub(super) fn check_same_search(&self, other: &Census) -> Result<(), SearchError> {
        let settings = |census: &Census| {
            let source = match census.own_soups {
                Some(_) => "the user's own",
                None => "a seed",
            };
            let budget = census
                .ships_within
                .map(|most| format!("{most} generations"));
            [
                ("rule", census.rule.clone()),
                ("source of the soups", source.to_owned()),
                ("budget for ships", budget.unwrap_or("none".to_owned())),
                ("symmetry", census.symmetry.to_string()),
                ("seed", format!("`{}`", census.seed)),
                ("limit on generations", census.max_generations.to_string()),
            ]
        };
        let mut pairs = settings(self).into_iter().zip(settings(other));
        match pairs.find(|(own, other)| own != other) {
            Some(((what, expected), (_, found))) => Err(SearchError::Mismatch {
                what,
                found,
                expected,
            }),
            None if self.rule_digest.agrees_with(&other.rule_digest) => Ok(()),
            None => Err(SearchError::OtherTransitions {
                rule: self.rule.clone(),
            }),
        }
    }

    /// Records what the rule does, if the census is of an earlier release and knows only its name.
    /// `find` gives the rule of that name on this machine, which is trusted to be the right one.
    pub(crate) fn complete_rule(&mut self, find: impl FnOnce(&str) -> Option<Rule>) {
        if self.rule_digest.is_unknown()
            && let Some(rule) = find(&self.rule).filter(|rule| rule.to_string() == self.rule)
        {
            self.rule_digest = rule.digest().clone();
        }
    }

    pub(super) fn add(&mut self, find: &Find) {
        let Some(own) = self.finds.get_mut(&find.apgcode) else {
            self.finds.insert(find.apgcode.clone(), find.clone());
            return;
        };
        own.count += find.count;
        own.samples.extend(&find.samples);
        own.samples.sort_unstable();
        own.samples.dedup();
        own.samples.truncate(KEPT_SOUPS);
    }

    /// Enters a soup among the longest-lived, if it lasts long enough.
    pub(super) fn rank(&mut self, soup: LongLived) {
        self.longest.push(soup);
        (self.longest).sort_by_key(|soup| (Reverse(soup.generations), soup.soup));
        self.longest.truncate(KEPT_SOUPS);
    }

    /// A soup that settles before this generation is not among the longest-lived.
    pub(super) fn lifespan_to_beat(&self) -> u64 {
        (self.longest.get(KEPT_SOUPS - 1)).map_or(0, |last| last.generations)
    }

    /// The parts of `soups` that are not counted yet, in order.
    pub fn missing(&self, soups: Range<u64>) -> Vec<Range<u64>> {
        let (mut missing, mut start) = (Vec::new(), soups.start);
        for counted in &self.ranges {
            missing.push(start..counted.start.min(soups.end));
            start = start.max(counted.end);
        }
        missing.push(start..soups.end);
        missing.retain(|range| !range.is_empty());
        missing
    }
}

/// Sorts ranges, and joins those that touch. It fails if two overlap.
pub(super) fn sort_and_join(ranges: &mut Vec<Range<u64>>) -> Result<(), SearchError> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_by_key(|range| range.start);
    if let Some([a, b]) = ranges.array_windows().find(|[a, b]| b.start < a.end) {
        let (first, last) = (b.start, a.end.min(b.end) - 1);
        return Err(SearchError::Overlap { first, last });
    }
    ranges.dedup_by(|later, earlier| {
        let touches = earlier.end == later.start;
        if touches {
            earlier.end = later.end;
        }
        touches
    });
    Ok(())
}
