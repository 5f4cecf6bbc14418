//! From the outcomes of cases to the verdicts of their checks.

use viva_assignment::checker::CaseRange;
use viva_model::dialogue::Place;
use viva_model::result::{CaseOrigin, Status, Verdict};

use super::case::Case;
use super::outcome::CaseOutcome;

/// The outcomes of one check's cases. If the first few all reached a limit, the rest are missing.
pub struct CheckOutcomes<'a> {
    pub id: &'a str,
    pub of: usize,
    pub outcomes: Vec<(&'a Case, CaseOutcome)>,
    /// See [`Verdict::wording`].
    pub wording: Option<String>,
}

impl<'a> CheckOutcomes<'a> {
    /// For rows that are judged one by one. `outcomes` has `None` for a row that was not tried.
    pub fn of_rows(id: &'a str, rows: &'a [Case], outcomes: Vec<Option<CaseOutcome>>) -> Self {
        let tried = rows.iter().zip(outcomes).filter_map(|(row, outcome)| Some((row, outcome?)));
        CheckOutcomes { id, of: rows.len(), outcomes: tried.collect(), wording: None }
    }
}

/// A crash or a limit, and the check that loses points for it.
struct ChargedFault<'a> {
    fault: (Option<String>, Option<Place>),
    id: &'a str,
}

fn fault(verdict: &Verdict) -> (Option<String>, Option<Place>) {
    (verdict.cause.clone(), verdict.place.clone())
}

/// A crash after all the right answers costs once: in a check that it fails anyway, or else
/// in the first that meets it.
pub fn verdicts(checks: Vec<CheckOutcomes>) -> Vec<Verdict> {
    let mut charges = Vec::new();
    for afterwards in [false, true] {
        for tally in &checks {
            for (_, outcome) in &tally.outcomes {
                if let (CaseOutcome::Missed(verdict), false)
                | (CaseOutcome::CrashedAfterAnswering { fault: verdict, .. }, true) =
                    (outcome, afterwards)
                {
                    charges.push(ChargedFault { fault: fault(verdict), id: tally.id });
                }
            }
        }
    }
    checks.into_iter().map(|tally| tally.verdict(&charges)).collect()
}

impl<'a> CheckOutcomes<'a> {
    /// Each row that was tried, with whether it failed.
    pub fn results(&self) -> Vec<(&'a Case, bool)> {
        self.outcomes.iter().map(|(row, outcome)| (*row, outcome.failure().is_some())).collect()
    }

    fn verdict(self, charges: &[ChargedFault]) -> Verdict {
        let (id, tried) = (self.id, self.outcomes.len());
        let mut misses = Vec::new();
        let mut paid_by = None;
        for (case, outcome) in self.outcomes {
            let named = |verdict| Verdict {
                case: (!case.hidden).then(|| CaseRange::name(Some(id), case.origin.number)),
                origin: Some(CaseOrigin { index: case.origin.index, hidden: case.hidden }),
                ..verdict
            };
            match outcome {
                CaseOutcome::Passed => {}
                CaseOutcome::Missed(verdict) => misses.push((case, named(verdict))),
                CaseOutcome::CrashedAfterAnswering { fault: verdict, doubt } => {
                    let fault = fault(&verdict);
                    match charges.iter().find(|charge| charge.fault == fault) {
                        Some(charge) if charge.id != id => {
                            paid_by = Some(charge.id);
                            misses.extend(doubt.map(|doubt| (case, named(*doubt))));
                        }
                        _ => misses.push((case, named(verdict))),
                    }
                }
            }
        }
        let failed = misses.iter().filter(|(_, verdict)| verdict.status == Status::Failed).count();
        // A failure before a doubt, and what may be shown before what may not.
        let rank =
            |(case, verdict): &(&Case, Verdict)| (verdict.status != Status::Failed, case.hidden);
        let mut verdict = match misses.into_iter().min_by_key(rank) {
            None if tried == 1 => Verdict::passed(id, "Your program did what the case expects."),
            None => Verdict::passed(id, format!("Your program passed all {tried} cases.")),
            // Students see the notes even if the case is hidden, so no note may be about a case.
            Some((_, verdict)) => Verdict { notes: Vec::new(), ..verdict },
        };
        verdict.wording = self.wording.filter(|_| verdict.status == Status::Review);
        if failed > 0 && self.of > 1 {
            verdict = verdict.credit(tried - failed, tried);
            verdict = verdict.note(match self.of - tried {
                0 => format!("{failed} of {tried} cases failed."),
                rest => {
                    format!("{failed} of {tried} cases failed, and {rest} more were not tried.")
                }
            });
        }
        let paid = paid_by.map(|payer| {
            format!(
                "Your program crashed or hung after its answers. That counts under `{payer}` alone."
            )
        });
        verdict.notes.extend(paid);
        verdict
    }
}
