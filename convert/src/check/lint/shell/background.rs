//! What a script does not wait for.

use std::ops::Range;

/// The parts of a script that may run in the background, in their order. Where a group starts is not known.
pub(in crate::check::lint) fn backgrounds(script: &str) -> Vec<Range<usize>> {
    let (mut all, mut start, mut end) = (Vec::new(), 0, 0);
    for line in script.split_inclusive('\n') {
        end += line.len();
        let is_lone = |&(at, _): &(usize, &str)| {
            !line[..at].ends_with(['&', '>', '<', '|']) && !line[at + 1..].starts_with(['&', '>'])
        };
        if let Some((at, _)) = line.rmatch_indices('&').find(is_lone) {
            let is_group = [")", "}", "'", "\"", "done", "fi", "esac"]
                .iter()
                .any(|it| line.trim_start().starts_with(it));
            if is_group {
                (all, start) = (Vec::new(), 0);
            }
            all.push(start..end - line.len() + at);
        }
        if !line.trim_end().ends_with(['\\', '&', '|']) {
            start = end;
        }
    }
    all
}
