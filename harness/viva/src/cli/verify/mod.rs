//! `viva verify`: tries assignments on their references and samples.

mod holes;

use std::collections::BTreeMap;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use similar::TextDiff;
use viva_engine::verify::{self, SampleResult, SampleSet, snapshots};
use viva_model::dialogue::text::visible;
use viva_sandbox::Machine;

use super::run_options::RunOptions;
use super::saving::save;
use super::{ERROR, FAILED};
use crate::catalog::CATALOG;

const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default().bold();
const REMARK: Style = AnsiColor::Yellow.on_default();

/// Show that the reference earns full marks, each sample gets its filed verdict, and the
/// handout contains every rule. Also look for wrong programs that the cases would pass
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva verify homework3")]
pub struct Verify {
    /// Assignments' folders, or bundled names [default: this folder, or all of viva's checkout]
    #[arg(value_name = "ASSIGNMENT")]
    assignments: Vec<String>,
    /// Grade only the samples whose path contains this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Replace the snapshots with what the reference shows now
    #[arg(long)]
    accept: bool,
    /// Do not test the cases with wrong versions of the reference
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    run_options: RunOptions,
}

#[derive(Default)]
struct Totals {
    as_filed: usize,
    wrong: usize,
    ungraded: usize,
}

impl Verify {
    pub fn run(self) -> Result<ExitCode> {
        let mut totals = Totals::default();
        let machine = self.run_options.machine_for_own_work()?;
        let mut sets = Vec::new();
        for set in self.sets()? {
            // While a snapshot is out of date, the verdicts that depend on it mean nothing.
            match self.check_snapshots(set, &machine)? {
                Some(set) => sets.push(set),
                None => totals.wrong += 1,
            }
        }
        let progress = ProgressBar::new(sets.iter().map(|set| set.samples.len() as u64).sum());
        let results = verify::run(&sets, &machine, &|| progress.inc(1));
        progress.finish_and_clear();
        for (set, results) in sets.iter().zip(results) {
            print_set(set, &results, &mut totals);
            if !self.quick && !set.partial && set.has_sound_reference(&results) {
                holes::find_and_print(&set.assignment, &machine);
            }
            outln!("");
        }
        let Totals { as_filed, wrong, ungraded } = totals;
        outln!("{as_filed} as filed, {wrong} wrong, {ungraded} not graded");
        Ok(match (wrong, ungraded) {
            (0, 0) => ExitCode::SUCCESS,
            (0, _) => ExitCode::from(ERROR),
            _ => ExitCode::from(FAILED),
        })
    }

    /// Returns the set, unless one of its snapshots is out of date and was not accepted.
    fn check_snapshots(&self, mut set: SampleSet, machine: &Machine) -> Result<Option<SampleSet>> {
        let out_of_date =
            snapshots::outdated(&set.assignment, machine).context("cannot take the snapshots")?;
        for snapshot in &out_of_date {
            let (path, proposal) = (snapshot.path.display().to_string(), snapshot.proposal());
            if self.accept {
                save(&snapshot.path, &snapshot.file_text)?;
                snapshot.delete_proposal();
                print_row(GOOD, "accepted", &path);
            } else {
                save(&proposal, &snapshot.file_text)?;
                let diff = TextDiff::from_lines(&snapshot.old, &snapshot.new);
                let diff =
                    diff.unified_diff().header(&path, &proposal.to_string_lossy()).to_string();
                let advice = "If the new screen is right, run `viva verify --accept`.";
                print_row(
                    BAD,
                    "snapshot",
                    &format!("{path} is not what the reference shows\n{diff}{advice}"),
                );
            }
        }
        match (out_of_date.is_empty(), self.accept) {
            (true, _) => {}
            (false, true) => set.read_again()?,
            (false, false) => return Ok(None),
        }
        Ok(Some(set))
    }

    fn sets(&self) -> Result<Vec<SampleSet>> {
        let names = match self.assignments.as_slice() {
            [] => verify::default_assignments(&CATALOG)?,
            named => named.to_vec(),
        };
        let mut sets =
            names.iter().map(|name| SampleSet::open(name, &CATALOG)).collect::<Result<Vec<_>>>()?;
        if let Some(text) = &self.only {
            sets.iter_mut().for_each(|set| set.keep_only(text));
            sets.retain(|set| !set.samples.is_empty() || !set.unfiled.is_empty());
            ensure!(!sets.is_empty(), "no sample's path contains `{text}`: try a shorter text");
        }
        Ok(sets)
    }
}

fn print_set(set: &SampleSet, results: &[SampleResult], totals: &mut Totals) {
    outln!("{}", visible(&set.assignment.name));
    let mut left_out = BTreeMap::<_, Vec<_>>::new();
    for (sample, result) in set.samples.iter().zip(results) {
        let path = sample.path.display();
        match result {
            SampleResult::AsFiled(score, max) => {
                totals.as_filed += 1;
                let score = score.map_or("pending".to_owned(), |score| score.to_string());
                print_row(GOOD, "ok", &format!("{path} ({score} of {max})"));
            }
            SampleResult::Differs(differences) => {
                totals.wrong += 1;
                print_row(BAD, "wrong", &format!("{path}\n{}", differences.join("\n")));
            }
            SampleResult::Error(message) => {
                totals.ungraded += 1;
                print_row(BAD, "error", &format!("{path}\n{message}"));
            }
            SampleResult::MissingTool(why) => {
                totals.ungraded += 1;
                left_out.entry(why).or_default().push(path.to_string());
            }
        }
    }
    for (why, paths) in left_out {
        print_row(REMARK, "left out", &format!("{why}\n{}", paths.join("\n")));
    }
    for problem in set.problems() {
        totals.wrong += 1;
        print_row(BAD, "wrong", &problem);
    }
    let never_failed = set.never_failed();
    if !set.partial && !never_failed.is_empty() {
        print_row(REMARK, "note", &format!("no sample fails `{}`", never_failed.join("`, `")));
    }
}

fn print_row(style: Style, label: &str, text: &str) {
    let text = visible(text).replace('\n', &format!("\n{:13}", ""));
    outln!("  {style}{label:<8}{style:#} {text}");
}
