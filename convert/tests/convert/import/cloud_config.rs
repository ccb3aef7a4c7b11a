use bootstrap_convert::cloud_init::user_data::{Part, PartKind, UserData};
use bootstrap_convert::document::gzip;
use bootstrap_convert::{Input, Os, ReadOptions, Source, Target};

use super::meaning::{cloud_config, lost_keys, of_ignition};
use super::receipt::without_receipt;
use super::{convert, convert_with, on_aws, places, read, refusals};
use crate::{KEY, machine};

fn config(body: &str) -> String {
    format!("#cloud-config\n{body}")
}

pub(super) fn mime(parts: impl IntoIterator<Item = Part>) -> String {
    let mut user_data = UserData::new(parts);
    user_data.multipart = true;
    String::from_utf8(user_data.to_bytes().unwrap()).unwrap()
}

#[test]
fn keys_mean_in_the_model_what_they_mean_to_cloud_init() {
    let continuing = "onFailure: continue, after: [multi-user.target], plain: true";
    for (body, model) in [
        ("runcmd: [cd /, [echo, \"it's\", 1], ~]", format!("commands: [{{name: runcmd, {continuing}, script: \"cd /\\n'echo' 'it'\\\\''s' '1'\\n\"}}]")),
        ("runcmd: ['#!/bin/bash']", format!("commands: [{{name: runcmd, {continuing}, interpreter: sh, script: \"#!/bin/bash\\n\"}}]")),
        (
            "write_files: [{path: /a, content: '3', append: true, defer: true}, {path: //a, content: '0'}, \
             {path: a, content: '1', permissions: '0600'}, {path: /a, content: Mg==, encoding: b64, append: true}]",
            "files: [{path: /a, content: '123', method: deferred}]".into(),
        ),
        ("write_files: [{path: /a, content: x, append: true}]", "files: [{path: /a, content: x, append: true, mode: '0644', owner: 'root:root', method: plain}]".into()),
        (
            "write_files: [{path: /home/a/.config/b/c, owner: 'a:a', defer: true}]",
            "files: [{path: /home/a/.config/b/c, owner: 'a:a', method: deferred}]".into(),
        ),
        (
            "groups: [ops]\nusers: [default, 'a,b', {name: c, passwd: $6$x, groups: 'ops, new'}, {name: d, hashed_passwd: $6$y, lock_passwd: false}]",
            "groups: [{name: ops, plain: true}]\nusers: [{name: a, lockPassword: true, plain: true}, {name: b, lockPassword: true, plain: true}, \
             {name: c, passwordHash: $6$x, lockPassword: true, groups: [ops, new], plain: true}, {name: d, passwordHash: $6$y, plain: true}]".into(),
        ),
        (
            "users: [default, {name: a, passwd: $6$x, lock_passwd: false, ssh-import-id: [b]}]",
            "users: [{name: a, plain: true, cloudConfig: {passwd: $6$x, ssh_import_id: [b]}}]".into(),
        ),
        ("users: []", "defaultUser: {keep: false}".into()),
        (&format!("ssh_authorized_keys: [{KEY}]"), format!("defaultUser: {{sshAuthorizedKeys: [{KEY}]}}")),
        ("hostname: a\ntimezone: UTC\nssh_pwauth: no", "hostname: a\ntimezone: UTC\nsshPasswordLogin: false".into()),
        ("fqdn: a.example\nprefer_fqdn_over_hostname: true", "hostname: a.example".into()),
        ("ntp: {servers: [a.example]}", "ntp: {servers: [a.example]}".into()),
        ("apt_update: true\npackages: [jq, [git, '1:2']]", "packages: {update: true, install: [{name: jq}, {name: git, version: '1:2'}]}".into()),
    ] {
        assert_eq!(read(&config(body)).to_yaml(), machine(&model).to_yaml(), "{body}");
    }
}

#[test]
fn what_the_model_would_change_returns_to_cloud_init_as_it_was() {
    for body in [
        "bootcmd: [echo a, [echo, b]]",
        "ntp: {enabled: false}",
        "hostname: a.example",
        "users: [default, {name: a, ssh_import_id: ['gh:a']}, b]\ngroups: [{adm: [root]}]",
        "users: [default, {name: root, shell: /bin/zsh}]",
        "write_files: [{path: /etc/resolv.conf, content: x, append: true}]",
        "write_files: [{path: /etc/nginx/nginx.conf, defer: true, content: a}]\npackages: [nginx]",
        "write_files: [{path: /srv/a/b, owner: www-data, content: a}]",
        "mounts: [[ephemeral0, /a]]\nsnap: {commands: {10: a, 9: b}}\nunknown: [1.5, {a: ~}]",
    ] {
        let output = convert(&config(body), Os::UBUNTU).unwrap().value;
        assert_eq!(
            cloud_config(output.as_bytes()),
            cloud_config(config(body).as_bytes()),
            "{body}"
        );
    }
}

#[test]
fn those_settings_are_carried_over_to_ignition() {
    for (body, model) in [
        ("ntp: {enabled: false}\npackage_update: false\nmanage_etc_hosts: false\nruncmd: []", ""),
        ("hostname: a.example", "hostname: a"),
        (
            "users: [default, {name: root, shell: /bin/zsh}]",
            "users: [{name: root, lockPassword: true}]",
        ),
        ("ntp: {pools: [a.example]}", "ntp: {servers: [a.example]}"),
        ("swap: {size: 1.5G, filename: /var/swap}", "swap: [{device: /var/swap, sizeMiB: 1536}]"),
        (
            "write_files: [{path: /srv/b.conf, owner: adm}]",
            "files: [{path: /srv/b.conf, owner: adm}]",
        ),
        (
            "users: [default, {name: a, passwd: $6$x, lock_passwd: false, no_log_init: true}]",
            "users: [{name: a, passwordHash: $6$x}]",
        ),
        (
            "write_files: [{path: /a.sh, source: {uri: 'https://a.example/a'}}]",
            "files: [{path: /a.sh, source: {url: 'https://a.example/a'}}]",
        ),
        (
            "runcmd: [b]\nbootcmd: [a]",
            "commands: [{name: bootcmd, run: everyBoot, onFailure: continue, script: \"a\\n\"}, \
             {name: runcmd, onFailure: continue, after: [multi-user.target], script: \"b\\n\"}]",
        ),
    ] {
        let expected = convert(&format!("firstboot: v1\n{model}"), Os::FLATCAR).unwrap().value;
        let found = convert(&config(body), Os::FLATCAR).unwrap().value;
        assert_eq!(without_receipt(&found), without_receipt(&expected), "{body}");
    }
}

#[test]
fn all_that_ignition_cannot_do_is_refused_in_one_run() {
    let body = "apt_update: true\npackages: [jq]\nsnap: {commands: [a]}\nusers:\n- name: a\n  ssh-import-id: [b]\n  doas: [c]\n\
        write_files:\n- path: /a\n- path: /usr/a\n- path: /var/lib/cloud/scripts/per-boot/a\nbootcmd:\n- a\n- cloud-init-per once a b\n";
    let expected = [
        "2 unsupported apt_update",
        "3 unsupported packages",
        "4 unsupported snap",
        "7 unsupported users.0.ssh-import-id",
        "8 unsupported users.0.doas",
        "11 read-only write_files.1.path",
        "12 unsupported write_files.2",
        "15 unsupported bootcmd.1",
    ];
    assert_eq!(refusals(&config(body), Os::FLATCAR), expected);
    let skip = |options: ReadOptions, place: &&str| {
        options.skip(place.rsplit(' ').next().unwrap().replace(".path", ""))
    };
    let output = convert_with(
        &config(body),
        &expected.iter().fold(ReadOptions::new(), skip),
        &Target::for_os(Os::FLATCAR),
    );
    assert_eq!(of_ignition(&output.unwrap().value)["passwd"]["users"][0]["name"], "a");
}

#[test]
fn each_mention_of_a_group_that_cannot_be_joined_is_refused() {
    let text = config(
        "users:\n- default\n- {name: a, groups: users, doas: [a]}\n- {name: b, groups: users}\n",
    );
    let expected = [
        "4 unsupported users.1.groups",
        "4 unsupported users.1.doas",
        "5 unsupported users.2.groups",
    ];
    assert_eq!(refusals(&text, Os::FLATCAR), expected);
}

#[test]
fn an_early_command_that_touches_the_configs_files_is_refused_for_ignition() {
    for (command, is_refused) in [
        ("echo a >/etc/app/a.conf", true),
        ("cp '/etc/app/a.conf' /root", true),
        ("true && rm -rf /etc/app/", true),
        ("sed -i s/a/b/ /etc/app/*.conf", true),
        ("cd /etc", true),
        ("mkdir -p /etc/app", false),
        ("cp /srv/b /etc", false),
        ("echo a >/etc/app/b.conf", false),
        ("# /etc/app/a.conf", false),
    ] {
        let text =
            config(&format!("write_files: [{{path: /etc/app/a.conf}}]\nbootcmd: [{command:?}]"));
        match is_refused {
            true => {
                assert_eq!(refusals(&text, Os::FLATCAR), ["3 unsupported bootcmd.0"], "{command}")
            }
            false => drop(convert(&text, Os::FLATCAR).unwrap()),
        }
        assert_eq!(
            cloud_config(convert(&text, Os::UBUNTU).unwrap().value.as_bytes()).bootcmd.len(),
            1
        );
    }
}

#[test]
fn without_default_the_images_user_goes_only_under_cloud_init() {
    let text = config("users:\n- name: a\n");
    assert_eq!(
        cloud_config(convert(&text, Os::UBUNTU).unwrap().value.as_bytes()).users.unwrap().len(),
        1
    );
    assert_eq!(
        places(&convert(&text, Os::FLATCAR).unwrap().warnings),
        ["2 default-user-stays users"]
    );
}

#[test]
fn a_file_whose_owner_is_new_is_deferred() {
    let text = config(
        "users: [default, a]\nwrite_files:\n- {path: /srv/a/b, owner: a, permissions: 0400}\n",
    );
    let output = convert(&text, Os::UBUNTU).unwrap();
    assert!(
        places(&output.warnings).contains(&"4 differs-from-upstream write_files.0.owner".into())
    );
    let file = &cloud_config(output.value.as_bytes()).write_files[0];
    assert_eq!((file.defer, file.permissions.unwrap().bits()), (Some(true), 0o400));
}

const TEMPLATE: &str = "## template: jinja\n#cloud-config\nwrite_files:\n\
    - {path: /etc/a, content: '{% raw %}{{ a }}{% endraw %}'}\n\
    - path: /etc/b\n  content: {{ v1.local_hostname }} {{ ds.meta_data.local_hostname }}\n\
    runcmd:\n- [echo, \"{{ ds.meta_data['instance-id'] }}\"]\n";

#[test]
fn jinja_returns_to_cloud_init_verbatim() {
    let output = convert(TEMPLATE, Os::UBUNTU).unwrap().value;
    assert!(output.starts_with("## template: jinja\n#cloud-config\n"));
    let (before, after) = (cloud_config(TEMPLATE.as_bytes()), cloud_config(output.as_bytes()));
    assert_eq!(
        (&after.write_files[1..], &after.runcmd),
        (&before.write_files[1..], &before.runcmd)
    );
    // Braces that are only text return in base64, where Jinja does not see them.
    assert_eq!(*after.write_files[0].decoded().unwrap(), *b"{{ a }}");

    let with_logic =
        "## template: jinja\n#cloud-config\n{% if v1.region %}\nhostname: a\n{% endif %}\n";
    assert_eq!(convert(with_logic, Os::UBUNTU).unwrap().value, with_logic);
    assert_eq!(refusals(with_logic, Os::FLATCAR), ["1 unsupported parts.0"]);
}

#[test]
fn for_ignition_jinja_becomes_typed_references() {
    let model = "firstboot: v1\nfiles:\n- {path: /etc/a, method: plain, content: '{{ a }}'}\n\
        - {path: /etc/b, method: plain, content: '@A@ @B@', metadata: {'@A@': shortHostname, '@B@': hostname}}\n\
        commands: [{name: runcmd, onFailure: continue, after: [multi-user.target], script: \"'echo' '@I@'\\n\", metadata: {'@I@': instanceId}}]";
    let for_flatcar = |text: &str| convert_with(text, &ReadOptions::new(), &on_aws(Os::FLATCAR));
    let [found, expected] =
        [TEMPLATE, model].map(|text| without_receipt(&for_flatcar(text).unwrap().value));
    assert_eq!(found, expected);

    assert_eq!(refusals(TEMPLATE, Os::FLATCAR), ["7 needs-platform runcmd"]);

    let others = "## template: jinja\n#cloud-config\nruncmd:\n- a\n- echo {{ v1.distro }}\nusers:\n- default\n- name: {{ v1.region }}\n";
    assert_eq!(
        places(&for_flatcar(others).unwrap_err()),
        ["5 unsupported runcmd.1", "8 unsupported users.1.name"]
    );
}

#[test]
fn scripts_run_in_cloud_inits_order() {
    let script = |kind, name: &str| Part::new(kind, "#!/bin/sh\r\ntrue\r\n").named(name);
    let machine = read(&mime([
        script(PartKind::Script, "z (1).sh"),
        Part::new(PartKind::CloudConfig, "runcmd: [a]"),
        script(PartKind::Script, ""),
        script(PartKind::ScriptPerInstance, "z"),
        script(PartKind::ScriptPerBoot, "zz"),
        script(PartKind::Script, "A"),
    ]));
    let names: Vec<_> = machine.commands.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["zz", "z", "A", "part-003", "runcmd", "z1.sh"]);
    assert_eq!(machine.commands[0].script.as_str(), "#!/bin/sh\ntrue\n");
    assert!(machine.native.parts.iter().all(|part| part.is_placeholder()));
}

#[test]
fn a_finding_in_a_part_has_its_line_in_the_input() {
    let text = mime([
        Part::new(PartKind::CloudConfig, "write_files:\n- path: /a.txt\nsnap: {commands: [a]}\n"),
        Part::new(PartKind::from_mime_type("application/node.eks.aws"), "kind: NodeConfig\n"),
        Part::new(
            PartKind::CloudConfig,
            "merge_how: list(append)+dict(no_replace,recurse_list)\nwrite_files:\n- path: /usr/b\n",
        ),
    ]);
    let line = |word: &str| text.lines().position(|line| line.contains(word)).unwrap() + 1;
    let expected = [
        format!("{} unsupported parts.0.snap", line("snap")),
        format!("{} unsupported parts.1", line("NodeConfig")),
        format!("{} read-only parts.2.write_files.0.path", line("/usr/b")),
    ];
    assert_eq!(refusals(&text, Os::FLATCAR), expected);
    let options =
        ReadOptions::new().skip("parts.0.snap").skip("parts.1").skip("parts.2.write_files.0");
    let output = convert_with(&text, &options, &Target::for_os(Os::FLATCAR)).unwrap().value;
    assert_eq!(of_ignition(&output)["storage"]["files"].as_array().unwrap().len(), 1);

    let back = convert(&text, Os::UBUNTU).unwrap().value;
    assert_eq!(UserData::parse(back.as_bytes()).unwrap().parts[1].body, b"kind: NodeConfig\n");
    assert_eq!(lost_keys(&cloud_config(text.as_bytes()), &cloud_config(back.as_bytes())), [""; 0]);
}

#[test]
fn however_it_was_saved_it_is_the_same_machine() {
    for clean in [
        config("write_files:\n- path: /a\n  content: |\n    é\nruncmd:\n- a\n"),
        "#!/bin/sh\necho é\n".into(),
    ] {
        for saved in
            [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), format!("\n\n{clean}")]
        {
            assert_eq!(read(&saved), read(&clean), "{saved:?}");
        }
        let packed = gzip::compress(clean.as_bytes());
        assert_eq!(Input::read(&packed, &ReadOptions::new()).unwrap().into_machine(), read(&clean));
    }
}

#[test]
fn our_own_output_returns_unchanged() {
    let model = std::fs::read_to_string(testkit::repository("examples/web.yaml")).unwrap();
    let ours = convert(&model, Os::UBUNTU).unwrap().value;
    assert_eq!(
        cloud_config(convert(&ours, Os::UBUNTU).unwrap().value.as_bytes()),
        cloud_config(ours.as_bytes())
    );
    let ours = convert(&model, Os::FLATCAR).unwrap().value;
    assert_eq!(of_ignition(&convert(&ours, Os::FLATCAR).unwrap().value), of_ignition(&ours));
}

#[test]
fn native_keys_of_layers_add_up_or_conflict() {
    let (first, second) =
        (config("bootcmd: [a]\nlocale: C\n"), config("bootcmd: [b]\nlocale: POSIX\n"));
    let model = "firstboot: v1\ndirectories: [{path: /a}]";
    let sources = [Source::new("1", &first), Source::new("2", &second), Source::new("3", model)];
    let conflict = Input::read_layers(&sources, &ReadOptions::new()).unwrap_err().to_string();
    assert!(
        conflict.starts_with("2:3:9: error[conflict]: locale") && conflict.contains("1:3:9"),
        "{conflict}"
    );

    let input = Input::read_layers(&sources, &ReadOptions::new().skip("locale")).unwrap();
    let bootcmd =
        cloud_config(input.render(&Target::for_os(Os::UBUNTU)).unwrap().value.as_bytes()).bootcmd;
    assert_eq!(bootcmd[..4], ["( :".into(), "a".into(), "b".into(), ")".into()]);
    assert_eq!(bootcmd.len(), 5);
}

#[test]
fn a_native_section_that_was_written_by_hand_is_checked() {
    let model = "firstboot: v1\ntimezone: UTC\nnative:\n  cloudConfig:\n    timezone: Etc/GMT\n";
    assert_eq!(refusals(model, Os::UBUNTU), ["5 contradiction native.cloudConfig.timezone"]);
    assert_eq!(refusals(model, Os::FLATCAR), ["5 contradiction native.cloudConfig.timezone"]);
    let model = "firstboot: v1\nnative:\n  cloudConfig:\n    snap: 3\n";
    assert_eq!(refusals(model, Os::UBUNTU), ["4 wrong-type native.cloudConfig.snap"]);
}

#[test]
fn no_secret_shows_in_debug_or_in_a_finding() {
    let text = config(
        "password: SECRET\nbootcmd: [cloud-init-per SECRET]\nusers: [{name: a, plain_text_passwd: SECRET}]\nchef: {validation_key: SECRET}",
    );
    let input = Input::read(text.as_bytes(), &ReadOptions::new()).unwrap();
    let findings = input.render(&Target::for_os(Os::FLATCAR)).unwrap_err();
    assert_eq!(findings.iter().filter(|it| it.is_error()).count(), 4);
    assert!(!format!("{input:?} {findings:?}").contains("SECRET"));
}
