//! Logs and reports on the life of Java classes.
