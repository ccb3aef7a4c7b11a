//! Variables of the kernel, which are set at every boot.

use std::collections::BTreeMap;

use bootstrap_document::{Findings, code, path};

use crate::feature::Feature;
use crate::layer::Merge;
use crate::rules::contradiction;
use crate::setter::setters;
use crate::value::{checked_string, is_word, one_line};
use crate::{InvalidValue, Machine};

/// Variables of the kernel by their names. Their order is not kept, as in any Kubernetes resource.
pub type Sysctl = BTreeMap<SysctlName, SysctlValue>;

checked_string! {
    /// The name of a kernel variable, such as `vm.swappiness`. A part can be a pattern such as `*`.
    /// `/` stands for a dot in an interface's name, as in `net.ipv4.conf.eth0/100.rp_filter`.
    pub struct SysctlName: name;
}

checked_string! {
    /// The value of a kernel variable: one line, such as `1` or `4096 87380 6291456`.
    pub secret struct SysctlValue: value;
}

/// Most variables are numbers.
macro_rules! from_numbers {
    ($($number:ty),+) => {
        $(impl From<$number> for SysctlValue {
            fn from(number: $number) -> Self {
                Self(number.to_string())
            }
        })+
    };
}

from_numbers!(i32, u32, i64, u64);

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
    let mut parts = Vec::from_iter(text.split('.'));
    let is_part = |part: &str| is_word(part, b"_-*?[]:@+");
    if let ["net", _, "conf" | "neigh", interface, ref rest @ ..] = parts[..] {
        InvalidValue::unless(
            rest.len() < 2,
            "write `/` for the dot in an interface's name, as in `net.ipv4.conf.eth0/100.rp_filter`",
        )?;
        parts.splice(3..4, interface.split('/'));
    }
    InvalidValue::unless(
        text.len() <= 255
            && parts.len() > 1
            && parts.iter().all(|part| is_part(part))
            && parts[0] != "proc",
        "expected a name as `sysctl -a` prints it, with dots between its parts: `net.ipv4.ip_forward`",
    )
}

/// The kernel refuses a value that it cannot read only at boot, and the variable then stays as it is.
fn value(text: &str) -> Result<(), InvalidValue> {
    InvalidValue::unless(
        !text.contains('\n'),
        "expected one line, without a line break at its end",
    )?;
    // `sysctl -a` prints tabs between numbers.
    text.split('\t').try_for_each(one_line)?;
    InvalidValue::unless(text.len() <= 4000, "a variable holds at most 4,000 bytes")?;
    let text = text.trim();
    InvalidValue::unless(
        !text.starts_with(['"', '\'']),
        "the quotes would reach the kernel; leave them out",
    )?;
    let is_number = text.starts_with(|first: char| first.is_ascii_digit());
    InvalidValue::unless(
        !(is_number && text.contains(['_', '#', ';'])),
        "the kernel takes neither `_` in a number nor a comment after it",
    )
}

impl Machine {
    setters! {
        check_insert sysctl(SysctlName, SysctlValue) and sysctls;
    }
}

impl Merge for SysctlValue {}

/// Two ways to give one limit. To write either sets the other to 0.
const ALTERNATIVES: [[&str; 2]; 3] = [
    ["vm.dirty_bytes", "vm.dirty_ratio"],
    ["vm.dirty_background_bytes", "vm.dirty_background_ratio"],
    ["vm.overcommit_kbytes", "vm.overcommit_ratio"],
];

impl Feature for Sysctl {
    fn check(&self, findings: &mut Findings) {
        let is_used = |name: &&str| self.get(*name).is_some_and(|value| value.trim() != "0");
        for [bytes, _] in ALTERNATIVES.into_iter().filter(|pair| pair.iter().all(is_used)) {
            let message = "the kernel keeps either this limit or the ratio beside it, and sets the other to 0";
            findings.push(contradiction(path!["sysctl", bytes], message));
        }
        for (name, value) in
            self.iter().filter(|(name, _)| name.as_str() != "kernel.printk_devkmsg")
        {
            let is_switch = |word: &&str| value.trim().eq_ignore_ascii_case(word);
            if ["true", "false", "yes", "no", "on", "off"].iter().any(is_switch) {
                let error = InvalidValue::new("the kernel's switches are `1` and `0`");
                findings
                    .push(error.finding(code::INVALID_VALUE, path!["sysctl", name.to_string()]));
            }
        }
    }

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
