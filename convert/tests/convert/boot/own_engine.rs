//! User-data that returns to its own engine, beside the original.
