//! Text that would be code, had it not been quoted on its way.

use serde_json::json;

use super::Booted;
use crate::{KEY, machine};

const TEXT: &str = r#"a'b"c$HOME`id`%n%\n..é"#;

#[test]
#[ignore = "needs the rig"]
fn awkward_names_paths_keys_and_rules_arrive_as_text() {
    let (home, key) =
        (format!("/srv/{TEXT}"), format!("command=\"echo \\\"$x\\\" %n\" {KEY} {TEXT}"));
    let rule = r#"ALL=(root) /bin/echo a'b"c$HOME`id`%n\\..é"#;
    let as_sudo_reads_it = rule.replace("ALL=", "").replace(r"\\", r"\");
    let model = json!({
        "users": [{"name": "ann", "gecos": TEXT, "homeDir": home, "sudo": [rule], "sshAuthorizedKeys": [key]}],
        "ntp": {"servers": ["no", "1_0.example.net.", "::1"]},
        "directories": [{"path": format!("/opt/{TEXT}"), "mode": "2750", "owner": "ann"}],
        "files": [{"path": format!("{home}/{TEXT}"), "append": true, "content": TEXT, "owner": "ann"}],
        "links": [{"path": format!("/etc/{TEXT}"), "target": format!("../{TEXT}")}],
        "mounts": [{"device": "tmpfs", "type": "tmpfs", "path": format!("/mnt/{TEXT}")}],
        "units": [{
            "name": "a\\x2db:c.service",
            "enabled": true,
            "contents": "[Service]\nType=oneshot\n[Install]\nWantedBy=multi-user.target\n",
            "dropins": [{"name": format!("{TEXT}.conf"), "contents": "[Service]\nExecStart=sh -c 'stat -f -c %%T /mnt/a* >/var/lib/mounted; ls /mnt >>/var/lib/mounted'\n"}],
        }],
        "native": {"parts": [{
            "name": format!("../../../../../../etc/{TEXT}\r\nContent-Type: text/plain"),
            "content": "#!/bin/sh\necho ran >>/var/lib/part\n",
        }]},
    });
    let fields = model.as_object().unwrap().iter().map(|(key, value)| format!("{key}: {value}\n"));
    let booted = Booted::new(&machine(&fields.collect::<String>()), 1, &[]);
    booted.assert_same(&[]);
    booted.expect(
        "user:ann",
        json!({"gecos": TEXT, "home": home, "keys": [key], "sudo": [as_sudo_reads_it]}),
    );
    booted.expect_node(&format!("/opt/{TEXT}"), "d 2750 ann:root");
    booted.expect(&format!("file:{home}/{TEXT}"), json!({"text": TEXT, "owner": "ann"}));
    booted.expect(&format!("file:/etc/{TEXT}"), json!({"target": format!("../{TEXT}")}));
    booted.expect("file:/var/lib/mounted", json!({"text": format!("tmpfs\n{TEXT}\n")}));
    booted.expect("file:/var/lib/part", json!({"text": "ran\n"}));
}
