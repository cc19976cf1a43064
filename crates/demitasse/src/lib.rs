//! Demitasse, a small Java VM that runs the class library of an installed JDK.
//!
//! ```
//! use demitasse::{Config, Error, Output, Vm};
//!
//! let vm = Vm::new(Config::default())?;
//! let larger: i64 = vm.class("java.lang.Math")?.call("max", (6_i64, 7))?;
//! assert_eq!(larger, 7);
//!
//! let cups = vm.class("java.util.ArrayList")?.new_object(())?;
//! cups.call::<()>("add", ("espresso",))?;
//! let Err(Error::Exception(thrown)) = cups.call::<String>("get", (1,)) else { panic!() };
//! assert_eq!(thrown.message(), Some("Index 1 out of bounds for length 1"));
//!
//! let printed = vm.capture(Output::Out)?;
//! let out: demitasse::Object = vm.class("java.lang.System")?.static_field("out")?;
//! out.call::<()>("println", (&cups,))?;
//! assert_eq!(printed.take(), "[espresso]\n");
//! # Ok::<(), Error>(())
//! ```
//!
//! | to | see |
//! |---|---|
//! | load, define and unload classes | [`Vm::new_loader`], [`Loader`], [`Vm::collect`], [`Vm::on_class_event`] |
//! | call Java | [`Class::call`], [`Object::call`], [`Method`], [`Value`] |
//! | be called from Java | [`Class::bind`] |
//! | stop a runaway call | [`Vm::set_step_budget`] |
//!
//! Or run a whole program, as the `demitasse` command does:
//!
//! ```no_run
//! use demitasse::{Config, Main, Vm};
//!
//! let config = Config { class_path: "out".into(), ..Config::default() };
//! let exit_code = Vm::launch(config, &Main::Class("Hello".into()), &["world".into()], |_vm| Ok(()))?;
//! # Ok::<(), demitasse::Error>(())
//! ```

mod boot;
mod cache;
mod check;
mod config;
mod embed;
mod error;
mod image;
mod jdk;
mod launch;
mod memory;
mod properties;
mod source;
mod vm;

pub use check::{Checked, Verdict};
pub use config::{Config, Modules};
pub use embed::{
    Arguments, Capture, Class, ClassEvent, Exception, FromJava, Loader, Method, NativeFunction, NativeResult, Object,
    Output, Stage, Value,
};
pub use error::Error;
pub use explain::{DEADLOCK_EXIT_CODE, DEADLOCK_HEADLINE, Diagnostics, LEAK_EXIT_CODE, Log, Session};
pub use launch::{Main, Query};
pub use runtime::options::{Assertions, Optimize, Switches, Verify};
pub use vm::{PANICKED, Vm, running_java_stack};
