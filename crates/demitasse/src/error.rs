//! What can go wrong for the host.

use std::{fmt, io};

use runtime::{Handle, Thread, Thrown, string};

use crate::Exception;

/// Why a VM did not start, or a call did not return. It is `Send` and `Sync`, and refers to no VM.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// There is no usable JDK. The text is one sentence that says why.
    Jdk(String),
    /// The class library did not start.
    Boot(String),
    /// The system refused something that the VM cannot do without.
    Host(String, io::Error),
    /// Java code called `System.exit` or `Runtime.halt` with this code, and so the VM has ended.
    Exited(i32),
    /// Every thread waits for another, and nothing can ever wake one.
    Stuck,
    /// Java code threw this.
    Exception(Exception),
    /// The call used up its [budget](crate::Vm::set_step_budget).
    OutOfSteps,
    /// The host asked for a member that is not there, gave or wanted a value of the wrong type, or called at a time
    /// when it may not. The text says which.
    Misuse(String),
    /// The VM to which this object belonged has been dropped.
    Dropped,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Jdk(reason) | Self::Misuse(reason) => f.write_str(reason),
            Self::Boot(reason) => write!(f, "the JDK's class library did not start: {reason}"),
            Self::Host(action, cause) => write!(f, "cannot {action}: {cause}"),
            Self::Exited(code) => write!(f, "the VM has exited with code {code}"),
            Self::Stuck => f.write_str("every Java thread waits for another"),
            Self::Exception(exception) => exception.fmt(f),
            Self::OutOfSteps => f.write_str("the call has used up its budget of steps"),
            Self::Dropped => f.write_str("the VM has been dropped"),
        }
    }
}

impl std::error::Error for Error {}

pub(crate) fn while_booting(t: &Thread, thrown: Thrown) -> Error {
    Error::Boot(describe(t, thrown.catch(t)))
}

/// Describes a throwable and its causes without running Java code, for when that may not work.
pub(crate) fn describe(t: &Thread, throwable: Handle) -> String {
    const MAX_CAUSES: usize = 8;
    let known = t.known();
    let cause_of = |it: &Handle| it.get(t, &known.throwable_cause).filter(|cause| !cause.is(t, *it));
    let describe = |throwable: Handle| {
        let mut text = throwable.class(t).to_string();
        text.extend(throwable.get(t, &known.throwable_message).map(|it| format!(": {}", string::to_rust(t, it))));
        if let Some(backtrace) = throwable.get(t, &known.throwable_backtrace) {
            text.extend(runtime::backtrace::frames(t, backtrace).into_iter().map(frame_line));
        }
        text
    };
    let chain = std::iter::successors(Some(throwable), cause_of).take(MAX_CAUSES);
    chain.map(describe).collect::<Vec<_>>().join("\nCaused by: ")
}

pub(crate) fn frame_line(frame: runtime::Frame) -> String {
    format!("\n\tat {frame}")
}
