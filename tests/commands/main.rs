//! Tests of the `demitasse` command line. They share one binary, as each further one costs a link.

mod boot_image;
mod check;
mod container;
mod diagnostics;
mod exit_codes;
mod extremes;
mod host;
mod launching;
mod limits;
mod mutants;
mod natives;
mod profiling;
mod source_files;
mod tour;
