//! The order of the experiments: the most promising first, until two answers move the guess.

use anyhow::Result;
use viva_model::dialogue::Transcript;

use super::moves::{self, Moves};
use super::opening::{Opening, candidates_at, shows_middle};
use super::{Lab, Stuck, Wave, right};
use crate::dialect::{fill, tells_secret};
use crate::english;
use crate::game::Reading;
use crate::runs::waits_at;
use crate::screen::Screen;

/// The most prompts before the first guess.
const LONGEST_OPENING: usize = 6;
/// The most prompts about one guess.
const LONGEST_ANSWER: usize = 3;

pub struct Search {
    /// The first is the empty opening.
    pub openings: Vec<Opening>,
    tasks: Vec<Task>,
    /// Why a dialect that was all but learned had to be dropped.
    pub setback: Option<Stuck>,
}

struct Task {
    /// The lowest goes first.
    cost: usize,
    opening: usize,
    wave: Wave,
    step: Step,
}

#[derive(Clone)]
enum Step {
    /// Take the prompt for one more before the game, and get past it.
    Pass,
    /// Take it for a guess, and answer it: first the stem, which led to this run, then a candidate.
    Answer(Vec<String>, Transcript),
}

impl Search {
    pub fn new(lab: &mut Lab) -> Result<Search> {
        let mut search = Search { openings: Vec::new(), tasks: Vec::new(), setback: None };
        let bare = Opening::reach(lab, Vec::new())?;
        search.add(bare, 0, lab);
        Ok(search)
    }

    pub fn run(&mut self, lab: &mut Lab, budget: usize) -> Result<Option<Vec<Reading>>> {
        let last = lab.runs.all().len() + budget;
        while lab.runs.all().len() < last && !lab.is_spent() {
            let next = (0..self.tasks.len()).min_by_key(|&at| self.tasks[at].cost);
            let Some(task) = next.map(|at| self.tasks.remove(at)) else { break };
            match &task.step {
                Step::Pass => self.pass(&task, lab)?,
                Step::Answer(stem, run) => {
                    if let Some(moves) = self.answer(&task, stem, run, lab)?
                        && let Some(readings) = self.conclude(task.opening, moves, lab)?
                    {
                        return Ok(Some(readings));
                    }
                }
            }
        }
        Ok(None)
    }

    /// When no two answers move the guess steadily, the search itself may be what is broken.
    pub fn settle(&mut self, lab: &mut Lab) -> Result<Option<Vec<Reading>>> {
        for at in 0..self.openings.len() {
            let opening = &self.openings[at];
            let offered = || moves::as_offered(opening, lab);
            let moves = moves::pair(opening, lab.range)
                .filter(|moves| keeps_its_question(opening, moves) && !lab.clues.chance)
                .or_else(offered)
                .or_else(|| moves::pair(opening, lab.range).filter(|_| lab.clues.chance))
                .or_else(|| moves::without_direction(opening, lab));
            if let Some(moves) = moves.filter(|_| self.setback.is_none())
                && let Some(readings) = self.conclude(at, moves, lab)?
            {
                return Ok(Some(readings));
            }
        }
        Ok(None)
    }

    fn add(&mut self, opening: Opening, cost: usize, lab: &Lab) {
        let (range, screen) = (lab.range, opening.screen());
        let inside =
            |value: &f64| (range.low as f64 + 10.0..range.high as f64 - 1.0).contains(value);
        let pause = english::asks_for(screen.prompt()) == Some("");
        let (answering, passing) = match opening.shows_middle(range) {
            true if pause => (1, 0),
            true => (0, 4),
            false if screen.values().iter().any(inside) => (usize::from(pause), 1),
            false => (2, 0),
        };
        let at = self.openings.len();
        if opening.waits() && opening.start.len() < LONGEST_OPENING {
            self.plan(cost + passing, at, &Step::Pass);
        }
        if opening.waits() && !screen.numbers.is_empty() {
            self.plan(cost + answering, at, &Step::Answer(Vec::new(), opening.runs[0].clone()));
        }
        self.openings.push(opening);
    }

    fn plan(&mut self, cost: usize, opening: usize, step: &Step) {
        let later = if matches!(step, Step::Pass) { [0, 1, 12] } else { [0, 2, 8] };
        for (wave, later) in Wave::ALL.into_iter().zip(later) {
            self.tasks.push(Task { cost: cost + later, opening, wave, step: step.clone() });
        }
    }

    fn pass(&mut self, task: &Task, lab: &mut Lab) -> Result<()> {
        let range = lab.range;
        let parent = &self.openings[task.opening];
        let (asked, at_a_guess) = (parent.screen().question(), parent.shows_middle(range));
        for child in parent.extend(lab, task.wave)? {
            let (question, middle) = (child.screen().question(), child.shows_middle(range));
            let told_a_number = child.start.last().is_some_and(|line| line.starts_with('{'));
            let in_vain = (question == asked || question.is_empty()) && !told_a_number;
            // Numbers may show their effect only later, so each is kept until a guess is seen.
            let same = |other: &Opening| {
                other.start.len() == child.start.len()
                    && other.waits()
                    && other.screen().question() == question
                    && other.shows_middle(range) == middle
                    && (middle || !told_a_number)
            };
            let cost = match () {
                () if at_a_guess && question == asked => continue,
                () if self.openings.iter().any(same) => task.cost + 10,
                () if middle && !at_a_guess => 0,
                () if in_vain => task.cost + 3,
                () => task.cost + usize::from(!middle),
            };
            self.add(child, cost, lab);
        }
        Ok(())
    }

    /// Probes a wave of candidates, and plans for the second questions that they bring.
    fn answer(
        &mut self,
        task: &Task,
        stem: &[String],
        run: &Transcript,
        lab: &mut Lab,
    ) -> Result<Option<Moves>> {
        let opening = &mut self.openings[task.opening];
        let turn = opening.start.len() + stem.len();
        let mut words = candidates_at(run, turn, task.wave, lab);
        if !stem.is_empty() && english::asks_for(Screen::of(&run.turns[turn]).prompt()) == Some("")
        {
            words.insert(0, String::new());
        }
        let known = opening.probes.len();
        let answers = words.into_iter().map(|word| [stem, &[word]].concat()).collect();
        opening.probe(lab, answers, task.wave)?;
        if let Some(moves) = moves::pair(opening, lab.range).filter(|moves| moves.steady) {
            // The stem may have been no more than a wrong answer that the program forgave.
            let tails = [moves.lower, moves.higher].map(|answer| answer[1..].to_vec());
            let tails = tails.into_iter().filter(|tail| !tail.is_empty()).collect();
            opening.probe(lab, tails, Wave::Likely)?;
            return Ok(moves::pair(opening, lab.range));
        }
        let counts = moves::without_direction(opening, lab);
        if let Some(moves) =
            counts.filter(|moves| moves::says_no(&moves.lower) && !lab.clues.chance)
        {
            return Ok(Some(moves));
        }
        if stem.len() + 1 < LONGEST_ANSWER {
            self.plan_second_questions(task, known, turn);
        }
        Ok(None)
    }

    fn plan_second_questions(&mut self, task: &Task, from: usize, turn: usize) {
        let mut probes: Vec<_> = self.openings[task.opening].probes[from..].iter().collect();
        probes.sort_by_key(|probe| !moves::says_no(&probe.answer));
        let mut seen = Vec::new();
        let mut steps = Vec::new();
        for probe in probes.into_iter().filter(|probe| waits_at(&probe.run, turn + 1)) {
            let [before, after] =
                [turn, turn + 1].map(|at| Screen::of(&probe.run.turns[at]).question());
            if before != after {
                let stale = seen.contains(&after) && probe.points.is_none();
                let doubtful = stale || english::offers_another_round(&after);
                steps.push((
                    if doubtful { 4 } else { 1 },
                    Step::Answer(probe.answer.clone(), probe.run.clone()),
                ));
                seen.push(after);
            }
        }
        for (cost, step) in steps {
            self.plan(task.cost + cost, task.opening, &step);
        }
    }

    /// Completes a dialect, unless it would be unfair to play by it.
    fn conclude(&mut self, at: usize, moves: Moves, lab: &mut Lab) -> Result<Option<Vec<Reading>>> {
        let opening = &self.openings[at];
        let shown = || opening.probes[0].run.clone();
        let setback = if answered_a_guess(opening, &moves, lab) {
            None
        } else if tells_secret(&opening.start) && moves::follows_secret(opening, &moves, lab.range)
        {
            Some(Stuck::FollowsSecret(shown()))
        } else if let Some(run) = shows_guesses_late(opening, &moves, lab)? {
            self.tasks.clear();
            self.setback = None;
            Some(Stuck::Unflushed(run))
        } else {
            match right::readings(opening, &moves, lab)? {
                readings if readings.is_empty() => {
                    self.tasks.retain(|task| task.opening != at && matches!(task.step, Step::Pass));
                    Some(Stuck::NoRight { moves: [moves.lower, moves.higher], run: shown() })
                }
                readings => return Ok(Some(readings)),
            }
        };
        self.setback = self.setback.take().or(setback);
        self.tasks.retain(|task| task.opening != at);
        Ok(None)
    }
}

/// Whether every round of both answers began with the question of the first.
fn keeps_its_question(opening: &Opening, moves: &Moves) -> bool {
    let theirs =
        opening.probes.iter().filter(|p| p.answer == moves.lower || p.answer == moves.higher);
    let mut later = theirs.flat_map(|probe| probe.rounds[0].iter().skip(1).map(Screen::question));
    let second = later.next();
    // Plain comparisons are answered by their words, so they may change.
    later.all(|question| {
        Some(&question) == second.as_ref()
            || moves.lower.len() == 1 && english::yes_when(&question).is_some()
    })
}

/// Whether a reply of the opening was in truth an answer to a guess, and so a lie for many secrets.
fn answered_a_guess(opening: &Opening, moves: &Moves, lab: &Lab) -> bool {
    let before = opening.runs[0].turns.iter().take(opening.start.len()).map(Screen::of);
    before.into_iter().any(|screen| {
        screen.question() == opening.screen().question()
            && screen.numbers.iter().any(|n| moves.reader.knows(n))
            || shows_middle(&screen, lab.range)
                && !opening.shows_middle(lab.range)
                && !lab.clues.chance
    })
}

/// A program that does not flush shows each guess after its answer. It then seems to need an
/// opening and two lines a guess, but a direction in place of the opening's last line counts.
fn shows_guesses_late(
    opening: &Opening,
    moves: &Moves,
    lab: &mut Lab,
) -> Result<Option<Transcript>> {
    let Some((_, earlier)) =
        opening.start.split_last().filter(|_| moves.lower.len() > 1 && !opening.erratic)
    else {
        return Ok(None);
    };
    let start = fill(earlier, lab.range, lab.range.middle());
    let down = lab.runs.type_one([start.clone(), moves.lower.clone()].concat())?;
    let up = lab.runs.type_one([start, moves.higher.clone()].concat())?;
    let guess =
        |run: &Transcript| Some(moves.reader.read(&Screen::of(run.last()), lab.range)?.value);
    let late = guess(&down).zip(guess(&up)).is_some_and(|(down, up)| down < up);
    Ok(late.then_some(down))
}
