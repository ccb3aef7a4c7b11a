use crate::firstboot;

fn report(arguments: &[&str], stdin: &str) -> String {
    let done = firstboot(&[&["inspect"], arguments].concat(), stdin);
    assert_eq!(done.status, 0, "{done:?}");
    done.stdout
}

#[test]
fn layers() {
    let layer = "\
firstboot: v1
hostname: node-1
disks: [{device: /dev/vdb, partitions: [{label: data, size: {mib: 512}}]}]
filesystems: [{device: PARTLABEL=data, format: xfs}]
mounts: [{device: PARTLABEL=data, path: /srv, options: [noatime]}]
groups: [{name: web, gid: 900}]
directories: [{path: /srv/web, mode: '0750', owner: web}]
files:
  - {path: /etc/hosts, append: true, content: \"10.0.0.1 db\\n\"}
  - {path: /opt/tool, mode: '0755', source: {url: 'https://example.net/tool?key=1', headers: {X-Key: a}}}
links: [{path: /srv/current, target: web}]
packages: {install: [{name: jq}]}
commands: [{name: report, run: everyBoot, user: web, environment: {KEY: a}, script: report}]
";
    insta::assert_snapshot!(report(&["examples/web.yaml", "-"], layer));
}

#[test]
fn content_and_secrets_are_shown_when_asked_for() {
    let texts = ["| User=web\n", "| grep Hello index.html\n", "| GREETING=Hello\n"];
    let table: [(&[&str], _); 4] = [
        (&[], [false, false, false]),
        (&["--show-content"], [true, true, false]),
        (&["--show-secrets"], [true, true, true]),
        (&["--show-content", "--show-secrets"], [true, true, true]),
    ];
    for (options, expected) in table {
        let shown = report(&[options, &["examples/web.yaml"]].concat(), "");
        assert_eq!(texts.map(|text| shown.contains(text)), expected, "{shown}");
    }
}

#[test]
fn multipart_user_data() {
    let input = "convert/tests/convert/boot/machines/imported.mime";
    insta::assert_snapshot!(report(&["--platform", "aws", input], ""));
}

#[test]
fn what_only_ignition_has() {
    let butane = "\
variant: fcos
version: 1.5.0
storage:
  raid: [{name: md0, level: raid1, devices: [/dev/vdb, /dev/vdc]}]
  luks: [{name: data, device: /dev/md/md0, key_file: {inline: key}}]
  filesystems: [{device: /dev/mapper/data, format: xfs, path: /var/data, with_mount_unit: true}]
";
    insta::assert_snapshot!(report(&["-"], butane));
}

#[test]
fn a_platform_alone_needs_an_input_that_an_engine_reads() {
    for command in ["inspect", "validate"] {
        let done = firstboot(&[command, "--platform", "aws", "examples/web.yaml"], "");
        assert!(done.status == 2 && done.stderr.contains("--os"), "{done:?}");
    }
}

#[test]
fn an_input_that_cannot_be_read_exits_1() {
    let done = firstboot(&["inspect", "-"], "firstboot: v1\nfile: []");
    assert!(
        done.status == 1 && done.stdout.is_empty() && done.stderr.contains("unknown-key"),
        "{done:?}"
    );
}
