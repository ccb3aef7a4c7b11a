use bootstrap_document::gzip;
use cloudinit_types::user_data::{MAX_PARTS, Part, PartKind, UserData};
use cloudinit_types::validate;
use proptest::prelude::*;

use crate::brief;

fn script(name: &str) -> Part {
    Part::new(PartKind::Script, "#!/bin/sh\n").named(name)
}

fn mime(parts: &[(&str, &str)]) -> String {
    let part = |(kind, body): &(&str, &str)| format!("--B\nContent-Type: {kind}\n\n{body}\n");
    let parts: String = parts.iter().map(part).collect();
    format!("Content-Type: multipart/mixed; boundary=B\nMIME-Version: 1.0\n\n{parts}--B--\n")
}

#[test]
fn a_multipart_is_always_the_same_bytes() {
    let parts = [script("a.sh"), Part::new(PartKind::Boothook, "é").named("b\n\".sh")];
    let expected = "Content-Type: multipart/mixed; boundary=\"==user-data-part==\"
MIME-Version: 1.0

--==user-data-part==
Content-Type: text/x-shellscript
Content-Disposition: attachment; filename=\"a.sh\"

#!/bin/sh

--==user-data-part==
Content-Type: text/cloud-boothook
Content-Disposition: attachment; filename*=utf-8''b%0A%22.sh
Content-Transfer-Encoding: base64

w6k=

--==user-data-part==--
";
    assert_eq!(String::from_utf8(UserData::new(parts).to_bytes().unwrap()).unwrap(), expected);
}

#[test]
fn a_lone_part_is_wrapped_only_if_it_must_be() {
    let is_bare = |kind, body: &str| {
        UserData::new([Part::new(kind, body)]).to_bytes().unwrap() == body.as_bytes()
    };
    assert!(is_bare(PartKind::Script, "#!/bin/sh\n"));
    assert!(!is_bare(PartKind::ScriptPerBoot, "#!/bin/sh\n"));
    assert!(!is_bare(PartKind::CloudConfig, "hostname: a\n"));
    assert!(!is_bare(PartKind::Script, "#!/bin/sh\necho MIME-Version: é\n"));
}

#[test]
fn a_header_cannot_break_out() {
    let mut part = script("a");
    part.headers.insert("Merge-Type".into(), "a\nContent-Type: b/c".into());
    let parts = [part, Part::new(PartKind::Other("a/b\nc: d".into()), "")];
    let expected =
        ["error invalid-value parts.0.headers", "error invalid-value parts.1.content_type"];
    assert_eq!(brief(&UserData::new(parts).to_bytes().unwrap_err()), expected);
}

proptest! {
    #![proptest_config(testkit::seeded(300))]

    #[test]
    fn any_parts_come_back_from_mime_and_from_an_archive(
        named in prop::collection::vec(("[a-z\"\\\\;=%' é\n]{1,9}", "([a\n\r -]|--==user-data-part==|é|\0){0,12}"), 1..4),
        gzip: bool,
    ) {
        let parts = named.into_iter().map(|(name, body)| Part::new(PartKind::Boothook, body).named(name));
        let mut user_data = UserData::new(parts);
        (user_data.gzip, user_data.multipart) = (gzip, true);
        prop_assert_eq!(&UserData::parse(&user_data.to_bytes().unwrap()).unwrap(), &user_data);
        let archived = UserData::new([Part::archive(&user_data.parts).unwrap()]).to_bytes().unwrap();
        prop_assert_eq!(UserData::parse(&archived).unwrap().expanded().unwrap(), user_data.parts);
    }

    #[test]
    fn no_input_makes_validation_panic(
        start in prop::sample::select(vec!["#cloud-config\n", "## template: jinja\n#cloud-config\n", "#include\n",
            "#cloud-config-archive\n", "Content-Type: multipart/mixed; boundary=a\nMIME-Version: 1\n\n--a\n"]),
        rest in "(\\{\\{|\\}\\}|\\{%|%\\}|\\{#|#\\}| raw | endraw |--a\n|runcmd: |users: |- |[a1é'\"\\[\\]{},:\n\r +-]){0,16}",
    ) {
        let text = format!("{start}{rest}");
        for span in validate(text.as_bytes()).iter().filter_map(|finding| finding.span) {
            prop_assert!(span.range().end <= text.len());
        }
    }
}

#[test]
fn each_kind_of_user_data_is_validated() {
    let twice = UserData::new([script("a b"), script("ab")]).to_bytes().unwrap();
    let table: &[(&[u8], &[&str])] = &[
        (b"#!/bin/sh\n", &[]),
        (b"#cloud-boothook\necho\n", &[]),
        (b"#include\nhttps://example.com/a\n", &[]),
        (b"#include\nnot an address\n", &["warning invalid-value"]),
        (b"\n#!/bin/sh\n", &["error missing-interpreter"]),
        (b"# cloud-config\nhostnme: a\n", &["error missing-header", "warning unknown-key hostnme"]),
        (b"#cloud-config\na: \xff", &["error not-utf8"]),
        (b"#cloud-config-jsonp\n[{]", &["error syntax"]),
        (
            b"#cloud-config-archive\n- 'runcmd: a'\n- '#include'",
            &["error wrong-type 0.runcmd", "error unhandled-part 1"],
        ),
        (b"\x1f\x8b broken", &["error bad-gzip"]),
        (&gzip::compress(b"#cloud-config\nruncmd: a"), &["error wrong-type runcmd"]),
        (&twice, &["error bad-part-name parts.1"]),
        ("#cloud-config\nruncmd: ['mime-version: é']".as_bytes(), &["error damaged-text"]),
        (
            b"Content-Type: multipart/mixed; boundary=B\nMIME-Version: 1.0\n\n--A\n",
            &["error bad-mime"],
        ),
    ];
    for (user_data, expected) in table {
        assert_eq!(brief(&validate(user_data)), *expected, "{}", user_data.escape_ascii());
    }
}

#[test]
fn a_finding_in_a_part_points_into_the_whole() {
    let text =
        mime(&[("a/b", "x"), ("text/cloud-config", "runcmd: a"), ("text/plain", "#!/bin/é")]);
    for text in [text.replace('\n', "\r\n"), text] {
        let findings = validate(text.as_bytes());
        let expected = [
            "warning unhandled-part parts.0",
            "error wrong-type parts.1.runcmd",
            "error damaged-text parts.2",
        ];
        assert_eq!(brief(&findings), expected);
        assert_eq!(findings[1].position.unwrap().to_string(), "11:9");
    }
}

#[test]
fn includes_name_their_addresses() {
    let part = Part::new(PartKind::IncludeOnce, "#include-once a\r\n# note\n\n b \n");
    assert_eq!(part.included_urls(), ["a", "b"]);
}

#[test]
fn limits_are_kept() {
    let many = mime(&vec![("text/plain", "#!"); MAX_PARTS + 1]);
    assert_eq!(brief(&validate(many.as_bytes())), ["error limit-exceeded"]);
    let nested: String = (0..5_000)
        .map(|n| format!("Content-Type: multipart/mixed; boundary=b{n}x\n\n--b{n}x\n"))
        .collect();
    assert_eq!(
        brief(&validate(format!("MIME-Version: 1.0\n{nested}").as_bytes())),
        ["error limit-exceeded"]
    );
    let expanding = format!("x: [&a [{}], {}]", "1,".repeat(400), "*a,".repeat(1_000));
    let findings = validate(mime(&vec![("text/cloud-config", &*expanding); MAX_PARTS]).as_bytes());
    assert_eq!(
        brief(&findings).iter().filter(|line| line.starts_with("error")).collect::<Vec<_>>(),
        ["error limit-exceeded"]
    );
    let bomb = gzip::compress(&vec![b'#'; 1 << 20]).repeat(33);
    assert_eq!(brief(&validate(&bomb)), ["error limit-exceeded"]);
}

#[test]
fn an_archive_entry_with_two_contents_is_refused() {
    let archive = b"#cloud-config-archive\n- content: '#!/bin/a'\n  content: '#!/bin/b'\n";
    let refusal = UserData::parse(archive).unwrap().expanded().unwrap_err();
    assert_eq!(refusal[0].code, "duplicate-key");
    assert!(cloudinit_types::validate(archive).has_errors());
}
