//! The natives of `demitasse.StackWalk`, which stands in for the JDK's protocol of batches, different in each release.
//!
//! A frame is a class and a *place*: the method's index in the upper half of an `int`, and the bci in the lower.

use runtime::class::Traits;
use runtime::member::Hints;
use runtime::native::Native;
use runtime::{ClassRef, Frame, Handle, JResult, Thread, natives, new, string, throw};

use super::stack_trace_element;
use crate::reflect::reflection::{find_frame, is_reflection_class};
use crate::support::class_array;

pub const NATIVES: &[Native] = natives! {
    "capture" => capture,
    "callerClass" => caller_class,
    "describe" => |t: &Thread, class: ClassRef, place: i32| stack_trace_element::describe(t, frame(class, place)),
    "name" => |t: &Thread, class: ClassRef, place: i32| string::intern_name(t, frame(class, place).method.name),
    "descriptor" => |t: &Thread, class: ClassRef, place: i32| string::from_name(t, frame(class, place).method.descriptor),
    "isNative" => |_: &Thread, class: ClassRef, place: i32| frame(class, place).method.is_native(),
};

fn frame(class: ClassRef, place: i32) -> Frame {
    Frame { method: &class.methods()[(place as u32 >> 16) as usize], bci: place as u16 }
}

fn is_walker(frame: &Frame) -> bool {
    frame.method.holder.name == "java/lang/StackWalker" || frame.method.holder.has(Traits::STUB)
}

/// The classes and the places of the frames below the walker's own, or of those of its continuation.
fn capture(t: &Thread, walker: Handle, show_hidden: bool, show_reflection: bool) -> JResult<Handle> {
    let is_shown = |Frame { method, .. }: &Frame| {
        !method.holder.has(Traits::STUB)
            && (show_hidden || !method.is_hidden() && (show_reflection || !is_reflection_class(method.holder)))
    };
    let place = |Frame { method, bci }| (method.holder, u32::from(method.index) << 16 | u32::from(bci));
    let frames = match t.vm().follow(t.raw(walker), &["continuation"]).and_then(|it| t.handle(it)) {
        Some(continuation) => interpreter::continuation::frames_of(t, continuation),
        None => t.frames(),
    };
    let (classes, places): (Vec<_>, Vec<_>) =
        frames.into_iter().skip_while(is_walker).filter(is_shown).map(place).unzip();
    let parts = [class_array(t, &classes)?, new::primitive_array(t, &places)?];
    new::array_from(t, t.known().object_array.get(), parts, Ok)
}

fn caller_class(t: &Thread) -> JResult<ClassRef> {
    let mut asker = None;
    let caller = find_frame(t, |frame| {
        let holder = frame.method.holder;
        let is_skipped = is_walker(&frame)
            || frame.method.is_hidden()
            || is_reflection_class(holder)
            || holder.name.bytes().starts_with(b"java/lang/invoke/");
        if is_skipped || asker.is_some() {
            return !is_skipped;
        }
        asker = Some(frame.method);
        false
    });
    if let Some(method) = asker.filter(|method| method.hints().contains(Hints::CALLER_SENSITIVE)) {
        let message = format_args!("StackWalker::getCallerClass called from @CallerSensitive {method} method");
        return Err(throw::unsupported_operation(t, message));
    }
    caller
        .map(|frame| frame.method.holder)
        .ok_or_else(|| throw::new(t, "java/lang/IllegalCallerException", "no caller frame"))
}
