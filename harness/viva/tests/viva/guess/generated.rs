//! Grades generated programs, and compares each verdict with the one that is calculated from the
//! program's search.

use serde_json::{Value, json};

use super::program::{Closing, GeneratedProgram};
use super::source::Language::{self, C, Java, JavaScript, Python};
use crate::support::{check, folder, installed, verdict};

#[derive(Default)]
struct GradingSummary {
    wrong: Vec<String>,
    reviews: Vec<u64>,
    /// For each program, how many dialogues were needed in addition to one for each secret.
    learning: Vec<u64>,
}

fn grade(seeds: impl Iterator<Item = u64>, languages: &[Language]) -> GradingSummary {
    let mut summary = GradingSummary::default();
    for seed in seeds {
        let program = GeneratedProgram::generate(seed, languages);
        let submission = folder(&[(program.language.file(), program.source())]);
        let result = check("guess", submission.path());
        summary.learning.push(result["dialogues"].as_u64().unwrap().saturating_sub(101));
        let wrong_verdict = wrong_verdict(&program, &result);
        println!("graded seed {seed} in {:?}: {} dialogues", program.language, result["dialogues"]);
        if result["score"].is_null() || wrong_verdict.is_some() {
            println!(
                "seed {seed}, kept in {}: {wrong_verdict:?}\n  {}",
                submission.keep().display(),
                verdict(&result, "finds")["message"]
            );
        }
        summary.reviews.extend(result["score"].is_null().then_some(seed));
        summary
            .wrong
            .extend(wrong_verdict.map(|wrong_verdict| format!("seed {seed}: {wrong_verdict}")));
    }
    summary.learning.sort_unstable();
    summary
}

/// Describes the first verdict that differs from the calculated one. A review does not count as
/// wrong.
fn wrong_verdict(program: &GeneratedProgram, result: &Value) -> Option<String> {
    let (missed, worst) = (program.search.missed(), program.search.worst());
    let status = |passes: bool| if passes { "passed" } else { "failed" };
    let on_wins = |passes: bool| if worst.is_some() { status(passes) } else { "blocked" };
    let expected_statuses = [
        ("finds", status(missed.is_empty())),
        ("halves", on_wins(worst <= Some(8))),
        ("not-random", "passed"),
        ("stops", on_wins(program.closing != Closing::KeepsAsking)),
    ];
    for (id, expected) in expected_statuses {
        let given = &verdict(result, id)["status"];
        if given != expected && given != "review" {
            return Some(format!("{id} is {given}, not {expected}"));
        }
    }
    let (finds, halves) = (verdict(result, "finds"), verdict(result, "halves"));
    if finds["status"] == "failed" && finds["failed_secrets"] != json!(missed) {
        return Some(format!("misses {missed:?}, not {}", finds["failed_secrets"]));
    }
    let cause = match missed.as_slice() {
        [0] => Some("low-bound"),
        [100] => Some("high-bound"),
        [0, 100] => Some("wrong-range"),
        _ => None,
    };
    if cause.is_some_and(|cause| finds["status"] == "failed" && finds["cause"] != cause) {
        return Some(format!("the cause is {cause:?}, not {}", finds["cause"]));
    }
    let counts = [format!(": {} of", worst?), format!("and {} for", worst?)];
    let counted = counts.iter().any(|count| halves["message"].to_string().contains(count));
    (halves["status"] != "review" && !counted)
        .then(|| format!("worst is {worst:?}: {}", halves["message"]))
}

#[test]
fn a_sample_of_generated_programs_gets_the_true_verdicts() {
    if installed("gcc") {
        let summary = grade(
            (0..14).chain([70, 96, 107, 112, 1021, 1033, 1326, 1508, 3007, 3240, 3327, 3755, 3790]),
            &[C],
        );
        assert_eq!((summary.wrong, summary.reviews), (vec![], vec![]));
        assert!(summary.learning[10] <= 60, "{:?}", summary.learning);
    }
}

/// `GUESS_SEEDS=7,200..=299` grades other seeds.
#[test]
#[ignore = "takes about ten minutes"]
fn a_thousand_generated_programs_get_no_wrong_verdict() {
    let seeds = std::env::var("GUESS_SEEDS").unwrap_or_else(|_| "1000..=1999".to_owned());
    let seeds = seeds.split(',').flat_map(|part| {
        let (from, to) = part.split_once("..=").unwrap_or((part, part));
        from.parse().unwrap()..=to.parse().unwrap()
    });
    // The checker behaves the same for every language, so most programs are in C. One in JavaScript
    // takes as long as thirty in C.
    let languages = [vec![C; 90], vec![Python; 8], vec![JavaScript, Java]].concat();
    assert!(languages.iter().all(|language| installed(language.tool())));
    let GradingSummary { wrong, reviews, learning } = grade(seeds, &languages);
    let count = learning.len();
    println!(
        "{count} programs: {} wrong, {} reviews; learning added {} dialogues at the median, {} at most",
        wrong.len(),
        reviews.len(),
        learning[count / 2],
        learning[count - 1]
    );
    assert_eq!(wrong, Vec::<String>::new());
    assert!(50 * reviews.len() <= count && learning[count / 2] <= 60);
}
