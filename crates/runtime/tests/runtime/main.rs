//! The parts of the runtime that work without a class library.

mod arena;
mod monitors;
mod scheduling;
mod world;
