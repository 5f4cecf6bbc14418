//! The supervisor: a separate process that starts, restricts and ends one program's processes.
//!
//! It is viva's own binary, started under another name. It is small and has one thread, so it can
//! start processes cheaply and without leaking descriptors. It runs in its own session, so it
//! survives if viva is ended by Ctrl-C or `kill -9`. It then sees its socket close, and ends all
//! remaining processes.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use serde::{Deserialize, Serialize};

use super::cgroups::Caps;
use super::terminal::Terminal;
use super::{Command, os, scratch};

/// The `argv[0]` that makes viva's binary run as a supervisor.
pub const NAME: &str = "viva-supervisor";
/// The argument that turns its sandbox on.
pub const USE_SANDBOX: &str = "sandbox";
/// The same, for a supervisor whose processes each have a broker.
pub const USE_BROKER: &str = "broker";

const MAX_DESCRIPTORS: usize = 8;
/// The kernel does not report the end of a leader while one of its orphans traces it. So a supervisor
/// that allows tracing looks for orphans this often.
const ORPHAN_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 200_000_000 };
#[cfg(target_os = "linux")]
const RECEIVING: RecvFlags = RecvFlags::CMSG_CLOEXEC;
#[cfg(not(target_os = "linux"))]
const RECEIVING: RecvFlags = RecvFlags::empty();
/// Together with the limit on each file's size, this limits the disk space of files that are
/// deleted but still open.
const MAX_OPEN_FILES: u64 = 512;

/// A request to start one process. It comes with a socket, on which the supervisor reports two
/// numbers: the process id, and later the wait status. Shutting down that socket ends the process.
/// A process that has a broker sends its listener on a second socket.
#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub command: Command,
    pub folder: PathBuf,
    pub writable: PathBuf,
    pub terminal: PathBuf,
    /// Whether standard input is the terminal. If not, it is the first inherited descriptor.
    pub reads_terminal: bool,
    /// Whether standard output is the terminal. If not, it is the next inherited descriptor.
    pub writes_terminal: bool,
    pub file_bytes: u64,
    /// How many of the last descriptors are files to which the process writes `0` to join its cgroup.
    pub cgroup_files: usize,
    #[serde(skip)]
    pub caps: Caps,
}

/// Sends the length of a message and then the message, with descriptors attached.
pub fn send(socket: &UnixStream, message: &[u8], descriptors: &[BorrowedFd]) -> io::Result<()> {
    let framed = [&(message.len() as u32).to_be_bytes(), message].concat();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    attached.push(SendAncillaryMessage::ScmRights(descriptors));
    let sent =
        rustix::net::sendmsg(socket, &[IoSlice::new(&framed)], &mut attached, SendFlags::empty())?;
    (&mut &*socket).write_all(&framed[sent..])
}

pub fn receive(mut socket: &UnixStream) -> io::Result<(Vec<u8>, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let buffers = &mut [IoSliceMut::new(&mut length)];
    let received = rustix::net::recvmsg(socket, buffers, &mut attached, RECEIVING)?;
    socket.read_exact(&mut length[received.bytes..])?;
    let mut descriptors = Vec::new();
    for message in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            for descriptor in rights {
                // Move it to a high number, so that `dup2` in the child cannot overwrite it.
                descriptors.push(rustix::io::fcntl_dupfd_cloexec(descriptor, 10)?);
            }
        }
    }
    let mut message = vec![0; u32::from_be_bytes(length) as usize];
    socket.read_exact(&mut message)?;
    Ok((message, descriptors))
}

pub fn main(args: Vec<OsString>) -> ExitCode {
    let [root, mode] = &args[..] else { return ExitCode::FAILURE };
    let _ = process::setsid();
    os::become_supervisor();
    let has_broker = mode == USE_BROKER;
    let sandbox = (mode == USE_SANDBOX || has_broker).then(|| os::Sandbox::enter(has_broker));
    let mut supervisor = Supervisor { sandbox, has_broker, leaders: HashMap::new() };
    // `serve` returns only with an error. Usually the error is that viva closed the socket.
    let _ = supervisor.serve();
    for (leader, _) in supervisor.leaders.drain() {
        kill(leader);
    }
    supervisor.kill_orphans();
    scratch::remove(Path::new(root));
    ExitCode::SUCCESS
}

struct Supervisor {
    sandbox: Option<os::Sandbox>,
    has_broker: bool,
    leaders: HashMap<Pid, Leader>,
}

/// The first process of a dialogue or a tool, which is the leader of its session.
struct Leader {
    reports: UnixStream,
    killed: bool,
}

impl Supervisor {
    fn serve(&mut self) -> io::Result<()> {
        let requests = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        let (mut child_exits, signal_writer) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, signal_writer)?;
        loop {
            let live: Vec<_> = self.leaders.iter().filter(|(_, leader)| !leader.killed).collect();
            let sockets =
                [&requests, &child_exits].into_iter().chain(live.iter().map(|l| &l.1.reports));
            let mut polled: Vec<_> = sockets.map(|s| PollFd::new(s, PollFlags::IN)).collect();
            let timeout = (self.has_broker && !self.leaders.is_empty()).then_some(&ORPHAN_INTERVAL);
            if rustix::io::retry_on_intr(|| poll(&mut polled, timeout))? == 0 {
                self.kill_orphans();
            }
            let ready: Vec<bool> = polled.iter().map(|fd| !fd.revents().is_empty()).collect();
            let cancelled = live.iter().zip(&ready[2..]).filter(|(_, ready)| **ready);
            for pid in cancelled.map(|((pid, _), _)| **pid).collect::<Vec<_>>() {
                kill(pid);
                self.leaders.entry(pid).and_modify(|leader| leader.killed = true);
            }
            if ready[1] {
                let _ = child_exits.read(&mut [0; 256])?;
                self.report_exits();
            }
            if ready[0] {
                let (request, descriptors) = receive(&requests)?;
                self.handle_request(&serde_json::from_slice(&request)?, descriptors);
            }
        }
    }

    fn handle_request(&mut self, request: &Request, mut descriptors: Vec<OwnedFd>) {
        if descriptors.is_empty() {
            return;
        }
        let mut reports = UnixStream::from(descriptors.remove(0));
        let listener_socket = self.has_broker.then(|| UnixStream::from(descriptors.remove(0)));
        let started = self.start(request, descriptors, listener_socket);
        let report = match &started {
            Ok(pid) => pid.as_raw_pid(),
            Err(error) => -error.raw_os_error().unwrap_or(libc::EINVAL),
        };
        let _ = reports.write_all(&report.to_be_bytes());
        if let Ok(pid) = started {
            self.leaders.insert(pid, Leader { reports, killed: false });
        }
    }

    fn start(
        &mut self,
        request: &Request,
        mut inherited: Vec<OwnedFd>,
        listener_socket: Option<UnixStream>,
    ) -> io::Result<Pid> {
        let cgroup_files = inherited.split_off(inherited.len() - request.cgroup_files);
        // Open the terminal twice, because Node makes its input non-blocking, and that must not
        // affect its output.
        let terminal = || Terminal::open_slave(&request.terminal);
        let input = if request.reads_terminal { terminal()? } else { inherited.remove(0) };
        let piped_output = (!request.writes_terminal).then(|| inherited.remove(0));
        let output = terminal()?;
        let mut restrictions = match &mut self.sandbox {
            Some(sandbox) => sandbox.restrictions(request, output.as_fd())?,
            None => os::Restrictions::default(),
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
            (Resource::Nofile, MAX_OPEN_FILES),
        ];
        let prepare = move || {
            // Without its cgroup, the process is still measured.
            for file in &cgroup_files {
                let _ = rustix::io::write(file, b"0");
            }
            process::chdir(&folder)?;
            rustix::stdio::dup2_stdin(&input)?;
            rustix::stdio::dup2_stdout(piped_output.as_ref().unwrap_or(&output))?;
            rustix::stdio::dup2_stderr(&output)?;
            process::setsid()?;
            process::ioctl_tiocsctty(rustix::stdio::stderr())?;
            for (number, descriptor) in (3..).zip(&inherited) {
                // SAFETY: both are plain descriptor numbers, in a process about to exec.
                unsafe { libc::dup2(descriptor.as_raw_fd(), number) };
            }
            for (resource, limit) in limits {
                let _ = process::setrlimit(
                    resource,
                    Rlimit { current: Some(limit), maximum: Some(limit) },
                );
            }
            // Rust, a shell or `nohup` may have left these ignored, and that would be inherited.
            for signal in [libc::SIGPIPE, libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGXFSZ]
            {
                // SAFETY: restoring the default action installs no handler.
                unsafe { libc::signal(signal, libc::SIG_DFL) };
            }
            os::become_leader();
            match restrictions.apply()?.zip(listener_socket.as_ref()) {
                Some((listener, socket)) => send(socket, &[], &[listener.as_fd()]),
                None => Ok(()),
            }
        };
        os::spawn(command, prepare)
    }

    fn report_exits(&mut self) {
        while let Ok(Some((pid, status))) = process::wait(WaitOptions::NOHANG) {
            if let Some(mut leader) = self.leaders.remove(&pid) {
                os::kill_group_of_ended_leader(pid);
                self.kill_orphans();
                let _ = leader.reports.write_all(&status.as_raw().to_be_bytes());
            }
        }
    }

    /// Kills the processes that ended leaders left behind.
    ///
    /// A running leader adopts its own orphans, so every child of the supervisor that is not a
    /// leader was left behind. Killing one makes its children the supervisor's children, even if
    /// they detached, so this repeats until none is left.
    fn kill_orphans(&self) {
        loop {
            let children = os::children_of(process::getpid().as_raw_pid());
            let mut orphans: Vec<Pid> = children.into_iter().filter_map(Pid::from_raw).collect();
            orphans.retain(|pid| !self.leaders.contains_key(pid));
            if orphans.is_empty() {
                return;
            }
            orphans.iter().copied().for_each(kill);
            // An orphan that is traced cannot be reaped until its tracer has been killed too.
            let options = if self.has_broker { WaitOptions::NOHANG } else { WaitOptions::empty() };
            for orphan in orphans {
                if let Ok(None) = process::waitpid(Some(orphan), options) {
                    std::thread::yield_now();
                }
            }
        }
    }
}

/// Kills a child that has not been reaped, and its whole process group. A signal to a group also
/// reaches processes that are being forked at that moment.
fn kill(child: Pid) {
    // The group is in a session that a leader started, so it contains no unrelated process.
    if let Some(group) = process::getpgid(Some(child)).ok().filter(|&g| g != process::getpgrp()) {
        let _ = process::kill_process_group(group, Signal::KILL);
    }
    let _ = process::kill_process(child, Signal::KILL);
}
