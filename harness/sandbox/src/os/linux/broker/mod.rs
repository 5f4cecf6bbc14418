//! The broker carries out those of a program's system calls that Landlock can only allow for
//! everyone or for no one. So a program can have a `/tmp` of its own, read its own entries in `/proc`,
//! make its own files executable, and signal its own children.
//!
//! A seccomp filter pauses these calls and reports them to a thread in viva. If the broker has
//! nothing to do, the call goes on as usual, and Landlock decides. So a program gains nothing by
//! changing a path after the broker has read it.

mod calls;
mod files;
mod listener;
mod processes;

use std::io::{self, PipeWriter};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

use calls::Call;
pub use calls::{PATH_CALLS, SHARED_BETWEEN_PROCESSES, SIGNAL_CALLS};
use files::OwnFiles;
use listener::{Answer, Caller, Listener};
use processes::Family;
use rustix::io::Errno;

use crate::supervisor::Request;

/// The type of the socket with which glibc looks for its cache of user names. It needs none.
const NAME_CACHE_SOCKET: i32 = libc::SOCK_STREAM | libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK;

/// Serves one process and its descendants, until it is dropped.
pub struct Broker {
    stop: Option<PipeWriter>,
    thread: Option<JoinHandle<()>>,
    denied: Arc<OnceLock<&'static str>>,
}

struct Server {
    files: OwnFiles,
    family: Family,
    denied: Arc<OnceLock<&'static str>>,
}

impl Broker {
    /// `listener` belongs to the filter of the process `leader`.
    pub fn start(listener: OwnedFd, leader: i32, request: &Request) -> io::Result<Broker> {
        let (stopped, stop) = io::pipe()?;
        let (files, denied) = (OwnFiles::of(request)?, Arc::default());
        let server = Server { files, family: Family { leader }, denied: Arc::clone(&denied) };
        let thread = std::thread::Builder::new().spawn(move || {
            Listener::new(listener).serve(stopped.as_fd(), |caller| server.answer(caller));
        })?;
        Ok(Broker { stop: Some(stop), thread: Some(thread), denied })
    }

    /// The first thing that was refused although an honest program may do it, as in "open a socket".
    pub fn denied(&self) -> Option<&'static str> {
        self.denied.get().copied()
    }
}

impl Drop for Broker {
    fn drop(&mut self) {
        drop(self.stop.take());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Server {
    fn answer(&self, caller: &Caller) -> Answer {
        let files = &self.files;
        let done = match Call::of(caller) {
            None => None,
            Some(Call::Open { path, flags, mode }) => {
                let opened = self.family.open_entry(caller, &path, flags);
                let opened = opened.or_else(|| files.open(&path, flags, mode));
                return opened.map_or(Answer::GoOn, |file| Answer::File(file, flags));
            }
            Some(Call::Inspect { path, wanted }) => files.inspect(caller, &path, wanted),
            Some(Call::MakeFolder { path }) => files.make_folder(&path),
            Some(Call::Remove { path, flags }) => files.remove(&path, flags),
            Some(Call::Rename { from, to, flags }) => files.rename(&from, &to, flags),
            Some(Call::Link { from, to }) => files.link(&from, &to),
            // As without a broker, a call on any other file succeeds and does nothing.
            Some(Call::ChangeMode { path, mode }) => {
                Some(path.and_then(|path| files.change_mode(&path, mode)).unwrap_or(Ok(())))
            }
            Some(Call::Enter { path }) if files.is_temporary(&path) => {
                self.deny("make a folder under /tmp its working folder", Errno::ACCESS)
            }
            Some(Call::Enter { .. }) => None,
            Some(Call::Signal { target }) => self.family.refusal_of_signal(target).map(Err),
            Some(Call::Socket { family, kind }) => match family {
                libc::AF_NETLINK => Some(Err(Errno::ACCESS)),
                libc::AF_UNIX if kind == NAME_CACHE_SOCKET => Some(Err(Errno::ACCESS)),
                _ => self.deny("open a socket", Errno::ACCESS),
            },
            Some(Call::Share) => self
                .deny("use the system's shared memory, semaphores or message queues", Errno::PERM),
            Some(Call::Absent) => Some(Err(Errno::NOSYS)),
        };
        done.map_or(Answer::GoOn, Answer::Done)
    }

    fn deny(&self, what: &'static str, error: Errno) -> Option<Result<(), Errno>> {
        let _ = self.denied.set(what);
        Some(Err(error))
    }
}
