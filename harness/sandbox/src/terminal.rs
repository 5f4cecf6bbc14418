//! A real 80×24 pseudo-terminal with echo. viva uses the master side, and the program the slave.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::termios::{self, InputModes, LocalModes, Termios, Winsize};

pub const COLUMNS: u16 = 80;
pub const ROWS: u16 = 24;

pub struct Terminal {
    master: OwnedFd,
    /// viva's own descriptor for the program's side, which it uses to query the terminal's state.
    slave: OwnedFd,
    path: PathBuf,
    initial_modes: Termios,
}

impl Terminal {
    pub fn open() -> Result<Terminal> {
        let open = || -> rustix::io::Result<Terminal> {
            // Close-on-exec is set by the open itself, since other threads start processes.
            let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC | OFlags::NONBLOCK;
            let master = rustix::fs::open("/dev/ptmx", flags, Mode::empty())?;
            rustix::pty::grantpt(&master)?;
            rustix::pty::unlockpt(&master)?;
            let name = rustix::pty::ptsname(&master, Vec::new())?;
            let slave = rustix::fs::open(&name, flags, Mode::empty())?;
            let size = Winsize { ws_row: ROWS, ws_col: COLUMNS, ws_xpixel: 0, ws_ypixel: 0 };
            termios::tcsetwinsize(&slave, size)?;
            let mut modes = termios::tcgetattr(&slave)?;
            modes.input_modes |= InputModes::IUTF8;
            termios::tcsetattr(&slave, termios::OptionalActions::Now, &modes)?;
            let path = name.to_string_lossy().into_owned().into();
            Ok(Terminal { master, slave, path, initial_modes: modes })
        };
        open().context("cannot open a pseudo-terminal")
    }

    /// Opens the program's side in blocking mode, as programs expect.
    pub fn open_slave(path: &Path) -> std::io::Result<OwnedFd> {
        Ok(rustix::fs::open(path, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Becomes readable when the program prints.
    pub fn output(&self) -> BorrowedFd<'_> {
        self.master.as_fd()
    }

    /// The program's side.
    #[cfg(target_os = "linux")]
    pub fn slave(&self) -> BorrowedFd<'_> {
        self.slave.as_fd()
    }

    /// Appends everything that the program has printed, but stops once `printed` is longer than
    /// `max_bytes`.
    pub fn drain(&self, printed: &mut Vec<u8>, max_bytes: usize) -> Result<()> {
        while printed.len() <= max_bytes && self.read_once(printed)? {}
        Ok(())
    }

    /// Appends what one `read` returns. Returns false if there was no output to read.
    pub fn read_once(&self, printed: &mut Vec<u8>) -> Result<bool> {
        printed.reserve(4096);
        match rustix::io::read(&self.master, rustix::buffer::spare_capacity(printed)) {
            Ok(0) | Err(Errno::AGAIN | Errno::IO) => Ok(false),
            Ok(_) | Err(Errno::INTR) => Ok(true),
            Err(error) => Err(error).context("cannot read the terminal"),
        }
    }

    pub fn press(&self, keys: &str) -> Result<()> {
        let written = rustix::io::write(&self.master, keys.as_bytes()).context("cannot type")?;
        anyhow::ensure!(written == keys.len(), "the line is too long for the terminal");
        Ok(())
    }

    /// Whether any typed input is still unread. Unlike `FIONREAD`, `poll` first waits until the
    /// kernel has delivered input that is still in transit.
    pub fn has_unread_input(&self) -> bool {
        let mut slave = [PollFd::new(&self.slave, PollFlags::IN)];
        poll(&mut slave, Some(&Timespec::default())) != Ok(0)
    }

    /// Makes the terminal like a new one: it is empty, and it reads whole lines.
    pub fn reset(&self) -> Result<()> {
        termios::tcflush(&self.slave, termios::QueueSelector::IFlush)?;
        termios::tcsetattr(&self.slave, termios::OptionalActions::Now, &self.initial_modes)?;
        self.drain(&mut Vec::new(), usize::MAX)
    }

    /// Whether the program reads single keys instead of whole lines.
    pub fn is_raw(&self) -> bool {
        termios::tcgetattr(&self.slave)
            .is_ok_and(|modes| !modes.local_modes.contains(LocalModes::ICANON))
    }
}
