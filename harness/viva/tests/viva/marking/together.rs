//! Several markers at once, and marks that must outlast the server.

use std::collections::BTreeMap;

use super::{Marker, class};
use crate::browser::Browser;
use crate::served::Served;
use crate::support::installed;
use crate::teacher::assert_contains;

/// The keys for a student's style or answer, the points that they give, and a part of the feedback.
fn decision(check: &str, number: usize) -> (String, f64, String) {
    let comment = format!("Remark {number} on {check}");
    match (check, number % 3) {
        ("style", 0) => ("f".to_owned(), 4.0, "passed".to_owned()),
        ("style", 1) => ("12".to_owned(), 2.5, "No comments.".to_owned()),
        ("style", _) => (format!("1l2\n{comment}\n"), 3.0, comment),
        (_, 0) => (format!("p1,5\nc{comment}\n"), 1.5, comment),
        (_, 1) => ("0".to_owned(), 0.0, "failed".to_owned()),
        _ => ("f".to_owned(), 3.0, "passed".to_owned()),
    }
}

#[test]
fn two_assistants_mark_sixty_students_by_keyboard_and_nothing_is_lost_when_the_server_is_killed() {
    if !installed("chromedriver") {
        return;
    }
    let teacher = class(60, |number| format!("It ends after {number} steps."));
    let pages = Served::start(&teacher, "review out --web");
    let work = |name: &str| {
        let (marker, mut count) = (Marker::new(&pages, name), 0);
        for (key, check) in [("1", "style"), ("2", "why")] {
            marker.keys(key);
            while let Some(number) = marker.text("#bar h1").strip_prefix('s') {
                // At the end of a check, both may have the last student.
                if marker.points().is_empty() {
                    marker.keys(&decision(check, number.parse().unwrap()).0);
                    count += 1;
                }
                marker.keys("n");
            }
        }
        count
    };
    let counts = std::thread::scope(|scope| {
        ["ann", "bob"].map(|name| scope.spawn(move || work(name))).map(|it| it.join().unwrap())
    });
    assert!(
        counts.iter().all(|count| *count > 0) && counts.iter().sum::<usize>() >= 120,
        "{counts:?}"
    );
    drop(pages);

    teacher.write(
        "book.csv",
        (0..60).fold("id,lab\n".to_owned(), |all, it| all + &format!("s{it:02},\n")),
    );
    teacher.run("export out book.csv");
    let exported = teacher.read("out/upload/gradebook.csv");
    let exported: BTreeMap<_, _> =
        exported.lines().filter_map(|line| line.split_once(',')).collect();
    for number in 0..60 {
        let (id, [style, why]) =
            (format!("s{number:02}"), ["style", "why"].map(|it| decision(it, number)));
        assert_eq!(exported[id.as_str()], (style.1 + why.1).to_string(), "{id}");
        let feedback = teacher.read(&format!("out/feedback/{id}.html"));
        for part in [style.2, why.2, format!("{} / 4", style.1), format!("{} / 3", why.1)] {
            assert_contains(&feedback, &part);
        }
    }
}

#[test]
fn nobody_overwrites_a_mark_that_they_have_not_seen_and_each_can_undo_only_their_own() {
    if !installed("chromedriver") {
        return;
    }
    let teacher = class(2, |number| number.to_string());
    let pages = Served::start(&teacher, "review out --web");
    let [ann, bob] = ["ann", "bob"].map(|name| Marker::new(&pages, name));
    ann.keys("1");
    bob.keys("1");
    assert_eq!([&ann, &bob].map(|it| it.text("#bar h1")), ["s00", "s01"]);
    bob.keys("k");
    assert_contains(&bob.text("#mark .notice"), "ann also has this open");

    ann.keys("1");
    assert_contains(&bob.keys("0n"), "ann has just changed this mark");
    assert_eq!((bob.text("#bar h1"), bob.points()), ("s00".into(), "3".into()));
    assert_contains(&bob.keys("j"), "Your last change to s00: style was not saved");
    bob.keys("k2");
    assert_contains(&ann.keys("u"), "no change left to undo");
    assert_eq!(
        (bob.keys("u"), bob.points()),
        ("Undid your change to `style` of 1 student.".replace('`', ""), "3".into())
    );

    // The terminal shares the record, in both directions.
    assert_contains(
        &teacher.run("review out --student s00 --set why=2 --reason Fine --by cy"),
        "style pending to 3",
    );
    bob.keys("]h");
    assert_eq!((bob.points(), bob.text("#total")), ("2".into(), "5 of 7".into()));
    assert_eq!(bob.text("#history td:nth-child(2)"), "cy | bob | bob | ann");

    // A change to an item reaches everyone who has it, and so does undoing it.
    bob.keys("[jf");
    bob.keys("1");
    bob.keys("I-2\n");
    assert_eq!(
        (bob.points(), bob.keys("k"), bob.points()),
        ("2".into(), String::new(), "2".into())
    );
    bob.keys("ui0.25\nNice loop.\n3");
    assert_eq!(bob.points(), "3.25");
    assert_eq!(bob.0.complaints().as_array().unwrap().len(), 1, "only the refusal is logged");
    pages.stop();
    assert_eq!(teacher.scores("out"), ["s00=5.25", "s01="]);
    assert_contains(&teacher.read("out/report/students/s00.html"), "Nice loop.");
}

#[test]
fn markers_who_give_no_name_are_told_apart_and_a_typed_name_outlasts_the_server() {
    if !installed("chromedriver") {
        return;
    }
    let teacher = class(2, |number| number.to_string());
    let pages = Served::start(&teacher, "review out --web --by ta");
    let [ann, unnamed] = [Marker::new(&pages, "ann"), Marker(Browser::start())];
    let name_at = |marker: &Marker, pages: &Served| {
        marker.0.go(&pages.address);
        marker.0.value("$('[name=marker]').value")
    };
    assert_eq!([name_at(&unnamed, &pages), name_at(&unnamed, &pages)], ["ta 2", "ta 2"]);
    pages.stop();
    assert_eq!(name_at(&ann, &Served::start(&teacher, "review out --web")), "ann");
}
