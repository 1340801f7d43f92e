//! The subcommands. Each is a module with an `Args` and an `execute`.

mod completions;

use crate::error::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn execute(&self) -> Result<()> {
        match self {
            Self::Completions(args) => completions::execute(args),
        }
    }
}
