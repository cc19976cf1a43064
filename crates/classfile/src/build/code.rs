//! An assembler for the code of one method.

use super::{List, PoolBuilder, words};
use crate::opcode::*;
use crate::{BasicType, Bci, CpIndex, InvokeKind, Kind, MethodDescriptor, Name};

/// A place in the code, which can be branched to before it is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(usize);

#[derive(Clone, Default)]
pub struct CodeBuilder {
    pub max_stack: u16,
    pub max_locals: u16,
    bytecode: Vec<u8>,
    labels: Vec<Option<Bci>>,
    branches: Vec<(Bci, Label)>,
    handlers: Vec<([Label; 3], Option<CpIndex>)>,
    attributes: Vec<(&'static str, Vec<u8>)>,
}

impl CodeBuilder {
    pub fn new(max_stack: u16, max_locals: u16) -> Self {
        Self { max_stack, max_locals, ..Self::default() }
    }

    /// The offset of the next instruction.
    pub fn bci(&self) -> Bci {
        self.bytecode.len()
    }

    /// Appends opcodes and operands as they are.
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytecode.extend_from_slice(bytes);
        self
    }

    pub fn op(&mut self, opcode: u8) -> &mut Self {
        self.raw(&[opcode])
    }

    /// Appends an instruction whose operand is a two-byte pool index.
    pub fn op_with(&mut self, opcode: u8, index: CpIndex) -> &mut Self {
        self.op(opcode).raw(&index.0.to_be_bytes())
    }

    pub fn int(&mut self, value: i16) -> &mut Self {
        self.op(SIPUSH).raw(&value.to_be_bytes())
    }

    pub fn load(&mut self, kind: Kind, slot: u16) -> &mut Self {
        self.local(ILOAD + kind as u8, slot)
    }

    pub fn store(&mut self, kind: Kind, slot: u16) -> &mut Self {
        self.local(ISTORE + kind as u8, slot)
    }

    fn local(&mut self, opcode: u8, slot: u16) -> &mut Self {
        match slot.to_be_bytes() {
            [0, low] => self.raw(&[opcode, low]),
            [high, low] => self.raw(&[WIDE, opcode, high, low]),
        }
    }

    pub fn return_value(&mut self, kind: Option<Kind>) -> &mut Self {
        self.op(kind.map_or(RETURN, |kind| IRETURN + kind as u8))
    }

    /// Widens or narrows the value on top of the stack; nothing if the kinds are the same or either is a reference.
    pub fn convert(&mut self, from: Kind, to: Kind) -> &mut Self {
        if from == to || from == Kind::Reference || to == Kind::Reference {
            return self;
        }
        self.op(I2L + 3 * from as u8 + to as u8 - u8::from(to as u8 > from as u8))
    }

    /// Appends a `newarray`; `element` must be primitive.
    pub fn new_array(&mut self, element: BasicType) -> &mut Self {
        let position = crate::decoder::NEW_ARRAY_TYPES.iter().position(|&known| known == element);
        self.raw(&[NEWARRAY, 4 + position.expect("a primitive type") as u8])
    }

    /// Calls the method at `index`, whose descriptor an `invokeinterface` needs for its count.
    pub fn invoke(&mut self, kind: InvokeKind, index: CpIndex, descriptor: impl AsRef<[u8]>) -> &mut Self {
        self.op_with(INVOKEVIRTUAL + kind as u8, index);
        if kind == InvokeKind::Interface {
            let slots = MethodDescriptor::new(Name::new(descriptor.as_ref())).parameter_slots();
            self.raw(&[(slots + 1) as u8, 0]);
        }
        self
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() - 1)
    }

    /// Puts `label` before the next instruction.
    pub fn bind(&mut self, label: Label) -> &mut Self {
        self.labels[label.0] = Some(self.bci());
        self
    }

    /// Appends a branch, `goto` or `jsr` with a two-byte offset.
    pub fn branch(&mut self, opcode: u8, target: Label) -> &mut Self {
        self.branches.push((self.bci(), target));
        self.raw(&[opcode, 0, 0])
    }

    pub fn handler(&mut self, start: Label, end: Label, handler: Label, catch_type: Option<CpIndex>) -> &mut Self {
        self.handlers.push(([start, end, handler], catch_type));
        self
    }

    pub fn attribute(&mut self, name: &'static str, data: Vec<u8>) -> &mut Self {
        self.attributes.push((name, data));
        self
    }

    /// The contents of the `Code` attribute. Every label that is used must have been bound.
    pub fn finish(mut self, pool: &mut PoolBuilder) -> Vec<u8> {
        let place = |label: Label| self.labels[label.0].expect("a bound label");
        for &(bci, target) in &self.branches {
            let offset = place(target) as isize - bci as isize;
            pool.too_large |= i16::try_from(offset).is_err();
            self.bytecode[bci + 1..bci + 3].copy_from_slice(&(offset as i16).to_be_bytes());
        }
        let mut out = words([self.max_stack, self.max_locals, 0, pool.narrow(self.bytecode.len())]);
        out.extend_from_slice(&self.bytecode);
        let (mut handlers, mut attributes) = (List::default(), List::default());
        for &(labels, catch_type) in &self.handlers {
            handlers
                .push(labels.map(|label| place(label) as u16).into_iter().chain([catch_type.unwrap_or_default().0]));
        }
        self.attributes.iter().for_each(|(name, data)| attributes.push_attribute(pool, (name, data)));
        handlers.write(pool, &mut out);
        attributes.write(pool, &mut out);
        out
    }
}
