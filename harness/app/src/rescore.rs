//! The use case of computing the grades again from the stored findings. It runs no program.

use std::path::Path;

use anyhow::Result;
use viva_model::result::Audience;

use crate::folder::{OutputFolder, paths};
use crate::publish::ClassRecords;
use crate::session::fixable;
use crate::{Published, Session, weights};

pub struct RescoreRequest<'a> {
    pub out: &'a Path,
    /// A course file for this and all later commands.
    pub course: Option<&'a Path>,
    /// A folder whose `assignment.toml` has the weights for this and all later commands.
    pub weights: Option<&'a Path>,
    /// Who the class report is written for.
    pub report: Audience,
}

pub fn rescore(session: &Session, request: &RescoreRequest) -> Result<Published> {
    let (output, mut manifest) = OutputFolder::open_finished(session, request.out)?;
    if let Some(course) = request.course {
        manifest.course = Some(paths::absolute(course)?);
    }
    let previous_rubric = output.assignment(&manifest).ok().map(|stored| stored.rubric);
    let assignment = weights::for_rescoring(&output, &mut manifest, request.weights)?;
    let class = ClassRecords::load(&output, &manifest, assignment)?;
    if let Some(id) = class.reworded_check() {
        let problem = format!(
            "the new rule of `{id}` asks for other words or another order, so the programs must \
             run again"
        );
        return Err(fixable(problem, "give the assignment's folder to `viva grade`"));
    }
    // If the new course file does not fit the class, nothing must be stored.
    class.records.class_index()?;
    class.warn_about_other_versions(&output);
    class.update_results(&output, previous_rubric.as_ref())?;
    manifest.set_assignment(&class.records.assignment);
    output.begin(&manifest, &class.records.assignment)?;
    class.publish(&output, request.report)
}
