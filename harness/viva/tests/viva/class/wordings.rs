//! A class whose answers are in words that viva does not know.

use super::{TeacherFolder, assert_contains};
use crate::support::installed;

const RUBRIC: &str = "format = 1
[[check]]
id = 'parity'
points = 2
rule = 'Say whether the number is even or odd.'
[[check.case]]
table = [{ n = 4, is = 'even' }, { n = 7, is = 'odd' }, { n = 10, is = 'even' }]
steps = [{ type = '{n}', text = '{is}' }]
";
const GRADE: &str = "grade lab class --out out";

fn graded_class() -> TeacherFolder {
    let teacher = TeacherFolder::with(&[
        ("ann.py", "print('impar' if int(input('Numero: ')) % 2 else 'par')"),
        ("bo.py", "print('Hola!')\nprint(['Par', 'Impar'][int(input('> ')) % 2])"),
        ("cy.py", "print(['impar', 'par'][int(input('Numero: ')) % 2])"),
    ]);
    teacher.write("lab/assignment.toml", RUBRIC);
    teacher.run(GRADE);
    teacher
}

#[test]
fn one_answer_settles_everyone_with_the_same_wording_and_nobody_who_swapped_it() {
    if !installed("python3") {
        return;
    }
    let teacher = graded_class();
    let asked = teacher.viva("review out").write_stdin("2\n0\n").assert().success();
    let asked = String::from_utf8_lossy(&asked.get_output().stdout);
    for text in ["1 of 2", "2 with the same wording", "`par` for `even`, `impar` for `odd`"] {
        assert_contains(&asked, text);
    }
    assert_eq!(teacher.scores("out"), ["ann=2", "bo=2", "cy=0"]);
}

#[test]
fn a_rule_that_now_fixes_the_words_needs_a_new_run() {
    if !installed("python3") {
        return;
    }
    let teacher = graded_class();
    let rescore = "rescore out";
    teacher.edit("lab/assignment.toml", "Say whether the number is", "Say whether it is");
    teacher.run(rescore);
    teacher.edit("lab/assignment.toml", "Say whether it is even or odd", "Print `even` or `odd`");
    assert_contains(&teacher.refused(rescore), "the new rule of `parity`");
    teacher.run(GRADE);
    assert_eq!(teacher.scores("out"), ["ann=0", "bo=0", "cy=0"]);
}
