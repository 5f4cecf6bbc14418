//! From findings to a result: gives each verdict its points, and chooses the program that counts.

use viva_model::result::{
    Audience, CheckResult, FORMAT, Findings, Points, ProgramFindings, Status, SubmissionResult,
    Verdict,
};

use crate::{Check, Rubric, view};

impl Rubric {
    /// The result, as this audience may see it. Every result is made here, so a stored finding
    /// gets the same result as a new one.
    pub fn result(&self, findings: &Findings, audience: Audience) -> SubmissionResult {
        let scored = |program| self.result_of(program, findings, audience);
        let mut results: Vec<_> = findings.programs.iter().map(scored).collect();
        let chosen = best(&results);
        let mut result = results.swap_remove(chosen);
        if let Some(main) = findings.main_files.get(chosen) {
            result.notes.push(format!(
                "There is more than one program here ({}). This result is for {main}, which did best.",
                findings.main_files.join(", "),
            ));
        }
        result.notes.extend_from_slice(&findings.notes);
        result
    }

    fn result_of(
        &self,
        program: &ProgramFindings,
        findings: &Findings,
        audience: Audience,
    ) -> SubmissionResult {
        let checks = program.verdicts.iter().map(|verdict| self.score(verdict.clone(), audience));
        let mut result = SubmissionResult {
            format: FORMAT,
            assignment: findings.assignment.clone(),
            score: None,
            max_score: Points::ZERO,
            dialogues: program.dialogues,
            checks: checks.collect(),
            repair: None,
            notes: Vec::new(),
            language: program.language.clone(),
            files: program.files.clone(),
            other_files: program.other_files.clone(),
            submission: findings.submission.clone(),
            rubric: self.digest(),
            judged_by: findings.judged_by.clone(),
            graded_with: program.graded_with.clone(),
            conditions: program.conditions.clone(),
        };
        result.add_up();
        self.add_repair(&mut result, program, audience);
        result
    }

    /// Gives one verdict its points and its hint. A check that the rubric does not list is worth
    /// no points.
    pub fn score(&self, verdict: Verdict, audience: Audience) -> CheckResult {
        let unlisted = Check::default();
        let check = self.check(&verdict.id).unwrap_or(&unlisted);
        let checker = self.checker_of(&verdict.id);
        let case_hint = checker.zip(verdict.origin).and_then(|(it, case)| it.hint(&check.id, case));
        let verdict = view::in_kit(check, verdict);
        let step = check.step.or(checker.map(|it| it.credit_step())).unwrap_or_default();
        CheckResult {
            score: points(check, &verdict, step),
            max_score: if check.bonus { Points::ZERO } else { check.points },
            bonus: check.bonus.then_some(check.points),
            items: Vec::new(),
            rule: check.rule.clone(),
            verdict: view::shown(check, verdict, case_hint, audience),
            repair_hint: None,
            refund: None,
        }
    }
}

/// `None` while the check is pending. Part credit is rounded down to a multiple of `step`.
fn points(check: &Check, verdict: &Verdict, step: Points) -> Option<Points> {
    match (verdict.status, verdict.credit) {
        (Status::Passed | Status::Waived, _) => Some(check.points),
        (Status::Failed, Some(credit)) => {
            let share = check.points.share(credit.earned, credit.of, step);
            Some(share.min(check.max_after_miss.unwrap_or(check.points)))
        }
        (Status::Failed | Status::Blocked, _) => Some(Points::ZERO),
        (Status::Review | Status::Error, _) => None,
    }
}

/// The index of the result that counts, when a submission contains several programs.
///
/// A program that earns half the points is taken to be the solution. If none does, a program
/// that could not be judged may be the solution, so it is preferred to one with a poor score.
fn best(results: &[SubmissionResult]) -> usize {
    let merit = |result: &SubmissionResult| {
        let earned = result.points_so_far();
        let convincing = earned + earned >= result.max_score;
        let at_best = earned + result.points_pending();
        (convincing, at_best, earned, !result.has(Status::Error))
    };
    // `max_by_key` gives the last of equals, and the first program is the likeliest.
    (0..results.len()).rev().max_by_key(|&index| merit(&results[index])).expect("there is one")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Catalog;

    #[test]
    fn part_credit_is_rounded_down_to_the_step_and_capped() {
        let (worth, max) = (Points::new(6.0), Points::new(5.0));
        let check = Check { points: worth, max_after_miss: Some(max), ..Check::default() };
        for (found, earned) in [(100, 5.0), (84, 4.5), (51, 3.0), (50, 2.5), (8, 0.0)] {
            let verdict = Verdict::failed("finds", "wrong-update", "").credit(found, 101);
            assert_eq!(points(&check, &verdict, Points::new(0.5)), Some(Points::new(earned)));
        }
    }

    #[test]
    fn the_weights_of_today_choose_among_programs() {
        static CATALOG: Catalog = Catalog::with_checkers(&[]);
        let passing = |passed: &str| {
            let verdict = |id| match id == passed {
                true => Verdict::passed(id, ""),
                false => Verdict::failed(id, "wrong", ""),
            };
            ProgramFindings { verdicts: ["a", "b"].map(verdict).into(), ..Default::default() }
        };
        let findings = Findings {
            format: FORMAT,
            assignment: String::new(),
            submission: String::new(),
            judged_by: String::new(),
            programs: vec![passing("a"), passing("b")],
            main_files: vec!["a.py".into(), "b.py".into()],
            notes: Vec::new(),
        };
        for (a, b, chosen) in [(4, 1, "for a.py"), (1, 4, "for b.py")] {
            let check = |id, points| format!("{{ id = '{id}', points = {points}, rule = '' }}");
            let text = format!("format = 1\ncheck = [{}, {}]", check("a", a), check("b", b));
            let result = Rubric::parse(&text, &CATALOG).unwrap().result(&findings, Audience::Staff);
            assert_eq!(result.score, Some(Points::new(4.0)));
            assert!(result.notes[0].contains(chosen), "{:?}", result.notes);
        }
    }
}
