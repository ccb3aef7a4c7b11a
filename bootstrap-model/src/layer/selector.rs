//! Naming a part of a machine by its keys, which stay the same whatever other layers add.

use bootstrap_document::checked_string;

use crate::{FREE_MAPS, InvalidValue};

checked_string! {
    /// A part of a machine: fields joined by dots, with an entry's path or name in brackets.
    ///
    /// `ntp.servers`, `files[/etc/motd]`, `users[ops].groups[docker]`,
    /// `units[kubelet.service].dropins[10-gpu.conf]`. A `]` within brackets is written twice.
    pub struct Selector: |text| steps(text).map(drop).ok_or(InvalidValue::new(
        "expected a field, or an entry in brackets: `ntp.servers`, `files[/etc/motd]`, `users[ops].shell`"
    ));
}

impl Selector {
    /// The names of fields and the keys of entries, from the top.
    #[doc(hidden)]
    pub fn steps(&self) -> Vec<String> {
        steps(self).unwrap_or_default()
    }

    /// How an entry's key is written in a selector.
    #[doc(hidden)]
    pub fn bracketed(key: &str) -> String {
        format!("[{}]", key.replace(']', "]]"))
    }
}

fn steps(text: &str) -> Option<Vec<String>> {
    let (mut steps, mut rest) = (Vec::<String>::new(), text);
    loop {
        let end = rest.find(|next: char| !next.is_ascii_alphanumeric()).unwrap_or(rest.len());
        steps.push(Some(&rest[..end]).filter(|field| !field.is_empty())?.into());
        rest = &rest[end..];
        while let Some(inside) = rest.strip_prefix('[') {
            let mut end = inside.find(']')?;
            while inside[end..].starts_with("]]") {
                end += 2 + inside[end + 2..].find(']')?;
            }
            steps.push(inside[..end].replace("]]", "]"));
            rest = &inside[end + 1..];
        }
        if rest.is_empty() {
            // A key with dots, such as that of a kernel variable, has to be in brackets.
            let splits_key = steps.len() > 2 && FREE_MAPS.contains(&&*steps[0]);
            return (!splits_key).then_some(steps);
        }
        rest = rest.strip_prefix('.')?;
    }
}
