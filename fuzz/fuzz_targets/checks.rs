//! Texts as units, scripts and daemons' files. The other targets seldom get this far into them.
#![no_main]

use bootstrap_convert::model::{Command, File, Machine, Unit, User};
use bootstrap_convert::{Engine, Input, InvalidValue, ReadOptions, render};

const PATHS: [&str; 12] = [
    "/opt/a.sh",
    "/etc/systemd/system/b.service",
    "/etc/systemd/system/a.service.d/c.conf",
    "/etc/systemd/system/var-a.mount",
    "/etc/systemd/system/a.timer",
    "/etc/containers/systemd/a.container",
    "/etc/sudoers.d/a",
    "/etc/cron.d/a",
    "/etc/ssh/sshd_config.d/90-a.conf",
    "/etc/profile.d/a.sh",
    "/etc/netplan/a.yaml",
    "/home/ops/.ssh/authorized_keys",
];

fn machine(texts: &[&str]) -> Result<Machine, InvalidValue> {
    let text = |number: usize| texts[number % texts.len()];
    let mut machine = Machine::new()
        .unit(Unit::new("a.service")?.enabled(true).contents(text(0))?)
        .command(Command::new("a", text(1))?)
        .user(
            User::new("ops")?
                .sudo(text(2).lines().next().unwrap_or_default())
                .or(User::new("ops"))?,
        );
    for (number, path) in PATHS.into_iter().enumerate() {
        machine = machine.file(File::new(path, text(number))?.mode(if number == 0 {
            0o755
        } else {
            0o644
        })?);
    }
    Ok(machine)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let texts =
        Vec::from_iter(firstboot_fuzz::files(bytes).filter_map(|it| str::from_utf8(it).ok()));
    let Some(Ok(machine)) = (!texts.is_empty()).then(|| machine(&texts)) else { return };
    let engine = if bytes.len().is_multiple_of(2) { Engine::Ignition } else { Engine::CloudInit };
    firstboot_fuzz::check_rendering(render(
        &machine,
        &firstboot_fuzz::target(engine, bytes.len() / 2),
    ));

    let written = machine.to_yaml();
    let Ok(input) = Input::read(&written, &ReadOptions::new()) else { return };
    for finding in &input.check() {
        assert!(!finding.is_error(), "{finding}");
        assert!(finding.span.is_none_or(|span| written.get(span.range()).is_some()), "{finding}");
    }
});
