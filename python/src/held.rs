//! A snapshot that follows the module to a new budget.

use hashlife_engine::Snapshot;
use parking_lot::Mutex;
use pyo3::Python;

use crate::error::Result;
use crate::session::Session;

/// The cells, and the epoch of the session that they are in. It is locked only under the GIL.
pub struct Held(Mutex<(u64, Snapshot)>);

impl Held {
    pub fn new(session: &Session, cells: Snapshot) -> Held {
        Held(Mutex::new((session.epoch, cells)))
    }

    /// The cells in `session`'s budget. The first call in a new budget copies them.
    pub fn get(&self, py: Python, session: &Session) -> Result<Snapshot> {
        let (epoch, cells) = self.0.lock().clone();
        if epoch == session.epoch {
            return Ok(cells);
        }
        let cells = session.quick(py, |_| {
            // A union has the budget and the settings of its first part.
            let empty = Snapshot::empty(cells.rule().clone(), &session.config)?;
            Ok(empty
                .union(&cells)?
                .with_generation(cells.generation().clone()))
        })?;
        *self.0.lock() = (session.epoch, cells.clone());
        Ok(cells)
    }

    /// The cells, wherever they are. Only their rule and generation may be read.
    pub fn peek(&self, _: Python) -> Snapshot {
        self.0.lock().1.clone()
    }
}
