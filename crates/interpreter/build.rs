//! Chooses how handlers reach one another: by sibling calls where the compiler makes them jumps, else from a loop.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(tail_calls)");
    let is = |name: &str, values: &[&str]| env::var(name).is_ok_and(|value| values.contains(&value.as_str()));
    let is_set = |name: &str| env::var_os(name).is_some();
    // Debug assertions and instrumentation leave work to do after a call, even in optimized code.
    let has_epilogues = ["DEBUG_ASSERTIONS", "MIRI", "SANITIZE"].iter().any(|it| is_set(&format!("CARGO_CFG_{it}")));
    if is("OPT_LEVEL", &["2", "3"])
        && is("CARGO_CFG_TARGET_ARCH", &["x86_64", "aarch64"])
        && !has_epilogues
        && !is_set("CARGO_FEATURE_COUNT_OPS")
    {
        println!("cargo::rustc-cfg=tail_calls");
    }
}
