//! Counting memory that grows with a file's text: comments, and rules as they are compiled.
//!
//! Such memory lies in many small strings and maps, whose allocations cannot fail. So their owner
//! says what it is about to take, and that is refused if the limit lacks it or the system does.

use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::tree::can_double;
use crate::{Control, Error, Reservation};

/// The limit and the system are asked each time that this much more is taken. More would ask less
/// often, and reserve more that is never used.
const STEP_BYTES: usize = 256 << 10;

/// Bytes that are counted against a limit until this is dropped. The default has no limit.
#[derive(Debug, Default)]
pub(crate) struct Room {
    reservation: Option<Reservation>,
    /// The control of the call that fills it.
    control: Control,
    /// How much is not counted, so that a small file opens under any limit.
    free: usize,
    taken: usize,
    /// How much may be taken before asking again.
    granted: usize,
}

// A panic leaves no count half changed.
impl UnwindSafe for Room {}
impl RefUnwindSafe for Room {}

impl Room {
    /// Counts in an empty `reservation` all but the first `free` bytes.
    pub fn new(reservation: Reservation, free: usize, control: &Control) -> Room {
        Room {
            reservation: Some(reservation),
            control: control.clone(),
            free,
            ..Room::default()
        }
    }

    /// An empty room under the same limit.
    pub fn another(&self) -> Room {
        Room {
            reservation: (self.reservation.as_ref()).map(|own| own.account().open()),
            control: self.control.clone(),
            free: self.free,
            ..Room::default()
        }
    }

    pub fn taken(&self) -> usize {
        self.taken
    }

    /// Call it before allocating so many more bytes.
    #[inline]
    pub fn take(&mut self, bytes: usize) -> Result<(), Error> {
        let wanted = self.taken.saturating_add(bytes);
        if wanted > self.granted.max(STEP_BYTES) {
            self.grant(wanted.saturating_add(STEP_BYTES))?;
        }
        self.taken = wanted;
        Ok(())
    }

    /// Gives back all but `bytes` of what was taken.
    pub fn shrink_to(&mut self, bytes: usize) {
        self.taken = self.taken.min(bytes);
        if self.granted > self.taken + 2 * STEP_BYTES {
            self.granted = self.taken;
            if let Some(reservation) = &mut self.reservation {
                reservation.force(self.granted.saturating_sub(self.free));
            }
        }
    }

    #[cold]
    fn grant(&mut self, bytes: usize) -> Result<(), Error> {
        if let Some(reservation) = &mut self.reservation {
            reservation.resize_under(bytes.saturating_sub(self.free) as u64, &self.control)?;
        }
        if !can_double(bytes) {
            let used = self.taken as u64;
            return Err(Error::MemoryRefused { used });
        }
        self.granted = bytes;
        Ok(())
    }
}
