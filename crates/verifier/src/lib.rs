//! The bytecode verifiers of JVMS 4.10.
