//! One thread's share of a search.

use std::fmt::Write;

use super::census::KEPT_SOUPS;
use super::hard::{self, Fate};
use super::settle::{Settler, Stop};
use super::shapes::{self, NEVER_FAILS};
use super::trend::{EXPLOSIVE, PATHOLOGICAL};
use super::{Census, Find, LongLived, Search, Soup};
use crate::field::Field;
use crate::objects::Cell;
use crate::{CensusEntry, Control, Error};

#[derive(Clone, Default)]
struct Tally {
    count: u64,
    samples: Vec<u64>,
}

/// Counts soups, which must come in rising order.
pub(super) struct Worker<'a> {
    search: &'a Search,
    control: &'a Control,
    /// `None` if the field cannot run the rule.
    settler: Option<Settler>,
    /// The census of no soups.
    empty: &'a Census,
    /// The soups since the last report, less `tallies` and `candidates`.
    part: Census,
    /// The objects that the field's soups have left, indexed like the names in the settler's
    /// catalogue.
    tallies: Vec<Tally>,
    /// Soups that may be among the longest-lived, each with a generation by which it has settled.
    candidates: Vec<LongLived>,
    /// What a soup must reach to be a candidate.
    pub lifespan_to_beat: u64,
    /// The id of the soup in hand, which is the seed and its number, and its cells.
    id: String,
    soup: Vec<Cell>,
}

impl<'a> Worker<'a> {
    /// The most memory that a worker takes.
    pub fn bytes(search: &Search) -> u64 {
        let planes = (search.rule.states() - 1).ilog2() as usize + 1;
        Field::bytes(planes) + shapes::MAX_BYTES + hard::MEMORY
    }

    pub fn new(search: &'a Search, empty: &'a Census, control: &'a Control) -> Worker<'a> {
        let mut settler = Settler::new(&search.rule, search.config.chosen_kernel());
        if let (Some(settler), Some(budget)) = (&mut settler, search.ships_within) {
            settler.cut_off = budget as i64;
        }
        Worker {
            search,
            control,
            settler,
            empty,
            part: empty.clone(),
            tallies: Vec::new(),
            candidates: Vec::new(),
            lifespan_to_beat: 0,
            id: search.seed.clone(),
            soup: Vec::new(),
        }
    }

    /// Counts the seed's soup of this number, or else the user's `own`.
    pub fn count(&mut self, number: u64, own: Option<Soup>) -> Result<(), Error> {
        self.control.check()?;
        if let (Some(kept), Some(soup)) = (&mut self.part.own_soups, own) {
            kept.insert(number, soup);
        }
        self.make_soup(number);
        let limit = self.search.limit();
        let settled = (self.settler.as_mut()).map_or(Err(Stop::Hard), |settler| {
            settler.settle(&self.soup, limit as i64, self.control)
        });
        match settled {
            Ok(bound) => self.count_ending(number, bound as u64),
            Err(Stop::Cancelled) => return Err(Error::Cancelled),
            Err(_) if self.search.ships_within.is_some() => self.count_ships(number)?,
            Err(Stop::Explodes) => {
                let settler = self.settler.as_mut().expect("it has run the soup");
                let code = match settler.trend(&self.soup) {
                    // However slowly it spreads, it is past the most cells that a soup may have.
                    PATHOLOGICAL => EXPLOSIVE,
                    code => code,
                };
                self.count_fate(number, Fate::Unsettled(code));
            }
            Err(Stop::Hard) => {
                let Search { rule, config, .. } = self.search;
                let tame = self.settler.is_some();
                let fate = hard::follow(rule, &self.soup, limit, tame, config, self.control)?;
                self.count_fate(number, fate);
            }
        }
        match self.part.ranges.last_mut() {
            Some(last) if last.end == number => last.end += 1,
            _ => self.part.ranges.push(number..number + 1),
        }
        Ok(())
    }

    /// Whether a report is needed to keep the memory in bounds.
    pub fn is_full(&self) -> bool {
        (self.settler.as_ref()).is_some_and(|settler| settler.shapes.is_full())
    }

    /// The census of the soups since the last report.
    pub fn report(&mut self) -> Census {
        self.rank_candidates();
        if let Some(Settler { shapes, .. }) = &mut self.settler {
            for (tally, name) in self.tallies.iter_mut().zip(shapes.catalogue.names()) {
                if tally.count > 0 {
                    let Tally { count, samples } = std::mem::take(tally);
                    self.part.add(&Find {
                        apgcode: name.apgcode.clone(),
                        name: name.common.map(str::to_owned),
                        count,
                        samples,
                    });
                }
            }
            if shapes.is_full() {
                shapes.clear();
            }
        }
        self.part.forget_unlisted_soups();
        std::mem::replace(&mut self.part, self.empty.clone())
    }

    fn make_soup(&mut self, number: u64) {
        if let Some(kept) = &self.part.own_soups {
            return kept[&number].fill(&mut self.soup);
        }
        self.id.truncate(self.search.seed.len());
        write!(self.id, "{number}").expect("a string takes any text");
        self.search.symmetry.fill(&self.id, &mut self.soup);
    }

    fn count_ending(&mut self, soup: u64, generations: u64) {
        let settler = self.settler.as_mut().expect("it has settled a soup");
        let names_in = |object| (settler.shapes.catalogue.names_in(object)).expect(NEVER_FAILS);
        for &name in settler.ending.iter().flat_map(names_in) {
            if name >= self.tallies.len() {
                self.tallies.resize(name + 1, Tally::default());
            }
            let tally = &mut self.tallies[name];
            tally.count += 1;
            if tally.samples.len() < KEPT_SOUPS && tally.samples.last() != Some(&soup) {
                tally.samples.push(soup);
            }
        }
        if generations >= self.lifespan_to_beat {
            self.candidates.push(LongLived { soup, generations });
        }
    }

    /// Counts a soup that the field has not seen to its end within the budget for ships.
    fn count_ships(&mut self, soup: u64) -> Result<(), Error> {
        let on_field = self.settler.as_mut().and_then(|settler| {
            let ships = settler.escaped_ships()?;
            Some((Fate::Unsettled(settler.trend(&self.soup)), ships))
        });
        let Search { rule, config, .. } = self.search;
        let (fate, ships) = match on_field {
            Some(outcome) => outcome,
            None => {
                hard::follow_ships(rule, &self.soup, self.search.limit(), config, self.control)?
            }
        };
        self.count_fate(soup, fate);
        self.count_objects(soup, ships);
        Ok(())
    }

    fn count_fate(&mut self, soup: u64, fate: Fate) {
        match fate {
            Fate::Unsettled(code) => {
                self.add(soup, code, None, 1);
                if self.search.ships_within.is_none() {
                    self.part.unsettled.push(soup);
                }
            }
            Fate::Counted(objects, since) => {
                self.count_objects(soup, objects);
                if let Some(generations) = since {
                    self.part.rank(LongLived { soup, generations });
                }
            }
        }
    }

    fn count_objects(&mut self, soup: u64, objects: Vec<CensusEntry>) {
        for object in objects {
            self.add(soup, &object.apgcode, object.name, object.count);
        }
    }

    fn add(&mut self, soup: u64, apgcode: &str, name: Option<&str>, count: u64) {
        self.part.add(&Find {
            apgcode: apgcode.to_owned(),
            name: name.map(str::to_owned),
            count,
            samples: vec![soup],
        });
    }

    /// An exact lifespan costs a few more runs of the soup, so it is found only where the bound
    /// leaves the soup a chance.
    fn rank_candidates(&mut self) {
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.sort_by_key(|soup| std::cmp::Reverse(soup.generations));
        for LongLived { soup, generations } in candidates {
            let mut floor = self.lifespan_to_beat;
            if let Some(last) = self.part.longest.get(KEPT_SOUPS - 1) {
                // Of two soups that last equally long, the earlier is listed.
                floor = floor.max(last.generations + u64::from(last.soup < soup));
            }
            if generations < floor {
                continue;
            }
            self.make_soup(soup);
            let settler = self.settler.as_mut().expect("it has settled this soup");
            if let Some(generations) = settler.lifespan(&self.soup, floor as i64) {
                let generations = generations as u64;
                self.part.rank(LongLived { soup, generations });
            }
        }
    }
}
