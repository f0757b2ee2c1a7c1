//! How far a jump has got, when several threads work on it.

/// The generation that each *branch* has reached: the first thread's work, and each part that another
/// thread has stolen. The jump is only as far as the slowest of them.
pub(super) struct Branches {
    /// By the number of the branch. It is infinite for one that is finished, whose number is free
    /// again.
    places: Vec<f64>,
    reached: f64,
}

impl Branches {
    /// With one branch, whose number is 0. An earlier attempt at the jump has `reached` so far.
    pub(super) fn new(reached: f64) -> Branches {
        Branches {
            places: vec![0.0],
            reached,
        }
    }

    /// Returns the new branch's number.
    pub(super) fn add(&mut self, start: f64) -> usize {
        let free = self.places.iter().position(|place| place.is_infinite());
        let branch = free.unwrap_or(self.places.len());
        self.places.resize(self.places.len().max(branch + 1), start);
        self.places[branch] = start;
        branch
    }

    /// A branch that is moved to infinity is finished.
    pub(super) fn move_to(&mut self, branch: usize, place: f64) {
        self.places[branch] = place;
    }

    /// Moves a branch that is at work, and returns how far the jump then is.
    pub(super) fn check_in(&mut self, branch: usize, place: f64) -> f64 {
        self.move_to(branch, place);
        let last = self.places.iter().copied().fold(place, f64::min);
        self.reached = self.reached.max(last);
        self.reached
    }

    pub(super) fn reached(&self) -> f64 {
        self.reached
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn easy_parts_count_for_nothing_until_the_hard_one_beside_them_is_done() {
        let mut branches = Branches::new(0.0);
        let hard = branches.add(0.0);
        assert_eq!(branches.check_in(0, 1000.0), 0.0);
        assert_eq!(branches.check_in(hard, 7.0), 7.0);
        branches.move_to(hard, f64::INFINITY);
        assert_eq!(branches.check_in(0, 1001.0), 1001.0);
    }

    #[test]
    fn a_jump_that_starts_again_from_the_top_never_goes_back() {
        let mut branches = Branches::new(500.0);
        assert_eq!(branches.check_in(0, 20.0), 500.0);
        assert_eq!(branches.check_in(0, 600.0), 600.0);
    }
}
