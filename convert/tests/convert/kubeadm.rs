use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::{Engine, Findings, Input, ReadOptions, Target};

use crate::{KEY, machine, summary};

pub(crate) fn read(text: &str) -> Result<Input<'_>, Findings> {
    Input::read(text.as_bytes(), &ReadOptions::new().kubeadm(Options::new(Role::None)))
}

fn config(spec: &str) -> String {
    format!(
        "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nmetadata: {{name: a}}\nspec: {spec}\n"
    )
}

#[test]
fn every_kind_and_version_gives_the_same_machine() {
    let spec = "{files: [{path: /a}], joinConfiguration: {x: '{{ y }}'}, verbosity: 5, useExperimentalRetryJoin: true}";
    let kinds = [
        ("bootstrap", "KubeadmConfig", spec.to_string()),
        ("bootstrap", "KubeadmConfigTemplate", format!("{{template: {{spec: {spec}}}}}")),
        (
            "controlplane",
            "KubeadmControlPlane",
            format!("{{replicas: 3, kubeadmConfigSpec: {spec}}}"),
        ),
        (
            "controlplane",
            "KubeadmControlPlaneTemplate",
            format!("{{template: {{spec: {{kubeadmConfigSpec: {spec}}}}}}}"),
        ),
    ];
    for (group, kind, spec) in kinds {
        for version in ["v1alpha2", "v1alpha3", "v1alpha4", "v1beta1", "v1beta2"] {
            let text = format!(
                "apiVersion: {group}.cluster.x-k8s.io/{version}\nkind: {kind}\nspec: {spec}"
            );
            assert_eq!(*read(&text).unwrap().machine(), machine("files: [{path: /a}]"), "{text}");
        }
    }
}

#[test]
fn fields_keep_the_meaning_that_cluster_api_gives_them() {
    let table = [
        (r#"{files: [{path: //a/./b, owner: root, permissions: "644", content: "a\n\n", append: true}]}"#.into(),
         r#"files: [{path: /a/b, owner: root, mode: "0644", content: "a\n", append: true}]"#.into()),
        ("{files: [{path: /a, encoding: base64, content: e3sgYSB9fQ==, owner: ''}]}".into(),
         "files: [{path: /a, content: '{{ a }}'}]".into()),
        (format!("{{users: [{{name: a, groups: 'b,c, d', passwd: $6$x, sudo: 'ALL=(ALL) NOPASSWD: ALL', sshAuthorizedKeys: [{KEY}]}}]}}"),
         format!("defaultUser: {{keep: false}}\nusers: [{{name: a, groups: [b, c, d], passwordHash: $6$x, lockPassword: true, \
                  sudo: ['ALL=(ALL) NOPASSWD: ALL'], sshAuthorizedKeys: [{KEY}]}}]")),
        ("{format: ignition, users: [{name: a, passwd: $6$x, homeDir: /srv/a/, shell: /bin/sh, primaryGroup: b, gecos: c}]}".into(),
         "users: [{name: a, passwordHash: $6$x, homeDir: /srv/a, shell: /bin/sh, primaryGroup: b, gecos: c}]".into()),
        ("{ntp: {servers: [a]}}".into(), "ntp: {servers: [a]}".into()),
        ("{ntp: {enabled: false, servers: [a]}}".into(), String::new()),
        ("{postKubeadmCommands: [b], preKubeadmCommands: ['a ${#x}']}".into(),
         r#"commands: [{name: kubeadm, script: "a ${#x}\nb\n", interpreter: /bin/sh, onFailure: continue, after: [multi-user.target]}]"#.into()),
        ("{format: ignition, preKubeadmCommands: ['{{ a }}']}".into(),
         r#"commands: [{name: kubeadm, script: "{{ a }}\n", interpreter: /bin/bash}]"#.into()),
        ("{files: null, mounts: [], diskSetup: {}}".into(), String::new()),
    ];
    for (spec, expected) in table as [(String, String); 9] {
        assert_eq!(*read(&config(&spec)).unwrap().machine(), machine(&expected), "{spec}");
    }
}

#[test]
fn all_that_is_refused_comes_in_one_run_with_its_line() {
    let spec = "
  bootCommands: [a]
  mounts: [[a, /b]]
  diskSetup: {partitions: [{device: /dev/a}]}
  ignition: {containerLinuxConfig: {additionalConfig: a}}
  preKubeadmCommand: []
  postKubeadmCommands: [a, 'echo {{ ds.meta_data.hostname }}']
  files:
    - path: C:/a
    - {path: /a, permissions: 0644}
    - {path: /a, contentFrom: {secret: {}}}
  users:
    - {name: a, passwdFrom: {}, sshAuthorizedKeys: [not a key]}";
    let findings = read(&config(spec)).unwrap_err();
    let expected = [
        "5 unsupported spec.bootCommands",
        "6 unsupported spec.mounts",
        "7 unsupported spec.diskSetup",
        "8 unsupported spec.ignition.containerLinuxConfig.additionalConfig",
        "9 unknown-key spec.preKubeadmCommand",
        "10 unsupported spec.postKubeadmCommands.1",
        "12 invalid-value spec.files.0.path",
        "13 wrong-type spec.files.1.permissions",
        "14 duplicate spec.files.2.path",
        "14 unsupported spec.files.2.contentFrom",
        "16 unsupported spec.users.0.passwdFrom",
        "16 invalid-value spec.users.0.sshAuthorizedKeys.0",
    ];
    let lines = findings.iter().map(|finding| finding.position.unwrap().line);
    assert_eq!(
        lines
            .zip(summary(&findings))
            .map(|(line, rest)| format!("{line} {rest}"))
            .collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn a_refusal_by_the_target_points_into_the_manifest() {
    let text = config("\n  users:\n    - name: a\n      groups: wheel");
    let findings = read(&text).unwrap().render(&Target::new(Engine::Ignition)).unwrap_err();
    assert_eq!(
        summary(&findings),
        ["default-user-stays spec.users", "needs-os spec.users.0.groups"]
    );
    assert_eq!(findings[1].position.unwrap().line, 7);
}

#[test]
fn a_configuration_at_the_wrong_level_is_not_taken_for_an_empty_one() {
    let text = config("{files: [{path: /a}]}").replace("KubeadmConfig", "KubeadmConfigTemplate");
    assert_eq!(summary(&read(&text).unwrap_err()), ["unknown-key spec.files"]);
}

#[test]
fn one_of_several_objects_has_to_be_chosen() {
    let text = format!(
        "{}---\napiVersion: v1\nkind: Secret\n---\n{}",
        config("{}"),
        config("{ntp: {servers: [b]}}").replace("name: a", "name: b")
    );
    assert!(
        read(&text).unwrap_err().to_string().ends_with("one of KubeadmConfig/a, KubeadmConfig/b")
    );
    let mut options = Options::new(Role::None);
    options.object = Some("b".into());
    let chosen = Input::read(text.as_bytes(), &ReadOptions::new().kubeadm(options)).unwrap();
    assert_eq!(*chosen.machine(), machine("ntp: {servers: [b]}"));
}
