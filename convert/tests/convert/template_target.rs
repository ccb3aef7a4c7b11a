//! `target` in templates.

use bootstrap_convert::{
    Engine, Findings, Input, Os, Platform, ReadOptions, Source, Target, Values, diff, render,
    validate,
};

use crate::{machine, places};

fn template(variables: &str, body: &str) -> String {
    format!("firstboot: v1\nvariables: {variables}\n{body}\n")
}

fn showing(expression: &str) -> String {
    template("{}", &format!("files:\n- path: /etc/a\n  content: is <%= {expression} %>"))
}

fn read<'t>(text: &'t str, target: &Target) -> Result<Input<'t>, Findings> {
    Input::read_for(&[Source::new("a", text)], &ReadOptions::new(), target)
}

#[test]
fn a_template_sees_its_target() {
    let flatcar = Target::for_os(Os::FLATCAR).platform(Platform::AWS);
    let own = Target::for_os(
        Os::from_yaml("{name: mine, base: ubuntu, packageManager: apt}").unwrap().value,
    )
    .platform(Platform::from_yaml("{name: ours, base: openstack}").unwrap().value);
    let debian = Target::new(Engine::Ignition).os(Os::DEBIAN);
    for (target, expression, expected) in [
        (
            &flatcar,
            "[target.engine, target.os, target.platform] | join(' ')",
            "ignition flatcar aws",
        ),
        (&flatcar, "target.defaultUser ~ target.programDirectory", "core/opt/bin"),
        (&flatcar, "target.packageManager == 'apt'", "false"),
        (&flatcar, "target.packageManager or 'missing'", "missing"),
        (&own, "[target.os, target.osName, target.family] | join(' ')", "ubuntu mine debian"),
        (&own, "[target.platform, target.platformName] | join(' ')", "openstack ours"),
        (&own, "[target.engine, target.packageManager] | join(' ')", "cloud-init apt"),
        (&own, "target.os in ['debian', 'ubuntu'] and target.os == 'ubu' ~ 'ntu'", "true"),
        (&flatcar, "target.packageManager | default('missing')", "missing"),
        (&own, "target.packageManager | d('missing')", "apt"),
        (&debian, "target.defaultUser is defined or target.packageManager is defined", "false"),
        (&debian, "target.defaultUser is undefined and target.os is defined", "true"),
        (
            &flatcar,
            "target.networkManager ~ ' ' ~ target.containerRuntimes | first",
            "networkd docker",
        ),
        (&flatcar, "'docker' in target.containerRuntimes and not target.hasSelinux", "true"),
        (&own, "'ubu' in target.os and 'ubu' ~ 'ntu' == target['os']", "true"),
        (&own, "'UBUNTU' == target.os | upper and 'a' ~ target.os == 'aubuntu'", "true"),
        (&debian, "not target.defaultUser", "true"),
    ] {
        let text = showing(expression);
        let input = read(&text, target).unwrap();
        assert_eq!(
            *input.machine(),
            machine(&format!("files: [{{path: /etc/a, content: is {expected}}}]"))
        );
        assert!(input.depends_on_target());
    }
    assert_eq!(
        places(&read(&showing("target.packageManager"), &flatcar).unwrap_err()),
        ["template a:5:15"]
    );
}

#[test]
fn what_the_target_lacks_never_becomes_text() {
    let lone = template("{}", "hostname: <%= target.packageManager %>");
    let within = ["", " ~ 'a'", " | upper", " | quote", " | tojson"];
    let within = within.map(|rest| showing(&format!("target.packageManager{rest}")));
    for text in within.into_iter().chain([lone, showing("[target.packageManager] | join")]) {
        let found = read(&text, &Target::for_os(Os::FLATCAR)).expect_err(&text);
        assert!(
            found.len() == 1 && found[0].message.contains("has no `packageManager`"),
            "{text}{found}"
        );
    }
}

#[test]
fn the_example_for_every_system_renders_for_each() {
    let text = std::fs::read_to_string(testkit::repository("examples/layers/tools.yaml")).unwrap();
    for os in Os::ALL {
        for engine in
            [Engine::Ignition, Engine::CloudInit].into_iter().filter(|it| os.has_engine(*it))
        {
            let target = Target::new(engine).os(os.clone());
            let input = read(&text, &target).unwrap();
            assert_eq!(input.machine().packages.install.is_empty(), engine == Engine::Ignition);
            input.render(&target).unwrap_or_else(|found| panic!("{os}: {found}"));
        }
    }
}

#[test]
fn what_is_not_named_is_refused_however_it_is_asked_for() {
    let (engine, os) = (Target::new(Engine::Ignition), Target::for_os(Os::FLATCAR));
    for (target, expression, code) in [
        (None, "target.engine", "needs-os"),
        (Some(&engine), "target.os == 'flatcar'", "needs-os"),
        (Some(&engine), "target['family'] | default('a')", "needs-os"),
        (Some(&os), "target.platform is defined", "needs-platform"),
        (Some(&os), "target | tojson", "needs-platform"),
    ] {
        let found =
            validate(&[Source::new("a", &showing(expression))], &ReadOptions::new(), target);
        assert_eq!(
            (found.len(), found[0].code, found[0].position.unwrap().line),
            (1, code, 5),
            "{found}"
        );
    }
    let unasked = template("{}", "hostname: {when: false, value: <%= target.os %>}");
    assert!(!Input::read(unasked.as_bytes(), &ReadOptions::new()).unwrap().depends_on_target());
}

#[test]
fn a_condition_that_no_target_meets_is_refused_even_if_it_is_switched_off() {
    for (condition, message) in [
        ("target.oss", "`target` has no `oss`; did you mean `os`?"),
        ("target.os == 'ubunto'", "`target.os` is never `ubunto`; did you mean `ubuntu`?"),
        ("target.family != 'redhat'", "is never `redhat`; there are `debian`"),
        ("target.platform not in ['aws', 'gce']", "is never `gce`"),
        ("target['oss']", "`target` has no `oss`"),
        ("target['os'] == 'fcos'", "is never `fcos`"),
        ("true and 'fcos' == target.os", "is never `fcos`"),
        ("true and 'fcos' != (target['os'])", "is never `fcos`"),
        ("target.os is not eq('fcos')", "is never `fcos`"),
        ("target.os is in(['flatcar', 'fcos'])", "is never `fcos`"),
        ("target.networkManager == 'networkmanager'", "did you mean `NetworkManager`?"),
        (
            "true and 'crio' not in target.containerRuntimes",
            "never has `crio`; did you mean `cri-o`?",
        ),
        ("target.engine in ('Ignition')", "did you mean `ignition`?"),
    ] {
        let text = template("{}", &format!("when: false\nntp:\n  when: {condition}"));
        let found = read(&text, &Target::for_os(Os::FLATCAR)).unwrap_err().to_string();
        assert!(found.starts_with("a:5:") && found.contains(message), "{found}");
    }
}

#[test]
fn an_input_renders_only_for_targets_that_agree_in_what_it_has_seen() {
    let text = template("{}", "when: target.family == 'debian'\nhostname: a");
    let input = read(&text, &Target::for_os(Os::UBUNTU)).unwrap();
    input.render(&Target::for_os(Os::DEBIAN).platform(Platform::GCP)).unwrap();
    for other in [Target::for_os(Os::RHEL), Target::new(Engine::CloudInit)] {
        assert_eq!(places(&input.render(&other).unwrap_err()), ["wrong-target a:3:7"]);
    }
}

#[test]
fn a_variable_of_the_templates_own_stays_but_may_not_name_another_target() {
    let text = template(
        "{target: {default: web}, os: {}, platform: {default: aws}}",
        "hostname: <%= target %>",
    );
    let outcome = |os: &str, target: Target| {
        let options = ReadOptions::new().values(Values::new().set("os", os));
        let input = Input::read(text.as_bytes(), &options).unwrap();
        assert_eq!(*input.machine(), machine("hostname: web"));
        places(&Findings::of(input.render(&target)))
    };
    let mine = Os::from_yaml("{name: mine, base: ubuntu}").unwrap().value;
    for (os, target) in [
        ("ubuntu", Target::for_os(mine).platform(Platform::AWS)),
        ("ubuntu", Target::new(Engine::CloudInit)),
        ("linux", Target::for_os(Os::FLATCAR)),
    ] {
        assert_eq!(outcome(os, target), [""; 0]);
    }
    for (os, target, column) in [
        ("ubuntu", Target::for_os(Os::FLATCAR), 37),
        ("FCOS", Target::for_os(Os::FLATCAR), 37),
        ("ubuntu", Target::new(Engine::Ignition), 37),
        ("flatcar", Target::for_os(Os::FLATCAR).platform(Platform::GCP), 45),
    ] {
        assert_eq!(outcome(os, target), [format!("wrong-target 2:{column}")]);
    }
}

#[test]
fn diff_fills_a_template_in_for_the_target_of_the_other_sides_receipt() {
    let text = template("{}", "commands: [{name: a, script: echo <%= target.os %>}]");
    let target = Target::for_os(Os::FLATCAR);
    let output =
        render(read(&text, &target).unwrap().machine(), &target).unwrap().value.into_bytes();
    let (model, output) = (Source::new("a", &text), Source::new("b", &output));
    for (before, after) in [(&model, &output), (&output, &model)] {
        assert!(diff(before, after, &ReadOptions::new(), None).unwrap().value.is_empty());
    }
    let other = Target::for_os(Os::RHCOS);
    assert!(!diff(&output, &model, &ReadOptions::new(), Some(&other)).unwrap().value.is_empty());
    assert_eq!(diff(&model, &model, &ReadOptions::new(), None).unwrap_err()[0].code, "needs-os");
}
