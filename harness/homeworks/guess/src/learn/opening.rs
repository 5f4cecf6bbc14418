//! A way through the prompts before the game, and the experiments made at its end.

use std::cmp::Ordering;

use anyhow::Result;
use viva_model::dialogue::Transcript;

use super::{Lab, Wave, candidates};
use crate::dialect::{HIGH, LOW, SECRET, fill, tells_secret};
use crate::english;
use crate::range::Range;
use crate::reader::Reader;
use crate::runs::waits_at;
use crate::screen::Screen;

/// How many rounds in a row a probe gives its answer.
const STREAK: usize = 3;
/// How many more runs a probe gets if the program's numbers differ from run to run.
const REPEATS: usize = 3;

pub struct Opening {
    pub start: Vec<String>,
    /// A run that stops where the opening ends, for each of [`secrets`].
    pub runs: Vec<Transcript>,
    pub probes: Vec<Probe>,
    /// The same replies were seen to bring other numbers.
    pub erratic: bool,
}

/// One answer, given to several guesses in a row.
pub struct Probe {
    pub answer: Vec<String>,
    pub secret: i64,
    pub wave: Wave,
    /// The way that the English beside the answer points.
    pub points: Option<Ordering>,
    pub run: Transcript,
    /// For each run, the screens at which a round began.
    pub rounds: Vec<Vec<Screen>>,
}

/// The secrets to tell a program that asks for one: a streak down is true of the first, and
/// a streak up of the second.
fn secrets(start: &[String], range: Range) -> Vec<i64> {
    if tells_secret(start) { vec![range.low + 2, range.high - 3] } else { vec![range.low] }
}

/// All that was printed before a turn.
pub fn text_before(run: &Transcript, turn: usize) -> String {
    run.turns.iter().take(turn).map(|turn| Screen::of(turn).text + "\n").collect()
}

/// The candidates at the turn in which a run stands.
pub fn candidates_at(run: &Transcript, turn: usize, wave: Wave, lab: &Lab) -> Vec<String> {
    let prompt = run.turns.get(turn).map(Screen::of).unwrap_or_default();
    candidates(wave, &prompt.text, &text_before(run, turn), &lab.clues)
}

impl Opening {
    pub fn reach(lab: &mut Lab, start: Vec<String>) -> Result<Opening> {
        Ok(Opening::reach_each(lab, vec![start])?.remove(0))
    }

    fn reach_each(lab: &mut Lab, starts: Vec<Vec<String>>) -> Result<Vec<Opening>> {
        let range = lab.range;
        let scripts = |start: &Vec<String>| -> Vec<_> {
            secrets(start, range).into_iter().map(|secret| fill(start, range, secret)).collect()
        };
        let all: Vec<_> = starts.iter().flat_map(scripts).collect();
        let mut runs = lab.runs.type_each(&all)?.into_iter();
        let openings = starts.into_iter().map(|start| {
            let runs = runs.by_ref().take(scripts(&start).len()).flatten().collect();
            Opening { start, runs, probes: Vec::new(), erratic: false }
        });
        Ok(openings.filter(|opening| !opening.runs.is_empty()).collect())
    }

    pub fn screen(&self) -> Screen {
        Screen::of(self.runs[0].last())
    }

    pub fn waits(&self) -> bool {
        self.runs.iter().all(|run| waits_at(run, self.start.len()))
    }

    /// Whether the screen has a number that looks like the first guess of a binary search.
    pub fn shows_middle(&self, range: Range) -> bool {
        self.runs.iter().all(|run| shows_middle(&Screen::of(run.last()), range))
    }

    /// A reader that knows only the first screen.
    pub fn first_reader(&self, range: Range) -> Reader {
        let (mut reader, screen) = (Reader::default(), self.screen());
        if let Some(guess) = reader.read(&screen, range) {
            reader.learn(&screen, &guess);
        }
        reader
    }

    /// The openings that are one reply longer.
    pub fn extend(&self, lab: &mut Lab, wave: Wave) -> Result<Vec<Opening>> {
        let offers = candidates_at(&self.runs[0], self.start.len(), wave, lab);
        let both = format!("{LOW} {HIGH}");
        let usual = match wave {
            Wave::Offered => match english::asks_for(self.screen().prompt()) {
                // A prompt for "any key" may skip blanks, and one for a yes may take Enter.
                Some("" | "y") => vec!["", "y"],
                wanted => vec![wanted.unwrap_or_default()],
            },
            Wave::Likely => vec!["", SECRET, LOW, HIGH, &both, "y", "yes", "Sam", "1"],
            Wave::Remote => Vec::new(),
        };
        let replies = usual.into_iter().map(str::to_owned).chain(offers.into_iter().take(8));
        let told = |reply: &String| reply.starts_with('{') && self.start.contains(reply);
        let mut starts = Vec::new();
        for reply in replies.filter(|reply| !told(reply)) {
            let start = [self.start.clone(), vec![reply]].concat();
            if !starts.contains(&start) {
                starts.push(start);
            }
        }
        Opening::reach_each(lab, starts)
    }

    /// Gives each answer a streak, unless it has had one.
    pub fn probe(&mut self, lab: &mut Lab, answers: Vec<Vec<String>>, wave: Wave) -> Result<()> {
        let (range, known) = (lab.range, self.probes.len());
        let new = answers.iter().filter(|answer| self.probes.iter().all(|p| p.answer != **answer));
        let cases: Vec<_> = new
            .flat_map(|answer| secrets(&self.start, range).into_iter().map(move |s| (answer, s)))
            .collect();
        let scripts: Vec<_> =
            cases.iter().map(|(answer, secret)| self.streak(answer, *secret, range)).collect();
        for ((answer, secret), run) in cases.into_iter().zip(lab.runs.type_each(&scripts)?) {
            let Some(run) = run else { continue };
            let text = text_before(&run, self.start.len() + answer.len());
            let points = answer.last().and_then(|word| english::direction(word, &text));
            let rounds = vec![self.rounds(&run, answer)];
            self.probes.push(Probe { answer: answer.clone(), secret, wave, points, run, rounds });
        }
        if lab.clues.chance && wave != Wave::Remote {
            self.repeat(lab, known)?;
        }
        Ok(())
    }

    /// One run of a random program proves nothing, so its probes from this one on get more.
    fn repeat(&mut self, lab: &mut Lab, from: usize) -> Result<()> {
        let numbers = |rounds: &[Screen]| rounds.iter().map(Screen::values).collect::<Vec<_>>();
        let going: Vec<usize> =
            (from..self.probes.len()).filter(|&at| self.probes[at].rounds[0].len() > 1).collect();
        for times in [1, REPEATS - 1] {
            let cases = going.repeat(times);
            let script = |&at: &usize| {
                self.streak(&self.probes[at].answer, self.probes[at].secret, lab.range)
            };
            let scripts: Vec<_> = cases.iter().map(script).collect();
            for (at, run) in cases.into_iter().zip(lab.runs.type_each_afresh(&scripts)?) {
                let Some(run) = run else { continue };
                let rounds = self.rounds(&run, &self.probes[at].answer);
                self.erratic |= numbers(&rounds) != numbers(&self.probes[at].rounds[0]);
                self.probes[at].rounds.push(rounds);
            }
            if !self.erratic {
                break;
            }
        }
        Ok(())
    }

    fn streak(&self, answer: &[String], secret: i64, range: Range) -> Vec<String> {
        let mut script = fill(&self.start, range, secret);
        script.extend(answer.iter().cycle().take(answer.len() * STREAK).cloned());
        script
    }

    fn rounds(&self, run: &Transcript, answer: &[String]) -> Vec<Screen> {
        let turns = (0..=STREAK).map(|round| self.start.len() + round * answer.len());
        turns
            .take_while(|&turn| waits_at(run, turn))
            .map(|turn| Screen::of(&run.turns[turn]))
            .collect()
    }
}

pub fn shows_middle(screen: &Screen, range: Range) -> bool {
    screen.numbers.iter().any(|number| range.is_halved_by(number.value))
}
