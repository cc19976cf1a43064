//! The instructions that use fields and methods, and the initialization of objects (JVMS 4.10.1.9, 4.10.2.4).

use classfile::{Bci, Constant, CpIndex, Instruction, InvokeKind, MemberRef, decode};

use crate::Hierarchy;
use crate::error::{Checked, Stop};
use crate::method::Method;
use crate::types::Type;

impl<H: Hierarchy> Method<'_, '_, H> {
    pub fn get_field(&mut self, index: CpIndex) -> Checked<(), H> {
        let receiver = self.pop()?;
        self.check_receiver(self.context.pool.member_ref(index), receiver)?;
        let value = self.context.value_type(index)?;
        self.push(value)
    }

    pub fn put_field(&mut self, index: CpIndex) -> Checked<(), H> {
        let (field, value) = (self.context.pool.member_ref(index), self.context.value_type(index)?);
        self.pop_assignable(value)?;
        let receiver = self.pop()?;
        // A constructor may set the fields of its own class before it calls another constructor.
        if receiver == Type::UninitializedThis && self.context.class_type(field.class) == self.context.this() {
            let mut declared = self.context.file.fields();
            self.context.spend(declared.len())?;
            if declared.any(|own| own.name == field.name && own.descriptor == field.descriptor) {
                return Ok(());
            }
        }
        self.check_receiver(field, receiver)
    }

    fn check_receiver(&mut self, member: MemberRef, receiver: Type) -> Checked<(), H> {
        let owner = self.context.class_type(member.class);
        self.check_operand(receiver, owner)?;
        self.check_protected(member, receiver)
    }

    fn check_protected(&mut self, member: MemberRef, receiver: Type) -> Checked<(), H> {
        if self.context.passes_protected_check(member, receiver)? {
            return Ok(());
        }
        let problem = format!("Bad access to protected member {}", member.name);
        Err(self.context.mismatch(problem, self.context.this(), receiver))
    }

    /// `kind` is `None` for `invokedynamic`.
    pub fn invoke(&mut self, kind: Option<InvokeKind>, index: CpIndex) -> Checked<(), H> {
        let signature = self.context.signature(index)?;
        for &parameter in signature.parameters.iter().rev() {
            self.pop_assignable(parameter)?;
        }
        if let Some(kind) = kind.filter(|&kind| kind != InvokeKind::Static) {
            let (method, receiver) = (self.context.pool.member_ref(index), self.pop()?);
            match kind {
                InvokeKind::Special if method.name == "<init>" => self.initialize(method, receiver)?,
                InvokeKind::Special => self.check_operand(receiver, self.context.this())?,
                InvokeKind::Virtual => self.check_receiver(method, receiver)?,
                _ => {
                    let interface = self.context.class_type(method.class);
                    self.check_operand(receiver, interface)?;
                }
            }
        }
        signature.result.map_or(Ok(()), |result| self.push(result))
    }

    /// Whether an instruction whose operands have been checked calls a constructor.
    pub fn initializes(&self, instruction: Instruction) -> bool {
        matches!(instruction, Instruction::Invoke(InvokeKind::Special, index)
            if self.context.pool.name_and_type_of(index).0 == "<init>")
    }

    /// Executes `new`. An older object from the same instruction must not be initialized along with this one.
    pub fn allocate(&mut self, bci: Bci) -> Checked<(), H> {
        let object = Type::Uninitialized(bci as u16);
        require!(
            !self.frame.stack.contains(&object),
            "Uninitialized object from this instruction is still on the stack"
        );
        self.replace(object, Type::Top)?;
        self.push(object)
    }

    fn initialize(&mut self, constructor: MemberRef, receiver: Type) -> Checked<(), H> {
        const WRONG: &str = "Call to wrong <init> method";
        let (owner, this) = (self.context.class_type(constructor.class), self.context.this());
        match receiver {
            Type::UninitializedThis => {
                let superclass = self.context.file.super_index().map(|index| self.context.class_type(index));
                if owner != this && Some(owner) != superclass {
                    return Err(self.context.mismatch(WRONG, this, owner));
                }
                self.frame.this_uninitialized = false;
                self.replace(receiver, this)
            }
            Type::Uninitialized(bci) => {
                let created = self.created_at(bci.into())?;
                if created != owner {
                    return Err(self.context.mismatch(WRONG, created, owner));
                }
                self.check_protected(constructor, created)?;
                self.replace(receiver, created)
            }
            _ => {
                let (expected, found) = ("an uninitialized object".to_owned(), self.context.show(receiver));
                Err(Stop::mismatch("Bad operand type when invoking <init>", expected, found))
            }
        }
    }

    /// The class of a `new`, which a stack map can name before its operand has been checked.
    fn created_at(&mut self, bci: Bci) -> Checked<Type, H> {
        match decode(self.code.bytecode, bci) {
            Ok((Instruction::New(index), _)) if matches!(self.context.pool.get(index), Some(Constant::Class(_))) => {
                Ok(self.context.class_type(index))
            }
            _ => Err(Stop::verify(format_args!("Expecting a new instruction for a class at offset {bci}"))),
        }
    }

    fn replace(&mut self, old: Type, new: Type) -> Checked<(), H> {
        self.locals_changed |= self.frame.locals.contains(&old);
        self.frame.words_mut().filter(|word| **word == old).for_each(|word| *word = new);
        self.context.spend(self.frame.view().len())
    }
}
