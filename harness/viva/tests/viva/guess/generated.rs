//! Grades generated programs, and compares each verdict with the arithmetic.

use serde_json::{Value, json};

use super::program::{Closing, Program};
use super::source::Language::{self, C, Java, JavaScript, Python};
use crate::support::{check, folder, installed, verdict};

#[derive(Default)]
struct Tally {
    wrong: Vec<String>,
    reviews: Vec<u64>,
    /// For each program, the dialogues beyond one for each secret.
    learning: Vec<u64>,
}

fn grade(seeds: impl Iterator<Item = u64>, languages: &[Language]) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        let program = Program::draw(seed, languages);
        let submission = folder(&[(program.language.file(), program.source())]);
        let result = check("guess", submission.path());
        tally.learning.push(result["dialogues"].as_u64().unwrap().saturating_sub(101));
        let fault = fault(&program, &result);
        println!("graded seed {seed} in {:?}: {} dialogues", program.language, result["dialogues"]);
        if result["score"].is_null() || fault.is_some() {
            println!(
                "seed {seed}, kept in {}: {fault:?}\n  {}",
                submission.keep().display(),
                verdict(&result, "finds")["message"]
            );
        }
        tally.reviews.extend(result["score"].is_null().then_some(seed));
        tally.wrong.extend(fault.map(|fault| format!("seed {seed}: {fault}")));
    }
    tally.learning.sort_unstable();
    tally
}

/// The first definite verdict that differs from the truth.
fn fault(program: &Program, result: &Value) -> Option<String> {
    let (missed, worst) = (program.search.missed(), program.search.worst());
    let status = |holds: bool| if holds { "passed" } else { "failed" };
    let on_wins = |holds: bool| if worst.is_some() { status(holds) } else { "blocked" };
    let truths = [
        ("finds", status(missed.is_empty())),
        ("halves", on_wins(worst <= Some(8))),
        ("not-random", "passed"),
        ("stops", on_wins(program.closing != Closing::KeepsAsking)),
    ];
    for (id, truth) in truths {
        let given = &verdict(result, id)["status"];
        if given != truth && given != "review" {
            return Some(format!("{id} is {given}, not {truth}"));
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
        let tally = grade((0..14).chain([70, 96, 107, 112, 1021, 1033, 1326, 1508, 3240]), &[C]);
        assert_eq!((tally.wrong, tally.reviews), (vec![], vec![]));
        assert!(tally.learning[10] <= 60, "{:?}", tally.learning);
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
    // The judge sees no language, and one program in JavaScript costs as much as thirty in C.
    let languages = [vec![C; 90], vec![Python; 8], vec![JavaScript, Java]].concat();
    assert!(languages.iter().all(|language| installed(language.tool())));
    let Tally { wrong, reviews, learning } = grade(seeds, &languages);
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
