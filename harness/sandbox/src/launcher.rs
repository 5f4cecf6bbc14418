//! viva's half of the launcher: it asks the warden for processes, and hears how they ended.

use std::fs::File;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use viva_model::dialogue::{Limits, Reply, Transcript};

use super::child::Child;
use super::conversation::Conversation;
use super::meter::{Meter, Patience};
use super::scratch::{self, Scratch};
use super::terminal::Terminal;
use super::warden::{self, Request};
use super::watch::Watch;
use super::{Command, Machine, Protection, os};

/// Starts everything that runs for one program, and ends all of it when dropped.
pub struct Launcher {
    pub(super) machine: Machine,
    warden: std::process::Child,
    requests: Mutex<UnixStream>,
    root: PathBuf,
    folder: PathBuf,
    scratches: AtomicUsize,
    /// Empty scratch folders of finished dialogues, which later dialogues can use.
    spare_scratches: Mutex<Vec<Scratch>>,
}

impl Launcher {
    pub(super) fn start(machine: Machine) -> Result<Launcher> {
        let within = machine.home().map_or_else(|_| std::env::temp_dir(), Path::to_owned);
        let made =
            tempfile::Builder::new().prefix("viva-").permissions(private()).tempdir_in(within);
        let made = made.context("cannot make a temporary folder")?;
        let root = made.path().canonicalize()?;
        let folder = root.join("build");
        std::fs::create_dir(&folder).context("cannot make a temporary folder")?;
        let (requests, theirs) = UnixStream::pair()?;
        let warden = std::process::Command::new(os::own_executable()?)
            .arg0(warden::NAME)
            .arg(&root)
            .arg(if machine.options.sandbox { warden::CONTAIN } else { "" })
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "VIVA_PRETEND"))
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .spawn()
            .context("cannot start a process")?;
        let _ = made.keep();
        let requests = Mutex::new(requests);
        Ok(Launcher {
            machine,
            warden,
            requests,
            root,
            folder,
            scratches: AtomicUsize::new(0),
            spare_scratches: Mutex::default(),
        })
    }

    /// An empty folder to build in. Tools may write there; dialogues may only read.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Runs a compiler or another tool to its end, with no input, in a folder within
    /// [`Launcher::folder`]. Its output is the transcript's one turn.
    pub fn tool(&self, command: &Command, folder: &Path, limits: &Limits) -> Result<Transcript> {
        let slot = &mut self.machine.slots.take();
        let terminal = Terminal::open()?;
        let mut request = self.request(command, folder, &terminal, limits);
        request.writable.clone_from(&self.folder);
        request.command.env.insert(0, ("TERM".into(), "dumb".into()));
        request.keyboard = false;
        let mut child = self.spawn(&request, &[File::open("/dev/null")?.as_fd()])?;
        let patience = Patience::default();
        let meter = Meter::new(limits, &patience, &self.folder, slot);
        let watch = Watch::new(&self.machine, &terminal, &mut child, meter).without_keyboard();
        let transcript = Conversation::new(watch).hold(&mut |_: &Transcript| Reply::Stop);
        child.end();
        transcript
    }

    /// As [`Launcher::tool`] for `javac`, but by way of the resident compiler where that succeeds.
    pub fn javac(&self, command: &Command, folder: &Path, limits: &Limits) -> Result<Transcript> {
        if self.machine.is_warm() {
            let slot = &mut self.machine.slots.take();
            if let Ok(compiled) = self.machine.compiler().compile(self, command, folder, slot) {
                return Ok(compiled);
            }
        }
        self.tool(command, folder, limits)
    }

    /// Returns an empty folder that no other process is using.
    pub(super) fn scratch(&self) -> Result<Scratch> {
        let spare = self.spare_scratches.lock().expect("a list operation cannot panic").pop();
        spare.map_or_else(|| self.scratch_within(&self.root), Ok)
    }

    /// Takes back the scratch folder of a dialogue whose processes have all ended.
    ///
    /// Creating and removing a folder is a noticeable part of a short dialogue, so a folder that
    /// the program did not touch is used again. That is safe only if the sandbox prevents changes
    /// to the folder's permissions and times, and if no process can outlive its dialogue.
    pub(super) fn release_scratch(&self, scratch: Scratch) {
        let needed = [Protection::Files, Protection::Cleanup];
        if needed.iter().all(|it| self.machine.protections().contains(it)) && scratch.is_untouched()
        {
            self.spare_scratches.lock().expect("a list operation cannot panic").push(scratch);
        }
    }

    pub(super) fn scratch_within(&self, folder: &Path) -> Result<Scratch> {
        let number = self.scratches.fetch_add(1, Ordering::Relaxed);
        Scratch::create(folder.join(number.to_string()))
    }

    /// A request to run `command` at `terminal`, writing only to `folder`.
    pub(super) fn request(
        &self,
        command: &Command,
        folder: &Path,
        terminal: &Terminal,
        limits: &Limits,
    ) -> Request {
        let mut command = command.clone();
        command.readable.push(self.folder.clone());
        Request {
            command,
            folder: folder.to_owned(),
            writable: folder.to_owned(),
            terminal: terminal.path().to_owned(),
            keyboard: true,
            file_bytes: limits.disk_mb << 20,
        }
    }

    /// `handed` become the process's descriptors from 3 on, after standard input if the
    /// request is for no keyboard.
    pub(super) fn spawn(&self, request: &Request, handed: &[BorrowedFd]) -> Result<Child> {
        let (ours, theirs) = UnixStream::pair()?;
        let descriptors = [&[theirs.as_fd()], handed].concat();
        let message = serde_json::to_vec(request)?;
        let requests = self.requests.lock().expect("sending cannot panic");
        warden::send(&requests, &message, &descriptors).context("the launcher has gone")?;
        drop((requests, theirs));
        Child::started(ours.into())
            .with_context(|| format!("cannot start {}", request.command.argv[0]))
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        if let Ok(requests) = self.requests.get_mut() {
            let _ = requests.shutdown(Shutdown::Both);
        }
        let _ = self.warden.wait();
        scratch::remove(&self.root);
    }
}

fn private() -> std::fs::Permissions {
    std::os::unix::fs::PermissionsExt::from_mode(0o700)
}
