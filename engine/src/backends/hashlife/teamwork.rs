//! Whether jumps go faster on all threads or on one.
//!
//! Where one event follows from another, threads mostly wait for each other and pass cache lines
//! about, and that can cost more than they gain. So now and then each way is timed for a spell. The
//! measure is the bytes of new nodes, since a node that two threads both compute is stored once.

/// Spells between the first two comparisons, and at most.
const RESTS: [f64; 2] = [3.0, 63.0];
/// How much of their weight the earlier comparisons keep at each new one.
const MEMORY: f64 = 0.6;

#[derive(Clone, Copy)]
enum Phase {
    Rest,
    TimingFavourite,
    /// With the favourite's bytes a second.
    TimingOther(f64),
}

pub(super) struct Teamwork {
    /// From comparisons, each between -1 and 1. Below zero, one thread is the favourite.
    favour: f64,
    phase: Phase,
    /// The spells of a rest.
    rest: f64,
    /// What the phase has made and taken so far.
    bytes: f64,
    seconds: f64,
}

impl Default for Teamwork {
    fn default() -> Teamwork {
        Teamwork {
            favour: 0.0,
            phase: Phase::Rest,
            rest: RESTS[0],
            bytes: 0.0,
            seconds: 0.0,
        }
    }
}

impl Teamwork {
    fn favours_sharing(&self) -> bool {
        self.favour >= 0.0
    }

    /// Whether all threads are to work now.
    pub(super) fn is_shared(&self) -> bool {
        self.favours_sharing() != matches!(self.phase, Phase::TimingOther(_))
    }

    /// For how long that holds, if a spell has so many seconds.
    pub(super) fn seconds_left(&self, spell: f64) -> f64 {
        match self.phase {
            Phase::Rest => self.rest * spell - self.seconds,
            _ => spell - self.seconds,
        }
    }

    /// Takes what was made in some seconds of work, done as [`is_shared`](Self::is_shared) said.
    pub(super) fn note(&mut self, bytes: usize, seconds: f64, spell: f64) {
        self.bytes += bytes as f64;
        self.seconds += seconds;
        if self.seconds_left(spell) > 0.0 {
            return;
        }
        let rate = (self.bytes + 1.0) / self.seconds;
        (self.bytes, self.seconds) = (0.0, 0.0);
        self.phase = match self.phase {
            Phase::Rest => Phase::TimingFavourite,
            Phase::TimingFavourite => Phase::TimingOther(rate),
            Phase::TimingOther(favourite) => {
                let lead = (favourite - rate) / (favourite + rate);
                let sign = if self.favours_sharing() { 1.0 } else { -1.0 };
                self.favour = MEMORY * self.favour + sign * lead;
                self.rest = match lead > 0.0 {
                    true => (2.0 * self.rest + 1.0).min(RESTS[1]),
                    false => 1.0,
                };
                Phase::Rest
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of 1000 spells that go the faster way, in pieces of a noisy rate.
    fn share_of_faster(teamwork: &mut Teamwork, gain: f64) -> f64 {
        let (mut random, mut hits) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..4000 {
            let rate = if teamwork.is_shared() { gain } else { 1.0 };
            hits += u32::from(teamwork.is_shared() == (gain > 1.0));
            teamwork.note(
                (rate * f64::from(random.u32(600..1400))) as usize,
                0.25,
                1.0,
            );
        }
        f64::from(hits) / 4000.0
    }

    #[test]
    fn the_faster_way_has_most_of_the_time_even_as_it_changes() {
        let mut teamwork = Teamwork::default();
        for gain in [1.8, 0.6, 10.0, 0.7, 1.5] {
            let share = share_of_faster(&mut teamwork, gain);
            assert!(share > 0.85, "{gain}: {share}");
        }
    }
}
