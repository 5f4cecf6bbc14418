//! Gives a program its standard input through a pipe, and takes its standard output through another.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::thread::JoinHandle;

use anyhow::{Result, ensure};
use rustix::fs::{Mode, OFlags};
use viva_model::dialogue::{End, Limit, Transcript};

/// No pipe holds more than this.
const MAX_PIPE_BYTES: u64 = 16 << 20;

type Writer = JoinHandle<io::Result<()>>;

/// A pipe from which a program reads `input`, and then the end of the input.
pub fn pipe_with(input: &[u8]) -> Result<PipeReader> {
    let (reader, writer) = io::pipe()?;
    write_and_close(writer.into(), input)?;
    Ok(reader)
}

/// Reads a program's output on a thread of its own.
pub struct OutputPipe {
    reader: JoinHandle<io::Result<Vec<u8>>>,
    max_bytes: usize,
}

impl OutputPipe {
    /// Also returns the program's end. The pipe closes after `max_bytes`, which stops most programs.
    pub fn new(max_bytes: usize) -> Result<(OutputPipe, PipeWriter)> {
        let (pipe, writer) = io::pipe()?;
        let reader = std::thread::Builder::new().spawn(move || {
            let mut bytes = Vec::new();
            pipe.take(max_bytes as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
        })?;
        Ok((OutputPipe { reader, max_bytes }, writer))
    }

    /// Call this when all of the program's processes have ended.
    pub fn add_to(self, transcript: &mut Transcript) -> Result<()> {
        transcript.piped_output = self.reader.join().expect("reading cannot panic")?;
        if transcript.piped_output.len() > self.max_bytes {
            transcript.end = End::Limit(Limit::Output);
        }
        Ok(())
    }
}

/// Writes as much as fits at once, so that the program finds it however soon it looks. If there is
/// more, returns the thread that writes it.
fn write_and_close(pipe: OwnedFd, input: &[u8]) -> Result<Option<Writer>> {
    let mut pipe = File::from(pipe);
    rustix::io::ioctl_fionbio(&pipe, true)?;
    let rest = input[pipe.write(input)?..].to_vec();
    if rest.is_empty() {
        return Ok(None);
    }
    rustix::io::ioctl_fionbio(&pipe, false)?;
    Ok(Some(std::thread::Builder::new().spawn(move || pipe.write_all(&rest))?))
}

/// One pipe for all the dialogues of a runtime that cannot receive new descriptors. A reader sees
/// the end of the input whenever there is no writer, and Linux lets viva open a new writer later.
pub struct ReusablePipe {
    reader: PipeReader,
    writer: Option<Writer>,
}

impl ReusablePipe {
    pub fn new() -> Result<ReusablePipe> {
        Ok(ReusablePipe { reader: io::pipe()?.0, writer: None })
    }

    pub fn reader(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }

    pub fn fill(&mut self, input: &[u8]) -> Result<()> {
        self.writer = write_and_close(self.reopen(OFlags::WRONLY)?, input)?;
        Ok(())
    }

    /// Discards what the program did not read. After an error, the pipe cannot be used again.
    pub fn empty(&mut self) -> Result<()> {
        ensure!(self.writer.take().is_none_or(|it| it.is_finished()), "much input is unread");
        let mut unread = File::from(self.reopen(OFlags::RDONLY)?).take(MAX_PIPE_BYTES);
        ensure!(io::copy(&mut unread, &mut io::sink())? < MAX_PIPE_BYTES, "the input has no end");
        Ok(())
    }

    fn reopen(&self, access: OFlags) -> Result<OwnedFd> {
        let path = format!("/proc/self/fd/{}", self.reader.as_raw_fd());
        Ok(rustix::fs::open(path, access | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?)
    }
}
