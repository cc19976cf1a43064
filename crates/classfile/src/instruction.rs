//! Instructions, with their short, wide and per-type forms folded together (JVMS 6.5).

use crate::{BasicType, CpIndex};

/// An offset into the bytecode of a method.
pub type Bci = usize;

/// The type of a value in a local variable or on the operand stack. The order is that of the opcodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Kind {
    #[inline]
    pub const fn is_wide(self) -> bool {
        matches!(self, Self::Long | Self::Double)
    }

    #[inline]
    pub const fn slots(self) -> usize {
        1 + self.is_wide() as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    Ushr,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

impl Condition {
    /// The condition that holds exactly when this one does not.
    pub const fn negated(self) -> Self {
        [Self::Ne, Self::Eq, Self::Ge, Self::Lt, Self::Le, Self::Gt][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StackOp {
    Pop,
    Pop2,
    Dup,
    DupX1,
    DupX2,
    Dup2,
    Dup2X1,
    Dup2X2,
    Swap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InvokeKind {
    Virtual,
    Special,
    Static,
    Interface,
}

/// A decoded instruction. Branch targets are absolute, and lie inside the code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction<'a> {
    Nop,
    Null,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    /// `wide` marks `ldc2_w`, whose constant is a long or a double.
    Ldc {
        index: CpIndex,
        wide: bool,
    },
    Load(Kind, u16),
    Store(Kind, u16),
    Increment(u16, i16),
    /// `Byte` stands for boolean arrays too.
    ArrayLoad(BasicType),
    ArrayStore(BasicType),
    Stack(StackOp),
    Arithmetic(Kind, Operator),
    Negate(Kind),
    Convert(Kind, BasicType),
    /// `lcmp`, `fcmp<op>` and `dcmp<op>`, with the result that a NaN gives.
    Compare {
        kind: Kind,
        nan: i8,
    },
    /// Compares an int with zero.
    If(Condition, Bci),
    IfInts(Condition, Bci),
    /// The condition is `Eq` or `Ne`.
    IfRefs(Condition, Bci),
    /// `Eq` is `ifnull`, and `Ne` is `ifnonnull`.
    IfNull(Condition, Bci),
    Goto(Bci),
    Jsr(Bci),
    Ret(u16),
    Switch(Switch<'a>),
    Return(Option<Kind>),
    GetStatic(CpIndex),
    PutStatic(CpIndex),
    GetField(CpIndex),
    PutField(CpIndex),
    Invoke(InvokeKind, CpIndex),
    InvokeDynamic(CpIndex),
    New(CpIndex),
    NewArray(BasicType),
    /// `anewarray`, with the class of the components.
    NewReferenceArray(CpIndex),
    /// `multianewarray`, with the class of the array and the number of lengths.
    NewMultiArray(CpIndex, u8),
    ArrayLength,
    Throw,
    CheckCast(CpIndex),
    InstanceOf(CpIndex),
    MonitorEnter,
    MonitorExit,
}

impl Instruction<'_> {
    /// Whether the next instruction can run straight after this one. After a `jsr` it runs only by way of a `ret`.
    #[inline]
    pub fn falls_through(&self) -> bool {
        !matches!(self, Self::Goto(_) | Self::Jsr(_) | Self::Ret(_) | Self::Switch(_) | Self::Return(_) | Self::Throw)
    }

    /// The target of a branch, `goto` or `jsr`, or the default target of a switch.
    #[inline]
    pub fn target(&self) -> Option<Bci> {
        match *self {
            Self::If(_, target)
            | Self::IfInts(_, target)
            | Self::IfRefs(_, target)
            | Self::IfNull(_, target)
            | Self::Goto(target)
            | Self::Jsr(target) => Some(target),
            Self::Switch(switch) => Some(switch.default()),
            _ => None,
        }
    }

    /// Every offset that the instruction names as a target, perhaps with repeats.
    #[inline]
    pub fn targets(&self) -> impl Iterator<Item = Bci> {
        let cases = if let Self::Switch(switch) = self { Some(switch.cases()) } else { None };
        self.target().into_iter().chain(cases.into_iter().flatten().map(|(_, target)| target))
    }
}

/// A `tableswitch` or `lookupswitch`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Switch<'a> {
    /// Offsets for a table; keys and offsets in turn for a lookup.
    pub(crate) words: &'a [[u8; 4]],
    pub(crate) bci: u32,
    pub(crate) default: u32,
    pub(crate) low: Option<i32>,
}

impl<'a> Switch<'a> {
    pub fn default(&self) -> Bci {
        self.default as Bci
    }

    /// The first key of a `tableswitch`, whose keys are consecutive; `None` for a `lookupswitch`.
    pub fn low(&self) -> Option<i32> {
        self.low
    }

    /// Each key with its target. In verified code the keys ascend.
    pub fn cases(&self) -> impl ExactSizeIterator<Item = (i32, Bci)> + Clone + use<'a> {
        let Self { words, bci, low, .. } = *self;
        words.chunks_exact(if low.is_some() { 1 } else { 2 }).enumerate().map(move |(n, case)| {
            let key = low.map_or(i32::from_be_bytes(case[0]), |low| low + n as i32);
            (key, (bci as Bci).wrapping_add_signed(i32::from_be_bytes(case[case.len() - 1]) as isize))
        })
    }
}
