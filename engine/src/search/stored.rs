//! A census through serde. As JSON it is the report, the checkpoint, and what machines exchange.

use std::collections::BTreeMap;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::census::{KEPT_SOUPS, sort_and_join};
use super::migration::rename_objects;
use super::run::DEFAULT_MAX_GENERATIONS;
use super::{Census, Find, LongLived, Symmetry};
use crate::Control;
use crate::rule::RuleDigest;

/// Stands for the symmetry of the user's own soups. Earlier releases refuse it, as they should.
const OWN: &str = "own";

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with a census")]
struct Stored {
    rule: String,
    /// Earlier releases wrote none.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule_digest: Option<String>,
    symmetry: String,
    seed: String,
    first: Decimal,
    soups: Decimal,
    ranges: Option<Vec<Span>>,
    max_generations: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ships_within: Option<Decimal>,
    /// Earlier releases wrote none, and had codes of their own.
    apgcodes: Option<Codes>,
    #[serde(serialize_with = "commonest_first")]
    census: BTreeMap<String, u64>,
    #[serde(default)]
    samples: BTreeMap<String, Vec<Decimal>>,
    #[serde(default)]
    names: BTreeMap<String, String>,
    #[serde(default)]
    longest: Vec<Life>,
    #[serde(default)]
    unsettled: Vec<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    own_soups: Option<BTreeMap<u64, String>>,
}

/// Whose apgcodes a census has.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Codes {
    Catagolue,
}

#[derive(Serialize, Deserialize)]
struct Span {
    first: Decimal,
    soups: Decimal,
}

/// A [`LongLived`] soup.
#[derive(Serialize, Deserialize)]
struct Life {
    soup: Decimal,
    generations: Decimal,
}

/// A number as a string, since it may pass 2^53.
#[derive(Clone, Copy)]
struct Decimal(u64);

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Decimal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Decimal, D::Error> {
        let number = String::deserialize(deserializer)?.parse().map(Decimal);
        number.map_err(|_| D::Error::custom("expected a whole number below 2^64"))
    }
}

fn commonest_first<S: Serializer>(
    counts: &BTreeMap<String, u64>,
    to: S,
) -> Result<S::Ok, S::Error> {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    to.collect_map(counts)
}

impl Serialize for Census {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let decimals = |numbers: &[u64]| numbers.iter().copied().map(Decimal).collect();
        let finds = || self.finds.values().map(|find| (find.apgcode.clone(), find));
        let ranges = self.ranges.iter().map(|range| Span {
            first: Decimal(range.start),
            soups: Decimal(range.end - range.start),
        });
        let longest = self.longest.iter().map(|soup| Life {
            soup: Decimal(soup.soup),
            generations: Decimal(soup.generations),
        });
        let stored = Stored {
            rule: self.rule.clone(),
            rule_digest: (!self.rule_digest.is_unknown()).then(|| self.rule_digest.to_string()),
            symmetry: match self.own_soups {
                Some(_) => OWN.to_owned(),
                None => self.symmetry.to_string(),
            },
            seed: self.seed.clone(),
            first: Decimal(self.first()),
            soups: Decimal(self.soups()),
            ranges: Some(ranges.collect()),
            max_generations: Some(Decimal(self.max_generations)),
            ships_within: self.ships_within.map(Decimal),
            apgcodes: Some(Codes::Catagolue),
            census: finds().map(|(code, find)| (code, find.count)).collect(),
            samples: finds()
                .map(|(code, find)| (code, decimals(&find.samples)))
                .collect(),
            names: finds()
                .filter_map(|(code, find)| Some((code, find.name.clone()?)))
                .collect(),
            longest: longest.collect(),
            unsettled: decimals(&self.unsettled),
            own_soups: self.own_soups.as_ref().map(|kept| {
                let texts = kept
                    .iter()
                    .map(|(&number, soup)| (number, soup.to_string()));
                texts.collect()
            }),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Census {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Census, D::Error> {
        restore(Stored::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

fn restore(mut stored: Stored) -> Result<Census, Box<dyn std::error::Error>> {
    let sorted = |soups: Vec<Decimal>| {
        let mut soups: Vec<u64> = soups.into_iter().map(|soup| soup.0).collect();
        soups.sort_unstable();
        soups.dedup();
        soups
    };
    let rule_digest = match stored.rule_digest {
        Some(text) => text.parse().map_err(|_| "`rule_digest` is damaged")?,
        None => RuleDigest::default(),
    };
    let (symmetry, own_soups) = if stored.symmetry == OWN {
        let texts = stored.own_soups.into_iter().flatten();
        let soups = texts.map(|(number, text)| text.parse().map(|soup| (number, soup)));
        (Symmetry::default(), Some(soups.collect::<Result<_, _>>()?))
    } else {
        (stored.symmetry.parse()?, None)
    };
    let mut census = Census {
        rule: stored.rule,
        rule_digest,
        symmetry,
        own_soups,
        ships_within: stored.ships_within.map(|most| most.0),
        seed: stored.seed,
        max_generations: (stored.max_generations).map_or(DEFAULT_MAX_GENERATIONS, |most| most.0),
        ranges: Vec::new(),
        finds: BTreeMap::new(),
        longest: Vec::new(),
        unsettled: sorted(stored.unsettled),
    };
    let (first, soups) = (stored.first, stored.soups);
    for Span { first, soups } in stored.ranges.unwrap_or(vec![Span { first, soups }]) {
        let end = first.0.checked_add(soups.0);
        (census.ranges).push(first.0..end.ok_or("the soups' numbers pass 2^64")?);
    }
    sort_and_join(&mut census.ranges)?;
    if (first.0, soups.0) != (census.first(), census.soups()) {
        return Err("`first` and `soups` do not agree with `ranges`".into());
    }
    for (apgcode, count) in stored.census {
        let mut samples = sorted(stored.samples.remove(&apgcode).unwrap_or_default());
        samples.truncate(KEPT_SOUPS);
        census.add(&Find {
            name: stored.names.remove(&apgcode),
            apgcode,
            count,
            samples,
        });
    }
    for Life { soup, generations } in stored.longest {
        let (soup, generations) = (soup.0, generations.0);
        census.rank(LongLived { soup, generations });
    }
    if stored.apgcodes.is_none() {
        // Serde cannot pass a control in, so the thread's own is read, as in a public function.
        rename_objects(&mut census, &Control::current())?;
    }
    Ok(census)
}
