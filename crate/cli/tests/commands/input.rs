//! What the command line reads, sets aside and leaves to the library.

use crate::fixture::{SEEDED, TestDirectory, assert_refused, expected_themes, generate_text};

#[test]
fn formats_of_the_library_are_refused_by_name() {
    let directory = TestDirectory::new(3);
    for (name, content, kind) in [
        ("a.xlsx", &b"PK\x03\x04\xff"[..], "a workbook"),
        ("a.ris", b"TY  - JOUR\nTI  - Tides\nER  - \n", "an RIS bibliography"),
        ("a.txt", b"TY  - JOUR\r\nTI  - Tides\r\nER  - \r\n", "an RIS bibliography"),
        ("a.txt", b"WEBVTT\n\n00:01.000 --> 00:02.000\nAhoy\n", "a transcript"),
        ("a.txt", b"1/2/24, 09:15 - Skipper: Ahoy\n1/2/24, 09:16 - Mate: Aye\n", "a WhatsApp chat"),
        ("a", b"From: a@example.org\nMessage-ID: <1>\n\nAhoy\n", "mail"),
        ("a.txt", b"Tides\nLength: 9 words\nBody\nHigh water\nEnd of Document\n", "a Nexis export"),
        ("a.json", br#"{"participants":[],"messages":[{"sender_name":"A"}]}"#, "a Meta export"),
    ] {
        directory.write(name, content);
        assert_refused(&directory.execute(&format!("train {name} -o m")), &format!("is {kind},"));
    }
}

#[test]
fn text_column_is_found_after_many_blank_rows() {
    let directory = TestDirectory::new(0);
    let padding = "0".repeat(400);
    directory.write_rows("late.csv", "id,code,answer\n", 6000, |row| {
        format!(
            "{row},{padding},{}",
            if row < 5900 { String::new() } else { generate_text(row, "") }
        )
    });
    directory.run(&format!("train late.csv {SEEDED} -o m"));
    assert_eq!(directory.read_themes("m"), expected_themes());
}

#[test]
fn header_rows_and_non_answers_are_set_aside_with_a_note() {
    let directory = TestDirectory::new(0);
    let header = "id,age,Q1\nRespondent,Your age,What did you see?\n";
    directory.write_rows("survey.csv", header, 30, |row| {
        format!("{row},40,{}", if row < 4 { "No comment".into() } else { generate_text(row, "") })
    });
    let notes = String::from_utf8(directory.execute("train survey.csv -k 3 -o m").stderr).unwrap();
    assert!(notes.contains("extra header rows: 1") && notes.contains("non-answers: 4"), "{notes}");
    assert_eq!(directory.run("infer m survey.csv").lines().count(), 1 + 30);
    assert_eq!(directory.run("infer m survey.csv --set-aside false").lines().count(), 1 + 31);
}
