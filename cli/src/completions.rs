//! `firstboot completions`.

use clap::{Args, Command};
use clap_complete::Shell;

use crate::{Failure, files};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  firstboot completions bash > ~/.local/share/bash-completion/completions/firstboot
  firstboot completions zsh > ~/.zfunc/_firstboot
  firstboot completions fish > ~/.config/fish/completions/firstboot.fish")]
pub(crate) struct Arguments {
    /// The shell to write the script for
    shell: Shell,
}

pub(crate) fn run(arguments: &Arguments, mut program: Command) -> Result<(), Failure> {
    // The generator panics if it cannot write, so it is not given standard output.
    let (name, mut script) = (program.get_name().to_owned(), Vec::new());
    clap_complete::generate(arguments.shell, &mut program, name, &mut script);
    files::write(None, &script)
}
