//! This computer's cores and protections, shared by everything that is graded in one run.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use rustix::process::{Resource, getrlimit, setrlimit};

use super::slots::{Share, Slots};
use super::warm::Compiler;
use super::{Launcher, Protection, os, pretending, probe};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How many programs may run at once.
    pub jobs: usize,
    /// Whether to do without warm runtimes.
    pub cold: bool,
    /// Whether to contain students' code.
    pub sandbox: bool,
}

#[derive(Clone)]
pub struct Machine {
    pub(super) options: Options,
    pub(super) slots: Arc<Slots>,
    kernel_shows_reads: bool,
    protections: Vec<Protection>,
    compiler: Arc<Compiler>,
    /// Owns the folder that holds all the others, and removes it however viva ends.
    home: Option<Arc<Launcher>>,
}

impl Machine {
    /// Tries out what this kernel really does.
    pub fn probe(options: Options) -> Result<Machine> {
        // Each overlapped dialogue holds a few descriptors, and the usual soft limit is 1,024.
        let mut files = getrlimit(Resource::Nofile);
        files.current = files.current.max(Some(files.maximum.unwrap_or(u64::MAX).min(10_240)));
        let _ = setrlimit(Resource::Nofile, files);
        let mut machine = Machine {
            options,
            slots: Arc::new(Slots::new(options.jobs)),
            kernel_shows_reads: os::kernel_shows_reads() && !pretending("no-waiting-reads"),
            protections: Vec::new(),
            compiler: Arc::default(),
            home: None,
        };
        let home = machine.launcher()?;
        machine.protections = probe::run(&home).context("cannot start programs here")?;
        machine.home = Some(Arc::new(home));
        Ok(machine)
    }

    /// How many programs may run at once. Those that sleep do not count.
    pub fn jobs(&self) -> usize {
        self.options.jobs
    }

    /// For as long as this is held, its holder is one of several that grade side by side.
    pub fn share(&self) -> Share {
        self.slots.share()
    }

    /// Whether the kernel tells when a program waits for input.
    pub fn kernel_shows_reads(&self) -> bool {
        self.kernel_shows_reads
    }

    /// The protections that were seen to hold.
    pub fn protections(&self) -> &[Protection] {
        &self.protections
    }

    /// The same machine for a teacher's own programs. They start cold, since nothing confirms
    /// them later, and wait for no slot, since a student's program may hold it and wait for them.
    pub fn aside(&self) -> Machine {
        let options = Options { cold: true, ..self.options };
        Machine { options, slots: Arc::new(Slots::new(usize::MAX)), ..self.clone() }
    }

    pub fn launcher(&self) -> Result<Launcher> {
        Launcher::start(self.clone())
    }

    pub(super) fn is_warm(&self) -> bool {
        !self.options.cold && self.kernel_shows_reads
    }

    pub(super) fn home(&self) -> Result<&Path> {
        self.home.as_ref().map(|home| home.folder()).context("no temporary folder")
    }

    pub(super) fn compiler(&self) -> &Compiler {
        &self.compiler
    }

    /// The machine for the compiler's own launcher, which must not keep the compiler alive.
    pub(super) fn without_compiler(&self) -> Machine {
        Machine { compiler: Arc::default(), ..self.clone() }
    }
}
