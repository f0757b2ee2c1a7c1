//! A set of the field's row pairs that is quick to fill and to empty.

use super::{WORDS, WRITTEN_PAIRS};

/// Room for every word and one more, as a power of two so that no index needs a check.
const ROOM: usize = (WORDS + 1).next_power_of_two();

/// A bit for each pair of rows in each strip, and a list of the words that have any.
pub(super) struct Marks {
    bits: [u64; ROOM],
    list: [u16; ROOM],
    len: usize,
}

impl Marks {
    pub fn new() -> Box<Marks> {
        Box::new(Marks {
            bits: [0; ROOM],
            list: [0; ROOM],
            len: 0,
        })
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn word(&self, word: usize) -> u64 {
        self.bits[word % ROOM]
    }

    /// The words that are not zero, and their bits.
    pub fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        let words = self.list[..self.len].iter().map(|&word| usize::from(word));
        words.map(|word| (word, self.word(word)))
    }

    /// Has no branch: whether a word is new is as good as random.
    #[inline(always)]
    pub fn add_word(&mut self, word: usize, bits: u64) {
        let old = self.word(word);
        self.bits[word % ROOM] = old | bits;
        self.list[self.len % ROOM] = word as u16;
        self.len += usize::from(old < u64::from(bits != 0));
    }

    /// Adds pair `first + i` for each bit `i`.
    pub fn add(&mut self, first: usize, bits: u16) {
        let bits = u128::from(bits) << (first % 64);
        self.add_word(first / 64, bits as u64);
        self.add_word(first / 64 + 1, (bits >> 64) as u64);
    }

    /// Takes out what one window can write, and adds it to `taken`. Returns its first pair.
    #[inline(always)]
    pub fn take(&mut self, taken: &mut Marks) -> Option<usize> {
        let word = usize::from(self.list[self.len.checked_sub(1)? % ROOM]);
        let bits = self.word(word);
        let first = bits.trailing_zeros() % 64;
        let left = bits & !(((1 << WRITTEN_PAIRS) - 1) << first);
        self.bits[word % ROOM] = left;
        self.len -= usize::from(left == 0);
        match taken.word(word) {
            0 => taken.add_word(word, bits),
            old => taken.bits[word % ROOM] = old | bits,
        }
        Some(64 * word + first as usize)
    }

    pub fn add_all(&mut self, other: &Marks) {
        for (word, bits) in other.words() {
            self.add_word(word, bits);
        }
    }

    pub fn clear(&mut self) {
        for &word in &self.list[..self.len] {
            self.bits[usize::from(word)] = 0;
        }
        self.len = 0;
    }
}
