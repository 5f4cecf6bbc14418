//! `viva new`: creates an assignment from a solution, or from a small template that works.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail, ensure};
use viva_assignment::{SCHEMA_FILE, schema};
use viva_draft::{Draft, Drafter, Example};
use viva_engine::intake;
use viva_model::call::Call;
use viva_model::dialogue::Setup;
use viva_model::dialogue::text::visible;

use super::run_options::RunOptions;
use super::saving::save;
use super::{console, keyboard};
use crate::catalog::CATALOG;

const TEMPLATE: [(&str, &str); 5] = [
    ("assignment.toml", include_str!("template/assignment.toml")),
    ("handout.md", include_str!("template/handout.md")),
    ("reference/double.py", include_str!("template/reference/double.py")),
    ("samples/adds-two.py", include_str!("template/samples/adds-two.py")),
    ("samples/verdicts.toml", include_str!("template/samples/verdicts.toml")),
];

/// Start an assignment, from your solution or from a template
#[derive(clap::Args)]
#[command(after_help = "Examples:
  viva new median --from median.c --example three-numbers.txt
  viva new search --from search.py --call 'search(5, [1, 5, 10])'
  viva new homework3")]
pub struct New {
    /// The folder to make. If it exists, it must be empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Your solution, as a file or a folder. Without --example or --call, you play it once
    #[arg(long, value_name = "SOLUTION")]
    from: Option<PathBuf>,
    /// A file with the lines that one run of the solution types
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "from")]
    example: Vec<PathBuf>,
    /// A call of one of the solution's functions, such as 'f(1, [2, 3])'
    #[arg(long, value_name = "CALL", num_args = 1.., requires = "from", conflicts_with = "example")]
    call: Vec<String>,
    #[command(flatten)]
    run_options: RunOptions,
}

impl New {
    pub fn run(self) -> Result<ExitCode> {
        let folder = self.folder.display();
        let mut entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        ensure!(
            entries.all(|entry| entry.file_name().to_string_lossy().starts_with('.')),
            "{folder} is not empty, and nothing was changed. Name a new folder"
        );
        let Some(solution) = &self.from else {
            self.save_all(TEMPLATE.iter().map(|(name, text)| (*name, text.as_bytes())))?;
            outln!("\nMake these files your own, and try them with `viva verify {folder}`.");
            return Ok(ExitCode::SUCCESS);
        };
        let Draft { files, guesses, warnings } = self.draft(solution)?;
        self.save_all(files.iter().map(|file| (file.path.as_str(), &file.bytes[..])))?;
        if !guesses.is_empty() {
            outln!("\nviva guessed that your task allows these inputs:");
            guesses.iter().for_each(|guess| outln!("  {}", visible(guess)));
        }
        warnings.iter().for_each(|warning| console::warn(&visible(warning)));
        outln!("\nCheck assignment.toml, complete handout.md, and run `viva verify {folder}`.");
        Ok(ExitCode::SUCCESS)
    }

    fn draft(&self, solution: &Path) -> Result<Draft> {
        let call = |text: &String| text.parse().map_err(|why| anyhow!("--call '{text}': {why}"));
        let calls: Vec<Call> = self.call.iter().map(call).collect::<Result<_>>()?;
        let examples = self.example.iter().map(|path| Example::read(path));
        let mut examples: Vec<_> = examples.collect::<Result<_>>()?;
        let files = intake::read(solution)?;
        if let Some(why) = &files.refused {
            bail!("cannot use {}: {why}", solution.display());
        }
        let path = std::path::absolute(&self.folder)?;
        let title = path.file_name().context("name the folder to make")?.to_string_lossy();
        let machine = self.run_options.machine_for_own_work()?;
        let drafter = Drafter::new(&title, &files, &calls, &CATALOG, &machine)?;
        if examples.is_empty() && calls.is_empty() {
            console::tell(
                "Your solution is running. Type an example of its input, and Ctrl-D to stop.",
            );
            examples
                .push(Example::typed_in(&keyboard::play(drafter.program(), &Setup::default())?));
            outln!("");
        }
        drafter.draft(&examples)
    }

    fn save_all<'a>(&self, files: impl Iterator<Item = (&'a str, &'a [u8])>) -> Result<()> {
        let schema = schema::text(&CATALOG);
        let mut files: Vec<_> = files.collect();
        files.push((SCHEMA_FILE, schema.as_bytes()));
        for (name, bytes) in files {
            let path = self.folder.join(name);
            save(&path, bytes)?;
            outln!("{}", visible(&path.to_string_lossy()));
        }
        Ok(())
    }
}
