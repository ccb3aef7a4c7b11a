//! A marker in every secret field, valid and broken, shows in no `Debug` output, no finding and no inspection.

use std::fmt::{Debug, Write};

use bootstrap_convert::cloud_init::user_data::UserData;
use bootstrap_convert::cloud_init::{self, CloudConfig};
use bootstrap_convert::document::yaml::Dialect;
use bootstrap_convert::document::{Document, UnknownKeys, path};
use bootstrap_convert::ignition::Config;
use bootstrap_convert::kops::{self, AdditionalUserData};
use bootstrap_convert::kubeadm::api::KubeadmConfigSpec;
use bootstrap_convert::kubeadm::{Role, Token};
use bootstrap_convert::{
    Input, Pack, Platform, ReadOptions, Source, Values, inspect, validate, variables,
};

use super::targets;
use crate::kubeadm::{certificates, options};

/// It is also base64, the second half of a bootstrap token, and a name to Jinja.
const MARKER: &str = "zqmarkerzqmarker";

/// Each row has one secret, in the double quotes around `@`. Each list starts with its frame.
#[rustfmt::skip]
const FORMATS: &[&[&str]] = &[
    &[
        "firstboot: v1\nROW",
        r#"files: [{path: /a, content: "@"}]"#,
        r#"files: [{path: /run/a, encoding: base64, content: "@"}]"#,
        r#"files: [{path: /a, metadata: {ZONE: zone}, content: "@ ZONE"}]"#,
        r#"files: [{path: /a, source: {url: "https://u:@/?t"}}]"#,
        r#"files: [{path: /a, source: {url: 'https://a', headers: {A: "@"}}}]"#,
        r#"users: [{name: a, passwordHash: "@"}]"#,
        r#"units: [{name: a.service, enabled: true, contents: "[Service]\nEnvironment=A=@"}]"#,
        r#"units: [{name: a.service, dropins: [{name: a.conf, metadata: {ZONE: zone}, contents: "[Service]\nExecStart=a @ ZONE"}]}]"#,
        r#"commands: [{name: a, script: "@"}]"#,
        r##"commands: [{name: a, script: "#!/bin/a --token=@"}]"##,
        r#"commands: [{name: a, script: b, environment: {A: "@"}}]"#,
        r#"mounts: [{device: //a/b, path: /srv, type: cifs, options: ["password=@"]}]"#,
        r#"native: {cloudConfig: {password: "@"}}"#,
        r#"native: {jinjaConfig: {runcmd: ["@ {{ v1.region }}"]}}"#,
        r#"native: {ignition: {passwd: {users: [{name: a, passwordHash: "@"}]}}}"#,
        r##"native: {parts: [{content: "#cloud-boothook\n@"}]}"##,
        r#"native: {parts: [{content: '#cloud-boothook', headers: {A: "@"}}]}"#,
    ],
    &[
        "firstboot: v1\nfiles: [{path: /a, content: '<%= v %>'}]\nvariables: {v: ROW}",
        r#"{default: "@"}"#,
    ],
    &[
        "firstboot: v1\nvariables: {v: {default: a}}\nROW",
        r#"files: [{path: /a, content: "@ <%= v %>"}]"#,
        r#"files: [{path: /a, content: "<%= v ~ '@' %>"}]"#,
    ],
    &[
        r#"{"ignition": {"version": "3.4.0"}, ROW}"#,
        r#""passwd": {"users": [{"name": "a", "passwordHash": "@"}]}"#,
        r#""passwd": {"groups": [{"name": "a", "passwordHash": "@"}]}"#,
        r#""storage": {"files": [{"path": "/a", "contents": {"source": "data:,@"}}]}"#,
        r#""storage": {"files": [{"path": "/a", "append": [{"source": "data:;base64,@"}]}]}"#,
        r#""storage": {"files": [{"path": "/a", "contents": {"source": "https://a/?t=@"}}]}"#,
        r#""storage": {"files": [{"path": "/a", "contents": {"source": "https://a", "httpHeaders": [{"name": "A", "value": "@"}]}}]}"#,
        r#""storage": {"luks": [{"name": "a", "device": "/dev/b", "keyFile": {"source": "data:,@"}}]}"#,
        r#""storage": {"luks": [{"name": "a", "device": "/dev/b", "clevis": {"custom": {"pin": "sss", "config": "@"}}}]}"#,
        r#""systemd": {"units": [{"name": "a.service", "enabled": true, "contents": "[Service]\nEnvironment=A=@"}]}"#,
        r#""systemd": {"units": [{"name": "a.service", "dropins": [{"name": "a.conf", "contents": "[Service]\nA=@"}]}]}"#,
    ],
    &[
        r#"{"ignition": {"version": "3.4.0", ROW}}"#,
        r#""proxy": {"httpsProxy": "https://u:@%40a@a"}"#,
        r#""config": {"merge": [{"source": "https://a/?t=@"}]}"#,
        r#""config": {"replace": {"source": "data:,%7B%22ignition%22:%7B%22version%22:%223.4.0%22%7D,%22passwd%22:%7B%22users%22:%5B%7B%22name%22:%22a%22,%22passwordHash%22:%22@%22%7D%5D%7D%7D"}}"#,
    ],
    &[
        "variant: fcos\nversion: 1.5.0\nROW",
        r#"passwd: {users: [{name: a, password_hash: "@"}]}"#,
        r#"storage: {files: [{path: /etc/a, contents: {inline: "@"}}]}"#,
        r#"storage: {files: [{path: /etc/a, append: [{source: "data:,@"}]}]}"#,
        r#"storage: {files: [{path: /etc/a, contents: {source: 'https://a', http_headers: [{name: A, value: "@"}]}}]}"#,
        r#"storage: {luks: [{name: a, device: /dev/b, key_file: {inline: "@"}}]}"#,
        r#"storage: {filesystems: [{device: /dev/b, format: xfs, path: /var/a, with_mount_unit: true, mount_options: ["password=@"]}]}"#,
        r#"systemd: {units: [{name: a.service, contents: "[Service]\nA=@"}]}"#,
    ],
    &[
        "#cloud-config\nROW",
        r#"write_files: [{path: /a, content: "@"}]"#,
        r#"write_files: [{path: /a, encoding: b64, content: "@"}]"#,
        r#"write_files: [{path: /a, source: {uri: "https://a/?t=@"}}]"#,
        r#"write_files: [{path: /a, source: {uri: 'https://a', headers: {A: "@"}}}]"#,
        r#"runcmd: ["@"]"#,
        r#"runcmd: [[a, "@"]]"#,
        r#"bootcmd: ["@"]"#,
        r#"password: "@""#,
        r#"chpasswd: {users: [{name: a, type: text, password: "@"}]}"#,
        r#"chpasswd: {list: "a:@"}"#,
        r#"users: [{name: a, passwd: "@"}]"#,
        r#"users: [{name: a, hashed_passwd: "@"}]"#,
        r#"users: [{name: a, plain_text_passwd: "@"}]"#,
        r#"ssh_keys: {rsa_private: "@", rsa_public: a}"#,
        r#"mounts: [[//a/b, /srv, cifs, "password=@"]]"#,
        r#"random_seed: {data: "@"}"#,
        r#"apt: {proxy: "http://a/@"}"#,
        r#"apt: {sources: {a: {source: "deb https://a/@ b c"}}}"#,
        r#"apt: {debconf_selections: {a: "@"}}"#,
        r#"yum_repos: {a: {baseurl: "https://a/@"}}"#,
        r#"yum_repos: {a: {baseurl: 'https://a', password: "@"}}"#,
        r#"snap: {commands: ["@"]}"#,
        r#"ubuntu_pro: {token: "@"}"#,
        r#"rh_subscription: {username: a, password: "@"}"#,
        r#"rh_subscription: {org: a, activation-key: "@"}"#,
        r#"spacewalk: {server: a, activation_key: "@"}"#,
        r#"landscape: {client: {account_name: a, computer_title: b, registration_key: "@"}}"#,
        r#"chef: {validation_cert: "@"}"#,
        r#"puppet: {csr_attributes: {custom_attributes: {a: "@"}}}"#,
        r#"salt_minion: {private_key: "@"}"#,
        r#"mcollective: {conf: {private-cert: "@"}}"#,
        r#"ansible: {pull: {url: "https://a/@", playbook_name: a}}"#,
        r#"lxd: {init: {trust_password: "@"}}"#,
        r#"wireguard: {interfaces: [{name: a, config_path: /a, content: "@"}]}"#,
        r#"phone_home: {url: "https://a/@"}"#,
        r#"reporting: {a: {type: webhook, endpoint: 'https://a', token_secret: "@"}}"#,
        r#"unheard_of: "@""#,
    ],
    &["## template: jinja\n#cloud-config\nROW", r#"runcmd: ["@ {{ v1.region }}"]"#, r#"password: "{{ v1.region }}@""#],
    &[
        "#cloud-config-archive\n- ROW",
        r##""#!/bin/sh\n@""##,
        r##"{type: text/cloud-config, content: "#cloud-config\npassword: @"}"##,
        r#"{content: '#cloud-boothook', X-Token: "@"}"#,
    ],
    &["ROW", "#!/bin/sh\necho \"@\"", "#include\nhttps://a/\"@\"", "#cloud-boothook\n\"@\""],
    &[
        "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/cloud-config\n\n#cloud-config\npassword: a\n--b\nContent-Type: ROW\n--b--\n",
        "text/cloud-config\n\n#cloud-config\npassword: \"@\"",
        "text/x-shellscript\n\n#!/bin/sh\n\"@\"",
        "text/cloud-boothook\nX-Token: \"@\"\n\n#cloud-boothook",
        "text/cloud-boothook\nContent-Transfer-Encoding: quoted-printable\n\n\"@\"",
    ],
    &[
        "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: KubeadmConfig\nmetadata: {name: a}\nspec: {ROW}",
        r#"files: [{path: /a, content: "@"}]"#,
        r#"files: [{path: /a, encoding: base64, content: "@"}]"#,
        r#"files: [{path: /a, contentFormat: Template, content: "@"}]"#,
        r#"preKubeadmCommands: ["@ {{ ds.meta_data.hostname }}"]"#,
        r#"postKubeadmCommands: ["@"]"#,
        r#"bootCommands: ["@"]"#,
        r#"users: [{name: a, passwd: "@"}]"#,
        r#"mounts: [[//a/b, /srv, cifs, "password=@"]]"#,
        r#"joinConfiguration: {discovery: {tlsBootstrapToken: "abcdef.@", file: {kubeConfigPath: /a}}}"#,
        r#"joinConfiguration: {discovery: {bootstrapToken: {token: "abcdef.@", unsafeSkipCAVerification: true}}}"#,
        r#"joinConfiguration: {discovery: {file: {kubeConfigPath: /a, kubeConfig: {user: {exec: {command: a, env: [{name: A, value: "@"}]}}}}}}"#,
        r#"joinConfiguration: {discovery: {file: {kubeConfigPath: /a, kubeConfig: {user: {authProvider: {name: a, config: {a: "@"}}}}}}}"#,
        r#"joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: a, value: "@"}]}}"#,
        r#"initConfiguration: {bootstrapTokens: [{token: "abcdef.@"}]}"#,
        r#"clusterConfiguration: {apiServer: {extraEnvs: [{name: A, value: "@"}]}}"#,
        r#"format: ignition, ignition: {containerLinuxConfig: {additionalConfig: "storage: {files: [{path: /a, filesystem: root, contents: {inline: @}}]}"}}"#,
    ],
    &[
        "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: KubeadmConfig\nmetadata: {name: a}\nspec: {files: [{path: /a, contentFrom: {secret: {name: s, key: k}}}]}\n---\napiVersion: v1\nkind: Secret\nmetadata: {name: s}\nROW",
        r#"stringData: {k: "@"}"#,
        r#"data: {k: "@"}"#,
    ],
];

/// What people do to a secret by mistake. `@` is its text, without the quotes.
#[rustfmt::skip]
const MISTAKES: [&str; 15] = [
    r#"["@"]"#, r#"{"a": "@"}"#, r#"{"@": "a"}"#, r#""@"#, r#""@\q""#, r#""@\u0000\n:[ %""#, r#""%@""#, r#""a\n@\\""#,
    r#""{{ @ }}{% a""#, r#""${@""#, "*@", "!@", "!!int @", "!!binary @!", "@: {",
];

/// The text with the marker, and then with each mistake.
fn planted(row: &str) -> impl Iterator<Item = String> {
    let at = row.find('@').unwrap();
    let (start, end) = (row[..at].rfind('"').unwrap(), at + row[at..].find('"').unwrap());
    let secret = row[start + 1..end].replacen('@', MARKER, 1);
    let forms = [r#""@""#].into_iter().chain(MISTAKES);
    forms.map(move |form| [&row[..start], &form.replace('@', &secret), &row[end + 1..]].concat())
}

/// All that the library shows of these inputs, and whether it takes them.
fn shown(sources: &[Source<'_>], options: &ReadOptions) -> (String, bool) {
    let input = Input::read_layers(sources, options);
    let mut all = format!("{sources:?} {options:?} {input:?} {:?}", variables(sources, options));
    write!(all, "{:?}", validate(sources, options, None)).unwrap();
    for (input, target) in input.iter().flat_map(|input| targets().map(|it| (input, it))) {
        // Too small for anything, so that the largest items are named.
        let mut platform = Platform::AWS;
        platform.limit = Some(1);
        write!(all, "{:?}", input.render(&target.platform(platform).pack(Pack::Never))).unwrap();
    }
    (all, input.is_ok())
}

/// The same for the types of each format.
fn shown_by_types(text: &str) -> String {
    let debug = |it: &dyn Debug| format!("{it:?}");
    if text.starts_with('{') {
        return debug(&Config::parse(text).map(|it| (debug(&it), it.value.resolve_inline())));
    }
    if text.starts_with("apiVersion") {
        let read = |it: &Document<'_>| {
            debug(&it.read_at::<KubeadmConfigSpec>(&path!["spec"], UnknownKeys::Refuse).finish())
        };
        return debug(
            &Document::yaml_stream(text, Dialect::Kubernetes).map(|it| (read(&it[0]), it)),
        );
    }
    if !text.starts_with(['#', 'M']) {
        return String::new();
    }
    let user_data =
        UserData::parse(text.as_bytes()).map(|it| (it.merged_config(), it.expanded(), it));
    let config = text.contains("#cloud-config\n") && text.starts_with('#');
    let config = config
        .then(|| (CloudConfig::from_yaml(text), cloud_init::Source::new(text).map(|it| it.read())));
    debug(&(user_data, config))
}

fn leak(text: &str, shown: &str) -> Option<String> {
    let as_bytes = format!("{:?}", &MARKER.as_bytes()[..8]);
    let at =
        shown.to_lowercase().find(&MARKER[..8]).or(shown.find(as_bytes.trim_matches(['[', ']'])))?;
    let around = &shown.as_bytes()[at.saturating_sub(100)..shown.len().min(at + 40)];
    Some(format!("{text:?} shows: {}", String::from_utf8_lossy(around)))
}

#[test]
fn no_secret_of_any_format_is_shown() {
    let mut faults = Vec::new();
    for (frame, row) in FORMATS.iter().flat_map(|rows| rows[1..].iter().map(|row| (rows[0], row))) {
        let role = match row.split(':').next() {
            Some("joinConfiguration") => Role::Worker,
            Some("initConfiguration" | "clusterConfiguration") => Role::Init,
            _ => Role::None,
        };
        let mut kubeadm = options(role, "v1.34.0");
        kubeadm.token.take_if(|_| row.contains("oken"));
        let mut options = ReadOptions::new().kubeadm(kubeadm);
        options.values = frame.starts_with("apiVersion").then(Values::new);
        let cluster = "apiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nmetadata: {name: c}";
        let cluster = format!("{cluster}{}", certificates("c"));
        for (number, row) in planted(row).enumerate() {
            let text = frame.replace("ROW", &row);
            let sources = [Source::new("a", &text), Source::new("b", &cluster)];
            let sources = &sources[..if role == Role::None { 1 } else { 2 }];
            let (mut shown, is_taken) = shown(sources, &options);
            // An inspection names every key of an engine's own settings.
            if is_taken && !row.contains(&format!("{{\"{MARKER}")) {
                let found = inspect(sources, &options, None).unwrap();
                write!(shown, "{} {found:?}", found.value).unwrap();
            }
            if number == 0 && !is_taken {
                faults.push(format!("{text:?} is meant to be valid: {shown}"));
            }
            faults.extend(leak(&text, &(shown + &shown_by_types(&text))));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn nor_is_one_that_comes_by_a_variable_a_patch_or_an_option() {
    let mut faults = Vec::new();
    let template =
        |kind: &str, body: &str| format!("firstboot: v1\nvariables: {{v: {kind}}}\n{body}");
    let manifest = |spec: &str| FORMATS[11][0].replace("ROW", spec);
    let mut users = vec![
        template("{type: integer}", ""),
        template("{choices: [a]}", ""),
        template("{type: list, items: boolean}", ""),
        template(
            "{}",
            "users: [{name: a, passwordHash: '<%= v %>', uid: <%= v %>, system: <%= v %>}]",
        ),
        manifest("files: [{path: /a, content: ${v}}]"),
        manifest("preKubeadmCommands: ['${v}', '${v:1:x}']"),
        manifest("joinConfiguration: {discovery: {tlsBootstrapToken: ${v}}}"),
    ];
    users.extend(
        [
            "v",
            "v + 1",
            "v | int",
            "v | float",
            "v()",
            "v.a.b",
            "{}[v].a",
            "[1] | map(v)",
            "[1] | select(v) | list",
            "v | format(1)",
            "1 | attr(v)",
            "[v] | sum",
            "range(v)",
            "dict(**{v: 1}) | tojson(**{v: 1})",
        ]
        .map(|it| template("{}", &format!("files:\n- path: /a\n  content: |\n    <%= {it} %>"))),
    );
    for values in planted("v: \"@\"") {
        let read = Values::new().read(&Source::new("values", &values));
        faults.extend(leak(&values, &format!("{read:?}")));
        let options = ReadOptions::new().kubeadm(options(Role::None, "v1.34.0"));
        let options = options.values(read.unwrap_or_else(|_| Values::new().set("v", &values[3..])));
        for text in &users {
            faults.extend(leak(
                &format!("{values} in {text}"),
                &shown(&[Source::new("a", text)], &options).0,
            ));
        }
    }

    let base = "firstboot: v1\nfiles: [{path: /a, content: a}]";
    for operation in ["replace", "test", "move"] {
        for patch in
            planted(&format!("- {{op: {operation}, path: /files/0/content, value: \"@\"}}"))
        {
            let patched = Source::new("a", base).patch(Source::new("patch", &patch));
            faults.extend(leak(
                &patch,
                &shown(&[Source::new("base", base), patched], &ReadOptions::new()).0,
            ));
        }
    }
    for text in planted("abcdef.\"@\"").map(|it| it.replace('"', "")) {
        let mut kubeadm = options(Role::Worker, "v1.34.0");
        kubeadm.token = text.parse().ok();
        let parts =
            [AdditionalUserData::new("a", "text/cloud-config", format!("runcmd:\n- {text}"))];
        let for_kops = targets().map(|it| kops::user_data(Some(&text), &parts, &it));
        faults.extend(leak(
            &text,
            &format!("{:?}", (text.parse::<Token>(), kubeadm, parts, for_kops)),
        ));
    }
    for field in ["tls.key", "tls.crt"] {
        let secrets = certificates("c")
            .replace(&format!("\"{field}\":\""), &format!("\"{field}\":\"{MARKER}"));
        let text = format!(
            "{}\n---\napiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nmetadata: {{name: c}}{secrets}",
            manifest("")
        );
        let options = ReadOptions::new().kubeadm(options(Role::Init, "v1.34.0"));
        faults.extend(leak(field, &shown(&[Source::new("a", &text)], &options).0));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
