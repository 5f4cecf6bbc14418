//! The rule `max_loss`: a program that a few edits repair loses only so many points.
//!
//! The points go back into the scores of the checks that lost them. So the checks still add up to
//! the total, in every report and export.

use viva_model::result::{Points, ProgramFindings, Refund, SubmissionResult};

use crate::Rubric;

pub fn apply(rubric: &Rubric, result: &mut SubmissionResult, program: &ProgramFindings) {
    let Some(max_loss) = rubric.repair.max_loss.filter(|_| program.could_be_repaired()) else {
        return;
    };
    let max_edits = rubric.repair.max_edits.unwrap_or(1);
    let rule = format!(
        "a program that {} loses at most {max_loss} point{} for what {}",
        if max_edits == 1 {
            "one edit repairs".into()
        } else {
            format!("can be repaired with up to {max_edits} edits")
        },
        if max_loss == Points::new(1.0) { "" } else { "s" },
        if max_edits == 1 { "that edit corrects" } else { "those edits correct" },
    );
    // A kit cannot tell whether a repair also passes the runs that it lacks.
    if rubric.withholds() {
        result.notes.push(format!("After you hand in, you may get points back: {rule}."));
        return;
    }
    let Some(search) = &program.repair_search else {
        let note =
            format!("viva has not searched for a repair, so this rule was not applied: {rule}.");
        result.notes.push(note);
        return;
    };
    let Some(repair) = search.complete.as_ref().filter(|it| it.slips.len() <= max_edits) else {
        return;
    };
    let repaired = rubric.repaired_result(repair, result);
    // Pending checks take no part, whether they are pending before the repair or after it.
    let gains: Vec<Points> = (result.checks.iter())
        .map(|check| Some(repaired.check(&check.verdict.id)?.score? - check.score?))
        .map(Option::unwrap_or_default)
        .collect();
    let net_gain: Points = gains.iter().copied().sum();
    if net_gain <= max_loss {
        return;
    }
    for (check, lost) in result.checks.iter_mut().zip(gains) {
        check.refund = (lost > Points::ZERO).then_some(Refund { lost, returned: Points::ZERO });
    }
    // If the repair costs points in another check, those count against what it gains.
    result.limit_loss(result.loss_after_refunds() - (net_gain - max_loss));
    result.notes.push(format!("You got points back by the rule on small mistakes: {rule}."));
}
