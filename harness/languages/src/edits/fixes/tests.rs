//! Tests that the fixes undo beginners' slips, and that they can be applied to any file.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::table::FixTable;
use super::*;
use crate::Language;
use crate::edits::Patch;
use crate::syntax::{self, sample};

/// Programs in which `«wrong|right»` marks each part of one slip.
const SLIPS: &[(&str, &str)] = &[
    ("c", "int f(int a, int b) { if (a «<|<=» b && b «>|>=» 0) return a; return b; }"),
    ("c", "int main() { int sum«| = 0», n; scanf(\"%d\", &n); sum += n; }"),
    ("c", "int main() { int a, b; scanf(\"%d %d\", &a, «|&»b); }"),
    ("c", "int main() { int a; if (a «=|==» 1) a++; }"),
    ("c", "int main() { int a; if (1 < a«| && a» < 5) a++; }"),
    ("c", "double f(int a, int b) { return «|(double) »a / b; }"),
    ("c", "int f(int a, int b) { return «|(»a + b«|)» / 2; }"),
    ("c", "void f(int a) { if (a > 0) a = 1; else «if (a < 0)|» a = 2; }"),
    ("c", "void f(int a) { «while (a)|do» { a /= 10; }«| while (a);» }"),
    ("c", "void f(int a) { for (; a < 3; a++)«;|» { g(a); } }"),
    ("c", "void f(int a) { switch (a) { case 1: g(); «|break;» case 2: g(); } }"),
    ("c", "#define TOP «1000|100»\nint f() { return TOP; }"),
    ("c", "void f(float a) { printf(\"%«|.2»f\", a); }"),
    ("c", "void f() { puts(\"It is «evne|even»\"); }"),
    ("c", "void f() { «int|float» a; scanf(\"%«d|f»\", &a); }"),
    ("c", "void f(int a) { if (a) puts(\"odd\");«|\nelse { puts(\"It is even\"); }» }"),
    ("cpp", "int f(int low, int high) { int mid = low; high = «low|mid» - 1; return high; }"),
    ("java", "class A { boolean f(String s) { return s« == \"y\"|.equals(\"y\")»; } }"),
    ("java", "class A { void f(int mid) { int low = 0; low = mid«| + 1»; } }"),
    ("javascript", "function f(a) { return a.sort(«|(a, b) => a - b»); }"),
    ("javascript", "«const|let» sum = 0; sum += 1;"),
    ("python", "def f(xs):\n    best = «0|xs[0]»\n"),
    ("rust", "fn f(n: i32) { for i in 1«..|..=»n { g(i); } }"),
    ("c", "int f(int n) { return n «&|%» 10; }"),
    ("c", "void f(int n) { scanf(\"«&|%»d\", &n); }"),
    ("python", "def f(count):\n    return count «>= 2|!= 1»\n"),
    ("python", "def f():\n    return «Flase|False»\n"),
    ("python", "low, high = «1|0», 100\n"),
    ("python", "def f(month):\n    return «motnh|month» + 1\n"),
    ("python", "def f(a):\n    for i in a:\n        g(i)\n«|    return len(a)\n»"),
    ("python", "def f(a):\n«|    if not a:\n        return 0\n»    return a[0]\n"),
    ("python", "def f(a):\n    for i in a:\n        g(i)\n    «    |»return i\n"),
    ("python", "def f(a):\n    for i in «|range(»len(a)«|)»:\n        g(i)\n"),
    ("python", "if a == 'y' or «|a == »'Y':\n    g()\n"),
    ("python", "if a > 9:\n    g()\n«|el»if a > 5:\n    h()\n"),
    ("python", "def f(a):\n    «print(a)|return a»\n"),
];

fn material() -> Material {
    let texts = vec![("It is evne".to_owned(), "It is even".to_owned())];
    Material { texts, ..Material::from_rules(["From 0 to 100."].into_iter()) }
}

fn wrong_and_right(marked: &str) -> [String; 2] {
    let marks = regex::Regex::new(r"«([^|]*)\|([^»]*)»").unwrap();
    ["$1", "$2"].map(|side| marks.replace_all(marked, side).into_owned())
}

fn applied(fix: Fix, text: &str) -> String {
    Patch { file: 0, changes: fix.changes }.apply(text)
}

/// The lines that are not empty, with their indentation and with no other space.
fn tidy(text: &str) -> Vec<(usize, String)> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| (line.len() - line.trim_start().len(), line.replace(' ', ""))).collect()
}

#[test]
fn one_fix_undoes_each_slip() {
    let is_missed = |(language, marked): &&(&str, &str)| {
        let [wrong, right] = wrong_and_right(marked);
        let fixes = all(&sample(language, &wrong), &material());
        !fixes.into_iter().any(|fix| tidy(&applied(fix, &wrong)) == tidy(&right))
    };
    assert_eq!(Vec::from_iter(SLIPS.iter().filter(is_missed)), [&("", ""); 0]);
}

#[test]
fn the_tables_have_valid_patterns_and_name_real_kinds_of_node() {
    let grammars: Vec<_> = Language::all().iter().map(|it| it.module().grammar()).collect();
    for table in Language::all().iter().map(|it| FixTable::of(&it.id)) {
        let mut kinds: Vec<_> = table.blocks.iter().chain(&table.binders).map(|it| &**it).collect();
        for rewrite in &table.rewrites {
            rewrite.pattern.regex();
            kinds
                .extend(rewrite.within.iter().chain([&rewrite.nodes]).flat_map(|it| it.split(' ')));
        }
        for kind in kinds {
            assert!(grammars.iter().any(|it| it.id_for_node_kind(kind, true) != 0), "{kind}");
        }
    }
}

#[test]
fn nearly_all_fixes_keep_the_syntax_valid() {
    let (mut count, mut broken) = (0, Vec::new());
    for (language, marked) in SLIPS {
        let [wrong, _] = wrong_and_right(marked);
        for fix in all(&sample(language, &wrong), &material()) {
            let edited = sample(language, &applied(fix, &wrong));
            count += 1;
            broken.extend(
                syntax::parse(&edited).unwrap().root_node().has_error().then_some(edited.text),
            );
        }
    }
    assert!(broken.len() * 50 < count, "of {count}: {broken:#?}");
}

#[test]
fn the_fixes_of_a_damaged_file_are_repeatable_and_can_be_applied() {
    let random = &mut ChaCha8Rng::seed_from_u64(3);
    for (language, marked) in SLIPS.iter().cycle().take(200) {
        let mut source = sample(language, marked);
        source
            .text
            .retain(|c| !random.next_u32().is_multiple_of(if c.is_ascii() { 25 } else { 2 }));
        let fixes = all(&source, &material());
        assert_eq!(fixes, all(&source, &material()));
        for fix in fixes {
            assert!(
                fix.changes.windows(2).all(|it| it[0].bytes.end <= it[1].bytes.start),
                "{fix:?}"
            );
            applied(fix, &source.text);
        }
    }
}

#[test]
fn no_number_of_an_expected_text_is_copied_into_the_program() {
    let differences = texts::differences("The sum is 0", "The sum is 42");
    assert!(differences.iter().all(|(_, new)| !new.contains("42")), "{differences:?}");
    assert!(texts::differences("a b", "a, b").contains(&(" ".into(), ", ".into())));
}
