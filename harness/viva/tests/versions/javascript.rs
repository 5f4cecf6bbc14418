//! JavaScript's host.

use viva_model::dialogue::{End, Input, Limit};

use crate::subject::{CALLS, DIALOGUES, Subject, piping, results, seen};

crate::tests![
    dialogues_are_like_real_ones,
    calls_are_like_real_ones,
    a_bad_version_spoils_only_its_own_run,
    what_the_host_cannot_serve_runs_in_a_real_process,
];

const READLINE: &str = "const readline = require('readline');
const rl = readline.createInterface({ input: process.stdin, output: process.stdout });
const ask = (text) => new Promise((resolve) => rl.question(text, resolve));
async function main() {
  let total = 0;
  for (let n; (n = Number(await ask('Número? '))); ) total += n * 2;
  await new Promise((resolve) => setTimeout(resolve, 2));
  console.log('sum', total);
  rl.close();
}
main();
";
const WHOLE_INPUT: &str = "const words = require('fs').readFileSync(0, 'utf8').split(/\\s+/);
total = globalThis.total ?? 0
for (const n of words) total += n * 2
console.log('sum', total, process.argv.slice(2));
";
const PROMPT: &str = "const prompt = require('prompt-sync')();
let total = 0, n;
do { n = Number(prompt('Next: ')); total += n * 2; } while (n);
console.log('sum', total);
";

fn dialogues_are_like_real_ones() {
    let edits = [
        ("n * 2", "n * 3"),
        ("n * 2", "n * * 2"),
        ("n * 2", "n.x.y"),
        ("'sum'", "process.exit(3)"),
    ];
    let typed = [Input::typing(&["1", "2", "0"]), Input::typing(&["1"])];
    let piped = [piping("5 6\n", &["a b"]), piping("", &[])];
    for (text, inputs) in [(READLINE, &typed), (PROMPT, &typed), (WHOLE_INPUT, &piped)] {
        let Some(subject) = Subject::new(DIALOGUES, &[("main.js", text)], &edits) else { return };
        assert!(subject.compare(|program| inputs.each_ref().map(|input| seen(program, input))));
    }
}

fn calls_are_like_real_ones() {
    let text = "const calls = [];
function f(n) { calls.push(n); console.log('é', calls.length); return [n, half(n)]; }
const half = (n) => n / 2;
function fill(items) { items.push(1); }
class Stack { top() { return 7; } }
console.log(f(1));
";
    let edits =
        [("n / 2", "n.x.y"), ("n / 2", "n / / 2"), ("n / 2", "process.exit(4)"), ("7", "8")];
    let sequences = ["f(4); f(5)", "f(6)", "fill([])", "s = Stack(); s.top()", "g()"];
    let Some(subject) = Subject::new(CALLS, &[("work.js", text)], &edits) else { return };
    assert!(subject.compare(|program| results(program, &sequences)));
}

fn a_bad_version_spoils_only_its_own_run() {
    let edits = [
        "for (;;);",
        "while (true) try { do total++; while (true) } catch {}",
        "for (;;) await null;",
        "setInterval(() => {}, 1000);",
        "for (let i = 0; i < 9; i++) console.log('x'.repeat(50000));",
        "const f = () => f(); f();",
        "const hog = Buffer.alloc(600 << 20, 1); /(a*)*b/.test('a'.repeat(28));",
    ]
    .map(|code| format!("let total = 0; {code}"));
    let edits = edits.each_ref().map(|code| ("let total = 0;", code.as_str()));
    let Some(subject) = Subject::new(DIALOGUES, &[("main.js", READLINE)], &edits) else { return };
    let ends: [fn(&End) -> bool; 7] = [
        |end| *end == End::Limit(Limit::Cpu),
        |end| *end == End::Limit(Limit::Cpu),
        |end| *end == End::Limit(Limit::Cpu),
        |end| *end == End::Limit(Limit::Cpu),
        |end| *end == End::Limit(Limit::Output),
        |end| matches!(end, End::Crashed(crash) if crash.summary.starts_with("RangeError")),
        |end| matches!(end, End::Limit(Limit::Memory | Limit::Cpu)),
    ];
    subject.assert_ends(&Input::typing(&["1", "0"]), &ends);
}

fn what_the_host_cannot_serve_runs_in_a_real_process() {
    let text = "console.log(require('fs').existsSync('nothing'), 21 * 2);\n";
    let Some(subject) =
        Subject::new(DIALOGUES, &[("main.js", text)], &[("* 2", "* 3"), ("* 2", "* 4")])
    else {
        return;
    };
    assert!(!subject.compare(|program| seen(program, &Input::default())));
}
