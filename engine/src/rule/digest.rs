//! A digest of what a rule does, which checkpoints and censuses store. Tests pin its values.
//!
//! A name is not enough, since a rule's file can be edited, and a file can hide a built-in name. A
//! digest is a few sums, and two digests are of the same rule if they have a sum in common:
//!
//! | Sum of | A rule has it if | It stays the same under |
//! |---|---|---|
//! | Its notation | It is spelled out or built in | Any release |
//! | Every neighbourhood's next state | It has a decision tree | Any way of writing or compiling the same transitions |
//! | The lines of its `@TABLE` or `@TREE` | It came from a file | Edits of comments, colours, names and icons |
//!
//! The last is for the rare table that is too large for a tree, and which another release may
//! compile in another way.

use std::collections::BTreeSet;
use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use super::{DecisionTree, Definition, Dynamics, Rule, Transitions};

/// The sum over neighbourhoods is taken modulo this prime.
const PRIME: u64 = (1 << 61) - 1;

/// What a rule does, apart from its grid. The default is that of a rule that is known only by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuleDigest(BTreeSet<u64>);

impl RuleDigest {
    /// Whether nothing is known of the rule.
    pub fn is_unknown(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether two rules of one name may be taken for the same. An unknown one is trusted.
    pub fn agrees_with(&self, other: &RuleDigest) -> bool {
        self.is_unknown() || other.is_unknown() || !self.0.is_disjoint(&other.0)
    }

    /// Takes in what another digest of the same rule knows.
    pub(crate) fn include(&mut self, other: &RuleDigest) {
        self.0.extend(&other.0);
    }
}

impl fmt::Display for RuleDigest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sums: Vec<_> = self.0.iter().map(|sum| format!("{sum:016x}")).collect();
        f.write_str(&sums.join("-"))
    }
}

impl FromStr for RuleDigest {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<RuleDigest, ParseIntError> {
        let sums = text.split('-').map(|sum| u64::from_str_radix(sum, 16));
        sums.collect::<Result<_, _>>().map(RuleDigest)
    }
}

impl Rule {
    /// A digest of what the rule does. It agrees with the same rule's in any release, on any
    /// kernel, and whatever comments its file has.
    pub(crate) fn digest(&self) -> &RuleDigest {
        let definition = &self.definition;
        definition.digest.get_or_init(|| {
            let lines = definition.source.as_deref().map(sum_of_lines);
            RuleDigest(
                sum_of_behaviour(definition)
                    .into_iter()
                    .chain(lines)
                    .collect(),
            )
        })
    }
}

fn sum_of_behaviour(definition: &Definition) -> Option<u64> {
    match &definition.dynamics {
        Dynamics::Table(transitions) => match &**transitions {
            Transitions::Tree(tree) => Some(sum_of_neighbourhoods(tree)),
            Transitions::List(_) => None,
        },
        _ => Some(hash(&format!("notation {}", definition.name))),
    }
}

/// Each state of each of the nine cells gets an arbitrary weight, and each next state an arbitrary
/// value. This adds up, over all neighbourhoods, the product of the nine weights and the value.
///
/// Two rules that differ in one neighbourhood have the same sum with a chance of about 2^-57. A
/// tree gives the sum in one pass, in whatever order it reads the cells. And since a cell's weights
/// add up to 1, a cell that the tree leaves out changes nothing.
fn sum_of_neighbourhoods(tree: &DecisionTree) -> u64 {
    let states = usize::from(tree.states());
    let value = |state| hash(&format!("next {state}")) % PRIME;
    // The sum for each node of the layer below.
    let mut sums: Vec<u64> = (0..states).map(value).collect();
    for layer in tree.layers().iter().rev() {
        let weights = weights(layer.cell, states);
        let sum_of_node = |branches: &[u32]| {
            let term = |(&branch, &weight): (&u32, &u64)| product(sums[branch as usize], weight);
            total(branches.iter().zip(&weights).map(term))
        };
        sums = layer.branches.chunks(states).map(sum_of_node).collect();
    }
    hash(&format!("table {states} {}", sums[0]))
}

fn weights(cell: usize, states: usize) -> Vec<u64> {
    let weight = |state| hash(&format!("cell {cell} {state}")) % PRIME;
    let mut weights: Vec<u64> = (1..states).map(weight).collect();
    let of_state_0 = (PRIME + 1 - total(weights.iter().copied())) % PRIME;
    weights.insert(0, of_state_0);
    weights
}

fn product(a: u64, b: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(PRIME)) as u64
}

fn total(terms: impl Iterator<Item = u64>) -> u64 {
    terms.fold(0, |sum, term| (sum + term) % PRIME)
}

/// A hash of the `@TABLE` or `@TREE`, less comments and blank lines. It finds the sections by itself,
/// so that no change to the parser changes the sum.
fn sum_of_lines(source: &str) -> u64 {
    let mut hasher = Sha256::new();
    let mut in_transitions = false;
    for line in source.lines() {
        let line = line.split('#').next().unwrap_or(line).trim();
        if line.starts_with('@') {
            let heading = line.to_ascii_uppercase();
            in_transitions = heading.starts_with("@TABLE") || heading.starts_with("@TREE");
        }
        if in_transitions && !line.is_empty() {
            hasher.update(line);
            hasher.update("\n");
        }
    }
    first_64_bits(hasher)
}

fn hash(text: &str) -> u64 {
    first_64_bits(Sha256::new_with_prefix(text))
}

fn first_64_bits(hasher: Sha256) -> u64 {
    let bytes: [u8; 32] = hasher.finalize().into();
    u64::from_be_bytes(std::array::from_fn(|index| bytes[index]))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GROW: &str = "@RULE Grow\n@TABLE\nn_states:2\nneighborhood:vonNeumann\n\
        symmetries:none\n0,1,0,0,0,1\n0,0,0,1,0,1\n";

    fn digest_of(file: &str) -> RuleDigest {
        let rule = Rule::from_rule_file(file.as_bytes(), "test").unwrap();
        rule.digest().clone()
    }

    #[test]
    fn stored_digests_keep_their_values() {
        // Worked out with Python's hashlib, the tables' by adding up every neighbourhood.
        for (name, expected) in [
            ("Life", "6c771e21e9e5cff8"),
            ("B3/S23:T9,9", "6c771e21e9e5cff8"),
            ("StarWars", "8bbeac9a57c6d646"),
            ("LifeHistory", "d4515ed760a1d1e2"),
            ("JvN29", "0f1c07289b38ec2b"),
            ("R2,C2,S5-9,B7-8", "b10b08a5ef7aa6dc"),
            ("WireWorld", "12e224e7bff7817a"),
        ] {
            let rule: Rule = name.parse().unwrap();
            assert_eq!(rule.digest().to_string(), expected, "{name}");
            assert_eq!(rule.digest(), &expected.parse().unwrap());
        }
        assert_eq!(
            digest_of(GROW).to_string(),
            "9c40fa6d7b9c0f8c-c7122a2566b043a5"
        );
    }

    #[test]
    fn comments_and_colours_leave_the_digest_as_it_is() {
        let dressed = GROW
            .replace("@TABLE\n", "It grows.\n@TABLE\n# Upwards\n\n")
            .replace("0,1\n", "0,1  # birth\r\n")
            + "@COLORS\n1 255 0 0\n";
        assert_eq!(digest_of(&dressed), digest_of(GROW));
    }

    #[test]
    fn the_same_transitions_agree_however_they_are_written() {
        let moore = "@RULE Grow\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n\
            var a={0,1}\nvar b=a\nvar c=a\nvar d=a\n0,0,a,0,b,1,c,0,d,1\n0,1,a,0,b,0,c,0,d,1\n";
        // It reads north, west, east, south and the centre.
        let tree = "@RULE Grow\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=11\n\
            1 0 1\n1 1 1\n2 0 1\n2 1 0\n2 0 0\n3 2 4\n3 3 4\n3 4 4\n4 5 7\n4 6 7\n5 8 9\n";
        for other in [moore, tree] {
            assert!(digest_of(other).agrees_with(&digest_of(GROW)), "{other}");
        }
    }

    #[test]
    fn one_changed_neighbourhood_or_one_more_state_is_another_rule() {
        let many = GROW.replace("n_states:2", "n_states:200");
        let rare = format!("{many}199,7,150,3,88,2\n");
        assert!(!digest_of(&many).agrees_with(&digest_of(GROW)));
        assert!(!digest_of(&many).agrees_with(&digest_of(&rare)));
    }

    #[test]
    fn a_table_too_large_for_a_tree_is_known_by_its_lines() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut table = String::from(
            "@RULE Huge\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n",
        );
        for _ in 0..2000 {
            let states = [(); 10].map(|()| random.u8(1..).to_string());
            table += &format!("{}\n", states.join(","));
        }
        let digest = digest_of(&table);
        assert_eq!(digest.0, [sum_of_lines(&table)].into());
        assert!(digest.agrees_with(&digest_of(&format!("{table}# A comment\n"))));
        assert!(!digest.agrees_with(&digest_of(&format!("{table}1,0,0,0,0,0,0,0,0,2\n"))));
    }
}
