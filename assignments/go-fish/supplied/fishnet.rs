//! The Go Fish library: `connect`, `get_message` and `request_card`.
//!
//! `FISH_SERVER` holds the server's HOST:PORT, and `FISH_NAME` your own name. The grader uses
//! its own copy of this file, so changes to it do not count.
#![allow(dead_code)] // Few clients use every constant.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::Mutex;

// The types of message. The handout says what follows each.
pub const GAME_OVER: usize = 0;
pub const YOUR_TURN: usize = 1;
pub const DEALT: usize = 2;
pub const RECEIVED: usize = 3;
pub const DREW: usize = 4;
pub const ASKED: usize = 5;
pub const OPPONENT_DREW: usize = 6;
pub const BOOKED: usize = 7;
pub const OPPONENT_BOOKED: usize = 8;
pub const ERROR: usize = 9;

const DISCONNECTED: usize = 4;

type Ends = (Box<dyn Write + Send>, Box<dyn Read + Send>);

struct Game {
    up: Box<dyn Write + Send>,
    down: BufReader<Box<dyn Read + Send>>,
    read: usize,
    owes_request: bool,
    over: bool,
}

static GAME: Mutex<Option<Game>> = Mutex::new(None);

/// Starts a game against the client or built-in player of this name.
pub fn connect(name: &str) {
    let address = setting("FISH_SERVER").unwrap_or("127.0.0.1:7452".to_owned());
    let ends = setting("FISH_PIPES").map_or_else(|| dial(&address), open_pipes);
    let (up, down) = ends.unwrap_or_else(|_| {
        quit(&format!(
            "No Go Fish server answers at {address}: start one with `viva serve` in another terminal."
        ))
    });
    let down = BufReader::new(down);
    let mut game = Game { up, down, read: 0, owes_request: false, over: false };
    let own = ["FISH_NAME", "USER", "USERNAME"].iter().find_map(|variable| setting(variable));
    let own = own.as_deref().unwrap_or("player").split_whitespace().collect::<Vec<_>>();
    game.send(format!("FISH 1 {} {}", own.join("_"), name.replace('\n', " ")));
    *GAME.lock().unwrap() = Some(game);
}

/// Waits for the next message. Its first number is its type.
pub fn get_message() -> Vec<usize> {
    with_game(|game| {
        if game.owes_request || game.over {
            let _ = io::stdout().flush();
            game.send(format!("WAIT {}", game.read));
        }
        let message = match game.receive() {
            Some(message) => message,
            None if game.over => quit("The game is over: no message follows GAME_OVER or ERROR."),
            None => vec![ERROR, DISCONNECTED],
        };
        game.read += 1;
        game.owes_request = message[0] == YOUR_TURN;
        game.over = message[0] == GAME_OVER || message[0] == ERROR;
        if game.over && setting("FISH_PIPES").is_some() {
            // Shows the grader where in your output the game ended.
            print!("\x1b]fish-end\x07");
            let _ = io::stdout().flush();
        }
        message
    })
}

/// Asks the opponent for a rank. Call it once after each `YOUR_TURN`.
pub fn request_card(rank: usize) {
    with_game(|game| {
        game.owes_request = false;
        game.send(format!("ASK {} {}", rank as i64, game.read));
    })
}

impl Game {
    fn send(&mut self, line: String) {
        // If this fails, the next message is an ERROR that says so.
        let _ = self.up.write_all((line + "\n").as_bytes());
    }

    /// The next message, or `None` if the server has hung up.
    fn receive(&mut self) -> Option<Vec<usize>> {
        loop {
            let line = self.down.by_ref().lines().next()?.ok()?;
            match line.strip_prefix('#') {
                Some(remark) => eprintln!("fishnet:{remark}"),
                None => return line.split(' ').map(|word| word.parse().ok()).collect(),
            }
        }
    }
}

fn dial(address: &str) -> io::Result<Ends> {
    let port = if address.contains(':') { "" } else { ":7452" };
    let stream = TcpStream::connect(format!("{address}{port}"))?;
    Ok((Box::new(stream.try_clone()?), Box::new(stream)))
}

fn open_pipes(folder: String) -> io::Result<Ends> {
    let up = File::options().write(true).open(format!("{folder}/up"))?;
    Ok((Box::new(up), Box::new(File::open(format!("{folder}/down"))?)))
}

fn with_game<T>(work: impl FnOnce(&mut Game) -> T) -> T {
    match GAME.lock().unwrap().as_mut() {
        Some(game) => work(game),
        None => quit("Call fishnet::connect before any other function of fishnet."),
    }
}

fn setting(variable: &str) -> Option<String> {
    std::env::var(variable).ok().filter(|value| !value.trim().is_empty())
}

fn quit(sentence: &str) -> ! {
    eprintln!("{sentence}");
    std::process::exit(1)
}
