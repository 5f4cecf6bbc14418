//! Tests that copies are ranked first in a class in which all programs are fairly similar.

use super::sample_class::Generator;
use super::*;

fn python(text: &str) -> Vec<Source> {
    vec![Source { path: "search.py".into(), language: "python".into(), text: text.into() }]
}

fn listed(class: &[String], starter: &[Source]) -> Vec<[usize; 2]> {
    let programs: Vec<_> = class.iter().map(|text| python(text)).collect();
    pairs(&programs, starter).iter().map(|pair| pair.programs).collect()
}

/// How many of five disguised copies in a class of 60 are among the first ten pairs.
fn found_in_class(seed: u64) -> usize {
    let mut generator = Generator::seeded(seed);
    let mut class: Vec<_> = (0..55).map(|_| generator.program()).collect();
    for original in 0..5 {
        class.push(generator.disguise(&class[original]));
    }
    listed(&class, &[]).iter().take(10).filter(|&&[a, b]| b == a + 55).count()
}

#[test]
fn five_disguised_copies_among_sixty_rank_in_the_top_ten() {
    assert_eq!((0..5).map(found_in_class).collect::<Vec<_>>(), [5; 5]);
}

#[test]
#[ignore = "a measurement: cargo test copies_found -- --ignored --nocapture"]
fn copies_found_in_200_classes() {
    let found: Vec<_> = (1000..1200).map(found_in_class).collect();
    let (copies, classes) =
        (found.iter().sum::<usize>(), found.iter().filter(|&&n| n == 5).count());
    println!("{copies} of 1000 copies in the top ten; all five in {classes} of 200 classes");
    assert!(copies >= 950);
}

#[test]
fn starter_code_and_common_code_are_ignored() {
    let given = Generator::seeded(1).program();
    let two = [given.clone(), given.clone()];
    assert_eq!(listed(&two, &[]), [[0, 1]]);
    assert!(listed(&two, &python(&given)).is_empty());
    assert!(listed(&vec![given; 30], &[]).is_empty());
}

#[test]
fn five_copies_of_one_program_are_listed_as_four_pairs() {
    let mut generator = Generator::seeded(1);
    let mut class: Vec<_> = (0..40).map(|_| generator.program()).collect();
    class.extend(vec![class[39].clone(); 4]);
    let among_copies = listed(&class, &[]).into_iter().filter(|&[a, _]| a >= 39);
    assert_eq!(among_copies.count(), 4);
}
