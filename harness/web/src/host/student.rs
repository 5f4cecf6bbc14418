//! A student's pages, and the forms on them other than the one for handing in.

use anyhow::Result;
use askama::Template;
use jiff::Timestamp;
use viva_assignment::HANDOUT_FILE;
use viva_course::{FreeDays, Grade};
use viva_host::{GroupChange, MAX_UPLOAD_MB, Place, Refusal, Released, StudentView};
use viva_model::result::GradedFile;
use viva_model::submission::{File, Submission};
use viva_report::html::Feedback;
use viva_store::Attempt;

use super::{Visit, api, handout};
use crate::http::{Reply, segment};

#[derive(Template)]
#[template(path = "student-home.html")]
struct HomePage<'a> {
    visit: &'a Visit<'a>,
    views: Vec<StudentView>,
    /// Those that are left, and all.
    free_days: (FreeDays, u32),
}

#[derive(Template)]
#[template(path = "student-assignment.html")]
struct AssignmentPage<'a> {
    visit: &'a Visit<'a>,
    view: StudentView,
    handout: Option<String>,
    has_starter: bool,
    group_code: Option<String>,
}

#[derive(Template)]
#[template(path = "student-attempt.html")]
struct AttemptPage<'a> {
    visit: &'a Visit<'a>,
    view: StudentView,
    attempt: Attempt,
    place: Place,
    grade: Option<Grade>,
}

#[derive(Template)]
#[template(path = "student-grade.html")]
struct GradePage<'a> {
    visit: &'a Visit<'a>,
    view: StudentView,
    released: Option<Released>,
}

impl Visit<'_> {
    fn view(&self) -> Result<StudentView> {
        self.host.student_view(self.student(), self.assignment(), Timestamp::now())
    }

    fn page_of(&self, view: &StudentView) -> String {
        format!("{}/assignments/{}", self.base(), segment(&view.offer.name))
    }

    fn deadline(&self, view: &StudentView) -> String {
        match &view.standing.deadline {
            _ if view.standing.is_excused => "You are excused from this assignment.".to_owned(),
            Some(due) => format!("Due on {}", due.strftime("%A %-d %B %Y at %H:%M %Z")),
            None => "No deadline".to_owned(),
        }
    }

    /// An attempt's points, or where it is in the queue.
    pub(super) fn state_of(&self, attempt: &Attempt) -> String {
        match self.host.place_of(attempt) {
            Place::Waiting(place) => format!("number {place} in the queue"),
            Place::Running => "being checked".to_owned(),
            Place::Searching | Place::Done => attempt.summary.clone(),
        }
    }
}

pub fn home(visit: &Visit) -> Result<Reply> {
    let (host, student) = (visit.host, visit.student());
    Reply::page(&HomePage {
        visit,
        views: host.student_views(student)?,
        free_days: host.free_days(student)?,
    })
}

pub fn assignment(visit: &Visit) -> Result<Reply> {
    let view = visit.view()?;
    let files = format!("{}/files", visit.page_of(&view));
    let handout =
        view.offer.assignment.file(HANDOUT_FILE).map(|file| handout::to_html(&file.text(), &files));
    let has_starter = view.offer.files_for_students().iter().any(|file| file.path != HANDOUT_FILE);
    let group_code = visit.host.group_code(visit.student(), visit.assignment())?;
    Reply::page(&AssignmentPage { visit, view, handout, has_starter, group_code })
}

pub fn starter(visit: &Visit) -> Result<Reply> {
    let offer = visit.view()?.offer;
    let zip = viva_host::zip(&Submission::new(offer.files_for_students()))?;
    Ok(Reply::download(&format!("{}.zip", offer.name), zip))
}

pub fn handout_file(visit: &Visit) -> Result<Reply> {
    let files = visit.view()?.offer.files_for_students();
    let file: File = files
        .into_iter()
        .find(|it| it.path == visit.request.parameter("path"))
        .ok_or(Refusal::NotFound)?;
    let kind = GradedFile { original: GradedFile::original_name(&file), ..GradedFile::default() };
    let media_type =
        if kind.original.is_none() { Some("text/plain; charset=utf-8") } else { kind.media_type() };
    let name = file.name().to_owned();
    Ok(Reply::foreign_file(&name, media_type, file.bytes))
}

pub fn attempt(visit: &Visit) -> Result<Reply> {
    let (attempt, view) =
        visit.host.own_attempt(visit.student(), visit.request.parameter("number"))?;
    let (place, result) = visit.host.result_of(&attempt)?;
    let grade = result.map(|result| Grade {
        score: result.score,
        result: Some(result),
        ..Grade::default()
    });
    Reply::page(&AttemptPage { visit, view, attempt, place, grade })
}

pub fn attempt_files(visit: &Visit) -> Result<Reply> {
    let (attempt, _) =
        visit.host.own_attempt(visit.student(), visit.request.parameter("number"))?;
    let bytes = std::fs::read(attempt.zip(&visit.host.folder))?;
    Ok(Reply::download(&format!("{}-{}.zip", attempt.assignment, attempt.number), bytes))
}

pub fn grade(visit: &Visit) -> Result<Reply> {
    let view = visit.view()?;
    Reply::page(&GradePage { visit, released: visit.host.released(visit.student(), &view)?, view })
}

pub fn change_group(visit: &Visit) -> Result<Reply> {
    let change = match visit.request.field("action") {
        "start" => GroupChange::Start,
        "leave" => GroupChange::Leave,
        _ => GroupChange::Join(visit.request.field("code")),
    };
    visit.host.change_group(visit.student(), visit.assignment(), &change)?;
    Ok(Reply::redirect(&format!("{}#group", visit.page_of(&visit.view()?))))
}

pub fn ask_for_regrade(visit: &Visit) -> Result<Reply> {
    let (check, reason) = (visit.request.field("check"), visit.request.field("reason"));
    visit.host.ask_for_regrade(visit.student(), visit.assignment(), check, reason)?;
    Ok(Reply::redirect(&format!("{}/grade#regrades", visit.page_of(&visit.view()?))))
}
