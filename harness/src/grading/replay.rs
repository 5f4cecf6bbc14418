//! One case of a submission, held again for its author to study.

use anyhow::{Result, bail};

use super::{Grader, Runnable, starters};
use crate::build::Candidate;
use crate::judge::{Replay, Work};
use crate::result::Verdict;
use crate::submission::Submission;

/// The program of a submission that its result is about, ready to run.
pub struct Rehearsal<'a> {
    grader: &'a Grader<'a>,
    submission: Submission,
    candidate: Candidate,
    pub program: Runnable,
}

impl<'a> Grader<'a> {
    /// The verdict of `builds` says why there is no program.
    pub fn rehearse(&'a self, all: &Submission) -> Result<Result<Rehearsal<'a>, Box<Verdict>>> {
        let name = &self.assignment.name;
        if !self.assignment.rubric.needs_program() {
            bail!("{name} has no program to run: `viva check` reads the answers");
        }
        let submission = starters::to_judge(all, self.assignment);
        let mut candidates = match starters::programs(&submission, self.assignment) {
            Ok(programs) => programs.candidates,
            Err(builds) => return Ok(Err(builds)),
        };
        let graded = (candidates.len() > 1).then(|| self.grade(None, all).files);
        let main = graded.and_then(|files| files.into_iter().next()).map(|file| file.path);
        let chosen = candidates.iter().position(|one| Some(&one.main) == main.as_ref());
        let candidate = candidates.swap_remove(chosen.unwrap_or(0));
        let (builds, program) = self.build(&candidate, &submission)?;
        let ready = |program| Rehearsal { grader: self, submission, candidate, program };
        Ok(program.map(ready).ok_or(Box::new(builds)))
    }
}

impl Rehearsal<'_> {
    /// The file that the program starts from.
    pub fn main(&self) -> &str {
        &self.candidate.main
    }

    pub fn replay(&self, case: &str) -> Result<Replay> {
        let rubric = &self.grader.assignment.rubric;
        let work = self.grader.work(None, &self.submission);
        let work = Work { sources: &self.candidate.sources, ..work };
        let mut known = Vec::new();
        for judge in rubric.judges() {
            let shown: Vec<_> = judge.checks().into_iter().filter(|id| rubric.shows(id)).collect();
            for series in judge.cases().into_iter().filter(|it| it.is_about(&shown)) {
                if let Some(number) = series.number_of(case) {
                    return self.program.steadily(|| {
                        judge.replay(series.check.as_deref(), number, &work, &self.program)
                    });
                }
                known.push(series.to_string());
            }
        }
        match known.as_slice() {
            [] => bail!("this assignment has no case to replay: leave out --case"),
            _ => bail!("there is no case `{case}`: give one of {}", known.join(", ")),
        }
    }
}
