//! The spellings of values that both versions share.

use bootstrap_document::{Finding, Node};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::form::record::Field;
use crate::form::{Form, Shape, misread};

/// The `version` key of a config, which its type fixes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version<const NUMBER: u8>;

impl<const NUMBER: u8> Form for Version<NUMBER> {
    type Value = Self;
    const SHAPE: Shape = Shape::Integer { min: NUMBER as i64, max: NUMBER as i64 };

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let is_right = u8::deserialize(from)? == NUMBER;
        is_right.then_some(Self).ok_or_else(|| Error::custom(format_args!("expected {NUMBER}")))
    }

    fn blank() -> Self {
        Self
    }
}

impl<const NUMBER: u8> Field for Version<NUMBER> {}

impl<const NUMBER: u8> Serialize for Version<NUMBER> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u8(NUMBER)
    }
}

either! {
    /// A MAC address. YAML 1.1 reads `52:54:00:12:34:56` as a number in base 60.
    pub(crate) struct Mac: String {
        String => Ok,
        i64 [Tolerated(mac_as_number)] => |number| Ok(in_base_60(number)),
    }
}

fn mac_as_number(_: &Node<'_>) -> Option<Finding> {
    misread("YAML takes this MAC address for a number, so cloud-init never sees the address")
}

/// Gives the address back, so that the rules on addresses do not report it a second time.
fn in_base_60(number: i64) -> String {
    let pair = |place: u32| number / 60_i64.pow(place) % if place == 5 { 100 } else { 60 };
    (0..6).rev().map(|place| format!("{:02}", pair(place))).collect::<Vec<_>>().join(":")
}
