//! Decides the order of the experiments. The most promising one runs first, until two answers are
//! found that move the guess.

use anyhow::Result;
use viva_model::dialogue::Transcript;

use super::directions::{self, Directions};
use super::opening::{Opening, candidates_at, shows_middle};
use super::{CandidateGroup, LearningFailure, ProgramTester, right};
use crate::dialect::{LOW, fill, tells_secret};
use crate::english;
use crate::interpretation::Interpretation;
use crate::runs::waits_at;
use crate::screen::GuessScreen;

/// The maximum number of prompts before the first guess.
const MAX_OPENING_PROMPTS: usize = 6;
/// The maximum number of prompts about one guess.
const MAX_ANSWER_PROMPTS: usize = 3;

pub struct DialectSearch {
    /// The openings found so far. The first is the empty opening.
    pub openings: Vec<Opening>,
    tasks: Vec<Task>,
    /// Why an almost complete dialect had to be rejected.
    pub rejection: Option<LearningFailure>,
}

struct Task {
    /// The task with the lowest cost runs first.
    cost: usize,
    opening: usize,
    group: CandidateGroup,
    step: Step,
}

#[derive(Clone)]
enum Step {
    /// Treats the prompt as part of the opening, and tries to get past it.
    ExtendOpening,
    /// Treats the prompt as a question about a guess. It types the given lines, which led to the
    /// given run, and then a candidate.
    Answer(Vec<String>, Box<Transcript>),
}

impl DialectSearch {
    pub fn new(tester: &mut ProgramTester) -> Result<DialectSearch> {
        let mut search = DialectSearch { openings: Vec::new(), tasks: Vec::new(), rejection: None };
        let bare = Opening::reach(tester, Vec::new())?;
        search.add(bare, 0, tester);
        Ok(search)
    }

    pub fn run(
        &mut self,
        tester: &mut ProgramTester,
        budget: usize,
    ) -> Result<Option<Vec<Interpretation>>> {
        let last = tester.runs.all().len() + budget;
        while tester.runs.all().len() < last && !tester.has_hung_too_often() {
            let next = (0..self.tasks.len()).min_by_key(|&at| self.tasks[at].cost);
            let Some(task) = next.map(|at| self.tasks.remove(at)) else { break };
            match &task.step {
                Step::ExtendOpening => self.extend_opening(&task, tester)?,
                Step::Answer(prefix, run) => {
                    if let Some(directions) = self.answer(&task, prefix, run, tester)?
                        && let Some(interpretations) =
                            self.conclude(task.opening, directions, tester)?
                    {
                        return Ok(Some(interpretations));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Accepts weaker evidence when no two answers move the guess steadily, because the program's
    /// search may itself be faulty.
    pub fn accept_weaker_evidence(
        &mut self,
        tester: &mut ProgramTester,
    ) -> Result<Option<Vec<Interpretation>>> {
        for at in 0..self.openings.len() {
            let opening = &self.openings[at];
            let offered = || directions::as_offered(opening, tester);
            let directions = directions::pair(opening, tester.range)
                .filter(|directions| {
                    keeps_its_question(opening, directions) && !tester.clues.uses_random
                })
                .or_else(offered)
                .or_else(|| {
                    directions::pair(opening, tester.range).filter(|_| tester.clues.uses_random)
                })
                .or_else(|| directions::without_direction(opening, tester));
            if let Some(directions) = directions.filter(|_| self.rejection.is_none())
                && let Some(interpretations) = self.conclude(at, directions, tester)?
            {
                return Ok(Some(interpretations));
            }
        }
        Ok(None)
    }

    fn add(&mut self, opening: Opening, cost: usize, tester: &ProgramTester) {
        let (range, screen) = (tester.range, opening.screen());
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
        if opening.waits() && opening.start.len() < MAX_OPENING_PROMPTS {
            self.plan(cost + passing, at, &Step::ExtendOpening);
        }
        if opening.waits() && !screen.numbers.is_empty() {
            self.plan(
                cost + answering,
                at,
                &Step::Answer(Vec::new(), opening.runs[0].clone().into()),
            );
        }
        self.openings.push(opening);
    }

    fn plan(&mut self, cost: usize, opening: usize, step: &Step) {
        let later = if matches!(step, Step::ExtendOpening) { [0, 1, 12] } else { [0, 2, 8] };
        for (group, later) in CandidateGroup::ALL.into_iter().zip(later) {
            self.tasks.push(Task { cost: cost + later, opening, group, step: step.clone() });
        }
    }

    fn extend_opening(&mut self, task: &Task, tester: &mut ProgramTester) -> Result<()> {
        let range = tester.range;
        let parent = &self.openings[task.opening];
        let (asked, at_a_guess) = (parent.screen().question(), parent.shows_middle(range));
        for child in parent.extend(tester, task.group)? {
            let (question, middle) = (child.screen().question(), child.shows_middle(range));
            let told_a_number = child.start.last().is_some_and(|line| line.starts_with('{'));
            let typed_the_low_end = child.start.last().is_some_and(|line| line == LOW);
            let made_no_progress = (question == asked || question.is_empty()) && !told_a_number;
            // A typed number may have an effect only later, so such openings count as different
            // until a guess appears.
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
                () if task.group == CandidateGroup::Offered && typed_the_low_end => task.cost,
                () if made_no_progress => task.cost + 3,
                () => task.cost + usize::from(!middle),
            };
            self.add(child, cost, tester);
        }
        Ok(())
    }

    /// Probes a group of candidates, and plans tasks for any second questions that they lead to.
    fn answer(
        &mut self,
        task: &Task,
        prefix: &[String],
        run: &Transcript,
        tester: &mut ProgramTester,
    ) -> Result<Option<Directions>> {
        let opening = &mut self.openings[task.opening];
        let turn = opening.start.len() + prefix.len();
        let mut words = candidates_at(run, turn, task.group, tester);
        if !prefix.is_empty()
            && english::asks_for(GuessScreen::of(&run.turns[turn]).prompt()) == Some("")
        {
            words.insert(0, String::new());
        }
        let known = opening.probes.len();
        let answers = words.into_iter().map(|word| [prefix, &[word]].concat()).collect();
        opening.probe(tester, answers, task.group)?;
        if let Some(directions) =
            directions::pair(opening, tester.range).filter(|directions| directions.steady)
        {
            // The first line may have been only an invalid answer that the program ignored, so try
            // without it.
            let tails = [directions.lower, directions.higher].map(|answer| answer[1..].to_vec());
            let tails = tails.into_iter().filter(|tail| !tail.is_empty()).collect();
            opening.probe(tester, tails, CandidateGroup::Likely)?;
            return Ok(directions::pair(opening, tester.range));
        }
        let counts = directions::without_direction(opening, tester);
        if let Some(directions) = counts.filter(|directions| {
            directions::says_no(&directions.lower) && !tester.clues.uses_random
        }) {
            return Ok(Some(directions));
        }
        if prefix.len() + 1 < MAX_ANSWER_PROMPTS {
            self.plan_second_questions(task, known, turn);
        }
        Ok(None)
    }

    fn plan_second_questions(&mut self, task: &Task, from: usize, turn: usize) {
        let mut probes: Vec<_> = self.openings[task.opening].probes[from..].iter().collect();
        probes.sort_by_key(|probe| !directions::says_no(&probe.answer));
        let mut seen = Vec::new();
        let mut steps = Vec::new();
        for probe in probes.into_iter().filter(|probe| waits_at(&probe.run, turn + 1)) {
            let [before, after] =
                [turn, turn + 1].map(|at| GuessScreen::of(&probe.run.turns[at]).question());
            if before != after {
                let already_seen = seen.contains(&after) && probe.stated_direction.is_none();
                let doubtful = already_seen || english::offers_another_round(&after);
                steps.push((
                    if doubtful { 4 } else { 1 },
                    Step::Answer(probe.answer.clone(), probe.run.clone().into()),
                ));
                seen.push(after);
            }
        }
        for (cost, step) in steps {
            self.plan(task.cost + cost, task.opening, &step);
        }
    }

    /// Completes a dialect, unless it would be unfair to grade the program with it.
    fn conclude(
        &mut self,
        at: usize,
        directions: Directions,
        tester: &mut ProgramTester,
    ) -> Result<Option<Vec<Interpretation>>> {
        let opening = &self.openings[at];
        let shown = || opening.probes[0].run.clone();
        let rejection = if answered_a_guess(opening, &directions, tester) {
            None
        } else if tells_secret(&opening.start)
            && directions::follows_secret(opening, &directions, tester.range)
        {
            Some(LearningFailure::FollowsSecret(shown()))
        } else if let Some(run) = shows_guesses_late(opening, &directions, tester)? {
            self.tasks.clear();
            self.rejection = None;
            Some(LearningFailure::Unflushed(run))
        } else {
            match right::interpretations(opening, &directions, tester)? {
                interpretations if interpretations.is_empty() => {
                    self.tasks.retain(|task| {
                        task.opening != at && matches!(task.step, Step::ExtendOpening)
                    });
                    Some(LearningFailure::NoRight {
                        directions: [directions.lower, directions.higher],
                        run: shown(),
                    })
                }
                interpretations => return Ok(Some(interpretations)),
            }
        };
        self.rejection = self.rejection.take().or(rejection);
        self.tasks.retain(|task| task.opening != at);
        Ok(None)
    }
}

/// Whether all the later rounds of both answers began with the same question.
fn keeps_its_question(opening: &Opening, directions: &Directions) -> bool {
    let theirs = opening
        .probes
        .iter()
        .filter(|p| p.answer == directions.lower || p.answer == directions.higher);
    let mut later =
        theirs.flat_map(|probe| probe.rounds[0].iter().skip(1).map(GuessScreen::question));
    let second = later.next();
    // Unambiguous comparisons are answered according to their wording, so they may differ.
    later.all(|question| {
        Some(&question) == second.as_ref()
            || directions.lower.len() == 1 && english::yes_when(&question).is_some()
    })
}

/// Whether a reply in the opening was really the answer to a guess. It would then be untrue for
/// many secrets.
fn answered_a_guess(opening: &Opening, directions: &Directions, tester: &ProgramTester) -> bool {
    let before = opening.runs[0].turns.iter().take(opening.start.len()).map(GuessScreen::of);
    before.into_iter().any(|screen| {
        screen.question() == opening.screen().question()
            && screen.numbers.iter().any(|n| directions.reader.knows(n))
            || shows_middle(&screen, tester.range)
                && !opening.shows_middle(tester.range)
                && !tester.clues.uses_random
    })
}

/// Detects a program that does not flush, and so shows each guess only after its answer. Such a
/// program seems to need an opening and two lines for each guess. The sign is that a direction
/// typed instead of the opening's last line moves the guess.
fn shows_guesses_late(
    opening: &Opening,
    directions: &Directions,
    tester: &mut ProgramTester,
) -> Result<Option<Transcript>> {
    let Some((_, earlier)) = opening
        .start
        .split_last()
        .filter(|_| directions.lower.len() > 1 && !opening.varies_between_runs)
    else {
        return Ok(None);
    };
    let start = fill(earlier, tester.range, tester.range.middle());
    let down = tester.runs.type_one([start.clone(), directions.lower.clone()].concat())?;
    let up = tester.runs.type_one([start, directions.higher.clone()].concat())?;
    let guess = |run: &Transcript| {
        Some(directions.reader.read(&GuessScreen::of(run.last()), tester.range)?.value)
    };
    let late = guess(&down).zip(guess(&up)).is_some_and(|(down, up)| down < up);
    Ok(late.then_some(down))
}
