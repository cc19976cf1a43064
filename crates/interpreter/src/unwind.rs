//! Finding the handler for an exception (JVMS 2.10).

use heap::Ref;
use runtime::class::Traits;
use runtime::{Handle, Thread, Thrown};

use crate::code::{Catch, Code, Scope};
use crate::stack::{Activation, Caller};

/// Pops frames from the thread's top one until one catches the exception, or until the Rust code that called them.
#[inline(never)]
pub fn find_handler(t: &Thread, thrown: Thrown) -> Activation {
    let mut exception = thrown.catch(t);
    let mut frame = Activation::top(t).expect("a frame threw");
    loop {
        let code = frame.fp.code();
        for (scope, _) in code.scopes_at(code.site(frame.ip)) {
            if let Some(catch) = find_catch(t, code, scope, &mut exception) {
                frame.fp.set(catch.slot, t.raw(exception).0.into());
                return Activation { ip: code.ip(catch.target), ..frame };
            }
            if let Err(error) = scope.locks.abandon(t, frame.fp) {
                exception = error.catch(t);
            }
        }
        match frame.caller() {
            Caller::Rust(entry) => return entry.throwing(t.raw(exception)),
            Caller::Java(caller) => {
                // The caller's map still lists the arguments, whose slots the callee has used for other things.
                let arguments = caller.reference_slots(None).filter(|&slot| caller.fp.lends(slot, frame.fp));
                arguments.for_each(|slot| caller.fp.set(slot, Ref::NULL.0.into()));
                frame = caller;
                frame.save(t);
            }
        }
    }
}

/// If the class of a handler cannot be resolved, that error replaces the exception, as it does in HotSpot.
fn find_catch(t: &Thread, code: &Code, scope: &Scope, exception: &mut Handle) -> Option<&'static Catch> {
    if t.skips_handlers.get() && !scope.method.holder.has(Traits::TRUSTED) {
        return None;
    }
    code.catches[scope.catches.0 as usize..scope.catches.1 as usize].iter().find(|catch| {
        catch.class.is_none_or(|index| match linker::resolve_class(t, scope.method.body().holder, index) {
            Ok(class) => exception.is_instance_of(t, class),
            Err(error) => {
                *exception = error.catch(t);
                false
            }
        })
    })
}
