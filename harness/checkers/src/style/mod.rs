//! Runs the course's own linter or formatter, and shows its findings on the student's lines.

mod findings;

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use findings::Finding;
use schemars::JsonSchema;
use serde::Deserialize;
use viva_assignment::Assignment;
use viva_assignment::checker::teacher::Teacher;
use viva_assignment::checker::{Checker, CheckerKind, Key, KitDraft, Needs, Subject, Work};
use viva_assignment::mistake::{Mistake, require};
use viva_languages::{Language, LanguageName, Source};
use viva_model::dialogue::{End, Input, Limits, Place, Program, Setup, Transcript};
use viva_model::plural;
use viva_model::result::{Exhibit, MISSING_TOOL, Points, Status, Verdict};
use viva_model::submission::paths;

/// The name of the key, and of the assignment's folder with the tool's settings.
const KEY: &str = "style";
/// The student's files are put in this folder, so that none can take the place of a setting.
const WORK: &str = "work";
const MAX_SHOWN: usize = 30;
const MAX_TEXT_CHARS: usize = 200;
/// The shell's status for a command that it cannot start, and for one that it cannot find.
const CANNOT_START: End = End::Exited(126);
const NOT_FOUND: End = End::Exited(127);

pub const KIND: CheckerKind = CheckerKind {
    keys: &[Key::in_check::<Linter>(KEY, "A linter or a formatter that must find nothing.")],
    create: |settings| Ok(Box::new(Style(settings.of_checks(KEY)?))),
};

/// A linter or a formatter, and what its findings cost.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Linter {
    run: Commands,
    /// This many findings cost all of the check's points. The default is 10.
    zero_at: Option<usize>,
    /// At most this many findings of one rule count. By default, all do.
    max_per_rule: Option<usize>,
}

/// A shell command, or one for each language. `{files}` stands for the student's files.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a command, or a table with one for each language")]
enum Commands {
    One(String),
    ByLanguage(BTreeMap<LanguageName, String>),
}

#[derive(Clone, Debug)]
struct Style(Vec<(String, Linter)>);

impl Checker for Style {
    fn check_ids(&self) -> Vec<String> {
        self.0.iter().map(|(id, _)| id.clone()).collect()
    }

    fn needs(&self) -> Needs {
        Subject::Source.into()
    }

    fn validate(&self, assignment: &Assignment) -> Result<(), Mistake> {
        self.0.iter().try_for_each(|(id, linter)| {
            let counts = [("zero_at", linter.zero_at), ("max_per_rule", linter.max_per_rule)];
            let is_positive =
                |(key, count)| require(count != Some(0), key, "it must be at least 1", "try 5");
            counts
                .into_iter()
                .try_for_each(is_positive)
                .map_err(|it| assignment.rubric.in_check(id, it.at(KEY)))
        })
    }

    fn credit_step(&self) -> Points {
        Points::new(0.01)
    }

    fn add_to_kit(&self, kit: &mut KitDraft, _: &dyn Teacher) -> Result<()> {
        if self.0.iter().any(|(id, _)| !kit.is_hidden(id)) {
            kit.include(KEY);
        }
        Ok(())
    }

    /// Most linters cannot read a program that does not build, so this waits for the build.
    fn run(&self, work: &Work, _: &dyn Program) -> Result<Vec<Verdict>> {
        self.0.iter().map(|(id, linter)| linter.verdict(id, work)).collect()
    }
}

impl Linter {
    fn verdict(&self, id: &str, work: &Work) -> Result<Verdict> {
        let Some(language) = work.sources.first().and_then(|it| Language::named(&it.language))
        else {
            return Ok(Verdict::review(id, "There is no source whose style could be checked."));
        };
        let line = match &self.run {
            Commands::One(line) => Some(line),
            Commands::ByLanguage(lines) => {
                lines.iter().find(|it| it.0.id() == language.id).map(|it| it.1)
            }
        };
        let Some(line) = line else {
            let message = format!("The assignment has no style checker for {}.", language.name);
            return Ok(Verdict::review(id, message).because("unsupported"));
        };
        let transcript = run(line, language, work)?;
        let output = transcript.last().text();
        let located = |finding| Some((place(&finding, work.sources)?, finding));
        let mut found: Vec<_> = findings::read(&output).into_iter().filter_map(located).collect();
        found.sort_by(|a, b| (&a.0.file, a.0.line, a.1.text).cmp(&(&b.0.file, b.0.line, b.1.text)));
        found.dedup_by(|a, b| a.1 == b.1);
        Ok(match transcript.end {
            CANNOT_START | NOT_FOUND => {
                let message = format!(
                    "The style checker is not installed, or cannot be started: {:.300}",
                    output.trim()
                );
                Verdict::new(id, Status::Error, message).because(MISSING_TOOL)
            }
            End::Exited(_) if !found.is_empty() => self.failure(id, &found),
            End::Exited(0) => Verdict::passed(id, "The style checker found nothing."),
            _ => Verdict::review(id, "The style checker failed, and named no line of yours.")
                .because("unsupported")
                .showing(Exhibit::start_of("It printed", output.as_bytes())),
        })
    }

    fn failure(&self, id: &str, found: &[(Place, Finding)]) -> Verdict {
        let mut by_rule = HashMap::<&str, usize>::new();
        found.iter().for_each(|(_, finding)| *by_rule.entry(finding.rule()).or_default() += 1);
        let counted: usize =
            by_rule.values().map(|&it| it.min(self.max_per_rule.unwrap_or(it))).sum();
        let zero_at = self.zero_at.unwrap_or(10);
        let row = |(place, finding): &(Place, Finding)| {
            let at = format!("{}:{}", place.file, place.line);
            vec![at, place.code.trim().to_owned(), format!("{:.MAX_TEXT_CHARS$}", finding.text)]
        };
        let table = Exhibit::Table {
            caption: if found.len() > MAX_SHOWN {
                format!("The first {MAX_SHOWN}")
            } else {
                "What it found".into()
            },
            header: ["line", "your code", "finding"].map(str::to_owned).to_vec(),
            rows: found.iter().take(MAX_SHOWN).map(row).collect(),
            marked: Vec::new(),
        };
        let count = plural::counted(found.len(), "thing");
        let mut verdict =
            Verdict::failed(id, "style", format!("The style checker found {count} to change."))
                .credit(zero_at.saturating_sub(counted), zero_at)
                .at(Some(found[0].0.clone()))
                .showing(table);
        let is_capped = self.max_per_rule.filter(|_| counted < found.len());
        verdict
            .notes
            .extend(is_capped.map(|max| format!("At most {max} of each kind cost points.")));
        verdict
    }
}

/// Only source files are handed to the tool, so a student's own settings for it have no effect.
fn run(line: &str, language: &Language, work: &Work) -> Result<Transcript> {
    let settings = work.assignment.iter().filter(|file| file.is_at(KEY));
    let settings = settings.map(|file| (file.path.clone(), file.bytes.clone()));
    let sources = work.sources.iter().map(|it| (path_for_tool(it), it.text.clone().into_bytes()));
    let setup = Setup {
        // The names reach the command as arguments of the shell, and never as part of its text.
        args: ["sh".to_owned()].into_iter().chain(work.sources.iter().map(path_for_tool)).collect(),
        files: settings.chain(sources).collect(),
        env: vec![("TERM".into(), "dumb".into()), ("NO_COLOR".into(), "1".into())],
        piped: Some(Vec::new()),
        ..Setup::default()
    };
    let limits = Limits { output_kb: 16 << 10, ..Limits::for_tools() };
    let shell = work.shell.command(&line.replace("{files}", "\"$@\""), &[language], limits)?;
    shell.run(&setup, &mut Input::default().player())
}

fn path_for_tool(source: &Source) -> String {
    format!("{WORK}/{}", source.path.replace(|c: char| c == ':' || c.is_control(), "_"))
}

fn place(finding: &Finding, sources: &[Source]) -> Option<Place> {
    let is_named = |it: &&Source| finding.file.ends_with(&path_for_tool(it));
    let has_name = |it: &&Source| paths::name(&it.path) == finding.file;
    let source = sources.iter().find(is_named).or_else(|| sources.iter().find(has_name))?;
    let line = finding.line.clamp(1, source.text.lines().count().max(1));
    let code = source.text.lines().nth(line - 1).unwrap_or_default();
    Some(Place { file: source.path.clone(), line, code: format!("{code:.MAX_TEXT_CHARS$}") })
}
