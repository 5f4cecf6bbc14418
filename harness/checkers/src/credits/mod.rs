//! Checks that a submission names its team in a comment, a README or an answer sheet.

mod lines;
mod names;
mod team;

use anyhow::Result;
use names::Vocabulary;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use team::Team;
use viva_assignment::HANDOUT_FILE;
use viva_assignment::checker::{Checker, CheckerKind, Key, Needs, Subject, Work};
use viva_model::result::{Exhibit, Verdict};

const CREDITS: &str = "credits";

pub const KIND: CheckerKind = CheckerKind {
    keys: &[Key::section::<Credits>("credits", "The work must list its team.")],
    create: |settings| settings.section_as_checker::<Credits>("credits"),
};

/// The work must list its team. Gives the check `credits`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Credits {
    /// The maximum number of members in a team, not counting helpers.
    pub max_team: usize,
}

impl Default for Credits {
    fn default() -> Self {
        Credits { max_team: 5 }
    }
}

impl Checker for Credits {
    fn check_ids(&self) -> Vec<String> {
        vec![CREDITS.to_owned()]
    }

    fn needs(&self) -> Needs {
        Subject::AnyFiles.into()
    }

    fn read(&self, work: &Work) -> Result<Vec<Verdict>> {
        let handout = work.assignment.iter().find(|file| file.path == HANDOUT_FILE);
        let vocabulary = Vocabulary::with(&handout.map(|file| file.text()).unwrap_or_default());
        let (files, unread) = lines::gather(work)?;
        let teams: Vec<Team> = files.iter().map(|file| Team::read(file, &vocabulary)).collect();
        Ok(vec![self.verdict(&teams, &unread, &work.submission.digest())])
    }
}

impl Credits {
    /// `teams` has the team that each file lists. `unread` has the files that could not be read.
    fn verdict(&self, teams: &[Team], unread: &[String], digest: &str) -> Verdict {
        let limit = self.max_team;
        if let Some(team) = teams.iter().find(|team| team.at_least > limit) {
            let message = format!(
                "Your team lists {} members, but at most {limit} are allowed: {}.",
                team.at_least,
                team.members.join(", ")
            );
            return Verdict::failed(CREDITS, "group-too-large", message)
                .hint("If some of them only helped, list those on a line that starts `Helpers:`.");
        }
        let members = team::everyone(teams);
        if members.len() > limit {
            let message = format!("I cannot tell whether these are more than {limit} members.");
            return review(message, &members);
        }
        if !members.is_empty() {
            return Verdict::passed(CREDITS, format!("Your team: {}.", members.join(", ")));
        }
        let unclear_lines: Vec<&str> = teams
            .iter()
            .flat_map(|team| &team.unclear_lines)
            .map(String::as_str)
            .take(10)
            .collect();
        if !unclear_lines.is_empty() {
            return review("I cannot tell whether this lists the team.".to_owned(), &unclear_lines);
        }
        if !unread.is_empty() {
            // Identical answers are marked together. The digest keeps two submissions that viva
            // could not read from looking identical.
            let files = format!("{} (submission {})", unread.join(", "), &digest[..8]);
            let message = format!("I cannot read {files}. A person will look for the team there.");
            return Verdict::review(CREDITS, message);
        }
        Verdict::failed(CREDITS, "no-credits", "I found no list of your team.").hint(
            "Put a line such as `Team: Sam Sample, Eve Example` at the top, even if you worked alone.",
        )
    }
}

fn review(message: String, lines: &[&str]) -> Verdict {
    let read = Exhibit::Text { caption: "What I read".to_owned(), text: lines.join("\n") };
    Verdict::review(CREDITS, message).showing(read)
}

#[cfg(test)]
mod tests;
