//! Prepares a program that was handed in ready to run, and checks that it can run here.

use anyhow::{Context, Result};
use viva_model::dialogue::{End, Limits};
use viva_model::result::{BUILDS, Verdict};
use viva_model::submission::{File, Submission};
use viva_sandbox::{Command, Launcher};

use super::copy::{self, SourceCopy};
use super::{BuildResult, BuildSettings, Built, Candidate};

pub fn prepare(
    candidate: &Candidate,
    submission: &Submission,
    settings: &BuildSettings,
    launcher: &Launcher,
) -> Result<BuildResult> {
    let main = &candidate.main;
    let file = submission.files.iter().find(|file| file.path == *main).context("no such file")?;
    let copy =
        SourceCopy { root: launcher.folder().to_string_lossy().into_owned(), members: Vec::new() };
    let program = copy.path("out/program");
    match file.machine_code_for() {
        Some(_) => copy.write_executable("out/program", &file.bytes)?,
        None => copy.write_executable("out/program", file.text().replace("\r\n", "\n"))?,
    }
    if let Some(why) = why_it_cannot_run(file, &program, launcher)? {
        let verdict = Verdict::review(BUILDS, format!("`{main}` cannot run here: {why}."));
        return Ok((
            verdict.because("other-system").hint("Hand in the source code instead."),
            None,
        ));
    }
    let built = Built {
        command: Command { argv: vec![program], ..Command::default() },
        files: copy::data_files(candidate, submission, settings),
        copy,
        ..Built::default()
    };
    Ok((Verdict::passed(BUILDS, format!("`{main}` is ready to run.")), Some(built)))
}

fn why_it_cannot_run(file: &File, program: &str, launcher: &Launcher) -> Result<Option<String>> {
    let here = if cfg!(target_os = "macos") { "macOS" } else { "Linux" };
    match file.machine_code_for() {
        Some(system) if system != here => return Ok(Some(format!("it was built for {system}"))),
        Some("Linux") => {}
        _ => return Ok(None),
    }
    // An ELF file names its processor in its 19th and 20th bytes.
    let processor = match file.bytes.get(18..20) {
        Some([62, 0]) => "x86_64",
        Some([183, 0]) => "aarch64",
        Some([243, 0]) => "riscv64",
        _ => "another",
    };
    if processor != std::env::consts::ARCH {
        return Ok(Some("it was built for another kind of processor".to_owned()));
    }
    // With this variable, the system's loader lists the libraries instead of starting the
    // program. A statically linked program does start, so it runs with tight limits.
    let argv =
        ["/bin/sh", "-c", "LD_TRACE_LOADED_OBJECTS=1 exec \"$0\"", program].map(String::from);
    let limits = Limits { cpu_seconds: 0.5, silence_seconds: 0.5, ..Limits::default() };
    let command = Command { argv: argv.to_vec(), ..Command::default() };
    let transcript = launcher.run_tool(&command, launcher.folder(), &limits)?;
    let output = transcript.last().text();
    let is_missing_library = |line: &str| line.contains("not found") && line.contains(".so");
    Ok(match transcript.end {
        End::Exited(126 | 127) => {
            Some("it is damaged, or was built for another version of Linux".to_owned())
        }
        _ if output.lines().any(is_missing_library) => {
            Some("it needs a library that this machine does not have".to_owned())
        }
        _ => None,
    })
}
