//! `jdk.internal.misc.Unsafe`: offsets, classes and parking. The interpreter does the loads, stores and atomics.

use std::time::Duration;

use classfile::Name;
use heap::layout;
use loader::Definition;
use runtime::native::Native;
use runtime::{ClassRef, Handle, JResult, Thread, Wait, natives, scheduler, string, throw};

use crate::reflect::accessors::instantiate;
use crate::reflect::members::reflected_field;
use crate::support::{Raw, deadline_after};

pub const NATIVES: &[Native] = natives! {
    "park" => park,
    "unpark" => unpark,
    "objectFieldOffset0" => |t: &Thread, _: Raw, field: Handle| field_offset(t, field, false),
    "staticFieldOffset0" => |t: &Thread, _: Raw, field: Handle| field_offset(t, field, true),
    "staticFieldBase0" => |t: &Thread, _: Raw, field: Handle| {
        field_offset(t, field, true).map(|_| reflected_field(t, field).holder)
    },
    "objectFieldOffset1" => named_field_offset,
    "arrayBaseOffset0" => |t: &Thread, _: Raw, class: ClassRef| element_size(t, class).map(|_| layout::ELEMENTS as i32),
    "arrayIndexScale0" => |t: &Thread, _: Raw, class: ClassRef| element_size(t, class),
    "shouldBeInitialized0" => |_: &Thread, _: Raw, class: ClassRef| class.file().is_some() && !class.is_initialized(),
    "ensureClassInitialized0" => |t: &Thread, _: Raw, class: ClassRef| initializer::initialize(t, class),
    "allocateInstance" => |t: &Thread, _: Raw, class: ClassRef| instantiate(t, class),
    "throwException" => |t: &Thread, _: Raw, throwable: Handle| Err::<(), _>(throw::object(t, throwable)),
    "defineClass0" => define_class,
};

/// `time` is in milliseconds since the epoch if it is absolute, and else in nanoseconds, with zero for no limit.
fn park(t: &Thread, _: Raw, is_absolute: bool, time: i64) {
    let timeout = match u64::try_from(time).unwrap_or(1) {
        millis if is_absolute => Some(Duration::from_millis(millis).saturating_sub(crate::clock::since_epoch())),
        0 => None,
        nanos => Some(Duration::from_nanos(nanos)),
    };
    if t.permit.get() || t.is_interrupted() {
        scheduler::switch_point(t);
    } else {
        scheduler::block(t, Wait::Park, timeout.and_then(deadline_after));
    }
    t.permit.set(false);
}

fn unpark(t: &Thread, _: Raw, thread: Option<Handle>) {
    let Some(thread) = thread.and_then(|thread| t.vm().thread_of(t.raw(thread))) else { return };
    thread.permit.set(true);
    if thread.wait() == Some(Wait::Park) {
        t.vm().scheduler.wake(thread.id);
    }
}

fn field_offset(t: &Thread, field: Handle, is_static: bool) -> JResult<i64> {
    let field = Some(reflected_field(t, field)).filter(|field| field.is_static() == is_static);
    field
        .map(|field| field.offset.into())
        .ok_or_else(|| throw::without_message(t, "java/lang/IllegalArgumentException"))
}

fn named_field_offset(t: &Thread, _: Raw, class: ClassRef, name: Handle) -> JResult<i64> {
    let name = string::to_name_bytes(t, name);
    let field = class.fields().iter().find(|field| field.name.bytes() == name && !field.is_injected);
    field.map(|field| field.offset.into()).ok_or_else(|| throw::internal(t, Name::new(&name)))
}

fn element_size(t: &Thread, class: ClassRef) -> JResult<i32> {
    let component = class.component().ok_or_else(|| throw::illegal_argument(t, "not an array class"))?;
    Ok(component.basic_type().size_in_bytes() as i32)
}

#[expect(clippy::too_many_arguments, reason = "they are those of the Java method")]
fn define_class(
    t: &Thread,
    _: Raw,
    name: Option<Handle>,
    bytes: Handle,
    offset: i32,
    length: i32,
    loader: Option<Handle>,
    protection_domain: Option<Handle>,
) -> JResult<ClassRef> {
    let range = offset as usize..(offset as usize).saturating_add(length as usize);
    let bytes = bytes.with_elements::<u8, _>(t, |bytes| bytes.get(range).map(<[u8]>::to_vec));
    let bytes = bytes.ok_or_else(|| throw::without_message(t, "java/lang/ArrayIndexOutOfBoundsException"))?;
    let mut name = name.map(|name| string::to_name_bytes(t, name));
    name.iter_mut().flatten().filter(|byte| **byte == b'.').for_each(|byte| *byte = b'/');
    let (loader, name) = (loader::loader_id(t, loader), name.as_deref().map(Name::new));
    let definition =
        Definition { loader, bytes: &bytes, name, protection_domain, source: None, trusted: false, hidden: None };
    loader::define(t, definition)
}
