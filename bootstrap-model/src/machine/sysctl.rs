//! Variables of the kernel, which are set at every boot.

use std::collections::BTreeMap;

use crate::feature::Feature;
use crate::layer::Merge;
use crate::setter::setters;
use crate::value::{checked_string, is_word, one_line};
use crate::{InvalidValue, Machine};

/// Variables of the kernel by their names. Their order is not kept, as in any Kubernetes resource.
pub type Sysctl = BTreeMap<SysctlName, SysctlValue>;

checked_string! {
    /// The name of a kernel variable, such as `vm.swappiness`. `*` stands for any part of a name,
    /// and `/` for a dot within one, as in `net.ipv4.conf.eth0/100.rp_filter`.
    pub struct SysctlName: name;
}

checked_string! {
    /// The value of a kernel variable: one line, such as `1` or `4096 87380 6291456`.
    pub secret struct SysctlValue: value;
}

impl SysctlName {
    /// Whether the value is a key, which the kernel itself shows only to root.
    pub fn is_secret(&self) -> bool {
        self.ends_with("_secret") || self.ends_with("_key")
    }
}

fn name(text: &str) -> Result<(), InvalidValue> {
    InvalidValue::unless(
        !text.starts_with('-'),
        "leave out the `-`; a variable that the kernel lacks is passed over anyway",
    )?;
    // With one spelling for each variable, two layers cannot set it differently unnoticed.
    let has_dot_first = text.find(['.', '/']).is_some_and(|at| text[at..].starts_with('.'));
    let is_part = |part| is_word(part, b"_-*:@+");
    InvalidValue::unless(
        text.len() <= 255 && has_dot_first && text.split(['.', '/']).all(is_part),
        "expected a name with dots between its parts, such as `net.ipv4.ip_forward`",
    )
}

fn value(text: &str) -> Result<(), InvalidValue> {
    // `sysctl -a` prints tabs between numbers.
    text.split('\t').try_for_each(one_line)?;
    InvalidValue::unless(text.len() <= 4000, "a variable holds at most 4,000 bytes")?;
    // The kernel refuses these at boot, and the variable would keep its value.
    let is_switch = |word: &str| text.trim().eq_ignore_ascii_case(word);
    InvalidValue::unless(
        !["true", "false", "yes", "no"].into_iter().any(is_switch),
        "the kernel's switches are `1` and `0`",
    )
}

impl Machine {
    setters! {
        check_insert sysctl(SysctlName, SysctlValue);
    }
}

impl Merge for SysctlValue {}

impl Feature for Sysctl {
    /// `systemd-sysctl` strips a value, and the kernel takes any space between numbers.
    fn canonicalize(&mut self) {
        for value in self.values_mut() {
            let words = Vec::from_iter(value.split_ascii_whitespace());
            let are_numbers = words.iter().all(|word| word.parse::<i128>().is_ok());
            value.0 = if are_numbers { words.join(" ") } else { value.trim_ascii().into() };
        }
    }

    #[cfg(feature = "arbitrary")]
    fn generate(&mut self, draw: &mut crate::Draw<'_, '_>) {
        let names = ["vm.swappiness", "net.ipv4.ip_forward", "net.ipv4.conf.*.rp_filter"];
        let values = ["1", "0", "", "4096\t87380  6291456", "|/bin/false %p '$0' #"];
        if draw.one_in(6) {
            *self = draw.many(3, |draw| draw.one_of(&names).zip(draw.one_of(&values)));
        }
    }
}
