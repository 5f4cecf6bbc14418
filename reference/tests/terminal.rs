//! The references for Magic and the guessing game, played through a real terminal.

use rexpect::session::PtySession;

const MAGIC: &str = env!("CARGO_BIN_EXE_magic");
const GUESS: &str = env!("CARGO_BIN_EXE_guess");
const END_OF_INPUT: &str = "\u{4}";

/// All that the screen shows when each reply is typed at a prompt, the terminal's echo included.
fn screen(program: &str, replies: &[&str]) -> String {
    // rexpect turns the echo off, and a person's terminal has it on.
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "stty echo && exec \"$0\"", program]);
    let mut terminal: PtySession = rexpect::session::spawn_command(shell, Some(60_000)).unwrap();
    let mut shown = String::new();
    for &reply in replies {
        shown += &(terminal.exp_string("): ").unwrap() + "): ");
        match reply {
            END_OF_INPUT => terminal.send_control('d').unwrap(),
            line => drop(terminal.send_line(line).unwrap()),
        }
    }
    (shown + &terminal.exp_eof().unwrap()).replace("\r\n", "\n")
}

#[test]
fn magic_holds_the_sample_dialogue_byte_for_byte() {
    let shown = screen(MAGIC, &["yes", "no", "yes", "yes", "no", "no", "yes", "no"]);
    // A snapshot ignores blanks at its two ends.
    assert!(shown.starts_with("Think") && shown.ends_with("77\n"));
    insta::assert_snapshot!("magic-77", shown);
}

#[test]
fn magic_asks_again_after_a_mistyped_answer() {
    let shown = screen(MAGIC, &["yse", " YES ", "no", "no", "no", "no", "no", "no", "yes"]);
    assert!(shown.contains("yse\nPlease type yes or no.\nIs it"), "{shown}");
    assert!(shown.ends_with("You are thinking of 129\n"), "{shown}");
}

#[test]
fn magic_names_no_number_when_no_list_held_it() {
    assert!(screen(MAGIC, &["no"; 8]).ends_with("Please look again.\n"));
}

#[test]
fn both_stop_at_the_end_of_input() {
    for program in [MAGIC, GUESS] {
        assert!(screen(program, &[END_OF_INPUT]).ends_with("so I cannot finish.\n"));
    }
}

#[test]
fn guess_halves_the_range_and_asks_again_after_a_mistyped_answer() {
    insta::assert_snapshot!(screen(GUESS, &["larger", "less", "Smaller", "yes"]), @r"
    Think of a number from 0 to 100, and I will find it.
    Is it 50? (yes, larger or smaller): larger
    Is it 75? (yes, larger or smaller): less
    Please type yes, or say whether your number is larger or smaller.
    Is it 75? (yes, larger or smaller): Smaller
    Is it 62? (yes, larger or smaller): yes
    Your number is 62.
    ");
}

#[test]
fn guess_notices_answers_that_contradict_each_other() {
    let shown = screen(GUESS, &["larger", "smaller", "smaller", "smaller", "smaller", "smaller"]);
    assert!(shown.ends_with("One of them must be a mistake.\n"), "{shown}");
}
