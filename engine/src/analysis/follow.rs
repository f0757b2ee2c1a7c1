//! Following a pattern in rounds of doubling length, until it shows what it does.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::cycle::{fingerprint, unbounded_axes};
use super::ending::Ending;
use super::growth::History;
use super::identity::{Behaviour, Growth};
use super::listing::corner;
use super::rhythm::Rhythm;
use super::search::MAX_SEARCHED_PERIOD;
use super::separations::Separations;
use super::skeleton::Skeleton;
use super::timeline::{Moment, Timeline};
use crate::Error;
use crate::backends::cycle::has_travelled;
use crate::meter::MILLISECOND;
use crate::objects::Cycle;

/// No pattern is followed further than this, so that times and distances fit in 64 bits.
const MAX_FOLLOWED_GENERATIONS: u64 = 1 << 60;
/// The generations in the first round. Each later round doubles the time so far.
const FIRST_ROUND: u64 = 64;
/// Most small patterns have ended by this time, and are spared the search for a rhythm.
const FIRST_RHYTHM: u64 = 512;
/// Populations recorded in a round that is not searched.
const SAMPLES_PER_ROUND: u64 = 16;
/// Above this population a failed proof is costly, so some are put off or replaced: see
/// [`is_large_and_changing`] and [`is_large_and_travelling`].
const MANY_CELLS: u32 = 1 << 16;
/// The work that [`look_ahead`] may spend on a better estimate of growth. More would see a later
/// change of the curve, and delay every estimate.
const LOOK_AHEAD_WORK: f64 = 500.0 * MILLISECOND;
/// The work of counting the cells of a sample, for each of its nodes.
const COUNTING_WORK: f64 = 400.0;

/// A growing pattern with more distinct nodes than this is not followed to the limit. Such growth is
/// chaotic, and each further round would cost four or eight times the last.
fn chaotic_nodes(growth: Growth) -> usize {
    match growth {
        Growth::Linear => 1 << 13,
        Growth::Quadratic => 1 << 11,
    }
}

pub(super) enum Outcome {
    /// An ending, and its first moment.
    Ends(Box<Ending>, Moment),
    /// Growth for ever, and the moment at which that was first suspected.
    Streams(Box<Skeleton>, Moment),
    /// No ending by the moment given.
    Open(Behaviour, Moment),
}

/// Who asks. It decides what is said of a pattern about which nothing is proved.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Running until it repeats. No growth is estimated, so it is followed to the limit.
    Until,
    /// Its growth is estimated, and with `looks_ahead` as far as it is cheap to run.
    Identify { looks_ahead: bool },
    /// A soup, whose answer must be the same on every machine, and whose memory is fixed.
    Search,
}

/// Follows `start` until something is proved of it, or for `limit` generations.
pub(super) fn follow(
    timeline: &mut Timeline,
    start: Moment,
    limit: &BigUint,
    purpose: Purpose,
) -> Result<Outcome, Error> {
    if start.cells.is_empty() {
        let ending = Ending::whole(start.clone(), Cycle::STILL);
        return Ok(Outcome::Ends(Box::new(ending), start));
    }
    let limit = limit
        .to_u64()
        .unwrap_or(u64::MAX)
        .min(MAX_FOLLOWED_GENERATIONS);
    let can_grow = unbounded_axes(start.cells.rule()) != (false, false);
    let mut history = History::default();
    let mut separations = Separations::new(limit);
    // The start, and the end of each round so far.
    let mut trail = vec![start.clone()];
    let rule = start.cells.rule();
    let mut may_be_giant_ship = rule.grid().is_none() && rule.ranged().is_none();
    let mut now = start;
    let (ending, last) = loop {
        let growth = history.estimate().filter(|_| can_grow);
        let is_last = now.time == limit;
        if may_be_giant_ship && is_large_and_travelling(&trail) {
            may_be_giant_ship = false;
            if let Some((later, cycle)) = timeline.next_return(&now, limit)? {
                break (Ending::whole(later.clone(), cycle), later);
            }
        }
        if let Some(skeleton) = skeleton(timeline, &trail, growth, is_last)? {
            if !skeleton.graph.edges.is_empty() {
                return Ok(Outcome::Streams(Box::new(skeleton), now));
            }
            // As objects, the parts are quicker to run backwards than as one tree.
            if let Some(found) = separations.attempt(timeline, &skeleton.now, true)? {
                break found;
            } else if let Some(ending) = Ending::of_nodes(timeline, &skeleton)? {
                break (ending, skeleton.now);
            }
        }
        if let Some(growth) = growth
            && purpose != Purpose::Until
            && (is_last
                || history.has_tripled() && fingerprint(&now.cells).nodes > chaotic_nodes(growth))
        {
            return match purpose {
                Purpose::Identify { looks_ahead: true } => look_ahead(timeline, history, now),
                _ => Ok(Outcome::Open(Behaviour::Growing(growth), now)),
            };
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
                && let Some(found) = separations.attempt(timeline, &now, is_last)?
            {
                break found;
            }
            let window = length.min(MAX_SEARCHED_PERIOD);
            let searched = timeline.search(&now, window, |moment| history.record(moment))?;
            next = searched.moment;
            if let Some(cycle) = searched.cycle {
                break (Ending::whole(next.clone(), cycle), next);
            }
        }
        if is_last {
            return match separations.shortage {
                Some(error) if purpose != Purpose::Search => Err(error),
                _ => Ok(Outcome::Open(Behaviour::Unknown, now)),
            };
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
    trail.push(last);
    let first = ending.first_moment(timeline, &trail)?;
    Ok(if first.time <= limit {
        Outcome::Ends(Box::new(ending), first)
    } else {
        Outcome::Open(Behaviour::Unknown, timeline.after(&now, limit - now.time)?)
    })
}

/// Runs on for whole rounds while they are cheap, and names the curve of all that was seen. A
/// pattern may look linear for a million generations, and then turn out to be quadratic.
fn look_ahead(
    timeline: &mut Timeline,
    mut history: History,
    mut now: Moment,
) -> Result<Outcome, Error> {
    let spent = |timeline: &Timeline| timeline.universe.stats().work as f64;
    let mut most_work = spent(timeline) + LOOK_AHEAD_WORK;
    'rounds: while now.time <= MAX_FOLLOWED_GENERATIONS / 2 {
        most_work -=
            COUNTING_WORK * (SAMPLES_PER_ROUND * fingerprint(&now.cells).nodes as u64) as f64;
        let mut round = vec![now.clone()];
        for _ in 0..SAMPLES_PER_ROUND {
            let stride = now.time / SAMPLES_PER_ROUND;
            let work_left = most_work - spent(timeline);
            match jump_within(timeline, &round[round.len() - 1], stride, work_left)? {
                Some(next) => round.push(next),
                None => break 'rounds,
            }
        }
        round[1..].iter().for_each(|moment| history.record(moment));
        now = round.swap_remove(round.len() - 1);
    }
    let behaviour = (history.estimate()).map_or(Behaviour::Unknown, Behaviour::Growing);
    Ok(Outcome::Open(behaviour, now))
}

/// The pattern `generations` after `from`, unless that takes more than `work`, or too much memory.
fn jump_within(
    timeline: &mut Timeline,
    from: &Moment,
    generations: u64,
    work: f64,
) -> Result<Option<Moment>, Error> {
    let control = timeline.control;
    control.check()?;
    let universe = &mut *timeline.universe;
    universe.restore_under(&from.cells, control)?;
    let jumped = universe
        .advance_within(&generations.into(), control, work)
        .and_then(|()| universe.snapshot_under(control));
    match jumped {
        Ok(cells) => Ok(Some(Moment {
            time: from.time + generations,
            cells,
        })),
        Err(Error::EngineUnsuited { .. }) => Ok(None),
        Err(error) if error.is_lack_of_memory() => Ok(None),
        Err(error) => Err(error),
    }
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

/// Whether the pattern has many cells and has moved since the start. It is then most likely one ship,
/// and gets one long search for its period. Rounds that each start their search afresh, and that try
/// to take it apart, would cost many times as much.
fn is_large_and_travelling(trail: &[Moment]) -> bool {
    let [start, .., now] = trail else {
        return false;
    };
    let bounds = start.cells.bounds().zip(now.cells.bounds());
    *now.cells.population() > MANY_CELLS.into()
        && bounds.is_some_and(|(before, after)| has_travelled(before, after))
}

/// Whether the pattern has many cells, and their number changed by over a tenth in the latest round.
/// It is then not worth trying to take it apart yet.
fn is_large_and_changing(trail: &[Moment]) -> bool {
    let [.., before, now] = trail else {
        return false;
    };
    let (before, now) = (before.cells.population(), now.cells.population());
    *now > MANY_CELLS.into() && before.max(now) * 10u8 > before.min(now) * 11u8
}
