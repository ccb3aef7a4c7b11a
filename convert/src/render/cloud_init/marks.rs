//! How bootstrap data, which has no early script, keeps its commands from running on half a machine.
//!
//! `write_files` stops at the first file that fails, in each of its two rounds. So if the last file of a round
//! is there, all of them are.

use bootstrap_document::InvalidValue;
use cloudinit_types::{CloudConfig, Permissions, WriteFile};

use crate::render::plan::Plan;
use crate::render::script::{SETUP, Script};

/// Empty files that end the first round and the deferred one.
const MARKS: [(bool, &str); 2] =
    [(false, "/var/lib/firstboot/written"), (true, "/var/lib/firstboot/written-last")];

/// Ends each round with a file that cannot be the image's, and gives the shell that checks for those files and
/// runs the `setup` script.
pub(super) fn add(
    plan: &Plan<'_>,
    setup: Option<String>,
    config: &mut CloudConfig,
) -> Result<Vec<String>, InvalidValue> {
    let has_commands = !plan.machine.commands.is_empty() || plan.sections.layout.has_native_runcmd;
    // A cloud-config's own files keep its way, in which the commands run regardless.
    let is_guarded = has_commands && plan.files.iter().any(|file| !file.method.is_plain());
    let mut checks = Vec::new();
    for (is_deferred, mark) in MARKS.into_iter().filter(|_| is_guarded) {
        let files = &mut config.write_files;
        let last = files.iter().rfind(|file| file.defer.unwrap_or(false) == is_deferred);
        let Some(last) = last.filter(|_| is_deferred || setup.is_none()) else { continue };
        let mut check = Script::default();
        if last.path.starts_with("/run/cluster-api/") {
            check.text("test -e").word(&last.path);
        } else {
            check.text("rm").word(mark);
            files.push(WriteFile::text(mark, ""));
            files.last_mut().into_iter().for_each(|it| it.defer = is_deferred.then_some(true));
        }
        checks.push(check.body().into());
    }
    if let Some(text) = setup {
        // It is never deferred: by then a user may be logged in, and see it before it has its mode.
        let mut file = WriteFile::text(SETUP, text);
        file.permissions = Some(Permissions::new(0o400)?);
        config.write_files.push(file);
        checks.push(format!("sh {SETUP}"));
    }
    Ok(checks)
}
