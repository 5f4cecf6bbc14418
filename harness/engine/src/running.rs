//! Lets the checkers run a program, and makes sure that one memory error costs points only once.

use anyhow::Result;
use viva_assignment::checker::{Checker, Work};
use viva_model::dialogue::Program;
use viva_model::result::{Status, Verdict};

use crate::observed::WithoutMemoryCrashes;

pub fn verdicts(
    checkers: &[Box<dyn Checker>],
    work: &Work,
    program: &dyn Program,
) -> Result<Vec<Verdict>> {
    let all = checkers.iter().map(|checker| checker.run(work, program));
    let mut all = all.collect::<Result<Vec<_>>>()?;
    let of_memory = checkers.iter().zip(&all).filter(|(checker, _)| checker.needs().memory);
    let failed =
        of_memory.flat_map(|(_, verdicts)| verdicts).find(|it| it.status == Status::Failed);
    let Some(memory_check) =
        failed.filter(|it| it.cause.as_deref() != Some("leak")).map(|it| it.id.clone())
    else {
        return Ok(all.concat());
    };
    let has_crashed = |verdict: &Verdict| verdict.cause.as_deref() == Some("crash");
    for (checker, verdicts) in
        checkers.iter().zip(&mut all).filter(|it| it.1.iter().any(has_crashed))
    {
        for (verdict, without) in
            verdicts.iter_mut().zip(checker.run(work, &WithoutMemoryCrashes(program))?)
        {
            if without.id != verdict.id || without.status != Status::Passed {
                continue;
            }
            let note = format!(
                "Your program crashed after its answers. That counts under `{memory_check}` alone."
            );
            if has_crashed(verdict) || verdict.status == Status::Passed && *verdict != without {
                *verdict = without.note(note);
            }
        }
    }
    Ok(all.concat())
}
