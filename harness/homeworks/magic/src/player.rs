//! The player, who thinks of a number and answers truthfully from the list that is shown.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use regex::Regex;
use viva_model::dialogue::{End, Limit, Player, Program, Reply, Setup, Transcript};
use viva_reading::pause::{Pause, offers_a_choice};

use super::dialect::Dialect;
use super::game::{Game, Question};
use super::reading::{self, List, Screen, Screens};
use super::{LISTS, Magic};

/// The player leaves a program that has asked about this many lists.
const MOST_QUESTIONS: usize = 2 * LISTS + 1;
/// The player leaves after this many replies in a row that are about no list.
const MOST_ASIDES: usize = 5;
pub const NAME: &str = "Sam";

static GO_ON: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(sure|ready|continue|proceed)\b"));
static ASKS_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(name|nombre|nome?)\b"));

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i){text}")).expect("a valid pattern")
}

/// What all the games of one program share.
pub struct Table<'a> {
    pub rules: &'a Magic,
    pub program: &'a dyn Program,
    pub screens: Screens,
}

impl Table<'_> {
    pub fn play(&self, secret: i64, dialect: &Dialect) -> Result<Game> {
        let game = Game { secret, ..Game::default() };
        let mut seat = Seat { table: self, dialect, game, waiting: VecDeque::new(), asides: 0 };
        let transcript = self.program.run(&Setup::default(), &mut seat)?;
        Ok(seat.leave(transcript))
    }
}

struct Seat<'a> {
    table: &'a Table<'a>,
    dialect: &'a Dialect,
    game: Game,
    /// Lists that were shown and not yet asked about.
    waiting: VecDeque<Arc<List>>,
    asides: usize,
}

enum Move<'a> {
    /// Says whether the secret is in a list, which may be an empty one.
    Answer(Option<Arc<List>>),
    /// Types something that is about no list.
    Aside(&'a str),
    Leave,
}

impl Player for Seat<'_> {
    fn prompted(&mut self, so_far: &Transcript) -> Reply {
        let screen = self.look(&so_far.last().output);
        match self.choose(&screen) {
            Move::Answer(list) if self.game.questions.len() < MOST_QUESTIONS => {
                let yes = list.as_ref().is_some_and(|list| list.holds(self.game.secret));
                self.game.questions.push(Question { turn: so_far.turns.len() - 1, list, yes });
                self.game.statements.clear();
                self.asides = 0;
                Reply::Line(self.dialect.word(yes).to_owned())
            }
            Move::Aside(text) if self.asides < MOST_ASIDES => {
                self.asides += 1;
                Reply::Line(text.to_owned())
            }
            Move::Leave => Reply::Stop,
            unanswered => {
                let closing = matches!(unanswered, Move::Aside(_)) && self.has_heard_a_result();
                self.game.gave_up = !closing;
                Reply::Stop
            }
        }
    }
}

impl<'a> Seat<'a> {
    fn look(&mut self, output: &str) -> Arc<Screen> {
        let screen = self.table.screens.read(output, self.table.rules);
        self.game.screens.push(Arc::clone(&screen));
        // A screen in the thick of the game states no result, and there are many of those.
        if screen.lists.is_empty() || self.game.questions.len() >= LISTS {
            self.game.statements.extend(reading::statements(&screen.remarks, self.table.rules));
        }
        screen
    }

    fn choose(&mut self, screen: &Screen) -> Move<'a> {
        if self.is_over(screen) {
            return if pauses(screen) { Move::Aside("") } else { Move::Leave };
        }
        self.take_lists(screen);
        if pauses(screen) {
            return Move::Aside("");
        }
        if let Some(list) = self.waiting.pop_front() {
            return Move::Answer(Some(list));
        }
        if self.repeats_the_question(screen) {
            return Move::Answer(None);
        }
        match self.game.questions.last() {
            None => Move::Aside(self.opener(screen)),
            Some(_) if GO_ON.is_match(screen.prompt()) => Move::Aside(&self.dialect.yes),
            // The last answer was not understood, or went to a pause before the question.
            Some(last) => Move::Aside(self.dialect.word(last.yes)),
        }
    }

    fn has_heard_a_result(&self) -> bool {
        !self.game.questions.is_empty() && !self.game.statements.is_empty()
    }

    fn is_over(&self, screen: &Screen) -> bool {
        let game = &self.game;
        let announced = game.statements.iter().any(|said| said.announced);
        let asks_again = self.repeats_the_question(screen);
        if game.questions.len() < LISTS {
            let idle = screen.lists.is_empty() && self.waiting.is_empty() && !asks_again;
            return announced
                && idle
                && !game.questions.is_empty()
                && !GO_ON.is_match(screen.prompt());
        }
        match screen.lists.first() {
            None => announced || !asks_again && game.seems_over(),
            Some(list) => {
                let new_round = game.lists().first().is_some_and(|first| first.same_as(list));
                announced || (new_round || !asks_again) && game.seems_over()
            }
        }
    }

    fn take_lists(&mut self, screen: &Screen) {
        let asked = self.game.questions.len();
        let whole_deck = screen.lists.len() >= if asked == 0 { LISTS / 2 } else { LISTS };
        if whole_deck {
            self.waiting = screen.lists.iter().take(LISTS).skip(asked).cloned().collect();
        } else if let Some(nearest) = screen.lists.last() {
            self.waiting = VecDeque::from([Arc::clone(nearest)]);
        }
    }

    fn repeats_the_question(&self, screen: &Screen) -> bool {
        let mut earlier = self.game.questions.iter().map(|q| &self.game.screens[q.turn]);
        let same = |other: &Arc<Screen>| !other.lists.is_empty() && other.letters == screen.letters;
        // A question that was not flushed shows only now, when it has been answered.
        let late =
            self.game.questions.first().is_some_and(|q| !self.game.screens[q.turn].has_question);
        screen.has_question && !late || !screen.letters.is_empty() && earlier.any(same)
    }

    /// The reply to whatever is asked before the first list.
    fn opener(&self, screen: &Screen) -> &'a str {
        let prompt = last_line(screen);
        match &self.dialect.opener {
            _ if ASKS_NAME.is_match(prompt) => NAME,
            Some(opener) => opener,
            None if offers_a_choice(prompt) || GO_ON.is_match(prompt) => &self.dialect.yes,
            None => ["", NAME, "1"][self.asides % 3],
        }
    }

    fn leave(mut self, mut transcript: Transcript) -> Game {
        let stated_before_last_turn = self.game.questions.len() >= LISTS && self.game.seems_over();
        if self.game.screens.len() < transcript.turns.len() {
            let flooded = transcript.end == End::Limit(Limit::Output);
            let screen = self.look(if flooded { "" } else { &transcript.last().output });
            if !screen.lists.is_empty() && self.game.questions.len() < LISTS {
                self.game.statements.extend(reading::statements(&screen.remarks, self.table.rules));
            }
        }
        let stated = self.game.questions.len() >= LISTS && self.game.seems_over();
        // A closing pause costs nothing: not a long sleep, nor a crash on what we typed into it.
        match transcript.end {
            End::Limit(Limit::Silence) if stated => transcript.end = End::Stopped,
            End::Crashed(_) if stated_before_last_turn => transcript.end = End::Stopped,
            _ => {}
        }
        Game { transcript, ..self.game }
    }
}

/// Whether the program only waits for Enter.
fn pauses(screen: &Screen) -> bool {
    let asks_about_list = !screen.lists.is_empty() && screen.prompt().contains('?');
    let line = last_line(screen);
    !asks_about_list && Pause::of(line) > Pause::No && !offers_a_choice(line)
}

fn last_line(screen: &Screen) -> &str {
    screen.prompt().lines().rfind(|line| line.contains(char::is_alphabetic)).unwrap_or_default()
}
