//! Dynamically-computed call sites (JVMS 5.4.3.6). Each `invokedynamic` instruction is resolved on its own.

use classfile::{Constant, CpIndex};
use runtime::pool::{Call, Resolved};
use runtime::{JResult, MethodRef, Thread};

use crate::{constant, failure, file_of, shortcut};

/// Links the instruction at `bci` to a static method, which takes its arguments and then the appendix, if any.
pub fn link_call_site(t: &Thread, within: MethodRef, bci: u16, index: CpIndex) -> JResult<&'static Call> {
    let from = within.body().holder;
    let pool = file_of(from).pool();
    let Some(Constant::InvokeDynamic { bootstrap, .. }) = pool.get(index) else {
        unreachable!("the code was verified")
    };
    let attempt = || {
        let call = match shortcut::link(t, from, index, bootstrap)? {
            Some(call) => call,
            None => constant::resolve_bootstrap(t, from, index, bootstrap)?.link_call_site(t, from)?,
        };
        Ok(Resolved::Call(t.vm().loader(from.home).arena.keep(call)))
    };
    let record = |outcome| within.record_call_site(t.vm(), bci, outcome);
    let outcome = failure::settle(t, from, within.call_site(bci), pool.name_and_type_of(index).0, attempt, record)?;
    let Resolved::Call(call) = outcome else { unreachable!("a call site resolves to a call") };
    Ok(call)
}
