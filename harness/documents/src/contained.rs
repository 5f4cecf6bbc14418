//! Reads PDF and Word files in a process of their own. A broken or hostile one can make a
//! parser panic, loop, overflow its stack or eat memory, and must cost only its own answer.

use std::io::{Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, setrlimit};

use super::{MOST_TEXT, Text, pdf, word};

/// The name that the helper is started under.
const NAME: &str = "viva-reader";
const CPU_SECONDS: u64 = 3;
const MEMORY: u64 = 512 << 20;

pub fn extract(bytes: &[u8]) -> Result<Text> {
    let mut input = tempfile::tempfile()?;
    input.write_all(bytes)?;
    input.rewind()?;
    let mut reader = Command::new(std::env::current_exe()?);
    reader.arg0(NAME).env_clear().stdin(input).stderr(Stdio::null());
    let output = reader.output().context("cannot start the reader of documents")?;
    Ok(serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
        Err(format!("it is damaged, or needs over {CPU_SECONDS} s or {} MB to read", MEMORY >> 20))
    }))
}

/// If viva started this process as its reader, prints the text of standard input.
pub fn helper() -> Option<ExitCode> {
    std::env::args_os().next().filter(|name| name == NAME)?;
    // It reads only a file, so it cannot stall without using its CPU time.
    for (resource, most) in
        [(Resource::Cpu, CPU_SECONDS), (Resource::As, MEMORY), (Resource::Core, 0)]
    {
        // This fails where a limit is lower already, and for memory on macOS.
        let _ = setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
    }
    let mut bytes = Vec::new();
    let told = std::io::stdin().read_to_end(&mut bytes).is_ok() && {
        let text = if bytes.starts_with(b"%PDF") { pdf::text(&bytes) } else { word::text(&bytes) };
        let text: Text = text.map(|text| text.chars().take(MOST_TEXT + 1).collect());
        serde_json::to_writer(std::io::stdout(), &text).is_ok()
    };
    Some(if told { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
