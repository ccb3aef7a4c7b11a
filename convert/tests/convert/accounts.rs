//! Accounts from one system on another. `boot::administrators` boots the most important of these.

use bootstrap_convert::kubeadm::Role;
use bootstrap_convert::model::Machine;
use bootstrap_convert::{
    Engine, Input, Os, Outcome, Platform, ReadOptions, Source, SystemUser, Target,
};
use serde_json::{Value, json};

use crate::{KEY, decode, summary};

const OF_GROUPS: &str = "/etc/sudoers.d/00-firstboot-groups";

fn model(body: &str) -> String {
    format!("firstboot: v1\n{body}")
}

fn butane(body: &str) -> String {
    format!("variant: fcos\nversion: 1.5.0\n{body}")
}

fn cloud_config(body: &str) -> String {
    format!("#cloud-config\n{body}")
}

fn read(text: &str) -> Machine {
    Input::read(text.as_bytes(), &ReadOptions::new()).unwrap().into_machine()
}

fn convert(text: &str, target: &Target) -> Outcome<String> {
    let text = text.replace("KEY", KEY);
    let rendered = Input::read(text.as_bytes(), &ReadOptions::new())?.render(target)?;
    Ok(rendered.map(|user_data| String::from_utf8(user_data.into_bytes()).unwrap()))
}

/// The output for `os`, which has to come without a warning.
#[track_caller]
fn output(text: &str, os: Os) -> String {
    let accepted = convert(text, &Target::for_os(os)).unwrap();
    assert_eq!(summary(&accepted.warnings), [""; 0], "{text}");
    accepted.value
}

#[track_caller]
fn refusals(text: &str, target: &Target) -> Vec<String> {
    let errors = convert(text, target).unwrap_err().into_iter().filter(|it| it.is_error());
    summary(&errors.collect())
}

fn file(output: &str, path: &str) -> Option<String> {
    let decode =
        if output.starts_with('{') { decode::from_ignition } else { decode::from_cloud_config };
    decode(output.as_bytes()).remove(path).map(|file| String::from_utf8(file.bytes).unwrap())
}

fn users(ignition: &str) -> Value {
    serde_json::from_str::<Value>(ignition).unwrap()["passwd"]["users"].take()
}

#[test]
fn a_group_that_gives_less_than_at_home_is_made_up_for_by_a_rule() {
    let of_butane =
        butane("passwd: {users: [{name: a, groups: [wheel]}, {name: b, groups: [sudo]}]}");
    let of_cloud_config =
        cloud_config("users: [default, {name: a, groups: admin}, {name: b, groups: wheel}]");
    let (a, b) = ("a ALL=(ALL) ALL\n", "b ALL=(ALL) NOPASSWD:ALL\n");
    let table = [
        (&of_butane, Os::UBUNTU, Some([a, b].concat())),
        (&of_butane, Os::RHEL, Some(b.into())),
        (&of_butane, Os::FLATCAR, None),
        (&of_butane, Os::OPENSUSE_MICROOS, Some([a, b].concat())),
        (&of_cloud_config, Os::FLATCAR, Some(a.into())),
        (&of_cloud_config, Os::DEBIAN, None),
        (&model("users: [{name: a, groups: [wheel]}]"), Os::UBUNTU, Some(a.into())),
        (&model("users: [{name: a, groups: [sudo]}]"), Os::RHEL, Some(a.into())),
        (&model("users: [{name: a, groups: [sudo]}]"), Os::UBUNTU, None),
        (
            &model("users: [{name: a, groups: [wheel], sudo: ['ALL=(ALL) NOPASSWD: ALL']}]"),
            Os::UBUNTU,
            None,
        ),
        (
            &model("groups: [{name: ops, sudo: withPassword}]"),
            Os::FLATCAR,
            Some("%ops ALL=(ALL) ALL\n".into()),
        ),
        (
            &model("groups: [{name: admin, sudo: never}]\nusers: [{name: a, groups: [admin]}]"),
            Os::FLATCAR,
            None,
        ),
    ];
    for (text, os, rules) in table {
        assert_eq!(file(&output(text, os.clone()), OF_GROUPS), rules, "{text} on {}", os.name);
    }
}

#[test]
fn a_layers_passwordless_group_gives_nothing_to_the_users_of_a_cloud_config() {
    let layers = [
        butane("passwd: {users: [{name: b, groups: [sudo]}]}"),
        cloud_config("users: [default, {name: c, groups: sudo}]"),
    ];
    let render = |os| {
        let sources = layers.each_ref().map(|text| Source::new("layer", text.as_bytes()));
        let input = Input::read_layers(&sources, &ReadOptions::new()).unwrap();
        let rendered = input.render(&Target::for_os(os)).unwrap();
        String::from_utf8(rendered.value.into_bytes()).unwrap()
    };
    assert_eq!(file(&render(Os::UBUNTU), OF_GROUPS).unwrap(), "b ALL=(ALL) NOPASSWD:ALL\n");
    let on_flatcar = users(&render(Os::FLATCAR));
    assert_eq!(
        [&on_flatcar[0]["groups"], &on_flatcar[1]["groups"]],
        [&json!(["sudo"]), &json!(["wheel"])]
    );
}

#[test]
fn a_group_that_gives_more_than_at_home_is_exchanged_or_refused() {
    let groups = |text: &str| users(&output(text, Os::FLATCAR))[0]["groups"].take();
    let member = "users: [default, {name: a, groups: 'sudo, docker'}]";
    assert_eq!(groups(&cloud_config(member)), json!(["docker", "wheel"]));
    let has_it_anyway = "users: [default, {name: a, groups: sudo, sudo: 'ALL=(ALL) NOPASSWD:ALL'}]";
    assert_eq!(groups(&cloud_config(has_it_anyway)), json!(["sudo"]));
    let stating = |sudo| {
        model(&format!(
            "groups: [{{name: sudo, sudo: {sudo}}}]\nusers: [{{name: a, groups: [sudo]}}]"
        ))
    };
    assert_eq!(groups(&stating("withPassword")), json!(["wheel"]));
    assert_eq!(groups(&stating("withoutPassword")), json!(["sudo"]));

    let flatcar = Target::for_os(Os::FLATCAR);
    let with_rule = format!(
        "{member}\nwrite_files: [{{path: /etc/sudoers.d/a, content: '%sudo ALL=/bin/id'}}]"
    );
    let own_group =
        butane("passwd: {groups: [{name: admin}], users: [{name: a, groups: [admin]}]}");
    let table = [
        (model("users: [{name: a, groups: [sudo]}]"), &flatcar, "unsupported users.0.groups"),
        (cloud_config(&with_rule), &flatcar, "unsupported users.1.groups"),
        (
            cloud_config("users: [default, {name: a, groups: sudo}]"),
            &Target::new(Engine::Ignition),
            "needs-os users.1.groups",
        ),
        (own_group.clone(), &Target::for_os(Os::UBUNTU), "unsupported passwd.users.0.groups"),
    ];
    for (text, target, expected) in table {
        assert_eq!(refusals(&text, target), [expected], "{text}");
    }
    assert_eq!(file(&output(&own_group, Os::RHEL), OF_GROUPS), None);
}

#[test]
fn output_for_debians_ignition_does_not_read_back_as_passwordless() {
    let text = model("users: [{name: a, groups: [sudo]}]");
    let rendered = convert(&text, &Target::new(Engine::Ignition).os(Os::DEBIAN)).unwrap().value;
    assert_eq!(file(&output(&rendered, Os::UBUNTU), OF_GROUPS), None);
}

#[test]
fn a_kubeadm_config_means_its_accounts_as_its_format_does() {
    let rules = |format: &str, os| {
        let spec = json!({"format": format, "users": [{"name": "a", "groups": "sudo"}]});
        let manifest = json!({"apiVersion": "bootstrap.cluster.x-k8s.io/v1beta1", "kind": "KubeadmConfig", "metadata": {"name": "a"}, "spec": spec});
        let options = ReadOptions::new().kubeadm(crate::kubeadm::options(Role::None, ""));
        let rendered = Input::read(manifest.to_string().as_bytes(), &options)
            .unwrap()
            .render(&Target::for_os(os))
            .unwrap();
        String::from_utf8(rendered.value.into_bytes()).unwrap()
    };
    assert_eq!(users(&rules("cloud-config", Os::FLATCAR))[0]["groups"], json!(["wheel"]));
    assert_eq!(file(&rules("cloud-config", Os::RHEL), OF_GROUPS), None);
    assert_eq!(users(&rules("ignition", Os::FLATCAR))[0]["groups"], json!(["sudo"]));
    assert_eq!(
        file(&rules("ignition", Os::UBUNTU), OF_GROUPS).unwrap(),
        "%sudo ALL=(ALL) NOPASSWD:ALL\n"
    );
}

#[test]
fn whatever_a_butane_config_has_for_core_is_for_the_default_user() {
    for body in [
        "passwd: {users: [{name: core, ssh_authorized_keys: [KEY]}]}",
        "passwd: {users: [{name: core, groups: [docker]}]}",
        "storage: {files: [{path: /etc/a, user: {name: core}}]}",
        "storage: {directories: [{path: /home/core/a}]}",
        "systemd: {units: [{name: a.service, contents: \"[Service]\\nUser=core\\nExecStart=/bin/id\\n\"}]}",
    ] {
        let text = butane(body);
        assert!(output(&text, Os::UBUNTU).contains("\nuser:\n  name: core\n"), "{body}");
        assert!(!output(&text, Os::FLATCAR).contains("firstboot"), "{body}");
    }
    assert_eq!(read(&butane("storage: {files: [{path: /etc/core}]}")).default_user.name, None);
    let removed =
        output(&butane("passwd: {users: [{name: core, should_exist: false}]}"), Os::UBUNTU);
    assert!(removed.contains("\nusers: []\n"), "{removed}");
}

#[test]
fn a_name_that_the_default_user_cannot_get_is_refused() {
    let named = |name| model(&format!("defaultUser: {{name: {name}}}"));
    for (name, os) in [("ops", Os::FLATCAR), ("admin", Os::UBUNTU), ("backup", Os::DEBIAN)] {
        assert_eq!(refusals(&named(name), &Target::for_os(os)), ["unsupported defaultUser.name"]);
    }
    let without_one = convert(
        &model("defaultUser: {name: core}\nusers: [{name: core}]"),
        &Target::new(Engine::Ignition).os(Os::DEBIAN),
    );
    assert_eq!(summary(&without_one.unwrap().warnings), ["no-effect defaultUser.name"]);
}

#[test]
fn what_ubuntu_owns_goes_to_the_targets_default_user_unless_a_text_names_it() {
    let owned =
        "write_files: [{path: /home/ubuntu/a, owner: 'ubuntu:ubuntu', defer: true, content: x}]";
    let files = decode::from_ignition(output(&cloud_config(owned), Os::FLATCAR).as_bytes());
    let moved = &files["/home/core/a"];
    assert_eq!([&moved.user, &moved.group], ["core", "core"]);

    let flatcar = Target::for_os(Os::FLATCAR);
    for command in ["cat /home/ubuntu/a", "usermod -aG docker ubuntu", "chown ubuntu: /a"] {
        let text = cloud_config(&format!("{owned}\nruncmd: ['{command}']"));
        assert_eq!(refusals(&text, &flatcar), ["not-on-system runcmd"], "{command}");
    }
    output(
        &cloud_config(&format!("{owned}\nruncmd: ['curl https://example.org/ubuntu/a']")),
        Os::FLATCAR,
    );
    let text = cloud_config(owned);
    assert_eq!(refusals(&text, &Target::for_os(Os::RHEL)), ["not-on-system write_files.0.owner"]);
    assert_eq!(refusals(&text, &Target::new(Engine::Ignition)), ["needs-os write_files.0.owner"]);
}

#[test]
fn an_entry_for_ubuntu_keeps_its_sudo_only_if_it_was_the_default_user() {
    let rules = |list: &str| {
        let rendered =
            convert(&cloud_config(&format!("users: [{list}]")), &Target::for_os(Os::FLATCAR));
        file(&rendered.unwrap().value, OF_GROUPS)
    };
    assert_eq!(rules("default, ubuntu").unwrap(), "ubuntu ALL=(ALL) NOPASSWD:ALL\n");
    assert_eq!([rules("ubuntu"), rules("default, admin")], [None, None]);
}

#[test]
fn an_owner_a_commands_user_or_a_shell_that_nothing_supplies_is_refused() {
    let table = [
        ("files: [{path: /etc/a, owner: 'nginx:nginx'}]", "files.0.owner"),
        ("directories: [{path: /etc/a, owner: ':nginx'}]", "directories.0.owner"),
        ("links: [{path: /etc/a, target: b, owner: nginx}]", "links.0.owner"),
        ("commands: [{name: a, user: nginx, script: id}]", "commands.0.user"),
        (
            "users: [{name: a, primaryGroup: b}]\nfiles: [{path: /etc/a, owner: 'a:a'}]",
            "files.0.owner",
        ),
        ("users: [{name: a, shell: /bin/zsh}]", "users.0.shell"),
        ("users: [{name: a, shell: /usr/local/bin/bash}]", "users.0.shell"),
    ];
    for (body, path) in table {
        for os in Os::ALL {
            let refused = refusals(&model(body), &Target::for_os(os.clone()));
            assert!(refused.contains(&format!("not-on-system {path}")), "{body} on {}", os.name);
        }
        for engine in [Engine::Ignition, Engine::CloudInit] {
            assert!(convert(&model(body), &Target::new(engine)).is_ok(), "{body}");
        }
    }
    let native = "native: {ignition: {storage: {files: [{path: /etc/a, user: {name: nginx}}]}}}";
    let refused = refusals(&model(native), &Target::for_os(Os::FLATCAR));
    assert_eq!(refused, ["not-on-system native.ignition.storage.files.0.user"]);
}

#[test]
fn the_author_can_say_what_supplies_an_account_or_a_shell() {
    let owned = "files: [{path: /etc/a, owner: 'postgres:postgres'}]";
    for os in [Os::FLATCAR, Os::UBUNTU] {
        let text = model(&format!("users: [{{name: postgres, existing: true}}]\n{owned}"));
        let rendered = output(&text, os.clone());
        assert!(!rendered.contains("useradd") && !rendered.contains("name: postgres"));
        assert_eq!(read(&rendered).users, read(&text).users);

        let mut own = os.clone();
        own.users.push(SystemUser::new("postgres", "/var/lib/postgresql", "/bin/zsh"));
        own.groups.push("postgres");
        own.shells.push("zsh");
        output(&model(&format!("users: [{{name: a, shell: /bin/zsh}}]\n{owned}")), own);
        output(
            &model(
                "users: [{name: a, shell: /bin/zsh}]
commands: [{name: a, script: get zsh}]",
            ),
            os.clone(),
        );
        output(&model("users: [{name: a, shell: /opt/sh}]\nfiles: [{path: /opt/sh}]"), os);
    }
    let installed = "packages: {install: [{name: postgresql}, {name: zsh}]}\nusers: [{name: a, shell: /bin/zsh}]";
    output(&model(&format!("{installed}\n{owned}")), Os::UBUNTU);
}

#[test]
fn cloud_config_with_packages_keeps_an_owner_that_they_may_supply() {
    let ubuntu = Target::for_os(Os::UBUNTU);
    let text = |owner: &str, defer: bool| {
        cloud_config(&format!(
            "packages: [mariadb-server]\nwrite_files: [{{path: /a, owner: {owner}, defer: {defer}}}]"
        ))
    };
    let doubted = convert(&text("mysql", true), &ubuntu).unwrap().warnings;
    assert_eq!(summary(&doubted), ["not-on-system write_files.0.owner"]);
    let too_early = convert(&text("mariadb", false), &ubuntu).unwrap_err();
    assert!(too_early.to_string().contains("`defer: true`"), "{too_early}");
    output(
        &cloud_config("bootcmd: [useradd app]\nwrite_files: [{path: /a, owner: app}]"),
        Os::UBUNTU,
    );
}

#[test]
fn an_account_or_a_group_under_usr_is_refused() {
    let table = [
        ("kube", Os::FEDORA_COREOS),
        ("ceph", Os::FEDORA_COREOS),
        ("etcd", Os::RHCOS),
        ("operator", Os::FLATCAR),
    ];
    for (name, os) in table {
        let target = Target::for_os(os);
        for further in ["", ", no_log_init: true", ", should_exist: false"] {
            let text = butane(&format!("passwd: {{users: [{{name: {name}{further}}}]}}"));
            assert_eq!(refusals(&text, &target), ["unsupported passwd.users.0.name"]);
        }
    }
    let anywhere = Target::new(Engine::Ignition);
    assert_eq!(refusals(&model("users: [{name: kube}]"), &anywhere), ["needs-os users.0.name"]);
    let coreos = Target::for_os(Os::FEDORA_COREOS);
    let member = butane("passwd: {users: [{name: a, groups: [dialout]}]}");
    assert_eq!(refusals(&member, &coreos), ["unsupported passwd.users.0.groups"]);
    assert_eq!(refusals(&model("users: [{name: video}]"), &coreos), ["unsupported users.0.name"]);
    output(&model("files: [{path: /etc/a, owner: 'etcd:etcd'}]"), Os::FEDORA_COREOS);
}

#[test]
fn admin_on_ubuntu_gets_the_images_group_only_if_that_gives_it_nothing() {
    let (ubuntu, anywhere) = (Target::for_os(Os::UBUNTU), Target::new(Engine::CloudInit));
    let (bare, plain) = (model("users: [{name: admin}]"), cloud_config("users: [default, admin]"));
    assert_eq!(refusals(&bare, &ubuntu), ["unsupported users.0.name"]);
    assert_eq!(refusals(&plain, &ubuntu), ["unsupported users.1.name"]);
    assert_eq!(refusals(&bare, &anywhere), ["needs-os users.0.name"]);
    assert_eq!(summary(&convert(&plain, &anywhere).unwrap().warnings), ["needs-os users.1.name"]);
    let root = model("users: [{name: admin, sudo: ['ALL=(ALL) NOPASSWD:ALL']}]");
    for target in [ubuntu, anywhere] {
        assert!(convert(&root, &target).unwrap().value.contains("primary_group: admin"));
    }
    assert!(convert(&bare, &Target::for_os(Os::DEBIAN).platform(Platform::AWS)).is_ok());
}

#[test]
fn a_login_takes_the_place_of_an_account_that_only_reserves_its_name() {
    let with_keys =
        |name: &str| model(&format!("users: [{{name: {name}, sshAuthorizedKeys: [KEY]}}]"));
    assert!(output(&with_keys("backup"), Os::UBUNTU).contains("free_name backup /var/backups\n"));
    assert!(output(&with_keys("operator"), Os::RHEL).contains("free_name operator /root\n"));
    let table = [
        (with_keys("www-data"), Os::UBUNTU, "users.0.sshAuthorizedKeys"),
        (with_keys("sshd"), Os::RHEL, "users.0.sshAuthorizedKeys"),
        (model("users: [{name: sshd, homeDir: /srv/a}]"), Os::UBUNTU, "users.0.homeDir"),
        (
            cloud_config("users: [{name: operator, ssh_authorized_keys: [KEY]}]"),
            Os::RHEL,
            "users.0.ssh_authorized_keys",
        ),
    ];
    for (text, os, path) in table {
        assert_eq!(refusals(&text, &Target::for_os(os)), [format!("unsupported {path}")], "{text}");
    }
}

#[test]
fn a_services_account_is_removed_without_the_directory_that_is_its_home() {
    for target in [Target::for_os(Os::RHEL), Target::new(Engine::CloudInit)] {
        let rendered =
            convert(&model("users: [{name: games, absent: true}]"), &target).unwrap().value;
        assert!(rendered.contains("userdel games\n"), "{rendered}");
    }
}

#[test]
fn fedora_coreos_spelling_of_a_home_is_refused_elsewhere() {
    let text = butane("storage: {files: [{path: /var/home/core/a}]}");
    let refusal = convert(&text, &Target::for_os(Os::UBUNTU)).unwrap_err();
    assert!(refusal.to_string().contains("use `/home/core/a`"), "{refusal}");
    output(&text, Os::FEDORA_COREOS);
    output(
        &model("users: [{name: a, homeDir: /var/home/a}]\nfiles: [{path: /var/home/a/b}]"),
        Os::UBUNTU,
    );
}

#[test]
fn an_exchange_of_groups_gives_nothing_that_the_machine_keeps_for_the_other() {
    let text = cloud_config(
        "users: [default, {name: a, groups: sudo}]
write_files: [{path: /etc/sudoers.d/a, content: '%wheel ALL=(ALL) NOPASSWD:ALL'}]",
    );
    assert_eq!(refusals(&text, &Target::for_os(Os::FLATCAR)), ["unsupported users.1.groups"]);
}

#[test]
fn a_file_that_takes_sudo_away_at_home_is_not_overridden() {
    let with_file = |users: &str, path: &str, text: &str| {
        butane(&format!(
            "passwd: {{users: [{users}]}}\nstorage: {{files: [{{path: {path}, overwrite: true, contents: {{inline: '{text}'}}}}]}}"
        ))
    };
    for text in [
        with_file("{name: core}", "/etc/sudoers.d/10-core", "core ALL=(ALL) ALL"),
        with_file("{name: a, groups: [sudo]}", "/etc/sudoers.d/coreos-sudo-group", "# none"),
        with_file("{name: core}", "/etc/sudoers", "root ALL=(ALL) ALL"),
    ] {
        assert_eq!(refusals(&text, &Target::for_os(Os::UBUNTU)), ["unsupported storage.files.0"]);
        output(&text, Os::FLATCAR);
    }
    output(&with_file("{name: core}", "/etc/sudoers.d/99-local", "core ALL=(ALL) ALL"), Os::UBUNTU);
}

#[test]
fn nobody_becomes_root_by_a_name_alone_in_silence() {
    let ordinary = output(&butane("passwd: {users: [{name: ubuntu}]}"), Os::UBUNTU);
    assert!(ordinary.contains("\nuser:\n  name: core\n"), "{ordinary}");
    assert_eq!(file(&ordinary, OF_GROUPS), None);
    for (text, warned) in [
        (cloud_config("users: [default, rocky]"), 1),
        (cloud_config("users: [default, ubuntu, fedora]"), 2),
        (cloud_config("users: [default, core]"), 1),
        (model("users: [{name: ubuntu}]"), 1),
    ] {
        let accepted = convert(&text, &Target::for_os(Os::FLATCAR)).unwrap();
        let codes = Vec::from_iter(accepted.warnings.iter().map(|it| it.code));
        assert_eq!(codes, vec!["default-user-differs"; warned], "{text}");
        assert_eq!(file(&accepted.value, OF_GROUPS), None, "{text}");
    }
}

#[test]
fn a_text_alone_can_name_the_default_user() {
    let flatcar = Target::for_os(Os::FLATCAR);
    for (body, path) in [
        ("runcmd: [usermod -aG docker ubuntu]", "runcmd"),
        (
            "write_files: [{path: /etc/ssh/sshd_config.d/a.conf, content: AllowUsers ubuntu}]",
            "write_files.0",
        ),
    ] {
        let warnings = convert(&cloud_config(body), &flatcar).unwrap().warnings;
        assert_eq!(summary(&warnings), [format!("default-user-differs {path}")]);
    }
    output(&cloud_config("runcmd: [docker run ubuntu]"), Os::FLATCAR);
    let name = |path, text| {
        let text = butane(&format!(
            "storage: {{files: [{{path: {path}, contents: {{inline: '{text}'}}}}]}}"
        ));
        read(&text).default_user.name.map(String::from)
    };
    assert_eq!(name("/etc/ssh/sshd_config.d/a.conf", "AllowUsers core").unwrap(), "core");
    assert_eq!(name("/etc/systemd/a.conf", "a core dump"), None);
}

#[test]
fn a_native_user_with_the_name_of_a_group_is_refused_too() {
    for (body, path) in [
        ("user: {name: admin}", "user"),
        ("user: admin", "user"),
        ("users: [default, {name: root, shell: /bin/bash}, admin]", "users.2"),
    ] {
        let refused = refusals(&cloud_config(body), &Target::for_os(Os::UBUNTU));
        assert_eq!(refused, [format!("unsupported {path}")], "{body}");
    }
    output(&cloud_config("user: {name: admin, primary_group: users}"), Os::UBUNTU);
    output(&butane("passwd: {users: [{name: admin, groups: [sudo]}]}"), Os::UBUNTU);
}
