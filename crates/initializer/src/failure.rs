//! What is thrown when initialization fails, and when the class is needed again.

use heap::Anchor;
use runtime::{ClassRef, Event, Handle, JResult, Thread, Thrown, call, string, throw};

const EXCEPTION_IN_INITIALIZER: &str = "java/lang/ExceptionInInitializerError";

/// Step 11.
#[cold]
pub(crate) fn wrap_unless_error(t: &Thread, exception: Handle) -> Thrown {
    let thrown = throw::object(t, exception);
    if thrown.is(t, "java/lang/Error") {
        return thrown;
    }
    throw::constructed(t, EXCEPTION_IN_INITIALIZER, "(Ljava/lang/Throwable;)V", &[thrown.catch(t).into()])
}

/// Step 5.
#[cold]
pub(crate) fn refuse(t: &Thread, class: ClassRef, cause: Option<Anchor>) -> Thrown {
    t.emit(|| Event::InitializationRefused { class });
    let cause = cause.and_then(|cause| t.anchored(cause));
    throw::with_cause(t, "java/lang/NoClassDefFoundError", format_args!("Could not initialize class {class}"), cause)
}

/// The cause for later refusals, if there is the stack and the heap to make it.
#[cold]
pub(crate) fn describe(t: &Thread, class: ClassRef, exception: Handle) -> Option<Anchor> {
    let description = description(t, exception).map_err(|thrown| thrown.catch(t)).ok()?;
    Some(t.vm().loader(class.home).hold(t, Some(description)))
}

/// An error with the text and the stack trace of `exception`, which unlike `exception` keeps no class alive.
fn description(t: &Thread, exception: Handle) -> JResult<Handle> {
    const GET_STACK_TRACE: (&str, &str, &str) =
        ("java/lang/Throwable", "getStackTrace", "()[Ljava/lang/StackTraceElement;");
    let known = t.known();
    let message = exception.get(t, &known.throwable_message).map(|it| format!(": {}", string::to_rust(t, it)));
    let text = format!("Exception {}{} [in thread \"{}\"]", exception.class(t), message.unwrap_or_default(), t.name());
    let class = call::boot_class(t, EXCEPTION_IN_INITIALIZER)?;
    let error = call::construct(t, class, "(Ljava/lang/String;)V", &[string::new(t, &text)?.into()])?;
    error.set(t, &known.throwable_stack_trace, call::virtual_method(t, exception, GET_STACK_TRACE, &[])?.object());
    error.set(t, &known.throwable_backtrace, None);
    Ok(error)
}
