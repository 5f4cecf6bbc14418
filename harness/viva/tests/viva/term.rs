//! `viva term`. The large term is computed again here, in whole minutes and without viva's code.

use std::collections::BTreeMap;
use std::fmt::Write;

use jiff::ToSpan;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::teacher::{RUBRIC, SIGNED, TeacherFolder, UNSIGNED, assert_contains};

const DAY: i64 = 24 * 60;
const GRACE: i64 = 5;
/// Each category's name, weight and number of dropped scores.
const CATEGORIES: [(&str, f64, usize); 3] =
    [("exams", 45.0, 0), ("homework", 40.0, 2), ("labs", 15.0, 1)];

/// Times are minutes of the wall clock since noon on 16 January 2012. The clocks change on day 55.
fn date(minutes: i64) -> String {
    (jiff::civil::date(2012, 1, 16).at(12, 0, 0, 0) + minutes.minutes())
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}

struct Task {
    name: String,
    category: usize,
    max: f64,
    deadline: i64,
}

#[derive(Default)]
struct Learner {
    accommodation: i64,
    extra_days: i64,
    added: Option<i64>,
    dropped: Option<i64>,
    work: Vec<Work>,
}

#[derive(Default)]
struct Work {
    /// When it came, and whether it is right.
    handed_in: Option<(i64, bool)>,
    extension: i64,
    is_excused: bool,
}

fn tasks() -> Vec<Task> {
    // The names are not in the order of the deadlines. Labs are far from the change of the clocks.
    let categories = [2, 1, 1, 2, 0, 1, 1, 1, 1, 1, 2, 0];
    let task = |(week, category): (i64, usize)| Task {
        name: format!("t{}", week * 5 % 12),
        category,
        max: [100.0, 10.0, 20.0, 35.0][if category == 0 { 0 } else { 1 + week as usize % 3 }],
        deadline: week * 7 * DAY + 4 * DAY,
    };
    (0..).zip(categories).map(task).collect()
}

fn learner(random: &mut ChaCha8Rng, tasks: &[Task]) -> Learner {
    let mut below = |limit: i64| i64::from(random.next_u32()) % limit;
    let mut learner = Learner {
        accommodation: if below(10) == 0 { 1 + below(2) } else { 0 },
        extra_days: if below(10) == 0 { 2 } else { 0 },
        added: (below(12) == 0).then(|| 7 * DAY * below(4)),
        dropped: (below(12) == 0).then(|| 7 * DAY * (6 + below(5))),
        work: Vec::new(),
    };
    for task in tasks {
        let is_enrolled = learner.added.is_none_or(|it| it < task.deadline)
            && learner.dropped.is_none_or(|it| it > task.deadline);
        let delay =
            [-600, -1, 0, GRACE, GRACE + 1, DAY + GRACE, below(300), below(7 * DAY), -DAY, -90]
                [below(10) as usize];
        learner.work.push(Work {
            handed_in: (is_enrolled && below(10) > 0)
                .then(|| (task.deadline + delay, below(5) > 0)),
            extension: if below(15) == 0 { 1 + below(3) } else { 0 },
            is_excused: below(25) == 0,
        });
    }
    learner
}

fn write_term(teacher: &TeacherFolder, tasks: &[Task], class: &[Learner]) {
    let mut term = format!(
        "format = 1\nroster = 'roster.csv'\ntime_zone = 'America/New_York'\nfree_late_days = 3\ngrace_minutes = {GRACE}\nextensions = 'extensions.csv'\nlate = {{ percent_per_day = 10, max_days = 3 }}\n"
    );
    let ids = || class.iter().enumerate().map(|(number, it)| (format!("s{number:03}"), it));
    let mut list = |key: &str, value: &dyn Fn(&Learner) -> Option<String>| {
        let lines: String =
            ids().filter_map(|(id, it)| Some(format!("{id} = {}\n", value(it)?))).collect();
        write!(term, "[{key}]\n{lines}").unwrap();
    };
    list("accommodations", &|it| {
        (it.accommodation > 0).then(|| format!("'{} days'", it.accommodation))
    });
    list("extra_late_days", &|it| (it.extra_days > 0).then(|| it.extra_days.to_string()));
    list("added", &|it| it.added.map(date));
    list("dropped", &|it| it.dropped.map(date));
    for (name, weight, dropped) in CATEGORIES {
        writeln!(term, "[category.{name}]\nweight = {weight}\ndrop_lowest = {dropped}").unwrap();
    }
    for (index, Task { name, category, max, deadline }) in tasks.iter().enumerate() {
        let excused: Vec<_> =
            ids().filter(|(_, it)| it.work[index].is_excused).map(|(id, _)| id).collect();
        let policy = [
            "free_late_days = 0\nlate = { max_days = 0 }",
            "",
            "late = { percent_per_hour = 1.5 }",
        ][*category];
        let (category, deadline) = (CATEGORIES[*category].0, date(*deadline));
        writeln!(term, "[assignment.{name}]\ncategory = '{category}'\ndeadline = {deadline}\nclass = 'in/{name}'\ntimes = '{name}.csv'\nexcused = {excused:?}\n{policy}").unwrap();
        teacher.write(
            &format!("{name}/assignment.toml"),
            RUBRIC.replace("points = 2", &format!("points = {max}")),
        );
        let mut times = "id,handed in\n".to_owned();
        for (id, (time, is_right)) in
            ids().filter_map(|(id, it)| Some((id, it.work[index].handed_in?)))
        {
            teacher.write(&format!("in/{name}/{id}.py"), if is_right { SIGNED } else { UNSIGNED });
            writeln!(times, "{id},{}", date(time)).unwrap();
        }
        teacher.write(&format!("{name}.csv"), times);
    }
    let days = |it: &Learner| {
        it.work
            .iter()
            .map(
                |work| if work.extension > 0 { format!(",{}", work.extension) } else { ",".into() },
            )
            .collect::<String>()
    };
    let names: String = tasks.iter().map(|it| format!(",{}", it.name)).collect();
    teacher.write(
        "extensions.csv",
        ids().fold(format!("id{names}\n"), |all, (id, it)| all + &id + &days(it) + "\n"),
    );
    teacher.write("roster.csv", ids().fold("id\n".to_owned(), |all, (id, _)| all + &id + "\n"));
    teacher.write("term.toml", term);
}

/// The cells of one student's row, by their headings.
fn expected_row(tasks: &[Task], learner: &Learner) -> BTreeMap<String, String> {
    let rounded = |number: f64| (number * 100.0).round() / 100.0;
    let begun = |minutes: i64, unit: i64| ((minutes - GRACE).max(0) + unit - 1) / unit;
    let (mut row, mut free, mut scores) =
        (BTreeMap::new(), 3 + learner.extra_days, [const { Vec::new() }; 3]);
    for (task, work) in tasks.iter().zip(&learner.work) {
        let score = match work.handed_in {
            _ if work.is_excused => Err("EX"),
            None if learner.added.is_some_and(|it| it > task.deadline) => Err("EX"),
            None if learner.dropped.is_some_and(|it| it < task.deadline) => Err(""),
            None => Ok(0.0),
            Some((time, is_right)) => {
                let late = time - task.deadline - (learner.accommodation + work.extension) * DAY;
                let (days, usable) = (begun(late, DAY), if task.category == 0 { 0 } else { free });
                let spent = days.min(usable);
                let (share, spent) = match task.category {
                    0 => (f64::from(days > 0), 0),
                    1 if days - spent > 3 => (1.0, 0),
                    1 => (0.1 * (days - spent) as f64, spent),
                    _ => (0.015 * begun(late - spent * DAY, 60) as f64, spent),
                };
                free -= spent;
                Ok(rounded(
                    (task.max * f64::from(is_right) - rounded(share * task.max + 1e-9)).max(0.0),
                ))
            }
        };
        row.insert(task.name.clone(), score.map_or_else(str::to_owned, |it| it.to_string()));
        scores[task.category].extend(score.map(|it| (it, task.max)));
    }
    let (mut sum, mut weights) = (0.0, 0.0);
    for ((name, weight, dropped), scores) in CATEGORIES.iter().zip(scores) {
        let kept = scores.len().saturating_sub(*dropped).max(1);
        let percent = |choice: u32| {
            let chosen = scores.iter().enumerate().filter(|(at, _)| choice >> at & 1 == 1);
            100.0 * chosen.clone().map(|it| it.1.0).sum::<f64>()
                / chosen.map(|it| it.1.1).sum::<f64>()
        };
        let best = (0..1u32 << scores.len())
            .filter(|it| it.count_ones() as usize == kept)
            .map(percent)
            .reduce(f64::max);
        row.insert(
            format!("category:{name}"),
            best.map(|it| rounded(it + 1e-9).to_string()).unwrap_or_default(),
        );
        (sum, weights) = best.map_or((sum, weights), |it| (sum + weight * it, weights + weight));
    }
    let total = rounded(sum / weights + 1e-9).to_string();
    let status = if learner.dropped.is_some() { "dropped" } else { "graded" };
    let rest = [
        ("total", &*total),
        ("percent", &total),
        ("max_total", "100"),
        ("status", status),
        ("name", ""),
    ];
    row.extend(rest.map(|(heading, cell)| (heading.to_owned(), cell.to_owned())));
    row.insert("free_late_days_left".to_owned(), free.to_string());
    row
}

fn gradebook(teacher: &TeacherFolder) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(teacher.path("out/gradebook.csv"))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn a_term_of_400_students_and_12_assignments_equals_an_independent_calculation() {
    let (teacher, tasks, mut random) =
        (TeacherFolder::with::<&str>(&[]), tasks(), ChaCha8Rng::seed_from_u64(1));
    let class: Vec<_> = (0..400).map(|_| learner(&mut random, &tasks)).collect();
    write_term(&teacher, &tasks, &class);
    teacher.run("term term.toml --out out");
    let rows = gradebook(&teacher);
    assert_eq!(rows.len(), class.len());
    for (mut row, learner) in rows.into_iter().zip(&class) {
        let id = row.remove("id").unwrap();
        assert_eq!(row, expected_row(&tasks, learner), "{id}");
        assert_contains(
            &teacher.read(&format!("out/students/{id}.html")),
            &format!("= <b>{}%</b>", row["total"]),
        );
    }
}

const SMALL: &str = "format = 1
time_zone = 'UTC'
free_late_days = 1
late = { points_per_day = 1 }
[assignment.first]
use = 'lab'
class = 'class'
deadline = 2012-02-06 12:00
times = { kim = 2012-02-06 10:00 }
[assignment.second]
use = 'lab'
class = 'class'
deadline = 2012-02-13 12:00
times = { sam = 2012-02-14 10:00, kim = 2012-02-14 10:00 }
[assignment.later]
use = 'lab'
class = 'not-here-yet'
deadline = 2999-01-01
";

#[test]
fn undecided_lateness_keeps_later_grades_pending_and_each_assignment_is_an_ordinary_folder() {
    let teacher = TeacherFolder::with(&[("sam.py", SIGNED), ("kim.py", SIGNED)]);
    teacher.write("term.toml", SMALL);
    assert_contains(&teacher.run("term term.toml --out out"), "viva review out/first --web");
    let cells = || {
        gradebook(&teacher)
            .iter()
            .map(|row| ["first", "second", "later", "total"].map(|it| &*row[it]).join(","))
            .collect::<Vec<_>>()
    };
    assert_eq!(cells(), ["2,2,,4", ",,,"]);
    teacher.run("review out/first --student sam --set days-late=1 --reason Late");
    teacher.viva("rescore out").env("PATH", "").assert().success();
    assert_eq!(cells(), ["2,2,,4", "2,1,,3"]);
    teacher.run("rescore out/second");
    assert_eq!(teacher.scores("out/second"), ["kim=2", "sam=1"]);
    assert_contains(&teacher.read("out/students/sam.html"), "first used 1.");

    teacher.write("book.csv", "id,second,later\nsam,,\nkim,,\n");
    assert_contains(&teacher.refused("export out book.csv"), "name out/first as DIR");
    assert!(teacher.path("out/second/upload/gradebook.csv").exists());
    teacher.write("book.csv", "id,first,second,later\nsam,,,\nkim,,,\n");
    teacher.run("export out book.csv");
    assert_eq!(
        teacher.read("out/second/upload/gradebook.csv"),
        "id,first,second,later\nsam,,1,\nkim,,2,\n"
    );
}

#[test]
fn a_mistake_in_the_term_file_is_named_before_anything_is_written() {
    let teacher = TeacherFolder::with(&[("sam.py", SIGNED)]);
    for (old, new, message) in [
        ("free_late_days", "free_days", "term.toml:3: unknown key `free_days`"),
        ("deadline = 2999", "dedline = 2999", "did you mean `deadline`"),
        ("[assignment.later]", "[assignment.total]", "`total` is already in use"),
        ("[assignment.later]", "[assignment.'../x']", "cannot be `../x`"),
        (
            "class = 'not-here-yet'",
            "category = 'labs'",
            "[assignment.later]: there is no category `labs`",
        ),
        (
            "use = 'lab'\nclass = 'not",
            "use = 'lob'\nclass = 'not",
            "[assignment.later]: `lob` is not an assignment",
        ),
        ("points_per_day = 1", "points_per_day = 1, percent_per_hour = 1", "`[late]` takes either"),
        ("[assignment.later]", "[assignment.first]", "give each of the two a name of its own"),
        ("class = 'not-here-yet'", "dropped = {}", "move `dropped` to the top of the file"),
        (
            "format = 1",
            "added.sam = 2012-03-01\ndropped.sam = 2012-02-01",
            "sam is `dropped` before",
        ),
        ("time_zone = 'UTC'", "", "dates need a time zone"),
    ] {
        teacher.write("term.toml", SMALL.replace(old, new));
        assert_contains(&teacher.refused("term term.toml --out out"), message);
        assert!(!teacher.path("out").exists());
    }
}

#[test]
fn changed_grades_and_marks_that_a_new_name_leaves_behind_are_reported() {
    let teacher = TeacherFolder::with(&[("sam.py", SIGNED), ("kim.py", SIGNED)]);
    teacher.write("term.toml", SMALL);
    teacher.run("term term.toml --out out");
    teacher.write("term.toml", SMALL.replace("2012-02-13 12:00", "2012-02-12 12:00"));
    assert_contains(&teacher.run("rescore out"), "kim: 2 -> 1");

    teacher.run("review out/first --student sam --set days-late=1 --reason Late");
    teacher.write("term.toml", SMALL.replace("assignment.first", "assignment.one"));
    assert_contains(&teacher.refused("rescore out"), "has not been graded yet");
    let warning = predicates::str::contains("The term has no [assignment.first]");
    teacher.viva("term term.toml --out out").assert().success().stderr(warning);

    teacher.write("term.toml", SMALL.replace("assignment.first", "assignment.lab"));
    assert_contains(&teacher.refused("term term.toml --out ."), "give --out another folder");
}
