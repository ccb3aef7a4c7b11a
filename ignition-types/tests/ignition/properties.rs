use std::fmt;

use ignition_types::{Config, Version};
use proptest::prelude::*;

use crate::{findings_of, generate, read};

/// A config whose `Debug` is its JSON, so that a failure shows the contents that `Config`'s own hides.
#[derive(Clone)]
struct Shown(Config);

impl fmt::Debug for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_json())
    }
}

fn shown() -> impl Strategy<Value = Shown> {
    generate::config().prop_map(Shown)
}

proptest! {
    #![proptest_config(testkit::seeded(300))]

    #[test]
    fn a_config_comes_back_by_both_ways_of_reading(Shown(config) in shown()) {
        let json = config.to_json();
        prop_assert_eq!(&json, &serde_json::to_string(&config).unwrap());
        prop_assert_eq!(&read(&json), &config);
        // A warning sends it through the tree.
        prop_assert_eq!(&read(&json.replacen('{', r#"{"unknown":1,"#, 1)), &config);
    }

    #[test]
    fn a_config_is_valid_at_its_lowest_version_and_not_below(Shown(config) in shown()) {
        let lowest = config.lowest_version();
        let lowered = config.clone().retarget(lowest).unwrap().value;
        // A generated config may have `replace` beside the rest.
        let findings = findings_of(&lowered.to_json());
        prop_assert!(findings.iter().all(|finding| finding.code == "no-effect"), "{}", findings);
        prop_assert_eq!(&read(&lowered.to_json()).retarget(Version::LATEST).unwrap().value, &config);
        for &older in Version::ALL.iter().filter(|version| **version < lowest) {
            prop_assert!(config.clone().retarget(older).is_err());
        }
    }

    #[test]
    fn merging_with_an_empty_config_changes_nothing(Shown(config) in shown()) {
        let config = config.clone().retarget(config.lowest_version()).unwrap().value;
        let empty = || Config::new(Version::V3_0);
        prop_assert_eq!(&config.clone().merge(empty()), &config);
        prop_assert_eq!(&empty().merge(config.clone()), &config);
    }

    #[test]
    fn a_merge_makes_no_duplicates(Shown(parent) in shown(), Shown(child) in shown()) {
        let findings = parent.merge(child).validate();
        prop_assert!(findings.iter().all(|finding| finding.code != "duplicate-entry"), "{}", findings);
    }
}
