//! Asks a marker the questions in the terminal, one at a time.

use std::collections::VecDeque;
use std::io::BufRead;

use anstyle::Style;
use anyhow::Result;
use jiff::Timestamp;
use viva_course::marks::{self, DAYS_LATE};
use viva_course::{Answer, Grade, Lateness, Question, Records, sheet};
use viva_model::dialogue::text::visible;
use viva_report::terminal;

use crate::cli::console;

const BOLD: Style = Style::new().bold();

/// What the marker wants done with a question.
enum Reply {
    Mark(Answer),
    Skip,
    OneByOne,
    Quit,
}

/// Saves each mark as it is given, so stopping at any point loses nothing.
pub fn ask_all(
    questions: Vec<Question>,
    records: &Records,
    marker: &str,
    save: &dyn Fn(&Question, &Answer) -> Result<()>,
) -> Result<()> {
    let mut waiting = VecDeque::from(questions);
    if waiting.is_empty() {
        outln!("Nothing here waits for a mark.");
    }
    let mut done = 0;
    while let Some(question) = waiting.pop_front() {
        out!("{}", evidence(&question, records, done + 1, done + 1 + waiting.len()));
        match ask(&question, records, marker)? {
            Reply::Mark(answer) => save(&question, &answer)?,
            Reply::OneByOne => {
                for &grade in question.grades.iter().rev() {
                    waiting.push_front(Question { grades: vec![grade], ..question });
                }
                continue;
            }
            Reply::Skip => {}
            Reply::Quit => break,
        }
        done += 1;
    }
    outln!("");
    Ok(())
}

fn evidence(question: &Question, records: &Records, number: usize, of: usize) -> String {
    let first = question.grades[0];
    let names: Vec<String> = question.grades.iter().map(|grade| grade.student.label()).collect();
    let check = first.result.as_ref().and_then(|result| result.check(question.check));
    let wording = check.and_then(|check| check.verdict.wording.as_ref());
    let count = match (names.len(), wording) {
        (1, _) => String::new(),
        (count, Some(_)) => format!("{count} with the same wording: "),
        (count, None) => format!("{count} with the same evidence: "),
    };
    let body = match (check, &first.lateness) {
        (Some(check), _) => {
            let model = records.assignment.rubric.for_staff(question.check);
            let model =
                model.map(|text| format!("\n{BOLD}Model answer{BOLD:#}\n{}\n", visible(&text)));
            let wording = wording.map(|text| {
                format!(
                    "\n{BOLD}The wording, with # for a number or the input{BOLD:#}\n{}\n",
                    visible(text)
                )
            });
            let repair = if names.len() == 1 { repair(first) } else { String::new() };
            terminal::check(check) + &repair + &model.or(wording).unwrap_or_default()
        }
        (None, _) if question.check != DAYS_LATE => {
            let problems = first.unsettled.iter().filter(|(check, _)| *check == question.check);
            problems.map(|(_, problem)| visible(problem) + "\n").collect()
        }
        (None, Lateness::Unknown(why)) if question.marked_late => {
            format!("{} Canvas marked it LATE.\n", visible(why))
        }
        (None, Lateness::Unknown(why)) => visible(why) + "\n",
        (None, Lateness::Costs(_)) => String::new(),
    };
    let title = visible(&format!(
        "{number} of {of}, {}: {count}{}",
        marks::title(question.check),
        names.join(", ")
    ));
    format!("\n{BOLD}{title}{BOLD:#}\n\n{body}\n")
}

/// The edits that repair a student's program, if viva found any.
pub fn repair(grade: &Grade) -> String {
    let repair = grade.result.as_ref().and_then(|result| result.repair.as_ref());
    repair.map(|it| format!("\n{}", terminal::repair::edits(it))).unwrap_or_default()
}

fn ask(question: &Question, records: &Records, marker: &str) -> Result<Reply> {
    let result = question.grades[0].result.as_ref();
    let wanted = match result.and_then(|result| result.check(question.check)) {
        Some(check) if question.check != DAYS_LATE => format!("Points (0 to {})", check.worth()),
        _ if question.check != DAYS_LATE => "Points".to_owned(),
        _ => "Days late, counted from that deadline".to_owned(),
    };
    let each = if question.grades.len() > 1 { ", e asks about each student" } else { "" };
    loop {
        out!("{wanted}, then any comment. Enter skips, f shows the files{each}, q stops.\n> ");
        let mut line = Vec::new();
        if console::has_failed() || std::io::stdin().lock().read_until(b'\n', &mut line)? == 0 {
            return Ok(Reply::Quit);
        }
        let line = String::from_utf8_lossy(&line);
        let (word, comment) =
            line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        match word.to_lowercase().as_str() {
            "" => return Ok(Reply::Skip),
            "q" => return Ok(Reply::Quit),
            "e" => return Ok(Reply::OneByOne),
            "f" => {
                for file in result.iter().flat_map(|result| result.all_files()) {
                    let text = visible(&file.text.replace("\r\n", "\n"));
                    outln!("{BOLD}{}{BOLD:#}\n{text}", visible(&file.path));
                }
            }
            _ => match sheet::points(
                question.check,
                word.trim_end_matches([',', ':']),
                &records.assignment.rubric,
            ) {
                Ok((check, points)) => {
                    let (comment, by) = (comment.trim().to_owned(), marker.to_owned());
                    return Ok(Reply::Mark(Answer {
                        check,
                        points,
                        comment,
                        by,
                        when: Timestamp::now(),
                    }));
                }
                Err(error) => console::print_lines(&[format!("{error}.")]),
            },
        }
    }
}
