//! This computer's cores and protections, shared by everything that is graded in one run.

use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Context, Result};
use rustix::process::{Resource, getrlimit, setrlimit};

use super::cgroups::{Caps, Cgroups};
use super::slots::{MAX_SLEEPING_BYTES, MAX_SLEEPING_PROGRAMS, Share, Slots};
use super::warm::Compiler;
use super::{Launcher, Protection, os, pretending, probe};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How many programs may run at once.
    pub jobs: usize,
    /// Whether to start a new interpreter for each dialogue, instead of using warm runtimes.
    pub cold: bool,
    /// Whether to run students' code in the sandbox.
    pub sandbox: bool,
}

#[derive(Clone)]
pub struct Machine {
    pub(super) options: Options,
    pub(super) slots: Arc<Slots>,
    kernel_shows_reads: bool,
    protections: Vec<Protection>,
    pub(super) cgroups: Option<Arc<Cgroups>>,
    /// Whether the kernel lets a process have a broker. It is tried when one is first needed.
    has_brokers: Arc<OnceLock<bool>>,
    compiler: Arc<Compiler>,
    /// The launcher whose folder contains all other temporary folders. Its supervisor removes that
    /// folder even if viva is killed.
    temp_root: Option<Arc<Launcher>>,
}

impl Machine {
    /// Tests which protections work on this kernel.
    pub fn probe(options: Options) -> Result<Machine> {
        // Each running dialogue needs a few descriptors, and the usual soft limit is 1,024.
        let mut files = getrlimit(Resource::Nofile);
        files.current = files.current.max(Some(files.maximum.unwrap_or(u64::MAX).min(10_240)));
        let _ = setrlimit(Resource::Nofile, files);
        let mut machine = Machine {
            options,
            slots: Arc::new(Slots::new(options.jobs)),
            kernel_shows_reads: os::kernel_shows_reads() && !pretending("no-waiting-reads"),
            protections: Vec::new(),
            cgroups: options.sandbox.then(Cgroups::find).flatten(),
            has_brokers: Arc::default(),
            compiler: Arc::default(),
            temp_root: None,
        };
        let temp_root = machine.launcher()?;
        machine.protections = probe::run(&temp_root).context("cannot start programs here")?;
        machine.temp_root = Some(Arc::new(temp_root));
        Ok(machine)
    }

    /// How many programs may run at once. Sleeping programs do not count.
    pub fn jobs(&self) -> usize {
        self.options.jobs
    }

    /// Registers one of several submissions that are graded in parallel, until the value is
    /// dropped. The slots are divided among them.
    pub fn register_submission(&self) -> Share {
        self.slots.register_submission()
    }

    /// Whether the kernel reveals that a program is waiting for input.
    pub fn kernel_shows_reads(&self) -> bool {
        self.kernel_shows_reads
    }

    /// The protections that the probe found to work.
    pub fn protections(&self) -> &[Protection] {
        &self.protections
    }

    /// The same machine, set up for a teacher's own programs. They do not wait for a slot, because
    /// the student's program that has the slot may be waiting for them.
    pub fn for_teacher_programs(&self) -> Machine {
        Machine { slots: Arc::new(Slots::new(usize::MAX)), ..self.clone() }
    }

    pub fn launcher(&self) -> Result<Launcher> {
        Launcher::start(self.clone())
    }

    /// Whether the kernel caps memory and processes, besides viva's measuring them.
    pub fn has_cgroups(&self) -> bool {
        self.cgroups.is_some()
    }

    /// Whether programs that need a broker can have one.
    pub fn has_brokers(&self) -> bool {
        let works = || self.temp_root.as_deref().is_some_and(probe::has_brokers);
        self.options.sandbox && *self.has_brokers.get_or_init(|| os::allows_broker() && works())
    }

    pub(super) fn gives_broker(&self, is_needed: bool) -> bool {
        static REFUSES_MOVES: LazyLock<bool> = LazyLock::new(os::refuses_moves);
        // The probe itself runs before there is a `temp_root`.
        (is_needed || *REFUSES_MOVES) && self.temp_root.is_some() && self.has_brokers()
    }

    /// The caps for a process in which all the dialogues of a program run.
    pub(super) fn caps_for_all_at_once(&self, one: Caps) -> Caps {
        let jobs = self.jobs() as u64;
        Caps {
            memory_bytes: one.memory_bytes * jobs + MAX_SLEEPING_BYTES,
            threads: one.threads * jobs + 4 * MAX_SLEEPING_PROGRAMS as u64,
        }
    }

    pub(super) fn is_warm(&self) -> bool {
        !self.options.cold && self.kernel_shows_reads
    }

    pub(super) fn temp_root(&self) -> Result<&Path> {
        self.temp_root.as_ref().map(|temp_root| temp_root.folder()).context("no temporary folder")
    }

    pub(super) fn compiler(&self) -> &Compiler {
        &self.compiler
    }

    /// The machine for the Java compiler's own launcher. It has no reference to the compiler,
    /// because a reference cycle would keep the compiler running forever.
    pub(super) fn without_compiler(&self) -> Machine {
        Machine { compiler: Arc::default(), ..self.clone() }
    }
}
