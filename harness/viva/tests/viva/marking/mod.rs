//! Checks that a person marks, and `viva review --web`.

mod pages;
mod terminal;
mod together;

use crate::browser::{Browser, ENTER};
use crate::served::Served;
use crate::teacher::TeacherFolder;

const RUBRIC: &str = "format = 1
[[check]]
id = 'style'
points = 4
rule = 'Write clearly.'
manual = true
item = [{ points = -1, text = 'Unclear names.' }, { points = -0.5, text = 'No comments.' }]

[[check]]
id = 'why'
points = 3
rule = 'Say why it ends.'
manual = true
answer_file = 'why.txt'

[[deduction]]
points = 1
text = 'No name in the file.'
";

/// A graded class. Each student has a program, and the answer that `answer` gives for their number.
fn class(size: usize, answer: impl Fn(usize) -> String) -> TeacherFolder {
    let teacher = TeacherFolder::with::<&str>(&[]);
    teacher.write("lab/assignment.toml", RUBRIC);
    for number in 0..size {
        teacher.write(&format!("class/s{number:02}/main.py"), format!("n = {number}\nprint(n)\n"));
        teacher.write(&format!("class/s{number:02}/why.txt"), answer(number));
    }
    teacher.run("grade lab class --out out");
    teacher
}

/// Somebody at the marking pages, who uses only the keyboard.
struct Marker(Browser);

impl Marker {
    fn new(pages: &Served, name: &str) -> Marker {
        let browser = Browser::start();
        browser.resize(1400);
        browser.go(&pages.address);
        browser.keys(&format!("a{name}{ENTER}"));
        browser.until(&format!(
            "$('[name=marker]').defaultValue == '{name}' && document.readyState == 'complete'"
        ));
        Marker(browser)
    }

    /// Types without waiting between the keys, and returns what the page then says.
    fn keys(&self, keys: &str) -> String {
        self.0.keys(&keys.replace('\n', &ENTER.to_string()));
        self.0.until("document.body.ariaBusy != 'true'");
        self.text("#status")
    }

    fn text(&self, css: &str) -> String {
        self.0.texts(css).join(" | ")
    }

    fn points(&self) -> String {
        self.0.value("$('#mark-form [name=points]').value").as_str().unwrap().to_owned()
    }
}
