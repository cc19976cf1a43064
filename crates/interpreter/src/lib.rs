//! The register interpreter of the Demitasse Java VM.
