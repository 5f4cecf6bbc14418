//! Receives the system calls that a seccomp filter has paused, and answers them. `seccomp_unotify(2)`
//! describes the protocol.

use std::ffi::OsStr;
use std::fs::File;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::OFlags;
use rustix::io::Errno;

pub struct Listener(OwnedFd);

/// A thread that is paused in a system call.
pub struct Caller<'a> {
    pub thread: i32,
    pub number: libc::c_long,
    pub args: [u64; 6],
    memory: Option<File>,
    id: u64,
    listener: &'a Listener,
}

pub enum Answer {
    /// The kernel makes the call as if there were no broker.
    GoOn,
    Done(Result<(), Errno>),
    /// The call returns a descriptor, and asked for these flags.
    File(Result<OwnedFd, Errno>, OFlags),
}

impl Listener {
    pub fn new(listener: OwnedFd) -> Listener {
        Listener(listener)
    }

    /// Returns when no process is left, or when `stopped` becomes readable.
    pub fn serve(&self, stopped: BorrowedFd, answer: impl Fn(&Caller) -> Answer) {
        loop {
            let mut polled =
                [PollFd::new(&self.0, PollFlags::IN), PollFd::new(&stopped, PollFlags::IN)];
            let is_ready = rustix::io::retry_on_intr(|| poll(&mut polled, None)).is_ok();
            if !is_ready || polled[0].revents() != PollFlags::IN || !polled[1].revents().is_empty()
            {
                return;
            }
            if let Some(caller) = self.receive() {
                self.send(caller.id, answer(&caller));
            }
        }
    }

    fn receive(&self) -> Option<Caller<'_>> {
        // SAFETY: the struct holds only integers, and the kernel wants it filled with zeros.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills in a `seccomp_notif`.
        unsafe { self.request(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) }.ok()?;
        let memory = File::options().read(true).write(true).open(format!("/proc/{}/mem", call.pid));
        let (thread, number) = (call.pid as i32, call.data.nr.into());
        let (args, id) = (call.data.args, call.id);
        let caller = Caller { thread, number, args, memory: memory.ok(), id, listener: self };
        caller.is_paused().then_some(caller)
    }

    fn send(&self, id: u64, answer: Answer) {
        let (result, flags) = match answer {
            Answer::GoOn => (Ok(0), libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Answer::Done(result) => (result.map(|()| 0), 0),
            Answer::File(file, flags) => (file.and_then(|file| self.give(id, &file, flags)), 0),
        };
        let error = result.err().map_or(0, |error| -error.raw_os_error());
        let mut reply =
            libc::seccomp_notif_resp { id, val: result.unwrap_or(0).into(), error, flags };
        // SAFETY: this request reads a `seccomp_notif_resp`. It fails if the caller has ended.
        let _ = unsafe { self.request(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply) };
    }

    /// Gives the caller a copy of a descriptor, and returns its number there.
    fn give(&self, id: u64, file: &OwnedFd, flags: OFlags) -> Result<i32, Errno> {
        let (srcfd, newfd_flags) = (file.as_raw_fd() as u32, (flags & OFlags::CLOEXEC).bits());
        let mut copy = libc::seccomp_notif_addfd { id, flags: 0, srcfd, newfd: 0, newfd_flags };
        // SAFETY: this request reads a `seccomp_notif_addfd`.
        unsafe { self.request(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut copy) }
    }

    /// # Safety
    ///
    /// `T` must be the type that the kernel expects for `request`.
    unsafe fn request<T>(&self, request: libc::Ioctl, value: &mut T) -> Result<i32, Errno> {
        // SAFETY: the caller gives the right type, and the value outlives the call.
        match unsafe { libc::ioctl(self.0.as_raw_fd(), request, std::ptr::from_mut(value)) } {
            -1 => Err(last_error()),
            number => Ok(number),
        }
    }
}

impl Caller<'_> {
    /// While this is true, the thread's id cannot have passed to another process.
    pub fn is_paused(&self) -> bool {
        // SAFETY: this request reads a 64-bit id.
        unsafe { self.listener.request(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut { self.id }) }
            .is_ok()
    }

    /// The full path that the argument at `index` points to. A relative one starts at the descriptor
    /// in the argument `folder`, or else at the working folder.
    pub fn path(&self, folder: Option<usize>, index: usize) -> Option<PathBuf> {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let count = self.memory.as_ref()?.read_at(&mut bytes, self.args[index]).ok()?;
        let length = bytes[..count].iter().position(|&byte| byte == 0).filter(|&it| it > 0)?;
        let path = Path::new(OsStr::from_bytes(&bytes[..length]));
        match path.is_absolute() {
            true => Some(path.to_owned()),
            false => Some(
                self.path_of(folder.map_or(libc::AT_FDCWD, |it| self.args[it] as i32))?.join(path),
            ),
        }
    }

    /// The path of one of its descriptors.
    pub fn path_of(&self, descriptor: i32) -> Option<PathBuf> {
        let link =
            if descriptor == libc::AT_FDCWD { "cwd".into() } else { format!("fd/{descriptor}") };
        std::fs::read_link(format!("/proc/{}/{link}", self.thread)).ok()
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Errno> {
        let memory = self.memory.as_ref().ok_or(Errno::FAULT)?;
        memory.write_all_at(bytes, address).map_err(|_| Errno::FAULT)
    }
}

pub fn last_error() -> Errno {
    Errno::from_io_error(&std::io::Error::last_os_error()).unwrap_or(Errno::IO)
}
