//! Turns a compiler's output into a verdict that a beginner can act on.

use viva_model::dialogue::{Limit, Place};
use viva_model::result::{BUILDS, Exhibit, Verdict};

use super::advice;
use super::job::{BuildJob, CompileResult};
use crate::summary::CanStart;

/// The first error is the one to fix, and most of the others follow from it.
const MAX_LINES_SHOWN: usize = 40;

/// The verdict of `builds` if the program cannot run.
pub fn verdict(job: &BuildJob, result: &CompileResult) -> Option<Verdict> {
    let main = &job.candidate.main;
    let lacks_main = job.copy.main().parsed.summary.can_start == CanStart::No
        && !job.language.interpreted
        && !job.settings.as_library;
    let output = match result {
        CompileResult::Compiled => {
            return (lacks_main && job.language.compiles_without_main).then(|| no_main(main));
        }
        CompileResult::OverLimit(limit) => return Some(over_limit(main, *limit)),
        CompileResult::Rejected(output) => output,
    };
    let (error, place) = first_error(job, output);
    let is_not_utf8 =
        place.as_ref().is_some_and(|it| it.code.contains(char::REPLACEMENT_CHARACTER));
    let verdict = if let Some(review) = advice::review(job.language, &error) {
        review
    } else if is_not_utf8 {
        let message = format!("`{main}` has letters in its code that are not saved as UTF-8.");
        Verdict::review(BUILDS, message).because("encoding").hint("Save the file as UTF-8.")
    } else if lacks_main && error.contains("main") {
        return Some(no_main(main));
    } else {
        let mut verdict = Verdict::failed(
            BUILDS,
            "compile-error",
            format!("Your program does not compile: {error}"),
        );
        verdict.hint = advice::hint(job.language, &error, place.as_ref());
        verdict
    };
    Some(with_output(verdict.at(place), job, result))
}

/// The first error's message, and the first line of the student's code that has an error.
fn first_error(job: &BuildJob, output: &str) -> (String, Option<Place>) {
    let pattern = &job.language.error;
    let errors: Vec<_> = pattern.regex().captures_iter(output).take(100).collect();
    let place = errors.iter().find_map(|it| job.copy.place(&it["file"], &it["line"]));
    let mut lines = output.lines();
    let without_line =
        lines.find(|it| it.contains("undefined reference") || it.to_lowercase().contains("error"));
    let without_line = without_line.or(output.lines().next()).unwrap_or_default();
    let error = errors.first().map_or(without_line.to_owned(), |first| pattern.summary(first));
    (job.copy.restore_paths(&error), place)
}

/// Adds the compiler's output to a verdict as evidence.
pub fn with_output(verdict: Verdict, job: &BuildJob, result: &CompileResult) -> Verdict {
    let CompileResult::Rejected(output) = result else { return verdict };
    let output = job.copy.restore_paths(output);
    let is_hidden = |line: &str| job.language.hide_lines_with.iter().any(|it| line.contains(it));
    let lines = output.lines().filter(|line| !is_hidden(line));
    let lines: Vec<String> = lines.map(|line| line.chars().take(300).collect()).collect();
    // If many warnings come first, they are skipped so that the error is shown.
    let first = lines.iter().position(|line| line.contains("error")).unwrap_or(0);
    let start = if first < MAX_LINES_SHOWN / 2 { 0 } else { first - 1 };
    let mut text = lines[start..lines.len().min(start + MAX_LINES_SHOWN)].join("\n");
    if lines.len() > start + MAX_LINES_SHOWN {
        text += &format!("\n[{} more lines]", lines.len() - start - MAX_LINES_SHOWN);
    }
    let speaker = job.settings.command.as_ref().map_or(&*job.language.name, |_| "the build");
    let caption = format!("What {speaker} said");
    verdict.showing(Exhibit::Text { caption, text: text.trim_end().to_owned() })
}

fn no_main(file: &str) -> Verdict {
    Verdict::failed(BUILDS, "compile-error", format!("`{file}` has no `main` to start from."))
        .hint("Check the spelling of `main` and its parameters, and that you handed in every file.")
}

fn over_limit(file: &str, limit: Limit) -> Verdict {
    let resource = match limit {
        Limit::Memory => "memory",
        Limit::Disk => "disk space",
        Limit::Processes => "processes",
        _ => "time",
    };
    let message = format!("Compiling `{file}` exceeded the limit on {resource}.");
    Verdict::review(BUILDS, message).because("build-limit")
}
