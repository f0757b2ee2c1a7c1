//! The table of a walk over a tree, counted against the memory limit.

use std::hash::Hash;
use std::sync::Arc;

use ahash::AHashMap;

use super::{Account, Reservation};
use crate::{Control, Error};

/// A table this small is not counted, so that an edit works in the tightest limit.
pub(super) const FREE_BYTES: usize = 1 << 20;

pub(super) struct Memo<K, V> {
    known: AHashMap<K, V>,
    memory: Reservation,
    control: Control,
}

impl<K: Hash + Eq, V: Copy> Memo<K, V> {
    pub(super) fn new(account: &Arc<Account>, control: &Control) -> Memo<K, V> {
        Memo {
            known: AHashMap::new(),
            memory: account.open(),
            control: control.clone(),
        }
    }

    #[inline]
    pub(super) fn get(&self, key: &K) -> Option<V> {
        self.known.get(key).copied()
    }

    #[inline]
    pub(super) fn insert(&mut self, key: K, value: V) -> Result<(), Error> {
        let len = self.known.len();
        if len == self.known.capacity() {
            // A table is at most 7/8 full, and the old one lives until its double is filled.
            let bytes = 3 * (len * 8 / 7) * (size_of::<(K, V)>() + 1);
            self.memory
                .resize_under(bytes.saturating_sub(FREE_BYTES) as u64, &self.control)?;
            (self.known.try_reserve(len.max(24))).map_err(|_| self.memory.refusal())?;
        }
        self.known.insert(key, value);
        Ok(())
    }
}
