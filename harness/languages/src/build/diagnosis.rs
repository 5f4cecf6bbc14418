//! Turns what a compiler said into a verdict for a beginner.

use viva_model::dialogue::{Limit, Place};
use viva_model::result::{BUILDS, Exhibit, Verdict};

use super::advice::ADVICE;
use super::compile::{Job, Outcome};
use crate::outline::Start;

/// The first error is the one to fix, and most of the others follow from it.
const LINES_SHOWN: usize = 40;

/// The verdict of `builds`, unless there is a program to run.
pub fn fault(job: &Job, outcome: &Outcome) -> Option<Verdict> {
    let main = &job.candidate.main;
    let lacks_main = job.copy.members[0].unit.outline.start == Start::No
        && job.language.library_path.is_none()
        && !job.environment.as_library;
    let output = match outcome {
        Outcome::Compiled => {
            return (lacks_main && job.language.id == "java").then(|| no_main(main));
        }
        Outcome::Exhausted(limit) => return Some(exhausted(main, *limit)),
        Outcome::Rejected(output) => output,
    };
    let (what, place) = first_error(job, output);
    let is_garbled = place.as_ref().is_some_and(|it| it.code.contains(char::REPLACEMENT_CHARACTER));
    let verdict = if let Some(doubt) = ADVICE.doubt(job.language, &what) {
        doubt
    } else if is_garbled {
        let message = format!("`{main}` has letters in its code that are not saved as UTF-8.");
        Verdict::review(BUILDS, message).because("encoding").hint("Save the file as UTF-8.")
    } else if lacks_main && what.contains("main") {
        return Some(no_main(main));
    } else {
        let mut verdict = Verdict::failed(
            BUILDS,
            "compile-error",
            format!("Your program does not compile: {what}"),
        );
        verdict.hint = ADVICE.hint(&what, place.as_ref());
        verdict
    };
    Some(with_output(verdict.at(place), job, outcome))
}

/// The first complaint, and the first line of the student's that a complaint is about.
fn first_error(job: &Job, output: &str) -> (String, Option<Place>) {
    let pattern = &job.language.error;
    let errors: Vec<_> = pattern.regex().captures_iter(output).take(100).collect();
    let place = errors.iter().find_map(|it| job.copy.place(&it["file"], &it["line"]));
    let mut lines = output.lines();
    let unplaced =
        lines.find(|it| it.contains("undefined reference") || it.to_lowercase().contains("error"));
    let unplaced = unplaced.or(output.lines().next()).unwrap_or_default();
    let what = errors.first().map_or(unplaced.to_owned(), |first| pattern.summary(first));
    (job.copy.as_handed_in(&what), place)
}

pub fn with_output(verdict: Verdict, job: &Job, outcome: &Outcome) -> Verdict {
    let Outcome::Rejected(output) = outcome else { return verdict };
    let output = job.copy.as_handed_in(output);
    // Node goes on with the workings of its own loader.
    let lines = output.lines().filter(|line| !line.contains("node:internal"));
    let lines: Vec<String> = lines.map(|line| line.chars().take(300).collect()).collect();
    // Warnings must not push the error out of sight.
    let first = lines.iter().position(|line| line.contains("error")).unwrap_or(0);
    let start = if first < LINES_SHOWN / 2 { 0 } else { first - 1 };
    let mut text = lines[start..lines.len().min(start + LINES_SHOWN)].join("\n");
    if lines.len() > start + LINES_SHOWN {
        text += &format!("\n[{} more lines]", lines.len() - start - LINES_SHOWN);
    }
    let caption = format!("What {} said", job.language.name);
    verdict.showing(Exhibit::Text { caption, text: text.trim_end().to_owned() })
}

fn no_main(file: &str) -> Verdict {
    Verdict::failed(BUILDS, "compile-error", format!("`{file}` has no `main` to start from."))
        .hint("Check the spelling of `main` and its parameters, and that you handed in every file.")
}

fn exhausted(file: &str, limit: Limit) -> Verdict {
    let what = match limit {
        Limit::Memory => "memory",
        Limit::Disk => "disk space",
        Limit::Processes => "processes",
        _ => "time",
    };
    let message = format!("Compiling `{file}` took more {what} than any homework should.");
    Verdict::review(BUILDS, message).because("build-limit")
}
