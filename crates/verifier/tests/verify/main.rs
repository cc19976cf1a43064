//! Tests of both verifiers, on methods written in a small assembly language.

mod assembler;
mod extremes;
mod loading;
mod mutation;
mod rules;
mod world;
