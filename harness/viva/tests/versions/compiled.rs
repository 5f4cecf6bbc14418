//! The versions of a compiled program, which come from one build.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use viva_engine::repair::versions::Effort;
use viva_languages::edits::Patch;
use viva_languages::edits::fixes::{self, Material};
use viva_model::call::CallEnd;
use viva_model::dialogue::{Crash, End, Input, Limit, Program, Reply};

use crate::subject::{CALLS, DIALOGUES, Seen, Subject, piping, results, seen};

crate::tests![
    fixes_of_c_behave_like_real_builds,
    fixes_of_cpp_behave_like_real_builds,
    fixes_of_java_behave_like_real_builds,
    fixes_of_rust_behave_like_real_builds,
    declarations_globals_and_errors_need_no_build_of_their_own,
    a_bad_version_of_c_spoils_only_its_own_run,
    a_bad_version_of_java_spoils_only_its_own_run,
    an_endless_loop_without_a_host_ends_by_its_steps,
    a_variable_that_is_never_set_is_high_and_then_low,
    calls_are_like_real_ones,
    files_need_a_process_but_no_build_for_each_version,
    a_method_that_would_be_too_large_keeps_its_short_copies,
];

const C: (&str, &str) = ("tally.c", include_str!("programs/tally.c"));
const CPP: (&str, &str) = ("tally.cpp", include_str!("programs/tally.cpp"));
const JAVA: (&str, &str) = ("Tally.java", include_str!("programs/Tally.java"));
const RUST: (&str, &str) = ("tally.rs", include_str!("programs/tally.rs"));

/// With these flags, a fix whose behaviour is undefined has no real build to compare with.
const STRICT: &str = "steps = [{ number = 1 }]\n[build]\n\
    flags.c = ['-Werror=format', '-Werror=uninitialized', '-Werror=return-type', '-Werror=sequence-point']\n\
    flags.cpp = ['-Werror=uninitialized', '-Werror=return-type', '-Werror=sequence-point']";

/// What the sample programs do with typed and with piped input.
fn dialogues(program: &dyn Program) -> [Seen; 3] {
    let ended = vec![Reply::Line("4".into()), Reply::EndOfInput];
    let inputs = [
        piping("3\n10\n11\n7\n0\n", &[]),
        Input::typing(&["-2", "1", "0"]),
        Input { replies: ended, ..Input::default() },
    ];
    inputs.map(|input| match seen(program, &input) {
        // An endless loop or recursion may reach any limit first, and a host words a crash briefly.
        (_, End::Limit(_) | End::Crashed(_)) => (Vec::new(), End::Crashed(Crash::default())),
        seen => seen,
    })
}

/// Loads all the fixes of a program, and compares some with real builds. Set `VIVA_FIXES` to
/// compare more of them.
fn compare_fixes(file: (&str, &str), count: usize) {
    let Some(mut subject) = Subject::new(STRICT, &[file], &[]) else { return };
    let all = fixes::all(&subject.program.candidate.sources[0], &Material::default());
    subject.patches =
        all.into_iter().take(500).map(|it| Patch { file: 0, changes: it.changes }).collect();
    let count = std::env::var("VIVA_FIXES").map_or(count, |it| it.parse().unwrap());
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let sample = (0..count).map(|_| Some(random.next_u32() as usize % subject.patches.len()));
    let separate_effort = Effort::default();
    let (mut together, mut separate) =
        (subject.versions(), subject.separate_versions(&separate_effort));
    let (mut compared, mut missing) = (0, Vec::new());
    for index in [None].into_iter().chain(sample) {
        let Some(real) = separate.version(index).unwrap().map(|it| dialogues(&*it)) else {
            continue;
        };
        let text = index.map(|it| subject.patches[it].apply(file.1)).unwrap_or_default();
        match together.version(index).unwrap() {
            Some(version) => assert_eq!(dialogues(&*version), real, "{text}"),
            None => missing.push(text),
        }
        compared += 1;
    }
    assert!(compared > count / 3 && missing.len() <= compared.div_ceil(10), "{}", missing.concat());
    let included =
        (0..subject.patches.len()).filter(|it| together.version(Some(*it)).unwrap().is_some());
    let (included, effort) = (included.count(), subject.effort.microseconds());
    assert!(included > subject.patches.len() / 2, "{included} of {}", subject.patches.len());
    assert!(effort < included as u64 * subject.build_effort() / 4, "they were built separately");
}

fn fixes_of_c_behave_like_real_builds() {
    compare_fixes(C, 40);
}

fn fixes_of_cpp_behave_like_real_builds() {
    compare_fixes(CPP, 6);
}

fn fixes_of_java_behave_like_real_builds() {
    compare_fixes(JAVA, 6);
}

fn fixes_of_rust_behave_like_real_builds() {
    compare_fixes(RUST, 6);
}

fn declarations_globals_and_errors_need_no_build_of_their_own() {
    let edits = [
        ("10", "11"),
        ("bonus = 1", "bonus = 5"),
        ("3", "3.9 + 1"),
        ("double mean", "float unused = 1; double mean"),
        ("total = 0", "total = 2.5"),
        ("if (n == 0) break;", "if (n == 0) break; else total++;"),
        ("n = -n;", "n = -n; total++;"),
        ("total += weight * n;\n            break;", "total += weight * n;"),
        // GCC reports only the first of these three.
        ("mean = 0", "mean = turn"),
        ("total > 20", "turn > 20"),
        ("total, mean", "turn, mean"),
        ("n > LIMIT", "mean % 2"),
        ("n > LIMIT", "larger(n, 2)"),
        ("n > LIMIT", "n > > LIMIT"),
    ];
    let text = format!("\u{feff}{}", C.1.trim_end().replace('\n', "\r\n"));
    let Some(subject) = Subject::new(DIALOGUES, &[(C.0, &text)], &edits) else { return };
    assert!(subject.compare(dialogues));

    let edits = [
        ("10", "11"),
        ("bonus = 1", "bonus = 5"),
        ("int total = 0", "double total = 0"),
        ("total = 0", "total = 0.5"),
        ("round++", "round += 2"),
    ];
    let Some(subject) = Subject::new(DIALOGUES, &[JAVA], &edits) else { return };
    assert!(subject.compare(dialogues));
}

type IsExpected = fn(&End) -> bool;

/// Each piece of code goes before the statement that starts with `place`.
fn assert_ends(file: (&str, &str), place: &str, cases: &[(&str, IsExpected)]) {
    let codes: Vec<_> = cases.iter().map(|(code, _)| format!("{code} {place}")).collect();
    let edits: Vec<_> = codes.iter().map(|code| (place, code.as_str())).collect();
    let Some(subject) = Subject::new(DIALOGUES, &[file], &edits) else { return };
    let ends: Vec<_> = cases.iter().map(|(_, end)| *end).collect();
    subject.assert_ends(&piping("4\n0\n", &[]), &ends);
}

fn is_out_of_steps(end: &End) -> bool {
    *end == End::Limit(Limit::Cpu)
}

fn is_crash(end: &End) -> bool {
    matches!(end, End::Crashed(_))
}

fn a_bad_version_of_c_spoils_only_its_own_run() {
    assert_ends(
        C,
        "do total",
        &[
            ("for (;;);", is_out_of_steps),
            ("{ again: goto again; }", is_out_of_steps),
            ("half_sum(1 << 30);", |end| is_out_of_steps(end) || is_crash(end)),
            ("for (n = 0; n < 9; n++) printf(\"%50000d\", n);", |end| {
                *end == End::Limit(Limit::Output)
            }),
            ("total /= n;", is_crash),
            ("scanf(\"%n\", (int *)8);", is_crash),
            ("abort();", is_crash),
            ("for (n = 0; n < 99; n++) (&total)[n] = (&bonus)[n] = -1; exit(4);", |end| {
                !is_out_of_steps(end)
            }),
            ("fclose(stdin); fclose(stdout); srand(5); malloc(2 << 20); exit(3);", |end| {
                *end == End::Exited(3)
            }),
            ("sleep(9); system(\"cls\");", |end| *end == End::Exited(0)),
        ],
    );
}

fn a_bad_version_of_java_spoils_only_its_own_run() {
    assert_ends(
        JAVA,
        "if (total > 20)",
        &[
            ("while (bonus > 0);", is_out_of_steps),
            (
                "while (bonus > 0) try { while (bonus > 0); } catch (Throwable all) {}",
                is_out_of_steps,
            ),
            ("halfSum(1 << 30);", |end| is_out_of_steps(end) || is_crash(end)),
            ("System.out.print(\"x\".repeat(400000));", |end| *end == End::Limit(Limit::Output)),
            ("total /= 0;", is_crash),
            ("System.out.print(new long[1 << 27]);", |end| *end == End::Limit(Limit::Memory)),
            ("System.out.close(); keyboard.close(); System.exit(3);", |end| *end == End::Exited(3)),
            ("try { Thread.sleep(9000); } catch (InterruptedException e) {}", |end| {
                *end == End::Exited(0)
            }),
        ],
    );
}

fn an_endless_loop_without_a_host_ends_by_its_steps() {
    let edits = [("total -= LIMIT", "total -= 0")];
    let Some(subject) = Subject::new(DIALOGUES, &[C], &edits) else { return };
    let mut input = piping("9\n0\n", &[]);
    input.setup.env.push(("NEEDS".into(), "a process".into()));
    let mut versions = subject.versions();
    assert_eq!(seen(&*versions.version(None).unwrap().unwrap(), &input).1, End::Exited(0));
    let before = subject.effort.microseconds();
    assert!(is_out_of_steps(&seen(&*versions.version(Some(0)).unwrap().unwrap(), &input).1));
    assert!(subject.effort.microseconds() - before < 50_000, "a clock stopped it");
}

fn a_variable_that_is_never_set_is_high_and_then_low() {
    let text =
        "#include <stdio.h>\nint main(void) { int n; printf(\"%d\", (n > 999) - (n < -999)); }";
    let Some(subject) = Subject::new(DIALOGUES, &[("a.c", text)], &[("int n", "int n = 0")]) else {
        return;
    };
    let mut versions = subject.versions();
    for (index, expected) in [(Some(0), ["0", "0"]), (None, ["1", "-1"])] {
        let version = versions.version(index).unwrap().unwrap();
        assert_eq!(expected.map(|_| seen(&*version, &Input::default()).0.remove(0).0), expected);
    }
}

fn calls_are_like_real_ones() {
    let c = "#include <stdio.h>\nint calls = 0;\n\
        int f(int n) { printf(\"call %d\", ++calls); while (n > 1) n -= 2; return n + 7; }";
    let java = "class Work { static int calls = 0;\n static int f(int n) { \
        System.out.print(\"call \" + ++calls); while (n > 1) n -= 2; return n + 7; } }";
    let rust = "fn f(mut n: i32) -> i32 { print!(\"call\"); while n > 1 { n -= 2; } n + 7 }";
    let edits = [("n + 7", "n * 7"), ("n + 7", "n + none"), ("n -= 2", "n -= 0")];
    for file in [("work.c", c), ("work.cpp", c), ("Work.java", java), ("work.rs", rust)] {
        let Some(mut subject) = Subject::new(CALLS, &[file], &edits) else { continue };
        let mut versions = subject.versions();
        results(&*versions.version(None).unwrap().unwrap(), &["f(4)"]);
        let looping = results(&*versions.version(Some(2)).unwrap().unwrap(), &["f(4)", "f(1)"]);
        assert_eq!(looping[0][0].end, CallEnd::Ended(End::Limit(Limit::Cpu)), "{}", file.0);
        assert_eq!(looping[1][0].end, CallEnd::Returned("8".parse().unwrap()), "{}", file.0);
        drop(versions);
        subject.patches.pop();
        assert!(
            subject.compare(|program| results(program, &["f(4); f(5)", "f(7)", "g()"])),
            "{}",
            file.0
        );
    }
}

fn files_need_a_process_but_no_build_for_each_version() {
    let c = "#include <stdio.h>\nint main(void) { printf(\"%d\", fgetc(fopen(\"in.txt\", \"r\")) * 2); }";
    let java = "class Main { public static void main(String[] args) throws Exception { \
        System.out.print(new java.io.FileReader(\"in.txt\").read() * 2); } }";
    let mut input = Input::default();
    input.setup.files.push(("in.txt".into(), b"A".into()));
    for file in [("main.c", c), ("Main.java", java)] {
        let Some(subject) = Subject::new(DIALOGUES, &[file], &[("* 2", "* 3")]) else { continue };
        assert!(subject.compare(|program| seen(program, &input)), "{}", file.0);
    }
}

fn a_method_that_would_be_too_large_keeps_its_short_copies() {
    let long = format!("{} if (total > 20)", "bonus+=total;".repeat(500));
    let mut edits = vec![("if (total > 20)", long.as_str()); 19];
    edits.push(("total > 20", "total > 2"));
    let Some(subject) = Subject::new(DIALOGUES, &[JAVA], &edits) else { return };
    let mut versions = subject.versions();
    let mut last_line = |index| {
        let (mut turns, _) = seen(&*versions.version(index).unwrap()?, &piping("4\n0\n", &[]));
        Some(turns.remove(0).0)
    };
    assert!(last_line(None).unwrap().contains("low 5"));
    assert!(last_line(Some(19)).unwrap().contains("high 5"));
    assert!(last_line(Some(0)).is_some() && last_line(Some(18)).is_none());
}
