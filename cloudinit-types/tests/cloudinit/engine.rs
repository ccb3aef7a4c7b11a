//! The real cloud-init, on what we write and on what we call an error.

use cloudinit_types::user_data::{Part, PartKind, UserData};
use cloudinit_types::{CloudConfig, Jinja, MergeHow, WriteFile, jinja, validate};
use testkit::rig::{self, Engine, Snapshot};

use crate::{brief, config, headed};

fn contents<'s>(machine: &'s Snapshot, path: &str) -> &'s serde_json::Value {
    &machine.fact(1, &format!("file:{path}"))["text"]
}

const AWKWARD: &str = "é {{ a }} ${#b} {% c %} MIME-Version: 1\n--==user-data-part==\n";

#[test]
#[ignore = "needs the rig"]
fn cloud_init_runs_a_multipart_that_we_wrote() {
    let with_file = |path, text: &str, jinja| {
        let mut config = CloudConfig::default();
        config.write_files.push(WriteFile::text(path, text));
        config.merge_how = Some(MergeHow::appending());
        Part::cloud_config(&config, jinja).unwrap()
    };
    let live = format!("{}{{{{ v1[\"cloud_name\"] | length > 0 }}}}", jinja::escape(AWKWARD));
    let mut user_data = UserData::new([
        with_file("/etc/plain", AWKWARD, Jinja::Off),
        with_file("/etc/inert", AWKWARD, Jinja::Inert),
        with_file("/etc/live", &live, Jinja::Live),
        Part::archive(&[with_file("/etc/archived", AWKWARD, Jinja::Off)]).unwrap(),
        Part::new(PartKind::Boothook, "#!/bin/sh\necho hook >/etc/trace\n"),
        Part::new(PartKind::Script, "#!/bin/sh\necho \"é ${0##*/}\" >>/etc/trace\n")
            .named("b\n\"; x=é.sh"),
        Part::new(PartKind::Script, "#!/bin/sh\necho first >>/etc/trace\n").named("a.sh"),
    ]);
    user_data.gzip = true;
    let bytes = user_data.to_bytes().unwrap();
    assert_eq!(brief(&validate(&bytes)), ["x"; 0]);
    let machine = rig::boot(Engine::CloudInit, &bytes, 1, &[]);
    assert_eq!(machine.errors(), ["x"; 0]);
    for path in ["/etc/plain", "/etc/inert", "/etc/archived"] {
        assert_eq!(contents(&machine, path), AWKWARD, "{path}");
    }
    assert_eq!(*contents(&machine, "/etc/live"), format!("{AWKWARD}True"));
    assert_eq!(contents(&machine, "/etc/trace"), "hook\nfirst\né bx.sh\n");
}

#[test]
#[ignore = "needs the rig"]
fn cloud_init_merges_as_we_do() {
    use crate::merging::{EARLIER, LATER, TABLE};
    // Each rule works on keys of its own, so that one boot judges them all.
    let own =
        |text: &str, n: usize| text.lines().map(|line| format!("t{n}{line}\n")).collect::<String>();
    let mut parts = vec![Part::new(
        PartKind::Script,
        "#!/bin/sh\ngrep -v '^#' /var/lib/cloud/instance/cloud-config.txt >/etc/merged\n",
    )];
    for (n, (how, _)) in TABLE.iter().enumerate() {
        let later = format!("{}merge_how: '{how}'", own(LATER, n));
        parts.extend(
            [own(EARLIER, n), later].map(|body| Part::new(PartKind::CloudConfig, headed(&body))),
        );
    }
    let user_data = UserData::new(parts);
    let machine = rig::boot(Engine::CloudInit, &user_data.to_bytes().unwrap(), 1, &[]);
    let theirs = config(contents(&machine, "/etc/merged").as_str().unwrap());
    assert_eq!(theirs.keys().count(), 4 * TABLE.len());
    assert_eq!(user_data.merged_config().unwrap().value.config, theirs);
}

#[test]
#[ignore = "needs the rig"]
fn faults_that_the_schema_misses_are_real() {
    let user_data = headed(
        "# MIME-Version: 1.0
users: ['good, spaced']
runcmd: [touch /etc/repeated]
runcmd: ['printf é | od -An -tx1 >/etc/damaged']
write_files:
  - {path: /etc/not-octal, permissions: '0689'}
  - {path: /etc/zero, permissions: '0000'}
  - {path: /etc/early, owner: good}
  - {path: /etc/after-early}
  - {path: /etc/not-base64, encoding: b64, content: a, defer: true}",
    );
    let expected = [
        "error invalid-value users.0",
        "error duplicate-key runcmd",
        "error damaged-text",
        "error invalid-value write_files.0.permissions",
        "error invalid-value write_files.1.permissions",
        "error needs-defer write_files.2.owner",
        "error invalid-value write_files.4.content",
    ];
    assert_eq!(brief(&validate(user_data.as_bytes())), expected);
    // The damage would lose the whole config, so it gets a boot of its own.
    let damaged = rig::boot(Engine::CloudInit, user_data.as_bytes(), 1, &[]);
    assert_ne!(contents(&damaged, "/etc/damaged"), " c3 a9\n");
    let machine = rig::boot(Engine::CloudInit, user_data.replace('é', "ab").as_bytes(), 1, &[]);
    assert_eq!(contents(&machine, "/etc/damaged"), " 61 62\n");
    for path in ["file:/etc/not-octal", "file:/etc/zero"] {
        assert_eq!(machine.fact(1, path)["mode"], "0644");
    }
    assert!(machine.fact(1, "user:good").is_object());
    for absent in [
        "user:spaced",
        "user: spaced",
        "file:/etc/after-early",
        "file:/etc/not-base64",
        "file:/etc/repeated",
    ] {
        assert!(machine.fact(1, absent).is_null(), "{absent}");
    }
}
