//! What a program does with one input, and how that differs from what another does.

use anyhow::Result;
use viva_model::dialogue::{End, Limit, Program};
use viva_reading::reply::Reply;

use crate::cases::Case;
use crate::cases::script::Run;

/// The most characters of an input or an output that a note quotes.
const MAX_QUOTED: usize = 60;

pub struct Behaviour {
    pub run: Run,
}

impl PartialEq for Behaviour {
    fn eq(&self, other: &Behaviour) -> bool {
        self.run.transcript == other.run.transcript
    }
}

impl Behaviour {
    pub fn of(case: &Case, program: &dyn Program) -> Result<Behaviour> {
        Ok(Behaviour { run: case.play(program)? })
    }

    pub fn reply(&self, at: usize) -> Option<&Reply> {
        self.run.replies.get(at)
    }

    pub fn has_fault(&self) -> bool {
        matches!(self.run.transcript.end, End::Crashed(_) | End::Limit(_))
    }

    /// Whether both read as many lines, and end in the same way.
    pub fn has_course_of(&self, other: &Behaviour) -> bool {
        self.run.replies.len() == other.run.replies.len()
            && self.run.transcript.end == other.run.transcript.end
    }

    /// A sentence that says what this version does with the input, and what the reference does.
    pub fn difference(&self, reference: &Behaviour, case: &Case) -> String {
        let input: Vec<_> = case.input_texts().iter().map(|text| quoted(text)).collect();
        let subject = match input.len() {
            0 => "It".to_owned(),
            1..=6 => format!("Given {}, it", input.join(", ")),
            _ => format!("Given {} and so on, it", input[..6].join(", ")),
        };
        format!("{subject} {}.", self.deed(reference))
    }

    fn deed(&self, reference: &Behaviour) -> String {
        match &self.run.transcript.end {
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
            (None, None) if self.run.transcript.files != reference.run.transcript.files => {
                "writes another file than the reference".to_owned()
            }
            (None, None) if self.has_course_of(reference) => {
                "lays out its output otherwise".to_owned()
            }
            (None, None) => "ends in another way than the reference".to_owned(),
        }
    }

    pub fn lines(&self) -> Vec<&str> {
        self.run.replies.iter().flat_map(|reply| &reply.lines).map(|it| it.text.as_str()).collect()
    }
}

fn quoted(text: &str) -> String {
    let text = text.trim_end().replace('\n', "\\n");
    match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
