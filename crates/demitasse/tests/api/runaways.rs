//! Calls that would never end, or would take all memory.

use anyhow::Result;
use demitasse::Error;

use crate::{guest, thrown};

#[test]
fn the_budget_stops_a_call_and_leaves_the_vm_usable() -> Result<()> {
    let (vm, class) = guest("Runaways")?;
    vm.set_step_budget(Some(100_000));
    for method in ["spin", "locked", "stubborn", "swallows", "inLibrary", "onAnotherThread"] {
        let outcome = class.call::<()>(method, ());
        assert!(matches!(outcome, Err(Error::OutOfSteps)), "{method} gave {outcome:?}");
        assert!(!class.call::<bool>("holdsLocks", ())?, "after {method}");
        assert_eq!(class.call::<i32>("count", (20_000,))?, 10_000);
    }
    assert!(matches!(class.call::<()>("count", (1_000_000,)), Err(Error::OutOfSteps)));
    vm.set_step_budget(None);
    assert_eq!(class.call::<i32>("count", (1_000_000,))?, 500_000);
    Ok(())
}

#[test]
fn a_call_that_the_jdk_shields_ends_with_its_vm() -> Result<()> {
    let (vm, class) = guest("Runaways")?;
    vm.set_step_budget(Some(1000));
    assert!(matches!(class.call::<()>("shielded", ()), Err(Error::OutOfSteps)));
    assert!(matches!(class.name(), Err(Error::Exited(_))));
    Ok(())
}

#[test]
fn a_full_heap_is_an_error_of_that_call() -> Result<()> {
    let (_vm, class) = guest("Runaways")?;
    assert_eq!(thrown(class.call::<()>("hoard", ())).to_string(), "java.lang.OutOfMemoryError: Java heap space");
    assert_eq!(class.call::<i32>("count", (4,))?, 2);
    Ok(())
}
