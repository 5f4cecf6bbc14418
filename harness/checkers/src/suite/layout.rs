//! Puts a student's files where the teacher's tests expect them, at the paths of the reference.

use viva_assignment::checker::Work;
use viva_assignment::{REFERENCE, STARTER, SUPPLIED, TESTS};
use viva_languages::Language;
use viva_model::submission::{File, paths};

/// Whether a file is neither a copy of one of the teacher's, nor the settings of a test runner.
fn is_students_own(file: &File, work: &Work) -> bool {
    let name = file.name().to_owned();
    let test_files = || Language::all().iter().map(|language| &language.tests);
    let is_teachers = |theirs: &File| {
        [TESTS, SUPPLIED].iter().any(|folder| paths::within(folder, &theirs.path).is_some())
            && theirs.name() == file.name()
            && !test_files().any(|it| it.always_kept.contains(&name))
    };
    !test_files().any(|it| it.settings_files.contains(&name))
        && !work.assignment.iter().any(is_teachers)
}

/// Adds the teacher's supplied files and tests to a solution, replacing files at the same paths.
pub fn with_tests(mut solution: Vec<File>, assignment: &[File]) -> Vec<File> {
    let mut teachers = File::all_within(SUPPLIED, assignment);
    teachers.extend(
        assignment.iter().filter(|file| paths::within(TESTS, &file.path).is_some()).cloned(),
    );
    solution.retain(|file| {
        paths::within(TESTS, &file.path).is_none()
            && teachers.iter().all(|theirs| theirs.path != file.path)
    });
    solution.into_iter().chain(teachers).collect()
}

/// The paths of the reference's sources.
pub fn of_reference(assignment: &[File]) -> Vec<String> {
    let files = File::all_within(REFERENCE, assignment).into_iter();
    files.filter(|file| Language::of(file).is_some()).map(|file| file.path).collect()
}

/// The student's files, moved to the paths of the reference. A kit has no reference, so it lists
/// those paths in `kit_paths`. If there are none either, the starter files' paths are used.
pub fn students_files(work: &Work, kit_paths: &[String]) -> Vec<File> {
    let own = work.submission.files.iter().filter(|file| is_students_own(file, work));
    let normalized = |file: &File| match Language::of(file) {
        Some(language) => {
            File { path: file.path.clone(), bytes: language.source(file).text.into_bytes() }
        }
        None => file.clone(),
    };
    let mut reference = File::all_within(REFERENCE, work.assignment);
    if reference.is_empty() {
        reference
            .extend(kit_paths.iter().map(|path| File { path: path.clone(), bytes: Vec::new() }));
    }
    if reference.is_empty() {
        reference = File::all_within(STARTER, work.assignment);
    }
    reference.retain(|file| Language::of(file).is_some());
    let mut files = arrange(own.map(normalized).collect(), &reference);
    let tests = File::all_within(TESTS, work.assignment);
    for language in Language::all() {
        language.adapt_to_tests(&mut files, &tests);
    }
    files
}

/// Renames the files that correspond to the reference's, and moves their folder to match it.
fn arrange(mut files: Vec<File>, reference: &[File]) -> Vec<File> {
    let mut found = None;
    for wanted in reference {
        if let Some(index) = corresponding_file(&files, wanted, reference.len() == 1) {
            let path = &mut files[index].path;
            *path = paths::join(paths::folder(path), wanted.name()).unwrap_or_default();
            found.get_or_insert((path.clone(), wanted.path.as_str()));
        }
    }
    let (from, to) = match &found {
        Some((path, wanted)) if path == wanted => return files,
        Some((path, wanted)) => match path.strip_suffix(&format!("/{wanted}")) {
            Some(above) => (above, ""),
            None => (paths::folder(path), paths::folder(wanted)),
        },
        None => return files,
    };
    let moved = |file: File| {
        Some(File { path: paths::join(to, paths::within(from, &file.path)?)?, bytes: file.bytes })
    };
    files.into_iter().filter_map(moved).collect()
}

/// The index of the student's file that corresponds to a file of the reference. It has the same
/// name, or the name that a course system gave it (`Bank-1.java`). If the reference has only one
/// file, the student's only file in that language also counts.
fn corresponding_file(files: &[File], wanted: &File, is_only_file: bool) -> Option<usize> {
    let language = |file: &File| Language::of(file).map(|language| &language.id);
    let same_language: Vec<_> =
        (0..files.len()).filter(|&at| language(&files[at]) == language(wanted)).collect();
    let stem = paths::stem(&wanted.path).to_lowercase();
    let renamed = |at: &&usize| {
        let name = paths::stem(&files[**at].path).to_lowercase();
        name.strip_prefix(&stem).is_some_and(|rest| !rest.contains(char::is_alphabetic))
    };
    let named = same_language.iter().filter(|&&at| files[at].name() == wanted.name());
    let nearest =
        named.min_by_key(|&&at| (!files[at].path.ends_with(&wanted.path), files[at].path.len()));
    let only = same_language.first().filter(|_| is_only_file && same_language.len() == 1);
    nearest.or_else(|| same_language.iter().rfind(renamed)).or(only).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arranged(student: &[&str], reference: &[&str]) -> Vec<String> {
        let files = |paths: &[&str]| -> Vec<File> {
            paths.iter().map(|path| File { path: path.to_string(), bytes: Vec::new() }).collect()
        };
        arrange(files(student), &files(reference)).into_iter().map(|file| file.path).collect()
    }

    #[test]
    fn files_go_where_the_reference_has_them() {
        assert_eq!(arranged(&["hw/bank.py", "hw/util.py"], &["bank.py"]), ["bank.py", "util.py"]);
        assert_eq!(arranged(&["Bank (1).py", "banker.py"], &["bank.py"]), ["bank.py", "banker.py"]);
        assert_eq!(arranged(&["sample.py"], &["bank.py"]), ["bank.py"]);
        assert_eq!(arranged(&["Bank-1.java"], &["src/Bank.java"]), ["src/Bank.java"]);
        let project = ["hw/src/a/A.java", "hw/src/b/B.java"];
        assert_eq!(arranged(&project, &["src/a/A.java"]), ["src/a/A.java", "src/b/B.java"]);
    }
}
