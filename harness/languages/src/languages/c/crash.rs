//! Finds the line on which a C or C++ program crashed, using the handler in `crash.c`.

use anyhow::Result;
use viva_model::dialogue::{Limits, Place};
use viva_sandbox::{Command, Launcher};

use crate::build::Built;
use crate::build::job::BuildJob;
use crate::toolchain::Tool;

/// The handler prints this, and then the addresses on the call stack.
pub const REPORT_PREFIX: &str = "\n[viva: crashed at";

/// `crash.c`, compiled by `precompile.rs`. It is empty on systems where that is not done.
const PRECOMPILED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/crash.o"));

/// Adds the handler to the files that are linked. Compiling it takes about as long as compiling a
/// small program, so the precompiled one is used if possible. It is not used if the teacher gave
/// flags, because a flag such as `-m32` would make it incompatible.
pub fn add_handler(job: &mut BuildJob) -> Result<()> {
    let (extension, contents): (&str, &[u8]) =
        if PRECOMPILED.is_empty() || !job.settings.flags_for(job.language).is_empty() {
            (&job.language.extensions[0], include_bytes!("crash.c"))
        } else {
            ("o", PRECOMPILED)
        };
    let path = format!("support/crash.{extension}");
    job.copy.write(&path, contents)?;
    job.extra_sources.push(job.copy.path(&path));
    Ok(())
}

/// The innermost of the reported addresses that is in the student's code.
pub fn locate(built: &Built, report: &str, launcher: &Launcher) -> Result<Option<Place>> {
    let Ok(addr2line) = Tool::named("addr2line").find() else { return Ok(None) };
    let tool = addr2line.path.to_string_lossy();
    let addresses = report.split([' ', ']']).filter(|word| word.starts_with("0x")).take(64);
    let argv = [&tool, "-e", &built.command.argv[0]].into_iter().chain(addresses);
    let argv = argv.map(str::to_owned).collect();
    let command = Command { argv, readable: addr2line.readable.clone(), ..Command::default() };
    let transcript = launcher.run_tool(&command, launcher.folder(), &Limits::for_tools())?;
    Ok(transcript.last().text().lines().find_map(|line| {
        let (file, line) = line.split(" (").next()?.rsplit_once(':')?;
        built.copy.place(file, line)
    }))
}
