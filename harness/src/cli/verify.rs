//! `viva verify`: tries assignments on their references and samples.

use std::collections::BTreeMap;
use std::process::ExitCode;

use anstream::println;
use anstyle::{AnsiColor, Style};
use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::running::Running;
use super::{FAILED, TROUBLE};
use crate::dialogue::text::visible;
use crate::verify::{self, Outcome, Suite};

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
        let suites = self.suites()?;
        let progress =
            ProgressBar::new(suites.iter().map(|suite| suite.samples.len() as u64).sum());
        let outcomes = verify::run(&suites, &self.running.machine()?, &|| progress.inc(1));
        progress.finish_and_clear();
        let mut tally = Tally::default();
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

    fn suites(&self) -> Result<Vec<Suite>> {
        let names = match self.assignments.as_slice() {
            [] => verify::everything_here()?,
            named => named.to_vec(),
        };
        let mut suites = names.iter().map(|name| Suite::open(name)).collect::<Result<Vec<_>>>()?;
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
            Outcome::AsFiled(result) => {
                tally.as_filed += 1;
                let score = result.score.map_or("pending".to_owned(), |score| score.to_string());
                say(GOOD, "ok", &format!("{path} ({score} of {})", result.max_score));
            }
            Outcome::Differs(_, differences) => {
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
