//! Java values in Rust code, and their form in a frame slot.
//!
//! Every value takes one 64-bit slot. An `int`, the bits of a `float` or a reference fills the low half, and the high
//! half is zero. Narrower integers are first widened to `int`.

use classfile::BasicType;
use heap::Ref;

use crate::{Handle, Thread};

#[derive(Clone, Copy, Debug)]
pub enum Value {
    Void,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Object(Option<Handle>),
}

impl Value {
    pub const NULL: Self = Self::Object(None);

    #[inline]
    pub fn from_slot(t: &Thread, basic: BasicType, slot: u64) -> Self {
        match basic {
            BasicType::Void => Self::Void,
            BasicType::Long => Self::Long(slot as i64),
            BasicType::Float => Self::Float(f32::from_bits(slot as u32)),
            BasicType::Double => Self::Double(f64::from_bits(slot)),
            BasicType::Reference => Self::Object(t.handle(Ref(slot as u32))),
            _ => Self::Int(slot as i32),
        }
    }

    #[inline]
    pub fn to_slot(self, t: &Thread) -> u64 {
        match self {
            Self::Void => 0,
            Self::Int(value) => u64::from(value as u32),
            Self::Long(value) => value as u64,
            Self::Float(value) => value.to_bits().into(),
            Self::Double(value) => value.to_bits(),
            Self::Object(object) => t.raw(object).0.into(),
        }
    }

    /// Reads a field or an element of the given type.
    pub fn load(t: &Thread, object: Handle, offset: usize, basic: BasicType) -> Self {
        Self::from_slot(t, basic, load_slot(t.heap(), t.raw(object), offset, basic))
    }

    /// Writes a field or an element of the given type, narrowing an `int` as `putfield` does.
    pub fn store(self, t: &Thread, object: Handle, offset: usize, basic: BasicType) {
        let (heap, object, slot) = (t.heap(), t.raw(object), self.to_slot(t));
        match basic {
            BasicType::Void => {}
            BasicType::Boolean => heap.set(object, offset, slot as u8 & 1),
            BasicType::Byte => heap.set(object, offset, slot as u8),
            BasicType::Char | BasicType::Short => heap.set(object, offset, slot as u16),
            BasicType::Int | BasicType::Float => heap.set(object, offset, slot as u32),
            BasicType::Long | BasicType::Double => heap.set(object, offset, slot),
            BasicType::Reference => heap.set_ref(object, offset, Ref(slot as u32)),
        }
    }

    /// The result of a method that is known to return a reference.
    pub fn object(self) -> Option<Handle> {
        let Self::Object(object) = self else { panic!("{self:?} is not a reference") };
        object
    }

    /// The result of a method that is known to return an `int` or something narrower.
    pub fn int(self) -> i32 {
        let Self::Int(value) = self else { panic!("{self:?} is not an int") };
        value
    }
}

/// Reads a field or an element of the given type into the form of a slot.
pub fn load_slot(heap: &heap::Heap, object: Ref, offset: usize, basic: BasicType) -> u64 {
    match basic {
        BasicType::Void => 0,
        BasicType::Boolean | BasicType::Byte => u64::from(heap.get::<i8>(object, offset) as u32),
        BasicType::Char => heap.get::<u16>(object, offset).into(),
        BasicType::Short => u64::from(heap.get::<i16>(object, offset) as u32),
        BasicType::Int | BasicType::Float | BasicType::Reference => heap.get::<u32>(object, offset).into(),
        BasicType::Long | BasicType::Double => heap.get(object, offset),
    }
}

macro_rules! conversions {
    ($($type:ty => $variant:ident),*) => { $(
        impl From<$type> for Value {
            #[inline]
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )* };
}
conversions!(
    bool => Int, i8 => Int, u16 => Int, i16 => Int, i32 => Int, i64 => Long, f32 => Float, f64 => Double,
    Handle => Object, Option<Handle> => Object
);
