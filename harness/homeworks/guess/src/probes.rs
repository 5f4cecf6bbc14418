//! Offers each secret as a probe to the search for a repair.

use std::cell::Cell;

use anyhow::Result;
use viva_assignment::checker::Work;
use viva_assignment::checker::game_probes::{Baseline, NoProbes, ProbedChecks, is_broken};
use viva_assignment::checker::probes::{ProbeGrade, Probes};
use viva_model::dialogue::{Player, Program, Reply, Setup, Transcript};

use crate::Guess;
use crate::checks::{self, FINDS, HALVES, NOT_RANDOM, STOPS};
use crate::clues::Clues;
use crate::evidence::{self, GuessEvidence};
use crate::game::GuessGame;
use crate::interpretation::Interpretation;
use crate::learn::LearningFailure;
use crate::player::HonestPlayer;
use crate::runs::BatchRunner;

/// A game is cut off after this many times the allowed guesses. It has failed by then.
const CUT_OFF_FACTOR: usize = 3;
/// One search learns dialects for at most this many dialogues. After that, no version gets further.
const MAX_LEARNING_DIALOGUES: usize = 1500;

struct SecretProbes<'a> {
    rules: &'a Guess,
    work: Work<'a>,
    clues: Clues,
    checks: ProbedChecks,
    /// The ends of the range come first, because most slips show there.
    secrets: Vec<i64>,
    /// `None` if the fault hides the program's dialect. It is then learned for each version.
    interpretation: Option<Interpretation>,
    learning_dialogues: Cell<usize>,
    baseline: Baseline,
    /// Without an interpretation: runs that show the fault of the program that versions are compared
    /// with. A version that repeats them all is not worth learning.
    faulty_runs: Vec<Transcript>,
}

pub fn of<'a>(
    rules: &'a Guess,
    work: &Work<'a>,
    program: &dyn Program,
    checks: ProbedChecks,
) -> Result<Box<dyn Probes + 'a>> {
    if !checks::ALL.iter().any(|id| checks.has(id)) {
        return Ok(Box::new(NoProbes));
    }
    let range = rules.range();
    let others = range.secrets().filter(|secret| !range.edges().contains(secret));
    let mut probes = SecretProbes {
        rules,
        work: *work,
        // Waiting for the clock's next second is too slow here. The final grading does that.
        clues: Clues { uses_clock: false, ..Clues::of(work) },
        checks,
        secrets: range.edges().into_iter().chain(others).collect(),
        interpretation: None,
        learning_dialogues: Cell::new(0),
        baseline: Baseline::default(),
        faulty_runs: Vec::new(),
    };
    match probes.learn(program)? {
        // No few edits turn one game into the other.
        Err(LearningFailure::WrongGame { .. }) => return Ok(Box::new(NoProbes)),
        // A program that treats both directions alike will need other answers once it is repaired.
        learned => {
            probes.interpretation = learned.ok().filter(|it| it.dialect.lower != it.dialect.higher)
        }
    }
    Ok(Box::new(probes))
}

impl Probes for SecretProbes<'_> {
    fn count(&self) -> usize {
        self.secrets.len()
    }

    fn grades(&self, indexes: &[usize], program: &dyn Program) -> Result<Vec<ProbeGrade>> {
        let learned = match &self.interpretation {
            None if self.may_learn() => self.learn(program)?.ok(),
            known => known.clone(),
        };
        let grade = |&index: &usize| match &learned {
            Some(interpretation) => self.grade(self.secrets[index], interpretation, program),
            None => Ok(ProbeGrade::BROKEN),
        };
        indexes.iter().map(grade).collect()
    }

    fn compare_with(&mut self, indexes: &[usize], program: &dyn Program) -> Result<()> {
        if self.interpretation.is_some() || !self.may_learn() {
            self.baseline = Baseline::new(indexes, self.grades(indexes, program)?);
            return Ok(());
        }
        self.faulty_runs = match self.learn(program)? {
            Err(LearningFailure::CrashOrLimit(run) | LearningFailure::EndsEarly(run)) => vec![run],
            Err(_) => Vec::new(),
            Ok(interpretation) => {
                let play =
                    |&index: &usize| self.play(self.secrets[index], &interpretation, program);
                let games = indexes.iter().take(2).map(play);
                games.map(|game| Ok(game?.transcript)).collect::<Result<_>>()?
            }
        };
        Ok(())
    }

    fn rules_out(&self, indexes: &[usize], program: &dyn Program) -> Result<bool> {
        if let Some(known) = &self.interpretation {
            let grade = |index: usize| self.grade(self.secrets[index], known, program);
            return self.baseline.rules_out(indexes, grade);
        }
        if !self.may_learn() {
            return Ok(true);
        }
        let mut runs = BatchRunner::new(program);
        for before in &self.faulty_runs {
            let now = runs.type_one(before.typed().map(str::to_owned).collect())?;
            if is_broken(&now) {
                return Ok(now.turns.len() <= before.turns.len());
            }
            let outputs = |run: &Transcript| Vec::from_iter(run.turns.iter().map(|it| it.text()));
            let ends_at_once = now.turns.len() == 1 && now.end == before.end;
            if !ends_at_once && (now.end != before.end || outputs(&now) != outputs(before)) {
                return Ok(false);
            }
        }
        Ok(!self.faulty_runs.is_empty())
    }
}

impl SecretProbes<'_> {
    fn may_learn(&self) -> bool {
        self.learning_dialogues.get() < MAX_LEARNING_DIALOGUES
    }

    fn learn(&self, program: &dyn Program) -> Result<Result<Interpretation, LearningFailure>> {
        let mut tester = self.rules.tester(program, self.clues.clone());
        let best = match self.rules.adopt_or_learn(&mut tester, &self.work, &mut Vec::new())? {
            Ok(mut only) if only.len() == 1 => Ok(only.remove(0)),
            Ok(several) => Ok(evidence::gather(&mut tester, several)?.interpretation),
            Err(failure) => Err(failure),
        };
        self.learning_dialogues.update(|count| count + tester.runs.all().len());
        // A probe must play to the end, to see whether a version still hangs there.
        Ok(best.map(|best| Interpretation { hangs_when_right: false, ..best }))
    }

    fn play(
        &self,
        secret: i64,
        interpretation: &Interpretation,
        program: &dyn Program,
    ) -> Result<GuessGame> {
        let mut player = HonestPlayer::new(interpretation, secret);
        let too_many = CUT_OFF_FACTOR.saturating_mul(self.rules.max_guesses());
        let transcript = program.run(&Setup::default(), &mut |so_far: &Transcript| {
            let is_lost = self.checks.has(HALVES) && player.guesses_so_far() > too_many;
            if is_lost { Reply::Stop } else { player.prompted(so_far) }
        })?;
        Ok(player.finish(transcript))
    }

    fn grade(
        &self,
        secret: i64,
        interpretation: &Interpretation,
        program: &dyn Program,
    ) -> Result<ProbeGrade> {
        let game = self.play(secret, interpretation, program)?;
        let evidence = GuessEvidence::of_games(vec![game], interpretation.clone());
        let game = &evidence.games[0];
        if !game.found() {
            return Ok(match is_broken(&game.transcript) {
                _ if !self.checks.has(FINDS) => ProbeGrade::PASSED,
                true => ProbeGrade::BROKEN,
                false => ProbeGrade::WRONG,
            });
        }
        let is_random = self.checks.has(NOT_RANDOM) && self.clues.uses_random && {
            let again = self.play(secret, interpretation, program)?;
            game.values().zip(again.values()).any(|(one, other)| one != other)
        };
        let faults = [
            is_random,
            self.checks.has(HALVES) && game.cost() > self.rules.max_guesses(),
            self.checks.has(STOPS) && !checks::stops_after_each_win(&evidence),
        ];
        Ok(match faults.into_iter().filter(|fault| *fault).count() {
            0 => ProbeGrade::PASSED,
            count => ProbeGrade::partly_right(1.0 - count as f64 / 4.0),
        })
    }
}
