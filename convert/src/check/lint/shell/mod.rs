//! Scripts, read as their shell reads them.

mod background;
mod bashisms;
mod holes;
mod home;
mod interpreter;
mod line_ends;
mod lists;
mod parser;
mod quotes;
mod reader;
mod source;
mod syntax;
mod system;

use bootstrap_document::Findings;

pub(super) use self::background::backgrounds;
use self::home::Home;
use self::interpreter::Shell;
pub(super) use self::interpreter::Use;
use self::reader::{Reader, Run};
use self::source::Source;
use self::system::Sh;
use super::call::{Call, Caller};
use super::view::View;

/// Checks every script, and gives all calls.
///
/// First come those of `view.scripts` in their order, then those of the units, and last those of the files that nothing
/// is seen to run. The calls of `sh -c` and of a file follow the first call that runs them, and those of `$(…)` come
/// before the call that has it.
pub(super) fn check<'v>(
    view: &'v View<'v>,
    of_units: Vec<Call<'v>>,
    found: &mut Findings,
) -> Vec<Call<'v>> {
    let mut reader = Reader::new(view, found);
    let run = |shell, home| Run { shell, home, is_seen: true, depth: 0 };
    for script in &view.scripts {
        let shell = match script.interpreter {
            Some(line) => Shell::of_interpreter(line),
            None => Shell::of_script(&script.text.body, Some(Shell::Sh)),
        };
        reader.read(
            &Source::whole(&script.text, Caller::Script(script)),
            run(shell, Home::of_script(script)),
        );
    }
    for call in of_units {
        let home =
            if let Caller::Unit(name) = call.caller { Home::OfUnit(name) } else { Home::Set };
        reader.follow(call, run(Some(Shell::Sh), home), &[]);
    }
    for file in &view.files {
        if let Some(shell) = Shell::of_file(file) {
            let is_seen = file.path.starts_with("/var/lib/cloud/scripts/per-");
            let home = if is_seen { Home::Unset } else { Home::Set };
            reader.read_file(file, Run { is_seen, ..run(Some(shell), home) }, false);
        }
    }

    let Reader { calls, bashisms, homeless, line_ends, .. } = reader;
    if !line_ends.is_empty() && !calls.iter().any(line_ends::is_mending) {
        found.extend(line_ends);
    }
    if !bashisms.is_empty() || !homeless.is_empty() {
        let sh = Sh::of(view, &calls);
        found.extend(bashisms.iter().filter_map(|(it, run)| it.finding(*run, sh)));
        home::report(view, &homeless, sh, found);
    }
    calls
}
