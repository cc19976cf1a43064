//! What each instruction does to the operand stack, described once for every analysis of bytecode.

use crate::{BasicType, ConstantPool, FieldType, Instruction, InvokeKind, Kind, MethodDescriptor, Operator, StackOp};

/// What an instruction needs of a value that it pops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A value of that kind. A reference may be to an object that is not initialized yet.
    Value(Kind),
    /// Null, or an initialized object or array.
    Object,
    Throwable,
    /// Null or an array of these components, where `Byte` covers booleans too.
    Array(BasicType),
    /// Null or any array.
    AnyArray,
}

impl Operand {
    #[inline]
    pub const fn slots(self) -> usize {
        if let Self::Value(kind) = self { kind.slots() } else { 1 }
    }
}

/// A rearrangement of the top words of the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shuffle {
    /// How many words are taken off.
    pub takes: usize,
    /// The words put back, deepest first, each as its place among those taken: 0 is the deepest.
    pub gives: &'static [u8],
}

impl StackOp {
    #[inline]
    pub const fn shuffle(self) -> Shuffle {
        let (takes, gives): (usize, &[u8]) = match self {
            Self::Pop => (1, &[]),
            Self::Pop2 => (2, &[]),
            Self::Dup => (1, &[0, 0]),
            Self::DupX1 => (2, &[1, 0, 1]),
            Self::DupX2 => (3, &[2, 0, 1, 2]),
            Self::Dup2 => (2, &[0, 1, 0, 1]),
            Self::Dup2X1 => (3, &[1, 2, 0, 1, 2]),
            Self::Dup2X2 => (4, &[2, 3, 0, 1, 2, 3]),
            Self::Swap => (2, &[1, 0]),
        };
        Shuffle { takes, gives }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Pops the operands, which are listed top first, and then pushes a result.
    Fixed {
        pops: [Option<Operand>; 3],
        pushes: Option<Kind>,
    },
    Shuffle(Shuffle),
    /// The constant that the instruction names decides.
    Symbolic,
}

impl Instruction<'_> {
    #[inline]
    pub fn effect(&self) -> Effect {
        use Instruction::*;
        use Operand::{AnyArray, Array, Object, Throwable, Value};
        const INT: Operand = Value(Kind::Int);
        const REFERENCE: Operand = Value(Kind::Reference);
        let fixed = |pops: &[Operand], pushes| Effect::Fixed { pops: [0, 1, 2].map(|n| pops.get(n).copied()), pushes };
        match *self {
            Nop | Increment(..) | Goto(_) | Ret(_) | Return(None) => fixed(&[], None),
            Null | New(_) | Jsr(_) => fixed(&[], Some(Kind::Reference)),
            Int(_) => fixed(&[], Some(Kind::Int)),
            Long(_) => fixed(&[], Some(Kind::Long)),
            Float(_) => fixed(&[], Some(Kind::Float)),
            Double(_) => fixed(&[], Some(Kind::Double)),
            Load(kind, _) => fixed(&[], Some(kind)),
            Store(kind, _) | Return(Some(kind)) => fixed(&[Value(kind)], None),
            ArrayLoad(element) => fixed(&[INT, Array(element)], element.kind()),
            ArrayStore(element) => {
                let value = element.kind().filter(|&kind| kind != Kind::Reference).map_or(Object, Value);
                fixed(&[value, INT, Array(element)], None)
            }
            Stack(op) => Effect::Shuffle(op.shuffle()),
            Arithmetic(kind, Operator::Shl | Operator::Shr | Operator::Ushr) => fixed(&[INT, Value(kind)], Some(kind)),
            Arithmetic(kind, _) => fixed(&[Value(kind); 2], Some(kind)),
            Negate(kind) => fixed(&[Value(kind)], Some(kind)),
            Convert(from, to) => fixed(&[Value(from)], to.kind()),
            Compare { kind, .. } => fixed(&[Value(kind); 2], Some(Kind::Int)),
            If(..) | Switch(_) => fixed(&[INT], None),
            IfInts(..) => fixed(&[INT; 2], None),
            IfRefs(..) => fixed(&[REFERENCE; 2], None),
            IfNull(..) | MonitorEnter | MonitorExit => fixed(&[REFERENCE], None),
            NewArray(_) | NewReferenceArray(_) => fixed(&[INT], Some(Kind::Reference)),
            ArrayLength => fixed(&[AnyArray], Some(Kind::Int)),
            Throw => fixed(&[Throwable], None),
            CheckCast(_) => fixed(&[Object], Some(Kind::Reference)),
            InstanceOf(_) => fixed(&[Object], Some(Kind::Int)),
            Ldc { .. } | GetStatic(_) | PutStatic(_) | GetField(_) | PutField(_) => Effect::Symbolic,
            Invoke(..) | InvokeDynamic(_) | NewMultiArray(..) => Effect::Symbolic,
        }
    }

    /// How many words a verified instruction pops, and how many it then pushes.
    pub fn stack_words(&self, pool: ConstantPool) -> (usize, usize) {
        let field = |index| FieldType::new(pool.name_and_type_of(index).1).basic_type().slots();
        let call = |index, has_receiver: bool| {
            let descriptor = MethodDescriptor::new(pool.name_and_type_of(index).1);
            (descriptor.parameter_slots() + usize::from(has_receiver), descriptor.result().basic_type().slots())
        };
        match (self.effect(), *self) {
            (Effect::Fixed { pops, pushes }, _) => {
                (pops.into_iter().flatten().map(Operand::slots).sum(), pushes.map_or(0, Kind::slots))
            }
            (Effect::Shuffle(shuffle), _) => (shuffle.takes, shuffle.gives.len()),
            (_, Self::Ldc { wide, .. }) => (0, 1 + usize::from(wide)),
            (_, Self::GetStatic(index)) => (0, field(index)),
            (_, Self::PutStatic(index)) => (field(index), 0),
            (_, Self::GetField(index)) => (1, field(index)),
            (_, Self::PutField(index)) => (1 + field(index), 0),
            (_, Self::Invoke(kind, index)) => call(index, kind != InvokeKind::Static),
            (_, Self::InvokeDynamic(index)) => call(index, false),
            (_, Self::NewMultiArray(_, dimensions)) => (usize::from(dimensions), 1),
            (Effect::Symbolic, _) => unreachable!("every symbolic instruction is listed"),
        }
    }
}
