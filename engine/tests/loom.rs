//! Every order in which two threads can use the lock-free index, by the model checker loom.

// The index takes its atomics from its parent module, so here it gets loom's.
use loom::sync::atomic;

#[allow(dead_code)]
#[path = "../src/tree/buckets.rs"]
mod buckets;

use buckets::{Bucket, Buckets, Entry};
use loom::cell::Cell;
use loom::sync::Arc;

/// An index and its arena. Loom fails a test that reads a slot which is not ordered after its write.
#[derive(Default)]
struct Table {
    buckets: [Bucket; 2],
    slots: [Cell<u32>; 9],
}

#[allow(unsafe_code)]
// SAFETY: loom runs one thread at a time, and checks each access to a cell.
unsafe impl Sync for Table {}

struct Key<'a> {
    table: &'a Table,
    value: u32,
    free_slot: u32,
}

impl Entry for Key<'_> {
    fn is_at(&self, slot: u32) -> bool {
        self.table.slots[slot as usize].get() == self.value
    }

    fn write(&mut self) -> Option<u32> {
        self.table.slots[self.free_slot as usize].set(self.value);
        Some(self.free_slot)
    }
}

impl Table {
    /// All values have one hash.
    fn intern(&self, value: u32, free_slot: u32) -> (u32, bool) {
        let mut key = Key {
            table: self,
            value,
            free_slot,
        };
        Buckets(&self.buckets)
            .find_or_insert(7, true, &mut key)
            .unwrap()
    }
}

/// Two threads intern a value each, into a bucket that already has `before` others.
fn race(values: [u32; 2], before: u32, check: fn(&Table, [(u32, bool); 2])) {
    loom::model(move || {
        let table = Arc::new(Table::default());
        for slot in 3..3 + before {
            table.intern(100 + slot, slot);
        }
        let theirs = Arc::clone(&table);
        let other = loom::thread::spawn(move || theirs.intern(values[1], 2));
        check(&table, [table.intern(values[0], 1), other.join().unwrap()]);
    });
}

#[test]
fn one_value_goes_in_once() {
    for before in [0, 5, 6] {
        race([10, 10], before, |_, [first, second]| {
            assert!(first.0 == second.0 && first.1 != second.1);
        });
    }
}

#[test]
fn two_values_both_go_in_even_as_the_bucket_spills() {
    for before in [0, 5] {
        race([10, 20], before, |table, found| {
            assert_eq!(found, [(1, true), (2, true)]);
            assert_eq!(
                [table.intern(10, 8), table.intern(20, 8)],
                [(1, false), (2, false)]
            );
        });
    }
}

#[test]
fn two_threads_that_rebuild_an_index_lose_no_slot() {
    for before in [0, 5] {
        loom::model(move || {
            let table = Arc::new(Table::default());
            for slot in 3..3 + before {
                table.intern(100 + slot, slot);
            }
            table.slots[1].set(10);
            table.slots[2].set(20);
            let theirs = Arc::clone(&table);
            let other = loom::thread::spawn(move || Buckets(&theirs.buckets).insert(7, true, 2));
            Buckets(&table.buckets).insert(7, true, 1);
            other.join().unwrap();
            assert_eq!(
                [table.intern(10, 8), table.intern(20, 8)],
                [(1, false), (2, false)]
            );
        });
    }
}
