//! `write_files`.

use std::collections::HashMap;

use bootstrap_document::path;
use bootstrap_model::{
    AbsolutePath, Account, Content, File, Method, Mode, Owner, References, Remote, Url,
};
use cloudinit_types::{CloudConfig, Encoding, WriteFile};

use super::{keys, note_native};
use crate::import::draft::Draft;
use crate::import::entry::Entry;
use crate::import::normalize_path;
use crate::native::reserved;
use crate::target::paths::shapes_accounts;

pub(super) fn convert(config: &CloudConfig, rest: &mut CloudConfig, draft: &mut Draft) {
    if config.write_files.is_empty() {
        return;
    }
    let has_modules = keys::others(config).next().is_some();
    let installs =
        !config.packages.is_empty() || config.package_upgrade == Some(true) || config.ntp.is_some();
    let mut stays = vec![false; config.write_files.len()];
    for (path, indices) in by_path(&config.write_files) {
        let mut entry =
            draft.entry(path!["write_files", indices.last().copied().unwrap_or_default()]);
        let mut file = None;
        for &index in &indices {
            let item = &config.write_files[index];
            // Joined, the entries are written at one time, and what cloud-init does in between is lost.
            let is_split = item.defer != config.write_files[indices[0]].defer;
            entry.inexact_if(is_split && (has_modules || installs || shapes_accounts(&path)));
            let at = draft.at(path!["write_files", index]);
            file = entry.within(at, |entry| add(file, item, &path, entry));
        }
        if let Some(File { content, .. }) = &mut file
            && let Content::Bytes(bytes) = content
        {
            *content = std::mem::take(bytes).into();
        }
        check_place(&path, config, &mut entry);
        let mode = file.as_ref().and_then(|file| file.mode);
        if mode.is_some_and(|mode| mode.bits() > 0o777) && draft.takes(&entry) {
            let in_machine = path!["files", draft.machine.files.len(), "mode"];
            draft.origins.add(in_machine, entry.path("permissions"));
        }
        if !draft.add(entry, file, "files", |machine| &mut machine.files) {
            indices.iter().for_each(|&index| stays[index] = true);
        }
    }
    for (kept, index) in (0..stays.len()).filter(|&index| stays[index]).enumerate() {
        note_native(path!["write_files", kept], path!["write_files", index], draft);
    }
    let mut stays = stays.into_iter();
    rest.write_files.retain(|_| stays.next() == Some(true));
}

/// Each path, with its entries in the order in which cloud-init applies them.
fn by_path(files: &[WriteFile]) -> Vec<(String, Vec<usize>)> {
    let (mut paths, mut places) = (Vec::<(String, Vec<usize>)>::new(), HashMap::new());
    for (index, file) in files.iter().enumerate() {
        let path =
            normalize_path(&file.path).map_or_else(|| file.path.clone(), |path| format!("/{path}"));
        let place = *places.entry(path.clone()).or_insert(paths.len());
        if place == paths.len() {
            paths.push((path, Vec::new()));
        }
        paths[place].1.push(index);
    }
    for (_, indices) in &mut paths {
        indices.sort_by_key(|&index| files[index].defer == Some(true));
    }
    paths
}

fn check_place(path: &str, config: &CloudConfig, entry: &mut Entry) {
    let is_helper = entry.refuse_if_helper(reserved::is_own_path(path));
    let is_script = !is_helper && path.starts_with("/var/lib/cloud/") && path.contains("/scripts/");
    let why = "only cloud-init runs the scripts in this directory";
    entry.refuse_if(is_script, "", why, "make it a part of the user-data");
    let has_hostname = config.hostname.is_some() || config.fqdn.is_some();
    entry.inexact_if(path == "/etc/hostname" && has_hostname);
}

/// The file after one more entry.
fn add(earlier: Option<File>, item: &WriteFile, path: &str, entry: &mut Entry) -> Option<File> {
    entry.inexact_if(!item.extra.is_empty());
    let mut file = File::new(entry.parse::<AbsolutePath>("path", path)?, "").ok()?;
    file.append = item.append == Some(true);
    file.method = if item.defer == Some(true) { Method::Deferred } else { Method::Plain };
    file.content = content(item, &mut file.metadata, entry)?;
    // Appending too sets the mode and the owner, to the defaults if need be.
    let mode = item.permissions.and_then(|mode| Mode::new(mode.bits()).ok());
    let owner = owner(item.owner.as_deref().unwrap_or_default(), entry);
    (file.mode, file.owner) = (mode, owner.clone().filter(|owner| !owner.is_root()));
    match earlier.filter(|_| file.append) {
        Some(mut earlier) => {
            // In place, so that many small additions take linear time.
            let mut joined = match earlier.content {
                Content::Bytes(bytes) => bytes,
                other => entry.check("append", other.bytes(0))?.into_owned(),
            };
            joined.extend_from_slice(&entry.check("append", file.content.bytes(0))?);
            earlier.metadata.extend(file.metadata);
            (file.content, file.metadata) = (Content::Bytes(joined), earlier.metadata);
            file.append = earlier.append;
        }
        None if !file.append => return Some(file),
        None => {}
    }
    if file.append {
        (file.mode, file.owner) =
            (mode.or(Some(Mode::FILE)), owner.or_else(|| "root:root".parse().ok()));
    }
    Some(file)
}

fn content(item: &WriteFile, references: &mut References, entry: &mut Entry) -> Option<Content> {
    if let Some(source) = &item.source {
        // To cloud-init a failed download is only worth a warning.
        entry.inexact_if(true);
        let why = "only cloud-init falls back on `content` when a download fails";
        let has_content = item.content.as_ref().is_some_and(|content| !content.is_empty());
        entry.refuse_if(has_content, "content", why, "keep one of the two");
        let mut remote = Remote::new(entry.parse::<Url>("source", &source.uri)?).ok()?;
        for (name, value) in &source.headers {
            remote.headers.extend(entry.parse("source", name).zip(entry.parse("source", value)));
        }
        return Some(remote.into());
    }
    let text = item.content.as_deref().unwrap_or_default();
    if matches!(item.encoding, None | Some(Encoding::Plain)) {
        return Some(entry.with_references("content", text, references).into());
    }
    if entry.refuse_jinja("content", &text) {
        return None;
    }
    entry.check("content", item.decoded()).map(|bytes| bytes.into_owned().into())
}

fn owner(text: &str, entry: &mut Entry) -> Option<Owner> {
    let (user, group) = text.split_once(':').unwrap_or((text, ""));
    let mut account = |name: &str| {
        let name =
            Some(name.trim()).filter(|name| *name != "-1" && !name.eq_ignore_ascii_case("none"));
        entry.given("owner", name).map(Account::Name)
    };
    Owner::new(account(user), account(group))
}
