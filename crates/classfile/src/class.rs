//! The index over a class file, and its fields and methods (JVMS 4.1, 4.5, 4.6).

use bumpalo::Bump;

use crate::pool::tag;
use crate::reader::{Reader, counted_rows, u16_at};
use crate::{AccessFlags, Attributes, ConstantPool, CpIndex, FormatError, Name, ReferenceKind};

pub(crate) const MAGIC: u32 = 0xcafe_babe;

/// Where the parts of a class file lie. It is plain data and two slices, so it can live in an arena.
#[derive(Clone, Copy)]
pub struct ClassFile<'a> {
    pool: ConstantPool<'a>,
    sections: Sections,
}

#[derive(Clone, Copy)]
struct Sections {
    flags: u32,
    fields: u32,
    methods: u32,
    attributes: u32,
}

impl<'a> ClassFile<'a> {
    /// Finds the parts of a class file, checking only that they fill it exactly.
    pub fn index(bytes: &'a [u8], arena: &'a Bump) -> Result<Self, FormatError> {
        let mut reader = Reader::new(bytes);
        let magic = reader.u32().ok_or_else(FormatError::truncated)?;
        if magic != MAGIC {
            return Err(FormatError::malformed(format!("Incompatible magic value {magic}")));
        }
        if u32::try_from(bytes.len()).is_err() {
            return Err(FormatError::malformed("Class file is larger than 4 GiB"));
        }
        let count = reader.u32().and_then(|_version| reader.u16()).ok_or_else(FormatError::truncated)?;
        let offsets = arena.alloc_slice_fill_copy(usize::from(count), 0);
        let rest = bytes.get(index_pool(bytes, offsets)?..).ok_or_else(FormatError::truncated)?;
        let mut reader = Reader::new(rest);
        let sections = find_sections(&mut reader, bytes.len()).ok_or_else(FormatError::truncated)?;
        if !reader.rest().is_empty() {
            return Err(FormatError::malformed("Extra bytes at the end"));
        }
        Ok(Self { pool: ConstantPool { bytes, offsets }, sections })
    }

    /// The same index over copies of [`bytes`](Self::bytes) and [`pool_offsets`](Self::pool_offsets).
    pub fn relocate<'b>(&self, bytes: &'b [u8], offsets: &'b [u32]) -> ClassFile<'b> {
        assert!(bytes.len() == self.pool.bytes.len() && offsets.len() == self.pool.offsets.len());
        ClassFile { pool: ConstantPool { bytes, offsets }, sections: self.sections }
    }

    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.pool.bytes
    }

    /// The position of each constant in the file.
    pub fn pool_offsets(&self) -> &'a [u32] {
        self.pool.offsets
    }

    #[inline]
    pub fn pool(&self) -> ConstantPool<'a> {
        self.pool
    }

    #[inline]
    pub fn major(&self) -> u16 {
        self.pool.major()
    }

    pub fn minor(&self) -> u16 {
        u16_at(self.bytes(), 4)
    }

    pub(crate) fn pool_end(&self) -> usize {
        self.sections.flags as usize
    }

    fn header(&self, n: usize) -> u16 {
        u16_at(self.bytes(), self.sections.flags as usize + 2 * n)
    }

    /// The flags as they are written.
    pub fn raw_flags(&self) -> AccessFlags {
        AccessFlags::from_bits_retain(self.header(0))
    }

    /// The flags, without the bits that a VM ignores, and with `ABSTRACT` on every interface.
    pub fn flags(&self) -> AccessFlags {
        (self.raw_flags() & AccessFlags::OF_CLASS).with_implied_abstract(self.major())
    }

    pub fn this_index(&self) -> CpIndex {
        CpIndex(self.header(1))
    }

    pub fn name(&self) -> Name<'a> {
        self.pool.class_name(self.this_index())
    }

    pub fn super_index(&self) -> Option<CpIndex> {
        CpIndex(self.header(2)).nonzero()
    }

    pub fn super_name(&self) -> Option<Name<'a>> {
        self.super_index().map(|index| self.pool.class_name(index))
    }

    pub fn interface_indices(&self) -> impl ExactSizeIterator<Item = CpIndex> + Clone + use<'a> {
        counted_rows(&self.bytes()[self.sections.flags as usize + 6..]).map(|[index]| CpIndex(index))
    }

    pub fn interfaces(&self) -> impl ExactSizeIterator<Item = Name<'a>> + Clone + use<'a> {
        let pool = self.pool;
        self.interface_indices().map(move |index| pool.class_name(index))
    }

    #[inline]
    pub fn fields(&self) -> Members<'a> {
        self.members(self.sections.fields, AccessFlags::OF_FIELD)
    }

    #[inline]
    pub fn methods(&self) -> Members<'a> {
        self.members(self.sections.methods, AccessFlags::OF_METHOD)
    }

    #[inline]
    fn members(&self, offset: u32, meaningful: AccessFlags) -> Members<'a> {
        let section = &self.bytes()[offset as usize..];
        Members { pool: self.pool, reader: Reader::new(&section[2..]), remaining: u16_at(section, 0), meaningful }
    }

    pub fn attributes(&self) -> Attributes<'a> {
        self.attributes_at(self.sections.attributes)
    }

    /// The attributes whose [`Attributes::offset`] is given: four bytes are enough to remember a member's.
    #[inline]
    pub fn attributes_at(&self, offset: u32) -> Attributes<'a> {
        Attributes { pool: self.pool, offset }
    }
}

/// Records where each constant starts, and returns where the pool ends.
fn index_pool(bytes: &[u8], offsets: &mut [u32]) -> Result<usize, FormatError> {
    let mut at = 10;
    let mut slots = offsets.iter_mut().skip(1);
    while let Some(slot) = slots.next() {
        let Some(&[tag, high, low]) = bytes.get(at..at + 3) else { return Err(FormatError::truncated()) };
        *slot = at as u32;
        at += match tag {
            tag::UTF8 => 3 + usize::from(u16::from_be_bytes([high, low])),
            tag::CLASS | tag::STRING | tag::METHOD_TYPE | tag::MODULE | tag::PACKAGE => 3,
            tag::METHOD_HANDLE if ReferenceKind::from_u8(high).is_some() => 4,
            tag::METHOD_HANDLE => return Err(FormatError::malformed(format!("Bad method handle kind {high}"))),
            tag::INTEGER | tag::FLOAT | tag::FIELD..=tag::NAME_AND_TYPE | tag::DYNAMIC | tag::INVOKE_DYNAMIC => 5,
            tag::LONG | tag::DOUBLE => {
                slots.next().ok_or_else(|| FormatError::malformed("Constant pool ends inside a long or double"))?;
                9
            }
            _ => return Err(FormatError::malformed(format!("Unknown constant tag {tag}"))),
        };
    }
    Ok(at)
}

fn find_sections(reader: &mut Reader, file_length: usize) -> Option<Sections> {
    let position = |reader: &Reader| (file_length - reader.rest().len()) as u32;
    let skip_members = |reader: &mut Reader| {
        let start = position(reader);
        for _ in 0..reader.u16()? {
            reader.take(6)?;
            reader.skip_attributes()?;
        }
        Some(start)
    };
    let flags = position(reader);
    reader.take(6)?;
    reader.table(2)?;
    let (fields, methods, attributes) = (skip_members(reader)?, skip_members(reader)?, position(reader));
    reader.skip_attributes()?;
    Some(Sections { flags, fields, methods, attributes })
}

/// A field or a method.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    /// Without the bits that a VM ignores. A `<clinit>` is just `STATIC` (JVMS 4.6).
    pub flags: AccessFlags,
    pub name: Name<'a>,
    pub descriptor: Name<'a>,
    pub attributes: Attributes<'a>,
}

/// A member whose pool indices have not been followed yet.
pub(crate) struct RawMember<'a> {
    pub flags: AccessFlags,
    pub name: CpIndex,
    pub descriptor: CpIndex,
    pub attributes: Attributes<'a>,
}

#[derive(Clone)]
pub struct Members<'a> {
    pool: ConstantPool<'a>,
    reader: Reader<'a>,
    remaining: u16,
    meaningful: AccessFlags,
}

impl<'a> Members<'a> {
    #[inline]
    pub(crate) fn next_raw(&mut self) -> Option<RawMember<'a>> {
        self.remaining = self.remaining.checked_sub(1)?;
        let reader = &mut self.reader;
        let flags = AccessFlags::from_bits_retain(reader.u16()?) & self.meaningful;
        let (name, descriptor) = (CpIndex(reader.u16()?), CpIndex(reader.u16()?));
        Some(RawMember { flags, name, descriptor, attributes: Attributes::read(self.pool, reader)? })
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = Member<'a>;

    #[inline]
    fn next(&mut self) -> Option<Member<'a>> {
        let raw = self.next_raw()?;
        let name = self.pool.utf8(raw.name);
        let is_initializer = name == "<clinit>" && self.meaningful == AccessFlags::OF_METHOD;
        let flags = if is_initializer { AccessFlags::STATIC } else { raw.flags };
        Some(Member { flags, name, descriptor: self.pool.utf8(raw.descriptor), attributes: raw.attributes })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::from(self.remaining), Some(usize::from(self.remaining)))
    }
}

impl ExactSizeIterator for Members<'_> {}
