//! Makes the rows of a check, with the reference's answers in them.

use std::collections::BTreeMap;

use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};
use viva_assignment::REFERENCE;
use viva_assignment::checker::teacher::{Teacher, TeachersMistake, ensure_no_fault};
use viva_assignment::mistake::Mistake;
use viva_model::sampling::spread;
use viva_model::submission::File;
use viva_reading::answers::Rule;

use super::case::Case;
use super::reference::{self, Failures};
use super::solution::Reference;
use super::{CheckCases, KEY, generator_program};
use crate::generate;

/// If the reference fails on this many inputs of a sample of this size, the rest are not tried.
const EARLY_SAMPLES: [(usize, usize); 2] = [(6, 6), (18, 24)];

/// What the reference contributes to one check.
#[derive(Serialize, Deserialize)]
struct Answers {
    /// `None` stands for a generated row on which the reference failed.
    rows: Vec<Option<Case>>,
    rule_answers: BTreeMap<String, String>,
}

impl CheckCases {
    pub fn prepare(&mut self, teacher: &dyn Teacher, reference: &Reference) -> Result<()> {
        self.rows = self.open_rows(teacher)?;
        if self.rows.iter().any(Case::needs_reference) {
            let answers = reference
                .kept_or(&(&self.rule, &self.rows), || self.answers(teacher.files(), reference));
            let answers =
                answers.with_context(|| format!("cannot learn what `{}` expects", self.id))?;
            self.left_out = answers.rows.iter().filter(|row| row.is_none()).count();
            let rows = std::mem::take(&mut self.rows).into_iter().zip(answers.rows);
            let answered =
                |(Case { all_file_names, in_hidden_check, origin, stored, .. }, row): (
                    _,
                    Option<_>,
                )| {
                    Some(Case { all_file_names, in_hidden_check, origin, stored, ..row? })
                };
            (self.rows, self.rule_answers) =
                (rows.filter_map(answered).collect(), answers.rule_answers);
        }
        let shown = self.rows.iter_mut().filter(|row| !row.hidden);
        shown.zip(1..).for_each(|(row, number)| row.origin.number = number);
        Ok(())
    }

    /// An error that names a line of one of its cases.
    pub fn error_in_case(&self, files: &[File], case: usize, mistake: Mistake) -> Error {
        let is_secret = self.cases[case].is_secret();
        TeachersMistake::in_check(files, &self.id, mistake.at(case).at(KEY), is_secret)
    }

    /// The rows without the reference's answers.
    pub fn open_rows(&self, teacher: &dyn Teacher) -> Result<Vec<Case>> {
        let (mut all, mut first) = (Vec::new(), 0);
        for (index, case) in self.cases.iter().enumerate() {
            let rows = match case.is_generated() {
                true => self.generate(index, teacher)?,
                false if case.data.is_some() => Ok(case.data_rows(teacher.files())),
                false => Ok(case.rows()),
            };
            let mut rows = rows.map_err(|it| self.error_in_case(teacher.files(), index, it))?;
            for (row, place) in rows.iter_mut().zip(first..) {
                (row.origin.case, row.origin.index) = (index, place);
            }
            first += case.count_rows();
            all.append(&mut rows);
        }
        Ok(all)
    }

    /// The smallest input comes first, so that the first row that fails is the smallest one.
    fn generate(&self, index: usize, teacher: &dyn Teacher) -> Result<Result<Vec<Case>, Mistake>> {
        let case = &self.cases[index];
        let (runs, seed) = (case.count_rows(), case.seed.unwrap_or(0));
        let printed =
            case.generator.as_ref().map(|it| generator_program::inputs(it, runs, seed, teacher));
        let printed = printed.transpose()?;
        Ok(case.allowed_inputs().and_then(|generator| {
            let mut inputs = printed.unwrap_or_else(|| {
                let sources = teacher.files().iter().filter(|file| file.is_at(REFERENCE));
                let sources: Vec<_> = sources.map(File::text).collect();
                let seed = format!("{} {index} {seed}", self.id);
                generator.inputs(runs, &seed, &generate::constants_in(&sources.join("\n")))
            })?;
            if case.generator.is_some() {
                let names = inputs[0].keys().map(String::as_str).chain(case.taken_names());
                case.validate_names(&names.collect::<Vec<_>>())?;
            }
            inputs.sort_by_cached_key(generate::size);
            let rows: Vec<_> = inputs.iter().map(|input| case.row(&generator, input)).collect();
            rows.iter().try_for_each(|row| case.validate_row(row))?;
            Ok(rows)
        }))
    }

    fn answers(&self, files: &[File], reference: &Reference) -> Result<Answers> {
        let by_case = || self.rows.chunk_by(|a, b| a.origin.case == b.origin.case);
        for rows in by_case().filter(|rows| rows[0].origin.input.is_some() && !rows[0].is_calls()) {
            self.try_samples(rows, files, reference)?;
        }
        let (rule, mut rows) = (Rule::new(&self.rule), self.rows.clone());
        let failures = reference::fill_in(&mut rows, reference, &rule)?;
        self.ensure_few(&failures, files)?;
        let answered = |(index, row)| (!failures.contains_key(&index)).then_some(row);
        Ok(Answers {
            rows: rows.into_iter().enumerate().map(answered).collect(),
            rule_answers: rule.answers(),
        })
    }

    /// Gives up early on a reference that fails on nearly all inputs, since each may take seconds.
    fn try_samples(&self, rows: &[Case], files: &[File], reference: &Reference) -> Result<()> {
        for (too_many, count) in EARLY_SAMPLES {
            let sample: Vec<_> = spread(rows, count).filter(|row| row.needs_reference()).collect();
            let runs = reference.play_all(&sample)?;
            let faults = runs
                .iter()
                .filter_map(|run| ensure_no_fault("the reference", &run.transcript).err());
            let faults: Vec<_> = faults.collect();
            if faults.len() >= too_many {
                return Err(self.fails_on_most(
                    files,
                    &rows[0],
                    faults.len(),
                    runs.len(),
                    &faults[0],
                ));
            }
        }
        Ok(())
    }

    /// The reference may fail on no row that the teacher wrote, and on at most half of a case's
    /// generated rows.
    fn ensure_few(&self, failures: &Failures, files: &[File]) -> Result<()> {
        let mut start = 0;
        for rows in self.rows.chunk_by(|a, b| a.origin.case == b.origin.case) {
            let errors: Vec<_> = failures.range(start..start + rows.len()).map(|it| it.1).collect();
            start += rows.len();
            if let (Some(error), None) = (errors.first(), &rows[0].origin.input) {
                return Err(rows[0].without_hidden_input(anyhow::anyhow!("{error:#}")));
            }
            if errors.len() * 2 > rows.len() {
                return Err(self.fails_on_most(
                    files,
                    &rows[0],
                    errors.len(),
                    rows.len(),
                    errors[0],
                ));
            }
        }
        Ok(())
    }

    fn fails_on_most(
        &self,
        files: &[File],
        row: &Case,
        failed: usize,
        of: usize,
        example: &Error,
    ) -> Error {
        let message = format!(
            "the reference fails on {failed} of the {of} generated inputs that viva tried. For example, {example:#}"
        );
        let help = "narrow the ranges to the inputs that the task allows, or correct the reference";
        self.error_at_inputs(files, row, Mistake::new(message, help))
    }

    /// An error that names the line from which a generated row came.
    pub fn error_at_inputs(&self, files: &[File], row: &Case, mistake: Mistake) -> Error {
        let case = row.origin.case;
        let key = if self.cases[case].generator.is_some() { "generator" } else { "random" };
        self.error_in_case(files, case, mistake.at(key))
    }
}
