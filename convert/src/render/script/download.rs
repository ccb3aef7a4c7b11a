//! Remote content by script.

use bootstrap_model::Remote;

use super::{DOWNLOADS, Helper, Script};

/// The URL and headers go through a pipe, so that no process shows them.
pub(super) fn download(script: &mut Script, path: &str, remote: &Remote) {
    let path = [DOWNLOADS, path].concat();
    script.text(r"printf '%s\n'").word(&remote.url);
    for (name, value) in &remote.headers {
        script.word(&[name, ": ", value].concat());
    }
    script
        .text(" | ")
        .call(Helper::DOWNLOAD, [path.as_str()].into_iter().chain(remote.gzip.then_some("gzip")));
    if let Some((function, digest)) = remote.hash.as_ref().map(|hash| hash.parts()) {
        script.call(Helper::VERIFY, [&path, function, &digest.to_ascii_lowercase()]);
    }
}
