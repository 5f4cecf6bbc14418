//! Finds the fixes after which a program builds.

use anyhow::Result;
use viva_languages::Language;
use viva_languages::edits::for_compile_error;
use viva_model::result::{Status, Verdict};

use super::script::Script;
use super::source_program::SourceProgram;
use super::versions::Effort;
use crate::{Builder, BuiltProgram};

const MAX_FIXES: usize = 4;
const MAX_BUILDS: usize = 20;

/// The fixes, and the program that they give. There are none if it builds as it is.
pub fn make_it_build(
    original: &SourceProgram,
    builder: Builder,
    effort: &Effort,
) -> Result<Option<(Script, BuiltProgram)>> {
    match builder.build(&original.candidate, &original.submission)? {
        (_, Some(built)) => Ok(Some((Script::default(), built))),
        (builds, None) => Fixer { original, builder, effort, builds: 0 }.fix(
            &Script::default(),
            original,
            &builds,
        ),
    }
}

struct Fixer<'a> {
    original: &'a SourceProgram,
    builder: Builder<'a>,
    effort: &'a Effort,
    builds: usize,
}

impl Fixer<'_> {
    /// Goes on from `script`, which gives `program`, whose verdict is `failure`.
    fn fix(
        &mut self,
        script: &Script,
        program: &SourceProgram,
        failure: &Verdict,
    ) -> Result<Option<(Script, BuiltProgram)>> {
        let (file, fixes) = for_compile_error(&program.candidate.sources, failure);
        // A repair stays within one file.
        let is_other_file = !script.fixes.is_empty() && file != script.file;
        if is_other_file || script.fixes.len() == MAX_FIXES || failure.status != Status::Failed {
            return Ok(None);
        }
        let costs = Language::named(&program.candidate.language).map(|it| it.effort);
        for fix in fixes {
            let script = script.then(file, &fix, &self.original.candidate.sources[file].text);
            let edited = self.original.patched(&script.patch(), self.builder.assignment);
            let Some(edited) = edited.filter(|_| self.builds < MAX_BUILDS) else { continue };
            self.builds += 1;
            self.effort.add(costs.unwrap_or_default().build);
            let found = match self.builder.build(&edited.candidate, &edited.submission)? {
                (_, Some(built)) => Some((script, built)),
                (next, None) if is_progress(failure, &next) => self.fix(&script, &edited, &next)?,
                _ => None,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

/// Whether the compiler now gets further. An added line alone moves the same error down.
fn is_progress(before: &Verdict, after: &Verdict) -> bool {
    let (Some(old), Some(new)) = (&before.place, &after.place) else { return false };
    new.line > old.line
        && (new.code != old.code || after.message != before.message || new.line > old.line + 1)
}
