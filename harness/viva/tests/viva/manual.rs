//! The manual, followed as a reader would: its commands are run, and its links are opened.
//! `cli/tests.rs` parses every command and TOML example, also those that cannot run here.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use regex::Regex;

use crate::support::{NO_SEARCH, checkout, folder, installed};

/// A command with one of these in it is only parsed.
const NOT_RUN: [(&str, &str); 9] = [
    ("--web", "never ends"),
    ("viva host", "never ends"),
    ("autograder classroom50", "needs a release build, which is smaller"),
    ("--watch", "never ends"),
    ("viva serve", "never ends"),
    ("--slurm", "needs a cluster"),
    ("--from paper", "needs other markers' files"),
    ("--from ann", "needs other markers' files"),
    ("--check a-why", "is about another assignment than its page grades"),
];

/// The solution with which the page for authors starts.
pub const MEDIAN: &str = "print(sorted(map(int, input('Three numbers: ').split()))[1])\n";

/// The README and docs/, by their paths within the checkout.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(checkout("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let pages = pages.chain([checkout("README.md")]);
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// A folder with the files that the manual supposes its reader to have.
fn readers_folder() -> tempfile::TempDir {
    let read = |path| fs::read(checkout(path)).unwrap();
    let guesser = read("fixtures/guess/bugs/sticks-at-99.c");
    let course = fs::read_to_string(checkout("docs/instructors.md")).unwrap();
    let course = course.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let term = fs::read_to_string(checkout("docs/term.md")).unwrap();
    let term = term.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let roster = "Student,ID,SIS User ID,SIS Login ID,Section,guess (1)\n\
                  \"Sample, Sam\",1,1,ssample,B,\n\"Sample, Lee\",2,2,lsample,B,\n";
    let place = folder(&[
        ("submissions/ssample.c", guesser.clone()),
        ("submissions/lsample.c", guesser.clone()),
        ("guess/guess.c", guesser.clone()),
        ("GoFish.java", read("assignments/go-fish/starter/GoFish.java")),
        ("Guess.java", read("assignments/guess/starter/Guess.java")),
        ("answers.pdf", read("fixtures/big-o/formats/pdflatex.pdf")),
        ("median.py", MEDIAN.into()),
        ("example.txt", "2 -6 8\n".into()),
        ("course.toml", course.into()),
        ("term.toml", term.into()),
        ("gradebook.csv", roster.into()),
    ]);
    let mut zip =
        zip::ZipWriter::new(fs::File::create(place.path().join("submissions.zip")).unwrap());
    zip.start_file("ssample.c", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&guesser).unwrap();
    zip.finish().unwrap();
    for name in ["fixtures", "examples"] {
        std::os::unix::fs::symlink(checkout(name), place.path().join(name)).unwrap();
    }
    place
}

/// The lines of a page's shell blocks that start viva, or that enter the folder that it made.
fn commands(page: &str) -> Vec<String> {
    let page = page.replace("\\\n", "").replace("cargo run --release -- ", "viva ");
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let lines =
        blocks.filter(|(language, _)| ["sh", ""].contains(language)).flat_map(|it| it.1.lines());
    let runs = |line: &&str| {
        (line.starts_with("viva ") || *line == "cd guess")
            && !NOT_RUN.iter().any(|(words, _why)| line.contains(words))
    };
    lines.filter(runs).map(str::to_owned).collect()
}

#[test]
fn the_commands_of_each_page_run_in_their_order() {
    if !["gcc", "g++", "python3", "javac"].into_iter().all(installed) {
        return;
    }
    let bin = Path::new(env!("CARGO_BIN_EXE_viva")).parent().unwrap();
    let path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
    let mut faults = Vec::new();
    let mut count = 0;
    for (page, text) in pages() {
        let place = readers_folder();
        let mut here = place.path().to_owned();
        for line in commands(&text) {
            if let Some(folder) = line.strip_prefix("cd ") {
                here.push(folder);
                continue;
            }
            // Not through HOME, by which viva finds the toolchains.
            let line = line.replace(" ~/", " ./");
            let mut shell = Command::new("sh");
            shell.args(["-c", &line]).current_dir(&here).env("PATH", &path);
            if !page.ends_with("repairs.md") {
                shell.envs(NO_SEARCH);
            }
            let output = shell.write_stdin(if line.contains("record") { "5\n" } else { "" });
            let output = output.output().unwrap();
            // Most of the manual's sample programs have a bug.
            let judges = line.starts_with("viva check") || line.starts_with("viva play");
            if !(output.status.success() || judges && output.status.code() == Some(1)) {
                let said =
                    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
                faults.push(format!("{}: {line}\n{said}", page.display()));
            }
            count += 1;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(count > 25, "only {count} commands were found");
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.split("```").step_by(2).flat_map(str::lines);
    let kept = |c: &char| c.is_alphanumeric() || "-_ ".contains(*c);
    let anchor =
        |line: &str| line.chars().filter(kept).collect::<String>().trim().replace(' ', "-");
    headings.filter(|line| line.starts_with('#')).map(|line| anchor(line).to_lowercase()).collect()
}

#[test]
fn every_relative_link_has_a_target() {
    let link = Regex::new(r"\]\(([^):#\s]*)(?:#([^)\s]+))?\)").unwrap();
    let (mut dead, mut count) = (Vec::new(), 0);
    for (page, text) in pages() {
        for found in text.split("```").step_by(2).flat_map(|prose| link.captures_iter(prose)) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has = |anchor: regex::Match| {
                anchors(&fs::read_to_string(&target).unwrap()).contains(&anchor.as_str().to_owned())
            };
            if !target.exists() || !found.get(2).is_none_or(has) {
                dead.push(format!("{}: {}", page.display(), &found[0]));
            }
            count += 1;
        }
    }
    assert!(dead.is_empty(), "{}", dead.join("\n"));
    assert!(count > 50, "only {count} links were found");
}
