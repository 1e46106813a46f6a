//! Files for sharing hold no word of only one document, and none that the user names.

use crate::fixture::{TestDirectory, assert_refused, generate_text};

const TRAIN: &str = "train texts.csv -k 3 --min-documents 1 --max-passes 3 -o m";

/// Only the first document has "zelinka", and every fifth has "novak".
fn create_directory(row_count: usize) -> TestDirectory {
    let directory = TestDirectory::new(0);
    directory.write_rows("texts.csv", "id,text\n", row_count, |row| {
        let rare_word = if row == 0 { "zelinka zelinka" } else { "" };
        let name = if row % 5 == 1 { "novak" } else { "" };
        format!("d{row},{} {rare_word} {name}", generate_text(row, ""))
    });
    directory
}

fn find_words(bytes: &[u8]) -> Vec<&'static str> {
    let text = String::from_utf8_lossy(bytes);
    ["zelinka", "novak", "barley"].into_iter().filter(|word| text.contains(word)).collect()
}

const CASES: [(&str, &[&str]); 4] = [
    ("", &["novak", "barley"]),
    (" --keep-rare-words", &["zelinka", "novak", "barley"]),
    (" --without-words Novak,absent", &["barley"]),
    (" --keep-rare-words --without-words novak", &["zelinka", "barley"]),
];

#[test]
fn every_way_of_training_leaves_the_words_out() {
    let directory = create_directory(30);
    for (flags, expected) in CASES {
        for mode in ["", " --stream"] {
            directory.run(&format!("{TRAIN}{mode}{flags}"));
            assert_eq!(find_words(&directory.read("m")), expected, "{mode}{flags}");
        }
        directory.write("m", "");
        directory.run(&format!("{} --work job{flags}", TRAIN.replace("train", "step prepare")));
        directory.run("step finish --work job -o m");
        assert_eq!(find_words(&directory.read("m")), expected, "step{flags}");
    }
}

#[test]
fn fewer_than_twenty_documents_keep_their_rare_words() {
    let directory = create_directory(19);
    for mode in ["", " --stream --passage-words 20"] {
        directory.run(&format!("{TRAIN}{mode}"));
        assert_eq!(find_words(&directory.read("m")).len(), 3, "{mode}");
    }
}

#[test]
fn every_export_leaves_the_words_out() {
    let directory = create_directory(30);
    directory.run(&format!("{TRAIN} --keep-rare-words --phrases false"));
    for format in ["topics-csv", "words-csv", "ldavis", "mallet-topic-keys"] {
        for (flags, expected) in CASES {
            let file = directory.run(&format!("topics m --words 99 --export {format}{flags}"));
            assert_eq!(find_words(file.as_bytes()), expected, "{format}{flags}");
        }
    }
    assert_refused(&directory.execute("topics m --without-words novak"), "--export");
}
