//! Which program counts, when a submission holds several, such as last week's beside this one.

use crate::build::Candidate;
use crate::result::{Status, SubmissionResult};

/// Grades the programs in turn, until one loses no point, and gives the best result.
pub fn best(
    candidates: &[Candidate],
    grade: impl Fn(&Candidate) -> SubmissionResult,
) -> SubmissionResult {
    let mut results = Vec::new();
    for candidate in candidates {
        let result = grade(candidate);
        let perfect = result.score == Some(result.max_score);
        results.push(result);
        if perfect {
            break;
        }
    }
    let chosen = choose(&results);
    let mut result = results.swap_remove(chosen);
    if candidates.len() > 1 {
        let mains: Vec<&str> = candidates.iter().map(|one| one.main.as_str()).collect();
        result.notes.push(format!(
            "There is more than one program here ({}). This result is for {}, which did best.",
            mains.join(", "),
            mains[chosen]
        ));
    }
    result
}

/// A program that earns half the points is this homework. Short of that, one that could not
/// be judged may be, so it is not passed over for a poor score of another.
fn choose(results: &[SubmissionResult]) -> usize {
    let merit = |result: &SubmissionResult| {
        let earned = result.points_so_far();
        let convincing = earned + earned >= result.max_score;
        let at_best = earned + result.points_pending();
        (convincing, at_best, earned, !result.has(Status::Error))
    };
    // `max_by_key` gives the last of equals, and the first candidate is the likeliest.
    (0..results.len())
        .rev()
        .max_by_key(|&index| merit(&results[index]))
        .expect("there is a program")
}
