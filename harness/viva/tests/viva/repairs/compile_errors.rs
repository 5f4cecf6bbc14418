//! Programs that do not compile because of one or two tokens.

use serde_json::Value;

use crate::support::{folder, installed, searching_viva};

/// Makes each slip in a program that doubles a number, and checks that the repair undoes it. A slip
/// is a list of texts, each with what was typed in its place.
fn assert_undone(tool: &str, name: &str, program: &str, slips: &[&[(&str, &str)]]) {
    if !installed(tool) {
        return;
    }
    let mut rubric =
        "format = 1\n[[check]]\nid = 'it'\npoints = 1\nrule = 'Doubles it.'\n".to_owned();
    for n in 1..=10 {
        rubric += &format!("[[check.case]]\nstdin = '{n}'\nsteps = [{{ number = {} }}]\n", 2 * n);
    }
    let assignment = folder(&[("assignment.toml", rubric)]);
    for slip in slips {
        let make = |text: String, (meant, typed): &(&str, &str)| text.replacen(meant, typed, 1);
        let wrong = slip.iter().fold(program.to_owned(), make);
        let work = folder(&[(name, &wrong)]);
        let mut viva = searching_viva();
        viva.args(["check", "--reveal", "--format", "json"]).args([assignment.path(), work.path()]);
        let result: Value = serde_json::from_slice(&viva.output().unwrap().stdout).unwrap();
        let mut lines: Vec<_> = wrong.lines().collect();
        for edit in
            result["repair"]["edits"].as_array().unwrap_or_else(|| panic!("{slip:?}: {result:#}"))
        {
            lines[edit["line"].as_u64().unwrap() as usize - 1] = edit["after"].as_str().unwrap();
        }
        lines.retain(|line| !line.is_empty());
        assert_eq!(lines.join("\n"), program, "{slip:?}");
    }
}

#[test]
fn c() {
    let program = "#include <stdio.h>
int main(void) {
    int number, total = 0;
    scanf(\"%d\", &number);
    for (int i = 0; i < 2; i++) {
        total += number;
    }
    printf(\"%d\\n\", total);
}";
    let slips: [&[_]; 3] = [
        &[("    }\n", "")],
        &[("printf", "print"), ("= 0;", "= 0")],
        &[("&number);", "&number;"), ("total +=", "total -=")],
    ];
    assert_undone("gcc", "main.c", program, &slips);
}

#[test]
fn cpp() {
    let program = "#include <iostream>
using namespace std;
int main() {
    int n;
    cin >> n;
    cout << 2 * n << endl;
}";
    assert_undone("g++", "main.cpp", program, &[&[("using namespace std;\n", "")]]);
}

#[test]
fn python() {
    let program = "n = int(input())
if n == 0:
    print(\"nothing\")
else:
    n *= 2
    print(n)";
    let slips: [&[_]; 5] = [
        &[("==", "=")],
        &[("else:", "else")],
        &[("    print(n)", "     print(n)")],
        &[("input())", "input()")],
        &[("nothing\"", "nothing")],
    ];
    assert_undone("python3", "main.py", program, &slips);
}

#[test]
fn java() {
    let program = "import java.util.*;
public class Main {
    public static void main(String[] args) {
        int number = new Scanner(System.in).nextInt();
        System.out.println(2 * number);
    }
}";
    let slips: [&[_]; 1] = [&[("import java.util.*;\n", ""), ("* number", "* nubmer")]];
    assert_undone("javac", "Main.java", program, &slips);
}

#[test]
fn javascript() {
    let program = "function twice(n) {
  return 2 * n;
}
console.log(twice(require('fs').readFileSync(0, 'utf8')));";
    assert_undone("node", "main.js", program, &[&[("function", "fucntion")], &[(")));", "))));")]]);
}

#[test]
fn rust() {
    let program = "fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    println!(\"{}\", 2 * line.trim().parse::<i32>().unwrap());
}";
    assert_undone("rustc", "main.rs", program, &[&[("let mut", "let")]]);
}
