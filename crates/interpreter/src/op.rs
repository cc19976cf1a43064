//! The format of register code.
//!
//! ```text
//! | opcode: 16 | d: 16 | a: 16 | b: 16 | x: 32 | y: 32 |
//! ```
//!
//! `d`, `a` and `b` name frame slots; `d` takes the result, or gives the value that a store writes. `x` is the distance
//! to a branch's target in bytes, or an offset; `x` and `y` together can hold a 64-bit constant. A few ops take further
//! cells of the same size. An op that gives a result also leaves it in the *accumulator*, a machine register, and the
//! opcode of the next op can say that it reads one of its operands from there.

use classfile::{BasicType, Operator};

pub use crate::table::Kind;

/// The index of a 64-bit slot in a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Slot(pub u16);

impl Slot {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The translator refuses a frame long before its size reaches 16 bits.
    pub fn at(index: usize) -> Self {
        Self(index as u16)
    }
}

/// Which operand is read from the accumulator. These are plain numbers so that they can be const generics.
pub mod via {
    pub const NONE: u8 = 0;
    pub const A: u8 = 1;
    pub const B: u8 = 2;
    pub const D: u8 = 3;
    /// Added to one of those if nothing else reads the value. Within a fusion it then need not be stored.
    pub const LAST: u8 = 4;
    pub const COUNT: usize = 8;
    #[cfg(feature = "count-ops")]
    pub const NAMES: [&str; COUNT] = ["NONE", "A", "B", "D", "LAST", "LAST_A", "LAST_B", "LAST_D"];
    pub const LAST_A: u8 = LAST | A;
    pub const LAST_B: u8 = LAST | B;
    pub const LAST_D: u8 = LAST | D;

    pub const fn operand(via: u8) -> u8 {
        via & !LAST
    }
}

/// An index into the table of handlers: a [`Kind`] with a `via`, or a run of those that is fused into one handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Opcode(pub u16);

impl Opcode {
    pub const fn new(kind: Kind, via: u8) -> Self {
        Self(kind as u16 * via::COUNT as u16 + via as u16)
    }

    #[inline]
    pub fn kind(self) -> Kind {
        Kind::ALL[usize::from(self.unfused().0) / via::COUNT]
    }

    #[inline]
    pub fn via(self) -> u8 {
        (usize::from(self.unfused().0) % via::COUNT) as u8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(8))]
pub struct Op {
    pub opcode: Opcode,
    pub d: Slot,
    pub a: Slot,
    pub b: Slot,
    pub x: i32,
    pub y: i32,
}

impl Op {
    pub const fn new(kind: Kind) -> Self {
        Self { opcode: Opcode::new(kind, via::NONE), d: Slot(0), a: Slot(0), b: Slot(0), x: 0, y: 0 }
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        self.opcode.kind()
    }

    pub fn with_kind(self, kind: Kind) -> Self {
        Self { opcode: Opcode::new(kind, via::NONE), ..self }
    }

    #[inline(always)]
    pub fn constant(&self) -> u64 {
        u64::from(self.x as u32) | u64::from(self.y as u32) << 32
    }

    pub fn with_constant(self, bits: u64) -> Self {
        Self { x: bits as i32, y: (bits >> 32) as i32, ..self }
    }

    /// The slot that an accumulator stands for when this op runs.
    #[inline]
    pub fn accumulated(&self) -> Option<Slot> {
        self.operand(self.opcode.via())
    }

    #[inline(always)]
    pub fn operand(&self, via: u8) -> Option<Slot> {
        [None, Some(self.a), Some(self.b), Some(self.d)][usize::from(via::operand(via))]
    }
}

/// There is one accumulator for doubles, and one for all else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bank {
    General,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    None,
    Reads(Bank),
    Writes(Bank),
}

impl Role {
    pub const fn reads(self) -> bool {
        matches!(self, Self::Reads(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Never leaves the fast path, and so needs no map of the frame.
    Pure,
    /// May throw or fill a cache, but running it twice does no harm.
    Checks,
    Acts,
}

/// Computes an op's result, or for a branch whether it is taken, from constant operands.
pub type Evaluate = fn(u64, u64) -> Option<u64>;

/// What the translator and the disassembler know of a kind of op. Each handler states its own.
#[derive(Clone, Copy)]
pub struct Form {
    pub d: Role,
    pub a: Role,
    pub b: Role,
    pub effect: Effect,
    /// Whether `x` is a branch target.
    pub jumps: bool,
    /// Whether it reads other slots too.
    pub reads_more: bool,
    pub key: Option<Key>,
    pub evaluate: Option<Evaluate>,
}

impl Form {
    pub const PURE: Self = Self {
        d: Role::None,
        a: Role::None,
        b: Role::None,
        effect: Effect::Pure,
        jumps: false,
        reads_more: false,
        key: None,
        evaluate: None,
    };
    pub const CHECKS: Self = Self { effect: Effect::Checks, ..Self::PURE };
    pub const ACTS: Self = Self { effect: Effect::Acts, ..Self::PURE };

    pub const fn role(&self, via: u8) -> Role {
        [Role::None, self.a, self.b, self.d][via::operand(via) as usize]
    }
}

/// What the second operand of an op is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Second {
    Slot,
    Constant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Less,
    LessOrEqual,
    /// `a` is an instance of class `y`.
    Instance,
    /// The class of `a` is exactly `y`.
    Class,
}

/// Where a load or a store goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Field,
    Static,
    Element,
    /// Anywhere, as `Unsafe` says.
    Raw,
}

/// How a call finds its method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Static,
    /// As `Static`, after checking the receiver for null.
    Special,
    /// The inline cache holds one class and its method.
    Cached,
    /// From the VM's cache of selections.
    Selected,
}

/// Finds the member of a family of ops, so that no list has to be kept in step with the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Arithmetic(classfile::Kind, Operator, Second),
    Negate(classfile::Kind),
    Convert(classfile::Kind, BasicType),
    /// Jumps if the relation has this truth value.
    Branch(classfile::Kind, Relation, Second, bool),
    Load(Place, BasicType),
    Store(Place, BasicType),
    /// With the base-2 logarithm of the number of arguments that it copies.
    Call(Linkage, u8),
}

impl Key {
    pub const COUNT: usize = 7 << 9;

    pub const fn index(self) -> usize {
        let (family, first, second, third) = match self {
            Self::Arithmetic(kind, operator, second) => (0, kind as usize, operator as usize, second as usize),
            Self::Negate(kind) => (1, kind as usize, 0, 0),
            Self::Convert(kind, to) => (2, kind as usize, to as usize, 0),
            Self::Branch(kind, relation, second, when) => {
                (3, kind as usize, relation as usize, second as usize * 2 + when as usize)
            }
            // Types that are read or written alike share an op.
            Self::Load(place, BasicType::Float | BasicType::Reference) => {
                return Self::Load(place, BasicType::Int).index();
            }
            Self::Load(place, basic) => (4, place as usize, basic as usize, 0),
            Self::Store(place, BasicType::Float) => return Self::Store(place, BasicType::Int).index(),
            Self::Store(place, BasicType::Short) => return Self::Store(place, BasicType::Char).index(),
            Self::Store(place, basic) => (5, place as usize, basic as usize, 0),
            Self::Call(linkage, copies) => (6, linkage as usize, copies as usize, 0),
        };
        family << 9 | first << 6 | second << 2 | third
    }

    /// The op for a key of which every combination exists.
    pub fn kind(self) -> Kind {
        Kind::find(self).unwrap_or_else(|| panic!("there is no op for {self:?}"))
    }
}
