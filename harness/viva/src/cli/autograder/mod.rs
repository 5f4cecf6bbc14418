//! `viva autograder`: packs an assignment, viva and a script for a system that grades each upload.

mod binary;

use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use binary::Binary;
use viva_assignment::{Assignment, REFERENCE};
use viva_languages::Language;
use viva_model::submission::{File, paths};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::console;
use crate::catalog::CATALOG;

/// Classroom 50's runner downloads at most 10 MiB. It packs the files again, so this leaves a margin.
const CLASSROOM50_BYTES: usize = 10_000_000;

/// Pack an autograder for Gradescope or Classroom 50
///
/// It contains the hidden cases, so do not give it to students. Use `viva kit` for them.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva autograder gradescope guess --out autograder.zip")]
pub struct Autograder {
    system: System,
    /// A bundled assignment's name, or the path of an assignment's folder
    assignment: String,
    /// The zip to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The static viva for x86-64 Linux to put in it [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// A further Ubuntu package that the assignment needs, such as python3-pytest
    #[arg(long = "package", value_name = "NAME", value_parser = package)]
    packages: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum System {
    Gradescope,
    Classroom50,
}

impl Autograder {
    pub fn run(self) -> Result<ExitCode> {
        ensure!(
            self.system == System::Gradescope || self.packages.is_empty(),
            "Classroom 50 installs packages itself: list them under `apt` in the assignment's \
             `runtime`, and leave out --package"
        );
        let assignment = Assignment::open(&self.assignment, &CATALOG)?;
        let binary = Binary::read(self.binary.as_deref())?;
        let zip = self.pack(&assignment, &binary)?;
        ensure!(
            self.system == System::Gradescope || zip.len() <= CLASSROOM50_BYTES,
            "Classroom 50 downloads at most 10 MB, and viva with this assignment takes {:.1} MB: \
             remove large files from the assignment's folder",
            zip.len() as f64 / 1e6
        );
        let out = self.out.display();
        std::fs::write(&self.out, &zip).with_context(|| format!("cannot write {out}"))?;
        match self.system {
            System::Gradescope => outln!("Upload {out} under \"Configure Autograder\"."),
            System::Classroom50 => outln!(
                "Unzip {out} into CLASSROOM/autograders/ASSIGNMENT/ of your `classroom50` repository."
            ),
        }
        for warning in self.warnings(&assignment, &binary) {
            console::warn(&warning);
        }
        Ok(ExitCode::SUCCESS)
    }

    fn pack(&self, assignment: &Assignment, binary: &Binary) -> Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |name: &str, mode: u32, bytes: &[u8]| -> Result<()> {
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            Ok(zip.write_all(bytes)?)
        };
        match self.system {
            System::Gradescope => {
                add("setup.sh", 0o755, include_bytes!("setup.sh"))?;
                add("run_autograder", 0o755, include_bytes!("run_autograder.sh"))?;
                add("packages.txt", 0o644, self.packages(assignment).as_bytes())?;
                add("install_node.sh", 0o755, include_bytes!("install_node.sh"))?;
                add("viva", 0o755, &binary.bytes)?;
            }
            System::Classroom50 => {
                add("autograder.py", 0o644, include_bytes!("classroom50.py"))?;
                let compressed = binary.compressed(CLASSROOM50_BYTES)?.context(
                    "Classroom 50 downloads at most 10 MB, and this viva is larger even when it is \
                     compressed: name a release build that is optimised for size with --binary",
                )?;
                add("viva.xz", 0o644, &compressed)?;
            }
        }
        for file in needed_files(assignment) {
            add(&format!("assignment/{}/{}", assignment.name, file.path), 0o644, &file.bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    /// The packages of each language that students may use or that the teacher used, one on a line.
    fn packages(&self, assignment: &Assignment) -> String {
        let rubric = &assignment.rubric;
        let allowed = Language::all().iter().filter(|language| rubric.build.allows(&language.id));
        let used = needed_files(assignment).filter_map(Language::of);
        let languages = allowed.chain(used).filter(|_| rubric.needs_program());
        let valgrind = rubric.checkers().any(|it| it.needs().memory).then_some("valgrind");
        let make = rubric.build.command.is_some().then_some("make");
        let packages = languages
            .map(|language| &rubric.build.tool_for(language).package)
            .chain(&self.packages);
        let packages = packages.map(String::as_str).chain(valgrind).chain(make);
        packages.map(|name| format!("{name}\n")).collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn warnings(&self, assignment: &Assignment, binary: &Binary) -> Vec<String> {
        let classroom50 = self.system == System::Classroom50;
        let not_static = "the viva in it is not static, and may not run on Ubuntu 22.04 or any \
                          system but the one that built it. Name a static one with --binary";
        let public = "Classroom 50 serves these files without a login. A student's program cannot \
                      read them, but a student can: hidden cases, keys and any reference too";
        let needs_sandbox = "an assignment with a [judge] is graded only where the kernel has \
                             Landlock. The log of Gradescope's build shows if its own does";
        let warnings = [
            (!binary.is_static, not_static),
            (classroom50 && assignment.folder.is_some(), public),
            (!classroom50 && assignment.rubric.judge().is_some(), needs_sandbox),
        ];
        warnings
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, text)| text.to_owned())
            .collect()
    }
}

/// The reference is left out unless grading runs it.
fn needed_files(assignment: &Assignment) -> impl Iterator<Item = &File> {
    let runs_reference = assignment.rubric.needs_reference();
    let needed =
        move |file: &&File| runs_reference || paths::within(REFERENCE, &file.path).is_none();
    assignment.files.iter().filter(needed)
}

fn package(name: &str) -> Result<String, &'static str> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "+-.".contains(c);
    let valid =
        name.starts_with(|c: char| c.is_ascii_alphanumeric()) && name.chars().all(is_allowed);
    valid.then(|| name.to_owned()).ok_or("give one package's name, such as python3-pytest")
}
