//! Reads PDF and Word files in a separate process. A damaged or hostile file can make a parser
//! panic, loop, overflow its stack or use up memory, and that must affect only that one file.

use std::io::{Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, setrlimit};

use super::{MAX_TEXT_BYTES, Text, pdf, word};

/// viva starts a copy of itself under this name to read a file.
const PROCESS_NAME: &str = "viva-reader";
const CPU_SECONDS: u64 = 3;
const MAX_MEMORY_BYTES: u64 = 512 << 20;

pub fn extract(bytes: &[u8]) -> Result<Text> {
    let mut input = tempfile::tempfile()?;
    input.write_all(bytes)?;
    input.rewind()?;
    let mut reader = Command::new(std::env::current_exe()?);
    reader.arg0(PROCESS_NAME).env_clear().stdin(input).stderr(Stdio::null());
    let output = reader.output().context("cannot start the process that reads documents")?;
    Ok(serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
        Err(format!(
            "it is damaged, or needs over {CPU_SECONDS} s or {} MB to read",
            MAX_MEMORY_BYTES >> 20
        ))
    }))
}

/// If viva started this process to read a file, reads the file from standard input and writes its
/// text as JSON. Otherwise returns `None`.
pub fn run_if_helper_process() -> Option<ExitCode> {
    std::env::args_os().next().filter(|name| name == PROCESS_NAME)?;
    // The process reads only a file and never waits, so a limit on processor time is enough.
    for (resource, limit) in
        [(Resource::Cpu, CPU_SECONDS), (Resource::As, MAX_MEMORY_BYTES), (Resource::Core, 0)]
    {
        // Failure is ignored: the limit may already be lower, and macOS cannot limit memory.
        let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
    let mut bytes = Vec::new();
    let succeeded = std::io::stdin().read_to_end(&mut bytes).is_ok() && {
        let text = if bytes.starts_with(b"%PDF") { pdf::text(&bytes) } else { word::text(&bytes) };
        let text: Text = text.map(|text| text.chars().take(MAX_TEXT_BYTES + 1).collect());
        serde_json::to_writer(std::io::stdout(), &text).is_ok()
    };
    Some(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
