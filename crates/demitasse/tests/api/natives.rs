//! Calls from Java into Rust.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use anyhow::Result;
use demitasse::{Class, Config, Error, Exception, Object, PANICKED, Vm};

use crate::{config, guest, load, misuse, thrown};

fn natives() -> Result<(Vm, Class)> {
    let (vm, class) = guest("Natives")?;
    class.bind("add", i32::wrapping_add)?;
    class.bind("callBack", |action: Object| action.call::<()>("run", ()))?;
    Ok((vm, class))
}

#[test]
fn a_function_can_be_bound_before_or_after_the_first_call() -> Result<()> {
    let (_vm, class) = natives()?;
    assert_eq!(class.static_field::<i32>("EARLY")?, 3);
    let unbound = thrown(class.call::<()>("greet", ("you",)));
    assert_eq!(
        unbound.to_string(),
        "java.lang.UnsatisfiedLinkError: 'java.lang.String Natives.greet(java.lang.String)'"
    );
    class.bind("greet", |name: Option<String>| name.map(|name| format!("hello {name}")))?;
    assert_eq!(class.call::<String>("greet", ("you",))?, "hello you");
    assert_eq!(class.call::<Option<String>>("greet", (None::<String>,))?, None);
    class.bind("own", |this: Object, suffix: String| Ok::<_, Error>(this.class()?.name()? + &suffix))?;
    assert_eq!(class.new_object(())?.call::<String>("own", ("!",))?, "Natives!");
    Ok(())
}

#[test]
fn arguments_survive_a_collection_at_every_allocation() -> Result<()> {
    let vm = Vm::new(Config { collector_stress: Some(50), ..config()? })?;
    let (class, list) = (load(&vm, "Natives")?, vm.class("java.util.List")?);
    class.bind("add", i32::wrapping_add)?;
    class.bind("pair", move |first: Object, numbers: Vec<i64>, last: String| {
        list.call::<Object>("of", (first, numbers[0], last))
    })?;
    for round in 0..100_i64 {
        let pair: Object = class.call("pair", (1.5, vec![round], "end"))?;
        assert_eq!(pair.call::<String>("toString", ())?, format!("[1.5, {round}, end]"));
    }
    Ok(())
}

#[test]
fn types_are_checked_when_binding_and_when_calling() -> Result<()> {
    let (vm, class) = natives()?;
    assert!(misuse(class.bind("add", |a: i32| a)).contains("does not take"));
    assert!(misuse(class.bind("add", |a: String, _: i32| a)).contains("does not take"));
    assert!(misuse(class.bind("recurse", || ())).contains("not native"));
    assert!(misuse(vm.class("java.lang.Object")?.bind("hashCode", |_: Object| 0)).contains("the JDK's"));
    class.bind("greet", |_: String| 7)?;
    assert!(thrown(class.call::<()>("greet", ("you",))).to_string().ends_with("returned int"));
    assert!(thrown(class.call::<()>("greet", (None::<String>,))).to_string().contains("is null, which does not"));
    Ok(())
}

#[test]
fn errors_are_thrown_and_exceptions_pass_through() -> Result<()> {
    let (_vm, class) = natives()?;
    class.call::<()>("throwThrough", ())?;
    class.bind("greet", |class: String| Err::<(), _>(Exception::new(&class, "refused")))?;
    let exception = thrown(class.call::<()>("greet", ("java.io.IOException",)));
    assert_eq!(exception.stack_trace(), "java.io.IOException: refused\n\tat guests//Natives.greet(Native Method)");
    assert!(thrown(class.call::<()>("greet", ("java.lang.String",))).to_string().ends_with("is not a Throwable"));
    assert_eq!(thrown(class.call::<()>("recurse", ())).class_name(), "java.lang.StackOverflowError");
    Ok(())
}

#[test]
fn several_threads_can_be_inside_natives() -> Result<()> {
    let (_vm, class) = natives()?;
    assert_eq!(class.call::<i32>("onThreads", ())?, 40);
    Ok(())
}

#[test]
fn a_vm_that_ends_inside_a_native_drops_its_functions() -> Result<()> {
    let (vm, class) = natives()?;
    let witness = Rc::new(());
    let held = witness.clone();
    class.bind("callBack", move |action: Object| action.call::<()>("run", ()).map(|()| drop(held.clone())))?;
    class.call::<()>("parkInside", ())?;
    assert!(matches!(class.call::<()>("exitInside", ()), Err(Error::Exited(9))));
    drop(vm);
    assert_eq!(Rc::strong_count(&witness), 1);
    Ok(())
}

#[test]
fn a_native_can_call_another_vm_but_not_be_reentered_from_it() -> Result<()> {
    let ((_first_vm, first), (_second_vm, second)) = (natives()?, natives()?);
    let outer = first.clone();
    second.bind("greet", move |_: String| misuse(outer.name()))?;
    first.bind("greet", move |name: String| second.call::<String>("greet", (name,)))?;
    assert!(first.call::<String>("greet", ("you",))?.contains("only its own native functions"));
    Ok(())
}

#[test]
fn a_panic_reaches_the_host_and_ends_the_vm_even_if_caught() -> Result<()> {
    let panicking = |_: String| -> String { resume_unwind(Box::new("spilt")) };
    let (_vm, class) = natives()?;
    class.bind("greet", panicking)?;
    let panic = catch_unwind(AssertUnwindSafe(|| class.call::<()>("greetInside", ()))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"spilt"));
    assert!(matches!(class.name(), Err(Error::Exited(PANICKED))));

    let (_vm, class) = natives()?;
    class.bind("greet", panicking)?;
    class.bind("callBack", |action: Object| drop(catch_unwind(AssertUnwindSafe(|| action.call::<()>("run", ())))))?;
    assert!(matches!(class.call::<()>("greetInside", ()), Err(Error::Exited(PANICKED))));
    Ok(())
}
