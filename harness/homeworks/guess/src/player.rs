//! The player, who answers a program's guesses truthfully and records the game.

use std::cmp::Ordering::{self, Equal};
use std::collections::VecDeque;

use viva_model::dialogue::{Player, Reply, Transcript};

use super::dialect::fill;
use super::english;
use super::game::{GuessGame, RecordedGuess, SearchEnd};
use super::interpretation::Interpretation;
use super::range::side;
use super::screen::{GuessScreen, ScreenNumber};

/// A program that makes the same guess this many times is assumed to repeat it forever.
const MAX_REPEATS: usize = 5;
/// The limit on repeats for a program that uses random numbers, which may pick one number many
/// times by accident.
const MAX_RANDOM_REPEATS: usize = 30;
/// When at most this many secrets are left, a program that only compares may start to name them.
const FEW_SECRETS_LEFT: usize = 3;

/// A player who has a secret and always answers truthfully.
pub struct HonestPlayer<'a> {
    interpretation: &'a Interpretation,
    game: GuessGame,
    /// The remaining lines of the opening or of the current answer.
    to_type: VecDeque<String>,
    /// What to type after the game is won, or `None` to stop as soon as the secret is named.
    closing_replies: Option<Vec<String>>,
    /// A turn, and a line to type in that turn instead of an answer.
    other_reply: Option<(usize, String)>,
}

impl<'a> HonestPlayer<'a> {
    pub fn new(interpretation: &'a Interpretation, secret: i64) -> Self {
        let game = GuessGame {
            secret,
            guesses: Vec::new(),
            search_end: SearchEnd::Stopped,
            closing: usize::MAX,
            remaining: interpretation.range,
            announced: None,
            transcript: Transcript::default(),
        };
        let to_type = fill(&interpretation.dialect.start, interpretation.range, secret).into();
        let closing_replies = (!interpretation.hangs_when_right).then(Vec::new);
        HonestPlayer { interpretation, game, to_type, closing_replies, other_reply: None }
    }

    pub fn with_closing_replies(self, lines: Vec<String>) -> Self {
        HonestPlayer { closing_replies: Some(lines), ..self }
    }

    pub fn with_other_reply(self, turn: usize, line: &str) -> Self {
        HonestPlayer { other_reply: Some((turn, line.to_owned())), ..self }
    }

    pub fn guesses_so_far(&self) -> usize {
        self.game.guesses.len()
    }

    pub fn finish(mut self, transcript: Transcript) -> GuessGame {
        self.game.closing = self.game.closing.min(transcript.turns.len() - 1);
        GuessGame { transcript, ..self.game }
    }

    /// Reads a turn and queues the lines to type. If there are none, the game ends.
    fn read_turn(&mut self, screen: &GuessScreen, turn: usize) {
        let reader = &self.interpretation.reader;
        let Some(number) = reader.read(screen, self.game.remaining) else { return };
        let last = self.game.guesses.last().map(|guess| guess.value);
        // A program may skip its second question when only one answer is possible.
        let moved_on = reader.knows(&number) && last != Some(number.value);
        if self.to_type.is_empty() || moved_on {
            self.to_type = self.answer(screen, &number, turn).into();
        }
    }

    fn answer(&mut self, screen: &GuessScreen, number: &ScreenNumber, turn: usize) -> Vec<String> {
        let dialect = &self.interpretation.dialect;
        let known_position = self.interpretation.reader.knows(number);
        let truth = side(self.game.secret, number.value);
        let (side, answer) = match dialect.tie() {
            Some(tie) => self.compare(screen.line_of(number), known_position, truth, tie),
            None => (truth, dialect.answer(truth).to_vec()),
        };
        if side == Equal && answer.is_empty() && dialect.tie().is_some() {
            self.game.announced = Some(number.value);
        } else {
            let (ScreenNumber { value, position, .. }, remaining, question) =
                (*number, self.game.remaining, screen.question());
            self.game.guesses.push(RecordedGuess {
                value,
                turn,
                position,
                remaining,
                known_position,
                side,
                question,
            });
        }
        if side == Equal {
            self.game.search_end = SearchEnd::Found;
            self.game.closing = turn + answer.len();
            return self
                .closing_replies
                .as_ref()
                .map_or_else(Vec::new, |end| [answer, end.clone()].concat());
        }
        // In a comparison, one of the two answers leaves the compared number itself possible.
        let kept = if dialect.tie() == Some(side) { f64::from(side as i8) / 2.0 } else { 0.0 };
        self.game.remaining = self.game.remaining.narrowed(number.value - kept, side);
        match self.reason_to_stop() {
            Some(search_end) => {
                self.game.search_end = search_end;
                Vec::new()
            }
            None => answer,
        }
    }

    /// Returns the direction and the lines to type for a program whose questions are comparisons.
    fn compare(
        &self,
        line: &str,
        known_position: bool,
        truth: Ordering,
        tie: Ordering,
    ) -> (Ordering, Vec<String>) {
        let dialect = &self.interpretation.dialect;
        let side = if truth == Equal { tie } else { truth };
        let saying = |yes: bool| {
            [&dialect.lower, &dialect.higher].into_iter().find(|answer| {
                matches!(answer.as_slice(), [word] if english::yes_or_no(word) == Some(yes))
            })
        };
        let worded = english::yes_when(line).filter(|_| self.interpretation.by_wording);
        if let Some(sides) = worded
            && let Some(answer) = saying(sides.contains(&truth))
        {
            return (if sides == [Equal] { truth } else { side }, answer.clone());
        }
        let names_one = !known_position && self.game.remaining.len() <= FEW_SECRETS_LEFT;
        match &self.interpretation.denial {
            _ if names_one && truth == Equal => (Equal, Vec::new()),
            Some(denial) if names_one => (side, denial.clone()),
            _ => (side, dialect.answer(side).to_vec()),
        }
    }

    /// Whether the last "guess" was really a result, and the answer to it started another round.
    fn has_begun_again(&self, so_far: &Transcript) -> bool {
        let doubtful = self.game.guesses.last().is_some_and(|guess| !guess.known_position);
        let shows_the_opening = || {
            let opening = so_far.turns[0].text();
            !opening.trim().is_empty() && so_far.last().text().trim().ends_with(opening.trim())
        };
        doubtful && !self.game.found() && shows_the_opening()
    }

    /// Returns the reason to stop, if the program will evidently never find the secret.
    fn reason_to_stop(&self) -> Option<SearchEnd> {
        let range = self.interpretation.range;
        let values: Vec<f64> = self.game.values().collect();
        let last = *values.last()?;
        let max_repeats =
            if self.interpretation.uses_random { MAX_RANDOM_REPEATS } else { MAX_REPEATS };
        if values.iter().filter(|&&value| value == last).count() >= max_repeats {
            return Some(SearchEnd::Repeats);
        }
        let distance = |value: f64| (value - range.middle() as f64).abs();
        let leaving = values
            .windows(2)
            .rev()
            .take_while(|pair| !range.contains(pair[0]) && distance(pair[1]) > distance(pair[0]));
        (leaving.count() >= MAX_REPEATS || values.len() > range.len() + MAX_RANDOM_REPEATS)
            .then_some(SearchEnd::Diverges)
    }
}

impl Player for HonestPlayer<'_> {
    fn prompted(&mut self, so_far: &Transcript) -> Reply {
        let turn = so_far.turns.len() - 1;
        if let Some((_, line)) = self.other_reply.take_if(|(at, _)| *at == turn) {
            return Reply::Line(line);
        }
        if self.has_begun_again(so_far) {
            self.game.end_before(self.game.guesses.len() - 1);
            return Reply::Stop;
        }
        if turn >= self.interpretation.dialect.start.len() && !self.game.found() {
            self.read_turn(&GuessScreen::of(so_far.last()), turn);
        }
        self.to_type.pop_front().map_or(Reply::Stop, Reply::Line)
    }
}
