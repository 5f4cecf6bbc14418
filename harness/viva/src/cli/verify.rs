//! `viva verify`: tries assignments on their references and samples.

use std::collections::BTreeMap;
use std::process::ExitCode;

use anstream::println;
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use similar::TextDiff;
use viva_engine::verify::{self, Outcome, Suite, snapshots};
use viva_model::dialogue::text::visible;
use viva_sandbox::Machine;

use super::running::Running;
use super::saving::save;
use super::{FAILED, TROUBLE};
use crate::catalog::CATALOG;

const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default().bold();
const ASIDE: Style = AnsiColor::Yellow.on_default();

/// Show that the reference earns full marks, each sample gets its filed verdict, and the
/// handout holds every rule
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva verify homework3")]
pub struct Verify {
    /// Assignments' folders, or bundled names [default: this folder, or all of viva's checkout]
    #[arg(value_name = "ASSIGNMENT")]
    assignments: Vec<String>,
    /// Grade only the samples whose path holds this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Replace the snapshots with what the reference shows now
    #[arg(long)]
    accept: bool,
    #[command(flatten)]
    running: Running,
}

#[derive(Default)]
struct Tally {
    as_filed: usize,
    wrong: usize,
    ungraded: usize,
}

impl Verify {
    pub fn run(self) -> Result<ExitCode> {
        let mut tally = Tally::default();
        let machine = self.running.machine_for_own_work()?;
        let mut suites = Vec::new();
        for suite in self.suites()? {
            // Until a snapshot is settled, the verdicts that rest on it mean nothing.
            match self.settle_snapshots(suite, &machine)? {
                Some(suite) => suites.push(suite),
                None => tally.wrong += 1,
            }
        }
        let progress =
            ProgressBar::new(suites.iter().map(|suite| suite.samples.len() as u64).sum());
        let outcomes = verify::run(&suites, &machine, &|| progress.inc(1));
        progress.finish_and_clear();
        for (suite, outcomes) in suites.iter().zip(outcomes) {
            print_suite(suite, &outcomes, &mut tally);
        }
        let Tally { as_filed, wrong, ungraded } = tally;
        println!("{as_filed} as filed, {wrong} wrong, {ungraded} not graded");
        Ok(match (wrong, ungraded) {
            (0, 0) => ExitCode::SUCCESS,
            (0, _) => ExitCode::from(TROUBLE),
            _ => ExitCode::from(FAILED),
        })
    }

    /// Gives the suite back unless a snapshot waits for review.
    fn settle_snapshots(&self, mut suite: Suite, machine: &Machine) -> Result<Option<Suite>> {
        let stale =
            snapshots::stale(&suite.assignment, machine).context("cannot take the snapshots")?;
        for snapshot in &stale {
            let (path, proposal) = (snapshot.path.display().to_string(), snapshot.proposal());
            if self.accept {
                save(&snapshot.path, &snapshot.file_text)?;
                snapshot.withdraw();
                say(GOOD, "accepted", &path);
            } else {
                save(&proposal, &snapshot.file_text)?;
                let diff = TextDiff::from_lines(&snapshot.old, &snapshot.new);
                let diff =
                    diff.unified_diff().header(&path, &proposal.to_string_lossy()).to_string();
                let advice = "If the new screen is right, run `viva verify --accept`.";
                say(
                    BAD,
                    "snapshot",
                    &format!("{path} is not what the reference shows\n{diff}{advice}"),
                );
            }
        }
        match (stale.is_empty(), self.accept) {
            (true, _) => {}
            (false, true) => suite.read_again()?,
            (false, false) => return Ok(None),
        }
        Ok(Some(suite))
    }

    fn suites(&self) -> Result<Vec<Suite>> {
        let names = match self.assignments.as_slice() {
            [] => verify::everything_here(&CATALOG)?,
            named => named.to_vec(),
        };
        let mut suites =
            names.iter().map(|name| Suite::open(name, &CATALOG)).collect::<Result<Vec<_>>>()?;
        if let Some(text) = &self.only {
            suites.iter_mut().for_each(|suite| suite.keep_only(text));
            suites.retain(|suite| !suite.samples.is_empty() || !suite.unfiled.is_empty());
            ensure!(!suites.is_empty(), "no sample's path holds `{text}`: try less of it");
        }
        Ok(suites)
    }
}

fn print_suite(suite: &Suite, outcomes: &[Outcome], tally: &mut Tally) {
    println!("{}", visible(&suite.assignment.name));
    let mut left_out = BTreeMap::<_, Vec<_>>::new();
    for (sample, outcome) in suite.samples.iter().zip(outcomes) {
        let path = sample.path.display();
        match outcome {
            Outcome::AsFiled(score, most) => {
                tally.as_filed += 1;
                let score = score.map_or("pending".to_owned(), |score| score.to_string());
                say(GOOD, "ok", &format!("{path} ({score} of {most})"));
            }
            Outcome::Differs(differences) => {
                tally.wrong += 1;
                say(BAD, "wrong", &format!("{path}\n{}", differences.join("\n")));
            }
            Outcome::Error(message) => {
                tally.ungraded += 1;
                say(BAD, "error", &format!("{path}\n{message}"));
            }
            Outcome::LeftOut(why) => {
                tally.ungraded += 1;
                left_out.entry(why).or_default().push(path.to_string());
            }
        }
    }
    for (why, paths) in left_out {
        say(ASIDE, "left out", &format!("{why}\n{}", paths.join("\n")));
    }
    for fault in suite.faults() {
        tally.wrong += 1;
        say(BAD, "wrong", &fault);
    }
    let never_failed = suite.never_failed();
    if !suite.partial && !never_failed.is_empty() {
        say(ASIDE, "note", &format!("no sample fails `{}`", never_failed.join("`, `")));
    }
    println!();
}

fn say(style: Style, label: &str, text: &str) {
    let text = visible(text).replace('\n', &format!("\n{:13}", ""));
    println!("  {style}{label:<8}{style:#} {text}");
}
