//! Distinguishes a student's work from unchanged files that came with the assignment.

use viva_assignment::{Assignment, HANDOUT_FILE, STARTER};
use viva_languages::Language;
use viva_languages::build::{self, Candidate};
use viva_model::result::Verdict;
use viva_model::submission::{File, Submission, paths};

/// The programs to try, and a note if the student has written none of them.
pub struct CandidatePrograms {
    pub candidates: Vec<Candidate>,
    pub note: Option<String>,
}

/// Returns the files that checkers should read. Unchanged starter files are kept if the assignment
/// builds a program, which may need them, or if there is nothing else.
pub fn files_to_check(submission: &Submission, assignment: &Assignment) -> Submission {
    let handout = assignment.file(HANDOUT_FILE);
    let files = without(submission, |file| handout.is_some_and(|it| is_copy(file, it)));
    if assignment.rubric.needs_program() {
        return files;
    }
    let own = without(&files, |file| is_starter(file, assignment));
    if own.files.is_empty() { files } else { own }
}

/// Returns the programs that the student worked on. An unchanged starter program is used only if
/// there is no other.
pub fn programs(
    submission: &Submission,
    assignment: &Assignment,
) -> Result<CandidatePrograms, Box<Verdict>> {
    let environment = &assignment.rubric.build;
    let unchanged = |path: &String| {
        submission.files.iter().any(|file| file.path == *path && is_starter(file, assignment))
    };
    let (starters, candidates): (Vec<_>, Vec<_>) = build::candidates(submission, environment)?
        .into_iter()
        .partition(|one| unchanged(&one.main) && one.sources.iter().all(|it| unchanged(&it.path)));
    if !candidates.is_empty() {
        return Ok(CandidatePrograms { candidates, note: None });
    }
    // The student's own file may have no `main`, or be in a language that viva does not support.
    let own = without(submission, |file| is_starter(file, assignment));
    let mut lenient = environment.clone();
    lenient.required.clear();
    match build::candidates(&own, &lenient) {
        Ok(candidates) => Ok(CandidatePrograms { candidates, note: None }),
        Err(builds) if builds.cause.as_deref() != Some("no-source") => Err(builds),
        Err(_) => {
            let can_run = |one: &&Candidate| {
                Language::named(&one.language).is_some_and(|it| it.tool().find().is_ok())
            };
            let starter = starters.iter().find(can_run).unwrap_or(&starters[0]).clone();
            let note = format!(
                "No starter file has been changed, so this result is for the original {}. Did you \
                 save your work?",
                starter.main
            );
            Ok(CandidatePrograms { candidates: vec![starter], note: Some(note) })
        }
    }
}

fn without(submission: &Submission, unwanted: impl Fn(&File) -> bool) -> Submission {
    let files = submission.files.iter().filter(|file| !unwanted(file)).cloned().collect();
    Submission { files, refused: submission.refused.clone() }
}

fn is_starter(file: &File, assignment: &Assignment) -> bool {
    let mut given = assignment.files.iter();
    given.any(|given| paths::within(STARTER, &given.path).is_some() && is_copy(file, given))
}

/// Whether two files have the same text. Names, line endings, trailing spaces and empty lines are
/// ignored, because an editor or Git may change them.
fn is_copy(file: &File, of: &File) -> bool {
    fn lines(file: &File) -> impl Iterator<Item = &[u8]> {
        let bytes = file.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&file.bytes);
        bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).filter(|it| !it.is_empty())
    }
    lines(file).eq(lines(of))
}
