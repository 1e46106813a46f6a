//! A temporary directory with a corpus, in which the command runs.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const THEMES: [&str; 3] =
    ["oar sail keel mast hull", "rye oat barley wheat millet", "viola oboe cello flute harp"];

/// Forty words of the theme `row % 3`, each after `prefix`.
pub fn generate_text(row: usize, prefix: &str) -> String {
    let (words, mut random): (Vec<_>, _) =
        (THEMES[row % 3].split(' ').collect(), fastrand::Rng::with_seed(row as u64));
    (0..40).map(|_| format!("{prefix}{}", words[random.usize(..5)])).collect::<Vec<_>>().join(" ")
}

pub struct TestDirectory(pub TempDir);

impl TestDirectory {
    /// It holds texts.csv with that many rows, and a Mr. LDA prior file that fixes the topics' order.
    pub fn new(rows: usize) -> Self {
        let directory = Self(TempDir::new().unwrap());
        directory.write_rows("texts.csv", "id,text\n", rows, |row| {
            format!("d{row},{}", generate_text(row, ""))
        });
        // A third category would take the last of 3 topics, and free ones would be added.
        fs::write(directory.path("prior"), "oar sail\nrye oat barley\n").unwrap();
        directory
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write_rows(
        &self,
        name: &str,
        header: &str,
        rows: usize,
        line: impl Fn(usize) -> String,
    ) {
        let mut text = header.to_owned();
        (0..rows).for_each(|row| writeln!(text, "{}", line(row)).unwrap());
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// The sorted names in a subdirectory, hidden ones included.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn create_command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_polytopic"));
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    pub fn execute(&self, line: &str) -> Output {
        self.create_command(line).output().unwrap()
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        let output = self.execute(line);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn run_json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// Each topic's five top words, sorted.
    pub fn read_themes(&self, arguments: &str) -> Vec<String> {
        let topics = self.run_json(&format!("topics {arguments} --words 5"));
        let words = |topic: &Value| {
            join_sorted(
                topic["words"].as_array().unwrap().iter().map(|it| it["word"].as_str().unwrap()),
            )
        };
        topics.as_array().unwrap().iter().map(words).collect()
    }
}

fn join_sorted<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut words: Vec<_> = words.collect();
    words.sort_unstable();
    words.join(" ")
}

pub fn expected_themes() -> [String; 3] {
    THEMES.map(|theme| join_sorted(theme.split(' ')))
}

#[track_caller]
pub fn assert_refused(output: &Output, cause: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(1 | 2)), "{:?}: {message}", output.status);
    assert!(message.contains(cause) && message.lines().count() == 1, "{message}");
}

pub const SEEDED: &str = "--topics 3 --seed-words prior --phrases false";
