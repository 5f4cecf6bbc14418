//! viva in a student's hands: the kit, the folder that `start` makes, and the commands in it.

mod folder;
mod kit;
mod replay;

use std::path::Path;

use assert_cmd::assert::Assert;
use serde_json::Value;

use crate::support::{checkout, viva};

/// Runs viva in a folder. Blanks part the arguments.
fn run(folder: &Path, line: &str) -> Assert {
    viva().current_dir(folder).args(line.split(' ')).assert()
}

fn printed(ran: &Assert) -> String {
    let output = ran.get_output();
    String::from_utf8_lossy(&[&*output.stdout, &*output.stderr].concat()).into_owned()
}

fn result(folder: &Path, line: &str) -> Value {
    let ran = run(folder, &format!("{line} --format json"));
    serde_json::from_slice(&ran.get_output().stdout).unwrap_or_else(|_| panic!("{}", printed(&ran)))
}

/// A guesser in C that never reaches 100, and the same with that mended.
fn guessers() -> [String; 2] {
    let buggy = std::fs::read_to_string(checkout("fixtures/guess/bugs/sticks-at-99.c")).unwrap();
    let mended = buggy.replace("low = guess", "low = guess + 1");
    let mended = mended.replace("high = guess", "high = guess - 1");
    [buggy, mended]
}
