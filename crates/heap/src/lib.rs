//! Objects, references and the collector of the Demitasse Java VM.
