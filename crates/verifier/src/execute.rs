//! What an instruction does to a frame of types (JVMS 4.10.1.9), for both verifiers.

use classfile::{BasicType, Bci, Effect, Instruction, Kind, Operand, Shuffle};

use crate::Hierarchy;
use crate::context::Algorithm;
use crate::error::{Checked, Stop};
use crate::method::Method;
use crate::types::{Element, Type};

const BAD_OPERAND: &str = "Bad type on operand stack";
const BAD_LOCAL: &str = "Bad local variable type";

impl<H: Hierarchy> Method<'_, '_, H> {
    /// Turns the frame before an instruction into the frame after it. Its operands must have been checked.
    #[inline]
    pub fn execute(&mut self, bci: Bci, instruction: Instruction) -> Checked<(), H> {
        use Instruction::*;
        match instruction {
            Null => self.push(Type::Null),
            Ldc { index, .. } => self.constant_type(index).and_then(|constant| self.push(constant)),
            Load(kind, slot) => self.local(kind, slot).and_then(|value| self.push(value)),
            Store(kind, slot) => self.store(kind, slot),
            Increment(slot, _) => self.local(Kind::Int, slot).map(drop),
            Jsr(target) => self.push(Type::ReturnAddress(target as u16)),
            Return(kind) => self.check_return(kind),
            GetStatic(index) => self.context.value_type(index).and_then(|value| self.push(value)),
            PutStatic(index) => self.context.value_type(index).and_then(|value| self.pop_assignable(value)).map(drop),
            GetField(index) => self.get_field(index),
            PutField(index) => self.put_field(index),
            Invoke(kind, index) => self.invoke(Some(kind), index),
            InvokeDynamic(index) => self.invoke(None, index),
            New(_) => self.allocate(bci),
            NewMultiArray(index, lengths) => {
                (0..lengths).try_for_each(|_| self.pop_assignable(Type::Int).map(drop))?;
                let array = self.context.class_type(index);
                self.push(array)
            }
            _ => match instruction.effect() {
                Effect::Fixed { pops, pushes } => self.apply(instruction, pops, pushes),
                Effect::Shuffle(shuffle) => self.shuffle(shuffle),
                Effect::Symbolic => unreachable!("every symbolic instruction has its own arm"),
            },
        }
    }

    fn apply(&mut self, instruction: Instruction, pops: [Option<Operand>; 3], pushes: Option<Kind>) -> Checked<(), H> {
        // HotSpot's inference lets an uninitialized object be tested for null, but not compared or locked.
        let initialized_only =
            self.context.algorithm == Algorithm::Inference && !matches!(instruction, Instruction::IfNull(..));
        let mut deepest = Type::Top;
        for operand in pops.into_iter().flatten() {
            let narrowed = initialized_only && operand == Operand::Value(Kind::Reference);
            deepest = self.pop_operand(if narrowed { Operand::Object } else { operand })?;
        }
        let Some(kind) = pushes else { return Ok(()) };
        let deeper = |component| match component {
            Type::Reference(dimensions, element) => Type::Reference(dimensions + 1, element),
            other => other,
        };
        let result = match (instruction, deepest) {
            (Instruction::ArrayLoad(BasicType::Reference), Type::Reference(dimensions, element)) => {
                Type::Reference(dimensions - 1, element)
            }
            (Instruction::ArrayLoad(BasicType::Reference), _) => Type::Null,
            (Instruction::NewArray(component), _) => Type::Reference(1, Element::primitive(component)),
            (Instruction::NewReferenceArray(index), _) => deeper(self.context.class_type(index)),
            (Instruction::CheckCast(index), _) => self.context.class_type(index),
            _ => Type::of(kind),
        };
        self.push(result)
    }

    #[inline]
    pub fn push(&mut self, value: Type) -> Checked<(), H> {
        self.frame.stack.push(value);
        if value.is_wide() {
            self.frame.stack.push(Type::High);
        }
        self.check_depth()
    }

    #[inline]
    fn check_depth(&self) -> Checked<(), H> {
        require!(self.frame.stack.len() <= self.code.max_stack.into(), "Operand stack overflow");
        Ok(())
    }

    /// Pops one value, of one word or two.
    #[inline]
    pub fn pop(&mut self) -> Checked<Type, H> {
        let top = self.frame.stack.pop();
        let value = if top == Some(Type::High) { self.frame.stack.pop() } else { top };
        value.ok_or_else(|| Stop::verify("Operand stack underflow"))
    }

    #[inline]
    pub fn pop_assignable(&mut self, expected: Type) -> Checked<Type, H> {
        let found = self.pop()?;
        self.check_operand(found, expected).and(Ok(found))
    }

    #[inline]
    pub fn check_operand(&mut self, found: Type, expected: Type) -> Checked<(), H> {
        if self.context.is_assignable(found, expected)? {
            return Ok(());
        }
        Err(self.context.mismatch(BAD_OPERAND, expected, found))
    }

    #[inline]
    fn pop_operand(&mut self, operand: Operand) -> Checked<Type, H> {
        let found = self.pop()?;
        let expected = match operand {
            Operand::Value(Kind::Reference) if !found.is_reference() => "reference type".to_owned(),
            Operand::Array(component) if !found.is_array_of(component) => format!("array of {}", component.java_name()),
            Operand::AnyArray if !found.is_array() && found != Type::Null => "array type".to_owned(),
            Operand::Value(Kind::Reference) | Operand::Array(_) | Operand::AnyArray => return Ok(found),
            Operand::Value(kind) => return self.check_operand(found, Type::of(kind)).and(Ok(found)),
            Operand::Object => return self.check_operand(found, Type::OBJECT).and(Ok(found)),
            Operand::Throwable => return self.check_operand(found, Type::THROWABLE).and(Ok(found)),
        };
        Err(Stop::mismatch(BAD_OPERAND, expected, self.context.show(found)))
    }

    fn shuffle(&mut self, Shuffle { takes, gives }: Shuffle) -> Checked<(), H> {
        let stack = &mut self.frame.stack;
        require!(takes <= stack.len(), "Operand stack underflow");
        let base = stack.len() - takes;
        let mut taken = [Type::Int; 4];
        taken[..takes].copy_from_slice(&stack[base..]);
        // The stack is cut below the deepest word, and below the words that move down. No cut may split a value.
        let moved = gives.first().map_or(0, |&first| usize::from(first));
        require!(taken[0] != Type::High && taken[moved] != Type::High, "{BAD_OPERAND}: a long or double is split");
        require!(!taken.contains(&Type::Top), "{BAD_OPERAND}: an unusable value is moved");
        stack.truncate(base);
        stack.extend(gives.iter().map(|&word| taken[usize::from(word)]));
        self.check_depth()
    }

    #[inline]
    fn local(&self, kind: Kind, slot: u16) -> Checked<Type, H> {
        let (frame, slot) = (self.frame.view(), usize::from(slot));
        let found = frame.local(slot);
        let found = if found.is_wide() && frame.local(slot + 1) != Type::High { Type::Top } else { found };
        match kind {
            Kind::Reference if found.is_reference() => Ok(found),
            Kind::Reference => Err(Stop::mismatch(BAD_LOCAL, "reference type".to_owned(), self.context.show(found))),
            _ if found == Type::of(kind) => Ok(found),
            _ => Err(self.context.mismatch(BAD_LOCAL, Type::of(kind), found)),
        }
    }

    fn store(&mut self, kind: Kind, slot: u16) -> Checked<(), H> {
        let is_address = kind == Kind::Reference && matches!(self.frame.stack.last(), Some(Type::ReturnAddress(_)));
        let value = if is_address { self.pop()? } else { self.pop_operand(Operand::Value(kind))? };
        self.context.spend(usize::from(slot).saturating_sub(self.frame.locals.len()))?;
        for (slot, word) in (usize::from(slot)..).zip(value.words()) {
            self.locals_changed |= self.frame.view().local(slot) != word;
            self.frame.set_local(slot, word);
        }
        Ok(())
    }

    fn check_return(&mut self, kind: Option<Kind>) -> Checked<(), H> {
        let Some(kind) = kind else {
            require!(self.result.is_none(), "Method expects a return value");
            require!(!self.frame.this_uninitialized, "Constructor must call super() or this() before return");
            return Ok(());
        };
        let found = self.pop_operand(Operand::Value(kind))?;
        let expected = self.result.ok_or_else(|| Stop::verify("Method does not expect a return value"))?;
        if self.context.is_assignable(found, expected)? {
            return Ok(());
        }
        Err(self.context.mismatch("Bad return type", expected, found))
    }
}
