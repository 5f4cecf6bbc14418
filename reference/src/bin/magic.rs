//! Magic: finds the player's number, from 1 to 255, with eight questions.
//!
//! Every such number is a sum of some of 1, 2, 4, ..., 128. Each list holds the numbers whose
//! sum uses one of these, so each `yes` gives away one part of the sum.

use std::io::{self, Write};

const LISTS: u32 = 8;
const LARGEST: u32 = 255;
const WIDTH: usize = 80;

fn main() {
    println!("Think of a number between 1 and {LARGEST}.");
    println!("I will guess the number you are thinking of.");

    let mut sum = 0;
    for k in 0..LISTS {
        let first = 1 << k;
        print_list(first);
        match ask("Is it in the list above? (yes or no): ") {
            Some(true) => sum += first,
            Some(false) => {}
            None => {
                println!("\nThe input ended, so I cannot finish.");
                return;
            }
        }
        println!();
    }

    if sum == 0 {
        println!("Every number between 1 and {LARGEST} is in some list. Please look again.");
    } else {
        println!("You are thinking of {sum}");
    }
}

/// Prints the numbers that have the same bit set as `first`, in rows that fit the screen.
fn print_list(first: u32) {
    let mut column = 0;
    for number in first..=LARGEST {
        if number & first != 0 {
            let text = format!("{number} ");
            if column + text.len() > WIDTH {
                println!();
                column = 0;
            }
            print!("{text}");
            column += text.len();
        }
    }
    println!();
}

/// Asks until the player says yes or no. Gives `None` if the input ends first.
fn ask(question: &str) -> Option<bool> {
    loop {
        print!("{question}");
        // Without a line break, the question would stay in the buffer, unseen.
        io::stdout().flush().ok()?;
        let line = io::stdin().lines().next()?.unwrap_or_default();
        match line.trim().to_lowercase().as_str() {
            "yes" => return Some(true),
            "no" => return Some(false),
            _ => println!("Please type yes or no."),
        }
    }
}
