//! What an audience may see of a verdict. This is the only place where evidence is hidden. The
//! module `repair` does the same for a repair.

use viva_model::result::{Audience, Status, Verdict, WITHHELD};

use crate::{Check, Withheld};

/// The key of `hints` for every cause that has no hint of its own.
const OTHER: &str = "other";
const HIDDEN: &str = "The details of this check are hidden.";
const MORE_CASES: &str = "This check also has hidden cases, so its points may change.";

/// The verdict with the teacher's hint, and without what this audience may not see.
pub fn shown(
    check: &Check,
    mut verdict: Verdict,
    case_hint: Option<String>,
    audience: Audience,
) -> Verdict {
    let is_hidden_case = verdict.origin.take().is_some_and(|case| case.hidden);
    verdict.pattern = verdict.runs.take().and_then(|runs| runs.seen_by(audience).pattern());
    verdict.rule_answers.clear();
    verdict.wording.take_if(|_| audience == Audience::Student);
    let is_decided = matches!(verdict.status, Status::Passed | Status::Failed | Status::Review);
    // A result from a folder without findings has been hidden already, and has lost its cause.
    if !is_decided || verdict.blocked_by.is_some() || verdict.message == HIDDEN {
        return verdict;
    }
    if is_hidden_case && audience == Audience::Student {
        verdict = without_case(verdict);
    }
    let for_cause = verdict.cause.as_ref().and_then(|cause| check.hints.get(cause));
    let hint = for_cause.or(check.hints.get(OTHER)).filter(|_| verdict.status == Status::Failed);
    if check.hidden && audience == Audience::Student {
        let bare = Verdict::new(&verdict.id, verdict.status, HIDDEN);
        return Verdict { hint: hint.cloned(), credit: verdict.credit, ..bare };
    }
    Verdict { hint: hint.cloned().or(case_hint).or(verdict.hint), ..verdict }
}

/// Keeps the credit and the notes, which are about the whole check.
fn without_case(verdict: Verdict) -> Verdict {
    let message = match verdict.status {
        Status::Failed => "Your program failed a hidden case.",
        _ => "A person must look at a hidden case.",
    };
    let bare = Verdict::new(&verdict.id, verdict.status, message).because("hidden-case");
    Verdict { credit: verdict.credit, notes: verdict.notes, ..bare }
}

/// A kit cannot give the final verdict on a check of which it lacks a part.
pub fn in_kit(check: &Check, verdict: Verdict) -> Verdict {
    let pending = |message| Verdict::review(&check.id, message).because(WITHHELD);
    match (check.withheld, verdict.status) {
        (Some(Withheld::All), _) => pending("This is checked when your work is graded."),
        (Some(Withheld::Part), Status::Passed) => pending(
            "Your work passes the cases that you can see. More are tried when it is graded.",
        ),
        (Some(Withheld::Part), Status::Failed)
            if !verdict.notes.iter().any(|note| note == MORE_CASES) =>
        {
            verdict.note(MORE_CASES)
        }
        // A written answer was read, and there is no key to compare it with.
        (Some(Withheld::Part), Status::Review)
            if verdict.cause.is_none() && verdict.blocked_by.is_none() =>
        {
            verdict.because(WITHHELD)
        }
        _ => verdict,
    }
}

#[cfg(test)]
mod tests {
    use viva_model::result::CaseOrigin;

    use super::*;

    fn failure() -> Verdict {
        let verdict = Verdict::failed("finds", "high-bound", "Never 100").expected("100");
        verdict.missing([100]).hint("Try 100").credit(1, 2)
    }

    #[test]
    fn a_student_sees_only_the_teachers_hint_of_a_hidden_check_and_staff_see_all() {
        let hints = [("high-bound".to_owned(), "Mind the ends.".to_owned())].into();
        let check = Check { hidden: true, hints, ..Check::default() };
        let bare = Verdict::new("finds", Status::Failed, HIDDEN);
        let bare = bare.hint("Mind the ends.").credit(1, 2);
        assert_eq!(shown(&check, failure().note("100"), None, Audience::Student), bare);
        assert_eq!(shown(&check, bare.clone(), None, Audience::Student), bare);
        assert_eq!(
            shown(&check, failure(), None, Audience::Staff),
            failure().hint("Mind the ends.")
        );
    }

    #[test]
    fn a_student_sees_only_the_hint_of_a_hidden_case_and_staff_see_all() {
        let verdict = Verdict { origin: Some(CaseOrigin { index: 3, hidden: true }), ..failure() };
        let seen =
            |audience| shown(&Check::default(), verdict.clone(), Some("Ends?".into()), audience);
        let bare = Verdict::failed("finds", "hidden-case", "Your program failed a hidden case.");
        assert_eq!(seen(Audience::Student), bare.hint("Ends?").credit(1, 2));
        assert_eq!(seen(Audience::Staff), failure().hint("Ends?"));
    }
}
