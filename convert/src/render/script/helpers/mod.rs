//! The shell functions, in a folder for each subject.

/// A shell function that a script defines if it calls it.
#[derive(Clone, Copy)]
pub(crate) struct Helper {
    pub(super) name: &'static str,
    pub(super) source: &'static str,
    pub(super) needs: &'static [Helper],
}

/// The comments at the top of a helper are for this repository; user-data is limited in size.
const fn after_comments(mut source: &str) -> &str {
    while let [b'#', ..] = source.as_bytes() {
        let mut end = 0;
        while source.as_bytes()[end] != b'\n' {
            end += 1;
        }
        source = source.split_at(end + 1).1;
    }
    source
}

/// Declares the helpers whose files lie beside the caller's. `needs` lists all that each calls, however indirectly.
macro_rules! helpers {
    ($($constant:ident = $name:literal $(needs $($other:ident),+)?;)*) => {
        impl super::Helper {
            $(pub(crate) const $constant: Self = Self {
                name: $name,
                source: super::after_comments(include_str!(concat!($name, ".sh"))),
                needs: &[$($(Self::$other),+)?],
            };)*
        }
    };
}

mod accounts;
mod commands;
mod disks;
mod downloads;
mod files;
mod metadata;
mod ssh;
mod units;
