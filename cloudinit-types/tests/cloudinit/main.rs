//! The crate's tests, as one binary.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a panic is how a test fails")]

mod writing;
