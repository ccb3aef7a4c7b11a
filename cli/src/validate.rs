//! `firstboot validate`.

use std::path::PathBuf;

use bootstrap_convert::{Finding, Format, code};
use clap::Args;
use serde_json::json;

use crate::arguments::{ReadArguments, TargetArguments};
use crate::delivery::Form;
use crate::inputs::Inputs;
use crate::policy::PolicyArguments;
use crate::{Failure, files, flags, report, sarif, unused};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  firstboot validate node.ign user-data.yaml
  firstboot validate --os flatcar --platform aws node.yaml
  firstboot validate --json --platform azure user-data.yaml
  firstboot validate --strict --allow missing-program:runcmd.2 user-data.yaml")]
pub(crate) struct Arguments {
    /// User-data, or the layers of one machine; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Print the findings to standard output, as one JSON array
    #[arg(long)]
    json: bool,
    /// Print the findings to standard output as SARIF, for code review
    #[arg(long, conflicts_with = "json")]
    sarif: bool,
    /// The form that the result is to have [default: user-data]
    #[arg(long = "as", value_name = "FORM")]
    form: Option<Form>,
    #[command(flatten)]
    policy: PolicyArguments,
    #[command(flatten)]
    target: TargetArguments,
    #[command(flatten)]
    reading: ReadArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let chosen = arguments.target.load()?;
    let inputs = Inputs::load(&arguments.inputs, &arguments.reading)?;
    let policy = arguments.policy.policy();
    let target = chosen.optional(|| inputs.only_engine())?.map(|it| {
        it.policy(policy.clone()).delivery(arguments.form.unwrap_or_default().delivery())
    });
    let mut findings = chosen.unused_in_report(target.as_ref());
    findings.extend(unused::warning(
        &[("--as", arguments.form.is_some() && target.is_none())],
        "without a target",
    ));
    findings.extend(inputs.unused(&arguments.reading));
    let found = inputs.validate(target.as_ref());
    // User-data that is judged as its engine would judge it is not asked for variables.
    let are_values_unheard = arguments.reading.patch.is_empty()
        && found.iter().all(|finding| finding.code != code::UNKNOWN_VARIABLE);
    let values =
        unused::warning(&arguments.reading.for_values(), "without a template or a manifest");
    findings.extend(
        values.filter(|_| are_values_unheard && !inputs.has(&[Format::Model, Format::Kubernetes])),
    );
    findings.extend(found);
    let findings = policy.apply(findings);
    if arguments.sarif {
        files::write(None, format!("{}\n", sarif::log(&findings, &inputs.sources)).as_bytes())?;
    } else if arguments.json {
        let all: serde_json::Value = findings.iter().map(as_json).collect();
        files::write(None, format!("{all}\n").as_bytes())?;
    } else {
        report::findings(&findings, &inputs.sources);
    }
    if findings.iter().any(Finding::is_error) { Err(Failure::Refused) } else { Ok(()) }
}

fn as_json(finding: &Finding) -> serde_json::Value {
    json!({
        "severity": finding.severity.to_string(),
        "code": finding.code,
        "path": finding.path.to_string(),
        "message": flags::with_remedy(finding),
        "file": finding.file.as_deref(),
        "line": finding.position.map(|position| position.line),
        "column": finding.position.map(|position| position.column),
    })
}
