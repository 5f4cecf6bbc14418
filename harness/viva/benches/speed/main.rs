//! Measures viva's speed: `cargo bench --bench speed -- [PART]...`
//!
//! [`PARTS`] lists the parts. If none is named, all of them run. Set `VIVA_BASELINE` to the path of
//! an older viva to include it in the parts `floor` and `guess`. `docs/measurements.md` describes
//! the method.

#[path = "../../src/catalog.rs"]
mod catalog;
mod classes;
mod generated;
mod loops;
mod measure;
mod memory;
mod peers;
mod repairs;
mod script;

use std::process::ExitCode;

const PARTS: [(&str, fn()); 16] = [
    ("floor", peers::floor),
    ("guess", peers::guess),
    ("magic", peers::magic),
    ("go-fish", peers::go_fish),
    ("dialogues", generated::dialogues),
    ("first-run", generated::first_run),
    ("calls", generated::calls),
    ("more-inputs", generated::more_inputs),
    ("repairs", repairs::searches),
    ("memory", memory::checks),
    ("pauses", classes::pauses),
    ("runaways", classes::runaways),
    ("class", classes::mixed),
    ("scaling", classes::scaling),
    ("sandbox", classes::sandbox),
    ("steadiness", classes::steadiness),
];

fn main() -> ExitCode {
    // The part `repairs` uses the sandbox, which starts copies of the running binary.
    viva_sandbox::run_if_helper_process().unwrap_or_else(|| {
        run_parts();
        ExitCode::SUCCESS
    })
}

fn run_parts() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    match words.first().map(String::as_str) {
        Some(loops::BARE) => return loops::bare(),
        Some(loops::BUILD_AND_BARE) => return loops::build_and_bare(),
        Some(loops::REXPECT) => return loops::with_rexpect(),
        _ => {}
    }
    let names = PARTS.map(|(name, _)| name);
    for word in &words {
        assert!(names.contains(&word.as_str()), "`{word}` is not one of {names:?}");
    }
    for (name, run) in PARTS {
        if words.is_empty() || words.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            run();
        }
    }
}
