//! Guessing the period and the velocities of a pattern whose parts fly apart.
//!
//! Nothing here proves anything: [`super::skeleton`] does. The period comes from the population,
//! whose gains repeat. The velocities come from the polynomial of [`crate::tree::polynomial`]: a part
//! that moves by (a, b) in a period is multiplied by `X^a · Y^b`, and a stream is a geometric series
//! between two such parts. So the values at whole periods obey a linear recurrence, with a root for
//! each velocity.

use ahash::AHashMap;
use num_traits::ToPrimitive;

use super::modular::{Recurrence, powers};
use super::timeline::{Moment, Timeline};
use crate::objects::{Cycle, Vector};
use crate::tree::polynomial::{X, Y, mul_add};
use crate::{Control, Error, Snapshot};

/// So many gains of population in a row stand for a phase. More are slower to read, and fewer
/// are more often equal by chance.
const SIGNATURE: usize = 6;
/// The stride for a window of 2^8, 2^9 and so on: a little more than its square root. A stream shows
/// a rhythm only if the period with which it pulses divides the stride, so these have many factors,
/// and not always the same.
const STRIDES: [usize; 15] = [
    60, 84, 96, 120, 168, 240, 288, 420, 480, 840, 1260, 1320, 3360, 4680, 10080,
];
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
            gain: population(&next, timeline.control)? - population(from, timeline.control)?,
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
            if population(&now, timeline.control)? - population(&self.start, timeline.control)?
                != laps.saturating_mul(self.gain)
            {
                return Ok(None);
            }
        }
        Ok(Some(now))
    }
}

/// The population. With more than two states it may hide all that happens, as in WireWorld or under
/// a History rule's trail, so there the cells of odd states weigh more.
fn population(moment: &Moment, control: &Control) -> Result<i128, Error> {
    let cells = &moment.cells;
    let rule = cells.rule();
    let count = |cells: &Snapshot| {
        Ok::<_, Error>(
            cells
                .population_under(control)?
                .to_i64()
                .unwrap_or(i64::MAX),
        )
    };
    let odd = match rule.states() {
        2 => 0,
        _ => count(&cells.map_states_under(rule.clone(), |state| state % 2, control)?)?,
    };
    Ok(i128::from(count(cells)?) + 1000 * i128::from(odd))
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
    /// Looks for a rhythm that has begun at `from`, with a population period of up to `window`.
    ///
    /// As in [`super::search`], it remembers phases in a row and then takes long strides. A phase is
    /// known by the gains over one stride, and not over one generation: a stream of ships that all
    /// pulse together makes those swing ever wider.
    pub fn find(
        timeline: &mut Timeline,
        from: &Moment,
        window: u64,
    ) -> Result<Option<Rhythm>, Error> {
        let stride =
            STRIDES[(window.max(1).ilog2().saturating_sub(8) as usize).min(STRIDES.len() - 1)];
        let row = populations(timeline, from, 2 * stride + SIGNATURE - 1)?;
        let is_period = |&period: &usize| {
            (2 * period..row.len())
                .all(|t| row[t] - row[t - period] == row[t - period] - row[t - 2 * period])
        };
        if let Some(period) = (1..=row.len() / 3).find(is_period)
            && let Some(trend) = Trend::of(timeline, from, period as u64, window)?
            && let Some(rhythm) = Rhythm::with(timeline, trend)?
        {
            return Ok(Some(rhythm));
        }

        let gains = |before: &[i128], after: &[i128]| -> Vec<i128> {
            before
                .iter()
                .zip(after)
                .map(|(before, after)| after - before)
                .collect()
        };
        let row_gains = gains(&row, &row[stride..]);
        // A signature that shows twice in the row does not tell a long period.
        let mut seen: AHashMap<&[i128], Option<u64>> = AHashMap::new();
        for (time, signature) in (from.time..).zip(row_gains.windows(SIGNATURE)) {
            seen.entry(signature)
                .and_modify(|time| *time = None)
                .or_insert(Some(time));
        }
        let mut before = row[stride..stride + SIGNATURE].to_vec();
        let (stride, mut candidates) = (stride as u64, 0);
        let mut now = timeline.after(from, stride)?;
        while now.time < from.time + window + stride && candidates < MAX_CANDIDATES {
            let next = timeline.after(&now, stride)?;
            let after = populations(timeline, &next, SIGNATURE)?;
            if let Some(&Some(earlier)) = seen.get(&gains(&before, &after)[..]) {
                candidates += 1;
                // The gains are blind to a part whose period divides the stride.
                let factors = (1..=stride).filter(|factor| stride % factor == 0);
                let periods = factors.map(|factor| factor * (now.time - earlier));
                for period in periods.take_while(|&period| period <= window + stride) {
                    if let Some(trend) = Trend::of(timeline, &now, period, window)? {
                        match Rhythm::with(timeline, trend)? {
                            None => break,
                            rhythm => return Ok(rhythm),
                        }
                    }
                }
            }
            (now, before) = (next, after);
        }
        Ok(None)
    }

    /// The rhythm whose period is a small multiple of the trend's, if there is one.
    fn with(timeline: &mut Timeline, trend: Trend) -> Result<Option<Rhythm>, Error> {
        let rule = trend.start.cells.rule().clone();
        for period in MULTIPLES.map(|multiple| multiple * trend.period) {
            if let Some(shifts) = shifts(timeline, &trend, period)?
                && (shifts.iter()).all(|&shift| Cycle { period, shift }.suits(&rule))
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

/// The populations of `count` generations in a row, the first of them that of `from`.
fn populations(timeline: &mut Timeline, from: &Moment, count: usize) -> Result<Vec<i128>, Error> {
    let mut now = from.clone();
    let mut row = vec![population(from, timeline.control)?];
    while row.len() < count {
        now = timeline.after(&now, 1)?;
        row.push(population(&now, timeline.control)?);
    }
    Ok(row)
}

/// How far the parts move in `period`, if the pattern seems to be nothing but parts that repeat in
/// it and streams between them.
fn shifts(
    timeline: &mut Timeline,
    trend: &Trend,
    period: u64,
) -> Result<Option<Vec<Vector>>, Error> {
    let from = &trend.start;
    let light = period.saturating_mul(from.cells.rule().range().into());
    if light > MAX_LIGHT {
        return Ok(None);
    }
    // With Y = 1 the roots give the shifts along x alone, which leaves one unknown for the other.
    let (mut across, mut both) = (Recurrence::new(), Recurrence::new());
    let mut now = from.clone();
    while !(across.is_confirmed() && both.is_confirmed()) {
        across.push(now.cells.tree().polynomial(1).hash);
        both.push(now.cells.tree().polynomial(Y).hash);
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
