//! The machine's name.

use crate::feature::Feature;
use crate::setter::setters;
use crate::value::{checked_string, is_word};
use crate::{File, InvalidValue, Machine};

checked_string! {
    /// The name of the machine, with or without a domain.
    pub struct Hostname as "host name": hostname;
}

fn hostname(text: &str) -> Result<(), InvalidValue> {
    let is_label =
        |label: &str| is_word(label, b"-") && !label.starts_with('-') && !label.ends_with('-');
    InvalidValue::unless(
        text.len() <= 64 && text.split('.').all(is_label),
        "expected a host name of at most 64 letters, digits, `-` and `.`",
    )
}

impl Machine {
    setters! {
        check hostname(Hostname);
    }
}

impl Feature for Option<Hostname> {
    #[cfg(feature = "arbitrary")]
    fn generate(&mut self, draw: &mut crate::Draw<'_, '_>) {
        *self = draw.maybe_one_of(4, &["web", "no", "0644", "a-1.example.net"]);
    }
}

/// For the canonical form: turns an `/etc/hostname` that holds only a name into the `hostname` field.
pub(super) fn take_from_files(machine: &mut Machine) {
    if machine.hostname.is_some() {
        return;
    }
    let name_in = |file: &File| {
        let text = file.plain_text().filter(|_| file.path.as_str() == "/etc/hostname")?;
        Hostname::new(text.strip_suffix('\n')?).ok()
    };
    let found =
        machine.files.iter().enumerate().find_map(|(index, file)| Some((index, name_in(file)?)));
    if let Some((index, name)) = found {
        machine.files.remove(index);
        machine.hostname = Some(name);
    }
}
