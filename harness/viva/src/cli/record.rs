//! `viva record`: runs the reference while the teacher types, and saves that run as a case.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use viva_assignment::checker::teacher::{Teacher, ensure_no_fault};
use viva_assignment::{Assignment, RUBRIC_FILE};
use viva_checkers::cases::{recording, screen};
use viva_engine::Builder;
use viva_model::dialogue::{Program, Setup, Transcript};

use super::keyboard;
use super::run_options::RunOptions;
use super::saving::save;
use crate::catalog::CATALOG;

/// Run the reference while you type, and save that run as a case with a snapshot
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva record homework3 layout")]
pub struct Record {
    /// The assignment's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The id of the check that gets the case. A new id adds a check
    #[arg(default_value = "screen")]
    check: String,
    /// Arguments for the reference, after `--`
    #[arg(last = true)]
    args: Vec<String>,
    #[command(flatten)]
    run_options: RunOptions,
}

impl Record {
    pub fn run(self) -> Result<ExitCode> {
        let assignment = Assignment::draft(&self.folder, &CATALOG)?;
        let taken = |name: &String| self.folder.join(screen::path(name)).exists();
        let mut names = (1..).map(|number| format!("{}-{number}", self.check));
        let name = names.find(|name| !taken(name)).expect("numbers do not run out");
        // If the case cannot be added, say so before the teacher types a long dialogue.
        self.rubric_with(&assignment, &name, &Transcript::default())?;

        let machine = self.run_options.machine_for_own_work()?;
        let transcript =
            self.play(&*Builder { assignment: &assignment, machine: &machine }.reference()?)?;
        let rubric = self.rubric_with(&assignment, &name, &transcript)?;
        let (snapshot, rubric_file) =
            (self.folder.join(screen::path(&name)), self.folder.join(RUBRIC_FILE));
        save(&snapshot, screen::stored(&screen::screen(&transcript)))?;
        save(&rubric_file, &rubric)?;
        outln!(
            "\nSaved {}, and a case of `{}` in {}.",
            snapshot.display(),
            self.check,
            rubric_file.display()
        );
        outln!(
            "The case requires exactly this screen, so the check's rule and the handout must say so."
        );
        Ok(ExitCode::SUCCESS)
    }

    fn play(&self, reference: &dyn Program) -> Result<Transcript> {
        let setup = Setup { args: self.args.clone(), ..Setup::default() };
        let transcript = keyboard::play(reference, &setup)?;
        ensure_no_fault("the reference", &transcript).context("nothing was saved")?;
        Ok(transcript)
    }

    /// The text of the rubric with the new case, if that rubric is valid.
    fn rubric_with(
        &self,
        assignment: &Assignment,
        name: &str,
        transcript: &Transcript,
    ) -> Result<String> {
        let mut files = assignment.files.clone();
        let rubric = files.iter_mut().find(|file| file.path == RUBRIC_FILE).expect("it was read");
        let on_disk = std::fs::read(self.folder.join(RUBRIC_FILE))?;
        ensure!(on_disk == rubric.bytes, "{RUBRIC_FILE} changed meanwhile: record again");
        let case = recording::case_text(name, &self.args, transcript);
        let text = recording::with_case(&rubric.text(), &assignment.rubric, &self.check, &case)?;
        rubric.bytes = text.clone().into_bytes();
        Assignment::from_files(&assignment.name, files, &CATALOG).with_context(|| {
            format!("cannot add a case to `{}`: name another check", self.check)
        })?;
        Ok(text)
    }
}
