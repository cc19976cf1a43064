//! `java.security.AccessController` and `java.lang.SecurityManager`, in the releases that have them.

use runtime::native::Native;
use runtime::services::StackRoots;
use runtime::{Frame, Handle, JResult, LoaderId, Thread, call, natives};

use super::class::protection_domain;
use crate::reflect::reflection::{find_frame, is_call_machinery};
use crate::support::{Fields, Raw, array_of, blank, class_array};

pub const NATIVES: &[Native] = natives! {
    "getProtectionDomain" => protection_domain,
    // Being an argument is what keeps the object in its frame.
    "ensureMaterializedForStackWalk" => |_: &Thread, _: Raw| (),
    "getStackAccessControlContext" => stack_context,
    "getInheritedAccessControlContext" => |t: &Thread| t.anchored(t.current)?.object(t, "inheritedAccessControlContext"),
};

pub const SECURITY_MANAGER: &[Native] = natives! { "getClassContext" => class_context };

const CONTEXT: &str = "java/security/AccessControlContext";

fn class_context(t: &Thread, _: Raw) -> JResult<Handle> {
    let methods = t.frames().into_iter().map(|frame| frame.method);
    let visible = methods.filter(|method| !method.is_native() && !is_call_machinery(method));
    class_array(t, &visible.map(|method| method.holder).collect::<Vec<_>>())
}

fn is_controller(frame: &Frame) -> bool {
    frame.method.holder.name == "java/security/AccessController" && frame.method.holder.loader == LoaderId::BOOT
}

fn is_privileged(frame: &Frame) -> bool {
    frame.method.name == "executePrivileged" && is_controller(frame)
}

/// The context that the topmost `executePrivileged` was given. Its frame keeps that, and then the caller's class.
fn privileged_context(t: &Thread) -> Option<Handle> {
    let mut roots = StackRoots { frames: Some(Vec::new()), ..StackRoots::default() };
    (t.vm().services.stack_roots)(t, &mut roots);
    let slots = roots.slots.iter().zip(roots.frames.iter().flatten()).filter(|(_, frame)| is_privileged(frame));
    let objects = slots.filter_map(|(slot, _)| slot.get().non_null()).map(|it| (it, t.vm().class_of(it)));
    let (context, _) = objects.take_while(|(_, class)| !t.known().class.is(class)).find(|it| it.1.name == CONTEXT)?;
    t.handle(context)
}

/// The protection domains of the stack, down to the caller of the topmost `doPrivileged`.
fn stack_context(t: &Thread) -> JResult<Option<Handle>> {
    let (mut domains, mut privileged) = (Vec::<Handle>::new(), false);
    let mut previous = None;
    find_frame(t, |frame| {
        let holder = frame.method.holder;
        if holder.loader != LoaderId::BOOT && previous.replace(holder) != Some(holder) {
            let domain = protection_domain(t, holder);
            domains.extend(domain.filter(|domain| !domains.iter().any(|seen| seen.is(t, *domain))));
        }
        privileged |= is_privileged(&frame);
        privileged && !is_controller(&frame) && !is_call_machinery(frame.method)
    });
    let given = privileged.then(|| privileged_context(t)).flatten();
    if domains.is_empty() && privileged && given.is_none() {
        return Ok(None);
    }
    let context = blank(t, CONTEXT)?;
    if !domains.is_empty() {
        let class = call::boot_class(t, "java/security/ProtectionDomain")?;
        context.set_object(t, "context", array_of(t, class, domains, Ok)?);
    }
    context.set_object(t, "privilegedContext", given);
    context.set_field(t, "isPrivileged", privileged);
    context.set_field(t, "isAuthorized", true);
    Ok(Some(context))
}
