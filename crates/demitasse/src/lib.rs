//! Demitasse, a small Java VM that runs the class library of an installed JDK.
//!
//! ```no_run
//! use demitasse::{Config, Main, Vm};
//!
//! let config = Config { class_path: "out".into(), ..Config::default() };
//! let exit_code = Vm::launch(config, &Main::Class("Hello".into()), &["world".into()], |_vm| Ok(()))?;
//! # Ok::<(), demitasse::Error>(())
//! ```

mod boot;
mod check;
mod config;
mod error;
mod jdk;
mod launch;
mod memory;
mod properties;
mod vm;

pub use check::{Checked, Verdict};
pub use config::{Config, Modules};
pub use error::Error;
pub use explain::{DEADLOCK_EXIT_CODE, DEADLOCK_HEADLINE, Diagnostics, LEAK_EXIT_CODE, Log, Session};
pub use launch::{Main, Query};
pub use runtime::options::{Assertions, Optimize, Verify};
pub use vm::{Vm, running_java_stack};
