//! Two named pipes that carry messages between a program and its player. They let viva test a
//! program that would otherwise use the network, although the sandbox allows no sockets.

use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result};

/// A longer line is passed on in pieces of this size.
const MAX_LINE_BYTES: usize = 4096;

pub struct MessagePipes {
    from_program: File,
    to_program: File,
    unread: Vec<u8>,
}

impl MessagePipes {
    pub fn create(folder: &Path) -> Result<MessagePipes> {
        let pipe = |name: &str| -> std::io::Result<File> {
            let path = folder.join(name);
            // The previous dialogue in this folder may still have the old pipe open.
            let _ = std::fs::remove_file(&path);
            let c_path = std::ffi::CString::new(path.as_os_str().as_bytes())?;
            // SAFETY: the path is a valid C string. If the call fails, so does the `open` below.
            unsafe { libc::mkfifo(c_path.as_ptr(), 0o600) };
            // With both ends open here, the program's own open never blocks.
            OpenOptions::new().read(true).write(true).custom_flags(libc::O_NONBLOCK).open(path)
        };
        let pipes = || Ok::<_, std::io::Error>((pipe("up")?, pipe("down")?));
        let (from_program, to_program) = pipes().context("cannot create the message pipes")?;
        Ok(MessagePipes { from_program, to_program, unread: Vec::new() })
    }

    /// Becomes readable when the program sends something.
    pub fn incoming(&self) -> BorrowedFd<'_> {
        self.from_program.as_fd()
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
            } else if self.unread.len() >= MAX_LINE_BYTES {
                return Some(MAX_LINE_BYTES);
            }
            let mut buffer = [0; MAX_LINE_BYTES];
            let count = self.from_program.read(&mut buffer).ok().filter(|&count| count > 0)?;
            self.unread.extend(&buffer[..count]);
        }
    }

    /// Sends lines to the program. If it has let the pipe fill up, they are dropped.
    pub fn send(&mut self, lines: &[String]) {
        let text: String = lines.iter().flat_map(|line| [line.as_str(), "\n"]).collect();
        let _ = self.to_program.write_all(text.as_bytes());
    }
}
