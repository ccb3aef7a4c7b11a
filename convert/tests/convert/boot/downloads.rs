//! Remote files.
