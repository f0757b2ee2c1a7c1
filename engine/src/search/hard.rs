//! The soups that need a universe: those that grow or spread far, and all of most rule families.

use num_traits::ToPrimitive;

use super::growth;
use super::settle::MAX_POPULATION;
use crate::objects::Cell;
use crate::{
    Behaviour, Budget, CensusEntry, Config, Control, Error, Growth, IdentifyOptions, Identity,
    Point, Rule, Snapshot, Universe,
};

/// What one soup may use. It is fixed, so that no setting can change a census.
pub(super) const MEMORY: u64 = 56 << 20;
/// Catagolue's names for a soup with no known end.
pub(super) const EXPLOSIVE: &str = "zz_EXPLOSIVE";
const LINEAR: &str = "zz_LINEAR";
const PATHOLOGICAL: &str = "PATHOLOGICAL";
/// The cells that a soup may add in a generation, on top of [`MAX_POPULATION`].
const MAX_RATE: u64 = 16;
const FIRST_REACH: u64 = 1024;
/// A soup that still looks quadratic here is not just spreading out at its start.
const LATE: u64 = 4096;

pub(super) enum Fate {
    /// The objects, and the generation at which the soup settles unless it grows.
    Counted(Vec<CensusEntry>, Option<u64>),
    Unsettled(&'static str),
}

/// Follows a soup for up to `limit` generations. It is `tame` if the field has seen that it does
/// not explode.
pub(super) fn follow(
    rule: &Rule,
    soup: &[Cell],
    limit: u64,
    tame: bool,
    config: &Config,
    control: &Control,
) -> Result<Fate, Error> {
    let config = Config::default()
        .budget(&Budget::new(MEMORY))
        .threads(1)
        .kernel(config.chosen_kernel());
    let follow = || {
        let empty = Snapshot::empty(rule.clone(), &config)?;
        let start = empty.with_cells_under(&Point::default(), soup.iter().copied(), control)?;
        in_stages(Universe::at(start, &config), limit, tame, control)
    };
    match follow() {
        Err(Error::OutOfMemory { .. } | Error::TooLarge { .. }) => Ok(Fate::Unsettled(EXPLOSIVE)),
        fate => fate,
    }
}

/// Identifying takes long on what explodes, so a scout runs ahead of each attempt.
fn in_stages(
    mut scout: Universe,
    limit: u64,
    tame: bool,
    control: &Control,
) -> Result<Fate, Error> {
    let start = scout.snapshot_under(control)?;
    let (mut scouted, mut reach) = if tame {
        (limit, limit)
    } else {
        (0, FIRST_REACH.min(limit))
    };
    loop {
        while scouted < reach {
            let stride = (scouted / 2).max(16);
            scout.advance_with(&stride.into(), control)?;
            scouted += stride;
            let most = u64::from(MAX_POPULATION) + MAX_RATE * scouted;
            if *scout.snapshot_under(control)?.population() > most.into() {
                return Ok(Fate::Unsettled(EXPLOSIVE));
            }
        }
        let options = IdentifyOptions {
            config: scout.config().clone(),
            max_generations: reach.into(),
            ..IdentifyOptions::default()
        };
        let identity = start.identify_soup(&options, control)?;
        if !identity.sources.is_empty() {
            return growing(&start, &identity, &options, control);
        }
        let code = match identity.behaviour {
            Behaviour::Growing(Growth::Quadratic) if reach >= LATE => {
                return Ok(Fate::Unsettled(EXPLOSIVE));
            }
            Behaviour::Growing(Growth::Linear) => LINEAR,
            Behaviour::Growing(_) | Behaviour::Unknown => PATHOLOGICAL,
            _ => return Ok(settled(identity)),
        };
        if reach == limit {
            return Ok(Fate::Unsettled(code));
        }
        reach = limit.min(4 * reach);
    }
}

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
        // If it changes once the streams are gone, it was busy with one of them.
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
