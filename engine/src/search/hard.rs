//! The soups that need a universe: those that grow or spread far, and all of most rule families.
//!
//! [`Snapshot::identify_soup`] proves how a soup ends, but takes long on one that explodes. So a
//! *scout*, a universe that only advances and counts its cells, runs ahead of it.

use num_traits::ToPrimitive;

use super::escapes::{self, Ship};
use super::growth;
use super::settle::MAX_POPULATION;
use super::trend::{self, EXPLOSIVE, LINEAR, PATHOLOGICAL, QUADRATIC};
use crate::analysis::list;
use crate::objects::{Cell, reach};
use crate::{
    Behaviour, Budget, CensusEntry, Config, Control, Error, Growth, IdentifyOptions, Identity,
    Point, Rule, Snapshot, Universe,
};

/// What one soup may use. It is fixed, so that no setting can change a census.
pub(super) const MEMORY: u64 = 56 << 20;
/// A soup is taken to explode if it has more cells than [`MAX_POPULATION`], and this many for each
/// generation. That leaves room for the output of guns and puffers.
const MAX_RATE: u64 = 16;
/// A group is not taken for a ship if its scout ever counts more cells than this.
const MAX_SHIP_CELLS: u64 = 1024;
/// The fewest generations between a scout's counts. More would let an explosion grow further before
/// it is noticed.
const SCOUT_STRIDE: u64 = 16;
/// The generations of the first attempt to identify a soup that may explode. Each later attempt has
/// four times as many.
const FIRST_HORIZON: u64 = 1024;
/// A soup that still looks quadratic here is not just spreading out at its start.
const LATE: u64 = 4096;

pub(super) enum Fate {
    /// The objects, and the generation at which the soup settles unless it grows.
    Counted(Vec<CensusEntry>, Option<u64>),
    /// No end was proved. It counts once under this code, which is one of those in [`trend`].
    Unsettled(&'static str),
}

/// Follows a soup for up to `limit` generations. It is `tame` if the field has seen that it does
/// not explode, and then it needs no scout.
pub(super) fn follow(
    rule: &Rule,
    soup: &[Cell],
    limit: u64,
    tame: bool,
    config: &Config,
    control: &Control,
) -> Result<Fate, Error> {
    let fate = universe_of(rule, soup, config, control)
        .and_then(|scout| in_stages(scout, limit, tame, control));
    Ok(if_it_fits(fate)?.unwrap_or(Fate::Unsettled(EXPLOSIVE)))
}

/// Runs a soup for `budget` generations, or until it has too many cells. If it is not over by then,
/// gives its leading ships as well.
pub(super) fn follow_ships(
    rule: &Rule,
    soup: &[Cell],
    budget: u64,
    config: &Config,
    control: &Control,
) -> Result<(Fate, Vec<CensusEntry>), Error> {
    let outcome = universe_of(rule, soup, config, control)
        .and_then(|universe| within_budget(universe, budget, control));
    Ok(if_it_fits(outcome)?.unwrap_or((Fate::Unsettled(EXPLOSIVE), Vec::new())))
}

/// `None` if the soup has outgrown its [`MEMORY`] or another limit, which is no error of the search.
fn if_it_fits<T>(outcome: Result<T, Error>) -> Result<Option<T>, Error> {
    match outcome {
        Err(Error::OutOfMemory { .. } | Error::TooLarge { .. }) => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn within_budget(
    mut universe: Universe,
    budget: u64,
    control: &Control,
) -> Result<(Fate, Vec<CensusEntry>), Error> {
    let start = universe.snapshot_under(control)?;
    let mut time = 0;
    let mut halfway = start.clone();
    let mut now = start.clone();
    // Each stop is at twice the time of the one before, and the last is at the budget.
    for stop in (0..=budget.max(1).ilog2()).rev().map(|back| budget >> back) {
        universe.advance_with(&(stop - time).into(), control)?;
        time = stop;
        halfway = now;
        now = universe.snapshot_under(control)?;
        if *now.population() > (MAX_POPULATION / 4).into() {
            break;
        }
    }
    let population = |cells: &Snapshot| cells.population().to_u64().unwrap_or(u64::MAX);
    let code = trend::of_spreading(population(&halfway), population(&now));
    if code == PATHOLOGICAL {
        let identity = start.identify_soup(&options(universe.config(), time), control)?;
        if !matches!(
            identity.behaviour,
            Behaviour::Growing(_) | Behaviour::Unknown
        ) {
            return Ok((settled(identity), Vec::new()));
        }
    }
    Ok((Fate::Unsettled(code), leading_ships(&now, control)?))
}

fn leading_ships(now: &Snapshot, control: &Control) -> Result<Vec<CensusEntry>, Error> {
    let origin = Point::default();
    let Some(listed) = list(now, &origin, control)? else {
        return Ok(Vec::new());
    };
    let empty = now.cleared().with_generation(now.generation().clone());
    let options = options(now.config(), escapes::MAX_PERIOD);
    escapes::leading_ships(&listed.cells, reach(now.rule()), |group| {
        let alone = empty.with_cells_under(&origin, group.iter().copied(), control)?;
        let mut scout = Universe::from_snapshot_under(&alone, alone.config(), control)?;
        for _ in 0..escapes::MAX_PERIOD / SCOUT_STRIDE {
            scout.advance_with(&SCOUT_STRIDE.into(), control)?;
            if *scout.snapshot_under(control)?.population() > MAX_SHIP_CELLS.into() {
                return Ok(None);
            }
        }
        let identity = alone.identify_soup(&options, control)?;
        let is_ship = identity.behaviour == Behaviour::Spaceship
            && identity.since() == Some(now.generation());
        let by = identity.displacement.as_ref().filter(|_| is_ship);
        let shift = by.and_then(|by| by.x.to_i64().zip(by.y.to_i64()));
        Ok(shift.map(|shift| Ship {
            shift,
            objects: identity.census,
        }))
    })
}

/// A soup in a universe with a memory of its own.
fn universe_of(
    rule: &Rule,
    soup: &[Cell],
    config: &Config,
    control: &Control,
) -> Result<Universe, Error> {
    let config = Config::default()
        .budget(&Budget::new(MEMORY))
        .threads(1)
        .kernel(config.chosen_kernel());
    let empty = Snapshot::empty(rule.clone(), &config)?;
    let start = empty.with_cells_under(&Point::default(), soup.iter().copied(), control)?;
    Ok(Universe::at(start, &config))
}

fn options(config: &Config, generations: u64) -> IdentifyOptions {
    IdentifyOptions {
        config: config.clone(),
        max_generations: generations.into(),
        ..IdentifyOptions::default()
    }
}

/// Tries to identify the soup within ever more generations, up to `limit`. Each attempt goes no
/// further than the scout has.
fn in_stages(
    mut scout: Universe,
    limit: u64,
    tame: bool,
    control: &Control,
) -> Result<Fate, Error> {
    let start = scout.snapshot_under(control)?;
    let mut scouted = if tame { limit } else { 0 };
    let mut horizon = if tame {
        limit
    } else {
        FIRST_HORIZON.min(limit)
    };
    let mut has_guessed = false;
    loop {
        while scouted < horizon {
            let stride = (scouted / 2).max(SCOUT_STRIDE);
            scout.advance_with(&stride.into(), control)?;
            scouted += stride;
            let most = u64::from(MAX_POPULATION) + MAX_RATE * scouted;
            if *scout.snapshot_under(control)?.population() > most.into() {
                return Ok(Fate::Unsettled(EXPLOSIVE));
            }
        }
        if horizon >= trend::FIRST_GUESS && !has_guessed {
            has_guessed = true;
            if let Some(code) = trend::guess(&start, limit, control)? {
                return Ok(Fate::Unsettled(code));
            }
        }
        let options = options(scout.config(), horizon);
        let identity = start.identify_soup(&options, control)?;
        if !identity.sources.is_empty() {
            return growing(&start, &identity, &options, control);
        }
        let code = match identity.behaviour {
            Behaviour::Growing(Growth::Quadratic) if horizon >= LATE => {
                return Ok(Fate::Unsettled(QUADRATIC));
            }
            Behaviour::Growing(Growth::Linear) => LINEAR,
            Behaviour::Growing(_) | Behaviour::Unknown => PATHOLOGICAL,
            _ => return Ok(settled(identity)),
        };
        if horizon == limit {
            return Ok(Fate::Unsettled(code));
        }
        horizon = limit.min(4 * horizon);
    }
}

/// The fate of a soup that is proved to have guns, puffers or rakes.
fn growing(
    start: &Snapshot,
    identity: &Identity,
    options: &IdentifyOptions,
    control: &Control,
) -> Result<Fate, Error> {
    let Some(lap) = identity.lap.filter(|&lap| lap <= growth::MAX_LAP) else {
        return Ok(Fate::Unsettled(LINEAR));
    };
    let parts = growth::parts(start, identity, lap, control)?;
    let mut objects = Vec::new();
    for (source, span) in &parts.sources {
        let Some(apgcode) = growth::code(source, *span, lap, control)? else {
            return Ok(Fate::Unsettled(LINEAR));
        };
        objects.push(CensusEntry {
            apgcode,
            name: None,
            count: 1,
        });
    }
    if let Some(ash) = parts.ash {
        let rest = ash.identify_soup(options, control)?;
        // Ash that changes once the streams are gone was reacting with one, and is not counted.
        if rest.since() == Some(&identity.generation) {
            objects.extend(rest.census);
        }
    }
    Ok(Fate::Counted(objects, None))
}

fn settled(identity: Identity) -> Fate {
    if identity.census.is_empty() && identity.behaviour != Behaviour::Extinct {
        return Fate::Unsettled(PATHOLOGICAL);
    }
    Fate::Counted(identity.census, identity.generation.to_u64())
}
