//! Runs the dialogues of one built program, several at a time.

use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use viva_model::dialogue::{Limits, Player, Program, Setup, Transcript};
use viva_model::jobs;
use viva_model::retry::Retry;

use super::child::Child;
use super::driver::DialogueDriver;
use super::layout::{Layout, ProgramFiles};
use super::message_pipes::MessagePipes;
use super::meter::{AdaptiveLimits, Meter};
use super::os::Broker;
use super::piped::{OutputPipe, pipe_with};
use super::quiet_fallback::TypedTooEarly;
use super::scratch::Scratch;
use super::slots::MAX_SLEEPING_PROGRAMS;
use super::terminal::Terminal;
use super::visibility::ByVisibility;
use super::warm::{ProgramFacts, WarmRuntime, WarmRuntimeFailed};
use super::watcher::Watcher;
use super::{Command, Launcher};

/// How to retry when the machine has run out of terminals, processes or disk space.
const RETRY_AFTER_SHORTAGE: Retry = Retry {
    waits: &[Duration::from_millis(50), Duration::from_millis(400), Duration::from_secs(2)],
    applies_to: is_shortage,
};

type Variables = Vec<(String, String)>;

pub struct Runner {
    warm: Option<WarmRuntime>,
    pub(super) launcher: Arc<Launcher>,
    pub(super) command: Command,
    pub(super) limits: Limits,
    files: ProgramFiles,
    needs_broker: AtomicBool,
    adaptive_limits: ByVisibility<AdaptiveLimits>,
}

/// A newly started process, with everything that its dialogue uses.
struct StartedProcess<'a> {
    child: Child,
    terminal: Terminal,
    message_pipes: Option<MessagePipes>,
    scratch: Scratch,
    layout: Layout<'a>,
    output: Option<OutputPipe>,
}

impl Runner {
    pub fn new(
        launcher: impl Into<Arc<Launcher>>,
        command: Command,
        files: ProgramFiles,
        limits: Limits,
    ) -> Runner {
        let launcher = launcher.into();
        // A linker cannot make its output executable in the sandbox, where `chmod` does nothing.
        let program = Path::new(&command.argv[0]);
        if program.canonicalize().is_ok_and(|path| path.starts_with(launcher.folder())) {
            let _ = std::fs::set_permissions(program, std::fs::Permissions::from_mode(0o700));
        }
        Runner {
            warm: None,
            needs_broker: command.needs_broker.into(),
            launcher,
            command,
            limits,
            files,
            adaptive_limits: ByVisibility::default(),
        }
    }

    /// A runner for another command from the same build folder. It shares no process with this one.
    pub fn for_other_command(
        &self,
        command: Command,
        files: ProgramFiles,
        limits: Limits,
    ) -> Runner {
        let needs_broker = command.needs_broker || self.needs_broker.load(Relaxed);
        Runner::new(self.launcher.clone(), Command { needs_broker, ..command }, files, limits)
    }

    pub fn with_limits(self, limits: Limits) -> Runner {
        Runner { limits, ..self }
    }

    /// Reuses one interpreter or virtual machine for the dialogues, unless the program could detect
    /// that.
    pub fn reuse_runtime(&mut self, facts: &ProgramFacts) {
        self.warm = WarmRuntime::new(self, facts).filter(|_| !self.command.needs_broker);
    }

    /// Gives all later dialogues a new process with a broker. Returns false if they had one already.
    pub fn start_using_broker(&self) -> bool {
        self.stop_reusing_runtime();
        !self.needs_broker.swap(true, Relaxed)
    }

    /// All later dialogues get a new process.
    pub fn stop_reusing_runtime(&self) {
        self.warm.iter().for_each(WarmRuntime::disable);
    }

    /// Whether dialogues may still run warm. It never becomes true again.
    pub fn reuses_runtime(&self) -> bool {
        self.warm.as_ref().is_some_and(WarmRuntime::is_enabled)
    }

    /// Runs a dialogue that needs no confirmation.
    pub fn run_in_new_process(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        self.run_cold(setup, player, self.adaptive_limits.of(setup))
    }

    pub fn launcher(&self) -> &Launcher {
        &self.launcher
    }

    /// Whether the dialogues so far are valid. If not, the caller must run them again, and they
    /// will then run cold. `cited` are the dialogues that verdicts show as evidence, and
    /// `points_at_stake` says whether any check did not pass.
    pub fn confirm(&self, cited: &[&Transcript], points_at_stake: bool) -> Result<bool> {
        self.warm.as_ref().map_or(Ok(true), |warm| warm.confirm(self, cited, points_at_stake))
    }

    /// Whether an error means only that the dialogues so far must be run again.
    pub fn must_start_over(error: &anyhow::Error) -> bool {
        error.is::<TypedTooEarly>() || error.is::<WarmRuntimeFailed>()
    }

    /// Creates the files and the message pipes in a dialogue's folder. Returns the environment
    /// variables to add, the pipes, and where the files are.
    pub(super) fn prepare_folder<'a>(
        &'a self,
        scratch: &Scratch,
        setup: &'a Setup,
    ) -> Result<(Variables, Option<MessagePipes>, Layout<'a>)> {
        let layout = Layout::create(&self.files, setup, scratch, self.launcher.folder())?;
        let mut env = setup.env.clone();
        let Some(variable) = &setup.message_pipes else { return Ok((env, None, layout)) };
        env.push((variable.clone(), scratch.path().display().to_string()));
        Ok((env, Some(MessagePipes::create(scratch.path())?), layout))
    }

    /// For a command that ends with a script: the script that a dialogue runs, and its arguments.
    pub(super) fn script_and_arguments(&self, layout: &Layout, setup: &Setup) -> Vec<String> {
        let mut argv = Vec::from_iter(self.command.argv.last().cloned());
        layout.redirect(&mut argv);
        argv.extend_from_slice(&setup.args);
        argv
    }

    fn start_process<'a>(&'a self, setup: &'a Setup) -> Result<StartedProcess<'a>> {
        let (scratch, terminal) = (self.launcher.scratch(setup)?, Terminal::open()?);
        let (env, message_pipes, layout) = self.prepare_folder(&scratch, setup)?;
        let mut request =
            self.launcher.request(&self.command, scratch.path(), &terminal, &self.limits);
        layout.redirect(&mut request.command.argv);
        request.folder = layout.working_folder(&scratch);
        request.command.argv.extend_from_slice(&setup.args);
        if request.folder != request.writable {
            let folder = request.folder.display();
            request
                .command
                .env
                .extend(["HOME", "TMPDIR"].map(|it| (it.into(), folder.to_string())));
        }
        request.command.env.extend(env);
        request.command.needs_broker =
            self.launcher.machine.gives_broker(self.needs_broker.load(Relaxed));
        let input = setup.piped.as_deref().map(pipe_with).transpose()?;
        let (output, writer) = setup.piped_output.map(OutputPipe::new).transpose()?.unzip();
        (request.reads_terminal, request.writes_terminal) = (input.is_none(), output.is_none());
        let pipes = input.iter().map(AsFd::as_fd).chain(writer.iter().map(AsFd::as_fd));
        let child = self.launcher.spawn(&request, &Vec::from_iter(pipes))?;
        Ok(StartedProcess { child, terminal, message_pipes, scratch, layout, output })
    }

    /// Runs a dialogue in a new process.
    pub(super) fn run_cold(
        &self,
        setup: &Setup,
        player: &mut dyn Player,
        adaptive_limits: &AdaptiveLimits,
    ) -> Result<Transcript> {
        let limits = &self.limits;
        let machine = &self.launcher.machine;
        let slot = &mut machine.slots.take();
        let StartedProcess { mut child, terminal, message_pipes, scratch, layout, output } =
            RETRY_AFTER_SHORTAGE.run(|| self.start_process(setup))?;
        let meter = Meter::new(limits, adaptive_limits, scratch.path(), slot)
            .not_counting_files(layout.bytes);
        let watcher =
            Watcher::new(machine, &terminal, &mut child, meter).for_dialogue(setup, message_pipes);
        let transcript = DialogueDriver::new(watcher).run(player);
        child.end();
        let denied = child.broker.take().as_ref().and_then(Broker::denied);
        let mut transcript =
            layout.complete(Transcript { denied, ..transcript? }, &scratch, limits);
        output.map(|output| output.add_to(&mut transcript)).transpose()?;
        self.launcher.release_scratch(setup, scratch);
        Ok(transcript)
    }
}

impl Program for Runner {
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        let warm = self.warm.as_ref().and_then(|warm| warm.run(self, setup, player));
        warm.unwrap_or_else(|| self.run_in_new_process(setup, player))
    }

    fn run_in_parallel(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        let machine = &self.launcher.machine;
        let may_add_thread = |threads| {
            threads < machine.slots.slots_per_submission().min(machine.jobs())
                || threads < MAX_SLEEPING_PROGRAMS && machine.slots.has_slot_freed_by_sleep()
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
