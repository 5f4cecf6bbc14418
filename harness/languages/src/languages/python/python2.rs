//! Recognizes programs that are written in Python 2, and builds them with it.

use anyhow::Result;
use viva_model::result::{BUILDS, Verdict};

use crate::Pattern;
use crate::build::job::{BuildJob, CompileResult};
use crate::build::{BuildResult, compile_errors};
use crate::toolchain::Tool;

static PYTHON_2_SYNTAX: Pattern =
    Pattern::new(r#"(?m)(?:^|:)\s*print +[\w"'>]|^\s*except +\w+, *\w+:|<>"#);
/// A program that also matches this is Python 3 in which the student forgot some parentheses.
static PYTHON_3_SYNTAX: Pattern =
    Pattern::new(r#"\bf["']|\bend *=|\bint\( *input\(|(?s:(?:\bprint\(.*){2})"#);

/// Returns `None` if the program is not valid Python 2.
pub fn build(job: &BuildJob, as_python_3: &CompileResult) -> Result<Option<BuildResult>> {
    let is_rejected = !matches!(as_python_3, CompileResult::Compiled);
    if !(uses_python_2_builtins(job) || is_rejected && has_python_2_syntax(job)) {
        return Ok(None);
    }
    let Ok(python_2) = Tool::named("python2").find() else {
        let main = &job.candidate.main;
        let message = format!("`{main}` is written in Python 2, which this machine does not have.");
        let verdict = Verdict::review(BUILDS, message).because("language-version");
        return Ok(Some((compile_errors::with_output(verdict, job, as_python_3), None)));
    };
    let result = job.compile(python_2, &[])?;
    Ok(matches!(result, CompileResult::Compiled).then(|| {
        let (verdict, built) = job.finish(python_2, result);
        (verdict.note("It is written in Python 2, so I ran it with that."), built)
    }))
}

/// A program that catches `NameError` is probably written to work in both versions.
fn uses_python_2_builtins(job: &BuildJob) -> bool {
    ["raw_input", "xrange"].iter().any(|name| job.copy.uses_undefined(name))
        && !job.copy.mentions("NameError")
}

fn has_python_2_syntax(job: &BuildJob) -> bool {
    let code = job.code_without_comments();
    PYTHON_2_SYNTAX.regex().is_match(&code) && !PYTHON_3_SYNTAX.regex().is_match(&code)
}
