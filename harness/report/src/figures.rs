//! Statistics on a class's scores.

use viva_course::{Grade, Grades};
pub use viva_model::plural::counted;
use viva_model::result::{Points, Status};

/// Whether a student has a final grade, and if not, why not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GradeStatus {
    Graded,
    /// The grade needs review by a person.
    Review,
    /// viva or the machine failed.
    Error,
    /// Nothing was handed in.
    Missing,
    /// The assignment does not count for this student.
    Excused,
}

impl GradeStatus {
    pub fn of(grade: &Grade) -> GradeStatus {
        match (&grade.result, grade.score) {
            _ if grade.is_excused => GradeStatus::Excused,
            (_, Some(_)) => GradeStatus::Graded,
            (None, None) => GradeStatus::Missing,
            (Some(result), None) if result.has(Status::Error) => GradeStatus::Error,
            (Some(_), None) => GradeStatus::Review,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            GradeStatus::Graded => "graded",
            GradeStatus::Review => "review",
            GradeStatus::Error => "error",
            GradeStatus::Missing => "missing",
            GradeStatus::Excused => "excused",
        }
    }
}

pub struct ScoreStatistics {
    /// The final scores, lowest first. Pending scores are left out, and never count as zero.
    pub scores: Vec<Points>,
    pub max_score: Points,
    pub in_review: usize,
}

impl ScoreStatistics {
    pub fn of(grades: &Grades) -> ScoreStatistics {
        let students = || grades.students.iter();
        let mut scores: Vec<_> = students().filter_map(|grade| grade.score).collect();
        scores.sort_unstable();
        let maxima = students().filter_map(|grade| Some(grade.result.as_ref()?.max_score));
        ScoreStatistics {
            scores,
            max_score: maxima.max().unwrap_or_default(),
            in_review: students()
                .filter(|grade| GradeStatus::of(grade) == GradeStatus::Review)
                .count(),
        }
    }

    pub fn mean(&self) -> Option<Points> {
        mean(&self.scores)
    }

    pub fn median(&self) -> Option<Points> {
        let count = self.scores.len();
        mean(&self.scores[count.checked_sub(1)? / 2..=count / 2])
    }

    pub fn full_marks(&self) -> usize {
        self.scores.iter().filter(|&&score| score >= self.max_score).count()
    }
}

fn mean(scores: &[Points]) -> Option<Points> {
    let sum: Points = scores.iter().copied().sum();
    (!scores.is_empty()).then(|| Points::new(sum.as_f64() / scores.len() as f64))
}

/// The ids of the class's checks, in the order of the results.
pub fn check_ids(grades: &Grades) -> Vec<&str> {
    let results = grades.students.iter().filter_map(|grade| grade.result.as_ref());
    let mut seen = std::collections::HashSet::new();
    let ids = results.flat_map(|result| &result.checks).map(|check| check.verdict.id.as_str());
    ids.filter(|&id| seen.insert(id)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        let median = |scores: &[f64]| {
            let scores = scores.iter().copied().map(Points::new).collect();
            ScoreStatistics { scores, max_score: Points::ZERO, in_review: 0 }
                .median()
                .map(Points::as_f64)
        };
        assert_eq!(median(&[]), None);
        assert_eq!(median(&[0.0, 9.0, 10.0]), Some(9.0));
        assert_eq!(median(&[0.0, 8.0, 9.0, 10.0]), Some(8.5));
    }
}
