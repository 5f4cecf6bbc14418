//! An opening is a series of replies that leads to the first guess. This module finds openings and
//! tries answers after them.

use std::cmp::Ordering;

use anyhow::Result;
use viva_model::dialogue::Transcript;

use super::{CandidateGroup, ProgramTester, candidates};
use crate::dialect::{HIGH, LOW, SECRET, fill, tells_secret};
use crate::english;
use crate::range::SecretRange;
use crate::reader::GuessReader;
use crate::runs::waits_at;
use crate::screen::GuessScreen;

/// The number of consecutive rounds in which a probe gives its answer.
const PROBE_ROUNDS: usize = 3;
/// The number of extra runs for each probe, if the program's numbers differ from run to run.
const EXTRA_RUNS: usize = 3;

pub struct Opening {
    pub start: Vec<String>,
    /// For each of the [`secrets`], a run that stops at the end of the opening.
    pub runs: Vec<Transcript>,
    pub probes: Vec<Probe>,
    /// Whether the same replies led to different numbers in different runs.
    pub varies_between_runs: bool,
}

/// An experiment in which one answer is given to several consecutive guesses.
pub struct Probe {
    pub answer: Vec<String>,
    pub secret: i64,
    pub group: CandidateGroup,
    /// The direction that the English text beside the answer mentions.
    pub stated_direction: Option<Ordering>,
    pub run: Transcript,
    /// For each run, the screens at which a round began.
    pub rounds: Vec<Vec<GuessScreen>>,
}

/// Returns the secrets to type if the program asks for one. Repeating "lower" is truthful for the
/// first, and repeating "higher" for the second.
pub fn secrets(start: &[String], range: SecretRange) -> Vec<i64> {
    if tells_secret(start) { vec![range.low + 2, range.high - 3] } else { vec![range.low] }
}

/// Returns everything that was printed before a turn.
pub fn text_before(run: &Transcript, turn: usize) -> String {
    run.turns.iter().take(turn).map(|turn| GuessScreen::of(turn).text + "\n").collect()
}

/// Returns the candidate answers for one turn of a run.
pub fn candidates_at(
    run: &Transcript,
    turn: usize,
    group: CandidateGroup,
    tester: &ProgramTester,
) -> Vec<String> {
    let prompt = run.turns.get(turn).map(GuessScreen::of).unwrap_or_default();
    candidates(group, &prompt.text, &text_before(run, turn), &tester.clues)
}

impl Opening {
    pub fn reach(tester: &mut ProgramTester, start: Vec<String>) -> Result<Opening> {
        Ok(Opening::reach_each(tester, vec![start])?.remove(0))
    }

    fn reach_each(tester: &mut ProgramTester, starts: Vec<Vec<String>>) -> Result<Vec<Opening>> {
        let range = tester.range;
        let scripts = |start: &Vec<String>| -> Vec<_> {
            secrets(start, range).into_iter().map(|secret| fill(start, range, secret)).collect()
        };
        let all: Vec<_> = starts.iter().flat_map(scripts).collect();
        let mut runs = tester.runs.type_each(&all)?.into_iter();
        let openings = starts.into_iter().map(|start| {
            let runs = runs.by_ref().take(scripts(&start).len()).flatten().collect();
            Opening { start, runs, probes: Vec::new(), varies_between_runs: false }
        });
        Ok(openings.filter(|opening| !opening.runs.is_empty()).collect())
    }

    pub fn screen(&self) -> GuessScreen {
        GuessScreen::of(self.runs[0].last())
    }

    pub fn waits(&self) -> bool {
        self.runs.iter().all(|run| waits_at(run, self.start.len()))
    }

    /// Whether the screen has a number that looks like the first guess of a binary search.
    pub fn shows_middle(&self, range: SecretRange) -> bool {
        self.runs.iter().all(|run| shows_middle(&GuessScreen::of(run.last()), range))
    }

    /// Returns a reader that has learned only from the first screen.
    pub fn first_reader(&self, range: SecretRange) -> GuessReader {
        let (mut reader, screen) = (GuessReader::default(), self.screen());
        if let Some(guess) = reader.read(&screen, range) {
            reader.learn(&screen, &guess);
        }
        reader
    }

    /// Returns the openings that add one reply to this one.
    pub fn extend(
        &self,
        tester: &mut ProgramTester,
        group: CandidateGroup,
    ) -> Result<Vec<Opening>> {
        let offers = candidates_at(&self.runs[0], self.start.len(), group, tester);
        let both = format!("{LOW} {HIGH}");
        let usual = match group {
            CandidateGroup::Offered => match english::asks_for(self.screen().prompt()) {
                // A prompt for "any key" may ignore an empty line, and a prompt for a yes may
                // accept one.
                Some("" | "y") => vec!["", "y"],
                wanted => vec![wanted.unwrap_or_default()],
            },
            CandidateGroup::Likely => vec!["", SECRET, LOW, HIGH, &both, "y", "yes", "Sam", "1"],
            CandidateGroup::Unlikely => Vec::new(),
        };
        let replies = usual.into_iter().map(str::to_owned).chain(offers.into_iter().take(8));
        let already_typed = |reply: &String| reply.starts_with('{') && self.start.contains(reply);
        let mut starts = Vec::new();
        for reply in replies.filter(|reply| !already_typed(reply)) {
            let start = [self.start.clone(), vec![reply]].concat();
            if !starts.contains(&start) {
                starts.push(start);
            }
        }
        Opening::reach_each(tester, starts)
    }

    /// Runs a probe for each answer that has not been tried yet.
    pub fn probe(
        &mut self,
        tester: &mut ProgramTester,
        answers: Vec<Vec<String>>,
        group: CandidateGroup,
    ) -> Result<()> {
        let (range, known) = (tester.range, self.probes.len());
        let new = answers.iter().filter(|answer| self.probes.iter().all(|p| p.answer != **answer));
        let cases: Vec<_> = new
            .flat_map(|answer| secrets(&self.start, range).into_iter().map(move |s| (answer, s)))
            .collect();
        let scripts: Vec<_> = cases
            .iter()
            .map(|(answer, secret)| self.probe_script(answer, *secret, range))
            .collect();
        for ((answer, secret), run) in cases.into_iter().zip(tester.runs.type_each(&scripts)?) {
            let Some(run) = run else { continue };
            let text = text_before(&run, self.start.len() + answer.len());
            let stated_direction = answer.last().and_then(|word| english::direction(word, &text));
            let rounds = vec![self.rounds(&run, answer)];
            self.probes.push(Probe {
                answer: answer.clone(),
                secret,
                group,
                stated_direction,
                run,
                rounds,
            });
        }
        if tester.clues.uses_random && group != CandidateGroup::Unlikely {
            self.repeat(tester, known)?;
        }
        Ok(())
    }

    /// Runs the probes from the index `from` again, because one run of a random program proves
    /// nothing.
    fn repeat(&mut self, tester: &mut ProgramTester, from: usize) -> Result<()> {
        let numbers =
            |rounds: &[GuessScreen]| rounds.iter().map(GuessScreen::values).collect::<Vec<_>>();
        let continuing: Vec<usize> =
            (from..self.probes.len()).filter(|&at| self.probes[at].rounds[0].len() > 1).collect();
        for times in [1, EXTRA_RUNS - 1] {
            let cases = continuing.repeat(times);
            let script = |&at: &usize| {
                self.probe_script(&self.probes[at].answer, self.probes[at].secret, tester.range)
            };
            let scripts: Vec<_> = cases.iter().map(script).collect();
            for (at, run) in cases.into_iter().zip(tester.runs.type_each_uncached(&scripts)?) {
                let Some(run) = run else { continue };
                let rounds = self.rounds(&run, &self.probes[at].answer);
                self.varies_between_runs |= numbers(&rounds) != numbers(&self.probes[at].rounds[0]);
                self.probes[at].rounds.push(rounds);
            }
            if !self.varies_between_runs {
                break;
            }
        }
        Ok(())
    }

    fn probe_script(&self, answer: &[String], secret: i64, range: SecretRange) -> Vec<String> {
        let mut script = fill(&self.start, range, secret);
        script.extend(answer.iter().cycle().take(answer.len() * PROBE_ROUNDS).cloned());
        script
    }

    fn rounds(&self, run: &Transcript, answer: &[String]) -> Vec<GuessScreen> {
        let turns = (0..=PROBE_ROUNDS).map(|round| self.start.len() + round * answer.len());
        turns
            .take_while(|&turn| waits_at(run, turn))
            .map(|turn| GuessScreen::of(&run.turns[turn]))
            .collect()
    }
}

pub fn shows_middle(screen: &GuessScreen, range: SecretRange) -> bool {
    screen.numbers.iter().any(|number| range.is_halved_by(number.value))
}
