//! Grades an edited program like a submission, and decides whether the edits count as a repair.

use anyhow::Result;
use viva_assignment::checker::{Subject, Work};
use viva_model::progress::Observer;
use viva_model::result::{Audience, BUILDS, Repair, Status, Verdict};

use super::script::Script;
use super::source_program::SourceProgram;
use super::versions::Effort;
use crate::Grader;

/// With fewer runs than this, an edit too often passes by chance.
pub const MIN_RUNS: usize = 10;
const GRADING_EFFORT: u64 = 300_000;
const DIALOGUE_EFFORT: u64 = 3_000;

pub struct Confirmer<'a> {
    grader: &'a Grader<'a>,
    work: Work<'a>,
    observer: &'a dyn Observer,
    /// The verdicts on the program as it was handed in.
    original: &'a [Verdict],
    /// The checks that run the program, and that a good program passes.
    running: Vec<String>,
    pub audience: Audience,
    pub builds_as_it_is: bool,
}

impl<'a> Confirmer<'a> {
    pub fn new(
        grader: &'a Grader<'a>,
        work: Work<'a>,
        original: &'a [Verdict],
        audience: Audience,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let rubric = &grader.assignment().rubric;
        let mut running = vec![BUILDS.to_owned()];
        for checker in rubric.checkers() {
            if matches!(checker.needs().subject, Subject::Program | Subject::Library) {
                let mut others = checker.always_reviewed();
                others.extend(checker.read(&work)?.into_iter().map(|verdict| verdict.id));
                running.extend(checker.check_ids().into_iter().filter(|id| !others.contains(id)));
            }
        }
        let builds_as_it_is =
            original.iter().any(|it| it.id == BUILDS && it.status == Status::Passed);
        Ok(Confirmer { grader, work, observer, original, running, audience, builds_as_it_is })
    }

    /// Whether the audience may see the details of this check.
    pub fn sees(&self, id: &str) -> bool {
        let rubric = &self.grader.assignment().rubric;
        let is_for_staff = self.audience == Audience::Staff && !rubric.withholds();
        id == BUILDS || rubric.shows(id) || is_for_staff && rubric.check(id).is_some()
    }

    /// A verdict is about a hidden case only if no shown case has done as badly.
    fn sees_verdict(&self, verdict: &Verdict) -> bool {
        let is_hidden_case = verdict.origin.is_some_and(|case| case.hidden);
        self.sees(&verdict.id) && (self.audience == Audience::Staff || !is_hidden_case)
    }

    /// Whether the audience sees the original program fail a check that runs it.
    pub fn is_repair_needed(&self) -> bool {
        let fails = |it: &Verdict| it.status == Status::Failed && self.running.contains(&it.id);
        self.original.iter().any(|it| fails(it) && self.sees_verdict(it))
    }

    /// Whether every check that runs the program passes, and no other check has got worse.
    pub fn accepts(&self, verdicts: &[Verdict]) -> bool {
        let passes = |it: &Verdict| matches!(it.status, Status::Passed | Status::Waived);
        let must_pass = |id: &String| {
            self.running.contains(id) || self.original.iter().any(|it| it.id == *id && passes(it))
        };
        verdicts.iter().all(|it| passes(it) || !must_pass(&it.id) || !self.sees_verdict(it))
    }

    pub fn repair(
        &self,
        original: &SourceProgram,
        script: &Script,
        effort: &Effort,
    ) -> Result<Option<Repair>> {
        let source = &original.candidate.sources[script.file];
        let edits = script.line_edits(source);
        // What is graded is made from the edits that are reported.
        let mut lines: Vec<_> = source.text.split('\n').collect();
        edits.iter().for_each(|edit| lines[edit.line - 1] = &edit.after);
        let edited =
            original.with_texts([(script.file, lines.join("\n"))], self.grader.assignment());
        let Some(SourceProgram { submission, candidate }) = &edited else { return Ok(None) };
        let work = Work { submission, ..self.work };
        let graded = self.grader.grade_program(candidate, work, &OnlyCancels(self.observer))?;
        effort.add(GRADING_EFFORT + DIALOGUE_EFFORT * graded.dialogues as u64);
        let is_repair =
            !edits.is_empty() && graded.dialogues >= MIN_RUNS && self.accepts(&graded.verdicts);
        Ok(is_repair.then(|| Repair {
            edits,
            slips: script.slips(source),
            verdicts: graded.verdicts,
        }))
    }
}

/// Keeps an observer from taking the events of an edited program for those of the submission.
struct OnlyCancels<'a>(&'a dyn Observer);

impl Observer for OnlyCancels<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
