use crate::firstboot;

#[test]
fn each_command_of_the_readme_succeeds() {
    let readme = std::fs::read_to_string(testkit::repository("README.md")).unwrap();
    let commands: Vec<_> =
        readme.lines().filter_map(|line| line.strip_prefix("cargo run -q -- ")).collect();
    assert!(!commands.is_empty());
    for command in commands {
        let done = firstboot(
            &command.split(" #").next().unwrap().split_whitespace().collect::<Vec<_>>(),
            "",
        );
        assert_eq!((done.status, done.stderr.as_str()), (0, ""), "{command}");
    }
}
