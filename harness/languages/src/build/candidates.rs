//! Finds the programs in a submission, with the most likely one first, or says why there is none.

use std::sync::Arc;

use viva_model::result::{BUILDS, Verdict};
use viva_model::submission::{File, Submission, paths};

use super::group::{FilePool, ParsedFile};
use super::settings::{BuildSettings, same_name};
use super::{Candidate, advice, driver, functions};
use crate::summary::CanStart;
use crate::{EXECUTABLE, Language};

/// At most this many programs are tried. If there are more, a person must choose.
pub const MAX_CANDIDATES: usize = 8;
/// This is about a hundred times the size of a large homework.
const MAX_SOURCE_BYTES: usize = 4 << 20;

/// The programs in a submission, or the verdict of `builds` that says why there is none.
pub fn candidates(
    submission: &Submission,
    settings: &BuildSettings,
) -> Result<Vec<Candidate>, Box<Verdict>> {
    if let Some(verdict) = rejection(submission, settings) {
        return Err(Box::new(verdict));
    }
    let with_driver = if settings.as_library { Vec::new() } else { driver::languages(settings) };
    let narrowed = (!with_driver.is_empty()).then(|| settings.allowing_only(&with_driver));
    let settings = narrowed.as_ref().unwrap_or(settings);
    let own: Vec<_> = submission.files.iter().filter(|it| !settings.replaces(it)).collect();
    let is_present = |language: &Language| {
        // With a driver, all of a student's code may be in headers.
        let may_suffice = |file| !with_driver.is_empty() && language.has_header(file);
        own.iter().any(|file| {
            may_suffice(file) || Language::of(file).is_some_and(|it| it.id == language.id)
        })
    };
    let pools: Vec<FilePool> = Language::all()
        .iter()
        .filter(|language| settings.allows(&language.id) && is_present(language))
        .map(|language| FilePool::new(language, submission, settings))
        .collect();
    let found = if settings.as_library && !settings.functions.is_empty() {
        with_functions(&pools, settings)
    } else if settings.as_library {
        pools.iter().filter_map(library).collect()
    } else {
        programs(&pools, submission, settings)?
    };
    let found = if found.is_empty() { executables(&own, settings) } else { found };
    if found.is_empty() { Err(Box::new(nothing_to_run(&own, settings))) } else { Ok(found) }
}

/// The verdict for a submission that was refused, is too large or lacks a required file.
fn rejection(submission: &Submission, settings: &BuildSettings) -> Option<Verdict> {
    let files = &submission.files;
    let is_source = |file: &&File| {
        Language::of(file).is_some() || Language::all().iter().any(|it| it.has_header(file))
    };
    let source: usize = files.iter().filter(is_source).map(|file| file.bytes.len()).sum();
    let too_long = || format!("it contains more than {} MB of source code", MAX_SOURCE_BYTES >> 20);
    if let Some(why) = submission.refused.clone().or((source > MAX_SOURCE_BYTES).then(too_long)) {
        let verdict = Verdict::review(BUILDS, format!("The submission was refused: {why}."));
        return Some(verdict.because("refused").hint("Hand in only your own source files."));
    }
    let is_missing = |name: &&String| !files.iter().any(|file| same_name(name, &file.path));
    let missing: Vec<_> = settings.required.iter().filter(is_missing).collect();
    (!missing.is_empty()).then(|| {
        let message = format!("The assignment asks for {}, which I cannot find.", listed(&missing));
        Verdict::failed(BUILDS, "missing-file", message).hint(files_hint(files.iter()))
    })
}

fn programs(
    pools: &[FilePool],
    submission: &Submission,
    settings: &BuildSettings,
) -> Result<Vec<Candidate>, Box<Verdict>> {
    let driven = |pool| {
        let mut roots = driver::roots(pool)?;
        functions::add_missing(pool, &mut roots, settings);
        Some(candidate(pool, &roots))
    };
    let driven: Vec<_> = pools.iter().filter_map(driven).collect();
    if !driven.is_empty() {
        return Ok(driven);
    }
    let mut mains: Vec<_> = pools
        .iter()
        .flat_map(|pool| mains(pool).into_iter().map(move |main| (pool, main)))
        .collect();
    if mains.is_empty() {
        // No file has a `main`. The most likely file is compiled, to get the compiler's message.
        let written = pools.iter().flat_map(|pool| pool.own().map(move |parsed| (pool, parsed)));
        let written = written.filter(|(_, it)| !it.is_header && !it.source.text.trim().is_empty());
        mains.extend(written.max_by_key(|(_, it)| (it.summary.has_errors, it.source.text.len())));
    }
    let is_named = |parsed: &ParsedFile| is_named_for_assignment(&parsed.source.path, settings);
    mains.sort_by_cached_key(|(_, parsed)| {
        let path = &parsed.source.path;
        let is_main = paths::stem(path).eq_ignore_ascii_case("main");
        (is_test(path), !is_named(parsed), !is_main, path.matches('/').count(), path.clone())
    });
    let all: Vec<_> = mains.iter().map(|(_, parsed)| parsed.source.path.clone()).collect();
    if mains.len() > MAX_CANDIDATES {
        mains.retain(|(_, parsed)| is_named(parsed));
        if mains.is_empty() || mains.len() > MAX_CANDIDATES {
            let message = format!(
                "The submission contains {} programs, and I cannot tell which one is meant: {}.",
                all.len(),
                listed(&all)
            );
            let verdict = Verdict::review(BUILDS, message).because("many-programs");
            return Err(Box::new(verdict.hint("Hand in only this assignment's program.")));
        }
    }
    let program = |(pool, main): (&FilePool, &Arc<ParsedFile>)| {
        let implicit = pool.language.module().implicit_file(pool, main, submission);
        let mut roots = std::iter::once(main).chain(implicit).collect();
        functions::add_missing(pool, &mut roots, settings);
        candidate(pool, &roots)
    };
    Ok(mains.into_iter().map(program).collect())
}

/// The files in which a program starts. A script that another script imports is not one of them,
/// unless its code says that it can run alone.
fn mains(pool: &FilePool) -> Vec<&Arc<ParsedFile>> {
    let is_tooling = |parsed: &ParsedFile| pool.language.is_tool_script(&parsed.source.path);
    let starts = |parsed: &&Arc<ParsedFile>| parsed.summary.can_start != CanStart::No;
    let all: Vec<_> = pool.own().filter(starts).filter(|parsed| !is_tooling(parsed)).collect();
    let imports = |parsed: &ParsedFile, other: &ParsedFile| {
        let stem = paths::stem(&other.source.path);
        !is_test(&parsed.source.path)
            && !Language::all().iter().any(|language| language.is_standard_module(stem))
            && parsed.summary.imports.iter().any(|import| paths::stem(import) == stem)
    };
    let is_part = |parsed: &Arc<ParsedFile>| {
        parsed.summary.can_start == CanStart::Perhaps
            && all.iter().any(|other| imports(other, parsed) && !imports(parsed, other))
    };
    all.iter().copied().filter(|parsed| !is_part(parsed)).collect()
}

fn is_test(path: &str) -> bool {
    let stem = paths::stem(path).to_lowercase();
    stem.starts_with("test") || stem.ends_with("test") || stem.ends_with("tests")
}

fn is_named_for_assignment(path: &str, settings: &BuildSettings) -> bool {
    let path_has = |word: &str| word.len() > 2 && path.to_lowercase().contains(word);
    settings.assignment.to_lowercase().split(['-', '_', ' ']).any(path_has)
        || settings.required.iter().any(|name| same_name(name, path))
}

/// All of the student's files in one language, except for the student's own tests.
fn library(pool: &FilePool) -> Option<Candidate> {
    let wanted = |parsed: &&Arc<ParsedFile>| !parsed.is_header && !is_test(&parsed.source.path);
    let roots: Vec<_> = pool.own().filter(wanted).collect();
    (!roots.is_empty()).then(|| candidate(pool, &roots))
}

/// A program for each file that defines some of the functions, as several versions of it may.
fn with_functions(pools: &[FilePool], settings: &BuildSettings) -> Vec<Candidate> {
    let mut found: Vec<Candidate> = Vec::new();
    for pool in pools {
        for file in functions::defining_files(pool, settings) {
            if found.len() < MAX_CANDIDATES
                && found.iter().all(|it| !it.sources.contains(&file.source))
            {
                let mut roots = vec![file];
                functions::add_missing(pool, &mut roots, settings);
                found.push(candidate(pool, &roots));
            }
        }
    }
    found
}

fn candidate(pool: &FilePool, roots: &[&Arc<ParsedFile>]) -> Candidate {
    let members = pool.group(roots);
    let mut sources = Vec::new();
    for member in members.iter().filter(|member| !member.parsed.is_supplied) {
        if !sources.contains(&member.parsed.source) {
            sources.push(member.parsed.source.clone());
        }
    }
    let main = sources.first().unwrap_or(&roots[0].source).path.clone();
    Candidate { main, language: pool.language.id.clone(), sources, members }
}

fn executables(files: &[&File], settings: &BuildSettings) -> Vec<Candidate> {
    let is_shell_script = |file: &File| {
        let shells = ["#!/bin/sh", "#!/bin/bash", "#!/usr/bin/env bash", "#!/usr/bin/env sh"];
        shells.iter().any(|shell| file.bytes.starts_with(shell.as_bytes()))
    };
    let is_library = |file: &File| ["so", "dll", "dylib"].contains(&&*paths::extension(&file.path));
    let has_source =
        files.iter().any(|it| Language::of(it).is_some() || advice::unsupported_kind(it).is_some());
    let runs = |file: &&&File| {
        file.machine_code_for().is_some() && !is_library(file)
            || is_shell_script(file) && !has_source
    };
    let found = files.iter().filter(runs).filter(|_| settings.allows(EXECUTABLE));
    let candidate = |file: &&File| Candidate {
        main: file.path.clone(),
        language: EXECUTABLE.to_owned(),
        sources: Vec::new(),
        members: Vec::new(),
    };
    found.take(MAX_CANDIDATES).map(candidate).collect()
}

fn nothing_to_run(files: &[&File], settings: &BuildSettings) -> Verdict {
    let name = |id: &str| Language::named(id).map_or("an executable", |it| it.name.as_str());
    let forbidden = files.iter().find_map(|file| {
        let id = Language::of(file).map(|it| it.id.as_str());
        let id = id.or(file.machine_code_for().map(|_| EXECUTABLE))?;
        (!settings.allows(id)).then_some((file, id))
    });
    if let Some((file, id)) = forbidden {
        let allowed: Vec<_> = settings.languages.iter().map(|it| name(it.id())).collect();
        let (path, used, allowed) = (&file.path, name(id), allowed.join(" or "));
        let message = format!("`{path}` is {used}, and this assignment accepts only {allowed}.");
        return Verdict::failed(BUILDS, "wrong-language", message);
    }
    if let Some((file, what)) =
        files.iter().find_map(|file| Some((file, advice::unsupported_kind(file)?)))
    {
        let message = format!("`{}` is {what}, which viva cannot run.", file.path);
        let hint = "Hand in the program's source file itself, in one of the course's languages.";
        return Verdict::review(BUILDS, message).because("unsupported").hint(hint);
    }
    if let Some(file) = files.iter().find(|file| advice::looks_like_code(file)) {
        let message = format!(
            "`{}` looks like a program, but its name does not say which language it is in.",
            file.path
        );
        let hint = "Give the file its language's extension, such as .py or .java.";
        return Verdict::review(BUILDS, message).because("unsupported").hint(hint);
    }
    let message = match files.iter().find(|file| Language::of(file).is_some()) {
        Some(file) => format!("I found no program: `{}` contains no code of your own.", file.path),
        None => "I found no source file.".to_owned(),
    };
    Verdict::failed(BUILDS, "no-source", message).hint(files_hint(files.iter().copied()))
}

/// A hint that lists the files that were handed in.
fn files_hint<'a>(files: impl Iterator<Item = &'a File>) -> String {
    let paths: Vec<_> = files.map(|file| &file.path).collect();
    match paths.as_slice() {
        [] => {
            "The submission has no file of your own. Save your program and hand it in again.".into()
        }
        _ => {
            format!("You handed in {}. Check that this is what you meant to send.", listed(&paths))
        }
    }
}

/// Lists names for a message, and shortens a long list.
fn listed(names: &[impl AsRef<str>]) -> String {
    const MAX_SHOWN: usize = 10;
    let shown: Vec<_> =
        names.iter().take(MAX_SHOWN).map(|name| format!("`{}`", name.as_ref())).collect();
    match names.len().saturating_sub(MAX_SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
