//! Starts the processes of one program, by sending requests to its supervisor.

use std::fs::File;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use viva_model::dialogue::{End, Limits, Reply, Setup, Transcript};

use super::child::Child;
use super::driver::DialogueDriver;
use super::meter::{self, AdaptiveLimits, Meter};
use super::scratch::{self, Scratch, Scratches};
use super::supervisor::{self, Request};
use super::supervisor_process::SupervisorProcess;
use super::terminal::Terminal;
use super::visibility::ByVisibility;
use super::watcher::Watcher;
use super::{Command, Machine, os};

/// Starts everything that runs for one program, and ends all of it when dropped.
pub struct Launcher {
    pub(super) machine: Machine,
    supervisor: SupervisorProcess,
    /// It is started when a command first needs a broker.
    with_broker: Mutex<Option<Arc<SupervisorProcess>>>,
    root: PathBuf,
    folder: PathBuf,
    scratches: ByVisibility<Scratches>,
}

impl Launcher {
    pub(super) fn start(machine: Machine) -> Result<Launcher> {
        let within = machine.temp_root().map_or_else(|_| std::env::temp_dir(), Path::to_owned);
        let made =
            tempfile::Builder::new().prefix("viva-").permissions(owner_only()).tempdir_in(within);
        let made = made.context("cannot make a temporary folder")?;
        let root = made.path().canonicalize()?;
        let folder = root.join("build");
        std::fs::create_dir(&folder).context("cannot make a temporary folder")?;
        // A program can read the size of any file whose path it knows, but cannot list `root`. So
        // the folders of hidden dialogues get a path that a shown dialogue cannot predict.
        let hidden = tempfile::Builder::new().prefix("").rand_bytes(16).tempdir_in(&root);
        let scratches = ByVisibility {
            shown: Scratches::within(root.clone()),
            hidden: Scratches::within(hidden.context("cannot make a temporary folder")?.keep()),
        };
        let mode = if machine.options.sandbox { supervisor::USE_SANDBOX } else { "" };
        let supervisor = SupervisorProcess::start(&root, mode)?;
        let _ = made.keep();
        Ok(Launcher { machine, supervisor, with_broker: Mutex::default(), root, folder, scratches })
    }

    /// An empty folder to build in. Tools may write there; dialogues may only read.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Runs a compiler or another tool with no input until it ends. `folder` must be within
    /// [`Launcher::folder`]. The transcript has one turn, which contains all the output.
    pub fn run_tool(
        &self,
        command: &Command,
        folder: &Path,
        limits: &Limits,
    ) -> Result<Transcript> {
        let slot = &mut self.machine.slots.take();
        let terminal = Terminal::open()?;
        let mut request = self.request(command, folder, &terminal, limits);
        request.writable.clone_from(&self.folder);
        request.command.env.insert(0, ("TERM".into(), "dumb".into()));
        request.reads_terminal = false;
        request.command.needs_broker = self.machine.gives_broker(command.needs_broker);
        let mut child = self.spawn(&request, &[File::open("/dev/null")?.as_fd()])?;
        let adaptive_limits = AdaptiveLimits::default();
        let meter = Meter::new(limits, &adaptive_limits, &self.folder, slot);
        let watcher =
            Watcher::new(&self.machine, &terminal, &mut child, meter).without_terminal_input();
        let transcript = DialogueDriver::new(watcher).run(&mut |_: &Transcript| Reply::Stop);
        child.end();
        transcript
    }

    /// Like [`Launcher::run_tool`], but for `javac`. It first tries the compiler that is kept running,
    /// and starts a new `javac` if that fails.
    pub fn javac(&self, command: &Command, folder: &Path, limits: &Limits) -> Result<Transcript> {
        self.javac_accepting(&[End::Exited(0)], command, folder, limits)
    }

    /// Like [`Launcher::javac`], but errors in the source are not confirmed by a new `javac`.
    pub fn javac_with_errors(
        &self,
        command: &Command,
        folder: &Path,
        limits: &Limits,
    ) -> Result<Transcript> {
        self.javac_accepting(&[End::Exited(0), End::Exited(1)], command, folder, limits)
    }

    fn javac_accepting(
        &self,
        ends: &[End],
        command: &Command,
        folder: &Path,
        limits: &Limits,
    ) -> Result<Transcript> {
        if self.machine.is_warm() {
            let slot = &mut self.machine.slots.take();
            let compiled = self.machine.compiler().compile(self, command, folder, slot);
            if let Some(compiled) = compiled.ok().filter(|it| ends.contains(&it.end)) {
                return Ok(compiled);
            }
        }
        self.run_tool(command, folder, limits)
    }

    /// Returns an empty folder that no other process is using.
    pub(super) fn scratch(&self, setup: &Setup) -> Result<Scratch> {
        self.scratches.of(setup).take()
    }

    /// Takes back the scratch folder of a dialogue whose processes have all ended.
    pub(super) fn release_scratch(&self, setup: &Setup, scratch: Scratch) {
        self.scratches.of(setup).put_back(scratch, &self.machine);
    }

    /// Builds a request to run `command` in `terminal`, with write access only to `folder`, and no
    /// broker.
    pub(super) fn request(
        &self,
        command: &Command,
        folder: &Path,
        terminal: &Terminal,
        limits: &Limits,
    ) -> Request {
        let mut command = command.clone();
        command.readable.push(self.folder.clone());
        command.needs_broker = false;
        Request {
            command,
            folder: folder.to_owned(),
            writable: folder.to_owned(),
            terminal: terminal.path().to_owned(),
            reads_terminal: true,
            writes_terminal: true,
            file_bytes: limits.disk_mb << 20,
            cgroup_files: 0,
            caps: meter::caps(limits),
        }
    }

    /// Starts a process. The `inherited` descriptors get the numbers 3, 4 and so on. If the
    /// request's `reads_terminal` is false, the first of them becomes standard input instead.
    pub(super) fn spawn(&self, request: &Request, inherited: &[BorrowedFd]) -> Result<Child> {
        let lease = self.machine.cgroups.as_ref().and_then(|it| it.lease(request.caps).ok());
        let cgroup_files = lease.as_ref().and_then(|it| it.member_files().ok()).unwrap_or_default();
        let request = &Request { cgroup_files: cgroup_files.len(), ..request.clone() };
        let (ours, theirs) = UnixStream::pair()?;
        let for_listener = request.command.needs_broker.then(UnixStream::pair).transpose()?;
        let descriptors: Vec<_> = std::iter::once(theirs.as_fd())
            .chain(for_listener.as_ref().map(|(_, theirs)| theirs.as_fd()))
            .chain(inherited.iter().copied())
            .chain(cgroup_files.iter().map(AsFd::as_fd))
            .collect();
        match for_listener {
            Some(_) => self.supervisor_with_broker()?.send(request, &descriptors)?,
            None => self.supervisor.send(request, &descriptors)?,
        }
        drop(theirs);
        let mut child = Child::started(ours.into())
            .with_context(|| format!("cannot start {}", request.command.argv[0]))?;
        child.cgroup = lease;
        if let Some(socket) = for_listener.map(|(ours, _)| ours) {
            let listener =
                supervisor::receive(&socket)?.1.pop().context("the broker has no listener")?;
            child.broker = Some(os::Broker::start(listener, child.pid, request)?);
        }
        Ok(child)
    }

    fn supervisor_with_broker(&self) -> Result<Arc<SupervisorProcess>> {
        let mut started = self.with_broker.lock().expect("starting cannot panic");
        let start = || SupervisorProcess::start(&self.root, supervisor::USE_BROKER).map(Arc::new);
        let supervisor = started.clone().map_or_else(start, Ok)?;
        Ok(Arc::clone(started.insert(supervisor)))
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.with_broker = Mutex::default();
        self.supervisor.end();
        scratch::remove(&self.root);
    }
}

fn owner_only() -> std::fs::Permissions {
    std::os::unix::fs::PermissionsExt::from_mode(0o700)
}
