use bootstrap_model::{Content, Machine};

const EVERYTHING: &str = r#"firstboot: v1
hostname: node.example.net
timezone: Europe/Paris
caCertificates:
  - |
    -----BEGIN CERTIFICATE-----
    MIIB
    -----END CERTIFICATE-----
sshPasswordLogin: false
kernelArguments:
  present:
    - nosmt
  absent:
    - quiet
disks:
  - device: /dev/vdb
    wipe: true
    early: true
    partitions:
      - number: 1
        label: data
        startMiB: 8
        size:
          mib: 100
        type: "83"
        guid: A19D880F-05FC-4D3B-A006-743F0F84911E
        resize: true
  - device: /dev/vdc
    table: mbr
    partitions:
      - size:
          percent: 50
filesystems:
  - device: /dev/vdb1
    format: ext4
    label: data
    uuid: a19d880f-05fc-4d3b-a006-743f0f84911e
    wipe: true
    early: true
    options:
      - discard
mounts:
  - device: LABEL=data
    path: /var/data
    type: ext4
    options:
      - password=SECRET
swap:
  - device: /var/swap
    sizeMiB: 64
    options:
      - pri=1
groups:
  - name: ops
    gid: 2000
    system: true
  - name: docker
    existing: true
users:
  - name: app
    gecos: The app
    uid: 900
    homeDir: /srv/app
    createHome: true
    shell: /bin/sh
    primaryGroup: ops
    groups:
      - adm
    passwordHash: $6$SECRET
    lockPassword: false
    inactive: true
    system: true
    sudo:
      - ALL=(ALL) ALL
    sshAuthorizedKeys:
      - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb
  - name: games
    absent: true
defaultUser:
  keep: true
  sshAuthorizedKeys:
    - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb
directories:
  - path: /srv
    mode: "2775"
    owner: ":ops"
files:
  - path: /a
    mode: "0000"
    owner: "900:ops"
    append: true
    metadata:
      CRE: zone
    content: |
      SECRET
  - path: /b
    encoding: base64
    content: /wA=
  - path: /d
    source:
      url: https://example.net/SECRET
      hash: sha256-e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
      gzip: true
      headers:
        Authorization: SECRET
links:
  - path: /c
    target: /a
    hard: true
packages:
  update: true
  upgrade: false
  install:
    - name: jq
      version: "1.7"
ntp:
  enabled: true
  servers:
    - time.example.net
units:
  - name: a.service
    enabled: false
    masked: false
    contents: SECRET
    metadata:
      CRE: providerId
    dropins:
      - name: a.conf
        contents: SECRET
        metadata:
          CRE: privateIpv4
commands:
  - name: a
    run: everyBoot
    onFailure: continue
    after:
      - a.service
    unit: register.service
    user: app
    environment:
      TOKEN: SECRET
    interpreter: bash
    metadata:
      CRE: shortHostname
    script: SECRET
native:
  ignitionSpec: "3.4.0"
  ignition:
    storage:
      luks:
        - name: SECRET
          discard: true
  cloudConfig:
    chef:
      SECRET: 1.5
  jinjaConfig:
    final_message: SECRET
  parts:
    - type: text/cloud-boothook
      name: early
      headers:
        Launch-Index: SECRET
      encoding: base64
      content: SECRET
"#;

fn read(text: &str) -> Machine {
    Machine::from_yaml(text).unwrap().value
}

#[test]
fn every_field_is_written_as_it_was_read() {
    assert_eq!(read(EVERYTHING).to_yaml(), EVERYTHING);
    assert_eq!(read(&Machine::new().to_yaml()), Machine::new());
}

#[test]
fn the_types_go_through_other_serde_formats() {
    let machine = read(EVERYTHING);
    assert_eq!(
        serde_json::from_str::<Machine>(&serde_json::to_string(&machine).unwrap()).unwrap(),
        machine
    );
    assert_eq!(
        serde_yaml::from_str::<Machine>(&serde_yaml::to_string(&machine).unwrap()).unwrap(),
        machine
    );
}

#[test]
fn debug_shows_no_secret() {
    assert!(!format!("{:?}", read(EVERYTHING)).contains("SECRET"));
}

#[test]
fn content_comes_in_every_encoding() {
    let gzip = "H4sIAAAAAAAAA8vI5AIAenpv7QMAAAA=";
    let spellings = [
        r#"content: "hi\n""#.into(),
        "content: !!binary aGkK".into(),
        "encoding: base64, content: \"aG\\n kK\"".into(),
        format!("encoding: gzip, content: !!binary {gzip}"),
        format!("encoding: gzip+base64, content: {gzip}"),
    ];
    for spelling in spellings {
        let machine = read(&format!("firstboot: v1\nfiles: [{{path: /a, {spelling}}}]"));
        assert_eq!(&*machine.files[0].content.bytes(100).unwrap(), b"hi\n", "{spelling}");
        assert_eq!(read(&machine.to_yaml()), machine);
    }
}

#[test]
fn bare_scalars_mean_what_was_typed() {
    let text =
        "firstboot: v1\nfiles: [{path: /a, mode: 0644, owner: 1000, append: yes, content: 1.10}]";
    let file = &read(text).files[0];
    assert_eq!(
        (file.mode.unwrap().bits(), file.append, &file.content),
        (0o644, true, &Content::from("1.10"))
    );
    assert_eq!(file.owner.as_ref().unwrap().to_string(), "1000");
}

#[test]
fn mistakes_of_every_kind_come_in_one_run() {
    let text = "\
firstboot: v1
files:
  - path: etc/a
  - {path: /b, mode: 644}
  - {path: /c, encoding: base64, content: SECRET!}
  - {path: /b, contents: x}
commands:
  - {name: a, run: always, script: x}
";
    let expected = r#"3:11: error[invalid-value]: files.0.path: expected a path that starts with `/`
4:22: error[invalid-value]: files.1.mode: a bare number could be octal or decimal; write the mode in octal and in quotes: "0644"
5:5: error[invalid-value]: files.2: `content` is not valid base64
6:12: error[duplicate]: files.3.path: `/b` is also the path of a file; give each path one entry
6:16: error[unknown-key]: files.3.contents: unknown key; did you mean `content`?
8:20: error[invalid-value]: commands.0.run: expected `once` or `everyBoot`"#;
    assert_eq!(Machine::from_yaml(text).unwrap_err().to_string(), expected);
}

#[test]
fn only_a_known_version_is_read() {
    for text in ["", "files: []", "firstboot: v2", "firstboot: 1"] {
        assert_eq!(Machine::from_yaml(text).unwrap_err()[0].code, "unknown-version", "{text}");
    }
}

#[test]
fn two_spellings_of_one_key_lose_no_value() {
    let text =
        "firstboot: v1\ncommands: [{name: a, script: b, environment: {true: one, 'true': two}}]";
    assert_eq!(Machine::from_yaml(text).unwrap_err()[0].code, "duplicate-key");
}

#[test]
fn no_reader_gives_a_key_that_cannot_be_written() {
    let read = serde_yaml::from_str::<Machine>("native: {cloudConfig: {a: {[b]: c}}}");
    assert!(read.unwrap_err().to_string().contains("cannot be a key"));
}
