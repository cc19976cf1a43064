//! The types of the annotations on a declaration (JVMS 4.7.16).
//!
//! Annotations are never checked, so this reader trusts nothing and does not recurse.

use smallvec::{SmallVec, smallvec};

use crate::{Constant, ConstantPool, CpIndex, Name, Reader};

/// Yields the descriptor of each annotation, and stops at the first malformed one.
pub struct AnnotationTypes<'a> {
    pool: ConstantPool<'a>,
    reader: Reader<'a>,
    remaining: u16,
}

impl<'a> AnnotationTypes<'a> {
    pub(crate) fn new(pool: ConstantPool<'a>, attribute: &'a [u8]) -> Self {
        let mut reader = Reader::new(attribute);
        let remaining = reader.u16().unwrap_or(0);
        Self { pool, reader, remaining }
    }
}

impl<'a> Iterator for AnnotationTypes<'a> {
    type Item = Name<'a>;

    fn next(&mut self) -> Option<Name<'a>> {
        let remaining = std::mem::take(&mut self.remaining).checked_sub(1)?;
        let Constant::Utf8(descriptor) = self.pool.get(CpIndex(self.reader.u16()?))? else { return None };
        skip_elements(&mut self.reader)?;
        self.remaining = remaining;
        Some(descriptor)
    }
}

fn skip_elements(reader: &mut Reader) -> Option<()> {
    // For each open annotation or array: how many values are left, and the size of the name before each.
    let mut open: SmallVec<[(u16, u8); 8]> = smallvec![(reader.u16()?, 2)];
    while let Some((left, name_size)) = open.pop() {
        let Some(left) = left.checked_sub(1) else { continue };
        open.push((left, name_size));
        reader.take(usize::from(name_size))?;
        match (reader.u8()?, reader.u16()?) {
            (b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b's' | b'c', _) => {}
            (b'e', _) => _ = reader.u16()?,
            (b'@', _) => open.push((reader.u16()?, 2)),
            (b'[', length) => open.push((length, 0)),
            _ => return None,
        }
    }
    Some(())
}
