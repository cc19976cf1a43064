//! Compiles Java programs and runs them, on Demitasse or on HotSpot, for the tests and the benchmarks.
//!
//! `commands/exit_codes.rs` shows how a test uses it; `docs/testing.md` lists the environment variables.

mod compile;
mod jdk;
mod launch;
mod outcome;
mod program;

use std::env;
use std::path::{Path, PathBuf};

pub use compile::{Compiled, compile_all};
pub use jdk::Jdk;
pub use launch::Launch;
pub use outcome::Outcome;
pub use program::Program;

/// The root of the checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package lies inside the workspace")
}

/// The folder of the Cargo profile that built the running test, such as `target/release`.
fn profile_folder() -> PathBuf {
    let test = env::current_exe().expect("a process can find its executable");
    test.ancestors().nth(2).expect("Cargo keeps tests in PROFILE/deps").to_owned()
}

/// A folder under `target/` for files that all profiles share.
fn cache_folder(name: &str) -> PathBuf {
    profile_folder().with_file_name("java").join(name)
}
