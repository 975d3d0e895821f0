//! `tiltyard completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status, output};
use crate::base::Result;

/// Print a script that makes your shell complete commands and flags
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  source <(tiltyard completions bash)\n  tiltyard completions fish > ~/.config/fish/completions/tiltyard.fish"
)]
pub(super) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (mut command, mut script) = (Cli::command(), Vec::new());
        // The generators take spaces and `__` to part a program's name from a subcommand's.
        let program = Some(output::program())
            .filter(|name| !name.contains(' ') && !name.contains("__"))
            .unwrap_or_else(|| command.get_name().into());
        // They also panic if they cannot write, so they write to memory.
        clap_complete::generate(self.shell, &mut command, program, &mut script);
        output::print(String::from_utf8_lossy(&script))?;
        Ok(Status::Done)
    }
}
