use ignition_types::{
    Config, HashFunction, NESTED_CONFIGS, NESTED_DEPTH, Resource, Source, User, Version, limits,
};

use crate::{json, summary};

fn with_user(name: &str) -> Config {
    let mut config = Config::new(Version::V3_1);
    config.passwd.users.push(User::new(name));
    config
}

fn inline(config: &Config) -> Resource {
    Resource::gzipped(config.to_json().as_bytes())
}

fn merging(mut parent: Config, children: impl IntoIterator<Item = Resource>) -> Config {
    parent.ignition.config.merge.extend(children);
    parent
}

fn replaced_by(child: Resource) -> Config {
    let mut config = with_user("replaced");
    config.ignition.config.replace = child;
    config
}

fn users(config: &Config) -> Vec<&str> {
    config.passwd.users.iter().map(|user| user.name.as_str()).collect()
}

fn refusal(config: Config) -> String {
    config.resolve_inline().unwrap_err().to_string()
}

#[test]
fn children_are_merged_depth_first_and_in_order() {
    let second = merging(with_user("b"), [inline(&with_user("c"))]);
    let last =
        merging(replaced_by(inline(&with_user("d").into_latest())), [inline(&with_user("unused"))]);
    let resolved =
        merging(with_user("a"), [inline(&second), inline(&last)]).resolve_inline().unwrap().value;
    assert_eq!(users(&resolved), ["a", "b", "c", "d"]);
    assert_eq!(resolved.version(), Version::LATEST);
    assert!(resolved.ignition.config.is_empty());
}

#[test]
fn a_remote_child_stays_and_so_does_all_that_follows_it() {
    let remote = Resource::from(Source::new("https://example.com/a.ign").unwrap());
    let indirect = inline(&merging(with_user("c"), [remote.clone()]));
    for first_left in [remote.clone(), indirect] {
        let left = [first_left, inline(&with_user("d"))];
        let config = merging(merging(with_user("a"), [inline(&with_user("b"))]), left.clone());
        let resolved = config.resolve_inline().unwrap().value;
        assert_eq!(
            (users(&resolved), &resolved.ignition.config.merge[..]),
            (vec!["a", "b"], &left[..])
        );
    }
    let config = replaced_by(remote);
    assert_eq!(config.clone().resolve_inline().unwrap().value, config);
}

#[test]
fn faults_in_children_and_in_the_result_are_reported() {
    let child = |sections: &str| Resource::from_bytes(json(3, sections).as_bytes());
    let findings = |children: Vec<Resource>| {
        summary(&merging(with_user("a"), children).resolve_inline().unwrap_err())
    };
    assert_eq!(
        findings(vec![child(r#""x":1"#), child(r#""storage":{"files":[{"path":"a"}]}"#)]),
        "W unknown-key ignition.config.merge.0.source.x, E invalid-value ignition.config.merge.1.source.storage.files.0.path"
    );
    assert_eq!(
        findings(vec![
            child(r#""storage":{"files":[{"path":"/a/b"}]}"#),
            child(r#""storage":{"links":[{"path":"/a","target":"c"}]}"#)
        ]),
        "E path-through-link storage.files.0"
    );
    assert_eq!(
        findings(vec![child("").verified(HashFunction::Sha512, b"other")]),
        "E unreadable-config ignition.config.merge.0.source"
    );
}

#[test]
fn depth_number_and_size_are_bounded() {
    let nested = |depth| (0..depth).fold(with_user("a"), |inner, _| replaced_by(inline(&inner)));
    assert_eq!(nested(NESTED_DEPTH).resolve_inline().unwrap().value, with_user("a"));
    assert!(refusal(nested(NESTED_DEPTH + 1)).contains("nested deeper"));

    let wide = |count: usize| {
        merging(with_user("a"), (0..count).map(|n| inline(&with_user(&n.to_string()))))
    };
    assert!(wide(NESTED_CONFIGS).resolve_inline().is_ok());
    assert!(refusal(wide(NESTED_CONFIGS + 1)).contains("more nested configs"));

    let half =
        Resource::gzipped((json(3, "") + &" ".repeat(limits::DECOMPRESSED_BYTES / 2)).as_bytes());
    assert!(
        refusal(merging(with_user("a"), [half.clone(), half]))
            .contains("merge.1.source: this decompresses to more")
    );
}
