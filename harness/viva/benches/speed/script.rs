//! The script for the other tools: how to build and run a program, and every prompt and reply. viva
//! is not given this information.

use std::path::Path;
use std::process::Command;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::measure::succeed;

pub const FILE: &str = "script.json";

#[derive(Serialize, Deserialize)]
pub struct Script {
    pub build: Vec<String>,
    pub run: Vec<String>,
    pub cases: Vec<Case>,
}

#[derive(Serialize, Deserialize)]
pub struct Case {
    pub turns: Vec<(String, String)>,
    /// Text that must follow the last reply.
    pub last: String,
}

impl Script {
    pub fn read() -> Script {
        serde_json::from_slice(&std::fs::read(FILE).unwrap()).unwrap()
    }

    /// Runs the build command, if the language has one.
    pub fn build_in(&self, folder: &Path) {
        if let [tool, arguments @ ..] = &self.build[..] {
            succeed(Command::new(tool).args(arguments).current_dir(folder));
        }
    }
}

pub fn guess() -> Vec<Case> {
    let case = |secret: i32| {
        let (mut low, mut high, mut turns) = (0, 100, Vec::new());
        while low <= high {
            let guess = (low + high) / 2;
            let reply;
            (reply, low, high) = match secret.cmp(&guess) {
                std::cmp::Ordering::Less => ("smaller", low, guess - 1),
                std::cmp::Ordering::Greater => ("larger", guess + 1, high),
                std::cmp::Ordering::Equal => ("yes", 1, 0),
            };
            turns.push((format!("Is it {guess}? (yes, larger or smaller): "), reply.to_owned()));
        }
        Case { turns, last: "I got it!".to_owned() }
    };
    (0..=100).map(case).collect()
}

pub fn magic() -> Vec<Case> {
    let turn =
        |is_there| ("(yes or no): ".to_owned(), if is_there { "yes" } else { "no" }.to_owned());
    let case = |secret: u32| Case {
        turns: (0..8).map(|bit| turn(secret >> bit & 1 == 1)).collect(),
        last: format!("You are thinking of {secret}"),
    };
    (1..=255).map(case).collect()
}

pub fn median(count: usize) -> Vec<Case> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let case = |_| {
        let mut numbers = [(); 3].map(|()| (random.next_u32() % 199) as i32 - 99);
        let turn = |(nth, number): (_, i32)| (format!("Number {nth}: "), number.to_string());
        let turns = (1..).zip(numbers).map(turn).collect();
        numbers.sort_unstable();
        Case { turns, last: format!("The median is {}", numbers[1]) }
    };
    (0..count).map(case).collect()
}

/// The other tools cannot grade a game, so they only run as many games as viva does.
pub fn go_fish(games: usize) -> Vec<Case> {
    let game = || Case {
        turns: vec![("Against whom shall I play? ".to_owned(), "random".to_owned())],
        last: "Game over".to_owned(),
    };
    std::iter::repeat_with(game).take(games).collect()
}
