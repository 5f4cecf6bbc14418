//! Piped input, arguments and files give the same transcripts warm as cold.

use viva_model::dialogue::{Input, Setup};

use crate::subject::{assert_same, build, piping, run};

crate::tests![
    piped_input_and_arguments_arrive_as_in_a_new_process,
    files_are_given_and_collected_as_in_a_new_process,
    a_difference_in_a_cited_piped_dialogue_is_found,
];

/// Each prints its arguments and its first line. If that line is `all`, it counts the others.
const PROGRAMS: [(&str, &str); 3] = [
    (
        "main.py",
        "import sys\n\
         print(sys.argv[1:], sys.stdin, sys.stdin.isatty(), sys.stdin.line_buffering)\n\
         line = input('? ')\n\
         print(repr(line), len(sys.stdin.readlines()) if line == 'all' else 0)",
    ),
    (
        "Main.java",
        "public class Main { public static void main(String[] args) throws Exception {
            System.out.println(args.length + java.util.Arrays.toString(args));
            var in = new java.io.BufferedReader(new java.io.InputStreamReader(System.in));
            String line = in.readLine();
            System.out.println(line + (\"all\".equals(line) ? in.lines().count() : 0));
        } }",
    ),
    (
        "main.cjs",
        "const fs = require('fs'), bytes = Buffer.alloc(4);
         console.log(process.argv.slice(2), fs.readSync(0, bytes), bytes);
         if (bytes == 'all\\n') console.log(fs.readFileSync(0).length);",
    ),
];

fn piped_input_and_arguments_arrive_as_in_a_new_process() {
    let with_arguments = |mut input: Input| {
        input.setup.args = ["-c", "", "two words", "é"].map(str::to_owned).to_vec();
        input
    };
    let more_than_a_pipe_holds = "line\n".repeat(50_000);
    let inputs = [
        piping("é\r\nunread\n"),
        Input::typing(&["typed"]),
        piping(""),
        with_arguments(piping(&format!("all\n{more_than_a_pipe_holds}"))),
        piping(&more_than_a_pipe_holds),
        with_arguments(Input::default()),
        piping("no line break"),
    ];
    for program in PROGRAMS {
        let Some(runner) = build(&[program], false) else { continue };
        assert_same(&runner, &inputs, program.0);
    }
}

fn files_are_given_and_collected_as_in_a_new_process() {
    let python = "import os\n\
        beside = os.path.join(os.path.dirname(__file__), 'in.txt')\n\
        print(sorted(os.listdir()), open(beside).read())\n\
        open('out.txt', 'a').write(open('in.txt').read())\n\
        1 / len(input())";
    let node = "const fs = require('fs');
        console.log(fs.readdirSync('.'), fs.readFileSync(__dirname + '/in.txt', 'utf8'));
        fs.appendFileSync('out.txt', fs.readFileSync('in.txt'));
        try { fs.readSync(0, Buffer.alloc(9)); process.exit(); }
        finally { fs.writeFileSync('out.txt', 'never'); }";
    let inputs = [("one", &["x"][..]), ("two", &[]), ("three", &[""])].map(|(text, lines)| {
        let (files, collect) = (vec![("in.txt".into(), text.into())], vec!["out.txt".into()]);
        Input { setup: Setup { files, collect, ..Setup::default() }, ..Input::typing(lines) }
    });
    for program in [("main.py", python), ("main.cjs", node)] {
        let Some(runner) = build(&[program], false) else { continue };
        assert_same(&runner, &inputs, program.0);
        assert_eq!(run(&runner, &inputs[0].setup, &["x"]).files["out.txt"], b"one");
    }
}

fn a_difference_in_a_cited_piped_dialogue_is_found() {
    // Only a warm dialogue may list the folder above its own.
    let source = "import os\nn = input()\n\
        try: print(n, n == '15' and bool(os.listdir('..')))\nexcept OSError: print(n, False)";
    let Some(runner) = build(&[("main.py", source)], false) else { return };
    for (cited, agrees) in [(12, true), (15, false)] {
        let all: Vec<_> =
            (10..40).map(|n| run(&runner, &piping(&n.to_string()).setup, &[])).collect();
        assert_eq!(runner.confirm(&[&all[cited - 10]], true).unwrap(), agrees);
    }
}
