//! `firstboot variables`.

use std::path::PathBuf;

use bootstrap_convert::{Finding, Format, Variable};
use clap::Args;
use serde_json::Value as Json;

use crate::arguments::ReadArguments;
use crate::inputs::Inputs;
use crate::{Failure, files, report, unused};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  firstboot variables base.yaml gpu.yaml
  firstboot variables --json gpu.yaml")]
pub(crate) struct Arguments {
    /// Templates or Cluster API manifests; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let inputs = Inputs::load(&arguments.inputs, &arguments.reading)?;
    report::options(unused_options(&arguments.reading, &inputs));
    let variables = report::outcome(inputs.variables(), &inputs.sources)?;
    let text = if arguments.json { as_json(&variables) } else { as_table(&variables) };
    files::write(None, text.as_bytes())
}

/// Only a patch can change which variables there are, and only a model file's patch reads their values here.
fn unused_options(reading: &ReadArguments, inputs: &Inputs) -> impl Iterator<Item = Finding> {
    let has_patch = !reading.patch.is_empty();
    let is_patched = has_patch && inputs.first_has(&[Format::Model, Format::Kubernetes]);
    let mut options = vec![
        ("--patch", has_patch && !is_patched),
        ("--skip", !reading.skip.is_empty()),
        ("--files-dir", reading.files_dir.is_some()),
    ];
    let reads_values = has_patch && inputs.first_has(&[Format::Model]);
    options.extend(reading.for_values().into_iter().filter(|_| !reads_values));
    options.extend(reading.for_manifests());
    inputs.unused_from().into_iter().chain(unused::warning(&options, "on the list of variables"))
}

fn as_json(variables: &[Variable]) -> String {
    let record = |variable: &Variable| {
        let mut record = serde_json::json!(variable);
        record["file"] = variable.file.as_deref().into();
        record
    };
    format!("{:#}\n", variables.iter().map(record).collect::<Json>())
}

/// One table for each input.
fn as_table(variables: &[Variable]) -> String {
    let table = |variables: &[Variable]| {
        let heading = ["NAME", "TYPE", "DEFAULT", "DESCRIPTION"].map(String::from);
        let rows: Vec<_> = [heading].into_iter().chain(variables.iter().map(row)).collect();
        // One long default must not push every description off the screen.
        let width = |column: usize| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .filter(|&it| it <= 40)
                .max()
                .unwrap_or(0)
        };
        let (first, second, third) = (width(0), width(1), width(2));
        let line = |[name, kind, default, description]: &[String; 4]| {
            let line = format!("  {name:first$}  {kind:second$}  {default:third$}  {description}");
            format!("{}\n", line.trim_end())
        };
        format!(
            "{}\n{}",
            variables[0].file.as_deref().unwrap_or_default(),
            rows.iter().map(line).collect::<String>()
        )
    };
    variables.chunk_by(|a, b| a.file == b.file).map(table).collect::<Vec<_>>().join("\n")
}

fn row(variable: &Variable) -> [String; 4] {
    let choices: Vec<_> = variable
        .choices
        .iter()
        .map(|it| it.as_str().map_or_else(|| it.to_string(), Into::into))
        .collect();
    let choices = Some(choices.join("|")).filter(|choices| !choices.is_empty());
    let kind = match variable.items {
        Some(items) => {
            format!("{} of {}", variable.kind, choices.unwrap_or_else(|| items.to_string()))
        }
        None => choices.unwrap_or_else(|| variable.kind.to_string()),
    };
    let default = variable.default.as_ref().map_or("(required)".into(), Json::to_string);
    let description = variable.description.clone().unwrap_or_default();
    [variable.name.clone(), kind, default, description.trim().into()]
        .map(|cell| cell.replace(char::is_control, " "))
}
