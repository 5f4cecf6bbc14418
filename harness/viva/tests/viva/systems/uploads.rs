//! Grades and feedback reach the right column and the right students in Canvas and Moodle.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;

use tempfile::TempDir;

use crate::support::{folder, viva};

const RUBRIC: &str = r#"format = 1
[[check]]
id = "doubles"
points = 10
rule = "Print twice the number."
[[check.case]]
steps = [{ type = 21 }, { number = 42 }]
"#;
const RIGHT: &str = "print(2 * int(input()))\n";
const WRONG: &str = "print(3 * int(input()))\n";
const MOODLE: &str = "Last modified (submission),Last modified (grade)";

/// A class that is graded for the assignment `lab1`.
struct Graded(TempDir);

impl Graded {
    fn new(work: &[(&str, &str)], course: &str) -> Graded {
        let paths: Vec<_> = work.iter().map(|(name, _)| format!("class/{name}")).collect();
        let course = format!("format = 1\n{course}");
        let mut files = vec![("lab1/assignment.toml", RUBRIC), ("course.toml", &course)];
        files.extend(paths.iter().zip(work).map(|(path, (_, text))| (&**path, *text)));
        let graded = Graded(folder(&files));
        graded.run("grade ./lab1 class --course course.toml --out out --jobs 1").unwrap();
        graded
    }

    /// All that viva printed.
    fn run(&self, command: &str) -> Result<String, String> {
        let ran = viva().current_dir(self.0.path()).args(command.split(' ')).output().unwrap();
        let printed = String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap();
        if ran.status.success() { Ok(printed) } else { Err(printed) }
    }

    /// Exports to a gradebook in which `{...}` marks what viva must fill in.
    #[track_caller]
    fn fills(&self, book: &str, options: &str) -> String {
        let printed = self.export(&book.split(['{', '}']).step_by(2).collect::<String>(), options);
        let printed = printed.unwrap();
        let filled = fs::read_to_string(self.0.path().join("out/upload/gradebook.csv")).unwrap();
        assert_eq!(filled, book.replace(['{', '}'], ""), "{printed}");
        printed
    }

    fn export(&self, book: &str, options: &str) -> Result<String, String> {
        fs::write(self.0.path().join("book.csv"), book).unwrap();
        self.run(format!("export out book.csv {options}").trim())
    }

    fn feedback(&self) -> BTreeMap<String, String> {
        let file = fs::File::open(self.0.path().join("out/upload/feedback.zip")).unwrap();
        let mut zip = zip::ZipArchive::new(file).unwrap();
        let count = zip.len();
        let page = |index| {
            let (mut file, mut text) = (zip.by_index(index).unwrap(), String::new());
            file.read_to_string(&mut text).unwrap();
            (file.name().unwrap().into_owned(), text)
        };
        (0..count).map(page).collect()
    }
}

fn moodle_groups() -> Graded {
    let work = [
        ("Team 1-1_7_assignsubmission_file/a.py", RIGHT),
        ("Team 11_8_assignsubmission_file/a.py", WRONG),
    ];
    Graded::new(&work, "")
}

#[test]
fn a_column_is_filled_in_only_if_its_title_has_the_assignments_number() {
    let class = Graded::new(&[("samplesam_101_9001_a.py", RIGHT)], "");
    let book = |headings: &str, cells: &str| format!("Student,ID,{headings}\nSam,101,{cells}\n");
    class.fills(&book("Lab 10 (50),Lab 01 (41)", ",{10}"), "");
    class.fills(&book("Prelab 1 (50),Lab 1: Loops (41)", ",{10}"), "");
    class.fills(&book("Homework (50)", "{10}"), "");
    class.fills(&book("Quiz 10 (50),Quiz 1 Loops (41)", ",{10}"), "--column quiz1");
    for headings in [
        "Lab 10 (50)",
        "Lab (1),Quiz (2)",
        "Lab 1.2 (50),Quiz (2)",
        "Lab 1b (50),Quiz (2)",
        "Lab 1 Code (50),Lab 1 Report (51)",
    ] {
        let refusal = class.export(&book(headings, ""), "").unwrap_err();
        assert!(refusal.contains("use --column"), "{headings}: {refusal}");
    }
}

#[test]
fn a_canvas_group_gets_plain_text_under_a_name_that_canvas_can_read() {
    let work = [
        ("team_1_101_9001_a.py", RIGHT),
        ("team_2_103_9002_a.py", WRONG),
        ("studenttest_109_9003_a.py", RIGHT),
    ];
    let class = Graded::new(&work, "groups = [['101', '102']]");
    let book = "Student,ID,Section,Lab 1 (4)\nAnn,1,A,\nSam,101,A,{10}\nKim,102,A,{10}\nLee,103,A,{0}\n\
                \"Student, Test\",109,A,\n";
    let printed = class.fills(book, "");
    assert!(printed.contains("send them their pages from out/feedback: Kim (102)."), "{printed}");
    assert!(!printed.contains("109"), "{printed}");
    let files = class.feedback();
    let names = ["team1_101_9001_feedback.txt", "team2_103_9002_feedback.txt"];
    assert_eq!(files.keys().collect::<Vec<_>>(), names);
    assert!(files[names[0]].starts_with("Feedback on lab1 for Sam; Kim\nYour grade: 10 of 10\n"));
    assert!(files[names[1]].contains("63") && !files[names[1]].contains(['<', '\x1b']));
}

#[test]
fn the_roster_settles_a_canvas_name_only_if_it_has_one_of_the_two_ids() {
    let class = Graded::new(&[("team_1_101_9001_a.py", RIGHT)], "");
    class.fills("Student,ID,Lab 1 (4)\nSam,101,{10}\n", "");
    let printed = class.fills("Student,ID,Lab 1 (4)\nAnn,1,\nSam,101,\n", "");
    assert!(printed.contains("`[aliases]`"), "{printed}");
}

#[test]
fn a_moodle_group_gets_its_own_marks_and_one_page_under_its_own_number() {
    let class = moodle_groups();
    class.run("review out --student 8 --set doubles=4 --reason appeal").unwrap();
    let sheet = format!(
        "Identifier,Full name,Group,Grade,{MOODLE}\nParticipant 8,Sam,Team 1-1,{{10}},-,-\n\
         Participant 502,Kim,Team 1-1,{{10}},-,-\nParticipant 7,Lee,Team 11,{{4}},-,-\n"
    );
    let printed = class.fills(&sheet, "");
    assert!(!printed.contains("takes no file"), "{printed}");
    let pages = class.feedback();
    let names =
        ["Team 1-1_7", "Team 11_8"].map(|it| format!("{it}_assignsubmission_file_feedback.html"));
    assert_eq!(pages.keys().cloned().collect::<Vec<_>>(), names);
    assert!(pages[&names[0]].contains("Sam; Kim") && !pages[&names[0]].contains("Lee"));
}

#[test]
fn a_groups_number_is_no_participants_when_the_column_of_groups_is_not_recognised() {
    let sheet = "Tunniste,Koko nimi,Ryhmä,Arvosana,Muokattu (palautus),Muokattu (arviointi)\n\
                 Osallistuja8,Sam,Team 1-1,,-,-\nOsallistuja7,Lee,Team 11,,-,-\n";
    let class = moodle_groups();
    let printed = class.fills(sheet, "--column Arvosana");
    assert!(printed.contains("column of groups to `Group`"), "{printed}");
    let sheet =
        sheet.replace("Ryhmä", "Group").replace("1-1,", "1-1,{10}").replace("11,", "11,{0}");
    class.fills(&sheet, "--column Arvosana");
}

#[test]
fn moodles_locked_grades_are_skipped_and_its_drafts_are_reported() {
    let work = [
        ("Participant_501_assignsubmission_file/a.py", RIGHT),
        ("Participant_502_assignsubmission_file/a.py", RIGHT),
    ];
    let class = Graded::new(&work, "groups = [['501', '503']]");
    let sheet = format!(
        "Identifier,Full name,Status,lab1,Grade,Grade can be changed,{MOODLE}\n\
         Participant 501,Sam,Draft (not submitted),,{{10}},Yes,-,-\n\
         Participant 502,Kim,Submitted for grading,,3,No,-,-\n\
         Participant 503,Lee,No submission,,{{10}},Yes,-,-\n"
    );
    let printed = class.fills(&sheet, "");
    assert!(printed.contains("Only a draft in Moodle, but graded as handed in: Sam (501)."));
    assert!(printed.contains("locked or overridden in Moodle: Kim (502)."), "{printed}");
    assert!(class.feedback().contains_key("Lee_503_assignsubmission_file_feedback.html"));
    let refusal = class.run("export out book.csv --column lab1").unwrap_err();
    assert!(refusal.contains("Moodle reads grades only from `Grade`"), "{refusal}");
}

#[test]
fn a_workbook_as_the_gradebook_is_filled_in_as_csv() {
    let class = Graded::new(&[("samplesam_101_9001_a.py", RIGHT)], "");
    let row = |cells: &str| {
        let cell = |text: &str| format!(r#"<table:table-cell office:string-value="{text}"/>"#);
        format!(
            "<table:table-row>{}</table:table-row>",
            cells.split(';').map(cell).collect::<String>()
        )
    };
    let rows = ["CS 1", ";Student;ID;Lab 1 (4)", ";Sample, Sam;101"].map(row).concat();
    let kind = "application/vnd.oasis.opendocument.spreadsheet";
    let content = format!(r#"<table:table table:name="A">{rows}</table:table>"#);
    let mut zip = zip::ZipWriter::new(fs::File::create(class.0.path().join("book.ods")).unwrap());
    for (name, text) in
        [("mimetype", kind), ("META-INF/manifest.xml", kind), ("content.xml", &content)]
    {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    assert!(class.run("export out book.ods").unwrap().contains("out/upload/gradebook.csv"));
    let filled = fs::read_to_string(class.0.path().join("out/upload/gradebook.csv")).unwrap();
    assert_eq!(filled, "Student,ID,Lab 1 (4)\n\"Sample, Sam\",101,10\n");
}
