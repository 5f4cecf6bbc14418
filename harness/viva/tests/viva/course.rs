//! An instructor's week: `grade --course`, `review`, `rescore` and `export`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use crate::support::{checkout, folder, installed, viva};

const RULES: &str = "format = 1\nroster = 'gradebook.csv'\ntime_zone = 'America/New_York'\n\
    deadline = 2012-02-06 12:00\n[late]\npercent_per_day = 10\n[extensions]\ns2 = 2012-02-08 12:00\n";

/// Right but for the reasons, which always go to a person.
const ANSWERS: &str = "Team: Sam Sample\n\nA: O(sqrt n)\nIt counts up to the root.\n\n\
    B: O(log n)\nIt halves the range.\n\nC: O(sqrt n)\nA prime's square is the worst case.\n";

/// Runs viva in a folder, and gives its exit status and all that it printed.
fn attempt(week: &Path, command: &str, typed: &str) -> (i32, String) {
    let output =
        viva().current_dir(week).args(command.split(' ')).write_stdin(typed).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), printed)
}

#[track_caller]
fn run(week: &Path, command: &str, typed: &str) -> String {
    let (status, printed) = attempt(week, command, typed);
    assert_eq!(status, 0, "{command}: {printed}");
    printed
}

#[track_caller]
fn assert_says(printed: &str, text: &str) {
    assert!(printed.contains(text), "no `{text}` in:\n{printed}");
}

fn zipped(files: impl Iterator<Item = (String, String)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn feedback(week: &Path) -> BTreeMap<String, String> {
    let file = fs::File::open(week.join("out/upload/feedback.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    let count = zip.len();
    let page = |index| {
        let (mut file, mut text) = (zip.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        (file.name().unwrap().into_owned(), text)
    };
    (0..count).map(page).collect()
}

fn uploaded(week: &Path) -> String {
    fs::read_to_string(week.join("out/upload/gradebook.csv")).unwrap()
}

/// Each row of `grades.csv` as "id score".
fn scores(week: &Path) -> Vec<String> {
    let rows = csv::Reader::from_path(week.join("out/grades.csv")).unwrap().into_records();
    rows.flatten().map(|row| format!("{} {}", &row[0], &row[1]).trim().to_owned()).collect()
}

/// In a class of 60, student 1 is two days late, 2 as late with an extension, 3 hands in
/// nothing, and 4 gives a reason that the marker leaves for later.
fn answers(student: usize) -> String {
    if student == 4 { ANSWERS.replace("A prime's square", "Something") } else { ANSWERS.to_owned() }
}

/// The grade of that class, once the three reasons have 1, 1 and 0.5.
fn expected(student: usize) -> &'static str {
    match student {
        1 => "7.5",
        3 | 4 => "",
        _ => "9.5",
    }
}

fn handed_in() -> impl Iterator<Item = usize> {
    (1..=60).filter(|&student| student != 3)
}

#[test]
fn a_canvas_download_becomes_a_gradebook_and_feedback_in_three_commands() {
    let gradebook = |grade: fn(usize) -> &'static str| {
        let row = |n| format!("\"Sample, No{n}\",{},s{n},A,7.00,{}\r\n", 100 + n, grade(n));
        "\u{feff}Student,ID,SIS Login ID,Section,Guess (41),Big-O (42)\r\n    Points Possible,,,,10.00,10.00\r\n"
            .to_owned() + &(1..=60).map(row).collect::<String>()
    };
    let file = |n| {
        let late = if n <= 2 { "_LATE" } else { "" };
        let name = if n == 5 { "team-1.txt" } else { "answers.txt" };
        (format!("sampleno{n}{late}_{}_{}_{name}", 100 + n, 9000 + n), answers(n))
    };
    let week = folder(&[
        ("submissions.zip", zipped(handed_in().map(file))),
        ("gradebook.csv", gradebook(|_| "").into()),
        ("course.toml", RULES.into()),
    ]);
    let week = week.path();
    let graded = run(week, "grade big-o submissions.zip --course course.toml --out out", "");
    assert_says(&graded, "Handed in nothing (1): Sample, No3 (103).");
    let reviewed = run(week, "review out --by ann", "1\n1\n7\n0.5 Say which prime.\n\n2\n0\n");
    assert_says(&reviewed, "a-why: 59 with the same evidence");
    assert_says(&reviewed, "`c-why` takes a number from 0 to 1, not `7`");
    assert_says(&run(week, "export out", ""), "because the grade is pending: Sample, No4 (104).");
    assert_eq!(uploaded(week), gradebook(expected));
    let pages = feedback(week);
    assert_eq!(pages.len(), 58);
    let page = &pages["sampleno1_LATE_101_9001_feedback.txt"];
    assert_says(page, "Say which prime.");
    assert_says(page, "2 days late");
    assert!(!page.contains("No2"));
    assert_says(&fs::read_to_string(week.join("out/results/105.json")).unwrap(), "\"team.txt\"");
}

#[test]
fn a_moodle_download_becomes_a_gradebook_using_the_times_in_its_worksheet() {
    let worksheet = |grade: fn(usize) -> &'static str| {
        let row = |n| {
            let time = match n {
                1 | 2 => "\"Wednesday, 8 February 2012, 9:05 AM\"",
                3 => "-",
                _ => "\"Monday, 6 February 2012, 11:58 AM\"",
            };
            format!(
                "\"Participant {}\",\"No{n} Sample\",s{n}@example.edu,{},10.00,{time},-,\n",
                500 + n,
                grade(n)
            )
        };
        "Identifier,\"Full name\",\"Email address\",Grade,\"Maximum Grade\",\"Last modified (submission)\",\
         \"Last modified (grade)\",\"Feedback comments\"\n".to_owned() + &(1..=60).map(row).collect::<String>()
    };
    let file =
        |n| (format!("No{n} Sample_{}_assignsubmission_file/answers.txt", 500 + n), answers(n));
    let week = folder(&[
        ("submissions.zip", zipped(handed_in().map(file))),
        ("gradebook.csv", worksheet(|_| "").into()),
        ("course.toml", RULES.into()),
    ]);
    let week = week.path();
    run(week, "grade big-o submissions.zip --course course.toml --out out", "");
    run(week, "review out", "1\n1\n0,5\nq\n");
    run(week, "export out", "");
    assert_eq!(uploaded(week), worksheet(expected));
    assert!(feedback(week).contains_key("No2 Sample_502_assignsubmission_file_feedback.html"));
}

#[test]
fn the_amendment_example_is_graded_and_changing_weights_runs_no_program() {
    if !installed("gcc") {
        return;
    }
    let example = |path: &str| fs::read(checkout(path)).unwrap();
    let rubric = String::from_utf8(example("assignments/magic/assignment.toml")).unwrap();
    let week = folder(&[
        ("class/sam.c", example("examples/amendment/submissions/sam.c")),
        ("class/kim.c", example("examples/amendment/submissions/kim.c")),
        ("course.toml", example("examples/amendment/course.toml")),
        (
            "heavy/assignment.toml",
            rubric.replace("\"wrapping\"\npoints = 1", "\"wrapping\"\npoints = 3").into(),
        ),
        ("wide/assignment.toml", rubric.replace("width = 80", "width = 90").into()),
    ]);
    let week = week.path();
    run(week, "grade magic class --course course.toml --out out", "");
    assert_eq!(scores(week), ["kim 9", "sam 10"]);
    assert_says(&fs::read_to_string(week.join("out/report.html")).unwrap(), "is waived (1): sam.");

    fs::rename(week.join("class"), week.join("away")).unwrap();
    let moved = run(week, "rescore out --assignment heavy", "");
    assert_says(&moved, "Changes for 1 student:\n  sam: 10 -> 12  wrapping 1 to 3 (new weight)");
    run(week, "grade magic away --out out", "");
    assert_eq!(scores(week), ["kim 9", "sam 12"]);
    let (status, refusal) = attempt(week, "rescore out --assignment wide", "");
    assert_eq!(status, 2);
    assert_says(&refusal, "the programs must run");
}

#[test]
fn marks_on_paper_work_are_merged_can_conflict_and_survive_a_regrade() {
    let header = "student,a-bound,b-bound,c-bound,a-why,b-why,c-why,credits";
    let week = folder(&[
        ("class/sam.txt", ANSWERS.to_owned()),
        ("course.toml", "roster = 'gradebook.csv'".to_owned()),
        ("gradebook.csv", "login,grade\nkim,\nsam,\n".to_owned()),
        ("ann.csv", format!("{header}\nkim,2,2,1,1,1,0,1\nsam,,,,1,1,1,\n")),
        ("slip.csv", format!("{header}\nkim,0\nsma,2\n")),
    ]);
    let week = week.path();
    for out in ["out", "bobs"] {
        run(week, &format!("grade big-o class --course course.toml --out {out}"), "");
    }
    assert_says(
        &attempt(week, "review out --from slip.csv", "").1,
        "slip.csv, line 3: `sma` is not on the roster",
    );
    run(week, "review out --from ann.csv --by ann", "");
    assert_eq!(scores(week), ["kim 8", "sam 10"]);

    run(week, "review bobs --check c-why --by bob", "0 Too short.\n");
    assert_says(&run(week, "review out --from bobs", ""), "The marks conflict: ann gave 1");
    assert_eq!(scores(week), ["kim 8", "sam"]);
    run(week, "review out", "0.5\n");
    assert_says(
        &run(week, "review out --from ann.csv bobs/marks/bob.jsonl", ""),
        "No grade changed.",
    );
    run(week, "review out --student KIM --set c-bound=2 --reason appeal", "");
    run(week, "grade big-o class --out out", "");
    assert_eq!(scores(week), ["kim 9", "sam 9.5"]);

    fs::write(week.join("class/sam.txt"), format!("{ANSWERS}More.\n")).unwrap();
    assert_says(&run(week, "grade big-o class --out out", ""), "has changed since it was marked");
    assert_eq!(scores(week), ["kim 9", "sam"]);
}

#[test]
fn nothing_is_exported_until_staff_have_seen_the_changed_grades() {
    let rules = "time_zone = 'UTC'\ndeadline = 2012-02-06\ntimes.sam = 2012-02-07\nlate.points_per_day = 1\n";
    let week = folder(&[
        ("class/sam.txt", ANSWERS),
        ("course.toml", rules),
        ("book.csv", "id,score\nsam,\n"),
    ]);
    let week = week.path();
    run(week, "grade big-o class --course course.toml --out out", "");
    run(week, "review out", "1\n1\n1\n");
    fs::write(week.join("course.toml"), format!("{rules}extensions.sam = 1")).unwrap();
    let (status, refusal) = attempt(week, "export out book.csv", "");
    assert_eq!(status, 2);
    assert_says(&refusal, "sam: 9 -> 10  late penalty 1 to 0");
    assert!(!week.join("out/upload").exists());
    run(week, "rescore out", "");
    run(week, "export out book.csv", "");
    assert_eq!(uploaded(week), "id,score\nsam,10\n");
}
