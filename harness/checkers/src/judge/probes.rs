//! Offers each of the judge's games as a probe to the search for a repair.
//!
//! Starting the judge takes far longer than running an edited version. So a version first gets the
//! replies of earlier games, and the judge starts only if the version says something new.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use anyhow::Result;
use viva_assignment::checker::game_probes::{Baseline, NoProbes, ProbedChecks, is_broken};
use viva_assignment::checker::probes::{ProbeGrade, Probes};
use viva_model::dialogue::{Batch, Program, Reply, Setup, Transcript, Turn};
use viva_model::progress::Cancelled;

use super::{Judge, protocol};

/// How often one search may start the judge, besides a few times for each of its games. After that,
/// a game that is new counts as wrong.
const MAX_JUDGE_RUNS: usize = 250;
const JUDGE_RUNS_PER_GAME: usize = 4;

struct JudgeProbes<'a> {
    judge: &'a Judge,
    /// The judge in a warm runtime. It needs no confirming, because the final grading runs it cold.
    warm_judge: Option<Box<dyn Batch + 'a>>,
    checks: ProbedChecks,
    /// The games that the judge has seen, by their index.
    judged: RefCell<HashMap<usize, Vec<(Transcript, ProbeGrade)>>>,
    judge_runs_left: Cell<usize>,
    baseline: Baseline,
}

/// If one of its checks is hidden, a kit lacks the whole judge, and so students get no hint from it.
pub fn of(judge: &Judge, checks: ProbedChecks) -> Box<dyn Probes + '_> {
    if !judge.checks.iter().all(|id| checks.has(id)) {
        return Box::new(NoProbes);
    }
    Box::new(JudgeProbes {
        judge,
        warm_judge: judge.built().start_batch(),
        checks,
        judged: RefCell::default(),
        judge_runs_left: Cell::new(MAX_JUDGE_RUNS + JUDGE_RUNS_PER_GAME * judge.games),
        baseline: Baseline::default(),
    })
}

impl Probes for JudgeProbes<'_> {
    fn count(&self) -> usize {
        self.judge.games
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

impl JudgeProbes<'_> {
    fn grade(&self, index: usize, program: &dyn Program) -> Result<ProbeGrade> {
        let mut judged = self.judged.borrow_mut();
        let judged = judged.entry(index).or_default();
        if let Some(grade) = recall(judged, program)? {
            return Ok(grade);
        }
        let Some(runs_left) = self.judge_runs_left.get().checked_sub(1) else {
            return Ok(ProbeGrade::WRONG);
        };
        self.judge_runs_left.set(runs_left);
        let judge = self.warm_judge.as_deref().map_or(self.judge.built(), |warm| warm);
        let game = match protocol::play(judge, program, index + 1, &self.judge.checks) {
            Ok(game) => game,
            Err(error) if error.is::<Cancelled>() => return Err(error),
            // The teacher never tried the judge on what a randomly edited program may print.
            Err(_) => return Ok(ProbeGrade::BROKEN),
        };
        let verdicts = self.judge.verdicts_of_game(&game).into_iter().map(|(_, verdict)| verdict);
        let grade = self.checks.grade(&verdicts.collect::<Vec<_>>(), &game.transcript);
        judged.push((game.transcript, grade));
        Ok(grade)
    }
}

/// The grade, if the program repeats one of these games or breaks during one.
fn recall(
    judged: &[(Transcript, ProbeGrade)],
    program: &dyn Program,
) -> Result<Option<ProbeGrade>> {
    if judged.is_empty() {
        return Ok(None);
    }
    let begins_like = |known: &Transcript, run: &Transcript| {
        let same_output = |(one, other): (&Turn, &Turn)| one.output == other.output;
        known.turns.len() >= run.turns.len() && known.turns.iter().zip(&run.turns).all(same_output)
    };
    let run = program.run(&Setup::default(), &mut |so_far: &Transcript| {
        let mut alike = judged.iter().filter(|(known, _)| begins_like(known, so_far));
        let typed = alike.find_map(|(known, _)| known.turns[so_far.turns.len() - 1].typed.clone());
        typed.map_or(Reply::Stop, Reply::Line)
    })?;
    if is_broken(&run) {
        return Ok(Some(ProbeGrade::BROKEN));
    }
    let is_repeated = |known: &Transcript| {
        known.turns.len() == run.turns.len() && known.end == run.end && begins_like(known, &run)
    };
    Ok(judged.iter().find(|(known, _)| is_repeated(known)).map(|(_, grade)| *grade))
}
