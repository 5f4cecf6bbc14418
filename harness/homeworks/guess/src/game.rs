//! One game: an honest player with a secret, and the record of what the program guessed.

use std::cmp::Ordering::{self, Equal};
use std::collections::VecDeque;

use viva_model::dialogue::{Player, Reply, Transcript};

use super::dialect::{Dialect, fill};
use super::english;
use super::range::{Range, side};
use super::reader::Reader;
use super::screen::{Number, Screen, Spot};

/// A guess that comes this often will never be left behind.
const REPEATS: usize = 5;
/// The same for a program that uses chance, which may hit on one number many times.
const REPEATS_BY_CHANCE: usize = 30;
/// With this few secrets left, a program that compares may turn to naming them.
const ENDGAME: usize = 3;

/// One way to understand a program: all that the player needs.
#[derive(Clone, Debug)]
pub struct Reading {
    pub dialect: Dialect,
    pub reader: Reader,
    pub range: Range,
    /// The program may use chance.
    pub chance: bool,
    /// Comparisons are answered yes or no as their English words demand.
    pub by_wording: bool,
    /// For a program that compares: the answer to a last question "is it 37?" when it is not.
    pub denial: Option<Vec<String>>,
    /// Saying "right" makes the program hang, so it is not said in every game.
    pub hangs_when_right: bool,
}

impl Reading {
    pub fn new(dialect: Dialect, reader: Reader, range: Range, chance: bool) -> Reading {
        Reading {
            dialect,
            reader,
            range,
            chance,
            by_wording: false,
            denial: None,
            hangs_when_right: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Guessed {
    pub value: f64,
    pub turn: usize,
    pub spot: Spot,
    /// The secrets that were possible before it.
    pub open: Range,
    /// It stood where guesses are known to stand.
    pub familiar: bool,
    /// The side that the answer gave.
    pub side: Ordering,
    /// See [`Screen::question`].
    pub question: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// The program named the secret.
    Found,
    /// It ended, or waited with no guess on the screen.
    Left,
    /// It made the same guess again and again.
    Repeats,
    /// Its guesses left the range, or went on for longer than trying every number takes.
    Wanders,
}

#[derive(Clone, Debug)]
pub struct Game {
    pub secret: i64,
    pub guesses: Vec<Guessed>,
    pub outcome: Outcome,
    /// The turn in which the search was over: the one after "right", or else the program's last words.
    pub closing: usize,
    /// The secrets that the answers left possible.
    pub open: Range,
    /// The number that it gave as its result without asking.
    pub announced: Option<f64>,
    pub transcript: Transcript,
}

impl Game {
    pub fn found(&self) -> bool {
        self.outcome == Outcome::Found
    }

    /// Whether the player took the program's last words for a guess, and answered them.
    pub fn went_past_the_end(&self) -> bool {
        self.closing + 1 < self.transcript.turns.len()
    }

    /// Takes back what passed for a guess, and all after it: that turn was the program's last words.
    pub fn end_before(&mut self, guess: usize) {
        self.closing = self.guesses[guess].turn;
        self.open = self.guesses[guess].open;
        self.guesses.truncate(guess);
        self.outcome = Outcome::Left;
    }

    pub fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.guesses.iter().map(|guess| guess.value)
    }

    /// How many guesses count against the program. Two questions about one number are one
    /// guess, and a result that is announced is none.
    pub fn cost(&self) -> usize {
        let pairs = self.guesses.windows(2);
        let follow_ups = pairs
            .filter(|pair| pair[0].value == pair[1].value && pair[0].familiar != pair[1].familiar);
        self.guesses.len() - follow_ups.count()
    }

    pub fn screen(&self, turn: usize) -> Screen {
        Screen::of(self.transcript.turns.get(turn).unwrap_or(self.transcript.last()))
    }
}

/// A player who holds a secret and never lies about it.
pub struct Honest<'a> {
    reading: &'a Reading,
    game: Game,
    /// The rest of the opening, or of the answer under way.
    to_type: VecDeque<String>,
    /// What to type once the game is won, or `None` to stop as soon as the secret is named.
    farewell: Option<Vec<String>>,
    /// A turn, and a line to type there in place of an answer.
    detour: Option<(usize, String)>,
}

impl<'a> Honest<'a> {
    pub fn new(reading: &'a Reading, secret: i64) -> Self {
        let game = Game {
            secret,
            guesses: Vec::new(),
            outcome: Outcome::Left,
            closing: usize::MAX,
            open: reading.range,
            announced: None,
            transcript: Transcript::default(),
        };
        let to_type = fill(&reading.dialect.start, reading.range, secret).into();
        let farewell = (!reading.hangs_when_right).then(Vec::new);
        Honest { reading, game, to_type, farewell, detour: None }
    }

    pub fn with_farewell(self, lines: Vec<String>) -> Self {
        Honest { farewell: Some(lines), ..self }
    }

    pub fn with_detour(self, turn: usize, line: &str) -> Self {
        Honest { detour: Some((turn, line.to_owned())), ..self }
    }

    pub fn finish(mut self, transcript: Transcript) -> Game {
        self.game.closing = self.game.closing.min(transcript.turns.len() - 1);
        Game { transcript, ..self.game }
    }

    /// Takes in a turn, and lines up what to type. Nothing to type ends the game.
    fn hear(&mut self, screen: &Screen, turn: usize) {
        let reader = &self.reading.reader;
        let Some(number) = reader.read(screen, self.game.open) else { return };
        let last = self.game.guesses.last().map(|guess| guess.value);
        // A program may skip its second question when only one answer is possible.
        let moved_on = reader.knows(&number) && last != Some(number.value);
        if self.to_type.is_empty() || moved_on {
            self.to_type = self.answer(screen, &number, turn).into();
        }
    }

    fn answer(&mut self, screen: &Screen, number: &Number, turn: usize) -> Vec<String> {
        let dialect = &self.reading.dialect;
        let familiar = self.reading.reader.knows(number);
        let truth = side(self.game.secret, number.value);
        let (side, answer) = match dialect.tie() {
            Some(tie) => self.compare(screen.line_of(number), familiar, truth, tie),
            None => (truth, dialect.answer(truth).to_vec()),
        };
        if side == Equal && answer.is_empty() && dialect.tie().is_some() {
            self.game.announced = Some(number.value);
        } else {
            let (Number { value, spot, .. }, open, question) =
                (*number, self.game.open, screen.question());
            self.game.guesses.push(Guessed { value, turn, spot, open, familiar, side, question });
        }
        if side == Equal {
            self.game.outcome = Outcome::Found;
            self.game.closing = turn + answer.len();
            return self
                .farewell
                .as_ref()
                .map_or_else(Vec::new, |end| [answer, end.clone()].concat());
        }
        // A comparison leaves the number itself possible on one of its sides.
        let kept = if dialect.tie() == Some(side) { f64::from(side as i8) / 2.0 } else { 0.0 };
        self.game.open = self.game.open.beyond(number.value - kept, side);
        match self.hopeless() {
            Some(outcome) => {
                self.game.outcome = outcome;
                Vec::new()
            }
            None => answer,
        }
    }

    /// The side to give, and how, to a program whose questions are comparisons.
    fn compare(
        &self,
        line: &str,
        familiar: bool,
        truth: Ordering,
        tie: Ordering,
    ) -> (Ordering, Vec<String>) {
        let dialect = &self.reading.dialect;
        let side = if truth == Equal { tie } else { truth };
        let saying = |yes: bool| {
            [&dialect.lower, &dialect.higher].into_iter().find(|answer| {
                matches!(answer.as_slice(), [word] if english::yes_or_no(word) == Some(yes))
            })
        };
        let worded = english::yes_when(line).filter(|_| self.reading.by_wording);
        if let Some(sides) = worded
            && let Some(answer) = saying(sides.contains(&truth))
        {
            return (if sides == [Equal] { truth } else { side }, answer.clone());
        }
        let names_one = !familiar && self.game.open.len() <= ENDGAME;
        match &self.reading.denial {
            _ if names_one && truth == Equal => (Equal, Vec::new()),
            Some(denial) if names_one => (side, denial.clone()),
            _ => (side, dialect.answer(side).to_vec()),
        }
    }

    /// Whether what passed for a guess was a result, and its answer accepted another round.
    fn has_begun_again(&self, so_far: &Transcript) -> bool {
        let doubtful = self.game.guesses.last().is_some_and(|guess| !guess.familiar);
        let shows_the_opening = || {
            let opening = so_far.turns[0].text();
            !opening.trim().is_empty() && so_far.last().text().trim().ends_with(opening.trim())
        };
        doubtful && !self.game.found() && shows_the_opening()
    }

    fn hopeless(&self) -> Option<Outcome> {
        let range = self.reading.range;
        let values: Vec<f64> = self.game.values().collect();
        let last = *values.last()?;
        let patience = if self.reading.chance { REPEATS_BY_CHANCE } else { REPEATS };
        if values.iter().filter(|&&value| value == last).count() >= patience {
            return Some(Outcome::Repeats);
        }
        let distance = |value: f64| (value - range.middle() as f64).abs();
        let leaving = values
            .windows(2)
            .rev()
            .take_while(|pair| !range.holds(pair[0]) && distance(pair[1]) > distance(pair[0]));
        (leaving.count() >= REPEATS || values.len() > range.len() + REPEATS_BY_CHANCE)
            .then_some(Outcome::Wanders)
    }
}

impl Player for Honest<'_> {
    fn prompted(&mut self, so_far: &Transcript) -> Reply {
        let turn = so_far.turns.len() - 1;
        if let Some((_, line)) = self.detour.take_if(|(at, _)| *at == turn) {
            return Reply::Line(line);
        }
        if self.has_begun_again(so_far) {
            self.game.end_before(self.game.guesses.len() - 1);
            return Reply::Stop;
        }
        if turn >= self.reading.dialect.start.len() && !self.game.found() {
            self.hear(&Screen::of(so_far.last()), turn);
        }
        self.to_type.pop_front().map_or(Reply::Stop, Reply::Line)
    }
}
