//! Explains errors and unsupported files, using the general `advice.toml` and each language's own.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use viva_model::dialogue::Place;
use viva_model::result::{BUILDS, Verdict};
use viva_model::submission::File;

use crate::edits::compile_errors::FixRule;
use crate::{Language, Pattern, Source, source_extension};

static GENERAL: LazyLock<GeneralAdvice> =
    LazyLock::new(|| toml::from_str(include_str!("advice.toml")).expect("advice.toml is valid"));

/// The comments in `advice.toml` describe each field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GeneralAdvice {
    machine_failure: Pattern,
    needs_broker: String,
    temporary_paths: Pattern,
    source_code: Pattern,
    unsupported: BTreeMap<String, Vec<String>>,
    #[serde(rename = "hint")]
    hints: Vec<Hint>,
}

/// The `advice.toml` in a language's folder.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageAdvice {
    /// If a missing library's name is almost one of these, the student has misspelled it.
    common_libraries: Vec<String>,
    /// Lines that programs often lack, each with the names that it provides.
    pub(crate) imports: BTreeMap<String, String>,
    /// Other standard names that students misspell, separated by spaces.
    pub(crate) common_names: String,
    #[serde(rename = "fix")]
    pub(crate) fixes: Vec<FixRule>,
    #[serde(rename = "review")]
    reviews: Vec<ReviewRule>,
    #[serde(rename = "hint")]
    hints: Vec<Hint>,
}

/// A compile error or a crash that this machine may have caused, so that a person must decide.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ReviewRule {
    pattern: Pattern,
    cause: String,
    /// `{}` is replaced by what the pattern's named groups matched.
    message: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Hint {
    /// Matches the compiler's first error.
    #[serde(default)]
    error: Pattern,
    /// Matches the line of code that the error is about.
    #[serde(default)]
    code: Pattern,
    text: String,
}

#[cfg(test)]
impl LanguageAdvice {
    /// Every pattern that is used for this language.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let hints = GENERAL.hints.iter().chain(&self.hints).flat_map(|it| [&it.error, &it.code]);
        hints.chain(self.reviews.iter().map(|it| &it.pattern))
    }
}

/// Says what kind of file this is, if it may contain a program that viva cannot run.
pub fn unsupported_kind(file: &File) -> Option<&'static str> {
    let extension = source_extension(&file.path);
    if Language::with_extension(&extension).is_some() {
        return None;
    }
    let found = GENERAL.unsupported.iter().find(|(_, extensions)| extensions.contains(&extension));
    let is_script = file.bytes.starts_with(b"#!")
        && Language::of(file).is_none()
        && !file.text().lines().next()?.ends_with("sh");
    found.map(|(kind, _)| kind.as_str()).or(is_script.then_some("a script in another language"))
}

/// Whether a file seems to be source code, although its name gives no language.
pub fn looks_like_code(file: &File) -> bool {
    Language::of(file).is_none() && GENERAL.source_code.regex().is_match(&file.text())
}

pub fn needs_broker(source: &Source) -> bool {
    GENERAL.needs_broker.split_whitespace().any(|words| source.text.contains(words))
}

pub fn without_temporary_paths(output: &str) -> Cow<'_, str> {
    GENERAL.temporary_paths.regex().replace_all(output, "")
}

/// The line of a compiler's output that reports a failure of the machine. Lines that quote the
/// student's code, or come from an `#error`, do not count.
pub fn machine_failure<'a>(output: &'a str, sources: &[Source]) -> Option<&'a str> {
    let is_from_student = |line: &str| {
        line.starts_with([' ', '\t'])
            || line.contains("#error")
            || line.contains(" | ")
            || sources.iter().any(|source| source.text.contains(line))
    };
    let mut lines = output.lines().filter(|line| GENERAL.machine_failure.regex().is_match(line));
    let line = lines.find(|line| !is_from_student(line));
    line.or(output.trim().is_empty().then_some("it printed no message"))
}

/// The verdict `review`, if this machine may have caused the compile error or the crash.
pub fn review(language: &Language, error: &str) -> Option<Verdict> {
    let rules = &language.advice().reviews;
    let (rule, found) =
        rules.iter().find_map(|it| Some((it, it.pattern.regex().captures(error)?)))?;
    let name = rule.pattern.summary(&found);
    let is_misspelling_of = |library: &String| {
        let lacks_extension = library.strip_suffix(".h") == Some(&name);
        lacks_extension || strsim::damerau_levenshtein(library, &name) == 1
    };
    let mut common = Language::all().iter().flat_map(|it| &it.advice().common_libraries);
    if rule.cause == "missing-library" && common.any(is_misspelling_of) {
        return None;
    }
    Some(Verdict::review(BUILDS, rule.message.replace("{}", &name)).because(&rule.cause))
}

/// The first hint that matches a compile error.
pub fn hint(language: &Language, error: &str, place: Option<&Place>) -> Option<String> {
    let code = place.map_or("", |place| &place.code);
    let matches =
        |hint: &&Hint| hint.code.regex().is_match(code) || hint.error.regex().is_match(error);
    let mut hints = GENERAL.hints.iter().chain(&language.advice().hints);
    hints.find(matches).map(|hint| hint.text.clone())
}
