//! The interpreter: translates bytecode to register code, and runs that.
//!
//! A method is translated at its first call. Its ops name frame slots or carry constants, so loads, stores and most
//! `dup`s vanish. An op that needs a symbol resolves it the first time that it runs, and then rewrites itself, which
//! keeps resolution and initialization exactly as lazy as the JVMS requires. A method that turns hot is translated
//! again by the same translator, which then inlines calls, folds constants and fuses ops.
//!
//! To follow one call: [`run`] pushes a frame, `exec` holds the handlers, `slow` does what they leave, and `unwind`
//! finds the handler for an exception. No machine code is generated.

#[cfg(feature = "count-ops")]
mod census;
mod code;
pub mod continuation;
mod core;
mod disassemble;
mod exec;
mod fusions;
mod handles;
mod image;
mod inline_cache;
mod leaf;
mod locking;
mod map;
mod op;
mod quick;
mod resolve;
mod slow;
mod stack;
mod table;
mod tick;
mod translate;
mod unwind;

use classfile::BasicType;
use heap::Ref;
use runtime::{JResult, LoaderData, MethodRef, Thread, Value, Vm, throw};

pub use image::prepare_for_image;
pub use stack::{stack_roots, walk_frames};
pub use tick::on_tick;

use crate::code::{Code, Ip};
use crate::core::Core;
use crate::exec::Exit;
use crate::op::Slot;
use crate::stack::EntryFrame;

/// Runs exactly `method`. The receiver is the first argument, and the arguments have the types that it declares.
pub fn run(t: &Thread, method: MethodRef, arguments: &[Value]) -> JResult<Value> {
    t.check_native_stack()?;
    let entry = entry(t, method)?;
    let core = Core::of_vm(t.vm());
    core.run_as(t);
    let frame = EntryFrame::push(t).ok_or_else(|| throw::stack_overflow(t))?;
    let start = frame.callee(entry);
    // A method has at most 255 arguments, which fit in the stack's red zone.
    assert!(arguments.len() <= usize::from(u8::MAX) + 1);
    for (index, argument) in arguments.iter().enumerate() {
        start.fp.set(Slot::at(index), argument.to_slot(t));
    }
    // SAFETY: the frame was just made for this entry, on the thread that the core runs.
    let exit = unsafe { exec::execute(t.heap().memory(), start) };
    let result = frame.pop(t);
    if core.has_provisional_ops.get() && method.name == "<clinit>" {
        resolve::undo_provisional_ops(t.vm());
    }
    if exit == Exit::Threw {
        return Err(throw::raw(t, Ref(result as u32)));
    }
    Ok(Value::from_slot(t, result_type(method), result))
}

/// Reads the result from the descriptor's end, which is quicker than stepping over the parameters.
fn result_type(method: MethodRef) -> BasicType {
    match *method.descriptor.bytes() {
        [.., b')', only] => BasicType::from_descriptor_byte(only).unwrap_or(BasicType::Reference),
        _ => BasicType::Reference,
    }
}

/// Links the holder of `method` and translates it, as its first call would.
pub fn translate(t: &Thread, method: MethodRef) -> JResult<()> {
    entry(t, method).map(|_| ())
}

/// Whether a call to `method` finds bytecode, an op, a Rust function or a call site's adapter to run.
pub fn can_run(vm: &Vm, method: MethodRef) -> bool {
    !matches!(translate::Plan::of(vm, method), Ok(translate::Plan::Native(None)))
        || leaf::find(method).is_some()
        || linker::is_signature_polymorphic(method.holder.name, method.name)
}

#[inline]
fn entry(t: &Thread, method: MethodRef) -> JResult<Ip> {
    Ip::entry(method).map_or_else(|| first_entry(t, method), Ok)
}

#[cold]
fn first_entry(t: &Thread, method: MethodRef) -> JResult<Ip> {
    linker::link(t, method.holder)?;
    if method.is_abstract() && method.stub.is_none() {
        return Err(throw::abstract_method(t, format_args!("'{method}'")));
    }
    // Linking can run Java code, and so perhaps this very method.
    let code = Code::of(method).map_or_else(|| translate::first(t.vm(), method), Ok);
    code.map(|code| code.ip(0)).map_err(|limit| throw::linkage(t, format_args!("Method '{method}' {limit}")))
}

/// Drops everything that the interpreter remembers of the classes of loaders that are being unloaded.
pub fn forget(vm: &Vm, dead: &[&LoaderData]) {
    resolve::undo_provisional_ops(vm);
    inline_cache::forget(vm, dead);
    Core::of_vm(vm).forget_classes(&vm.heap);
}
