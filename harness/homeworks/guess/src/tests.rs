//! Tests of how many runs learning and grading take, using programs that are simulated in memory.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use viva_model::dialogue::{End, Limit, Player, Reply, Setup, Transcript, Turn};
use viva_model::result::Status;

use super::*;

/// Returns how the program ends on an answer to a guess, or `None` if it behaves normally.
type Quirk = fn(&str, i64) -> Option<End>;

/// A correct binary search with the answers h, l and c, and one unusual behaviour.
struct Simulated {
    quirk: Quirk,
    /// How many runs are started in parallel.
    width: usize,
    runs: AtomicUsize,
    hangs: AtomicUsize,
}

impl Program for Simulated {
    fn run(&self, _: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        self.runs.fetch_add(1, Relaxed);
        let (mut low, mut high, mut run) = (0, 100, Transcript::default());
        loop {
            let guess = (low + high) / 2;
            let output = format!("{guess}? h = go higher, l = go lower, c = correct: ");
            run.turns.push(Turn { output, ..Turn::default() });
            let Reply::Line(answer) = player.prompted(&run) else { return Ok(run) };
            run.turns.last_mut().unwrap().typed = Some(answer.clone());
            if let Some(end) =
                (self.quirk)(&answer, guess).or((answer == "c").then_some(End::Exited(0)))
            {
                self.hangs.fetch_add(usize::from(end.used_up_a_resource()), Relaxed);
                run.turns.push(Turn::default());
                return Ok(Transcript { end, ..run });
            }
            match answer.as_str() {
                "h" => low = guess + 1,
                "l" => high = guess - 1,
                _ => {}
            }
        }
    }

    fn run_in_parallel(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        for from in (0..count).step_by(self.width) {
            let going: Vec<bool> = (from..count.min(from + self.width)).rev().map(work).collect();
            if going.contains(&false) {
                return;
            }
        }
    }
}

/// Returns the verdicts, the number of runs, and the number of runs that hung.
fn grade(quirk: Quirk, width: usize) -> (Vec<Verdict>, usize, usize) {
    let program = Simulated { quirk, width, runs: 0.into(), hangs: 0.into() };
    let clues = Clues::in_source("answer == 'h' or answer == 'l' or answer == 'c'");
    (verdicts_of(&program, clues), program.runs.load(Relaxed), program.hangs.load(Relaxed))
}

pub fn verdicts_of(program: &dyn Program, clues: Clues) -> Vec<Verdict> {
    let mut tester = ProgramTester {
        runs: BatchRunner::new(program),
        range: SecretRange { low: 0, high: 100 },
        clues,
    };
    let settings =
        CheckSettings { max_guesses: 8, student: None, trusted: false, unflushed: false };
    match tester.learn().unwrap() {
        Ok(interpretations) => {
            checks::decide(&evidence::gather(&mut tester, interpretations).unwrap(), &settings)
        }
        Err(failure) => checks::without_dialect(&failure, &settings),
    }
}

fn hangs_if(when: bool) -> Option<End> {
    when.then_some(End::Limit(Limit::Cpu))
}

#[test]
fn learning_a_plain_dialect_adds_few_runs() {
    let (verdicts, runs, _) = grade(|_, _| None, 1);
    assert!(verdicts.iter().all(|verdict| verdict.status == Status::Passed));
    assert!(runs <= 101 + 6, "{runs}");
}

#[test]
fn a_program_that_hangs_after_any_answer_is_run_to_its_limit_three_times() {
    let (verdicts, _, hangs) = grade(|_, _| hangs_if(true), 1);
    assert_eq!(
        (verdicts[0].status, verdicts[0].cause.as_deref(), hangs),
        (Status::Failed, Some("timeout"), 3)
    );
}

#[test]
fn a_program_that_hangs_on_nonsense_loses_nothing() {
    let (verdicts, _, hangs) = grade(|answer, _| hangs_if(!["h", "l", "c"].contains(&answer)), 1);
    assert!(verdicts.iter().all(|verdict| verdict.status == Status::Passed));
    assert!(hangs <= 3, "{hangs}");
}

#[test]
fn a_program_that_hangs_after_the_win_fails_only_stops() {
    let (verdicts, _, hangs) = grade(|answer, _| hangs_if(answer == "c"), 1);
    let statuses: Vec<_> = verdicts.iter().map(|verdict| verdict.status).collect();
    assert_eq!(statuses, [Status::Passed, Status::Passed, Status::Passed, Status::Failed]);
    assert!(hangs <= 4, "{hangs}");
}

#[test]
fn no_untried_secret_is_called_missed_however_the_runs_overlap() {
    let quirk: Quirk = |answer, guess| hangs_if(answer == "h" && guess == 5);
    assert_eq!(grade(quirk, 1).0, grade(quirk, 16).0);
    let quirk: Quirk = |answer, guess| hangs_if(answer == "l" && guess == 37);
    let (verdicts, ..) = grade(quirk, 1);
    assert_eq!(verdicts, grade(quirk, 16).0);
    assert_eq!(verdicts[0].failed_secrets, Vec::from_iter(25..=36));
}
