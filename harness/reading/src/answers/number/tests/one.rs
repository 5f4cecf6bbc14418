//! Replies in which one number is wanted.

use super::assert_verdicts;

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
fn an_input_may_not_have_the_label_of_the_answer() {
    let rows: &[&[&str]] = &[&["7", "49"], &["3", "9"]];
    let cases = [("Side: {0}\nSurface: {1}\n", "right"), ("Area: {0}\nSide: {1}\n", "unclear")];
    assert_verdicts("", "«{0}»", "area={1}", rows, &cases);
}

#[test]
fn a_complaint_about_the_input_is_no_answer_and_a_fixed_number_is_no_rival() {
    let cases = [
        ("{0} (base 2) = {1} (base 10)\n", "right"),
        ("Take {1} x 8-bit box\n", "right"),
        ("{2}\n", "unclear"),
    ];
    let rows: &[&[&str]] =
        &[&["11", "3", "It is 3"], &["101", "5", "It is 5"], &["0", "0", "0 is not allowed"]];
    assert_verdicts("", "«{0}»", "{1}", rows, &cases);
}
