//! Tests an unpacked download from each course system.

use super::*;

fn listed(files: &[(&str, &str)]) -> Option<(Vec<Entry>, Vec<String>)> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let mut notices = Vec::new();
    list(folder.path(), &mut notices).unwrap().map(|entries| (entries, notices))
}

/// Each entry as `id name: files`.
fn summary(entries: &[Entry]) -> Vec<String> {
    let line = |entry: &Entry| {
        let files: Vec<&str> = entry.parts.iter().map(|(name, _)| name.as_str()).collect();
        format!("{} {}: {}", entry.id, entry.name.as_deref().unwrap_or("-"), files.join(" "))
    };
    entries.iter().map(line).collect()
}

fn times(entry: &Entry) -> Vec<Option<Moment>> {
    entry.origin.as_ref().unwrap().attempts.iter().map(|attempt| attempt.time).collect()
}

fn at(text: &str) -> Option<Moment> {
    Moment::parse(text, None).ok()
}

#[test]
fn canvas_files_are_grouped_by_student_and_get_their_original_names() {
    let (entries, notices) = listed(&[
        ("submissions/samplesam_LATE_101_9001_Prime-1.java", "class Prime {}"),
        ("submissions/samplesam_LATE_101_9002_hw_1_2_notes.txt", ""),
        ("submissions/o_sampleåsa2_102_9003_part-1.c", "#include \"util.h\""),
        ("submissions/o_sampleåsa2_102_9004_util-2.h", ""),
        ("submissions/samplekim_103_9005_step-1.py", "step"),
        ("submissions/samplekim_103_9006_step-2.py", ""),
        ("submissions/samplelee_104_text.html", ""),
        ("submissions/LATE_anon_a1B2c_9007_main.c", ""),
        ("submissions/notes.txt", ""),
        ("__MACOSX/x", ""),
    ])
    .unwrap();
    let expected = [
        "101 samplesam: Prime.java hw_1_2_notes.txt",
        "102 o_sampleåsa2: part-1.c util.h",
        "103 samplekim: step-1.py step-2.py",
        "104 samplelee: text.html",
        "anon_a1B2c -: main.c",
    ];
    assert_eq!(summary(&entries), expected);
    let late: Vec<bool> = entries.iter().map(|entry| entry.origin.as_ref().unwrap().late).collect();
    assert_eq!(late, [true, false, false, false, true]);
    assert!(matches!(&notices[..], [stray] if stray.contains("notes.txt")));
}

#[test]
fn a_number_in_a_canvas_name_may_belong_to_the_group_or_to_the_file() {
    for (files, expected) in [
        ("team_1_101_9001_a.c team_2_102_9002_a.c", "101 team_1: a.c, 102 team_2: a.c"),
        ("team_1_101_9001_a.c team_1_101_9002_b.c", "101 team_1: a.c b.c"),
        ("red_7_101_9001_a.c blue_LATE_102_9002_a.c", "101 red_7: a.c, 102 blue: a.c"),
        ("cs_2024_101_9001_a.c blue_102_9002_a.c", "101 cs_2024: a.c, 102 blue: a.c"),
        ("team_1_101_text.html team_2_102_9002_a.c", "101 team_1: text.html, 102 team_2: a.c"),
        ("sam_101_9001_2_a.c", "101 sam: 2_a.c"),
        ("sam_101_9001_2024_a.c kim_102_9002_2024_a.c", "101 sam: 2024_a.c, 102 kim: 2024_a.c"),
        ("sam_101_9001_5550123_a.c kim_102_9002_a.c", "101 sam: 5550123_a.c, 102 kim: a.c"),
        ("sam_101_9001_500_a.c sam_101_9002_600_b.c", "101 sam: 500_a.c 600_b.c"),
        ("sam_40101_9001_5550123_a.c", "40101 sam: 5550123_a.c"),
        ("team_1_101_9001_a.c", "1-or-101 team_1: a.c"),
    ] {
        let files: Vec<_> = files.split(' ').map(|name| (name, "")).collect();
        let (entries, notices) = listed(&files).unwrap();
        assert_eq!(summary(&entries).join(", "), expected);
        assert_eq!(notices.iter().any(|it| it.contains("[aliases]")), expected.contains("-or-"));
    }
}

#[test]
fn the_first_two_numbers_of_a_canvas_feedback_name_are_the_ids() {
    let files = ["team_1_101_9001_a.c", "2_LATE_102_9002_a.c", "LATE_anon_a1B2c_9003_a.c"];
    let (entries, _) = listed(&files.map(|name| (name, ""))).unwrap();
    let prefixes = entries.iter().map(|it| &*it.origin.as_ref().unwrap().attempts[0].prefix);
    let expected = ["team1_101_9001_", "group2_LATE_102_9002_", "LATE_anon_a1B2c_9003_"];
    assert_eq!(prefixes.collect::<Vec<_>>(), expected);
}

#[test]
fn canvass_test_student_is_not_graded() {
    let (entries, notices) =
        listed(&[("studenttest_109_9001_a.c", ""), ("sam_101_9002_a.c", "")]).unwrap();
    assert_eq!(summary(&entries), ["101 sam: a.c"]);
    assert_eq!(notices, ["The work of Canvas's Test Student (109) was not graded."]);
}

#[test]
fn an_ordinary_folder_is_not_treated_as_a_download() {
    assert!(listed(&[("sam_2012_10_a.c", ""), ("kim_2012_10_a.c", "")]).is_none());
    assert!(listed(&[("sam.c", ""), ("kim.c", ""), ("lee_1_2_final.c", "")]).is_none());
    assert!(listed(&[("lab1-sam/.git/HEAD", ""), ("lab1-sam/main.c", "")]).is_none());
}

#[test]
fn moodle_submissions_may_be_folders_or_files() {
    let (entries, _) = listed(&[
        ("Sam Sample_501_assignsubmission_file/main.c", ""),
        ("Sam Sample_501_assignsubmission_onlinetext/onlinetext.html", ""),
        ("Kim Sample_502_assignsubmission_file_/a.py", ""),
        ("Lee Sample_503_assignsubmission_file_my_game.py", ""),
        ("Default group_assignsubmission_file/b.py", ""),
    ])
    .unwrap();
    let expected = [
        "501 Sam Sample: main.c onlinetext.html",
        "502 Kim Sample: a.py",
        "503 Lee Sample: my_game.py",
    ];
    assert_eq!(summary(&entries[..3]), expected);
    assert_eq!(entries[3].name.as_deref(), Some("Default group"));
}

#[test]
fn blackboard_attempts_are_kept_apart_and_the_last_is_taken() {
    let receipt = "Name: Sam Sample (s_sample)\r\nFiles:\r\n\tOriginal filename: my game.c\r\n\
                   \tFilename: Lab_1_s_sample_attempt_2012-02-07-09-00-00_my20game.c\r\n";
    let (mut entries, _) = listed(&[
        ("Lab_1_s_sample_attempt_2012-02-05-09-00-00_old.c", ""),
        ("Lab_1_s_sample_attempt_2012-02-07-09-00-00.txt", receipt),
        ("Lab_1_s_sample_attempt_2012-02-07-09-00-00_my20game.c", ""),
        ("Lab_1_ksample_Versuch_2012-02-05-10-00-00.txt", "Name: Kim Sample (ksample)"),
    ])
    .unwrap();
    let expected = ["ksample Kim Sample: submission.txt", "s_sample Sam Sample: my game.c"];
    assert_eq!(summary(&entries), expected);
    assert_eq!(times(&entries[1]), [at("2012-02-05 9:00"), at("2012-02-07 9:00")]);
    entries[1].take_attempt(0);
    assert_eq!(entries[1].parts[0].0, "old.c");
}

#[test]
fn brightspace_attempts_are_ordered_by_time_not_by_name() {
    let (entries, notices) = listed(&[
        ("101-42 - Sam Sample-Smith - Feb 6, 2012 926 AM/old.c", ""),
        ("101-42 - Sam Sample-Smith - Feb 6, 2012 1159 PM/new.c", ""),
        ("102-42 - Kim Sample - 5 February 2012 2105 - a - b.py", ""),
        ("index.html", ""),
    ])
    .unwrap();
    assert_eq!(
        summary(&entries),
        ["101-42 Sam Sample-Smith: new.c", "102-42 Kim Sample: a - b.py"]
    );
    assert_eq!(times(&entries[0]), [at("2012-02-06 9:26"), at("2012-02-06 23:59")]);
    assert_eq!(times(&entries[1]), [at("2012-02-05 21:05")]);
    assert!(notices.is_empty());
}

#[test]
fn gradescope_names_every_submitter_and_ignores_history_and_output() {
    let metadata = "---\nsubmission_7:\n  :submitters:\n  - :name: Sam O'Sample\n    :sid: '001'\n    \
        :email: sam@example.edu\n  - :name: \"Kim Sample\"\n    :sid:\n    :email: kim@example.edu\n  \
        :created_at: 2012-02-06 16:58:00.000000000 Z\n  :results:\n    output: |\n      \
        :created_at: 2000-01-01\n  :history:\n  - :submitters:\n    - :name: Lee Sample\n    \
        :created_at: 2012-02-01 10:00:00.000000000 Z\n";
    let (entries, _) = listed(&[
        ("assignment_1_export/submission_metadata.yml", metadata),
        ("assignment_1_export/submission_7/main.c", ""),
    ])
    .unwrap();
    assert_eq!(times(&entries[0]), [at("2012-02-06T16:58Z")]);
    let expected =
        [vec!["sam@example.edu", "001", "Sam O'Sample"], vec!["kim@example.edu", "Kim Sample"]];
    assert_eq!(entries[0].origin.as_ref().unwrap().submitters, expected);
}

#[test]
fn gradescope_metadata_may_use_any_yaml_that_ruby_writes() {
    let metadata = "---
submission_1:
  :submitters:
  - &1
    :name: \"Zo\\xE9
      Sample\"
    :sid: 007
    :email: ~
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &2 2012-02-06 16:58:00.000000000 Z
    time: 2012-02-06 08:58:00.000000000 Z
  :results:
    bytes: !binary |-
      /w==
    quoted: 'one line

'
    separated: |\n      one line\u{2028}    output: |+
      submission_2:

...
submission_2:
  :submitters:
  - :name: !binary |-
      /w==
    :email: kim@example.edu
  - *1
  :created_at: *2
";
    for metadata in [metadata, &metadata.replace('\n', "\r\n")] {
        let files =
            [(gradescope::METADATA, metadata), ("submission_1/a.c", ""), ("submission_2/b.c", "")];
        let (entries, _) = listed(&files).unwrap();
        assert_eq!(summary(&entries)[0], "007 Zoé Sample: a.c");
        let submitters = &entries[1].origin.as_ref().unwrap().submitters;
        assert_eq!(*submitters, [vec!["kim@example.edu"], vec!["007", "Zoé Sample"]]);
        for entry in &entries {
            assert_eq!(times(entry), [at("2012-02-06T16:58Z")]);
        }
    }
}

#[test]
fn damaged_gradescope_metadata_is_an_error_that_names_the_file_and_the_cause() {
    let too_deep = format!("submission_1:\n  {}x", "- ".repeat(300));
    let unclosed = "submission_1:\n  :name: 'Sam";
    for (metadata, cause) in [(unclosed, "line 2"), (&too_deep, "line 2"), ("", "no submissions")] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("submission_1")).unwrap();
        std::fs::write(folder.path().join(gradescope::METADATA), metadata).unwrap();
        let error = format!("{:#}", list(folder.path(), &mut Vec::new()).unwrap_err());
        assert!(error.contains(gradescope::METADATA) && error.contains(cause), "{error}");
    }
}
