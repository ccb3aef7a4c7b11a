//! Builds a config, adds a script beside it, and prints the user-data for both.
//!
//! Run it with `cargo run -p cloudinit-types --example multipart`.

use std::io::Write;

use cloudinit_types::user_data::{Part, PartKind, UserData};
use cloudinit_types::{Accepted, CloudConfig, Command, Jinja, User, WriteFile};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let settings = WriteFile::text("/etc/app.conf", "listen = 8080\n").permissions(0o640)?;
    let config = CloudConfig::new()
        .add_user(User::new("ops").sudo("ALL=(ALL) NOPASSWD:ALL"))
        // Without `defer`, validation points out that `ops` does not exist when files are written.
        .write_files(settings.owner("ops:ops").defer(true))
        .packages("nginx")
        .runcmd(Command::args(["systemctl", "enable", "--now", "nginx"]));
    let Accepted { value: config, warnings } = config.validate().conclude(config)?;
    warnings.iter().for_each(|warning| eprintln!("{warning}"));

    let user_data = UserData::new([
        Part::cloud_config(&config, Jinja::Off)?,
        Part::new(PartKind::Script, "#!/bin/sh\necho ready\n").named("ready.sh"),
    ]);
    Ok(std::io::stdout().write_all(&user_data.to_bytes()?)?)
}
