use bootstrap_convert::document::yaml::Dialect;
use bootstrap_convert::document::{Document, UnknownKeys};
use serde_json::Value;
use testkit::corpus;

/// Whether an object has no disks, Secrets, extra Ignition or Jinja in the fields that `--role none` reads.
fn is_plain(manifest: &str) -> bool {
    let document = Document::yaml(manifest, Dialect::CloudInit).unwrap();
    let object: Value = document.read(UnknownKeys::Refuse).finish().unwrap().value;
    let spec = ["template", "spec", "kubeadmConfigSpec"]
        .iter()
        .fold(&object["spec"], |at, key| at.get(key).unwrap_or(at));
    let text: String = ["files", "users", "ntp", "preKubeadmCommands", "postKubeadmCommands"]
        .map(|key| spec[key].to_string())
        .concat();
    ["diskSetup", "mounts", "ignition"].iter().all(|key| spec[key].is_null())
        && ["\"contentFrom\"", "\"passwdFrom\"", "{{"].iter().all(|word| !text.contains(word))
}

#[test]
#[ignore = "needs the rig and the corpus"]
fn every_plain_object_renders_both_ways_and_the_engines_accept_it() {
    let (mut machines, mut valid) = (Vec::new(), 0);
    for record in corpus::records("kubeadm/index.jsonl") {
        let name = record["file"].as_str().unwrap();
        let text = corpus::text(&format!("kubeadm/{name}"));
        match crate::kubeadm::read(&text) {
            Ok(input) => machines.push((name.to_string(), input.into_machine())),
            Err(findings) => assert!(!is_plain(&text), "{name}: {findings}"),
        }
        valid += usize::from(is_plain(&text) && record["crd_errors"] == serde_json::json!([]));
    }
    println!("{} objects render; {valid} are plain and valid", machines.len());
    assert!(valid >= 109);
    crate::assert_engines_accept(&machines);
}
