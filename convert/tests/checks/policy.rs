//! Which mistakes refuse an input, and how a caller accepts them.

use bootstrap_convert::kops::{self, AdditionalUserData};
use bootstrap_convert::{Allowance, Input, Os, Policy, ReadOptions, Source, Target};

use crate::found;

const APT: &str = "#cloud-config\nruncmd:\n- date\n- apt-get install -y jq\n";

fn flatcar(allowed: &[&str], strict: bool) -> Target {
    let allow = |policy: Policy, allowance: &&str| policy.allow(*allowance).unwrap();
    Target::for_os(Os::FLATCAR).policy(allowed.iter().fold(Policy::new(), allow).strict(strict))
}

#[test]
fn what_cannot_work_on_a_system_refuses_only_a_conversion() {
    let butane = |variant: &str| {
        let unit = "{name: a.service, enabled: true, contents: \"[Service]\\nExecStart=/usr/bin/rpm-ostree status\\n[Install]\\nWantedBy=multi-user.target\"}";
        format!("variant: {variant}\nversion: 1.0.0\nsystemd: {{units: [{unit}]}}\n")
    };
    assert_eq!(found(APT, "flatcar"), ["missing-program! 4"]);
    assert_eq!(found(APT, "rhel"), ["missing-program 4"]);
    assert_eq!(found(&butane("fcos"), "flatcar"), ["missing-program! 3"]);
    assert_eq!(found(&butane("flatcar"), "flatcar"), ["missing-program 3"]);
    assert_eq!(found(&butane("flatcar"), ""), ["missing-program 3"]);
    let model = "firstboot: v1\ncommands: [{name: a, script: apt-get update}]\n";
    assert_eq!(found(model, "flatcar"), ["missing-program 2"]);

    let layers = [Source::new("a", model), Source::new("b", APT)];
    let input = Input::read_layers(&layers, &ReadOptions::new()).unwrap();
    let refused = input.render(&flatcar(&[], false)).unwrap_err();
    assert!(
        refused.iter().all(|it| it.is_error() == (it.file.as_deref() == Some("b"))),
        "{refused}"
    );
}

#[test]
fn a_refused_conversion_can_be_accepted_by_its_code_or_at_its_path() {
    let input = Input::read(APT, &ReadOptions::new()).unwrap();
    for allowed in ["missing-program", "missing-program:runcmd", "missing-program:runcmd.1"] {
        assert!(input.render(&flatcar(&[allowed], true)).unwrap().warnings.is_empty(), "{allowed}");
    }
    for allowed in ["bashism", "missing-program:runcmd.0", "missing-program:run"] {
        assert!(input.render(&flatcar(&[allowed], false)).is_err(), "{allowed}");
    }
    let parts = [AdditionalUserData::new("a", "text/cloud-config", APT)];
    assert!(kops::user_data(None, &parts, &flatcar(&[], false)).is_err());
    assert!(
        kops::user_data(None, &parts, &flatcar(&["missing-program:additionalUserData.0"], true))
            .is_ok()
    );
}

#[test]
fn no_other_error_can_be_accepted() {
    let input = Input::read("#cloud-config\npackages: [jq]\n", &ReadOptions::new()).unwrap();
    assert_eq!(input.render(&flatcar(&["unsupported"], false)).unwrap_err()[0].code, "unsupported");
}

#[test]
fn a_strict_policy_refuses_each_warning_and_changes_no_byte() {
    let input = Input::read("#cloud-config\nruncmd: [[touch /a]]\n", &ReadOptions::new()).unwrap();
    let refused = input.render(&flatcar(&[], true)).unwrap_err();
    assert!(refused.has_errors() && refused[0].code == "needs-shell", "{refused}");
    let [plain, allowing] = [flatcar(&[], false), flatcar(&["needs-shell"], true)];
    assert_eq!(input.render(&plain).unwrap().value, input.render(&allowing).unwrap().value);
    assert_eq!(input.fingerprint(&plain), input.fingerprint(&allowing));
}

#[test]
fn a_misspelt_allowance_is_refused() {
    let error = |text: &str| text.parse::<Allowance>().unwrap_err().to_string();
    assert!(error("bashisms").contains("did you mean `bashism`?"));
    assert!(error("bashism:").contains("path"));
    assert_eq!("bashism:runcmd.1".parse::<Allowance>().unwrap().to_string(), "bashism:runcmd.1");
}
