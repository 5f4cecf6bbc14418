//! Generates a class of Python programs that search for a number, each with a random mix of common
//! styles. It also disguises copies in the ways that students do.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const OPENINGS: &[&str] = &[
    "print(\"TEXT\")",
    "print(\"TEXT\")\nprint(\"TEXT\")",
    "print(\"TEXT\", 0, \"TEXT\", 100)",
    "input(\"TEXT\")",
    "print(\"=\" * 30)\nprint(\"TEXT\")\nprint(\"=\" * 30)",
    "NAME = input(\"TEXT\")\nprint(\"TEXT\" + NAME)",
];
const BOUNDS: &[&str] =
    &["LOW = 0\nHIGH = 100", "LOW, HIGH = 0, 100", "HIGH = 100\nLOW = 0", "LOW = 0\nHIGH = 101"];
/// The statement before the loop, the loop's first line, and the statement that ends the loop.
const LOOPS: &[[&str; 3]] = &[
    ["", "while True:", "break"],
    ["", "while LOW <= HIGH:", "break"],
    ["DONE = False", "while not DONE:", "DONE = True"],
    ["DONE = 0", "while DONE == 0:", "DONE = 1"],
    ["", "for DONE in range(8):", "break"],
    ["import sys", "while 1:", "sys.exit(0)"],
];
const MIDDLES: &[&str] = &[
    "MID = (LOW + HIGH) // 2",
    "MID = LOW + (HIGH - LOW) // 2",
    "MID = int((HIGH + LOW) / 2)",
    "MID = LOW + HIGH\nMID = MID // 2",
    "MID = round((LOW + HIGH) / 2)",
];
const QUESTIONS: &[&str] = &[
    "SAID = input(f\"TEXT {MID}\")",
    "print(\"TEXT\", MID)\nSAID = input()",
    "SAID = input(\"TEXT\" + str(MID) + \"TEXT\")",
    "SAID = input(\"TEXT %d\" % MID).strip().lower()",
    "print(\"TEXT {}\".format(MID))\nSAID = input(\"TEXT\").lower()",
    "SAID = \"\"\nwhile SAID not in [\"y\", \"h\", \"l\"]:\n SAID = input(f\"TEXT {MID}\")",
];
const DECISIONS: &[&str] = &[
    "if SAID == \"y\":\n WIN\nelif SAID == \"h\":\n UP\nelse:\n DOWN",
    "if SAID == \"h\":\n UP\nelif SAID == \"l\":\n DOWN\nelif SAID == \"y\":\n WIN\nelse:\n print(\"TEXT\")",
    "if SAID == \"l\":\n DOWN\nif SAID == \"h\":\n UP\nif SAID == \"y\":\n WIN",
    "if SAID == \"y\":\n WIN\nelse:\n SAID = input(\"TEXT\")\n if SAID == \"h\":\n  UP\n else:\n  DOWN",
    "if SAID.startswith(\"y\"):\n WIN\nelif SAID.startswith(\"l\"):\n DOWN\nelse:\n UP",
    "if SAID in (\"h\", \"H\"):\n UP\nelif SAID in (\"l\", \"L\"):\n DOWN\nelse:\n WIN",
];
const WINS: &[&str] = &["print(\"TEXT\")", "print(\"TEXT\", MID)", "print(\"TEXT\" + str(MID))"];
const COUNTS: &[[&str; 3]] = &[
    ["", "", ""],
    ["TRIES = 0", "TRIES += 1", "print(\"TEXT\", TRIES, \"TEXT\")"],
    ["TRIES = 1", "TRIES = TRIES + 1", "if TRIES < 4:\n print(\"TEXT\")"],
    ["", "if LOW > HIGH:\n print(\"TEXT\")\n break", ""],
];
const ENDS: &[&str] = &["", "main()", "if __name__ == \"__main__\":\n main()"];
const NAMES: [&str; 8] = ["LOW", "HIGH", "MID", "SAID", "DONE", "TRIES", "NAME", "TEXT"];

pub struct Generator(ChaCha8Rng);

impl Generator {
    pub fn seeded(seed: u64) -> Generator {
        Generator(ChaCha8Rng::seed_from_u64(seed))
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.next_u32() as usize % choices.len()]
    }

    pub fn program(&mut self) -> String {
        let ([flag, head, leave], [zero, count, tell]) = (self.pick(LOOPS), self.pick(COUNTS));
        let (up, down) = self.pick(&[("MID + 1", "MID - 1"), ("MID + 1", "MID"), ("MID", "MID")]);
        let decision = (self.pick(DECISIONS))
            .replace("WIN", &format!("{}\n {leave}", self.pick(WINS)))
            .replace("UP", &format!("LOW = {up}"))
            .replace("DOWN", &format!("HIGH = {down}"));
        let round =
            indented(&[self.pick(MIDDLES), self.pick(QUESTIONS), count, &decision].join("\n"));
        let body =
            [self.pick(OPENINGS), self.pick(BOUNDS), flag, zero, head, &round, tell].join("\n");
        match self.pick(ENDS) {
            "" => body + "\n",
            call => format!("def main():\n{}\n{call}\n", indented(&body)),
        }
    }

    /// Changes the names and strings.
    pub fn rename(&mut self, program: &str) -> String {
        let renamed = |copy: String, name| copy.replace(name, &format!("my_{}", self.0.next_u32()));
        NAMES.into_iter().fold(program.to_owned(), renamed)
    }

    /// Changes the names, strings, comments, layout and order of statements. Also adds an unused
    /// assignment and a final `print`.
    pub fn disguise(&mut self, program: &str) -> String {
        let copy = self.rename(program);
        let mut lines: Vec<_> = copy.lines().filter(|line| !line.trim().is_empty()).collect();
        self.reorder(&mut lines);
        let statements: Vec<_> = (0..lines.len()).filter(|&at| !lines[at].ends_with(':')).collect();
        let at = self.pick(&statements);
        let padding = " ".repeat(lines[at].len() - lines[at].trim_start().len()) + "spare = 7";
        lines.insert(at, &padding);
        let line = |line: &&str| line.replace(' ', "  ") + self.pick(&["\n", "\n\n", " # mine\n"]);
        lines.iter().map(line).collect::<String>() + "print(\"Bye\")\n"
    }

    /// Swaps neighbouring statements. The copy need not run.
    fn reorder(&mut self, lines: &mut [&str]) {
        let depth = |line: &str| line.len() - line.trim_start().len();
        for at in 1..lines.len() {
            let pair = [lines[at - 1], lines[at]];
            let simple = pair.iter().all(|line| !line.ends_with(':'));
            if simple && depth(pair[0]) == depth(pair[1]) && self.pick(&[true, false]) {
                lines.swap(at - 1, at);
            }
        }
    }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!(" {line}")).collect::<Vec<_>>().join("\n")
}
