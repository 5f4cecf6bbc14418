//! Drives a client through one game, by acting as both its user and its server.

use anyhow::Result;
use viva_model::dialogue::{Player, Program, Reply, Setup, Transcript, text};

use super::game::{GradedGame, Request, StopReason};
use super::plans::{GamePlan, Opponent};
use crate::game::protocol::{self, ClientLine, END_MARK};
use crate::game::{ErrorCode, GameSession, IllegalRequest, Message};

/// A client that has not connected after this many prompts is stopped.
const MAX_PROMPTS_BEFORE_CONNECTING: usize = 5;
/// The replies to prompts after the game. One of them should end any closing pause.
const CLOSING_KEYS: [&str; 3] = ["", "", "q"];
/// Up to this many requests out of turn are ignored, so that the other checks can still be decided.
const MAX_REQUESTS_OUT_OF_TURN: usize = 300;

struct FishClientDriver<'a> {
    plan: &'a GamePlan,
    /// Whether another thread of the client may make a request while one waits for a message.
    threaded: bool,
    session: GameSession,
    game: GradedGame,
    /// The rank that was typed since the last request.
    typed: Option<i64>,
    closing_prompts: usize,
    requests_out_of_turn: usize,
}

pub fn play(program: &dyn Program, plan: &GamePlan, threaded: bool) -> Result<GradedGame> {
    let session = match &plan.opponent {
        Opponent::Plays(player) => {
            GameSession::against(&plan.deal, 1 - plan.player_index, *player.clone())
        }
        Opponent::Leaves | Opponent::Unknown => GameSession::new(&plan.deal),
    };
    let game = GradedGame { title: plan.title.clone(), name: plan.name, ..GradedGame::default() };
    let mut driver = FishClientDriver {
        plan,
        threaded,
        session,
        game,
        typed: None,
        closing_prompts: 0,
        requests_out_of_turn: 0,
    };
    let setup = Setup { message_pipes: Some(protocol::PIPES.to_owned()), ..Setup::default() };
    let transcript = program.run(&setup, &mut driver)?;

    let mut game = GradedGame { transcript, ..driver.game };
    let outputs: Vec<_> = game.transcript.turns.iter().map(|turn| turn.output.as_str()).collect();
    let printed = outputs.join("\n");
    let counted_the_books =
        (game.all_books_laid_down() && game.exited()).then_some(printed.as_str());
    let ending = printed.split_once(END_MARK).map(|(_, ending)| ending).or(counted_the_books);
    game.ending = ending.filter(|_| game.stopped != Some(StopReason::Decided)).map(text::plain);
    for turn in &mut game.transcript.turns {
        turn.output = turn.output.replace(END_MARK, "");
    }
    Ok(game)
}

impl Player for FishClientDriver<'_> {
    fn prompted(&mut self, so_far: &Transcript) -> Reply {
        if self.closing_prompts > 0 || so_far.last().output.contains(END_MARK) {
            return self.after_the_game(so_far);
        }
        let turn = so_far.turns.len() - 1;
        if turn > 0 || self.game.connected_to.is_some() {
            self.game.extra_prompt.get_or_insert(turn);
        }
        match self.game.connected_to {
            Some(_) => self.during_the_game(),
            None if turn >= MAX_PROMPTS_BEFORE_CONNECTING => Reply::Stop,
            None if is_menu(&so_far.last().text()) => Reply::Line("1".to_owned()),
            None => Reply::Line(self.plan.name.to_owned()),
        }
    }

    fn message(&mut self, line: &str) -> Option<Vec<String>> {
        match (ClientLine::parse(line), self.game.connected_to.is_some()) {
            (Ok(ClientLine::Hello { opponent, .. }), false) => {
                self.game.connected_to = Some(opponent);
                self.new_messages()
            }
            (Ok(ClientLine::Hello { .. }), true) => self.stop(StopReason::ConnectedAgain),
            (Ok(ClientLine::Ask { rank, read }), true) => self.request(rank, read),
            (Ok(ClientLine::Wait { read }), true)
                if self.threaded || read < self.game.messages.len() =>
            {
                Some(Vec::new())
            }
            (Ok(ClientLine::Wait { .. }), true) if self.is_over() => {
                self.stop(StopReason::ReadAfterEnd)
            }
            (Ok(ClientLine::Wait { .. }), true) => self.stop(StopReason::SkippedTurn),
            _ => self.stop(StopReason::InvalidLine),
        }
    }
}

impl FishClientDriver<'_> {
    /// Types a legal rank. This works both for a client that only pauses and for one that asks its
    /// user which rank to request.
    fn during_the_game(&mut self) -> Reply {
        let held = self.session.state.hand(self.plan.player_index).ranks();
        let rank = held.get(self.game.requests.len() % held.len().max(1)).copied().unwrap_or(0);
        self.typed = Some(rank.into());
        Reply::Line(rank.to_string())
    }

    fn after_the_game(&mut self, so_far: &Transcript) -> Reply {
        self.closing_prompts += 1;
        // Asking for the name again after an error is reasonable, so it does not count as extra
        // input.
        if self.game.ends_in_error() {
            return Reply::Stop;
        }
        let key = CLOSING_KEYS.get(self.closing_prompts - 1);
        let offers = offers_another_game(&so_far.last().text());
        if key.is_none() || offers {
            self.game.extra_prompt.get_or_insert(so_far.turns.len() - 1);
        }
        key.map_or(Reply::Stop, |key| Reply::Line(if offers { "n" } else { key }.to_owned()))
    }

    fn request(&mut self, rank: i64, read: usize) -> Option<Vec<String>> {
        let played = match self.plan.opponent {
            Opponent::Unknown => Err(IllegalRequest::OutOfTurn),
            _ => self.session.request(self.plan.player_index, rank, read),
        };
        if let Err(illegal_request) = played {
            self.game
                .illegal_request
                .get_or_insert((illegal_request, read.min(self.game.messages.len())));
        }
        if played == Err(IllegalRequest::OutOfTurn) {
            self.requests_out_of_turn += 1;
            return (self.requests_out_of_turn < MAX_REQUESTS_OUT_OF_TURN).then(Vec::new);
        }
        self.game.requests.push(Request { rank, read, typed: self.typed.take() });
        played.ok().and_then(|()| self.new_messages())
    }

    fn new_messages(&mut self) -> Option<Vec<String>> {
        let player_index = self.plan.player_index;
        if self.session.state.turn() == Some(1 - player_index) {
            self.session.state.abandon(1 - player_index, ErrorCode::Disconnected);
        }
        let new_messages = match self.plan.opponent {
            Opponent::Unknown => &[Message::Error(ErrorCode::UnknownOpponent)],
            _ => self.session.new_messages(player_index),
        };
        self.game.messages.extend(new_messages);
        let lines = new_messages.iter().map(|message| message.line()).collect();
        if self.plan.stop_at_result && self.is_over() {
            self.stop(StopReason::Decided)
        } else {
            Some(lines)
        }
    }

    fn is_over(&self) -> bool {
        self.game.messages.last().is_some_and(|message| message.is_last())
    }

    fn stop(&mut self, why: StopReason) -> Option<Vec<String>> {
        self.game.stopped = Some(why);
        None
    }
}

fn last_line(output: &str) -> String {
    output.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default().to_lowercase()
}

/// Whether a prompt clearly asks for the number of a menu choice, and not for a name.
fn is_menu(output: &str) -> bool {
    let prompt = last_line(output);
    let has = |words: &[&str]| words.iter().any(|word| prompt.contains(word));
    has(&["1"]) && has(&["2"]) && !has(&["who", "opponent", "against", "name"])
}

fn offers_another_game(output: &str) -> bool {
    let prompt = last_line(output);
    let has = |words: &[&str]| words.iter().any(|word| prompt.contains(word));
    has(&["again", "another", "rematch"]) && has(&["?", "y/n"]) && !has(&["press", "enter to"])
}
