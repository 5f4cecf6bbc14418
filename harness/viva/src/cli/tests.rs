//! The examples in `--help` and in the manual, against the real parsers.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{CommandFactory, Parser};
use viva_assignment::{Assignment, RUBRIC_FILE, Rubric};
use viva_course::Course;
use viva_engine::verify;
use viva_model::submission::File;

use super::Cli;
use crate::catalog::CATALOG;

/// Parses a line of a shell as far as its first redirection or pipe.
fn assert_parses(line: &str) {
    let words = shlex::split(line).unwrap_or_else(|| panic!("unclosed quote: {line}"));
    let words = words.iter().take_while(|word| ![">", "|", "||", "&&"].contains(&word.as_str()));
    if let Err(error) = Cli::try_parse_from(words) {
        assert!(!error.use_stderr(), "{line}\n{error}");
    }
}

/// The README, the manual and the handouts.
fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["README.md", "docs", "assignments"].map(|name| root.join(name));
    let paths = folders.iter().flat_map(walkdir::WalkDir::new).map(|it| it.unwrap().into_path());
    let pages = paths.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Each fenced block's language and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

#[test]
fn every_command_has_an_example_that_parses_and_a_line_in_the_reference() {
    let viva = Cli::command();
    viva.clone().debug_assert();
    let reference = pages().into_iter().find(|(path, _)| path.ends_with("commands.md")).unwrap().1;
    for command in viva.get_subcommands().filter(|command| !command.is_hide_set()) {
        let call = format!("viva {}", command.get_name());
        let help = command.clone().render_long_help().to_string();
        let examples = help.split_once("\nExample").map_or("", |(_, rest)| rest);
        let examples: Vec<_> = examples.lines().filter(|line| line.starts_with("  viva")).collect();
        assert!(examples.iter().any(|line| line.trim().starts_with(&call)), "{call}: no example");
        examples.into_iter().for_each(assert_parses);
        assert!(reference.contains(&format!("| `{call}")), "commands.md lacks {call}");
    }
}

#[test]
fn every_command_in_the_manual_parses() {
    let mut count = 0;
    for (_, page) in pages() {
        for (_, block) in blocks(&page).filter(|(language, _)| ["sh", ""].contains(language)) {
            let block = block.replace("\\\n", "").replace("cargo run --release -- ", "viva ");
            count += block.lines().filter(|it| it.starts_with("viva ")).map(assert_parses).count();
        }
    }
    assert!(count > 30, "only {count} commands were found");
}

/// A block without `format` is a part of a file.
fn load(page: &Path, block: &str) -> anyhow::Result<()> {
    let whole = block.contains("format = 1");
    let is_case = block.starts_with("[[check.case]]");
    let check = if is_case { "[[check]]\nid = 'it'\npoints = 1\nrule = 'Do it.'\n" } else { "" };
    let text = if whole { block.to_owned() } else { format!("format = 1\n{check}{block}") };
    let folder = tempfile::tempdir()?;
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text);
    if let Some(samples) = text.parse::<toml::Table>()?.get("sample").and_then(|it| it.as_table()) {
        fs::create_dir(folder.path().join("samples"))?;
        samples.keys().try_for_each(|name| write(&format!("samples/{name}"), ""))?;
        write("samples/verdicts.toml", &text)?;
        write(RUBRIC_FILE, include_str!("template/assignment.toml"))?;
        fs::create_dir(folder.path().join("reference"))?;
        write("reference/any.py", "")?;
        verify::SampleSet::open(&folder.path().to_string_lossy(), &CATALOG).map(drop)
    } else if ["course-file.md", "instructors.md"].iter().any(|name| page.ends_with(name)) {
        write("gradebook.csv", "id,name\nssample,Sam Sample\n")?;
        write("times.csv", "id,handed in\nssample,2012-02-03 20:00\n")?;
        let file = folder.path().join("course.toml");
        Course::parse(&text, &file, &Assignment::open("magic", &CATALOG)?).map(drop)
    } else if text.contains("[assignment.") {
        write("gradebook.csv", "id\nssample\nlsample\n")?;
        write("term.toml", &text)?;
        viva_course::term::Term::read(&folder.path().join("term.toml"), &CATALOG).map(drop)
    } else if whole {
        let file = |path: &str| File { path: path.into(), bytes: text.clone().into_bytes() };
        Assignment::from_files("it", vec![file(RUBRIC_FILE), file("reference/any.py")], &CATALOG)
            .map(drop)
    } else {
        Rubric::parse(&text, &CATALOG).map(drop)
    }
}

#[test]
fn every_toml_example_in_the_manual_loads() {
    let mut count = 0;
    // That page shows one of viva's own data files.
    for (path, page) in pages().into_iter().filter(|it| !it.0.ends_with("repair-search.md")) {
        for (_, block) in blocks(&page).filter(|(language, _)| *language == "toml") {
            load(&path, block).unwrap_or_else(|error| panic!("{path:?}: {error:#}\n{block}"));
            count += 1;
        }
    }
    assert!(count > 10, "only {count} examples were found");
}
