//! Two named pipes that carry lines between a program and its player, so that a game over
//! the network can be refereed in a sandbox that has no sockets.

use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result};

/// A longer line is passed on in pieces of this size.
const LONGEST_LINE: usize = 4096;

pub struct Wire {
    up: File,
    down: File,
    unread: Vec<u8>,
}

impl Wire {
    pub fn create(folder: &Path) -> Result<Wire> {
        let pipe = |name: &str| -> std::io::Result<File> {
            let path = folder.join(name);
            // The last dialogue in this folder may still hold the old pipe open.
            let _ = std::fs::remove_file(&path);
            let c_path = std::ffi::CString::new(path.as_os_str().as_bytes())?;
            // SAFETY: the path is a valid C string. A failure shows in the open below.
            unsafe { libc::mkfifo(c_path.as_ptr(), 0o600) };
            // With both ends open here, the program's own open never blocks.
            OpenOptions::new().read(true).write(true).custom_flags(libc::O_NONBLOCK).open(path)
        };
        let pipes = || Ok::<_, std::io::Error>((pipe("up")?, pipe("down")?));
        let (up, down) = pipes().context("cannot make the referee's pipes")?;
        Ok(Wire { up, down, unread: Vec::new() })
    }

    /// Becomes readable when the program sends something.
    pub fn incoming(&self) -> BorrowedFd<'_> {
        self.up.as_fd()
    }

    pub fn has_line(&mut self) -> bool {
        self.line_length().is_some()
    }

    /// The next whole line from the program, if it has sent one.
    pub fn receive(&mut self) -> Option<String> {
        let length = self.line_length()?;
        let line: Vec<u8> = self.unread.drain(..length).collect();
        Some(String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n']).to_owned())
    }

    fn line_length(&mut self) -> Option<usize> {
        loop {
            if let Some(at) = self.unread.iter().position(|&byte| byte == b'\n') {
                return Some(at + 1);
            } else if self.unread.len() >= LONGEST_LINE {
                return Some(LONGEST_LINE);
            }
            let mut buffer = [0; LONGEST_LINE];
            let count = self.up.read(&mut buffer).ok().filter(|&count| count > 0)?;
            self.unread.extend(&buffer[..count]);
        }
    }

    /// A program that has left a whole pipeful unread gets no more.
    pub fn send(&mut self, lines: &[String]) {
        let text: String = lines.iter().flat_map(|line| [line.as_str(), "\n"]).collect();
        let _ = self.down.write_all(text.as_bytes());
    }
}
