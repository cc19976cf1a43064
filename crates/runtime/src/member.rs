//! Fields and methods.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::hash::BuildHasher;
use std::ptr::NonNull;

use classfile::{AccessFlags, Attributes, BasicType, Code, MethodDescriptor};

use crate::class::Traits;
use crate::pool::CallSite;
use crate::{ClassRef, Name};

pub type FieldRef = &'static Field;
pub type MethodRef = &'static Method;

pub struct Field {
    pub holder: ClassRef,
    pub name: Name,
    pub descriptor: Name,
    /// See [`Attributes::offset`].
    pub attributes_offset: u32,
    pub flags: AccessFlags,
    pub basic_type: BasicType,
    /// Added by the VM, and unknown to reflection and resolution.
    pub is_injected: bool,
    /// In the instance, or for a static field in the holder's mirror.
    pub offset: u32,
}

pub struct Method {
    pub holder: ClassRef,
    pub name: Name,
    pub descriptor: Name,
    attributes_offset: u32,
    pub flags: AccessFlags,
    /// The place in the holder's methods.
    pub index: u16,
    /// See [`signature_hash`].
    pub hash: u32,
    /// The method of a stub overlay whose code, and whose holder's constant pool, stand in for this method's own.
    pub stub: Option<MethodRef>,
    /// The first op of the best register code so far. Only the interpreter knows what lies there.
    pub entry: Cell<Option<NonNull<()>>>,
    /// The `invokedynamic` instructions of this method that have been linked, or have failed to.
    pub call_sites: Cell<Option<&'static CallSite>>,
    hints: OnceCell<Hints>,
}

bitflags::bitflags! {
    /// What the JDK's annotations tell the VM about a member. They count in trusted classes only.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Hints: u8 {
        const HIDDEN = 1;
        const CALLER_SENSITIVE = 1 << 1;
        const FORCE_INLINE = 1 << 2;
        const DONT_INLINE = 1 << 3;
        const LAMBDA_FORM = 1 << 4;
        const STABLE = 1 << 5;
        const CHANGES_CURRENT_THREAD = 1 << 6;
    }
}

impl Hints {
    fn of(holder: ClassRef, attributes: Attributes<'static>) -> Self {
        if !holder.has(Traits::TRUSTED) {
            return Self::empty();
        }
        let hint = |annotation: Name| match annotation.bytes() {
            b"Ljdk/internal/vm/annotation/Hidden;" => Self::HIDDEN,
            b"Ljdk/internal/reflect/CallerSensitive;" => Self::CALLER_SENSITIVE,
            b"Ljdk/internal/vm/annotation/ForceInline;" => Self::FORCE_INLINE,
            b"Ljdk/internal/vm/annotation/DontInline;" => Self::DONT_INLINE,
            b"Ljava/lang/invoke/LambdaForm$Compiled;" => Self::LAMBDA_FORM,
            b"Ljdk/internal/vm/annotation/Stable;" => Self::STABLE,
            b"Ljdk/internal/vm/annotation/ChangesCurrentThread;" => Self::CHANGES_CURRENT_THREAD,
            _ => Self::empty(),
        };
        attributes.annotation_types().map(hint).collect()
    }
}

/// Tells most methods apart without comparing their names. It is the same in every run, as a boot image stores it.
#[inline]
pub fn signature_hash(name: &[u8], descriptor: &[u8]) -> u32 {
    foldhash::fast::FixedState::default().hash_one((name, descriptor)) as u32
}

#[inline]
fn attributes_at(holder: ClassRef, offset: u32) -> Attributes<'static> {
    holder.file().expect("a class with members has a file").attributes_at(offset)
}

impl Field {
    #[inline]
    pub fn is_static(&self) -> bool {
        self.flags.contains(AccessFlags::STATIC)
    }

    #[inline]
    pub fn is_final(&self) -> bool {
        self.flags.contains(AccessFlags::FINAL)
    }

    pub fn attributes(&self) -> Attributes<'static> {
        attributes_at(self.holder, self.attributes_offset)
    }

    pub fn hints(&self) -> Hints {
        Hints::of(self.holder, self.attributes())
    }
}

impl Method {
    pub fn new(holder: ClassRef, index: u16, member: classfile::Member<'static>, stub: Option<MethodRef>) -> Self {
        Self {
            holder,
            name: member.name,
            descriptor: member.descriptor,
            attributes_offset: member.attributes.offset(),
            flags: member.flags,
            index,
            hash: signature_hash(member.name.bytes(), member.descriptor.bytes()),
            stub,
            entry: Cell::new(None),
            call_sites: Cell::new(None),
            hints: OnceCell::new(),
        }
    }

    #[inline]
    pub fn is_static(&self) -> bool {
        self.flags.contains(AccessFlags::STATIC)
    }

    #[inline]
    pub fn is_private(&self) -> bool {
        self.flags.contains(AccessFlags::PRIVATE)
    }

    #[inline]
    pub fn is_abstract(&self) -> bool {
        self.flags.contains(AccessFlags::ABSTRACT)
    }

    #[inline]
    pub fn is_native(&self) -> bool {
        self.flags.contains(AccessFlags::NATIVE)
    }

    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }

    /// Whether no subclass can override this method.
    pub fn is_final(&self) -> bool {
        self.flags.intersects(AccessFlags::FINAL | AccessFlags::PRIVATE | AccessFlags::STATIC)
            || self.holder.flags.contains(AccessFlags::FINAL)
            || self.is_constructor()
    }

    pub fn signature(&self) -> MethodDescriptor<'static> {
        MethodDescriptor::new(self.descriptor)
    }

    /// How each argument is passed, the receiver first.
    pub fn argument_types(&self) -> impl Iterator<Item = BasicType> {
        let receiver = (!self.is_static()).then_some(BasicType::Reference);
        receiver.into_iter().chain(self.signature().parameters().map(|parameter| parameter.basic_type()))
    }

    /// The method whose bytecode runs for this one. Its holder has the constant pool that the bytecode indexes.
    #[inline]
    pub fn body(&'static self) -> MethodRef {
        self.stub.unwrap_or(self)
    }

    #[inline]
    pub fn attributes(&self) -> Attributes<'static> {
        attributes_at(self.holder, self.attributes_offset)
    }

    /// This method's own `Code` attribute.
    pub fn code(&self) -> Option<Code<'static>> {
        self.attributes().code()
    }

    #[inline]
    pub fn hints(&self) -> Hints {
        *self.hints.get_or_init(|| {
            // Access control finds its context among the locals of this method, which so needs a frame of its own.
            let is_searched = self.name == "executePrivileged" && self.holder.has(Traits::TRUSTED);
            Hints::of(self.holder, self.attributes()) | if is_searched { Hints::DONT_INLINE } else { Hints::empty() }
        })
    }

    /// Whether stack traces leave this method out.
    #[inline]
    pub fn is_hidden(&self) -> bool {
        self.holder.has(Traits::HIDDEN | Traits::STUB) || self.hints().contains(Hints::HIDDEN)
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Method {}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.holder, self.name)
    }
}

/// As error messages name a method: `int p.Type.name(long, java.lang.String)`.
impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parameters: Vec<_> = self.signature().parameters().map(|parameter| parameter.to_string()).collect();
        write!(f, "{} {}.{}({})", self.signature().result(), self.holder, self.name, parameters.join(", "))
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}{}", self.holder, self.name, self.descriptor)
    }
}
