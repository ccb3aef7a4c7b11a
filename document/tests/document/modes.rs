use bootstrap_document::mode::{from_bits, from_number, from_text};

/// Modes that people give to files and directories.
const COMMON: &str = "400 440 444 500 510 540 544 550 555 600 604 640 644 660 664 666 700 701 705 710 711 \
    730 733 740 744 750 751 754 755 760 764 770 771 774 775 777 100 111 200 222 300 \
    1700 1730 1733 1750 1755 1770 1775 1777 2550 2555 2700 2750 2755 2770 2775 2777 3770 3775 3777 \
    4111 4550 4555 4711 4750 4754 4755 6555 6755";

fn common() -> impl Iterator<Item = (&'static str, u32, u32)> {
    let read =
        |digits| (digits, u32::from_str_radix(digits, 8).unwrap(), str::parse(digits).unwrap());
    COMMON.split_whitespace().map(read)
}

#[test]
fn a_common_mode_without_its_prefix_is_refused() {
    for (digits, _, decimal) in common() {
        let error = from_number(decimal).expect_err(digits);
        assert!(error.reason().starts_with("this number looks like an octal mode"), "{error}");
    }
}

#[test]
fn a_common_mode_with_its_prefix_is_taken() {
    let refused: Vec<_> = common()
        .filter(|&(_, bits, _)| from_number(bits).map(u32::from) != Ok(bits))
        .map(|(digits, ..)| digits)
        .collect();
    // 0o764 is 500.
    assert_eq!(refused, ["764"]);
    assert_eq!(from_number(0), Ok(0));
}

#[test]
fn text_and_bits_state_every_mode() {
    for bits in 0..=0o7777 {
        assert_eq!(from_bits(bits.into()), Ok(bits));
        for text in [format!("{bits:o}"), format!("{bits:04o}"), format!("{bits:#o}")] {
            assert_eq!(from_text(&text), Ok(bits));
        }
    }
    for number in [0o10000, 0o100644, 9999, u32::MAX] {
        assert!(from_bits(number).is_err() && from_number(number).is_err());
    }
}
