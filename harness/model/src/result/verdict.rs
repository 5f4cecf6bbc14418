//! What a check decided and why, with no points in it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Exhibit, RunRecord};
use crate::dialogue::{Place, Transcript};

/// The check that every programming assignment has, worth no points.
pub const BUILDS: &str = "builds";
/// The cause of a `review` for a check that a kit cannot decide, because it lacks the hidden cases.
pub const WITHHELD: &str = "withheld";
/// The cause of a check that a marker failed, if viva had found no cause of its own.
pub const MARKED: &str = "marked";
/// The cause of an `error` that only needs a compiler or another tool installed.
pub const MISSING_TOOL: &str = "missing-tool";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The rule holds.
    Passed,
    /// The student's work breaks the rule.
    Failed,
    /// An earlier failure leaves nothing to judge.
    Blocked,
    /// The rule does not bind this student.
    Waived,
    /// A person must decide.
    Review,
    /// viva or the machine failed.
    Error,
}

impl Status {
    /// The word that results and reports use.
    pub fn name(self) -> &'static str {
        match self {
            Status::Passed => "passed",
            Status::Failed => "failed",
            Status::Blocked => "blocked",
            Status::Waived => "waived",
            Status::Review => "review",
            Status::Error => "error",
        }
    }
}

/// The share of a failed check that was right, such as 100 secrets of 101.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Credit {
    pub earned: usize,
    pub of: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub id: String,
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// In a game with a secret number: the secrets that were tried and failed, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed_secrets: Vec<i64>,
    /// The case that failed, as `--case` takes it. If it is absent, any failed secret names one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// What happened, in words for a first-term student.
    pub message: String,
    /// What should have happened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// The likely reason and something to try, where the evidence suggests one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// A sentence on what the failing inputs have in common. Only results have it. It is made from
    /// `runs`, for their audience.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    /// Remarks that cost nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    /// The check whose failure blocks this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exhibits: Vec<Exhibit>,
    /// The case that the verdict describes. Findings keep it, and results leave it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<CaseOrigin>,
    /// The cases that failed. Findings keep it, and results leave it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs: Option<Box<RunRecord>>,
    /// For a `review` in which only the meaning of some words is open: those words. One decision
    /// settles everyone who has the same ones. Only staff see them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wording: Option<String>,
    /// What the checker took from the sentence of the rule. Findings keep it, and results leave it
    /// out.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rule_answers: BTreeMap<String, String>,
}

/// One of a check's cases. Its hint is looked up, and its details are hidden, only when the
/// verdict is shown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseOrigin {
    /// Its position among all the check's cases, hidden ones included, counted from 0.
    pub index: usize,
    pub hidden: bool,
}

impl Verdict {
    pub fn new(id: &str, status: Status, message: impl Into<String>) -> Self {
        Verdict {
            id: id.to_owned(),
            status,
            cause: None,
            failed_secrets: Vec::new(),
            case: None,
            message: message.into(),
            expected: None,
            hint: None,
            pattern: None,
            notes: Vec::new(),
            credit: None,
            blocked_by: None,
            place: None,
            exhibits: Vec::new(),
            origin: None,
            runs: None,
            wording: None,
            rule_answers: BTreeMap::new(),
        }
    }

    pub fn passed(id: &str, message: impl Into<String>) -> Self {
        Verdict::new(id, Status::Passed, message)
    }

    pub fn failed(id: &str, cause: &str, message: impl Into<String>) -> Self {
        Verdict::new(id, Status::Failed, message).because(cause)
    }

    /// The message says what a person should look at.
    pub fn review(id: &str, message: impl Into<String>) -> Self {
        Verdict::new(id, Status::Review, message)
    }

    pub fn blocked(id: &str, by: &str) -> Self {
        let message = format!("Not judged, because `{by}` failed.");
        Verdict { blocked_by: Some(by.to_owned()), ..Verdict::new(id, Status::Blocked, message) }
    }

    /// A failure that the sandbox may have caused goes to a person. `what` is as in "open a socket".
    pub fn after_denial(self, what: &str) -> Self {
        if self.status != Status::Failed {
            return self;
        }
        let message = format!(
            "The program tried to {what}, which viva's sandbox does not allow. A person must decide \
             whether that caused this: {}",
            self.message
        );
        let cause = Some("denied".to_owned());
        Verdict {
            status: Status::Review,
            cause,
            message,
            credit: None,
            hint: None,
            runs: None,
            ..self
        }
    }

    pub fn because(mut self, cause: &str) -> Self {
        self.cause = Some(cause.to_owned());
        self
    }

    pub fn expected(mut self, expected: impl Into<String>) -> Self {
        self.expected = Some(expected.into());
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn credit(mut self, earned: usize, of: usize) -> Self {
        self.credit = Some(Credit { earned, of });
        self
    }

    pub fn missing(mut self, secrets: impl IntoIterator<Item = i64>) -> Self {
        self.failed_secrets = secrets.into_iter().collect();
        self.failed_secrets.sort_unstable();
        self
    }

    pub fn at(mut self, place: Option<Place>) -> Self {
        self.place = place;
        self
    }

    pub fn showing(mut self, exhibit: Exhibit) -> Self {
        self.exhibits.push(exhibit);
        self
    }

    /// Shows a dialogue, under a caption such as "With the secret 100".
    pub fn dialogue(self, caption: impl Into<String>, transcript: &Transcript) -> Self {
        self.showing(Exhibit::dialogue(caption, transcript))
    }
}
