//! A small, fast Java VM that gets the life of a class exactly right, and can explain it.
