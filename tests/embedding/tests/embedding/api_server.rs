//! The judgement of a real `kube-apiserver`.

use std::io::Write;
use std::process::{Command, Stdio};

use bootstrap_convert::{Engine, Os, Platform};
use kube::CustomResourceExt;
use serde_json::{Value, json};
use testkit::repository;

use crate::target::rebased;
use crate::{MACHINE_SCHEMA, NodeConfig, NodeConfigSpec, ROOT_SCHEMA, with_every_field};

const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const OBJECTS: &str = "/apis/example.com/v1/namespaces/default/nodeconfigs";

/// Starts a server, and gives its answers. A request with a body is a POST.
fn ask<const N: usize>(requests: [(&str, Option<&Value>); N]) -> [Value; N] {
    let mut server = Command::new(repository("tests/embedding/ask-api-server"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = requests
        .map(|(path, body)| format!("{path} {}\n", body.map(Value::to_string).unwrap_or_default()));
    server.stdin.take().unwrap().write_all(lines.concat().as_bytes()).unwrap();
    let done = server.wait_with_output().unwrap();
    assert!(done.status.success());
    let answers = serde_json::Deserializer::from_slice(&done.stdout).into_iter();
    answers.map(Result::unwrap).collect::<Vec<Value>>().try_into().unwrap()
}

#[test]
#[ignore = "slow: needs kube-apiserver and etcd"]
fn slow_a_real_server_takes_the_definition_and_gives_the_object_back_whole() {
    let definition = json!(NodeConfig::crd());
    let mut untyped = definition.clone();
    let hostname = format!("{ROOT_SCHEMA}{MACHINE_SCHEMA}/properties/hostname");
    *untyped.pointer_mut(&hostname).unwrap() = json!({});
    let spec = NodeConfigSpec {
        machine: with_every_field(),
        os: rebased(&Os::FLATCAR.facts_as_yaml().unwrap(), "ubuntu"),
        platform: Some(rebased(&Platform::PROXMOX.facts_as_yaml().unwrap(), "aws")),
        engine: Some(Engine::Ignition),
    };
    let object = json!(NodeConfig::new("all", spec));
    let mut bare_mode = object.clone();
    bare_mode["spec"]["machine"]["files"][0]["mode"] = 0o644.into();

    let [version, refused_definition, accepted, refused_object, _, stored] = ask([
        ("/version", None),
        (DEFINITIONS, Some(&untyped)),
        (DEFINITIONS, Some(&definition)),
        (OBJECTS, Some(&bare_mode)),
        (OBJECTS, Some(&object)),
        (&format!("{OBJECTS}/all"), None),
    ]);
    println!("kube-apiserver {}", version["gitVersion"]);
    for (refusal, field) in [(refused_definition, "[hostname].type"), (refused_object, ".mode")] {
        assert_eq!(refusal["reason"], "Invalid", "{refusal}");
        assert!(refusal["message"].as_str().unwrap().contains(field), "{refusal}");
    }
    assert_eq!(accepted["kind"], "CustomResourceDefinition", "{accepted}");
    assert_eq!(stored["spec"], object["spec"], "{stored}");
    let spec: NodeConfigSpec = serde_json::from_value(stored["spec"].clone()).unwrap();
    assert_eq!(json!(spec), object["spec"]);
}
