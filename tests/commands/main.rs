//! Tests of the `demitasse` command line. They share one binary, as each further one costs a link.

mod exit_codes;
mod launching;
