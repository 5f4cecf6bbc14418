//! Answers in words and drawings, refused input, and what a student is told about each.

use super::{assert_outcomes, from_the_manual, grade, outcome, rubric, with_case};
use crate::support::{check, folder, installed, verdict, viva};

const STAIRS: &str = "height = 0
while height < 1:
    height = int(input('Height: '))
for row in range(1, height + 1):
    print(' ' * (height - row) + '#' * row)
";

#[test]
fn the_manuals_primes_accept_any_wording_that_tells_the_rows_apart() {
    if !installed("python3") {
        return;
    }
    let primes = folder(&[("assignment.toml", from_the_manual("authors.md", "Primes"))]);
    for (yes, no, expected) in [
        ("{n} is a prime number", "{n} isn`t prime", "passed"),
        ("Prime: yes", "Prime: no", "passed"),
        ("prime", "composite", "passed"),
        ("not prime", "not prime", "failed: wrong-text"),
        ("composite", "prime", "failed: wrong-text"),
        ("es primo", "no es primo", "review: unclear-answer"),
        ("es primo", "es primo", "failed: wrong-text"),
    ] {
        let program = format!(
            "print('Prime tester')\nn = int(input())\nprint(f\"{yes}\" if n in (2, 7) else f\"{no}\")"
        );
        let result = grade(&primes, &program.replace('`', "'"));
        assert_eq!(outcome(&result, "decides"), expected, "{yes}, {no}\n{result:#}");
    }
}

#[test]
fn the_manuals_staircase_is_exact_with_the_folder_and_with_its_kit() {
    if !installed("python3") {
        return;
    }
    let rubric = from_the_manual("authors.md", "Staircase");
    let place = folder(&[
        ("hw/assignment.toml", rubric.as_str()),
        ("hw/handout.md", &rubric),
        ("hw/reference/stairs.py", STAIRS),
    ]);
    viva().current_dir(place.path()).args(["kit", "hw", "--out", "kit.zip"]).assert().success();
    for (right, wrong, expected) in [
        ("'Height: '", "'How tall shall it be? '", "passed"),
        ("' ' * (height - row) + ", "", "failed: wrong-text"),
        ("'#'", "'*'", "failed: wrong-text"),
        ("range(1,", "range(2,", "failed: wrong-text"),
        ("while height < 1", "if True", "failed: not-refused"),
    ] {
        let work = folder(&[("work.py", STAIRS.replace(right, wrong))]);
        for assignment in ["hw", "kit.zip"] {
            let result = check(place.path().join(assignment).to_str().unwrap(), work.path());
            assert_eq!(outcome(&result, "draws"), expected, "{wrong}\n{result:#}");
        }
    }
}

#[test]
fn the_references_prompts_are_free_when_the_input_is_piped() {
    if !installed("python3") {
        return;
    }
    let case = "[[check.case]]\neach = { word = ['Ab, c', 'xY!'] }\nstdin = \"{word}\\n\"\n\
                steps = [{ reference = 'exact' }]";
    assert_outcomes(
        &folder(&[
            ("assignment.toml", rubric(case).as_str()),
            ("reference/swap.py", "print(input('Your text: ').swapcase())"),
        ]),
        &[
            ("print(input().swapcase())", "passed"),
            ("print(input('Type something > ').swapcase())", "passed"),
            ("print(input('Your text: ').upper())", "failed: wrong-text"),
        ],
    );
}

#[test]
fn a_text_of_signs_is_compared_exactly() {
    if !installed("python3") {
        return;
    }
    assert_outcomes(
        &with_case("steps = [{ type = 3 }, { text = '***' }]"),
        &[
            ("print('*' * int(input('Width: ')))", "passed"),
            ("input(); print('****')", "failed: wrong-text"),
            ("input(); print('* * *')", "failed: wrong-text"),
        ],
    );
}

#[test]
fn texts_must_be_in_order_only_if_the_case_says_so() {
    if !installed("python3") {
        return;
    }
    let steps = "steps = [{ text = 'ready' }, { text = 'steady' }, { text = 'go' }]";
    let (sorted, mixed) = ("print('Ready, steady, go!')", "print('Steady, ready, go!')");
    assert_outcomes(&with_case(steps), &[(sorted, "passed"), (mixed, "passed")]);
    assert_outcomes(
        &with_case(&format!("ordered = true\n{steps}")),
        &[(sorted, "passed"), (mixed, "failed: wrong-text")],
    );
}

#[test]
fn a_student_sees_the_description_of_a_pattern_and_never_the_pattern() {
    if !installed("python3") {
        return;
    }
    for (description, expected) in [
        ("", "output in the form that the rule describes"),
        (", description = 'a time such as 09:05'", "a time such as 09:05"),
    ] {
        let case = with_case(&format!(r"steps = [{{ pattern = '\d\d:\d\d'{description} }}]"));
        let result = grade(&case, "print('9:5')");
        assert_eq!(verdict(&result, "it")["expected"], expected);
        assert!(!result.to_string().contains(r"\d"), "{result:#}");
    }
}

#[test]
fn a_message_quotes_the_whole_reply_and_says_how_the_program_ended() {
    if !installed("python3") {
        return;
    }
    let case = "[[check.case]]\nsteps = [{ type = 8 }, { number = 64 }]\n[limits]\ncpu_seconds = 1";
    let assignment = folder(&[("assignment.toml", rubric(case))]);
    for (program, cause, words) in [
        ("input(); print('It is 1,63 m2')", "wrong-number", "said `It is 1,63 m2`."),
        ("input(); input()", "no-answer", "still waiting for more input"),
        ("input()\nwhile True: pass", "timeout", "time"),
    ] {
        let result = grade(&assignment, program);
        let verdict = verdict(&result, "it");
        assert_eq!(verdict["cause"], cause, "{result:#}");
        assert!(verdict["message"].as_str().unwrap().contains(words), "{result:#}");
    }
}

#[test]
fn names_from_a_file_have_no_synonyms() {
    if !installed("python3") {
        return;
    }
    assert_outcomes(
        &with_case(
            "files = { 'stock.txt' = 'tea 1, rice 9, salt 0' }
             steps = [{ text = 'tea' }, { text = 'salt' }, { absent = 'rice' }]",
        ),
        &[
            ("print('Not enough tea\\nNot enough salt')", "passed"),
            ("print('Buy: tea, salt')", "passed"),
            ("print('1. tea  1\\n2. salt  0')", "passed"),
            ("print('Buy: salt')", "failed: wrong-text"),
            (
                "print('Not enough tea\\nNot enough rice\\nNot enough salt')",
                "failed: unwanted-text",
            ),
        ],
    );
}

#[test]
fn a_word_in_a_menu_is_no_message() {
    if !installed("python3") {
        return;
    }
    let case = "[[check.case]]
        steps = [{ type = 1 }, { text = 'empty' }, { type = 2 }, { number = 0 }]";
    let rubric = rubric(case).replace("Do it.", "Refuse to pop with the word empty.");
    let stack = "while True:
        print('1 Pop, unless the stack is empty\\n2 Size')
        print('Popped' if input('> ') == '1' else 0)";
    assert_outcomes(
        &folder(&[("assignment.toml", rubric)]),
        &[(stack, "failed: wrong-text"), (&stack.replace("Popped", "It is empty"), "passed")],
    );
}

#[test]
fn checks_with_the_same_input_know_each_others_numbers() {
    if !installed("python3") {
        return;
    }
    let check = |name: &str, [first, second]: [u32; 2]| {
        format!(
            "[[check]]\nid = '{name}'\npoints = 1\nrule = 'Print the {name}.'\n[[check.case]]
             table = [{{ bill = 50, n = {first} }}, {{ bill = 80, n = {second} }}]
             steps = [{{ type = '{{bill}}', number = '{{n}}' }}]\n"
        )
    };
    let rubric = format!("format = 1\n{}{}", check("tip", [10, 16]), check("total", [60, 96]));
    let assignment = folder(&[("assignment.toml", rubric)]);
    for (output, expected) in [
        ("{tip}\\n{total}", ["passed", "passed"]),
        ("Gratuity: {tip}\\nTotal with tip: {total}", ["passed", "passed"]),
        ("{total}\\n{tip}", ["passed", "review: unclear-answer"]),
        ("Tip: {total}\\nTotal: {tip}", ["failed: wrong-number", "failed: wrong-number"]),
    ] {
        let program = format!("tip = int(input()) // 5\ntotal = tip * 6\nprint(f'{output}')");
        let result = grade(&assignment, &program);
        assert_eq!(["tip", "total"].map(|id| outcome(&result, id)), expected, "{result:#}");
    }
}

#[test]
fn refusing_a_good_input_does_not_fail_the_check_of_bad_ones() {
    if !installed("python3") {
        return;
    }
    let cases = "[[check.case]]\nsteps = [{ type = -1, refused = true }, { type = 2, number = 24 }]
        [[check]]\nid = 'zero'\npoints = 1\nrule = 'Allow 0.'
        [[check.case]]\nsteps = [{ type = 0, number = 0 }]";
    let program = "while (age := int(input('Age: '))) <= 0: print('Invalid')\nprint(age * 12)";
    let result = grade(&folder(&[("assignment.toml", rubric(cases))]), program);
    assert_eq!(["it", "zero"].map(|id| outcome(&result, id)), ["passed", "failed: no-answer"]);
}
