//! The heap against a model of what must survive, and at its limits.

mod limits;
mod model;
mod mutator;
