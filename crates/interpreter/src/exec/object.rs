//! Allocation, type tests and monitors.

use std::cell::Cell;

use heap::{ClassId, Ref, layout};
use runtime::monitor;

use super::branch::{IsInstance, Test};
use super::{Exit, Handler, READ, Regs, Then, WRITTEN, handler};
use crate::op::Form;

handler! {
    /// `d = new y`, which takes `x` bytes
    New: Form { d: WRITTEN, ..Form::ACTS }, |r, VIA, K| {
        // SAFETY: the op was made from a class and its size.
        match unsafe { r.memory.bump(ClassId(r.op().y as u32), r.op().x as u32 as usize) } {
            Some(object) => r.give::<K>(object),
            None => r.slow(),
        }
    }
}

handler! {
    /// `d = new y[a]`, whose elements take `1 << x` bytes. A negative length asks for more than there is.
    NewArray: Form { d: WRITTEN, a: READ, ..Form::ACTS }, |r, VIA, K| {
        let length = r.a::<i32, VIA>() as u32;
        // SAFETY: the op was made from an array class and its element size, and the new array has a length field.
        unsafe {
            let size = layout::array_size(length as usize, r.op().x as u8 & 3);
            let Some(array) = r.memory.bump(ClassId(r.op().y as u32), size) else { return r.slow() };
            r.memory.write(array, layout::LENGTH, length);
            r.give::<K>(array)
        }
    }
}

handler! {
    NullCheck: Form { a: READ, ..Form::CHECKS }, |r, VIA, K| {
        if r.a::<Ref, VIA>().is_null() { r.slow() } else { r.next::<K>() }
    }
}

handler! {
    /// Throws unless `a` is null or an instance of class `y`.
    CheckCast: Form { a: READ, ..Form::CHECKS }, |r, VIA, K| {
        let passes = IsInstance::holds::<VIA>(r) == Some(true) || r.a::<Ref, VIA>().is_null();
        if passes { r.next::<K>() } else { r.slow() }
    }
}

handler! {
    /// `d = a instanceof y`
    InstanceOf: Form { d: WRITTEN, a: READ, ..Form::CHECKS }, |r, VIA, K| match IsInstance::holds::<VIA>(r) {
        Some(outcome) => r.give::<K>(i32::from(outcome)),
        None => r.slow(),
    }
}

handler! {
    /// `d = a.getClass()`, where `a` is not null
    GetClass: Form { d: WRITTEN, a: READ, ..Form::CHECKS }, |r, VIA, K| {
        match r.core().mirrors.get(r.class_of(r.a::<_, VIA>())) {
            // SAFETY: the cache holds the positions of anchors.
            Some(anchor) => r.give::<K>(unsafe { r.memory.read::<Ref>(Ref::NULL, anchor) }),
            None => r.slow(),
        }
    }
}

handler! {
    /// `d = Thread.currentThread()`
    CurrentThread: Form { d: WRITTEN, ..Form::PURE }, |r, VIA, K| {
        // SAFETY: anchors are mapped for as long as the heap is.
        r.give::<K>(unsafe { r.memory.read::<Ref>(Ref::NULL, r.core().thread().current.position()) })
    }
}

/// Enters or leaves the monitor of `a`.
pub struct Monitor<const ENTER: bool>;

impl<const ENTER: bool> Handler for Monitor<ENTER> {
    const FORM: Form = Form { a: READ, ..Form::ACTS };

    #[inline(always)]
    fn step<const VIA: u8, K: Then>(r: Regs) -> Exit {
        let Some(object) = r.a::<Ref, VIA>().non_null() else { return r.slow() };
        // SAFETY: every object has an aligned status word, which is only ever accessed as a cell.
        let status = unsafe { &*r.memory.address(object, layout::STATUS).cast::<Cell<u32>>() };
        let t = r.core().thread();
        let is_done = if ENTER { monitor::try_enter(t, object, status) } else { monitor::try_exit(t, object, status) };
        if is_done { r.next::<K>() } else { r.slow() }
    }
}
