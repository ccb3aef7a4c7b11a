use bootstrap_convert::cloud_init::user_data::{Part, PartKind};
use bootstrap_convert::kops::{AdditionalUserData, user_data};
use bootstrap_convert::{Os, ReadOptions};

use super::cloud_config::mime;
use super::meaning::cloud_config;
use super::{convert_with, on_aws, places};
use crate::decode::from_ignition;

const NODEUP: &str = "#!/bin/bash\nset -o errexit\necho \"${#x[@]} {{ a }} 100%\"\n";

#[test]
fn the_call_gives_what_the_user_data_that_kops_wrote_gives() {
    let parts = [
        ("a.sh", "text/x-shellscript", "#!/bin/sh\ntrue"),
        ("b", "text/cloud-config", "runcmd: [b]"),
    ];
    let additional =
        parts.map(|(name, kind, content)| AdditionalUserData::new(name, kind, content));
    let others = parts.map(|(name, kind, content)| {
        Part::new(PartKind::from_mime_type(kind), content).named(name)
    });
    let written =
        mime([Part::new(PartKind::Script, NODEUP).named("nodeup.sh")].into_iter().chain(others));
    let target = on_aws(Os::FLATCAR);
    let called = user_data(Some(NODEUP), &additional, &target).unwrap().value;
    let converted = convert_with(&written, &ReadOptions::new(), &target).unwrap().value;
    assert_eq!(called.as_bytes(), converted.as_bytes());
}

#[test]
fn cloud_init_gets_the_bytes_that_kops_writes() {
    let target = on_aws(Os::UBUNTU);
    assert_eq!(user_data(Some(NODEUP), &[], &target).unwrap().value.as_bytes(), NODEUP.as_bytes());

    let extra = |content| [AdditionalUserData::new("a.yaml", "text/cloud-config", content)];
    let part = |name: &str, kind: &str, content: &str| {
        format!(
            "--MIMEBOUNDARY\r\nContent-Disposition: attachment; filename=\"{name}\"\r\nContent-Transfer-Encoding: 7bit\r\n\
             Content-Type: text/{kind}\r\nMime-Version: 1.0\r\n\r\n{content}\r\n"
        )
    };
    let expected = format!(
        "Content-Type: multipart/mixed; boundary=\"MIMEBOUNDARY\"\r\nMIME-Version: 1.0\r\n\r\n{}{}--MIMEBOUNDARY--\r\n",
        part("nodeup.sh", "x-shellscript", NODEUP),
        part("a.yaml", "cloud-config", "runcmd: [a] # b"),
    );
    let output = user_data(Some(NODEUP), &extra("runcmd: [a] # b"), &target).unwrap().value;
    assert_eq!(str::from_utf8(output.as_bytes()).unwrap(), expected);

    // cloud-init would damage this in a part that is not encoded.
    let output = user_data(Some(NODEUP), &extra("runcmd: [é]"), &target).unwrap().value;
    assert!(output.as_bytes().is_ascii());
    assert_eq!(cloud_config(output.as_bytes()).runcmd, ["é\n".into()]);
}

#[test]
fn the_script_arrives_unchanged_and_private() {
    let files =
        from_ignition(user_data(Some(NODEUP), &[], &on_aws(Os::FLATCAR)).unwrap().value.as_bytes());
    let script = &files["/var/lib/firstboot/commands/nodeup.sh.script"];
    assert_eq!((script.bytes.as_slice(), script.mode), (NODEUP.as_bytes(), 0o400));
}

#[test]
fn a_refusal_names_the_entry_and_the_line_in_it() {
    let additional = [
        AdditionalUserData::new("a", "text/upstart-job", "start on boot"),
        AdditionalUserData::new("b", "text/cloud-config", "timezone: UTC\npackages: [jq]\n"),
    ];
    let findings = user_data(Some(NODEUP), &additional, &on_aws(Os::FLATCAR)).unwrap_err();
    let errors = findings.into_iter().filter(|it| it.is_error()).collect();
    assert_eq!(
        places(&errors),
        ["0 unsupported additionalUserData.0", "2 unsupported additionalUserData.1.packages"]
    );
    user_data(None, &additional, &on_aws(Os::UBUNTU)).unwrap();
}
