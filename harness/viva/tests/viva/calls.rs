//! Wrong calls, and what the binary writes for shells and `man`.

use predicates::str::contains;

use crate::support::{folder, viva};

#[test]
fn each_usage_error_says_what_to_do() {
    let place = folder(&[("a.py", "print(1)"), ("cut.zip", "PK"), ("class/sam.py", "")]);
    for (call, advice) in [
        ("chek", "a similar subcommand exists: 'check'"),
        ("start", "viva start guess"),
        ("start gues", "name a bundled one"),
        ("start guess a.py", "name a folder"),
        ("start cut.zip", "download it again"),
        ("check", "name the assignment and your work"),
        ("check a.py guess", "viva check guess a.py"),
        ("check guess b.py", "`ls` shows the names"),
        ("check guess a.py a.py", "name their folder"),
        ("check guess a.py --jobs 0", "from 1 up"),
        ("check guess a.py --format xml", "possible values"),
        ("check guess a.py --watch --format json", "viva check --watch"),
        ("play big-o a.py", "`viva check` reads"),
        ("play go-fish a.py", "viva serve"),
        ("grade guess class", "--out graded"),
        ("grade guess klass --out out", "check the path's spelling"),
        ("grade guess a.py --out out", "use `viva check`"),
        ("grade guess class --out out --course no.toml", "check the path's spelling"),
        ("grade guess class --out a.py", "name another path"),
        ("grade guess class --out out --shard 4/3", "write K/N"),
        ("review class", "name the folder that `viva grade` had as --out"),
        ("rescore class", "name the folder that `viva grade` had as --out"),
        ("export class", "name the folder that `viva grade` had as --out"),
        ("merge class --out out", "Run `viva grade`"),
        ("autograder guess", "viva autograder gradescope guess"),
        ("new class", "Name a new folder"),
        ("record class", "`viva new` makes one"),
        ("verify", "Name an assignment's folder"),
        ("kit guess --out kit", "--out kit.zip"),
        ("doctor who", "viva doctor"),
        ("serve 7452", "viva serve --listen"),
        ("tournament guess class --out out", "try `go-fish`"),
        ("completions tcsh", "possible values"),
        ("man a.py", "name another path"),
    ] {
        let called = viva().current_dir(place.path()).args(call.split(' ')).assert();
        called.append_context("call", call).code(2).stdout("").stderr(contains(advice));
    }
}

#[test]
fn bash_completes_a_flag() {
    let script = viva().args(["completions", "bash"]).output().unwrap().stdout;
    let tab =
        "COMP_WORDS=(viva check --wat); COMP_CWORD=2; _viva viva --wat check; echo $COMPREPLY";
    let mut bash = assert_cmd::Command::new("bash");
    bash.write_stdin([&script, tab.as_bytes()].concat()).assert().stdout("--watch\n");
}

#[test]
fn each_command_has_a_man_page_with_its_example() {
    let pages = tempfile::tempdir().unwrap();
    viva().arg("man").arg(pages.path()).assert().success();
    let read = |name| std::fs::read_to_string(pages.path().join(name)).unwrap();
    assert!(read("viva.1").contains(r"viva\-start(1)"));
    assert!(read("viva-start.1").contains("viva start guess"));
}

#[test]
fn a_closed_pipe_is_ignored_and_a_full_device_is_an_error() {
    for call in ["doctor", "completions bash"] {
        let run = |stdout: std::process::Stdio| {
            let mut viva = std::process::Command::new(env!("CARGO_BIN_EXE_viva"));
            let output = viva.args(call.split(' ')).stdout(stdout).output().unwrap();
            (output.status.code(), String::from_utf8(output.stderr).unwrap())
        };
        let (_, closed) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
        assert_eq!(run(closed.into()), run(std::process::Stdio::null()), "{call}");
        if let Ok(full) = std::fs::File::options().write(true).open("/dev/full") {
            let (status, message) = run(full.into());
            assert_eq!(status, Some(2), "{call}");
            assert!(message.starts_with("error: cannot write to standard output"), "{message}");
        }
    }
}
