use proptest::prelude::*;

use super::*;
use crate::reply::sample;

/// The worst reading of some runs, each of which is a dialogue and its wanted text.
fn worst(rule: &str, runs: &[(String, &str)]) -> Reading {
    let replies: Vec<_> =
        runs.iter().map(|(dialogue, _)| sample(dialogue).pop().unwrap()).collect();
    let wanted: Vec<_> =
        runs.iter().map(|(_, text)| Wanted { text: (*text).into(), ..Wanted::default() }).collect();
    let questions: Vec<_> = replies
        .iter()
        .zip(&wanted)
        .map(|(reply, wanted)| Question { reply, wanted, also_right: &[] })
        .collect();
    Reading::worst(read(
        &questions,
        &Context { rule: &Rule::new(rule), related: &[], elsewhere: &[] },
    ))
}

/// `rows` are the inputs with their answers. A program is its output for each different answer,
/// with `|` between them and `@` for the input.
fn runs<'a>(prompt: &str, rows: &[(&str, &'a str)], program: &str) -> Vec<(String, &'a str)> {
    let mut answers: Vec<&str> = Vec::new();
    let run = |&(typed, answer): &(&str, &'a str)| {
        if !answers.contains(&answer) {
            answers.push(answer);
        }
        let output =
            program.split('|').nth(answers.iter().position(|it| *it == answer).unwrap()).unwrap();
        (format!("{prompt}«{typed}»{}\n{prompt}", output.replace('@', typed)), answer)
    };
    rows.iter().map(run).collect()
}

fn assert_verdicts(rule: &str, prompt: &str, rows: &[(&str, &str)], cases: &[(&str, &str)]) {
    let differs = |(program, expected): &(&str, &str)| {
        let found = match worst(rule, &runs(prompt, rows, program)) {
            Reading::Right => "right",
            Reading::Unclear(_) => "unclear",
            _ => "wrong",
        };
        (found != *expected).then(|| format!("{program:?} is {found}, and not {expected}"))
    };
    let mistakes: Vec<_> = cases.iter().filter_map(differs).collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

const PRIMES: [(&str, &str); 4] =
    [("7", "prime"), ("9", "not prime"), ("2", "prime"), ("15", "not prime")];

#[test]
fn a_not_applies_to_its_own_clause() {
    assert_verdicts(
        "Say whether it is prime.",
        "Prime tester. Number: ",
        &PRIMES,
        &[
            ("@ is a prime number|@ is not a prime number", "right"),
            ("It is prime, as I could not find a divisor|@ isn't prime", "right"),
            ("No divisors, so @ is PRIME|Non-prime", "right"),
            ("Prime: yes|Prime: no", "right"),
            ("Is @ prime? True|Is @ prime? False", "right"),
            ("Prime check\nprime|Prime check\nnot prime", "right"),
            ("@ is prime|@ is not prime. The next prime is 17", "right"),
            ("yes|no", "right"),
            ("prime|composite", "right"),
            ("not prime|not prime", "wrong"),
            ("@ is not a prime|@ is not prime", "wrong"),
            ("not prime|prime", "wrong"),
            ("no|yes", "wrong"),
            ("|not prime", "wrong"),
            ("prime|", "wrong"),
            ("prime|None", "wrong"),
            ("@ is prime|@ is not prime\n@ is prime", "wrong"),
            ("prime\nnot prime|prime\nnot prime", "wrong"),
        ],
    );
    assert_verdicts(
        "",
        "",
        &PRIMES[..1],
        &[
            ("It is prime", "right"),
            ("It is not a prime", "wrong"),
            ("It does not look prime", "unclear"),
        ],
    );
    assert_verdicts("", "", &[("-1", "negative")], &[("An age cannot be negative", "right")]);
}

#[test]
fn an_unknown_wording_is_a_question_unless_it_is_wrong_in_any_language() {
    let cases = [
        ("@ es primo|@ no es primo", "unclear"),
        ("@ es primo|@ es primo", "wrong"),
        ("@ ist prime|@ ist niemals prime", "unclear"),
    ];
    assert_verdicts("Say whether it is prime.", "", &PRIMES, &cases);
    assert_verdicts(
        "Print `prime` or `not prime`.",
        "",
        &PRIMES,
        &[("primo|no primo", "wrong"), ("yes|no", "wrong")],
    );
    let question = "`# es primo` for `prime`, `# no es primo` for `not prime`";
    assert_eq!(
        worst("", &runs("", &PRIMES, cases[0].0)),
        Reading::Unclear(Doubt::Meaning(question.into()))
    );
}

#[test]
fn yes_and_no_may_be_said_in_the_words_of_the_rule() {
    let rows = [("abba", "yes"), ("abc", "no"), ("x", "yes"), ("no", "no")];
    assert_verdicts(
        "Say whether the word is a palindrome.",
        "",
        &rows,
        &[
            ("Yes, it is|No, it is not", "right"),
            ("@: true|@: false", "right"),
            ("true|false", "right"),
            ("@ is a palindrome|@ is not a palindrome", "right"),
            ("@ is not a palindrome|@ is a palindrome", "wrong"),
        ],
    );
}

#[test]
fn an_article_is_no_grade() {
    let rows = [("95", "A"), ("85", "B"), ("75", "C")];
    assert_verdicts(
        "",
        "",
        &rows,
        &[
            ("You have an A|You have a B|You have a C", "right"),
            (
                "A score of @ is an A grade|A score of @ is a B grade|A score of @ is a C grade",
                "right",
            ),
            ("grade: a|grade: b|grade: c", "right"),
            ("You get a B|You get a B|You get a C", "wrong"),
            ("A+|B|C", "wrong"),
            ("You get a D|You get a B|You get a C", "wrong"),
        ],
    );
    let rows = [("95", "has an A grade"), ("85", "has an B grade"), ("5", "has failed")];
    assert_verdicts(
        "",
        "",
        &rows,
        &[("Grade: A|You got a B|You failed", "right"), ("B|A|failed", "wrong")],
    );
}

#[test]
fn a_prompt_that_offers_the_answers_gives_none() {
    let rows = [("4", "even"), ("3", "odd")];
    assert_verdicts(
        "",
        "Even or odd? Give a number: ",
        &rows,
        &[
            ("even|odd", "right"),
            ("Even or odd: even|Even or odd: odd", "right"),
            ("even|not even", "right"),
            ("|", "wrong"),
            ("odd|even", "wrong"),
            ("not even|not odd", "wrong"),
            ("even. No wait, it is odd|odd", "unclear"),
        ],
    );
}

#[test]
fn a_list_of_the_choices_or_a_condition_gives_no_answer() {
    let rows = [("0", "ice"), ("20", "water"), ("120", "steam")];
    assert_verdicts(
        "",
        "",
        &rows,
        &[
            ("Ice, water or steam? Ice|Ice, water or steam? Water|Steam", "right"),
            ("Ice|I checked whether it is ice: it is water|Steam", "right"),
            ("It is ice|It is water\nIt is steam|It is steam", "wrong"),
        ],
    );
}

#[test]
fn the_grammar_of_a_repeated_input_is_not_the_programs() {
    let rows = [("Never, ever!", "long"), ("Oh, hi", "not long"), ("not so", "not long")];
    assert_verdicts(
        "",
        "",
        &rows,
        &[
            ("Testing whether @ is long\nIt is long|Testing whether @ is long\nNot long", "right"),
            ("@ is long|It is not long", "right"),
            ("It is long|It is not long. Try 'elephant', which is long", "right"),
            ("@ is long|@ is long", "wrong"),
        ],
    );
}

#[test]
fn an_answer_depends_on_whom_it_is_about() {
    assert_verdicts(
        "",
        "",
        &[("6", "wins"), ("1", "loses"), ("3", "tie")],
        &[
            ("Ann wins|Ann loses|Nobody wins, it is a tie", "right"),
            ("Ann loses|Ann wins|Tie", "wrong"),
        ],
    );
    assert_verdicts(
        "",
        "",
        &[("6", "won"), ("1", "lost")],
        &[
            ("You won and the bank lost|You have lost, and the bank has won", "right"),
            ("You won|You lost. You could not have won", "right"),
            ("The bank won|You lost", "unclear"),
            ("You won|The bank won", "unclear"),
            ("You lost|You won", "wrong"),
        ],
    );
}

#[test]
fn case_plurals_and_unicode_forms_do_not_matter() {
    assert_verdicts(
        "",
        "",
        &[("4", "número par")],
        &[("Nu\u{301}mero PAR", "right"), ("número impar", "wrong")],
    );
    let rows = [("ab ba", "anagrams"), ("ab cd", "not anagrams")];
    assert_verdicts(
        "",
        "",
        &rows,
        &[("An anagram|No anagram", "right"), ("Not an anagram|An anagram", "wrong")],
    );
    assert_verdicts("", "", &[("4", "größer")], &[("GRÖSSER", "right")]);
    assert_verdicts("", "", &[("7", "质数"), ("8", "不是质数")], &[("@是质数|@不是质数", "right")]);
    assert_verdicts(
        "",
        "",
        &[("3", "Fizz"), ("15", "FizzBuzz")],
        &[("fizz|Fizz Buzz", "right"), ("FizzBuzz|FizzBuzz", "wrong")],
    );
}

#[test]
fn a_computed_answer_is_neither_an_echo_nor_part_of_a_longer_one() {
    let rows = [("a big cat", "big"), ("one small dog", "small")];
    assert_verdicts(
        "",
        "",
        &rows,
        &[
            ("big|small", "right"),
            ("The longest word of \"@\" is big|The longest word of \"@\" is small", "right"),
            ("@|@", "wrong"),
            ("You said @. Longest: cat|You said @. Longest: dog", "wrong"),
        ],
    );
    let rows = [("3", "1 2 Fizz"), ("4", "1 2 Fizz 4")];
    assert_verdicts(
        "",
        "",
        &rows,
        &[
            ("1\n2\nFizz|1\n2\nFizz\n4", "right"),
            ("Up to @:\n1, 2, Fizz|Up to @:\n1, 2, Fizz, 4", "right"),
            ("1\n2\nFizz\n4|1\n2\nFizz\n4\nBuzz", "wrong"),
            ("0 1 2 Fizz|0 1 2 Fizz 4", "wrong"),
        ],
    );
}

#[test]
fn a_word_of_the_input_is_the_answer_only_where_the_program_says_so() {
    let rows = [("a big ox", "big"), ("my small dog", "small")];
    assert_verdicts(
        "Print the longest word.",
        "",
        &rows,
        &[
            ("a 1\nbig 3\nox 2\nLongest: big|my 2\nsmall 5\ndog 3\nLongest: small", "right"),
            ("Shortest: a\nLongest: big|Shortest: my\nLongest: small", "right"),
            ("a 1\nbig 3\nox 2\nLongest: ox|my 2\nsmall 5\ndog 3\nLongest: dog", "wrong"),
            ("Longest: big\nLongest: ox|Longest: my\nLongest: small", "wrong"),
            ("Shortest: big\nLongest: a|Shortest: small\nLongest: my", "unclear"),
        ],
    );
}

#[test]
fn steps_may_lead_up_to_an_answer_but_a_number_is_none() {
    assert_verdicts(
        "",
        "",
        &[("abcd1", "valid"), ("abcde", "invalid")],
        &[
            ("Size: valid\nCode: valid|Size: valid\nCode: invalid", "right"),
            ("Size: valid\nCode: valid|Size: invalid\nCode: valid", "unclear"),
            ("Code: valid|Code: valid\nCode: invalid", "wrong"),
            ("Score 9.5|Score 2.5", "wrong"),
            ("1|0", "unclear"),
        ],
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, ..crate::seeded() })]

    #[test]
    fn a_program_that_always_says_the_same_never_passes(output in "(prime|not|no|a|@|is|yes|[ ,.:?=/\n-]|é){0,12}") {
        let program = format!("{output}|{output}");
        prop_assert_ne!(worst("", &runs("> ", &PRIMES, &program)), Reading::Right);
    }
}
