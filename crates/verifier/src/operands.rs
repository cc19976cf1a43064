//! The static constraints on an instruction (JVMS 4.9.1): those that hold whatever the frame is.

use classfile::{Bci, Constant, CpIndex, Instruction, InvokeKind, MemberKind, Name, Switch};

use crate::Hierarchy;
use crate::context::Algorithm;
use crate::error::{Checked, Stop};
use crate::method::Method;
use crate::types::Type;

impl<H: Hierarchy> Method<'_, '_, H> {
    /// Afterwards the instruction's slots and pool indices can be used as they are. Targets are checked elsewhere.
    #[inline]
    pub fn check_operands(&mut self, bci: Bci, instruction: Instruction) -> Checked<(), H> {
        use Instruction::*;
        match instruction {
            Load(kind, slot) | Store(kind, slot) => self.check_slot(slot, kind.slots())?,
            Increment(slot, _) | Ret(slot) => self.check_slot(slot, 1)?,
            Switch(switch) => self.check_switch(bci, switch)?,
            Ldc { index, wide } => {
                require!(self.constant_type(index)?.is_wide() == wide, "Constant {index} has the wrong size");
            }
            GetStatic(index) | PutStatic(index) | GetField(index) | PutField(index) => {
                let class = self.member_class(index, |kind| kind == MemberKind::Field)?;
                let on_object = matches!(instruction, GetField(_) | PutField(_));
                require!(
                    !on_object
                        || self.context.algorithm == Algorithm::Inference
                        || !self.context.class_type(class).is_array(),
                    "Expecting reference to class in class {} at constant pool index {}",
                    self.context.file.name(),
                    index.0
                );
            }
            Invoke(kind, index) => self.check_invoke(bci, kind, index)?,
            InvokeDynamic(index) => {
                let pool = self.context.pool;
                require!(matches!(pool.get(index), Some(Constant::InvokeDynamic { .. })), "{index} is not a call site");
                require!(self.code.bytecode[bci + 3..bci + 5] == [0, 0], "Third and fourth operand bytes must be zero");
                require!(!is_special(pool.name_and_type_of(index).0), "Illegal call to internal method");
            }
            New(index) => {
                require!(self.class_dimensions(index)? == 0, "Illegal new instruction for an array class");
            }
            NewReferenceArray(index) => {
                require!(self.class_dimensions(index)? < u8::MAX, "Array has more than 255 dimensions");
            }
            NewMultiArray(index, lengths) => {
                require!((1..=self.class_dimensions(index)?).contains(&lengths), "Illegal dimension count {lengths}");
            }
            CheckCast(index) | InstanceOf(index) => _ = self.class_dimensions(index)?,
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn check_slot(&self, slot: u16, size: usize) -> Checked<(), H> {
        require!(usize::from(slot) + size <= self.code.max_locals.into(), "Illegal local variable number {slot}");
        Ok(())
    }

    fn check_switch(&self, bci: Bci, switch: Switch) -> Checked<(), H> {
        let padding = &self.code.bytecode[bci + 1..(bci + 1).next_multiple_of(4)];
        require!(self.context.file.major() >= 51 || padding.iter().all(|&byte| byte == 0), "Nonzero padding in switch");
        require!(switch.cases().is_sorted_by(|a, b| a.0 < b.0), "Keys of lookupswitch are not in ascending order");
        Ok(())
    }

    /// The type that `ldc` pushes.
    pub fn constant_type(&mut self, index: CpIndex) -> Checked<Type, H> {
        let class = match self.context.pool.get(index) {
            Some(Constant::Integer(_)) => return Ok(Type::Int),
            Some(Constant::Float(_)) => return Ok(Type::Float),
            Some(Constant::Long(_)) => return Ok(Type::Long),
            Some(Constant::Double(_)) => return Ok(Type::Double),
            Some(Constant::Dynamic { .. }) => return self.context.value_type(index),
            Some(Constant::String(_)) => "java/lang/String",
            Some(Constant::Class(_)) if self.context.file.major() >= 49 => "java/lang/Class",
            Some(Constant::MethodType(_)) => "java/lang/invoke/MethodType",
            Some(Constant::MethodHandle { .. }) => "java/lang/invoke/MethodHandle",
            _ => return Err(Stop::verify(format_args!("{index} is not a loadable constant"))),
        };
        Ok(Type::class(self.context.element(Name::from_static(class))))
    }

    fn class_dimensions(&mut self, index: CpIndex) -> Checked<u8, H> {
        require!(matches!(self.context.pool.get(index), Some(Constant::Class(_))), "Constant {index} is not a class");
        Ok(if let Type::Reference(dimensions, _) = self.context.class_type(index) { dimensions } else { 0 })
    }

    fn member_class(&self, index: CpIndex, suits: impl Fn(MemberKind) -> bool) -> Checked<CpIndex, H> {
        match self.context.pool.get(index) {
            Some(Constant::Member { kind, class, .. }) if suits(kind) => Ok(class),
            _ => Err(Stop::verify(format_args!("Illegal type at constant pool entry {}", index.0))),
        }
    }

    fn check_invoke(&mut self, bci: Bci, invoke: InvokeKind, index: CpIndex) -> Checked<(), H> {
        let major = self.context.file.major();
        self.member_class(index, |kind| match (invoke, kind) {
            (InvokeKind::Interface, _) => kind == MemberKind::InterfaceMethod,
            (InvokeKind::Special | InvokeKind::Static, MemberKind::InterfaceMethod) => major >= 52,
            _ => kind == MemberKind::Method,
        })?;
        let member = self.context.pool.member_ref(index);
        if invoke == InvokeKind::Interface {
            let slots =
                self.context.signature(index)?.parameters.iter().flat_map(|parameter| parameter.words()).count();
            self.context.spend(slots)?;
            let (count, zero) = (self.code.bytecode[bci + 3], self.code.bytecode[bci + 4]);
            require!(usize::from(count) == slots + 1, "Inconsistent args count operand in invokeinterface");
            require!(zero == 0, "Fourth operand byte of invokeinterface must be zero");
        }
        if is_special(member.name) {
            require!(invoke == InvokeKind::Special && member.name == "<init>", "Illegal call to internal method");
        } else if invoke == InvokeKind::Special {
            self.check_special_target(member.class, member.kind)?;
        }
        Ok(())
    }

    /// An `invokespecial` must name the current class, a superclass or a direct superinterface (JVMS 4.9.2).
    fn check_special_target(&mut self, class: CpIndex, kind: MemberKind) -> Checked<(), H> {
        let context = &mut *self.context;
        let (target, this, name) = (context.class_type(class), context.this(), context.pool.class_name(class));
        if target == this || context.file.super_name() == Some(name) {
            return Ok(());
        }
        context.spend(context.file.interfaces().len())?;
        let allowed = match (context.algorithm, target) {
            (Algorithm::Inference, Type::Reference(0, element)) => context.as_superclass(element)?.is_some(),
            (Algorithm::Inference, _) => false,
            (Algorithm::Checking, _) => {
                context.file.interfaces().any(|interface| interface == name)
                    || context.is_assignable(this, target)? && kind == MemberKind::Method
            }
        };
        require!(allowed, "Bad invokespecial instruction: {name} is not a superclass or direct superinterface");
        Ok(())
    }
}

fn is_special(method: Name) -> bool {
    method.bytes().starts_with(b"<")
}
