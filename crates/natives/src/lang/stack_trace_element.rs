//! `java.lang.StackTraceElement`, and the native of `Throwable` that records a trace.

use runtime::native::Native;
use runtime::{Frame, Handle, JResult, Thread, backtrace, call, natives, new, string};

use crate::support::{Fields, array_of, optional_name};

pub const CLASS: &str = "java/lang/StackTraceElement";

pub const NATIVES: &[Native] = natives! {
    "initStackTraceElements" => |t: &Thread, elements: Handle, throwable: Handle| {
        fill_all(t, elements, throwable.get(t, &t.known().throwable_backtrace))
    },
    "initStackTraceElements" => |t: &Thread, elements: Handle, trace: Option<Handle>, _: i32| fill_all(t, elements, trace),
};

pub const THROWABLE: &[Native] = natives! {
    "fillInStackTrace" => |t: &Thread, this: Handle, _: i32| backtrace::fill(t, this).map(|()| this),
};

fn fill_all(t: &Thread, elements: Handle, trace: Option<Handle>) -> JResult<()> {
    let frames = trace.map(|trace| backtrace::frames(t, trace)).unwrap_or_default();
    (0..elements.length(t)).zip(frames).try_for_each(|(index, frame)| {
        t.scope(|| elements.element(t, index).map_or(Ok(()), |element| fill(t, element, frame)))
    })
}

fn fill(t: &Thread, element: Handle, frame: Frame) -> JResult<()> {
    const NATIVE_LINE: i32 = -2;
    let (known, method) = (t.known(), frame.method);
    let mirror = method.holder.mirror(t);
    element.set(t, &known.element_class, mirror);
    element.set(t, &known.element_class_name, super::class::name(t, method.holder)?);
    element.set(t, &known.element_method_name, string::intern_name(t, method.name)?);
    element.set(
        t,
        &known.element_file_name,
        optional_name(t, method.holder.file().and_then(|file| file.source_file()))?,
    );
    element.set(
        t,
        &known.element_line,
        if method.is_native() { NATIVE_LINE } else { frame.line().map_or(-1, i32::from) },
    );
    if let Some(loader) = mirror.get(t, &known.class_loader_field) {
        element.set(t, &known.element_loader_name, loader.get(t, &known.loader_name));
    }
    if let Some(module) = mirror.get(t, &known.class_module) {
        element.set(t, &known.element_module_name, module.get(t, &known.module_name));
        element.set(t, &known.element_module_version, module_version(t, module));
    }
    Ok(())
}

fn module_version(t: &Thread, module: Handle) -> Option<Handle> {
    module.object(t, "descriptor")?.object(t, "version")?.object(t, "version")
}

/// An element whose format is still to be computed.
pub fn describe(t: &Thread, frame: Frame) -> JResult<Handle> {
    let element = new::instance(t, call::boot_class(t, CLASS)?)?;
    fill(t, element, frame).map(|()| element)
}

/// The visible frames of any thread, with a handle to each class, as the thread may move on and let it unload.
pub fn snapshot(t: &Thread, thread: &Thread) -> Vec<Frame> {
    visible(t, interpreter::continuation::carrier_frames(thread))
}

pub fn visible(t: &Thread, mut frames: Vec<Frame>) -> Vec<Frame> {
    frames.retain(|frame| !frame.method.is_hidden());
    frames.iter().for_each(|frame| _ = frame.method.holder.mirror(t));
    frames
}

pub fn describe_all(t: &Thread, frames: &[Frame]) -> JResult<Handle> {
    array_of(t, call::boot_class(t, CLASS)?, frames, |&frame| describe(t, frame))
}
