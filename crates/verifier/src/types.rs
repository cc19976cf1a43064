//! Verification types (JVMS 4.10.1.2).

use classfile::{BasicType, Kind};

/// A primitive type or a named class, as numbered by the [`Context`](crate::context::Context).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Element(pub u32);

impl Element {
    /// The classes that the rules name. They are numbered in this order, after the primitives.
    pub const WELL_KNOWN: [&str; 4] =
        ["java/lang/Object", "java/lang/Throwable", "java/lang/Cloneable", "java/io/Serializable"];
    pub const OBJECT: Self = Self(BasicType::PRIMITIVES.len() as u32);
    pub const THROWABLE: Self = Self(Self::OBJECT.0 + 1);
    const CLONEABLE: Self = Self(Self::OBJECT.0 + 2);
    const SERIALIZABLE: Self = Self(Self::OBJECT.0 + 3);

    pub const fn primitive(basic: BasicType) -> Self {
        Self(basic as u32)
    }

    pub fn is_primitive(self) -> bool {
        self.0 < Self::OBJECT.0
    }

    pub fn is_array_interface(self) -> bool {
        self == Self::CLONEABLE || self == Self::SERIALIZABLE
    }
}

/// The type of one local variable or stack word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    /// Unusable.
    Top,
    Int,
    Float,
    Long,
    Double,
    /// The word after a `Long` or `Double`.
    High,
    Null,
    UninitializedThis,
    /// Made by the `new` at this offset.
    Uninitialized(u16),
    /// Pushed by a `jsr` to the subroutine at this offset.
    ReturnAddress(u16),
    /// A class, with 0 dimensions, or an array.
    Reference(u8, Element),
}

impl Type {
    pub const OBJECT: Self = Self::class(Element::OBJECT);
    pub const THROWABLE: Self = Self::class(Element::THROWABLE);

    pub const fn class(element: Element) -> Self {
        Self::Reference(0, element)
    }

    /// The type of a primitive kind; `Object` for a reference.
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Int => Self::Int,
            Kind::Long => Self::Long,
            Kind::Float => Self::Float,
            Kind::Double => Self::Double,
            Kind::Reference => Self::OBJECT,
        }
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Self::Long | Self::Double)
    }

    pub fn is_array(self) -> bool {
        matches!(self, Self::Reference(1.., _))
    }

    pub fn is_uninitialized(self) -> bool {
        matches!(self, Self::UninitializedThis | Self::Uninitialized(_))
    }

    /// Null, or an object or array in any state.
    pub fn is_reference(self) -> bool {
        matches!(self, Self::Null | Self::Reference(..)) || self.is_uninitialized()
    }

    /// Whether this is null or an array whose components suit the array instructions for `component`.
    pub fn is_array_of(self, component: BasicType) -> bool {
        match (self, component) {
            (Self::Null, _) => true,
            (Self::Reference(1, element), BasicType::Reference) => !element.is_primitive(),
            (Self::Reference(2.., _), BasicType::Reference) => true,
            (Self::Reference(1, element), _) => {
                element == Element::primitive(component)
                    || component == BasicType::Byte && element == Element::primitive(BasicType::Boolean)
            }
            _ => false,
        }
    }

    /// The words that a value of this type takes.
    pub fn words(self) -> impl Iterator<Item = Self> {
        [self, Self::High].into_iter().take(1 + usize::from(self.is_wide()))
    }
}
