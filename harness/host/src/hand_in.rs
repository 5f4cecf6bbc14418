//! Takes a student's files, and stores them before it gives a receipt.

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use jiff::{SignedDuration, Timestamp};
use viva_engine::intake;
use viva_model::submission::Submission;
use viva_store::{Attempt, NewAttempt};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::queue::{Job, Kind};
use crate::{Host, Refusal, StudentView, lock};

/// The limit on an upload, and on its files once they are unpacked.
pub const MAX_UPLOAD_MB: u64 = 20;
/// These limits are for one student, or one group, and one assignment.
const MAX_PER_MINUTE: usize = 10;
const MAX_ATTEMPTS: usize = 500;
const MAX_STORED_MB: u64 = 200;
/// This one is for all of a student's assignments together.
const MAX_WAITING: usize = 10;
const MAX_LISTED_FILES: usize = 12;

pub struct HandIn<'a> {
    pub student: &'a str,
    pub assignment: &'a str,
    /// Files and archives, each with the name that the student gave it.
    pub parts: &'a [(String, PathBuf)],
    /// When the last byte arrived.
    pub arrived: Timestamp,
    /// What the student was told about being late, if anything.
    pub warning: &'a str,
}

impl Host {
    /// Refuses a hand-in that is certain to fail, before its files are read.
    pub fn may_hand_in(
        &self,
        student: &str,
        assignment: &str,
        time: Timestamp,
    ) -> Result<StudentView> {
        let view = self.student_view(student, assignment, time)?;
        if let Some(why) = &view.closed {
            bail!(Refusal::NotNow(why.clone()));
        }
        let recent = view
            .attempts
            .iter()
            .filter(|it| time.duration_since(it.arrived) < SignedDuration::from_mins(1));
        let sizes = view
            .attempts
            .iter()
            .filter_map(|it| Some((&it.digest, it.zip(&self.folder).metadata().ok()?.len())));
        let stored: u64 = sizes.collect::<std::collections::HashMap<_, _>>().values().sum();
        let why = if recent.count() >= MAX_PER_MINUTE {
            format!(
                "You can hand in at most {MAX_PER_MINUTE} times in a minute. Wait a little, and try again."
            )
        } else if self.queue.waiting_of(student) >= MAX_WAITING {
            format!(
                "{MAX_WAITING} of your attempts are waiting to be checked. Try again when one has its result."
            )
        } else if view.attempts.len() >= MAX_ATTEMPTS || stored >= MAX_STORED_MB << 20 {
            format!(
                "An assignment takes at most {MAX_ATTEMPTS} attempts and {MAX_STORED_MB} MB from you. Ask staff for help."
            )
        } else {
            return Ok(view);
        };
        bail!(Refusal::TooMany(format!("This was not handed in. {why}")))
    }

    pub fn hand_in(&self, work: &HandIn) -> Result<Attempt> {
        let HandIn { student, assignment, arrived, .. } = *work;
        let view = self.may_hand_in(student, assignment, arrived)?;
        if let Some(warning) = view.late_warning.filter(|it| it != work.warning) {
            bail!(Refusal::Late(warning));
        }
        let mut zip =
            tempfile::Builder::new().prefix("work-").suffix(".zip").tempfile_in(self.uploads())?;
        zip.write_all(&pack(&intake::read_parts(work.parts)?)?)?;
        zip.as_file().sync_all()?;
        // From now on, the work is whatever is read from this zip.
        let submission = intake::read(zip.path())?;
        ensure_acceptable(&submission)?;
        let (digest, folder) = (submission.digest(), Attempt::folder(&self.folder, assignment));
        fs::create_dir_all(&folder)?;
        zip.persist(folder.join(Attempt::zip_name(&digest))).map_err(|it| it.error)?;
        folder.ancestors().take(3).try_for_each(|folder| File::open(folder)?.sync_all())?;

        let mut names: Vec<_> =
            submission.files.iter().take(MAX_LISTED_FILES).map(|it| it.path.clone()).collect();
        let more = submission.files.len() - names.len();
        names.extend((more > 0).then(|| format!("and {more} more")));
        let _no_group_changes = lock(&self.admissions);
        let attempt = self.store.add_attempt(&NewAttempt {
            assignment,
            student,
            arrived,
            digest: &digest,
            files: &names.join(", "),
        })?;
        self.queue.add(Job::of(&attempt, Kind::Newest));
        self.updates.note_change(Some(assignment));
        if !work.warning.is_empty() && self.course().term.has_free_days() {
            self.course().forget_standings();
        }
        Ok(attempt)
    }
}

/// A zip of a submission's files. It refuses what a host would refuse.
pub fn pack(submission: &Submission) -> Result<Vec<u8>> {
    ensure_acceptable(submission)?;
    zip(submission)
}

pub fn zip(submission: &Submission) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in &submission.files {
        zip.start_file(&file.path, SimpleFileOptions::default())?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn ensure_acceptable(submission: &Submission) -> Result<(), Refusal> {
    let bytes: usize = submission.files.iter().map(|file| file.bytes.len()).sum();
    let why = match &submission.refused {
        Some(why) => why.clone(),
        None if bytes == 0 => "it has no files, or only empty ones".to_owned(),
        None if bytes as u64 > MAX_UPLOAD_MB << 20 => {
            format!("its files add up to more than {MAX_UPLOAD_MB} MB")
        }
        None => return Ok(()),
    };
    Err(Refusal::Invalid(format!("This was not handed in, because {}.", why.trim_end_matches('.'))))
}
