//! Tests of Go Fish as students and teachers use it: the server, the libraries, the explanations
//! and the tournament.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Output, Stdio};

use predicates::str::contains;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{check, checkout, folder, installed, verdict, viva};

/// `viva serve` on a free port of the loopback interface.
struct Server {
    process: Child,
    log: BufReader<ChildStdout>,
    address: String,
}

impl Server {
    fn start() -> Server {
        let mut command = Command::new(env!("CARGO_BIN_EXE_viva"));
        command.args(["serve", "--listen", "127.0.0.1:0", "--seed", "1"]).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let log = BufReader::new(process.stdout.take().unwrap());
        let mut server = Server { process, log, address: String::new() };
        server.address = server.logged("Go Fish is served on ");
        server
    }

    /// Returns the rest of the next log line that begins with `start`.
    fn logged(&mut self, start: &str) -> String {
        let mut lines = (&mut self.log).lines().map(Result::unwrap);
        lines.find_map(|line| line.strip_prefix(start).map(str::to_owned)).unwrap()
    }

    fn connect(&self, hello: &str) -> BufReader<TcpStream> {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(hello.as_bytes()).unwrap();
        BufReader::new(stream)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A client that is built in its own folder, with the commands from the handout.
struct Client {
    folder: TempDir,
    run: &'static [&'static str],
}

impl Client {
    fn build(files: &[&str], build: &[&str], run: &'static [&'static str]) -> Client {
        let read = |path: &&str| std::fs::read(checkout(path)).unwrap();
        let named = files.iter().map(|path| (path.rsplit('/').next().unwrap(), read(path)));
        let folder = folder(&named.collect::<Vec<_>>());
        if let [tool, arguments @ ..] = build {
            assert_cmd::Command::new(tool).args(arguments).current_dir(&folder).assert().success();
        }
        Client { folder, run }
    }

    fn python() -> Client {
        let files =
            ["fixtures/go-fish/correct/remembers.py", "assignments/go-fish/supplied/fishnet.py"];
        Client::build(&files, &[], &["python3", "remembers.py"])
    }

    fn c() -> Client {
        let files = [
            "fixtures/go-fish/correct/remembers.c",
            "assignments/go-fish/supplied/fishnet.c",
            "assignments/go-fish/supplied/fishnet.h",
        ];
        Client::build(&files, &["gcc", "-std=c99", "remembers.c", "fishnet.c"], &["./a.out"])
    }

    fn rust() -> Client {
        let files = ["reference/go-fish/level_two.rs", "assignments/go-fish/supplied/fishnet.rs"];
        Client::build(&files, &["rustc", "--edition=2021", "level_two.rs"], &["./level_two"])
    }

    fn java(library: &str) -> Client {
        let files = [
            "reference/go-fish/GoFish.java",
            "assignments/go-fish/supplied/Console.java",
            "assignments/go-fish/supplied/FishNet.java",
            "assignments/go-fish/starter/FishHuman.java",
        ];
        let build = ["javac", "-proc:none", "GoFish.java", library, "Console.java"];
        Client::build(&files, &build, &["java", "GoFish"])
    }

    fn command(&self, address: &str) -> Command {
        let mut command = Command::new(self.run[0]);
        command.args(&self.run[1..]).current_dir(&self.folder).env("FISH_SERVER", address);
        command
    }

    fn start(&self, address: &str, name: &str, opponent: &str) -> Child {
        let mut command = self.command(address);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.env("FISH_NAME", name).spawn().unwrap();
        writeln!(child.stdin.take().unwrap(), "{opponent}").unwrap();
        child
    }
}

/// Lets two clients play each other, and checks their last lines against the server's log. It then
/// checks the error that each prints when there is no server.
fn play_each_other(clients: [Client; 2]) {
    let mut server = Server::start();
    let ann = clients[0].start(&server.address, "Ann Sample", "ben");
    let ben = clients[1].start(&server.address, "ben", " ann sample");
    let said = [ann, ben].map(|child| child.wait_with_output().unwrap().stdout);
    let said = said.map(|bytes| String::from_utf8(bytes).unwrap());
    let score = server.logged("game 1: ");
    let books = |name| score.split(", ").find_map(|it| it.strip_prefix(name)?.parse::<u8>().ok());
    let (anns, bens) = (books("ann_sample ").unwrap(), books("ben ").unwrap());
    assert_eq!(said.each_ref().map(|it| it.ends_with("I won!\n")), [anns > bens, bens > anns]);
    assert_eq!(said.each_ref().map(|it| it.ends_with("tie.\n")), [anns == bens; 2]);

    // The local port of an open connection is reserved for this test, and nothing listens on it.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let connection = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let address = connection.local_addr().unwrap().to_string();
    for client in clients {
        let Output { stderr, .. } =
            client.start(&address, "ann", "bob").wait_with_output().unwrap();
        let sentence = format!(
            "No Go Fish server answers at {address}: start one with `viva serve` in another terminal.\n"
        );
        assert_eq!(String::from_utf8(stderr).unwrap(), sentence);
    }
}

#[test]
fn a_java_and_a_python_client_play_each_other() {
    if installed("javac") && installed("python3") {
        play_each_other([Client::java("FishNet.java"), Client::python()]);
    }
}

#[test]
fn a_c_and_a_rust_client_play_each_other() {
    if installed("gcc") {
        play_each_other([Client::c(), Client::rust()]);
    }
}

#[test]
fn a_person_plays_the_java_client_with_no_server() {
    if !installed("javac") {
        return;
    }
    let client = Client::java("FishHuman.java");
    let mut command = client.command("");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut keyboard = child.stdin.take().unwrap();
    writeln!(keyboard, "sam").unwrap();
    let mut lines = Vec::new();
    for line in BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap) {
        if let Some((_, hand)) = line.split_once("Your hand: [") {
            writeln!(keyboard, "{}", hand.split([',', ']']).next().unwrap()).unwrap();
        }
        lines.push(line);
    }
    assert!(child.wait().unwrap().success());
    let count = |text| lines.iter().filter(|line| line.contains(text)).count();
    let expected = match count("The program lays down").cmp(&count("You lay down")) {
        std::cmp::Ordering::Greater => "I won!",
        std::cmp::Ordering::Less => "sam won.",
        std::cmp::Ordering::Equal => "It's a tie.",
    };
    assert_eq!(lines.last().unwrap(), expected);
}

#[test]
fn a_misbehaving_client_ends_only_its_own_game() {
    let server = Server::start();
    let mut bystander = server.connect("FISH 1 cy memory\n");
    let told: Vec<_> =
        bystander.by_ref().lines().map(Result::unwrap).take_while(|it| it != "1").collect();
    for bad_input in [&b"\xff\x00 rubbish\n"[..], &[b'9'; 10_000], b"ASK 13 8\n", b""] {
        let mut misbehaving = server.connect("FISH 1 ann ben\n");
        let opponent = server.connect("FISH 1 ben ann\n");
        misbehaving.by_ref().lines().find(|line| line.as_ref().unwrap().starts_with("2 "));
        misbehaving.get_mut().write_all(bad_input).unwrap();
        let _still_connected = (!bad_input.is_empty()).then_some(misbehaving);
        assert_eq!(opponent.lines().last().unwrap().unwrap(), "9 2");
    }
    let kept = |rank: &&str| !told.iter().any(|line| line.starts_with(&format!("5 {rank} ")));
    let rank = told.iter().filter_map(|line| line.strip_prefix("2 ")).find(kept).unwrap();
    writeln!(bystander.get_mut(), "ASK {rank} {}", told.len() + 1).unwrap();
    assert!(bystander.lines().next().unwrap().unwrap().starts_with(&format!("3 {rank} ")));
}

fn faulty(name: &str) -> PathBuf {
    checkout("fixtures/go-fish/faulty").join(name)
}

#[test]
fn a_failure_shows_the_ignored_message_and_the_correct_hand() {
    if !installed("gcc") || !installed("python3") {
        return;
    }
    for (sample, id, ignored, words) in [
        ("ignores-asked.py", "legal", "ASKED", "you handed your"),
        ("ignores-booked.c", "legal", "BOOKED", "laid down as a book"),
        ("ignores-received.c", "legal", "RECEIVED", "loses track of cards that it was given"),
        ("ignores-drew.py", "finishes", "DREW", "loses track of cards that it was given"),
    ] {
        let result = check("go-fish", faulty(sample));
        let verdict = verdict(&result, id);
        let text = format!("{} {}", verdict["message"], verdict["hint"]);
        assert!(text.contains(ignored) && text.contains(words), "{text}");
        let table = &verdict["exhibits"][0];
        let marked = &table["rows"][table["marked"][0].as_u64().unwrap() as usize];
        assert!(marked[1].as_str().unwrap().starts_with(ignored), "{table}");
    }
}

#[test]
fn a_failure_marks_the_step_at_which_it_went_wrong() {
    if !installed("gcc") {
        return;
    }
    for (sample, id, step) in [
        ("skips-its-turn.c", "finishes", "YOUR_TURN"),
        ("spins-when-asked.c", "finishes", "ASKED"),
        ("quits-on-empty-hand.c", "finishes", "BOOKED"),
        ("reads-past-the-end.c", "finishes", "GAME_OVER"),
        ("floods-at-the-end.c", "finishes", "GAME_OVER"),
        ("ignores-error.c", "finishes", "ERROR"),
        ("tie-is-a-loss.c", "winner", "tie"),
        ("says-game-over.c", "winner", "Game over"),
    ] {
        let result = check("go-fish", faulty(sample));
        let table = &verdict(&result, id)["exhibits"][0];
        let mut marked = table["marked"].as_array().expect(sample).iter();
        let row = |at: &Value| table["rows"][at.as_u64().unwrap() as usize].to_string();
        assert!(marked.any(|at| row(at).contains(step)), "{sample}: {table}");
    }
}

fn tournament(class: &Path, out: &Path, jobs: &str) -> Value {
    let mut command = viva();
    command.args(["tournament", "go-fish"]).arg(class).arg("--out").arg(out);
    command
        .args(["--games", "40", "--jobs", jobs])
        .assert()
        .success()
        .stdout(contains("broken did not play"));
    serde_json::from_slice(&std::fs::read(out.join("tournament.json")).unwrap()).unwrap()
}

#[test]
fn a_tournament_ranks_forfeits_single_games_and_replays() {
    if !installed("gcc") {
        return;
    }
    let strong = std::fs::read_to_string(checkout("fixtures/go-fish/correct/remembers.c")).unwrap();
    let weak = strong.replace("priority[rank] > priority[best]", "0");
    let crash = "fish_get_message(m); if (clock == 1 && m[1] < 3) __builtin_trap();";
    let shaky = weak.replace("fish_get_message(m);", crash);
    let class = folder(&[
        ("strong.c", &*strong),
        ("weak.c", &weak),
        ("shaky.c", &shaky),
        ("broken.c", "int main() {"),
    ]);
    let outs = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let record = tournament(class.path(), outs[0].path(), "1");
    assert_eq!(record, tournament(class.path(), outs[1].path(), "3"));

    let standings = record["standings"].as_array().unwrap();
    assert_eq!(standings[0]["id"], "strong");
    assert!(standings[0]["interval"][0].as_f64() > standings[1]["share"].as_f64());
    for standing in standings {
        let forfeits = standing["forfeits"].as_u64().unwrap();
        assert_eq!((1..20).contains(&forfeits), standing["id"] == "shaky", "{standing}");
    }

    let replay = |more: &[&str]| {
        viva().args(["tournament", "--replay"]).arg(outs[0].path()).args(more).assert()
    };
    replay(&[]).success().stdout(contains("shaky forfeits, as it crashed"));
    let games = record["games"].as_array().unwrap();
    let (number, game) = (1..).zip(games).find(|(_, game)| game["forfeit"].is_null()).unwrap();
    let moves = game["requests"].as_array().unwrap().len();
    replay(&["--game", &number.to_string()]).success().stdout(contains(format!("\n{moves}. ")));
    replay(&["--game", "999"]).code(2).stderr(contains("from 1 to 60"));
}
