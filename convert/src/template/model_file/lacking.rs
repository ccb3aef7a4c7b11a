//! An attribute that the target lacks, such as the default user of a system without one.
//!
//! It is undefined to `is defined` and `default`. Unlike minijinja's undefined value it can also be tested and
//! compared, and unlike its `none` it never passes for text.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use minijinja::value::{Object, ObjectRepr, Rest, Value, ValueOrKwargs};
use minijinja::{Environment, State, filters};

#[derive(Debug, Default)]
pub(super) struct Lacking {
    /// Operators and filters make text of a value without a way to fail, so this is looked at afterwards.
    was_printed: AtomicBool,
}

impl Lacking {
    /// Whether it was made into text since the last call.
    pub(super) fn take_printed(&self) -> bool {
        self.was_printed.swap(false, Ordering::Relaxed)
    }
}

impl Object for Lacking {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        false
    }

    fn render(self: &Arc<Self>, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.was_printed.store(true, Ordering::Relaxed);
        Ok(())
    }
}

pub(super) fn is_lacking(value: &Value) -> bool {
    value.downcast_object_ref::<Lacking>().is_some()
}

pub(super) fn count_as_undefined(environment: &mut Environment<'static>) {
    let is_undefined = |value: &Value| value.is_undefined() || is_lacking(value);
    environment.add_test("undefined", is_undefined);
    environment.add_test("defined", move |value: &Value| !is_undefined(value));
    for name in ["default", "d"] {
        let filter = Value::from_function(filters::default);
        environment.add_filter(name, move |state: &mut State, arguments: Rest<ValueOrKwargs>| {
            let mut arguments = arguments.into_values();
            if let Some(value) = arguments.first_mut().filter(|value| is_lacking(value)) {
                *value = Value::UNDEFINED;
            }
            filter.call(state, &arguments)
        });
    }
}
