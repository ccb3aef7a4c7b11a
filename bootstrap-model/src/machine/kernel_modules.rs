//! Modules that the kernel loads at every boot.

use bootstrap_document::{Finding, Findings, code, path};

use crate::canonical::drop_repeats;
use crate::feature::Feature;
use crate::layer::Merge;
use crate::setter::setters;
use crate::value::{checked_string, is_word};
use crate::{InvalidValue, Machine};

/// They are all the arguments of one command.
const MOST_MODULES: usize = 1000;

checked_string! {
    /// The name of a kernel module, such as `br_netfilter`.
    pub struct KernelModule: kernel_module;
}

fn kernel_module(text: &str) -> Result<(), InvalidValue> {
    InvalidValue::unless(
        !text.contains([' ', '=']),
        "expected one module's name; its options go in a file in `/etc/modprobe.d`",
    )?;
    InvalidValue::unless(
        text.len() <= 64 && is_word(text, b"_-") && !text.starts_with('-'),
        "expected a module's name without its directory or `.ko`, such as `br_netfilter`",
    )
}

impl Machine {
    setters! {
        check_add kernel_module(KernelModule) to kernel_modules;
    }
}

impl Merge for KernelModule {}

impl Feature for Vec<KernelModule> {
    fn check(&self, findings: &mut Findings) {
        if self.len() > MOST_MODULES {
            let message = format!("there are more than the limit of {MOST_MODULES} modules");
            findings.push(Finding::error(code::LIMIT_EXCEEDED, path!["kernelModules"], message));
        }
    }

    /// The kernel takes `-` for `_`. The order stays, since the first driver to be loaded gets a device.
    fn canonicalize(&mut self) {
        self.iter_mut().for_each(|module| module.0 = module.replace('-', "_"));
        drop_repeats(self);
    }

    #[cfg(feature = "arbitrary")]
    fn generate(&mut self, draw: &mut crate::Draw<'_, '_>) {
        if draw.one_in(6) {
            *self = draw.some_of(3, &["overlay", "br_netfilter", "nf-conntrack", "8021q"]);
        }
    }
}
