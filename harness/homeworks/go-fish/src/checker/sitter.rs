//! Sits opposite a client for one game: its user at the keyboard, and its server on the wire.

use anyhow::Result;
use viva_model::dialogue::{Player, Program, Reply, Setup, Transcript, text};

use super::game::{Game, Request, Stop};
use super::plans::{Opponent, Plan};
use crate::game::wire::{self, END_MARK, Said};
use crate::game::{Foul, Message, Table, Trouble};

/// A client that has not connected after this many replies never will.
const PROMPTS_BEFORE: usize = 5;
/// What is typed at the prompts that follow a game. One of them ends any closing pause.
const CLOSING_KEYS: [&str; 3] = ["", "", "q"];
/// Requests out of turn are passed over, so that the rest can be judged, but not without end.
const STRAYS: usize = 300;

struct Sitter<'a> {
    plan: &'a Plan,
    /// Another thread of the client may act while one waits for a message.
    threaded: bool,
    table: Table,
    game: Game,
    /// The rank typed since the last request.
    typed: Option<i64>,
    closing_prompts: usize,
    strays: usize,
}

pub fn play(program: &dyn Program, plan: &Plan, threaded: bool) -> Result<Game> {
    let table = match &plan.opponent {
        Opponent::Plays(player) => Table::against(&plan.deal, 1 - plan.seat, *player.clone()),
        Opponent::Leaves | Opponent::Unknown => Table::new(&plan.deal),
    };
    let game = Game { title: plan.title.clone(), name: plan.name, ..Game::default() };
    let mut sitter =
        Sitter { plan, threaded, table, game, typed: None, closing_prompts: 0, strays: 0 };
    let setup = Setup { message_pipes: Some(wire::PIPES.to_owned()), ..Setup::default() };
    let transcript = program.run(&setup, &mut sitter)?;

    let mut game = Game { transcript, ..sitter.game };
    let outputs: Vec<_> = game.transcript.turns.iter().map(|turn| turn.output.as_str()).collect();
    let printed = outputs.join("\n");
    let counted_the_books = (game.is_booked_out() && game.exited()).then_some(printed.as_str());
    let ending = printed.split_once(END_MARK).map(|(_, ending)| ending).or(counted_the_books);
    game.ending = ending.filter(|_| game.stopped != Some(Stop::Decided)).map(text::plain);
    for turn in &mut game.transcript.turns {
        turn.output = turn.output.replace(END_MARK, "");
    }
    Ok(game)
}

impl Player for Sitter<'_> {
    fn prompted(&mut self, so_far: &Transcript) -> Reply {
        if self.closing_prompts > 0 || so_far.last().output.contains(END_MARK) {
            return self.after_the_game(so_far);
        }
        let turn = so_far.turns.len() - 1;
        if turn > 0 || self.game.named.is_some() {
            self.game.extra_prompt.get_or_insert(turn);
        }
        match self.game.named {
            Some(_) => self.during_the_game(),
            None if turn >= PROMPTS_BEFORE => Reply::Stop,
            None if is_menu(&so_far.last().text()) => Reply::Line("1".to_owned()),
            None => Reply::Line(self.plan.name.to_owned()),
        }
    }

    fn message(&mut self, line: &str) -> Option<Vec<String>> {
        match (Said::parse(line), self.game.named.is_some()) {
            (Ok(Said::Hello { opponent, .. }), false) => {
                self.game.named = Some(opponent);
                self.news()
            }
            (Ok(Said::Hello { .. }), true) => self.stop(Stop::ConnectedAgain),
            (Ok(Said::Ask { rank, read }), true) => self.request(rank, read),
            (Ok(Said::Wait { read }), true) if self.threaded || read < self.game.told.len() => {
                Some(Vec::new())
            }
            (Ok(Said::Wait { .. }), true) if self.is_over() => self.stop(Stop::ReadOn),
            (Ok(Said::Wait { .. }), true) => self.stop(Stop::SkippedTurn),
            _ => self.stop(Stop::Rubbish),
        }
    }
}

impl Sitter<'_> {
    /// A legal rank, which serves a client that pauses as well as one that asks what to do.
    fn during_the_game(&mut self) -> Reply {
        let held = self.table.referee.hand(self.plan.seat).ranks();
        let rank = held.get(self.game.requests.len() % held.len().max(1)).copied().unwrap_or(0);
        self.typed = Some(rank.into());
        Reply::Line(rank.to_string())
    }

    fn after_the_game(&mut self, so_far: &Transcript) -> Reply {
        self.closing_prompts += 1;
        // After an error it is natural to ask for the name again.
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
            Opponent::Unknown => Err(Foul::OutOfTurn),
            _ => self.table.request(self.plan.seat, rank, read),
        };
        if let Err(foul) = played {
            self.game.foul.get_or_insert((foul, read.min(self.game.told.len())));
        }
        if played == Err(Foul::OutOfTurn) {
            self.strays += 1;
            return (self.strays < STRAYS).then(Vec::new);
        }
        self.game.requests.push(Request { rank, read, typed: self.typed.take() });
        played.ok().and_then(|()| self.news())
    }

    fn news(&mut self) -> Option<Vec<String>> {
        let seat = self.plan.seat;
        if self.table.referee.turn() == Some(1 - seat) {
            self.table.referee.abandon(1 - seat, Trouble::Disconnected);
        }
        let news = match self.plan.opponent {
            Opponent::Unknown => &[Message::Error(Trouble::UnknownOpponent)],
            _ => self.table.news(seat),
        };
        self.game.told.extend(news);
        let lines = news.iter().map(|message| message.line()).collect();
        if self.plan.cut_short && self.is_over() { self.stop(Stop::Decided) } else { Some(lines) }
    }

    fn is_over(&self) -> bool {
        self.game.told.last().is_some_and(|message| message.is_last())
    }

    fn stop(&mut self, why: Stop) -> Option<Vec<String>> {
        self.game.stopped = Some(why);
        None
    }
}

fn last_line(output: &str) -> String {
    output.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default().to_lowercase()
}

/// Whether a prompt plainly wants the number of a choice, and not a name.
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
