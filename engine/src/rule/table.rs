//! The `@TABLE` section of a rule file: its settings, variables, transitions and symmetries.

use ahash::AHashMap;

use super::compile::compile;
use super::error::{Cause, Fault, excerpt};
use super::list::{List, SetId, StateSet, Transition};
use super::scan::Scanner;
use super::section::{Line, parse_state_count};
use super::{Lattice, Transitions};
use crate::room::Room;

/// The most variables in a table.
const MAX_VARIABLES: usize = 1 << 16;

/// The memory of a variable besides its states: its set, and their entries in maps that grow.
const VARIABLE_BYTES: usize = 384;

/// A neighbourhood that a table can name.
struct Neighbourhood {
    name: &'static str,
    /// The cells that a transition lists: the centre, then the neighbours clockwise.
    cells: &'static [usize],
    /// Each symmetry but `none` and `permute`: its name, its rotations, and whether it reflects.
    symmetries: &'static [(&'static str, usize, bool)],
}

const NEIGHBOURHOODS: [Neighbourhood; 4] = [
    Neighbourhood {
        name: "vonNeumann",
        cells: &[4, 1, 5, 7, 3],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate4reflect", 4, true),
            ("reflect_horizontal", 1, true),
        ],
    },
    Neighbourhood {
        name: "Moore",
        cells: &[4, 1, 2, 5, 8, 7, 6, 3, 0],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate8", 8, false),
            ("rotate4reflect", 4, true),
            ("rotate8reflect", 8, true),
            ("reflect_horizontal", 1, true),
        ],
    },
    Neighbourhood {
        name: "hexagonal",
        cells: &[4, 1, 5, 8, 7, 3, 0],
        symmetries: &[
            ("rotate2", 2, false),
            ("rotate3", 3, false),
            ("rotate6", 6, false),
            ("rotate6reflect", 6, true),
        ],
    },
    Neighbourhood {
        name: "oneDimensional",
        cells: &[4, 3, 5],
        // Swapping two neighbours is half a turn of their ring.
        symmetries: &[("reflect", 2, false)],
    },
];

enum Symmetry {
    /// Each image lists, for each input, the input of the written transition that it takes.
    Images(Vec<Vec<usize>>),
    /// The neighbours match in any order.
    Permute,
}

impl Neighbourhood {
    fn named(name: &str) -> Result<&'static Neighbourhood, String> {
        let mut known = NEIGHBOURHOODS.iter();
        let found = known.find(|known| known.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let name = excerpt(name);
            format!("neighborhood \"{name}\" is not vonNeumann, Moore, hexagonal or oneDimensional")
        })
    }

    fn symmetry(&self, name: &str) -> Result<Symmetry, String> {
        if name.eq_ignore_ascii_case("permute") {
            return Ok(Symmetry::Permute);
        }
        let mut known = self.symmetries.iter().chain(&[("none", 1, false)]);
        let &(_, rotations, reflects) = known
            .find(|(known, ..)| known.eq_ignore_ascii_case(name))
            .ok_or_else(|| format!("{} has no symmetry \"{}\"", self.name, excerpt(name)))?;
        let ring = self.cells.len() - 1;
        let steps = [1, ring - 1].into_iter().take(1 + usize::from(reflects));
        let images = steps.flat_map(|step| {
            (0..ring).step_by(ring / rotations).map(move |turn| {
                let neighbours = (0..ring).map(|i| 1 + (i * step + turn) % ring);
                std::iter::once(0).chain(neighbours).collect()
            })
        });
        Ok(Symmetry::Images(images.collect()))
    }
}

/// The key and the value of a line such as `n_states:4`. A remark after a transition may hold a
/// colon too.
fn setting(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let (key, value) = (key.trim(), value.split_whitespace().next());
    let is_word = key.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    is_word.then_some((key, value.unwrap_or_default()))
}

/// Reads the section whose header is on line `header`. As in Golly, a setting may stand anywhere,
/// and its last value holds for every transition.
pub(super) fn parse<'a>(
    header: usize,
    lines: impl Iterator<Item = Line<'a>> + Clone,
    room: &mut Room,
) -> Result<(Transitions, Lattice), Fault> {
    let (mut states, mut neighbourhood, mut symmetry) = (None, None, (header, "none"));
    for (number, (key, value)) in
        (lines.clone()).filter_map(|line| Some((line.0, setting(line.1)?)))
    {
        let fault = |cause: String| Fault::new(number, cause);
        match key.to_ascii_lowercase().as_str() {
            "n_states" => states = Some(parse_state_count(value).map_err(fault)?),
            "neighborhood" => neighbourhood = Some(Neighbourhood::named(value).map_err(fault)?),
            "symmetries" => symmetry = (number, value),
            _ => return Err(fault(format!("unknown setting \"{}\"", excerpt(key)))),
        }
    }
    let Some((states, neighbourhood)) = states.zip(neighbourhood) else {
        let cause = "a table starts with n_states: and neighborhood:";
        return Err(Fault::new(header, cause));
    };
    let mut table = Table {
        neighbourhood,
        symmetry: (neighbourhood.symmetry(symmetry.1)).map_err(|e| Fault::new(symmetry.0, e))?,
        variables: AHashMap::new(),
        definitions: 0,
        list: List::new(states, neighbourhood.cells),
    };
    check_one_neighbourhood(lines.clone(), neighbourhood)?;
    for (number, line) in lines.filter(|(_, line)| setting(line).is_none()) {
        (table.read(line, room)).map_err(|cause| Fault::new(number, cause))?;
    }
    let lack = |cause| Fault::new(header, cause);
    let transitions = match compile(&table.list, room).map_err(lack)? {
        Some(tree) => Transitions::Tree(tree),
        None => {
            (room.take(Scanner::index_bytes(&table.list))).map_err(lack)?;
            Transitions::List(Box::new(Scanner::new(table.list)))
        }
    };
    Ok(match neighbourhood.name {
        "hexagonal" => (transitions, Lattice::Hexagonal),
        _ => (transitions, Lattice::Square),
    })
}

/// Refuses transitions that were written for another neighbourhood than the table's `last`. Golly
/// cuts them to its length, or reads past their end.
fn check_one_neighbourhood<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    last: &Neighbourhood,
) -> Result<(), Fault> {
    let mut current = last.name;
    // The line of the first transition that stands under another neighbourhood.
    let mut stray = None;
    for (number, line) in lines {
        let is_variable = || {
            line.get(..3)
                .is_some_and(|word| word.eq_ignore_ascii_case("var"))
        };
        match (setting(line), stray) {
            (Some((key, _)), _) if !key.eq_ignore_ascii_case("neighborhood") => {}
            (Some((_, name)), Some(transition)) if !name.eq_ignore_ascii_case(current) => {
                let cause = format!(
                    "the neighborhood changes to {name}, but the transition on line {transition} \
                     is for {current}; a table has one neighborhood"
                );
                return Err(Fault::new(number, cause));
            }
            (Some((_, name)), _) => current = name,
            (None, None) if !current.eq_ignore_ascii_case(last.name) && !is_variable() => {
                stray = Some(number);
            }
            (None, _) => {}
        }
    }
    Ok(())
}

/// Golly reads a state from these and ignores the rest, so tables end lines with `;` unnoticed.
fn leading_digits(word: &str) -> &str {
    let word = word.strip_prefix('+').unwrap_or(word);
    &word[..word.bytes().take_while(u8::is_ascii_digit).count()]
}

struct Variable {
    /// In the order written, which decides between transitions that overlap. Never empty.
    states: Vec<u8>,
    set: SetId,
}

/// One entry of a transition.
#[derive(Copy, Clone)]
enum Entry {
    State(u8),
    /// A variable that occurs once.
    Any(SetId),
    /// A variable that occurs again, by its place among those.
    Bound(usize),
}

struct Table<'a> {
    neighbourhood: &'static Neighbourhood,
    symmetry: Symmetry,
    variables: AHashMap<&'a str, Variable>,
    list: List,
    definitions: usize,
}

impl<'a> Table<'a> {
    fn read(&mut self, line: &'a str, room: &mut Room) -> Result<(), Cause> {
        let mut words = line
            .split(|c: char| c.is_whitespace() || ",={}".contains(c))
            .filter(|word| !word.is_empty());
        let length = self.neighbourhood.cells.len() + 1;
        let words: Vec<&str> = match words.next() {
            Some(word) if word.eq_ignore_ascii_case("var") => {
                room.take(VARIABLE_BYTES + usize::from(self.list.states))?;
                return Ok(self.define(words)?);
            }
            Some(word) if leading_digits(word).len() >= length => {
                (0..length).map(|i| &word[i..=i]).collect()
            }
            // Golly ignores what follows the last entry, and tables keep remarks there.
            first => first.into_iter().chain(words).take(length).collect(),
        };
        if words.len() < length {
            let (name, found) = (self.neighbourhood.name, words.len());
            return Err(format!("a {name} transition has {length} entries, not {found}").into());
        }
        self.add_transition(&words, room)
    }

    fn state(&self, word: &str) -> Result<u8, String> {
        match leading_digits(word).parse::<u64>() {
            Ok(state) if state < self.list.states.into() => Ok(state as u8),
            Ok(state) => Err(format!("there is no state {state}")),
            Err(_) => Err(format!(
                "\"{}\" is neither a state nor a variable",
                excerpt(word)
            )),
        }
    }

    fn define(&mut self, mut words: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let name = words.next().unwrap_or_default();
        self.definitions += 1;
        if self.definitions > MAX_VARIABLES {
            return Err(format!("the table has over {MAX_VARIABLES} variables"));
        }
        let (mut states, mut seen) = (Vec::new(), StateSet::default());
        for word in words {
            let single;
            let (members, set) = match self.variables.get(word) {
                Some(variable) => (&variable.states[..], variable.set),
                None => {
                    single = [self.state(word)?];
                    (&single[..], SetId::single(single[0]))
                }
            };
            let with = seen.union(self.list.set(set));
            if with != seen {
                states.extend(members.iter().filter(|&&state| !seen.contains(state)));
            }
            seen = with;
        }
        if states.is_empty() {
            return Err("a variable needs states, as in var a={0,1}".into());
        }
        let set = self.list.intern(seen);
        self.variables.insert(name, Variable { states, set });
        Ok(())
    }

    fn add_transition(&mut self, words: &[&str], room: &mut Room) -> Result<(), Cause> {
        let mut bound = words.to_vec();
        bound.retain(|word| {
            self.variables.contains_key(word) && words.iter().filter(|w| *w == word).count() > 1
        });
        bound.sort_unstable();
        bound.dedup();
        let entries = words.iter().map(|word| {
            Ok(
                match (bound.binary_search(word), self.variables.get(word)) {
                    (Ok(place), _) => Entry::Bound(place),
                    (_, Some(Variable { states, .. })) if states.len() == 1 => {
                        Entry::State(states[0])
                    }
                    (_, Some(variable)) => Entry::Any(variable.set),
                    (_, None) => Entry::State(self.state(word)?),
                },
            )
        });
        let entries: Vec<Entry> = entries.collect::<Result<_, String>>()?;
        let (output, inputs) = (entries[words.len() - 1], &entries[..words.len() - 1]);

        // Under a symmetry two bindings can match the same cells, so the order is Golly's: the
        // variable whose name sorts first changes fastest.
        let choices: Vec<&[u8]> = (bound.iter())
            .map(|name| &self.variables[name].states[..])
            .collect();
        let mut chosen = vec![0; bound.len()];
        loop {
            let value = |place: usize| choices[place][chosen[place]];
            let output = match output {
                Entry::State(state) => state,
                Entry::Bound(place) => value(place),
                Entry::Any(_) => return Err("the output variable is not among the inputs".into()),
            };
            let sets = inputs.iter().map(|entry| match *entry {
                Entry::State(state) => SetId::single(state),
                Entry::Any(set) => set,
                Entry::Bound(place) => SetId::single(value(place)),
            });
            let sets: Vec<SetId> = sets.collect();
            match &self.symmetry {
                Symmetry::Permute => {
                    room.take(size_of::<Transition>())?;
                    self.list.push(sets.into_iter(), true, output)?;
                }
                Symmetry::Images(images) => {
                    room.take(images.len() * size_of::<Transition>())?;
                    for image in images {
                        self.list
                            .push(image.iter().map(|&i| sets[i]), false, output)?;
                    }
                }
            }
            let Some(place) = (0..chosen.len()).find(|&i| chosen[i] + 1 < choices[i].len()) else {
                return Ok(());
            };
            chosen[..place].fill(0);
            chosen[place] += 1;
        }
    }
}
