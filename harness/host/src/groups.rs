//! Lets students form groups. One starts a group and gives its code to the others.

use anyhow::{Result, bail};
use jiff::Timestamp;
use viva_store::{Event, new_secret};

use crate::{Host, Refusal, StudentView, lock};

/// Enough that nobody finds a code by trying, at the rate that the host allows.
const CODE_LENGTH: usize = 10;

pub enum GroupChange<'a> {
    Start,
    Join(&'a str),
    Leave,
}

impl StudentView {
    /// A group cannot change after its deadline, so that nobody joins to get an extension or a grade.
    pub fn can_change_group(&self) -> bool {
        self.max_group > 1
            && self.closed.is_none()
            && self.standing.deadline.as_ref().is_none_or(|due| due.timestamp() > Timestamp::now())
    }
}

impl Host {
    /// The code with which others can join the student's group.
    pub fn group_code(&self, student: &str, assignment: &str) -> Result<Option<String>> {
        let mut groups = self.store.groups(assignment)?.into_iter();
        Ok(groups.find(|(_, members)| members.iter().any(|it| it == student)).map(|(code, _)| code))
    }

    pub fn change_group(
        &self,
        student: &str,
        assignment: &str,
        change: &GroupChange,
    ) -> Result<()> {
        let _no_hand_ins = lock(&self.admissions);
        let view = self.student_view(student, assignment, Timestamp::now())?;
        let refuse = |why: &str| Refusal::NotNow(why.to_owned());
        if !view.can_change_group() {
            bail!(refuse("Groups cannot be changed for this assignment now."));
        }
        // Whoever has seen a group's work could otherwise hand it in as their own.
        if view.standing.team.len() > 1 && !view.attempts.is_empty() {
            bail!(refuse("Your group has handed in work, so only staff can take you out of it."));
        }
        let (code, what) = match change {
            GroupChange::Leave => (None, "left their group"),
            GroupChange::Start => {
                (Some(new_secret()?[..CODE_LENGTH].to_owned()), "started a group")
            }
            GroupChange::Join(code) => {
                let code = code.trim().to_lowercase();
                match self.store.groups(assignment)?.get(&code) {
                    None => bail!(Refusal::Invalid("No group has that code.".to_owned())),
                    Some(members) if members.len() >= view.max_group => {
                        bail!(refuse("That group is full."))
                    }
                    Some(_) => (Some(code), "joined a group"),
                }
            }
        };
        self.set_group(
            student,
            assignment,
            code.as_deref(),
            &Event::new(student, format!("{what} for {assignment}")),
        )
    }

    /// For staff. The student keeps the attempts that they handed in themselves.
    pub fn take_out_of_group(&self, by: &str, student: &str, assignment: &str) -> Result<()> {
        let _no_hand_ins = lock(&self.admissions);
        self.course().find(assignment)?;
        self.set_group(
            student,
            assignment,
            None,
            &Event::new(by, format!("took {student} out of their group for {assignment}")),
        )
    }

    fn set_group(
        &self,
        student: &str,
        assignment: &str,
        code: Option<&str>,
        event: &Event,
    ) -> Result<()> {
        self.store.set_group(assignment, student, code, event)?;
        self.course().forget_standings();
        self.updates.note_change(Some(assignment));
        Ok(())
    }
}
