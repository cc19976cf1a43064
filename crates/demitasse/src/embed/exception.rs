//! Java exceptions as Rust errors, and back.

use std::fmt;
use std::sync::Arc;

use classfile::Name;
use runtime::{Handle, LoaderId, Thread, call, string, throw};

use super::gate::{Job, Outcome, misuse};
use super::{HELPER, method};
use crate::{Error, error};

/// A Java throwable, as text. So it can leave its thread, outlive its VM, and keeps no class loaded.
#[derive(Clone, PartialEq, Eq)]
pub struct Exception(Arc<Text>);

#[derive(PartialEq, Eq)]
struct Text {
    class: String,
    message: Option<String>,
    trace: String,
}

impl Exception {
    /// An exception for a native function to throw. The class must have a constructor that takes the message.
    pub fn new(class_name: &str, message: impl fmt::Display) -> Self {
        let trace = format!("{class_name}: {message}");
        Self(Arc::new(Text { class: class_name.into(), message: Some(message.to_string()), trace }))
    }

    /// The binary name of the class, such as `java.lang.ArithmeticException`.
    pub fn class_name(&self) -> &str {
        &self.0.class
    }

    /// What `getMessage` gives.
    pub fn message(&self) -> Option<&str> {
        self.0.message.as_deref()
    }

    /// What `printStackTrace` prints: the class and message, the frames, and the causes.
    pub fn stack_trace(&self) -> &str {
        &self.0.trace
    }

    /// Asks the throwable itself. If that throws in turn, as with no heap or stack left, its fields must do.
    pub(super) fn of(t: &Thread, throwable: Handle) -> Self {
        let ask = |name| {
            let answer =
                call::static_method(t, HELPER, name, "(Ljava/lang/Throwable;)Ljava/lang/String;", &[throwable.into()]);
            answer.map(runtime::Value::object).map_err(|thrown| thrown.catch(t))
        };
        let message = ask("message").unwrap_or_else(|_| throwable.get(t, &t.known().throwable_message));
        let trace = ask("stackTrace").ok().flatten();
        Self(Arc::new(Text {
            class: throwable.class(t).to_string(),
            message: message.map(|message| string::to_rust(t, message)),
            trace: trace.map_or_else(|| error::describe(t, throwable), |trace| string::to_rust(t, trace)),
        }))
    }

    pub(super) fn throw<T>(&self, job: &Job, loader: LoaderId) -> Outcome<T> {
        let name = classfile::str_to_modified_utf8(&self.class_name().replace('.', "/"));
        let class = loader::load(job.t, loader, Name::new(&name))?;
        if !class.is_subclass_of(job.t.known().throwable.get()) {
            return misuse(format_args!("{class} is not a Throwable"));
        }
        let message = self.message().map(Into::into);
        Err(throw::object(job.t, method::construct(job, class, message.as_slice())?).into())
    }
}

impl From<Exception> for Error {
    fn from(exception: Exception) -> Self {
        Self::Exception(exception)
    }
}

/// The class and the message.
impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.class_name())?;
        self.message().map_or(Ok(()), |message| write!(f, ": {message}"))
    }
}

/// The stack trace.
impl fmt::Debug for Exception {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.stack_trace())
    }
}

impl std::error::Error for Exception {}
