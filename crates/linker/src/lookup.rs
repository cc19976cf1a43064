//! Looking a member up in a class and its supertypes (JVMS 5.4.3.2 to 5.4.3.4).

use classfile::Name;
use runtime::member::signature_hash;
use runtime::{ClassRef, FieldRef, MethodRef};
use smallvec::SmallVec;

/// Field lookup: the class, then its superinterfaces depth first, then its superclass.
pub(crate) fn field(class: ClassRef, name: Name, descriptor: Name) -> Option<FieldRef> {
    let declared = |class: ClassRef| {
        class.fields().iter().find(|it| it.name == name && it.descriptor == descriptor && !it.is_injected)
    };
    // An interface that is reached twice is searched once, which keeps a lattice of them from taking exponential time.
    let mut searched = SmallVec::<[ClassRef; 16]>::new();
    class.ancestry().find_map(|class| {
        let mut pending = SmallVec::<[ClassRef; 16]>::from_elem(class, 1);
        while let Some(next) = pending.pop() {
            if !searched.contains(&next) {
                if let found @ Some(_) = declared(next) {
                    return found;
                }
                searched.push(next);
                pending.extend(next.interfaces.iter().rev().copied());
            }
        }
        None
    })
}

/// The name and descriptor of a method.
#[derive(Clone, Copy)]
pub(crate) struct Signature<'a> {
    name: Name<'a>,
    descriptor: Name<'a>,
    hash: u32,
}

impl<'a> Signature<'a> {
    pub fn new(name: Name<'a>, descriptor: Name<'a>) -> Self {
        Self { name, descriptor, hash: signature_hash(name.bytes(), descriptor.bytes()) }
    }

    pub fn of(method: MethodRef) -> Self {
        Self { name: method.name, descriptor: method.descriptor, hash: method.hash }
    }

    #[inline]
    pub fn declared_in(self, class: ClassRef) -> Option<MethodRef> {
        class.declared_method_hashed(self.hash, self.name.bytes(), self.descriptor.bytes())
    }

    /// Its declarations in `class` and the superclasses, nearest first.
    pub fn in_ancestry(self, class: ClassRef) -> impl Iterator<Item = MethodRef> {
        class.ancestry().filter_map(move |class| self.declared_in(class))
    }

    /// Its declarations in `class`, and in the superclasses or, for an interface, among the public methods of `Object`.
    pub fn in_class_or_interface(self, class: ClassRef) -> impl Iterator<Item = MethodRef> {
        let is_inherited = |method: MethodRef| method.flags.is_public() && !method.is_static();
        self.in_ancestry(class)
            .filter(move |method| !class.is_interface() || method.holder == class || is_inherited(method))
    }

    /// The maximally-specific superinterface methods of `class` (JVMS 5.4.3.3).
    pub fn maximally_specific(self, class: ClassRef) -> SmallVec<[MethodRef; 4]> {
        let declared = class.all_interfaces.iter().filter_map(|interface| self.declared_in(interface));
        let candidates: SmallVec<[MethodRef; 8]> = declared.filter(|it| !it.is_private() && !it.is_static()).collect();
        let is_overridden =
            |method: MethodRef| candidates.iter().any(|it| it.holder.all_interfaces.contains(&method.holder));
        candidates.iter().copied().filter(|method| !is_overridden(method)).collect()
    }
}

/// The one method among `methods` that is not abstract, if there is exactly one.
pub(crate) fn sole_default(methods: &[MethodRef]) -> Option<MethodRef> {
    let mut defaults = methods.iter().copied().filter(|method| !method.is_abstract());
    defaults.next().filter(|_| defaults.next().is_none())
}
