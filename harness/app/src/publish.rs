//! Computes the grades from an output folder's records, and writes the files that show them.

use std::path::Path;

use anyhow::Result;
use viva_assignment::{Assignment, Rubric};
use viva_course::{Course, GradeChange, Grades, Records, ReportedGrades};
use viva_model::jobs;
use viva_model::result::{Audience, Findings, ProgramFindings};
use viva_report::bugs::{self, Bug};
use viva_report::figures::counted;
use viva_report::{Destination, Similarity};

use crate::export;
use crate::folder::{Manifest, OutputFolder, ResultState};
use crate::session::fixable;

/// The grades that were just written to `grades.csv` and the class report.
pub struct Published {
    /// The students' view.
    pub grades: Grades,
    /// The bugs that show in runs which are not hidden.
    pub bugs: Vec<Bug>,
    /// The students whose grades changed. `None` if there is no record of the previous grades.
    pub moves: Option<Vec<GradeChange>>,
    pub similarity: Similarity,
}

/// Everything that a class's grades are computed from.
pub(crate) struct ClassRecords {
    /// Its results are the students' view.
    pub records: Records,
    /// One for each entry.
    findings: Vec<Findings>,
}

impl ClassRecords {
    /// The results get their points from `assignment`.
    pub fn load(
        output: &OutputFolder,
        manifest: &Manifest,
        assignment: Assignment,
    ) -> Result<Self> {
        // In one shard, a roster would make the students of all other shards look absent.
        let course = match manifest.cut {
            None => read_course(output.path(), manifest, &assignment)?.unwrap_or_default(),
            Some(_) => Course::default(),
        };
        let loaded = jobs::try_map(&manifest.entries, jobs::cores(), |entry| {
            let findings = output.required_findings(&entry.id)?.findings;
            anyhow::Ok((Some(assignment.rubric.result(&findings, Audience::Student)), findings))
        })?;
        let (results, findings) = loaded.into_iter().unzip();
        let (entries, notices) = (manifest.entries.clone(), manifest.notices.clone());
        let marks = output.marks()?;
        let records = Records { assignment, course, entries, results, marks, notices };
        Ok(ClassRecords { records, findings })
    }

    /// The same records, with the evidence of hidden checks and hidden cases.
    pub fn for_staff(self) -> Records {
        let rubric = &self.records.assignment.rubric;
        let results = self.findings.iter().map(|it| Some(rubric.result(it, Audience::Staff)));
        Records { results: results.collect(), ..self.records }
    }

    /// Writes each file in `results/` that differs from what the findings give, and warns unless
    /// new weights explain that. `previous` is the rubric that the files were written with.
    pub fn update_results(&self, output: &OutputFolder, previous: Option<&Rubric>) -> Result<()> {
        let ids = self.records.entries.iter().map(|entry| entry.id.as_str());
        let results = self.records.results.iter().flatten();
        let all: Vec<_> = ids.zip(&self.findings).zip(results).collect();
        let damaged = jobs::try_map(&all, jobs::cores(), |&((id, findings), result)| {
            let state = output.result_state(id, findings, result, previous);
            if state != ResultState::Current {
                output.write_result(id, result)?;
            }
            anyhow::Ok(matches!(state, ResultState::Missing | ResultState::Changed).then_some(id))
        })?;
        output.warn_about_results(&damaged.into_iter().flatten().collect::<Vec<_>>());
        Ok(())
    }

    /// Whether only marks from the marking pages have changed the grades since they were written.
    /// That is so if the pages' server was killed.
    pub fn lacks_only_marks_from_pages(&mut self, output: &OutputFolder) -> Result<bool> {
        let Ok(shown) = ReportedGrades::read(output.path()) else { return Ok(false) };
        let all = self.records.marks.clone();
        self.records.marks.retain(|mark| !mark.in_browser || Some(mark.when) <= shown.last_mark);
        let lacks = self.records.marks.len() < all.len()
            && shown.changes_to(&self.records.grades()?).is_empty();
        self.records.marks = all;
        Ok(lacks)
    }

    /// The id of a check whose rule was reworded so that some verdict may no longer hold.
    pub fn reworded_check(&self) -> Option<&str> {
        self.findings.iter().find_map(|it| self.records.assignment.rubric.reworded_check(it))
    }

    /// Only `viva grade` can replace the verdicts of another version of viva.
    pub fn warn_about_other_versions(&self, output: &OutputFolder) {
        let version = Some(output.session.catalog.version);
        let is_other = |findings: &&Findings| {
            findings.programs.iter().any(|it| it.graded_with.split('+').next() != version)
        };
        let count = self.findings.iter().filter(is_other).count();
        if count > 0 {
            output.session.warn(format!(
                "Another version of viva graded {}, and its verdicts are kept. To get this \
                 version's verdicts and evidence, run `viva grade` again.",
                counted(count, "submission")
            ));
        }
    }

    /// Without a search, a student may lack points that the rule `max_loss` would give back.
    fn warn_about_missing_searches(&self, output: &OutputFolder) {
        let is_missing =
            |it: &ProgramFindings| it.could_be_repaired() && it.repair_search.is_none();
        let count = self.findings.iter().filter(|it| it.programs.iter().any(is_missing)).count();
        if count > 0 && self.records.assignment.rubric.repair.max_loss.is_some() {
            output.session.warn(format!(
                "`max_loss` was not applied to {}, because viva has not searched for their \
                 repairs. Run `viva grade` again, without --no-repair.",
                counted(count, "submission")
            ));
        }
    }

    /// Writes `grades.csv` and the class report, and records that staff have seen these grades.
    pub fn publish(self, output: &OutputFolder, report: Audience) -> Result<Published> {
        self.warn_about_missing_searches(output);
        let grades = self.records.grades()?;
        let moves = ReportedGrades::read(output.path()).ok().map(|shown| shown.changes_to(&grades));
        let shown = ReportedGrades::of(&grades, &self.records.marks);
        let bugs = self.bugs(&grades, Audience::Student);
        output.publish_originals(&self.findings)?;
        output.write("grades.csv", viva_report::csv::render(&grades, &bugs).as_bytes())?;
        let similarity = match report {
            Audience::Student => {
                viva_report::publish(output, &self.records.assignment, &grades, &bugs, report)?
            }
            Audience::Staff => {
                // Hiding changes no status and no student's position, so `grades` serves here too.
                let bugs = self.bugs(&grades, report);
                let records = self.for_staff();
                viva_report::publish(
                    output,
                    &records.assignment,
                    &records.grades()?,
                    &bugs,
                    report,
                )?
            }
        };
        output.write(ReportedGrades::FILE, &serde_json::to_vec(&shown)?)?;
        export::warn_if_out_of_date(output, &grades);
        Ok(Published { grades, bugs, moves, similarity })
    }

    fn bugs(&self, grades: &Grades, audience: Audience) -> Vec<Bug> {
        let ids = self.records.entries.iter().map(|entry| entry.id.as_str());
        let findings = ids.zip(&self.findings).collect();
        bugs::of_class(&self.records.assignment.rubric, grades, &findings, audience)
    }
}

/// The course file that the manifest names, if it names one.
pub(crate) fn read_course(
    out: &Path,
    manifest: &Manifest,
    assignment: &Assignment,
) -> Result<Option<Course>> {
    let Some(path) = &manifest.course else { return Ok(None) };
    if !path.exists() {
        return Err(fixable(
            format!("the course file {} is gone", path.display()),
            format!(
                "give its new path to `viva rescore {} --course FILE`, or to `viva grade`",
                out.display()
            ),
        ));
    }
    Course::read(path, assignment).map(Some)
}

/// A heading, and then a line for each student whose grade changed.
pub fn describe_changes(moves: &[GradeChange]) -> String {
    let line = |GradeChange { student, from, to, reasons }: &GradeChange| {
        format!("\n  {student}: {from} -> {to}  {}", reasons.join("; "))
    };
    let heading = match moves.len() {
        0 => "No grade changed.".to_owned(),
        count => format!("Changes for {}:", counted(count, "student")),
    };
    heading + &moves.iter().map(line).collect::<String>()
}
