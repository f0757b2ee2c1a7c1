//! Following a pattern until it shows what it does.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::census::describe;
use super::cycle::{Cycle, unbounded_axes};
use super::ending::Ending;
use super::fingerprint::fingerprint;
use super::growth::History;
use super::identity::{Behaviour, Growth, Identity};
use super::orbit::corner;
use super::rhythm::Rhythm;
use super::search::MAX_SEARCHED_PERIOD;
use super::skeleton::Skeleton;
use super::sources::sources;
use super::timeline::{Moment, Timeline};
use super::vitals::measure;
use crate::{Config, Control, Error, Point, Snapshot, Universe};

const DEFAULT_MAX_GENERATIONS: u64 = 1 << 20;
/// No pattern is followed further than this, so that times and distances fit in 64 bits.
const MAX_FOLLOWED_GENERATIONS: u64 = 1 << 60;
/// The longest period that can be given. It has to be factored.
const MAX_GIVEN_PERIOD: u64 = 1 << 48;
const FIRST_ROUND: u64 = 64;
/// Most small patterns have ended by this time, and are spared the search for a rhythm.
const FIRST_RHYTHM: u64 = 512;
/// Populations recorded in a round that is not searched.
const SAMPLES_PER_ROUND: u64 = 16;
/// A pattern of more cells than this is not taken apart in search of ships while its population
/// changes by a tenth in a round.
const MANY_CELLS: u32 = 1 << 16;

/// A growing pattern with more distinct nodes than this is called growing at once. Such growth is
/// chaotic, and each further round would cost four or eight times the last.
fn chaotic_nodes(growth: Growth) -> usize {
    match growth {
        Growth::Linear => 1 << 13,
        Growth::Quadratic => 1 << 11,
    }
}

/// How far [`Snapshot::identify`] looks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IdentifyOptions {
    /// For the universe in which the pattern is run. With the snapshot's own
    /// [`config`](Snapshot::config), nothing is copied and memoized results are shared.
    pub config: Config,
    /// A behaviour that starts later than this many generations from now, or has a longer period,
    /// is [`Behaviour::Unknown`]. The default is 2^20, and more than 2^60 counts as 2^60.
    pub max_generations: BigUint,
    /// Do not search, but test with one jump whether the pattern is back after this many
    /// generations (1 to 2^48). If so the answer has the smallest period; if not it is unknown.
    pub period: Option<BigUint>,
}

impl Default for IdentifyOptions {
    fn default() -> Self {
        IdentifyOptions {
            config: Config::default(),
            max_generations: DEFAULT_MAX_GENERATIONS.into(),
            period: None,
        }
    }
}

impl Snapshot {
    /// Says what the pattern is or becomes.
    ///
    /// ```
    /// # use hashlife_engine::*;
    /// let mut universe = Universe::new(Rule::life(), &Config::default())?;
    /// let r_pentomino = [(1, 0, 1), (2, 0, 1), (0, 1, 1), (1, 1, 1), (1, 2, 1)];
    /// universe.set_cells(&Point::default(), r_pentomino)?;
    /// let identity = universe.snapshot().identify(&Default::default(), &Control::default())?;
    /// assert_eq!(identity.to_string(), "settles at generation 1103 with 116 cells");
    /// assert_eq!((identity.census[0].count, identity.census[0].name), (8, Some("block")));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn identify(
        &self,
        options: &IdentifyOptions,
        control: &Control,
    ) -> Result<Identity, Error> {
        control.scope(|| self.identity(options, control))
    }

    fn identity(&self, options: &IdentifyOptions, control: &Control) -> Result<Identity, Error> {
        let given = options.period.as_ref().map(|period| {
            let too_large = Error::TooLarge {
                what: "the period",
                limit: MAX_GIVEN_PERIOD,
            };
            period
                .to_u64()
                .filter(|&period| period <= MAX_GIVEN_PERIOD)
                .ok_or(too_large)
        });
        let given = given.transpose()?;
        let mut universe = Universe::from_snapshot(self, &options.config)?;
        let start = Moment {
            time: 0,
            cells: universe.snapshot(),
        };
        let mut timeline = Timeline {
            universe: &mut universe,
            control,
        };
        let outcome = match given {
            Some(0) => Outcome::Open(Behaviour::Unknown, start),
            Some(period) => match timeline.prove(&start, period)? {
                Some(cycle) => Outcome::Ends(Ending::whole(start.clone(), cycle), start),
                None => Outcome::Open(Behaviour::Unknown, start),
            },
            None => follow(
                &mut timeline,
                start,
                &options.max_generations,
                Patience::Estimate,
            )?,
        };
        match outcome {
            Outcome::Open(behaviour, last) => Ok(bare(behaviour, &last)),
            Outcome::Ends(ending, first) => report(&mut timeline, &ending, &first),
            Outcome::Streams(skeleton, _) => report_sources(&mut timeline, &skeleton),
        }
    }
}

pub(super) enum Outcome {
    /// An ending, and its first moment.
    Ends(Ending, Moment),
    /// Growth for ever, and the moment at which that was first suspected.
    Streams(Box<Skeleton>, Moment),
    /// No ending by the moment given.
    Open(Behaviour, Moment),
}

/// What to do about a pattern that grows chaotically.
#[derive(PartialEq)]
pub(super) enum Patience {
    Estimate,
    FollowToTheLimit,
}

pub(super) fn follow(
    timeline: &mut Timeline,
    start: Moment,
    limit: &BigUint,
    patience: Patience,
) -> Result<Outcome, Error> {
    if start.cells.is_empty() {
        return Ok(Outcome::Ends(
            Ending::whole(start.clone(), Cycle::STILL),
            start,
        ));
    }
    let limit = limit
        .to_u64()
        .unwrap_or(u64::MAX)
        .min(MAX_FOLLOWED_GENERATIONS);
    let can_grow = unbounded_axes(start.cells.rule()) != (false, false);
    let mut history = History::default();
    let mut trail = vec![start.clone()];
    let mut now = start;
    let ending = loop {
        let growth = history.estimate().filter(|_| can_grow);
        let is_last = now.time == limit;
        if let Some(skeleton) = skeleton(timeline, &trail, growth, is_last)? {
            if !skeleton.graph.edges.is_empty() {
                return Ok(Outcome::Streams(Box::new(skeleton), now));
            }
            if let Some(ending) = Ending::of_nodes(timeline, &skeleton)? {
                trail.push(skeleton.now);
                break ending;
            }
        }
        if let Some(growth) = growth
            && patience == Patience::Estimate
            && (is_last
                || history.has_tripled() && fingerprint(&now.cells).nodes > chaotic_nodes(growth))
        {
            return Ok(Outcome::Open(Behaviour::Growing(growth), now));
        }
        // The last round looks past the limit, for a cycle that has started by then.
        let length = if is_last {
            limit
        } else {
            now.time.max(FIRST_ROUND).min(limit - now.time)
        };
        let mut next = now.clone();
        if is_last || !(can_grow && history.rises()) {
            if now.time > 0
                && (is_last || !is_large_and_changing(&trail))
                && let Some(ending) = Ending::with_ships(timeline, &now)?
            {
                break ending;
            }
            let window = length.min(MAX_SEARCHED_PERIOD);
            let searched = timeline.search(&now, window, |moment| history.record(moment))?;
            next = searched.moment;
            if let Some(cycle) = searched.cycle {
                trail.push(next.clone());
                break Ending::whole(next, cycle);
            }
        }
        if is_last {
            return Ok(Outcome::Open(Behaviour::Unknown, now));
        }
        let end = now.time + length;
        while next.time < end {
            let stride = (now.time / SAMPLES_PER_ROUND).max(1);
            next = timeline.after(&next, (stride - next.time % stride).min(end - next.time))?;
            history.record(&next);
        }
        trail.push(next.clone());
        now = next;
    };
    let first = ending.first_moment(timeline, &trail)?;
    Ok(if first.time <= limit {
        Outcome::Ends(ending, first)
    } else {
        Outcome::Open(Behaviour::Unknown, now)
    })
}

/// Tries to prove that the last moment of `trail` is a gun, a puffer, a rake or escaping ships.
fn skeleton(
    timeline: &mut Timeline,
    trail: &[Moment],
    growth: Option<Growth>,
    is_last: bool,
) -> Result<Option<Skeleton>, Error> {
    let [start, .., now] = trail else {
        return Ok(None);
    };
    let is_hopeless = match growth {
        Some(growth) => growth != Growth::Linear,
        None => is_large_and_changing(trail),
    };
    if is_hopeless || now.cells.rule().grid().is_some() || now.time < FIRST_RHYTHM && !is_last {
        return Ok(None);
    }
    // Most attempts fail, so each gets a share of the time spent so far.
    let window = if is_last { now.time } else { now.time / 2 };
    match Rhythm::find(timeline, now, window.min(MAX_SEARCHED_PERIOD))? {
        Some(rhythm) => Skeleton::prove(timeline, &rhythm, corner(&start.cells)),
        None => Ok(None),
    }
}

fn is_large_and_changing(trail: &[Moment]) -> bool {
    let [.., before, now] = trail else {
        return false;
    };
    let (before, now) = (before.cells.population(), now.cells.population());
    *now > MANY_CELLS.into() && before.max(now) * 10u8 > before.min(now) * 11u8
}

fn bare(behaviour: Behaviour, moment: &Moment) -> Identity {
    Identity {
        behaviour,
        generation: moment.cells.generation().clone(),
        population: moment.cells.population().clone(),
        period: None,
        displacement: None,
        apgcode: None,
        census: Vec::new(),
        sources: Vec::new(),
        vitals: None,
        lap: None,
    }
}

fn report_sources(timeline: &mut Timeline, skeleton: &Skeleton) -> Result<Identity, Error> {
    let sources = sources(timeline, skeleton)?;
    let only = sources.first().filter(|_| sources.len() == 1);
    Ok(Identity {
        period: only.map(|source| source.period.clone()),
        displacement: only.map(|source| source.displacement.clone()),
        lap: Some(skeleton.graph.period),
        sources,
        ..bare(Behaviour::Growing(Growth::Linear), &skeleton.now)
    })
}

fn report(timeline: &mut Timeline, ending: &Ending, first: &Moment) -> Result<Identity, Error> {
    let Cycle { period, shift } = ending.cycle;
    let behaviour = match period {
        _ if first.cells.is_empty() => return Ok(bare(Behaviour::Extinct, first)),
        _ if !ending.ships.is_empty() => Behaviour::Settles,
        _ if ending.cycle.moves() => Behaviour::Spaceship,
        1 => Behaviour::StillLife,
        _ => Behaviour::Oscillator,
    };
    let (apgcode, census) = describe(timeline, ending)?;
    Ok(Identity {
        period: (!ending.core.cells.is_empty()).then(|| period.into()),
        displacement: (behaviour == Behaviour::Spaceship).then(|| Point::new(shift.0, shift.1)),
        apgcode,
        census,
        vitals: match behaviour {
            Behaviour::Oscillator | Behaviour::Spaceship => measure(timeline, first, ending.cycle)?,
            _ => None,
        },
        ..bare(behaviour, first)
    })
}
