//! Scripts and commands.
