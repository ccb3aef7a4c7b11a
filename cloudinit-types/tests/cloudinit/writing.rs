use cloudinit_types::{
    CloudConfig, Command, Group, Jinja, Ntp, Permissions, User, UserEntry, WriteFile, jinja,
};

fn with_command(command: &str) -> CloudConfig {
    let mut config = CloudConfig::default();
    config.runcmd.push(command.into());
    config
}

#[test]
fn a_config_is_written_as_a_person_would() {
    let mut user = User::new("ops");
    user.sudo.push("ALL=(ALL) NOPASSWD:ALL".into());
    let mut file = WriteFile::text("/etc/motd", "one\ntwo\n");
    file.permissions = Some(Permissions::new(0o640).unwrap());
    let mut ntp = Ntp::default();
    ntp.servers.push("time.example.com".into());
    let mut config = with_command("echo a: b");
    config.bootcmd.push(Command::args(["sleep", "5"]));
    config.groups.push(Group::new("admins"));
    config.users = Some(vec![UserEntry::Default, user.into()]);
    config.write_files = vec![file, WriteFile::binary("/blob", &[0, 255])];
    config.ntp = Some(ntp.into());
    let expected = r#"#cloud-config
write_files:
  - path: /etc/motd
    permissions: "0640"
    content: |
      one
      two
  - path: /blob
    encoding: base64
    content: AP8=
bootcmd:
  - - sleep
    - "5"
groups:
  - admins
users:
  - default
  - name: ops
    sudo:
      - ALL=(ALL) NOPASSWD:ALL
ntp:
  servers:
    - time.example.com
runcmd:
  - "echo a: b"
"#;
    assert_eq!(config.to_yaml().unwrap(), expected);
    assert_eq!(serde_yaml::from_str::<CloudConfig>(expected).unwrap(), config);
}

#[test]
fn the_mime_mark_is_hidden_only_where_it_would_mislead() {
    let early = with_command("echo MIME-Version:1").to_yaml().unwrap();
    assert_eq!(early, "#cloud-config\nruncmd:\n  - \"echo \\x4dIME-Version:1\"\n");
    let late = with_command(&format!("echo {} MIME-Version:1", "x".repeat(4096)));
    assert!(late.to_yaml().unwrap().ends_with(" MIME-Version:1\n"));
}

#[test]
fn jinja_sees_tags_only_when_they_are_live() {
    let body = |command: &str, jinja| {
        let text = with_command(command).to_yaml_with(jinja).unwrap();
        text.strip_prefix("## template: jinja\n#cloud-config\nruncmd:\n  - ").unwrap().to_owned()
    };
    assert_eq!(body("echo {{ a }}", Jinja::Inert), "\"echo \\x7b{ a }}\"\n");
    assert_eq!(body("{{ a[\"b\"] }}", Jinja::Live), "|-\n    {{ a[\"b\"] }}\n");
    assert_eq!(body("\"\r{{ a[\"}}\"] }}", Jinja::Live), "\"\\\"\\r{{ a[\"}}\"] }}\"\n");
    assert_eq!(jinja::escape("{{ a }} {"), "{{ '{' }}{ a }} {{ '{' }}");
}
