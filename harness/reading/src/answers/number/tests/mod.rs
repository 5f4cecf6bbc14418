mod one;
mod several;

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
