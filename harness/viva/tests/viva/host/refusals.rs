//! What a host refuses, and that it serves everyone else in the meantime.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::{RIGHT, START, UPLOAD, Visitor, course};
use crate::served::Served;
use crate::support::installed;
use crate::teacher::assert_contains;

/// Sends the start of an upload that says it has this many bytes.
fn begin_upload(visitor: &Visitor, length: usize) -> TcpStream {
    let mut stream = TcpStream::connect(visitor.address.trim_start_matches("http://")).unwrap();
    let head = format!(
        "authorization: Bearer {}\r\n{}: {}\r\ncontent-length: {length}",
        visitor.secret(),
        UPLOAD.0,
        UPLOAD.1
    );
    write!(
        stream,
        "POST /api/assignments/hw1/attempts HTTP/1.1\r\nhost: x\r\n{head}\r\n\r\n--cut\r\n"
    )
    .unwrap();
    stream
}

fn reply(stream: TcpStream) -> String {
    let bytes = std::io::BufReader::new(stream).bytes().map(Result::unwrap);
    bytes.take_while(|byte| *byte != b'}').map(char::from).collect()
}

#[test]
fn a_broken_oversized_or_stalled_upload_and_a_flood_are_refused_while_others_are_served() {
    if !installed("python3") {
        return;
    }
    let teacher = course();
    let _host = Served::start(&teacher, START);
    let [sam, kim, lee] = ["sam", "kim", "lee"].map(|it| Visitor::new(&teacher, it));
    let stalled = begin_upload(&lee, 5000);
    assert_contains(&reply(begin_upload(&sam, 1 << 30)), "larger than 20 MB");
    let bomb = viva_host::zip(&viva_model::submission::Submission::new(vec![
        viva_model::submission::File { path: "a.txt".into(), bytes: vec![b'a'; 21 << 20] },
    ]))
    .unwrap();
    for (name, bytes, status, why) in [
        ("work.zip", &bomb[..bomb.len() / 2], 422, "work.zip"),
        ("work.zip", &bomb, 422, "more than 20 MB"),
        ("main.py", &vec![b'#'; 21 << 20], 413, "larger than 20 MB"),
        ("main.py", b"", 422, "only empty ones"),
        ("../main.py", b"1", 422, "leads outside"),
    ] {
        let answer = sam.upload(name, bytes);
        assert!(
            answer.status == status && answer.text.contains(why),
            "{why}: {} {}",
            answer.status,
            answer.text
        );
    }
    let flood: Vec<_> =
        (0..30).map(|it| sam.upload("main.py", format!("{RIGHT}#{it}").as_bytes())).collect();
    assert_eq!(flood[..10].iter().map(|it| it.status).collect::<Vec<_>>(), [200; 10]);
    assert!(flood[10..].iter().any(|it| it.status == 429 && it.text.contains("not handed in")));
    assert_eq!(kim.result(kim.hand_in(RIGHT))["checks"][1]["status"], "passed");
    let open: Vec<_> = (0..3).map(|_| begin_upload(&kim, 5000)).collect();
    let replies: String = open.into_iter().map(reply).collect();
    assert_eq!(
        (replies.matches("HTTP/1.1 408").count(), replies.matches("HTTP/1.1 429").count()),
        (2, 1)
    );
    assert_contains(&reply(stalled), "the upload stopped");
    assert!(!lee.get("/assignments/hw1").text.contains("Your attempts"));
}

#[test]
fn a_program_cannot_read_the_records_and_the_host_does_not_start_where_it_could() {
    if !installed("python3") {
        return;
    }
    let teacher = course();
    let refused = teacher
        .viva(START)
        .env("VIVA_PRETEND", "no-landlock")
        .assert()
        .code(2)
        .get_output()
        .stderr
        .clone();
    assert_contains(&String::from_utf8(refused).unwrap(), "cannot contain students' code");

    let host = Served::start(&teacher, START);
    let sam = Visitor::new(&teacher, "sam");
    let paths = ["out/host.sqlite", "term.toml", "lab/assignment.toml"].map(|it| teacher.path(it));
    let code = format!(
        "opened = 0\nfor path in {paths:?}:\n    try:\n        open(path, 'rb')\n        opened += 1\n    except OSError:\n        pass\nprint(int(input()) * 2 + opened)\n"
    );
    assert_eq!(sam.result(sam.hand_in(&code))["checks"][1]["status"], "passed");
    host.stop();

    // Programs may read the whole of the Python that runs them.
    let made = std::process::Command::new("python3")
        .args(["-m", "venv", "--without-pip"])
        .arg(teacher.path("python"))
        .status();
    assert!(made.unwrap().success());
    let path =
        format!("{}:{}", teacher.path("python/bin").display(), std::env::var("PATH").unwrap());
    let mut inside = teacher.viva(&START.replace("out out", "out python/lib/records"));
    let refused = inside
        .env("PATH", path)
        .timeout(crate::served::PATIENCE)
        .assert()
        .code(2)
        .get_output()
        .stderr
        .clone();
    assert_contains(
        &String::from_utf8(refused).unwrap(),
        "programs could read python/lib/records/host.sqlite",
    );
}
