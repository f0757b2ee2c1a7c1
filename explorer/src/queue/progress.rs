//! What a long job is doing, and how far it has come.

use std::time::Duration;

use hashlife_engine::Control;
use hashlife_picture::internal::{Forecast, whereabouts};

use super::Job;
use crate::protocol::Command;
use crate::{Action, Explorer};

/// An order shows its progress once it has taken this long.
const DELAY: Duration = Duration::from_millis(300);

/// A long order that is being carried out.
#[derive(Clone, PartialEq)]
pub struct Progress {
    pub text: String,
    /// `None` where it is not known.
    pub percent: Option<u8>,
}

/// Keeps the [`Progress`] of the job in hand, with a forecast of the time that it has left.
#[derive(Default)]
pub struct Gauge {
    progress: Option<Progress>,
    forecast: Forecast,
    /// How long the order had taken at the last look.
    taken: Duration,
}

impl Gauge {
    pub fn progress(&self) -> Option<&Progress> {
        self.progress.as_ref()
    }

    /// Looks at the job in hand, and how long that has taken. Says whether the progress has changed.
    pub fn update(&mut self, current: Option<(&Job, Duration)>, explorer: &Explorer) -> bool {
        let taken = current.map_or(Duration::ZERO, |(_, taken)| taken);
        if taken < std::mem::replace(&mut self.taken, taken) {
            self.forecast = Forecast::default();
        }
        let long = current.filter(|_| taken >= DELAY);
        let progress =
            long.map(|(job, _)| self.measure(&job.order.command, &job.control, explorer));
        std::mem::replace(&mut self.progress, progress) != self.progress
    }

    fn measure(&mut self, command: &Command, control: &Control, explorer: &Explorer) -> Progress {
        let is_step = command.is_step();
        let doing = match command {
            _ if is_step && control.is_thrashing() => "Stepping slowly, short of memory",
            Command::Advance { .. } | Command::GoTo(_) | Command::AdvanceClip(_) => "Stepping",
            Command::Identify | Command::Track => "Identifying",
            Command::Open { .. } | Command::PickUp(_) => "Reading",
            Command::Save { .. } => "Saving",
            Command::Film(..) => "Filming",
            Command::FindActivity | Command::FindObject(_) => "Looking",
            Command::RunScript(..) => "Running the script",
            Command::Copy => "Copying",
            Command::Edit(_) | Command::TurnClip(_) => "Editing",
            _ => "Working",
        };
        let left = (self.forecast).update(self.taken.as_secs_f64(), control.progress());
        let place = whereabouts(control.generation(), left).filter(|_| is_step);
        let place = place.map(|place| format!(": {place}")).unwrap_or_default();
        // An analysis makes many runs, and the progress of one of them says nothing.
        let known = !matches!(
            command,
            Command::Identify | Command::Track | Command::FindActivity | Command::Film(..)
        );
        let stop = explorer.keymap().name(Action::Stop);
        Progress {
            text: format!("{doing}{place}. {stop} gives up"),
            percent: (known && control.progress() > 0.0)
                .then(|| (control.progress() * 100.0) as u8),
        }
    }
}
