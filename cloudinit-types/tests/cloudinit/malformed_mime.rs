//! MIME that people have written by hand, against the parser that cloud-init uses.

use cloudinit_types::user_data::{Part, UserData};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

const START: &str = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n";

fn bodies(rest: &str) -> Result<Vec<String>, String> {
    let read = UserData::parse([START, rest].concat().as_bytes()).map_err(|it| it.to_string())?;
    Ok(read.parts.into_iter().map(|part| String::from_utf8(part.body).unwrap()).collect())
}

#[test]
fn what_python_forgives_is_read() {
    for rest in [
        "--B\n\n#!a\n--B--\n",
        "\n--B\nContent-Type: text/x-shellscript\n#!a\n--B--\n",
        "\n--B\nContent-Type: text/x-shellscript\n \n#!a\n--B--\n",
        "\n--B\n#!a\n",
        "\nThis is MIME.\n--B \t\n--B\n\n#!a\r\n--B-- \nEOF\n",
        "\n--B\nContent-Transfer-Encoding: BASE64\n\nIy\n*Fh\n--B--",
        "\n--B\nContent-Transfer-Encoding: quoted-printable\n\n#=21=\na\n--B--",
        "\n--B\nContent-Type: multipart/mixed;\n boundary=BB\n--BB\n\n#!a\n--B--\n",
    ] {
        assert_eq!(bodies(rest), Ok(vec!["#!a".into()]), "{rest}");
    }
}

#[test]
fn what_python_would_lose_is_refused_at_its_line() {
    for (rest, line, words) in [
        (
            "\n--B\nContent-Type: text/cloud-config\nhostname: a\n\nruncmd: [b]\n",
            6,
            "an empty line",
        ),
        ("\n--B\nContent-Type: text/x-include-url\nhttps://example.com\n", 6, "an empty line"),
        ("\n--B\nContent-Type: text/x-shellscript; a=b\n  #!/bin/sh\n", 6, "an empty line"),
        ("\n--B\n  #cloud-config\n  hostname: a\n--B--\n", 5, "continues no header"),
        ("\n-B\n\n#!a\n--B\n\n#!b\n--B--\n", 6, "before the first boundary"),
        ("\n--B\n\n#!a\n--B--\n\n#!b\n--B--\n", 9, "follows the closing boundary"),
        ("\n--C\n\n#!a\n--C--\n", 1, "has no parts"),
        ("\n--B\nContent-Transfer-Encoding: base64\n\n#!/bin/sh\n", 5, "not in base64"),
        ("\n--B\nContent-Transfer-Encoding: base64\n\nIyFhY\n", 5, "not in base64"),
        ("\n--B\nContent-Transfer-Encoding: base64\n\nIyE=\nYQ==\n", 5, "follows the `=`"),
        ("\n--B\nContent-Type: message/rfc822\n\n\n#!a\n", 5, "twice"),
    ] {
        let refusal = bodies(rest).unwrap_err();
        let start = format!("{line}:");
        assert!(refusal.starts_with(&start) && refusal.contains(words), "{rest}\n{refusal}");
    }
}

/// Every part that the generator writes holds `keep`, once decoded.
#[rustfmt::skip]
const PARTS: &[&str] = &[
    "Content-Type: text/cloud-config\nMerge-Type: list(append)+\n dict()\n\n#cloud-config\nhostname: keep\n",
    "Content-Type: text/cloud-config; charset=\"us-ascii\"\n\nhostname: keep\nruncmd:\n  - a\n",
    "content-type: TEXT/X-Shellscript; name=n.sh\n\n#!/bin/keep\n--Bx\nFrom here\n",
    "Content-Type: text/x-shellscript\nContent-Disposition: attachment;\n\tfilename=\"a;\\\"b\"\n\n#!/bin/keep",
    "Content-Disposition: a; filename*1=b; filename*0*=utf-8'en'%41\n\n#!/bin/keep\n\n",
    "Content-Type: text/cloud-boothook\nContent-Transfer-Encoding: base64\n\nIyEvYmluL2tlZXAK\nYQ==",
    "Content-Transfer-Encoding: Quoted-Printable \n\n#!/bin/ke=65p =\na==b=zz =3d\n=",
    "Content-Type: multipart/mixed; boundary=\"<B2>\"\n\n--B2\n\n#!/bin/keep\n--B2\n\n#!/bin/keep\n--B2--",
];

#[rustfmt::skip]
const STRAY_LINES: &[&str] = &[
    "", " ", "\tfolded", "text", "From someone", ": nameless", "Subject: a", "Name : a", "--B", "--B--", "--B \t",
    "--B-- ", "--B2", "--B2--", " --B", "--B x", "--", "=", "*", "A", "Content-Type: text", "Content-Type: a/b",
    "Content-Type: multipart/mixed", "Content-Type: multipart/mixed; boundary=B", "Content-Type: multipart/digest; boundary=B2",
    "Content-Transfer-Encoding: base64", "Content-Transfer-Encoding: quoted-printable", "Merge-Type: a",
];

/// A sound message in which some lines are then removed, repeated, indented or added.
fn malformed() -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), 0..8, select(STRAY_LINES)), 0..5);
    let parts = prop::collection::vec(select(PARTS), 1..4);
    let ends = (select(&["\n", "\n", "\r\n", "\r"][..]), any::<bool>());
    (parts, edits, ends).prop_map(|(parts, edits, (line_break, ends_in_break))| {
        let sound = format!("{START}\n--B\n{}\n--B--", parts.join("\n--B\n"));
        let mut lines: Vec<_> = sound.split('\n').map(String::from).collect();
        for (index, edit, stray) in edits {
            // The first line stays, since it makes cloud-init take the text for MIME.
            let at = 1 + index.index(lines.len() - 1);
            let blank = lines.iter().skip(at).position(String::is_empty);
            match (edit, blank) {
                (0, _) => drop(lines.remove(at)),
                (1 | 2, Some(distance)) => drop(lines.remove(at + distance)),
                (3, _) => lines.insert(at, lines[at].clone()),
                (4, _) => lines[at].insert(0, ' '),
                _ => lines.insert(at, stray.into()),
            }
        }
        lines.join(line_break) + if ends_in_break { line_break } else { "" }
    })
}

fn describe(part: &Part, by_python: &Value) -> Value {
    let merge = part.headers.get("Merge-Type").map_or("", String::as_str);
    // cloud-init itself forgets the `name` of a type that it replaces.
    let is_retyped = part.kind() != part.content_type && part.filename.is_none();
    json!({
        "type": part.content_type.as_ref().unwrap().mime_type(),
        "filename": if is_retyped { by_python["filename"].clone() } else { json!(part.filename) },
        "merge": merge.split_whitespace().collect::<Vec<_>>().join(" "),
        "body": part.body.iter().copied().map(char::from).collect::<String>(),
    })
}

#[test]
#[ignore = "needs Python"]
fn generated_messages_give_the_parts_that_python_finds() {
    let mut runner = TestRunner::new(testkit::seeded(0));
    let strategy = malformed();
    let messages: Vec<_> =
        (0..20_000).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect();
    let mut read = 0;
    for (message, expected) in messages.iter().zip(testkit::mime_parts(&messages)) {
        let expected = expected.as_array().unwrap();
        let Ok(UserData { parts, .. }) = UserData::parse(message.as_bytes()) else { continue };
        read += 1;
        assert_eq!(parts.len(), expected.len(), "{message:?}");
        for (part, expected) in parts.iter().zip(expected) {
            assert_eq!(&describe(part, expected), expected, "{message:?}");
        }
        // A stray header can have a body decoded as what it is not, and then `keep` is garbled.
        if !message.contains("Encoding") {
            let kept = |part: &Part| String::from_utf8_lossy(&part.body).matches("keep").count();
            let kept: usize = parts.iter().map(kept).sum();
            assert_eq!(kept, message.matches("keep").count(), "{message:?}");
        }
    }
    assert!(read > messages.len() * 2 / 3, "only {read} messages were read");
}
