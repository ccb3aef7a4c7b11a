//! Remote files, from a server that answers with the path, the login and the header that it got.

use std::fs;

use bootstrap_convert::Engine;
use bootstrap_convert::model::{Command, File};
use serde_json::{Value, json};
use testkit::rig;

use super::{Booted, expect};
use crate::{ENGINES, for_debian, machine};

fn served() -> String {
    testkit::repository("convert/tests/convert/boot/served").display().to_string()
}

#[test]
#[ignore = "needs the rig"]
fn both_engines_fetch_alike_and_log_no_login() {
    let table = [
        ("me:S3CRET@HOST/login", "", "/login|me:S3CRET|"),
        ("m%40e:S3CRET%2F%C3%A9:@@HOST/encoded", "", "/encoded|m@e:S3CRET/é:@|"),
        ("S3CRET@HOST/token", "", "/token|S3CRET:|"),
        ("me:S3CRET@HOST/both", "headers: {authorization: Basic YTpi}", "/both|a:b|"),
        ("HOST/é a/%25?q=é&b=a%20b#end", "headers: {X-Token: é}", "/é a/%?q=é&b=a b||é"),
        ("HOST?q", "", "/?q||"),
        ("me:S3CRET@HOST/away", "headers: {X-Token: S3CRET}", "/landed||"),
        ("HOST/relative", "headers: {X-Token: S3CRET}", "/landed||"),
        ("HOST/signed-in", "", "/landed|other:word|"),
        ("HOST/busy", "", "/busy||"),
        ("HOST/packed", "gzip: true", "/packed||"),
        ("HOST/nothing", "", ""),
    ];
    let mut model = "files:\n".to_owned();
    for (index, (url, more, _)) in table.iter().enumerate() {
        let url = url.replace("HOST", "127.0.0.1:8080");
        model += &format!("- {{path: /srv/{index}, source: {{url: 'http://{url}', {more}}}}}\n");
    }
    let look =
        "{ journalctl; cat /var/log/cloud-init*; } | grep -c 'S3CRE[T]' >/srv/logged || true";
    let machine = machine(&model).command(Command::new("look", look).unwrap());
    let logs = tempfile::tempdir().unwrap();
    let settings = [("RIG_SERVE", &*served()), ("RIG_LOGS", logs.path().to_str().unwrap())];
    let booted = Booted::new(&machine, 1, &settings);
    for (index, (_, _, text)) in table.iter().enumerate() {
        booted.expect(&format!("file:/srv/{index}"), json!({"text": text}));
    }
    booted.expect("file:/srv/logged", json!({"text": "0\n"}));
    let log = fs::read_to_string(logs.path().join("ignition.log")).unwrap();
    assert!(log.contains("8080/login") && !log.contains("S3CRET"), "{log}");
    booted.assert_same(&[]);
}

/// A failure ends the setup script, so a command calls the downloader for each case.
#[test]
#[ignore = "needs the rig"]
fn the_downloader_gives_up_at_once_on_what_cannot_succeed() {
    let table = [
        ("http://HOST/missing", "HTTP status 404"),
        ("http://HOST/partial", "HTTP status 206"),
        ("http://HOST/cut", "the download is incomplete"),
        ("http://HOST/loop", "too many redirects"),
        ("http://HOST/to-file", "the redirect is not to HTTP"),
        ("http://me:S3CRET@127.0.0.1:S3CRET/", "InvalidURL"),
        ("https://HOST/", "SSL"),
        ("http://HOST/cut-once", "600 /cut-once|me:S3CRET|"),
        ("http://HOST/relative", "600 /landed|me:S3CRET|"),
        ("http://me:S3CRET@Straße.テスト:8080/name", "600 /name|me:S3CRET|"),
    ];
    let helper = include_str!("../../../src/render/script/helpers/downloads/download.sh");
    let mut script = helper.to_owned();
    for (index, (url, _)) in table.iter().enumerate() {
        let (url, to) =
            (url.replace("HOST", "me:S3CRET@127.0.0.1:8080"), format!("/run/got/{index}"));
        script += &format!(
            "{{ echo '{url}' | download {to} && echo $(stat -c %a {to}) $(cat {to}); }} 2>&1 |\n\
             sed '/trying again/d; s/^[^ ]*: //; s/^.SSL.*/SSL/' >>/srv/report\n"
        );
    }
    let hosts =
        File::new("/etc/hosts", "127.0.0.1 xn--strae-oqa.xn--zckzah\n").unwrap().append(true);
    let machine = machine("").file(hosts).command(Command::new("try", script).unwrap());
    let user_data = for_debian(&machine, Engine::CloudInit);
    let booted = rig::boot(rig::Engine::CloudInit, &user_data, 1, &[("RIG_SERVE", &served())]);
    let report: String = table.iter().map(|(_, line)| format!("{line}\n")).collect();
    expect(&booted, 1, "file:/srv/report", &json!({"text": report}));
}

#[test]
#[ignore = "needs the rig"]
fn content_without_its_hash_is_not_written() {
    let hash = "0".repeat(64);
    let machine = machine(&format!(
        "files: [{{path: /opt/tool, source: {{url: 'http://127.0.0.1:8080/plain', hash: sha256-{hash}}}}}]\n\
         commands: [{{name: later, script: touch /srv/later}}]"
    ));
    let folder = super::settings::served();
    let [ignition, cloud_init] = ENGINES.map(|(engine, on_rig)| {
        rig::boot(
            on_rig,
            &for_debian(&machine, engine),
            1,
            &[("RIG_SERVE", folder.path().to_str().unwrap())],
        )
    });
    assert!(ignition.errors().concat().contains("hash verification failed"), "{ignition:?}");
    assert_ne!(cloud_init.errors(), [""; 0]);
    expect(
        &cloud_init,
        1,
        "file:/var/lib/firstboot/downloads/opt/tool",
        &json!({"text": "remote\n"}),
    );
    expect(&cloud_init, 1, "file:/opt/tool", &Value::Null);
    expect(&cloud_init, 1, "file:/srv/later", &Value::Null);
}
