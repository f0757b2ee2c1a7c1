//! Rules under which a cell's fate follows from a weighted sum of the cells around it.

use std::ops::RangeInclusive;

use super::neighbourhood::Neighbourhood;
use super::stencil::Stencil;

/// A set of sums: the first and the last of each run, in order and with gaps between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sums(Vec<(i64, i64)>);

impl Sums {
    pub(super) fn new(runs: impl IntoIterator<Item = (i64, i64)>) -> Sums {
        let mut runs = Vec::from_iter(runs.into_iter().filter(|(first, last)| first <= last));
        runs.sort_unstable();
        runs.dedup_by(|next, run| {
            let joins = next.0 <= run.1 + 1;
            if joins {
                run.1 = run.1.max(next.1);
            }
            joins
        });
        Sums(runs)
    }

    pub(crate) fn runs(&self) -> &[(i64, i64)] {
        &self.0
    }

    pub(crate) fn contains(&self, sum: i64) -> bool {
        let at = self.0.partition_point(|&(_, last)| last < sum);
        self.0.get(at).is_some_and(|&(first, _)| first <= sum)
    }

    pub(super) fn plus(&self, more: i64) -> Sums {
        Sums::new((self.0.iter()).map(|(first, last)| (first + more, last + more)))
    }

    fn taken_from(&self, whole: i64) -> Sums {
        Sums::new((self.0.iter()).map(|(first, last)| (whole - last, whole - first)))
    }

    /// The sums of `possible` that are in the set, or those that are not.
    fn among(&self, possible: &RangeInclusive<i64>, inside: bool) -> Sums {
        let (low, high) = (*possible.start(), *possible.end());
        let starts = [low].into_iter().chain(self.0.iter().map(|run| run.1 + 1));
        let ends = self.0.iter().map(|run| run.0 - 1).chain([high]);
        let runs = match inside {
            true => self.0.clone(),
            false => starts.zip(ends).collect(),
        };
        Sums::new((runs.into_iter()).map(|(first, last)| (first.max(low), last.min(high))))
    }
}

/// Larger than Life, and the rules that can be put in its terms.
///
/// A cell's sum is that of the weight times the value of each cell in its neighbourhood, itself
/// included. State 0 has the value 0.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SumRule {
    pub(super) neighbourhood: Neighbourhood,
    pub(crate) states: u16,
    /// The value of each state, unless state 1 has the value 1 and the others 0.
    pub(crate) values: Option<Vec<i8>>,
    /// The sums that a cell can have.
    pub(crate) possible: RangeInclusive<i64>,
    /// By the parity of the generation: the sums that take state 0 to 1, and those that keep state
    /// 1. B0 is already emulated.
    pub(crate) conditions: [[Sums; 2]; 2],
    pub(crate) stencil: Stencil,
    pub(super) growth: [i64; 2],
    /// Whether cells are born in empty space and then die again.
    pub(super) flashes: bool,
    pub(super) is_gollys: bool,
}

impl SumRule {
    /// `values` may give state 0 a value. The error is the cause alone.
    pub(super) fn new(
        neighbourhood: Neighbourhood,
        states: u16,
        values: Option<Vec<i8>>,
        conditions: [Sums; 2],
    ) -> Result<SumRule, String> {
        let (positive, negative) = neighbourhood.totals();
        let all = values.unwrap_or_else(|| vec![0, 1]);
        let background = i64::from(all[0]) * (positive + negative);
        let [birth, survival] = conditions.map(|sums| sums.plus(-background));
        let values = Vec::from_iter(all.iter().map(|value| value - all[0]));
        let low = i64::from(values.iter().copied().fold(0, i8::min));
        let high = i64::from(values.iter().copied().fold(0, i8::max));
        let possible = positive * low + negative * high..=positive * high + negative * low;

        // The stored cells are the true ones inverted whenever the true background is alive.
        let full = i64::from(values[1]) * (positive + negative);
        let plain = [birth, survival];
        let inverted = [plain[1].taken_from(full), plain[0].taken_from(full)];
        let phases = match (plain[0].contains(0), plain[1].contains(full)) {
            (false, _) => [(&plain, true); 2],
            _ if states > 2 => {
                return Err("a rule with over two states cannot have birth in empty space".into());
            }
            (true, true) => [(&inverted, false); 2],
            (true, false) => [(&plain, false), (&inverted, true)],
        };
        let conditions = phases
            .map(|(pair, inside)| (pair.each_ref()).map(|sums| sums.among(&possible, inside)));

        let births = conditions.iter().flat_map(|[birth, _]| birth.runs());
        let least = births
            .map(|(first, last)| first.abs().min(last.abs()))
            .min();
        let growth = least.map_or([0, 0], |sum| {
            neighbourhood.furthest_seeing((sum - 1) / high.max(-low).max(1) + 1)
        });
        let lane = match possible.end() - possible.start() {
            ..=0xff => 1,
            0x100..=0xffff => 2,
            _ => 4,
        };
        let usual = (0..)
            .zip(&values)
            .all(|(state, &v)| v == (state == 1).into());
        Ok(SumRule {
            stencil: Stencil::new(&neighbourhood, low..=high, lane),
            neighbourhood,
            states,
            values: (!usual).then_some(values),
            possible,
            conditions,
            growth,
            flashes: plain[0].contains(0) && !plain[1].contains(full),
            is_gollys: false,
        })
    }
}
