//! The Java half of the Demitasse VM.
