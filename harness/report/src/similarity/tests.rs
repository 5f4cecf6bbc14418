//! Tests that copies are found, and that programs which are alike by chance are not listed.

use std::ops::Range;

use super::sample_class::Generator;
use super::*;

const OBVIOUS: &str = "a = int(input())\nb = int(input())\nprint(a + b)\n";

fn sources(language: &str, text: &str) -> Vec<Source> {
    vec![Source { path: "main".into(), language: language.into(), text: text.into() }]
}

fn compared(language: &str, class: &[String], starter: &str, handout: &str) -> Comparison {
    let programs: Vec<_> = class.iter().map(|text| sources(language, text)).collect();
    compare(&programs, &sources(language, starter), &words(handout).join(" "))
}

fn python(class: &[String]) -> Comparison {
    compared("python", class, "", "")
}

fn members(found: &Comparison) -> Vec<Vec<usize>> {
    found.groups.iter().map(|group| sorted(group.members.iter().copied())).collect()
}

fn all(range: Range<usize>) -> Vec<usize> {
    range.collect()
}

#[track_caller]
fn assert_nothing(found: Comparison) {
    assert!(found.groups.is_empty(), "{:?}", found.groups);
    assert!(found.pairs.is_empty(), "{:?}", found.pairs);
}

/// How many of five disguised copies in a class of 60 are among the first ten pairs.
fn found_in_class(seed: u64) -> usize {
    let mut generator = Generator::seeded(seed);
    let mut class: Vec<_> = (0..55).map(|_| generator.program()).collect();
    for original in 0..5 {
        class.push(generator.disguise(&class[original]));
    }
    let found = python(&class);
    let pairs = found.pairs.iter().take(10).map(|pair| &pair.shown);
    let shown = pairs.chain(found.groups.iter().map(|group| &group.shown));
    shown.filter(|it| it.programs[1] == it.programs[0] + 55).count()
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
fn six_programs_handed_in_66_times_are_six_groups_however_they_are_disguised() {
    let disguises: [fn(&mut Generator, &str) -> String; 3] =
        [|_, program| program.to_owned(), Generator::rename, Generator::disguise];
    for (disguise, seed) in disguises.into_iter().zip(1..) {
        let mut generator = Generator::seeded(seed);
        let originals: Vec<_> = (0..6).map(|_| generator.program()).collect();
        let class: Vec<_> =
            (0..6 * 66).map(|at| disguise(&mut generator, &originals[at / 66])).collect();
        let expected: Vec<_> = (0..6).map(|at| all(66 * at..66 * (at + 1))).collect();
        assert_eq!(members(&python(&class)), expected, "seed {seed}");
    }
}

#[test]
fn a_program_that_most_or_all_of_the_class_handed_in_is_one_group() {
    for (seed, independent) in [(1, 0), (2, 3), (3, 20)] {
        let mut generator = Generator::seeded(seed);
        let original = generator.program();
        let mut class: Vec<_> = (0..50).map(|_| generator.rename(&original)).collect();
        class.extend((0..independent).map(|_| generator.program()));
        let found = python(&class);
        assert_eq!(members(&found), [all(0..50)]);
        assert_eq!(found.groups[0].likeness, Likeness::SameStructure);
        assert!(found.pairs.iter().all(|pair| pair.shown.programs[1] >= 50));
    }
}

#[test]
fn many_programs_with_a_usual_structure_are_listed_as_such() {
    let usual = "n = int(input())\ns = 0\nbest = -1\nfor i in range(n):\n x = float(input())\n \
                 s += x\n if x > best:\n  best = x\nprint(s / n)\n";
    let others = (1..=4)
        .map(|number| format!("{usual}{}", usual.replace(['0', '1'], &format!("{number}0"))));
    let others: Vec<_> =
        others.map(|it| format!("{it}n += s\ns -= n\nn *= s\nbest //= n\n")).collect();
    let with = |copies| python(&[vec![usual.to_owned(); copies], others.clone()].concat());
    assert!(with(9).groups.is_empty());
    let found = with(10);
    assert_eq!(members(&found), [all(0..10)]);
    assert_eq!(found.groups[0].likeness, Likeness::UsualSolution);
}

#[test]
fn the_number_of_groups_has_no_limit() {
    let mut generator = Generator::seeded(4);
    let class: Vec<_> = (0..30).flat_map(|_| vec![generator.program(); 2]).collect();
    assert_eq!(python(&class).groups.len(), 30);
}

#[test]
fn short_copies_are_found_by_a_comment_a_string_or_names() {
    for (copied, evidence) in [
        (format!("# grab both, then mash together\n{OBVIOUS}"), "# grab both, then mash together"),
        (OBVIOUS.replace("a + b", "'Behold thy glorious sum', a + b"), "'Behold thy glorious sum'"),
        ("redApple = int(input())\npear = int(input())\nprint(redApple + pear)".into(), "redApple"),
        (format!("# 先读入两个整数然后相加\n{OBVIOUS}"), "# 先读入两个整数然后相加"),
    ] {
        let mut class = vec![copied.clone(), copied.replace('\n', "\r\n\r\n")];
        class.push(format!("# Author: Sam Sample\n{copied}"));
        class.extend(vec![OBVIOUS.to_owned(); 20]);
        let found = python(&class);
        assert_eq!(members(&found), [all(0..3)], "{copied}");
        let Likeness::SameWording(quoted) = &found.groups[0].likeness else { panic!("{copied}") };
        assert_eq!(quoted[0], evidence);
        assert!(found.pairs.is_empty());
    }
}

#[test]
fn the_obvious_short_solution_is_never_listed() {
    let prompts = "#!/usr/bin/env python3\nnum1 = int(input('Enter the first number: '))\n\
                   num2 = int(input('Enter the second number: '))\n\
                   # add the numbers\nprint('The sum is', num1 + num2)";
    let c = "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {\n\
             int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); return 0; }";
    let java = "import java.util.Scanner; public class Main { public static void main(String[] args) {\
                Scanner scanner = new Scanner(System.in); int a = scanner.nextInt();\
                int b = scanner.nextInt(); System.out.println(a + b); } }";
    for (language, text) in [("python", OBVIOUS), ("python", prompts), ("c", c), ("java", java)] {
        for students in [2, 3, 40] {
            assert_nothing(compared(language, &vec![text.to_owned(); students], "", ""));
        }
    }
}

#[test]
fn wording_from_the_handout_or_an_editors_template_is_no_evidence() {
    let class = vec![OBVIOUS.replace("a + b", "'Behold thy glorious sum', a + b"); 5];
    assert_eq!(python(&class).groups.len(), 1);
    assert_nothing(compared("python", &class, "", "Print `Behold thy glorious sum 7`."));
    let known = format!("# Press the green button in the gutter to run the script.\n{OBVIOUS}");
    assert_nothing(python(&vec![known; 4]));
    let template = "# Made with the faculty's own peculiar editor\n";
    let named = |name| format!("{template}{}", OBVIOUS.replace('b', name));
    assert_nothing(python(&["b", "b", "c", "c", "y", "y"].map(named)));
}

#[test]
fn the_starter_is_no_evidence_even_with_the_obvious_lines_added() {
    let starter = format!("# Replace this peculiar remark\n{}", Generator::seeded(1).program());
    for text in [starter.clone(), format!("{starter}{OBVIOUS}")] {
        for students in [2, 30] {
            let class = vec![text.clone(); students];
            assert_eq!(members(&python(&class)), [all(0..students)]);
            assert_nothing(compared("python", &class, &starter, ""));
        }
    }
}
