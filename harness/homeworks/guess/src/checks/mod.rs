//! From evidence to verdicts. Nothing here runs a program.

mod exhibits;
mod finds;
mod halves;
mod review;
mod search_model;
mod stops;

pub use review::without_dialect;
use viva_model::result::{Status, Verdict};

use super::evidence::Evidence;

const FINDS: &str = "finds";
const HALVES: &str = "halves";
const NOT_RANDOM: &str = "not-random";
const STOPS: &str = "stops";
pub const ALL: [&str; 4] = [FINDS, HALVES, NOT_RANDOM, STOPS];

/// What the checks need to know beside the evidence.
pub struct Rules<'a> {
    pub max_guesses: usize,
    pub student: Option<&'a str>,
    /// An instructor pinned this student's dialect, so the program's wording raises no doubt.
    pub trusted: bool,
    /// The source prints prompts that it never flushes.
    pub unflushed: bool,
}

/// One verdict for each of [`ALL`], in that order.
pub fn judge(evidence: &Evidence, rules: &Rules) -> Vec<Verdict> {
    if let Some(doubt) = review::doubt(evidence, rules) {
        return review::all_pending(doubt);
    }
    let mut finds = finds::finds(evidence).note(evidence.reading.dialect.sentence());
    if rules.unflushed {
        finds = finds.note(review::FLUSH);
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
        _ => halves::halves(evidence, rules.max_guesses),
    };
    let stops = if nothing_found { without_a_win(STOPS) } else { stops::stops(evidence) };
    vec![finds, halves, not_random, stops]
}

fn not_random(evidence: &Evidence) -> Verdict {
    let Some([one, other]) = &evidence.discord else {
        return Verdict::passed(NOT_RANDOM, "The same answers always brought the same guesses.");
    };
    let mut pairs = one.guesses.iter().zip(&other.guesses).enumerate();
    let (at, (a, b)) = pairs.find(|(_, (a, b))| a.value != b.value).expect("the games part");
    let which =
        if at == 0 { "its first guess".to_owned() } else { format!("its guess number {}", at + 1) };
    let message = format!(
        "I ran your program twice and gave the same answers, but {which} was {} once and {} the other time.",
        a.value, b.value
    );
    Verdict::failed(NOT_RANDOM, "random", message)
        .expected("the same guesses in both runs")
        .hint("Do not pick a guess by chance. Take the middle of the numbers that are still possible.")
        .dialogue("One run", &exhibits::up_to(&one.transcript, a.turn))
        .dialogue("Another run", &exhibits::up_to(&other.transcript, b.turn))
}
