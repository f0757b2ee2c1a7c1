//! Judging a trial of the back end that leads: figures in, a verdict out. All times are in seconds.

use crate::backends::Outlook;

/// Machinery also looks like chaos at first, but for fewer generations than this.
const LEARNING_GENERATIONS: f64 = 512.0;
/// Nothing repeats much in these first seconds of a job, whatever is to come.
const LEARNING_TIME: f64 = 0.015;
/// A pattern of so few squares has yet to show what it will be.
const SEED: f64 = 8.0;
/// A pattern that is small at first says little about what a rival would come to cost. So the lead
/// gets its share of this at least.
const LEAST_FIRST_JOB: f64 = 0.1;
/// Out of chaos, the lead may be behind for this long, whatever rivals have had.
const LONG_TRIAL: f64 = 2.0;
/// A lead that is more than so many times as slow as a rival with the same memo is not just learning.
/// Its patience shrinks in proportion, down to the share that follows.
const FAR_BEHIND: f64 = 4.0;
const LEAST_HOPE: f64 = 1.0 / 16.0;
/// A rival is no way to finish a job that would take it longer than this.
const A_DAY: f64 = 86400.0;

/// How a trial stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Trial {
    pub(super) spent: f64,
    pub(super) nodes: u64,
    /// Generations' worth of work done in this trial, and the lead's latest pace.
    pub(super) generations: f64,
    pub(super) lead_rate: f64,
    /// Whether next to nothing has repeated, lately and over the whole trial.
    pub(super) chaos_lately: bool,
    pub(super) chaos_throughout: bool,
    /// Whether little has, both lately and throughout.
    pub(super) novelty: bool,
    /// The stretches between pauses in which something has repeated, and those in which not.
    pub(super) windows: [u32; 2],
    /// Generations from the present to the target, and how many of them the paused jump has done.
    pub(super) remaining: f64,
    pub(super) in_flight: f64,
    /// The occupied squares of the present.
    pub(super) squares: f64,
    pub(super) unbounded: bool,
    /// How long rivals have run since the lead last won.
    pub(super) rival_time: f64,
}

/// A back end that could take over.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    /// Generations a second: as measured if they have been, and else as guessed from the pattern's size.
    pub(super) rate: f64,
    pub(super) conversion: f64,
    /// That of its estimate.
    pub(super) patience: f64,
    /// Whether its cost is taken from the size of the pattern, which may yet grow.
    pub(super) is_guessed: bool,
    /// Whether it has been measured, on a pattern of which the lead is learning little.
    pub(super) is_even: bool,
    /// Whether it steps by the lead's memo.
    pub(super) learns: bool,
}

impl Trial {
    pub(super) fn node_time(&self) -> f64 {
        self.spent / self.nodes.max(1) as f64
    }

    pub(super) fn is_chaotic(&self) -> bool {
        self.chaos_lately && (self.chaos_throughout || self.spent > LONG_TRIAL)
    }

    pub(super) fn is_novel(&self) -> bool {
        self.novelty && self.spent + self.rival_time > LEARNING_TIME
    }

    pub(super) fn outlook(&self) -> Outlook {
        Outlook {
            squares: self.squares,
            remaining: self.remaining,
            chaotic: self.is_chaotic(),
            novel: self.is_novel(),
            spent: self.spent + self.rival_time,
        }
    }

    /// How long a rival would take for the rest.
    pub(super) fn finish(&self, rival: &Rival) -> f64 {
        self.remaining / rival.rate + rival.conversion
    }

    /// Out of chaos, the lead is still gaining speed, and its progress comes in bursts.
    pub(super) fn expected_lead_rate(&self, rival: &Rival) -> f64 {
        if self.is_chaotic() {
            return self.lead_rate;
        }
        // A rival with the same memo gains as much.
        let is_even = rival.is_even || rival.learns;
        let gain = if is_even { 1.0 } else { 2.0 };
        gain * self.lead_rate.max(self.generations / self.spent)
    }

    /// How long the lead may be behind: a share of the time that the rival would need for the rest,
    /// but no longer than some seconds, or than that share of the time that rivals have already had.
    fn patience(&self, rival: &Rival) -> f64 {
        let (finish, share) = (self.finish(rival), rival.patience);
        let within =
            |share: f64, seconds: f64| (share * finish).min(seconds.max(share * self.rival_time));
        match (self.is_chaotic(), self.unbounded) {
            (true, true) if self.squares <= SEED && self.rival_time == 0.0 => LEARNING_TIME,
            (true, _) if self.generations >= LEARNING_GENERATIONS => 0.0,
            (true, _) => within(1.0 / 32.0, 0.25),
            (_, true) if finish > A_DAY => f64::INFINITY,
            _ if self.rival_time > 0.0 => within(share / 4.0, LONG_TRIAL),
            (_, true) if rival.is_guessed => within(share, LONG_TRIAL).max(share * LEAST_FIRST_JOB),
            _ => within(share, LONG_TRIAL),
        }
    }

    pub(super) fn is_lost(&self, rival: &Rival) -> bool {
        let rate = self.expected_lead_rate(rival);
        let hope = match rival.learns {
            true => (FAR_BEHIND * rate / rival.rate).clamp(LEAST_HOPE, 1.0),
            false => 1.0,
        };
        self.spent >= hope * self.patience(rival)
            && rate * self.finish(rival) < self.remaining - self.in_flight
    }

    /// A rival redoes a little chaos sooner than the lead could save it.
    pub(super) fn is_worth_keeping(&self, rival: &Rival) -> bool {
        !self.is_chaotic() || self.in_flight / rival.rate > self.spent / 4.0
    }

    /// How long the rival runs after a lost trial.
    pub(super) fn credit(&self, rival: &Rival) -> f64 {
        let (credit, finish) = (
            self.spent.max(self.rival_time / 2.0) / rival.patience,
            self.finish(rival),
        );
        // A job that is not much longer than this trial is not worth many more.
        if self.is_chaotic() && finish < 64.0 * self.spent {
            return credit.max((finish / 3.0).min(12.0 * self.spent));
        }
        credit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TILES: Rival = Rival {
        rate: 26_000.0,
        conversion: 0.003,
        patience: 0.5,
        is_guessed: true,
        is_even: false,
        learns: false,
    };

    /// A tenth of a second into a jump that tiles would do in about a second, far behind them.
    fn behind() -> Trial {
        Trial {
            spent: 0.1,
            nodes: 200_000,
            generations: 100.0,
            lead_rate: 1000.0,
            remaining: 26_000.0,
            squares: 5000.0,
            unbounded: true,
            ..Trial::default()
        }
    }

    #[test]
    fn chaos_goes_to_tiles_while_machinery_is_given_time() {
        let chaos = Trial {
            chaos_lately: true,
            chaos_throughout: true,
            ..behind()
        };
        assert!(chaos.is_lost(&TILES));
        assert!(!behind().is_lost(&TILES));
        assert!(
            Trial {
                spent: 3.0,
                nodes: 6_000_000,
                ..behind()
            }
            .is_lost(&TILES)
        );
    }

    #[test]
    fn a_lead_far_behind_its_own_memo_gets_less_time() {
        let flight = |rate| Rival {
            rate,
            learns: true,
            ..TILES
        };
        let long = Trial {
            spent: 0.5,
            remaining: 1e9,
            ..behind()
        };
        assert!(long.is_lost(&flight(1e5)));
        assert!(!long.is_lost(&flight(1e4)));
        assert!(!long.is_lost(&Rival { rate: 1e5, ..TILES }));
    }

    #[test]
    fn a_lead_is_not_expected_to_gain_on_its_own_memo() {
        let late = Trial {
            spent: 3.0,
            ..behind()
        };
        let rival = |learns| Rival {
            rate: 1.5 * late.lead_rate,
            learns,
            ..TILES
        };
        assert!(late.is_lost(&rival(true)));
        assert!(!late.is_lost(&rival(false)));
    }

    #[test]
    fn a_seed_is_not_taken_for_chaos_at_once() {
        let soup = Trial {
            spent: 0.002,
            generations: 600.0,
            chaos_lately: true,
            chaos_throughout: true,
            ..behind()
        };
        assert!(soup.is_lost(&TILES));
        assert!(
            !Trial {
                squares: 1.0,
                ..soup
            }
            .is_lost(&TILES)
        );
    }

    #[test]
    fn a_huge_jump_stays_with_hashlife_unless_it_is_chaos() {
        let huge = Trial {
            remaining: 1e18,
            spent: 100.0,
            nodes: 200_000_000,
            ..behind()
        };
        assert!(!huge.is_lost(&TILES));
        assert!(
            Trial {
                chaos_lately: true,
                ..huge
            }
            .is_lost(&TILES)
        );
    }
}
