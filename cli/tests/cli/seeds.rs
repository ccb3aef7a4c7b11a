//! `render --as`.

use std::fs;

use crate::firstboot;

fn render(form: &str, output: &std::path::Path, input: &str) -> crate::Done {
    firstboot(
        &["render", "--os", "ubuntu", "--as", form, "-o", output.to_str().unwrap(), "-"],
        input,
    )
}

fn example() -> String {
    fs::read_to_string(testkit::repository("examples/network.yaml")).unwrap()
}

#[test]
fn an_image_has_the_label_and_the_files_of_the_folder_and_the_same_bytes_each_time() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    for (form, name) in [
        ("nocloud", "a.iso"),
        ("nocloud", "b.iso"),
        ("nocloud-dir", "seed"),
        ("network-config", "alone"),
    ] {
        assert_eq!(render(form, &at(name), &example()).status, 0, "{form}");
    }
    let image = fs::read(at("a.iso")).unwrap();
    assert_eq!(image, fs::read(at("b.iso")).unwrap());
    // The primary volume descriptor is the sixteenth sector. A date from the clock would differ only now and then.
    assert_eq!((&image[32769..32774], &image[32808..32815]), (&b"CD001"[..], &b"cidata "[..]));
    assert!(image[32768 + 813..].starts_with(b"19"));
    for name in ["meta-data", "network-config", "user-data"] {
        let content = fs::read(at("seed").join(name)).unwrap();
        assert!(image.chunks(2048).any(|sector| sector.starts_with(&content)), "{name}");
    }
    assert_eq!(fs::read(at("alone")).unwrap(), fs::read(at("seed/network-config")).unwrap());
}

#[test]
fn a_folder_keeps_a_file_that_the_new_seed_lacks_and_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(render("nocloud-dir", folder.path(), &example()).status, 0);
    let before = fs::read(folder.path().join("user-data")).unwrap();
    let done = render("nocloud-dir", folder.path(), "firstboot: v1\nhostname: other");
    assert!(done.status == 2 && done.stderr.contains("network-config"), "{done:?}");
    assert_eq!(fs::read(folder.path().join("user-data")).unwrap(), before);

    let input = folder.path().join("user-data");
    let arguments = [
        "render",
        "--os",
        "ubuntu",
        "--as",
        "nocloud-dir",
        "-o",
        folder.path().to_str().unwrap(),
        input.to_str().unwrap(),
    ];
    assert!(firstboot(&arguments, "").stderr.contains("would replace one of the inputs"));
}

#[test]
fn options_that_cannot_be_heeded_are_wrong_usage() {
    for options in [
        "--to model --as nocloud",
        "--os ubuntu --instance-id a",
        "--os ubuntu --as nocloud-dir",
        "--os ubuntu --as nocloud --instance-id ../a",
    ] {
        let arguments = Vec::from_iter(["render", "-"].into_iter().chain(options.split(' ')));
        assert_eq!(firstboot(&arguments, &example()).status, 2, "{options}");
    }
}

#[test]
fn the_commands_of_the_page_on_seeds_succeed() {
    let (page, folder) = (
        fs::read_to_string(testkit::repository("docs/seeds.md")).unwrap(),
        tempfile::tempdir().unwrap(),
    );
    let commands = Vec::from_iter(
        page.lines().filter_map(|line| line.strip_prefix("firstboot ")?.split_once(" -o ")),
    );
    assert_eq!(commands.len(), 6);
    for (command, name) in commands {
        let output = folder.path().join(name);
        let done = firstboot(
            &Vec::from_iter(command.split(' ').chain(["-o", output.to_str().unwrap()])),
            "",
        );
        assert!(done.status == 0 && done.stderr.is_empty(), "{command}: {done:?}");
    }
    let properties = fs::read_to_string(folder.path().join("web-1.properties")).unwrap();
    assert!(
        properties.starts_with("guestinfo.ignition.config.data=")
            && properties.lines().count() == 2
    );
    assert!(
        fs::read_to_string(testkit::repository("docs/network.md")).unwrap().contains(&example())
    );
}
