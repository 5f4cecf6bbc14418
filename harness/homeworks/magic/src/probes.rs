//! Offers each secret as a probe to the search for a repair. A probe is one game, judged by the
//! usual checks as if it were the only one.

use anyhow::Result;
use viva_assignment::checker::Work;
use viva_assignment::checker::game_probes::{Baseline, NoProbes, ProbedChecks};
use viva_assignment::checker::probes::{ProbeGrade, Probes};
use viva_model::dialogue::Program;
use viva_model::result::Exhibit;

use crate::dialect::{self, FIRST_SECRETS, YesNoDialect};
use crate::evidence::MagicEvidence;
use crate::player::GameRunner;
use crate::reading::ScreenCache;
use crate::{MAX_SECRET, Magic, checks};

struct SecretProbes<'a> {
    rules: &'a Magic,
    checks: ProbedChecks,
    dialect: YesNoDialect,
    /// The first of them use every list, and so show most slips.
    secrets: Vec<i64>,
    baseline: Baseline,
}

pub fn of<'a>(
    rules: &'a Magic,
    work: &Work,
    program: &dyn Program,
    checks: ProbedChecks,
) -> Result<Box<dyn Probes + 'a>> {
    if !checks::FROM_GAMES.iter().any(|id| checks.has(id)) {
        return Ok(Box::new(NoProbes));
    }
    let dialect = dialect::learn(&runner(rules, program), work.sources)?.0.dialect;
    let others = (1..=MAX_SECRET).filter(|secret| !FIRST_SECRETS.contains(secret));
    let secrets = FIRST_SECRETS.into_iter().chain(others).collect();
    Ok(Box::new(SecretProbes { rules, checks, dialect, secrets, baseline: Baseline::default() }))
}

fn runner<'a>(rules: &'a Magic, program: &'a dyn Program) -> GameRunner<'a> {
    GameRunner { rules, program, screens: ScreenCache::default() }
}

impl Probes for SecretProbes<'_> {
    fn count(&self) -> usize {
        self.secrets.len()
    }

    fn grades(&self, indexes: &[usize], program: &dyn Program) -> Result<Vec<ProbeGrade>> {
        let runner = runner(self.rules, program);
        indexes.iter().map(|&index| self.grade(index, &runner)).collect()
    }

    fn compare_with(&mut self, indexes: &[usize], program: &dyn Program) -> Result<()> {
        self.baseline = Baseline::new(indexes, self.grades(indexes, program)?);
        Ok(())
    }

    fn rules_out(&self, indexes: &[usize], program: &dyn Program) -> Result<bool> {
        let runner = runner(self.rules, program);
        self.baseline.rules_out(indexes, |index| self.grade(index, &runner))
    }

    /// The lines of the handout that the program words differently.
    fn texts(&self, index: usize, program: &dyn Program) -> Result<Vec<(String, String)>> {
        let verdicts =
            checks::from_games(self.rules, &self.play(index, &runner(self.rules, program))?);
        let probed = verdicts.into_iter().filter(|verdict| self.checks.has(&verdict.id));
        let lines =
            probed.flat_map(|verdict| verdict.exhibits).filter_map(|exhibit| match exhibit {
                Exhibit::Diff { expected, actual, .. } if !expected.contains('\n') => {
                    Some((actual, expected))
                }
                _ => None,
            });
        Ok(lines.collect())
    }
}

impl SecretProbes<'_> {
    fn play(&self, index: usize, runner: &GameRunner) -> Result<MagicEvidence> {
        let game = runner.play(self.secrets[index], &self.dialect)?;
        Ok(MagicEvidence::of_games(vec![game], self.rules, self.dialect.clone(), true))
    }

    fn grade(&self, index: usize, runner: &GameRunner) -> Result<ProbeGrade> {
        let evidence = self.play(index, runner)?;
        let verdicts = checks::from_games(self.rules, &evidence);
        Ok(self.checks.grade(&verdicts, &evidence.sample().transcript))
    }
}
