//! Writes the same small program in any of four languages.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    C,
    Python,
    JavaScript,
    Java,
}

/// The program's integer variables. Printed text may include one, as in `Is it {guess}?`.
const VARIABLES: [&str; 5] = ["low", "high", "guess", "tries", "secret"];

pub struct SourceWriter {
    language: Language,
    text: String,
    depth: usize,
}

const C: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char answer[99];
int low, high, guess, tries, secret;
int part(int a, int b) { return a / b; }
void ask(void) {
    if (!fgets(answer, sizeof answer, stdin)) exit(0);
    answer[strcspn(answer, "\n")] = 0;
}
int main(void) {
"#;
const PYTHON: &str = "def part(a, b):\n    return int(a / b)\n\ndef main():\n";
const JAVASCRIPT: &str = r#"const fs = require("fs");
let answer, low, high, guess, tries, secret;
const part = (a, b) => Math.trunc(a / b);
function ask() {
    const bytes = Buffer.alloc(99);
    answer = bytes.toString("utf8", 0, fs.readSync(0, bytes)).trim();
}
function main() {
"#;
const JAVA: &str = "public class Guess {
static java.util.Scanner keyboard = new java.util.Scanner(System.in);
static String answer;
static int low, high, guess, tries, secret;
static boolean always = true;
static int part(int a, int b) { return a / b; }
static void ask() { answer = keyboard.nextLine(); }
public static void main(String[] args) {
";

impl Language {
    pub fn file(self) -> &'static str {
        self.of(["guess.c", "guess.py", "guess.js", "Guess.java"])
    }

    pub fn tool(self) -> &'static str {
        self.of(["gcc", "python3", "node", "javac"])
    }

    fn of<T: Copy>(self, each: [T; 4]) -> T {
        each[self as usize]
    }
}

impl SourceWriter {
    pub fn new(language: Language) -> SourceWriter {
        SourceWriter {
            language,
            text: language.of([C, PYTHON, JAVASCRIPT, JAVA]).to_owned(),
            depth: 1,
        }
    }

    pub fn finish(self) -> String {
        self.text + self.language.of(["}\n", "\nmain()\n", "}\nmain();\n", "}\n}\n"])
    }

    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    /// Adds a statement that is the same in every language, apart from its semicolon.
    pub fn run(&mut self, statement: &str) {
        self.line(&format!("{statement}{}", self.language.of([";", "", ";", ";"])));
    }

    pub fn say(&mut self, text: &str) {
        let text = text.replace('"', "\\\"").replace('\n', "\\n");
        let shown = text.split('{').skip(1).filter_map(|rest| rest.split('}').next());
        let values: String = shown.map(|name| format!(", {name}")).collect();
        let format = VARIABLES
            .iter()
            .fold(text.clone(), |text, name| text.replace(&format!("{{{name}}}"), "%d"));
        self.run(&match self.language {
            Language::C => format!("printf(\"{format}\"{values})"),
            Language::Python => format!("print(f\"{text}\", end=\"\")"),
            Language::JavaScript => format!("fs.writeSync(1, `{}`)", text.replace('{', "${")),
            Language::Java => format!("System.out.printf(\"{format}\"{values})"),
        });
    }

    pub fn ask(&mut self, prompt: &str) {
        self.say(prompt);
        self.run(self.language.of(["ask()", "answer = input()", "ask()", "ask()"]));
    }

    pub fn ask_number(&mut self, prompt: &str, variable: &str) {
        self.ask(prompt);
        let parse = self.language.of(["atoi", "int", "Number", "Integer.parseInt"]);
        self.run(&format!("{variable} = {parse}(answer)"));
    }

    pub fn exit(&mut self) {
        self.run(self.language.of(["exit(0)", "return", "return", "System.exit(0)"]));
    }

    /// Returns the condition that the last answer was `word`.
    pub fn answered(&self, word: &str) -> String {
        let pattern = ["!strcmp(answer, @)", "answer == @", "answer === @", "answer.equals(@)"];
        self.language.of(pattern).replace('@', &format!("\"{word}\""))
    }

    pub fn always(&self) -> &'static str {
        self.language.of(["1", "True", "true", "always"])
    }

    /// Adds a block. `keyword` is `while`, `if`, `else if` or `else`.
    pub fn block(&mut self, keyword: &str, condition: &str, body: impl FnOnce(&mut SourceWriter)) {
        let python = self.language == Language::Python;
        self.line(&match (python, keyword) {
            (true, "else") => "else:".to_owned(),
            (true, _) => format!("{} {condition}:", keyword.replace("else if", "elif")),
            (false, "else") => "else {".to_owned(),
            (false, _) => format!("{keyword} ({condition}) {{"),
        });
        self.depth += 1;
        body(self);
        self.depth -= 1;
        if !python {
            self.line("}");
        }
    }
}
