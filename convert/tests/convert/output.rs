//! The form and the size of the output. `snapshots` has its bytes.

use bootstrap_convert::ignition::Version;
use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Os, Target, render};
use serde_json::{Value, json};

use crate::{decode, machine};

fn text(machine: &Machine, target: &Target) -> String {
    String::from_utf8(render(machine, target).unwrap().value.into_bytes()).unwrap()
}

fn json(machine: &Machine, target: &Target) -> Value {
    serde_json::from_str(&text(machine, target)).unwrap()
}

#[test]
fn an_empty_machine_asks_for_nothing() {
    assert_eq!(text(&Machine::new(), &Target::new(Engine::CloudInit)), "#cloud-config\n{}\n");
    assert_eq!(
        json(&Machine::new(), &Target::new(Engine::Ignition)),
        json!({"ignition": {"version": "3.0.0"}})
    );
}

#[test]
fn the_spec_is_the_lowest_that_suffices_unless_one_is_asked_for() {
    let version =
        |body, target: &Target| json(&machine(body), target)["ignition"]["version"].clone();
    let target = Target::for_os(Os::FLATCAR);
    assert_eq!(version("files: [{path: /opt/a, mode: '4755'}]", &target), "3.0.0");
    assert_eq!(version("users: [{name: core, absent: true}]", &target), "3.2.0");
    assert_eq!(version("", &target.spec(Version::V3_5)), "3.5.0");
}

#[test]
fn spec_3_6_sets_special_bits_itself() {
    let setgid = machine(
        "directories: [{path: /srv/a, mode: '2775', owner: ':adm'}]\nfiles: [{path: /srv/a/b}]",
    );
    let config = json(&setgid, &Target::new(Engine::Ignition).spec(Version::V3_6));
    assert_eq!(config["storage"]["directories"][0]["mode"], 0o2775);
    assert_eq!(config["storage"]["files"][0]["group"], json!({"id": 0}));
    assert_eq!(config["systemd"], Value::Null);
}

#[test]
fn time_servers_go_to_the_daemon_that_the_system_runs() {
    let ntp = machine("ntp: {servers: [time.example.net]}");
    let table = [
        (Os::FEDORA_COREOS, "/etc/chrony.conf"),
        (Os::RHCOS, "/etc/chrony.conf"),
        (Os::FLATCAR, "/etc/systemd/timesyncd.conf.d/firstboot.conf"),
        (Os::FLATCAR, "/etc/ntp.conf"),
        (Os::AMAZON_LINUX, "/etc/chrony.conf"),
    ];
    for (os, path) in table {
        let decode = if os.engine == Engine::Ignition {
            decode::from_ignition
        } else {
            decode::from_cloud_config
        };
        let files = decode(text(&ntp, &Target::for_os(os)).as_bytes());
        assert!(str::from_utf8(&files[path].bytes).unwrap().contains("time.example.net"), "{path}");
    }
}

#[test]
fn a_lone_command_with_the_meaning_of_runcmd_is_just_that() {
    let lone = machine("commands: [{name: a, onFailure: continue, script: 'echo {{ a }}: b'}]");
    assert_eq!(
        text(&lone, &Target::new(Engine::CloudInit)),
        "#cloud-config\nruncmd:\n  - \"echo {{ a }}: b\"\n"
    );
}

#[test]
fn the_node_workload_packs_small_from_every_format() {
    use bootstrap_convert::{Input, Pack, ReadOptions};

    let table = [
        ("bu", Os::FEDORA_COREOS, 14_450),
        ("ign", Os::FEDORA_COREOS, 14_450),
        ("bu", Os::UBUNTU, 12_000),
        ("cloud-config.yaml", Os::UBUNTU, 11_000),
    ];
    for (extension, os, limit) in table {
        let text =
            std::fs::read(testkit::repository(&format!("benches/workloads/node.{extension}")))
                .unwrap();
        let input = Input::read(&text, &ReadOptions::new()).unwrap();
        let size =
            input.render(&Target::for_os(os).pack(Pack::Always)).unwrap().value.as_bytes().len();
        assert!(size <= limit, "{extension}: {size} bytes");
    }
}

#[test]
fn ignition_is_packed_harder_where_that_makes_it_fit() {
    use bootstrap_convert::{Input, Platform, ReadOptions};

    let text = std::fs::read(testkit::repository("benches/workloads/node.bu")).unwrap();
    let input = Input::read(&text, &ReadOptions::new()).unwrap();
    let size = |platform| {
        let target = Target::for_os(Os::FEDORA_COREOS).platform(platform);
        input.render(&target).unwrap().value.as_bytes().len()
    };
    let (roomy, mut tight) = (size(Platform::AWS), Platform::AWS);
    tight.limit = Some(roomy - 1);
    assert!(size(tight) < roomy);
}

#[test]
fn output_grows_with_the_sum_of_units_mounts_and_commands_and_not_their_product() {
    for engine in [Engine::Ignition, Engine::CloudInit] {
        let size = |count: usize| {
            let list = |entry: &str| {
                Vec::from_iter((100..100 + count).map(|n| entry.replace('N', &n.to_string())))
                    .join(", ")
            };
            let body = format!(
                "units: [{}]\nmounts: [{}]\ncommands: [{}]",
                list("{name: uN.service, contents: '[Service]'}"),
                list("{device: tmpfs, path: /srv/N, type: tmpfs}"),
                list("{name: cN, script: a, after: [multi-user.target]}"),
            );
            crate::for_debian(&machine(&body), engine).len()
        };
        assert!(size(200) < 10 * size(20), "{engine}");
    }
}
