//! Writes the methods of generated classes. They are never verified, and so have no stack maps.

use std::ops::{Deref, DerefMut};

use classfile::build::{ClassBuilder, CodeBuilder, PoolBuilder};
use classfile::{AccessFlags, Constant, FieldType, InvokeKind, Kind, MemberKind, MethodDescriptor, Name, opcode};

pub(super) const OBJECT: &str = "java/lang/Object";
const MAJOR_VERSION: u16 = 61;

pub(super) fn class(name: impl AsRef<[u8]>) -> ClassBuilder {
    ClassBuilder::new(MAJOR_VERSION, AccessFlags::SUPER | AccessFlags::FINAL | AccessFlags::SYNTHETIC, name, OBJECT)
}

/// Adds a method whose operand stack never has more than `max_stack` words.
pub(super) fn method(
    class: &mut ClassBuilder,
    flags: AccessFlags,
    (name, descriptor): (impl AsRef<[u8]>, impl AsRef<[u8]>),
    max_stack: usize,
    write: impl FnOnce(&mut Assembler),
) {
    let locals =
        MethodDescriptor::new(Name::new(descriptor.as_ref())).parameter_slots() + usize::from(!flags.is_static());
    let mut assembler = Assembler { pool: &mut class.pool, code: CodeBuilder::new(max_stack as u16, locals as u16) };
    write(&mut assembler);
    let code = assembler.code;
    class.method(flags, name, descriptor, code);
}

/// Each parameter, with how it is loaded and its local variable, if the first is in `slot`.
pub(super) fn parameters(
    descriptor: MethodDescriptor<'_>,
    mut slot: u16,
) -> impl Iterator<Item = (FieldType<'_>, Kind, u16)> {
    descriptor.parameters().map(move |parameter| {
        let (basic, first) = (parameter.basic_type(), slot);
        slot += basic.slots() as u16;
        (parameter, basic.kind().expect("no parameter is void"), first)
    })
}

pub(super) struct Assembler<'a> {
    pub pool: &'a mut PoolBuilder,
    code: CodeBuilder,
}

impl Assembler<'_> {
    /// An instruction whose operand is a class.
    pub fn with_class(&mut self, opcode: u8, name: impl AsRef<[u8]>) {
        self.code.op_with(opcode, self.pool.class(name));
    }

    pub fn with_field(
        &mut self,
        opcode: u8,
        class: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
    ) {
        self.code.op_with(opcode, self.pool.member(MemberKind::Field, class, name, descriptor));
    }

    /// Calls a method of a class.
    pub fn call(
        &mut self,
        kind: InvokeKind,
        class: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
    ) {
        self.code.invoke(kind, self.pool.member(MemberKind::Method, class, name, &descriptor), descriptor);
    }

    pub fn string(&mut self, text: impl AsRef<[u8]>) {
        self.code.op_with(opcode::LDC_W, self.pool.string(text));
    }

    pub fn integer(&mut self, value: i32) {
        self.code.op_with(opcode::LDC_W, self.pool.add(Constant::Integer(value)));
    }
}

impl Deref for Assembler<'_> {
    type Target = CodeBuilder;

    fn deref(&self) -> &CodeBuilder {
        &self.code
    }
}

impl DerefMut for Assembler<'_> {
    fn deref_mut(&mut self) -> &mut CodeBuilder {
        &mut self.code
    }
}
