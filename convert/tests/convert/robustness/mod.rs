//! What holds for any input, whoever wrote it.

mod limits;
mod repeatable;
mod saved_forms;
mod secrets;
mod text;

use bootstrap_convert::{Engine, Os, Target};

fn targets() -> [Target; 2] {
    [Engine::Ignition, Engine::CloudInit].map(|engine| Target::new(engine).os(Os::DEBIAN))
}
