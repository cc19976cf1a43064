//! What each thread is in the middle of loading. Meeting the same work again is a circularity (JVMS 5.3.5, step 3).

use std::cell::RefCell;

use classfile::Name;
use runtime::{JResult, LoaderId, Thread, ThreadId, throw};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    /// A loader that is not parallel-capable is being asked for the class.
    Request,
    /// The superclass and superinterfaces of the class are being loaded.
    Supertypes,
}

struct Work {
    thread: ThreadId,
    loader: LoaderId,
    step: Step,
    name: SmallVec<[u8; 96]>,
}

#[derive(Default)]
struct InProgress(RefCell<Vec<Work>>);

/// Throws `ClassCircularityError` if this thread is already at `step` for the class.
pub(crate) fn check_not_at(t: &Thread, step: Step, loader: LoaderId, name: Name) -> JResult<()> {
    let is_same = |it: &Work| (it.thread, it.loader, it.step) == (t.id, loader, step) && *it.name == *name.bytes();
    let is_circular = t.vm().extension::<InProgress>().0.borrow().iter().any(is_same);
    if is_circular { Err(throw::new(t, "java/lang/ClassCircularityError", name)) } else { Ok(()) }
}

/// Runs `body` as `step` for a class, unless that would be circular.
pub(crate) fn at<R>(
    t: &Thread,
    step: Step,
    loader: LoaderId,
    name: Name,
    body: impl FnOnce() -> JResult<R>,
) -> JResult<R> {
    check_not_at(t, step, loader, name)?;
    let all = t.vm().extension::<InProgress>();
    all.0.borrow_mut().push(Work { thread: t.id, loader, step, name: SmallVec::from_slice(name.bytes()) });
    let result = body();
    let mut all = all.0.borrow_mut();
    let place = all.iter().rposition(|work| work.thread == t.id).expect("the work is still listed");
    all.remove(place);
    result
}
