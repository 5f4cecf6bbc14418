//! Finds the programs in a submission, the likeliest first, or says why there is none.

use std::sync::Arc;

use viva_model::result::{BUILDS, Verdict};
use viva_model::submission::{File, Submission, paths};

use super::advice::ADVICE;
use super::group::{Pool, Unit};
use super::settings::{BuildSettings, same_name};
use super::{Candidate, cargo};
use crate::outline::Start;
use crate::{EXECUTABLE, Language};

/// The most programs that are tried. Among more, a person must choose.
pub const MAX_CANDIDATES: usize = 8;
/// The most source that is parsed, in bytes. A large homework has a hundredth of it.
const MAX_SOURCE: usize = 4 << 20;

/// The programs in a submission, or the verdict of `builds` that says why there is none.
pub fn candidates(
    submission: &Submission,
    environment: &BuildSettings,
) -> Result<Vec<Candidate>, Box<Verdict>> {
    if let Some(verdict) = unfit(submission, environment) {
        return Err(Box::new(verdict));
    }
    let own: Vec<_> = submission.files.iter().filter(|it| !environment.replaces(it)).collect();
    let is_present =
        |id: &str| own.iter().any(|file| Language::of(file).is_some_and(|it| it.id == id));
    let pools: Vec<Pool> = Language::all()
        .iter()
        .filter(|language| environment.allows(&language.id) && is_present(&language.id))
        .map(|language| Pool::new(language, submission, environment))
        .collect();
    let found = if environment.as_library {
        pools.iter().filter_map(library).collect()
    } else {
        programs(&pools, submission, environment)?
    };
    let found = if found.is_empty() { executables(&own, environment) } else { found };
    if found.is_empty() { Err(Box::new(nothing_to_run(&own, environment))) } else { Ok(found) }
}

fn unfit(submission: &Submission, environment: &BuildSettings) -> Option<Verdict> {
    let files = &submission.files;
    let is_source = |file: &&File| {
        Language::of(file).is_some() || Language::all().iter().any(|it| it.has_header(file))
    };
    let source: usize = files.iter().filter(is_source).map(|file| file.bytes.len()).sum();
    let too_long = || format!("it holds more than {} MB of source code", MAX_SOURCE >> 20);
    if let Some(why) = submission.refused.clone().or((source > MAX_SOURCE).then(too_long)) {
        let verdict = Verdict::review(BUILDS, format!("The submission was refused: {why}."));
        return Some(verdict.because("refused").hint("Hand in only your own source files."));
    }
    let is_missing = |name: &&String| !files.iter().any(|file| same_name(name, &file.path));
    let missing: Vec<_> = environment.required.iter().filter(is_missing).collect();
    (!missing.is_empty()).then(|| {
        let message = format!("The assignment asks for {}, which I cannot find.", listed(&missing));
        Verdict::failed(BUILDS, "missing-file", message).hint(handed_in(files.iter()))
    })
}

fn programs(
    pools: &[Pool],
    submission: &Submission,
    environment: &BuildSettings,
) -> Result<Vec<Candidate>, Box<Verdict>> {
    let mut mains: Vec<_> = pools
        .iter()
        .flat_map(|pool| mains(pool).into_iter().map(move |main| (pool, main)))
        .collect();
    if mains.is_empty() {
        // What is wrong with a file that has no `main` is best said by its compiler.
        let written = pools.iter().flat_map(|pool| pool.own().map(move |unit| (pool, unit)));
        let written = written.filter(|(_, it)| !it.is_header && !it.source.text.trim().is_empty());
        mains.extend(written.max_by_key(|(_, it)| (it.outline.has_errors, it.source.text.len())));
    }
    let is_named = |unit: &Unit| bears_the_name(&unit.source.path, environment);
    mains.sort_by_cached_key(|(_, unit)| {
        let path = &unit.source.path;
        let is_main = paths::stem(path).eq_ignore_ascii_case("main");
        (is_test(path), !is_named(unit), !is_main, path.matches('/').count(), path.clone())
    });
    let all: Vec<_> = mains.iter().map(|(_, unit)| unit.source.path.clone()).collect();
    if mains.len() > MAX_CANDIDATES {
        mains.retain(|(_, unit)| is_named(unit));
        if mains.is_empty() || mains.len() > MAX_CANDIDATES {
            let message = format!(
                "The submission holds {} programs, and I cannot tell which one is meant: {}.",
                all.len(),
                listed(&all)
            );
            let verdict = Verdict::review(BUILDS, message).because("many-programs");
            return Err(Box::new(verdict.hint("Hand in only this assignment's program.")));
        }
    }
    let with_library = |pool, main| cargo::roots(pool, main, submission);
    Ok(mains.into_iter().map(|(pool, main)| candidate(pool, &with_library(pool, main))).collect())
}

/// A script that another imports is a part of that one, unless it says that it can run alone.
fn mains(pool: &Pool) -> Vec<&Arc<Unit>> {
    let is_tooling = |unit: &Unit| {
        let path = &unit.source.path;
        ["setup.py", "conftest.py", "build.rs"].contains(&paths::name(path))
            || path.ends_with(".config.js")
    };
    let starts = |unit: &&Arc<Unit>| unit.outline.start != Start::No;
    let all: Vec<_> = pool.own().filter(starts).filter(|unit| !is_tooling(unit)).collect();
    let imports = |unit: &Unit, other: &Unit| {
        let stem = paths::stem(&other.source.path);
        !is_test(&unit.source.path)
            && !ADVICE.is_standard_module(stem)
            && unit.outline.imports.iter().any(|import| paths::stem(import) == stem)
    };
    let is_part = |unit: &Arc<Unit>| {
        unit.outline.start == Start::Perhaps
            && all.iter().any(|other| imports(other, unit) && !imports(unit, other))
    };
    all.iter().copied().filter(|unit| !is_part(unit)).collect()
}

fn is_test(path: &str) -> bool {
    let stem = paths::stem(path).to_lowercase();
    stem.starts_with("test") || stem.ends_with("test") || stem.ends_with("tests")
}

fn bears_the_name(path: &str, environment: &BuildSettings) -> bool {
    let path_has = |word: &str| word.len() > 2 && path.to_lowercase().contains(word);
    environment.assignment.to_lowercase().split(['-', '_', ' ']).any(path_has)
        || environment.required.iter().any(|name| same_name(name, path))
}

/// All the student's files in a language, but for the student's own tests.
fn library(pool: &Pool) -> Option<Candidate> {
    let wanted = |unit: &&Arc<Unit>| !unit.is_header && !is_test(&unit.source.path);
    let roots: Vec<_> = pool.own().filter(wanted).collect();
    (!roots.is_empty()).then(|| candidate(pool, &roots))
}

fn candidate(pool: &Pool, roots: &[&Arc<Unit>]) -> Candidate {
    let members = pool.group(roots);
    let mut sources = Vec::new();
    for member in members.iter().filter(|member| !member.unit.is_supplied) {
        if !sources.contains(&member.unit.source) {
            sources.push(member.unit.source.clone());
        }
    }
    let main = roots[0].source.path.clone();
    Candidate { main, language: pool.language.id.clone(), sources, members }
}

fn executables(files: &[&File], environment: &BuildSettings) -> Vec<Candidate> {
    let is_shell_script = |file: &File| {
        let shells = ["#!/bin/sh", "#!/bin/bash", "#!/usr/bin/env bash", "#!/usr/bin/env sh"];
        shells.iter().any(|shell| file.bytes.starts_with(shell.as_bytes()))
    };
    let is_library = |file: &File| ["so", "dll", "dylib"].contains(&&*paths::extension(&file.path));
    let has_source =
        files.iter().any(|it| Language::of(it).is_some() || ADVICE.foreign(it).is_some());
    let runs = |file: &&&File| {
        file.machine_code_for().is_some() && !is_library(file)
            || is_shell_script(file) && !has_source
    };
    let found = files.iter().filter(runs).filter(|_| environment.allows(EXECUTABLE));
    let candidate = |file: &&File| Candidate {
        main: file.path.clone(),
        language: EXECUTABLE.to_owned(),
        sources: Vec::new(),
        members: Vec::new(),
    };
    found.take(MAX_CANDIDATES).map(candidate).collect()
}

fn nothing_to_run(files: &[&File], environment: &BuildSettings) -> Verdict {
    let name = |id: &str| Language::named(id).map_or("an executable", |it| it.name.as_str());
    let forbidden = files.iter().find_map(|file| {
        let id = Language::of(file).map(|it| it.id.as_str());
        let id = id.or(file.machine_code_for().map(|_| EXECUTABLE))?;
        (!environment.allows(id)).then_some((file, id))
    });
    if let Some((file, id)) = forbidden {
        let allowed: Vec<_> = environment.languages.iter().map(|it| name(it.id())).collect();
        let (path, used, allowed) = (&file.path, name(id), allowed.join(" or "));
        let message = format!("`{path}` is {used}, and this assignment takes only {allowed}.");
        return Verdict::failed(BUILDS, "wrong-language", message);
    }
    if let Some((file, what)) = files.iter().find_map(|file| Some((file, ADVICE.foreign(file)?))) {
        let message = format!("`{}` is {what}, which viva cannot run.", file.path);
        let hint = "Hand in the program's source file itself, in one of the course's languages.";
        return Verdict::review(BUILDS, message).because("unsupported").hint(hint);
    }
    if let Some(file) = files.iter().find(|file| ADVICE.looks_like_code(file)) {
        let message =
            format!("`{}` looks like a program, but its name gives no language.", file.path);
        let hint = "Give the file its language's ending, such as .py or .java.";
        return Verdict::review(BUILDS, message).because("unsupported").hint(hint);
    }
    let message = match files.iter().find(|file| Language::of(file).is_some()) {
        Some(file) => format!("I found no program: `{}` holds no code of your own.", file.path),
        None => "I found no source file.".to_owned(),
    };
    Verdict::failed(BUILDS, "no-source", message).hint(handed_in(files.iter().copied()))
}

fn handed_in<'a>(files: impl Iterator<Item = &'a File>) -> String {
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

fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 10;
    let shown: Vec<_> =
        names.iter().take(SHOWN).map(|name| format!("`{}`", name.as_ref())).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
