//! Who is in a class, and under which id.

use std::fs::File;
use std::io::Write;

use zip::write::SimpleFileOptions;

use super::{SIGNED, TeacherFolder, UNSIGNED};

#[test]
fn each_file_and_folder_is_a_student_and_clutter_is_ignored() {
    let teacher = TeacherFolder::with(&[
        ("ann.py", SIGNED),
        ("bo.sample/main.py", UNSIGNED),
        ("cy.py", SIGNED),
        ("cy.c", "int main;"),
        (".DS_Store", ""),
        ("__MACOSX/._ann.py", ""),
        ("README.md", "Section 2"),
    ]);
    let printed = teacher.run("grade lab class --out out");
    assert_eq!(teacher.scores("out"), ["ann=2", "bo.sample=0", "cy.c=0", "cy.py=2"]);
    assert!(printed.contains("`cy.c` has the id") && printed.contains("`README.md`"), "{printed}");
    let checked = teacher.run("check lab class/ann.py --format json");
    assert_eq!(teacher.read("out/results/ann.json"), checked);
}

#[test]
fn an_output_folder_inside_the_class_or_the_assignment_is_ignored() {
    for out in ["class/out", "class/runs/first", "lab/out"] {
        let teacher = TeacherFolder::with(&[("ann.py", SIGNED)]);
        let line = format!("grade lab class --out {out}");
        teacher.run(&line);
        assert!(teacher.run(&line).starts_with("1 submission: 1 unchanged."), "{out}");
    }
}

#[test]
fn a_zipped_class_is_unpacked_without_paths_that_lead_outside() {
    let teacher = TeacherFolder::with::<&str>(&[]);
    let outside = teacher.path("outside.py");
    let mut zip = zip::ZipWriter::new(File::create(teacher.path("class.zip")).unwrap());
    for name in ["hw/ann.py", "hw\\bo\\main.py", "__MACOSX/hw/._ann.py", outside.to_str().unwrap()]
    {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(SIGNED.as_bytes()).unwrap();
    }
    zip.add_symlink("hw/cy.py", "ann.py", SimpleFileOptions::default()).unwrap();
    zip.finish().unwrap();
    let printed = teacher.run("grade lab class.zip --out out");
    assert_eq!(teacher.scores("out"), ["ann=2", "bo=2"]);
    assert!(printed.contains("leads outside") && printed.contains("is a link"), "{printed}");
    assert!(!outside.exists());
}

#[test]
fn formulas_and_escape_codes_in_names_stay_text() {
    let long = "x".repeat(250) + ".py";
    let names = ["=1+1.py", "a\",=2;\n.py", "b\x1b[31m.py", "b\x1b[31m.txt", &long];
    let teacher = TeacherFolder::with(&names.map(|name| (name, SIGNED)));
    let printed = teacher.run("grade lab class --out out");
    let ids = ["'=1+1", "a\",=2;_", "b_[31m.py", "b_[31m.txt", &long[..200]];
    assert_eq!(teacher.scores("out"), ids.map(|id| format!("{id}=2")));
    assert!(printed.contains("b\\u{1b}[31m.py"), "{printed}");
    assert!(teacher.files("out").values().chain([&printed]).all(|text| !text.contains('\x1b')));
}

#[test]
fn a_usage_error_names_its_cause_and_changes_no_file() {
    let teacher = TeacherFolder::with(&[("ann.py", SIGNED)]);
    teacher.write("mine/results/keep.json", "{}");
    teacher.write("empty/.hidden", "");
    for (line, cause) in [
        ("grade lab nowhere --out out", "cannot read the class nowhere"),
        ("grade lab class/ann.py --out out", "viva check"),
        ("grade lab empty --out out", "holds no submission"),
        ("grade lab class --out class", "a folder of its own"),
        ("grade lab class --out mine", "`results` that viva did not write"),
        ("grade lab class --out out --shard 0/2", "1 <= K"),
    ] {
        assert!(teacher.refused(line).contains(cause), "{line}");
    }
    assert_eq!(teacher.files("mine").len(), 1);
    assert!(!teacher.path("out").exists());
}
