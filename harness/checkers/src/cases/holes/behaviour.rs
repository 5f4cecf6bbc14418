//! What a program does with one input, and how that differs from what another does.

use anyhow::Result;
use viva_model::call::{CallEnd, CallResult};
use viva_model::dialogue::{End, Limit, Program};
use viva_model::jobs;
use viva_reading::reply::Reply;

use crate::cases::Case;
use crate::cases::calls::{self, CallRun, explain};
use crate::cases::script::Run;

/// The most characters of an input or an output that a note quotes.
const MAX_QUOTED: usize = 60;

pub enum Behaviour {
    Dialogue(Run),
    /// What the calls print is kept only if the case judges it.
    Calls(CallRun),
    /// Too many earlier calls crashed or reached a limit.
    NotTried,
}

impl PartialEq for Behaviour {
    fn eq(&self, other: &Behaviour) -> bool {
        match (self, other) {
            (Behaviour::Dialogue(a), Behaviour::Dialogue(b)) => a.transcript == b.transcript,
            // As text, so that a result that is not a number equals itself.
            (Behaviour::Calls(a), Behaviour::Calls(b)) => {
                format!("{:?}", a.results) == format!("{:?}", b.results)
            }
            _ => false,
        }
    }
}

impl Behaviour {
    pub fn of_dialogue(row: &Case, program: &dyn Program) -> Result<Behaviour> {
        row.play(program).map(Behaviour::Dialogue)
    }

    /// The rows must all be dialogues, or all be calls. Calls share a process.
    pub fn of_all(rows: &[&Case], program: &dyn Program) -> Result<Vec<Behaviour>> {
        if !rows.iter().any(|row| row.is_calls()) {
            return jobs::try_map(rows, jobs::cores(), |row| Behaviour::of_dialogue(row, program));
        }
        let behaviour = |(row, run): (&&Case, Option<CallRun>)| {
            let Some(mut run) = run else { return Behaviour::NotTried };
            if !row.judges_output() {
                run.results.iter_mut().for_each(|result| result.printed.clear());
            }
            Behaviour::Calls(run)
        };
        Ok(rows.iter().zip(calls::run_all(rows, program)?.0).map(behaviour).collect())
    }

    fn replies(&self) -> &[Reply] {
        if let Behaviour::Dialogue(run) = self { &run.replies } else { &[] }
    }

    pub fn reply(&self, at: usize) -> Option<&Reply> {
        self.replies().get(at)
    }

    pub fn lines(&self) -> Vec<&str> {
        self.replies().iter().flat_map(|reply| &reply.lines).map(|it| it.text.as_str()).collect()
    }

    pub fn has_fault(&self) -> bool {
        let is_fault = |result: &CallResult| match &result.end {
            CallEnd::Returned(_) | CallEnd::Finished | CallEnd::Ended(End::Exited(_)) => false,
            CallEnd::Raised(exception) => exception.is_accident,
            _ => true,
        };
        match self {
            Behaviour::Dialogue(run) => {
                matches!(run.transcript.end, End::Crashed(_) | End::Limit(_))
            }
            Behaviour::Calls(run) => run.results.iter().any(is_fault),
            Behaviour::NotTried => true,
        }
    }

    /// Whether both read as many lines and end in the same way, or raise exceptions in the same calls.
    pub fn has_course_of(&self, other: &Behaviour) -> bool {
        let ends = |run: &CallRun| {
            Vec::from_iter(run.results.iter().map(|it| std::mem::discriminant(&it.end)))
        };
        match (self, other) {
            (Behaviour::Dialogue(a), Behaviour::Dialogue(b)) => {
                a.replies.len() == b.replies.len() && a.transcript.end == b.transcript.end
            }
            (Behaviour::Calls(a), Behaviour::Calls(b)) => ends(a) == ends(b) && !self.has_fault(),
            _ => false,
        }
    }

    /// A sentence that says what this version does with the input, and what the reference does.
    pub fn difference(&self, reference: &Behaviour, case: &Case) -> String {
        let (own, right) = match (self, reference) {
            (Behaviour::Dialogue(own), Behaviour::Dialogue(right)) => (own, right),
            (Behaviour::Calls(own), Behaviour::Calls(right)) => {
                return difference_of_calls(own, right);
            }
            _ => return "It crashes or does not finish.".to_owned(),
        };
        let input: Vec<_> = case.input_texts().iter().map(|text| quoted(text)).collect();
        let subject = match input.len() {
            0 => "It".to_owned(),
            1..=6 => format!("Given {}, it", input.join(", ")),
            _ => format!("Given {} and so on, it", input[..6].join(", ")),
        };
        format!("{subject} {}.", self.deed(reference, own, right))
    }

    fn deed(&self, reference: &Behaviour, run: &Run, right_run: &Run) -> String {
        match &run.transcript.end {
            End::Crashed(_) => return "crashes".to_owned(),
            End::Limit(Limit::Output) => return "prints without end".to_owned(),
            End::Limit(_) => return "does not finish".to_owned(),
            End::Stopped | End::Exited(_) => {}
        }
        let (own, right) = (self.lines(), reference.lines());
        let same = own.iter().zip(&right).take_while(|(a, b)| a == b).count();
        let is_left_out = own.len() < right.len() && right.ends_with(&own[same..]);
        match (own.get(same), right.get(same)) {
            (Some(own), Some(right)) if !is_left_out => {
                format!("prints {}, where the reference prints {}", quoted(own), quoted(right))
            }
            (_, Some(right)) => format!("does not print {}", quoted(right)),
            (Some(own), None) => format!("also prints {}", quoted(own)),
            (None, None) if run.transcript.files != right_run.transcript.files => {
                "writes another file than the reference".to_owned()
            }
            (None, None) if self.has_course_of(reference) => {
                "lays out its output otherwise".to_owned()
            }
            (None, None) => "ends in another way than the reference".to_owned(),
        }
    }
}

fn difference_of_calls(own: &CallRun, right: &CallRun) -> String {
    let mut all = own.calls.iter().zip(own.results.iter().zip(&right.results));
    let Some((call, (own, right))) = all.find(|(_, (own, right))| own != right) else {
        return "Its calls stop at another point than the reference's.".to_owned();
    };
    if own.end != right.end {
        let (own, right) = (explain::sentence(call, &own.end), explain::sentence(call, &right.end));
        return format!("{own} In the reference, {right}");
    }
    let what = if own.printed == right.printed {
        "leaves other values in its arguments"
    } else {
        "prints something else"
    };
    format!("{} {what} than in the reference.", explain::quoted(call))
}

fn quoted(text: &str) -> String {
    let text = text.trim_end().replace('\n', "\\n");
    match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
