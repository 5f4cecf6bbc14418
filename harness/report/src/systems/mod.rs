//! One result, in the formats that other systems read.
//!
//! Most of these formats have no pending status. Each module explains how it prevents a pending
//! check from looking like a zero.

pub mod asciicast;
pub mod classroom50;
pub mod github;
pub mod gradescope;
pub mod junit;

use anstream::adapter::strip_str;
use viva_model::result::{CheckResult, Points};

use super::terminal;

/// Returns a check's id. For a pending check, it adds how many points the check is worth.
fn name(check: &CheckResult) -> String {
    match check.score {
        Some(_) => check.verdict.id.clone(),
        None if check.max_score == Points::ZERO => format!("{} (pending)", check.verdict.id),
        None => format!("{} (pending, worth {})", check.verdict.id, check.max_score),
    }
}

/// Renders a check as for a terminal, but without colour. Its only control character is `\n`.
fn explanation(check: &CheckResult) -> String {
    strip_str(&terminal::check(check)).to_string()
}

fn without_exhibits(check: &CheckResult) -> CheckResult {
    let mut check = check.clone();
    check.verdict.exhibits.clear();
    check
}
