//! `java.lang.String`: conversions, and the table of interned strings.

use std::cell::RefCell;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use heap::{Anchor, Heap, Hold, Keep, Ref};

use crate::{Handle, JResult, Thread, Vm, new};

const LATIN1: i8 = 0;
const UTF16: i8 = 1;

/// Holds its strings weakly, each with the hash of its bytes.
#[derive(Default)]
pub(crate) struct Interned(RefCell<HashTable<(u32, Anchor)>>);

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Interned {
    pub fn save(&self, image: &impl Keep) -> &'static [(u32, Anchor)] {
        image.list(self.0.borrow().iter().copied())
    }

    pub fn restore(&self, entries: &[(u32, Anchor)]) {
        let mut table = HashTable::with_capacity(entries.len());
        entries.iter().for_each(|&entry| _ = table.insert_unique(spread(entry.0), entry, |it| spread(it.0)));
        self.0.replace(table);
    }

    /// Drops the entries that a full collection has cleared.
    pub fn sweep(&self, heap: &Heap) {
        self.0.borrow_mut().retain(|&mut (_, anchor)| {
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
    let mut table = vm.interned.0.borrow_mut();
    let entry = table.entry(spread(hash), is_equal, |&(hash, _)| spread(hash));
    let &(_, anchor) = entry.or_insert_with(|| (hash, heap.anchor(t.raw(string), Hold::Weak))).get();
    t.anchored(anchor).expect("cleared entries are swept at once")
}

/// The interned string for a name or a literal of a class file.
pub fn intern_name(t: &Thread, name: classfile::Name) -> JResult<Handle> {
    Ok(intern(t, from_name(t, name)?))
}
