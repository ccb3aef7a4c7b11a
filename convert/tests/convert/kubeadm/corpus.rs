//! Real objects and templates, with made-up Secrets and facts.

use std::collections::{BTreeMap, HashSet};
use std::process::Command;

use bootstrap_convert::kubeadm::Role;
use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Findings, Os, Platform, Target};
use serde_json::{Value, json};
use testkit::{corpus, rig};

use super::bootstrap_data::keys_of;
use super::{certificates, documents, jinja_file, options, read, read_with, secret, text_of, yaml};

fn spec_of(object: &Value) -> &Value {
    let keys = ["template", "spec", "kubeadmConfigSpec"];
    keys.iter().fold(&object["spec"], |at, key| at.get(key).unwrap_or(at))
}

/// The Secrets that an object refers to, and those of its cluster.
fn secrets_for(object: &Value) -> String {
    let spec = spec_of(object);
    let entries = ["files", "users"].iter().filter_map(|key| spec[key].as_array()).flatten();
    let made_up = |entry: &Value| {
        let source = &entry.get("contentFrom").or(entry.get("passwdFrom"))?["secret"];
        let value = if entry["encoding"] == "base64" { "JDYkeA==" } else { "$6$x" };
        Some(secret(source["name"].as_str()?, json!({source["key"].as_str()?: value})))
    };
    let label = object["metadata"]["labels"]["cluster.x-k8s.io/cluster-name"].as_str();
    let cluster = label.or(spec["clusterConfiguration"]["clusterName"].as_str()).unwrap_or("demo");
    entries.filter_map(made_up).collect::<String>() + &certificates(cluster)
}

struct Object {
    name: String,
    text: String,
    is_for_ignition: bool,
    roles: &'static [Role],
}

fn objects() -> Vec<Object> {
    let read = |record: Value| {
        let name = record["file"].as_str().unwrap().to_string();
        let text = corpus::text(&format!("kubeadm/{name}"));
        let object = yaml(&text);
        let spec = spec_of(&object);
        let roles: &[_] = match () {
            () if record["kind"].as_str().unwrap().contains("Plane") => {
                &[Role::Init, Role::ControlPlane]
            }
            () if spec["joinConfiguration"].get("controlPlane").is_some() => &[Role::ControlPlane],
            () if spec.get("initConfiguration").is_some() => &[Role::Init],
            () => &[Role::Worker],
        };
        let is_for_ignition = record["format"] == "ignition";
        Object { name, text: text + &secrets_for(&object), is_for_ignition, roles }
    };
    corpus::records("kubeadm/index.jsonl").into_iter().map(read).collect()
}

/// Why an object was refused. Any other cause is a fault of ours.
fn cause(name: &str, findings: &Findings) -> &'static str {
    let causes = [
        ("Windows is not", "Windows"),
        ("Go template", "a Go template"),
        ("error[wrong-type]", "an invalid object"),
        ("v1beta2 has no such key", "an invalid object"),
        ("`ephemeral0`", "Azure's ephemeral disk"),
        ("Jinja expression `ds.meta_data.", "a provider's own metadata"),
        ("needs Afterburn 5.5", "the oldest Flatcar's Afterburn"),
        ("`instanceId`", "no instance id from Afterburn"),
        ("error[missing-program]", "another family's programs"),
        ("error[too-large]", "the platform's limit on size"),
    ];
    let text = findings.to_string();
    let found = causes.iter().find(|(words, _)| text.contains(words));
    found.unwrap_or_else(|| panic!("{name}: {text}")).1
}

/// Renders each object in all its roles, on its provider's platform, and gives the outputs.
fn render_all<'o>(
    objects: impl Iterator<Item = &'o Object>,
    os: impl Fn(&Object) -> Os,
) -> Vec<(&'o Object, Vec<Vec<u8>>)> {
    let (mut done, mut refused) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for object in objects {
        let mut target = Target::for_os(os(object));
        target.platform = object.name.split('-').next().unwrap().parse::<Platform>().ok();
        let render = |&role| {
            let input = read_with(&object.text, options(role, "v1.34.0"))?;
            Ok(input.render(&target)?.value.into_bytes())
        };
        match object.roles.iter().map(render).collect::<Result<_, Findings>>() {
            Ok(outputs) => done.push((object, outputs)),
            Err(findings) => {
                refused.entry(cause(&object.name, &findings)).or_default().push(&object.name)
            }
        }
    }
    println!("{} render", done.len());
    refused
        .iter()
        .for_each(|(cause, names)| println!("{} refused for {cause}: {names:?}", names.len()));
    done
}

fn assert_accepted(engine: rig::Engine, rendered: &[(&Object, Vec<Vec<u8>>)]) {
    // cloud-init can judge a template only once it is filled in.
    let judged = |bytes: &Vec<u8>| match String::from_utf8_lossy(bytes)
        .strip_prefix("## template: jinja\n")
    {
        Some(template) => filled(template, &[("{{", "}}")]).into_bytes(),
        None => bytes.clone(),
    };
    let outputs: Vec<_> = rendered.iter().map(|(_, outputs)| judged(&outputs[0])).collect();
    for ((object, _), verdict) in rendered.iter().zip(rig::validate(engine, &outputs)) {
        assert_eq!(verdict, Ok(()), "{}", object.name);
    }
}

#[test]
#[ignore = "needs the rig and the corpus"]
fn real_objects_render_in_their_own_format_and_as_ignition() {
    let objects = objects();
    let own =
        render_all(objects.iter(), |it| if it.is_for_ignition { Os::FLATCAR } else { Os::UBUNTU });
    let converted = render_all(objects.iter().filter(|it| !it.is_for_ignition), |_| Os::FLATCAR);
    assert!(own.len() >= 175 && converted.len() >= 120);
    let (for_ignition, for_cloud_init): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|it| it.0.is_for_ignition);
    assert_accepted(rig::Engine::CloudInit, &for_cloud_init);
    assert_accepted(rig::Engine::Ignition, &for_ignition);
    assert_accepted(rig::Engine::Ignition, &converted);
}

#[test]
#[ignore = "needs the corpus"]
fn for_cloud_init_each_object_has_the_header_and_only_the_keys_that_its_spec_calls_for() {
    let calls_for = [
        ("users", &["users", "user"][..]),
        ("ntp", &["ntp"]),
        ("bootCommands", &["bootcmd"]),
        ("mounts", &["mounts"]),
        ("diskSetup", &["disk_setup", "fs_setup"]),
    ];
    let (objects, mut count, mut own_disks) = (objects(), 0, HashSet::new());
    for object in &objects {
        let whole = yaml(&object.text);
        let spec = spec_of(&whole);
        let called_for = calls_for.iter().filter(|(field, _)| !spec[field].is_null());
        let mut allowed: Vec<_> = called_for.flat_map(|(_, keys)| *keys).copied().collect();
        allowed.extend(["write_files", "runcmd"]);
        let platform = object.name.split('-').next().unwrap().parse::<Platform>().ok();
        for (role, os) in object.roles.iter().flat_map(|it| [(it, Some(Os::UBUNTU)), (it, None)]) {
            let mut target = Target::new(Engine::CloudInit);
            (target.os, target.platform) = (os, platform.clone());
            let Ok(input) = read_with(&object.text, options(*role, "v1.34.0")) else { continue };
            let Ok(rendered) = input.render(&target) else { continue };
            let mut keys = keys_of(rendered.value.as_bytes());
            // Our own script takes the place of cloud-init's modules for these disks.
            if !input.machine().filesystems.is_empty() {
                assert!(!spec["diskSetup"].is_null() || object.is_for_ignition);
                keys.retain(|key| key != "bootcmd");
                own_disks.insert(&object.name);
            }
            keys.retain(|key| !allowed.contains(&key.as_str()));
            assert_eq!(keys, [""; 0], "{}", object.name);
            count += 1;
        }
    }
    println!("{count} outputs; `bootcmd` sets up the disks of {own_disks:?}");
    assert!(count >= 500);
}

#[test]
#[ignore = "needs the corpus"]
fn every_object_of_a_whole_template_finds_its_cluster() {
    let mut count = 0;
    for file in corpus::files("kubeadm/templates-filled", ".yaml") {
        let text = corpus::text(&file);
        let all = documents(&text);
        let has_cluster = all.iter().any(|object| object["kind"] == "Cluster");
        for object in
            all.iter().filter(|it| it["kind"].as_str().is_some_and(|it| it.starts_with("Kubeadm")))
        {
            let kind = object["kind"].as_str().unwrap();
            let role = if kind.contains("Plane") { Role::ControlPlane } else { Role::Worker };
            let mut given = options(role, "v1.34.0");
            given.object = Some(format!("{kind}/{}", object["metadata"]["name"].as_str().unwrap()));
            given.kubernetes_version.take_if(|_| has_cluster);
            match read_with(&(text.clone() + &secrets_for(object)), given) {
                Ok(_) => count += 1,
                Err(findings) => println!("{file}: {}", cause(&file, &findings)),
            }
        }
    }
    println!("{count} objects are read");
    assert!(count >= 40);
}

/// kubeadm's file, with made-up values where the machine would fill some in.
fn filled_config(machine: &Machine) -> String {
    let is_config = |path: &str| path.starts_with("/run/kubeadm/") || path == "/etc/kubeadm.yml";
    let typed = machine.files.iter().find(|file| is_config(&file.path));
    let text = typed.map(|file| text_of(machine, &file.path)).or(jinja_file(machine)).unwrap();
    filled(text, &[("{{", "}}"), ("${", "}"), ("@@", "@@")])
}

fn filled(mut rest: &str, placeholders: &[(&str, &str)]) -> String {
    let mut text = String::new();
    while let Some((start, open, close)) =
        placeholders.iter().filter_map(|(open, close)| Some((rest.find(open)?, open, close))).min()
    {
        let (name, after) = rest[start + open.len()..].split_once(close).unwrap();
        text.extend([
            &rest[..start],
            if name.to_lowercase().contains("ipv4") { "192.0.2.10" } else { "node-1" },
        ]);
        rest = after;
    }
    text + rest
}

#[test]
#[ignore = "needs the corpus, root and kubeadm"]
fn the_real_kubeadm_accepts_its_configuration() {
    let kubeadm = std::env::var_os("FIRSTBOOT_KUBEADM").unwrap_or("kubeadm".into());
    let (file, mut seen, mut count) = (tempfile::NamedTempFile::new().unwrap(), HashSet::new(), 0);
    let mut objections = Vec::new();
    for object in objects() {
        for (&role, version) in
            object.roles.iter().flat_map(|role| [(role, "v1.34.0"), (role, "v1.30.0")])
        {
            let Ok(input) = read_with(&object.text, options(role, version)) else { continue };
            // It reads v1beta3, but sets up no version that old.
            let config =
                filled_config(input.machine()).replace("Version: v1.30.0", "Version: v1.34.0");
            // It looks for the kubeconfig, which only the node has.
            let config = config.replace("kubeConfigPath: /", "kubeConfigPath: /dev/null #");
            count += 1;
            if !seen.insert(config.clone()) {
                continue;
            }
            std::fs::write(&file, config).unwrap();
            let mut validate = Command::new("unshare");
            validate
                .arg("--net")
                .arg(&kubeadm)
                .args(["config", "validate", "--config"])
                .arg(file.path());
            let done = validate.output().unwrap();
            if !done.status.success() {
                let said = String::from_utf8_lossy(&done.stderr).into_owned();
                objections.push(format!("{} {role:?} {version}: {said}", object.name));
            }
        }
    }
    println!("{count} files, {} of them distinct", seen.len());
    assert_eq!(objections, Vec::<String>::new());
    assert!(count >= 500);
}

/// Whether an object has no disks, Secrets, extra Ignition or Jinja in the fields that `--role none` reads.
fn is_plain(manifest: &str) -> bool {
    let object = yaml(manifest);
    let spec = spec_of(&object);
    let text: String = ["files", "users", "ntp", "preKubeadmCommands", "postKubeadmCommands"]
        .map(|key| spec[key].to_string())
        .concat();
    ["diskSetup", "mounts", "ignition"].iter().all(|key| spec[key].is_null())
        && ["\"contentFrom\"", "\"passwdFrom\"", "{{"].iter().all(|word| !text.contains(word))
}

#[test]
#[ignore = "needs the rig and the corpus"]
fn without_kubeadm_every_plain_object_renders_both_ways_and_the_engines_accept_it() {
    let texts =
        corpus::files("kubeadm", ".yaml").into_iter().map(|name| (corpus::text(&name), name));
    let machine = |(text, name): (String, String)| {
        let input = read(&text).unwrap_or_else(|findings| panic!("{name}: {findings}"));
        (name, input.into_machine())
    };
    let machines: Vec<_> = texts.filter(|(text, _)| is_plain(text)).map(machine).collect();
    assert!(machines.len() >= 109);
    crate::assert_engines_accept(&machines);
}
