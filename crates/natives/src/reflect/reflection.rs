//! `jdk.internal.reflect.Reflection`: who is calling, and what they may see.

use std::ops::ControlFlow;

use runtime::class::Traits;
use runtime::member::Hints;
use runtime::native::Native;
use runtime::{ClassRef, Frame, JResult, LoaderId, Method, Thread, natives};

pub const NATIVES: &[Native] = natives! {
    "getCallerClass" => caller_class,
    "getClassAccessFlags" => crate::lang::class::access_flags,
    "areNestMates" => are_nest_mates,
};

/// The topmost frame that `accept` takes.
#[inline]
pub fn find_frame(t: &Thread, mut accept: impl FnMut(Frame) -> bool) -> Option<Frame> {
    let mut found = None;
    t.walk_frames(|frame| {
        found = accept(frame).then_some(frame);
        if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    found
}

fn extends(class: ClassRef, name: &str) -> bool {
    class.name.bytes().starts_with(b"jdk/internal/reflect/")
        && class.ancestry().any(|class| class.name == name && class.loader == LoaderId::BOOT)
}

/// Whether the class's frames are those of a reflective call.
pub fn is_reflection_class(class: ClassRef) -> bool {
    class.name == "java/lang/reflect/Method"
        || class.name == "java/lang/reflect/Constructor"
        || extends(class, "jdk/internal/reflect/MethodAccessorImpl")
        || extends(class, "jdk/internal/reflect/ConstructorAccessorImpl")
}

/// Whether the method only passes a call on, so that it does not count as a caller.
pub fn is_call_machinery(method: &Method) -> bool {
    method.holder.has(Traits::STUB)
        || method.hints().contains(Hints::LAMBDA_FORM)
        || method.name == "invoke" && method.holder.name == "java/lang/reflect/Method"
        || extends(method.holder, "jdk/internal/reflect/MethodAccessorImpl")
}

/// The first two frames are this native's and that of the method that asks.
fn caller_class(t: &Thread) -> Option<ClassRef> {
    let mut depth = 0;
    let caller = find_frame(t, |frame| {
        depth += 1;
        depth > 2 && !is_call_machinery(frame.method)
    });
    caller.map(|frame| frame.method.holder)
}

fn are_nest_mates(t: &Thread, first: ClassRef, second: ClassRef) -> JResult<bool> {
    Ok(linker::nest_host(t, first)? == linker::nest_host(t, second)?)
}
