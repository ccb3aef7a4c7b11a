//! Files that a daemon ignores.
