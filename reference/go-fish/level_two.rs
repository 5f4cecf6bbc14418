//! Go Fish, level two: remembers what each request gave away about the opponent's hand.
//!
//! Team: Sam Sample
//! Helpers: none

mod fishnet;

use std::cmp::Ordering;
use std::io::{self, Write};

const RANKS: usize = 13;

/// What we know about one rank.
#[derive(Clone, Copy, Default)]
struct Knowledge {
    in_hand: usize,
    /// The opponent asked for it, and we have not taken it since.
    opponent_holds: bool,
    /// The turn on which we last asked for it. Right after that, the opponent had none.
    last_asked: usize,
}

fn main() -> io::Result<()> {
    print!("Against whom shall I play? ");
    io::stdout().flush()?;
    let mut opponent = String::new();
    io::stdin().read_line(&mut opponent)?;
    fishnet::connect(opponent.trim());

    let mut ranks = [Knowledge::default(); RANKS];
    let mut turn = 0;
    loop {
        match fishnet::get_message()[..] {
            [fishnet::DEALT | fishnet::DREW, rank] => ranks[rank].in_hand += 1,
            [fishnet::BOOKED, rank] => ranks[rank].in_hand = 0,
            [fishnet::RECEIVED, rank, count] => {
                ranks[rank].in_hand += count;
                ranks[rank].opponent_holds = false;
                ranks[rank].last_asked = turn;
            }
            [fishnet::ASKED, rank, count] => {
                ranks[rank].in_hand -= count;
                ranks[rank].opponent_holds = true;
            }
            [fishnet::YOUR_TURN] => {
                turn += 1;
                fishnet::request_card(choose(&ranks));
            }
            [fishnet::GAME_OVER, mine, theirs] => break announce(mine, theirs),
            [fishnet::ERROR, code] => break println!("The game was broken off (error {code})."),
            _ => {}
        }
    }
    Ok(())
}

/// A sure catch if there is one. Otherwise the rank that the opponent has had longest to draw.
fn choose(ranks: &[Knowledge; RANKS]) -> usize {
    let held = || (0..RANKS).filter(|&rank| ranks[rank].in_hand > 0);
    let sure_catch = held().find(|&rank| ranks[rank].opponent_holds);
    let longest_untried = held().min_by_key(|&rank| ranks[rank].last_asked);
    sure_catch.or(longest_untried).expect("a turn comes only with a card in hand")
}

fn announce(mine: usize, theirs: usize) {
    match mine.cmp(&theirs) {
        Ordering::Greater => println!("I won!"),
        Ordering::Less => println!("I lost, {mine} books to {theirs}."),
        Ordering::Equal => println!("It's a tie."),
    }
}
