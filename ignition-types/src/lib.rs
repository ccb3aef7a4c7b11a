//! Typed Ignition configs.
