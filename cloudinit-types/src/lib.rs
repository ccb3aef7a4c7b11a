//! Typed cloud-config.
