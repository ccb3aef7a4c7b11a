//! Passwords, sudo rules and keys.

mod boot;
mod keys;
mod logins;
mod passwords;
mod sudoers;
mod visudo;

use serde_json::json;

use crate::found;

const KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHaSw601QLuAPAILOu5mzYiHEjI06gxucUPArdc/9DHt";
/// That of the password `kettle`.
const HASH: &str = "$6$pepper$jtzKMJHXXsMnDWDhsS/0rXyaBLaeeiMrsSAarC2/yQVlBN5Nuo1UW5qamzLuWEXS/n/TpeHUa21IT4XDuiifN/";

pub(crate) const CLOUD_CONFIG: &str = "#cloud-config\n";
pub(crate) const BUTANE: &str = "variant: fcos\nversion: 1.5.0\n";
pub(crate) const MODEL: &str = "firstboot: v1\n";
const KUBEADM: &str = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nmetadata: {name: a}\nspec:\n";

/// Holds each body against its findings, as `code line` with commas between. Lines count from the end of `header`.
#[track_caller]
pub(crate) fn assert_found(header: &str, os: &str, cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(body, expected)| {
        let text = [header, &body.replace("KEY_LINE", KEY).replace("A_HASH", HASH), "\n"].concat();
        let relative = |finding: String| {
            let (code, line) = finding.split_once(' ').unwrap();
            format!(
                "{code} {}",
                line.parse::<usize>().unwrap().saturating_sub(header.lines().count())
            )
        };
        let found = Vec::from_iter(found(&text, os).into_iter().map(relative)).join(", ");
        (found != *expected).then(|| format!("{body:?} gives [{found}], not [{expected}]"))
    });
    let wrong = Vec::from_iter(wrong);
    assert!(wrong.is_empty(), "for `{os}`:\n{}", wrong.join("\n"));
}

/// A model file with this one file.
pub(crate) fn with_file(path: &str, content: &str) -> String {
    json!({"firstboot": "v1", "files": [{"path": path, "content": content}]}).to_string()
}
