//! Runs the teacher's own program that prints the inputs of a case.

use anyhow::Result;
use viva_assignment::checker::teacher::{Teacher, ensure_no_fault};
use viva_assignment::mistake::Mistake;
use viva_model::call::Value;
use viva_model::dialogue::{self, End, Limit, Limits, Setup};

use crate::generate::Input;

const MAX_OUTPUT_MB: u64 = 8;
const CPU_SECONDS: f64 = 10.0;
const EXAMPLE: &str = r#"print one JSON object on each line, as in {"n": 2, "xs": [5, 5]}"#;

/// The program gets `runs` and `seed` as its arguments. The inner error is the teacher's mistake.
pub fn inputs(
    path: &str,
    runs: usize,
    seed: u64,
    teacher: &dyn Teacher,
) -> Result<Result<Vec<Input>, Mistake>> {
    let (kept, question) = (teacher.kept_answers(), format!("generator {path} {runs} {seed}"));
    let text = match kept.get(&question) {
        Some(text) => Ok(text),
        None => output(path, runs, seed, teacher)?.inspect(|text| kept.keep(&question, text)),
    };
    Ok(text.and_then(|text| parse(&text, path, runs)).map_err(|mistake| mistake.at("generator")))
}

fn output(
    path: &str,
    runs: usize,
    seed: u64,
    teacher: &dyn Teacher,
) -> Result<Result<String, Mistake>> {
    let limits =
        Limits { output_kb: MAX_OUTPUT_MB << 10, cpu_seconds: CPU_SECONDS, ..Limits::for_tools() };
    let program = teacher.program(path, limits)?;
    let args = vec![runs.to_string(), seed.to_string()];
    let input = dialogue::Input {
        setup: Setup { args, piped: Some(Vec::new()), ..Setup::default() },
        ..Default::default()
    };
    let transcript = input.replay(&*program)?.transcript;
    let text = transcript.last().text();
    let (message, help) = match (&transcript.end, ensure_no_fault(path, &transcript)) {
        (End::Limit(Limit::Output), _) => (
            format!("{path} prints more than {MAX_OUTPUT_MB} MB"),
            "print only as many lines as its first argument says, or smaller inputs",
        ),
        (_, Err(error)) => (error.to_string(), "run it yourself, with the arguments 100 and 0"),
        (End::Exited(status @ 1..), _) => (
            format!("{path} ended with the exit status {status}"),
            "run it yourself, with the arguments 100 and 0",
        ),
        _ if input.replay(&*program)?.transcript.last().text() != text => (
            format!(
                "{path} prints other inputs each time, so students would not get the same ones"
            ),
            "seed its random numbers with its second argument",
        ),
        _ => return Ok(Ok(text)),
    };
    Ok(Err(Mistake::new(message, help)))
}

fn parse(text: &str, path: &str, runs: usize) -> Result<Vec<Input>, Mistake> {
    let mut inputs: Vec<Input> = Vec::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let mistake = |what: &str| {
            Mistake::new(format!("line {number} of the output of {path} {what}"), EXAMPLE)
        };
        if inputs.len() == runs {
            let help = "raise `runs`, or print only as many lines as its first argument says";
            return Err(Mistake::new(format!("{path} prints more than {runs} inputs"), help));
        }
        let Ok(Value::Map(pairs)) = line.parse() else {
            return Err(mistake("is not a JSON object"));
        };
        let named =
            |(key, value)| if let Value::Text(name) = key { Some((name, value)) } else { None };
        let input: Option<Input> = pairs.into_iter().map(named).collect();
        let input = input.ok_or_else(|| mistake("has a key that is not text"))?;
        if inputs.first().is_some_and(|first| !first.keys().eq(input.keys())) {
            return Err(mistake("has other keys than the first line"));
        }
        inputs.push(input);
    }
    if inputs.is_empty() {
        Err(Mistake::new(format!("{path} prints nothing"), EXAMPLE))
    } else {
        Ok(inputs)
    }
}
