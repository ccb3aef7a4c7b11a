//! What comes back to its own engine must not do more than it did.

use bootstrap_convert::{Input, Os, ReadOptions, Source, Target};

use super::{convert, convert_with, refusals};

#[test]
fn cloud_config_gains_no_removal_and_opens_no_account() {
    let text = "#cloud-config\nwrite_files: [{path: /etc/a, content: b}]\n\
                users: [default, {name: backup, homedir: /home/backup}, {name: a, passwd: $6$a$b, lock_passwd: false}]";
    let output = convert(text, Os::DEBIAN).unwrap().value;
    assert!(output.contains(" passwd: $6$a$b") && !output.contains("bootcmd"), "{output}");
}

#[test]
fn skipping_a_key_changes_no_number() {
    let mut options = ReadOptions::new();
    options.skip.push("packages".parse().unwrap());
    let text = "#cloud-config\npackages: [a]\nruncmd: [[chmod, 0600, /a]]";
    let output = convert_with(text, &options, &Target::for_os(Os::DEBIAN)).unwrap().value;
    assert!(output.contains("0600"), "{output}");
}

#[test]
fn ignition_still_stops_rather_than_replace_data() {
    let text = "variant: fcos\nversion: 1.5.0\nstorage:\n  \
                filesystems: [{device: /dev/vdb, format: xfs, path: /var/data}]\n  \
                files: [{path: /var/lib/docker, overwrite: false, contents: {inline: a}}]\n  \
                links: [{path: /var/data/db, target: /a}]";
    let output = convert(text, Os::FEDORA_COREOS).unwrap().value;
    assert!(output.contains("/var/data/db") && !output.contains("\"overwrite\":true"), "{output}");
}

#[test]
fn what_would_break_a_system_with_cloud_init_is_refused() {
    let text = "variant: fcos\nversion: 1.5.0\nstorage:\n  \
                directories: [{path: /var/lib/dpkg, overwrite: true}]\n  \
                files: [{path: /opt/a, mode: 0755, contents: {inline: . /run/metadata/flatcar}}]";
    let expected =
        ["4 unsupported storage.directories.0.overwrite", "5 unsupported storage.files.0"];
    assert_eq!(refusals(text, Os::UBUNTU), expected);
}

#[test]
fn cloud_inits_way_with_files_survives_a_model_file_but_reaches_no_other_layer() {
    let model =
        super::read("#cloud-config\nwrite_files: [{path: /etc/sysctl.d/a.conf, content: b}]")
            .to_yaml();
    let render = |other: &str| {
        let layers = [Source::new("a", &model), Source::new("b", other)];
        let input = Input::read_layers(&layers, &ReadOptions::new()).unwrap();
        let output = input.render(&Target::for_os(Os::DEBIAN)).unwrap().value.into_bytes();
        String::from_utf8(output).unwrap()
    };
    assert!(!render("firstboot: v1\nhostname: a").contains("systemd-sysctl"));
    assert!(
        render("firstboot: v1\nfiles: [{path: /etc/sysctl.d/b.conf}]").contains("systemd-sysctl")
    );
}
