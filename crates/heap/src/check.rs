//! The heap checker, for the stress mode and for tests.

use crate::bitmap::Bitmap;
use crate::object::{Ref, space};
use crate::{Heap, Root};

impl Heap {
    /// Walks everything that `roots` and the anchors reach, and panics at the first broken invariant.
    pub fn check(&self, roots: &[Root]) {
        let (spaces, shapes) = (self.spaces_in_use(), self.shapes.borrow());
        let mut seen = Bitmap::new(&spaces);
        let mut slots: Vec<usize> = self.anchors.borrow().span().step_by(size_of::<Ref>()).collect();
        let mut visit = |object: Ref, from: Option<usize>, slots: &mut Vec<usize>| {
            if object.is_null() {
                return;
            }
            let space = spaces.iter().find(|span| span.contains(&object.position()));
            let space = space.unwrap_or_else(|| panic!("{object:?} from slot {from:?} is in no space"));
            if seen.mark(object) {
                assert!(shapes.is_in_use(self.class_of(object)), "{object:?} from slot {from:?} has no class");
                assert!(object.position() + self.size_of(object) <= space.end, "{object:?} overruns its space");
                self.for_each_slot_and_referent(&shapes, object, |position| slots.push(position));
            }
        };
        roots.iter().for_each(|root| visit(root.get(), None, &mut slots));
        while let Some(position) = slots.pop() {
            let object = self.cell::<Ref>(position).get();
            let needs_barrier = position >= space::YOUNG_END && object.is_young();
            assert!(!needs_barrier || self.reservation.is_remembered(position), "slot {position} missed the barrier");
            visit(object, Some(position), &mut slots);
        }
    }
}
