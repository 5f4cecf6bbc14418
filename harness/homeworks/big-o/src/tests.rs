//! Tests which bounds are read from answer sheets in the styles that students use.

use viva_model::submission::{File, Submission};

use super::answer::Answer;
use super::*;

const PARTS: &str = r#"
part = [
    { id = "a", labels = ["A", "1", "i"], names = ["squareRootA"], key = "O(n)", model = "Why." },
    { id = "b", labels = ["B", "2", "ii"], names = ["squareRootB"] },
    { id = "c", labels = ["C", "3", "iii"], names = ["squareRootC"] },
]"#;

static CHECKER: std::sync::LazyLock<Written> =
    std::sync::LazyLock::new(|| toml::from_str(PARTS).unwrap());

fn answers(name: &str, sheet: &str) -> Vec<Option<Growth>> {
    let file = File { path: name.to_owned(), bytes: sheet.into() };
    let text = viva_documents::read_all([&file].into_iter()).unwrap().remove(0).text.unwrap();
    let growth = |reading: PartResponse| match reading.answer {
        Answer::Read(growth, _) => Some(growth),
        _ => None,
    };
    CHECKER.read_sheet(&text, "").into_iter().map(growth).collect()
}

/// Returns the sheets that are read wrongly. `@a`, `@b` and `@c` are replaced by three different
/// bounds.
fn misread<'a>(name: &str, sheets: &[&'a str]) -> Vec<&'a str> {
    let right = ["√n", "log n", "n"].map(Growth::parse);
    let fill =
        |sheet: &str| sheet.replace("@a", "O(√n)").replace("@b", "O(log n)").replace("@c", "O(n)");
    sheets.iter().copied().filter(|sheet| answers(name, &fill(sheet)) != right).collect()
}

#[test]
fn answers_are_found_under_any_usual_label() {
    let sheets = [
        "a) @a\nb) @b\nc) @c",
        "(A) @a (B) @b (C) @c",
        "A: @a, B: @b, C: @c",
        "A = @a\r\nB = @b\r\nC = @c",
        "1. @a\n2. @b\n3. @c",
        "i. @a\nii. @b\niii. @c",
        "Q1 @a\nQ2 @b\nQ3 @c",
        "1a) @a\n1b) @b\n1c) @c",
        "4.1 @a\n4.2 @b\n4.3 @c",
        "Problem 2\nc. @c\na. @a\nb. @b",
        "1. squareRootC: @c\n2. square_root_a(n) - @a\n3. Square Root B\n@b",
        "## Part A\n**@a**\n## Part B\n`@b`\n## Part C (factoring)\n*@c*",
        "Team:\n1. Ana Uno\n2. Ben Dos\n\n1) @a\n2) @b\n3) @c",
        "a) Steps:\n1. add one, O(1)\n2. compare\nSo @a.\nb) @b\nc) @c",
        "1. @a\n   1. add\n   2. compare, O(1)\n2. @b\n3. @c",
        "A. Counts up. What is its bound?\nB. Halves.\nC. Factors.\n\n1. @a\n2. @b\n3. @c",
        "a) @a\nb) @b, far quicker than\nmethod A. It halves.\nc) @c",
        "| Method | Bound |\n|---|---|\n| A | @a |\n| B | @b |\n| C | @c |",
        "| | A | B | C |\n|-|-|--|-|\n| best | O(1) | O(1) | O(1) |\n| bound | @a | @b | @c |",
        "Part\tBest case\tWorst case\nA\tO(1)\t@a\nB\tO(1)\t@b\nC\t@b\t@c",
        "@a | A\n@b | B\n@c | C",
        "Method A is @a. A loop halves the range in B, so it is @b. C, unlike B, takes @c.",
        "We get @a for A, @b for B and @c for C.",
        "The first one is @a. The second method takes @b. The third one is @c.",
        "a) sqrt(n)\nb) logarithmic time\nc) order n, as it tries all",
    ];
    assert_eq!(misread("sheet.md", &sheets), [""; 0]);
}

#[test]
fn answers_are_found_in_latex_lists_tables_and_macros() {
    let sheets = [
        "\\begin{enumerate}[label=(\\alph*)]\\item $@a$ % O(1)\n\\item $@b$ \\item $@c$\\end{enumerate}",
        "\\newcommand{\\bo}[1]{\\mathcal{O}\\left(#1\\right)}\\begin{document}\\section*{A}$\\bo{\\sqrt n}$\n\\section*{B}\\[\\bo{\\log_2 n}\\]\\paragraph{C.} $\\boxed{\\Theta(n)}$",
        "\\begin{tabular}{|l|p{3cm}|}\\hline A & $@a$ \\\\\\hline\nB &\n $@b$ \\\\ C & $@c$\\end{tabular}",
        "\\begin{description}\\item[A] @a \\item[\\textbf{(b)}] @b \\item[Part C:] @c\\end{description}",
    ];
    assert_eq!(misread("sheet.tex", &sheets), [""; 0]);
}

fn bound_read_for_c(answer: &str) -> Option<Growth> {
    answers("sheet.md", &format!("a) O(1)\nb) O(1)\nc) {answer}"))[2]
}

#[test]
fn other_bounds_in_an_explanation_are_not_the_answer() {
    let texts = [
        "It is not O(n) but O(√n).",
        "It isn't O(n) or O(log n). It takes O(√n).",
        "O(√n), which is better than O(n).",
        "Best case O(log n), worst case O(√n).",
        "O(log n) in the best case and O(√n) in the worst.",
        "In the best case, a power of two, it is O(log n). For a prime squared it takes O(√n).",
        "Each step is O(1) and there are √n of them, so O(√n).",
        "O(√n) steps of O(1) each.",
        "O(√n) time, O(1) space.",
        "O(√n). O(n) is also true but not tight.",
        "At first I thought O(n), but it stops early: O(√n).",
        "Is it O(n)? No. Answer: O(√n)",
        "Give the bound (e.g. O(n^2)) and explain.\nAnswer:\n\nO(√n)",
        "Like A, it is O(√n). B is O(log n).",
        "Same as A: O(√n), slower than B's O(log n).",
        "It takes O(p) for the largest prime p, so O(√n).",
        "~~O(n)~~ O(√n)",
        "O(n). Wait, it stops early. Final answer: O(√n)",
        "The loop stops at the root, so the time that it takes is not\nO(n) but O(√n).",
        "It takes no more than O(√n).",
        "O(√n)\n\nSummary: the fastest is O(log n).",
        "O(sqrt(n)",
        "big O of root n",
    ];
    let wrong: Vec<_> =
        texts.iter().filter(|text| bound_read_for_c(text) != Growth::parse("√n")).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn no_bound_is_read_from_an_ambiguous_answer() {
    let texts = [
        "O(n) or O(√n)",
        "O(log n), maybe O(√n)",
        "O(n). Actually it is O(√n).",
        "O(n). The loop stops at the root, so O(√n).",
        "O(√n) * O(log n)",
        "It divides, so O(log n), but if n is a prime squared it is O(√n).",
        "Not O(n).",
        "The best case is O(log n).",
        "Ω(√n)",
        "O(n^1/2)",
        "O(p)",
        "O(\u{fffd}n)",
        "O(___)",
        "See the photo.",
    ];
    let read: Vec<_> = texts.iter().filter(|text| bound_read_for_c(text).is_some()).collect();
    assert!(read.is_empty(), "{read:#?}");
    assert_eq!(answers("sheet.txt", "O(√n)\nO(log n)\nO(√n)"), [None; 3]);
}

#[test]
fn without_a_key_a_student_learns_only_what_was_read() {
    let file = File { path: "sheet.txt".into(), bytes: "a) O(n^2)\nb) O(lg n)".into() };
    let submission = Submission { files: vec![file], refused: None };
    let work = Work {
        student: None,
        submission: &submission,
        sources: &[],
        assignment: &[],
        shell: &viva_assignment::checker::teacher::NoShell,
    };
    let verdicts = CHECKER.read(&work).unwrap();
    assert_eq!(verdicts[0].cause.as_deref(), Some("not-tight"));
    assert_eq!(verdicts[2].status, viva_model::result::Status::Review);
    assert!(verdicts[2].message.contains("`O(lg n)`"));
    assert_eq!(CHECKER.for_staff("a-why").unwrap(), "O(n). Why.");
    assert_eq!(CHECKER.for_staff("b-why"), None);
}

#[test]
fn a_key_that_cannot_be_read_is_refused() {
    let error = toml::from_str::<Written>(&PARTS.replace("O(n)", "O(n^1/2)")).unwrap_err();
    assert!(error.to_string().contains("cannot read the key `O(n^1/2)`"), "{error}");
}
