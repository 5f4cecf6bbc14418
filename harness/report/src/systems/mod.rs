//! One result, in the formats that other systems read.
//!
//! Most of them know only passes, failures and numbers. Each file says how it keeps a pending
//! check from reading as a zero.

pub mod asciicast;
pub mod classroom50;
pub mod github;
pub mod gradescope;
pub mod junit;

use anstream::adapter::strip_str;
use viva_model::result::{CheckResult, Points};

use super::terminal;

/// A check's id, with its worth if no score shows that.
fn name(check: &CheckResult) -> String {
    match check.score {
        Some(_) => check.verdict.id.clone(),
        None if check.max_score == Points::ZERO => format!("{} (pending)", check.verdict.id),
        None => format!("{} (pending, worth {})", check.verdict.id, check.max_score),
    }
}

/// What a terminal shows of a check, without colour. It holds no control character but `\n`.
fn explanation(check: &CheckResult) -> String {
    strip_str(&terminal::check(check)).to_string()
}

fn without_exhibits(check: &CheckResult) -> CheckResult {
    let mut check = check.clone();
    check.verdict.exhibits.clear();
    check
}
