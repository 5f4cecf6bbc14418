//! `viva host`, with `viva invite`, `viva submit` and `viva backup`.

mod durability;
mod policy;
mod proxy;
mod refusals;
mod routes;
mod story;

use std::time::Instant;

use serde_json::Value;

use crate::served::{Answer, PATIENCE, Served, send};
use crate::teacher::TeacherFolder;

const TERM: &str = "format = 1
title = 'Sample 101'
roster = 'roster.csv'
time_zone = 'UTC'
late = { percent_per_day = 10 }

[assignment.hw1]
use = 'lab'
deadline = 2999-01-01

[assignment.hw2]
use = 'lab'
opens = 2998-01-01
deadline = 2999-06-01
";
const RUBRIC: &str = "format = 1
[[check]]
id = 'small'
points = 5
rule = 'Double the number.'
case = [{ steps = [{ type = 21 }, { number = 42 }] }]

[[check]]
id = 'large'
points = 3
rule = 'Double a large number.'
hidden = true
case = [{ steps = [{ type = 80808 }, { number = 161616 }] }]

[[check]]
id = 'style'
points = 2
rule = 'Write clearly.'
manual = true
item = [{ points = -1, text = 'Unclear names.' }]
";
const RIGHT: &str = "print(int(input()) * 2)\n";
const WRONG: &str = "print(int(input()) * 3)\n";
const START: &str = "host term.toml --out out --listen 127.0.0.1:0";

/// A teacher's folder with that term, for `sam`, `kim` and `lee`.
fn course() -> TeacherFolder {
    let teacher = TeacherFolder::with(&[("right.py", RIGHT), ("wrong.py", WRONG)]);
    teacher.write("term.toml", TERM);
    teacher.write(
        "roster.csv",
        "id,name,email\nsam,Sam Sample,sam@example.edu\nkim,Kim <b>Sample</b>,\nlee,Lee Sample,\n",
    );
    teacher.write("lab/assignment.toml", RUBRIC);
    teacher.write("lab/handout.md", "# Doubling\nDouble the number.");
    teacher.write("lab/starter/main.py", "# Start here.\n");
    teacher.write("lab/reference/main.py", "print(2 * int(input()))  # The teacher's own\n");
    teacher
}

/// Somebody with a personal link.
struct Visitor {
    link: String,
    address: String,
}

impl Visitor {
    /// `who` may go on with `--role`.
    fn new(teacher: &TeacherFolder, who: &str) -> Visitor {
        let link = teacher.run(&format!("invite out {who}")).trim().to_owned();
        Visitor { address: link.split_once("/sign-in").unwrap().0.to_owned(), link }
    }

    fn secret(&self) -> &str {
        self.link.split_once('#').unwrap().1
    }

    /// The same person, at a host that has started again on another port.
    fn at(&self, host: &Served) -> Visitor {
        Visitor {
            link: self.link.replace(&self.address, &host.address),
            address: host.address.clone(),
        }
    }

    fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Answer {
        let authorization = format!("Bearer {}", self.secret());
        send(
            method,
            &format!("{}{path}", self.address),
            &[headers, &[("authorization", &authorization)]].concat(),
            body,
        )
    }

    fn get(&self, path: &str) -> Answer {
        self.send("GET", path, &[], b"")
    }

    fn post(&self, path: &str, form: &str) -> Answer {
        self.send("POST", path, &[], form.as_bytes())
    }

    fn upload(&self, name: &str, bytes: &[u8]) -> Answer {
        self.send("POST", "/api/assignments/hw1/attempts", &[UPLOAD], &upload(name, bytes))
    }

    /// Returns the receipt.
    fn hand_in(&self, code: &str) -> i64 {
        let answer = self.upload("main.py", code.as_bytes());
        serde_json::from_str::<Value>(&answer.text).unwrap()["receipt"]
            .as_i64()
            .expect(&answer.text)
    }

    /// Waits for the verdicts.
    fn result(&self, receipt: i64) -> Value {
        let start = Instant::now();
        loop {
            let answer: Value =
                serde_json::from_str(&self.get(&format!("/api/attempts/{receipt}")).text).unwrap();
            if answer["result"].is_object() {
                return answer["result"].clone();
            }
            assert!(start.elapsed() < PATIENCE, "{answer}");
            // The host says when to ask again, and refuses whoever asks too often.
            std::thread::sleep(std::time::Duration::from_millis(
                answer["ask_again_ms"].as_u64().unwrap_or_else(|| panic!("{answer}")),
            ));
        }
    }
}

const UPLOAD: (&str, &str) = ("content-type", "multipart/form-data; boundary=cut");

fn upload(name: &str, bytes: &[u8]) -> Vec<u8> {
    let head = format!(
        "--cut\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n"
    );
    [head.as_bytes(), bytes, b"\r\n--cut--\r\n"].concat()
}
