//! Tests of who is grouped with whom, and under which heading.

use std::collections::BTreeSet;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use viva_assignment::Catalog;
use viva_course::Grade;
use viva_model::dialogue::Place;
use viva_model::result::{
    BUILDS, FORMAT, FailedRuns, ProgramFindings, Repair, RepairSearch, RunRecord, Slip, Verdict,
};

use super::*;

const RUNS: usize = 100;

fn runs(failed: impl IntoIterator<Item = usize>) -> FailedRuns {
    FailedRuns { tried: RUNS, failed: failed.into_iter().collect(), ..FailedRuns::default() }
}

fn ties() -> FailedRuns {
    FailedRuns { condition: Some("there is a tie".into()), ..runs(0..20) }
}

fn verdict(id: &str, shown: FailedRuns) -> Verdict {
    let runs = Some(Box::new(RunRecord { shown, with_hidden: None }));
    Verdict { runs, ..Verdict::failed(id, "wrong", "") }
}

/// Each mistake is its own kind.
fn program(verdicts: Vec<Verdict>, mistakes: &[&str]) -> ProgramFindings {
    let slip = |mistake: &&str| Slip {
        kind: mistake.to_string(),
        place: Place { file: "a.c".into(), line: 1, code: String::new() },
        lines: vec![1],
        subject: String::new(),
        mistake: mistake.to_string(),
    };
    let repair = (!mistakes.is_empty()).then(|| Repair {
        edits: Vec::new(),
        slips: mistakes.iter().map(slip).collect(),
        verdicts: verdicts.iter().map(|it| Verdict::passed(&it.id, "")).collect(),
    });
    let search = RepairSearch { shown: repair, ..RepairSearch::default() };
    ProgramFindings { verdicts, repair_search: Some(search), ..ProgramFindings::default() }
}

fn fails(runs: FailedRuns, mistakes: &[&str]) -> ProgramFindings {
    program(vec![verdict("a", runs)], mistakes)
}

fn bugs(checks: &str, programs: &[ProgramFindings], audience: Audience) -> Vec<Bug> {
    static CATALOG: Catalog = Catalog::with_checkers(&[]);
    let rubric = Rubric::parse(&format!("format = 1\ncheck = [{checks}]"), &CATALOG).unwrap();
    let findings = |program: &ProgramFindings| Findings {
        format: FORMAT,
        assignment: String::new(),
        submission: String::new(),
        judged_by: String::new(),
        programs: vec![program.clone()],
        main_files: Vec::new(),
        notes: Vec::new(),
    };
    let all: Vec<_> =
        (0..).map(|id: usize| id.to_string()).zip(programs.iter().map(findings)).collect();
    let grade = |(id, findings): &(String, Findings)| Grade {
        entry: Some(id.clone()),
        result: Some(rubric.result(findings, Audience::Student)),
        ..Grade::default()
    };
    let grades = Grades { students: all.iter().map(grade).collect(), notices: Vec::new() };
    of_class(&rubric, &grades, &all.iter().map(|(id, it)| (id.as_str(), it)).collect(), audience)
}

const ONE_CHECK: &str = "{ id = 'a', points = 1, rule = '' }";

fn lines(bugs: &[Bug]) -> Vec<String> {
    bugs.iter()
        .map(|it| format!("{:?} {}", it.students, it.heading.for_count(it.students.len())))
        .collect()
}

fn grouped(programs: &[ProgramFindings]) -> Vec<String> {
    lines(&bugs(ONE_CHECK, programs, Audience::Student))
}

#[test]
fn the_failed_runs_count_for_more_than_the_repair() {
    let class = [
        fails(ties(), &["<"]),
        fails(ties(), &[">"]),
        fails(ties(), &[]),
        fails(runs(10..80), &["<"]),
        fails(runs(10..80), &["<"]),
    ];
    assert_eq!(
        grouped(&class),
        [
            "[0, 1, 2] fail exactly when there is a tie",
            "[3, 4] have <, and fail in exactly the same 70 runs"
        ]
    );
}

#[test]
fn a_heading_is_weakened_for_members_who_fail_other_runs() {
    let heading = |other: FailedRuns| {
        grouped(&[fails(ties(), &["<"]), fails(ties(), &[]), fails(other, &["<"])])
    };
    assert_eq!(heading(runs(0..8)), ["[0, 1, 2] fail only when there is a tie"]);
    assert_eq!(heading(runs(0..24)), ["[0, 1, 2] fail whenever there is a tie"]);
    assert_eq!(heading(runs(2..24)), ["[0, 1, 2] fail in most runs when there is a tie"]);
}

#[test]
fn a_student_with_two_bugs_is_in_both_groups() {
    let mut class = vec![fails(ties(), &["<"]); 2];
    class.extend(vec![fails(runs(50..60), &["0"]); 2]);
    class.extend(vec![fails(runs(0..90), &["+"]); 2]);
    class.push(fails(runs((0..20).chain(50..60)), &[]));
    // The second bug of this one fails all the runs of the first.
    class.push(fails(runs(0..90), &["<", "+"]));
    let students: Vec<_> =
        bugs(ONE_CHECK, &class, Audience::Student).into_iter().map(|it| it.students).collect();
    assert_eq!(students, [vec![0, 1, 6, 7], vec![2, 3, 6], vec![4, 5, 7]]);
}

#[test]
fn a_bug_in_one_function_is_seen_beside_an_unknown_one_in_another() {
    let both = program(vec![verdict("a", ties()), verdict("b", runs(0..70))], &[]);
    let class = [fails(ties(), &[]), fails(ties(), &[]), both];
    let checks = format!("{ONE_CHECK}, {{ id = 'b', points = 1, rule = '' }}");
    let bugs = bugs(&checks, &class, Audience::Student);
    assert_eq!(lines(&bugs)[0], "[0, 1, 2] fail `a` exactly when there is a tie");
    assert_eq!(bugs[1].students, [2]);
}

#[test]
fn programs_that_fail_most_runs_are_told_apart_by_their_answers() {
    let giving = |wrong_numbers: Vec<u16>, count| FailedRuns { wrong_numbers, ..runs(0..count) };
    let class = [
        fails(giving(vec![7; 20], 92), &["1"]),
        fails(giving([[7; 15], [8; 15]].concat(), 95), &["2"]),
        fails(giving(vec![9; 20], 92), &["1"]),
        fails(giving(vec![9; 20], 92), &[]),
        fails(runs(0..RUNS), &[]),
    ];
    let members = |heading: &String| heading.split(']').next().unwrap().to_owned();
    assert_eq!(Vec::from_iter(grouped(&class).iter().map(members)), ["[0, 1", "[2, 3", "[4"]);
}

#[test]
fn compile_errors_and_missed_secrets_have_groups() {
    let unbuilt = |mistakes| program(vec![Verdict::failed(BUILDS, "compile-error", "")], mistakes);
    let misses =
        program(vec![Verdict::failed("a", "high-bound", "").missing([100]).credit(100, 101)], &[]);
    let class = [
        unbuilt(&["no `;`"]),
        unbuilt(&["no `;`"]),
        unbuilt(&[]),
        unbuilt(&[]),
        misses.clone(),
        misses,
    ];
    assert_eq!(
        grouped(&class),
        [
            "[0, 1] do not compile, and have no `;`",
            "[2, 3] do not compile",
            "[4, 5] fail exactly when the secret is 100"
        ]
    );
}

#[test]
fn hidden_runs_count_only_for_staff() {
    let mut in_hidden_case = fails(FailedRuns::default(), &[]);
    in_hidden_case.verdicts[0].runs.as_mut().unwrap().with_hidden = Some(ties());
    let hidden_check = "{ id = 'a', points = 1, rule = '', hidden = true }";
    for (checks, program) in [(ONE_CHECK, in_hidden_case), (hidden_check, fails(ties(), &[]))] {
        let seen = |audience| lines(&bugs(checks, std::slice::from_ref(&program), audience));
        assert_eq!(seen(Audience::Student), [""; 0]);
        assert_eq!(seen(Audience::Staff), ["[0] fails exactly when there is a tie"]);
    }
}

/// Each student has up to two of a few bugs, and may fail or pass some further runs by accident.
#[test]
fn in_random_classes_everyone_is_in_a_group_and_every_heading_is_true() {
    for seed in 0..60 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut below = |limit: usize| random.next_u32() as usize % limit;
        let mut class = Vec::new();
        let known: Vec<_> = (0..5).map(|_| below(RUNS)).map(|start| start / 2..start + 1).collect();
        for _ in 0..if seed == 0 { 3000 } else { 40 } {
            let own: Vec<_> = (0..1 + below(5) / 4).map(|_| below(known.len())).collect();
            let mut failed: BTreeSet<_> = own.iter().flat_map(|&bug| known[bug].clone()).collect();
            failed = &failed ^ &(0..below(8).saturating_sub(5)).map(|_| below(RUNS)).collect();
            failed.extend(failed.is_empty().then_some(0));
            let mistakes = own.iter().map(|bug| ["<", "+", "0"][bug % 3]).filter(|_| below(3) > 0);
            class.push((failed, Vec::from_iter(mistakes)));
        }
        let program = |(failed, mistakes): &(BTreeSet<_>, Vec<_>)| {
            let condition = Some(format!("{failed:?}"));
            fails(FailedRuns { condition, ..runs(failed.iter().copied()) }, mistakes)
        };
        let bugs = bugs(ONE_CHECK, &Vec::from_iter(class.iter().map(program)), Audience::Student);
        let grouped: BTreeSet<_> = bugs.iter().flat_map(|bug| &bug.students).collect();
        assert_eq!(grouped.len(), class.len());
        for bug in &bugs {
            assert!(
                bug.students.is_sorted_by(|a, b| a < b)
                    && bug.students.contains(&bug.example.student)
            );
            for fact in bug.heading.for_count(2).split(", and ") {
                let is_true =
                    |&student: &usize| is_true(fact, &class[student].0, &class[student].1);
                assert!(bug.students.iter().all(is_true), "seed {seed}: {fact}");
            }
        }
    }
}

fn is_true(fact: &str, failed: &BTreeSet<usize>, mistakes: &[&str]) -> bool {
    let Some((words, list)) = fact.split_once(" {") else {
        let is_always = fact.starts_with("fail on every input") && failed.len() == RUNS;
        return is_always || mistakes.contains(&fact.trim_start_matches("have "));
    };
    let list = list.split('}').next().unwrap();
    let named: BTreeSet<usize> = list.split(", ").map(|it| it.parse().unwrap()).collect();
    match words {
        "fail exactly when" => *failed == named,
        "fail whenever" => failed.is_superset(&named),
        "fail only when" => failed.is_subset(&named),
        "fail in most runs when" => 2 * (failed & &named).len() > named.len(),
        "fail in some runs when" => !failed.is_disjoint(&named),
        _ => false,
    }
}
