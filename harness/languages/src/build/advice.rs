//! What viva knows of beginners' code and compilers' complaints, as `advice.toml` lists it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use viva_model::dialogue::Place;
use viva_model::result::{BUILDS, Verdict};
use viva_model::submission::File;

use super::Candidate;
use super::compile::Job;
use crate::{Language, Pattern, Source, source_extension, syntax};

pub static ADVICE: LazyLock<Advice> =
    LazyLock::new(|| toml::from_str(include_str!("advice.toml")).expect("advice.toml is valid"));

/// `advice.toml` says what each field is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Advice {
    #[serde(rename = "format")]
    _format: u32,
    standard_modules: String,
    machine_fault: Pattern,
    pub temporary: Pattern,
    code: Pattern,
    python_2_syntax: Pattern,
    python_3_syntax: Pattern,
    foreign: BTreeMap<String, Vec<String>>,
    rewrite: Vec<Rewrite>,
    newer: Vec<Newer>,
    doubt: Vec<Doubt>,
    hint: Vec<Hint>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rewrite {
    languages: Vec<String>,
    /// Spares compiling the pattern for a source that lacks this text.
    only_with: String,
    pattern: Pattern,
    with: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Newer {
    language: String,
    pub version: Vec<u32>,
    pub what: String,
    #[serde(default)]
    pattern: Pattern,
    #[serde(default)]
    instance_main: bool,
    #[serde(default)]
    fails_late: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Doubt {
    languages: Vec<String>,
    pattern: Pattern,
    cause: String,
    message: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Hint {
    #[serde(default)]
    error: Pattern,
    #[serde(default)]
    code: Pattern,
    text: String,
}

impl Advice {
    /// Whether Python's own library has a module by a name that a student might give a file.
    pub fn is_standard_module(&self, name: &str) -> bool {
        self.standard_modules.split_whitespace().any(|module| module == name)
    }

    /// What a file is, if it may hold a program that viva cannot run.
    pub fn foreign(&self, file: &File) -> Option<&str> {
        let extension = source_extension(&file.path);
        let found = self.foreign.iter().find(|(_, extensions)| extensions.contains(&extension));
        let script = file.bytes.starts_with(b"#!")
            && Language::of(file).is_none()
            && !file.text().lines().next()?.ends_with("sh");
        found.map(|(what, _)| what.as_str()).or(script.then_some("a script in another language"))
    }

    pub fn looks_like_code(&self, file: &File) -> bool {
        Language::of(file).is_none() && self.code.regex().is_match(&file.text())
    }

    /// The line in which a compiler blames the machine. A student's code that it quotes, or an
    /// `#error`, is no such line.
    pub fn machine_fault<'a>(&self, output: &'a str, sources: &[Source]) -> Option<&'a str> {
        let is_students = |line: &str| {
            line.starts_with([' ', '\t'])
                || line.contains("#error")
                || line.contains(" | ")
                || sources.iter().any(|source| source.text.contains(line))
        };
        let mut lines = output.lines().filter(|line| self.machine_fault.regex().is_match(line));
        let line = lines.find(|line| !is_students(line));
        line.or(output.trim().is_empty().then_some("it ended without a word"))
    }

    /// The text to put in the copy. Every line keeps its number.
    pub fn rewrite(&self, language: &Language, mut text: String) -> String {
        for rewrite in self.rewrite.iter().filter(|it| it.languages.contains(&language.id)) {
            if text.contains(&rewrite.only_with) {
                text = rewrite.pattern.regex().replace_all(&text, &rewrite.with).into_owned();
            }
        }
        // Python 2 takes a byte-order mark to mean UTF-8, and otherwise refuses all but ASCII.
        let mark = if language.id == "python" && !text.is_ascii() { "\u{feff}" } else { "" };
        format!("{mark}{text}")
    }

    /// The newest feature that a program uses. Once it has `compiled`, only those count that
    /// an older toolchain misses until they run.
    pub fn needs(&self, job: &Job, compiled: bool) -> Option<&Newer> {
        let counts = |it: &&Newer| it.language == job.language.id && (it.fails_late || !compiled);
        let features: Vec<_> = self.newer.iter().filter(counts).collect();
        if features.is_empty() {
            return None;
        }
        let code = without_comments(job.candidate);
        let modern = job.copy.members[0].unit.outline.modern && !job.environment.as_library;
        let is_used = |it: &&Newer| {
            if it.instance_main { modern } else { it.pattern.regex().is_match(&code) }
        };
        features.into_iter().filter(is_used).max_by_key(|feature| &feature.version)
    }

    pub fn is_python_2(&self, candidate: &Candidate, rejected_by_3: bool) -> bool {
        let outlines = || candidate.members.iter().map(|member| &member.unit.outline);
        let is_borrowed = |name: &&str| {
            outlines().any(|outline| outline.mentions.contains(*name))
                && !outlines()
                    .any(|it| it.defines.contains(*name) || it.mentions.contains("NameError"))
        };
        let has_old_names = ["raw_input", "xrange"].iter().any(is_borrowed);
        if !rejected_by_3 && !has_old_names {
            return false;
        }
        let code = without_comments(candidate);
        has_old_names
            || self.python_2_syntax.regex().is_match(&code)
                && !self.python_3_syntax.regex().is_match(&code)
    }

    /// The `review` for a complaint that may be this machine's doing.
    pub fn doubt(&self, language: &Language, what: &str) -> Option<Verdict> {
        let mut doubts = self.doubt.iter().filter(|it| it.languages.contains(&language.id));
        let (doubt, found) =
            doubts.find_map(|it| Some((it, it.pattern.regex().captures(what)?)))?;
        let name = doubt.pattern.summary(&found);
        if doubt.cause == "missing-library" && is_a_slip(&name) {
            return None;
        }
        let message = doubt.message.replace("{}", &name);
        Some(Verdict::review(BUILDS, message).because(&doubt.cause))
    }

    pub fn hint(&self, what: &str, place: Option<&Place>) -> Option<String> {
        let code = place.map_or("", |place| &place.code);
        let fits =
            |hint: &&Hint| hint.code.regex().is_match(code) || hint.error.regex().is_match(what);
        self.hint.iter().find(fits).map(|hint| hint.text.clone())
    }
}

/// Whether the name of a missing library is only a misspelt standard one.
fn is_a_slip(name: &str) -> bool {
    let usual = ["stdio.h", "stdlib.h", "string.h", "iostream", "java.util", "java.io"];
    usual.iter().any(|usual| {
        strsim::damerau_levenshtein(usual, name) == 1 || usual.strip_suffix(".h") == Some(name)
    })
}

fn without_comments(candidate: &Candidate) -> String {
    let mut code = String::new();
    for source in &candidate.sources {
        let mut from = 0;
        if let Some(tree) = syntax::parse(source) {
            let is_prose = |kind: &str| kind.ends_with("comment") || kind == "string_fragment";
            for node in syntax::descendants(tree.root_node()).filter(|it| is_prose(it.kind())) {
                code += source.text.get(from..node.start_byte()).unwrap_or_default();
                from = from.max(node.end_byte());
            }
        }
        code += source.text.get(from..).unwrap_or_default();
        code.push('\n');
    }
    code
}
