//! The guessing game: finds the player's number, from 0 to 100, by binary search.
//!
//! The number always lies in `low..=high`. Each wrong guess rules out itself and one half of
//! the rest, so seven guesses are enough.

use std::io::{self, Write};

const SMALLEST: i32 = 0;
const LARGEST: i32 = 100;

enum Answer {
    Right,
    Larger,
    Smaller,
}

fn main() {
    println!("Think of a number from {SMALLEST} to {LARGEST}, and I will find it.");

    let mut low = SMALLEST;
    let mut high = LARGEST;
    while low <= high {
        let guess = (low + high) / 2;
        match ask(guess) {
            Some(Answer::Right) => {
                println!("Your number is {guess}.");
                return;
            }
            Some(Answer::Larger) => low = guess + 1,
            Some(Answer::Smaller) => high = guess - 1,
            None => {
                println!("\nThe input ended, so I cannot finish.");
                return;
            }
        }
    }
    println!("No number fits all of your answers. One of them must be a mistake.");
}

/// Asks until the player gives one of the three answers. Gives `None` if the input ends first.
fn ask(guess: i32) -> Option<Answer> {
    loop {
        print!("Is it {guess}? (yes, larger or smaller): ");
        // Without a line break, the question would stay in the buffer, unseen.
        io::stdout().flush().ok()?;
        let line = io::stdin().lines().next()?.unwrap_or_default();
        match line.trim().to_lowercase().as_str() {
            "yes" => return Some(Answer::Right),
            "larger" => return Some(Answer::Larger),
            "smaller" => return Some(Answer::Smaller),
            _ => println!("Please type yes, or say whether your number is larger or smaller."),
        }
    }
}
