//! Turns the evidence into verdicts. Nothing in this module runs a program.

mod exhibits;
mod finds;
mod halves;
mod hints;
mod model;
mod review;
mod stops;

pub use review::without_dialect;
use viva_model::result::{Status, Verdict, possibility};

use super::evidence::GuessEvidence;

pub const FINDS: &str = "finds";
pub const HALVES: &str = "halves";
pub const NOT_RANDOM: &str = "not-random";
pub const STOPS: &str = "stops";
pub const ALL: [&str; 4] = [FINDS, HALVES, NOT_RANDOM, STOPS];

/// What the checks need to know apart from the evidence.
pub struct CheckSettings<'a> {
    pub max_guesses: usize,
    pub student: Option<&'a str>,
    /// Whether an instructor gave this student's dialect, so that the program's wording is not
    /// questioned.
    pub trusted: bool,
    /// Whether the source prints prompts without flushing them.
    pub unflushed: bool,
}

/// Returns one verdict for each check in [`ALL`], in that order.
pub fn decide(evidence: &GuessEvidence, settings: &CheckSettings) -> Vec<Verdict> {
    if let Some(needs_review) = review::needs_review(evidence, settings) {
        return review::all_pending(needs_review);
    }
    let mut finds = finds::finds(evidence).note(evidence.interpretation.dialect.sentence());
    if !evidence.untold.words.is_empty() {
        finds =
            finds.note(format!("{} Tell the player what to type.", review::never_told(evidence)));
    }
    if settings.unflushed {
        finds = finds.note(possibility(review::FLUSH));
    }
    let not_random = not_random(evidence);
    let nothing_found = evidence.found().next().is_none();
    let without_a_win = |id| match finds.status {
        Status::Failed => Verdict::blocked(id, FINDS),
        _ => review::pending(id),
    };
    let halves = match not_random.status {
        Status::Failed => Verdict::blocked(HALVES, NOT_RANDOM),
        _ if nothing_found => without_a_win(HALVES),
        _ => halves::halves(evidence, settings.max_guesses),
    };
    let stops = if nothing_found { without_a_win(STOPS) } else { stops::stops(evidence) };
    vec![finds, halves, not_random, stops]
}

pub fn stops_after_each_win(evidence: &GuessEvidence) -> bool {
    stops::stops(evidence).status == Status::Passed
}

fn not_random(evidence: &GuessEvidence) -> Verdict {
    let Some([one, other]) = &evidence.differing_games else {
        return Verdict::passed(NOT_RANDOM, "The same answers always brought the same guesses.");
    };
    let mut pairs = one.guesses.iter().zip(&other.guesses).enumerate();
    let (at, (a, b)) = pairs.find(|(_, (a, b))| a.value != b.value).expect("the games differ");
    let which =
        if at == 0 { "its first guess".to_owned() } else { format!("its guess number {}", at + 1) };
    let message = format!(
        "I ran your program twice and gave the same answers, but {which} was {} once and {} the other time.",
        a.value, b.value
    );
    Verdict::failed(NOT_RANDOM, "random", message)
        .expected("the same guesses in both runs")
        .hint("Do not pick a guess at random. Take the middle of the numbers that are still possible.")
        .dialogue("One run", &exhibits::up_to(&one.transcript, a.turn))
        .dialogue("Another run", &exhibits::up_to(&other.transcript, b.turn))
}
