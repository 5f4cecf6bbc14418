//! The warden: a process of its own that starts, contains and ends one program's processes.
//!
//! It is viva's binary under another name. Being small and single-threaded, it forks
//! cheaply and leaks no descriptor. Being in a session of its own, it outlives Ctrl-C and
//! `kill -9` of viva, sees its socket close, and ends whatever is left.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use serde::{Deserialize, Serialize};

use super::terminal::Terminal;
use super::{Command, os, scratch};

/// The name that makes viva's binary a warden, and the argument that turns its sandbox on.
pub const NAME: &str = "viva-warden";
pub const CONTAIN: &str = "contain";

const MOST_DESCRIPTORS: usize = 4;
/// With the limit on each file's size, this bounds what open but deleted files can hold.
const MOST_OPEN_FILES: u64 = 512;

/// One process to start. It comes with a socket, on which the warden reports two numbers:
/// the process's id, and later its wait status. Shutting that socket ends the process.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub command: Command,
    pub folder: PathBuf,
    pub writable: PathBuf,
    pub terminal: PathBuf,
    /// Whether standard input is the terminal, and not the first descriptor handed over.
    pub keyboard: bool,
    pub file_bytes: u64,
}

/// Sends a message, after its length, with descriptors attached.
pub fn send(socket: &UnixStream, message: &[u8], descriptors: &[BorrowedFd]) -> io::Result<()> {
    let framed = [&(message.len() as u32).to_be_bytes(), message].concat();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    attached.push(SendAncillaryMessage::ScmRights(descriptors));
    let sent =
        rustix::net::sendmsg(socket, &[IoSlice::new(&framed)], &mut attached, SendFlags::empty())?;
    (&mut &*socket).write_all(&framed[sent..])
}

fn receive(mut socket: &UnixStream) -> io::Result<(Request, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let buffers = &mut [IoSliceMut::new(&mut length)];
    let received = rustix::net::recvmsg(socket, buffers, &mut attached, RecvFlags::empty())?;
    socket.read_exact(&mut length[received.bytes..])?;
    let mut descriptors = Vec::new();
    for message in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            for descriptor in rights {
                // Moved above the numbers that they will have in the child.
                descriptors.push(rustix::io::fcntl_dupfd_cloexec(descriptor, 10)?);
            }
        }
    }
    let mut message = vec![0; u32::from_be_bytes(length) as usize];
    socket.read_exact(&mut message)?;
    Ok((serde_json::from_slice(&message)?, descriptors))
}

pub fn main(args: Vec<OsString>) -> ExitCode {
    let [root, contain] = &args[..] else { return ExitCode::FAILURE };
    let _ = process::setsid();
    os::become_warden();
    let sandbox = (contain == CONTAIN).then(os::Sandbox::enter);
    let mut warden = Warden { sandbox, leaders: HashMap::new() };
    // Serving only ever ends with an error, and the usual one is that viva hung up.
    let _ = warden.serve();
    for (leader, _) in warden.leaders.drain() {
        kill(leader);
    }
    warden.end_strays();
    scratch::remove(Path::new(root));
    ExitCode::SUCCESS
}

struct Warden {
    sandbox: Option<os::Sandbox>,
    leaders: HashMap<Pid, Leader>,
}

/// The first process of a dialogue or a tool.
struct Leader {
    reports: UnixStream,
    killed: bool,
}

impl Warden {
    fn serve(&mut self) -> io::Result<()> {
        let requests = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        let (mut deaths, alarm) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, alarm)?;
        loop {
            let live: Vec<_> = self.leaders.iter().filter(|(_, leader)| !leader.killed).collect();
            let sockets = [&requests, &deaths].into_iter().chain(live.iter().map(|l| &l.1.reports));
            let mut polled: Vec<_> = sockets.map(|s| PollFd::new(s, PollFlags::IN)).collect();
            rustix::io::retry_on_intr(|| poll(&mut polled, None))?;
            let ready: Vec<bool> = polled.iter().map(|fd| !fd.revents().is_empty()).collect();
            let unwanted = live.iter().zip(&ready[2..]).filter(|(_, ready)| **ready);
            for pid in unwanted.map(|((pid, _), _)| **pid).collect::<Vec<_>>() {
                kill(pid);
                self.leaders.entry(pid).and_modify(|leader| leader.killed = true);
            }
            if ready[1] {
                let _ = deaths.read(&mut [0; 256])?;
                self.report_deaths();
            }
            if ready[0] {
                let (request, descriptors) = receive(&requests)?;
                self.answer(&request, descriptors);
            }
        }
    }

    fn answer(&mut self, request: &Request, mut descriptors: Vec<OwnedFd>) {
        if descriptors.is_empty() {
            return;
        }
        let mut reports = UnixStream::from(descriptors.remove(0));
        let started = self.start(request, descriptors);
        let report = match &started {
            Ok(pid) => pid.as_raw_pid(),
            Err(error) => -error.raw_os_error().unwrap_or(libc::EINVAL),
        };
        let _ = reports.write_all(&report.to_be_bytes());
        if let Ok(pid) = started {
            self.leaders.insert(pid, Leader { reports, killed: false });
        }
    }

    fn start(&mut self, request: &Request, mut handed: Vec<OwnedFd>) -> io::Result<Pid> {
        // Input gets an open file of its own: Node makes it non-blocking, and output must not be.
        let terminal = || Terminal::open_side(&request.terminal);
        let input = if request.keyboard { terminal()? } else { handed.remove(0) };
        let output = terminal()?;
        let mut cell = match &mut self.sandbox {
            Some(sandbox) => sandbox.cell(request, output.as_fd())?,
            None => os::Cell::default(),
        };
        let Command { argv, env, .. } = &request.command;
        let mut command = std::process::Command::new(&argv[0]);
        command
            .args(&argv[1..])
            .env_clear()
            .envs([("PATH", "/usr/local/bin:/usr/bin:/bin"), ("USER", "student")])
            .envs([("TERM", "xterm"), ("LANG", "C.UTF-8")])
            .envs([("HOME", &request.writable), ("TMPDIR", &request.writable)])
            .envs(env.iter().cloned());
        let folder = request.folder.clone();
        let limits = [
            (Resource::Core, 0),
            (Resource::Fsize, request.file_bytes),
            (Resource::Nofile, MOST_OPEN_FILES),
        ];
        let prepare = move || {
            process::chdir(&folder)?;
            rustix::stdio::dup2_stdin(&input)?;
            rustix::stdio::dup2_stdout(&output)?;
            rustix::stdio::dup2_stderr(&output)?;
            process::setsid()?;
            process::ioctl_tiocsctty(rustix::stdio::stdout())?;
            for (number, descriptor) in (3..).zip(&handed) {
                // SAFETY: both are plain descriptor numbers, in a process about to exec.
                unsafe { libc::dup2(descriptor.as_raw_fd(), number) };
            }
            for (resource, most) in limits {
                let _ = process::setrlimit(
                    resource,
                    Rlimit { current: Some(most), maximum: Some(most) },
                );
            }
            // Rust, a shell or `nohup` may have left these ignored, and that would be inherited.
            for signal in [libc::SIGPIPE, libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGXFSZ]
            {
                // SAFETY: restoring the default action installs no handler.
                unsafe { libc::signal(signal, libc::SIG_DFL) };
            }
            os::become_leader();
            cell.enter()
        };
        os::spawn(command, prepare)
    }

    fn report_deaths(&mut self) {
        while let Ok(Some((pid, status))) = process::wait(WaitOptions::NOHANG) {
            if let Some(mut leader) = self.leaders.remove(&pid) {
                os::end_group_of_dead(pid);
                self.end_strays();
                let _ = leader.reports.write_all(&status.as_raw().to_be_bytes());
            }
        }
    }

    /// A living leader adopts its own orphans, so any other child of ours was left behind by
    /// a dead one. Ending each brings us its children in turn, however they detached.
    fn end_strays(&self) {
        loop {
            let children = os::children_of(process::getpid().as_raw_pid());
            let mut strays: Vec<Pid> = children.into_iter().filter_map(Pid::from_raw).collect();
            strays.retain(|pid| !self.leaders.contains_key(pid));
            if strays.is_empty() {
                return;
            }
            strays.iter().copied().for_each(kill);
            for stray in strays {
                let _ = process::waitpid(Some(stray), WaitOptions::empty());
            }
        }
    }
}

/// Kills an unreaped child of ours with its whole process group, which a fork cannot outrun.
fn kill(child: Pid) {
    // The group lies in a session that a leader started, so it holds nobody else's process.
    if let Some(group) = process::getpgid(Some(child)).ok().filter(|&g| g != process::getpgrp()) {
        let _ = process::kill_process_group(group, Signal::KILL);
    }
    let _ = process::kill_process(child, Signal::KILL);
}
