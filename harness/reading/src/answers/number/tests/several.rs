//! Replies in which a list, or several named numbers, are wanted.

use super::{assert_verdicts, verdict};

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
fn the_columns_of_a_list_may_not_be_crossed() {
    let rows: &[&[&str]] = &[&["3", "4", "7"], &["5", "1", "6"]];
    let cases = [
        ("item {0}, total {0}\nitem {1}, total {2}\n", "right"),
        ("item {0}, total {0}\nitem {2}, total {1}\n", "unclear"),
    ];
    assert_verdicts("", "«{0} {1}»", "total={0} total={2}", rows, &cases);
}
