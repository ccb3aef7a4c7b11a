//! Certificate authorities that the system trusts.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::canonical::as_set;
use crate::feature::Feature;
use crate::layer::Merge;
use crate::setter::setters;
use crate::value::checked_string;
use crate::{InvalidValue, Machine};

const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
const END: &str = "-----END CERTIFICATE-----";

checked_string! {
    /// One or more certificates in PEM.
    pub secret struct Certificate as "CA certificate": certificate;
}

impl Certificate {
    /// Each certificate by itself, with line feeds and without any text around it.
    pub fn each(&self) -> impl Iterator<Item = String> {
        bodies(self).flatten().map(|body| {
            let lines: String = body.split_whitespace().flat_map(|line| [line, "\n"]).collect();
            [BEGIN, "\n", &lines, END, "\n"].concat()
        })
    }
}

/// The base64 of each certificate, or `None` for one without an end.
fn bodies(text: &str) -> impl Iterator<Item = Option<&str>> {
    text.split(BEGIN).skip(1).map(|rest| Some(rest.split_once(END)?.0))
}

fn certificate(text: &str) -> Result<(), InvalidValue> {
    InvalidValue::unless(
        !text.contains("PRIVATE KEY"),
        "this holds a private key; give only certificates",
    )?;
    let is_base64 = |body: &str| {
        STANDARD
            .decode(body.split_whitespace().collect::<String>())
            .is_ok_and(|der| !der.is_empty())
    };
    InvalidValue::unless(
        text.contains(BEGIN) && bodies(text).all(|body| body.is_some_and(is_base64)),
        "expected PEM: base64 between `-----BEGIN CERTIFICATE-----` and `-----END CERTIFICATE-----`",
    )
}

impl Machine {
    setters! {
        check_add ca_certificate(Certificate) to ca_certificates;
    }
}

impl Merge for Certificate {}

impl Feature for Vec<Certificate> {
    fn canonicalize(&mut self) {
        let each = self.iter().flat_map(Certificate::each);
        *self = each.filter_map(|pem| Certificate::new(pem).ok()).collect();
        as_set(self);
    }

    #[cfg(feature = "arbitrary")]
    fn generate(&mut self, draw: &mut crate::Draw<'_, '_>) {
        let pem = "-----BEGIN CERTIFICATE-----\nMIIBAA==\n-----END CERTIFICATE-----\n";
        self.extend(draw.maybe_one_of(8, &[pem, pem.trim_end()]));
    }
}
