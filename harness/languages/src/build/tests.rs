//! Tests of which programs are found in a submission. `tests/viva/building` builds and runs them.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use viva_model::submission::File;

use super::candidates::MAX_CANDIDATES;
use super::*;

const C_MAIN: &str = "int main(void) { return 0; }";

fn files(files: &[(&str, &str)]) -> Vec<File> {
    let file = |(path, text): &(&str, &str)| File { path: (*path).into(), bytes: (*text).into() };
    files.iter().map(file).collect()
}

/// Each program's files, or else the status and cause of `builds`.
fn found_with(settings: &BuildSettings, handed_in: &[(&str, &str)]) -> Vec<String> {
    let paths =
        |one: &Candidate| one.sources.iter().map(|it| &*it.path).collect::<Vec<_>>().join(" ");
    match candidates(&Submission { files: files(handed_in), refused: None }, settings) {
        Ok(programs) => programs.iter().map(paths).collect(),
        Err(builds) => vec![format!("{}: {}", builds.status.name(), builds.cause.unwrap())],
    }
}

fn found(handed_in: &[(&str, &str)]) -> Vec<String> {
    found_with(&BuildSettings::default(), handed_in)
}

#[test]
fn each_main_gets_only_the_helpers_that_it_needs() {
    let c = [
        ("hw1/main.c", "int main() { return twice(1); }"),
        ("hw1/util.c", "int twice(int n) { return n + n; }"),
        ("hw2/main.c", "#include \"Util.h\"\nint main() { return twice(1); }"),
        ("hw2/notes.c", "int unused( {"),
        ("hw2/util.c", "int twice(int x) { return 2 * x; }"),
        ("hw2/util.h", "int twice(int);"),
    ];
    assert_eq!(found(&c), ["hw1/main.c hw1/util.c", "hw2/main.c hw2/util.h hw2/util.c"]);
    let java = [
        ("A.java", "class A { public static void main(String... a) { new B(); } }"),
        ("B.java", "class B { String s = \"public static void main(String[] a) C\"; }"),
        ("C.java", "// static void main(String[] a) {}\nclass C {}"),
    ];
    assert_eq!(found(&java), ["A.java B.java"]);
    let python = [
        ("quiz.py", "import random\nfrom lib import ask\nask.ask(random.choice([1]))"),
        ("lib/ask.py", "print('hello')\ndef ask(n): pass"),
        ("random.py", "import random\nprint(random.random())"),
    ];
    assert_eq!(found(&python), ["quiz.py lib/ask.py", "random.py"]);
}

#[test]
fn among_too_many_programs_only_the_assignments_name_decides() {
    let names: Vec<_> = (0..=MAX_CANDIDATES).map(|week| format!("week{week}.c")).collect();
    let mut semester: Vec<_> = names.iter().map(|name| (name.as_str(), C_MAIN)).collect();
    let settings = BuildSettings { assignment: "bank-account".into(), ..BuildSettings::default() };
    assert_eq!(found_with(&settings, &semester[1..]).len(), MAX_CANDIDATES);
    assert_eq!(found_with(&settings, &semester), ["review: many-programs"]);
    semester.push(("MyBank.c", C_MAIN));
    assert_eq!(found_with(&settings, &semester), ["MyBank.c"]);
}

#[test]
fn a_file_that_an_editor_or_a_download_renamed_keeps_its_language() {
    for name in ["a.PY", "a.py.txt", "a.py (1)", "a.b.py", "-a b.py"] {
        assert_eq!(found(&[(name, "print(1)")]), [name]);
    }
    assert_eq!(found(&[("a", "#!/usr/bin/env python3\r\nprint(1)")]), ["a"]);
}

#[test]
fn without_a_program_the_cause_is_named() {
    assert_eq!(found(&[]), ["failed: no-source"]);
    assert_eq!(found(&[("a.py", "\n"), ("report.pdf", "%PDF")]), ["failed: no-source"]);
    for file in
        [("a.rb", ""), ("a.ipynb", ""), ("A.class", ""), ("a.rar", ""), ("a.txt", "print(1)")]
    {
        assert_eq!(found(&[file]), ["review: unsupported"], "{file:?}");
    }
    let refused = Submission { files: Vec::new(), refused: Some("it is odd".into()) };
    let builds = candidates(&refused, &BuildSettings::default()).unwrap_err();
    assert_eq!((builds.status.name(), builds.message.contains("it is odd")), ("review", true));
}

#[test]
fn the_teacher_can_restrict_languages_and_require_files() {
    let settings: BuildSettings =
        toml::from_str("languages = ['c']\nrequired = ['README.md']").unwrap();
    let (readme, python) = (("doc/readme-1.MD", ""), ("a.py", "print(1)"));
    assert_eq!(found_with(&settings, &[("a.c", C_MAIN)]), ["failed: missing-file"]);
    assert_eq!(found_with(&settings, &[readme, python]), ["failed: wrong-language"]);
    assert_eq!(found_with(&settings, &[readme, python, ("a.c", C_MAIN)]), ["a.c"]);
}

#[test]
fn supplied_files_and_their_copies_are_not_the_students_program() {
    let library = "public class Net { public static void main(String[] a) {} }";
    let settings =
        BuildSettings { supplied: files(&[("Net.java", library)]), ..BuildSettings::default() };
    let client = ("A.java", "class A { public static void main(String[] a) { Net.go(); } }");
    let copies =
        [("lib/NET.java", library), ("Net-1.java", library), ("Human.java", "class Net {}")];
    assert_eq!(found_with(&settings, &[&copies[..], &[client]].concat()), ["A.java"]);
    assert_eq!(found_with(&settings, &copies[..2]), ["failed: no-source"]);
}

#[test]
fn no_source_puts_a_file_outside_the_copy() {
    let pieces = [
        "#include \"",
        "import ",
        "from ",
        "mod ",
        "require('",
        "public class ",
        "package ",
        "../",
        "./",
        ".",
        "/",
        "a",
        "b",
        ".h",
        ".js",
        "é",
        "\"\n",
        "')\n",
        ";",
        "{",
        "}",
        "\n",
        "main()",
    ];
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for extension in ["c", "cpp", "py", "rs", "js", "java"].repeat(60) {
        let mut piece = |_| pieces[random.next_u32() as usize % pieces.len()];
        let paths = [format!("a.{extension}"), format!("a/b.{extension}"), "a/a.h".to_owned()];
        let file = |path| File { path, bytes: (0..14).map(&mut piece).collect::<String>().into() };
        let submission = Submission { files: paths.map(file).to_vec(), refused: None };
        let programs = candidates(&submission, &BuildSettings::default()).unwrap_or_default();
        for member in programs.into_iter().flat_map(|program| program.members) {
            assert_eq!(
                viva_model::submission::paths::join("", &member.copy_path),
                Some(member.copy_path)
            );
        }
    }
}

#[test]
fn a_script_that_configures_a_tool_is_not_a_program() {
    assert_eq!(found(&[("a.py", "print(1)"), ("setup.py", "setup()")]), ["a.py"]);
    assert_eq!(found(&[("a.js", "f(1)"), ("jest.config.js", "f(2)")]), ["a.js"]);
}

#[test]
fn a_program_includes_its_cargo_library_and_the_c_files_that_cpp_calls() {
    let cargo =
        [("Cargo.toml", ""), ("src/lib.rs", "pub fn f() {}"), ("src/main.rs", "fn main() {}")];
    assert_eq!(found(&cargo), ["src/main.rs src/lib.rs"]);
    let mixed = [("a.cpp", "int main() { return one(); }"), ("one.c", "int one() { return 1; }")];
    assert_eq!(found(&mixed), ["a.cpp one.c"]);
}
