//! Soft, weak, final and phantom references, for both collectors.

use crate::Heap;
use crate::object::Ref;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Soft,
    Weak,
    Final,
    Phantom,
}

/// The offsets of two fields of `java.lang.ref.Reference`.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReferenceFields {
    pub referent: usize,
    pub next: usize,
}

/// What reference processing needs from a collection that has traced everything strongly reachable.
pub(crate) trait Tracer {
    fn take_discovered(&mut self) -> Vec<(Ref, Strength)>;
    fn is_alive(&self, object: Ref) -> bool;
    /// Keeps the object in the slot at `position` alive, with all that it reaches.
    fn keep(&mut self, position: usize);
}

impl Heap {
    pub fn set_reference_fields(&self, fields: ReferenceFields) {
        self.reference_fields.set(fields);
    }

    pub fn reference_fields(&self) -> ReferenceFields {
        self.reference_fields.get()
    }

    #[inline]
    pub(crate) fn referent_position(&self, reference: Ref) -> usize {
        reference.position() + self.reference_fields.get().referent
    }

    /// Whether the referent is held like any other field: a final reference that was already handed to the finalizer
    /// thread has its `next` set.
    pub(crate) fn holds_strongly(&self, reference: Ref, strength: Strength) -> bool {
        strength == Strength::Final && !self.get::<Ref>(reference, self.reference_fields.get().next).is_null()
    }

    /// Clears or resurrects dead referents, from the strongest kind to the weakest. Returns the references to enqueue.
    pub(crate) fn process_references(&self, tracer: &mut impl Tracer) -> Vec<Ref> {
        let mut discovered = tracer.take_discovered();
        let referent = |reference: Ref| self.cell::<Ref>(self.referent_position(reference));
        let mut pending = Vec::new();
        let mut finalizable = Vec::new();
        for &(reference, strength) in discovered.iter().filter(|(it, _)| !tracer.is_alive(referent(*it).get())) {
            match strength {
                Strength::Soft | Strength::Weak => {
                    referent(reference).set(Ref::NULL);
                    pending.push(reference);
                }
                Strength::Final => finalizable.push(reference),
                Strength::Phantom => {}
            }
        }
        for reference in finalizable {
            tracer.keep(self.referent_position(reference));
            self.set_ref(reference, self.reference_fields.get().next, reference);
            pending.push(reference);
        }
        // References that only a finalizable object reaches keep their referents for its finalizer.
        while let late @ [_, ..] = &tracer.take_discovered()[..] {
            late.iter().for_each(|&(reference, _)| tracer.keep(self.referent_position(reference)));
        }
        discovered.retain(|&(reference, _)| !referent(reference).get().is_null());
        for (reference, _) in discovered {
            if tracer.is_alive(referent(reference).get()) {
                tracer.keep(self.referent_position(reference));
            } else {
                referent(reference).set(Ref::NULL);
                pending.push(reference);
            }
        }
        pending
    }
}
