//! From verdicts to points.

use super::{Rubric, Rule, Withheld};
use crate::result::{CheckResult, Points, Status, Verdict, WITHHELD};

/// The key of `hints` for every cause that has no hint of its own.
const OTHER: &str = "other";
const HIDDEN: &str = "The details of this check are hidden.";
const MORE_CASES: &str = "This check also has hidden cases, so its points may change.";

impl Rubric {
    /// Gives a verdict its points and hints, and takes out what is hidden. Every result is
    /// made here, so no report can show more. A check that the rubric does not list is worth none.
    pub fn score(&self, verdict: Verdict) -> CheckResult {
        let unlisted = Rule::default();
        let rule = self.rules.iter().find(|rule| rule.id == verdict.id).unwrap_or(&unlisted);
        let verdict = rule.as_far_as_known(verdict);
        CheckResult {
            score: rule.points_for(&verdict),
            max_score: rule.points,
            rule: rule.rule.clone(),
            verdict: rule.as_shown(verdict),
        }
    }
}

impl Rule {
    /// A kit cannot settle a check that it lacks a part of.
    fn as_far_as_known(&self, verdict: Verdict) -> Verdict {
        let pending = |message| Verdict::review(&self.id, message).because(WITHHELD);
        match (self.withheld, verdict.status) {
            (Some(Withheld::All), _) => pending("This is checked after you hand in."),
            (Some(Withheld::Part), Status::Passed) => {
                pending("The cases that you have all pass. More are tried after you hand in.")
            }
            (Some(Withheld::Part), Status::Failed)
                if !verdict.notes.iter().any(|note| note == MORE_CASES) =>
            {
                verdict.note(MORE_CASES)
            }
            // A written answer was read, and there is no key to compare it with.
            (Some(Withheld::Part), Status::Review)
                if verdict.cause.is_none() && verdict.blocked_by.is_none() =>
            {
                verdict.because(WITHHELD)
            }
            _ => verdict,
        }
    }

    fn as_shown(&self, verdict: Verdict) -> Verdict {
        let judged = matches!(verdict.status, Status::Passed | Status::Failed | Status::Review);
        if !judged || verdict.blocked_by.is_some() || verdict.message == HIDDEN {
            return verdict;
        }
        let own = verdict.cause.as_ref().and_then(|cause| self.hints.get(cause));
        let hint =
            own.or(self.hints.get(OTHER)).filter(|_| verdict.status == Status::Failed).cloned();
        if self.hidden {
            return Verdict {
                hint,
                credit: verdict.credit,
                ..Verdict::new(&verdict.id, verdict.status, HIDDEN)
            };
        }
        Verdict { hint: hint.or(verdict.hint), ..verdict }
    }

    fn points_for(&self, verdict: &Verdict) -> Option<Points> {
        match (verdict.status, verdict.credit) {
            (Status::Passed | Status::Waived, _) => Some(self.points),
            (Status::Failed, Some(credit)) => {
                let step = self.step.unwrap_or(Points::new(if self.tests.is_empty() {
                    0.5
                } else {
                    0.01
                }));
                let share = self.points.share(credit.earned, credit.of, step);
                Some(share.min(self.max_after_miss.unwrap_or(self.points)))
            }
            (Status::Failed | Status::Blocked, _) => Some(Points::ZERO),
            (Status::Review | Status::Error, _) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn part_credit_is_rounded_down_to_a_half_and_capped() {
        let finds = Rule {
            points: Points::new(6.0),
            max_after_miss: Some(Points::new(5.0)),
            ..Rule::default()
        };
        for (found, points) in [(100, 5.0), (84, 4.5), (51, 3.0), (50, 2.5), (8, 0.0)] {
            let verdict = Verdict::failed("finds", "wrong-update", "").credit(found, 101);
            assert_eq!(finds.points_for(&verdict), Some(Points::new(points)), "{found}");
        }
    }

    #[test]
    fn a_hidden_check_shows_only_the_teachers_hint_however_often_it_is_scored() {
        let hints = [("high-bound".to_owned(), "Mind the ends.".to_owned())].into();
        let rule = Rule { hidden: true, hints, ..Rule::default() };
        let verdict =
            Verdict::failed("finds", "high-bound", "Never 100").expected("100").missing([100]);
        let shown =
            Verdict::new("finds", Status::Failed, HIDDEN).hint("Mind the ends.").credit(1, 2);
        assert_eq!(rule.as_shown(verdict.note("100").hint("Try 100").credit(1, 2)), shown);
        assert_eq!(rule.as_shown(shown.clone()), shown);
    }
}
