//! Works on files for a program. Every path is resolved by the kernel beneath the program's writable
//! folder, so neither `..` nor a link can lead out of it.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{self, AtFlags, FileType, Mode, OFlags, RenameFlags, ResolveFlags};
use rustix::io::Errno;

use super::calls::Wanted;
use super::listener::{Caller, last_error};
use crate::supervisor::Request;

/// The folders that all users share. A program finds its own in their place.
const SHARED: [&str; 3] = ["/tmp", "/var/tmp", "/dev/shm"];
/// The name of that folder within the writable one.
const TEMPORARY: &str = ".viva-tmp";

/// `None` means that the call is left to the kernel.
type Done<T = ()> = Option<Result<T, Errno>>;

pub struct OwnFiles {
    writable: PathBuf,
    root: OwnedFd,
    /// What the program may reach anyway. Some of it can be in a shared folder.
    reachable: Vec<PathBuf>,
}

impl OwnFiles {
    pub fn of(request: &Request) -> io::Result<OwnFiles> {
        let writable = request.writable.clone();
        let root = fs::open(&writable, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let reachable = request.command.readable.iter().chain([&writable]).cloned().collect();
        Ok(OwnFiles { writable, root, reachable })
    }

    pub fn is_temporary(&self, path: &Path) -> bool {
        self.temporary(path).is_some()
    }

    /// If the path is in a shared folder, where it is within the writable one.
    fn temporary(&self, path: &Path) -> Option<PathBuf> {
        let rest = SHARED.iter().find_map(|shared| path.strip_prefix(shared).ok())?;
        let is_on_the_way = |it: &Path| it.starts_with(path) && rest != Path::new("");
        let is_real = self.reachable.iter().any(|it| path.starts_with(it) || is_on_the_way(it));
        (!is_real).then(|| Path::new(TEMPORARY).join(rest))
    }

    fn own(&self, path: &Path) -> Option<PathBuf> {
        self.temporary(path).or_else(|| Some(path.strip_prefix(&self.writable).ok()?.to_owned()))
    }

    fn open_beneath(&self, path: &Path, flags: OFlags, mode: Mode) -> Result<OwnedFd, Errno> {
        let resolve = ResolveFlags::BENEATH | ResolveFlags::NO_MAGICLINKS;
        fs::openat2(&self.root, Path::new(".").join(path), flags | OFlags::CLOEXEC, mode, resolve)
    }

    /// The folder that contains a path, and the path's last part.
    fn parent<'p>(&self, path: &'p Path) -> Result<(OwnedFd, &'p OsStr), Errno> {
        let (parent, name) = path.parent().zip(path.file_name()).ok_or(Errno::INVAL)?;
        self.make_temporary_folder(path);
        Ok((self.open_beneath(parent, OFlags::PATH | OFlags::DIRECTORY, Mode::empty())?, name))
    }

    /// It is made late, so that most programs never see it among their files.
    fn make_temporary_folder(&self, for_path: &Path) {
        if for_path.starts_with(TEMPORARY) {
            let _ = fs::mkdirat(&self.root, TEMPORARY, Mode::RWXU);
        }
    }

    pub fn open(&self, path: &Path, flags: OFlags, mode: u32) -> Done<OwnedFd> {
        let path = self.temporary(path)?;
        let creates = flags.contains(OFlags::CREATE) || flags.contains(OFlags::TMPFILE);
        if creates || path == Path::new(TEMPORARY) {
            self.make_temporary_folder(&path);
        }
        let mode = Mode::from_raw_mode(if creates { mode & 0o755 } else { 0 });
        let kept = OFlags::ACCMODE | OFlags::APPEND | OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC;
        let kept = flags & (kept | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::TMPFILE);
        // Opening a named pipe must not make the broker wait.
        let opened = self.open_beneath(&path, kept | OFlags::NONBLOCK, mode);
        Some(opened.and_then(|file| {
            fs::fcntl_setfl(&file, flags & (OFlags::APPEND | OFlags::NONBLOCK)).map(|()| file)
        }))
    }

    pub fn inspect(&self, caller: &Caller, path: &Path, wanted: Wanted) -> Done {
        let path = self.temporary(path).filter(|it| it != Path::new(TEMPORARY))?;
        Some(self.open_beneath(&path, OFlags::PATH, Mode::empty()).and_then(|file| {
            let (mut answer, file) = ([0u8; size_of::<libc::statx>()], file.as_raw_fd());
            const { assert!(size_of::<libc::stat>() <= size_of::<libc::statx>()) };
            let (into, all) = (answer.as_mut_ptr(), libc::STATX_BASIC_STATS);
            let (address, size, result) = match wanted {
                Wanted::Existence => return Ok(()),
                // The program has no way to make a link here by this path.
                Wanted::Link => return Err(Errno::INVAL),
                // SAFETY: the buffer has room for a `stat`.
                Wanted::Stat(address) => (address, size_of::<libc::stat>(), unsafe {
                    libc::syscall(libc::SYS_fstat, file, into)
                }),
                // SAFETY: the buffer has room for a `statx`, and the path is a C string.
                Wanted::Statx(address) => (address, answer.len(), unsafe {
                    libc::syscall(
                        libc::SYS_statx,
                        file,
                        c"".as_ptr(),
                        libc::AT_EMPTY_PATH,
                        all,
                        into,
                    )
                }),
            };
            if result == 0 { caller.write(address, &answer[..size]) } else { Err(last_error()) }
        }))
    }

    pub fn make_folder(&self, path: &Path) -> Done {
        let path = self.temporary(path)?;
        Some(self.parent(&path).and_then(|(folder, name)| fs::mkdirat(folder, name, Mode::RWXU)))
    }

    pub fn remove(&self, path: &Path, flags: AtFlags) -> Done {
        let path = self.temporary(path)?;
        Some(self.parent(&path).and_then(|(folder, name)| fs::unlinkat(folder, name, flags)))
    }

    pub fn rename(&self, from: &Path, to: &Path, flags: RenameFlags) -> Done {
        self.with_two(from, to, |from, to| fs::renameat_with(from.0, from.1, to.0, to.1, flags))
    }

    pub fn link(&self, from: &Path, to: &Path) -> Done {
        self.with_two(from, to, |from, to| fs::linkat(from.0, from.1, to.0, to.1, AtFlags::empty()))
    }

    /// This also serves the writable folder, where the first version of Landlock refuses to move a
    /// file from one subfolder to another.
    fn with_two(
        &self,
        from: &Path,
        to: &Path,
        work: impl Fn((OwnedFd, &OsStr), (OwnedFd, &OsStr)) -> Result<(), Errno>,
    ) -> Done {
        let (from, to) = (self.own(from)?, self.own(to)?);
        match self.parent(&from).and_then(|from| Ok((from, self.parent(&to)?))) {
            Ok((from, to)) => Some(work(from, to)),
            Err(Errno::XDEV) => None,
            Err(error) => Some(Err(error)),
        }
    }

    /// Folders keep their mode, because viva must be able to measure and remove them.
    pub fn change_mode(&self, path: &Path, mode: u32) -> Done {
        let file = self.open_beneath(&self.own(path)?, OFlags::PATH, Mode::empty()).ok()?;
        let is_file = FileType::from_raw_mode(fs::fstat(&file).ok()?.st_mode).is_file();
        let path = format!("/proc/self/fd/{}", file.as_raw_fd());
        is_file.then(|| fs::chmod(path, Mode::from_raw_mode(mode & 0o777)))
    }
}
