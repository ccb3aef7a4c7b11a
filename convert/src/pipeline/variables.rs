//! Listing the variables of some inputs.

use bootstrap_document::{Findings, Outcome};

use super::format::{Detected, detect_all};
#[cfg(feature = "templates")]
use crate::template::variables::Names;
use crate::{ReadOptions, Source, Variable};

/// The variables of each input in turn: those that a model file declares, in its order, and those
/// that manifests and their patches use, by name.
///
/// # Errors
///
/// If an input cannot be parsed, or declares a variable wrongly.
pub fn variables(sources: &[Source<'_>], options: &ReadOptions) -> Outcome<Vec<Variable>> {
    let (mut all, mut findings) = (Vec::new(), Findings::new());
    for Detected { source, format } in detect_all(sources, options) {
        let found = match format {
            Err(unknown) => Err(unknown),
            Ok(_) if source.value.is_some() => Ok(Vec::new()),
            #[cfg(feature = "templates")]
            Ok(crate::Format::Model) => {
                super::model::parse(&source, &mut Names::new(options.values.as_ref()))
                    .and_then(|document| crate::template::model_file::declared(&document))
            }
            #[cfg(feature = "kubernetes")]
            Ok(crate::Format::Kubernetes) => crate::template::substitution::variables(&source),
            Ok(_) => Ok(Vec::<Variable>::new()),
        };
        match found {
            Ok(found) => {
                all.extend(found.into_iter().map(|it| Variable { file: source.name.clone(), ..it }))
            }
            Err(errors) => findings.extend(source.claim(errors)),
        }
    }
    findings.conclude(all)
}
