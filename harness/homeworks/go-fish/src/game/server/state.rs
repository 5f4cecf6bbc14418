//! The server's state: the connected clients, the opponents that they wait for, and the games in
//! progress. It receives lines and times and produces events, so it can be tested without a socket
//! or a clock.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use viva_model::dialogue::text::visible;

use crate::game::protocol::ClientLine;
use crate::game::{
    BuiltInPlayer, Deal, ErrorCode, GameSession, Message, PlayerIndex, SeededRandom, Strategy,
};

/// How long a new client may take to send its first line.
const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a client has to make a request after it starts to wait for a message during its own
/// turn. Another of its threads may still make the request.
const STALL_TIMEOUT: Duration = Duration::from_secs(2);

/// Identifies a connection or a game. Later ones have higher numbers.
pub type Id = u64;

#[derive(Clone, Copy)]
pub struct ServerSettings {
    pub seed: u64,
    /// How long a client may take over a request, or wait for its opponent.
    pub timeout: Duration,
}

#[derive(Debug, PartialEq)]
pub enum Event {
    Send(Id, String),
    Close(Id),
    Log(String),
}

struct Client {
    state: ClientState,
    /// When the server stops waiting for this client, or for its opponent to connect.
    deadline: Option<Instant>,
}

#[derive(PartialEq)]
enum ClientState {
    New,
    Waiting { name: String, opponent: String },
    Playing { game: Id, player_index: PlayerIndex },
}

struct ActiveGame {
    session: GameSession,
    /// The connection of each player, or `None` for a built-in player.
    clients: [Option<Id>; 2],
    names: [String; 2],
}

pub struct ServerState {
    /// What the server must do next.
    pub events: VecDeque<Event>,
    settings: ServerSettings,
    max_clients: usize,
    clients: BTreeMap<Id, Client>,
    games: BTreeMap<Id, ActiveGame>,
    clients_so_far: Id,
    games_so_far: Id,
}

impl ServerState {
    pub fn new(settings: ServerSettings, max_clients: usize) -> ServerState {
        ServerState {
            events: VecDeque::new(),
            settings,
            max_clients,
            clients: BTreeMap::new(),
            games: BTreeMap::new(),
            clients_so_far: 0,
            games_so_far: 0,
        }
    }

    /// Registers a new connection. If the server is full, it drops the oldest client that has not
    /// named an opponent.
    pub fn add_client(&mut self, now: Instant) -> Id {
        self.clients_so_far += 1;
        let id = self.clients_so_far;
        self.clients
            .insert(id, Client { state: ClientState::New, deadline: Some(now + HELLO_TIMEOUT) });
        if self.clients.len() > self.max_clients {
            let silent = self.find(&ClientState::New).unwrap_or(id);
            self.refuse(silent, "The server is full. Try again in a minute.");
        }
        id
    }

    pub fn receive_line(&mut self, id: Id, line: &str, now: Instant) {
        let Some(client) = self.clients.get_mut(&id) else { return };
        match (ClientLine::parse(line), &client.state) {
            (Err(why), _) => self.refuse(id, &why),
            (Ok(ClientLine::Hello { name, opponent }), ClientState::New) => {
                self.find_opponent(id, name, opponent, now)
            }
            (Ok(ClientLine::Ask { rank, read }), &ClientState::Playing { game, player_index }) => {
                match self.game(game).session.request(player_index, rank, read) {
                    Ok(()) => self.after_move(game, now),
                    Err(illegal_request) => self.disconnect(
                        id,
                        ErrorCode::IllegalRequest,
                        &format!("You {illegal_request}."),
                    ),
                }
            }
            (Ok(ClientLine::Wait { read }), &ClientState::Playing { game, player_index }) => {
                if self.games[&game].session.awaits(player_index, read) {
                    client.deadline = client.deadline.min(Some(now + STALL_TIMEOUT));
                }
            }
            (Ok(ClientLine::Hello { .. }), _) => self.refuse(id, "You are connected already."),
            _ => self.disconnect(id, ErrorCode::IllegalRequest, "The game has not begun."),
        }
    }

    pub fn enforce_time_limits(&mut self, now: Instant) {
        let late = |client: &Client| client.deadline.is_some_and(|deadline| deadline <= now);
        let late = self.clients.iter().filter(|(_, client)| late(client));
        for id in late.map(|(id, _)| *id).collect::<Vec<_>>() {
            match self.clients.get(&id).map(|client| &client.state) {
                Some(ClientState::Waiting { name, opponent }) => {
                    let why = format!("Nobody called {opponent} came to play {name}.");
                    self.disconnect(id, ErrorCode::UnknownOpponent, &why);
                }
                Some(ClientState::Playing { .. }) => {
                    self.refuse(id, "No request followed YOUR_TURN.")
                }
                _ => self.refuse(id, "No opponent was named in time."),
            }
        }
    }

    pub fn connection_lost(&mut self, id: Id) {
        self.refuse(id, "The connection was lost.");
    }

    pub fn refuse(&mut self, id: Id, why: &str) {
        self.disconnect(id, ErrorCode::Disconnected, why);
    }

    fn find_opponent(&mut self, id: Id, name: String, opponent: String, now: Instant) {
        if let Some(strategy) = Strategy::named(&opponent) {
            return self.start([(Some(id), name), (None, opponent)], Some(strategy), now);
        }
        if opponent.is_empty() {
            return self.disconnect(
                id,
                ErrorCode::UnknownOpponent,
                "The opponent's name is empty.",
            );
        }
        if Strategy::named(&name).is_some() {
            let why = format!("{name} is a built-in player. Set FISH_NAME to another name.");
            return self.refuse(id, &why);
        }
        let waiting_for_this_client =
            ClientState::Waiting { name: opponent.clone(), opponent: name.clone() };
        if let Some(other) = self.find(&waiting_for_this_client) {
            return self.start([(Some(other), opponent), (Some(id), name)], None, now);
        }
        self.remark(id, &format!("You are {name}. Waiting for {opponent} to name you."));
        self.events.push_back(Event::Log(format!("{name} waits for {opponent}")));
        let deadline = Some(now + self.settings.timeout);
        self.clients
            .insert(id, Client { state: ClientState::Waiting { name, opponent }, deadline });
    }

    fn start(
        &mut self,
        mut players: [(Option<Id>, String); 2],
        strategy: Option<Strategy>,
        now: Instant,
    ) {
        self.games_so_far += 1;
        let game = self.games_so_far;
        let mut random = SeededRandom::new(self.settings.seed, game);
        let deal = Deal::shuffled(&mut random);
        let client_index = random.below(2);
        players.rotate_left(client_index);
        let session = match strategy {
            Some(strategy) => {
                GameSession::against(&deal, 1 - client_index, BuiltInPlayer::new(strategy, random))
            }
            None => GameSession::new(&deal),
        };
        let clients = [players[0].0, players[1].0];
        for (player_index, id) in connected_players(clients) {
            self.clients.insert(
                id,
                Client { state: ClientState::Playing { game, player_index }, deadline: None },
            );
        }
        self.games
            .insert(game, ActiveGame { session, clients, names: players.map(|(_, name)| name) });
        self.after_move(game, now);
    }

    /// Sends both players their new messages after a move. It then sets the deadline for the next
    /// move, or ends the game.
    fn after_move(&mut self, id: Id, now: Instant) {
        self.send_new_messages(id);
        let ActiveGame { session, clients, names: [first, second] } = &self.games[&id];
        let Some(turn) = session.state.turn() else {
            let [firsts, seconds] = session.state.books();
            return self.close(id, &format!("{first} {firsts}, {second} {seconds}"));
        };
        for (player_index, client) in connected_players(*clients) {
            let client = self.clients.get_mut(&client).expect("a playing client is connected");
            client.deadline = (player_index == turn).then(|| now + self.settings.timeout);
        }
    }

    /// Disconnects a client with `ERROR` and the reason. This also ends its game, if it has one.
    fn disconnect(&mut self, id: Id, error_code: ErrorCode, why: &str) {
        let Some(client) = self.clients.remove(&id) else { return };
        self.remark(id, why);
        if let ClientState::Playing { game, player_index } = client.state {
            self.game(game).session.state.abandon(player_index, error_code);
            self.send_new_messages(game);
            let names = &self.games[&game].names;
            let (disconnected, other) = (&names[player_index], &names[1 - player_index]);
            self.close(game, &format!("no result against {other}. To {disconnected}: {why}"));
        } else {
            let error = Event::Send(id, Message::Error(error_code).line() + "\n");
            self.events.extend([error, Event::Close(id)]);
        }
    }

    fn send_new_messages(&mut self, game: Id) {
        for (player_index, id) in connected_players(self.games[&game].clients) {
            let lines = self.game(game).session.lines(player_index);
            if !lines.is_empty() {
                self.events.push_back(Event::Send(id, lines.join("\n") + "\n"));
            }
        }
    }

    fn close(&mut self, game: Id, result: &str) {
        self.events.push_back(Event::Log(format!("game {game}: {result}")));
        for (_, id) in
            connected_players(self.games.remove(&game).expect("a game closes once").clients)
        {
            self.clients.remove(&id);
            self.events.push_back(Event::Close(id));
        }
    }

    /// Sends a remark for the client's user. It does not count as a message, and the libraries
    /// print it.
    fn remark(&mut self, id: Id, text: &str) {
        self.events.push_back(Event::Send(id, format!("# {}\n", visible(text))));
    }

    /// Returns the oldest client in this state.
    fn find(&self, state: &ClientState) -> Option<Id> {
        self.clients.iter().find(|(_, client)| client.state == *state).map(|(id, _)| *id)
    }

    fn game(&mut self, id: Id) -> &mut ActiveGame {
        self.games.get_mut(&id).expect("a playing client has a game")
    }
}

fn connected_players(clients: [Option<Id>; 2]) -> impl Iterator<Item = (PlayerIndex, Id)> {
    clients.into_iter().enumerate().filter_map(|(player_index, id)| Some((player_index, id?)))
}

#[cfg(test)]
mod tests;
