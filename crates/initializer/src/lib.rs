//! Class initialization (JVMS 5.5).
