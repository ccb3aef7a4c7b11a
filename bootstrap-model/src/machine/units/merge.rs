//! How the units of several layers merge.

use crate::layer::{Merge, merge_by_field};
use crate::machine::metadata::merge::{check_dropin, check_unit};
use crate::{Dropin, DropinName, Unit, UnitName};

merge_by_field! {
    Unit by name { name, enabled, masked, contents, metadata, dropins } => check_unit;
    Dropin by name { name, contents, metadata } => check_dropin;
}

impl Merge for DropinName {}
impl Merge for UnitName {}
