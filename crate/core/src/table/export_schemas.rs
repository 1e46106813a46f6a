//! The columns that well-known services export.

use super::cell::Cell;

/// The names of each field in the exports of Scopus, Web of Science, PubMed, Dimensions, IEEE
/// Xplore, Lens and Zotero, in order of preference.
const TITLE: &[&str] = &["Article Title", "Document Title", "Title", "TI"];
const ABSTRACT: &[&str] = &["Abstract", "Abstract Note", "AB"];
const YEAR: &[&str] = &["Publication Year", "Year", "PubYear", "PY"];
const ID: &[&str] = &[
    "EID",
    "UT (Unique WOS ID)",
    "UT (Unique ID)",
    "UT",
    "PMID",
    "Publication ID",
    "Lens ID",
    "Key",
];
const JOURNAL: &[&str] = &["Source title", "Publication Title", "Journal/Book", "SO"];
const AUTHORS: &[&str] = &["Authors", "Author", "Author/s", "AU"];

/// Qualtrics' `Status` of a response that no respondent gave, as a label and as a code.
const TEST_STATUSES: &[&str] = &["Survey Preview", "Survey Test", "Spam", "1", "2", "8"];

/// The columns of a bibliographic export that have a role.
pub(super) struct Bibliography<'a> {
    pub text: Vec<&'a str>,
    pub year: Option<&'a str>,
    pub id: Option<&'a str>,
    pub journal: Option<&'a str>,
}

/// Recognizes a table with a title and at least two other bibliographic fields, one of which is
/// the abstract or the journal.
pub(super) fn find_bibliography<'a>(names: &[&'a str]) -> Option<Bibliography<'a>> {
    let find = |candidates: &[&str]| {
        let find_name = |candidate: &&str| {
            names.iter().copied().find(|name| name.eq_ignore_ascii_case(candidate))
        };
        candidates.iter().find_map(find_name)
    };
    let [title, summary, year, id, journal, authors, doi, full_text] = [
        TITLE,
        ABSTRACT,
        YEAR,
        ID,
        JOURNAL,
        AUTHORS,
        &["DOI", "DI"],
        &["Text", "Full Text", "Body", "Content"],
    ]
    .map(find);
    let field_count = [summary, id, journal, authors, doi].iter().flatten().count();
    let text = [title?].into_iter().chain(summary).collect();
    (field_count >= 2 && summary.or(journal).is_some() && full_text.is_none())
        .then_some(Bibliography { text, year, id, journal })
}

/// Whether `names` are those of a Qualtrics export.
pub(super) fn is_qualtrics_export(names: &[impl AsRef<str>]) -> bool {
    let contains = |expected| names.iter().any(|name| name.as_ref().eq_ignore_ascii_case(expected));
    contains("ResponseId") && (contains("RecordedDate") || contains("DistributionChannel"))
}

/// Returns the index of the column that tells previews and spam from responses.
pub(crate) fn find_response_status_column(names: &[String]) -> Option<usize> {
    let index = names.iter().position(|name| name.eq_ignore_ascii_case("Status"));
    index.filter(|_| is_qualtrics_export(names))
}

pub(crate) fn is_test_response(status: &Cell) -> bool {
    TEST_STATUSES.contains(&status.to_string().as_str())
}
