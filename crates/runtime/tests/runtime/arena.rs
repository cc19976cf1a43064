use demitasse_runtime::arena::Arena;

#[test]
fn values_stay_aligned_and_in_place_as_the_arena_grows() {
    let arena = Arena::default();
    let keep = |index: usize| (arena.copy(&vec![index as u8; index % 7]), arena.keep(index as u128));
    let kept: Vec<_> = (0..7000).map(keep).collect();
    for (index, (bytes, wide)) in kept.into_iter().enumerate() {
        assert_eq!((bytes, *wide), (&vec![index as u8; index % 7][..], index as u128));
        assert!(std::ptr::from_ref(wide).is_aligned());
    }
    assert_eq!(arena.used_bytes(), 7000 * (3 + 16));
}

/// Claims four items, whatever it has.
struct Liar(std::ops::Range<u32>);

impl Iterator for Liar {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        self.0.next()
    }
}

impl ExactSizeIterator for Liar {
    fn len(&self) -> usize {
        4
    }
}

#[test]
fn an_iterator_with_a_wrong_length_neither_overruns_nor_leaves_a_gap() {
    let arena = Arena::default();
    assert_eq!(arena.keep_all(Liar(0..2)), [0, 1]);
    assert_eq!(arena.keep_all(Liar(0..9)), [0, 1, 2, 3]);
}
