//! Cases whose inputs and answers are files in the assignment's folder.

use predicates::str::contains;

use super::{assert_outcomes, rubric, with_case};
use crate::support::{check, folder, installed, viva};

const COPIES: &str = "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())";

#[test]
fn data_goes_through_plain_pipes_and_may_be_large_or_binary() {
    let large: String = (0..400_000).map(|number| format!("{number}\n")).collect();
    let binary = Vec::from_iter(0..=255);
    let rubric = rubric("[[check.case]]\ndata = 'cases/*.in'");
    let files: [(&str, &[u8]); 7] = [
        ("assignment.toml", rubric.as_bytes()),
        ("cases/1.in", b"\xef\xbb\xbfa 1\r\n"),
        ("cases/1.ans", b"A\r\n1"),
        ("cases/2.in", &binary),
        ("cases/2.out", &binary),
        ("cases/10.in", large.as_bytes()),
        ("cases/10.ans", large.as_bytes()),
    ];
    let programs = [
        (
            &*format!(
                "{COPIES}\nassert not sys.stdout.isatty()\nprint('debug 7', file=sys.stderr)"
            ),
            "passed",
        ),
        (&format!("{COPIES}\nprint(0)"), "failed: wrong-output"),
        (&COPIES.replace("read()", "read()[:2_000_000]"), "failed: wrong-output"),
        ("pass", "failed: no-answer"),
        ("1 / 0", "failed: crash"),
        ("while True: print('a' * 999)", "failed: output-limit"),
    ];
    if installed("python3") {
        assert_outcomes(&folder(&files), &programs);
    }
}

#[test]
fn a_check_shares_its_files_and_a_kit_gets_only_those_of_shown_cases() {
    let rubric = rubric(
        "files_from = { key = 'data/key' }\n\
         [[check.case]]\nfiles_from = { in = 'data/a' }\nwrites_from = { out = 'data/a.out' }\n\
         [[check.case]]\nhidden = true\nfiles_from = { in = 'data/b' }\nwrites_from = { out = 'data/b.out' }",
    );
    let files: [(&str, &[u8]); 6] = [
        ("assignment.toml", rubric.as_bytes()),
        ("data/key", b"\0\xff"),
        ("data/a", b"\r\n"),
        ("data/a.out", b"\0\xff\r\n"),
        ("data/b", b"\x80"),
        ("data/b.out", b"\0\xff\x80"),
    ];
    let assignment = folder(&files);
    let right = "open('out', 'wb').write(open('key', 'rb').read() + open('in', 'rb').read())";
    if installed("python3") {
        let wrong = right.replace("read())", "read().replace(b'\\r', b''))");
        assert_outcomes(&assignment, &[(right, "passed"), (&wrong, "failed: wrong-file")]);
        let work = folder(&[("work/a.py", right)]);
        let kit = work.path().join("kit.zip");
        viva().arg("kit").arg(assignment.path()).arg("--out").arg(&kit).assert().success();
        assert_eq!(
            super::outcome(&check(kit.to_str().unwrap(), work.path().join("work")), "it"),
            "review: withheld"
        );
        let names = String::from_utf8_lossy(&std::fs::read(kit).unwrap()).into_owned();
        assert!(names.contains("data/a.out") && !names.contains("data/b"));
    }
}

#[test]
fn a_missing_file_is_a_mistake_in_the_assignment() {
    let mistakes = [
        ("data = 'cases/*.in'", "no file matches `cases/*.in`"),
        ("data = '*.toml'", "`assignment.toml` has no answer beside it"),
        ("ends = true\nfiles_from = { a = 'data/a' }", "has no file `data/a`"),
    ];
    for (case, message) in mistakes {
        viva()
            .arg("check")
            .arg(with_case(case).path())
            .arg("README.md")
            .assert()
            .code(2)
            .stderr(contains(message));
    }
}

#[test]
fn readline_does_not_echo_piped_input() {
    let program = "require('readline').createInterface({ input: process.stdin, output: process.stdout })\n\
        .on('line', (line) => console.log(line.length));";
    if installed("node") {
        let assignment = with_case(
            "stdin = \"abc\\nde\\n\"\nsteps = [{ pattern = '\\A3\\n2', description = '3, 2' }]",
        );
        assert_eq!(
            check(assignment.path().to_str().unwrap(), folder(&[("a.js", program)]).path())["score"],
            4
        );
    }
}
