use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::firstboot;

const BUTANE: &str = "variant: fcos\nversion: 1.5.0\nstorage:\n";

#[test]
fn local_files_come_from_the_folder_and_from_nowhere_else() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("files");
    fs::create_dir_all(folder.join("tree")).unwrap();
    fs::write(scratch.path().join("outside"), "SECRET").unwrap();
    fs::write(folder.join("tree/run"), "inside").unwrap();
    fs::set_permissions(folder.join("tree/run"), fs::Permissions::from_mode(0o700)).unwrap();
    symlink("../../outside", folder.join("tree/link")).unwrap();
    symlink("..", folder.join("up")).unwrap();
    let render = |body: &str| {
        firstboot(
            &["render", "--to", "model", "--files-dir", folder.to_str().unwrap(), "-"],
            &format!("{BUTANE}{body}"),
        )
    };

    let expected = "firstboot: v1\nfiles:\n  - path: /opt/run\n    mode: \"0755\"\n    method: create\n    content: inside\n\
        links:\n  - path: /opt/link\n    target: \"../../outside\"\n    method: create\n";
    assert_eq!(render("  trees: [{local: tree, path: /opt}]").stdout, expected);
    let file = |name| format!("  files: [{{path: /a, contents: {{local: {name}}}}}]");
    for body in
        [file("../outside"), file("tree/link"), file("up/outside"), "  trees: [{local: up}]".into()]
    {
        let done = render(&body);
        assert_eq!((done.status, &*done.stdout), (1, ""), "{body}");
        assert!(done.stderr.contains("leads out of"), "{done:?}");
    }
    assert_eq!(
        firstboot(&["render", "--to", "model", "--files-dir", "no-such-folder", "-"], BUTANE)
            .status,
        2
    );
}

#[test]
fn what_is_refused_can_be_skipped() {
    let input = "#cloud-config\npackages: [jq]\nsnap: {commands: [a]}\ntimezone: UTC\n";
    let render =
        |skips: &[&str]| firstboot(&[&["render", "--os", "flatcar", "-"], skips].concat(), input);
    let refused = render(&["--skip", "snap"]);
    assert_eq!((refused.status, refused.stderr.lines().count()), (1, 1));
    assert!(
        refused.stderr.starts_with("<stdin>:2:1: error[unsupported]: packages: "),
        "{refused:?}"
    );
    assert!(render(&["--skip", "snap", "--skip", "packages"]).stdout.contains("zoneinfo/UTC"));
}
