//! Finds the assignment and the submission, even if a student leaves one or both out.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use viva_assignment::{Assignment, archive};
use viva_engine::intake;
use viva_model::submission::Submission;

use crate::catalog::CATALOG;

/// Where `viva start` keeps the assignment, within the student's folder.
pub const KIT: &str = ".viva/kit.zip";

#[derive(clap::Args)]
pub struct SubmissionArgs {
    /// A bundled assignment's name, an assignment's folder, or a kit. Leave it out in a folder
    /// that `viva start` made
    assignment: Option<String>,
    /// A source file, an executable, a folder, a zip or a tar.gz [default: that folder]
    submission: Option<PathBuf>,
}

impl SubmissionArgs {
    /// The assignment, and the path of the submission.
    pub fn find(&self, command: &str) -> Result<(Assignment, PathBuf)> {
        let (assignment, path) = match (&self.assignment, &self.submission) {
            (Some(assignment), Some(path)) => (open(assignment, path, command)?, path.clone()),
            _ => self.in_started_folder(command)?,
        };
        ensure!(
            path.exists(),
            "there is no file or folder {}: `ls` shows the names that are here",
            path.display()
        );
        Ok((assignment, path))
    }

    fn in_started_folder(&self, command: &str) -> Result<(Assignment, PathBuf)> {
        let Some(folder) = started_folder()? else {
            bail!(
                "`viva start` did not make this folder, so name the assignment and your work, as \
                 in `viva {command} guess Guess.java`, or `cd` to the folder that it made"
            );
        };
        let assignment = archive::read(&folder.join(KIT), &CATALOG)?;
        let path = match &self.assignment {
            Some(name) if *name != assignment.name => name.into(),
            _ => folder,
        };
        Ok((assignment, path))
    }

    /// The arguments that the student typed, for use in a suggested command. Each follows a space.
    pub fn operands(&self) -> String {
        let path = self.submission.as_deref().map(Path::to_string_lossy);
        let words = self.assignment.as_deref().into_iter().chain(path.as_deref());
        words.filter_map(|word| Some(format!(" {}", shlex::try_quote(word).ok()?))).collect()
    }

    pub fn open(&self, command: &str) -> Result<(Assignment, Submission)> {
        let (assignment, path) = self.find(command)?;
        Ok((assignment, intake::read(&path)?))
    }
}

/// The folder that `viva start` made, if the current folder is inside one.
fn started_folder() -> Result<Option<PathBuf>> {
    let here = std::env::current_dir().context("this folder is gone: `cd` to another")?;
    Ok(here.ancestors().find(|folder| folder.join(KIT).is_file()).map(Path::to_owned))
}

/// Opens the assignment. If the two arguments are in the wrong order, the error says so.
fn open(assignment: &str, submission: &Path, command: &str) -> Result<Assignment> {
    // The teacher's kit may differ from the bundled assignment of its name.
    let here =
        started_folder()?.map(|folder| archive::read(&folder.join(KIT), &CATALOG)).transpose();
    if let Some(kit) = here.ok().flatten().filter(|kit| kit.name == assignment) {
        return Ok(kit);
    }
    let kit = Path::new(assignment).join(KIT);
    if kit.is_file() && CATALOG.bundled_names().all(|name| name != assignment) {
        return archive::read(&kit, &CATALOG);
    }
    Assignment::open(assignment, &CATALOG).or_else(|error| {
        match CATALOG.bundled_names().find(|name| submission == Path::new(name)) {
            Some(name) if Path::new(assignment).is_file() && !submission.exists() => {
                bail!("the assignment comes first: `viva {command} {name} {assignment}`")
            }
            _ => Err(error),
        }
    })
}
