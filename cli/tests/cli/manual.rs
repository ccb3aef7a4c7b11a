//! The examples in the manual work.

use std::fs;

use testkit::repository;

use crate::firstboot;

/// Every block of code in this language, from the READMEs and all pages.
pub(crate) fn blocks(language: &str) -> Vec<String> {
    let pages = fs::read_dir(repository("docs")).unwrap().map(|page| page.unwrap().path());
    let pages = pages.filter(|page| page.is_file());
    let pages = pages.chain(["README.md", "cli/README.md"].map(repository)).map(fs::read_to_string);
    let text = pages.collect::<Result<String, _>>().unwrap();
    let fence = format!("```{language}\n");
    text.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

#[test]
fn each_yaml_example_is_read() {
    let earlier = "firstboot: v1
users: [{name: ops, groups: [docker]}]
files: [{path: /etc/motd, content: Welcome}]
commands: [{name: report, script: report}]";
    let manifest = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: a}
spec: {template: {spec: {}}}";
    // What an example needs before it, its arguments, and a line of the result.
    let cases = [
        ("$schema=", "firstboot: v1", "-", "hostname: web-1"),
        ("@ZONE@", "firstboot: v1", "-", "zone = @ZONE@"),
        ("\nreplace:", earlier, "-", "content: Test node"),
        (
            "exporters:",
            "firstboot: v1",
            "- --var monitoring=true --var exporters={a:\t1}",
            "PORT=1",
        ),
        ("target.", "firstboot: v1", "- --os flatcar", "path: /opt/bin/hello"),
        (
            "op: add",
            manifest,
            "--role none --patch - --var KUBERNETES_VERSION=v1",
            "install-build v1",
        ),
    ];
    let image = fs::read_to_string(repository("examples/targets/my-image.yaml")).unwrap();
    // The custom resource is read where its type is, and the description of a system by `targets`.
    let is_read_elsewhere =
        |block: &str| block.contains("kind: NodeConfig") || image.ends_with(block);
    for block in blocks("yaml").iter().filter(|block| !is_read_elsewhere(block)) {
        let case = cases.iter().find(|(mark, ..)| block.contains(mark));
        let (_, before, arguments, expected) = case.unwrap_or(&("", "firstboot: v1", "-", ""));
        let first = tempfile::NamedTempFile::new().unwrap();
        fs::write(&first, before).unwrap();
        let command = ["render", "--to", "model", first.path().to_str().unwrap()];
        let done =
            firstboot(&command.into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(), block);
        assert!(done.status == 0 && done.stdout.contains(expected), "{block}{done:?}");
    }
}

#[test]
fn each_page_with_rust_is_a_doctest() {
    let hosts = ["tests/testkit/src/lib.rs", "tests/embedding/src/lib.rs"];
    let hosts = hosts.map(|host| fs::read_to_string(repository(host)).unwrap()).concat();
    for page in fs::read_dir(repository("docs"))
        .unwrap()
        .map(Result::unwrap)
        .filter(|it| it.path().is_file())
    {
        let name = page.file_name().into_string().unwrap();
        let has_rust = fs::read_to_string(page.path()).unwrap().contains("```rust");
        assert!(
            !has_rust || hosts.contains(&format!("docs/{name}")),
            "add {name} to testkit's `Manual`"
        );
    }
}
