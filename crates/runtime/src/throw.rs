//! Throwing and catching Java exceptions in Rust. A panic means a bug in the VM, never in the program that it runs.

use std::fmt::Display;
use std::io::Write;

use heap::{Hold, Ref};

use crate::{ClassRef, Handle, Thread, Value, backtrace, call, gc, string};

/// Proof that a throwable is pending on the thread, where the collector sees it.
#[derive(Debug)]
#[must_use]
pub struct Thrown(());

pub type JResult<T> = Result<T, Thrown>;

impl Thrown {
    /// Catches the throwable.
    pub fn catch(self, t: &Thread) -> Handle {
        t.handle(self.catch_raw(t)).expect("a throwable is pending")
    }

    #[inline]
    pub fn catch_raw(self, t: &Thread) -> Ref {
        t.pending.replace(Ref::NULL)
    }

    pub fn class(&self, t: &Thread) -> ClassRef {
        t.vm().class_of(t.pending.get())
    }

    /// Whether the throwable is an instance of the bootstrap class `name`.
    pub fn is(&self, t: &Thread, name: &str) -> bool {
        self.class(t).ancestry().any(|class| class.name == name && class.loader == crate::LoaderId::BOOT)
    }
}

pub fn object(t: &Thread, throwable: Handle) -> Thrown {
    raw(t, t.raw(throwable))
}

#[inline]
pub fn raw(t: &Thread, throwable: Ref) -> Thrown {
    t.pending.set(throwable);
    Thrown(())
}

/// Throws a new instance of the bootstrap class `class`, or else whatever making it throws.
#[cold]
pub fn constructed(t: &Thread, class: &str, descriptor: &str, arguments: &[Value]) -> Thrown {
    t.scope(|| match call::boot_class(t, class).and_then(|class| call::construct(t, class, descriptor, arguments)) {
        Ok(throwable) => object(t, throwable),
        Err(other) => other,
    })
}

#[cold]
pub fn new(t: &Thread, class: &str, message: impl Display) -> Thrown {
    let message = message.to_string();
    // Before the class library is up there is nothing to throw, and no way to go on.
    assert!(t.known().string.if_loaded().is_some(), "{class} while booting: {message}");
    t.scope(|| match string::new(t, &message) {
        Ok(message) => constructed(t, class, "(Ljava/lang/String;)V", &[message.into()]),
        Err(other) => other,
    })
}

#[cold]
pub fn without_message(t: &Thread, class: &str) -> Thrown {
    constructed(t, class, "()V", &[])
}

#[cold]
pub fn with_cause(t: &Thread, class: &str, message: impl Display, cause: Option<Handle>) -> Thrown {
    let thrown = new(t, class, message);
    if cause.is_some() && thrown.class(t).name == class {
        t.heap().set_ref(t.pending.get(), t.known().throwable_cause.get(), t.raw(cause));
    }
    thrown
}

#[cold]
pub fn null_pointer(t: &Thread) -> Thrown {
    without_message(t, "java/lang/NullPointerException")
}

macro_rules! with_message {
    ($($function:ident => $class:literal,)*) => { $(
        #[cold]
        pub fn $function(t: &Thread, message: impl Display) -> Thrown {
            new(t, $class, message)
        }
    )* };
}

with_message! {
    abstract_method => "java/lang/AbstractMethodError",
    arithmetic => "java/lang/ArithmeticException",
    array_index => "java/lang/ArrayIndexOutOfBoundsException",
    array_store => "java/lang/ArrayStoreException",
    class_cast => "java/lang/ClassCastException",
    class_format => "java/lang/ClassFormatError",
    illegal_access => "java/lang/IllegalAccessError",
    illegal_argument => "java/lang/IllegalArgumentException",
    illegal_monitor_state => "java/lang/IllegalMonitorStateException",
    incompatible_class_change => "java/lang/IncompatibleClassChangeError",
    internal => "java/lang/InternalError",
    io => "java/io/IOException",
    linkage => "java/lang/LinkageError",
    negative_array_size => "java/lang/NegativeArraySizeException",
    no_class_def_found => "java/lang/NoClassDefFoundError",
    no_such_field => "java/lang/NoSuchFieldError",
    no_such_method => "java/lang/NoSuchMethodError",
    unsatisfied_link => "java/lang/UnsatisfiedLinkError",
    unsupported_operation => "java/lang/UnsupportedOperationException",
    verify => "java/lang/VerifyError",
}

/// Makes an error without running Java code, for when there is no stack or no heap to run it with.
fn bare(t: &Thread, class: ClassRef, message: Option<&str>) -> JResult<Handle> {
    let error = crate::new::instance(t, class)?;
    if let Some(message) = message {
        error.set(t, &t.known().throwable_message, string::new(t, message)?);
    }
    backtrace::fill(t, error).map(|()| error)
}

#[cold]
pub fn stack_overflow(t: &Thread) -> Thrown {
    t.scope(|| bare(t, t.known().stack_overflow_error.get(), None).map_or_else(|other| other, |error| object(t, error)))
}

/// Sets aside the error for when not even an overdraft has room. Boot calls this once `OutOfMemoryError` is loaded.
pub fn reserve_out_of_memory(t: &Thread) -> JResult<()> {
    let error = bare(t, t.known().out_of_memory_error.get(), Some("Java heap space"))?;
    t.known().last_out_of_memory.set(Some(t.heap().anchor(t.raw(error), Hold::Strong)));
    Ok(())
}

#[cold]
pub fn out_of_memory(t: &Thread, message: &str) -> Thrown {
    if t.vm().options.switches.exit_when_out_of_memory {
        _ = writeln!(std::io::stdout(), "Terminating due to java.lang.OutOfMemoryError: {message}");
        crate::scheduler::halt(t, 3);
    }
    let reserved = t.known().last_out_of_memory.get().expect("the heap is too small to boot");
    t.scope(|| match gc::with_overdraft(t.vm(), || bare(t, t.known().out_of_memory_error.get(), Some(message))) {
        Some(Ok(error)) => object(t, error),
        Some(Err(reserved)) => reserved,
        None => raw(t, t.heap().anchored(reserved)),
    })
}
