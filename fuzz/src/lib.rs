//! What the fuzz targets assert. A panic is a finding.

use arbitrary::Unstructured;
use bootstrap_convert::ignition::Config;
use bootstrap_convert::model::Machine;
use bootstrap_convert::{
    Engine, Findings, Format, Input, Os, Outcome, Pack, Platform, ReadOptions, Source, Target,
    UserData, canonical_for, cloud_init, render, validate,
};

/// The files of one case, between form feeds.
pub fn files(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.splitn(4, |&byte| byte == 0x0c)
}

/// Those files as layers. One that starts as a list is a patch of the layer before it. A file's length
/// picks what its source may do.
pub fn layers<'a>(files: impl Iterator<Item = &'a [u8]>) -> Vec<Source<'a>> {
    let mut layers: Vec<Source<'_>> = Vec::new();
    for (number, file) in files.enumerate() {
        let source = Source::new(number.to_string(), file);
        let source = match file.len() % 8 {
            0 => source.overriding(),
            1 => source.format(Format::CloudInit).leave_out(["runcmd", "users.*.sudo"]),
            2 => source.leave_out(["files.*.mode", "storage.files", "spec.files"]),
            _ => source,
        };
        match layers.pop_if(|_| file.starts_with(b"- ") || file.starts_with(b"[")) {
            Some(patched) => layers.push(patched.patch(source)),
            None => layers.push(source),
        }
    }
    layers
}

/// One of all targets. Any number picks one, such as an input's length.
pub fn target(engine: Engine, number: usize) -> Target {
    let systems: Vec<_> = Os::ALL.iter().filter(|os| os.has_engine(engine)).collect();
    let mut target = Target::new(engine);
    target.os = systems.get(number % (systems.len() + 1)).map(|&os| os.clone());
    target.platform = Platform::ALL.get(number / 7 % (Platform::ALL.len() + 1)).cloned();
    target.pack(if number % 13 == 12 { Pack::Always } else { Pack::Auto })
}

/// The inputs are refused with a reason, or give a machine that passes the rules, survives its own
/// file, and for each engine is refused with a reason or gives valid user-data.
pub fn check_reading(sources: &[Source<'_>], options: &ReadOptions, number: usize) {
    if number.is_multiple_of(4) {
        validate(sources, options, None).to_string();
    }
    let input = match Input::read_layers(sources, options) {
        Ok(input) => input,
        Err(findings) => return check_refusal(&findings),
    };
    let machine = input.machine();
    let findings = machine.validate();
    assert!(!findings.has_errors(), "an invalid machine was read: {findings}");
    let written = machine.to_yaml();
    let back = Machine::from_yaml(&written).unwrap_or_else(|why| panic!("{why}\n{written}")).value;
    assert!(back == *machine, "this reads back differently:\n{written}");
    for engine in [Engine::Ignition, Engine::CloudInit] {
        check_rendering(input.render(&target(engine, number)));
    }
}

/// A refusal holds an error, and can be printed.
pub fn check_refusal(findings: &Findings) {
    assert!(findings.has_errors(), "refused without an error: {findings}");
    assert!(!findings.to_string().is_empty());
}

/// What is rendered is valid by its engine's rules.
pub fn check_rendering(rendered: Outcome<UserData>) -> Option<UserData> {
    let user_data = rendered.inspect_err(check_refusal).ok()?.value;
    let findings = match user_data.engine() {
        Engine::CloudInit => cloud_init::validate(user_data.as_bytes()),
        Engine::Ignition => Config::parse_bytes(user_data.as_bytes())
            .and_then(|config| config.value.resolve_inline())
            .err()
            .unwrap_or_default(),
    };
    let text = String::from_utf8_lossy(user_data.as_bytes());
    assert!(!findings.has_errors(), "invalid output: {findings}\n{text}");
    Some(user_data)
}

/// The promise: a machine is refused by name, or gives valid user-data that reads back as itself.
pub fn check_converting(engine: Engine, bytes: &[u8]) {
    let Ok((number, machine)) = Unstructured::new(bytes).arbitrary::<(u16, Machine)>() else {
        return;
    };
    let target = target(engine, number.into());
    let Some(user_data) = check_rendering(render(&machine, &target)) else { return };
    let back = Input::read(user_data.as_bytes(), &ReadOptions::new());
    let back = back.unwrap_or_else(|why| panic!("{why}\n{}", machine.to_yaml())).into_machine();
    let [before, after] = [&machine, &back].map(|machine| canonical_for(machine, &target));
    assert!(before == after, "this:\n{}\nreads back as:\n{}", machine.to_yaml(), after.to_yaml());
}
