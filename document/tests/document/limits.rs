use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Findings, UnknownKeys, gzip, limits};

#[track_caller]
fn assert_over_limit<T: std::fmt::Debug>(result: Result<T, Findings>, naming: &str) {
    let findings = result.unwrap_err();
    assert_eq!(findings[0].code, "limit-exceeded", "{findings}");
    assert!(findings[0].message.contains(naming), "{findings}");
}

#[test]
fn size() {
    let text = " ".repeat(limits::INPUT_BYTES + 1);
    assert_over_limit(Document::json(&text), "32 MiB");
    assert_over_limit(Document::yaml(&text, Dialect::CloudInit), "32 MiB");
}

#[test]
fn key_length() {
    let text = format!("{{\"{}\": 1}}", "k".repeat(limits::KEY_BYTES + 1));
    assert_over_limit(Document::json(&text), "1024 bytes");
    assert_over_limit(Document::yaml(&text.replace('{', "{? "), Dialect::CloudInit), "1024 bytes");
}

#[test]
fn depth() {
    let nested = |levels| format!("{}1{}", "[".repeat(levels), "]".repeat(levels));
    Document::json(&nested(limits::DEPTH)).unwrap();
    Document::yaml(&nested(limits::DEPTH), Dialect::CloudInit).unwrap();
    assert_over_limit(Document::json(&nested(100_000)), "64 levels");
    assert_over_limit(Document::yaml(&nested(limits::DEPTH + 1), Dialect::CloudInit), "64 levels");
}

#[test]
fn depth_through_aliases() {
    let chain: String = (0..100).map(|level| format!("- &a{} [*a{level}]\n", level + 1)).collect();
    assert_over_limit(
        Document::yaml(&format!("- &a0 x\n{chain}"), Dialect::CloudInit),
        "64 levels",
    );
}

#[test]
fn alias_expansion() {
    let level = |n: usize| format!("- &a{} [{}]\n", n + 1, format!("*a{n}, ").repeat(10));
    let laughs = format!("- &a0 x\n{}", (0..9).map(level).collect::<String>());
    assert_over_limit(Document::yaml(&laughs, Dialect::CloudInit), "1000000 values");
    let wide = format!("- &a {}\n{}", "x".repeat(1 << 20), "- *a\n".repeat(40));
    assert_over_limit(Document::yaml(&wide, Dialect::CloudInit), "aliases expand");
}

#[test]
fn findings() {
    let text = format!("[{}1]", "1,".repeat(50_000));
    let document = Document::json(&text).unwrap();
    let findings = document.read::<Vec<String>>(UnknownKeys::Refuse).finish().unwrap_err();
    assert_eq!(findings.len(), limits::FINDINGS + 1);
    assert_eq!(findings[limits::FINDINGS].code, "too-many-findings");
}

#[test]
fn decompression() {
    let packed = gzip::compress(&[0; 1000]);
    assert_eq!(gzip::decompress(&packed, 1000).unwrap(), [0; 1000]);
    assert!(
        gzip::decompress(&packed, 999).unwrap_err().to_string().contains("more than 999 bytes")
    );
    assert!(gzip::decompress(&packed[..packed.len() - 1], 1000).is_err());
}

#[test]
fn gzip_takes_data_of_any_size_that_does_not_shrink() {
    let mut state = 1_u64;
    let noise = std::iter::repeat_with(|| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 56) as u8
    });
    let noise: Vec<_> = noise.take((1 << 20) + 1).collect();
    for size in (0..300).chain([761, 762, 763, 32_506, 32_507, 70_000, noise.len()]) {
        for packed in [gzip::compress(&noise[..size]), gzip::compress_quickly(&noise[..size])] {
            assert_eq!(packed[4..8], [0; 4], "a time");
            assert_eq!(packed[9], 255, "a system");
            assert!(gzip::decompress(&packed, size).unwrap() == noise[..size], "{size} bytes");
        }
    }
}

#[test]
fn gzip_members_are_joined_and_a_failure_leaves_no_trace() {
    let two = [gzip::compress(b"one "), gzip::compress(b"two")].concat();
    for damaged in
        [&two[..0], &two[..5], &two[..15], &two[..two.len() - 1], &[&two[..], b"x"].concat()]
    {
        assert!(gzip::decompress(damaged, 100).is_err());
        assert_eq!(gzip::decompress(&two, 7).unwrap(), b"one two");
    }
    assert!(gzip::decompress(&two, 6).unwrap_err().to_string().contains("more than 6 bytes"));
}
