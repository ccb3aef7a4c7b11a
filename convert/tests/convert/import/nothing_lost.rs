//! Input that could be lost, or take another meaning, without a finding.

use bootstrap_convert::document::limits;
use bootstrap_convert::model::Content;
use bootstrap_convert::{Input, Os, ReadOptions};

use super::{read, refusals};

#[test]
fn a_native_section_past_the_limit_is_refused() {
    // Each of these takes more room in a data URL.
    let content = "{".repeat(limits::INPUT_BYTES / 4 * 3 + 1024);
    let text = format!(
        "variant: fcos\nversion: 1.4.0\nstorage:\n  files:\n  - path: /a\n    overwrite: false\n    contents:\n      inline: |\n        {content}\n"
    );
    let refusal = Input::read(text.as_bytes(), &ReadOptions::new()).unwrap_err();
    assert_eq!(refusal[0].code, "limit-exceeded");
}

#[test]
fn ignitions_filesystems_have_the_models_limit() {
    let entries: String =
        (0..257).map(|n| format!("  - {{device: /dev/d{n}, format: xfs}}\n")).collect();
    let text = format!("variant: fcos\nversion: 1.4.0\nstorage:\n  filesystems:\n{entries}");
    let refusal = Input::read(text.as_bytes(), &ReadOptions::new()).unwrap_err();
    assert_eq!(refusal[0].code, "limit-exceeded");
}

#[test]
fn ignition_gets_no_jinja_for_a_device_and_drops_no_small_swap_file() {
    for (text, path) in [
        (
            "## template: jinja\n#cloud-config\nmounts: [['fs.{{v1.region}}.example.net:/', /var/a, nfs4]]",
            "mounts",
        ),
        ("#cloud-config\nswap: {filename: /var/swap, size: 500K}", "swap.size"),
    ] {
        let found = refusals(text, Os::FLATCAR);
        assert!(found.len() == 1 && found[0].contains(path), "{found:?}");
    }
}

#[test]
fn additions_that_split_a_character_still_give_text() {
    let machine = read(
        "#cloud-config\nwrite_files:\n- {path: /a, content: a}\n\
         - {path: /a, append: true, encoding: b64, content: ww==}\n\
         - {path: /a, append: true, encoding: b64, content: qQ==}\n",
    );
    assert_eq!(machine.files[0].content, Content::Text("aé".into()));
}
