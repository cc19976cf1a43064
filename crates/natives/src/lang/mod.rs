//! `java.lang`, with its references and access control.

mod access_controller;
pub mod class;
mod class_loader;
mod null_pointer_exception;
mod object;
mod reference;
pub mod runtime;
pub mod stack_trace_element;
mod stack_walker;
mod system;
pub mod thread;
mod virtual_thread;

pub const CLASSES: &[crate::Table] = &[
    ("java/lang/Object", object::NATIVES),
    ("java/lang/Class", class::NATIVES),
    ("java/lang/ClassLoader", class_loader::NATIVES),
    ("java/lang/NullPointerException", null_pointer_exception::NATIVES),
    ("java/lang/Runtime", runtime::NATIVES),
    ("java/lang/SecurityManager", access_controller::SECURITY_MANAGER),
    ("java/lang/Shutdown", runtime::SHUTDOWN),
    ("java/lang/StackTraceElement", stack_trace_element::NATIVES),
    ("java/lang/String", object::STRING),
    ("java/lang/StringUTF16", object::STRING_UTF16),
    ("java/lang/System", system::NATIVES),
    ("java/lang/Thread", thread::NATIVES),
    ("java/lang/Thread$ThreadIdentifiers", thread::IDENTIFIERS),
    ("java/lang/Throwable", stack_trace_element::THROWABLE),
    ("java/lang/VirtualThread", virtual_thread::NATIVES),
    ("java/lang/ref/Finalizer", reference::FINALIZER),
    ("java/lang/ref/PhantomReference", reference::NATIVES),
    ("java/lang/ref/Reference", reference::NATIVES),
    ("java/security/AccessController", access_controller::NATIVES),
    ("jdk/internal/vm/Continuation", virtual_thread::CONTINUATION),
    ("sun/rmi/transport/GC", runtime::REMOTE_COLLECTION),
    ("demitasse/StackWalk", stack_walker::NATIVES),
];
