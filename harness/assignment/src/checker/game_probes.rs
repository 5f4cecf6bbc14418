//! What the probes of checkers that play whole games have in common.

use std::collections::HashMap;

use anyhow::Result;
use viva_model::dialogue::{End, Program, Transcript};
use viva_model::result::{Audience, Status, Verdict};

use super::probes::{ProbeGrade, Probes};

/// [`Baseline::rules_out`] tries a version in at most this many failing games.
const MAX_QUICK_GAMES: usize = 4;

/// The checks that the assignment lists and a kit does not lack. A checker may know more checks, and
/// a probe must ignore those.
#[derive(Clone, Debug, Default)]
pub struct ListedChecks {
    pub(crate) all: Vec<String>,
    pub(crate) hidden: Vec<String>,
}

impl ListedChecks {
    /// The checks that have a part in a search for this audience.
    pub fn seen_by(&self, audience: Audience) -> ProbedChecks {
        let is_seen = |id: &&String| audience == Audience::Staff || !self.hidden.contains(id);
        ProbedChecks(self.all.iter().filter(is_seen).cloned().collect())
    }
}

/// The checks that decide whether a probe passes.
#[derive(Clone, Debug)]
pub struct ProbedChecks(pub Vec<String>);

impl ProbedChecks {
    pub fn has(&self, id: &str) -> bool {
        self.0.iter().any(|probed| probed == id)
    }

    /// Grades one game by the share of its verdicts that passed.
    pub fn grade(&self, verdicts: &[Verdict], run: &Transcript) -> ProbeGrade {
        let probed = || verdicts.iter().filter(|verdict| self.has(&verdict.id));
        let passed = probed().filter(|verdict| verdict.status == Status::Passed).count();
        match probed().count() {
            all if all == passed => ProbeGrade::PASSED,
            _ if is_broken(run) => ProbeGrade::BROKEN,
            all => ProbeGrade::partly_right(passed as f64 / all as f64),
        }
    }
}

/// Whether the program crashed or reached a limit.
pub fn is_broken(run: &Transcript) -> bool {
    matches!(run.end, End::Crashed(_) | End::Limit(_))
}

/// The grades of the program that edited versions are compared with.
#[derive(Default)]
pub struct Baseline(HashMap<usize, ProbeGrade>);

impl Baseline {
    pub fn new(indexes: &[usize], grades: Vec<ProbeGrade>) -> Baseline {
        Baseline(indexes.iter().copied().zip(grades).collect())
    }

    /// Whether a version is no better in the first few games that the baseline fails. One that
    /// breaks where the baseline did not is ruled out at once. `grade` plays one game with it.
    pub fn rules_out(
        &self,
        indexes: &[usize],
        mut grade: impl FnMut(usize) -> Result<ProbeGrade>,
    ) -> Result<bool> {
        let known = indexes.iter().filter_map(|index| Some((*index, *self.0.get(index)?)));
        let failing = known.filter(|(_, before)| *before != ProbeGrade::PASSED);
        let mut has_tried = false;
        for (index, before) in failing.take(MAX_QUICK_GAMES) {
            match grade(index)? {
                now if now > before => return Ok(false),
                ProbeGrade::BROKEN if before != ProbeGrade::BROKEN => return Ok(true),
                _ => has_tried = true,
            }
        }
        Ok(has_tried)
    }
}

/// For a checker that has no part in a search, because the audience sees none of its checks.
pub struct NoProbes;

impl Probes for NoProbes {
    fn count(&self) -> usize {
        0
    }

    fn grades(&self, _: &[usize], _: &dyn Program) -> Result<Vec<ProbeGrade>> {
        Ok(Vec::new())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_played_only_until_it_is_better_or_breaks() {
        let (passed, wrong, broken) = (ProbeGrade::PASSED, ProbeGrade::WRONG, ProbeGrade::BROKEN);
        let baseline = Baseline::new(&[0, 1, 2], vec![passed, wrong, wrong]);
        for (grades, is_ruled_out, expected_games) in [
            ([passed, passed, wrong], false, vec![1]),
            ([passed, wrong, passed], false, vec![1, 2]),
            ([passed, wrong, wrong], true, vec![1, 2]),
            ([passed, broken, passed], true, vec![1]),
        ] {
            let mut games = Vec::new();
            let grade = |index| {
                games.push(index);
                Ok(grades[index])
            };
            assert_eq!(baseline.rules_out(&[0, 1, 2], grade).unwrap(), is_ruled_out);
            assert_eq!(games, expected_games);
        }
    }
}
