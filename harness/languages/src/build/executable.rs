//! A program that was handed in ready to run.

use anyhow::{Context, Result};
use viva_model::dialogue::{End, Limits};
use viva_model::result::{BUILDS, Verdict};
use viva_model::submission::{File, Submission};
use viva_sandbox::{Command, Launcher};

use super::copy::{self, Copy};
use super::{BuildSettings, Built, Candidate};

pub fn prepare(
    candidate: &Candidate,
    submission: &Submission,
    environment: &BuildSettings,
    launcher: &Launcher,
) -> Result<(Verdict, Option<Built>)> {
    let main = &candidate.main;
    let file = submission.files.iter().find(|file| file.path == *main).context("no such file")?;
    let copy = Copy { root: launcher.folder().to_string_lossy().into_owned(), members: Vec::new() };
    let program = copy.path("out/program");
    match file.machine_code_for() {
        Some(_) => copy.write_executable("out/program", &file.bytes)?,
        None => copy.write_executable("out/program", file.text().replace("\r\n", "\n"))?,
    }
    if let Some(why) = obstacle(file, &program, launcher)? {
        let verdict = Verdict::review(BUILDS, format!("`{main}` cannot run here: {why}."));
        return Ok((
            verdict.because("other-system").hint("Hand in the source code instead."),
            None,
        ));
    }
    let built = Built {
        command: Command { argv: vec![program], ..Command::default() },
        data: copy::data(candidate, submission, environment),
        ..Built::default()
    };
    Ok((Verdict::passed(BUILDS, format!("`{main}` is ready to run.")), Some(built)))
}

fn obstacle(file: &File, program: &str, launcher: &Launcher) -> Result<Option<String>> {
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
    // With this variable, the system's loader lists the libraries and starts nothing. A static
    // program has no loader and does start, so it gets no more than a dialogue would.
    let argv =
        ["/bin/sh", "-c", "LD_TRACE_LOADED_OBJECTS=1 exec \"$0\"", program].map(String::from);
    let limits = Limits { cpu_seconds: 0.5, silence_seconds: 0.5, ..Limits::default() };
    let command = Command { argv: argv.to_vec(), ..Command::default() };
    let ran = launcher.tool(&command, launcher.folder(), &limits)?;
    let output = ran.last().text();
    let lacks = |line: &str| line.contains("not found") && line.contains(".so");
    Ok(match ran.end {
        End::Exited(126 | 127) => Some("it is damaged, or was built for another Linux".to_owned()),
        _ if output.lines().any(lacks) => {
            Some("it needs a library that this machine lacks".to_owned())
        }
        _ => None,
    })
}
