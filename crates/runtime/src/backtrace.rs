//! The compact stack trace in `Throwable.backtrace`, from which the JDK builds its elements only when asked.
//!
//! It is an `int[]`: a flag for a hidden top frame, then a class id and a method index with a bci for each frame. If
//! any of the classes can unload, it is wrapped in an `Object[]`, followed by mirrors that keep them alive.

use std::ops::ControlFlow;

use heap::{ClassId, OwnerId, Ref};
use smallvec::SmallVec;

use crate::{ClassRef, Frame, Handle, JResult, Thread, Vm, new};

/// HotSpot's `MaxJavaStackTraceDepth`.
const MAX_DEPTH: usize = 1024;

/// Records the current stack in `throwable`, without the frames that are making it.
pub fn fill(t: &Thread, throwable: Handle) -> JResult<()> {
    let class = throwable.class(t);
    let mut words = SmallVec::<[u32; 128]>::from_elem(0, 1);
    let mut unloadable = SmallVec::<[ClassRef; 4]>::new();
    let mut skipping: &[&str] = &["fillInStackTrace", "<init>"];
    t.walk_frames(|Frame { method, bci }| {
        while let [name, later @ ..] = skipping {
            if method.name == *name && class.is_subclass_of(method.holder) {
                return ControlFlow::Continue(());
            }
            skipping = later;
        }
        if method.is_hidden() {
            words[0] |= u32::from(words.len() == 1);
            return ControlFlow::Continue(());
        }
        let holder = method.holder;
        if holder.owner != OwnerId::PERMANENT && unloadable.iter().all(|kept| kept.owner != holder.owner) {
            unloadable.push(holder);
        }
        words.extend_from_slice(&[holder.id.0, u32::from(method.index) << 16 | u32::from(bci)]);
        if words.len() > 2 * MAX_DEPTH { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let mut backtrace = new::primitive_array(t, &words)?;
    if !unloadable.is_empty() {
        let element = |index: usize| Ok(index.checked_sub(1).map_or(backtrace, |index| unloadable[index].mirror(t)));
        backtrace = new::array_from(t, t.known().object_array.get(), 0..unloadable.len() + 1, element)?;
    }
    throwable.set(t, &t.known().throwable_backtrace, backtrace);
    throwable.set(t, &t.known().throwable_depth, words.len() as i32 / 2);
    Ok(())
}

fn words(vm: &Vm, backtrace: Ref) -> &[std::cell::Cell<u32>] {
    let is_wrapped = vm.known.object_array.is(vm.class_of(backtrace));
    vm.heap.elements(if is_wrapped { vm.heap.elements::<Ref>(backtrace)[0].get() } else { backtrace })
}

/// The frames of a backtrace, from the top down. They are valid while it is alive.
pub fn frames(t: &Thread, backtrace: Handle) -> Vec<Frame> {
    let frame = |pair: &[std::cell::Cell<u32>]| Frame {
        method: &t.vm().class(ClassId(pair[0].get())).methods()[pair[1].get() as usize >> 16],
        bci: pair[1].get() as u16,
    };
    words(t.vm(), t.raw(backtrace))[1..].chunks_exact(2).map(frame).collect()
}

/// Whether the frame that threw is missing from [`frames`].
pub fn has_hidden_top(t: &Thread, backtrace: Handle) -> bool {
    words(t.vm(), t.raw(backtrace))[0].get() != 0
}
