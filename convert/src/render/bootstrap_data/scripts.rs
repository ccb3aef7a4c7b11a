//! Commands and scripts as entries of `runcmd`, which is all that some providers run.

use bootstrap_document::InvalidValue;
use bootstrap_model::{Data, File, Machine, Method, Section};
use cloudinit_types::user_data::{Part, PartKind};

use crate::native::Sections;
use crate::native::cloud_init::quoted;
use crate::native::parts::{RUNCMD, Stage, fits_runcmd, native_scripts};
use crate::native::reserved::STATE;
use crate::render::script::END_OF_SUBSHELL;

/// The machine of `sections`, with each command in `runcmd` that can be. Scripts that would be parts of a MIME
/// message become files that `runcmd` starts, unless another part needs the message anyway.
pub(crate) fn in_runcmd(sections: &Sections<'_>) -> Result<Machine, InvalidValue> {
    let mut machine = sections.machine.clone();
    for command in machine.commands.iter_mut().take_while(|it| it.plain || fits_runcmd(it)) {
        command.plain = true;
    }
    let mut parts = machine.native.parts.iter().zip(&sections.parts);
    let has_only_scripts = parts.all(|(kept, part)| {
        kept.is_placeholder() || part.kind() == Some(PartKind::Script) && is_program(part)
    });
    if !has_only_scripts || sections.layout.scripts.iter().any(|(stage, _)| *stage != Stage::User) {
        return Ok(machine);
    }
    let mut files = Vec::new();
    let mut save = |script: &[u8]| {
        let path = format!("{STATE}/scripts/{}", files.len() + 1);
        files.push(File::new(path.as_str(), script)?.mode(0o700)?.method(Method::Plain));
        Ok::<_, InvalidValue>(path)
    };
    for command in machine.commands.iter_mut().take(sections.layout.commands) {
        if !fits_runcmd(command) {
            command.script = save(command.script.as_bytes())?.try_into()?;
            command.interpreter = Some("/bin/sh".parse()?);
        }
    }
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for ((_, name), place) in native_scripts(&sections.parts, 0) {
        let entries = if name.as_str() < RUNCMD { &mut before } else { &mut after };
        entries.push(Data::Text(save(&sections.parts[place].body)?));
    }
    machine.files.append(&mut files);
    let native = &mut machine.native;
    native.parts.clear();
    // The entries of the template follow those of the other section.
    let has_template = native.jinja_config.get(RUNCMD).is_some();
    if !after.is_empty() {
        fence(&mut native.cloud_config, false);
        fence(&mut native.jinja_config, true);
    }
    surround(&mut native.cloud_config, before, Vec::new());
    let last = if has_template { &mut native.jinja_config } else { &mut native.cloud_config };
    surround(last, Vec::new(), after);
    Ok(machine)
}

/// Whether the kernel can run the part as it is. cloud-init would mend the line ends of DOS.
fn is_program(part: &Part) -> bool {
    let first_line = part.body.split(|&byte| byte == b'\n').next().unwrap_or_default();
    first_line.starts_with(b"#!") && !first_line.ends_with(b"\r")
}

/// Makes the section's `runcmd` one subshell, so that its `exit`, `cd` or `set -e` does not reach what follows.
fn fence(section: &mut Section, is_template: bool) {
    let line = |entry: &Data| match entry {
        Data::List(words) => {
            let quote = |word: &Data| quoted(&word.key_text(), is_template, |text| text.into());
            Vec::from_iter(words.iter().map(quote)).join(" ")
        }
        line => line.key_text(),
    };
    let entries = section.list(RUNCMD).iter().filter(|entry| **entry != Data::Null);
    let script = Vec::from_iter(entries.map(line)).join("\n");
    if !script.is_empty() {
        let entry = Data::Text(format!("( :\n{script}\n{END_OF_SUBSHELL}"));
        section.insert(RUNCMD, Data::List(vec![entry]));
    }
}

/// Adds entries at both ends of the section's `runcmd`.
fn surround(section: &mut Section, before: Vec<Data>, after: Vec<Data>) {
    if !(before.is_empty() && after.is_empty()) {
        let entries = [before, section.list(RUNCMD).to_vec(), after].concat();
        section.insert(RUNCMD, Data::List(entries));
    }
}
