//! A real Chromium, driven through as much of WebDriver as the tests need.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::served::PATIENCE;

pub const TAB: char = '\u{e004}';
pub const ENTER: char = '\u{e007}';
pub const ESCAPE: char = '\u{e00c}';
pub const END: char = '\u{e010}';

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
                     --disable-background-networking --disable-component-update";

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Browser {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("chromedriver");
        command.arg("--port=0").env("TMPDIR", profile.path()).process_group(0);
        let mut driver = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let mut ports = lines.filter_map(|line| {
            line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok()
        });
        let port = ports.next().expect("chromedriver names its port");
        let mut browser = Browser { driver, port, session: String::new(), _profile: profile };
        // Chromium does not start as root with its sandbox on.
        let as_root = rustix::process::geteuid().is_root().then_some("--no-sandbox");
        let args: Vec<_> = FLAGS.split(' ').chain(as_root).collect();
        let wanted = json!({"goog:chromeOptions": {"args": args}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session = format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    pub fn open(&self, page: &Path) {
        self.post("/url", json!({"url": format!("file://{}", page.display())}));
    }

    pub fn go(&self, address: &str) {
        self.post("/url", json!({ "url": address }));
    }

    /// Waits until an expression is true, also if the page is replaced in the meantime.
    #[track_caller]
    pub fn until(&self, expression: &str) {
        let start = Instant::now();
        while self.try_post("/execute/sync", script(&format!("Boolean({expression})")))
            != Ok(json!(true))
        {
            assert!(
                start.elapsed() < PATIENCE,
                "never {expression}: {}",
                self.value("document.body.innerText")
            );
        }
    }

    /// Chooses a file, as the dialogue of a file field does.
    pub fn choose_file(&self, css: &str, file: &Path) {
        let found = self.post("/element", json!({"using": "css selector", "value": css}));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/value"), json!({ "text": file }));
    }

    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    pub fn resize(&self, width: usize) {
        let size = json!({"width": width, "height": 740, "deviceScaleFactor": 1, "mobile": false});
        self.devtools("Emulation.setDeviceMetricsOverride", size);
    }

    /// The value of a JavaScript expression, in which `$` and `$$` find elements.
    pub fn value(&self, expression: &str) -> Value {
        self.post("/execute/sync", script(expression))
    }

    /// The text of each element that is to be seen.
    pub fn texts(&self, css: &str) -> Vec<String> {
        let seen = format!("$$({css:?}).filter((it) => it.checkVisibility())");
        serde_json::from_value(self.value(&format!("{seen}.map((it) => it.textContent.trim())")))
            .unwrap()
    }

    /// Presses keys, starting on this element.
    pub fn press(&self, css: &str, keys: &str) {
        self.value(&format!("$({css:?}).focus()"));
        self.keys(keys);
    }

    /// Presses keys wherever the focus is.
    pub fn keys(&self, keys: &str) {
        let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let actions: Vec<_> = keys.chars().flat_map(stroke).collect();
        self.post("/actions", json!({"actions": [{"type": "key", "id": "k", "actions": actions}]}));
    }

    /// Sends a command of the DevTools protocol.
    pub fn devtools(&self, command: &str, parameters: Value) {
        self.post("/goog/cdp/execute", json!({"cmd": command, "params": parameters}));
    }

    /// What scripts threw, and what the pages tried to load and could not.
    pub fn complaints(&self) -> Value {
        self.post("/se/log", json!({"type": "browser"}))
    }

    fn post(&self, path: &str, body: Value) -> Value {
        self.try_post(path, body).unwrap()
    }

    fn try_post(&self, path: &str, body: Value) -> Result<Value, String> {
        let (body, Browser { port, session, .. }) = (body.to_string(), self);
        let mut stream = TcpStream::connect(("127.0.0.1", *port)).unwrap();
        let head = format!("POST /session{session}{path} HTTP/1.1\r\nHost: 127.0.0.1:{port}");
        let request = format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        let mut reader = BufReader::new(stream);
        let lines = reader.by_ref().lines().map(|line| line.unwrap().to_lowercase());
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length:")).unwrap();
        let mut reply: Value =
            serde_json::from_reader(reader.take(length.trim().parse().unwrap())).unwrap();
        if head[0].contains(" 200 ") {
            Ok(reply["value"].take())
        } else {
            Err(format!("{body}: {reply}"))
        }
    }
}

fn script(expression: &str) -> Value {
    let script = format!(
        "const $$ = (css) => [...document.querySelectorAll(css)], $ = (css) => $$(css)[0];
         return {expression};"
    );
    json!({"script": script, "args": []})
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.driver), Signal::KILL);
        let _ = self.driver.wait();
    }
}
