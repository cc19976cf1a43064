//! Class loading and unloading (JVMS 5.3).
