//! Runs Java programs and compares their output with HotSpot's.
