//! Drafts the check of a program that reads input and prints answers.

mod answers;
mod ending;
mod fields;
mod group;
mod layout;
mod names;
mod played;
#[cfg(test)]
mod tests;

use answers::{Answer, Comparison};
use anyhow::{Context, Result, ensure};
use ending::Ending;
use group::{Group, Run};
use layout::END_OF_INPUT;
use played::Played;
use viva_model::call::Value;

use crate::inputs::norms::Norms;
use crate::inputs::{Domain, Variable, quoted};
use crate::plan::{Case, Check, Plan};
use crate::{Example, Solution};

pub fn plan(examples: &[Example], solution: &Solution) -> Result<Plan> {
    let mut played: Vec<Played> = Vec::new();
    for Example { name, lines, .. } in examples {
        let example = Played::example(lines, solution.program).with_context(|| name.clone())?;
        if !played.contains(&example) {
            played.push(example);
        }
    }
    ensure!(
        played.iter().any(|it| !it.answer().trim().is_empty()),
        "the solution prints no answer. If it consists of functions, give an example with --call"
    );
    let norms =
        Norms::of(&played.iter().map(|it| (it.lines.join("\n"), it.answer())).collect::<Vec<_>>());
    let groups = group::groups(&played, &norms, solution)?;
    let (cases, comparisons) = match groups.iter().any(needs_a_pipe) {
        true => piped_cases(&groups, Ending::of(examples, &played, solution.program)?, solution),
        false => typed_cases(&groups, solution),
    };
    let check = Check { id: "answers".to_owned(), rule: rule(&comparisons), cases };
    Ok(Plan { checks: vec![check], samples: played.iter().map(Played::screen).collect() })
}

/// Without prompts, nothing tells a program when to answer, or whether to read to the end of its
/// input first. Piped input leaves both free. It also collects the answers to a list's items.
fn needs_a_pipe(group: &Group) -> bool {
    let example = group.examples[0];
    let asks = !example.lines.is_empty() && !example.question(0).is_empty();
    let answers_an_item = |line: usize| {
        let is_within_a_step =
            |run: &&Run| line < run.played.lines.len() && !run.step_ends.contains(&line);
        let runs = group.runs.iter().filter(is_within_a_step);
        answers::says_something(&runs.map(|run| answer_at(run, line)).collect::<Vec<_>>())
    };
    let longest = group.runs.iter().map(|it| it.played.lines.len()).max().unwrap_or_default();
    !asks || example.lines.iter().any(|it| it == END_OF_INPUT) || (1..longest).any(answers_an_item)
}

fn answer_at(run: &Run, reply: usize) -> Answer {
    Answer { typed: run.played.lines[..reply].to_vec(), text: run.played.replies[reply].clone() }
}

fn piped_cases(
    groups: &[Group],
    ending: Ending,
    solution: &Solution,
) -> (Vec<Case>, Vec<Comparison>) {
    let answer = |run: &Run| Answer { typed: run.played.lines.clone(), text: run.played.answer() };
    let all: Vec<_> = groups.iter().flat_map(|it| &it.runs).map(answer).collect();
    let comparison = answers::comparison(&all, &solution.clues);
    let steps = array("steps", &reference_steps(&comparison));
    let input = |lines: &[String]| {
        let lines = lines.iter().filter(|it| *it != END_OF_INPUT);
        let text: String = lines.map(|it| format!("{it}\n")).collect();
        quoted(&text.strip_suffix('\n').map_or(String::new(), |it| it.to_owned() + ending.text()))
    };
    let examples: Vec<_> =
        groups.iter().flat_map(|it| &it.examples).map(|it| input(&it.lines)).collect();
    let examples = match &examples[..] {
        [only] => format!("stdin = {only}\n{steps}"),
        _ => format!("{}\nstdin = \"{{input}}\"\n{steps}", array("each.input", &examples)),
    };
    let random = |group: &Group| {
        let mut inputs = group.inputs.clone()?;
        let lines = group.steps.iter().map(|it| it.template(&inputs));
        let mut stdin = Vec::from_iter(lines.filter(|it| it != END_OF_INPUT)).join("\n");
        stdin += if ending == Ending::Either { "{ending}" } else { ending.text() };
        inputs.variables.extend((ending == Ending::Either).then(|| Variable {
            name: "ending".to_owned(),
            domain: Domain::Choice(["\n", ""].map(|it| Value::Text(it.to_owned())).into()),
            group: group.steps.len(),
            reason: Some("Guessed. Your solution does not need a line break at the end."),
        }));
        Some(Case { keys: format!("stdin = {}\n{steps}", quoted(&stdin)), inputs: Some(inputs) })
    };
    let cases =
        [Case { keys: examples, inputs: None }].into_iter().chain(groups.iter().filter_map(random));
    (cases.collect(), vec![comparison])
}

fn typed_cases(groups: &[Group], solution: &Solution) -> (Vec<Case>, Vec<Comparison>) {
    let (mut cases, mut all) = (Vec::new(), Vec::new());
    for group in groups {
        let comparisons = comparisons(group, solution);
        let steps = |typed: Vec<Vec<String>>| {
            let step = |(lines, comparison): (&Vec<String>, _)| {
                let lines = lines.iter().map(|line| format!("{{ type = {} }}", quoted(line)));
                lines.chain(reference_steps(comparison)).collect::<Vec<_>>()
            };
            array("steps", &typed.iter().zip(&comparisons).flat_map(step).collect::<Vec<_>>())
        };
        for Run { played, step_ends } in &group.runs[..group.examples.len()] {
            let starts = [0].iter().chain(step_ends);
            let typed =
                starts.zip(step_ends).map(|(start, end)| played.lines[*start..*end].to_vec());
            cases.push(Case { keys: steps(typed.collect()), inputs: None });
        }
        if let Some(inputs) = &group.inputs {
            let typed = group.steps.iter().map(|it| vec![it.template(inputs)]).collect();
            cases.push(Case { keys: steps(typed), inputs: Some(inputs.clone()) });
        }
        all.extend(comparisons);
    }
    (cases, all)
}

/// One for each step. Replies that only greet or confirm hold no answer.
fn comparisons(group: &Group, solution: &Solution) -> Vec<Comparison> {
    let column = |step: usize| -> Vec<_> {
        group.runs.iter().map(|run| answer_at(run, run.step_ends[step])).collect()
    };
    let columns: Vec<_> = (0..group.steps.len()).map(column).collect();
    let varies = |it: &Vec<Answer>| it.iter().any(|answer| answer.text != it[0].text);
    let is_filled = |it: &Vec<Answer>| it.iter().any(|answer| !answer.text.trim().is_empty());
    let has_number = |it: &Vec<Answer>| it[0].text.contains(|c: char| c.is_ascii_digit());
    let last = columns.iter().rposition(varies).or_else(|| columns.iter().rposition(has_number));
    let last = last.or_else(|| columns.iter().rposition(is_filled));
    let comparison = |(step, column): (usize, &Vec<Answer>)| match Some(step) == last
        || answers::says_something(column)
    {
        true => answers::comparison(column, &solution.clues),
        false => Comparison::default(),
    };
    columns.iter().enumerate().map(comparison).collect()
}

fn reference_steps(comparison: &Comparison) -> Vec<String> {
    let step = |part: &&str| match comparison.within.filter(|_| part.starts_with("number")) {
        Some(within) => format!("{{ reference = \"{part}\", within = {within} }}"),
        None => format!("{{ reference = \"{part}\" }}"),
    };
    comparison.parts.iter().map(step).collect()
}

/// A TOML key with its array, on one line if that is short.
fn array(key: &str, items: &[String]) -> String {
    const WIDTH: usize = 100;
    let one_line = format!("{key} = [{}]", items.join(", "));
    if one_line.len() <= WIDTH {
        return one_line;
    }
    let mut lines = vec![String::from(" ")];
    for item in items {
        if lines.last().is_some_and(|it| it.len() > 1 && it.len() + item.len() + 2 > WIDTH) {
            lines.push(" ".to_owned());
        }
        lines.last_mut().expect("there is a line").push_str(&format!(" {item},"));
    }
    format!("{key} = [\n{}\n]", lines.join("\n"))
}

/// The sentence that the handout and the check share.
fn rule(comparisons: &[Comparison]) -> String {
    let mut rule = "Print the right answer for every allowed input.".to_owned();
    match comparisons.iter().map(|it| it.places).max().unwrap_or_default() {
        0 => {}
        1 => rule += " Decimal numbers need at least 1 decimal place.",
        places => rule += &format!(" Decimal numbers need at least {places} decimal places."),
    }
    if comparisons.iter().any(|it| it.parts.contains(&"exact")) {
        rule += " Spell it and lay it out as the examples do.";
    }
    rule
}
