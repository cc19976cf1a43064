//! Frame maps: which slots hold references at an op.

use crate::op::Slot;

const WORD_BITS: usize = u32::BITS as usize;
const IN_TABLE: u32 = 1 << (WORD_BITS - 1);
/// The maps of one method may take this many words in all.
const MAX_TABLE_WORDS: usize = 1 << 23;

/// A bit for each slot. If they do not fit, it says where they are in a table, after their number of words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Map(u32);

impl Map {
    /// In ascending order.
    #[inline]
    pub fn slots(self, table: &[u32]) -> impl Iterator<Item = Slot> {
        let (mut bits, mut rest) = (self.0, &[][..]);
        if self.0 & IN_TABLE != 0 {
            let start = (self.0 - IN_TABLE) as usize;
            (bits, rest) = (table[start + 1], &table[start + 2..=start + table[start] as usize]);
        }
        let mut first_slot = 0;
        std::iter::from_fn(move || {
            while bits == 0 {
                bits = *rest.split_off_first()?;
                first_slot += WORD_BITS;
            }
            let slot = Slot::at(first_slot + bits.trailing_zeros() as usize);
            bits &= bits - 1;
            Some(slot)
        })
    }
}

#[derive(Default)]
pub struct MapTable {
    pub words: Vec<u32>,
    last_start: usize,
}

impl MapTable {
    /// Gives `None` if the table is full.
    #[inline]
    pub fn map<T>(&mut self, frame: &[T], is_reference: impl Fn(&T) -> bool) -> Option<Map> {
        let word = |values: &[T]| values.iter().rfold(0, |bits, value| bits << 1 | u32::from(is_reference(value)));
        if frame.len() < WORD_BITS {
            return Some(Map(word(frame)));
        }
        let start = self.words.len();
        self.words.push(frame.len().div_ceil(WORD_BITS) as u32);
        self.words.extend(frame.chunks(WORD_BITS).map(word));
        if self.words[self.last_start..start] == self.words[start..] {
            self.words.truncate(start);
        } else if start > MAX_TABLE_WORDS {
            self.words.truncate(start);
            return None;
        } else {
            self.last_start = start;
        }
        Some(Map(IN_TABLE + self.last_start as u32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_gives_back_its_slots_for_any_size_of_frame() {
        let mut table = MapTable::default();
        for (length, period) in (0..200).flat_map(|length| [1, 3, 3, 31, 70].map(|period| (length, period))) {
            let (frame, is_reference) = (Vec::from_iter(0..length), |slot: &usize| slot % period == period - 1);
            let map = table.map(&frame, is_reference).unwrap();
            assert!(map.slots(&table.words).map(Slot::index).eq(frame.into_iter().filter(is_reference)));
        }
    }
}
