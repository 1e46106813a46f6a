//! Recognizes the files that this program writes, so that it replaces no others.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use polytopic_core::export::{effect_table, language_table};

/// The first bytes of every file in a job's directory, except the manifest.
pub const JOB_FILE_SIGNATURE: &str = "POLYTOPIC JOB 1\n";
const PREFIX_BYTES: u64 = 1 << 16;

#[derive(Clone, Copy)]
pub enum FileKind {
    Model,
    Recipe,
    DocumentsCsv,
    DocumentsJson,
    CodesCsv,
    CodesJson,
    PassagesCsv,
    MalletCorpus,
    TopicList,
    TopicsJson,
    TopicsCsv,
    WordsCsv,
    TopicWordsCsv,
    LanguagesCsv,
    LanguagesDocx,
    LanguagesLatex,
    EffectsCsv,
    EffectsDocx,
    EffectsLatex,
    EffectsJson,
    PredictionsJson,
    GroupWordsJson,
    Ldavis,
    MalletTopicKeys,
    JobManifest,
    JobData,
}

impl FileKind {
    pub fn description(self) -> &'static str {
        match self {
            Self::Model => "a Polytopic model",
            Self::Recipe => "a recipe",
            Self::DocumentsCsv => "the output of `infer`",
            Self::DocumentsJson => "the output of `infer --json`",
            Self::CodesCsv => "the output of `code`",
            Self::CodesJson => "the output of `code --json`",
            Self::PassagesCsv => "a passages-csv export",
            Self::MalletCorpus => "a mallet-corpus export",
            Self::TopicList => "the output of `topics`",
            Self::TopicsJson => "the output of `topics --json`",
            Self::TopicsCsv => "a topics-csv export",
            Self::WordsCsv => "a words-csv export",
            Self::TopicWordsCsv => "a topic-words-csv export",
            Self::LanguagesCsv => "a languages-csv export",
            Self::LanguagesDocx => "a languages-docx export",
            Self::LanguagesLatex => "a languages-latex export",
            Self::EffectsCsv => "an effects-csv export",
            Self::EffectsDocx => "an effects-docx export",
            Self::EffectsLatex => "an effects-latex export",
            Self::EffectsJson => "the output of `effects --json`",
            Self::PredictionsJson => "the output of `effects --at`",
            Self::GroupWordsJson => "the output of `compare-words`",
            Self::Ldavis => "an ldavis export",
            Self::MalletTopicKeys => "a mallet-topic-keys export",
            Self::JobManifest | Self::JobData => "a file of this job",
        }
    }

    /// Whether the regular file at `path` has this kind, by its content.
    pub fn matches_file(self, path: &Path) -> io::Result<bool> {
        let mut prefix = Vec::new();
        File::open(path)?.take(PREFIX_BYTES).read_to_end(&mut prefix)?;
        let text = String::from_utf8_lossy(&prefix);
        let first_line = text.lines().next().unwrap_or_default();
        Ok(match self {
            Self::Model => text.starts_with("POLYTOPIC MODEL\n"),
            Self::Recipe => text.starts_with("{\n  \"format\": \"polytopic-recipe-"),
            Self::DocumentsCsv => text.starts_with("\u{feff}id,status,tokens,top_topic,top_label,"),
            Self::DocumentsJson => {
                has_json_keys(first_line, &["id", "empty", "tokens", "unknownWords", "shares"])
            }
            Self::CodesCsv => text.starts_with("\u{feff}id,codes,code_status,themes,fits_none,"),
            Self::CodesJson => {
                has_json_keys(first_line, &["id", "topics", "status", "fitsNone", "candidates"])
            }
            Self::PassagesCsv => {
                text.starts_with("\u{feff}id,document,passage,start,end,text,status,")
            }
            Self::MalletCorpus => first_line
                .split_once('\t')
                .is_some_and(|(name, rest)| name.ends_with("#1") && rest.starts_with("X\t")),
            Self::TopicList => is_topic_line(first_line),
            Self::TopicsJson => text.starts_with("[{\"id\":") && text.contains(",\"labelled\":"),
            Self::TopicsCsv => text.starts_with("\u{feff}topic,label,share,words"),
            Self::WordsCsv => text.starts_with("\u{feff}topic,label,language,rank,word,seed,"),
            Self::TopicWordsCsv => text.starts_with("\u{feff}word,language,count,Topic "),
            Self::LanguagesCsv => is_language_table(&text),
            Self::LanguagesDocx => text.starts_with("PK") && text.contains(language_table::TITLE),
            Self::LanguagesLatex => {
                text.starts_with('%') && first_line.contains(language_table::TITLE)
            }
            Self::EffectsCsv => text.starts_with("\u{feff}topic,label,term,estimate,low,high,"),
            Self::EffectsDocx => text.starts_with("PK") && text.contains(effect_table::TITLE),
            Self::EffectsLatex => text.starts_with('%') && first_line.contains(effect_table::TITLE),
            Self::EffectsJson => text.starts_with("{\"effects\":[{\"topic\":"),
            Self::PredictionsJson => {
                has_json_keys(first_line, &["covariates", "mean", "low", "high"])
            }
            Self::GroupWordsJson => {
                has_json_keys(first_line, &["group", "documents", "tokens", "words"])
            }
            Self::Ldavis => text.starts_with("{\"mdsDat\":{"),
            Self::MalletTopicKeys => is_mallet_topic_keys(&text),
            Self::JobManifest => text.starts_with("{\"identity\":\"["),
            Self::JobData => text.starts_with(JOB_FILE_SIGNATURE),
        })
    }
}

/// The first cell of a row is `Topic 3` or `3. Label`.
fn is_language_table(text: &str) -> bool {
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let row = text.lines().nth(1).unwrap_or_default().trim_start_matches('"');
    let number = row.strip_prefix("Topic ").map_or(row.split_once(". "), |it| it.split_once(','));
    text.starts_with("\u{feff}Topic,") && number.is_some_and(|(number, _)| is_number(number))
}

fn has_json_keys(line: &str, keys: &[&str]) -> bool {
    serde_json::from_str::<serde_json::Map<_, _>>(line).is_ok_and(|object| object.keys().eq(keys))
}

/// Matches the fixed-width start of a line, such as `  12   3.4%  `.
fn is_topic_line(line: &str) -> bool {
    let parse = || {
        let (number, percent) = line.split_once('%')?.0.trim_start().split_once(' ')?;
        Some((number.parse::<u32>().ok()?, percent.trim_start().parse::<f64>().ok()?))
    };
    parse().is_some_and(|(number, percent)| {
        line.starts_with(&format!("{number:>4} {percent:>5.1}%  "))
    })
}

/// A corpus of `index TAB label TAB text` looks similar, but its labels are integers or names, and
/// its texts differ in length.
fn is_mallet_topic_keys(text: &str) -> bool {
    let complete_lines = text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
    let mut word_counts = Vec::new();
    for (index, line) in complete_lines.enumerate() {
        let Some(rest) = line.strip_prefix(&format!("{index}\t")) else { return false };
        match rest.split_once('\t') {
            Some(("0", "")) => {}
            Some((alpha, words)) if alpha.contains('.') && alpha.parse::<f32>().is_ok() => {
                word_counts.push(words.split(' ').count());
            }
            _ => return false,
        }
    }
    word_counts.dedup();
    matches!(word_counts[..], [1..=20])
}
