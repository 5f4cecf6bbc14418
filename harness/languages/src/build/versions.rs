//! Tries each version of a language until one of them compiles the program.

use anyhow::Result;
use viva_model::result::{BUILDS, Verdict};

use super::job::{BuildJob, CompileResult};
use super::{BuildResult, compile_errors};
use crate::language::Feature;
use crate::toolchain::Toolchain;

pub fn build(job: &BuildJob) -> Result<BuildResult> {
    retry_with_newer_tool(job, try_each_standard(job, job.tool().find()?)?)
}

/// If no standard compiles the program, this returns the errors for the first one.
pub fn try_each_standard(job: &BuildJob, toolchain: &Toolchain) -> Result<CompileResult> {
    let compile = |standard| job.language.module().compile(job, toolchain, standard);
    let mut standards = job.language.standards.iter();
    let first = compile(standards.next().map_or(&[], Vec::as_slice))?;
    if matches!(first, CompileResult::Rejected(_)) {
        for standard in standards {
            if let CompileResult::Compiled = compile(standard)? {
                return Ok(CompileResult::Compiled);
            }
        }
    }
    Ok(first)
}

/// Finishes a build, given the result of the usual tool. If that tool rejected the program or is
/// too old to run it, the newest installed tool is tried.
pub fn retry_with_newer_tool(job: &BuildJob, result: CompileResult) -> Result<BuildResult> {
    let tool = job.tool();
    let usual = tool.find()?;
    let compiled = matches!(result, CompileResult::Compiled);
    let missing = newest_feature(job, compiled).filter(|it| usual.version() < &it.version[..]);
    if compiled && missing.is_none() {
        return Ok(job.finish(usual, result));
    }
    let newest = tool.newest().filter(|newest| newest.version() > usual.version());
    if let Some(newest) = newest.filter(|_| !matches!(result, CompileResult::OverLimit(_))) {
        let retried = try_each_standard(job, newest)?;
        let is_better = match missing {
            Some(feature) => newest.version() >= &feature.version[..],
            None => matches!(retried, CompileResult::Compiled),
        };
        if is_better {
            let (verdict, built) = job.finish(newest, retried);
            let (name, version) = (&job.language.name, newest.version_text());
            let note = format!("It needs a recent {name}, so I used {version}.");
            return Ok((verdict.note(note), built));
        }
    }
    let Some(feature) = missing else { return Ok(job.finish(usual, result)) };
    let message = format!(
        "`{}` uses {}, which is newer than this machine's compiler ({}).",
        job.candidate.main,
        feature.description,
        usual.version_text()
    );
    let verdict = Verdict::review(BUILDS, message).because("language-version");
    Ok((compile_errors::with_output(verdict, job, &result), None))
}

/// The newest feature that the program uses. If the program compiled, the only features that
/// matter are those that fail when it runs.
fn newest_feature(job: &BuildJob, compiled: bool) -> Option<&'static Feature> {
    let code = std::cell::LazyCell::new(|| job.code_without_comments());
    let is_used = |feature: &&Feature| match &feature.tag {
        Some(tag) if !feature.is_about_main => {
            job.copy.summaries().any(|it| it.tags.contains(&**tag))
        }
        Some(tag) => {
            !job.settings.as_library && job.copy.main().parsed.summary.tags.contains(&**tag)
        }
        None => feature.pattern.regex().is_match(&code),
    };
    let features = job.language.features.iter().filter(|it| it.fails_when_run || !compiled);
    features.filter(is_used).max_by_key(|feature| &feature.version)
}
