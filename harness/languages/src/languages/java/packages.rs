//! Changes `package` and `import` lines, so that the student's classes and the teacher's can see
//! each other. Every line keeps its number.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use viva_model::submission::File;

use crate::Language;
use crate::build::group::Member;
use crate::summary::FileSummary;

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\bimport +(?<from>[A-Za-z0-9_.]+)\.(?<class>[A-Za-z0-9_]+|\*) *;").expect("valid")
});

/// A named package cannot use classes of the default package. So supplied classes move to the
/// student's first package, and the student's other packages import them from there.
pub fn expose_supplied_classes(text: String, member: &Member, members: &[Member]) -> String {
    let summaries = |supplied: bool| {
        members
            .iter()
            .filter(move |it| it.parsed.is_supplied == supplied)
            .map(|it| &it.parsed.summary)
    };
    let package = &member.parsed.summary.package;
    let destination = destination(members);
    if member.parsed.is_supplied {
        return match destination {
            Some(destination) if package.is_empty() => format!("package {destination}; {text}"),
            _ => text,
        };
    }
    let in_default_package = summaries(true).filter(|it| it.package.is_empty());
    let classes: Vec<_> = in_default_package.flat_map(|it| &it.public_class).collect();
    if classes.is_empty() {
        return text;
    }
    // The student's own copy of the supplied classes is not built, so imports of it are removed.
    let text = IMPORT.replace_all(&text, |import: &Captures| {
        let (from, class) = (&import["from"], &import["class"]);
        let exists = from.starts_with("java")
            || members.iter().any(|it| it.parsed.summary.package == from) && class == "*";
        let is_obsolete = !exists && (class == "*" || classes.iter().any(|it| *it == class));
        if is_obsolete { String::new() } else { import[0].to_owned() }
    });
    let Some(destination) = destination.filter(|it| *it != package) else {
        return text.into_owned();
    };
    let imports: String = classes.iter().map(|it| format!("import {destination}.{it}; ")).collect();
    if package.is_empty() {
        return imports + &text;
    }
    let declaration = format!("package {package};");
    text.replacen(&declaration, &format!("{declaration} {imports}"), 1)
}

/// The student's first package.
pub fn destination(members: &[Member]) -> Option<&String> {
    let own = members.iter().filter(|it| !it.parsed.is_supplied);
    own.map(|it| &it.parsed.summary.package).find(|it| !it.is_empty())
}

/// An IDE puts a `package` line in each new file, which can hide the classes from the tests. The
/// line is changed only if the student uses one package, the tests use one other package, and no
/// test imports from the student's.
pub fn move_to_package_of_tests(java: &Language, files: &mut [File], tests: &[File]) {
    let (Some(own), Some(wanted)) = (only_package(java, files), only_package(java, tests)) else {
        return;
    };
    let imports_own = |test: &File| !own.is_empty() && test.text().contains(&format!(" {own}."));
    if own == wanted || tests.iter().any(imports_own) {
        return;
    }
    let declaration = if wanted.is_empty() { String::new() } else { format!("package {wanted};") };
    for file in files.iter_mut().filter(|file| is_java(file)) {
        let mut source = java.source(file);
        let old = FileSummary::of(java, &source).package_declaration;
        let line_breaks = "\n".repeat(source.text[old.clone()].matches('\n').count());
        source.text.replace_range(old, &format!("{declaration}{line_breaks}"));
        file.bytes = source.text.into_bytes();
    }
}

fn is_java(file: &File) -> bool {
    file.path.ends_with(".java")
}

/// The package of all the Java files, if they agree. The default package has an empty name.
fn only_package(java: &Language, files: &[File]) -> Option<String> {
    let package = |file: &File| FileSummary::of(java, &java.source(file)).package;
    let mut all: BTreeSet<_> = files.iter().filter(|file| is_java(file)).map(package).collect();
    all.pop_first().filter(|_| all.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adapted(student: &str, test: &str) -> String {
        let file = |text: &str| File { path: "A.java".into(), bytes: text.into() };
        let mut files = [file(student)];
        Language::named("java").unwrap().adapt_to_tests(&mut files, &[file(test)]);
        files[0].text().to_string()
    }

    #[test]
    fn a_package_changes_only_if_the_tests_could_not_see_it() {
        assert_eq!(adapted("package hw3;\nclass A {}", "class T {}"), "\nclass A {}");
        assert_eq!(adapted("class A {}", "package bank;"), "package bank;class A {}");
        assert_eq!(adapted("package bank;", "import bank.A;"), "package bank;");
    }

    #[test]
    fn a_package_line_in_a_comment_is_ignored_and_lines_keep_their_numbers() {
        let student = "/*\npackage old;\n*/ package\nhw3;\nclass A {}";
        let expected = "/*\npackage old;\n*/ package bank;\n\nclass A {}";
        assert_eq!(adapted(student, "package bank;"), expected);
    }
}
