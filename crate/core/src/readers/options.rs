use serde::{Deserialize, Serialize};

use crate::table::ColumnSchema;

/// A format that the core reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Text,
    Markdown,
    Csv,
    Tsv,
    Json,
    Jsonl,
    MrLda,
    Mallet,
    LdaC,
    Uci,
}

impl From<Option<Format>> for ColumnSchema {
    fn from(format: Option<Format>) -> Self {
        match format {
            Some(Format::MrLda) => Self::IdThenTranslations,
            Some(Format::Mallet) => Self::IdFirst,
            _ => Self::Unknown,
        }
    }
}

/// The unit of a text file that becomes one document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Split {
    File,
    Line,
    Paragraph,
}

/// Omitted options are detected from the file's name and first bytes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct ReadOptions {
    pub format: Option<Format>,
    /// For text: by default a document for each file, and for each line or paragraph of a lone file.
    pub split: Option<Split>,
    /// The character between the cells of a table.
    pub separator: Option<char>,
    /// Whether a table names its columns.
    pub header: Option<bool>,
    /// The languages of a polylingual Mr. LDA corpus, in the order of its texts.
    pub languages: Vec<String>,
    /// With `false`, nothing that a file holds is left out.
    pub set_aside: Option<bool>,
}

/// How a file was read.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DetectedFormat {
    pub format: Option<Format>,
    /// For text.
    pub split: Option<Split>,
    /// For tables with several columns.
    pub separator: Option<char>,
    pub header: bool,
    /// Rows above the header, which were left out.
    pub title_rows: u32,
    /// Rows of a table with nothing in any cell, which were left out.
    pub blank_rows: u32,
    /// What the reader left out. The option `setAside: false` keeps it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub set_aside: Vec<SetAside>,
    /// Rows with more or fewer cells than the header. They are kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ragged_rows: Option<RaggedRows>,
}

/// One kind of content that a reader left out of a file.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SetAside {
    /// A plural noun phrase, such as "system messages".
    pub what: &'static str,
    pub count: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct RaggedRows {
    pub count: u32,
    /// The line numbers of the first ones.
    pub lines: Vec<u32>,
}
