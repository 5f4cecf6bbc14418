//! Moves a student's Java classes into the package in which the teacher's tests look for them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use viva_model::submission::File;

static PACKAGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[ \t]*package\s+([\w.]+)\s*;").expect("a valid pattern"));

/// An IDE puts a `package` line in each new file. It is changed only if all of the student's
/// files have the same, as do all the tests, and no test imports from it.
pub fn align(files: &mut [File], tests: &[File]) {
    let (Some(own), Some(wanted)) = (sole_package(files), sole_package(tests)) else { return };
    let imported = |test: &File| !own.is_empty() && test.text().contains(&format!(" {own}."));
    if own == wanted || tests.iter().any(imported) {
        return;
    }
    let line = if wanted.is_empty() { String::new() } else { format!("package {wanted};") };
    for file in files.iter_mut().filter(|file| is_java(file)) {
        file.bytes = format!("{line}{}", PACKAGE.replace(&file.text(), "")).into_bytes();
    }
}

fn is_java(file: &File) -> bool {
    file.path.ends_with(".java")
}

/// The default package has the empty name.
fn sole_package(files: &[File]) -> Option<String> {
    let package = |file: &File| {
        PACKAGE.captures(&file.text()).map(|found| found[1].to_owned()).unwrap_or_default()
    };
    let mut all: BTreeSet<_> = files.iter().filter(|file| is_java(file)).map(package).collect();
    all.pop_first().filter(|_| all.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn aligned(student: &str, test: &str) -> String {
        let file = |text: &str| File { path: "A.java".into(), bytes: text.into() };
        let mut files = [file(student)];
        align(&mut files, &[file(test)]);
        files[0].text().to_string()
    }

    #[test]
    fn a_package_changes_only_where_the_tests_could_not_see_it() {
        assert_eq!(aligned("package hw3;\nclass A {}", "class T {}"), "\nclass A {}");
        assert_eq!(aligned("class A {}", "package bank;"), "package bank;class A {}");
        assert_eq!(aligned("package bank;", "import bank.A;"), "package bank;");
    }
}
