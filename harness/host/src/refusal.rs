//! The errors that are meant for the person who asked. Any other error is only logged.

#[derive(Debug)]
pub enum Refusal {
    /// It does not exist, or this person may not know that it does.
    NotFound,
    Invalid(String),
    /// It cannot be done now, for example because the assignment is closed.
    NotNow(String),
    TooMany(String),
    /// The work is late, and the student has not yet been told this text about what it costs.
    Late(String),
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Refusal::NotFound => f.write_str("There is no such page."),
            Refusal::Invalid(why)
            | Refusal::NotNow(why)
            | Refusal::TooMany(why)
            | Refusal::Late(why) => f.write_str(why),
        }
    }
}

impl std::error::Error for Refusal {}

impl Refusal {
    const MAX_TEXT_CHARS: usize = 2_000;

    /// A text that a person has to write, without the spaces around it.
    pub(crate) fn unless_short_text<'a>(text: &'a str, what: &str) -> Result<&'a str, Refusal> {
        let most = Refusal::MAX_TEXT_CHARS;
        let is_short = |text: &&str| (1..=most).contains(&text.chars().count());
        Some(text.trim())
            .filter(is_short)
            .ok_or_else(|| Refusal::Invalid(format!("Write {what}, in at most {most} characters.")))
    }
}
