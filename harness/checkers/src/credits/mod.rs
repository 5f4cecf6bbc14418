//! The check `credits`: the work names its team, in a comment, a README or an answer sheet.

mod names;
mod pages;
mod team;

use anyhow::Result;
use names::Vocabulary;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use team::Team;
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
    /// The most members that a team may have, helpers aside.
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
        let handout = work.assignment.iter().find(|file| file.path == "handout.md");
        let vocabulary = Vocabulary::with(&handout.map(|file| file.text()).unwrap_or_default());
        let (pages, unread) = pages::gather(work)?;
        let teams: Vec<Team> = pages.iter().map(|page| Team::on(page, &vocabulary)).collect();
        Ok(vec![self.verdict(&teams, &unread, &work.submission.digest())])
    }
}

impl Credits {
    /// `teams` holds what each file says, and `unread` the files that might say more.
    fn verdict(&self, teams: &[Team], unread: &[String], digest: &str) -> Verdict {
        let most = self.max_team;
        if let Some(team) = teams.iter().find(|team| team.at_least > most) {
            let message = format!(
                "Your team lists {} members, and {most} is the most: {}.",
                team.at_least,
                team.members.join(", ")
            );
            return Verdict::failed(CREDITS, "group-too-large", message)
                .hint("If some of them only helped, list those on a line that starts `Helpers:`.");
        }
        let members = team::everyone(teams);
        if members.len() > most {
            let message = format!("I cannot tell whether these are more than {most} members.");
            return ask(message, &members);
        }
        if !members.is_empty() {
            return Verdict::passed(CREDITS, format!("Your team: {}.", members.join(", ")));
        }
        let doubts: Vec<&str> =
            teams.iter().flat_map(|team| &team.doubts).map(String::as_str).take(10).collect();
        if !doubts.is_empty() {
            return ask("I cannot tell whether this lists the team.".to_owned(), &doubts);
        }
        if !unread.is_empty() {
            // Like answers are marked together, and the digest keeps two unread ones apart.
            let files = format!("{} (submission {})", unread.join(", "), &digest[..8]);
            let message = format!("I cannot read {files}. A person will look for the team there.");
            return Verdict::review(CREDITS, message);
        }
        Verdict::failed(CREDITS, "no-credits", "I found no list of your team.").hint(
            "Put a line such as `Team: Sam Sample, Eve Example` at the top, even if you worked alone.",
        )
    }
}

fn ask(message: String, lines: &[&str]) -> Verdict {
    let read = Exhibit::Text { caption: "What I read".to_owned(), text: lines.join("\n") };
    Verdict::review(CREDITS, message).showing(read)
}

#[cfg(test)]
mod tests;
