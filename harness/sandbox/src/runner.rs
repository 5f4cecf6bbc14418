//! Holds the dialogues of one built program, side by side.

use std::io::Write;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use viva_model::dialogue::{Limits, Player, Program, Setup, Transcript};
use viva_model::jobs;
use viva_model::retry::Retry;

use super::child::Child;
use super::conversation::Conversation;
use super::meter::{Meter, Patience};
use super::quiet::Hasty;
use super::scratch::{BLOCK, Scratch};
use super::slots::MOST_SLEEPERS;
use super::terminal::Terminal;
use super::warm::{Chilled, ProgramFacts, Warm};
use super::watch::Watch;
use super::wire::Wire;
use super::{Command, Launcher};

/// For a machine that is out of terminals, processes or space.
const AFTER_SHORTAGE: Retry = Retry {
    waits: &[Duration::from_millis(50), Duration::from_millis(400), Duration::from_secs(2)],
    applies_to: is_shortage,
};

type Variables = Vec<(String, String)>;

pub struct Runner {
    warm: Option<Warm>,
    pub(super) launcher: Launcher,
    pub(super) command: Command,
    pub(super) limits: Limits,
    /// The files that every dialogue finds in its folder.
    data: Vec<(String, Vec<u8>)>,
    patience: Patience,
}

/// A dialogue that is ready to begin.
struct Stage {
    child: Child,
    terminal: Terminal,
    wire: Option<Wire>,
    scratch: Scratch,
}

impl Runner {
    pub fn new(
        launcher: Launcher,
        command: Command,
        data: Vec<(String, Vec<u8>)>,
        limits: Limits,
    ) -> Runner {
        // A linker cannot make its output executable in the sandbox, where `chmod` does nothing.
        let program = Path::new(&command.argv[0]);
        if program.canonicalize().is_ok_and(|path| path.starts_with(launcher.folder())) {
            let _ = std::fs::set_permissions(program, std::fs::Permissions::from_mode(0o700));
        }
        Runner { warm: None, launcher, command, limits, data, patience: Patience::default() }
    }

    /// Keeps the program's runtime warm, unless the program could tell.
    pub fn reuse_runtime(&mut self, fitness: &ProgramFacts) {
        self.warm = Warm::new(self, fitness);
    }

    /// All later dialogues get a new process.
    pub fn stop_reusing_runtime(&self) {
        self.warm.iter().for_each(Warm::give_up);
    }

    pub fn launcher(&self) -> &Launcher {
        &self.launcher
    }

    /// Whether the dialogues so far can be relied on. If not, they must be held again, and
    /// will then run cold. `cited` are those that verdicts show, and `costly` says whether
    /// any verdict falls short of a pass.
    pub fn confirm(&self, cited: &[&Transcript], costly: bool) -> Result<bool> {
        self.warm.as_ref().map_or(Ok(true), |warm| warm.confirm(self, cited, costly))
    }

    /// Whether an error means only that the dialogues so far must be held again.
    pub fn must_start_over(error: &anyhow::Error) -> bool {
        error.is::<Hasty>() || error.is::<Chilled>()
    }

    /// Puts the files and the wire in a dialogue's folder, and gives the variables to add.
    pub(super) fn furnish(
        &self,
        scratch: &Scratch,
        setup: &Setup,
    ) -> Result<(Variables, Option<Wire>)> {
        for (name, bytes) in self.data.iter().chain(&setup.files) {
            scratch.put(name, bytes)?;
        }
        let mut env = setup.env.clone();
        let Some(variable) = &setup.message_pipes else { return Ok((env, None)) };
        env.push((variable.clone(), scratch.path().display().to_string()));
        Ok((env, Some(Wire::create(scratch.path())?)))
    }

    /// How much of the folder the files of [`Runner::furnish`] take up.
    pub(super) fn given(&self, setup: &Setup) -> u64 {
        self.data.iter().chain(&setup.files).map(|(_, bytes)| bytes.len() as u64 + BLOCK).sum()
    }

    fn stage(&self, setup: &Setup) -> Result<Stage> {
        let (scratch, terminal) = (self.launcher.scratch()?, Terminal::open()?);
        let (env, wire) = self.furnish(&scratch, setup)?;
        let mut request =
            self.launcher.request(&self.command, scratch.path(), &terminal, &self.limits);
        request.command.argv.extend_from_slice(&setup.args);
        request.command.env.extend(env);
        let child = match &setup.piped {
            None => self.launcher.spawn(&request, &[])?,
            Some(input) => {
                let (reader, mut writer) = std::io::pipe()?;
                let input = input.clone();
                std::thread::Builder::new().spawn(move || writer.write_all(&input))?;
                request.keyboard = false;
                self.launcher.spawn(&request, &[reader.as_fd()])?
            }
        };
        Ok(Stage { child, terminal, wire, scratch })
    }

    /// Holds a dialogue in a new process.
    pub(super) fn run_cold(
        &self,
        setup: &Setup,
        player: &mut dyn Player,
        patience: &Patience,
    ) -> Result<Transcript> {
        let limits = &self.limits;
        let machine = &self.launcher.machine;
        let slot = &mut machine.slots.take();
        let Stage { mut child, terminal, wire, scratch } =
            AFTER_SHORTAGE.run(|| self.stage(setup))?;
        let meter = Meter::new(limits, patience, scratch.path(), slot)
            .not_counting_files(self.given(setup));
        let mut watch = Watch::new(machine, &terminal, &mut child, meter);
        watch.wire = wire;
        if setup.piped.is_some() {
            watch = watch.without_keyboard();
        }
        let transcript = Conversation::new(watch).hold(player);
        child.end();
        let files = scratch.collect(&setup.collect, limits.disk_mb << 20);
        let transcript = transcript?;
        self.launcher.release_scratch(scratch);
        Ok(Transcript { files, ..transcript })
    }
}

impl Program for Runner {
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        let warm = self.warm.as_ref().and_then(|warm| warm.run(self, setup, player));
        warm.unwrap_or_else(|| self.run_cold(setup, player, &self.patience))
    }

    fn run_in_parallel(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        let machine = &self.launcher.machine;
        let may_add_thread = |threads| {
            threads < machine.slots.width().min(machine.jobs())
                || threads < MOST_SLEEPERS && machine.slots.would_take_more()
        };
        jobs::run(count, &may_add_thread, work);
    }
}

fn is_shortage(error: &anyhow::Error) -> bool {
    let number = error.chain().find_map(|cause| {
        let from_rustix = cause.downcast_ref::<rustix::io::Errno>().map(|e| e.raw_os_error());
        from_rustix.or_else(|| cause.downcast_ref::<std::io::Error>()?.raw_os_error())
    });
    matches!(
        number,
        Some(
            libc::EAGAIN
                | libc::ENOMEM
                | libc::ENOSPC
                | libc::EMFILE
                | libc::ENFILE
                | libc::ETXTBSY
        )
    )
}
