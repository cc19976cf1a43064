//! `java.lang.System`.

use classfile::BasicType;
use heap::{Ref, layout};
use runtime::native::Native;
use runtime::{ClassRef, Handle, JResult, Thread, Thrown, call, natives, new, string, throw};
use rustix::time::ClockId;

use crate::support::{Fields, Raw};

pub const NATIVES: &[Native] = natives! {
    "arraycopy" => arraycopy,
    "identityHashCode" => super::object::identity_hash,
    "currentTimeMillis" => |_: &Thread| crate::clock::since_epoch().as_millis() as i64,
    "nanoTime" => |_: &Thread| crate::clock::nanos(ClockId::Monotonic),
    "setIn0" => |t: &Thread, stream: Option<Handle>| set_stream(t, "in", stream),
    "setOut0" => |t: &Thread, stream: Option<Handle>| set_stream(t, "out", stream),
    "setErr0" => |t: &Thread, stream: Option<Handle>| set_stream(t, "err", stream),
    "mapLibraryName" => |t: &Thread, name: Handle| string::new(t, &format!("lib{}.so", string::to_rust(t, name))),
};

fn set_stream(t: &Thread, name: &str, stream: Option<Handle>) -> JResult<()> {
    call::boot_class(t, "java/lang/System").map(|system| system.set_object(t, name, stream))
}

fn arraycopy(t: &Thread, Raw(from): Raw, from_index: i32, Raw(to): Raw, to_index: i32, count: i32) -> JResult<()> {
    if from.is_null() || to.is_null() {
        return Err(throw::null_pointer(t));
    }
    let (heap, classes) = (t.heap(), [from, to].map(|array| t.vm().class_of(array)));
    let (source, target) = match classes.map(|class| class.component()) {
        [Some(source), Some(target)] if source.basic_type() == target.basic_type() => (source, target),
        _ => return Err(type_mismatch(t, classes)),
    };
    let fits = |array: Ref, index: i32| (index | count) >= 0 && index as usize + count as usize <= heap.length(array);
    if !fits(from, from_index) || !fits(to, to_index) {
        let ends = [("source", heap.length(from), from_index), ("destination", heap.length(to), to_index)];
        return Err(out_of_bounds(t, source, ends, count));
    }
    let (from_index, to_index, count) = (from_index as usize, to_index as usize, count as usize);
    if source.is_primitive() {
        let shift = new::element_shift(source.basic_type());
        let offset = |index: usize| layout::ELEMENTS + (index << shift);
        heap.copy_bytes(from, offset(from_index), to, offset(to_index), count << shift);
        return Ok(());
    }
    let storable = if source.is_assignable_to(target) {
        count
    } else {
        let elements = heap.elements::<Ref>(from)[from_index..][..count].iter().map(|element| element.get());
        elements.take_while(|&it| it.is_null() || t.vm().class_of(it).is_assignable_to(target)).count()
    };
    heap.copy_refs(from, from_index, to, to_index, storable);
    if storable < count { Err(element_mismatch(t, source, target)) } else { Ok(()) }
}

fn element_name(component: ClassRef) -> &'static str {
    match component.basic_type() {
        BasicType::Reference => "object array",
        primitive => primitive.java_name(),
    }
}

#[cold]
fn type_mismatch(t: &Thread, [from, to]: [ClassRef; 2]) -> Thrown {
    let problem = match (from.component().map(element_name), to.component().map(element_name)) {
        (None, _) => format!("source type {from} is not an array"),
        (_, None) => format!("destination type {to} is not an array"),
        (Some(from), Some(to)) => format!("type mismatch: can not copy {from}[] into {to}[]"),
    };
    throw::array_store(t, format_args!("arraycopy: {problem}"))
}

#[cold]
fn element_mismatch(t: &Thread, source: ClassRef, target: ClassRef) -> Thrown {
    let problem = if target.is_assignable_to(source) {
        format!(
            "element type mismatch: can not cast one of the elements of {source}[] \
             to the type of the destination array, {target}"
        )
    } else {
        format!("type mismatch: can not copy {source}[] into {target}[]")
    };
    throw::array_store(t, format_args!("arraycopy: {problem}"))
}

#[cold]
fn out_of_bounds(t: &Thread, component: ClassRef, ends: [(&str, usize, i32); 2], count: i32) -> Thrown {
    let element = element_name(component);
    let problem = if let Some((end, length, index)) = ends.iter().find(|(.., index)| *index < 0) {
        format!("{end} index {index} out of bounds for {element}[{length}]")
    } else if count < 0 {
        format!("length {count} is negative")
    } else {
        let [source, destination] = ends.map(|(end, length, index)| (end, length, index as usize + count as usize));
        let (end, length, last) = if source.2 > source.1 { source } else { destination };
        format!("last {end} index {last} out of bounds for {element}[{length}]")
    };
    throw::array_index(t, format_args!("arraycopy: {problem}"))
}
