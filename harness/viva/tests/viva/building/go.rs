//! Go programs. These tests pass with an old Go and with a new one.

use serde_json::Value;

use super::{
    assert_fails_at, assert_ran, assert_review, assert_runs, assignment, grade, grade_with,
};
use crate::support::{check, folder, installed, searching_viva, verdict, viva};

/// A file whose `main` has this body, on line 3.
fn program(imports: &str, body: &str) -> String {
    format!("package main\nimport (\"fmt\"; {imports})\nfunc main() {{ {body} }}\n")
}

fn one_check(keys: &str) -> String {
    format!("format = 1\n[[check]]\nid = 'it'\npoints = 1\nrule = 'Do it.'\n{keys}\n")
}

fn status(keys: &str, text: &str) -> Value {
    let assignment = folder(&[("assignment.toml", one_check(keys))]);
    let result = check(assignment.path().to_str().unwrap(), folder(&[("a.go", text)]).path());
    verdict(&result, "it")["status"].clone()
}

#[test]
fn input_can_be_typed_or_piped() {
    if !installed("go") {
        return;
    }
    let scans = "var a, b int; fmt.Print(\"a? \"); fmt.Scan(&a); fmt.Print(\"b? \"); fmt.Scanln(&b); fmt.Println(a + b)";
    let in_goroutine = "lines := make(chan int); s := bufio.NewScanner(os.Stdin)
        go func() { for s.Scan() { n, _ := strconv.Atoi(s.Text()); lines <- n } }()
        fmt.Println(<-lines + <-lines)";
    let cases = "[[check.case]]\nsteps = [{ type = '40' }, { type = '2' }, { number = 42 }]
        [[check.case]]\nstdin = \"1\\n2\\n\"\nsteps = [{ number = 3 }]";
    assert_eq!(status(cases, &program("", scans)), "passed");
    assert_eq!(status(cases, &program(r#""bufio"; "os"; "strconv""#, in_goroutine)), "passed");
    assert_eq!(status(cases, &program("", &scans.replace('+', "-"))), "failed");
}

#[test]
fn a_program_gets_the_files_that_it_needs_and_no_others() {
    if !installed("go") {
        return;
    }
    let main = program("", "total := total(); name := sum(total); fmt.Print(name)");
    let result = grade(&[
        ("hw 2/sum (1).go", main.as_str()),
        ("hw 2/total.go", "package main\ntype sum int\nvar n int\nfunc total() int { return n }"),
        (
            "hw 2/text.go",
            "package main\nimport \"fmt\"\nfunc (s sum) String() string { return fmt.Sprint(\"sum=\", int(s)) }",
        ),
        ("hw 2/start.go", "package main\nfunc init() { n = 42 }"),
        ("hw 2/a_windows.go", "package main\nfunc total() int { return 0 }"),
        ("hw 2/a_test.go", "package main\nfunc init() { n = 0 }"),
        ("hw 2/old.go", "package main\nfunc total() int { return 1 }\nfunc main() { print(name) }"),
        ("hw 2/old_names.go", "package main\nvar name = broken("),
    ]);
    assert_ran(&result);
    assert_eq!(result["files"].as_array().unwrap().len(), 4, "{result:#}");
}

#[test]
fn a_module_has_packages_and_may_name_a_newer_go() {
    if !installed("go") {
        return;
    }
    let imports = r#""example.com/hw3"; m "example.com/hw3/internal/math"; "sort""#;
    let main = program(imports, "sort.Ints(nil); fmt.Print(labels.Sum, m.Add(40))");
    let files = [
        ("hw/go.mod", "module example.com/hw3\n\ngo 1.99.0\n\ntoolchain go1.99.1\n"),
        ("hw/cmd/sum/main.go", &main),
        ("hw/labels.go", "package labels\nconst Sum = \"sum=\""),
        (
            "hw/internal/math/a.go",
            "package math\nimport \"example.com/hw3/sort\"\nfunc Add(n int) int { return n + sort.Two }",
        ),
        ("hw/sort/a.go", "package sort\nvar Two int"),
        ("hw/sort/b.go", "package sort\nfunc init() { Two = 2 }"),
        ("hw/sort/c.go", "//go:build ignore\n\npackage sort\nvar Two int"),
    ];
    assert_runs(&files);
    assert_runs(&files[1..]);
}

#[test]
fn loop_variables_have_the_meaning_of_the_modules_version() {
    if !installed("go") {
        return;
    }
    let body = "var all []func() int
        for _, n := range []int{30, 11} { all = append(all, func() int { return n }) }
        for i := 0; i < 2; i++ { all = append(all, func() int { return i }) }
        total := 0
        for i := 0; i < 4; i++ { func() { total += all[i]() + all[i+1]() }(); i++ }
        fmt.Print(\"sum=\", total)";
    assert_runs(&[("go.mod", "module a\ngo 1.22"), ("a.go", &program("", body))]);
    let old = program("", &body.replace("total := 0", "total := 16"));
    assert_runs(&[("go.mod", "module a\ngo 1.18"), ("a.go", &old)]);
}

#[test]
fn a_compile_error_has_its_line() {
    if !installed("go") {
        return;
    }
    for (body, hint) in [
        ("n := 1; fmt.Print()", "never read"),
        ("fmt.Printn()", "not known"),
        ("fmt.Print(max)", ""),
        ("fmt.Print(\"a)", "quotation mark"),
    ] {
        let result = grade(&[("go.mod", "module a\ngo 1.99"), ("a b.go", &program("", body))]);
        let failed = assert_fails_at(&result, "compile-error", "a b.go", 3);
        assert!(failed["hint"].to_string().contains(hint), "{failed:#}");
    }
    let main = program(r#""a/util""#, "fmt.Print(util.F())");
    let result = grade(&[("a.go", &*main), ("util/b.go", "package util\nfunc F() int { 1 + }")]);
    assert_fails_at(&result, "compile-error", "util/b.go", 2);
    let result = grade(&[("a.go", "package main\nfunc Main() {}")]);
    assert!(verdict(&result, "builds")["message"].to_string().contains("no `main`"), "{result:#}");
}

#[test]
fn a_crash_has_its_line() {
    if !installed("go") {
        return;
    }
    for (body, summary) in [
        ("var a []int; fmt.Print(a[1])", "index out of range"),
        ("var p *int; fmt.Print(*p)", "nil pointer"),
        ("fmt.Print(\"no line break\"); panic(\"on purpose\")", "on purpose"),
        ("fmt.Print(<-make(chan int))", "deadlock"),
    ] {
        let result = grade(&[("hw/a b.go", program("", body))]);
        let failed = assert_fails_at(&result, "crash", "hw/a b.go", 3);
        assert!(failed["message"].as_str().unwrap().contains(summary), "{failed:#}");
    }
    // This report also has the paths of Go's own source.
    let result = grade(&[("a.go", program("", "main(); fmt.Print()"))]);
    let failed = verdict(&result, "prints");
    assert_eq!(failed["place"]["line"], 3, "{failed:#}");
    assert!(failed["message"].to_string().contains("stack overflow"), "{failed:#}");
}

#[test]
fn too_much_memory_is_the_memory_limit() {
    if installed("go") {
        let fills = "a := make([]byte, 200<<20); for i := range a { a[i] = 1 }; fmt.Scanln(); fmt.Print(a[0])";
        let rubric = one_check("[[check.case]]\nsteps = [{ type = '' }, { number = 1 }]");
        let assignment = folder(&[("assignment.toml", rubric + "[limits]\nmemory_mb = 64")]);
        let work = folder(&[("a.go", program("", fills))]);
        let result = check(assignment.path().to_str().unwrap(), work.path());
        assert_eq!(verdict(&result, "it")["cause"], "memory-limit", "{result:#}");
    }
}

#[test]
fn what_this_machine_lacks_goes_to_review() {
    if !installed("go") {
        return;
    }
    let colored = program(r#""github.com/fatih/color""#, "fmt.Print(color.RedString(\"a\"))");
    assert_review(&[("a.go", &colored)], "missing-library");
    let manifest = "module a\nrequire github.com/fatih/color v1.0.0";
    let with_namesake =
        [("a.go", &*colored), ("go.mod", manifest), ("color/a.go", "package color")];
    assert_review(&with_namesake, "missing-library");
    assert_review(&[("a.go", program(r#""C""#, "fmt.Print(C.f())"))], "unsupported");
    let future = program(r#""strings""#, "fmt.Print(strings.Future())");
    assert_review(&[("a.go", &*future), ("go.mod", "module a\ngo 1.99")], "language-version");
}

#[test]
fn a_recent_feature_runs_or_goes_to_review() {
    if !installed("go") {
        return;
    }
    for (imports, body) in [
        ("", "fmt.Print(\"sum=\", max(1, 42))"),
        ("", "for i := range 43 { fmt.Println(\"sum=\" + fmt.Sprint(i)) }"),
        (r#""slices""#, "fmt.Print(\"sum=\", slices.Max([]int{42}))"),
    ] {
        let result = grade(&[("a.go", program(imports, body))]);
        if verdict(&result, "builds")["cause"] != "language-version" {
            assert_ran(&result);
        }
    }
}

#[test]
fn the_teacher_can_supply_files_and_flags() {
    if !installed("go") {
        return;
    }
    let supplied = [
        ("supplied/forty.go", "package main\nfunc forty() int { return 40 }"),
        ("supplied/two.go", "package two\nconst N = 2"),
    ];
    let main = program(r#""course/two""#, "fmt.Print(\"sum=\", forty() + two.N)");
    let files = [("hw/a.go", &*main), ("hw/old.go", "package main\nfunc forty() int { return 0 }")];
    assert_ran(&grade_with("flags.go = ['-N']", &supplied, &files));
    let result = grade_with("flags.go = ['-no-such-flag']", &supplied, &files);
    assert_eq!(verdict(&result, "builds")["status"], "error", "{result:#}");
}

#[test]
fn a_program_builds_without_a_cache_folder() {
    if installed("go") {
        let assignment = assignment("", &[]);
        let work = folder(&[("a.go", "package main\nfunc main() { println(\"sum=42\") }")]);
        let mut viva = viva();
        viva.env("XDG_CACHE_HOME", work.path().join("a.go")).args(["check", "--format", "json"]);
        let output = viva.arg(assignment.path().join("sum")).arg(work.path()).output().unwrap();
        assert_ran(&serde_json::from_slice(&output.stdout).unwrap());
    }
}

#[test]
fn source_checks_see_loops_recursion_and_calls() {
    if !installed("go") {
        return;
    }
    let nested = program("", "for range \"ab\" { for n := 0; n < 2; { n++; fmt.Print(n) } }");
    let closure = program(
        "",
        "var f func(int); f = func(n int) { if n > 0 { f(n - 1) } }; f(2); fmt.Print()",
    );
    let library = program(r#""math"; "sort""#, "sort.Ints(nil); fmt.Print(math.Sqrt(2))");
    for (rule, text, expected) in [
        ("uses = ['nested-loops'], avoids = ['recursion']", &nested, "passed"),
        ("uses = ['recursion'], avoids = ['loop']", &closure, "passed"),
        ("uses = ['loop']", &closure, "failed"),
        ("calls = ['sqrt']", &library, "passed"),
        ("never_calls = ['sort']", &library, "failed"),
    ] {
        assert_eq!(status(&format!("source = {{ {rule} }}"), text), expected, "{rule}");
    }
}

const DOUBLES: &str = "package main
import \"fmt\"
func main() {
\tnumber, total := 0, 0
\tfmt.Scan(&number)
\tfor i := 0; i < 2; i++ {
\t\ttotal += number
\t}
\tfmt.Println(total)
}";

fn doubling() -> String {
    let case = |n| format!("[[check.case]]\nstdin = '{n}'\nsteps = [{{ number = {} }}]\n", 2 * n);
    one_check(&(1..=10).map(case).collect::<String>())
}

#[test]
fn the_search_repairs_a_slip() {
    if !installed("go") {
        return;
    }
    let assignment = folder(&[("assignment.toml", doubling())]);
    for (meant, typed) in [("i < 2", "i <= 2"), ("Println", "println"), ("i := 0", "i = 0")] {
        let work = folder(&[("a.go", DOUBLES.replace(meant, typed))]);
        let mut viva = searching_viva();
        viva.args(["check", "--reveal", "--format", "json"]).args([assignment.path(), work.path()]);
        let result: Value = serde_json::from_slice(&viva.output().unwrap().stdout).unwrap();
        let after = result["repair"]["edits"][0]["after"].as_str();
        assert!(after.is_some_and(|it| it.contains(meant)), "{typed}: {result:#}");
    }
}

#[test]
fn an_assignment_with_a_go_reference_is_verified() {
    if installed("go") {
        let assignment = folder(&[
            ("assignment.toml", &*doubling()),
            ("handout.md", "Do it."),
            ("reference/a.go", DOUBLES),
        ]);
        let verified = viva().arg("verify").arg(assignment.path()).assert().success();
        assert!(String::from_utf8_lossy(&verified.get_output().stdout).contains("the cases catch"));
    }
}
