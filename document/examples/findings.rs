//! Reads YAML that has three mistakes, and prints them all.
//!
//! Run it with `cargo run -p bootstrap-document --features yaml --example findings`.

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Accepted, Document, Finding, Findings, UnknownKeys, path};

const TEXT: &str = "\
port: 80
workers: many
usre: app
";

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Server {
    port: u16,
    workers: u8,
    user: Option<String>,
    root: bool,
}

/// A rule speaks in paths. The document adds the line and column.
fn rules(server: &Server) -> Findings {
    let is_refused = server.port < 1024 && !server.root;
    let finding = Finding::error("privileged-port", path!["port"], "only root can listen here");
    is_refused.then_some(finding).into_iter().collect()
}

fn main() -> Result<(), Findings> {
    let document = Document::yaml(TEXT, Dialect::Kubernetes)?;
    match document.read(UnknownKeys::Refuse).check(rules).finish() {
        Ok(Accepted { value, warnings }) => {
            println!("{} workers as {:?}\n{warnings}", value.workers, value.user);
        }
        Err(findings) => println!("{findings}"),
    }
    Ok(())
}
