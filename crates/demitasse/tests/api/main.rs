//! Tests of the embedding API. They share one binary, as each further one costs a link of the whole VM.

mod binary;
mod calls;
mod lifetimes;
mod natives;
mod runaways;

#[path = "../../examples/plugin_host.rs"]
#[expect(dead_code, reason = "its `main` only prints")]
mod plugin_host;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use demitasse::{Class, Config, Error, Exception, Vm};
use demitasse_tests::{Jdk, Program};

/// The compiled `Guests.java`.
static GUESTS: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/api/Guests.java");
    Program::read(&source).unwrap().compile(&Jdk::first().unwrap()).unwrap().classes
});

fn config() -> Result<Config> {
    Ok(Config { java_home: Some(Jdk::first()?.home), max_heap_bytes: Some(64 << 20), ..Config::default() })
}

fn load(vm: &Vm, name: &str) -> Result<Class> {
    Ok(vm.system_loader()?.new_child("guests", &[&GUESTS])?.class(name)?)
}

/// A new VM, and one of the guests in a loader of its own.
fn guest(name: &str) -> Result<(Vm, Class)> {
    let vm = Vm::new(config()?)?;
    let class = load(&vm, name)?;
    Ok((vm, class))
}

#[track_caller]
fn misuse<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    let Err(Error::Misuse(reason)) = result else { panic!("{result:?} is no misuse") };
    reason
}

#[track_caller]
fn thrown<T: std::fmt::Debug>(result: Result<T, Error>) -> Exception {
    let Err(Error::Exception(exception)) = result else { panic!("{result:?} is no exception") };
    exception
}
