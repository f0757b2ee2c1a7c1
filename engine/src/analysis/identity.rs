//! The answer to "what does this pattern do?".

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::places::PlacedObject;
use crate::{Point, Rect, Rule};

/// What a pattern does in the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Behaviour {
    /// No cell is left.
    Extinct,
    /// Nothing changes.
    StillLife,
    /// The same cells come back in the same place.
    Oscillator,
    /// The same cells come back in another place.
    Spaceship,
    /// Objects that repeat and never meet again, some of them flying away from the rest.
    Settles,
    /// The population keeps rising. Unlike the others, this is an estimate and not a proof, unless
    /// there are [`Identity::sources`].
    Growing(Growth),
    /// None of the others was found.
    Unknown,
}

impl Behaviour {
    /// A name for scripts, such as `still-life`.
    pub fn name(self) -> &'static str {
        match self {
            Behaviour::Extinct => "extinct",
            Behaviour::StillLife => "still-life",
            Behaviour::Oscillator => "oscillator",
            Behaviour::Spaceship => "spaceship",
            Behaviour::Settles => "settles",
            Behaviour::Growing(_) => "growing",
            Behaviour::Unknown => "unknown",
        }
    }
}

/// The curve that a growing population follows best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Growth {
    /// In proportion to time, like a gun.
    Linear,
    /// In proportion to the square of time, like a breeder.
    Quadratic,
}

impl Growth {
    /// `linear` or `quadratic`.
    pub fn name(self) -> &'static str {
        match self {
            Growth::Linear => "linear",
            Growth::Quadratic => "quadratic",
        }
    }
}

/// One kind of object in a census.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CensusEntry {
    /// The object's code, such as `xs4_33`.
    pub apgcode: String,
    /// Its common name, such as `block`, if it has one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
}

/// How a pattern grows for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mechanism {
    /// It stays where it is, and sends out ships.
    Gun,
    /// It moves, and leaves something behind.
    Puffer,
    /// It moves, and sends out nothing but ships.
    Rake,
}

impl Mechanism {
    /// `gun`, `puffer` or `rake`.
    pub fn name(self) -> &'static str {
        match self {
            Mechanism::Gun => "gun",
            Mechanism::Puffer => "puffer",
            Mechanism::Rake => "rake",
        }
    }
}

/// A gun, puffer or rake that is proved to run for ever. Those that move together count as one.
/// It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// Which of the three it is.
    pub mechanism: Mechanism,
    /// The smallest period of the source, and of all that stays near it.
    pub period: BigUint,
    /// How far it moves in one period.
    pub displacement: Point,
    /// What it puts out in one period, commonest first. Empty if that does not come apart into
    /// objects, as with a wick.
    pub output: Vec<CensusEntry>,
    /// The source and the start of its streams, as (x, y, state), at [`Identity::generation`].
    pub(crate) cells: Vec<(i64, i64, u8)>,
}

impl Source {
    /// The speed, as in [`Identity::speed`].
    pub fn speed(&self) -> Option<String> {
        speed(&self.displacement, &self.period)
    }
}

/// What uses up a source's output for ever, such as a fuse that burns a puffer's trail but never
/// catches up. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sink {
    /// Its smallest period.
    pub period: BigUint,
    /// How far it moves in one period.
    pub displacement: Point,
    /// What it takes in one period, commonest first.
    pub input: Vec<CensusEntry>,
}

impl Sink {
    /// The speed, as in [`Identity::speed`].
    pub fn speed(&self) -> Option<String> {
        speed(&self.displacement, &self.period)
    }
}

/// The figures of an oscillator or a spaceship, over the period that starts at [`Identity::since`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vitals {
    /// The mean number of cells that change in a generation.
    pub heat: f64,
    /// Of the cells that ever live, the share that change. For a spaceship it is 1.
    pub volatility: f64,
    /// The *mod*: the fewest generations after which it is back, perhaps turned or reflected.
    pub modulus: u64,
    /// The least population.
    pub min_population: BigUint,
    /// The greatest population.
    pub max_population: BigUint,
    /// The smallest rectangle around all the phases.
    pub envelope: Rect,
    /// The least and the greatest isotropic rule in which it does the same, if its own is one.
    pub rules: Option<(Rule, Rule)>,
}

/// What [`Snapshot::identify`](crate::Snapshot::identify) found. It displays as one line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Identity {
    /// What the pattern does in the end.
    pub behaviour: Behaviour,
    /// The first generation of that behaviour. For a pattern that is growing or unknown, the
    /// generation to which it was followed.
    pub generation: BigUint,
    /// Whether the behaviour already holds in the pattern as it was given, at a generation after 0.
    /// It may then have begun before `generation`, which the cells cannot tell.
    pub already: bool,
    /// The population at that generation.
    pub population: BigUint,
    /// The smallest period. For a pattern that settles, that of what the ships leave behind. For
    /// one that grows from a single source, the source's.
    pub period: Option<BigUint>,
    /// How far a spaceship, or a single source, moves in one period.
    pub displacement: Option<Point>,
    /// The code of a still life, oscillator or spaceship, unless it is too large for one or needs
    /// its bounded grid.
    pub apgcode: Option<String>,
    /// The objects, commonest first. Empty if they could not be counted.
    pub census: Vec<CensusEntry>,
    /// The same objects where they are at `generation`, if [asked for](crate::IdentifyOptions::objects),
    /// and if the pattern ends and they could be counted.
    pub objects: Option<Vec<PlacedObject>>,
    /// How many parts of the census or the output were too large to take apart, so that each may be
    /// several objects. They are counted as one each, with the name `unsplit`. If the whole is such
    /// a part, the census is empty.
    pub unsplit: u64,
    /// The guns, puffers and rakes of a pattern whose growth is proved.
    pub sources: Vec<Source>,
    /// What takes objects out of the sources' streams. The pattern grows by the difference.
    pub sinks: Vec<Sink>,
    /// The figures of an oscillator or a spaceship, unless it is too large to measure.
    pub vitals: Option<Vitals>,
    /// With sources: from `generation` on, the population in each phase of this period gains the
    /// same with each lap.
    pub(crate) lap: Option<u64>,
}

impl Identity {
    /// The first generation of the behaviour, if that is proved.
    pub fn since(&self) -> Option<&BigUint> {
        let proved = !matches!(self.behaviour, Behaviour::Growing(_) | Behaviour::Unknown);
        proved.then_some(&self.generation)
    }

    /// Whether the pattern only seems to grow for ever.
    pub fn is_estimate(&self) -> bool {
        matches!(self.behaviour, Behaviour::Growing(_)) && self.sources.is_empty()
    }

    /// The common name, if the pattern ends as a single well-known object.
    pub fn name(&self) -> Option<&'static str> {
        match &self.census[..] {
            [only] if only.count == 1 => only.name,
            _ => None,
        }
    }

    /// The speed in lowest terms: `c/4 diagonal`, `17c/45 orthogonal`, `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        speed(self.displacement.as_ref()?, self.period.as_ref()?)
    }
}

fn speed(by: &Point, period: &BigUint) -> Option<String> {
    if by.x.is_zero() && by.y.is_zero() {
        return None;
    }
    let (x, y) = (by.x.magnitude(), by.y.magnitude());
    let common = x.gcd(y).gcd(period);
    let (major, minor, period) = (x.max(y) / &common, x.min(y) / &common, period / &common);
    let over = if period.is_one() {
        String::new()
    } else {
        format!("/{period}")
    };
    let cells = if major.is_one() {
        String::new()
    } else {
        major.to_string()
    };
    Some(if minor.is_zero() {
        format!("{cells}c{over} orthogonal")
    } else if minor == major {
        format!("{cells}c{over} diagonal")
    } else {
        format!("({major},{minor})c{over} oblique")
    })
}
