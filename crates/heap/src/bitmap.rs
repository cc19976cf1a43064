//! The mark bitmap of a full collection: one bit for every granule of each live object.

use std::ops::Range;

use crate::object::{Ref, layout, space};

/// One word of the bitmap covers a block of this many bytes.
pub(crate) const BLOCK_BYTES: usize = 64 * layout::GRANULE;

pub(crate) struct Bitmap {
    words: Vec<u64>,
    /// How many blocks to leave out before each space, so that the table spans only what is in use.
    skipped: Skips,
}

#[derive(Clone, Copy)]
struct Skips {
    eden: usize,
    survivors: usize,
    old: usize,
}

impl Bitmap {
    pub fn new([old, eden, survivors]: &[Range<usize>; 3]) -> Self {
        let mut total = 0;
        let mut place = |span: &Range<usize>| {
            let skipped = span.start / BLOCK_BYTES - total;
            total += span.len() / BLOCK_BYTES + 1;
            skipped
        };
        let skipped = Skips { eden: place(eden), survivors: place(survivors), old: place(old) };
        Self { words: vec![0; total], skipped }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// The index of the word that covers `position`.
    #[inline(always)]
    pub fn block(&self, position: usize) -> usize {
        let skipped = &self.skipped;
        if position >= space::OLD {
            return position / BLOCK_BYTES - skipped.old;
        }
        std::hint::cold_path();
        position / BLOCK_BYTES - if position < space::SURVIVORS[0] { skipped.eden } else { skipped.survivors }
    }

    #[inline(always)]
    pub fn word(&self, block: usize) -> u64 {
        self.words[block]
    }

    #[inline(always)]
    pub fn is_marked(&self, object: Ref) -> bool {
        self.words[self.block(object.position())] >> (object.0 % 64) & 1 == 1
    }

    /// Marks the first granule of `object`. Returns whether it was unmarked.
    #[inline(always)]
    pub fn mark(&mut self, object: Ref) -> bool {
        let block = self.block(object.position());
        let (word, bit) = (&mut self.words[block], 1 << (object.0 % 64));
        let was_clear = *word & bit == 0;
        *word |= bit;
        was_clear
    }

    /// Marks all `size` bytes of `object`.
    #[inline(always)]
    pub fn mark_extent(&mut self, object: Ref, size: usize) {
        let mut block = self.block(object.position());
        let (mut first, mut left) = (object.0 as usize % 64, size / layout::GRANULE);
        while first + left > 64 {
            self.words[block] |= u64::MAX << first;
            (block, left, first) = (block + 1, left - (64 - first), 0);
        }
        self.words[block] |= u64::MAX >> (64 - left) << first;
    }

    /// The first marked granule in `span`.
    #[inline(always)]
    pub fn next_marked(&self, span: Range<usize>) -> Option<Ref> {
        let mut position = span.start;
        while position < span.end {
            let rest = self.words[self.block(position)] >> (position / layout::GRANULE % 64);
            if rest != 0 {
                return Some(Ref::at(position + rest.trailing_zeros() as usize * layout::GRANULE));
            }
            position = (position / BLOCK_BYTES + 1) * BLOCK_BYTES;
        }
        None
    }
}
