//! Model files as the first release wrote them, in `tests/stored/v1`. Never edit those.

use std::fs;

use bootstrap_convert::model::{Machine, Method};
use bootstrap_convert::{Engine, Os, Platform, Target, render};

fn open(name: &str) -> (String, Machine) {
    let text = fs::read_to_string(testkit::repository(&format!("tests/stored/v1/{name}"))).unwrap();
    let machine = Machine::from_yaml(&text).unwrap().value;
    (text, machine)
}

#[test]
fn each_opens_whole_and_renders() {
    let entries = fs::read_dir(testkit::repository("tests/stored/v1")).unwrap();
    let names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    assert_eq!(names.len(), 8);
    for name in names {
        let (text, machine) = open(&name);
        assert_eq!(machine.to_yaml(), text, "{name}");
        for engine in [Engine::Ignition, Engine::CloudInit] {
            let target = Target::new(engine).os(Os::DEBIAN).platform(Platform::AWS);
            render(&machine, &target).unwrap_or_else(|found| panic!("{name}: {found}"));
        }
    }
}

#[test]
fn plain_write_files_writes_each_file_when_it_always_did() {
    let (_, machine) = open("cloud-config.yaml");
    let machine = machine.with_methods();
    let with = |method| {
        Vec::from_iter(
            machine.files.iter().filter(|it| it.method == method).map(|it| it.path.as_str()),
        )
    };
    assert_eq!(
        with(Method::Plain),
        ["/etc/rc.local", "/etc/unknown", "/opt/app/b/second.conf", "/opt/app/c/third.conf"]
    );
    assert_eq!(
        with(Method::Deferred),
        ["/etc/skel/.vimrc", "/etc/login.defs", "/etc/default/useradd",]
    );
    // Its parents are root's, unless the machine lists them.
    assert!(with(Method::ReplaceFile).contains(&"/home/alice/.config/a/b.conf"));
}
