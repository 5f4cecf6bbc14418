//! A viva that serves pages, and plain requests to it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use ureq::http::{HeaderMap, Request};

use crate::teacher::TeacherFolder;

/// Only a test that has failed waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// It is killed when this is dropped.
pub struct Served {
    child: Child,
    pub output: BufReader<ChildStdout>,
    /// The address in its first line.
    pub address: String,
    log: PathBuf,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Served {
    /// A command line whose words contain no spaces.
    pub fn start(teacher: &TeacherFolder, line: &str) -> Served {
        Served::of(teacher, Command::new(env!("CARGO_BIN_EXE_viva")).args(line.split(' ')))
    }

    pub fn of(teacher: &TeacherFolder, command: &mut Command) -> Served {
        let log = teacher.path("log");
        command.current_dir(teacher.path("")).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        let errors = File::options().create(true).append(true).open(&log).unwrap();
        let mut child = command.stdout(Stdio::piped()).stderr(errors).spawn().unwrap();
        let (mut output, mut first) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        output.read_line(&mut first).unwrap();
        let address = first.split_whitespace().last().unwrap_or_default().to_owned();
        let served = Served { child, output, address, log };
        assert!(served.address.starts_with("http"), "{first}{}", served.log());
        served
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends SIGTERM, and expects a clean end.
    pub fn stop(mut self) {
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
        assert!(self.child.wait().unwrap().success(), "{}", self.log());
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// It follows no redirect.
pub fn send(method: &str, address: &str, headers: &[(&str, &str)], body: &[u8]) -> Answer {
    let settings =
        ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
    let request =
        headers.iter().fold(Request::builder().method(method).uri(address), |it, (name, value)| {
            it.header(*name, *value)
        });
    let agent = settings.build().new_agent();
    let reply = if method == "GET" {
        agent.run(request.body(()).unwrap())
    } else {
        agent.run(request.body(body).unwrap())
    };
    let (head, mut body) = reply.unwrap().into_parts();
    let text = String::from_utf8_lossy(&body.read_to_vec().unwrap()).into_owned();
    Answer { status: head.status.as_u16(), headers: head.headers, text }
}
