//! A reused Node process gives the same transcripts as new ones.

use viva_model::dialogue::{Input, Reply, Setup};

use crate::subject::{assert_same, build, piping, run};

crate::tests![
    every_way_of_reading_works_in_one_process,
    nothing_reaches_the_next_dialogue,
    errors_are_reported_as_in_a_new_process,
    a_program_that_cannot_be_stopped_still_gets_its_transcripts,
];

/// Each program reads two numbers.
const READERS: [(&str, &str); 11] = [
    (
        "main.cjs",
        "const rl = require('readline').createInterface(process.stdin, process.stdout);
         rl.on('close', () => console.log('bye'));
         rl.question('a? ', a => rl.question('b? ', b => { console.log(+a + +b); rl.close(); }));",
    ),
    (
        "main.cjs",
        "const rl = require('readline').createInterface({ input: process.stdin }), all = [];
         rl.on('line', line => all.push(line) == 2 && rl.close());
         rl.on('close', () => { console.log(all, process.argv.slice(2)); process.exit(3); });",
    ),
    (
        "main.mjs",
        "import { createInterface } from 'node:readline/promises';
         import { stdin as input, stdout as output, exit } from 'node:process';
         const rl = createInterface({ input, output });
         rl.on('close', () => exit(4));
         console.log(await rl.question('a? '), input.isTTY);
         rl.close();",
    ),
    (
        "main.mjs",
        "import readline from 'readline';
         for await (const line of readline.createInterface(process.stdin)) console.log(line * 2);",
    ),
    ("main.mjs", "import { readFileSync } from 'fs'; console.log(readFileSync(0).length);"),
    ("main.cjs", "console.log(require('fs').readFileSync(0, 'utf8').split('\\n', 3));"),
    (
        "main.cjs",
        "console.log(require('fs').readFileSync('/dev/stdin').length, require.main === module);",
    ),
    (
        "main.cjs",
        "const fs = require('fs'), file = fs.openSync('/dev/stdin', 'rs'), bytes = Buffer.alloc(9);
         try {
             for (const from of [0, file]) console.log(fs.readSync(from, bytes), bytes);
             process.exit();
         } finally { console.log('never'); }",
    ),
    (
        "main.cjs",
        "let length = 0;
         process.stdin.setEncoding('utf8').on('data', text => length += text.length);
         process.stdin.on('end', () => { console.log(length); process.exitCode = length % 5; });",
    ),
    (
        "main.cjs",
        "process.stdin.setRawMode?.(true);
         process.stdin.once('data', key => { console.log(key[0]); process.stdin.pause(); });",
    ),
    (
        "main.cjs",
        "const wait = require('util').promisify(setTimeout);
         setTimeout(() => console.log('timer'), 1);
         Promise.resolve().then(() => console.log('promise'));
         process.nextTick(() => console.log('tick'));
         process.on('exit', code => console.log('exit', code));
         wait(5).then(() => process.stdin.once('data', async () => {
             setInterval(() => console.log('never'), 1);
             try { process.exit(2); } catch { console.log('never'); }
         }));",
    ),
];

/// Dialogues that end by themselves, are stopped, end the input, or leave input unread.
fn inputs() -> Vec<Input> {
    let mut ended = Input::typing(&["7", "8"]);
    ended.replies.push(Reply::EndOfInput);
    let with_arguments = Setup { args: vec!["-x".into(), "é".into()], ..Setup::default() };
    vec![
        Input::typing(&["1", "2"]),
        Input::typing(&["3"]),
        piping("4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n"),
        Input::default(),
        Input { setup: with_arguments, ..ended },
        piping(""),
        piping("1\n2"),
        Input::typing(&["1", "2"]),
    ]
}

/// Checks the transcripts, and that one process made all the warm ones.
fn assert_same_in_one_process(files: &[(&str, &str)]) {
    let main = format!(
        "if (process.argv[2] == 'who') {{ console.log(process['p' + 'id']); process.exit(); }}\n{}",
        files[0].1
    );
    let Some(runner) = build(&[&[(files[0].0, main.as_str())], &files[1..]].concat(), false) else {
        return;
    };
    let who = || run(&runner, &Setup { args: vec!["who".into()], ..Setup::default() }, &[]);
    let first = who();
    assert_same(&runner, &inputs(), files[0].1);
    assert_eq!(who(), first, "the process was replaced: {}", files[0].1);
}

fn every_way_of_reading_works_in_one_process() {
    READERS.iter().for_each(|reader| assert_same_in_one_process(&[*reader]));
}

fn nothing_reaches_the_next_dialogue() {
    let main = "const fs = require('fs'), other = require('./other.cjs');
        console.log(typeof total, [].sum, Math.random.name, process.env.NOTE, fs.note, other.count++);
        console.log(process.exitCode, process.listenerCount('exit'), fs.readdirSync('.'));
        total = 1;
        Array.prototype.sum = Math.random = () => 0;
        process.env.NOTE = fs.note = 'left';
        process.exitCode = 1;
        process.on('exit', () => console.log('bye'));
        fs.writeFileSync('note', '');
        setTimeout(() => console.log('late'), 40000).unref();
        process.stdout.write = () => true;
        console.log = null;
        process.on('SIGINT', () => {});
        fs.readFileSync(0);";
    assert_same_in_one_process(&[("main.cjs", main), ("other.cjs", "exports.count = 0;")]);
}

fn errors_are_reported_as_in_a_new_process() {
    let ask = "process.stdin.once('data', async () => {";
    for (name, source) in [
        ("main.cjs", "console.log('start');\nmissing();".to_owned()),
        ("main.cjs", "console.log(fs.readFileSync(0));".to_owned()),
        ("main.cjs", format!("{ask}\n throw 'rejected'; }});")),
        ("main.cjs", format!("{ask} console.log(new Error('caught')); process.exit(); }});")),
        (
            "main.cjs",
            "process.on('exit', () => { process.nextTick(() => {}); null.x; });".to_owned(),
        ),
        ("main.mjs", "await 0;\nnull.x;".to_owned()),
        ("main.mjs", "await new Promise(() => {});".to_owned()),
    ] {
        let Some(runner) = build(&[(name, &source)], false) else { return };
        assert_same(&runner, &[Input::typing(&["1"]), piping("1"), Input::default()], &source);
    }
}

fn a_program_that_cannot_be_stopped_still_gets_its_transcripts() {
    for source in [
        "for (;;) try { console.log('bye'); process.exit(); } catch {}",
        "console.log(Object.isFrozen(Math)); Object.freeze(Math);",
    ] {
        let Some(runner) = build(&[("main.cjs", source)], false) else { return };
        assert_same(&runner, &vec![Input::default(); 5], source);
    }
}
