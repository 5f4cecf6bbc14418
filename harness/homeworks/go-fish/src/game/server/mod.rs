//! The TCP server. One thread polls every socket and never blocks on one, so that no client can
//! delay another. [`state`] decides what the lines mean.

mod state;

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
pub use state::ServerSettings;
use state::{Event, Id, ServerState};

const MAX_CONNECTIONS: u64 = 2000;
/// The maximum length of a line in bytes, without the line break.
const MAX_LINE: usize = 256;
/// The file descriptors that are reserved for the listener, the standard streams and one new
/// connection.
const SPARE_DESCRIPTORS: u64 = 16;
/// How often the time limits are checked.
const TICK: Duration = Duration::from_millis(250);
/// How long a connection stays open after its last message. If it were closed while a line from the
/// client was still arriving, TCP would reset it and the client could lose that message.
const LINGER: Duration = Duration::from_secs(2);

struct Connection {
    stream: TcpStream,
    /// The start of a line whose end has not arrived yet.
    partial: Vec<u8>,
}

pub struct Server {
    listener: TcpListener,
    connections: BTreeMap<Id, Connection>,
    /// The finished connections and the time at which to close each, earliest first.
    lingering: VecDeque<(Instant, Id)>,
    max_clients: usize,
    server_state: ServerState,
}

impl Server {
    pub fn new(listener: TcpListener, settings: ServerSettings) -> io::Result<Server> {
        listener.set_nonblocking(true)?;
        // The standard library's backlog of 128 overflows when a whole class connects at once.
        rustix::net::listen(&listener, MAX_CONNECTIONS as i32)?;
        let max_clients = raise_file_limit() as usize;
        let server_state = ServerState::new(settings, max_clients);
        Ok(Server {
            listener,
            connections: BTreeMap::new(),
            lingering: VecDeque::new(),
            max_clients,
            server_state,
        })
    }

    /// Serves until the process ends. `log` is called for each finished game, and for each client
    /// that waits for its opponent.
    pub fn run(mut self, mut log: impl FnMut(&str)) -> io::Result<()> {
        let mut next_tick = Instant::now();
        loop {
            let ready = self.ready()?;
            let now = Instant::now();
            for id in ready {
                self.read(id, now);
                self.handle_events(&mut log);
            }
            if now >= next_tick {
                self.server_state.enforce_time_limits(now);
                self.handle_events(&mut log);
                next_tick = now + TICK;
            }
            // Accept only a few connections at a time, so that a burst of new clients cannot delay
            // the games.
            for _ in 0..64 {
                let Ok((stream, _)) = self.listener.accept() else { break };
                if stream.set_nonblocking(true).and(stream.set_nodelay(true)).is_ok() {
                    let connection = Connection { stream, partial: Vec::new() };
                    self.connections.insert(self.server_state.add_client(now), connection);
                    self.handle_events(&mut log);
                }
            }
        }
    }

    /// Waits for activity, for at most one tick, and returns the connections that can be read.
    fn ready(&self) -> io::Result<Vec<Id>> {
        let streams = self.connections.values().map(|connection| &connection.stream);
        let mut watched: Vec<_> =
            streams.map(|stream| PollFd::new(stream, PollFlags::IN)).collect();
        watched.push(PollFd::new(&self.listener, PollFlags::IN));
        let tick = Timespec::try_from(TICK).expect("a short time");
        rustix::io::retry_on_intr(|| poll(&mut watched, Some(&tick)))?;
        let polled = self.connections.keys().zip(watched);
        Ok(polled.filter(|(_, fd)| !fd.revents().is_empty()).map(|(id, _)| *id).collect())
    }

    fn read(&mut self, id: Id, now: Instant) {
        let Some(connection) = self.connections.get_mut(&id) else { return };
        let mut buffer = [0; 2 * MAX_LINE];
        let count = match connection.stream.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => return,
            Ok(0) | Err(_) => {
                self.connections.remove(&id);
                return self.server_state.connection_lost(id);
            }
            Ok(count) => count,
        };
        for &byte in &buffer[..count] {
            if byte == b'\n' {
                self.server_state.receive_line(
                    id,
                    &String::from_utf8_lossy(&connection.partial),
                    now,
                );
                connection.partial.clear();
            } else if connection.partial.len() < MAX_LINE {
                connection.partial.push(byte);
            } else {
                return self
                    .server_state
                    .refuse(id, &format!("A line may have {MAX_LINE} bytes at most."));
            }
        }
    }

    fn handle_events(&mut self, log: &mut impl FnMut(&str)) {
        while let Some(event) = self.server_state.events.pop_front() {
            match event {
                Event::Send(id, text) => {
                    // All the messages of a game fit in a socket's buffer, so a failed write means
                    // that the client is gone.
                    let Some(connection) = self.connections.get_mut(&id) else { continue };
                    if connection.stream.write_all(text.as_bytes()).is_err() {
                        self.server_state.connection_lost(id);
                    }
                }
                Event::Close(id) => {
                    let Some(connection) = self.connections.get(&id) else { continue };
                    let _ = connection.stream.shutdown(Shutdown::Write);
                    self.lingering.push_back((Instant::now() + LINGER, id));
                }
                Event::Log(line) => log(&line),
            }
        }
        while let Some(&(until, id)) = self.lingering.front()
            && (until <= Instant::now() || self.connections.len() > self.max_clients)
        {
            self.connections.remove(&id);
            self.lingering.pop_front();
        }
    }
}

/// Raises the limit on open files as far as is needed and allowed, and returns the number of
/// connections that fit.
fn raise_file_limit() -> u64 {
    let limit = getrlimit(Resource::Nofile);
    let wanted = (MAX_CONNECTIONS + SPARE_DESCRIPTORS).min(limit.maximum.unwrap_or(u64::MAX));
    let current = limit.current.unwrap_or(u64::MAX);
    let raised = Rlimit { current: Some(wanted), ..limit };
    let enough = current >= wanted || setrlimit(Resource::Nofile, raised).is_ok();
    if enough { wanted } else { current }.saturating_sub(SPARE_DESCRIPTORS)
}
