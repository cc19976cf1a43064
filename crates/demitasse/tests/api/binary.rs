//! Cargo builds a package's binary for its integration tests. The workspace's `tests/` run that same binary.

use std::env;
use std::process::Command;

#[test]
fn help_needs_no_jdk() {
    let binary = env::var_os("CARGO_BIN_EXE_demitasse").expect("Cargo names the binary");
    let output = Command::new(binary).arg("--help").env_clear().output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("--java-home"), "{output:?}");
}
