//! The small values that name nodes, and the record that holds one.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::*};

use super::stamps::CHECKS_IDS;
use crate::kernel::prefetch;

/// A node of level `n` is a square of side 2^n.
pub(crate) type Level = u32;
/// North-west, north-east, south-west, south-east.
pub(crate) type Quad = [NodeId; 4];

/// A node or a leaf of one store. It is valid until the next collection, and after that only if
/// a [`Tree`](super::Tree) reaches it or the collector was told to keep it.
///
/// Leaves have the top bit set, so four children tell their parent's level without storing it.
/// In a debug build the next three bits are a [stamp](super::stamps), and a stale id panics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId(u32);

impl NodeId {
    /// The empty square of every level.
    pub(crate) const EMPTY: NodeId = NodeId(0);
    /// In place of a result that nobody has computed.
    pub(crate) const UNKNOWN: NodeId = NodeId(u32::MAX);
    /// In place of a result that somebody is computing.
    pub(crate) const PENDING: NodeId = NodeId(u32::MAX - 1);
    /// The most slots in an arena.
    pub(super) const SLOTS: usize = (1 << Self::SLOT_BITS) - 1024;
    const SLOT_BITS: u32 = if CHECKS_IDS { 28 } else { 31 };
    const LEAF: u32 = 1 << 31;
    /// The bits between the slot and [`LEAF`](Self::LEAF). A release build has none.
    const STAMP: u32 = Self::LEAF - (1 << Self::SLOT_BITS);

    #[inline(always)]
    pub(super) fn record(slot: u32, stamp: u8) -> NodeId {
        NodeId(slot | u32::from(stamp) << Self::SLOT_BITS & Self::STAMP)
    }

    #[inline(always)]
    pub(super) fn leaf(slot: u32, stamp: u8) -> NodeId {
        NodeId(Self::record(slot, stamp).0 | Self::LEAF)
    }

    #[inline(always)]
    pub(super) fn has_stamp(self, stamp: u8) -> bool {
        self.0 & Self::STAMP == Self::record(0, stamp).0
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether this is a real result, not [`UNKNOWN`](Self::UNKNOWN) or pending.
    #[inline(always)]
    pub(crate) fn is_known(self) -> bool {
        self.0 < Self::PENDING.0
    }

    #[inline(always)]
    pub(super) fn is_leaf(self) -> bool {
        self.0 >= Self::LEAF
    }

    #[inline(always)]
    pub(super) fn slot(self) -> u32 {
        self.0 & !(Self::LEAF | Self::STAMP)
    }

    /// As `slot`, for an id that is not a leaf's. It takes no instruction in a release build. A leaf
    /// keeps its top bit, and so gives a number beyond every slot.
    #[inline(always)]
    pub(super) fn record_slot(self) -> u32 {
        self.0 & !Self::STAMP
    }
}

/// Four children in two words, west in the low half of each: the form that is hashed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Key {
    north: u64,
    south: u64,
}

impl Key {
    #[inline(always)]
    pub(crate) fn new([nw, ne, sw, se]: Quad) -> Key {
        let pair = |west: NodeId, east: NodeId| u64::from(west.0) | u64::from(east.0) << 32;
        Key {
            north: pair(nw, ne),
            south: pair(sw, se),
        }
    }

    #[inline(always)]
    pub(crate) fn quad(self) -> Quad {
        let id = |word: u64| NodeId(word as u32);
        [
            id(self.north),
            id(self.north >> 32),
            id(self.south),
            id(self.south >> 32),
        ]
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.north | self.south == 0
    }

    /// The square that straddles this one and its eastern neighbour.
    #[inline(always)]
    pub(crate) fn beside(self, east: Key) -> Key {
        Key {
            north: self.north >> 32 | east.north << 32,
            south: self.south >> 32 | east.south << 32,
        }
    }

    /// The square that straddles this one and its southern neighbour.
    #[inline(always)]
    pub(crate) fn above(self, south: Key) -> Key {
        Key {
            north: self.south,
            south: south.north,
        }
    }

    #[inline(always)]
    pub(super) fn hash(self, tag: Tag) -> u64 {
        let salt = u64::from(tag.0).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        fold(self.north ^ 0xa076_1d64_78bd_642f, self.south ^ salt)
    }
}

/// Whether an instruction gives all 128 bits of a product. Elsewhere that is a slow call.
const HAS_WIDE_PRODUCT: bool = usize::BITS == 64;

/// The two halves of a full product, folded together: one multiplication mixes two words.
#[inline(always)]
pub(super) fn fold(a: u64, b: u64) -> u64 {
    if !HAS_WIDE_PRODUCT {
        return fold_by_low_products(a, b);
    }
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Mixes two words where a product has only its low half. Each bit of that depends on none above it,
/// so the high bits are brought down between the multiplications.
#[inline(always)]
fn fold_by_low_products(a: u64, b: u64) -> u64 {
    let from_a = a.wrapping_mul(0xe703_7ed1_a0b4_28db);
    let from_b = b.wrapping_mul(0x8ebc_6af0_9c88_c6e3);
    let both = from_a.rotate_left(32).wrapping_add(from_b);
    let product = (both ^ both >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    product ^ product >> 32
}

/// Tells apart records with the same children. A record tagged [`Tag::NODE`] is the node itself;
/// any other is only a place for one more result, and is never a child.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tag(u32);

impl Tag {
    pub(crate) const NODE: Tag = Tag((1 << 31) - 1);
    /// How many other tags there are.
    pub(crate) const MEMOS: u32 = 1 << 31;

    pub(crate) fn memo(number: u32) -> Tag {
        Tag(Self::MEMOS | number)
    }
}

/// 24 bytes. All zeros is the empty node, whose result is itself.
#[repr(C)]
pub(crate) struct Record {
    north: AtomicU64,
    south: AtomicU64,
    /// A memo's tag; or, for a node, any lower value: its cached weight, zero while unknown.
    tag: AtomicU32,
    result: AtomicU32,
}

impl Record {
    #[inline(always)]
    pub(super) fn fill(&self, key: Key, tag: Tag) {
        self.north.store(key.north, Relaxed);
        self.south.store(key.south, Relaxed);
        self.tag
            .store(if tag == Tag::NODE { 0 } else { tag.0 }, Relaxed);
        self.result.store(NodeId::UNKNOWN.0, Relaxed);
    }

    #[inline(always)]
    pub(crate) fn key(&self) -> Key {
        Key {
            north: self.north.load(Relaxed),
            south: self.south.load(Relaxed),
        }
    }

    #[inline(always)]
    pub(super) fn tag(&self) -> Tag {
        Tag(self.tag.load(Relaxed).max(Tag::NODE.0))
    }

    #[inline(always)]
    pub(super) fn matches(&self, key: Key, tag: Tag) -> bool {
        let own = self.key();
        (own.north ^ key.north) | (own.south ^ key.south) | u64::from(self.tag().0 ^ tag.0) == 0
    }

    /// As `matches` with [`Tag::NODE`], in fewer instructions.
    #[inline(always)]
    pub(super) fn is_node_of(&self, key: Key) -> bool {
        let (own, is_memo) = (self.key(), self.tag.load(Relaxed) >> 31);
        (own.north ^ key.north) | (own.south ^ key.south) | u64::from(is_memo) == 0
    }

    /// As `matches` with any other tag, except that the empty node is its own memo.
    #[inline(always)]
    pub(super) fn is_memo_of(&self, key: Key, tag: Tag) -> bool {
        let (own, wanted) = (self.key(), select_unpredictable(key.is_empty(), 0, tag.0));
        let other_tag = self.tag.load(Relaxed) ^ wanted;
        (own.north ^ key.north) | (own.south ^ key.south) | u64::from(other_tag) == 0
    }

    #[inline(always)]
    pub(super) fn prefetch(&self) {
        // A quarter of the records straddle two cache lines.
        prefetch(&self.north);
        prefetch(&self.result);
    }

    #[inline(always)]
    pub(crate) fn result(&self) -> NodeId {
        NodeId(self.result.load(Acquire))
    }

    #[inline(always)]
    pub(crate) fn set_result(&self, result: NodeId) {
        self.result.store(result.0, Release);
    }

    /// Changes the result from `old` to `new`, unless another thread has changed it first.
    #[inline(always)]
    pub(crate) fn replace_result(&self, old: NodeId, new: NodeId) -> bool {
        self.result
            .compare_exchange(old.0, new.0, Relaxed, Relaxed)
            .is_ok()
    }

    pub(super) fn has_weight(&self) -> bool {
        self.tag.load(Relaxed) != 0
    }

    /// The node's weight, which `compute` gives the first time: above zero and below 2^31.
    #[inline]
    pub(super) fn weight(&self, compute: impl FnOnce() -> u32) -> u32 {
        match self.tag.load(Relaxed) {
            0 => {
                let weight = compute();
                self.tag.store(weight, Relaxed);
                weight
            }
            weight => weight,
        }
    }
}

#[test]
fn words_that_differ_in_any_few_bits_are_spread_by_low_products() {
    for [shift_a, shift_b] in [[0, 0], [0, 56], [24, 56], [32, 0], [56, 24], [56, 56]] {
        let hashes =
            (0..1 << 16).map(|n| fold_by_low_products((n & 0xff) << shift_a, (n >> 8) << shift_b));
        // The index takes a bucket from the high bits, and a tag from the low seven.
        let places: ahash::AHashSet<_> = hashes.map(|hash| (hash >> 48, hash & 0x7f)).collect();
        // Random numbers would fill about 65,280.
        assert!(
            places.len() > 65_000,
            "{shift_a}, {shift_b}: {}",
            places.len()
        );
    }
}
