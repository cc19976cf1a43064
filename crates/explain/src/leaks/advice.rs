//! The usual causes of a loader leak, recognized by their paths, and what to do about each.

use runtime::reach::Root;
use runtime::{FieldRef, LoaderId};
use serde::Serialize;

use super::Usage;
use super::path::Route;
use crate::text::is_jdk;

#[derive(Serialize)]
pub struct Advice {
    pub cause: String,
    pub fix: String,
}

/// The JDK's registries: the class that has the static field, what it holds, and how to take that out.
const REGISTRIES: &[(&str, &str, &str)] = &[
    ("java/lang/ApplicationShutdownHooks", "a shutdown hook", "call Runtime.removeShutdownHook"),
    ("java/sql/DriverManager", "a JDBC driver registered with DriverManager", "call DriverManager.deregisterDriver"),
    ("java/lang/management/ManagementFactory", "a registered MBean", "call MBeanServer.unregisterMBean"),
    ("javax/management/MBeanServerFactory", "a registered MBean", "call MBeanServer.unregisterMBean"),
    ("sun/security/jca/Providers", "a security provider", "call Security.removeProvider"),
    (
        "java/util/logging/LogManager",
        "a logging handler, filter or logger",
        "call Logger.removeHandler or undo its like",
    ),
    ("java/util/logging/Logger", "a logging handler, filter or logger", "call Logger.removeHandler or undo its like"),
    ("java/lang/System", "a system property or standard stream", "restore what System held before"),
    ("java/lang/Thread", "the default uncaught exception handler", "restore the earlier handler"),
];

pub fn of(route: &Route, usage: &Usage, loader: LoaderId) -> Advice {
    let (cause, fix) = in_thread(route, usage, loader).unwrap_or_else(|| in_static_field(route));
    Advice { cause, fix }
}

fn in_thread(route: &Route, usage: &Usage, loader: LoaderId) -> Option<(String, String)> {
    let (Root::Thread(id) | Root::Frame(id, _) | Root::Handle(id)) = route.root() else { return None };
    let (vm, thread) = (route.vm, route.vm.scheduler.thread(id)?);
    let name = format!("\"{}\"", thread.name());
    let through = |class: &str, names: &[&str]| {
        route.fields().any(|field| field.holder.name == class && names.iter().any(|name| field.name == *name))
    };
    let is_timer = vm.class_of(vm.heap.anchored(thread.object).non_null()?).name == "java/util/TimerThread";
    let started = usage.started_at(id, loader).map(|place| format!(", started at {place}")).unwrap_or_default();
    let context = through("java/lang/Thread", &["contextClassLoader"]);
    let (cause, fix) = if through("java/lang/Thread", &["threadLocals", "inheritableThreadLocals"]) {
        (
            format!("a ThreadLocal value in thread {name}"),
            "call remove() on the ThreadLocal in that thread, in a finally block",
        )
    } else if is_timer {
        (
            format!("the timer thread {name} is still running{started}"),
            "call cancel() on the Timer when the application stops",
        )
    } else if route.own_thread(usage, loader).is_some() {
        let how = if context { ", and has it as its context class loader" } else { "" };
        (
            format!("the thread {name} is still running{started}{how}"),
            "stop the thread, or shut down its executor, when the application stops",
        )
    } else if context {
        (
            format!("the context class loader of thread {name}"),
            "restore the earlier one with setContextClassLoader, in a finally block",
        )
    } else if through("java/lang/Thread", &["inheritedAccessControlContext"]) {
        (
            format!("thread {name} inherited an access control context from its code"),
            "stop the thread, or start it from the container",
        )
    } else if route.fields().any(|field| field.is_static()) {
        return None;
    } else {
        (format!("thread {name} still refers to it"), "clear the last reference of the path, or let the method return")
    };
    Some((cause, fix.into()))
}

fn in_static_field(route: &Route) -> (String, String) {
    let registry = |field: FieldRef| REGISTRIES.iter().find(|(class, ..)| field.holder.name == *class);
    let (cause, fix) = match route.fields().rfind(|field| field.is_static()) {
        Some(field) => match registry(field) {
            Some((_, what, cure)) => (what.to_string(), *cure),
            None if is_jdk(field.holder) => {
                (format!("a registry or cache in the JDK, {field:?}"), "unregister the object")
            }
            None => (format!("the static field {field:?}"), "clear it, or remove the entry,"),
        },
        None => ("a class that stays loaded refers to it".into(), "clear the last reference of the path"),
    };
    (cause, format!("{fix} when the application stops"))
}
