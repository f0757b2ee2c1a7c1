//! Guessing the period and the velocities of a pattern whose parts fly apart.
//!
//! Nothing here proves anything: [`super::skeleton`] does. The period comes from the population,
//! whose changes repeat. The velocities come from the polynomial of [`super::fingerprint`]: a part
//! that moves by (a, b) in a period is multiplied by `X^a · Y^b`, and a stream is a geometric series
//! between two such parts. So the values at whole periods obey a linear recurrence, with a root for
//! each velocity.

use ahash::AHashMap;
use num_traits::ToPrimitive;

use super::cycle::{Cycle, Vector};
use super::fingerprint::{X, Y, polynomial};
use super::modular::{Recurrence, mul_add, powers};
use super::timeline::{Moment, Timeline};
use crate::Error;

/// So many changes of population in a row stand for a phase. More are slower to read, and fewer
/// are more often equal by chance.
const SIGNATURE: usize = 6;
/// How many periods that the population suggests are tried in one search.
const MAX_CANDIDATES: usize = 4;
/// The cells may take several periods of the population to come back: a glider takes four.
const MULTIPLES: [u64; 5] = [1, 2, 4, 12, 24];
/// The most velocities.
pub(super) const MAX_VELOCITIES: usize = 24;
/// How far light may go in a period. Each distance up to it is tried as a root.
const MAX_LIGHT: u64 = 1 << 22;

/// A population that gains the same in each period.
pub(super) struct Trend {
    pub start: Moment,
    period: u64,
    pub gain: i128,
}

impl Trend {
    /// The trend that holds from `from` for `window` generations and two periods, if one does.
    fn of(
        timeline: &mut Timeline,
        from: &Moment,
        period: u64,
        window: u64,
    ) -> Result<Option<Trend>, Error> {
        let next = timeline.after(from, period)?;
        let trend = Trend {
            start: from.clone(),
            period,
            gain: population(&next) - population(from),
        };
        if trend.gain < 0 {
            return Ok(None);
        }
        let end = trend.follow(timeline, &next, from.time + window.max(2 * period))?;
        Ok(end.map(|_| trend))
    }

    /// The first moment at a whole period that is no earlier than `time`. Gives up where the
    /// population leaves the trend, before whatever has happened becomes costly.
    pub fn follow(
        &self,
        timeline: &mut Timeline,
        from: &Moment,
        time: u64,
    ) -> Result<Option<Moment>, Error> {
        let mut now = from.clone();
        while now.time < time {
            let elapsed = (now.time - self.start.time).max(self.period);
            let step = elapsed.min((time - now.time).next_multiple_of(self.period));
            now = timeline.after(&now, step)?;
            let laps = i128::from((now.time - self.start.time) / self.period);
            if population(&now) - population(&self.start) != laps.saturating_mul(self.gain) {
                return Ok(None);
            }
        }
        Ok(Some(now))
    }
}

fn population(moment: &Moment) -> i128 {
    moment.cells.population().to_i128().unwrap_or(i128::MAX)
}

/// How the parts of a pattern seem to move.
pub(super) struct Rhythm {
    pub trend: Trend,
    /// A period of all the parts.
    pub period: u64,
    /// How far they move in it. No two are equal.
    pub shifts: Vec<Vector>,
}

impl Rhythm {
    /// Looks for a rhythm that has begun at `from`, with a population period of up to `window`. As
    /// in [`super::search`], it remembers phases in a row and then takes long strides.
    pub fn find(
        timeline: &mut Timeline,
        from: &Moment,
        window: u64,
    ) -> Result<Option<Rhythm>, Error> {
        let stride = 2 << (window.max(1).ilog2() / 2);
        let (changes, mut moment) = changes(timeline, from, stride + SIGNATURE - 1)?;
        // A signature that shows twice in the row does not tell a long period.
        let mut seen: AHashMap<&[i128], (u64, bool)> = AHashMap::new();
        let mut shortest = u64::MAX;
        for (time, signature) in (from.time..).zip(changes.windows(SIGNATURE)) {
            let (first, is_unique) = seen.entry(signature).or_insert((time, true));
            *is_unique = *first == time;
            let period = (time - *first) as usize;
            if period > 0 && changes[period..] == changes[..changes.len() - period] {
                shortest = shortest.min(period as u64);
            }
        }
        if shortest != u64::MAX
            && let Some(rhythm) = Rhythm::with(timeline, from, shortest, window)?
        {
            return Ok(Some(rhythm));
        }
        let mut candidates = 0;
        let times = (from.time..=from.time + window + stride as u64).step_by(stride);
        for time in times.skip(2) {
            moment = timeline.after(&moment, time.saturating_sub(moment.time))?;
            let (signature, _) = self::changes(timeline, &moment, SIGNATURE)?;
            if let Some(&(first, true)) = seen.get(&signature[..]) {
                let rhythm = Rhythm::with(timeline, &moment, moment.time - first, window)?;
                candidates += 1;
                if rhythm.is_some() || candidates == MAX_CANDIDATES {
                    return Ok(rhythm);
                }
            }
        }
        Ok(None)
    }

    /// The rhythm whose period is a small multiple of `period`, if there is one.
    fn with(
        timeline: &mut Timeline,
        from: &Moment,
        period: u64,
        window: u64,
    ) -> Result<Option<Rhythm>, Error> {
        let Some(trend) = Trend::of(timeline, from, period, window)? else {
            return Ok(None);
        };
        let rule = from.cells.rule();
        for period in MULTIPLES.map(|multiple| multiple * period) {
            if let Some(shifts) = shifts(timeline, &trend, from, period)?
                && (shifts.iter()).all(|&shift| Cycle { period, shift }.suits(rule))
            {
                return Ok(Some(Rhythm {
                    trend,
                    period,
                    shifts,
                }));
            }
        }
        Ok(None)
    }
}

/// The change of population in each of the next `count` generations, and the moment after them.
fn changes(
    timeline: &mut Timeline,
    from: &Moment,
    count: usize,
) -> Result<(Vec<i128>, Moment), Error> {
    let mut now = from.clone();
    let mut changes = Vec::with_capacity(count);
    for _ in 0..count {
        let next = timeline.after(&now, 1)?;
        changes.push(population(&next) - population(&now));
        now = next;
    }
    Ok((changes, now))
}

/// How far the parts move in `period`, if the pattern seems to be nothing but parts that repeat in
/// it and streams between them.
fn shifts(
    timeline: &mut Timeline,
    trend: &Trend,
    from: &Moment,
    period: u64,
) -> Result<Option<Vec<Vector>>, Error> {
    let light = period.saturating_mul(from.cells.rule().range().into());
    if light > MAX_LIGHT {
        return Ok(None);
    }
    // With Y = 1 the roots give the shifts along x alone, which leaves one unknown for the other.
    let (mut across, mut both) = (Recurrence::new(), Recurrence::new());
    let mut now = from.clone();
    while !(across.is_confirmed() && both.is_confirmed()) {
        across.push(polynomial(&now.cells, 1));
        both.push(polynomial(&now.cells, Y));
        match trend.follow(timeline, &now, now.time + period)? {
            Some(next) if both.order() <= MAX_VELOCITIES => now = next,
            _ => return Ok(None),
        }
    }
    let mut shifts = Vec::new();
    for (dx, x) in powers(X, light as i64).filter(|&(_, x)| across.has_root(x)) {
        timeline.control.check()?;
        let roots = powers(Y, light as i64).filter(|&(_, y)| both.has_root(mul_add(x, y, 0)));
        shifts.extend(roots.map(|(dy, _)| (dx, dy)));
    }
    Ok((shifts.len() == both.order()).then_some(shifts))
}
