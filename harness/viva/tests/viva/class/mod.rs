//! `viva grade` and `viva merge`.

mod bugs;
mod evidence;
mod format_1;
mod listing;
mod output_folder;
mod overview;
mod report;
mod resume;
mod shards;
mod wordings;

use crate::browser;
use crate::teacher::{RUBRIC, SIGNED, TeacherFolder, UNSIGNED, assert_contains};

/// A guesser in C that looks from 0 to `top`.
fn guesser(top: usize) -> String {
    include_str!("guess.c").replace("TOP", &top.to_string())
}
