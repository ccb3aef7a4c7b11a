//! What a new user tries.

use std::fs;

use crate::firstboot;

#[test]
fn the_output_does_not_replace_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let (input, respelt) = (folder.path().join("node.yaml"), folder.path().join("./node.yaml"));
    fs::write(&input, "firstboot: v1").unwrap();
    let [input, output] = [&input, &respelt].map(|path| path.to_str().unwrap());
    let done = firstboot(&["render", "--os", "ubuntu", input, "-o", output], "");
    assert!(done.status == 2 && done.stderr.contains("would replace"), "{done:?}");
    assert_eq!(fs::read_to_string(input).unwrap(), "firstboot: v1");
}

#[test]
fn the_names_of_other_tools_are_understood() {
    let output = |line: &str| {
        let arguments: Vec<_> = line.split(' ').chain(["examples/kubelet.yaml"]).collect();
        let done = firstboot(&arguments, "");
        assert_eq!(done.status, 0, "{done:?}");
        done.stdout
    };
    assert_eq!(
        output("convert --os fcos --platform EC2"),
        output("render --os fedora-coreos --platform aws")
    );
    assert_eq!(
        output("render --to cloud-init --os Ubuntu --platform ec2"),
        output("render --os ubuntu --platform aws")
    );
}

#[test]
fn a_mistaken_input_is_told_the_remedy() {
    let table = [
        ("I2Nsb3VkLWNvbmZpZwp0aW1lem9uZTogVVRDCg==\n", "base64"),
        ("Content-Type: multipart/mixed; boundary=b\n\n--b\n\n#!/bin/sh\n--b--\n", "MIME-Version"),
        ("firstboot: v1\nruncmd: [a]", "`commands`"),
    ];
    for (input, remedy) in table {
        for command in ["validate", "inspect"] {
            let done = firstboot(&[command, "-"], input);
            assert!(done.status == 1 && done.stderr.contains(remedy), "{done:?}");
        }
    }
}
