//! Tests of what a stored search adds to a result. No program runs here.

use viva_model::dialogue::Place;
use viva_model::result::{CaseOrigin, FORMAT, Findings, LineEdit, Slip, Status, Verdict};

use super::*;
use crate::Catalog;

const EDIT: &str = "low = 0";

/// The checks `a` and `b`, worth 6 and 4. `b_keys` go into the second, and `repair` into the table.
fn rubric(b_keys: &str, repair: &str) -> Rubric {
    static CATALOG: Catalog = Catalog::with_checkers(&[]);
    let check = |id, points| format!("[[check]]\nid = '{id}'\npoints = {points}\nrule = ''\n");
    let text =
        format!("format = 1\n{}{}{b_keys}\n[repair]\n{repair}", check("a", 6), check("b", 4));
    Rubric::parse(&text, &CATALOG).unwrap()
}

fn failed(id: &str) -> Verdict {
    Verdict::failed(id, "wrong", "It is wrong.")
}

fn passed(id: &str) -> Verdict {
    Verdict::passed(id, "")
}

fn repair(lines: &[usize], verdicts: [Verdict; 2]) -> Repair {
    let (file, before) = ("a.py".to_owned(), "low = 1".to_owned());
    let edit =
        |&line| LineEdit { file: file.clone(), line, before: before.clone(), after: EDIT.into() };
    let slip = |&line: &usize| Slip {
        kind: "number".into(),
        place: Place { file: file.clone(), line, code: before.clone() },
        lines: vec![line],
        subject: "a number".into(),
        mistake: "`1` where `0` is needed".into(),
    };
    let (edits, slips) = (lines.iter().map(edit).collect(), lines.iter().map(slip).collect());
    Repair { edits, slips, verdicts: verdicts.into() }
}

/// A search that found one repair for shown and hidden runs alike.
fn found(repair: Repair) -> RepairSearch {
    RepairSearch { shown: Some(repair.clone()), complete: Some(repair), ..Default::default() }
}

fn full_repair(lines: &[usize]) -> RepairSearch {
    found(repair(lines, [passed("a"), passed("b")]))
}

fn result(
    rubric: &Rubric,
    verdicts: [Verdict; 2],
    repair_search: impl Into<Option<RepairSearch>>,
    audience: Audience,
) -> SubmissionResult {
    let program = ProgramFindings {
        verdicts: verdicts.into(),
        language: Some("python".into()),
        repair_search: repair_search.into(),
        ..Default::default()
    };
    let findings = Findings {
        format: FORMAT,
        assignment: String::new(),
        submission: String::new(),
        judged_by: String::new(),
        programs: vec![program],
        main_files: Vec::new(),
        notes: Vec::new(),
    };
    rubric.result(&findings, audience)
}

fn scores(result: &SubmissionResult) -> Vec<Option<f64>> {
    result.checks.iter().map(|check| check.score.map(Points::as_f64)).collect()
}

#[test]
fn a_student_sees_as_much_as_the_assignment_allows() {
    let (line, kind) = ("A change on line 4", "A change to a number on line 4");
    for (setting, opening, has_edit) in [
        ("", Some(kind), false),
        ("show = 'nothing'", None, false),
        ("show = 'line'", Some(line), false),
        ("show = 'edit'", Some(kind), true),
    ] {
        let verdicts = [failed("a"), failed("b")];
        let seen = result(&rubric("", setting), verdicts, full_repair(&[4]), Audience::Student);
        let expected = opening.map(|it| format!("{it} makes every case pass."));
        assert_eq!(seen.checks[0].repair_hint, expected);
        assert_eq!(seen.checks[0].verdict.place.as_ref().map(|it| it.line), opening.and(Some(4)));
        assert_eq!((&seen.checks[1].repair_hint, seen.score), (&None, Some(Points::ZERO)));
        let json = serde_json::to_string(&seen).unwrap();
        assert_eq!([json.contains(EDIT), json.contains("is needed")], [has_edit; 2], "{setting}");
    }
}

#[test]
fn the_hint_goes_to_a_check_that_the_repair_changes_and_replaces_only_possibilities() {
    let with_possibility = |id| failed(id).hint("A fact.").possibly("A possibility.");
    let search = found(repair(&[4, 9], [failed("a"), passed("b")]));
    let seen = result(
        &rubric("", ""),
        [with_possibility("a"), with_possibility("b")],
        search.clone(),
        Audience::Student,
    );
    assert_eq!(
        (&seen.checks[0].verdict, &seen.checks[0].repair_hint),
        (&with_possibility("a"), &None)
    );
    let hint =
        "Changes to a number on line 4 and to a number on line 9 together make every case pass.";
    assert_eq!(seen.checks[1].repair_hint.as_deref(), Some(hint));
    assert_eq!(seen.checks[1].verdict.hint.as_deref(), Some("A fact."));

    let with_hint = rubric("hints = { other = 'Mind the ends.' }", "");
    let seen = result(
        &with_hint,
        [with_possibility("a"), with_possibility("b")],
        search,
        Audience::Student,
    );
    assert_eq!(seen.checks[1].verdict.hint.as_deref(), Some("Mind the ends."));
}

#[test]
fn nothing_about_hidden_runs_changes_a_students_result() {
    let rubric = rubric("hidden = true", "show = 'edit'");
    let seen = |b_after, complete, candidates| {
        let shown = Some(repair(&[4], [passed("a"), b_after]));
        let search = RepairSearch { shown, complete, candidates, hidden_checks: vec!["b".into()] };
        result(&rubric, [failed("a"), failed("b")], search, Audience::Student)
    };
    let one = seen(failed("b"), None, 9);
    assert_eq!(one, seen(passed("b"), full_repair(&[7]).complete, 500));
    assert!(
        one.checks[0].repair_hint.as_ref().unwrap().ends_with("every case that you can see pass.")
    );
    assert_eq!(one.repair.unwrap().score, None);
}

#[test]
fn a_hidden_failure_gets_no_hint_and_nor_does_a_search_from_before_a_check_was_hidden() {
    let origin = Some(CaseOrigin { index: 0, hidden: true });
    for (b_keys, verdicts) in [
        ("", [Verdict { origin, ..failed("a") }, passed("b")]),
        ("hidden = true", [failed("a"), failed("b")]),
    ] {
        let rubric = rubric(b_keys, "show = 'edit'");
        let seen = result(&rubric, verdicts.clone(), full_repair(&[4]), Audience::Student);
        assert_eq!(seen, result(&rubric, verdicts.clone(), None, Audience::Student));
        let repair = result(&rubric, verdicts, full_repair(&[4]), Audience::Staff).repair.unwrap();
        assert_eq!(repair.score, Some(Points::new(10.0)));
    }
}

#[test]
fn max_loss_gives_back_only_what_the_repair_earns() {
    let (blocked, pending) = (|| Verdict::blocked("b", "a"), || Verdict::review("b", ""));
    let all = || [passed("a"), passed("b")];
    for (before, after, lines, expected) in [
        ([failed("a"), blocked()], all(), &[4][..], [Some(4.0), Some(4.0)]),
        ([failed("a").credit(5, 6), failed("b")], all(), &[4], [Some(5.0), Some(3.0)]),
        ([failed("a").credit(5, 6), passed("b")], all(), &[4], [Some(5.0), Some(4.0)]),
        ([failed("a"), failed("b")], all(), &[4, 9], [Some(0.0), Some(0.0)]),
        ([failed("a"), failed("b")], [passed("a"), failed("b")], &[4], [Some(4.0), Some(0.0)]),
        ([failed("a"), pending()], [passed("a"), pending()], &[4], [Some(4.0), None]),
        ([failed("a"), passed("b")], [passed("a"), failed("b")], &[4], [Some(0.0), Some(4.0)]),
    ] {
        let search = found(repair(lines, after));
        let without = result(&rubric("", ""), before.clone(), search.clone(), Audience::Student);
        let seen = result(&rubric("", "max_loss = 2"), before, search, Audience::Student);
        assert_eq!(scores(&seen), expected);
        let is_told = seen.notes.iter().any(|note| note.starts_with("You got points back"));
        assert_eq!(is_told, scores(&seen) != scores(&without));
    }
}

#[test]
fn with_max_loss_the_total_is_the_better_of_the_own_score_and_the_repaired_one_less_the_loss() {
    for max_loss in [0.5, 2.0, 7.0] {
        let rubric = rubric("", &format!("max_loss = {max_loss}\nmax_edits = 2"));
        for (a, b, b_after) in (0..6 * 5 * 5).map(|n| (n % 6, n / 6 % 5, n / 30)) {
            let before = [failed("a").credit(a, 6), failed("b").credit(b, 4)];
            let search = found(repair(&[4, 9], [passed("a"), failed("b").credit(b_after, 4)]));
            let seen = result(&rubric, before, search, Audience::Student);
            let expected = ((a + b) as f64).max((6 + b_after) as f64 - max_loss);
            assert_eq!(seen.score, Some(Points::new(expected)), "{max_loss} {a} {b} {b_after}");
            assert!(seen.checks.iter().all(|check| check.score <= Some(check.max_score)));
            assert!(seen.has(Status::Failed));
        }
    }
}

#[test]
fn max_loss_waits_in_a_kit_and_says_so_without_a_search() {
    let verdicts = || [failed("a"), failed("b")];
    for (b_keys, search, note) in [
        ("withheld = 'part'", Some(full_repair(&[4])), "After you hand in"),
        ("", None, "viva has not searched"),
    ] {
        let seen = result(&rubric(b_keys, "max_loss = 2"), verdicts(), search, Audience::Student);
        assert_eq!(seen.score, Some(Points::ZERO));
        assert!(seen.notes[0].starts_with(note), "{:?}", seen.notes);
    }
}

#[test]
fn the_table_changes_no_verdict_and_its_mistakes_are_refused() {
    let (plain, with_rule) = (rubric("", ""), rubric("", "max_loss = 2\nshow = 'edit'"));
    assert_eq!(plain.judging_digest(), with_rule.judging_digest());
    assert!(with_rule.repair.validate().is_ok());
    for mistake in ["max_loss = 0", "max_edits = 2", "max_loss = 1\nmax_edits = 0"] {
        assert!(rubric("", mistake).repair.validate().is_err(), "{mistake}");
    }
}
