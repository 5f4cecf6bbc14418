//! The flags of every command that runs students' programs.

use std::num::NonZeroUsize;

use anyhow::Result;

use crate::launch::Machine;

#[derive(clap::Args)]
pub struct Running {
    /// How many programs run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Start a new interpreter or virtual machine for each dialogue
    #[arg(long)]
    cold: bool,
}

impl Running {
    /// For other people's code: refuses a machine that cannot contain it.
    pub fn machine(&self) -> Result<Machine> {
        let jobs = self.jobs.map_or_else(std::thread::available_parallelism, Ok)?;
        Ok(Machine::new(jobs.get()))
    }
}
