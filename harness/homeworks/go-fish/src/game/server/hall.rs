//! Who is connected, who waits for whom, and the games under way. Lines and times come in,
//! events go out, and no socket or clock is touched.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use viva_model::dialogue::text::visible;

use crate::game::wire::Said;
use crate::game::{BuiltIn, Chance, Deal, Message, Seat, Strategy, Table, Trouble};

/// How long a newcomer may take to say who it is.
const HELLO_TIME: Duration = Duration::from_secs(10);
/// How long a client that reads on past `YOUR_TURN` has left: another thread may yet answer.
const STALL_TIME: Duration = Duration::from_secs(2);

/// A connection or a game. Later ones have higher numbers.
pub type Id = u64;

#[derive(Clone, Copy)]
pub struct Settings {
    pub seed: u64,
    /// How long a client may take over a request, or wait for its opponent.
    pub patience: Duration,
}

#[derive(Debug, PartialEq)]
pub enum Event {
    Send(Id, String),
    Close(Id),
    Log(String),
}

struct Client {
    state: State,
    /// When the server stops waiting for it, or for its opponent to come.
    deadline: Option<Instant>,
}

#[derive(PartialEq)]
enum State {
    New,
    Waiting { name: String, opponent: String },
    Playing { game: Id, seat: Seat },
}

struct Game {
    table: Table,
    /// `None` for a built-in player.
    clients: [Option<Id>; 2],
    names: [String; 2],
}

pub struct Hall {
    /// What the server must do next.
    pub events: VecDeque<Event>,
    settings: Settings,
    room: usize,
    clients: BTreeMap<Id, Client>,
    games: BTreeMap<Id, Game>,
    clients_so_far: Id,
    games_so_far: Id,
}

impl Hall {
    pub fn new(settings: Settings, room: usize) -> Hall {
        Hall {
            events: VecDeque::new(),
            settings,
            room,
            clients: BTreeMap::new(),
            games: BTreeMap::new(),
            clients_so_far: 0,
            games_so_far: 0,
        }
    }

    /// Takes in a new connection. In a full hall, the one that has been silent longest leaves.
    pub fn enter(&mut self, now: Instant) -> Id {
        self.clients_so_far += 1;
        let id = self.clients_so_far;
        self.clients.insert(id, Client { state: State::New, deadline: Some(now + HELLO_TIME) });
        if self.clients.len() > self.room {
            let silent = self.find(&State::New).unwrap_or(id);
            self.refuse(silent, "The server is full. Try again in a minute.");
        }
        id
    }

    pub fn hear(&mut self, id: Id, line: &str, now: Instant) {
        let Some(client) = self.clients.get_mut(&id) else { return };
        match (Said::parse(line), &client.state) {
            (Err(why), _) => self.refuse(id, &why),
            (Ok(Said::Hello { name, opponent }), State::New) => self.greet(id, name, opponent, now),
            (Ok(Said::Ask { rank, read }), &State::Playing { game, seat }) => {
                match self.game(game).table.request(seat, rank, read) {
                    Ok(()) => self.carry_on(game, now),
                    Err(foul) => self.dismiss(id, Trouble::IllegalRequest, &format!("You {foul}.")),
                }
            }
            (Ok(Said::Wait { read }), &State::Playing { game, seat }) => {
                if self.games[&game].table.awaits(seat, read) {
                    client.deadline = client.deadline.min(Some(now + STALL_TIME));
                }
            }
            (Ok(Said::Hello { .. }), _) => self.refuse(id, "You are connected already."),
            _ => self.dismiss(id, Trouble::IllegalRequest, "The game has not begun."),
        }
    }

    pub fn enforce_time_limits(&mut self, now: Instant) {
        let late = |client: &Client| client.deadline.is_some_and(|deadline| deadline <= now);
        let late = self.clients.iter().filter(|(_, client)| late(client));
        for id in late.map(|(id, _)| *id).collect::<Vec<_>>() {
            match self.clients.get(&id).map(|client| &client.state) {
                Some(State::Waiting { name, opponent }) => {
                    let why = format!("Nobody called {opponent} came to play {name}.");
                    self.dismiss(id, Trouble::UnknownOpponent, &why);
                }
                Some(State::Playing { .. }) => self.refuse(id, "No request followed YOUR_TURN."),
                _ => self.refuse(id, "No opponent was named in time."),
            }
        }
    }

    pub fn lose(&mut self, id: Id) {
        self.refuse(id, "The connection was lost.");
    }

    pub fn refuse(&mut self, id: Id, why: &str) {
        self.dismiss(id, Trouble::Disconnected, why);
    }

    fn greet(&mut self, id: Id, name: String, opponent: String, now: Instant) {
        if let Some(strategy) = Strategy::named(&opponent) {
            return self.start([(Some(id), name), (None, opponent)], Some(strategy), now);
        }
        if opponent.is_empty() {
            return self.dismiss(id, Trouble::UnknownOpponent, "The opponent's name is empty.");
        }
        if Strategy::named(&name).is_some() {
            let why = format!("{name} is a built-in player. Set FISH_NAME to another name.");
            return self.refuse(id, &why);
        }
        let mirror = State::Waiting { name: opponent.clone(), opponent: name.clone() };
        if let Some(other) = self.find(&mirror) {
            return self.start([(Some(other), opponent), (Some(id), name)], None, now);
        }
        self.remark(id, &format!("You are {name}. Waiting for {opponent} to name you."));
        self.events.push_back(Event::Log(format!("{name} waits for {opponent}")));
        let deadline = Some(now + self.settings.patience);
        self.clients.insert(id, Client { state: State::Waiting { name, opponent }, deadline });
    }

    fn start(
        &mut self,
        mut players: [(Option<Id>, String); 2],
        strategy: Option<Strategy>,
        now: Instant,
    ) {
        self.games_so_far += 1;
        let game = self.games_so_far;
        let mut chance = Chance::new(self.settings.seed, game);
        let deal = Deal::shuffled(&mut chance);
        let turned = chance.below(2);
        players.rotate_left(turned);
        let table = match strategy {
            Some(strategy) => Table::against(&deal, 1 - turned, BuiltIn::new(strategy, chance)),
            None => Table::new(&deal),
        };
        let clients = [players[0].0, players[1].0];
        for (seat, id) in seated(clients) {
            self.clients
                .insert(id, Client { state: State::Playing { game, seat }, deadline: None });
        }
        self.games.insert(game, Game { table, clients, names: players.map(|(_, name)| name) });
        self.carry_on(game, now);
    }

    /// After a move: tells both players, and starts the clock of the next or ends the game.
    fn carry_on(&mut self, id: Id, now: Instant) {
        self.send_news(id);
        let Game { table, clients, names: [first, second] } = &self.games[&id];
        let Some(turn) = table.referee.turn() else {
            let [firsts, seconds] = table.referee.books();
            return self.close(id, &format!("{first} {firsts}, {second} {seconds}"));
        };
        for (seat, client) in seated(*clients) {
            let client = self.clients.get_mut(&client).expect("a seated client is connected");
            client.deadline = (seat == turn).then(|| now + self.settings.patience);
        }
    }

    /// Sends a client away with `ERROR` and the reason, which ends its game if it has one.
    fn dismiss(&mut self, id: Id, trouble: Trouble, why: &str) {
        let Some(client) = self.clients.remove(&id) else { return };
        self.remark(id, why);
        if let State::Playing { game, seat } = client.state {
            self.game(game).table.referee.abandon(seat, trouble);
            self.send_news(game);
            let names = &self.games[&game].names;
            let (culprit, other) = (&names[seat], &names[1 - seat]);
            self.close(game, &format!("no result against {other}. To {culprit}: {why}"));
        } else {
            let error = Event::Send(id, Message::Error(trouble).line() + "\n");
            self.events.extend([error, Event::Close(id)]);
        }
    }

    fn send_news(&mut self, game: Id) {
        for (seat, id) in seated(self.games[&game].clients) {
            let lines = self.game(game).table.lines(seat);
            if !lines.is_empty() {
                self.events.push_back(Event::Send(id, lines.join("\n") + "\n"));
            }
        }
    }

    fn close(&mut self, game: Id, result: &str) {
        self.events.push_back(Event::Log(format!("game {game}: {result}")));
        for (_, id) in seated(self.games.remove(&game).expect("a game closes once").clients) {
            self.clients.remove(&id);
            self.events.push_back(Event::Close(id));
        }
    }

    /// A line for the person behind a client. It is no message, and the libraries print it.
    fn remark(&mut self, id: Id, text: &str) {
        self.events.push_back(Event::Send(id, format!("# {}\n", visible(text))));
    }

    /// The earliest client in this state.
    fn find(&self, state: &State) -> Option<Id> {
        self.clients.iter().find(|(_, client)| client.state == *state).map(|(id, _)| *id)
    }

    fn game(&mut self, id: Id) -> &mut Game {
        self.games.get_mut(&id).expect("a playing client has a game")
    }
}

fn seated(clients: [Option<Id>; 2]) -> impl Iterator<Item = (Seat, Id)> {
    clients.into_iter().enumerate().filter_map(|(seat, id)| Some((seat, id?)))
}

#[cfg(test)]
mod tests;
