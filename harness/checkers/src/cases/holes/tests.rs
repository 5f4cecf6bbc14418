//! Tests of how inputs are varied, and of how cases are written.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::pieces::{Field, FieldKind, Pieces};
use super::pool::{Constants, Distance};
use super::variation::variations;
use super::writing;
use crate::cases::Case;
use crate::cases::case::{Scalar, Step};

/// The variations of inputs that have one field each.
fn varied(kind: FieldKind, inputs: &[&str], numbers: &[f64]) -> Vec<(String, Distance)> {
    let rows: Vec<_> =
        inputs.iter().map(|it| vec![Field { text: (*it).to_owned(), kind }]).collect();
    let constants = Constants { numbers: numbers.to_vec(), ..Constants::default() };
    variations(&rows, &constants, 150)
        .into_iter()
        .map(|it| (it.texts.concat(), it.distance))
        .collect()
}

fn assert_has(all: &[(String, Distance)], wanted: &[(&str, Distance)]) {
    for (text, distance) in wanted {
        assert!(all.contains(&((*text).to_owned(), *distance)), "{text} {distance:?} in {all:?}");
    }
}

#[test]
fn ties_constants_and_their_multiples_are_tried() {
    use Distance::*;
    let three = varied(FieldKind::Text, &["2 6 8", "9 1 4"], &[]);
    assert_has(&three, &[("2 2 8", Usual), ("2 2 2", Usual), ("4 3 2", Usual), ("2 6 0", Near)]);
    let years = varied(FieldKind::Text, &["1999", "2024"], &[100.0]);
    assert_has(&years, &[("2000", Usual), ("1900", Near), ("99", Far), ("101", Far)]);
    let words = varied(FieldKind::Text, &["red fox"], &[]);
    assert_has(&words, &[("fox fox", Usual), ("Red fox", Near), ("red FOX", Near)]);
}

#[test]
fn a_call_keeps_its_names_and_a_grid_its_shape() {
    let calls = varied(FieldKind::Call, &[r#"top2([4, 9, 7], "ab\n", true)"#], &[]);
    assert_has(
        &calls,
        &[
            (r#"top2([4], "ab\n", true)"#, Distance::Usual),
            (r#"top2([], "ab\n", true)"#, Distance::Near),
            (r#"top2([4, 9, 7], "AB\n", true)"#, Distance::Near),
        ],
    );
    assert!(calls.iter().all(|(it, _)| it.starts_with("top2([") && it.ends_with(r#"\n", true)"#)));
    let grids = varied(FieldKind::Call, &["f([[1, 2], [3, 4], [5, 6]])"], &[]);
    assert!(grids.len() > 20 && grids.iter().all(|(it, _)| it.matches(',').count() == 5));
}

#[test]
fn an_unsorted_list_is_unusual_if_all_lists_are_sorted() {
    let all = varied(FieldKind::Call, &["f([1, 4, 9])", "f([2, 3, 5, 8])"], &[]);
    assert_has(&all, &[("f([9, 4, 9])", Distance::Far), ("f([1, 1, 9])", Distance::Usual)]);
}

#[test]
fn counted_lists_of_whole_numbers_stay_so() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let mut below = |end: u32| random.next_u32() % end;
    for _ in 0..40 {
        let mut input = || {
            let items: Vec<_> = (0..3 + below(5)).map(|_| below(50).to_string()).collect();
            format!("{}\n{}\n", items.len(), items.join(" "))
        };
        let inputs = [input(), input()];
        let inputs = inputs.each_ref().map(String::as_str);
        let all = varied(FieldKind::Text, &inputs, &[0.5, 7.0, 1e9]);
        assert!(all.len() > 50 && all == varied(FieldKind::Text, &inputs, &[0.5, 7.0, 1e9]));
        for (text, _) in &all {
            let numbers: Vec<usize> =
                text.split_whitespace().map(|it| it.parse().unwrap()).collect();
            assert!(
                numbers[0] == numbers.len() - 1 && numbers.iter().all(|it| *it < 110),
                "{text}"
            );
            assert!(!inputs.contains(&&**text) && text.lines().count() == 2, "{text}");
        }
    }
}

fn any_text(random: &mut ChaCha8Rng) -> String {
    let parts = [
        "1", "07", "-", "2.50", ".", " ", "\n", "é", "ß", "a", "\"", "'", "\\", "[", "]", ", ",
        "\u{1b}", "e9",
    ];
    let length = random.next_u32() % 9;
    (0..length).map(|_| parts[random.next_u32() as usize % parts.len()]).collect()
}

#[test]
fn any_input_is_cut_into_pieces_without_loss_and_can_be_varied() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    for kind in [FieldKind::Text, FieldKind::Call, FieldKind::Fixed].into_iter().cycle().take(300) {
        let texts = [any_text(random), any_text(random)];
        let rows = [texts.clone().map(|text| Field { text, kind }).to_vec()];
        assert_eq!(Pieces::of_rows(&rows)[0].texts(), texts);
        let all = variations(&rows, &Constants::default(), 20);
        assert!(all.len() <= if kind == FieldKind::Fixed { 0 } else { 20 });
    }
}

#[test]
fn a_written_case_reads_back_the_same_even_if_it_is_indented() {
    let random = &mut ChaCha8Rng::seed_from_u64(3);
    for _ in 0..300 {
        let mut text = || Scalar(any_text(random));
        let step =
            |typed, exact| Step { typed: Some(typed), exact: Some(exact), ..Step::default() };
        let case = Case {
            args: vec![text(), text()],
            files: [(text().0, text())].into(),
            steps: vec![step(text(), text()), step(text(), text())],
            ..Case::default()
        };
        let written = writing::case(&case).replace('\n', "\n    ");
        let read: Case = toml::from_str(&written).expect(&written);
        assert_eq!(format!("{read:?}"), format!("{case:?}"));
    }
}
