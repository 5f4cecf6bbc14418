//! Offers the graded games as probes to the search for a repair.

use anyhow::Result;
use viva_assignment::checker::game_probes::{Baseline, NoProbes, ProbedChecks};
use viva_assignment::checker::probes::{ProbeGrade, Probes};
use viva_model::dialogue::Program;
use viva_model::result::Status;

use super::game::GradedGame;
use super::plans::{self, GamePlan};
use super::strength::StrengthTest;
use super::{FINISHES, LEGAL, STRENGTH, WINNER, driver, finishes, legal, winner};

enum Probe {
    /// A win, a loss and a tie without a request. The last lines can only be judged together.
    Endings(Vec<GamePlan>),
    Game(GamePlan),
    /// As many games as it takes to tell a strong client from a random one.
    Strength,
}

struct GameProbes {
    seed: u64,
    threaded: bool,
    checks: ProbedChecks,
    probes: Vec<Probe>,
    baseline: Baseline,
}

pub fn of(seed: u64, threaded: bool, checks: ProbedChecks) -> Box<dyn Probes> {
    if ![LEGAL, FINISHES, WINNER, STRENGTH].iter().any(|id| checks.has(id)) {
        return Box::new(NoProbes);
    }
    let mut probes = vec![Probe::Endings(plans::without_a_turn())];
    // The stacked games are the short ones, and come last in the plan.
    probes.extend(plans::with_turns(seed).into_iter().rev().map(Probe::Game));
    probes.extend(checks.has(STRENGTH).then_some(Probe::Strength));
    Box::new(GameProbes { seed, threaded, checks, probes, baseline: Baseline::default() })
}

impl Probes for GameProbes {
    fn count(&self) -> usize {
        self.probes.len()
    }

    fn grades(&self, indexes: &[usize], program: &dyn Program) -> Result<Vec<ProbeGrade>> {
        indexes.iter().map(|&index| self.grade(index, program)).collect()
    }

    fn compare_with(&mut self, indexes: &[usize], program: &dyn Program) -> Result<()> {
        self.baseline = Baseline::new(indexes, self.grades(indexes, program)?);
        Ok(())
    }

    fn rules_out(&self, indexes: &[usize], program: &dyn Program) -> Result<bool> {
        self.baseline.rules_out(indexes, |index| self.grade(index, program))
    }
}

impl GameProbes {
    fn grade(&self, index: usize, program: &dyn Program) -> Result<ProbeGrade> {
        let plans = match &self.probes[index] {
            Probe::Endings(plans) => &plans[..],
            Probe::Game(plan) => std::slice::from_ref(plan),
            Probe::Strength => return self.grade_strength(program),
        };
        let games = plans.iter().map(|plan| driver::play(program, plan, self.threaded));
        let games: Vec<GradedGame> = games.collect::<Result<_>>()?;
        let legal = legal::check(&games);
        let finishes = finishes::check(&games, &legal);
        let winner = (games.len() > 1).then(|| winner::check(&games)).flatten();
        // `legal` is blocked in a game with too few requests to judge, which is no fault.
        let verdicts = [legal, finishes].into_iter().chain(winner);
        let verdicts: Vec<_> = verdicts.filter(|it| it.status != Status::Blocked).collect();
        Ok(self.checks.grade(&verdicts, &games[0].transcript))
    }

    fn grade_strength(&self, program: &dyn Program) -> Result<ProbeGrade> {
        let mut test = StrengthTest::default();
        while let Some(batch) = test.next_batch() {
            for number in batch {
                let plan = plans::for_strength(self.seed, number);
                let game = driver::play(program, &plan, self.threaded)?;
                match game.outcome().filter(|_| game.illegal_request.is_none()) {
                    Some(outcome) => test.count(outcome),
                    None => return Ok(ProbeGrade::WRONG),
                }
            }
        }
        let is_strong = test.verdict().is_some_and(|verdict| verdict.status == Status::Passed);
        Ok(if is_strong { ProbeGrade::PASSED } else { ProbeGrade::partly_right(0.5) })
    }
}
