//! Builds hundreds of edited versions of a compiled program at once.
//!
//! Each change gets a *site*: the smallest condition, initial value or statement around it. An
//! edited *copy* of the site stands beside the original, and the number of the running version
//! chooses between them. `docs/many-versions.md` has an example.

mod blame;
mod constants;
mod plan;
mod sites;
pub(crate) mod table;
#[cfg(test)]
pub(crate) mod testing;
mod text;

use std::collections::BTreeSet;

use anyhow::Result;
use blame::Rejection;
use plan::{Plan, PlannedFile};
use table::SiteTable;
use text::CombinedText;

use crate::build::job::{BuildJob, CompileResult};
use crate::edits::Patch;
use crate::hosts::{Inclusion, VersionsBuild};
use crate::toolchain::Toolchain;

/// Each round removes the versions that the compiler rejected. Most builds need one or two.
const MAX_ROUNDS: usize = 8;

type Compile<'a> = dyn Fn(&BuildJob, &Toolchain, &[String]) -> Result<CompileResult> + 'a;

/// How one language compiles the combined source.
pub struct Compiler<'a> {
    pub table: &'static SiteTable,
    /// The last lines of the main file.
    pub epilogue: &'a str,
    /// It is given one of the language's standards, and must report all the errors that it can.
    pub compile: &'a Compile<'a>,
}

/// Builds a prepared job's program with its versions. `None` if the program does not compile with
/// what viva adds to it.
pub fn build(
    job: &BuildJob,
    patches: &[Patch],
    compiler: &Compiler,
) -> Result<Option<VersionsBuild>> {
    let Some(mut plan) = Plan::new(job, compiler.table, patches) else { return Ok(None) };
    let mut rounds = Rounds::new(job, compiler, &plan)?;
    let standards = &job.language.standards;
    let mut standard = standards.first().map_or(&[][..], Vec::as_slice);
    let mut knows_standard = standards.len() <= 1;
    for _ in 0..MAX_ROUNDS {
        let texts: Vec<_> = plan.files.iter().map(|file| file.text(compiler.table)).collect();
        let output = match rounds.compile(&plan, &texts, standard)? {
            CompileResult::Compiled => return rounds.finish(plan, texts),
            CompileResult::OverLimit(_) => return Ok(None),
            CompileResult::Rejected(output) => output,
        };
        let rejections = plan.files.iter().zip(&texts).map(|(file, combined)| Rejection {
            language: job.language,
            table: compiler.table,
            file,
            combined,
            output: &output,
        });
        let rejections: Vec<_> = rejections.collect();
        let broken: BTreeSet<_> = rejections.iter().flat_map(Rejection::broken).collect();
        if !knows_standard
            && (broken.is_empty() || rejections.iter().any(Rejection::blames_original))
        {
            knows_standard = true;
            let Some(found) = rounds.standard_of_original(&plan)? else { return Ok(None) };
            if std::mem::replace(&mut standard, found) != found {
                continue;
            }
        }
        if !broken.is_empty() {
            plan.remove(&broken, Inclusion::Invalid);
            continue;
        }
        let mut suspects: BTreeSet<_> = rejections.iter().flat_map(Rejection::suspects).collect();
        if suspects.is_empty() {
            suspects = plan.versions();
        }
        if suspects.is_empty() {
            break;
        }
        plan.remove(&suspects, Inclusion::LeftOut);
    }
    Ok(None)
}

/// The compiles of one build.
struct Rounds<'a> {
    job: &'a BuildJob<'a>,
    compiler: &'a Compiler<'a>,
    toolchain: &'static Toolchain,
    /// For each file, what the job has appended to it, such as a driver.
    appended: Vec<String>,
    microseconds: u64,
}

impl<'a> Rounds<'a> {
    fn new(job: &'a BuildJob, compiler: &'a Compiler, plan: &Plan) -> Result<Rounds<'a>> {
        let appended = |PlannedFile { member, source, .. }: &PlannedFile| {
            let prepared =
                std::fs::read_to_string(job.copy.path(&format!("src/{}", member.copy_path)))?;
            let own = job.copy.adapted(job.language, member, source.text.clone());
            Ok(prepared.strip_prefix(&own).unwrap_or_default().to_owned())
        };
        Ok(Rounds {
            job,
            compiler,
            toolchain: job.tool().find()?,
            appended: plan.files.iter().map(appended).collect::<Result<_>>()?,
            microseconds: plan.microseconds(),
        })
    }

    fn compile(
        &mut self,
        plan: &Plan,
        texts: &[CombinedText],
        standard: &[String],
    ) -> Result<CompileResult> {
        let (job, costs) = (self.job, &self.job.language.effort);
        for ((file, combined), appended) in plan.files.iter().zip(texts).zip(&self.appended) {
            let text = job.copy.adapted(job.language, file.member, self.whole(file, combined));
            job.copy.write(&format!("src/{}", file.member.copy_path), text + appended)?;
        }
        let result = (self.compiler.compile)(job, self.toolchain, standard)?;
        let kilobytes = texts.iter().map(|it| it.text.len() as u64).sum::<u64>() / 1000;
        let effort = costs.compile + kilobytes * costs.compile_kilobyte;
        // A compiler that finds errors makes no code.
        self.microseconds +=
            if matches!(result, CompileResult::Compiled) { effort } else { effort / 2 };
        Ok(result)
    }

    fn whole(&self, file: &PlannedFile, combined: &CombinedText) -> String {
        let is_main = file.member.copy_path == self.job.copy.main().copy_path;
        format!("{}{}", combined.text, if is_main { self.compiler.epilogue } else { "" })
    }

    /// The first standard with which the program compiles if it has no copies.
    fn standard_of_original(&mut self, plan: &Plan) -> Result<Option<&'static [String]>> {
        let texts: Vec<_> =
            plan.files.iter().map(|it| it.text_without_copies(self.compiler.table)).collect();
        for standard in &self.job.language.standards {
            if matches!(self.compile(plan, &texts, standard)?, CompileResult::Compiled) {
                return Ok(Some(standard));
            }
        }
        Ok(None)
    }

    fn finish(self, plan: Plan, texts: Vec<CombinedText>) -> Result<Option<VersionsBuild>> {
        let (_, built) = self.job.finish(self.toolchain, CompileResult::Compiled);
        let texts =
            plan.files.iter().zip(&texts).map(|(file, it)| (file.index, self.whole(file, it)));
        Ok(built.map(|built| VersionsBuild {
            built,
            patches: plan.inclusions(self.job.language.effort.build),
            numbers: plan.numbers.clone(),
            texts: Some(texts.collect()),
            microseconds: self.microseconds,
            ..VersionsBuild::default()
        }))
    }
}
