//! Files as editors and people save them.

use bootstrap_convert::kops::{self, AdditionalUserData};
use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::{Findings, Input, ReadOptions, Source, Values, validate};

use super::targets;

const MODEL: &str =
    "firstboot: v1\nfiles:\n  - path: /etc/a\n    content: |\n      é\n      b\nhostname: a\n";
const TEMPLATE: &str = "firstboot: v1\nvariables:\n  text: {default: a}\nfiles:\n  - path: /etc/a\n    content: |\n      <% if text %>\n      é <%= text %>\n      <% endif %>\nhostname: a\n";
const VALUES: &str = "other: 1\ntext: |-\n  é\n  b\n";
const PATCH: &str = "- op: add\n  value: |\n    é\n    c\n  path: /files/0/content\n";
const IGNITION: &str = "{\n\"ignition\": {\"version\": \"3.4.0\"},\n\"passwd\": {\"users\": [{\"name\": \"a\", \"gecos\": \"é\"}]}\n}\n";
const BUTANE: &str = "variant: fcos\nstorage:\n  files:\n    - path: /etc/a\n      contents:\n        inline: |\n          é\n          b\nversion: 1.5.0\n";
const CLOUD_CONFIG: &str = "#cloud-config\nwrite_files:\n  - path: /etc/a\n    content: |\n      é\n      b\nruncmd:\n  - echo a\n";
const JINJA: &str = "## template: jinja\n#cloud-config\nwrite_files:\n  - path: /etc/a\n    content: |\n      é {{ v1.region }}\ntimezone: UTC\n";
const ARCHIVE: &str =
    "#cloud-config-archive\n- content: |\n    #!/bin/sh\n    echo é\n  type: text/x-shellscript\n";
const SCRIPT: &str = "#!/bin/sh\necho é\necho b\n";
const MIME: &str = "Content-Type: multipart/mixed; boundary=b\nMIME-Version: 1.0\n\n--b\nContent-Type: text/cloud-config\n\n#cloud-config\ntimezone: UTC\n\n--b\nContent-Type: text/x-shellscript\n\n#!/bin/sh\necho a\n\n--b--\n";
const MANIFEST: &str = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nspec:\n  files:\n    - path: /etc/a\n      content: |\n        é\n        ${text}\nkind: KubeadmConfig\n---\napiVersion: v1\nkind: ConfigMap\n";

type Form = (&'static str, fn(&str) -> String);

const FOR_ALL: [Form; 6] = [
    ("CRLF", |text| text.replace('\n', "\r\n")),
    ("a BOM", |text| format!("\u{feff}{text}")),
    ("a BOM and CRLF", |text| format!("\u{feff}{}", text.replace('\n', "\r\n"))),
    ("no final newline", |text| text.trim_end().into()),
    ("blank lines first", |text| format!("\n \n{text}")),
    ("blank lines last", |text| format!("{text}\n\n")),
];
const FOR_YAML: [Form; 2] = [
    ("comments", |text| {
        let (head, rest) = text.split_at(text.rfind("#cloud-config").unwrap_or(0));
        format!("{head}{}# fin: é\n", rest.replacen('\n', "\n\n# Zoë's: {a}\n\n", 1))
    }),
    ("a comment first", |text| match text.starts_with("## template") {
        true => text.into(),
        false => format!("# Zoë\n\n{}{text}", if text.starts_with("---") { "" } else { "---\n" }),
    }),
];

/// The model file of the machine that these give.
fn read(input: &str, patch: Option<&str>, values: Option<&str>) -> Result<String, Findings> {
    let mut options = ReadOptions::new().kubeadm(Options::new(Role::None));
    options.values = values.map(|it| Values::new().read(&Source::new("values", it))).transpose()?;
    let source = patch.iter().fold(Source::new("input", input), |source, patch| {
        source.patch(Source::new("patch", *patch))
    });
    Ok(Input::read_layers(&[source], &options)?.machine().to_yaml())
}

fn for_kops(nodeup: &str, kind: &str, content: &str) -> Result<String, Findings> {
    let parts = [AdditionalUserData::new("extra", kind, content)];
    let outputs =
        targets().into_iter().map(|target| kops::user_data(Some(nodeup), &parts, &target));
    outputs.map(|it| Ok(String::from_utf8(it?.value.into_bytes()).unwrap())).collect()
}

#[test]
fn every_form_of_every_format_gives_the_same_machine() {
    type Reader = fn(&str) -> Result<String, Findings>;
    let alone: Reader = |text| read(text, None, None);
    let yaml: [(&str, Reader); 11] = [
        (MODEL, alone),
        (TEMPLATE, alone),
        (VALUES, |text| read(MANIFEST.replace("${text}", "${#text}").as_str(), None, Some(text))),
        (&VALUES.replace("other: 1\ntext:", "---\ntext:"), |text| read(TEMPLATE, None, Some(text))),
        (PATCH, |text| read(MODEL, Some(text), None)),
        (BUTANE, alone),
        (CLOUD_CONFIG, alone),
        (CLOUD_CONFIG, |text| for_kops(SCRIPT, "text/cloud-config", text)),
        (JINJA, alone),
        (ARCHIVE, alone),
        (MANIFEST, |text| read(text, None, Some("text: b"))),
    ];
    let others: [(&str, Reader); 5] = [
        (IGNITION, alone),
        (MIME, alone),
        (SCRIPT, alone),
        (SCRIPT, |text| for_kops(text, "text/cloud-config", CLOUD_CONFIG)),
        (SCRIPT, |text| for_kops(SCRIPT, "text/x-shellscript", text)),
    ];
    let cases = yaml.iter().flat_map(|it| FOR_YAML.map(|form| (it, form)));
    let cases =
        cases.chain(yaml.iter().chain(&others).flat_map(|it| FOR_ALL.map(|form| (it, form))));
    let mut faults = Vec::new();
    for (&(clean, reader), (name, form)) in cases {
        // A script's own last line breaks are its text, and mean nothing to the shell.
        if clean == SCRIPT && matches!(name, "no final newline" | "blank lines last") {
            reader(&form(clean)).unwrap();
        } else if let (Ok(expected), found) = (reader(clean), reader(&form(clean))) {
            if found.as_ref() != Ok(&expected) {
                faults.push(format!(
                    "with {name}, {clean:?} gives {:?}",
                    found.map_err(|it| it.to_string())
                ));
            }
        } else {
            panic!("{clean}: {:?}", reader(clean));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn validate_says_where_the_engine_would_not_read_the_file() {
    let [crlf, bom, _, unended, blank_first, _] = FOR_ALL.map(|(_, form)| form);
    let commented: fn(&str) -> String = |text| format!("# Ours\n{text}");
    let table = [
        (CLOUD_CONFIG, bom, Some("byte-order-mark")),
        (CLOUD_CONFIG, commented, Some("missing-header")),
        (CLOUD_CONFIG, blank_first, None),
        (CLOUD_CONFIG, crlf, None),
        (CLOUD_CONFIG, unended, None),
        (JINJA, bom, Some("byte-order-mark")),
        (JINJA, blank_first, Some("missing-header")),
        (ARCHIVE, bom, Some("byte-order-mark")),
        (SCRIPT, bom, Some("byte-order-mark")),
        (SCRIPT, blank_first, Some("missing-interpreter")),
        (SCRIPT, crlf, None),
        (MIME, bom, Some("byte-order-mark")),
        (MIME, blank_first, Some("missing-header")),
        (MIME, crlf, None),
        (MIME, |text| text.replace("echo a", "echo é"), Some("damaged-text")),
        (IGNITION, bom, Some("byte-order-mark")),
        (IGNITION, commented, Some("syntax")),
        (IGNITION, crlf, None),
    ];
    let mut faults = Vec::new();
    for (clean, form, code) in table {
        let text = form(clean);
        let findings = validate(&[Source::new("a", &text)], &ReadOptions::new(), None);
        if findings.iter().find(|it| it.is_error()).map(|it| it.code) != code {
            faults.push(format!("{text:?}: expected {code:?}, found {findings}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
