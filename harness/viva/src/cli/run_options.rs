//! The flags of every command that runs students' programs.

use std::num::NonZeroUsize;

use anyhow::{Result, bail};
use viva_sandbox::{Machine, Options, Protection};

use super::console;

#[derive(clap::Args, Clone, Default)]
pub struct RunOptions {
    /// How many programs run at once [default: the number of cores]
    #[arg(long, short, value_name = "N", value_parser = at_least_one)]
    jobs: Option<NonZeroUsize>,
    /// Start a new interpreter or virtual machine for each dialogue
    #[arg(long)]
    pub cold: bool,
    /// Let programs do whatever you can: read your files, use the network
    #[arg(long)]
    no_sandbox: bool,
}

pub fn at_least_one(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().or(Err("give a whole number from 1 up"))
}

impl RunOptions {
    pub fn with_jobs(jobs: Option<NonZeroUsize>) -> RunOptions {
        RunOptions { jobs, ..RunOptions::default() }
    }

    /// The machine for running other people's code. It fails if the sandbox does not work here.
    pub fn machine(&self) -> Result<Machine> {
        let machine = self.probe()?;
        if let Some(unprotected) = self.unprotected(&machine) {
            bail!(
                "this system cannot protect {unprotected} from students' code. `viva doctor` says \
                 how to fix that. In a machine that you can throw away, add --no-sandbox"
            );
        }
        Ok(machine)
    }

    /// The machine for running one's own code. It only warns if the sandbox does not work here.
    pub fn machine_for_own_work(&self) -> Result<Machine> {
        let machine = self.probe()?;
        if let Some(unprotected) = self.unprotected(&machine) {
            console::warn(&format!(
                "this system cannot protect {unprotected}, so check only code that you trust"
            ));
        }
        Ok(machine)
    }

    pub fn probe(&self) -> Result<Machine> {
        let jobs = self.jobs.map_or_else(std::thread::available_parallelism, Ok)?.get();
        Machine::probe(Options { jobs, cold: self.cold, sandbox: !self.no_sandbox })
    }

    fn unprotected(&self, machine: &Machine) -> Option<String> {
        let needed = [(Protection::Files, "your files"), (Protection::Network, "the network")];
        let missing = needed.iter().filter(|(needed, _)| !machine.protections().contains(needed));
        let names: Vec<&str> = missing.map(|(_, name)| *name).collect();
        (!self.no_sandbox && !names.is_empty()).then(|| names.join(" or "))
    }
}
