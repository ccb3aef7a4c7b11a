//! What each consumer of YAML takes a scalar without quotes for.

use super::number;
use crate::node::old_boolean;
use crate::{Document, Findings, Node, Severity, Value};

/// A way to read YAML. They agree on structure, anchors and `<<`, and differ on bare scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// Only `true`, `false`, `null` and JSON's numbers are not text, so `0644` and `no` are. A field
    /// that takes text takes any bare scalar as written. A repeated key is an error.
    Firstboot,
    /// YAML 1.1 as PyYAML reads it: `0644` is octal, `yes` is true, `1:30` is 90, `2024-01-01` is a
    /// date. Of a repeated key the last wins.
    CloudInit,
    /// As `kubectl` reads it: `0644` is octal, `yes` and `y` are true, dates and `1:30` are text.
    /// A repeated key is an error.
    Kubernetes,
    /// As Butane reads it: `0644` is octal, `yes` is true only in a boolean field, and a field that
    /// takes text takes any bare scalar as written. A repeated key is an error.
    Butane,
}

impl Dialect {
    pub(super) fn document<'a>(
        self,
        text: &'a str,
        root: Node<'a>,
        findings: Findings,
    ) -> Document<'a> {
        Document {
            text,
            root,
            findings,
            typed_by_field: matches!(self, Self::Firstboot | Self::Butane),
        }
    }

    pub(super) fn repeated_key(self) -> Severity {
        if self == Self::CloudInit { Severity::Warning } else { Severity::Error }
    }

    /// The value of a bare scalar, unless it is text.
    pub(super) fn resolve(self, text: &str) -> Option<Value<'static>> {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
            "true" | "True" | "TRUE" => Some(Value::Bool(true)),
            "false" | "False" | "FALSE" => Some(Value::Bool(false)),
            _ if text
                .starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) =>
            {
                match self {
                    Self::Firstboot => number::json(text),
                    Self::Kubernetes | Self::Butane => number::go(text),
                    Self::CloudInit if number::is_timestamp(text) => {
                        Some(Value::Timestamp(text.to_owned().into()))
                    }
                    Self::CloudInit => number::python(text),
                }
            }
            _ => match self {
                Self::CloudInit if text.len() > 1 => old_boolean(text).map(Value::Bool),
                Self::Kubernetes => old_boolean(text).map(Value::Bool),
                _ => None,
            },
        }
    }
}
