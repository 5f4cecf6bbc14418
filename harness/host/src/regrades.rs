//! Students' requests to have one check looked at again, and the answers of staff.

use anyhow::{Result, bail};
use jiff::Timestamp;
use viva_store::Event;

use crate::{Host, Refusal, lock};

const MAX_PER_CHECK: usize = 3;

impl Host {
    pub fn ask_for_regrade(
        &self,
        student: &str,
        assignment: &str,
        check: &str,
        reason: &str,
    ) -> Result<()> {
        let view = self.student_view(student, assignment, Timestamp::now())?;
        let _one_at_a_time = lock(&self.admissions);
        let Some(released) = self.released(student, &view)? else {
            bail!(Refusal::NotNow(
                "You can ask for a regrade once the grades are released.".to_owned()
            ));
        };
        if released
            .grade
            .and_then(|it| it.result)
            .is_none_or(|result| result.check(check).is_none())
        {
            bail!(Refusal::Invalid("Choose one of the checks of your work.".to_owned()));
        }
        let earlier: Vec<_> = released.requests.iter().filter(|it| it.check == check).collect();
        if earlier.iter().any(|it| it.answer.is_none()) {
            bail!(Refusal::NotNow(
                "Your request about this check has not been answered yet.".to_owned()
            ));
        }
        if earlier.len() >= MAX_PER_CHECK {
            bail!(Refusal::TooMany(format!(
                "You can ask about one check at most {MAX_PER_CHECK} times."
            )));
        }
        self.store.ask_for_regrade(
            assignment,
            student,
            check,
            Refusal::unless_short_text(reason, "your reason")?,
        )
    }

    pub fn answer_regrade(&self, by: &str, number: &str, answer: &str) -> Result<()> {
        let mut requests = self.store.regrade_requests()?.into_iter();
        let request =
            requests.find(|it| it.number.to_string() == number).ok_or(Refusal::NotFound)?;
        let text = format!(
            "answered the request of {} about {} in {}",
            request.student, request.check, request.assignment
        );
        if !self.store.answer_regrade(
            request.number,
            Refusal::unless_short_text(answer, "your answer")?,
            &Event::new(by, text),
        )? {
            bail!(Refusal::NotNow("Somebody else has just answered this request.".to_owned()));
        }
        Ok(())
    }
}
