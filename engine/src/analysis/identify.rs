//! [`Snapshot::identify`]: following a pattern, and reporting what was found.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::census::{Count, describe, locate};
use super::ending::Ending;
use super::follow::{Outcome, Purpose, follow};
use super::identity::{Behaviour, Growth, Identity};
use super::skeleton::Skeleton;
use super::sources::{Ends, ends};
use super::timeline::{Moment, Timeline};
use super::vitals::measure;
use crate::{Config, Control, Error, Snapshot, Universe};

const DEFAULT_MAX_GENERATIONS: u64 = 1 << 20;
/// The longest period that can be given. It has to be factored.
const MAX_GIVEN_PERIOD: u64 = 1 << 48;

/// How far [`Snapshot::identify`] looks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IdentifyOptions {
    /// For the universe in which the pattern is run. With the snapshot's own
    /// [`config`](Snapshot::config), nothing is copied and memoized results are shared.
    pub config: Config,
    /// A behaviour that starts later than this many generations from now, or in which an object has
    /// a longer period, is [`Behaviour::Unknown`]. The default is 2^20, and more than 2^60 counts as
    /// 2^60. Unless it is below the default, an estimate of growth looks further where that is cheap.
    pub max_generations: BigUint,
    /// Do not search, but test with one jump whether the pattern is back after this many
    /// generations (1 to 2^48). If so the answer has the smallest period; if not it is unknown.
    pub period: Option<BigUint>,
    /// Whether to give the apgcode, the census and the vitals of what repeats, as is the default.
    /// For a large pattern they take most of the time.
    pub details: bool,
    /// Whether to give [`Identity::objects`]. The default is not to.
    pub objects: bool,
}

impl Default for IdentifyOptions {
    fn default() -> Self {
        IdentifyOptions {
            config: Config::default(),
            max_generations: DEFAULT_MAX_GENERATIONS.into(),
            period: None,
            details: true,
            objects: false,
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
        let looks_ahead = options.max_generations >= DEFAULT_MAX_GENERATIONS.into();
        self.identity(options, Purpose::Identify { looks_ahead }, control)
    }

    /// As [`identify`](Self::identify), for a soup of a search: see [`Purpose::Search`].
    pub(crate) fn identify_soup(
        &self,
        options: &IdentifyOptions,
        control: &Control,
    ) -> Result<Identity, Error> {
        self.identity(options, Purpose::Search, control)
    }

    fn identity(
        &self,
        options: &IdentifyOptions,
        purpose: Purpose,
        control: &Control,
    ) -> Result<Identity, Error> {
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
        let mut universe = Universe::from_snapshot_under(self, &options.config, control)?;
        let start = Moment {
            time: 0,
            cells: universe.snapshot_under(control)?,
        };
        let mut timeline = Timeline::new(&mut universe, &start.cells, control);
        let outcome = match given {
            Some(0) => Outcome::Open(Behaviour::Unknown, start),
            Some(period) => match timeline.prove(&start, period)? {
                Some(cycle) => Outcome::Ends(Box::new(Ending::whole(start.clone(), cycle)), start),
                None => Outcome::Open(Behaviour::Unknown, start),
            },
            None => follow(&mut timeline, start, &options.max_generations, purpose)?,
        };
        match outcome {
            Outcome::Open(behaviour, last) => Ok(bare(behaviour, &last)),
            Outcome::Ends(ending, first) => report(&mut timeline, &ending, &first, options),
            Outcome::Streams(skeleton, _) => report_sources(&mut timeline, &skeleton),
        }
    }
}

/// An identity with only its behaviour, generation and population.
fn bare(behaviour: Behaviour, moment: &Moment) -> Identity {
    Identity {
        behaviour,
        generation: moment.cells.generation().clone(),
        already: false,
        population: moment.cells.population().clone(),
        period: None,
        displacement: None,
        apgcode: None,
        census: Vec::new(),
        objects: None,
        unsplit: 0,
        sources: Vec::new(),
        sinks: Vec::new(),
        vitals: None,
        lap: None,
    }
}

fn report_sources(timeline: &mut Timeline, skeleton: &Skeleton) -> Result<Identity, Error> {
    let Ends {
        sources,
        sinks,
        unsplit,
    } = ends(timeline, skeleton)?;
    let only = sources.first().filter(|_| sources.len() == 1);
    Ok(Identity {
        period: only.map(|source| source.period.clone()),
        displacement: only.map(|source| source.displacement.clone()),
        lap: Some(skeleton.graph.period),
        sources,
        sinks,
        unsplit,
        ..bare(Behaviour::Growing(Growth::Linear), &skeleton.now)
    })
}

fn report(
    timeline: &mut Timeline,
    ending: &Ending,
    first: &Moment,
    options: &IdentifyOptions,
) -> Result<Identity, Error> {
    let motion = ending.motion();
    let mut identity = Identity {
        already: first.time == 0 && !first.cells.generation().is_zero(),
        period: motion.period,
        displacement: motion.displacement,
        ..bare(motion.behaviour, first)
    };
    if options.objects {
        identity.objects = locate(timeline, ending, first)?;
    }
    if motion.behaviour == Behaviour::Extinct || !options.details {
        return Ok(identity);
    }
    let period = (identity.period.as_ref()).filter(|_| motion.behaviour != Behaviour::Settles);
    let described = describe(timeline, ending, &first.cells, period);
    let (apgcode, count) = within_memory(described)?.unwrap_or((None, Count::UNSPLIT));
    if let Some(period) = period.filter(|_| motion.behaviour != Behaviour::StillLife) {
        let moves = motion.behaviour == Behaviour::Spaceship;
        identity.vitals = within_memory(measure(timeline, first, period, moves))?.flatten();
    }
    identity.apgcode = apgcode;
    identity.census = count.entries;
    identity.unsplit = count.unsplit;
    Ok(identity)
}

/// `None` for a detail that the memory limit does not allow. What is proved stands without it.
fn within_memory<T>(detail: Result<T, Error>) -> Result<Option<T>, Error> {
    match detail {
        Err(error) if error.is_lack_of_memory() => Ok(None),
        detail => detail.map(Some),
    }
}
