//! The class report and the students' pages: static HTML that needs no network.

mod bugs;
mod causes;
mod diff;
mod exhibit;
mod highlight;
mod listing;
mod overview;
mod pairs;
mod replay;
mod student;
mod tree;

use anyhow::Result;
use askama::Template;
pub use listing::{Listing, MAX_LINES};
use overview::Overview;
use student::StudentPage;
pub use student::{Feedback, Finding, RepairCard};
pub(crate) use tree::spans;
use viva_assignment::Assignment;
use viva_course::{Grade, Grades};
use viva_model::dialogue::text::visible;
use viva_model::jobs;
use viva_model::result::Audience;

use super::file_stem;
use super::programs::ClassPrograms;
use crate::bugs::Bug;
use crate::{Destination, Similarity};

const STUDENTS: &str = "report/students";
/// The folder with the PDFs, pictures and Word files that students' pages link to.
pub const ORIGINALS: &str = "report/files";

const CHECKSUM: &str = "\n<!-- checksum ";
const STAFF_BANNER: &str = "<p role=\"note\"><b>For staff only.</b> This page may show repairs, and the \
                        evidence of hidden checks and cases. Do not give it to students.</p>";

pub const PAGE_CSS: &str = include_str!("assets/page.css");
pub const EVIDENCE_CSS: &str = include_str!("assets/evidence.css");
const CLASS_CSS: &str = include_str!("assets/class.css");
pub const REPLAY_JS: &str = include_str!("assets/replay.js");
const TABLE_JS: &str = include_str!("assets/table.js");

/// Writes `report.html`, and under `report/` the pages that it links to.
pub fn publish(
    output: &dyn Destination,
    assignment: &Assignment,
    grades: &Grades,
    bugs: &[Bug],
    programs: &ClassPrograms,
    audience: Audience,
) -> Result<Similarity> {
    let has_repair = |grade: &Grade| grade.result.as_ref().is_some_and(|it| it.repair.is_some());
    let is_revealed = audience == Audience::Staff
        && (assignment.rubric.hides_anything() || grades.students.iter().any(has_repair));
    let with_banner = |page: String| match is_revealed {
        true => page.replacen("<main>", &format!("<main>\n{STAFF_BANNER}"), 1),
        false => page,
    };
    let file = |grade: &Grade| format!("{}.html", file_stem(grade));
    let write = |grade: &Grade| {
        let page = StudentPage::plain(title(assignment), grade, Some("../files"));
        let (path, plain) = (format!("{STUDENTS}/{}", file(grade)), with_banner(finish(&page)?));
        let old = std::fs::read_to_string(output.path().join(&path)).unwrap_or_default();
        if old.rsplit_once(CHECKSUM).is_some_and(|(body, _)| old == with_checksum(body, &plain)) {
            return Ok(());
        }
        let coloured = with_banner(finish(&page.coloured())?);
        output.write(&path, with_checksum(&coloured, &plain).as_bytes())
    };
    jobs::try_map(&grades.students, jobs::cores(), write)?;
    output.keep_only(STUDENTS, grades.students.iter().map(file).collect())?;
    let (similar_pairs, similarity) = pairs::publish(output, assignment, programs)?;
    let overview = Overview::of(assignment, grades, bugs, similar_pairs);
    output.write("report.html", with_banner(finish(&overview)?).as_bytes())?;
    Ok(similarity)
}

/// The checksum covers the page and its form without colours, which is quick to make. So it shows
/// whether the page is undamaged and up to date.
fn with_checksum(page: &str, plain: &str) -> String {
    let mut hasher = blake3::Hasher::new_keyed(blake3::hash(plain.as_bytes()).as_bytes());
    format!("{page}{CHECKSUM}{} -->\n", &hasher.update(page.as_bytes()).finalize().to_hex()[..16])
}

/// Renders one student's feedback as a self-contained file with nothing about any other student.
pub fn student_page(assignment: &Assignment, grade: &Grade) -> Result<String> {
    finish(&StudentPage::plain(title(assignment), grade, None).coloured())
}

/// Renders a page. Templates escape only markup, so this also escapes the characters that could
/// control a terminal or reorder the text.
pub fn finish(page: &impl Template) -> Result<String> {
    Ok(visible(&page.render()?))
}

pub fn title(assignment: &Assignment) -> &str {
    assignment.rubric.title.as_deref().unwrap_or(&assignment.name)
}

/// A link from `report.html` to a student's page.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<a href="{{ self::STUDENTS }}/{{ stem|urlencode_strict }}.html">{{ label }}</a>"#
)]
struct Link<'a> {
    stem: String,
    label: &'a str,
}

impl Link<'_> {
    fn to(grade: &Grade) -> Link<'_> {
        Link { stem: file_stem(grade), label: label(grade) }
    }
}

fn label(grade: &Grade) -> &str {
    grade.name.as_deref().unwrap_or(&grade.id)
}

/// A message in which the text between backticks is formatted as code.
#[derive(Template)]
#[template(
    ext = "html",
    source = "{% for piece in pieces %}{% if loop.index0 % 2 == 1 %}<code>{{ piece }}</code>\
              {% else %}{{ piece }}{% endif %}{% endfor %}"
)]
pub struct Prose<'a> {
    pieces: Vec<&'a str>,
}

impl askama::filters::HtmlSafe for Prose<'_> {}
impl askama::filters::HtmlSafe for Link<'_> {}

pub fn prose(text: &str) -> Prose<'_> {
    let paired = text.matches('`').count().is_multiple_of(2);
    Prose { pieces: if paired { text.split('`').collect() } else { vec![text] } }
}

fn first_sentence(message: &str) -> &str {
    let line = message.lines().next().unwrap_or_default();
    line.split_inclusive(". ").next().unwrap_or_default()
}
