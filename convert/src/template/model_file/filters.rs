//! minijinja's filters pass over an undefined value within a list or map. Our wrappers refuse it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use minijinja::value::{Rest, Value, ValueKind, ValueOrKwargs};
use minijinja::{Environment, Error, ErrorKind, State, filters};

use super::engine::FUEL;
use super::truth::tested;

/// The filters that make text of all that a value holds.
const PRINTING: [&str; 6] = ["format", "join", "pprint", "string", "tojson", "urlencode"];
/// The filters that only look at an attribute of each item.
const ORDERING: [&str; 4] = ["groupby", "sort", "sum", "unique"];

pub(super) fn make_strict(environment: &mut Environment<'static>) {
    // Some filters count their work only in a form that is private to an environment.
    let mut original = environment.clone();
    original.set_fuel(Some(FUEL));
    let (original, spent) = (Arc::new(original), Arc::new(Spent::default()));
    for name in PRINTING.into_iter().chain(ORDERING) {
        let (original, spent) = (original.clone(), spent.clone());
        environment.add_filter(name, move |arguments: Rest<ValueOrKwargs>| {
            let arguments = arguments.into_values();
            check(name, &arguments, &spent)?;
            let mut state = original.empty_state();
            let result = state.apply_filter(name, &arguments)?;
            spent.add(state.fuel_levels().map_or(0, |(used, _)| used)).map(|()| result)
        });
    }
    // These call other filters and tests, and so need the template's own state.
    for (name, filter) in [
        ("map", Value::from_function(filters::map)),
        ("reject", Value::from_function(filters::reject)),
        ("select", Value::from_function(filters::select)),
        ("rejectattr", Value::from_function(filters::rejectattr)),
        ("selectattr", Value::from_function(filters::selectattr)),
    ] {
        let spent = spent.clone();
        environment.add_filter(name, move |state: &mut State, arguments: Rest<ValueOrKwargs>| {
            let arguments = arguments.into_values();
            check(name, &arguments, &spent)?;
            filter.call(state, &arguments)
        });
    }
}

/// The work that a template's own fuel does not cover.
#[derive(Default)]
struct Spent(AtomicU64);

impl Spent {
    fn add(&self, fuel: u64) -> Result<(), Error> {
        let is_within = self.0.fetch_add(fuel, Ordering::Relaxed) + fuel <= FUEL;
        if is_within { Ok(()) } else { Err(ErrorKind::OutOfFuel.into()) }
    }
}

fn check(filter: &str, arguments: &[Value], spent: &Spent) -> Result<(), Error> {
    let named = |name| {
        let all = arguments.last().filter(|it| it.is_kwargs())?;
        all.get_attr(name).ok().filter(|it| !it.is_undefined())
    };
    let word = |index: usize| arguments.get(index).filter(|it| !it.is_kwargs()).cloned();
    let attribute = match filter {
        "selectattr" | "rejectattr" => word(1).filter(|_| {
            !matches!(word(2).as_ref().and_then(Value::as_str), Some("defined" | "undefined"))
        }),
        "groupby" | "sum" => word(1).or(named("attribute")),
        "join" => word(2).or(named("attribute")),
        _ => named("attribute"),
    };
    let mut pending = Vec::new();
    match (attribute.filter(|_| named("default").is_none()), arguments.first()) {
        (Some(attribute), Some(items)) => {
            let paths = attribute.to_string();
            for item in items.try_iter()? {
                spent.add(1 + paths.len() as u64 / 8)?;
                for path in paths.split(',') {
                    let value = path.trim().split('.').try_fold(item.clone(), |value, step| {
                        let key = step.parse::<usize>().map_or_else(|_| step.into(), Value::from);
                        value.get_item(&key).and_then(defined)
                    })?;
                    if filter.ends_with("attr") && word(2).is_none() {
                        tested(value)?;
                    }
                }
            }
        }
        (None, Some(items)) if matches!(filter, "select" | "reject") && word(1).is_none() => {
            items.try_iter()?.try_for_each(|item| spent.add(1).and(tested(item).map(drop)))?;
        }
        _ if PRINTING.contains(&filter) => {
            pending.extend(arguments.iter().map(|it| (it.clone(), 0)))
        }
        _ => {}
    }
    let indent = match filter {
        "tojson" => word(1).or(named("indent")).map_or(0, |it| it.as_usize().unwrap_or(2)),
        "pprint" => 4,
        _ => 0,
    };
    // The indentation is made before anything is written with it.
    let indent = (indent as u64).min(FUEL * 64);
    spent.add(indent / 8)?;
    while let Some((value, depth)) = pending.pop() {
        let kind = value.kind();
        if matches!(kind, ValueKind::Seq | ValueKind::Iterable | ValueKind::Map) {
            for item in value.try_iter()? {
                spent.add(1 + (depth + 1) * indent / 8)?;
                let item = if kind == ValueKind::Map { value.get_item(&item)? } else { item };
                pending.push((item, depth + 1));
            }
        }
        defined(value)?;
    }
    Ok(())
}

fn defined(value: Value) -> Result<Value, Error> {
    if value.is_undefined() { Err(ErrorKind::UndefinedError.into()) } else { Ok(value) }
}
