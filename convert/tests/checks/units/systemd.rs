//! Our verdicts against those of the rig's systemd.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use bootstrap_convert::kubeadm::Role;
use bootstrap_convert::model::Content;
use bootstrap_convert::{Finding, Input, ReadOptions};
use serde_json::json;
use testkit::{corpus, rig};

use super::{CODES, butane, of_units};
use crate::findings;

const FOLDER: &str = "/etc/systemd/system/";
/// What a drop-in is added to. Each service with a drop-in is a oneshot, since its own `ExecStart=` is not known.
const BASES: [(&str, &str); 3] = [
    ("service", "[Service]\nType=oneshot\nExecStart=/bin/true\n"),
    ("socket", "[Socket]\nListenStream=1\n"),
    ("timer", "[Timer]\nOnBootSec=1\n"),
];

/// Each replaces the first of a text in a unit that has it.
#[rustfmt::skip]
const MUTATIONS: &[(&str, &str)] = &[
    ("[Unit]", "[unit]"), ("[Unit]\n", ""), ("[Service]\n", ""), ("[Service]", "[Service"), ("[Service]", "[Service] # a"),
    ("[Service]", " [Service] "), ("[Install]\n", ""), ("[Install]", "[X-Install]"), ("[Install]", "[Timer]"),
    ("Description=", "Descripton="), ("Description=", "Description = 5% "), ("Description=", "Description=5%z"),
    ("After=", "After=docker "), ("After=", "After "), ("After=", "X-After="), (".target", ".target,"),
    (".service", ".service # a"), ("Type=", "Type=x"), ("Type=oneshot", "Type=simple"), ("Type=oneshot", "Type=dbus"),
    ("Type=oneshot", "Type=oneshot\nRestart=always"), ("Type=oneshot", "Type=oneshot\nRestart=on-failure"),
    ("Restart=", "Restart=\""), ("Sec=", "Sec=1h "), ("Sec=", "Sec=1 mins "), ("=true", "=On"), ("=yes", "=yess"),
    ("ExecStart=", "#ExecStart="), ("ExecStart=", "ExecStart=/bin/a\nExecStart="), ("ExecStart=", "ExecStart=/bin/a ; "),
    ("ExecStart=", "ExecStart=/bin/a\nExecStart=\nExecStart="), ("ExecStart=/", "ExecStart="), ("ExecStart=/", "ExecStart=./"),
    ("ExecStart=/", "ExecStart=-+/"), ("ExecStart=/", "ExecStart=--/"), ("ExecStart=", "ExecStart=/bin/a ' "),
    ("ExecStart=", "ExecStart=/bin/a %F "), ("ExecStart=", "ExecStart=/bin/a %%F %n "), ("ExecStartPre=/", "ExecStartPre=-a/"),
    (" \\\n", "\n"), (" \\\n", " \\ \n"), (" \\\n", " \\\n\n"), (" \\\n", " \\\n# a\n"), ("\n", "\r\n"),
    ("Environment=", "Environment=a "), ("Environment=", "Environment=A=%0 "), ("EnvironmentFile=/", "EnvironmentFile="),
    ("Exists=", "Exists=a"), ("Where=/", "Where=/a/"), ("Where=/", "Where=//"), ("What=", "#What="),
    ("OnCalendar=", "OnCalendar=0 3 * "), ("OnCalendar=", "#OnCalendar="),
];

/// What systemd says of the rig's machine rather than of the unit's text.
#[rustfmt::skip]
const OF_THE_MACHINE: [&str; 5] = [
    "is not executable", "not found.", "Failed to create", "has no effect", "Failed to open",
];
/// What systemd says of settings that it follows, or that older releases did.
#[rustfmt::skip]
const ADVICE: [&str; 8] = [
    "deprecated", "obsolete", "legacy", "has been removed", "not safe", "is unsafe", "instead", "Ignoring unknown escape sequences",
];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
struct Case {
    name: String,
    is_dropin: bool,
    text: String,
}

impl Case {
    /// The path below the directory of units, and the text, of each of its files.
    fn files(&self) -> Vec<(String, &str)> {
        let base = BASES.iter().find(|it| self.is_dropin && self.name.ends_with(it.0));
        let own =
            if self.is_dropin { format!("{}.d/a.conf", self.name) } else { self.name.clone() };
        [(own, self.text.as_str())]
            .into_iter()
            .chain(base.map(|it| (self.name.clone(), it.1)))
            .collect()
    }

    /// Our findings, but for those about other units, which `systemd-analyze` does not get.
    fn findings(&self) -> Vec<Finding> {
        let files = self.files().into_iter();
        let files =
            files.map(|(path, text)| json!({"path": FOLDER.to_owned() + &path, "content": text}));
        let config = format!("#cloud-config\nwrite_files: {}\n", json!(Vec::from_iter(files)));
        let is_kept = |it: &Finding| {
            CODES.contains(&it.code) && !["unit-name", "deadlock"].contains(&it.code)
        };
        findings(&config, "").into_iter().filter(is_kept).collect()
    }
}

fn corpus_units() -> BTreeSet<Case> {
    let folders = [
        ("butane", ".bu"),
        ("ignition/valid", ".ign"),
        ("cloud-config", ".yaml"),
        ("kubeadm", ".yaml"),
    ];
    let mut all = BTreeSet::new();
    for file in folders.iter().flat_map(|(folder, suffix)| corpus::files(folder, suffix)) {
        let (text, mut options) = (corpus::text(&file), ReadOptions::new());
        options.kubeadm.role = file.starts_with("kubeadm").then_some(Role::None);
        // The corpus lacks the Secrets that some files come from.
        let errors = Input::read(&text, &options).err().unwrap_or_default();
        let missing = errors.iter().filter(|it| it.code == "missing-secret");
        options.skip.extend(missing.map(|it| it.path.to_string().replace(".contentFrom", "")));
        let Ok(input) = Input::read(&text, &options) else {
            assert!(!text.contains("[Service]"), "{file}: {errors}");
            continue;
        };
        let mut add = |name: &str, is_dropin, text: &str| {
            all.insert(Case { name: name.into(), is_dropin, text: text.into() });
        };
        for unit in &input.machine().units {
            unit.contents.iter().for_each(|text| add(&unit.name, false, text));
            unit.dropins.iter().for_each(|it| add(&unit.name, true, &it.contents));
        }
        for file in &input.machine().files {
            let (Some((_, rest)), Content::Text(text)) =
                (file.path.split_once("/systemd/system/"), &file.content)
            else {
                continue;
            };
            match rest.split_once(".d/") {
                Some((name, _)) => add(name, true, text),
                None if !rest.contains('/') && !text.is_empty() => add(rest, false, text),
                None => {}
            }
        }
    }
    all
}

/// What `systemd-analyze verify` says against each case. Each gets a name of its own, unless its name has a meaning.
fn complaints(cases: &mut [Case]) -> Vec<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    let (mut uses, mut places) = (BTreeMap::new(), BTreeMap::new());
    for (index, case) in cases.iter_mut().enumerate() {
        let kind = case.name.rsplit('.').next().unwrap().to_owned();
        if !["mount", "automount", "swap"].contains(&kind.as_str()) {
            let instance = if case.name.contains('@') { "@" } else { "" };
            case.name = format!("case{index}{instance}.{kind}");
        }
        let batch = *uses.entry(case.name.clone()).and_modify(|it| *it += 1).or_insert(0);
        places.insert((batch, case.name.replace("@.", "@test_instance.")), index);
        places.insert((batch, case.name.clone()), index);
        for (path, text) in case.files() {
            let path = folder.path().join(batch.to_string()).join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }
    let script = r#"tr -d - </proc/sys/kernel/random/uuid >/etc/machine-id # For `%m`.
    for batch in *; do
        echo "batch $batch"
        find "$PWD/$batch" -maxdepth 1 -type f -print0 | SYSTEMD_UNIT_PATH=$PWD/$batch \
            xargs -0 -n 400 systemd-analyze verify --man=no --generators=no 2>&1 || true
    done"#;
    let (mut batch, mut all) = (0, vec![Vec::new(); cases.len()]);
    for line in rig::run(folder.path(), script, &[]).lines() {
        batch = line.strip_prefix("batch ").map_or(batch, |it| it.parse().unwrap());
        let mut names = line.split([' ', '/', ':']).map(|it| it.strip_suffix(".d").unwrap_or(it));
        let index = names.find_map(|name| places.get(&(batch, name.into())));
        if let Some(&index) =
            index.filter(|_| !OF_THE_MACHINE.iter().chain(&ADVICE).any(|it| line.contains(it)))
        {
            all[index].push(line.to_owned());
        }
    }
    all
}

/// Why we may have this finding where systemd has no complaint.
fn excuse(finding: &Finding) -> Option<&'static str> {
    match finding.code {
        "needs-shell" => Some("the line loads, and only its program meets the shell's syntax"),
        "unit-value" if finding.message.contains("edBy=") => {
            Some("only `systemctl enable` reads the values of `[Install]`")
        }
        _ => None,
    }
}

#[test]
#[ignore = "needs the rig and the corpus"]
fn we_agree_with_systemd_analyze_on_the_corpus_and_on_mutated_copies() {
    let units = corpus_units();
    assert!(units.len() > 100, "{}", units.len());
    let mut cases = Vec::from_iter(units.iter().cloned());
    for (from, to) in MUTATIONS {
        let all = Vec::from_iter(units.iter().filter(|it| it.text.contains(from)));
        assert!(!all.is_empty(), "no unit has {from:?}");
        cases.extend(
            all.iter().map(|&it| Case { text: it.text.replacen(from, to, 1), ..it.clone() }),
        );
    }
    let complaints = complaints(&mut cases);
    let (mut counts, mut faults) = (BTreeMap::<_, usize>::new(), Vec::new());
    for (case, theirs) in cases.iter().zip(complaints) {
        let ours = case.findings();
        let verdict = match (ours.is_empty(), theirs.is_empty()) {
            (true, true) => Some("both accept"),
            (false, false) => Some("both object"),
            (false, true) => ours.iter().map(excuse).reduce(Option::and).flatten(),
            (true, false) => None,
        };
        *counts.entry(verdict).or_default() += 1;
        if verdict.is_none() {
            let ours = Vec::from_iter(ours.iter().map(Finding::to_string));
            faults.push(format!("{}\nours: {ours:?}\ntheirs: {theirs:?}", case.text));
        }
    }
    println!("{} units, {} with their copies: {counts:#?}", units.len(), cases.len());
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(counts[&Some("both object")] > cases.len() / 3);
}

#[test]
#[ignore = "needs the rig"]
fn we_know_each_key_and_specifier_of_systemd() {
    let folder = tempfile::tempdir().unwrap();
    // Without the pipe, bash would hand its process ID 1 to systemd, which would then boot.
    let dump =
        rig::run(folder.path(), "/usr/lib/systemd/systemd --dump-configuration-items | cat", &[]);
    let (mut section, mut count) = ("", 0);
    for line in dump.lines() {
        section = line.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(section);
        let Some((key, _)) = line.split_once('=') else { continue };
        let kind = if ["Unit", "Install"].contains(&section) {
            "service".into()
        } else {
            section.to_lowercase()
        };
        let case = Case {
            name: format!("a.{kind}"),
            is_dropin: true,
            text: format!("[{section}]\n{key}=\n"),
        };
        assert!(case.findings().iter().all(|it| it.code != "unit-key"), "[{section}] {key}");
        count += 1;
    }
    assert!(count > 1000, "{count}");

    let with = |letter| Case {
        name: "a.service".into(),
        is_dropin: false,
        text: format!("[Service]\nExecStart=/bin/a %{letter}\n"),
    };
    let mut cases = Vec::from_iter(('0'..='z').filter(char::is_ascii_alphanumeric).map(with));
    let complaints = complaints(&mut cases);
    for (case, theirs) in cases.iter().zip(complaints) {
        assert_eq!(case.findings().is_empty(), theirs.is_empty(), "{} {theirs:?}", case.text);
    }
}

#[test]
#[ignore = "needs the rig"]
fn we_find_the_cycles_that_systemd_finds() {
    #[rustfmt::skip]
    let orders = [
        "", "After=multi-user.target", "Before=basic.target", "Before=local-fs.target", "Before=systemd-sysctl.service",
        "DefaultDependencies=no\nBefore=local-fs.target", "DefaultDependencies=no\nAfter=multi-user.target", "After=b.service",
    ];
    let (folder, mut configs) = (tempfile::tempdir().unwrap(), Vec::new());
    for order in orders {
        for target in ["multi-user", "basic", "sysinit", "sockets", "local-fs", "timers"] {
            for other in ["After=a.service", "Before=a.service"] {
                let root = folder.path().join(format!("{:03}", configs.len()));
                let units = [("a.service", order, target), ("b.service", other, "multi-user")].map(|(name, order, target)| {
                    let text = format!("[Unit]\n{order}\n[Service]\nExecStart=/bin/true\n[Install]\nWantedBy={target}.target");
                    fs::create_dir_all(root.join(format!("{target}.target.d"))).unwrap();
                    fs::write(root.join(name), &text).unwrap();
                    fs::write(root.join(format!("{target}.target.d/{name}.conf")), format!("[Unit]\nWants={name}")).unwrap();
                    (name, text)
                });
                configs.push(butane(&units.each_ref().map(|(name, text)| (*name, text.as_str()))));
            }
        }
    }
    let script = r#"for root in *; do
        SYSTEMD_UNIT_PATH=$PWD/$root: systemd-analyze verify --man=no --generators=no multi-user.target 2>&1 |
            grep -c 'ordering cycle' || true
    done"#;
    let counts = rig::run(folder.path(), script, &[]);
    assert_eq!(counts.lines().count(), configs.len());
    let differ =
        |(config, count): &(&String, &str)| of_units(config, "").is_empty() != (*count == "0");
    let differing = Vec::from_iter(configs.iter().zip(counts.lines()).filter(differ));
    println!(
        "{} of {} have a cycle",
        counts.lines().filter(|it| *it != "0").count(),
        configs.len()
    );
    assert!(differing.is_empty(), "{differing:#?}");
}
