//! The rows of the cases as probes, for the search for a repair.

mod fresh;
mod nearness;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
pub use fresh::FreshRows;
use nearness::Nearness;
use viva_assignment::checker::probes::{ProbeGrade, Probes};
use viva_assignment::checker::teacher::Teacher;
use viva_model::dialogue::{End, Program};
use viva_model::result::{Audience, Status};
use viva_model::submission::File;
use viva_reading::answers::Rule;

use super::case::Case;
use super::judging::{CheckRows, Judging};
use super::outcome::CaseOutcome;
use super::script::Run;
use super::{Cases, calls, data};

/// After this many runs in a row that reach a limit, a version is taken to reach it in the rest too.
const MAX_LIMITS_IN_A_ROW: usize = 3;
/// What it costs to judge a run, and each byte of its output.
const RUN_EFFORT: u64 = 60;
const BYTE_EFFORT: u64 = 3;

pub struct CaseProbes<'a> {
    cases: &'a Cases,
    files: &'a [File],
    audience: Audience,
    /// Each row, after the index of its check.
    rows: Vec<(usize, Case)>,
    /// For each check. A rule remembers its answers, so it is made only once.
    rules: Vec<Rule>,
    /// For some rows: what the program that others are compared with did, and how near it came.
    baseline: HashMap<usize, (u64, ProbeGrade)>,
    /// Many versions behave alike. These are the grades for each digest of some rows' runs.
    known: RefCell<HashMap<u64, Vec<ProbeGrade>>>,
    /// The latest grade for each row's index and behaviour.
    known_runs: RefCell<HashMap<(usize, u64), ProbeGrade>>,
    effort: Cell<u64>,
}

impl<'a> CaseProbes<'a> {
    pub fn new(cases: &'a Cases, files: &'a [File], audience: Audience) -> Result<Self> {
        let mut probes = CaseProbes {
            cases,
            files,
            audience,
            rows: Vec::new(),
            rules: cases.checks.iter().map(|check| Rule::new(&check.rule)).collect(),
            baseline: HashMap::new(),
            known: RefCell::default(),
            known_runs: RefCell::default(),
            effort: Cell::new(0),
        };
        for (index, check) in cases.checks.iter().enumerate() {
            probes.add(index, &check.rows);
        }
        if probes.rows.iter().any(|(check, row)| cases.may_be_unreliable(*check, row)) {
            let unreliable = cases.unreliable_rows(files)?;
            probes.rows.retain(|(check, row)| !unreliable.contains(&(*check, row.origin.index)));
        }
        Ok(probes)
    }

    fn add(&mut self, check: usize, rows: &[Case]) {
        let seen = rows.iter().filter(|row| self.audience == Audience::Staff || !row.is_secret());
        self.rows.extend(seen.map(|row| (check, row.clone())));
    }

    fn row(&self, index: usize) -> &Case {
        &self.rows[index].1
    }

    /// The indexes of rows that can be judged one by one, and those of dialogues.
    fn by_kind(&self, indexes: &[usize]) -> (Vec<usize>, Vec<usize>) {
        let mut indexes = indexes.to_vec();
        indexes.sort_by_key(|&index| (self.rows[index].0, index));
        indexes.into_iter().partition(|&index| !self.row(index).is_dialogue())
    }

    fn single_grades(&self, indexes: &[usize], program: &dyn Program) -> Result<Vec<ProbeGrade>> {
        let rows: Vec<_> = indexes.iter().map(|&index| self.row(index)).collect();
        let mut outcomes = Vec::new();
        for rows in rows.chunk_by(|a, b| a.is_calls() == b.is_calls()) {
            match rows[0].is_calls() {
                true => outcomes.extend(calls::outcome_of_each("", rows, program)?),
                false => outcomes.extend(data::outcome_of_each("", rows, program)?),
            }
        }
        let grade = |outcome: Option<CaseOutcome>| match &outcome {
            Some(CaseOutcome::Missed(it)) if it.status == Status::Failed => {
                nearness::of_failed_call(it)
            }
            Some(outcome) => grade(outcome, ProbeGrade::WRONG),
            None => ProbeGrade::BROKEN,
        };
        Ok(outcomes.into_iter().map(grade).collect())
    }

    /// The runs end early if the program keeps reaching limits.
    fn play(&self, indexes: &[usize], program: &dyn Program) -> Result<Vec<Run>> {
        let (mut runs, mut limits) = (Vec::new(), 0);
        for &index in indexes {
            let run = self.row(index).play(program)?;
            limits = if run.transcript.end.used_up_a_resource() { limits + 1 } else { 0 };
            runs.push(run);
            if limits == MAX_LIMITS_IN_A_ROW.max(indexes.len() / 10) {
                break;
            }
        }
        Ok(runs)
    }

    fn nearness(&self, index: usize, run: &Run) -> Nearness {
        nearness::of_run(self.row(index), run)
    }

    /// Judging is slow, so it is left out for the runs that are plainly wrong.
    fn dialogue_grades(&self, indexes: &[usize], program: &dyn Program) -> Result<Vec<ProbeGrade>> {
        let runs = self.play(indexes, program)?;
        let keys = Vec::from_iter(indexes.iter().copied().zip(runs.iter().map(behaviour)));
        let key = digest(&(indexes, &keys));
        if let Some(grades) = self.known.borrow().get(&key) {
            return Ok(grades.clone());
        }
        let mut grades = vec![ProbeGrade::BROKEN; indexes.len()];
        let (mut open, mut open_runs) = (Vec::new(), Vec::new());
        for (at, run) in runs.into_iter().enumerate() {
            let nearness = self.nearness(indexes[at], &run);
            grades[at] = nearness.if_wrong();
            if nearness.at_best() == ProbeGrade::PASSED {
                open.push(at);
                open_runs.push(run);
            }
        }
        // A run's grade depends a little on the other runs. That matters only if all may pass.
        let mut known_runs = self.known_runs.borrow_mut();
        if open.len() == grades.len() || open.iter().any(|&at| !known_runs.contains_key(&keys[at]))
        {
            let rows = Vec::from_iter(open.iter().map(|&at| indexes[at]));
            let judged = self.judge(&rows, open_runs, program)?;
            known_runs.extend(open.iter().map(|&at| keys[at]).zip(judged));
        }
        open.iter().for_each(|&at| grades[at] = grades[at].max(known_runs[&keys[at]]));
        self.known.borrow_mut().insert(key, grades.clone());
        Ok(grades)
    }

    fn judge(
        &self,
        indexes: &[usize],
        runs: Vec<Run>,
        program: &dyn Program,
    ) -> Result<Vec<ProbeGrade>> {
        let bytes = runs.iter().flat_map(|run| &run.replies).map(|reply| reply.text.len() as u64);
        let cost = RUN_EFFORT * runs.len() as u64 + BYTE_EFFORT * bytes.sum::<u64>();
        self.effort.update(|effort| effort + cost);
        let by_check = indexes.chunk_by(|a, b| self.rows[*a].0 == self.rows[*b].0);
        let own_rows = |it: &[usize]| {
            (self.rows[it[0]].0, it.iter().map(|&it| self.row(it).clone()).collect())
        };
        let rows: Vec<(usize, Vec<Case>)> = by_check.map(own_rows).collect();
        let checks: Vec<_> = rows
            .iter()
            .map(|(check, rows)| CheckRows { id: "", rule: self.rules[*check].clone(), rows })
            .collect();
        let mut runs = runs.into_iter();
        let runs =
            checks.iter().map(|check| runs.by_ref().take(check.rows.len()).collect()).collect();
        let judged =
            Judging::new(program, self.files).outcomes_of_runs(&Vec::from_iter(&checks), runs)?;
        let outcomes = judged.iter().flat_map(|check| &check.outcomes);
        Ok(outcomes.map(|(_, outcome)| grade(outcome, ProbeGrade::BROKEN)).collect())
    }
}

fn grade(outcome: &CaseOutcome, if_wrong: ProbeGrade) -> ProbeGrade {
    match outcome {
        CaseOutcome::Passed => ProbeGrade::PASSED,
        CaseOutcome::Missed(verdict) if verdict.status == Status::Review => ProbeGrade::UNCLEAR,
        _ => if_wrong,
    }
}

fn digest(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn behaviour(Run { transcript, .. }: &Run) -> u64 {
    let outputs: Vec<_> = transcript.turns.iter().map(|turn| &turn.output).collect();
    let status = if let End::Exited(status) = transcript.end { status } else { 0 };
    digest(&(outputs, std::mem::discriminant(&transcript.end), status, &transcript.files))
}

impl Probes for CaseProbes<'_> {
    fn count(&self) -> usize {
        self.rows.len()
    }

    fn grades(&self, indexes: &[usize], program: &dyn Program) -> Result<Vec<ProbeGrade>> {
        let (calls, dialogues) = self.by_kind(indexes);
        let mut grades: HashMap<_, _> =
            calls.iter().zip(self.single_grades(&calls, program)?).collect();
        grades.extend(dialogues.iter().zip(self.dialogue_grades(&dialogues, program)?));
        Ok(indexes.iter().map(|index| grades[index]).collect())
    }

    fn compare_with(&mut self, indexes: &[usize], program: &dyn Program) -> Result<()> {
        let (calls, dialogues) = self.by_kind(indexes);
        let grades = self.single_grades(&calls, program)?;
        self.baseline = calls.into_iter().zip(grades).map(|(index, it)| (index, (0, it))).collect();
        for (&index, run) in dialogues.iter().zip(self.play(&dialogues, program)?) {
            let grade = self.nearness(index, &run).if_wrong();
            self.baseline.insert(index, (behaviour(&run), grade));
        }
        Ok(())
    }

    fn rules_out(&self, indexes: &[usize], program: &dyn Program) -> Result<bool> {
        let (calls, dialogues) = self.by_kind(indexes);
        let before =
            |index: &usize| self.baseline.get(index).copied().unwrap_or((0, ProbeGrade::BROKEN));
        let mut limits = 0;
        for index in &dialogues {
            let (old_behaviour, old_grade) = before(index);
            let run = self.row(*index).play(program)?;
            if behaviour(&run) != old_behaviour && self.nearness(*index, &run).at_best() > old_grade
            {
                return Ok(false);
            }
            limits += usize::from(run.transcript.end.used_up_a_resource());
            if limits == MAX_LIMITS_IN_A_ROW {
                break;
            }
        }
        let grades = self.single_grades(&calls, program)?;
        Ok(calls.iter().zip(grades).all(|(index, grade)| grade <= before(index).1))
    }

    fn take_effort(&self) -> u64 {
        self.effort.take()
    }

    fn add_fresh(&mut self, teacher: &dyn Teacher) -> Result<()> {
        for (check, rows) in self.cases.fresh_rows(teacher)?.iter().enumerate() {
            self.add(check, rows);
        }
        Ok(())
    }

    fn texts(&self, index: usize, program: &dyn Program) -> Result<Vec<(String, String)>> {
        let row = self.row(index);
        Ok(if !row.is_dialogue() { Vec::new() } else { nearness::texts(row, &row.play(program)?) })
    }
}
