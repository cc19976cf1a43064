//! The constant pool of a class being written.

use foldhash::HashMap;

use crate::pool::tag;
use crate::{Constant, CpIndex, MemberKind, Name};

/// Gives each constant one index, however often it is added.
#[derive(Clone, Default)]
pub struct PoolBuilder {
    bytes: Vec<u8>,
    slots: usize,
    known: HashMap<Vec<u8>, CpIndex>,
    /// Set when anything in the class overflows, so that only `finish` has to fail.
    pub(super) too_large: bool,
}

impl PoolBuilder {
    pub(super) fn narrow(&mut self, value: usize) -> u16 {
        self.too_large |= u16::try_from(value).is_err();
        value as u16
    }

    pub fn add(&mut self, constant: Constant) -> CpIndex {
        let single = |tag, first: CpIndex| [&[tag][..], &first.0.to_be_bytes()].concat();
        let pair =
            |tag, first: u16, second: CpIndex| [&[tag][..], &first.to_be_bytes(), &second.0.to_be_bytes()].concat();
        let entry = match constant {
            Constant::Utf8(text) => {
                [&[tag::UTF8][..], &self.narrow(text.bytes().len()).to_be_bytes(), text.bytes()].concat()
            }
            Constant::Integer(value) => [&[tag::INTEGER][..], &value.to_be_bytes()].concat(),
            Constant::Float(value) => [&[tag::FLOAT][..], &value.to_be_bytes()].concat(),
            Constant::Long(value) => [&[tag::LONG][..], &value.to_be_bytes()].concat(),
            Constant::Double(value) => [&[tag::DOUBLE][..], &value.to_be_bytes()].concat(),
            Constant::Class(name) => single(tag::CLASS, name),
            Constant::String(text) => single(tag::STRING, text),
            Constant::MethodType(descriptor) => single(tag::METHOD_TYPE, descriptor),
            Constant::Module(name) => single(tag::MODULE, name),
            Constant::Package(name) => single(tag::PACKAGE, name),
            Constant::Member { kind, class, name_and_type } => pair(kind as u8, class.0, name_and_type),
            Constant::NameAndType { name, descriptor } => pair(tag::NAME_AND_TYPE, name.0, descriptor),
            Constant::Dynamic { bootstrap, name_and_type } => pair(tag::DYNAMIC, bootstrap, name_and_type),
            Constant::InvokeDynamic { bootstrap, name_and_type } => pair(tag::INVOKE_DYNAMIC, bootstrap, name_and_type),
            Constant::MethodHandle { kind, reference } => {
                [&[tag::METHOD_HANDLE, kind as u8][..], &reference.0.to_be_bytes()].concat()
            }
        };
        *self.known.entry(entry).or_insert_with_key(|entry| {
            let index = CpIndex((self.slots + 1) as u16);
            self.slots += if matches!(constant, Constant::Long(_) | Constant::Double(_)) { 2 } else { 1 };
            self.bytes.extend_from_slice(entry);
            index
        })
    }

    pub fn utf8(&mut self, text: impl AsRef<[u8]>) -> CpIndex {
        self.add(Constant::Utf8(Name::new(text.as_ref())))
    }

    pub fn class(&mut self, name: impl AsRef<[u8]>) -> CpIndex {
        let name = self.utf8(name);
        self.add(Constant::Class(name))
    }

    pub fn string(&mut self, text: impl AsRef<[u8]>) -> CpIndex {
        let text = self.utf8(text);
        self.add(Constant::String(text))
    }

    pub fn name_and_type(&mut self, name: impl AsRef<[u8]>, descriptor: impl AsRef<[u8]>) -> CpIndex {
        let (name, descriptor) = (self.utf8(name), self.utf8(descriptor));
        self.add(Constant::NameAndType { name, descriptor })
    }

    pub fn member(
        &mut self,
        kind: MemberKind,
        class: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
    ) -> CpIndex {
        let (class, name_and_type) = (self.class(class), self.name_and_type(name, descriptor));
        self.add(Constant::Member { kind, class, name_and_type })
    }

    pub(super) fn write(&mut self, out: &mut Vec<u8>) {
        out.extend(self.narrow(self.slots + 1).to_be_bytes());
        out.extend_from_slice(&self.bytes);
    }
}
