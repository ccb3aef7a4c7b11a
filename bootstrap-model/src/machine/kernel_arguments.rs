//! The kernel's command line, which only Ignition can change.

use std::collections::HashSet;

use bootstrap_document::{Findings, path};
use serde::{Deserialize, Serialize};

use crate::canonical::{as_set, drop_repeats};
use crate::feature::Feature;
use crate::layer::{Merge, merge_by_field};
use crate::rules::contradiction;
use crate::setter::setters;
use crate::value::{checked_string, one_line};
use crate::{InvalidValue, Machine};

/// Changes to the kernel's command line. The machine reboots for them before anything else is done.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct KernelArguments {
    /// Arguments to add.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub present: Vec<KernelArgument>,
    /// Arguments of the image to take away.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub absent: Vec<KernelArgument>,
}

impl KernelArguments {
    /// The image's arguments, as they are.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        check_add present(KernelArgument);
        check_add absent(KernelArgument);
    }
}

checked_string! {
    /// One argument of the kernel, such as `console=ttyS0`.
    pub struct KernelArgument: |text: &str| InvalidValue::unless(!text.trim().is_empty(), "expected an argument").and(one_line(text));
}

impl Machine {
    setters! {
        set kernel_arguments(KernelArguments);
    }
}

merge_by_field! {
    KernelArguments { present, absent }
}

impl Merge for KernelArgument {}

impl Feature for KernelArguments {
    fn check(&self, findings: &mut Findings) {
        let present: HashSet<_> = self.present.iter().collect();
        for (index, _) in self.absent.iter().enumerate().filter(|(_, it)| present.contains(it)) {
            let at = path!["kernelArguments", "absent", index];
            findings.push(contradiction(at, "this argument is also in `present`"));
        }
    }

    fn canonicalize(&mut self) {
        drop_repeats(&mut self.present);
        as_set(&mut self.absent);
    }

    #[cfg(feature = "arbitrary")]
    fn generate(&mut self, draw: &mut crate::Draw<'_, '_>) {
        if draw.one_in(12) {
            self.present = draw.many(2, |draw| draw.around("a=", ""));
            self.absent = draw.many(2, |draw| draw.around("b", ""));
        }
    }

    #[cfg(feature = "arbitrary")]
    fn is_for_one_engine(&self) -> bool {
        true
    }
}
