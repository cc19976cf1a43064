//! What keeps classes and VMs alive, and what is freed when nothing does.

use std::cell::RefCell;
use std::process::Command;
use std::rc::Rc;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use demitasse::{Error, Stage, Vm};

use crate::{GUESTS, config, guest, load, misuse, plugin_host, thrown};

/// Takes the events in the loader named "guests" since the last time.
fn watch(vm: &Vm) -> Result<impl Fn() -> Vec<(Stage, String)> + use<>> {
    let events = Rc::new(RefCell::new(Vec::new()));
    let log = events.clone();
    vm.on_class_event(move |event| {
        log.borrow_mut().extend((event.loader.as_deref() == Some("guests")).then_some((event.stage, event.class)));
    })?;
    Ok(move || events.take())
}

#[test]
fn a_class_unloads_when_the_host_lets_go_of_all_that_leads_to_it() -> Result<()> {
    let vm = Vm::new(config()?)?;
    let (events, bytes) = (watch(&vm)?, fs::read(GUESTS.join("Shape.class"))?);
    let shape = |stage| (stage, "Shape".to_owned());
    for kept in 0..4 {
        let loader = vm.new_loader("guests")?;
        let class = loader.define(&bytes)?;
        let (object, method) = (class.new_object(("dot",))?, class.method("area")?);
        let _keeps_nothing = thrown(class.call::<()>("fail", ()));
        assert_eq!(events(), [Stage::Loaded, Stage::Linked, Stage::Initialized].map(shape));
        let mut all: Vec<Box<dyn std::any::Any>> =
            vec![Box::new(loader), Box::new(class), Box::new(object), Box::new(method)];
        let last = all.swap_remove(kept);
        drop(all);
        vm.collect()?;
        assert_eq!(events(), []);
        drop(last);
        vm.collect()?;
        assert_eq!(events(), [shape(Stage::Unloaded)]);
    }
    Ok(())
}

#[test]
fn a_failed_initializer_is_reported() -> Result<()> {
    let (vm, broken) = guest("Broken")?;
    let events = watch(&vm)?;
    assert_eq!(thrown(broken.static_field::<i32>("value")).class_name(), "java.lang.ExceptionInInitializerError");
    assert_eq!(events().pop(), Some((Stage::InitializationFailed, "Broken".into())));
    Ok(())
}

#[test]
fn unloading_drops_the_native_functions() -> Result<()> {
    let (vm, class) = guest("Natives")?;
    let witness = Rc::new(5);
    let held = witness.clone();
    class.bind("add", move |_: i32, _: i32| *held)?;
    assert_eq!(class.static_field::<i32>("EARLY")?, 5);
    drop(class);
    vm.collect()?;
    assert_eq!(Rc::strong_count(&witness), 1);
    assert_eq!(thrown(load(&vm, "Natives")?.call::<()>("add", (1, 2))).class_name(), "java.lang.UnsatisfiedLinkError");
    Ok(())
}

#[test]
fn a_listener_cannot_call_the_vm() -> Result<()> {
    let (vm, class) = guest("Shape")?;
    let (inner, refusals) = (class.clone(), Rc::new(RefCell::new(Vec::new())));
    let log = refusals.clone();
    vm.on_class_event(move |_| log.borrow_mut().push(inner.name()))?;
    class.new_object(("dot",))?;
    assert!(misuse(refusals.take().remove(0)).contains("only its own native functions"));
    Ok(())
}

#[test]
fn references_outlive_their_vm_harmlessly() -> Result<()> {
    let (vm, class) = guest("Shape")?;
    let (object, method) = (class.new_object(("dot",))?, class.method("area")?);
    drop(vm);
    assert!(matches!(method.call::<f64>((&object,)), Err(Error::Dropped)));
    assert_eq!(format!("{object:?}, {method:?}"), "an object of a dropped VM, a method of a dropped VM");
    Ok(())
}

#[test]
fn vms_on_different_threads_share_nothing() -> Result<()> {
    let count = |times| -> Result<i32> {
        let (vm, class) = guest("Shape")?;
        (0..times).try_for_each(|_| class.new_object(("dot",)).and_then(|_| vm.collect()))?;
        Ok(class.static_field("made")?)
    };
    let threads = [3, 4, 5].map(|times| thread::spawn(move || count(times).unwrap()));
    assert_eq!(threads.map(|thread| thread.join().unwrap()), [3, 4, 5]);
    Ok(())
}

/// Resident pages, mappings and descriptors.
fn footprint() -> Result<[usize; 3]> {
    let pages =
        fs::read_to_string("/proc/self/statm")?.split(' ').nth(1).context("statm has a second field")?.parse()?;
    Ok([pages, fs::read_to_string("/proc/self/maps")?.lines().count(), fs::read_dir("/proc/self/fd")?.count()])
}

#[test]
fn dropping_a_vm_frees_its_memory_and_descriptors() -> Result<()> {
    // The figures are the whole process's, so the test runs again in one of its own.
    if env::var_os("DEMITASSE_ALONE").is_none() {
        let name = thread::current().name().context("a test's thread has its name")?.to_owned();
        let output = Command::new(env::current_exe()?).args(["--exact", &name]).env("DEMITASSE_ALONE", "1").output()?;
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(report.contains("1 passed"), "{report}");
        return Ok(());
    }
    let cycle = |_| -> Result<()> {
        let (_vm, class) = guest("Hoarder")?;
        Ok(class.call("hoard", (GUESTS.join("Hoarder.class").to_string_lossy().into_owned(),))?)
    };
    (0..3).try_for_each(cycle)?;
    let before = footprint()?;
    (0..12).try_for_each(cycle)?;
    let after = footprint()?;
    // Each VM has touched 4,000 pages and made 60 mappings. The slack is for what `malloc` keeps.
    assert!(
        after[0] < before[0] + 3000 && after[1] < before[1] + 10 && after[2] == before[2],
        "{before:?} to {after:?}"
    );
    Ok(())
}

#[test]
fn the_plugin_host_reloads_and_unloads() -> Result<()> {
    let lines = Rc::new(RefCell::new(Vec::new()));
    let log = lines.clone();
    plugin_host::demonstrate(Rc::new(move |line| log.borrow_mut().push(line)))?;
    let lines = lines.take();
    assert_eq!(lines[..3], ["Loaded version 1", "The plugin says: brewing", "One espresso"]);
    assert_eq!(
        lines[3..6],
        ["Loaded version 2", "Unloaded version 1", "Failed: the call has used up its budget of steps"]
    );
    assert!(lines[8].starts_with("Failed: java.lang.StringIndexOutOfBoundsException"), "{lines:?}");
    assert_eq!(lines[9..], ["Loaded version 4", "Unloaded version 3", "A double ESPRESSO"]);
    Ok(())
}
