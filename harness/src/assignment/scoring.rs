//! From verdicts to points.

use super::{Rubric, Rule};
use crate::result::{CheckResult, Points, Status, Verdict};

impl Rubric {
    /// Gives a verdict its points. A check that the rubric does not list is worth none.
    pub fn score(&self, verdict: Verdict) -> CheckResult {
        let unlisted = Rule::default();
        let rule = self.rules.iter().find(|rule| rule.id == verdict.id).unwrap_or(&unlisted);
        CheckResult {
            score: rule.points_for(&verdict),
            max_score: rule.points,
            rule: rule.rule.clone(),
            verdict,
        }
    }
}

impl Rule {
    fn points_for(&self, verdict: &Verdict) -> Option<Points> {
        match (verdict.status, verdict.credit) {
            (Status::Passed | Status::Waived, _) => Some(self.points),
            (Status::Failed, Some(credit)) => {
                let step = self.step.unwrap_or(Points::new(0.5));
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
}
