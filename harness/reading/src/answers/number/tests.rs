use proptest::prelude::*;

use super::*;
use crate::reply::{compare_numbers, sample};

/// The worst reading of some runs, as one word. Each run is a dialogue and its wanted numbers,
/// which are written as in `min=1 max=2`.
fn verdict(rule: &str, runs: &[(String, String)]) -> &'static str {
    let mut dialogues: Vec<_> = runs.iter().map(|(dialogue, _)| sample(dialogue)).collect();
    compare_numbers(dialogues.iter_mut().flatten());
    let wanted = |text: &str| {
        let (label, number) = text.rsplit_once('=').unwrap_or(("", text));
        let number = Number::parse(number).unwrap();
        Wanted { within: number.rounding(), number, label: label.into() }
    };
    let wanted: Vec<Vec<_>> =
        runs.iter().map(|(_, it)| it.split(' ').map(wanted).collect()).collect();
    let questions: Vec<_> = dialogues
        .iter()
        .zip(&wanted)
        .map(|(it, wanted)| Question {
            reply: it.last().unwrap(),
            wanted,
            also_right: &[],
            wanted_earlier: &[],
        })
        .collect();
    let context = Context {
        rule: &Rule::new(rule),
        other_labels: &[],
        is_label_demanded: false,
        is_one_table: true,
    };
    match Reading::worst(read(&questions, &context)) {
        Reading::Right => "right",
        Reading::Unclear(_) => "unclear",
        _ => "wrong",
    }
}

/// Fills `{0}`, `{1}` and so on from each row.
fn runs(dialogue: &str, wanted: &str, rows: &[&[&str]]) -> Vec<(String, String)> {
    let fill = |text: &str, row: &[&str]| {
        row.iter()
            .enumerate()
            .fold(text.to_owned(), |text, (at, it)| text.replace(&format!("{{{at}}}"), it))
    };
    rows.iter().map(|row| (fill(dialogue, row), fill(wanted, row))).collect()
}

fn assert_verdicts(
    rule: &str,
    typed: &str,
    wanted: &str,
    rows: &[&[&str]],
    cases: &[(&str, &str)],
) {
    let differs = |(output, expected): &(&str, &str)| {
        let found = verdict(rule, &runs(&format!("{typed}{output}"), wanted, rows));
        (found != *expected).then(|| format!("{output:?} is {found}, and not {expected}"))
    };
    let mistakes: Vec<_> = cases.iter().filter_map(differs).collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn one_reply_is_read_by_its_grammar() {
    assert_verdicts(
        "Print the temperature in Fahrenheit.",
        "Celsius: «100»",
        "212",
        &[&[]],
        &[
            ("212", "right"),
            ("212.0°F is what 100.0°C comes to\n", "right"),
            ("Try 1 of 3: 100 C = 212 F\n", "right"),
            ("100 * 9/5 + 32 = 212\n", "right"),
            ("Fahrenheit......212\nKelvin....373.15\n", "right"),
            ("It is212\nPress 1 to continue\n", "right"),
            ("２１２\n", "right"),
            ("2120\n", "wrong"),
            ("-212\n", "wrong"),
            ("It is 212 F\nIt is 213 F\n", "wrong"),
            ("It is 213 F\nIt is 212 F\n", "wrong"),
            ("212 or 213\n", "wrong"),
            ("Ergebnis: 17,212\n", "wrong"),
            ("Kelvin: 212\nFahrenheit: 373\n", "wrong"),
            ("Result: 212\nResult: None\n", "wrong"),
            ("212 F\nNo, 213\n", "unclear"),
        ],
    );
}

#[test]
fn a_menu_or_a_prompt_is_no_answer() {
    const MENU: &str = "1) Deposit\n3) Balance\n0) Quit\nChoose (0-3): ";
    let silent =
        [MENU, "Number (0 to quit): ", "Enter a number, or 0 to quit\n> ", "Side up to 0: "];
    for prompt in silent {
        let cases = [
            (prompt, "wrong"),
            (&*format!("Left: 0\n{prompt}"), "right"),
            (&*format!("Left: 4\n{prompt}"), "wrong"),
        ];
        assert_verdicts("", &format!("{prompt}«3»"), "0", &[&[]], &cases);
    }
    assert_verdicts("", "Balance: 0\n> «3»", "0", &[&[]], &[("Balance: 0\n> ", "right")]);
    assert_verdicts("", "«50»", "150", &[&[]], &[("Balance: 100\nBalance: 150\n", "right")]);
    assert_verdicts(
        "",
        "«-40»",
        "-40",
        &[&[]],
        &[("You entered -40\n", "wrong"), ("-40.0 C is -40.0 F\n", "right")],
    );
}

#[test]
fn further_numbers_cost_nothing_if_they_are_something_else() {
    let rows: &[&[&str]] =
        &[&["1 2 6", "3.0", "9"], &["4 4 7", "5.0", "15"], &["0 9 3", "4.0", "12"]];
    assert_verdicts(
        "Print the mean of the numbers.",
        "«{0}»",
        "{1}",
        rows,
        &[
            ("The mean of 3 numbers is {1}\n", "right"),
            ("You typed {0}\nSum: {2}\nMean: {1}\n", "right"),
            ("Average: {1}, sum: {2}\n", "right"),
            ("Media: {1}\nSuma: {2}\n", "right"),
            ("{2} / 3 = {1}\n", "right"),
            ("Score: {1}/100 (CS101)\n", "right"),
            ("Mean: {2} (raw value {1})\n", "wrong"),
            ("Sum: {1}\nMean: {2}\n", "wrong"),
            ("Mean: {2}\nMean: {1}\n", "wrong"),
            ("{1}\nNo wait, it is 0 degrees\n", "right"),
            ("{1}\nNo wait, it is 0\n", "unclear"),
            ("Preis: {2} (netto {1})\n", "unclear"),
        ],
    );
}

#[test]
fn an_answer_that_equals_an_input_is_no_echo() {
    let rows: &[&[&str]] =
        &[&["6 2 1", "6", "6", "2"], &["1 9 4", "9", "1", "4"], &["3 5 8", "8", "3", "5"]];
    assert_verdicts(
        "Print the largest.",
        "«{0}»",
        "{1}",
        rows,
        &[
            ("{1}\n", "right"),
            ("The largest of {0} is {1}\n", "right"),
            ("{0}\n{1}\n", "right"),
            ("{0}\n", "wrong"),
            ("The largest of {0} is {2}\n", "wrong"),
            ("{1}\n{3}\n", "wrong"),
        ],
    );
}

#[test]
fn labels_say_which_number_is_which() {
    let rows: &[&[&str]] = &[&["7", "49", "28"], &["3", "9", "12"], &["4", "16", "16"]];
    let cases = [
        ("{1} {2}\n", "right"),
        ("The area is {1} cm2 and the perimeter is {2} cm\n", "right"),
        ("Perimeter: {2}\nArea: {1}\n", "right"),
        ("Fläche: {1}\nUmfang: {2}\n", "right"),
        ("Umfang: {2}\nFläche: {1}\n", "unclear"),
        ("{2} {1}\n", "wrong"),
        ("Area: {2}, perimeter: {1}\n", "wrong"),
    ];
    for wanted in ["area={1} perimeter={2}", "{1} {2}"] {
        assert_verdicts("Print the area and the perimeter.", "«{0}»", wanted, rows, &cases);
    }
    assert_verdicts(
        "",
        "«{0}»",
        "area={1} perimeter={2}",
        rows,
        &[("Perimeter: {1}\nArea: {2}\n", "wrong")],
    );
}

#[test]
fn a_list_has_no_further_member_and_no_rival() {
    let rows: &[&[&str]] = &[
        &["10 6 2", "2 6 10", "2 10 6"],
        &["1 3 2", "1 2 3", "1 3 3"],
        &["4 5 6", "4 5 6", "4 6 5"],
    ];
    assert_verdicts(
        "Sort the numbers.",
        "«{0}»",
        "{1}",
        rows,
        &[
            ("Sorted: [{1}]\n", "right"),
            ("You gave {0}\nIn order: {1}\n3 numbers\n", "right"),
            ("{0}\n{1}\n", "right"),
            ("{0}\n", "wrong"),
            ("0 {1}\n", "wrong"),
            ("{2}\n{1}\n", "wrong"),
            ("{1}\n{2}\n", "wrong"),
        ],
    );
    assert_verdicts(
        "",
        "«7»",
        "7 14 21",
        &[&[]],
        &[
            ("7 x 1 = 7\n7 x 2 = 14\n7 x 3 = 21\n", "right"),
            ("7,14 and 21\n", "right"),
            ("7 x 1 = 7\n7 x 2 = 14\n7 x 3 = 21\n7 x 4 = 28\n", "wrong"),
        ],
    );
}

#[test]
fn numbers_may_be_written_as_in_any_country() {
    assert_verdicts(
        "",
        "«7»",
        "1234.5",
        &[&[]],
        &[
            ("1.234,50 €\n", "right"),
            ("1 234,5\n", "right"),
            ("CHF 1'234.50\n", "right"),
            ("1234,5\n", "right"),
            ("1.2345\n", "wrong"),
        ],
    );
    assert_verdicts("", "«7»", "1234", &[&[]], &[("1.234\n", "unclear")]);
    assert_verdicts("", "«7»", "5", &[&[]], &[("17,5\n", "wrong")]);
}

#[test]
fn a_half_may_be_rounded_either_way_but_digits_may_not_be_cut_off() {
    assert_verdicts(
        "",
        "«1»",
        "0.12",
        &[&[]],
        &[("0.13\n", "right"), ("0.11\n", "unclear"), ("0.14\n", "wrong")],
    );
    let rows: &[&[&str]] = &[&["0.67", "0.66"], &["1.67", "1.66"], &["0.33", "0.33"]];
    assert_verdicts("", "«x»", "{0}", rows, &[("{1}\n", "wrong")]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, ..crate::seeded() })]

    #[test]
    fn a_program_with_a_wrong_answer_never_passes_and_a_right_one_always_does(
        sides in proptest::collection::hash_set(5..500i32, 3..6),
        before in "(|Welcome to CS101!\n|Side: @\n|Step 1 of 2\n)",
        answer in "(#|Area: #|The area is # cm2|@ x @ = #|Área = #|# square metres)",
        after in "(\n|\nBye!\n|\nSide \\(0 to quit\\): |\n\\(side @\\)\n)",
    ) {
        for (mistake, expected) in [(0, "right"), (1, "wrong")] {
            let run = |side: &i32| {
                let output = format!("{before}{answer}{after}").replace('@', &side.to_string());
                let output = output.replace('#', &(side * side + mistake).to_string());
                (format!("Side (0 to quit): «{side}»{output}"), (side * side).to_string())
            };
            prop_assert_eq!(verdict("Print the area.", &sides.iter().map(run).collect::<Vec<_>>()), expected);
        }
    }

    #[test]
    fn any_output_can_be_read(output in "(1|2|0|\\.|,|-|:|=|/|\\(|\\)| |\n|é|is |x|and |a ){0,24}") {
        for wanted in ["1", "1 2", "a=1 b=2"] {
            let found = verdict("", &runs(&format!("«{{0}}»{output}"), wanted, &[&["1"], &["3"]]));
            prop_assert!(found == "wrong" || output.contains(['1', '2']));
        }
    }
}

#[test]
fn zero_may_be_said_in_words_but_a_farewell_does_not_say_it() {
    let rows: &[&[&str]] =
        &[&["abe", "2", "2 vowels\n"], &["xyz", "0", ""], &["a", "1", "1 vowel\n"]];
    assert_verdicts("", "«{0}»", "{1}", rows, &[("{2}That is all.\n", "wrong")]);
    assert_verdicts("", "«{0}»", "{1}", rows, &[("Counted: {2}That is all.\n", "wrong")]);
    let rows: &[&[&str]] = &[rows[0], &["xyz", "0", "No vowels\n"], rows[2]];
    assert_verdicts("", "«{0}»", "{1}", rows, &[("{2}That is all.\n", "right")]);
}

#[test]
fn a_formula_and_a_table_show_which_number_is_the_result() {
    let rows: &[&[&str]] =
        &[&["40", "400", "80", "320"], &["10", "100", "20", "80"], &["25", "250", "50", "200"]];
    let table = "Gross   Tax   Net\n{1}   {2}   {3}\n";
    let crossed = "Gross   Tax   Net\n{3}   {2}   {1}\n";
    assert_verdicts(
        "Print the net pay.",
        "«{0}»",
        "net={3}",
        rows,
        &[
            ("Net pay: {1} - {2} = {3}\n", "right"),
            ("Net pay: ${1} gross - ${2} tax = ${3}\n", "right"),
            ("Net pay: {3} + {2} = {1}\n", "wrong"),
            (table, "right"),
            (crossed, "wrong"),
        ],
    );
}

#[test]
fn a_unit_after_a_number_names_it() {
    let rows: &[&[&str]] = &[&["6", "8", "16"], &["7", "16", "52"], &["3", "7", "16"]];
    assert_verdicts(
        "Print the number of steps.",
        "«{0}»",
        "{1}",
        rows,
        &[
            ("It took {1} steps to reach 1\n", "right"),
            ("From {0}: {1} steps, with a peak of {2}\n", "right"),
            ("From {0}: {2} steps, with a peak of {1}\n", "unclear"),
        ],
    );
}

#[test]
fn a_price_or_a_range_beside_the_answer_is_another_quantity() {
    let rows: &[&[&str]] = &[&["30", "3", "0.30"], &["50", "5", "0.50"], &["20", "2", "0.20"]];
    assert_verdicts(
        "Pay with as few coins as possible.",
        "«{0}»",
        "dimes={1}",
        rows,
        &[
            ("{1} x dime = ${2}\n", "right"),
            ("{1} dimes = ${2}\n", "right"),
            ("Dimes: {1}\nWeight (in grams): 1{1} to 2{1} g\n", "right"),
            ("1{1} x dime = ${2}\n", "wrong"),
        ],
    );
    // This rule does not say what to print, so "coin" is not the name of the answer.
    let cases = [("Total: ${2} for {1} coins\n", "right")];
    assert_verdicts("The last coin is taken back.", "«{0}»", "{2}", rows, &cases);
}

#[test]
fn a_list_takes_no_member_from_the_sentence_around_it() {
    let rows: &[&[&str]] = &[&["12", "2 3 4 6"], &["20", "2 4 5 10"], &["16", "2 4 8"]];
    assert_verdicts(
        "Print the divisors.",
        "«{0}»",
        "1 {1} {0}",
        rows,
        &[
            ("1 {1} {0} are the divisors of {0}\n", "right"),
            ("Divisors from 1 up: 1 {1} {0}\n", "right"),
            ("1 {1} are the divisors of {0}\n", "unclear"),
            ("1 {1}\nDone with {0}\n", "unclear"),
            ("Divisors from 1 up: {1} {0}\n", "unclear"),
        ],
    );
}

#[test]
fn a_table_may_name_its_rows_but_its_sums_must_be_true() {
    let rows: &[&[&str]] = &[&["5", "10", "15"], &["7", "14", "21"]];
    assert_verdicts(
        "",
        "«{0}»",
        "{0} {1} {2}",
        rows,
        &[
            ("x 1 2 3\n{0} {0} {1} {2}\n", "right"),
            ("{0} {0} {1} {2}\n", "wrong"),
            ("{0} x 0 = {0}\n{0} x 1 = {1}\n{0} x 2 = {2}\n", "wrong"),
        ],
    );
}

#[test]
fn a_label_may_follow_its_number_or_be_a_foreign_form_of_the_name() {
    let rows: &[&[&str]] =
        &[&["4 1 9", "1", "9", "4"], &["8 5 2", "2", "8", "5"], &["3 7 6", "3", "7", "6"]];
    assert_verdicts(
        "",
        "«{0}»",
        "smallest={1} largest={2}",
        rows,
        &[
            ("{2} is the biggest\n{1} is the lowest\n", "right"),
            ("{1} is the biggest\n{2} is the lowest\n", "wrong"),
            ("Máximo: {2}\nMínimo: {1}\n", "right"),
            ("Máximo: {1}\nMínimo: {2}\n", "wrong"),
            ("Sorted: {1} {3} {2}\nLow: {1}\nHigh: {2}\n", "right"),
            ("Smallest: number 1{3} ({1})\nLargest: number 2{3} ({2})\n", "unclear"),
        ],
    );
}

#[test]
fn the_right_number_may_not_lead_up_to_the_input() {
    let rows: &[&[&str]] = &[&["7", "84"], &["2", "24"], &["10", "120"]];
    assert_verdicts(
        "Print the age in months.",
        "«{0}»",
        "{1}",
        rows,
        &[
            ("{0} years is {1} months\n", "right"),
            ("{1} months is {0} years\n", "right"),
            ("{1} years is {0} months\n", "unclear"),
            ("{0} * 12 = {1}\nYou owe: {0}\n", "unclear"),
        ],
    );
    let status = [("Stock: 9\n[stock 9] 1 add, 2 sell, 3 show\n> ", "right")];
    assert_verdicts("", "[stock 5] 1 add, 2 sell, 3 show\n> «3»", "9", &[&[]], &status);
}

#[test]
fn the_items_of_a_list_may_be_numbered() {
    for (item, expected) in
        [("@. $", "right"), ("#@ $", "right"), ("@\t$", "right"), ("9 $", "wrong")]
    {
        let run = |list: &str| {
            let line = |(at, it): (usize, &str)| {
                item.replace('@', &(at + 1).to_string()).replace('$', it) + "\n"
            };
            let lines: String = list.split(' ').enumerate().map(line).collect();
            (format!("«x»{lines}"), list.to_owned())
        };
        assert_eq!(verdict("", &["0", "0 1", "0 1 1 2 3"].map(run)), expected, "{item}");
    }
}

#[test]
fn one_of_several_numbers_may_be_a_zero_in_words() {
    for (zero, expected) in [("no cats, ", "right"), ("", "unclear"), ("4 cats, ", "wrong")] {
        let rows: &[&[&str]] = &[&["2", "2 cats, ", "5"], &["0", zero, "6"]];
        assert_verdicts("", "«x»", "cats={0} dogs={2}", rows, &[("{1}{2} dogs\n", expected)]);
    }
}

#[test]
fn an_input_may_not_have_the_label_of_the_answer() {
    let rows: &[&[&str]] = &[&["7", "49"], &["3", "9"]];
    let cases = [("Side: {0}\nSurface: {1}\n", "right"), ("Area: {0}\nSide: {1}\n", "unclear")];
    assert_verdicts("", "«{0}»", "area={1}", rows, &cases);
}
