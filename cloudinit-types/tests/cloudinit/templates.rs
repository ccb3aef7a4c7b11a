use cloudinit_types::{CloudConfig, Command, Jinja, Source, validate};

use crate::brief;

fn template(body: &str) -> String {
    format!("## template: jinja\n#cloud-config\n{body}\n")
}

#[test]
fn strings_are_read_as_jinja_source() {
    for (written, source) in [
        ("{{ v1.region }}", "{{ v1.region }}"),
        (r#""a {{ ds["b: c"] }}""#, r#"a {{ ds["b: c"] }}"#),
        ("'{{ ds['b'] }}'", "{{ ds['b'] }}"),
        ("a {{\n      b }}", "a {{ b }}"),
        ("a   {{- b -}}   c", "a{{ b }}c"),
        ("a{# note #}b", "ab"),
        ("\"{% raw %}{{.ID}}{% endraw %}\"", "{{ '{' }}{.ID}}"),
        (r#""\x7b{ a }} {b}""#, "{{ '{' }}{ a }} {b}"),
    ] {
        let text = template(&format!("runcmd:\n  - {written}"));
        let config = Source::new(&text).unwrap().read().unwrap().value;
        assert_eq!(config.runcmd, [Command::from(source)], "{written}");
        let again = config.to_yaml_with(Jinja::Live).unwrap();
        assert!(again.contains(source), "{again}");
        assert_eq!(Source::new(&again).unwrap().read().unwrap().value, config);
    }
}

#[test]
fn broken_jinja_is_an_error_and_what_needs_rendering_a_warning() {
    for (body, expected) in [
        ("runcmd: ['docker ps -f {{.ID}}']", "error template-syntax"),
        ("runcmd: ['echo ${#list[@]}']", "error template-syntax"),
        (r#"runcmd: ["{{ a[\"b\"] }}"]"#, "error template-syntax"),
        ("runcmd: ['{% raw %}']", "error template-syntax"),
        ("{% if a %}\nruncmd: [a]\n{% endif %}", "warning template-unchecked"),
        (
            "ssh_authorized_keys: {{ v1.public_ssh_keys }}",
            "warning template-unchecked ssh_authorized_keys",
        ),
    ] {
        assert_eq!(brief(&validate(template(body).as_bytes())), [expected], "{body}");
    }
    assert_eq!(brief(&validate(b"## template: jinja\nhostname: a\n")), ["error missing-header"]);
    assert_eq!(
        brief(&validate(format!("\n{}", template("")).as_bytes())),
        ["error missing-header"]
    );
    assert_eq!(brief(&CloudConfig::from_yaml(&template("")).unwrap_err()), ["error template"]);
}

#[test]
fn findings_point_into_the_template() {
    let findings = validate(template("{# one\ntwo #}\nruncmd: [{{ a.b }}, true]").as_bytes());
    assert_eq!(findings[0].position.unwrap().to_string(), "5:21");
}

#[test]
fn a_sign_after_whitespace_control_stays_a_sign() {
    let text = "## template: jinja\n#cloud-config\nfinal_message: 'a{{--1\r}}'\n";
    let config = cloudinit_types::Source::new(text).unwrap().read().unwrap().value;
    assert_eq!(config.final_message.as_deref(), Some("a{{ -1 }}"));
}
