//! The values that a lambda captures, as fields of its class.

use classfile::build::ClassBuilder;
use classfile::opcode::{DUP, GETFIELD, NEW, PUTFIELD};
use classfile::{AccessFlags, FieldType, Kind, MethodDescriptor};

use super::assembler::{self, Assembler};

/// The static method that makes an instance. Reflection leaves out names like this one.
pub(super) const FACTORY: &str = "<new>";

/// The fields of a lambda class: one for each parameter of the site's descriptor.
#[derive(Clone, Copy)]
pub(super) struct Captures<'a> {
    pub class: &'a [u8],
    pub descriptor: MethodDescriptor<'static>,
}

pub(super) struct Capture<'a> {
    class: &'a [u8],
    pub index: usize,
    name: String,
    pub type_of: FieldType<'static>,
    kind: Kind,
    /// Its local variable in a static method with the site's descriptor.
    slot: u16,
}

impl Capture<'_> {
    pub fn load(&self, code: &mut Assembler) {
        code.load(Kind::Reference, 0);
        code.with_field(GETFIELD, self.class, &self.name, self.type_of.descriptor());
    }

    /// Sets the field of the object on the stack, from parameters that start at `first_slot`.
    fn store(&self, code: &mut Assembler, first_slot: u16) {
        code.load(self.kind, first_slot + self.slot);
        code.with_field(PUTFIELD, self.class, &self.name, self.type_of.descriptor());
    }
}

impl<'a> Captures<'a> {
    pub fn for_each(self, mut visit: impl FnMut(Capture<'a>)) {
        for (index, (type_of, kind, slot)) in assembler::parameters(self.descriptor, 0).enumerate() {
            visit(Capture { class: self.class, index, name: format!("arg${}", index + 1), type_of, kind, slot });
        }
    }

    /// Adds the fields, and the constructor that reflection expects to find.
    pub fn declare(self, class: &mut ClassBuilder) {
        self.for_each(|field| {
            _ = class.field(AccessFlags::PRIVATE | AccessFlags::FINAL, field.name, field.type_of.descriptor())
        });
        let descriptor = self.descriptor.descriptor().bytes();
        let descriptor =
            [&descriptor[..descriptor.len() - self.descriptor.result().descriptor().bytes().len()], b"V"].concat();
        assembler::method(class, AccessFlags::PRIVATE, ("<init>", descriptor), 3, |code| {
            self.for_each(|field| {
                code.load(Kind::Reference, 0);
                field.store(code, 1);
            });
            code.return_value(None);
        });
    }

    /// The factory sets the fields itself, which saves a call for each instance.
    pub fn add_factory(self, class: &mut ClassBuilder) {
        if self.descriptor.parameters().next().is_none() {
            return;
        }
        assembler::method(
            class,
            AccessFlags::PRIVATE | AccessFlags::STATIC,
            (FACTORY, self.descriptor.descriptor()),
            4,
            |code| {
                code.with_class(NEW, self.class);
                self.for_each(|field| {
                    code.op(DUP);
                    field.store(code, 0);
                });
                code.return_value(Some(Kind::Reference));
            },
        );
    }
}
