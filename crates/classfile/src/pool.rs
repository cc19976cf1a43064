//! The constant pool (JVMS 4.4).

use std::fmt;

use crate::Name;
use crate::reader::{Reader, u16_at};

pub(crate) mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

/// An index into a constant pool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct CpIndex(pub u16);

impl CpIndex {
    /// Where an index is optional, zero stands for none.
    #[inline]
    pub fn nonzero(self) -> Option<Self> {
        (self.0 != 0).then_some(self)
    }
}

impl From<CpIndex> for usize {
    #[inline]
    fn from(index: CpIndex) -> usize {
        usize::from(index.0)
    }
}

impl fmt::Display for CpIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// What a method handle does (JVMS 5.4.3.5).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum ReferenceKind {
    GetField = 1,
    GetStatic,
    PutField,
    PutStatic,
    InvokeVirtual,
    InvokeStatic,
    InvokeSpecial,
    NewInvokeSpecial,
    InvokeInterface,
}

impl ReferenceKind {
    pub fn from_u8(number: u8) -> Option<Self> {
        use ReferenceKind::*;
        let all = [
            GetField,
            GetStatic,
            PutField,
            PutStatic,
            InvokeVirtual,
            InvokeStatic,
            InvokeSpecial,
            NewInvokeSpecial,
            InvokeInterface,
        ];
        all.get(usize::from(number.wrapping_sub(1))).copied()
    }

    pub fn is_field(self) -> bool {
        self as u8 <= Self::PutStatic as u8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum MemberKind {
    Field = tag::FIELD,
    Method = tag::METHOD,
    InterfaceMethod = tag::INTERFACE_METHOD,
}

/// A symbolic reference to a field or method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberRef<'a> {
    pub class: CpIndex,
    pub name: Name<'a>,
    pub descriptor: Name<'a>,
    pub kind: MemberKind,
}

/// One entry of a pool, with its references to other entries left as indices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant<'a> {
    Utf8(Name<'a>),
    Integer(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    Class(CpIndex),
    String(CpIndex),
    Member { kind: MemberKind, class: CpIndex, name_and_type: CpIndex },
    NameAndType { name: CpIndex, descriptor: CpIndex },
    MethodHandle { kind: ReferenceKind, reference: CpIndex },
    MethodType(CpIndex),
    Dynamic { bootstrap: u16, name_and_type: CpIndex },
    InvokeDynamic { bootstrap: u16, name_and_type: CpIndex },
    Module(CpIndex),
    Package(CpIndex),
}

/// The constant pool of a class. [`get`](Self::get) takes any index; the shortcuts need an entry of the right kind.
#[derive(Clone, Copy)]
pub struct ConstantPool<'a> {
    pub(crate) bytes: &'a [u8],
    /// Where each entry's tag lies. An unusable index has offset 0, where the magic number matches no tag.
    pub(crate) offsets: &'a [u32],
}

impl<'a> ConstantPool<'a> {
    /// The `constant_pool_count`: one more than the highest index.
    #[inline]
    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() <= 1
    }

    /// `None` for index 0, the second half of a long or double, and an index past the end.
    #[inline]
    pub fn get(&self, index: CpIndex) -> Option<Constant<'a>> {
        let mut entry = Reader::new(self.bytes.get(*self.offsets.get(usize::from(index))? as usize..)?);
        let index = |entry: &mut Reader| entry.u16().map(CpIndex);
        let member = |kind, mut entry| {
            Some(Constant::Member { kind, class: index(&mut entry)?, name_and_type: index(&mut entry)? })
        };
        Some(match entry.u8()? {
            tag::UTF8 => Constant::Utf8(Name::new(entry.table(1)?)),
            tag::INTEGER => Constant::Integer(entry.i32()?),
            tag::FLOAT => Constant::Float(f32::from_be_bytes(entry.array()?)),
            tag::LONG => Constant::Long(i64::from_be_bytes(entry.array()?)),
            tag::DOUBLE => Constant::Double(f64::from_be_bytes(entry.array()?)),
            tag::CLASS => Constant::Class(index(&mut entry)?),
            tag::STRING => Constant::String(index(&mut entry)?),
            tag::FIELD => member(MemberKind::Field, entry)?,
            tag::METHOD => member(MemberKind::Method, entry)?,
            tag::INTERFACE_METHOD => member(MemberKind::InterfaceMethod, entry)?,
            tag::NAME_AND_TYPE => Constant::NameAndType { name: index(&mut entry)?, descriptor: index(&mut entry)? },
            tag::METHOD_HANDLE => {
                Constant::MethodHandle { kind: ReferenceKind::from_u8(entry.u8()?)?, reference: index(&mut entry)? }
            }
            tag::METHOD_TYPE => Constant::MethodType(index(&mut entry)?),
            tag::DYNAMIC => Constant::Dynamic { bootstrap: entry.u16()?, name_and_type: index(&mut entry)? },
            tag::INVOKE_DYNAMIC => {
                Constant::InvokeDynamic { bootstrap: entry.u16()?, name_and_type: index(&mut entry)? }
            }
            tag::MODULE => Constant::Module(index(&mut entry)?),
            tag::PACKAGE => Constant::Package(index(&mut entry)?),
            _ => return None,
        })
    }

    /// Every usable entry, in order.
    pub fn iter(&self) -> impl Iterator<Item = (CpIndex, Constant<'a>)> + use<'a> {
        let pool = *self;
        (1..self.len() as u16).map(CpIndex).filter_map(move |index| Some((index, pool.get(index)?)))
    }

    /// The `n`th two-byte operand of an entry.
    #[inline]
    fn operand(&self, index: CpIndex, n: usize) -> CpIndex {
        CpIndex(u16_at(self.bytes, self.offsets[usize::from(index)] as usize + 1 + 2 * n))
    }

    /// The tag of an entry; one that no constant has for an unusable index.
    #[inline]
    pub(crate) fn tag(&self, index: CpIndex) -> u8 {
        self.offsets.get(usize::from(index)).map_or(0, |&offset| self.bytes[offset as usize])
    }

    #[inline]
    pub fn utf8(&self, index: CpIndex) -> Name<'a> {
        debug_assert_eq!(self.tag(index), tag::UTF8);
        let start = self.offsets[usize::from(index)] as usize + 3;
        Name::new(&self.bytes[start..start + usize::from(u16_at(self.bytes, start - 2))])
    }

    /// The name of a `Class` entry: an internal class name, or the descriptor of an array.
    #[inline]
    pub fn class_name(&self, index: CpIndex) -> Name<'a> {
        debug_assert_eq!(self.tag(index), tag::CLASS);
        self.utf8(self.operand(index, 0))
    }

    /// The name and descriptor of a `NameAndType` entry.
    #[inline]
    pub fn name_and_type(&self, index: CpIndex) -> (Name<'a>, Name<'a>) {
        debug_assert_eq!(self.tag(index), tag::NAME_AND_TYPE);
        (self.utf8(self.operand(index, 0)), self.utf8(self.operand(index, 1)))
    }

    /// The name and descriptor of a field, method, `Dynamic` or `InvokeDynamic` entry.
    #[inline]
    pub fn name_and_type_of(&self, index: CpIndex) -> (Name<'a>, Name<'a>) {
        self.name_and_type(self.operand(index, 1))
    }

    /// The `Utf8` entry that holds the descriptor of a field, method, `Dynamic` or `InvokeDynamic` entry.
    #[inline]
    pub fn descriptor_index(&self, index: CpIndex) -> CpIndex {
        self.operand(self.operand(index, 1), 1)
    }

    #[inline]
    pub fn member_ref(&self, index: CpIndex) -> MemberRef<'a> {
        let kind = match self.tag(index) {
            tag::FIELD => MemberKind::Field,
            tag::METHOD => MemberKind::Method,
            _ => MemberKind::InterfaceMethod,
        };
        debug_assert_eq!(self.tag(index), kind as u8);
        let (name, descriptor) = self.name_and_type_of(index);
        MemberRef { class: self.operand(index, 0), name, descriptor, kind }
    }

    /// The version of the file, which decides which attributes count.
    #[inline]
    pub(crate) fn major(&self) -> u16 {
        u16_at(self.bytes, 6)
    }
}
