//! Fills in what a case expects from the teacher's reference solution.

use anyhow::{Context, Result, anyhow, ensure};
use viva_assignment::checker::teacher::{Teacher, ensure_no_fault};
use viva_model::dialogue::{Program, run_cases};
use viva_reading::numbers::{Commas, Number};
use viva_reading::words::Words;

use super::answer::{Constants, Reading};
use super::case::{Case, Part, Scalar, Step};
use super::script::{Reply, Run};

/// Gives the cases plain values, so that they no longer need the reference.
pub fn fill_in(cases: &mut [Case], reference: &dyn Program) -> Result<()> {
    let mut open: Vec<_> = cases.iter_mut().filter(|case| case.needs_reference()).collect();
    let runs = run_cases(reference, &open, |case| case.play_reference(reference))?;
    for (case, run) in open.iter_mut().zip(&runs) {
        case.steps =
            case.steps_answered_by(run).map_err(|error| case.without_hidden_input(error))?;
    }
    Ok(())
}

impl Case {
    /// The cases that are not hidden. One that asks the reference becomes a case for each row,
    /// with the answers in it.
    pub fn for_students(cases: &[Case], teacher: &dyn Teacher) -> Result<Vec<Case>> {
        let shown = cases.iter().filter(|case| !case.hidden);
        let open =
            |case: &Case| if case.needs_reference() { case.rows() } else { vec![case.clone()] };
        let mut cases: Vec<_> = shown.flat_map(open).collect();
        if cases.iter().any(Case::needs_reference) {
            fill_in(&mut cases, &*teacher.reference()?)?;
        }
        Ok(cases)
    }

    pub fn needs_reference(&self) -> bool {
        self.steps.iter().any(|step| step.reference.is_some())
    }

    /// Plays the reference, which must get through the case.
    pub fn play_reference(&self, reference: &dyn Program) -> Result<Run> {
        let run = self.play(reference)?;
        ensure_no_fault("the reference", &run.transcript)
            .map_err(|error| self.without_hidden_input(error))?;
        Ok(run)
    }

    /// An error reaches the student too, so it may not quote a hidden case.
    fn without_hidden_input(&self, error: anyhow::Error) -> anyhow::Error {
        if self.hidden {
            anyhow!("the reference fails a hidden case: run `viva verify`")
        } else {
            error
        }
    }

    fn steps_answered_by(&self, run: &Run) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        let mut reply = 0;
        for step in &self.steps {
            reply += usize::from(step.types());
            steps.push(Step {
                reference: None,
                within: step.number.as_ref().and(step.within),
                ..step.clone()
            });
            if let Some(part) = step.reference {
                let reply =
                    run.replies.get(reply).context("the reference ends before the case does")?;
                let after = reply.typed.lines().last().unwrap_or("nothing");
                let expected = expectations(step, part, reply);
                ensure!(
                    !expected.is_empty(),
                    "given `{after}`, the reference prints nothing to expect"
                );
                steps.extend(expected);
            }
        }
        steps.retain(|step| step.types() || step.expects());
        Ok(steps)
    }
}

fn expectations(step: &Step, part: Part, reply: &Reply) -> Vec<Step> {
    let lines = step.text.as_ref().map(|text| reply.lines_with(&Words::of(&text.0)));
    let reply = lines.as_ref().unwrap_or(reply);
    let reading = Reading::of(reply, &Constants::default(), Commas::GroupThousands);
    let expect = |number: &Number| Step {
        number: Some(Scalar(number.text.clone())),
        within: step.within.or(number.rounding()),
        text: step.text.clone(),
        ..Step::default()
    };
    match part {
        Part::Number => reading.last().map(expect).into_iter().collect(),
        Part::Numbers => reading.numbers().map(expect).collect(),
        Part::Text => {
            let text = reply.without_prompt();
            let step = Step { text: Some(Scalar(text.to_owned())), ..Step::default() };
            (!Words::of(text).is_empty()).then_some(step).into_iter().collect()
        }
    }
}
