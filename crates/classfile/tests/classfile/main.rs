//! Tests of reading and checking class files.

mod decoding;
mod format;
mod text;
mod views;

use demitasse_classfile::FormatOptions;
use proptest::test_runner::{Config, RngSeed};

const OPTIONS: FormatOptions = FormatOptions { max_major: 61, preview_enabled: false };

fn seeded(cases: u32) -> Config {
    let cases = if cfg!(miri) { cases / 250 } else { cases };
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
