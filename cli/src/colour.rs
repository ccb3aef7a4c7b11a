//! Colour, which only a terminal gets.

use std::io::{IsTerminal, stdout};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::Style;

/// Whether `stream` is a terminal that shows colour, and `NO_COLOR` is not set.
pub(crate) fn is_wanted(stream: &(impl RawStream + IsTerminal)) -> bool {
    IsTerminal::is_terminal(stream) && AutoStream::choice(stream) != ColorChoice::Never
}

/// A report for standard output, with each line in its style.
pub(crate) fn by_line(report: String, style_of: fn(&str) -> Style) -> String {
    if !is_wanted(&stdout()) {
        return report;
    }
    let painted = |line| {
        let style = style_of(line);
        format!("{style}{line}{style:#}\n")
    };
    report.lines().map(painted).collect()
}
