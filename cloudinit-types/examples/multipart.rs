//! Builds a config, adds a script beside it, and prints the user-data for both.
//!
//! Run it with `cargo run -p cloudinit-types --example multipart`.

use std::io::Write;

use cloudinit_types::user_data::{Part, PartKind, UserData};
use cloudinit_types::{CloudConfig, Command, Jinja, Permissions, User, UserEntry, WriteFile};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut ops = User::new("ops");
    ops.sudo.push("ALL=(ALL) NOPASSWD:ALL".into());

    let mut settings = WriteFile::text("/etc/app.conf", "listen = 8080\n");
    settings.owner = Some("ops:ops".into());
    settings.permissions = Some(Permissions::new(0o640)?);
    // Without this, validation points out that `ops` does not exist when files are written.
    settings.defer = Some(true);

    let mut config = CloudConfig::default();
    config.users = Some(vec![UserEntry::Default, ops.into()]);
    config.write_files.push(settings);
    config.packages.push("nginx".into());
    config.runcmd.push(Command::args(["systemctl", "enable", "--now", "nginx"]));
    let config = config.validate().conclude(config)?.value;

    let user_data = UserData::new([
        Part::cloud_config(&config, Jinja::Off)?,
        Part::new(PartKind::Script, "#!/bin/sh\necho ready\n").named("ready.sh"),
    ]);
    Ok(std::io::stdout().write_all(&user_data.to_bytes()?)?)
}
