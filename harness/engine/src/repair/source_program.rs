//! A program with its source, from which edited copies can be made.

use viva_assignment::Assignment;
use viva_languages::build::{self, Candidate};
use viva_languages::edits::Patch;
use viva_model::submission::Submission;

#[derive(Clone)]
pub struct SourceProgram {
    pub submission: Submission,
    pub candidate: Candidate,
}

impl SourceProgram {
    pub fn patched(&self, patch: &Patch, assignment: &Assignment) -> Option<SourceProgram> {
        let text = patch.apply(&self.candidate.sources[patch.file].text);
        self.with_texts([(patch.file, text)], assignment)
    }

    /// The same program with new text for some of its sources, given by their indexes. `None` if
    /// it then has other files, or is no program any more.
    pub fn with_texts(
        &self,
        texts: impl IntoIterator<Item = (usize, String)>,
        assignment: &Assignment,
    ) -> Option<SourceProgram> {
        let (mut submission, sources) = (self.submission.clone(), &self.candidate.sources);
        for (index, text) in texts {
            let file = submission.files.iter_mut().find(|it| it.path == sources[index].path)?;
            file.bytes = text.into_bytes();
        }
        let has_same_files = |other: &Candidate| {
            other.sources.iter().map(|it| &it.path).eq(sources.iter().map(|it| &it.path))
        };
        let candidates = build::candidates(&submission, &assignment.rubric.build).ok()?;
        let candidate = candidates.into_iter().find(has_same_files)?;
        Some(SourceProgram { submission, candidate })
    }
}
