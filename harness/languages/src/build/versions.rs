//! Tries the versions of a language that a program may be written in, until one takes it.

use anyhow::Result;
use viva_model::result::{BUILDS, Verdict};

use super::advice::ADVICE;
use super::compile::{Job, Outcome};
use super::{Built, diagnosis};
use crate::toolchain::{Tool, Toolchain};

type Ending = Result<(Verdict, Option<Built>)>;

pub fn build(job: &Job) -> Ending {
    let tool = job.language.tool();
    let usual = tool.find()?;
    let outcome = each_standard(job, usual)?;
    let compiled = matches!(outcome, Outcome::Compiled);
    if let Some(ending) = as_python_2(job, &outcome)? {
        return Ok(ending);
    }
    let needs = ADVICE.needs(job, compiled).filter(|needs| usual.version() < &needs.version[..]);
    if compiled && needs.is_none() {
        return Ok(conclude(job, usual, outcome));
    }
    let newest = tool.newest().filter(|newest| newest.version() > usual.version());
    if let Some(newest) = newest.filter(|_| !matches!(outcome, Outcome::Exhausted(_))) {
        let again = each_standard(job, newest)?;
        let suffices = needs.is_some_and(|needs| newest.version() >= &needs.version[..]);
        if suffices || needs.is_none() && matches!(again, Outcome::Compiled) {
            let (verdict, built) = conclude(job, newest, again);
            let (name, version) = (&job.language.name, newest.version_text());
            return Ok((
                verdict.note(format!("It needs a recent {name}, so I used {version}.")),
                built,
            ));
        }
    }
    let Some(needs) = needs else { return Ok(conclude(job, usual, outcome)) };
    let message = format!(
        "`{}` uses {}, which is newer than this machine's compiler ({}).",
        job.candidate.main,
        needs.what,
        usual.version_text()
    );
    let verdict = Verdict::review(BUILDS, message).because("language-version");
    Ok((diagnosis::with_output(verdict, job, &outcome), None))
}

/// The first standard that takes the program, or else what the usual one says against it.
fn each_standard(job: &Job, toolchain: &Toolchain) -> Result<Outcome> {
    let mut standards = job.language.standards.iter();
    let first = job.compile(toolchain, standards.next().map_or(&[], Vec::as_slice))?;
    if matches!(first, Outcome::Rejected(_)) {
        for standard in standards {
            if let Outcome::Compiled = job.compile(toolchain, standard)? {
                return Ok(Outcome::Compiled);
            }
        }
    }
    Ok(first)
}

fn as_python_2(job: &Job, as_python_3: &Outcome) -> Result<Option<(Verdict, Option<Built>)>> {
    let rejected = !matches!(as_python_3, Outcome::Compiled);
    if job.language.id != "python" || !ADVICE.is_python_2(job.candidate, rejected) {
        return Ok(None);
    }
    let Ok(python_2) = Tool::named("python2").find() else {
        let main = &job.candidate.main;
        let message = format!("`{main}` is written in Python 2, which this machine does not have.");
        let verdict = Verdict::review(BUILDS, message).because("language-version");
        return Ok(Some((diagnosis::with_output(verdict, job, as_python_3), None)));
    };
    let outcome = job.compile(python_2, &[])?;
    Ok(matches!(outcome, Outcome::Compiled).then(|| {
        let (verdict, built) = conclude(job, python_2, outcome);
        (verdict.note("It is written in Python 2, so I ran it with that."), built)
    }))
}

pub fn conclude(job: &Job, toolchain: &Toolchain, outcome: Outcome) -> (Verdict, Option<Built>) {
    if let Some(verdict) = diagnosis::fault(job, &outcome) {
        return (verdict, None);
    }
    let message = format!("`{}` builds as {}.", job.candidate.main, job.language.name);
    (Verdict::passed(BUILDS, message), Some(job.built(toolchain)))
}
