//! Programs and scripts that cannot run, and settings that nothing heeds.

mod boot;
mod kubeadm;
mod managers;
mod missing;
mod reach;
mod scripts;
mod sshd;

use serde_json::json;

const NONE: [&str; 0] = [];

/// The lines of the findings of `code`, each with a `!` if it is an error.
#[track_caller]
fn lines(code: &str, text: &str, os: &str) -> Vec<String> {
    let all = crate::findings(text, os);
    assert!(all.iter().all(|it| !it.is_error() || it.code == code), "{text}\n{all}");
    let line = |it: &bootstrap_convert::Finding| {
        assert!(it.help.is_some(), "{it}");
        format!("{}{}", it.position.unwrap().line, if it.is_error() { "!" } else { "" })
    };
    all.iter().filter(|it| it.code == code).map(line).collect()
}

/// A cloud-config whose second line has the files, each as path, mode and content, and whose third has `runcmd`.
fn cloud_config(files: &[(&str, &str, &str)], commands: &[&str]) -> String {
    let file =
        |(path, mode, content): &_| json!({"path": path, "permissions": mode, "content": content});
    let line = |key, items: Vec<_>| match items.is_empty() {
        true => "\n".to_owned(),
        false => format!("{key}: {}\n", json!(items)),
    };
    let files = line("write_files", files.iter().map(file).collect());
    format!(
        "#cloud-config\n{files}{}",
        line("runcmd", commands.iter().map(|it| json!(it)).collect())
    )
}

/// A Butane config whose third line has the files, and whose fourth has a service with these settings, if there are any.
fn butane(variant: &str, files: &[(&str, u32, &str)], service: &str) -> String {
    let file =
        |(path, mode, text): &_| json!({"path": path, "mode": mode, "contents": {"inline": text}});
    let files = json!({"files": Vec::from_iter(files.iter().map(file))});
    let contents = format!("[Service]\n{service}\n[Install]\nWantedBy=multi-user.target\n");
    let unit = json!({"name": "a.service", "enabled": true, "contents": contents});
    let units = json!({"units": Vec::from_iter((!service.is_empty()).then_some(unit))});
    format!("variant: {variant}\nversion: 1.0.0\nstorage: {files}\nsystemd: {units}\n")
}
