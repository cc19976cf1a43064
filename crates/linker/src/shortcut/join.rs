//! Joins the parts of a string concatenation, with one allocation of the exact size and one copy of each part.

use std::cell::Cell;

use classfile::{BasicType, Name};
use heap::{Heap, Ref, layout};
use runtime::{JResult, Thread, gc, throw};
use smallvec::SmallVec;

/// The steps of a concatenation, kept as a `char[]`. An argument is its basic type. Text is a tag, a length, and units.
#[derive(Default)]
pub(super) struct Recipe(Vec<u16>);

const LATIN1_TEXT: u16 = 0x100;
const UTF16_TEXT: u16 = 0x101;
const STRING: u16 = BasicType::Reference as u16;
const BOOLEAN: u16 = BasicType::Boolean as u16;
const CHAR: u16 = BasicType::Char as u16;
const INT: u16 = BasicType::Int as u16;

impl Recipe {
    pub fn text(&mut self, text: Name) -> &mut Self {
        let units = text.to_utf16();
        if let length @ 1.. = units.clone().count() as u16 {
            self.0.extend([if units.clone().any(is_wide) { UTF16_TEXT } else { LATIN1_TEXT }, length]);
            self.0.extend(units);
        }
        self
    }

    /// A string that may be null, a `boolean`, a `char`, an `int` or a `long`.
    pub fn argument(&mut self, basic: BasicType) -> &mut Self {
        self.0.push(basic as u16);
        self
    }

    pub fn has_no_text(&self) -> bool {
        self.0.iter().all(|&unit| unit < LATIN1_TEXT)
    }

    pub fn units(&self) -> &[u16] {
        &self.0
    }
}

fn is_wide(unit: u16) -> bool {
    unit > 0xff
}

enum Part<'a> {
    /// The value of a string, and whether it has two bytes for each unit.
    String(&'a [Cell<u8>], bool),
    Text(&'a [Cell<u16>], bool),
    Word(&'static [u8]),
    Unit(u16),
    Number(i64),
}

/// Visits each part, and the place among `arguments` of each that is a reference. The recipe is the last argument.
#[inline(always)]
fn for_each_part(t: &Thread, arguments: &[u64], mut visit: impl FnMut(Part), mut visit_reference: impl FnMut(usize)) {
    let (heap, known) = (t.heap(), t.known());
    let mut steps = heap.elements::<u16>(Ref(arguments[arguments.len() - 1] as u32));
    let mut next = 0;
    while let Some(step) = steps.split_off_first().map(Cell::get) {
        if step >= LATIN1_TEXT {
            let (text, rest) = steps[1..].split_at(steps[0].get().into());
            steps = rest;
            visit(Part::Text(text, step == UTF16_TEXT));
            continue;
        }
        let argument = arguments[next];
        visit(match step {
            STRING => Ref(argument as u32).non_null().map_or(Part::Word(b"null"), |string| {
                visit_reference(next);
                let is_wide = heap.get::<u8>(string, known.string_coder.get()) != 0;
                Part::String(heap.elements(heap.get(string, known.string_value.get())), is_wide)
            }),
            BOOLEAN => Part::Word(if argument as u32 == 0 { b"false" } else { b"true" }),
            CHAR => Part::Unit(argument as u16),
            INT => Part::Number((argument as i32).into()),
            _ => Part::Number(argument as i64),
        });
        next += 1;
    }
    visit_reference(next);
}

fn decimal_length(number: i64) -> usize {
    usize::from(number < 0) + number.unsigned_abs().checked_ilog10().map_or(1, |log| log as usize + 1)
}

/// The native method of every concatenation. Arguments and result are as frame slots hold them.
pub fn join(t: &Thread, arguments: &[u64]) -> JResult<u64> {
    let (mut length, mut is_wide) = (0, false);
    let measure = |part: Part| {
        let (units, needs_width) = match part {
            Part::String(bytes, is_wide) => (bytes.len() >> u8::from(is_wide), is_wide),
            Part::Text(units, is_wide) => (units.len(), is_wide),
            Part::Word(word) => (word.len(), false),
            Part::Unit(unit) => (1, self::is_wide(unit)),
            Part::Number(number) => (decimal_length(number), false),
        };
        length += units;
        is_wide |= needs_width;
    };
    for_each_part(t, arguments, measure, |_| ());
    let bytes = length << u8::from(is_wide);
    if bytes > i32::MAX as usize - 2 {
        return Err(throw::out_of_memory(t, "Overflow: String length out of range"));
    }
    let (heap, known) = (t.heap(), t.known());
    let (string, array) = (known.string.get(), known.array_of(BasicType::Byte));
    let objects = [(string.id, string.instance_size()), (array.id, layout::array_size(bytes, 0))];
    let without_collecting =
        || Some([heap.allocate(objects[0].0, objects[0].1)?, heap.allocate(objects[1].0, objects[1].1)?]);
    match t.vm().options.collector_stress.is_none().then(without_collecting).flatten() {
        Some(objects) => Ok(fill(t, arguments, objects, bytes, is_wide)),
        None => t.scope(|| {
            // A collection moves the arguments, so they are held by handle until there is room.
            let (mut moved, mut held) = (SmallVec::<[u64; 16]>::from_slice(arguments), Vec::new());
            for_each_part(t, arguments, |_| (), |place| held.push((place, t.handle(Ref(arguments[place] as u32)))));
            let string = t.handle(gc::allocate(t, objects[0].0, objects[0].1)?);
            let array = gc::allocate(t, objects[1].0, objects[1].1)?;
            held.into_iter().for_each(|(place, handle)| moved[place] = t.raw(handle).0.into());
            Ok(fill(t, &moved, [t.raw(string), array], bytes, is_wide))
        }),
    }
}

#[inline(always)]
fn fill(t: &Thread, arguments: &[u64], [string, array]: [Ref; 2], bytes: usize, is_wide: bool) -> u64 {
    let (heap, known) = (t.heap(), t.known());
    heap.set(array, layout::LENGTH, bytes as u32);
    heap.set_ref(string, known.string_value.get(), array);
    heap.set(string, known.string_coder.get(), u8::from(is_wide));
    match is_wide {
        true => write::<2>(t, arguments, heap.elements(array)),
        false => write::<1>(t, arguments, heap.elements(array)),
    }
    string.0.into()
}

/// Writes the parts with `WIDTH` bytes for each unit.
fn write<const WIDTH: usize>(t: &Thread, arguments: &[u64], mut rest: &[Cell<u8>]) {
    let mut take = |units: usize| rest.split_off(..units * WIDTH).expect("the parts were measured");
    let put = |place: &[Cell<u8>], unit: u16| match place {
        [only] => only.set(unit as u8),
        _ => place.iter().zip(unit.to_ne_bytes()).for_each(|(cell, byte)| cell.set(byte)),
    };
    let write_part = |part: Part| match part {
        Part::String(bytes, is_wide) if is_wide == (WIDTH == 2) => {
            Heap::with_source_and_target((bytes, take(bytes.len() / WIDTH)), |from, to| to.copy_from_slice(from));
        }
        Part::String(bytes, _) => {
            take(bytes.len()).chunks_exact(WIDTH).zip(bytes).for_each(|(place, it)| put(place, it.get().into()))
        }
        Part::Text(units, _) => {
            take(units.len()).chunks_exact(WIDTH).zip(units).for_each(|(place, it)| put(place, it.get()))
        }
        Part::Word(word) => {
            take(word.len()).chunks_exact(WIDTH).zip(word).for_each(|(place, &it)| put(place, it.into()))
        }
        Part::Unit(unit) => put(take(1), unit),
        Part::Number(number) => {
            let (places, mut digits) = (take(decimal_length(number)), number.unsigned_abs());
            for place in places.rchunks_exact(WIDTH) {
                put(place, u16::from(b'0') + (digits % 10) as u16);
                digits /= 10;
            }
            if number < 0 {
                put(&places[..WIDTH], b'-'.into());
            }
        }
    };
    for_each_part(t, arguments, write_part, |_| ());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_measured_as_they_are_printed() {
        for number in [0, 9, 10, -1, -10, 999_999, i32::MIN.into(), i64::MAX, i64::MIN] {
            assert_eq!(decimal_length(number), number.to_string().len());
        }
    }

    #[test]
    fn a_recipe_marks_text_that_latin1_cannot_hold() {
        let mut recipe = Recipe::default();
        recipe.text(Name::from_static("")).argument(BasicType::Int);
        assert!(recipe.has_no_text());
        recipe.text(Name::from_static("é")).text(Name::from_static("€"));
        assert_eq!(recipe.units(), [INT, LATIN1_TEXT, 1, 0xe9, UTF16_TEXT, 1, 0x20ac]);
    }
}
