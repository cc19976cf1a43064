//! The shared model of the Demitasse Java VM.
