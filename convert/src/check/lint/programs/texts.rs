//! The texts of a machine that may do something, and their words.

use crate::check::lint::text::Text;
use crate::check::lint::view::View;
use crate::target::paths::parent;

/// Where an image has its programs.
const OF_IMAGE: [&str; 4] = ["/usr/bin", "/bin", "/usr/sbin", "/sbin"];
/// Where people put their own.
const OF_OWNER: [&str; 3] = ["/usr/local/bin", "/usr/local/sbin", "/opt/bin"];

/// The scripts and the units, and the files that look like either or like a table of cron or of tmpfiles.d.
pub(super) fn code<'v>(view: &'v View<'v>) -> impl Iterator<Item = &'v Text<'v>> {
    let of_units = view
        .units
        .iter()
        .flat_map(|unit| unit.contents.iter().chain(unit.dropins.iter().map(|(_, text)| text)));
    let of_files = view.files.iter().filter_map(|file| {
        let has = |part: &&str| file.path.contains(part);
        let is_code = file.is_executable()
            || [".sh", ".bash", ".py"].iter().any(|it| file.path.ends_with(it))
            || ["/systemd/", "/cron", "/tmpfiles.d/", "bin/"].iter().any(has);
        file.text().filter(|text| is_code || text.body.starts_with("#!"))
    });
    view.scripts.iter().map(|script| &script.text).chain(of_units).chain(of_files)
}

/// Whether `path` lies where images have their programs.
pub(super) fn is_among_programs(path: &str) -> bool {
    parent(path).is_some_and(|it| OF_IMAGE.contains(&it))
}

/// Whether `path` lies where programs are looked for by their names.
pub(super) fn is_on_path(path: &str) -> bool {
    parent(path).is_some_and(|it| OF_IMAGE.contains(&it) || OF_OWNER.contains(&it))
}

/// The lines but for comments. One that ends in a backslash or a pipe includes the next.
pub(super) fn statements(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    let all = std::iter::from_fn(move || {
        let mut length = 0;
        for line in rest.split_inclusive('\n') {
            length += line.len();
            if !line.trim_end().ends_with(['\\', '|']) || line.trim_start().starts_with('#') {
                break;
            }
        }
        let statement;
        (statement, rest) = rest.split_at(length);
        (length > 0).then(|| statement.trim())
    });
    all.filter(|statement| !statement.is_empty() && !statement.starts_with('#'))
}

/// The names, paths and options in `text`, whatever quotes and operators stand between them.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_gap = |it: char| it.is_whitespace() || "'\"`\\;&|()<>=,".contains(it);
    text.split(is_gap).filter(|word| !word.is_empty())
}
