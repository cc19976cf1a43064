//! Linking and resolution (JVMS 5.4).
