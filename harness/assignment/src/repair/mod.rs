//! The table `[repair]` of `assignment.toml`, and what a repair adds to a result.

mod hint;
mod loss;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Deserialize;
use viva_model::result::{
    Audience, PendingScore, Points, ProgramFindings, Repair, RepairResult, RepairSearch,
    SubmissionResult,
};

use crate::Rubric;
use crate::mistake::{Mistake, require};

/// What students learn from a repair, and what it does to their score.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RepairSettings {
    /// How much of a repair a student sees. The default is "kind".
    #[serde(default)]
    pub show: RepairDetail,
    /// The most points that a program loses for what a repair corrects. Without it, a repair
    /// changes no score.
    pub max_loss: Option<Points>,
    /// `max_loss` applies if the repair has at most this many edits. The default is 1.
    pub max_edits: Option<usize>,
}

/// Each of these shows all that the one before it shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RepairDetail {
    Nothing,
    Line,
    #[default]
    Kind,
    Edit,
}

impl RepairSettings {
    pub(crate) fn validate(&self) -> Result<(), Mistake> {
        require(
            self.max_loss != Some(Points::ZERO),
            "max_loss",
            "`max_loss` must be above zero, or a wrong program would get full marks",
            "try 1",
        )?;
        require(self.max_edits != Some(0), "max_edits", "`max_edits` must be at least 1", "try 1")?;
        require(
            self.max_edits.is_none() || self.max_loss.is_some(),
            "max_edits",
            "`max_edits` has no effect without `max_loss`",
            "add a line such as max_loss = 2",
        )
    }
}

impl Rubric {
    /// Whether a repair would change anything in a student's result.
    pub fn uses_repairs(&self) -> bool {
        self.repair.show != RepairDetail::Nothing || self.repair.max_loss.is_some()
    }

    /// The ids of the hidden checks, as [`RepairSearch::hidden_checks`] records them.
    pub fn hidden_checks(&self) -> Vec<String> {
        self.checks.iter().filter(|check| check.hidden).map(|check| check.id.clone()).collect()
    }

    /// Whether the program has had no search, or had it while other checks were hidden.
    pub fn needs_search(&self, program: &ProgramFindings) -> bool {
        program.could_be_repaired()
            && program.repair_search.as_ref().is_none_or(|search| !self.is_up_to_date(search))
    }

    fn is_up_to_date(&self, search: &RepairSearch) -> bool {
        search.hidden_checks == self.hidden_checks()
    }

    /// Adds to a result what this audience may see of the program's repair, and applies `max_loss`.
    pub(crate) fn add_repair(
        &self,
        result: &mut SubmissionResult,
        program: &ProgramFindings,
        audience: Audience,
    ) {
        loss::apply(self, result, program);
        if audience == Audience::Student && self.repair.show == RepairDetail::Nothing {
            result.checks.iter_mut().for_each(|check| check.verdict.pattern = None);
        }
        let Some(search) = &program.repair_search else { return };
        let shown = search.shown.as_ref().filter(|_| self.is_up_to_date(search));
        let hides = self.hides_anything() || self.withholds();
        match (audience, &search.complete, shown) {
            (Audience::Staff, Some(complete), _) => {
                hint::add(self, result, program, complete, hint::FOR_STAFF);
                let candidates = Some(search.candidates);
                result.repair = Some(RepairResult { candidates, ..self.scored(complete, result) });
            }
            (Audience::Staff, None, Some(shown)) => {
                let cases = "every case that the student can see";
                let wording = hint::Wording { cases, ..hint::FOR_STAFF };
                hint::add(self, result, program, shown, wording);
            }
            (Audience::Student, _, Some(shown)) if self.repair.show != RepairDetail::Nothing => {
                let cases = if hides { "every case that you can see" } else { "every case" };
                let has_kind = self.repair.show >= RepairDetail::Kind;
                let wording = hint::Wording { audience, has_kind, cases };
                let is_hinted = hint::add(self, result, program, shown, wording);
                if is_hinted && self.repair.show == RepairDetail::Edit {
                    let mut repair = self.scored(shown, result);
                    if hides {
                        (repair.score, repair.pending) = (None, None);
                        repair.check_scores.clear();
                    }
                    result.repair = Some(repair);
                }
            }
            _ => {}
        }
    }

    fn scored(&self, repair: &Repair, original: &SubmissionResult) -> RepairResult {
        let repaired = self.repaired_result(repair, original);
        let (so_far, pending) = (repaired.points_so_far(), repaired.points_pending());
        RepairResult {
            score: repaired.score,
            pending: repaired.score.is_none().then_some(PendingScore { so_far, pending }),
            edits: repair.edits.clone(),
            slips: repair.slips.clone(),
            candidates: None,
            check_scores: (repaired.checks.iter())
                .filter_map(|check| Some((check.verdict.id.clone(), check.score?)))
                .collect(),
        }
    }

    /// The result of the repaired program, with today's weights.
    fn repaired_result(&self, repair: &Repair, original: &SubmissionResult) -> SubmissionResult {
        let checks = repair.verdicts.iter().map(|it| self.score(it.clone(), Audience::Staff));
        let mut repaired = SubmissionResult { checks: checks.collect(), ..original.clone() };
        repaired.add_up();
        repaired
    }
}
