//! Builds a student's program so that the student can replay one case, or use it by hand.

use anyhow::{Result, anyhow, bail};
use viva_assignment::checker::{ReplayedCase, Work};
use viva_languages::build::Candidate;
use viva_model::result::Verdict;
use viva_model::submission::Submission;

use super::{BuiltProgram, Grader, starters};

/// The program of a submission that its result is about, ready to run.
pub struct ChosenProgram<'a> {
    grader: &'a Grader<'a>,
    submission: Submission,
    candidate: Candidate,
    pub program: BuiltProgram,
}

impl<'a> Grader<'a> {
    /// The verdict of `builds` says why there is no program.
    pub fn choose_program(
        &'a self,
        all: &Submission,
    ) -> Result<Result<ChosenProgram<'a>, Box<Verdict>>> {
        let name = &self.assignment().name;
        if !self.assignment().rubric.needs_program() {
            bail!("{name} has no program to run: `viva check` reads the answers");
        }
        let submission = starters::files_to_check(all, self.assignment());
        let mut candidates = match starters::programs(&submission, self.assignment()) {
            Ok(programs) => programs.candidates,
            Err(builds) => return Ok(Err(builds)),
        };
        let graded = (candidates.len() > 1).then(|| self.result(all).files);
        let main = graded.and_then(|files| files.into_iter().next()).map(|file| file.path);
        let chosen = candidates.iter().position(|one| Some(&one.main) == main.as_ref());
        let candidate = candidates.swap_remove(chosen.unwrap_or(0));
        let (builds, program) = self.builder.build(&candidate, &submission)?;
        let ready = |program| ChosenProgram { grader: self, submission, candidate, program };
        Ok(program.map(ready).ok_or(Box::new(builds)))
    }
}

impl ChosenProgram<'_> {
    /// The file that the program starts from.
    pub fn main(&self) -> &str {
        &self.candidate.main
    }

    pub fn replay(&self, case: &str) -> Result<ReplayedCase> {
        let rubric = &self.grader.assignment().rubric;
        let work = self.grader.work(None, &self.submission);
        let work = Work { sources: &self.candidate.sources, ..work };
        let (name, values) = case.split_once('=').map_or((case, None), |(a, b)| (a, Some(b)));
        let mut known = Vec::new();
        let checkers = self.grader.prepared.checkers().map_err(|error| anyhow!("{error:#}"))?;
        for checker in checkers {
            let shown: Vec<_> =
                checker.check_ids().into_iter().filter(|id| rubric.shows(id)).collect();
            for range in checker.cases().into_iter().filter(|it| it.is_about(&shown)) {
                if let Some(number) = range.number_of(name) {
                    let check = range.check.as_deref();
                    return self.program.confirmed_case(|program| match values {
                        Some(values) => checker.replay_with(check, number, values, program),
                        None => checker.replay(check, number, &work, program),
                    });
                }
                known.push(range.to_string());
            }
        }
        match known.as_slice() {
            [] => bail!("this assignment has no case to replay: leave out --case"),
            _ => bail!("there is no case `{case}`: give one of {}", known.join(", ")),
        }
    }
}
