//! `viva kit`: packs an assignment for students.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use viva_assignment::{Assignment, HANDOUT_FILE, Withheld, archive};
use viva_engine::kit;
use viva_model::dialogue::text::visible;

use super::console;
use super::run_options::RunOptions;
use super::saving::save;
use crate::catalog::CATALOG;

/// Pack an assignment for students, without its reference, keys and hidden cases
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva kit homework3 --out homework3.zip")]
pub struct Kit {
    /// A bundled assignment's name, or the path of an assignment's folder
    assignment: String,
    /// The zip to write [default: NAME.zip, after the assignment]
    #[arg(long, value_name = "FILE.zip")]
    out: Option<PathBuf>,
    #[command(flatten)]
    run_options: RunOptions,
}

impl Kit {
    pub fn run(self) -> Result<ExitCode> {
        let assignment = Assignment::open(&self.assignment, &CATALOG)?;
        let path = self.out.unwrap_or_else(|| format!("{}.zip", assignment.name).into());
        let out = path.display();
        ensure!(
            path.extension().is_some_and(|ending| ending == "zip"),
            "a kit is a zip, so end its name in .zip, as in --out {out}.zip"
        );
        ensure!(
            !path.exists() || archive::read(&path, &CATALOG).is_ok_and(|old| kit::is_kit(&old)),
            "{out} exists and is not a kit, so nothing was changed. Name another file"
        );
        let machine = self.run_options.machine_for_own_work()?;
        let kit = kit::make(&assignment, &machine)?;
        save(&path, archive::write(&kit)?)?;

        outln!("Students can read all that {out} holds:");
        kit.files.iter().for_each(|file| outln!("  {}", visible(&file.path)));
        for check in &kit.rubric.checks {
            match check.withheld {
                Some(Withheld::All) => outln!("`{}` is left out, and shows as hidden.", check.id),
                Some(Withheld::Part) => outln!("`{}` lacks its hidden cases or key.", check.id),
                None => {}
            }
        }
        if kit.file(HANDOUT_FILE).is_none() {
            console::warn(&format!("the assignment has no {HANDOUT_FILE}"));
        }
        outln!("They begin with `viva start {out}`. Grade with the assignment, not the kit.");
        Ok(ExitCode::SUCCESS)
    }
}
