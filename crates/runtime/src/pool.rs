//! The run-time constant pool (JVMS 5.1): what each symbolic reference has resolved to.

use std::cell::OnceCell;

use classfile::CpIndex;
use heap::Anchor;

use crate::{Class, ClassRef, FieldRef, MethodRef, Vm};

#[derive(Clone, Copy, Default)]
pub enum Resolved {
    #[default]
    Unresolved,
    Class(ClassRef),
    Field(FieldRef),
    Call(&'static Call),
    /// A string, method type, method handle or dynamic constant of a reference type. The anchor may hold null.
    Object(Anchor),
    /// A dynamic constant of a primitive type, as a frame slot holds it.
    Primitive(u64),
    /// Resolution failed, and must fail in the same way again (JVMS 5.4.3). The anchor holds what to throw from.
    Failed(Anchor),
}

/// A resolved method reference or call site.
pub struct Call {
    /// The resolved method (JVMS 5.4.3.3), or for a signature-polymorphic call or a call site, the static adapter.
    pub method: MethodRef,
    /// The class or interface that the reference named, which may be a subtype of the method's holder.
    pub named: ClassRef,
    /// An object that the adapter takes as one more argument.
    pub appendix: Option<Anchor>,
}

/// One `invokedynamic` instruction, in its method's list.
pub struct CallSite {
    pub bci: u16,
    /// [`Resolved::Call`] or [`Resolved::Failed`].
    pub outcome: Resolved,
    pub next: Option<&'static CallSite>,
}

impl Class {
    #[inline]
    pub fn resolved(&self, index: CpIndex) -> Resolved {
        self.resolved
            .get()
            .and_then(|entries| entries[usize::from(index.0)].get())
            .map_or(Resolved::Unresolved, |it| **it)
    }

    /// Records an outcome unless another thread got there first, and returns the one that stands.
    pub fn record(&self, vm: &Vm, index: CpIndex, outcome: Resolved) -> Resolved {
        let home = vm.loader(self.home);
        let entries = self.resolved.get_or_init(|| {
            let length = self.file().map_or(0, |file| file.pool().len());
            home.arena.keep_all((0..length).map(|_| OnceCell::new()))
        });
        **entries[usize::from(index.0)].get_or_init(|| home.arena.keep(outcome))
    }
}

impl crate::Method {
    pub fn call_site(&self, bci: u16) -> Resolved {
        let mut sites = std::iter::successors(self.call_sites.get(), |site| site.next);
        sites.find(|site| site.bci == bci).map_or(Resolved::Unresolved, |site| site.outcome)
    }

    /// Records an outcome unless another thread got there first, and returns the one that stands.
    pub fn record_call_site(&self, vm: &Vm, bci: u16, outcome: Resolved) -> Resolved {
        if let Resolved::Unresolved = self.call_site(bci) {
            let site = CallSite { bci, outcome, next: self.call_sites.get() };
            self.call_sites.set(Some(vm.loader(self.holder.home).arena.keep(site)));
        }
        self.call_site(bci)
    }
}
