//! Copies must rise to the top of a class in which everyone's program is much the same.

use super::sample_class::Writer;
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
    let mut writer = Writer::seeded(seed);
    let mut class: Vec<_> = (0..55).map(|_| writer.program()).collect();
    for original in 0..5 {
        class.push(writer.disguise(&class[original]));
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
fn starter_code_and_what_everyone_has_make_no_pair() {
    let given = Writer::seeded(1).program();
    let two = [given.clone(), given.clone()];
    assert_eq!(listed(&two, &[]), [[0, 1]]);
    assert!(listed(&two, &python(&given)).is_empty());
    assert!(listed(&vec![given; 30], &[]).is_empty());
}

#[test]
fn a_ring_of_copies_is_listed_as_a_chain() {
    let mut writer = Writer::seeded(1);
    let mut class: Vec<_> = (0..40).map(|_| writer.program()).collect();
    class.extend(vec![class[39].clone(); 4]);
    let within_ring = listed(&class, &[]).into_iter().filter(|&[a, _]| a >= 39);
    assert_eq!(within_ring.count(), 4);
}
