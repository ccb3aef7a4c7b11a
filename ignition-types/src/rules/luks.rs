//! Rules for encrypted volumes.

use bootstrap_document::code;
use serde::de::IgnoredAny;

use super::{Walk, is_given};
use crate::place::Place;
use crate::{ClevisCustom, Luks, Tang, Version, added};

impl Walk {
    pub(super) fn luks(&mut self, at: Place<'_>, luks: &Luks) {
        self.named(at, &luks.name);
        self.resource(at.key("keyFile"), &luks.key_file);
        self.field(at, "discard", luks.discard.is_some());
        self.field(at, "openOptions", !luks.open_options.is_empty());
        self.unique(at.key("openOptions"), &luks.open_options, "text");
        self.field(at, "cex", !luks.cex.is_empty());

        let (clevis_at, clevis) = (at.key("clevis"), &luks.clevis);
        self.unique(clevis_at.key("tang"), &clevis.tang, "URL");
        for (at, tang) in clevis_at.key("tang").each(&clevis.tang) {
            self.tang(at, tang);
        }
        self.custom_pin(clevis_at.key("custom"), &clevis.custom);

        let has_custom_pin = is_given(clevis.custom.pin.as_deref());
        let has_stock_pin = clevis.tpm2 == Some(true)
            || !clevis.tang.is_empty()
            || clevis.threshold.is_some_and(|threshold| threshold != 0);
        if has_stock_pin && has_custom_pin {
            let message = "`custom` cannot go with `tpm2`, `tang` or `threshold`";
            self.error(
                code::CONFLICTING_FIELDS,
                clevis_at,
                message,
                "combine pins inside a custom `sss` pin",
            );
        } else if has_stock_pin && !clevis.custom.is_empty() {
            self.needs(clevis_at, added::IDLE_CUSTOM);
        }
        if luks.cex.enabled == Some(true) {
            let has_key_file = is_given(luks.key_file.source.as_deref());
            for (conflicts, message) in [
                (has_stock_pin || has_custom_pin, "`cex` cannot go with `clevis`"),
                (has_key_file, "`cex` cannot go with `keyFile`"),
            ] {
                if conflicts {
                    self.error(
                        code::CONFLICTING_FIELDS,
                        at.key("cex"),
                        message,
                        "keep one of them",
                    );
                }
            }
        }
    }

    fn tang(&mut self, at: Place<'_>, tang: &Tang) {
        if tang.thumbprint.is_empty() {
            let help = "`tang-show-keys` prints it on the server";
            self.error(code::INVALID_VALUE, at.key("thumbprint"), "the thumbprint is empty", help);
        }
        self.field(at, "advertisement", tang.advertisement.is_some());
        let advertisement = tang.advertisement.as_deref().unwrap_or_default();
        if !advertisement.is_empty() && serde_json::from_str::<IgnoredAny>(advertisement).is_err() {
            let help = "use what the server answers at `/adv`";
            self.error(
                code::INVALID_VALUE,
                at.key("advertisement"),
                "expected JSON in this text",
                help,
            );
        }
    }

    fn custom_pin(&mut self, at: Place<'_>, custom: &ClevisCustom) {
        let (pin, has_config) =
            (custom.pin.as_deref().unwrap_or_default(), is_given(custom.config.as_deref()));
        let waits = custom.needs_network == Some(true) && self.target >= Version::V3_3;
        if pin.is_empty() && !has_config && !waits {
            return;
        }
        const HELP: &str = "set both `pin` and `config`, or remove `custom`";
        match pin {
            "" => self.error(code::CUSTOM_PIN_INCOMPLETE, at.key("pin"), "there is no pin", HELP),
            "tpm2" | "tang" | "sss" => {}
            _ => self.needs(at.key("pin"), added::ANY_PIN),
        }
        if !has_config {
            self.error(
                code::CUSTOM_PIN_INCOMPLETE,
                at.key("config"),
                "the pin has no settings",
                HELP,
            );
        }
    }
}
