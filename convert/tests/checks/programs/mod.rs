//! Programs and scripts that cannot run.
