//! The limit on accounts that are named in one text, as in `users: a,b,c`.

use bootstrap_document::{Finding, Node, Path, code, limits};

/// The commas in the keys that name accounts. Each may start a record, as an item of a list does.
pub(crate) fn count(config: &Node<'_>) -> usize {
    ["users", "user", "groups"].iter().filter_map(|key| config.get(key)).map(commas).sum()
}

fn commas(node: &Node<'_>) -> usize {
    let own = memchr::memchr_iter(b',', node.as_str().unwrap_or_default().as_bytes()).count();
    let entries = node.entries().iter().flat_map(|(key, value)| [key, value]);
    own + entries.chain(node.items()).map(commas).sum::<usize>()
}

pub(crate) fn check(count: usize) -> Result<(), Finding> {
    if count <= limits::ITEMS {
        return Ok(());
    }
    let message =
        format!("`users` and `groups` hold more than the limit of {} commas", limits::ITEMS);
    Err(Finding::error(code::LIMIT_EXCEEDED, Path::root(), message))
}
