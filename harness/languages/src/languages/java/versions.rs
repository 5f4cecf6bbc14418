//! Builds all the versions of a Java program as one, for the host in `VersionHost.java` or for
//! ordinary processes.

use std::path::Path;

use anyhow::Result;
use viva_model::dialogue::{End, Limits};

use super::{DRIVER, main_class, sites};
use crate::Pattern;
use crate::build::job::{BuildJob, CompileResult};
use crate::combined::{self, Compiler};
use crate::edits::Patch;
use crate::hosts::{Purpose, Selection, VersionsBuild};
use crate::toolchain::Toolchain;

const RUN: (&str, &str) = ("Run", include_str!("Run.java"));
const HOST: (&str, &str) = ("VersionHost", include_str!("VersionHost.java"));
/// The microseconds for compiling the host.
const HOST_EFFORT: u64 = 300_000;

/// Files, threads, other processes and the console, which a host does not reset or replace.
static NEEDS_A_PROCESS: Pattern = Pattern::new(
    r"\b(?:File(?:s|Reader|Writer|InputStream|OutputStream|Descriptor)?|RandomAccessFile|Executors|Timer|ProcessBuilder|getRuntime)\b|\b(?:new|extends)\s+Thread\b|\bconsole\s*\(|\bnew\s+Print\w+\s*\(\s*\x22",
);
/// Loading classes for every run is much quicker without these checks and records.
const HOST_OPTIONS: [&str; 4] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:-StackTraceInThrowable",
];

pub fn build(
    job: &mut BuildJob,
    patches: &[Patch],
    purpose: Purpose,
) -> Result<Option<VersionsBuild>> {
    if purpose == Purpose::Processes {
        let sources = write_classes(job, &[RUN])?;
        job.extra_sources.extend(sources);
    } else if NEEDS_A_PROCESS.regex().is_match(&job.code_without_comments()) {
        return Ok(None);
    }
    let mut host_effort = 0;
    if purpose != Purpose::Processes {
        // One host serves all the builds of a search, so its classes are outside of their folders.
        let folder = job.launcher.folder().join(format!("host-{purpose:?}"));
        if !folder.join("viva/VersionHost.class").exists() {
            host_effort = HOST_EFFORT;
            compile_host(job, &folder, purpose)?;
        }
        use_host(job, &folder);
    }
    let compile =
        |job: &BuildJob, toolchain: &Toolchain, _: &[String]| javac(job, toolchain, &job.sources());
    let compiler = Compiler { table: &sites::TABLE, epilogue: "", compile: &compile };
    let Some(build) = combined::build(job, patches, &compiler)? else { return Ok(None) };
    let selection = format!("{}\0{}", job.copy.path("out"), main_class(&job.copy.members));
    Ok(Some(VersionsBuild {
        selection: Selection::Build(selection.into_bytes()),
        // They do not compile without `Run.java`.
        texts: None,
        microseconds: build.microseconds + host_effort,
        ..build
    }))
}

/// Writes some of viva's own classes to the copy, and returns their paths.
pub fn write_classes(job: &BuildJob, classes: &[(&str, &str)]) -> Result<Vec<String>> {
    let write = |(name, text): &(&str, &str)| {
        let path = format!("support/{name}.java");
        job.copy.write(&path, text).map(|()| job.copy.path(&path))
    };
    classes.iter().map(write).collect()
}

fn compile_host(job: &BuildJob, folder: &Path, purpose: Purpose) -> Result<()> {
    let driver = if purpose == Purpose::Calls { &DRIVER[..] } else { &DRIVER[..1] };
    let sources = write_classes(job, &[&[RUN, HOST], driver].concat())?;
    // If this fails, the program will not compile either, because it needs `Run`.
    if let CompileResult::Compiled = javac(job, job.tool().find()?, &sources)? {
        std::fs::create_dir_all(folder)?;
        std::fs::rename(job.copy.path("out/viva"), folder.join("viva"))?;
    }
    Ok(())
}

fn use_host(job: &mut BuildJob, folder: &Path) {
    let class_path = [&[folder.display().to_string()], &job.library_paths[..]].concat().join(":");
    job.placeholders.insert(0, ("{class_path}", class_path));
    job.options.extend(HOST_OPTIONS.map(str::to_owned));
    job.run.pop();
    job.run.push("viva.VersionHost".to_owned());
}

/// Errors are usual here, so they are taken from the compiler that is kept running.
fn javac(job: &BuildJob, toolchain: &Toolchain, sources: &[String]) -> Result<CompileResult> {
    let options = ["-Xmaxerrs", "10000", "-nowarn", "-Xlint:none", "-g:none"].map(str::to_owned);
    let arguments = [&options, sources].concat();
    let command = job.command(&job.language.compile, toolchain, &[("{sources}", &arguments)]);
    let folder = job.copy.path("src");
    let transcript =
        job.launcher.javac_with_errors(&command, Path::new(&folder), &Limits::for_tools())?;
    Ok(match transcript.end {
        End::Exited(0) => CompileResult::Compiled,
        _ => CompileResult::Rejected(transcript.last().text()),
    })
}
