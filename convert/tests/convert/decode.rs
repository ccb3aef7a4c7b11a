//! The files that user-data would leave on an empty image, worked out without the renderers' code.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_convert::document::yaml::Dialect;
use bootstrap_convert::document::{Document, UnknownKeys, gzip};
use bootstrap_convert::ignition::Config;
use bootstrap_convert::model::Machine;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::generate::is_inert;

const SETUP: &str = "/var/lib/firstboot/setup.sh";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Written {
    pub(crate) bytes: Vec<u8>,
    pub(crate) mode: u32,
    pub(crate) user: String,
    pub(crate) group: String,
}

impl Default for Written {
    fn default() -> Self {
        Self { bytes: Vec::new(), mode: 0o644, user: "root".into(), group: "root".into() }
    }
}

impl Written {
    /// As `chown` does, which clears setuid and setgid.
    fn chown(&mut self, owner: &str) {
        let (user, group) = owner.split_once(':').unwrap_or((owner, ""));
        for (field, name) in [(&mut self.user, user), (&mut self.group, group)] {
            if !name.is_empty() {
                *field = name.into();
            }
        }
        self.mode &= !0o6000;
    }
}

pub(crate) type Files = BTreeMap<String, Written>;

pub(crate) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn expected_files(machine: &Machine) -> Files {
    let mut files = Files::new();
    // The image has the start of a system file that is appended to.
    for file in machine.files.iter().filter(|file| !file.append || is_inert(file)) {
        let written = files.entry(file.path.to_string()).or_default();
        written.bytes = file.content.bytes(usize::MAX).unwrap().into();
        file.owner.iter().for_each(|owner| written.chown(&owner.to_string()));
        written.mode = file.mode.map_or(0o644, |mode| mode.bits().into());
    }
    files
}

pub(crate) fn from_ignition(user_data: &[u8]) -> Files {
    let config: Config = serde_json::from_slice(user_data).unwrap();
    let mut files = Files::new();
    // What Ignition writes to these places is hidden once they are mounted.
    for file in config
        .storage
        .files
        .iter()
        .filter(|file| !file.path.starts_with("/run/") && !file.path.starts_with("/tmp/"))
    {
        let written = files.entry(file.path.to_string()).or_default();
        let parts = [&file.contents].into_iter().chain(&file.append);
        written.bytes =
            parts.filter_map(|part| part.inline_bytes(usize::MAX).unwrap()).flatten().collect();
        let [user, group] = [&file.user, &file.group]
            .map(|it| it.name.clone().or(it.id.map(|id| id.to_string())).unwrap_or_default());
        written.chown(&format!("{user}:{group}"));
        written.mode = file.mode.map_or(0o644, |mode| mode.bits() & 0o777);
    }
    run_setup(files)
}

/// A cloud-config, or Ignition's JSON, as plain values.
pub(crate) fn tree(user_data: &[u8]) -> Value {
    if user_data.starts_with(b"{") {
        return serde_json::from_slice(user_data).unwrap();
    }
    let document = Document::yaml(str::from_utf8(user_data).unwrap(), Dialect::CloudInit).unwrap();
    document.read(UnknownKeys::Refuse).finish().unwrap().value
}

pub(crate) fn from_cloud_config(user_data: &[u8]) -> Files {
    let config = tree(user_data);
    let mut files = Files::new();
    run(config["bootcmd"][0].as_str().unwrap_or_default(), &mut files);
    for entry in config["write_files"].as_array().into_iter().flatten() {
        let text = |key: &str| entry[key].as_str();
        let content = text("content").unwrap();
        let written = files.entry(text("path").unwrap().into()).or_default();
        written.bytes = match text("encoding") {
            None => content.into(),
            Some("base64") => STANDARD.decode(content).unwrap(),
            Some(_) => gzip::decompress(&STANDARD.decode(content).unwrap(), usize::MAX).unwrap(),
        };
        written.mode = text("permissions").map(octal).filter(|&mode| mode != 0).unwrap_or(0o644);
        written.chown(text("owner").unwrap_or("root:root"));
    }
    run_setup(files)
}

fn octal(digits: &str) -> u32 {
    u32::from_str_radix(digits, 8).unwrap()
}

fn run_setup(mut files: Files) -> Files {
    let script = files.remove(SETUP).unwrap_or_default().bytes;
    run(str::from_utf8(&script).unwrap(), &mut files);
    files
}

/// Carries out the lines of a script that change a regular file.
fn run(script: &str, files: &mut Files) {
    for line in lines_of_words(&without_functions(script)) {
        match line.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["printf", "%s", data, ref rest @ .., path] => {
                let file = files.entry(path.into()).or_default();
                file.bytes.extend(if rest.contains(&"base64") {
                    STANDARD.decode(data).unwrap()
                } else {
                    data.into()
                });
                file.mode = if rest.contains(&"install") { 0o600 } else { file.mode };
            }
            ["chown", "-h", owner, path] | ["chown", owner, path] => {
                files.get_mut(path).into_iter().for_each(|file| file.chown(owner))
            }
            ["chmod", mode, path] => {
                files.get_mut(path).into_iter().for_each(|file| file.mode = octal(mode))
            }
            _ => {}
        }
    }
}

/// A function's body does nothing by itself, and its nested quotes are beyond [`lines_of_words`].
fn without_functions(script: &str) -> String {
    let mut is_inside = false;
    let is_outside = |line: &&str| {
        let is_part = is_inside || line.ends_with("() {\n");
        is_inside = is_part && *line != "}\n";
        !is_part
    };
    script.split_inclusive('\n').filter(is_outside).collect()
}

/// What the shell would expand does not come out as it was written.
pub(crate) fn lines_of_words(script: &str) -> Vec<Vec<String>> {
    let (mut lines, mut line, mut word) = (Vec::new(), Vec::new(), None::<String>);
    let mut characters = script.chars();
    while let Some(character) = characters.next() {
        match character {
            '\'' => word
                .get_or_insert_default()
                .extend(characters.by_ref().take_while(|&next| next != '\'')),
            '\\' => word.get_or_insert_default().extend(characters.next()),
            '$' | '`' | '"' | ';' | '#' => word.get_or_insert_default().push('\u{fffd}'),
            ' ' => line.extend(word.take()),
            '\n' => lines.push(line.drain(..).chain(word.take()).collect()),
            other => word.get_or_insert_default().push(other),
        }
    }
    lines
}
