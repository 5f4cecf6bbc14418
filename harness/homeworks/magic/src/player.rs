//! The player, who thinks of a number and answers truthfully from the list that the program shows.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use regex::Regex;
use viva_model::dialogue::{End, Limit, Player, Program, Reply, Setup, Transcript};
use viva_reading::pause::{Pause, offers_a_choice};

use super::dialect::YesNoDialect;
use super::game::{MagicGame, Question};
use super::reading::{self, List, MagicScreen, ScreenCache};
use super::{LIST_COUNT, Magic};

/// The player stops after answering this many questions about lists.
const MAX_QUESTIONS: usize = 2 * LIST_COUNT + 1;
/// The player stops after this many consecutive replies that are not about a list.
const MAX_OTHER_REPLIES: usize = 5;
pub const PLAYER_NAME: &str = "Sam";

static ASKS_TO_CONTINUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(sure|ready|continue|proceed)\b"));
static ASKS_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(name|nombre|nome?)\b"));

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i){text}")).expect("a valid pattern")
}

/// Plays games against one program, and shares the parsed output between them.
pub struct GameRunner<'a> {
    pub rules: &'a Magic,
    pub program: &'a dyn Program,
    pub screens: ScreenCache,
}

impl GameRunner<'_> {
    pub fn play(&self, secret: i64, dialect: &YesNoDialect) -> Result<MagicGame> {
        let game = MagicGame { secret, ..MagicGame::default() };
        let mut player = MagicPlayer {
            runner: self,
            dialect,
            game,
            unanswered_lists: VecDeque::new(),
            other_replies: 0,
        };
        let transcript = self.program.run(&Setup::default(), &mut player)?;
        Ok(player.finish(transcript))
    }
}

struct MagicPlayer<'a> {
    runner: &'a GameRunner<'a>,
    dialect: &'a YesNoDialect,
    game: MagicGame,
    /// The lists that were shown but have not been asked about yet.
    unanswered_lists: VecDeque<Arc<List>>,
    other_replies: usize,
}

enum Action<'a> {
    /// Says whether the secret is in the list. If no list was shown, the answer is no.
    Answer(Option<Arc<List>>),
    /// Types something that is not about a list, such as a name.
    OtherReply(&'a str),
    Stop,
}

impl Player for MagicPlayer<'_> {
    fn prompted(&mut self, so_far: &Transcript) -> Reply {
        let screen = self.record_screen(&so_far.last().output);
        match self.choose(&screen) {
            Action::Answer(list) if self.game.questions.len() < MAX_QUESTIONS => {
                let yes = list.as_ref().is_some_and(|list| list.contains(self.game.secret));
                self.game.questions.push(Question { turn: so_far.turns.len() - 1, list, yes });
                self.game.printed_numbers.clear();
                self.other_replies = 0;
                Reply::Line(self.dialect.word(yes).to_owned())
            }
            Action::OtherReply(text) if self.other_replies < MAX_OTHER_REPLIES => {
                self.other_replies += 1;
                Reply::Line(text.to_owned())
            }
            Action::Stop => Reply::Stop,
            unanswered => {
                let closing =
                    matches!(unanswered, Action::OtherReply(_)) && self.has_seen_a_result();
                self.game.gave_up = !closing;
                Reply::Stop
            }
        }
    }
}

impl<'a> MagicPlayer<'a> {
    fn record_screen(&mut self, output: &str) -> Arc<MagicScreen> {
        let screen = self.runner.screens.read(output, self.runner.rules);
        self.game.screens.push(Arc::clone(&screen));
        // Most screens show a list in the middle of a game and cannot state a result, so skipping
        // them saves time.
        if screen.lists.is_empty() || self.game.questions.len() >= LIST_COUNT {
            self.game
                .printed_numbers
                .extend(reading::printed_numbers(&screen.result_text, self.runner.rules));
        }
        screen
    }

    fn choose(&mut self, screen: &MagicScreen) -> Action<'a> {
        if self.is_over(screen) {
            return if pauses(screen) { Action::OtherReply("") } else { Action::Stop };
        }
        self.queue_lists(screen);
        if pauses(screen) {
            return Action::OtherReply("");
        }
        if let Some(list) = self.unanswered_lists.pop_front() {
            return Action::Answer(Some(list));
        }
        if self.repeats_the_question(screen) {
            return Action::Answer(None);
        }
        match self.game.questions.last() {
            None => Action::OtherReply(self.opener(screen)),
            Some(_) if ASKS_TO_CONTINUE.is_match(screen.prompt()) => {
                Action::OtherReply(&self.dialect.yes)
            }
            // The program did not understand the last answer, or a pause consumed it, so it is
            // typed again.
            Some(last) => Action::OtherReply(self.dialect.word(last.yes)),
        }
    }

    fn has_seen_a_result(&self) -> bool {
        !self.game.questions.is_empty() && !self.game.printed_numbers.is_empty()
    }

    fn is_over(&self, screen: &MagicScreen) -> bool {
        let game = &self.game;
        let announced = game.printed_numbers.iter().any(|said| said.announced);
        let asks_again = self.repeats_the_question(screen);
        if game.questions.len() < LIST_COUNT {
            let idle = screen.lists.is_empty() && self.unanswered_lists.is_empty() && !asks_again;
            return announced
                && idle
                && !game.questions.is_empty()
                && !ASKS_TO_CONTINUE.is_match(screen.prompt());
        }
        match screen.lists.first() {
            None => announced || !asks_again && game.seems_over(),
            Some(list) => {
                let new_round = game.lists().first().is_some_and(|first| first.same_as(list));
                announced || (new_round || !asks_again) && game.seems_over()
            }
        }
    }

    fn queue_lists(&mut self, screen: &MagicScreen) {
        let asked = self.game.questions.len();
        let shows_all_lists =
            screen.lists.len() >= if asked == 0 { LIST_COUNT / 2 } else { LIST_COUNT };
        if shows_all_lists {
            self.unanswered_lists =
                screen.lists.iter().take(LIST_COUNT).skip(asked).cloned().collect();
        } else if let Some(nearest) = screen.lists.last() {
            self.unanswered_lists = VecDeque::from([Arc::clone(nearest)]);
        }
    }

    fn repeats_the_question(&self, screen: &MagicScreen) -> bool {
        let mut earlier = self.game.questions.iter().map(|q| &self.game.screens[q.turn]);
        let same =
            |other: &Arc<MagicScreen>| !other.lists.is_empty() && other.letters == screen.letters;
        // A question that was not flushed appears only after its answer, and is not a new question.
        let late =
            self.game.questions.first().is_some_and(|q| !self.game.screens[q.turn].has_question);
        screen.has_question && !late || !screen.letters.is_empty() && earlier.any(same)
    }

    /// Chooses the reply to a prompt that comes before the first list.
    fn opener(&self, screen: &MagicScreen) -> &'a str {
        let prompt = last_line(screen);
        match &self.dialect.opener {
            _ if ASKS_NAME.is_match(prompt) => PLAYER_NAME,
            Some(opener) => opener,
            None if offers_a_choice(prompt) || ASKS_TO_CONTINUE.is_match(prompt) => {
                &self.dialect.yes
            }
            None => ["", PLAYER_NAME, "1"][self.other_replies % 3],
        }
    }

    fn finish(mut self, mut transcript: Transcript) -> MagicGame {
        let stated_before_last_turn =
            self.game.questions.len() >= LIST_COUNT && self.game.seems_over();
        if self.game.screens.len() < transcript.turns.len() {
            let hit_output_limit = transcript.end == End::Limit(Limit::Output);
            let screen =
                self.record_screen(if hit_output_limit { "" } else { &transcript.last().output });
            if !screen.lists.is_empty() && self.game.questions.len() < LIST_COUNT {
                self.game
                    .printed_numbers
                    .extend(reading::printed_numbers(&screen.result_text, self.runner.rules));
            }
        }
        let stated = self.game.questions.len() >= LIST_COUNT && self.game.seems_over();
        // A pause after the result costs no points, even if it is a long sleep or if the program
        // crashes on what the player typed there.
        match transcript.end {
            End::Limit(Limit::Silence) if stated => transcript.end = End::Stopped,
            End::Crashed(_) if stated_before_last_turn => transcript.end = End::Stopped,
            _ => {}
        }
        MagicGame { transcript, ..self.game }
    }
}

/// Whether the program only waits for Enter.
fn pauses(screen: &MagicScreen) -> bool {
    let asks_about_list = !screen.lists.is_empty() && screen.prompt().contains('?');
    let line = last_line(screen);
    !asks_about_list && Pause::of(line) > Pause::No && !offers_a_choice(line)
}

fn last_line(screen: &MagicScreen) -> &str {
    screen.prompt().lines().rfind(|line| line.contains(char::is_alphabetic)).unwrap_or_default()
}
