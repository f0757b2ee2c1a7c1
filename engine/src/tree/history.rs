//! What a heap's past collections have found, and when the next is due.

/// A heap is not collected before the limit forces that while it is smaller than this: the first
/// time, and later. A job that has outgrown the first is a long one, where collections add up.
const LEAST_TARGETS: [usize; 2] = [224 << 20, 400 << 20];
/// Nor while it is smaller than this share of all that its jumps had made by the last collection. A
/// pattern that needs what was dropped makes it again, which raises the share until it has room; so
/// the loss is bounded.
const TARGET_SHARE: f64 = 0.56;

#[derive(Default)]
pub(super) struct History {
    pub(super) collections: u64,
    /// What the last one could not do without.
    pub(super) live_bytes: usize,
    /// What jumps have made that was then freed.
    freed_bytes: u64,
    /// The size at which the next one is due, if that is above the least.
    target: usize,
    /// The resident memory after the last collection, if that gave back all that it could.
    pub(super) shed_bytes: usize,
    /// Whether the last one has left results that name freed slots.
    pub(super) dangling: bool,
}

impl History {
    pub(super) fn target(&self) -> usize {
        self.target.max(LEAST_TARGETS[0])
    }

    pub(super) fn raise_target(&mut self, bytes: usize) {
        self.target = self.target.max(bytes);
    }

    /// Takes the bytes that a collection needed, that it kept, and that it freed of what jumps made.
    pub(super) fn note_collection(&mut self, live: usize, kept: usize, freed: usize) {
        self.live_bytes = live;
        self.shed_bytes = 0;
        self.dangling = true;
        self.collections += 1;
        self.freed_bytes += freed as u64;
        let share = (TARGET_SHARE * (self.freed_bytes + kept as u64) as f64) as usize;
        self.target = share.max(live.saturating_mul(3)).max(LEAST_TARGETS[1]);
    }

    /// Says that the last collection has given back all but so many bytes. The heap starts afresh.
    pub(super) fn note_shedding(&mut self, resident: usize) {
        self.shed_bytes = resident;
        self.freed_bytes = 0;
        self.target = self.live_bytes.saturating_mul(3);
    }
}
