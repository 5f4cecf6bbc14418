//! The TCP server. One thread polls every socket and never blocks on one, so that no client
//! can hold up another. What the lines mean is the business of [`hall`].

mod hall;

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::time::{Duration, Instant};

pub use hall::Settings;
use hall::{Event, Hall, Id};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

const MAX_CONNECTIONS: u64 = 2000;
/// In bytes, without the line break.
const MAX_LINE: usize = 256;
/// Descriptors that are kept for the listener, the standard streams and a newcomer.
const SPARE_DESCRIPTORS: u64 = 16;
/// How often the time limits are looked at.
const TICK: Duration = Duration::from_millis(250);
/// How long a connection stays open after its last message. Closing one at once, with a line
/// of the client's still on its way, would reset it and could lose that message.
const LINGER: Duration = Duration::from_secs(2);

struct Connection {
    stream: TcpStream,
    /// The start of a line whose end has not come yet.
    partial: Vec<u8>,
}

pub struct Server {
    listener: TcpListener,
    connections: BTreeMap<Id, Connection>,
    /// The connections that the hall is done with, and when each is closed, the earliest first.
    lingering: VecDeque<(Instant, Id)>,
    room: usize,
    hall: Hall,
}

impl Server {
    pub fn new(listener: TcpListener, settings: Settings) -> io::Result<Server> {
        listener.set_nonblocking(true)?;
        // The standard library's queue of 128 overflows when a whole class connects at once.
        rustix::net::listen(&listener, MAX_CONNECTIONS as i32)?;
        let room = make_room() as usize;
        let hall = Hall::new(settings, room);
        Ok(Server {
            listener,
            connections: BTreeMap::new(),
            lingering: VecDeque::new(),
            room,
            hall,
        })
    }

    /// Serves until the process ends. `log` gets a line for each game and each refusal.
    pub fn run(mut self, mut log: impl FnMut(&str)) -> io::Result<()> {
        let mut next_tick = Instant::now();
        loop {
            let ready = self.ready()?;
            let now = Instant::now();
            for id in ready {
                self.read(id, now);
                self.act(&mut log);
            }
            if now >= next_tick {
                self.hall.enforce_time_limits(now);
                self.act(&mut log);
                next_tick = now + TICK;
            }
            // A few at a time, so that a stream of newcomers cannot starve the games.
            for _ in 0..64 {
                let Ok((stream, _)) = self.listener.accept() else { break };
                if stream.set_nonblocking(true).and(stream.set_nodelay(true)).is_ok() {
                    let connection = Connection { stream, partial: Vec::new() };
                    self.connections.insert(self.hall.enter(now), connection);
                    self.act(&mut log);
                }
            }
        }
    }

    /// Waits for something to happen, a tick at most, and gives the connections to read.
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
                return self.hall.lose(id);
            }
            Ok(count) => count,
        };
        for &byte in &buffer[..count] {
            if byte == b'\n' {
                self.hall.hear(id, &String::from_utf8_lossy(&connection.partial), now);
                connection.partial.clear();
            } else if connection.partial.len() < MAX_LINE {
                connection.partial.push(byte);
            } else {
                return self.hall.refuse(id, &format!("A line may have {MAX_LINE} bytes at most."));
            }
        }
    }

    fn act(&mut self, log: &mut impl FnMut(&str)) {
        while let Some(event) = self.hall.events.pop_front() {
            match event {
                Event::Send(id, text) => {
                    // A whole game fits in a socket's buffer, so a full one is a lost client.
                    let Some(connection) = self.connections.get_mut(&id) else { continue };
                    if connection.stream.write_all(text.as_bytes()).is_err() {
                        self.hall.lose(id);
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
            && (until <= Instant::now() || self.connections.len() > self.room)
        {
            self.connections.remove(&id);
            self.lingering.pop_front();
        }
    }
}

/// Raises the limit on open files as far as needed and allowed, and gives the number of
/// connections that fit.
fn make_room() -> u64 {
    let limit = getrlimit(Resource::Nofile);
    let wanted = (MAX_CONNECTIONS + SPARE_DESCRIPTORS).min(limit.maximum.unwrap_or(u64::MAX));
    let current = limit.current.unwrap_or(u64::MAX);
    let raised = Rlimit { current: Some(wanted), ..limit };
    let enough = current >= wanted || setrlimit(Resource::Nofile, raised).is_ok();
    if enough { wanted } else { current }.saturating_sub(SPARE_DESCRIPTORS)
}
