//! viva beside check50, pexpect, rexpect and the floor, on the same programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::loops;
use crate::measure::{checkout, result, side_by_side, viva};
use crate::script::{self, Case, Script};

pub fn floor() {
    let bench = Bench::new("guess.c", |_| script::guess());
    let check = |jobs| bench.within(viva(["check", "guess", "program", "--jobs", jobs]));
    let dialogues = result(check("1"))["dialogues"].as_f64().unwrap();
    let measured = side_by_side(3, |tool| match tool {
        0 => bench.own_loop(loops::BARE),
        1 => check("1"),
        _ => check("2"),
    });
    let floor = measured[0].median();
    println!("the floor, 101 dialogues      {}", measured[0]);
    for (jobs, viva) in (1..).zip(&measured[1..]) {
        let (whole, each) = (viva.median() / floor, viva.median() / dialogues / (floor / 101.0));
        println!(
            "viva -j{jobs}, {dialogues} dialogues       {viva}  {whole:.2}x in all, {each:.2}x a dialogue"
        );
    }
}

pub fn guess() {
    for file in ["guess.c", "guess.py", "Guess.java"] {
        Bench::new(file, |_| script::guess()).compare("guess");
    }
}

pub fn magic() {
    for file in ["magic.c", "magic.py", "Magic.java"] {
        Bench::new(file, |_| script::magic()).compare("magic");
    }
}

pub fn go_fish() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let address = format!("127.0.0.1:{port}");
    let mut server = viva(["serve", "--listen", &address]).stdout(Stdio::null()).spawn().unwrap();
    for file in ["fish.c", "fish.py", "Fish.java"] {
        let games = |source: &Path| {
            let mut check = viva(["check", "go-fish"]);
            check.arg(source);
            script::go_fish(result(check)["dialogues"].as_u64().unwrap() as usize)
        };
        Bench { server: address.clone(), ..Bench::new(file, games) }.compare("go-fish");
    }
    server.kill().unwrap();
    server.wait().unwrap();
}

pub fn program(file: &str) -> PathBuf {
    checkout("harness/viva/benches/speed/programs").join(file)
}

/// A folder with one program in it, built, and the other tools' script.
struct Bench {
    folder: TempDir,
    file: &'static str,
    server: String,
}

impl Bench {
    fn new(file: &'static str, cases: impl Fn(&Path) -> Vec<Case>) -> Bench {
        let folder = tempfile::tempdir().unwrap();
        fs::copy(program(file), folder.path().join(file)).unwrap();
        let (stem, extension) = file.split_once('.').unwrap();
        let mut library = "";
        if stem.eq_ignore_ascii_case("fish") {
            library = "fishnet.c";
            for supplied in
                fs::read_dir(checkout("assignments/go-fish/supplied")).unwrap().flatten()
            {
                fs::copy(supplied.path(), folder.path().join(supplied.file_name())).unwrap();
            }
        }
        let (build, run) = match extension {
            "c" => (format!("gcc -o program {file} {library}"), "./program".to_owned()),
            // Without -S, whatever is installed here could add to each start.
            "py" => (String::new(), format!("{} -S {file}", real_python())),
            _ => (
                format!("javac {file}"),
                format!("java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 {stem}"),
            ),
        };
        let words = |line: String| line.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        let script = Script { build: words(build), run: words(run), cases: cases(&program(file)) };
        if let [tool, arguments @ ..] = &script.build[..] {
            succeed(Command::new(tool).args(arguments).current_dir(&folder));
        }
        let checks = folder.path().join(".checks");
        fs::create_dir(&checks).unwrap();
        for place in [folder.path(), &checks] {
            fs::write(place.join(script::FILE), serde_json::to_vec(&script).unwrap()).unwrap();
        }
        fs::copy(peer("with_check50.py"), checks.join("__init__.py")).unwrap();
        fs::write(checks.join(".cs50.yml"), "check50: true\n").unwrap();
        Bench { folder, file, server: String::new() }
    }

    fn within(&self, mut command: Command) -> Command {
        command.current_dir(&self.folder).env("FISH_SERVER", &self.server);
        command
    }

    fn own_loop(&self, flag: &str) -> Command {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg(flag);
        self.within(command)
    }

    fn compare(&self, assignment: &str) {
        let tools = ["viva", "check50", "pexpect", "rexpect", "the floor"];
        let installed = python_peers();
        let measured = side_by_side(tools.len(), |tool| {
            let mut command;
            match tools[tool] {
                "viva" => command = viva(["check", assignment, self.file]),
                "check50" => {
                    command = Command::new(installed.join("check50"));
                    command.args(["--dev", ".checks", "-o", "json"]).env("CHECK50_WORKERS", "2");
                    command.stderr(Stdio::null());
                }
                "pexpect" => {
                    command = Command::new(installed.join("python"));
                    command.arg(peer("with_pexpect.py"));
                }
                "rexpect" => return self.own_loop(loops::REXPECT),
                _ => return self.own_loop(loops::BARE),
            }
            self.within(command)
        });
        for (tool, one) in tools.iter().zip(&measured) {
            println!(
                "{:11} {tool:10} {one} {:7.2}x viva",
                self.file,
                one.median() / measured[0].median()
            );
        }
    }
}

fn peer(file: &str) -> PathBuf {
    checkout("harness/viva/benches/speed/peers").join(file)
}

/// The folder of commands of a virtual environment with check50 and pexpect in it.
fn python_peers() -> PathBuf {
    let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
    let commands = environment.join("bin");
    if !commands.join("check50").exists() {
        succeed(Command::new("python3").args(["-m", "venv"]).arg(&environment));
        succeed(Command::new(commands.join("pip")).args([
            "install",
            "-q",
            "check50~=3.5",
            "pexpect",
        ]));
    }
    commands
}

/// The interpreter itself, since a shim in front of it would slow the other tools.
fn real_python() -> String {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    String::from_utf8(asked.unwrap().stdout).unwrap()
}

pub fn succeed(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?} failed");
}
