//! The subroutines that an instruction is inside, and the locals that each has touched (JVMS 4.10.2.5).

use classfile::Bci;

/// Outermost first.
#[derive(Clone, Default)]
pub(crate) struct Subroutines(Vec<Active>);

#[derive(Clone)]
struct Active {
    entry: Bci,
    touched: Slots,
}

/// A set of local variables.
#[derive(Clone, Default)]
pub(crate) struct Slots(Vec<u64>);

impl Slots {
    pub fn contains(&self, slot: usize) -> bool {
        self.0.get(slot / 64).is_some_and(|word| word >> (slot % 64) & 1 != 0)
    }

    /// Sets bits in one word, and says whether any was clear.
    fn set(&mut self, word: usize, bits: u64) -> bool {
        self.0.resize(self.0.len().max(word + 1), 0);
        let old = self.0[word];
        self.0[word] |= bits;
        self.0[word] != old
    }
}

impl Subroutines {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Roughly the words of memory held.
    pub fn size(&self) -> usize {
        self.0.iter().map(|active| 4 + active.touched.0.len()).sum()
    }

    /// False if the subroutine is active already.
    pub fn enter(&mut self, entry: Bci) -> bool {
        let is_new = self.0.iter().all(|active| active.entry != entry);
        self.0.push(Active { entry, touched: Slots::default() });
        is_new
    }

    /// Leaves a subroutine and all inside it, and returns the locals that it touched; `None` if it is not active.
    pub fn leave(&mut self, entry: Bci) -> Option<Slots> {
        let depth = self.0.iter().position(|active| active.entry == entry)?;
        self.0.drain(depth..).next().map(|active| active.touched)
    }

    /// Says whether that is news.
    pub fn touch(&mut self, slot: usize) -> bool {
        self.0.iter_mut().fold(false, |changed, active| active.touched.set(slot / 64, 1 << (slot % 64)) | changed)
    }

    /// Keeps the subroutines that are active on both paths, with what either touched. Says whether that is news.
    pub fn merge(&mut self, other: &Self) -> bool {
        let (depth, mut changed, mut unmatched) = (self.0.len(), false, other.0.as_slice());
        self.0.retain_mut(|active| {
            let Some(found) = unmatched.iter().position(|other| other.entry == active.entry) else { return false };
            for (word, &bits) in unmatched[found].touched.0.iter().enumerate() {
                changed |= active.touched.set(word, bits);
            }
            unmatched = &unmatched[found + 1..];
            true
        });
        changed || self.0.len() != depth
    }
}
