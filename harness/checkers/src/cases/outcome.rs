//! The verdict on one run of one case.

use anyhow::Result;
use viva_assignment::checker::ending;
use viva_model::dialogue::{End, Limit, Setup};
use viva_model::result::{Exhibit, Status, Verdict};
use viva_model::submission::File;

use super::case::{Case, Scalar};
use super::columns::Miss;
use super::explain::Explanation;
use super::products::{differs, wrong_file};
use super::screen;
use super::script::Run;

pub enum CaseOutcome {
    Passed,
    /// It failed, or a person must decide.
    Missed(Verdict),
    /// All that the case expects came, and only then did the program crash or hang.
    CrashedAfterAnswering {
        fault: Verdict,
        /// What a person must decide if the crash costs points in another check.
        doubt: Option<Box<Verdict>>,
    },
}

impl CaseOutcome {
    /// The verdict, if the run failed and is not merely in doubt.
    pub fn failure(&self) -> Option<&Verdict> {
        match self {
            CaseOutcome::Missed(verdict) if verdict.status == Status::Failed => Some(verdict),
            CaseOutcome::CrashedAfterAnswering { fault, .. } => Some(fault),
            _ => None,
        }
    }
}

/// One run that is being checked.
pub struct CaseRun<'a> {
    pub id: &'a str,
    pub case: &'a Case,
    pub run: &'a Run,
    pub misses: &'a [Miss],
    pub uses_scanf: bool,
    /// The lines after which this program ends in the cases that demand it.
    pub quit_lines: &'a [&'a Scalar],
}

impl CaseRun<'_> {
    /// `files` are the assignment's, for its snapshots.
    pub fn outcome(&self, files: &[File]) -> Result<CaseOutcome> {
        let snapshot =
            self.case.snapshot.as_ref().map(|name| screen::load(name, files)).transpose()?;
        let fault = ending::fault(self.id, &self.caption(), &self.run.transcript);
        let flooded = self.run.transcript.end == End::Limit(Limit::Output);
        let last = self.run.replies.len() - 1;
        let failure = self.misses.iter().find(|miss| miss.reading.is_failure());
        let missed = match (failure, fault) {
            (Some(miss), None) => self.shown(self.explain(miss)),
            // A wrong answer is the cause, even if a crash follows it.
            (Some(miss), Some(fault))
                if miss.at < last || miss.is_wrong_statement() && !flooded =>
            {
                let verdict = self.explain(miss);
                let message = format!("{} {}", verdict.message, fault.message);
                self.shown(Verdict { message, ..verdict })
            }
            (failure, Some(fault)) => {
                let complete = failure.is_none()
                    && self.unreached().is_none()
                    && snapshot.is_none()
                    && self.not_taken().is_none();
                if complete && !flooded && !self.case.needs_the_end() {
                    let doubt = self.misses.first().map(|miss| self.shown(self.explain(miss)));
                    return Ok(CaseOutcome::CrashedAfterAnswering {
                        fault,
                        doubt: doubt.map(Box::new),
                    });
                }
                fault
            }
            (None, None) => {
                let doubt = self.misses.first().map(|miss| self.explain(miss));
                let doubt = doubt.or_else(|| self.quits_unasked());
                let ending = self.not_taken().or_else(|| self.unreached());
                let ending = ending.or_else(|| self.wrong_end()).or_else(|| self.wrong_file());
                match ending.or_else(|| self.wrong_screen(snapshot?)).or(doubt) {
                    Some(verdict) => self.shown(verdict),
                    None => return Ok(CaseOutcome::Passed),
                }
            }
        };
        Ok(CaseOutcome::Missed(missed))
    }

    fn explain(&self, miss: &Miss) -> Verdict {
        let is_last = miss.at + 1 == self.run.replies.len();
        let explanation = Explanation {
            id: self.id,
            miss,
            reply: &self.run.replies[miss.at],
            subject: self.subject(miss.at),
            is_left_waiting: is_last && self.run.transcript.end == End::Stopped,
            uses_scanf: self.uses_scanf,
        };
        explanation.verdict()
    }

    fn subject(&self, reply: usize) -> String {
        let mut typing = self.case.steps.iter().filter(|step| step.types());
        let Some(step) = reply.checked_sub(1).and_then(|before| typing.nth(before)) else {
            return "Your program".to_owned();
        };
        match step.typed.as_ref().map(|line| line.0.as_str()) {
            None => "At the end of its input, your program".to_owned(),
            Some("") => "After I pressed Enter, your program".to_owned(),
            Some(line) => format!("After I typed `{line}`, your program"),
        }
    }

    fn not_taken(&self) -> Option<Verdict> {
        let problem = self.run.taken.as_ref()?.problem.as_ref()?;
        Some(problem.verdict(self.id, &self.subject(self.run.replies.len() - 1)))
    }

    /// Lines that were never read cost nothing, unless something is expected after them.
    fn unreached(&self) -> Option<Verdict> {
        let read = self.run.replies.len() - 1;
        let line = self.case.steps.iter().filter(|step| step.types()).nth(read)?;
        let expects = self.case.steps_by_reply()[read + 1..].iter().any(|steps| !steps.is_empty());
        let line = line.typed.as_ref().map_or("Ctrl-D", |line| &line.0);
        let message = format!("Your program ended while I still had `{line}` to type.");
        (expects || self.case.needs_the_end())
            .then(|| Verdict::failed(self.id, "ends-early", message))
    }

    /// The program ends on a certain line elsewhere, and here it ended just before that line.
    fn quits_unasked(&self) -> Option<Verdict> {
        let mut unread =
            self.case.steps.iter().filter(|step| step.types()).skip(self.run.replies.len() - 1);
        let line = unread.next()?.typed.as_ref().filter(|line| self.quit_lines.contains(line))?;
        let message = format!(
            "Your program ended before I typed `{}`, which is what ends it in another case. A \
             person must decide whether it may end there.",
            line.0
        );
        Some(Verdict::review(self.id, message).because("unclear-answer"))
    }

    fn wrong_end(&self) -> Option<Verdict> {
        match (&self.run.transcript.end, self.case.exit) {
            (End::Stopped, _) if self.case.ends || self.case.exit.is_some() => {
                let message = "Your program should have ended, but was waiting for more input.";
                Some(Verdict::failed(self.id, "keeps-asking", message))
            }
            (end, _) => self.case.wrong_exit(self.id, end),
        }
    }

    fn wrong_file(&self) -> Option<Verdict> {
        wrong_file(self.id, self.case, &self.run.transcript)
    }

    fn wrong_screen(&self, expected: String) -> Option<Verdict> {
        differs(
            self.id,
            "wrong-screen",
            "The screen",
            expected,
            screen::screen(&self.run.transcript),
        )
    }

    fn shown(&self, verdict: Verdict) -> Verdict {
        // The diff of a screen already holds the dialogue.
        if verdict.cause.as_deref() == Some("wrong-screen")
            && self.case.setup() == (Setup { hidden: self.case.is_secret(), ..Setup::default() })
        {
            return verdict;
        }
        let given = self.case.stdin.iter().map(|text| ("Piped in".to_owned(), text));
        let files = self.case.files.iter().map(|(name, text)| (format!("The file `{name}`"), text));
        let inputs = given
            .chain(files)
            .map(|(caption, text)| Exhibit::Text { caption, text: text.0.clone() });
        let stored = self.case.files_from.iter();
        let stored = stored.map(|(name, path)| {
            Exhibit::start_of(format!("The file `{name}`"), self.case.stored.get(path))
        });
        inputs
            .chain(stored)
            .fold(verdict, Verdict::showing)
            .dialogue(self.caption(), &self.run.transcript)
    }

    fn caption(&self) -> String {
        let name = self.case.name.as_deref().unwrap_or("The dialogue");
        let args: Vec<_> = self.case.args.iter().map(|arg| format!("`{}`", arg.0)).collect();
        match args.as_slice() {
            [] => name.to_owned(),
            _ => format!("{name}, with the arguments {}", args.join(" ")),
        }
    }
}
