//! `viva start`: gives a student the handout and the starter files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use viva_assignment::{Assignment, HANDOUT_FILE, RUBRIC_FILE, archive};
use viva_engine::kit;
use viva_model::dialogue::text::visible;
use viva_model::submission::File;

use super::run_options::RunOptions;
use super::saving::save;
use super::submission_args::KIT;
use crate::catalog::CATALOG;

/// Make a folder with the handout and the starter files. No file of yours is overwritten
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  viva start guess\n  viva start homework3.zip my-homework")]
pub struct Start {
    /// A bundled assignment's name, a kit from your teacher, or an assignment's folder
    assignment: String,
    /// The folder to work in [default: the assignment's name]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Start {
    pub fn run(self) -> Result<ExitCode> {
        let kit = for_students(Assignment::open(&self.assignment, &CATALOG)?)?;
        let folder = self.folder.unwrap_or_else(|| default_folder(&kit.name));
        ensure_usable(&folder, &kit)?;
        for file in kit::student_files(&kit) {
            let path = folder.join(&file.path);
            outln!("{:6} {}", write_if_absent(&path, &file)?, visible(&path.to_string_lossy()));
        }
        save(&folder.join(KIT), archive::write(&kit)?)?;

        let name = folder.to_string_lossy();
        outln!("\nRead {HANDOUT_FILE}, and write your answer in this folder. To check it:");
        if folder.canonicalize()? != std::env::current_dir()? {
            outln!("  cd {}", visible(&shlex::try_quote(&name)?));
        }
        outln!("  viva check");
        Ok(ExitCode::SUCCESS)
    }
}

/// A student's folder gets only what a kit contains.
fn for_students(assignment: Assignment) -> Result<Assignment> {
    let machine = RunOptions::default().probe()?;
    kit::make(&assignment, &machine)
}

/// A browser may have unpacked the kit into a folder of the same name.
fn default_folder(name: &str) -> PathBuf {
    let taken = Path::new(name).join(RUBRIC_FILE).exists();
    if taken { format!("{name}-work").into() } else { name.into() }
}

fn ensure_usable(folder: &Path, kit: &Assignment) -> Result<()> {
    let shown = folder.display();
    ensure!(!folder.is_file(), "{shown} is a file: name a folder after the assignment");
    ensure!(
        !folder.join(RUBRIC_FILE).exists(),
        "{shown} is an assignment's own folder: name another to work in"
    );
    let earlier =
        archive::read(&folder.join(KIT), &CATALOG).map_or(kit.name.clone(), |old| old.name);
    ensure!(earlier == kit.name, "{shown} is your folder for {earlier}: name another");
    Ok(())
}

/// Writes the file unless it exists, and returns the word that tells the student what happened.
fn write_if_absent(path: &Path, file: &File) -> Result<&'static str> {
    if path.symlink_metadata().is_err() {
        return save(path, &file.bytes).map(|()| "new");
    }
    Ok(if fs::read(path).is_ok_and(|bytes| bytes == file.bytes) { "same" } else { "kept" })
}
