//! Findings and a fingerprint as fields of the resource's status.

use bootstrap_convert::model::Machine;
use bootstrap_convert::{Input, Os, ReadOptions, Source, Target, fingerprint};
use serde_json::json;

use crate::structural::pruned;
use crate::{NodeConfigStatus, root_schema};

#[test]
fn pruning_loses_nothing_of_a_status() {
    let sources = ["a", "b"].map(|name| format!("firstboot: v1\nhostname: {name}"));
    let sources = sources.each_ref().map(|text| Source::new("layer", text));
    let status = json!(NodeConfigStatus {
        findings: Input::read_layers(&sources, &ReadOptions::new()).unwrap_err(),
        fingerprint: fingerprint(&Machine::new(), &Target::for_os(Os::FLATCAR)),
    });
    assert_eq!(status["findings"][0]["other"]["line"], 2);
    assert_eq!(pruned(&status, &root_schema()["properties"]["status"]), status);
}
