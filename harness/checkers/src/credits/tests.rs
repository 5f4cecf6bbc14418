//! Tests the usual ways to list a team, and text that only resembles such a list.

use viva_languages::Source;
use viva_model::result::Status;
use viva_model::submission::{File, Submission};

use super::*;

const STARTER_TEXT: &str = "// Team: Firstname Lastname\n// Helpers: none\n";
const HANDOUT_TEXT: &str = "You will mark a page, and may bill the long green hill that you drew.";
const SIX: [&str; 6] = ["Ana Uno", "Ben Dos", "Cy Tres", "Di Cuatro", "Ed Cinco", "Flo Seis"];

fn file(path: &str, text: &str) -> File {
    File { path: path.to_owned(), bytes: text.into() }
}

fn check(language: &str, text: &str, files: Vec<File>) -> Verdict {
    let source = Source { path: "main".into(), language: language.into(), text: text.into() };
    let submission = Submission { files, refused: None };
    let starter = file(&format!("{}/Main.java", viva_assignment::STARTER), STARTER_TEXT);
    let assignment = [starter, file(HANDOUT_FILE, HANDOUT_TEXT)];
    let work = Work {
        shell: &viva_assignment::checker::teacher::NoShell,
        student: None,
        submission: &submission,
        sources: &[source],
        assignment: &assignment,
    };
    Credits::default().read(&work).unwrap().remove(0)
}

fn comment(text: &str) -> Verdict {
    check("java", &format!("/*\n{text}\n*/\nclass Main {{}}"), Vec::new())
}

#[test]
fn usual_layouts_give_their_members() {
    let both = "Ana Uno, Ben Dos";
    for (text, team) in [
        ("Team: Ana Uno, Ben Dos", both),
        (" * @author Ana Uno\n * @author Ben Dos <bd@example.org>\n * @version 1.0", both),
        ("Chat client by Ana Uno and Ben Dos", both),
        ("Group members:\n\n - Ana Uno (12345678)\n - Ben Dos (23456789)\n\nPlays well.", both),
        ("Team 7\n1. Ana Uno, au@example.org\n2. Ben Dos, bd@example.org", both),
        ("Ana Uno & Ben Dos\nCS 101, Homework 4", both),
        ("Ana Uno 12345678 Ben Dos 23456789", both),
        ("Written by Ana Uno and Ben Dos, with help from Cy Tres", both),
        ("This is the work of Ana Uno and Ben Dos. Prof. Cy Tres helped us.", both),
        ("Ana Uno and Ben Dos. Our friend Cy Tres helped.", both),
        ("Team name: Red Herrings\nMembers: Ana Uno; Ben Dos. Helpers: Cy Tres", both),
        ("Names - Ana Uno / Ben Dos   Date: 6 February", both),
        ("Ana Uno\nCard Game Client", "Ana Uno"),
        ("Name: Will Page", "Will Page"),
        ("author: auno3", "auno"),
        ("team: ana uno", "ana uno"),
        ("Team: [Ana Uno]", "Ana Uno"),
        ("作者：张三、李四", "张三, 李四"),
        ("Иван Образцов", "Иван Образцов"),
        ("Équipe : Zoé d'Exemple et Jan van der Proef", "Zoé d'Exemple, Jan van der Proef"),
    ] {
        assert_eq!(comment(text).message, format!("Your team: {team}."), "{text}");
    }
}

#[test]
fn names_that_are_also_ordinary_words_never_fail() {
    for team in ["Will", "Will Best", "Will Green, May Hill", "Drew Hand, Mark Long, Ana Uno"] {
        assert_eq!(comment(&format!("Team: {team}")).message, format!("Your team: {team}."));
    }
    for text in
        ["Will Page", "Will and Mark", "team: will best", "Author: Green Hill", "Name: Xiaoming"]
    {
        assert_ne!(comment(text).status, Status::Failed, "{text}");
    }
}

#[test]
fn the_team_may_be_listed_in_a_docstring_or_a_readme() {
    assert_eq!(check("python", "\"\"\"Ana Uno\"\"\"\n", Vec::new()).status, Status::Passed);
    assert_eq!(check("python", "__author__ = 'Ana Uno'\n", Vec::new()).status, Status::Passed);
    let readme = file(
        "hw/README.md",
        "# Card Game\n\n## Team\n\n| Name | Id |\n|--|--|\n| **Ana Uno** | 1 |",
    );
    assert_eq!(check("c", "int x;", vec![readme]).message, "Your team: Ana Uno.");
}

#[test]
fn descriptions_placeholders_and_helpers_are_not_members() {
    for text in [
        "Card Game Client",
        "This program plays a card game, and sorts its hand by rank.",
        "Team: Firstname Lastname\nHelpers: none",
        "Team: (your names here)",
        "Author: TODO",
        "Author: Your Name Here",
        "Team: Student One, Student Two",
        "Will print the hand.",
        "Team:\nHelpers: Cy Tres",
        "Name: ________",
    ] {
        assert_eq!(comment(text).cause.as_deref(), Some("no-credits"), "{text}");
    }
}

#[test]
fn six_are_too_many_but_helpers_are_not_counted() {
    for between in [", ", "\n", " and ", "\n@author "] {
        let verdict = comment(&format!("Team: {}", SIX.join(between)));
        assert_eq!(verdict.cause.as_deref(), Some("group-too-large"), "{between}");
    }
    let five = SIX[..5].join("\n");
    for sixth in ["Helpers:\nFlo Seis", "Thanks to Flo Seis", "Flo Seis (TA)", "Flo Seis helped us"]
    {
        assert_eq!(comment(&format!("Team:\n{five}\n{sixth}")).status, Status::Passed, "{sixth}");
    }
    let surnames_first = "Team:\nUno, Ana\nDos, Ben\nTres, Cy\nCuatro, Di";
    assert_eq!(comment(surnames_first).status, Status::Passed);
}

#[test]
fn an_unclear_list_is_left_for_a_person() {
    let unclear = format!("Team: {}\nCollaborators: Flo Seis", SIX[..5].join(", "));
    for text in ["ana uno", "This is what Ana Uno has to say about the game", &unclear] {
        assert_eq!(comment(text).status, Status::Review, "{text}");
    }
    let at_the_end = format!("{}// Team: Ana Uno", "int x;\n".repeat(100));
    assert_eq!(check("c", &at_the_end, Vec::new()).status, Status::Review);
}
