//! Tells where a change makes a program pass, without giving the change away.
//!
//! Another line would often do as well, so the words never say that this line is wrong.

use viva_model::result::{
    Audience, BUILDS, ProgramFindings, Repair, Slip, Status, SubmissionResult, Verdict,
};

use crate::Rubric;

#[derive(Clone, Copy)]
pub struct Wording {
    pub audience: Audience,
    /// Whether it names the kind of each slip, as well as its line.
    pub has_kind: bool,
    /// The runs that the repair was seen to pass.
    pub cases: &'static str,
}

pub const FOR_STAFF: Wording =
    Wording { audience: Audience::Staff, has_kind: true, cases: "every case" };

/// Gives the hint to the first check whose failure the audience can see and the repair removes.
/// Returns whether there is such a check.
pub fn add(
    rubric: &Rubric,
    result: &mut SubmissionResult,
    program: &ProgramFindings,
    repair: &Repair,
    wording: Wording,
) -> bool {
    let is_visible_failure = |verdict: &Verdict| {
        let is_hidden = verdict.origin.is_some_and(|case| case.hidden)
            || rubric.check(&verdict.id).is_some() && !rubric.shows(&verdict.id);
        verdict.status == Status::Failed && (wording.audience == Audience::Staff || !is_hidden)
    };
    // A repair of the shown runs may leave a hidden case of the same check failing.
    let still_fails = |id: &str| {
        let mut same = repair.verdicts.iter().filter(|verdict| verdict.id == id);
        same.any(|it| it.status == Status::Failed && it.origin.is_none_or(|case| !case.hidden))
    };
    let is_repaired = |verdict: &Verdict| is_visible_failure(verdict) && !still_fails(&verdict.id);
    let (Some(first), Some(slip)) =
        (program.verdicts.iter().position(is_repaired), repair.slips.first())
    else {
        return false;
    };
    for (check, verdict) in result.checks.iter_mut().zip(&program.verdicts) {
        if is_repaired(verdict) {
            check.verdict.take_possibilities();
            check.verdict.pattern = None;
        }
    }
    let check = &mut result.checks[first];
    let earlier = check.verdict.place.replace(slip.place.clone());
    if let Some(place) =
        earlier.filter(|it| (&it.file, it.line) != (&slip.place.file, slip.place.line))
    {
        let note = format!("The failure itself showed on line {} of {}.", place.line, place.file);
        check.verdict.notes.push(note);
        // viva's advice on a compiler's error speaks of that other line.
        if check.verdict.id == BUILDS && rubric.check(BUILDS).is_none_or(|it| it.hints.is_empty()) {
            check.verdict.hint = None;
        }
    }
    check.repair_hint = Some(sentence(&repair.slips, program.files.len() > 1, wording));
    true
}

fn sentence(slips: &[Slip], names_files: bool, wording: Wording) -> String {
    let describe = |slip: &Slip| {
        let kind = if wording.has_kind { format!("to {} ", slip.subject) } else { String::new() };
        let file = if names_files { format!(" of {}", slip.place.file) } else { String::new() };
        let lines = match &slip.lines[..] {
            [] | [_] => format!("line {}", slip.place.line),
            lines => format!("lines {}", listed(lines.iter().map(usize::to_string).collect())),
        };
        format!("{kind}on {lines}{file}")
    };
    let mut changes: Vec<String> = slips.iter().map(describe).collect();
    changes.dedup();
    let (changes, cases) = (listed(changes), wording.cases);
    match slips.len() {
        1 => format!("A change {changes} makes {cases} pass."),
        _ => format!("Changes {changes} together make {cases} pass."),
    }
}

/// Such as "4, 7 and 9".
fn listed(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
