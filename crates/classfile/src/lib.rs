//! A checked, zero-copy view of Java class files.
