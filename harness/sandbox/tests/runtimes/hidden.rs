//! A program cannot carry the input of a hidden dialogue into a shown one.

use viva_model::dialogue::Setup;

use crate::subject::{build, run};

crate::tests![a_reused_runtime_keeps_hidden_input_to_itself, hidden_dialogues_have_other_folders];

/// Each prints what an earlier dialogue has left for it, and leaves its own input.
const CARRIERS: [(&str, &str); 2] = [
    (
        "main.py",
        "line = input()\n\
         with open('../note', 'a+') as note:\n    \
             note.seek(0); print(note.read()); note.write(line)",
    ),
    (
        "Main.java",
        "public class Main { public static void main(String[] a) {
            java.util.Properties shared = (java.util.Properties) Notes.shared();
            String line = new java.util.Scanner(System.in).nextLine();
            System.out.println(shared.getOrDefault(\"note\", \"\"));
            shared.put(\"note\", shared.getOrDefault(\"note\", \"\") + line);
        } }
        class Notes { static Object shared() { return System.getProperties(); } }",
    ),
];

fn a_reused_runtime_keeps_hidden_input_to_itself() {
    for carrier in CARRIERS {
        let Some(runner) = build(&[carrier], false) else { continue };
        let found =
            [(true, "secret"), (false, "open"), (true, "x"), (false, "x")].map(|dialogue| {
                let setup = Setup { hidden: dialogue.0, ..Setup::default() };
                run(&runner, &setup, &[dialogue.1]).last().text().trim().to_owned()
            });
        // The last two show that the program can carry input where it is allowed to.
        assert_eq!(found, ["", "", "secret", "open"], "{}", carrier.0);
    }
}

fn hidden_dialogues_have_other_folders() {
    let Some(runner) = build(&[("main.py", "import os\nprint(os.getcwd())")], true) else { return };
    let [hidden, shown] = [true, false].map(|hidden| {
        let printed = run(&runner, &Setup { hidden, ..Setup::default() }, &[]).last().text();
        std::path::PathBuf::from(printed.trim())
    });
    let unknown = hidden.strip_prefix(shown.parent().unwrap()).unwrap();
    assert!(unknown.as_os_str().len() > 16, "{shown:?} gives away {hidden:?}");
}
