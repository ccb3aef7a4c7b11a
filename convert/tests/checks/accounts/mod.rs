//! Passwords, sudo rules and keys.
