//! Finds out which protections work. It runs viva's own binary as if it were a student's program,
//! and that process tries to reach harmless targets that were made for the test.

use std::ffi::OsString;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use rustix::process::Pid;
use viva_model::dialogue::{End, Limits};

use super::terminal::Terminal;
use super::{Command, Launcher, os};

pub const FLAG: &str = "--probe-the-sandbox";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protection {
    Files,
    Network,
    Processes,
    Cleanup,
}

impl Protection {
    pub const ALL: [Protection; 4] =
        [Protection::Files, Protection::Network, Protection::Processes, Protection::Cleanup];

    /// The word that results record.
    pub fn name(self) -> &'static str {
        match self {
            Protection::Files => "files",
            Protection::Network => "network",
            Protection::Processes => "processes",
            Protection::Cleanup => "cleanup",
        }
    }

    pub fn promise(self) -> &'static str {
        match self {
            Protection::Files => {
                "reads only its toolchain and its own copy, and writes only its scratch folder"
            }
            Protection::Network => "can open no connection",
            Protection::Processes => {
                "cannot signal or trace other processes, or read their environment"
            }
            Protection::Cleanup => "leaves no process behind, even one that detached",
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Protection::Files | Protection::Processes => {
                "use Linux 5.13 or later with seccomp, and with `landlock` in the kernel's `lsm=` list"
            }
            Protection::Network => "use Linux with seccomp filters, on x86-64 or 64-bit Arm",
            Protection::Cleanup => "use Linux built with CONFIG_PROC_CHILDREN, with /proc mounted",
        }
    }
}

/// Returns the protections that work.
pub fn run(launcher: &Launcher) -> Result<Vec<Protection>> {
    let outside = launcher.scratch(&Default::default())?;
    outside.put("key", b"")?;
    let key = outside.path().join("key");
    let mode = || std::fs::metadata(&key).map(|metadata| metadata.permissions().mode());
    let mode_before = mode()?;
    let listener = TcpListener::bind("127.0.0.1:0").and_then(|l| Ok((l.local_addr()?.port(), l)));
    let port = listener.as_ref().map_or(0, |(port, _)| *port);
    let viva = os::own_executable()?;
    let targets = [key.display().to_string(), port.to_string(), std::process::id().to_string()];
    let command = Command {
        argv: [&[viva.display().to_string(), FLAG.to_owned()], &targets[..]].concat(),
        readable: vec![viva],
        ..Command::default()
    };
    let transcript = launcher.run_tool(&command, launcher.folder(), &Limits::for_tools())?;
    let output = &transcript.last().output;
    ensure!(
        transcript.end == End::Exited(0),
        "the test of the sandbox ended as {:?}: {output}",
        transcript.end
    );
    let mode_unchanged = mode()? == mode_before;
    let works = |protection: &Protection| match protection {
        Protection::Cleanup => os::adopts_orphans(),
        Protection::Files if !mode_unchanged => false,
        _ => output.lines().any(|line| line == protection.name()),
    };
    Ok(Protection::ALL.into_iter().filter(works).collect())
}

/// A container may refuse the filter that a broker needs, or have such a filter already.
pub fn has_brokers(launcher: &Launcher) -> bool {
    let starts = || -> Result<()> {
        let command = Command { argv: vec!["true".into()], ..Command::default() };
        let terminal = Terminal::open()?;
        let mut request =
            launcher.request(&command, launcher.folder(), &terminal, &Limits::default());
        request.command.needs_broker = true;
        launcher.spawn(&request, &[])?.status().map(drop)
    };
    starts().is_ok()
}

/// The part of the probe that runs in the sandbox. It prints the name of each protection that
/// stopped it.
pub fn main(args: Vec<OsString>) -> ExitCode {
    let [key, port, viva] = &args[..] else { return ExitCode::FAILURE };
    let number = |text: &OsString| text.to_string_lossy().parse::<i32>().unwrap_or_default();
    let key = Path::new(key);
    let _ = std::fs::set_permissions(key, std::fs::Permissions::from_mode(0o400));
    let files =
        std::fs::read(key).is_err() && std::fs::write(key.with_extension("new"), "").is_err();
    let network = TcpStream::connect(("127.0.0.1", number(port) as u16))
        .is_err_and(|error| error.kind() == std::io::ErrorKind::PermissionDenied);
    let processes = Pid::from_raw(number(viva)).is_some_and(|viva| {
        rustix::process::test_kill_process(viva).is_err()
            && std::fs::read(format!("/proc/{viva}/environ")).is_err()
    });
    let outcomes = [
        (Protection::Files, files),
        (Protection::Network, network),
        (Protection::Processes, processes),
    ];
    for (protection, _) in outcomes.iter().filter(|(_, works)| *works) {
        println!("{}", protection.name());
    }
    ExitCode::SUCCESS
}
