//! Exhaustion, very large and very deep objects, and the checker itself.

use std::cell::Cell;

use demitasse_heap::{ClassId, Heap, Kind, OwnerId, Ref, ReferenceFields, Softs, Strength, layout};

const MB: usize = 1 << 20;
const LINK: usize = 8;

/// A heap with a class of 16-byte links.
fn heap(max_bytes: usize) -> (Heap, ClassId) {
    let heap = Heap::new(max_bytes).unwrap();
    let link = heap.add_shape(Kind::Instance, 16, [LINK as u32], OwnerId::PERMANENT);
    (heap, link)
}

fn length_of(heap: &Heap, list: Ref) -> usize {
    std::iter::successors(list.non_null(), |&link| heap.get::<Ref>(link, LINK).non_null()).count()
}

#[test]
fn a_list_fills_the_heap_to_its_limit_and_all_of_it_comes_back() {
    let ((heap, class), list) = (heap(2 * MB), Cell::new(Ref::NULL));
    let collect_and_retry = || {
        heap.collect_young(&[&list]);
        heap.allocate(class, 16)
    };
    let mut count = 0;
    while let Some(link) = heap.allocate(class, 16).or_else(collect_and_retry) {
        heap.set_ref(link, LINK, list.replace(link));
        count += 1;
        assert!(heap.used_bytes() <= heap.max_bytes());
    }
    assert!(count * 16 > heap.max_bytes() / 100 * 99);
    heap.collect_all(&[&list], &[], Softs::Clear);
    assert_eq!(length_of(&heap, list.get()), count);

    heap.collect_all(&[], &[], Softs::Keep);
    assert_eq!(heap.used_bytes(), 0);
    assert!(heap.allocate(class, 16).is_some());
}

#[test]
fn a_large_array_is_refused_past_the_limit_and_zeroed_when_its_place_is_used_again() {
    let (heap, _) = heap(64 * MB);
    let class = heap.add_shape(Kind::PrimitiveArray { element_shift: 3 }, 0, [], OwnerId::PERMANENT);
    assert_eq!(heap.allocate(class, 64 * MB + 8), None);
    assert_eq!(heap.allocate(class, layout::array_size(i32::MAX as usize, 3)), None);
    for length in [5 * MB, 3 * MB, 6 * MB] {
        let array = heap.allocate(class, layout::array_size(length, 3)).unwrap();
        heap.set(array, layout::LENGTH, length as u32);
        let elements = heap.elements::<u64>(array);
        assert!(elements.iter().step_by(499).chain(elements.last()).all(|it| it.replace(u64::MAX) == 0));
        heap.collect_all(&[], &[], Softs::Keep);
    }
}

#[test]
fn a_young_collection_clears_a_weak_reference_but_not_a_soft_one() {
    let (heap, link) = heap(8 * MB);
    heap.set_reference_fields(ReferenceFields { referent: 8, next: 12 });
    let [weak, soft] = [Strength::Weak, Strength::Soft].map(|strength| {
        let reference = heap.allocate(heap.add_shape(Kind::Reference(strength), 16, [12], OwnerId::PERMANENT), 16);
        heap.set_ref(reference.unwrap(), 8, heap.allocate(link, 16).unwrap());
        Cell::new(reference.unwrap())
    });
    assert_eq!(heap.collect_young(&[&weak, &soft]), [weak.get()]);
    assert_eq!([weak, soft].map(|reference| heap.get::<Ref>(reference.get(), 8).is_null()), [true, false]);
}

#[test]
#[should_panic = "missed the barrier"]
fn the_checker_finds_a_store_that_missed_the_barrier() {
    let (heap, link) = heap(8 * MB);
    let old = Cell::new(heap.allocate_old(link, 16).unwrap());
    heap.set(old.get(), LINK, heap.allocate(link, 16).unwrap());
    heap.check(&[&old]);
}

#[test]
#[should_panic = "is in no space"]
fn the_checker_finds_a_reference_that_a_collection_was_not_told_of() {
    let (heap, link) = heap(8 * MB);
    let stale = Cell::new(heap.allocate(link, 16).unwrap());
    heap.collect_young(&[]);
    heap.check(&[&stale]);
}

#[test]
#[should_panic = "access outside the heap"]
fn a_wild_offset_cannot_reach_the_host() {
    let (heap, link) = heap(8 * MB);
    heap.set(heap.allocate(link, 16).unwrap(), 1 << 40, 0u8);
}
