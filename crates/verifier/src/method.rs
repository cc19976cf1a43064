//! The method being verified, and where its instructions start.

use classfile::{Bci, Code, DecodeError, ExceptionHandler, Instruction, Member, decode_inline, opcode};

use crate::Hierarchy;
use crate::context::{Algorithm, Context};
use crate::error::{Checked, Stop};
use crate::frame::Frame;
use crate::types::{Element, Type};

/// How many types may be stored for the frames of one method: 128 MiB.
pub(crate) const STORAGE_LIMIT: usize = 1 << 24;

#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    pub starts_instruction: bool,
    pub starts_try: bool,
}

pub(crate) struct Method<'m, 'a, H: Hierarchy> {
    pub context: &'m mut Context<'a, H>,
    pub member: Member<'a>,
    pub code: Code<'a>,
    /// `None` for void.
    pub result: Option<Type>,
    /// By offset.
    pub marks: Vec<Mark>,
    /// Each row of the exception table, with the type that it catches.
    pub handlers: Vec<(ExceptionHandler, Type)>,
    /// The instruction being looked at, which an error will name.
    pub bci: Option<Bci>,
    pub frame: Frame,
    /// Whether the locals may have changed since the frame last went to the handlers that cover it.
    pub locals_changed: bool,
}

impl<'m, 'a, H: Hierarchy> Method<'m, 'a, H> {
    pub fn new(context: &'m mut Context<'a, H>, member: Member<'a>, code: Code<'a>) -> Self {
        let marks = vec![Mark::default(); code.bytecode.len()];
        let (handlers, frame) = Default::default();
        Self { context, member, code, result: None, marks, handlers, bci: None, frame, locals_changed: true }
    }

    /// Sets up the frame on entry (JVMS 4.10.1.6), and finds the instructions.
    pub fn begin(&mut self) -> Checked<(), H> {
        let signature = self.context.parse_signature(self.member.descriptor)?;
        self.result = signature.result;
        if !self.member.flags.is_static() {
            self.frame.this_uninitialized = self.member.name == "<init>" && self.context.current != Element::OBJECT;
            self.frame.locals.push(if self.frame.this_uninitialized {
                Type::UninitializedThis
            } else {
                self.context.this()
            });
        }
        self.frame.locals.extend(signature.parameters.iter().flat_map(|parameter| parameter.words()));

        let (code, mut bci) = (self.code.bytecode, 0);
        while bci < code.len() {
            self.bci = Some(bci);
            self.marks[bci].starts_instruction = true;
            // A bad operand is reported in its turn, after the tables, whose faults raise another error.
            bci = match (decode_inline(code, bci), code[bci]) {
                (Ok((_, next)), _) => next,
                (Err(DecodeError::BadArrayType(_)), _) => bci + 2,
                (
                    Err(DecodeError::TargetOutsideCode),
                    opcode::IFEQ..=opcode::JSR | opcode::IFNULL | opcode::IFNONNULL,
                ) => bci + 3,
                (Err(error), _) => return Err(Stop::verify(error)),
            };
        }
        self.bci = None;
        Ok(())
    }

    /// Decodes the instruction at `bci`, and makes it the one that errors name.
    #[inline]
    pub fn fetch(&mut self, bci: Bci) -> Checked<(Instruction<'a>, Bci), H> {
        self.bci = Some(bci);
        decode_inline(self.code.bytecode, bci).map_err(Stop::verify)
    }

    pub fn starts_instruction(&self, bci: Bci) -> bool {
        self.marks.get(bci).is_some_and(|mark| mark.starts_instruction)
    }

    pub fn is_range_of_instructions(&self, start: Bci, end: Bci) -> bool {
        self.starts_instruction(start) && (end == self.marks.len() || self.starts_instruction(end))
    }

    pub fn read_handlers(&mut self) -> Checked<(), H> {
        for entry in self.code.handlers() {
            let ExceptionHandler { start, end, handler, .. } = entry;
            if !self.is_range_of_instructions(start.into(), end.into()) || !self.starts_instruction(handler.into()) {
                return Err(Stop::misfit(format!("Illegal exception table entry {start}..{end} -> {handler}")));
            }
            let caught = entry.catch_type.map_or(Type::THROWABLE, |index| self.context.class_type(index));
            if !self.context.is_assignable(caught, Type::THROWABLE)? {
                let problem = format!("Catch type is not a subclass of Throwable in exception handler {handler}");
                return Err(self.context.mismatch(problem, Type::THROWABLE, caught));
            }
            // HotSpot loads this one ahead, so that catching an `OutOfMemoryError` needs no loader.
            if entry.catch_type.is_some() && caught == Type::THROWABLE && self.context.algorithm == Algorithm::Checking
            {
                self.context.load(Element::THROWABLE)?;
            }
            self.marks[usize::from(start)].starts_try = true;
            self.handlers.push((entry, caught));
        }
        Ok(())
    }

    /// Visits each handler that covers `bci` and has not seen the present locals, with its offset and caught type.
    #[inline]
    pub fn for_handlers(
        &mut self,
        bci: Bci,
        mut visit: impl FnMut(&mut Self, Bci, Type) -> Checked<(), H>,
    ) -> Checked<(), H> {
        let changed = std::mem::take(&mut self.locals_changed);
        if !changed && !self.marks[bci].starts_try {
            return Ok(());
        }
        self.context.spend(self.handlers.len())?;
        for row in 0..self.handlers.len() {
            let (ExceptionHandler { start, end, handler, .. }, caught) = self.handlers[row];
            if usize::from(start) == bci || changed && (start.into()..end.into()).contains(&bci) {
                visit(self, handler.into(), caught)?;
            }
        }
        Ok(())
    }
}
