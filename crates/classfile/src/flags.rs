//! Access and property flags.

bitflags::bitflags! {
    /// The flags of a class, field, method, nested class or parameter. Some bits mean different things on each.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[repr(transparent)]
    pub struct AccessFlags: u16 {
        const PUBLIC = 0x0001;
        const PRIVATE = 0x0002;
        const PROTECTED = 0x0004;
        const STATIC = 0x0008;
        const FINAL = 0x0010;
        const SUPER = 0x0020;
        const SYNCHRONIZED = 0x0020;
        const VOLATILE = 0x0040;
        const BRIDGE = 0x0040;
        const TRANSIENT = 0x0080;
        const VARARGS = 0x0080;
        const NATIVE = 0x0100;
        const INTERFACE = 0x0200;
        const ABSTRACT = 0x0400;
        const STRICT = 0x0800;
        const SYNTHETIC = 0x1000;
        const ANNOTATION = 0x2000;
        const ENUM = 0x4000;
        const MODULE = 0x8000;
        const MANDATED = 0x8000;
    }
}

macro_rules! predicates {
    ($($name:ident => $flag:ident),*) => {
        impl AccessFlags {
            $(#[inline] pub const fn $name(self) -> bool { self.contains(Self::$flag) })*
        }
    };
}

predicates!(
    is_public => PUBLIC, is_private => PRIVATE, is_protected => PROTECTED, is_static => STATIC, is_final => FINAL,
    is_synchronized => SYNCHRONIZED, is_volatile => VOLATILE, is_native => NATIVE, is_interface => INTERFACE,
    is_abstract => ABSTRACT
);

impl AccessFlags {
    /// The bits that mean something on a class. The others are to be ignored (JVMS 4.1).
    pub(crate) const OF_CLASS: Self = Self::from_bits_retain(0x7631);
    /// Likewise on a nested class (JVMS 4.7.6).
    pub(crate) const OF_NESTED_CLASS: Self = Self::from_bits_retain(0x763f);
    /// Likewise on a field (JVMS 4.5).
    pub(crate) const OF_FIELD: Self = Self::from_bits_retain(0x50df);
    /// Likewise on a method (JVMS 4.6).
    pub(crate) const OF_METHOD: Self = Self::from_bits_retain(0x1dff);

    /// Compilers before Java 6 could leave `ABSTRACT` off an interface.
    pub(crate) fn with_implied_abstract(self, major: u16) -> Self {
        if self.is_interface() && major < 50 { self | Self::ABSTRACT } else { self }
    }
}
