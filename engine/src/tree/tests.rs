//! The store by itself: its segments, its index, its collector and its account.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Barrier};
use std::time::Duration;

use super::store::Kind;
use super::*;
use crate::{Control, Error};

fn heap(limit: u64) -> Arc<SharedHeap> {
    SharedHeap::new(Layout::Planes(1), &Account::new(limit)).unwrap()
}

fn heap_on_allocated_pages(limit: u64) -> Arc<SharedHeap> {
    let account = Account::with_source(limit, Source::Allocator);
    SharedHeap::new(Layout::Planes(1), &account).unwrap()
}

/// A leaf that holds a number, which is not zero.
fn numbered(number: u32) -> Block {
    let mut block = Block::EMPTY;
    block.planes[0] = [number; 32];
    block
}

/// A row of the leaves with these numbers.
fn numbered_row(builder: &mut Builder, numbers: std::ops::Range<u32>) -> Result<Square, Error> {
    let leaf = |(column, number)| Ok(((0, column), builder.leaf(&numbered(number))?));
    let leaves = (0..).zip(numbers).map(leaf).collect::<Result<_, Error>>()?;
    builder.assemble(leaves)
}

fn row(heap: &SharedHeap, numbers: std::ops::Range<u32>) -> Result<Tree, Error> {
    heap.edit(&Control::default(), |builder| {
        numbered_row(builder, numbers.clone())
    })
}

fn numbers(tree: &Tree) -> Vec<u32> {
    let leaves = tree.occupied(tree.store().leaf_level());
    let blocks = leaves.map(|(_, leaf)| tree.store().block(leaf));
    blocks
        .inspect(|block| assert!(*block == numbered(block.planes[0][0])))
        .map(|block| block.planes[0][0])
        .collect()
}

#[test]
fn equal_squares_are_one_node_across_segments_and_collections() {
    let count = 3 * Store::segment_slots(Kind::Leaves) as u32;
    for heap in [heap(1 << 30), heap_on_allocated_pages(1 << 30)] {
        drop(row(&heap, count..count + 5000));
        let tree = row(&heap, 1..count).unwrap();
        heap.lock(&Control::default()).unwrap().shed().unwrap();
        assert_eq!(row(&heap, 1..count).unwrap().root(), tree.root());
        assert_eq!(numbers(&tree), Vec::from_iter(1..count));
    }
}

#[test]
fn allocated_pages_are_used_again_and_counted_until_their_heap_goes() {
    let heap = heap_on_allocated_pages(4 << 20);
    let account = Arc::clone(heap.account());
    let kept = row(&heap, 1..1000).unwrap();
    for first in (1000..100_000).step_by(10_000) {
        let tree = row(&heap, first..first + 10_000).unwrap();
        assert_eq!(numbers(&tree), Vec::from_iter(first..first + 10_000));
    }
    account.make_room(usize::MAX, &Control::default());
    assert!(heap.collections() > 2);
    assert!((2 << 20..=4 << 20).contains(&account.used()));
    assert_eq!(numbers(&kept), Vec::from_iter(1..1000));
    drop((heap, kept));
    assert_eq!(account.used(), 0);
}

#[test]
fn a_collection_keeps_what_trees_reach_and_gives_the_rest_back() {
    let heap = heap(1 << 30);
    let account = heap.account();
    let kept = row(&heap, 1..1000).unwrap();
    let (small, dropped) = (account.used(), row(&heap, 1000..60_000).unwrap());
    assert!(!account.make_room(usize::MAX, &Control::default()) && account.used() > 20 * small);
    drop(dropped);
    account.make_room(usize::MAX, &Control::default());
    assert!(
        account.used() < 2 * small,
        "{} after {small}",
        account.used()
    );
    // The pages that were given back are used again.
    assert_eq!(
        numbers(&row(&heap, 70_000..130_000).unwrap()),
        Vec::from_iter(70_000..130_000)
    );
    assert_eq!(numbers(&kept), Vec::from_iter(1..1000));
}

#[test]
fn a_result_that_is_freed_is_forgotten() {
    let heap = heap(1 << 20);
    let (node, result) = (row(&heap, 1..9).unwrap(), row(&heap, 11..19).unwrap());
    let record = node.store().record(node.root());
    let collect = || {
        let mut heap = heap.lock(&Control::default()).unwrap();
        heap.collect(&[], Keep::Little).unwrap();
        heap.settle(None).unwrap();
    };
    record.set_result(result.root());
    collect();
    assert_eq!(record.result(), result.root());
    drop(result);
    collect();
    assert_eq!(record.result(), NodeId::UNKNOWN);
}

/// The bytes in use after a collection.
fn collect(heap: &SharedHeap, pool: Option<&rayon::ThreadPool>, keep: Keep) -> usize {
    let mut heap = heap.lock(&Control::default()).unwrap();
    heap.collect_on(pool, &[], keep).unwrap();
    heap.settle(pool).unwrap();
    heap.used_bytes()
}

#[test]
fn threads_keep_and_index_what_one_does() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(4)
        .build()
        .unwrap();
    let ranges = || (1..300).map(|start| 100 * start..100 * start + 256);
    let [alone, together] = [None, Some(&pool)].map(|pool| {
        let heap = heap(1 << 30);
        let trees = Vec::from_iter(ranges().map(|numbers| row(&heap, numbers).unwrap()));
        drop(row(&heap, 50_000..60_000).unwrap());
        let warm = row(&heap, 70_000..71_000).unwrap();
        warm.store().record(warm.root()).set_result(NodeId::EMPTY);
        (warm.store().heat()).warm(&[warm.root()], false, &mut Sampler::new(true));
        drop(warm);
        let kept = collect(&heap, pool, Keep::UsefulResults);
        for (tree, numbers) in trees.iter().zip(ranges()) {
            assert_eq!(row(&heap, numbers).unwrap().root(), tree.root());
        }
        let used = heap.lock(&Control::default()).unwrap().used_bytes();
        assert!(used < kept + kept / 100, "{used} after {kept}");
        assert!(collect(&heap, pool, Keep::Little) < kept);
        kept
    });
    assert_eq!(alone, together);
}

#[test]
fn a_paused_jumps_work_is_kept_until_it_is_dropped_or_memory_runs_short() {
    let heap = heap(1 << 30);
    let work = |waiting| {
        let root = row(&heap, 1..1000).unwrap().root();
        (heap.lock(&Control::default()).unwrap()).spare_work(vec![root], waiting)
    };
    let paused = work(Waiting::Paused);
    assert!(collect(&heap, None, Keep::FewResults) > 0);
    drop(paused);
    assert_eq!(collect(&heap, None, Keep::FewResults), 0);
    let _paused = work(Waiting::Paused);
    assert_eq!(collect(&heap, None, Keep::Little), 0);
    let _in_line = work(Waiting::ForTurn);
    assert!(collect(&heap, None, Keep::Little) > 0);
}

#[test]
fn threads_that_intern_at_once_agree_on_every_node() {
    let shared = heap(1 << 30);
    // It leaves an index with room enough.
    let _large = row(&shared, 100_000..105_000).unwrap();
    let mut heap = shared.lock(&Control::default()).unwrap();
    heap.set_shared(true);
    let intern = |heap: &Heap| {
        let mut cursors = Cursors::default();
        let leaves = (1..4000).map(|number| [number; 32]);
        let found =
            leaves.map(|leaf| heap.intern_leaf(&mut cursors, &leaf, heap.announce_leaf(&leaf)));
        found.collect::<Result<Vec<_>, _>>().unwrap()
    };
    let heap = &*heap;
    let found = std::thread::scope(|scope| {
        [(); 4]
            .map(|()| scope.spawn(|| intern(heap)))
            .map(|thread| thread.join().unwrap())
    });
    assert!(found.iter().all(|leaves| *leaves == found[0]));
    assert!(
        (1..)
            .zip(&found[0])
            .all(|(number, &leaf)| heap.store().words(leaf) == [number; 32])
    );
}

/// Under ThreadSanitizer, this finds a collector that is not ordered after a tree's last reader.
#[test]
fn a_tree_is_read_and_dropped_on_one_thread_while_another_reuses_its_slots() {
    let (heap, finished) = (heap(400 << 10), AtomicBool::new(false));
    let (sender, receiver) = std::sync::mpsc::sync_channel::<(u32, Tree)>(1);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for (first, tree) in receiver {
                assert_eq!(numbers(&tree), Vec::from_iter(first..first + 200));
            }
            finished.store(true, Relaxed);
        });
        for first in (1..40_000).step_by(200) {
            sender
                .send((first, row(&heap, first..first + 200).unwrap()))
                .unwrap();
        }
        drop(sender);
    });
    assert!(finished.load(Relaxed) && heap.collections() > 10);
}

#[test]
fn garbage_is_collected_long_before_a_large_limit() {
    let heap = heap(1 << 40);
    for first in (1..5_000_000).step_by(20_000) {
        row(&heap, first..first + 20_000).unwrap();
    }
    assert!(heap.collections() > 1 && heap.account().used() < 450 << 20);
}

#[test]
fn what_does_not_fit_is_refused_and_leaves_the_heap_usable() {
    let heap = heap(300 << 10);
    assert_eq!(
        row(&heap, 1..9000).err(),
        Some(Error::OutOfMemory { limit: 300 << 10 })
    );
    assert!(heap.account().used() <= 300 << 10);
    assert_eq!(
        numbers(&row(&heap, 5..500).unwrap()),
        Vec::from_iter(5..500)
    );
}

#[test]
fn a_refusal_by_the_system_is_named_and_not_taken_for_the_limit() {
    let account = Account::new(1 << 30);
    let held = account.reserve(5000, &Control::default()).unwrap();
    account.note_refusal();
    assert_eq!(
        account.reserve(1, &Control::default()).err(),
        Some(Error::MemoryRefused { used: 5000 })
    );
    account.ask_again();
    drop((held, account.reserve(1 << 29, &Control::default()).unwrap()));
    assert_eq!(account.used(), 0);
}

#[test]
fn a_build_with_one_try_first_gets_the_room_of_a_dropped_tree() {
    let heap = heap(1 << 20);
    let build = |numbers: std::ops::Range<u32>| {
        heap.build(&Control::default(), |builder| {
            numbered_row(builder, numbers)
        })
    };
    let (large, _small) = (build(1..4500).unwrap(), build(1..3).unwrap());
    drop(large);
    assert_eq!(numbers(&build(5000..9500).unwrap()).len(), 4500);
}

/// Heaps of one account of 4 MiB. Together they hold over a quarter of that in garbage.
fn heaps_of_garbage<const COUNT: usize>() -> (Arc<Account>, [Arc<SharedHeap>; COUNT]) {
    let account = Account::new(4 << 20);
    let heaps = [(); COUNT].map(|()| SharedHeap::new(Layout::Planes(1), &account).unwrap());
    for heap in &heaps {
        row(heap, 1..7500 / COUNT as u32).unwrap();
    }
    assert!(account.used() > 1 << 20);
    (account, heaps)
}

#[test]
fn a_ring_of_holders_that_want_each_others_memory_is_no_deadlock() {
    let (account, heaps) = heaps_of_garbage::<3>();
    let all_hold_a_heap = Barrier::new(heaps.len());
    let ask_for_memory = |own: &SharedHeap| {
        let control = &Control::default();
        for _ in 0..20 {
            all_hold_a_heap.wait();
            let _turn = own.lock(control).unwrap();
            all_hold_a_heap.wait();
            assert!(!account.make_room(usize::MAX, control));
        }
    };
    std::thread::scope(|scope| {
        for heap in &heaps {
            scope.spawn(|| ask_for_memory(heap));
        }
    });
}

#[test]
fn the_memory_of_a_working_heap_is_waited_for_however_long_that_takes() {
    let (account, [heap]) = heaps_of_garbage();
    let turn = heap.lock(&Control::default()).unwrap();
    std::thread::scope(|scope| {
        let asker = scope.spawn(|| account.reserve(7 << 19, &Control::default()));
        std::thread::sleep(Duration::from_millis(400));
        drop(turn);
        assert!(asker.join().unwrap().is_ok());
    });
}

#[test]
fn a_wait_for_memory_ends_when_its_call_is_cancelled() {
    let (account, [heap]) = heaps_of_garbage();
    let turn = heap.lock(&Control::default()).unwrap();
    let control = Control::default();
    std::thread::scope(|scope| {
        let asker = scope.spawn(|| account.reserve(7 << 19, &control));
        while turn.waiting().load(Relaxed) == 0 {
            std::thread::yield_now();
        }
        control.cancel();
        assert_eq!(asker.join().unwrap().err(), Some(Error::Cancelled));
    });
}

#[test]
fn nobody_waits_for_the_memory_of_a_heap_whose_holder_reads() {
    let (account, [heap]) = heaps_of_garbage();
    let control = &Control::default();
    let ask_for_memory = || account.make_room(usize::MAX, control);
    let read = |builder: &mut Builder| {
        let square = numbered_row(builder, 1..99)?;
        // As if the asker were what writes to the reader's pipe, and then the reader itself.
        std::thread::scope(|scope| scope.spawn(ask_for_memory).join().unwrap());
        ask_for_memory();
        Ok::<_, Error>(square)
    };
    assert_eq!(
        numbers(&heap.build(control, read).unwrap()),
        Vec::from_iter(1..99)
    );
}

#[test]
fn leave_to_pass_the_limit_goes_with_the_control_and_not_with_the_thread() {
    let heap = heap(300 << 10);
    let large_row =
        |control: &Control| heap.edit(control, |builder| numbered_row(builder, 1..9000));
    heap.account().overdraw(&Control::default(), |overdrawing| {
        assert!(large_row(&Control::default()).is_err());
        let built = std::thread::scope(|scope| scope.spawn(|| large_row(overdrawing)).join());
        assert!(built.unwrap().is_ok());
    });
    assert!(heap.account().used() <= 300 << 10);
}

#[cfg(debug_assertions)]
mod stale_ids {
    use super::*;

    /// A heap, and the root and the first leaf of a tree that it has collected.
    fn collected() -> (Arc<SharedHeap>, NodeId, NodeId) {
        let heap = heap(1 << 20);
        let tree = row(&heap, 1..9).unwrap();
        let root = tree.root();
        let leaf = first_leaf(&tree);
        drop(tree);
        collect(&heap, &[]);
        (heap, root, leaf)
    }

    fn first_leaf(tree: &Tree) -> NodeId {
        tree.occupied(tree.store().leaf_level()).next().unwrap().1
    }

    fn collect(heap: &SharedHeap, busy: &[NodeId]) {
        let mut heap = heap.lock(&Control::default()).unwrap();
        heap.collect(busy, Keep::Little).unwrap();
    }

    #[test]
    #[should_panic(expected = "a stale node id")]
    fn reading_a_collected_node_panics() {
        let (heap, root, _) = collected();
        heap.empty_tree().store().children(root);
    }

    #[test]
    #[should_panic(expected = "a stale node id")]
    fn reading_a_collected_leaf_panics() {
        let (heap, _, leaf) = collected();
        heap.empty_tree().store().words(leaf);
    }

    #[test]
    #[should_panic(expected = "a stale node id")]
    fn it_panics_although_the_slot_holds_another_leaf_by_now() {
        let (heap, _, leaf) = collected();
        let other = row(&heap, 11..19).unwrap();
        assert_eq!(first_leaf(&other).slot(), leaf.slot());
        other.store().words(leaf);
    }

    #[test]
    #[should_panic(expected = "a stale node id")]
    fn asking_the_collector_to_keep_a_collected_leaf_panics() {
        let (heap, _, leaf) = collected();
        collect(&heap, &[leaf]);
    }

    #[test]
    #[should_panic(expected = "a stale node id")]
    fn following_a_freed_result_before_the_heap_has_settled_panics() {
        let heap = heap(1 << 20);
        let node = row(&heap, 1..9).unwrap();
        let record = node.store().record(node.root());
        record.set_result(row(&heap, 11..19).unwrap().root());
        collect(&heap, &[]);
        node.store().children(record.result());
    }

    #[test]
    #[should_panic(expected = "is not a leaf")]
    fn reading_a_node_as_a_leaf_panics() {
        let tree = row(&heap(1 << 20), 1..9).unwrap();
        tree.store().words(tree.root());
    }

    #[test]
    fn freed_slots_are_poisoned() {
        let (heap, root, leaf) = collected();
        let store = heap.empty_tree().store();
        assert_eq!(store.leaves().get(leaf.slot()), [store::POISON; 32]);
        let children = store.records().at(root.slot()).key().quad();
        assert_eq!(children, [NodeId::UNKNOWN; 4]);
    }
}
