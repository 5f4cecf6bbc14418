//! Compares viva with check50, pexpect, rexpect and a minimal loop (the floor), on the same
//! programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::loops;
use crate::measure::{checkout, older_viva, result, side_by_side, succeed, viva};
use crate::script::{self, Case, Script};

/// Compares viva with the floor: first on a program that is already compiled, and then with the
/// build included on both sides.
pub fn floor() {
    let bench = Bench::new("guess.c", |_| script::guess());
    println!("without the build");
    bench.compare_with_floor("program", loops::BARE);
    println!("\nwith the gcc build, where the goal is under 1.5x the floor");
    bench.compare_with_floor("guess.c", loops::BUILD_AND_BARE);
}

pub fn guess() {
    for file in ["guess.c", "guess.py", "Guess.java"] {
        Bench::new(file, |_| script::guess()).compare("guess", older_viva());
    }
}

pub fn magic() {
    for file in ["magic.c", "magic.py", "Magic.java"] {
        Bench::new(file, |_| script::magic()).compare("magic", None);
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
        Bench { server: address.clone(), ..Bench::new(file, games) }.compare("go-fish", None);
    }
    server.kill().unwrap();
    server.wait().unwrap();
}

pub fn program(file: &str) -> PathBuf {
    checkout("harness/viva/benches/speed/programs").join(file)
}

/// A folder that contains one built program and the script for the other tools.
pub struct Bench {
    folder: TempDir,
    file: &'static str,
    server: String,
}

impl Bench {
    pub fn new(file: &'static str, cases: impl Fn(&Path) -> Vec<Case>) -> Bench {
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
            "js" => (String::new(), format!("node {file}")),
            _ => (
                format!("javac {file}"),
                format!("java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 {stem}"),
            ),
        };
        let words = |line: String| line.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        let script = Script { build: words(build), run: words(run), cases: cases(&program(file)) };
        script.build_in(folder.path());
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

    pub fn check50(&self) -> Command {
        let mut command = Command::new(python_peers().join("check50"));
        command.args(["--dev", ".checks", "-o", "json"]).env("CHECK50_WORKERS", "2");
        command.stderr(Stdio::null());
        self.within(command)
    }

    fn own_loop(&self, flag: &str) -> Command {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg(flag);
        self.within(command)
    }

    /// Times `viva check guess SUBMISSION` with one and two jobs, beside the loop that `flag` names.
    fn compare_with_floor(&self, submission: &str, flag: &str) {
        let mut binaries = vec![("viva", PathBuf::from(env!("CARGO_BIN_EXE_viva")))];
        binaries.extend(older_viva().map(|path| ("older viva", path)));
        let contenders: Vec<_> = ["1", "2"]
            .into_iter()
            .flat_map(|jobs| binaries.iter().map(move |(name, path)| (name, path, jobs)))
            .collect();
        let check = |index: usize| {
            let (_, binary, jobs) = contenders[index];
            let mut command = Command::new(binary);
            command.args(["check", "guess", submission, "--jobs", jobs]);
            self.within(command)
        };
        let measured = side_by_side(1 + contenders.len(), |index| match index {
            0 => self.own_loop(flag),
            _ => check(index - 1),
        });
        let (floor, floor_dialogues) = (&measured[0], script::guess().len() as f64);
        println!("{:14} {floor_dialogues} dialogues {floor}", "the floor");
        for (index, ((name, _, jobs), one)) in contenders.iter().zip(&measured[1..]).enumerate() {
            let dialogues = result(check(index))["dialogues"].as_f64().unwrap();
            let per_dialogue = one.median() / dialogues / (floor.median() / floor_dialogues);
            println!(
                "{name:10} -j{jobs} {dialogues} dialogues {one}  {} the floor, {per_dialogue:.2}x per dialogue",
                one.ratio_to(floor)
            );
        }
    }

    /// Times viva, the other tools and, if it is given, an older viva.
    fn compare(&self, assignment: &str, older_viva: Option<PathBuf>) {
        let mut tools = vec!["viva", "check50", "pexpect", "rexpect", "the floor"];
        if older_viva.is_some() {
            tools.insert(1, "older viva");
        }
        let installed = python_peers();
        let measured = side_by_side(tools.len(), |tool| {
            let mut command;
            match tools[tool] {
                "viva" => command = viva(["check", assignment, self.file]),
                "older viva" => {
                    command = Command::new(older_viva.as_ref().unwrap());
                    command.args(["check", assignment, self.file]);
                }
                "check50" => return self.check50(),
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
            println!("{:11} {tool:10} {one}  {} viva", self.file, one.ratio_to(&measured[0]));
        }
    }
}

pub fn peer(file: &str) -> PathBuf {
    checkout("harness/viva/benches/speed/peers").join(file)
}

/// The `bin` folder of a virtual environment that has check50, pexpect and Hypothesis.
pub fn python_peers() -> PathBuf {
    let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
    let commands = environment.join("bin");
    if !commands.join("hypothesis").exists() {
        succeed(Command::new("python3").args(["-m", "venv"]).arg(&environment));
        succeed(Command::new(commands.join("pip")).args([
            "install",
            "-q",
            "check50~=3.5",
            "pexpect",
            "hypothesis~=6.0",
        ]));
    }
    commands
}

/// The interpreter itself, since a shim in front of it would slow the other tools.
fn real_python() -> String {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    String::from_utf8(asked.unwrap().stdout).unwrap()
}
