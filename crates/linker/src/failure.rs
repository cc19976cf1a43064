//! Recording how a resolution ended. One that threw a `LinkageError` throws the same again (JVMS 5.4.3).

use std::fmt::Display;

use classfile::CpIndex;
use heap::Anchor;
use runtime::pool::Resolved;
use runtime::{ClassRef, Handle, JResult, Thread, Thrown, call, new, string, throw};

/// Resolves the entry `index` of `from` by `attempt`, unless its outcome is already known.
#[inline]
pub(crate) fn resolve_once(
    t: &Thread,
    from: ClassRef,
    index: CpIndex,
    subject: impl Display,
    attempt: impl FnOnce() -> JResult<Resolved>,
) -> JResult<Resolved> {
    settle(t, from, from.resolved(index), subject, attempt, |outcome| from.record(t.vm(), index, outcome))
}

/// Makes an attempt unless the outcome is `known`. `record` keeps the first outcome, and returns the one that stands.
pub(crate) fn settle(
    t: &Thread,
    from: ClassRef,
    known: Resolved,
    subject: impl Display,
    attempt: impl FnOnce() -> JResult<Resolved>,
    record: impl FnOnce(Resolved) -> Resolved,
) -> JResult<Resolved> {
    t.scope(|| {
        let outcome = match known {
            Resolved::Unresolved => match t.check_native_stack().and_then(|()| attempt()) {
                Ok(outcome) => record(outcome),
                Err(thrown) if thrown.is(t, "java/lang/LinkageError") => {
                    let error = thrown.catch(t);
                    let summary = summarize(t, from, error, subject)?;
                    match record(Resolved::Failed(summary)) {
                        Resolved::Failed(first) if first == summary => return Err(throw::object(t, error)),
                        earlier => earlier,
                    }
                }
                Err(thrown) => return Err(thrown),
            },
            known => known,
        };
        if let Resolved::Failed(summary) = outcome { Err(throw_again(t, summary)) } else { Ok(outcome) }
    })
}

/// Keeps the classes and messages of an error and its cause. The error itself would keep its stack's classes alive.
#[cold]
fn summarize(t: &Thread, from: ClassRef, error: Handle, subject: impl Display) -> JResult<Anchor> {
    let known = t.known();
    let message = error.get(t, &known.throwable_message).map_or_else(|| string::new(t, &subject.to_string()), Ok)?;
    let cause = error.get(t, &known.throwable_cause).filter(|cause| !cause.is(t, error));
    let parts = [
        Some(error.class(t).mirror(t)),
        Some(message),
        cause.map(|cause| cause.class(t).mirror(t)),
        cause.and_then(|cause| cause.get(t, &known.throwable_message)),
    ];
    let summary = new::array_from(t, known.object_array.get(), parts, Ok)?;
    Ok(t.vm().loader(from.home).hold(t, Some(summary)))
}

#[cold]
fn throw_again(t: &Thread, summary: Anchor) -> Thrown {
    let summary = t.anchored(summary).expect("a failure has a summary");
    let rebuild = |first: usize| {
        let class = summary.element(t, first).map(|mirror| mirror.represented(t));
        class.map(|class| rebuild(t, class, summary.element(t, first + 1))).transpose()
    };
    let error = rebuild(2).and_then(|cause| {
        let error = rebuild(0)?.expect("a summary starts with a class");
        if cause.is_some() {
            error.set(t, &t.known().throwable_cause, cause);
        }
        Ok(error)
    });
    error.map_or_else(|other| other, |error| throw::object(t, error))
}

fn rebuild(t: &Thread, class: ClassRef, message: Option<Handle>) -> JResult<Handle> {
    const WITH_MESSAGE: &str = "(Ljava/lang/String;)V";
    // The class may have no constructor that takes a message, but `Throwable` does.
    let throwable = new::instance(t, class)?;
    call::with_receiver(
        t,
        call::find(t, t.known().throwable.get(), "<init>", WITH_MESSAGE)?,
        throwable,
        &[message.into()],
    )?;
    Ok(throwable)
}
