//! All refusals come in one run.

use bootstrap_convert::{Finding, Input, Os, Platform, ReadOptions, Source, Target};
use testkit::corpus;

use super::{BUTANE, CLOUD_CONFIG};

fn errors(input: &[u8], skips: &[String], os: &Os) -> Vec<Finding> {
    let options = skips.iter().fold(ReadOptions::new(), |options, path| options.skip(path));
    let target = Target::for_os(os.clone()).platform(Platform::OPENSTACK);
    let read = Input::read_for(&[Source::new("a", input)], &options, &target);
    let found = read.and_then(|input| input.render(&target)).err();
    found.into_iter().flatten().filter(Finding::is_error).collect()
}

fn paths(findings: &[Finding]) -> Vec<String> {
    findings.iter().map(|finding| finding.path.to_string()).collect()
}

#[test]
fn a_refused_key_does_not_hide_the_other_faults_of_its_entry() {
    let text = format!(
        "{CLOUD_CONFIG}users: [{{name: a, ssh_import_id: [b], groups: [audio]}}]\n\
         write_files: [{{path: /usr/a, owner: 'a b'}}]\n"
    );
    let refused = paths(&errors(text.as_bytes(), &[], &Os::FLATCAR));
    let expected =
        ["users.0.ssh_import_id", "users.0.groups", "write_files.0.path", "write_files.0.owner"];
    assert_eq!(refused, expected);
    assert_eq!(errors(text.as_bytes(), &refused, &Os::FLATCAR), []);
}

#[test]
fn an_error_of_reading_does_not_hide_the_targets_refusals() {
    let text = format!("{BUTANE}grub: {{}}\nkernel_arguments: {{should_exist: [a]}}\n");
    assert_eq!(paths(&errors(text.as_bytes(), &[], &Os::UBUNTU)), ["grub", "kernel_arguments"]);
    let text = format!("{CLOUD_CONFIG}runcmd: a\npackages: [jq]\n");
    assert_eq!(paths(&errors(text.as_bytes(), &[], &Os::FLATCAR)), ["runcmd", "packages"]);
}

#[test]
fn skipping_the_key_that_identifies_an_entry_leaves_out_the_entry() {
    let text = format!(
        "{CLOUD_CONFIG}users: [{{name: a, shell: /bin/sh}}, {{name: b}}]\n\
         write_files: [{{path: /a, content: a}}, {{path: /b}}]\nmounts: [[/dev/sdb, /data]]\n"
    );
    let options =
        ReadOptions::new().skip("users.0.name").skip("write_files.0.path").skip("mounts.0.path");
    let rest =
        format!("{CLOUD_CONFIG}users: [{{name: b}}]\nwrite_files: [{{path: /b}}]\nmounts: []\n");
    assert_eq!(
        Input::read(text.as_bytes(), &options).unwrap().machine(),
        Input::read(rest.as_bytes(), &ReadOptions::new()).unwrap().machine()
    );
}

#[test]
#[ignore = "needs the corpus"]
fn skipping_what_a_target_refuses_brings_no_further_refusal() {
    let mut jobs = Vec::new();
    for name in corpus::files("cloud-config", ".yaml") {
        jobs.extend([(name.clone(), Os::FLATCAR), (name, Os::FEDORA_COREOS)]);
    }
    let for_ignition = [corpus::files("butane", ".bu"), corpus::files("ignition/valid", ".ign")];
    jobs.extend(for_ignition.concat().into_iter().map(|name| (name, Os::UBUNTU)));
    let (mut refused, mut late) = (0, Vec::new());
    for (name, os) in jobs {
        let input = corpus::bytes(&name);
        let first = paths(&errors(&input, &[], &os));
        refused += usize::from(!first.is_empty());
        let skips: Vec<_> = first.iter().filter(|path| !path.is_empty()).cloned().collect();
        let has_skipped = |start: &str| skips.iter().any(|path| path.starts_with(start));
        let is_late = |finding: &Finding| {
            let path = finding.path.to_string();
            // A skip may leave an entry incomplete or with a default, or a filesystem without its disk.
            let is_caused = matches!(finding.code, "missing-key" | "not-there")
                // What was skipped may have supplied a program or edited a file.
                || matches!(finding.code, "missing-manager" | "missing-program" | "sshd-order") && !skips.is_empty()
                || has_skipped(&format!("{path}."))
                || path.starts_with("storage.filesystems") && has_skipped("storage.disks");
            !is_caused && !first.contains(&path)
        };
        let second = errors(&input, &skips, &os).into_iter().filter(is_late);
        late.extend(second.map(|finding| format!("{name} for {}: {finding}", os.name)));
    }
    assert!(refused > 300, "only {refused} were refused");
    assert!(late.is_empty(), "{}", late.join("\n"));
}
