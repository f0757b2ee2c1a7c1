//! The numbers that the nodes of a macrocell file have been given.

use std::hash::Hash;

use ahash::{AHashMap, RandomState};

/// A node's number in the file. 0 is the empty node.
pub(super) type Number = u32;

/// One table would stop for too long to grow, and hold its old and new self at once.
const SHARDS: usize = 32;

pub(super) struct Numbers<K> {
    hasher: RandomState,
    shards: Vec<AHashMap<K, Number>>,
}

impl<K> Default for Numbers<K> {
    fn default() -> Self {
        Numbers {
            hasher: RandomState::new(),
            shards: Vec::new(),
        }
    }
}

impl<K: Hash + Eq> Numbers<K> {
    pub fn get(&self, key: &K) -> Option<Number> {
        self.shards.get(self.shard(key))?.get(key).copied()
    }

    /// The number that `key` has, which is `next` if it had none.
    pub fn get_or(&mut self, key: K, next: Number) -> Number {
        if self.shards.is_empty() {
            self.shards = Vec::from_iter((0..SHARDS).map(|_| AHashMap::new()));
        }
        let shard = self.shard(&key);
        *self.shards[shard].entry(key).or_insert(next)
    }

    pub fn bytes(&self) -> usize {
        let slots: usize = self
            .shards
            .iter()
            .map(|shard| shard.capacity() * 8 / 7)
            .sum();
        slots * (size_of::<(K, Number)>() + 1)
    }

    fn shard(&self, key: &K) -> usize {
        self.hasher.hash_one(key) as usize % SHARDS
    }
}
