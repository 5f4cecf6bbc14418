//! Recognizes compile errors that a newer Go might not report.

use anyhow::Result;
use viva_model::result::{BUILDS, Verdict};
use viva_model::submission::paths;

use super::manifest::Manifest;
use super::standard_library;
use crate::Pattern;
use crate::build::job::BuildJob;

/// Each feature's version of Go 1, and a pattern for the error followed by the line of code.
static FEATURES: [(u32, &str, Pattern); 5] = [
    (18, "generics", Pattern::new(r"undefined: any\b|\n(?:func|type) \w+\[")),
    (
        21,
        "`min`, `max` or `clear`",
        Pattern::new(r"undefined: (?:min|max|clear)\n.*\b(?:min|max|clear)\([^)]"),
    ),
    (22, "`range` over a number", Pattern::new(r"cannot range over .*\b(?:u?int\d*|byte|rune)\b")),
    (23, "`range` over a function", Pattern::new(r"cannot range over .*\bfunc\(")),
    (26, "`new` with a value", Pattern::new(r"is not a type\n.*\bnew\(")),
];

/// Turns a compile error into `review` if this machine's Go may be too old for the program.
pub fn reconsider(job: &BuildJob, verdict: Verdict) -> Result<Verdict> {
    let Some(place) = verdict.place.clone().filter(|_| verdict.message.contains("not compile"))
    else {
        return Ok(verdict);
    };
    let toolchain = job.tool().find()?;
    let is_newer = |version: [u32; 2]| toolchain.version() < &version[..];
    let error = format!("{}\n{}", verdict.message, place.code);
    let mut features = FEATURES.iter().filter(|(minor, ..)| is_newer([1, *minor]));
    let used = match features.find(|(.., pattern)| pattern.regex().is_match(&error)) {
        Some((minor, feature, _)) => format!("uses {feature} of Go 1.{minor}"),
        None => match Manifest::of(job).version().filter(|it| is_newer(*it)) {
            Some([_, minor]) if lacks_standard_name(job, &verdict.message) => {
                format!("may use a function of Go 1.{minor}")
            }
            _ => return Ok(verdict),
        },
    };
    let message = format!(
        "`{}` {used}, which is newer than this machine's compiler ({}).",
        place.file,
        toolchain.version_text()
    );
    let review = Verdict::review(BUILDS, message).because("language-version").at(Some(place));
    Ok(Verdict { exhibits: verdict.exhibits, ..review })
}

/// Whether the error is about a name that a later version of a standard package may have. `fmt` is
/// left out, because it hardly changes and its names are often misspelled.
fn lacks_standard_name(job: &BuildJob, error: &str) -> bool {
    static MISSING: Pattern =
        Pattern::new(r"(?:undefined: |undefined \(type \*?)(?<package>\w+)\.[A-Z]");
    MISSING.regex().captures(error).is_some_and(|found| {
        let mut imports = job.copy.imports().filter(|it| paths::name(it) == &found["package"]);
        imports.any(|it| it != "fmt" && standard_library::is_installed(it))
    })
}
