//! Go Fish, level one: keeps track of its hand, and asks for the lowest rank in it.
//!
//! Team: Sam Sample
//! Helpers: none

mod fishnet;

use std::io::{self, Write};

const RANKS: usize = 13;

fn main() -> io::Result<()> {
    print!("Against whom shall I play? ");
    io::stdout().flush()?;
    let mut name = String::new();
    io::stdin().read_line(&mut name)?;
    fishnet::connect(name.trim());
    println!("{}", play());
    Ok(())
}

/// Plays one game, and gives the line that says how it went.
fn play() -> &'static str {
    let mut hand = [0; RANKS];
    loop {
        let message = fishnet::get_message();
        match message[0] {
            fishnet::DEALT | fishnet::DREW => hand[message[1]] += 1,
            fishnet::RECEIVED => hand[message[1]] += message[2],
            fishnet::ASKED | fishnet::BOOKED => hand[message[1]] = 0,
            fishnet::YOUR_TURN => fishnet::request_card(lowest_rank(&hand)),
            fishnet::GAME_OVER if message[1] > message[2] => return "I won!",
            fishnet::GAME_OVER if message[1] < message[2] => return "I lost.",
            fishnet::GAME_OVER => return "It's a tie.",
            fishnet::ERROR => return "The game was broken off.",
            _ => {}
        }
    }
}

fn lowest_rank(hand: &[usize; RANKS]) -> usize {
    (0..RANKS).find(|&rank| hand[rank] > 0).expect("a turn comes only with a card in hand")
}
