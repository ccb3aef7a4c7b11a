//! Other projects' files with their tools' verdicts, kept outside the repository.

use std::fs;
use std::path::PathBuf;

/// A path inside the corpus, whose folder `FIRSTBOOT_CORPUS` names.
pub fn path(relative: &str) -> PathBuf {
    let root =
        std::env::var_os("FIRSTBOOT_CORPUS").expect("FIRSTBOOT_CORPUS names the corpus folder");
    PathBuf::from(root).join(relative)
}

/// The bytes of a corpus file.
pub fn bytes(relative: &str) -> Vec<u8> {
    fs::read(path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
}

/// The text of a corpus file.
pub fn text(relative: &str) -> String {
    String::from_utf8(bytes(relative)).expect("UTF-8")
}

/// The records of a `.jsonl` file.
pub fn records(relative: &str) -> Vec<serde_json::Value> {
    text(relative).lines().map(|line| serde_json::from_str(line).expect("JSON")).collect()
}

/// The files of a corpus folder whose names end in `suffix`, sorted, as paths for [`text`].
pub fn files(folder: &str, suffix: &str) -> Vec<String> {
    let entries = fs::read_dir(path(folder)).expect("a corpus folder");
    let mut names: Vec<_> = entries
        .map(|entry| format!("{folder}/{}", entry.expect("an entry").file_name().display()))
        .filter(|name| name.ends_with(suffix))
        .collect();
    names.sort();
    names
}
