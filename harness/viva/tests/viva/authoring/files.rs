//! A case's files are where programs look for them, and a source's encoding costs no points.

use serde_json::Value;

use super::{outcome, rubric};
use crate::support::{check, folder, installed, verdict};

/// Two cases with different files, so that a run fails if it sees the other's.
const SUMS: &str = "
[[check.case]]
files = { 'in.txt' = '3 4' }
writes = { 'out.txt' = '7' }
[[check.case]]
files = { 'in.txt' = '10 5' }
writes = { 'out.txt' = '15' }";

fn grade<T: AsRef<[u8]>>(cases: &str, supplied: &[(&str, &str)], files: &[(&str, T)]) -> Value {
    let rubric = rubric(cases);
    let assignment = folder(&[supplied, &[("assignment.toml", &rubric)]].concat());
    check(assignment.path().to_str().unwrap(), folder(files).path())
}

#[track_caller]
fn assert_outcome<T: AsRef<[u8]>>(cases: &str, files: &[(&str, T)], expected: &str) {
    let result = grade(cases, &[], files);
    assert_eq!(outcome(&result, "it"), expected, "{}\n{result:#}", files[0].0);
}

/// A Python program that adds the numbers of `in.txt` in one folder to `out.txt` in another.
fn adder(from: &str, to: &str) -> String {
    format!(
        "import os, sys\nfrom pathlib import Path\n\
         total = sum(map(int, open(Path({from}) / 'in.txt').read().split()))\n\
         with open(Path({to}) / 'out.txt', 'a') as out: print(total, file=out)\n"
    )
}

fn windows_1252(text: &str) -> Vec<u8> {
    text.chars().map(|c| if c == '€' { 0x80 } else { u8::try_from(c).unwrap() }).collect()
}

fn utf_16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_script_reads_and_writes_beside_itself() {
    if !installed("python3") {
        return;
    }
    for (name, from, to) in [
        ("a.py", "Path(__file__).resolve().parent", "'.'"),
        ("a.py", "'.'", "os.path.dirname(sys.argv[0])"),
        ("my work/a.py", "sys.path[0]", "sys.path[0]"),
        ("src/a.py", "Path(__file__).parent.parent", "Path(__file__).parent.parent"),
        ("a.py", "os.listdir('.') and sys.path[0]", "sys.path[0]"),
    ] {
        assert_outcome(SUMS, &[(name, adder(from, to))], "passed");
    }
    let module = adder("Path(__file__).parent", "Path(__file__).parent");
    assert_outcome(SUMS, &[("a.py", "import lib.add\nprint()"), ("lib/add.py", &module)], "passed");
    assert_outcome(SUMS, &[("a.py", adder("'.'", "'..'"))], "failed: wrong-file");
}

#[test]
fn programs_in_other_languages_find_their_own_folder() {
    let add = "const [a, b] = fs.readFileSync(at('in.txt'), 'utf8').split(' ');\n\
               fs.writeFileSync(at('out.txt'), `${+a + +b}`);";
    let common = format!(
        "require('prompt-sync');\nconst fs = require('fs'), at = n => `${{__dirname}}/${{n}}`;\n{add}"
    );
    let module =
        format!("import fs from 'fs';\nconst at = n => new URL(n, import.meta.url);\n{add}");
    let c = r#"#include <libgen.h>
        #include <stdio.h>
        #include <unistd.h>
        int main(int count, char **words) {
            int a, b;
            chdir(dirname(words[0]));
            fscanf(fopen("in.txt", "r"), "%d %d", &a, &b);
            fprintf(fopen("out.txt", "w"), "%d", a + b);
        }"#;
    let java = r#"package sums;
        public class A { public static void main(String[] words) throws Exception {
            var in = new java.util.Scanner(A.class.getResourceAsStream("/in.txt"));
            try (var out = new java.io.PrintWriter("out.txt")) {
                out.println(in.nextInt() + in.nextInt());
            }
        } }"#;
    for (tool, name, text) in [
        ("node", "src/a.js", &*common),
        ("node", "a.js", &module),
        ("gcc", "a.c", c),
        ("javac", "A.java", java),
    ] {
        if installed(tool) {
            assert_outcome(SUMS, &[(name, text), ("in.txt", "100 100")], "passed");
        }
    }
}

#[test]
fn a_stale_copy_neither_passes_nor_fails_a_case() {
    if !installed("python3") {
        return;
    }
    let case = "[[check.case]]\nfiles = { 'in.txt' = '3 4' }\nwrites = { 'out.txt' = '7' }";
    let idle = "print('saved to out.txt')";
    assert_outcome(case, &[("a.py", idle), ("out.txt", "7")], "failed: wrong-file");
    assert_outcome(case, &[("src/a.py", idle), ("out.txt", "7")], "failed: wrong-file");
    let copier = "import shutil\nshutil.copy('old/OUT.txt', 'out.txt')";
    assert_outcome(case, &[("a.py", copier), ("old/OUT.txt", "7")], "failed: crash");
    for folder in ["'.'", "sys.path[0]"] {
        let program = adder(folder, folder);
        assert_outcome(case, &[("a.py", &*program), ("in.txt", "1"), ("out.txt", "1")], "passed");
    }
}

#[test]
fn other_data_and_the_folder_of_a_stale_copy_are_kept() {
    if !installed("python3") {
        return;
    }
    let case = "[[check.case]]\nwrites = { 'out/sum.txt' = '7', 'log.txt' = 'old new' }";
    let program = "import sys\nopen('out/sum.txt', 'x').write(open(sys.path[0] + '/n.txt').read())\n\
                   open(sys.path[0] + '/log.txt', 'a').write(' new')";
    let files = [("a.py", program), ("n.txt", "7"), ("out/sum.txt", "1")];
    let result = grade(case, &[("supplied/log.txt", "old")], &files);
    assert_eq!(outcome(&result, "it"), "passed", "{result:#}");
}

#[test]
fn a_program_does_not_take_its_own_code_for_input() {
    if !installed("python3") {
        return;
    }
    let case = "[[check.case]]\nfiles = { 'a.py' = '41', 'b.txt' = '' }\nsteps = [{ number = 42 }]";
    assert_outcome(case, &[("a.py", "print(int(open('a.py').read()) + 1)")], "passed");
    assert_outcome(case, &[("c.py", "import os\nprint(21 * len(os.listdir()))")], "passed");
}

#[test]
fn a_crash_in_a_case_with_files_names_the_students_line() {
    for (tool, name, text) in [
        ("python3", "my work/a b.py", "import sys\nopen(sys.path[0] + '/none.txt')"),
        ("node", "src/a.js", "let a;\na.b = 1;"),
        ("addr2line", "a.c", "int main() {\n*(volatile int *)0 = 1;\n}"),
    ] {
        if installed(tool) {
            let result = grade(SUMS, &[], &[(name, text)]);
            let failed = verdict(&result, "it");
            let place = &failed["place"];
            assert_eq!((&place["file"], &place["line"]), (&name.into(), &2.into()), "{result:#}");
            assert!(!failed.to_string().contains("/viva-"), "{result:#}");
        }
    }
}

#[test]
fn letters_that_cannot_be_read_in_a_source_cost_no_points() {
    let case = "[[check.case]]\nsteps = [{ type = 'Zoë' }, { text = 'Grüße Zoë áéíóú' }]";
    let python = "print('Grüße', input(), 'áéíóú', '€')";
    let declared = format!("# coding: cp1252\n{python}");
    let c = "#include <stdio.h>\n\
             int main() { char s[9]; scanf(\"%s\", s); printf(\"Grüße %s áéíóú €\", s); }";
    let java = "class A { public static void main(String[] a) { System.out.println(\"Grüße \"\n\
                + new java.util.Scanner(System.in).next() + \" áéíóú €\"); } }";
    for (tool, name, text) in [
        ("python3", "a.py", python),
        ("python3", "b.py", &declared),
        ("gcc", "a.c", c),
        ("g++", "a.cpp", c),
        ("javac", "A.java", java),
        ("node", "a.js", "console.log('Grüße', prompt(), 'áéíóú €');"),
    ] {
        if installed(tool) {
            for bytes in [utf_16(text), format!("\u{feff}{text}").into()] {
                assert_outcome(case, &[(name, bytes)], "passed");
            }
            let expected = if text == declared { "passed" } else { "review: encoding" };
            assert_outcome(case, &[(name, windows_1252(text))], expected);
        }
    }
}

#[test]
fn python_may_name_another_encoding() {
    if installed("python3") {
        let case = "[[check.case]]\nsteps = [{ text = 'мир' }]";
        assert_outcome(case, &[("a.py", b"# coding: cp1251\r\nprint('\xec\xe8\xf0')")], "passed");
    }
}

#[test]
fn unread_letters_excuse_no_failure_that_they_cannot_have_caused() {
    if !installed("python3") {
        return;
    }
    for (step, program, expected) in [
        ("number = 4", "print('Número:', 4)", "passed"),
        ("number = 4", "print('Número:', 5)", "failed: wrong-number"),
        ("text = 'año'", "# Zoë\nprint('mes')", "failed: wrong-text"),
    ] {
        let case = format!("[[check.case]]\nsteps = [{{ {step} }}]");
        assert_outcome(&case, &[("a.py", windows_1252(program))], expected);
    }
}
