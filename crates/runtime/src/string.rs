//! `java.lang.String`: conversions, and the table of interned strings.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;

use hashbrown::HashTable;
use heap::{Anchor, Heap, Hold, Keep, Ref};

use crate::{Handle, JResult, Thread, Vm, new};

const LATIN1: i8 = 0;
const UTF16: i8 = 1;

/// Each string comes with the hash of its bytes.
#[derive(Default)]
pub(crate) struct Interned {
    /// Those of the boot image, which stay. They are sorted, so that they can be searched where they lie.
    saved: Cell<&'static [(u32, Anchor)]>,
    weak: RefCell<HashTable<(u32, Anchor)>>,
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Interned {
    /// Must precede the saving of the heap, whose anchors it changes.
    pub fn save(&self, heap: &Heap, image: &impl Keep) -> &'static [(u32, Anchor)] {
        let mut entries: Vec<_> = self.weak.take().into_iter().collect();
        entries.iter().for_each(|&(_, anchor)| heap.make_strong(anchor));
        entries.sort_unstable_by_key(|&(hash, _)| hash);
        image.copy(&entries)
    }

    pub fn restore(&self, entries: &'static [(u32, Anchor)]) {
        self.saved.set(entries);
    }

    fn saved_with(&self, hash: u32) -> impl Iterator<Item = &(u32, Anchor)> {
        let saved = self.saved.get();
        saved[saved.partition_point(|it| it.0 < hash)..].iter().take_while(move |it| it.0 == hash)
    }

    /// Drops the entries that a full collection has cleared.
    pub fn sweep(&self, heap: &Heap) {
        self.weak.borrow_mut().retain(|&mut (_, anchor)| {
            let is_dead = heap.anchored(anchor).is_null();
            if is_dead {
                heap.release(anchor);
            }
            !is_dead
        });
    }
}

fn with_value(t: &Thread, bytes: &[u8], coder: i8) -> JResult<Handle> {
    let known = t.known();
    let value = new::primitive_array(t, bytes)?;
    let string = new::instance(t, known.string.get())?;
    string.set(t, &known.string_value, value);
    string.set(t, &known.string_coder, coder);
    Ok(string)
}

pub fn new(t: &Thread, text: &str) -> JResult<Handle> {
    if text.is_ascii() {
        from_latin1(t, text.as_bytes())
    } else {
        from_utf16(t, &text.encode_utf16().collect::<Vec<_>>())
    }
}

pub fn from_latin1(t: &Thread, text: &[u8]) -> JResult<Handle> {
    with_value(t, text, LATIN1)
}

pub fn from_utf16(t: &Thread, units: &[u16]) -> JResult<Handle> {
    match units.iter().map(|&unit| u8::try_from(unit)).collect::<Result<Vec<_>, _>>() {
        Ok(latin1) => from_latin1(t, &latin1),
        Err(_) => with_value(t, &units.iter().flat_map(|unit| unit.to_ne_bytes()).collect::<Vec<_>>(), UTF16),
    }
}

/// A new string from the modified UTF-8 of a class file.
pub fn from_name(t: &Thread, name: classfile::Name) -> JResult<Handle> {
    let bytes = name.bytes();
    if bytes.is_ascii() { from_latin1(t, bytes) } else { from_utf16(t, &name.to_utf16().collect::<Vec<_>>()) }
}

fn parts(vm: &Vm, string: Ref) -> (Ref, i8) {
    (vm.heap.get(string, vm.known.string_value.get()), vm.heap.get(string, vm.known.string_coder.get()))
}

pub fn to_utf16(vm: &Vm, string: Ref) -> Vec<u16> {
    match parts(vm, string) {
        (value, LATIN1) => vm.heap.elements::<u8>(value).iter().map(|byte| byte.get().into()).collect(),
        (value, _) => vm.heap.view::<u16>(value, vm.heap.length(value) / 2).iter().map(|unit| unit.get()).collect(),
    }
}

/// The text, with each unpaired surrogate replaced.
pub fn to_rust(t: &Thread, string: Handle) -> String {
    String::from_utf16_lossy(&to_utf16(t.vm(), t.raw(string)))
}

/// The text in the modified UTF-8 of a class file.
pub fn to_name_bytes(t: &Thread, string: Handle) -> Vec<u8> {
    classfile::utf16_to_modified_utf8(to_utf16(t.vm(), t.raw(string)))
}

/// The one interned string that equals `string` (JVMS 5.1).
pub fn intern(t: &Thread, string: Handle) -> Handle {
    let (vm, heap) = (t.vm(), t.heap());
    let (value, coder) = parts(vm, t.raw(string));
    let bytes = heap.elements::<u8>(value);
    let hash =
        Heap::with_slices((bytes, bytes), |bytes, _| foldhash::fast::FixedState::default().hash_one(bytes)) as u32;
    let is_equal = |&(other_hash, other): &(u32, Anchor)| {
        other_hash == hash && {
            let (other_value, other_coder) = parts(vm, heap.anchored(other));
            other_coder == coder && heap.elements::<u8>(other_value) == bytes
        }
    };
    let (_, anchor) = vm.interned.saved_with(hash).copied().find(is_equal).unwrap_or_else(|| {
        let mut table = vm.interned.weak.borrow_mut();
        let entry = table.entry(spread(hash), is_equal, |&(hash, _)| spread(hash));
        *entry.or_insert_with(|| (hash, heap.anchor(t.raw(string), Hold::Weak))).get()
    });
    t.anchored(anchor).expect("cleared entries are swept at once")
}

/// The interned string for a name or a literal of a class file.
pub fn intern_name(t: &Thread, name: classfile::Name) -> JResult<Handle> {
    Ok(intern(t, from_name(t, name)?))
}
