//! Where fields lie in instances and mirrors.

use classfile::BasicType;
use smallvec::SmallVec;

/// A field on its way to an offset.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub basic_type: BasicType,
    pub is_static: bool,
    pub offset: u32,
}

pub(crate) type Slots = SmallVec<[Slot; 32]>;

/// Places the instance fields from `start` on, and returns where they end.
pub(crate) fn place_instance_fields(slots: &mut [Slot], start: u32) -> u32 {
    pack(slots, start, |slot| !slot.is_static)
}

/// Places the static fields from `start` on. The references come first, where the collector expects them.
pub(crate) fn place_static_fields(slots: &mut [Slot], start: u32) -> u32 {
    let is_reference = |slot: &Slot| slot.basic_type == BasicType::Reference;
    let references_end = pack(slots, start, |slot| slot.is_static && is_reference(slot));
    pack(slots, references_end, |slot| slot.is_static && !is_reference(slot))
}

/// At each offset goes the widest field that is aligned there, so that narrow fields fill the gap before wide ones.
fn pack(slots: &mut [Slot], mut offset: u32, is_included: impl Fn(&Slot) -> bool) -> u32 {
    const SIZES: [u32; 4] = [8, 4, 2, 1];
    let next_of_size = |slots: &[Slot], size: u32, from: usize| {
        (from..slots.len()).find(|&it| slots[it].basic_type.size_in_bytes() == size as usize && is_included(&slots[it]))
    };
    let mut next = SIZES.map(|size| (size, next_of_size(slots, size, 0)));
    while next.iter().any(|(_, index)| index.is_some()) {
        match next.iter_mut().find(|(size, index)| index.is_some() && offset.is_multiple_of(*size)) {
            Some((size, cursor)) => {
                let index = cursor.expect("a field of this size is left");
                slots[index].offset = offset;
                offset += *size;
                *cursor = next_of_size(slots, *size, index + 1);
            }
            None => offset += 1,
        }
    }
    offset
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slots(descriptors: &str, is_static: bool) -> Slots {
        let slot = |byte| Slot { basic_type: BasicType::from_descriptor_byte(byte).unwrap(), is_static, offset: 0 };
        descriptors.bytes().map(slot).collect()
    }

    fn offsets(slots: &[Slot]) -> Vec<u32> {
        slots.iter().map(|slot| slot.offset).collect()
    }

    #[test]
    fn narrow_fields_fill_the_gap_after_the_superclass() {
        let mut slots = slots("JBSIB", false);
        assert_eq!(place_instance_fields(&mut slots, 9), 25);
        assert_eq!(offsets(&slots), [16, 9, 10, 12, 24]);
    }

    #[test]
    fn a_wide_field_is_aligned_when_nothing_fills_the_gap() {
        let mut slots = slots("D", false);
        assert_eq!(place_instance_fields(&mut slots, 12), 24);
        assert_eq!(offsets(&slots), [16]);
    }

    #[test]
    fn static_references_come_first_and_together() {
        let mut slots = slots("JLZLIL", true);
        assert_eq!(place_instance_fields(&mut slots, 8), 8);
        assert_eq!(place_static_fields(&mut slots, 96), 121);
        assert_eq!(offsets(&slots), [112, 96, 120, 100, 108, 104]);
    }
}
