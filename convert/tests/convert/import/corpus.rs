//! Other projects' files, through the model and back, and over to the other engine.

use bootstrap_convert::cloud_init::user_data::{Part, PartKind, UserData};
use bootstrap_convert::{Engine, Findings, Input, Os, ReadOptions, Source, Target, render};
use testkit::{corpus, repository};

use super::meaning::{as_written, cloud_config, lost_keys, of_ignition};
use super::{convert, on_aws};

/// The output for `engine`. A model file must hold all of the machine that it is made from.
fn back(bytes: &[u8], engine: Engine) -> Result<Vec<u8>, Findings> {
    let (options, target) = (ReadOptions::new(), Target::new(engine));
    let input = Input::read(bytes, &options)?;
    let direct = input.render(&target)?.value.into_bytes();
    let model = input.machine().to_yaml();
    let indirect = Input::read(model.as_bytes(), &options)?.render(&target)?.value;
    assert!(indirect.as_bytes() == direct, "the model file differs:\n{model}");
    assert!(render(input.machine(), &target)?.value == indirect, "the machine differs:\n{model}");
    Ok(direct)
}

fn assert_same_ignition(input: &str, expected: &str) {
    let output =
        back(&corpus::bytes(input), Engine::Ignition).unwrap_or_else(|it| panic!("{input}: {it}"));
    let (ours, theirs) =
        (of_ignition(str::from_utf8(&output).unwrap()), of_ignition(&corpus::text(expected)));
    assert_eq!(ours, theirs, "{input}");
}

/// Whether a Butane config has one of the three features that are refused.
fn needs_butane(name: &str) -> bool {
    let is_feature =
        |line: &str| ["boot_device:", "grub:", "  quadlets:"].iter().any(|it| line.starts_with(it));
    corpus::text(name).lines().any(is_feature)
}

fn valid_cloud_configs() -> Vec<String> {
    let valid = corpus::records("cloud-config/expected.jsonl")
        .into_iter()
        .filter(|it| it["schema_valid"] == true);
    valid.map(|record| format!("cloud-config/{}", record["file"].as_str().unwrap())).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn butane_gives_the_machine_that_butane_gives() {
    let (refused, read): (Vec<_>, Vec<_>) =
        corpus::files("butane", ".bu").into_iter().partition(|it| needs_butane(it));
    assert_eq!((read.len(), refused.len()), (165, 24));
    read.iter().for_each(|name| assert_same_ignition(name, &name.replace(".bu", ".ign")));
    for name in refused {
        let findings = back(&corpus::bytes(&name), Engine::Ignition).unwrap_err();
        assert!(findings.to_string().contains("only Butane translates"), "{name}: {findings}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn what_butane_refuses_is_refused() {
    for record in corpus::records("butane/rejected.jsonl") {
        assert!(
            convert(record["config"].as_str().unwrap(), Os::FLATCAR).is_err(),
            "{}",
            record["name"]
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn ignition_comes_back_with_the_same_meaning() {
    let valid = corpus::files("ignition/valid", ".ign");
    assert_eq!(valid.len(), 119);
    valid
        .iter()
        .chain(&corpus::files("butane", ".ign"))
        .for_each(|name| assert_same_ignition(name, name));
}

#[test]
#[ignore = "needs the corpus"]
fn cloud_config_comes_back_with_the_same_meaning() {
    let mut lost = Vec::new();
    for name in valid_cloud_configs() {
        let input = corpus::bytes(&name);
        let output = back(&input, Engine::CloudInit).unwrap_or_else(|it| panic!("{name}: {it}"));
        lost.extend(
            lost_keys(
                &as_written(&corpus::text(&name)),
                &as_written(str::from_utf8(&output).unwrap()),
            )
            .iter()
            .map(|key| format!("{name}: {key}")),
        );
    }
    assert_eq!(lost, [""; 0]);
}

#[test]
#[ignore = "needs the corpus"]
fn no_part_of_user_data_is_lost() {
    let records = corpus::records("cloud-config/user-data/expected.jsonl");
    let names = records.iter().map(|it| {
        format!(
            "cloud-config/user-data/{}",
            it["file"].as_str().unwrap().trim_start_matches("user-data/")
        )
    });
    // Two entries of that archive are prose, where cloud-init expects a config.
    for name in names.filter(|name| !name.ends_with("doc-cloud-config-archive.txt")) {
        let input = corpus::bytes(&name);
        let output = back(&input, Engine::CloudInit).unwrap_or_else(|it| panic!("{name}: {it}"));
        let (before, after) = (
            UserData::parse(&input).unwrap().expanded().unwrap(),
            UserData::parse(&output).unwrap().expanded().unwrap(),
        );
        // Of a config only the meaning is kept, and an archive becomes its entries.
        let is_config =
            |part: &Part| matches!(part.kind(), Some(PartKind::CloudConfig | PartKind::Jinja));
        let others = |parts: Vec<Part>| {
            let others = parts.into_iter().filter(|part| !is_config(part) && !part.body.is_empty());
            let summary =
                |it: Part| (it.kind(), String::from_utf8_lossy(&it.body).replace("\r\n", "\n"));
            Vec::from_iter(others.map(summary))
        };
        if before.iter().any(|part| is_config(part) && !after.iter().any(|it| it.body == part.body))
        {
            assert_eq!(lost_keys(&cloud_config(&input), &cloud_config(&output)), [""; 0], "{name}");
        }
        assert_eq!(others(after), others(before), "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn what_returns_to_its_engine_has_no_helper_and_is_the_same_beside_an_empty_layer() {
    let user_data =
        ["cloud-config/user-data", "kops"].into_iter().flat_map(|it| corpus::files(it, ""));
    let for_cloud_init =
        valid_cloud_configs().into_iter().chain(user_data).map(|it| (it, Os::UBUNTU));
    let for_ignition =
        corpus::files("butane", ".bu").into_iter().chain(corpus::files("ignition/valid", ".ign"));
    let for_ignition =
        for_ignition.flat_map(|it| [(it.clone(), Os::FEDORA_COREOS), (it, Os::FLATCAR)]);
    let mut count = 0;
    for (name, os) in for_cloud_init.chain(for_ignition) {
        let (bytes, target) = (corpus::bytes(&name), Target::for_os(os));
        let layers = [Source::new("a", &bytes), Source::new("b", "firstboot: v1")];
        let render = |layers| Input::read_layers(layers, &ReadOptions::new())?.render(&target);
        let Ok(alone) = render(&layers[..1]) else { continue };
        count += 1;
        assert!(render(&layers).unwrap().value == alone.value, "{name}");
        let mentions = |bytes: &[u8]| String::from_utf8_lossy(bytes).matches("firstboot").count();
        let is_mended = alone.warnings.iter().any(|it| it.code == "differs-from-upstream");
        assert!(mentions(alone.value.as_bytes()) <= mentions(&bytes) || is_mended, "{name}");
    }
    assert!(count > 600, "only {count} were rendered");
}

#[test]
#[ignore = "needs the corpus"]
fn typhoon_is_refused_for_ubuntu_only_where_it_needs_afterburn() {
    let configs =
        corpus::files("butane", ".bu").into_iter().filter(|name| name.contains("/typhoon-"));
    for (name, text) in configs.map(|name| (name.clone(), corpus::text(&name))) {
        let target = Target::for_os(Os::UBUNTU).policy(crate::for_any_image());
        match Input::read(&text, &ReadOptions::new()).unwrap().render(&target) {
            Ok(_) => assert!(!text.contains("/run/metadata"), "{name}"),
            Err(findings) => {
                let mut errors =
                    findings.iter().filter(|it| it.is_error()).map(ToString::to_string);
                assert!(text.contains("/run/metadata"), "{name}: {findings}");
                assert!(
                    errors.all(|it| it.contains("Afterburn") && it.contains("typed `metadata`")),
                    "{name}: {findings}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_manual_says_how_many_files_convert() {
    let manual = std::fs::read_to_string(repository("docs/converting.md")).unwrap();
    let (examples, others) = valid_cloud_configs()
        .into_iter()
        .partition(|it| it.contains("/doc-") || it.contains("/module-"));
    let butane =
        corpus::files("butane", ".bu").into_iter().filter(|name| !needs_butane(name)).collect();
    let mut table = String::new();
    for (label, names, os) in [
        ("cloud-init's examples", examples, Os::FLATCAR),
        ("Other projects' cloud-configs", others, Os::FLATCAR),
        ("Butane", butane, Os::UBUNTU),
        ("Ignition", corpus::files("ignition/valid", ".ign"), Os::UBUNTU),
    ] {
        let attempt = |name: &String, options: &ReadOptions| {
            Input::read(&corpus::bytes(name), options)
                .and_then(|input| input.render(&on_aws(os.clone())))
                .map(drop)
        };
        let after_skipping = |name: &&String| {
            let refused = attempt(name, &ReadOptions::new()).err().unwrap_or_default();
            let paths = refused.iter().filter(|it| it.code == "unsupported" && it.is_error());
            attempt(
                name,
                &paths.fold(ReadOptions::new(), |options, it| options.skip(it.path.to_string())),
            )
            .is_ok()
        };
        let whole = names.iter().filter(|name| attempt(name, &ReadOptions::new()).is_ok()).count();
        table += &format!(
            "| {label} | {} | {whole} | {} |\n",
            names.len(),
            names.iter().filter(after_skipping).count()
        );
    }
    assert!(manual.contains(&table), "docs/converting.md should have:\n{table}");
}

#[test]
#[ignore = "needs the corpus"]
fn what_converts_reads_back_as_the_machine_of_the_file() {
    let with_ignition = corpus::files("butane", ".bu").into_iter().filter(|it| !needs_butane(it));
    let with_ignition = with_ignition.chain(corpus::files("ignition/valid", ".ign"));
    let files = valid_cloud_configs().into_iter().map(|name| (name, Os::FLATCAR));
    let (mut count, mut failures) = (0, Vec::new());
    for (name, os) in files.chain(with_ignition.map(|name| (name, Os::UBUNTU))) {
        let machine =
            Input::read(&corpus::bytes(&name), &ReadOptions::new()).unwrap().into_machine();
        let Some(outcome) = super::own::round_trip(&machine, &on_aws(os)) else { continue };
        count += 1;
        failures.extend(outcome.err().map(|why| format!("{name} {why}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    let manual = std::fs::read_to_string(repository("docs/converting.md")).unwrap();
    assert!(manual.contains(&format!("All {count} that convert")), "{count} files convert");
}
