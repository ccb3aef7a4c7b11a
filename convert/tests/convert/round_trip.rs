//! Our output against the machine that it came from, with no oracle that calls the renderer.
//!
//! Reading back checks the receipt and the importers. A receipt would still name what the renderer had
//! dropped, so the output is also read here without it.

use std::fs;

use bootstrap_convert::ignition::Resource;
use bootstrap_convert::model::{Content, File, Machine, Method};
use bootstrap_convert::{Engine, Input, Os, Pack, Platform, ReadOptions, Source, Target, render};
use serde_json::{Value, json};

use crate::import::receipt::has_receipt;
use crate::{decode, generate};

/// Under each engine, a known system and one with paths of its own.
fn targets() -> Vec<Target> {
    let with_custom = |known: Os| {
        let mut custom = known.clone();
        (custom.name, custom.program_directory) = ("custom".into(), "/opt/custom/bin".into());
        (custom.sshd_dropins, custom.timezone_file) =
            ("/etc/ssh/custom.d".into(), Some("/etc/zone".into()));
        custom.ca_store.directory = "/etc/custom/anchors".into();
        [known, custom]
    };
    let systems = [Os::FEDORA_COREOS, Os::UBUNTU].into_iter().flat_map(with_custom);
    let target = |os| Target::for_os(os).platform(Platform::AWS).kept_elsewhere().pack(Pack::Never);
    systems.map(target).collect()
}

/// Each generated machine, and each of its top-level fields alone, whose output often has no receipt.
fn generated(count: usize) -> Vec<Machine> {
    let mut machines = Vec::new();
    for mut whole in generate::sample(generate::any_machine(), count) {
        // What is native goes to its own engine as it is, and changes its form for the other.
        whole.native = Default::default();
        for user in &mut whole.users {
            user.cloud_config = Default::default();
            // cloud-init's own way with root reads back as native.
            user.plain &= user.name.as_str() != "root";
        }
        let Value::Object(fields) = json!(whole) else { panic!("a machine is a mapping") };
        let alone =
            |(key, value): (String, Value)| serde_json::from_value(json!({key: value})).unwrap();
        machines.extend(fields.into_iter().map(alone));
        machines.push(whole);
    }
    machines
}

fn example(names: &[&str]) -> Machine {
    let read = |name| fs::read(testkit::repository(&format!("examples/{name}.yaml"))).unwrap();
    let texts = Vec::from_iter(names.iter().map(read));
    let layers =
        Vec::from_iter(names.iter().zip(&texts).map(|(name, text)| Source::new(*name, text)));
    Input::read_layers(&layers, &ReadOptions::new()).unwrap().into_machine()
}

/// Ignition leaves such a file out, since a first boot makes a new ID anyway.
fn only_asks_for_a_new_id(file: &File) -> bool {
    let has_digits = || file.content.bytes(usize::MAX).unwrap().iter().any(u8::is_ascii_digit);
    file.path.as_str() == "/etc/machine-id" && !has_digits()
}

/// The canonical machine without the entries that ask for nothing, and so are not in the output.
fn without_idle_entries(machine: &Machine) -> Machine {
    let mut machine = machine.canonical();
    machine.groups.retain(|group| !group.existing);
    machine.files.retain(|file| !only_asks_for_a_new_id(file));
    machine.packages.update.take_if(|update| !*update);
    machine.packages.upgrade.take_if(|upgrade| !*upgrade);
    machine.disks.retain(|disk| disk.wipe || !disk.partitions.is_empty());
    machine
}

/// The canonical machine without what only a receipt can tell.
fn as_without_receipt(machine: &Machine) -> Machine {
    let mut machine = machine.canonical();
    // Each engine has one way to write a file or make a user, which several methods can share.
    machine.files.iter_mut().for_each(|file| file.method = Method::Replace);
    machine.links.iter_mut().for_each(|link| link.method = Method::Replace);
    for user in &mut machine.users {
        // cloud-init is told of an inactive user by `expiredate`, which the model keeps as cloud-init's own.
        user.inactive |= !std::mem::take(&mut user.cloud_config).is_empty();
        user.plain = false;
    }
    // A command without a receipt is cloud-init's `runcmd`, which has no name and a fixed place in the boot.
    for command in &mut machine.commands {
        (command.name, command.after) = ("runcmd".parse().unwrap(), Vec::new());
    }
    // Ignition cannot leave the default user out, or rename it.
    (machine.default_user.keep, machine.default_user.name) = (None, None);
    let mut machine = without_idle_entries(&machine);
    // Ignition's importer may keep a template or an instance native, since the model can do more for one.
    machine.units.retain(|unit| !unit.name.contains('@'));
    machine.native = Default::default();
    machine
}

fn check_reading_back(machine: &Machine, output: &[u8]) -> Result<(), String> {
    let input = Input::read(output, &ReadOptions::new()).map_err(|it| it.to_string())?;
    let form = |machine: &Machine| match has_receipt(output) {
        true => machine.canonical(),
        false => as_without_receipt(machine),
    };
    let back = form(input.machine());
    if back == form(machine) {
        Ok(())
    } else {
        Err(format!("it reads back as\n{}", back.to_yaml()))
    }
}

/// Each file with inline content has its bytes, mode and owner in the output.
fn check_files(machine: &Machine, engine: Engine, output: &[u8]) -> Result<(), String> {
    let written = match engine {
        Engine::Ignition => decode::from_ignition(output),
        Engine::CloudInit => decode::from_cloud_config(output),
    };
    let mut inline = machine.clone();
    inline.files.retain(|it| it.metadata.is_empty() && !matches!(it.content, Content::Remote(_)));
    inline.files.retain(|file| !only_asks_for_a_new_id(file));
    // The setting is added to an `sshd_config` that does not include the system's drop-ins.
    if machine.ssh_password_login.is_some() {
        inline.files.retain(|file| file.path.as_str() != "/etc/ssh/sshd_config");
    }
    for (path, expected) in decode::expected_files(&inline) {
        if written.get(&path) != Some(&expected) {
            return Err(format!("{path} is {:?}, and not {expected:?}", written.get(&path)));
        }
    }
    Ok(())
}

/// Paths in the model whose values have another spelling in the output.
const RESPELT: [&str; 10] = [
    "/commands/onFailure",
    "/commands/run",
    "/directories/mode",
    "/disks/partitions/type",
    "/disks/table",
    "/files/content",
    "/files/encoding",
    "/files/method",
    "/files/mode",
    "/links/method",
];

/// Each text and number of a tree, with the keys that lead to it.
fn leaves(value: &Value, path: &str, found: &mut Vec<(String, String)>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| leaves(field, &format!("{path}/{key}"), found));
        }
        Value::Array(items) => items.iter().for_each(|item| leaves(item, path, found)),
        Value::String(text) => found.push((path.into(), text.clone())),
        Value::Number(number) => found.push((path.into(), number.to_string())),
        Value::Bool(_) | Value::Null => {}
    }
}

/// All that a config says and that its files hold. Neither form of the receipt is among it.
fn text_of(engine: Engine, output: &[u8]) -> String {
    let (mut config, mut found) = (decode::tree(output), Vec::new());
    let mut text = String::new();
    match engine {
        Engine::Ignition => {
            let files = config.pointer_mut("/storage/files").and_then(Value::as_array_mut);
            for file in files.into_iter().flatten() {
                let contents: Option<Resource> =
                    serde_json::from_value(file["contents"].clone()).unwrap();
                if let Some(bytes) = contents.and_then(|it| it.inline_bytes(usize::MAX).unwrap()) {
                    file["contents"] = json!(String::from_utf8_lossy(&bytes));
                }
            }
        }
        Engine::CloudInit => {
            let files = decode::from_cloud_config(output).into_values();
            text.extend(files.map(|file| String::from_utf8_lossy(&file.bytes).into_owned()));
        }
    }
    leaves(&config, "", &mut found);
    text.extend(found.iter().map(|(path, value)| format!("\n{path} {value}")));
    text
}

/// Each word of each value is somewhere in the output. Quoting changes only what lies between words.
fn check_words(machine: &Machine, engine: Engine, output: &[u8]) -> Result<(), String> {
    let (text, mut values) = (text_of(engine, output), Vec::new());
    leaves(&json!(without_idle_entries(machine)), "", &mut values);
    values.retain(|(path, _)| !RESPELT.contains(&path.as_str()));
    // A right is a rule or the system's own, and an existing account gets no entry.
    values.retain(|(path, _)| path != "/groups/sudo");
    let existing = machine.users.iter().filter(|user| user.existing).map(|user| user.name.as_str());
    values.retain(|(path, name)| path != "/users/name" || existing.clone().all(|it| it != name));
    // Only a default user that cloud-init makes gets a name.
    let is_renamed = engine == Engine::CloudInit && machine.default_user.keep != Some(false);
    values.retain(|(path, _)| is_renamed || path != "/defaultUser/name");
    // A lone command can be cloud-init's `runcmd`.
    if engine == Engine::CloudInit && machine.commands.len() == 1 {
        values.retain(|(path, _)| path != "/commands/name" && path != "/commands/after");
    }
    // A placeholder gives way to its value, and `LABEL=a` to a path in `/dev/disk`.
    let mut replaced = vec!["PARTLABEL=".to_owned(), "LABEL=".to_owned()];
    values.retain(|(path, _)| {
        let placeholder = path.split_once("/metadata/").map(|(_, name)| name.to_owned());
        replaced.extend(placeholder.clone());
        placeholder.is_none()
    });
    for (path, value) in values {
        let value = replaced.iter().fold(value, |value, text| value.replace(text, " "));
        let mut words = value.split(|it: char| !it.is_ascii_alphanumeric());
        // A default route is written as a network, and a MAC address in either case.
        let is_respelt = |word: &str| {
            path.starts_with("/network/")
                && (word == "default" || text.to_lowercase().contains(word))
        };
        if let Some(word) = words.find(|word| !text.contains(word) && !is_respelt(word)) {
            return Err(format!("`{word}` of {path} is not in the output"));
        }
    }
    Ok(())
}

/// Checks each machine that `target` does not refuse, and returns how many those are.
fn assert_round_trips(machines: &[Machine], target: &Target) -> usize {
    let (mut rendered, mut failures) = (0, Vec::new());
    for machine in machines {
        let Ok(output) = render(machine, target) else { continue };
        let output = output.value.as_bytes();
        rendered += 1;
        let verdicts = [
            check_reading_back(machine, output),
            check_files(machine, target.engine, output),
            check_words(machine, target.engine, output),
        ];
        let faults = verdicts.into_iter().filter_map(Result::err);
        failures.extend(faults.map(|why| format!("{}{why}\n", machine.to_yaml())));
    }
    failures.sort_by_key(String::len);
    let os = &*target.os.as_ref().unwrap().name;
    assert!(failures.is_empty(), "{} faults on {os}, such as\n{}", failures.len(), failures[0]);
    rendered
}

#[test]
fn generated_machines_are_in_their_output_and_read_back() {
    let machines = generated(80);
    for target in targets() {
        let rendered = assert_round_trips(&machines, &target);
        assert!(rendered > machines.len() / 2, "only {rendered} were rendered");
    }
}

#[test]
fn the_examples_are_in_their_output_and_read_back() {
    let layers = ["layers/base", "layers/gpu", "layers/hardening"];
    let machines = [example(&["web"]), example(&["kubelet"]), example(&layers)];
    for target in targets() {
        assert_eq!(assert_round_trips(&machines, &target), machines.len());
    }
}
