//! Tests of the course's policy on small, made-up results.

use jiff::Timestamp;
use viva_assignment::{Assignment, Catalog, RUBRIC_FILE};
use viva_model::result::{Audience, Refund, Status, Verdict};
use viva_model::submission::File;

use super::marks::{DAYS_LATE, Mark};
use super::*;
use crate::class::Moment;
use crate::class::download::{Attempt, Origin, System};

const DUE: &str = "time_zone = 'America/New_York'\ndeadline = 2012-02-06 12:00\n";
const LATE: &str = "late = { points_per_day = 1, max_days = 3 }\n";
const AMENDED: &str = "amendment = [{ check = 'wrapping', announced = 2012-02-04 }]\n";

fn assignment() -> Assignment {
    static CATALOG: Catalog = Catalog::with_checkers(&[]);
    let check = |(id, points)| format!("[[check]]\nid = '{id}'\npoints = {points}\nrule = ''\n");
    let checks = [("lists", 3), ("answer", 3), ("loops", 2), ("wording", 1), ("wrapping", 1)]
        .map(check)
        .concat();
    let file = File { path: RUBRIC_FILE.into(), bytes: format!("format = 1\n{checks}").into() };
    Assignment::parse("cards", vec![file], &CATALOG).unwrap()
}

fn course(text: &str, tables: &[(&str, &str)]) -> Result<Course> {
    let folder = tempfile::tempdir().unwrap();
    for (name, table) in tables {
        std::fs::write(folder.path().join(name), table).unwrap();
    }
    Course::parse(text, &folder.path().join("course.toml"), &assignment())
}

/// A class in which each student fails the one check named, if any.
fn class(course: Result<Course>, students: &[(&str, &str)]) -> Records {
    let (assignment, course) = (assignment(), course.unwrap());
    let (entries, results, marks, notices) = Default::default();
    let mut records = Records { assignment, course, entries, results, marks, notices };
    for &(id, fails) in students {
        let mut result = records.placeholder_result(|check| match check == fails {
            true => Verdict::failed(check, "wrong", "It is wrong."),
            false => Verdict::passed(check, "It is right."),
        });
        result.submission = format!("work of {id}");
        records.entries.push(Entry { id: id.into(), name: None, parts: Vec::new(), origin: None });
        records.results.push(Some(result));
    }
    records
}

fn downloaded(entry: &mut Entry, system: System, name: &str, times: &[&str]) {
    let attempt = |time: &&str| Attempt {
        time: Moment::parse(time, None).ok(),
        prefix: String::new(),
        parts: Vec::new(),
    };
    let attempts: Vec<_> = times.iter().map(attempt).collect();
    entry.name = Some(name.into());
    entry.origin = Some(Origin {
        system,
        taken: attempts.len() - 1,
        attempts,
        late: false,
        submitters: Vec::new(),
    });
}

/// Summarises the grades, as in "kim 9, lee pending, sam none".
fn scores(records: &Records) -> String {
    let show = |grade: &Grade| match (grade.score, &grade.result) {
        (Some(score), _) => format!("{} {score}", grade.id),
        (None, Some(_)) => format!("{} pending", grade.id),
        (None, None) => format!("{} none", grade.id),
    };
    records.grades().unwrap().students.iter().map(show).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn assert_notice(records: &Records, text: &str) {
    let notices = records.grades().unwrap().notices;
    assert!(notices.iter().any(|notice| notice.contains(text)), "{notices:#?}");
}

/// Makes a mark by a marker who has seen all the marks in `records`.
fn mark(records: &Records, student: &str, check: &str, points: f64, by: &str) -> Mark {
    let when = Timestamp::from_second(records.marks.len() as i64).unwrap();
    let answer = Answer {
        check: check.into(),
        points: Points::new(points),
        comment: String::new(),
        by: by.into(),
        when,
    };
    let roster = records.class_index().unwrap().roster;
    let id = &roster.students[roster.with_key(student)[0]].id;
    answer.to_replacing_mark(records.grades().unwrap().of(id).unwrap(), records)
}

fn give(records: &mut Records, student: &str, check: &str, points: f64) {
    records.marks.push(mark(records, student, check, points, "ta"));
}

#[test]
fn an_amendment_is_waived_for_earlier_work_and_is_pending_without_a_hand_in_time() {
    let times = "[times]\nearly = 2012-02-03 23:59\nlater = 2012-02-05\n";
    let students =
        [("early", "wrapping"), ("later", "wrapping"), ("right", ""), ("untimed", "wrapping")];
    let records = class(course(&[DUE, AMENDED, times].concat(), &[]), &students);
    assert_eq!(scores(&records), "early 10, later 9, right 10, untimed pending");
    assert_notice(&records, "`wrapping`, announced on 4 February 2012, is waived (1): early.");
    let grades = records.grades().unwrap();
    let check = grades.students[0].result.as_ref().unwrap().check("wrapping").unwrap();
    assert_eq!(check.verdict.status, Status::Waived);
}

#[test]
fn the_late_penalty_is_per_day_and_is_pending_without_a_hand_in_time() {
    let times = "[times]\na = 2012-02-06 12:00\nb = 2012-02-07 12:01\nc = 2012-02-10 08:00\nd = 2012-02-06\n";
    let students = ["a", "b", "c", "d", "e"].map(|id| (id, ""));
    let mut records = class(course(&[DUE, LATE, times].concat(), &[]), &students);
    assert_eq!(scores(&records), "a 10, b 8, c 0, d pending, e pending");
    give(&mut records, "d", DAYS_LATE, 1.0);
    give(&mut records, "c", DAYS_LATE, 0.0);
    assert_eq!(scores(&records), "a 10, b 8, c 10, d 9, e pending");
}

#[test]
fn an_extension_counts_even_after_the_late_days_were_marked() {
    let mut records = class(course(&[DUE, LATE].concat(), &[]), &[("sam", "")]);
    give(&mut records, "sam", DAYS_LATE, 3.0);
    assert_eq!(scores(&records), "sam 7");
    records.course = course(&[DUE, LATE, "extensions.sam = 2"].concat(), &[]).unwrap();
    assert_eq!(scores(&records), "sam 9");
}

#[test]
fn moving_the_deadline_past_an_extension_makes_nobody_late() {
    let lists = "times = { sam.sample = 2012-02-09 10:00 }\nextensions = { sam.sample = 2012-02-08 12:00 }\n";
    for (deadline, expected) in [("02-06", "sam.sample 9"), ("02-09", "sam.sample 10")] {
        let text = [&DUE.replace("02-06", deadline), LATE, lists].concat();
        assert_eq!(scores(&class(course(&text, &[]), &[("sam.sample", "")])), expected);
    }
}

#[test]
fn lists_are_read_from_tables_with_varied_headings_and_separators() {
    let text =
        [DUE, LATE, "roster = 'r.csv'\ntimes = 't.csv'\nextensions = 'e.csv'\ngroups = 'g.csv'"]
            .concat();
    let tables = [
        (
            "r.csv",
            "Last Name;First Name;Username\nSample;Sam;sam\nSample;Kim;kim\nSample;Lee;lee\nSample;Max;max",
        ),
        (
            "t.csv",
            "Week 3\n\nName,Date,Time\nSam Sample,2/8/2012,9:00 AM\n\"Sample, Lee\",2/13/2012,9:00\nmax,,",
        ),
        ("e.csv", "STUDENT\tloops\tCards\nKIM\t9\t1 day\nlee\t\t13 Feb 2012\n"),
        ("g.csv", "Team,Member 1,Member 2\nA,sam,Kim Sample\nTotal,2\n"),
    ];
    let records = class(course(&text, &tables), &[("cards-sam", ""), ("lee", ""), ("guest", "")]);
    assert_eq!(scores(&records), "guest pending, kim 9, lee 10, max none, sam 9");
    assert_notice(&records, "Handed in nothing (1): Max Sample (max).");
    assert_notice(&records, "guest does not match exactly one student on the roster");
}

#[test]
fn a_mistake_in_the_course_file_is_reported() {
    for (text, cause) in [
        ("deadline = 2012-02-06".to_owned(), "time_zone ="),
        ("time_zone = 'EST'".to_owned(), "a region and a city"),
        (LATE.to_owned(), "needs a deadline"),
        ("deadline = Feb 6, 2012 11:59 PM".to_owned(), "or put it in quotes"),
        ([DUE, "[extensions]\nsam@example.edu = 2"].concat(), "put the key in quotes"),
        ([DUE, "[extensions]\nsam = 2\nattempt = 'last'"].concat(), "move it above"),
        ([DUE, "deadlin = 3"].concat(), "unknown key `deadlin`"),
        ([DUE, &AMENDED.replace("wrapping", "wrap")].concat(), "there is no check `wrap`"),
        ([DUE, "extensions = { sam = '2/8/2012' }"].concat(), "`extensions`, sam: cannot read"),
        (
            [DUE, "roster = 'r.csv'\nextensions = { sma = 2 }"].concat(),
            "`sma` is not on the roster",
        ),
    ] {
        let read = course(&text, &[("r.csv", "id\nsam")])
            .and_then(|course| course.select_attempts(&mut []));
        let error = format!("{:#}", read.unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_likely_mistake_gets_a_notice() {
    let rules = "[late]\npercent_per_day = 0.1\n[extensions]\nsam = 2011-02-08";
    let records = class(course(&[DUE, rules].concat(), &[]), &[("sam", "")]);
    assert_notice(&records, "For a tenth of the points, write 10.");
    assert_notice(&records, "The extension for sam ends before the deadline");
}

#[test]
fn a_groups_latest_work_counts_for_all_and_odd_groups_are_flagged() {
    let groups = "groups = [['a', 'b', 'c'], ['d', 'e'], ['c', 'f', 'g', 'h', 'i', 'j']]\n";
    let times = "[times]\na = 2012-02-05\nb = 2012-02-04\n";
    let students = [("a", "wording"), ("b", ""), ("d", "loops"), ("e", ""), ("f", "")];
    let records = class(course(&[DUE, groups, times].concat(), &[]), &students);
    assert_eq!(
        scores(&records),
        "a 9, b 9, c pending, d pending, e pending, f 10, g 10, h 10, i 10, j 10"
    );
    assert_notice(&records, "`a` is graded, because it is the latest");
    assert_notice(&records, "d, e handed in more than once");
    assert_notice(&records, "c is in 2 groups");
    assert_notice(&records, "A group has 6 members");
}

#[test]
fn the_last_attempt_on_time_takes_extensions_into_account() {
    let text = [DUE, "attempt = 'last-on-time'\nextensions = { kim = 1 }"].concat();
    let mut records = class(course(&text, &[]), &[("kim", ""), ("lee", ""), ("sam", "")]);
    let times = ["2012-02-05 9:00", "2012-02-06 9:00", "2012-02-07 9:00", "2012-02-08 9:00"];
    for (entry, times) in records.entries.iter_mut().zip([&times[..], &times[2..], &times[..]]) {
        downloaded(entry, System::Blackboard, "A Sample", times);
    }
    assert_notice(&records, "Another attempt now counts for A Sample (kim)");
    records.course.select_attempts(&mut records.entries).unwrap();
    let taken = records.entries.iter().map(|entry| entry.origin.as_ref().unwrap().taken);
    assert_eq!(taken.collect::<Vec<_>>(), [2, 1, 1]);
}

#[test]
fn work_is_not_matched_to_another_student_with_the_same_name_or_number() {
    let roster = [("r.csv", "ID,Name\n1,Sam Sample\n2,Kim Sample")];
    for (system, ids, expected) in [
        (System::Canvas, ["1", "9"], "1 10, 2 none, 9 9"),
        (System::Moodle, ["2", "1"], "1 10, 2 9"),
    ] {
        let mut records =
            class(course("roster = 'r.csv'", &roster), &[(ids[0], ""), (ids[1], "wording")]);
        downloaded(&mut records.entries[0], system, "samplesam", &[""]);
        downloaded(&mut records.entries[1], system, "samplekim", &[""]);
        assert_eq!(scores(&records), expected);
        give(&mut records, "1", "loops", 0.0);
        assert!(scores(&records).starts_with("1 8, "));
    }
}

#[test]
fn an_alias_assigns_an_entry_to_a_student() {
    let course = course(
        "roster = 'r.csv'\naliases = { final = 'Sam Sample' }",
        &[("r.csv", "id,name\n1,Sam Sample")],
    );
    assert_eq!(scores(&class(course, &[("final", "")])), "1 10");
}

#[test]
fn a_moodle_group_is_found_in_the_worksheet() {
    let sheet = "Identifier,Full name,Group\nParticipant 7,A,Red\nParticipant 8,B,Blue team\nParticipant 9,C,Blue team";
    let mut records = class(course("roster = 'r.csv'", &[("r.csv", sheet)]), &[("7", "")]);
    downloaded(&mut records.entries[0], System::Moodle, "Blue team", &[""]);
    assert_eq!(scores(&records), "7 none, 8 10, 9 10");
}

#[test]
fn marks_conflict_until_someone_who_saw_both_decides() {
    let mut records = class(course("", &[]), &[("sam", "loops")]);
    let unaware =
        [("ann", 1.0), ("bob", 2.0)].map(|(by, points)| mark(&records, "sam", "loops", points, by));
    records.marks.extend(unaware);
    assert_eq!(scores(&records), "sam pending");
    assert_notice(&records, "The marks conflict: ann gave 1 on 1 January 1970; bob gave 2");
    give(&mut records, "sam", "loops", 1.5);
    assert_eq!(scores(&records), "sam 9.5");
    records.marks.reverse();
    assert_eq!(scores(&records), "sam 9.5");
}

#[test]
fn a_mark_follows_a_new_weight_and_is_flagged_when_the_work_changes() {
    let mut records = class(course("", &[]), &[("sam", "loops")]);
    give(&mut records, "sam", "loops", 1.0);
    records.assignment.rubric.checks[2].points = Points::new(4.0);
    let result = records.results[0].as_mut().unwrap();
    *result = records.assignment.rubric.result(&result.clone().into(), Audience::Student);
    assert_eq!(scores(&records), "sam 10");
    records.results[0].as_mut().unwrap().submission = "new work".into();
    assert_eq!(scores(&records), "sam pending");
    assert_notice(&records, "The submission has changed since it was marked: ta gave 1");
}

#[test]
fn paper_work_has_its_own_deadline_and_waits_for_every_mark() {
    let text =
        "paper_deadline = 2012-02-07\ngroups = [['kim', 'sam']]\ntimes = { kim = 2012-02-08 }";
    let mut records = class(course(&[DUE, LATE, text].concat(), &[]), &[]);
    for (check, points) in [("lists", 3.0), ("answer", 3.0), ("loops", 2.0), ("wording", 0.5)] {
        give(&mut records, "sam", check, points);
    }
    assert_eq!(scores(&records), "kim pending, sam pending");
    give(&mut records, "kim", "wrapping", 1.0);
    assert_eq!(scores(&records), "kim 8.5, sam 8.5");
}

#[test]
fn identical_answers_share_one_question() {
    let mut records = class(course("", &[]), &["a", "b", "c", "d", "e"].map(|id| (id, "")));
    let answers = [Some("It halves."), Some("it\n  HALVES."), Some("It doubles."), None, None];
    for (result, answer) in records.results.iter_mut().flatten().zip(answers) {
        let mut verdict = Verdict::review("loops", "Read it.");
        let exhibit = |text: &str| viva_model::result::Exhibit::Text {
            caption: String::new(),
            text: text.into(),
        };
        verdict.exhibits.extend(answer.map(exhibit));
        result.checks[2] = records.assignment.rubric.score(verdict, Audience::Student);
    }
    let grades = records.grades().unwrap();
    let ids =
        |question: &Question| question.grades.iter().map(|grade| &*grade.id).collect::<String>();
    assert_eq!(
        questions(grades.students.iter(), &records).iter().map(ids).collect::<Vec<_>>(),
        ["ab", "c", "d", "e"]
    );
}

#[test]
fn a_sheet_of_marks_has_a_column_per_check_or_a_row_per_mark() {
    let read = |text: &str| {
        let (marks, _) = sheet::read(&table::tests::parse(text)?, &assignment().rubric)?;
        let show = |mark: &sheet::SheetMark| {
            format!("{} {} {} {}", mark.who.keys[0], mark.check, mark.points, mark.comment)
        };
        anyhow::Ok(marks.iter().map(show).collect::<Vec<_>>())
    };
    for text in [
        "Student;Loops (2);Wording;Loops comment\nsam;1,5;;Close\n",
        "student,question,mark,comment\nsam,LOOPS,1.5/2,Close\nsam,wording,,\n",
    ] {
        assert_eq!(read(text).unwrap(), ["sam loops 1.5 Close"]);
    }
    let error = format!("{:#}", read("id,loops\nsam,3").unwrap_err());
    assert_eq!(error, "list.csv, line 2: `loops` takes a number from 0 to 2, not `3`");
}

fn filled(book: &str, column: Option<&str>, out_of: Option<f64>) -> Result<String> {
    let students = [("kim", "wording"), ("lee", ""), ("sam", "")];
    let mut records = class(course("roster = 'r.csv'", &[("r.csv", book)]), &students);
    let pending = records.results[1].as_mut().unwrap();
    pending.checks[0] =
        records.assignment.rubric.score(Verdict::review("lists", ""), Audience::Student);
    give(&mut records, "kim", "wording", 0.5);
    let table = table::tests::parse(book)?;
    let gradebook = Gradebook::open(&table, &records.assignment, column)?;
    let filled = gradebook.fill(&records.grades()?, Points::new(10.0), out_of.map(Points::new))?;
    Ok(String::from_utf8(filled.bytes)?)
}

#[test]
fn filling_in_a_gradebook_changes_only_the_cells_of_final_grades() {
    for book in [
        "\u{feff}Student;ID;SIS Login ID;Loops (1);Cards lists (2)\r\n    Points Possible;;;5,00;10,00\r\n\
         A;1;kim;4,50;{9,5}\r\nB;2;lee;;3\r\nC;3;sam;;EX\r\nD;4;max;;\r\n",
        "\"Username\",\"HW [Total Pts: 10 Score] |42\"\n\"kim\",\"{9.5}\"\n\"lee\",\"Needs Grading\"\n\"sam\",\"{10}\"",
        "Username,Cards Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\n#kim,{9.5},#\n#lee,,#\n",
        "ID,E-Mail-Adresse,Bewertung,Bestwertung,Zuletzt (Abgabe),Zuletzt (Bewertung)\n\
         Teilnehmer/in5,kim@example.edu,{\"9,5\"},\"10,00\",-,-\n",
    ] {
        let empty: String = book.split(['{', '}']).step_by(2).collect();
        assert_eq!(filled(&empty, None, None).unwrap(), book.replace(['{', '}'], ""));
    }
}

#[test]
fn a_gradebook_with_an_unclear_column_or_maximum_is_not_filled_in() {
    let book = "Student,ID,HW 1 (7),HW 10 (8)\nPoints Possible,,100,10\nA,kim,,\n";
    assert!(filled(book, None, None).unwrap_err().to_string().contains("--column"));
    assert!(filled(book, Some("hw 1"), None).unwrap_err().to_string().contains("--out-of 100"));
    assert!(filled(book, Some("hw 1"), Some(100.0)).unwrap().ends_with("A,kim,95,\n"));
}

#[test]
fn blackboards_feedback_goes_in_its_column() {
    let book =
        filled("Username,HW |42,Feedback to Learner\nkim,,\nsam,,Well done\n", None, None).unwrap();
    assert!(book.contains("kim,9.5,<p>lists: 3 of 3. It is right.</p>"), "{book}");
    assert!(book.ends_with("sam,10,Well done\n"), "{book}");
}

#[test]
fn the_loss_of_a_repaired_program_moves_off_a_waived_check_but_not_off_a_marked_one() {
    let repaired = |course_file: &str| {
        let mut records = class(course(course_file, &[]), &[("kim", "")]);
        let result = records.results[0].as_mut().unwrap();
        for check in &mut result.checks[..2] {
            (check.verdict.status, check.score) = (Status::Failed, Some(Points::ZERO));
            check.refund = Some(Refund { lost: check.max_score, returned: Points::ZERO });
        }
        result.limit_loss(Points::new(2.0));
        records
    };
    let waiver =
        "amendment = [{ check = 'lists', announced = 2012-02-04, waived_for = 'everyone' }]";
    assert_eq!(scores(&repaired(&format!("{DUE}{waiver}"))), "kim 8");
    let mut records = repaired("");
    assert_eq!(scores(&records), "kim 8");
    give(&mut records, "kim", "lists", 2.0);
    assert_eq!(scores(&records), "kim 9");
}
