//! Guesses the role of each column of a table.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::column_names;
use super::date_shapes::{has_date_shape, may_be_date};
use super::export_schemas::{find_bibliography, is_qualtrics_export};
use super::non_answers::is_non_answer;
use crate::text::Language;

/// A column with this mean word count per cell is text, whatever its name.
const MIN_PROSE_WORDS: f64 = 4.0;
const MAX_GROUPS: usize = 50;

/// A column's name, and evenly spaced non-blank values.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ColumnSample {
    pub name: String,
    pub values: Vec<String>,
    /// The fraction of all rows in which the column is blank.
    pub blank_fraction: f64,
}

/// The column names assigned to each role.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ColumnRoles {
    /// Joined into one document. Empty if there are translations.
    pub text: Vec<String>,
    /// (language, column) for each text of an aligned document.
    pub translations: Vec<(String, String)>,
    /// Whether the text is split into words already.
    pub tokens: bool,
    pub id: Option<String>,
    pub date: Option<String>,
    pub group: Option<String>,
    pub language: Option<String>,
    /// Columns with several words in a cell that got no role.
    pub unused: Vec<String>,
}

struct Column<'a> {
    name: &'a str,
    /// The values that are neither blank nor non-answers.
    values: Vec<&'a str>,
    distinct_count: usize,
    mean_words: f64,
    is_mostly_blank: bool,
    /// False for answers on a scale and names of categories, which may be long, but repeat.
    is_varied: bool,
}

impl<'a> Column<'a> {
    fn new(sample: &'a ColumnSample) -> Self {
        let filled = sample.values.iter().map(|value| value.trim()).filter(|it| !it.is_empty());
        // Short non-answers are also codes: "no" is Norwegian, and 99 an id.
        let is_answer = |value: &&str| value.parse::<u32>().is_ok() || !is_non_answer(value);
        let mut values: Vec<&str> = filled.clone().filter(is_answer).collect();
        if values.iter().all(|value| value.len() <= 3) {
            values = filled.collect();
        }
        // Nested JSON is kept as its source, which is not prose.
        let prose =
            values.iter().filter(|value| !value.starts_with("[{") && !value.starts_with("{\""));
        let words: usize = prose.map(|value| column_names::count_words(value)).sum();
        let distinct_count = values.iter().collect::<HashSet<_>>().len();
        Self {
            name: &sample.name,
            distinct_count,
            mean_words: words as f64 / values.len().max(1) as f64,
            is_mostly_blank: sample.blank_fraction > 0.5,
            is_varied: (distinct_count * 4 > values.len() || distinct_count > MAX_GROUPS)
                && !are_choices(&values),
            values,
        }
    }

    fn most_values_match(&self, predicate: impl Fn(&str) -> bool) -> bool {
        self.values.iter().filter(|value| predicate(value)).count() * 10 > self.values.len() * 8
    }

    fn is_prose(&self) -> bool {
        self.mean_words >= MIN_PROSE_WORDS * if self.is_varied { 1.0 } else { 3.0 }
    }

    fn is_named_text(&self) -> bool {
        column_names::get_text_rank(self.name).is_some() && self.mean_words >= 1.0
    }

    fn contains_dates(&self) -> bool {
        let is_year_column = column_names::is_year(self.name);
        self.most_values_match(has_date_shape)
            || (column_names::get_date_rank(self.name).is_some()
                && self.most_values_match(|value| may_be_date(value, is_year_column)))
    }

    fn contains_languages(&self) -> bool {
        let is_tag = |value: &str| {
            value.split(['-', '_']).next().is_some_and(|code| {
                code.len() <= 3 && code.chars().all(|character| character.is_ascii_alphabetic())
            })
        };
        column_names::is_language(self.name)
            && self.most_values_match(|value| Language::from_name(value).is_some() || is_tag(value))
    }
}

/// Whether `values` are picked from a few options, one or several at a time.
fn are_choices(values: &[&str]) -> bool {
    let mut counts = HashMap::<&str, usize>::default();
    for option in values.iter().flat_map(|value| value.split([',', ';'])) {
        *counts.entry(option.trim()).or_default() += 1;
    }
    let sum_lengths = |max_count| -> usize {
        let options = counts.iter().filter(|&(_, &count)| count <= max_count);
        options.map(|(option, count)| option.len() * count).sum()
    };
    counts.len() <= MAX_GROUPS && sum_lengths(1) * 3 < sum_lengths(usize::MAX)
}

/// What a file's format says about its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnSchema {
    Unknown,
    /// The first column is the id.
    IdFirst,
    /// The first column is the id, and each other column is named after its language.
    IdThenTranslations,
}

/// Guesses the role of each column from its name and sampled values.
pub fn guess_roles(samples: &[ColumnSample], schema: impl Into<ColumnSchema>) -> ColumnRoles {
    let schema = schema.into();
    let mut columns: Vec<Column> = samples.iter().map(Column::new).collect();
    let mut roles = ColumnRoles::default();
    let names: Vec<&str> = columns.iter().map(|column| column.name).collect();
    if let Some(bibliography) = find_bibliography(&names) {
        let is_filled = |name: &&str| {
            columns.iter().any(|column| column.name == *name && !column.is_mostly_blank)
        };
        let has_groups = |name: &&str| {
            columns.iter().any(|column| {
                column.name == *name && (2..=MAX_GROUPS).contains(&column.distinct_count)
            })
        };
        return ColumnRoles {
            text: bibliography.text.into_iter().map(String::from).collect(),
            id: bibliography.id.filter(is_filled).map(String::from),
            date: bibliography.year.map(String::from),
            group: bibliography.journal.filter(has_groups).map(String::from),
            ..roles
        };
    }
    if is_qualtrics_export(&names) {
        columns.retain(|column| !is_qualtrics_paradata(column));
    }
    match schema {
        ColumnSchema::IdFirst | ColumnSchema::IdThenTranslations if !columns.is_empty() => {
            roles.id = Some(columns.remove(0).name.into());
            if schema == ColumnSchema::IdThenTranslations && columns.len() > 1 {
                roles.translations = columns
                    .drain(..)
                    .map(|column| (column.name.into(), column.name.into()))
                    .collect();
            }
        }
        _ => roles.translations = take_translations(&mut columns),
    }
    if roles.translations.is_empty() {
        roles.language = take_best(&mut columns, |column| column.contains_languages().then_some(0));
        roles.text = take_text(&mut columns);
    }
    let mut modelled =
        roles.text.iter().chain(roles.translations.iter().map(|(_, column)| column)).peekable();
    roles.tokens =
        modelled.peek().is_some() && modelled.all(|name| name.split('.').next() == Some("tokens"));

    roles.date = take_best(&mut columns, |column| {
        let rank = column_names::get_date_rank(column.name).unwrap_or(100);
        column.contains_dates().then_some(rank + 200 * usize::from(column.is_mostly_blank))
    });
    let first = samples.first().map(|sample| sample.name.as_str());
    roles.id = roles.id.or_else(|| {
        take_best(&mut columns, |column| {
            let is_unique =
                column.distinct_count == column.values.len() && column.distinct_count > 0;
            let is_plain_id = column.name.eq_ignore_ascii_case("id");
            let named = column_names::get_id_rank(column.name)
                .filter(|_| is_unique || (roles.language.is_some() && column.is_varied));
            if column.is_mostly_blank {
                None
            } else if is_plain_id {
                Some(0)
            } else {
                named
                    .map(|rank| rank + 1)
                    .or((is_unique && Some(column.name) == first && column.mean_words < 2.0)
                        .then_some(usize::MAX))
            }
        })
    });
    roles.group = take_best(&mut columns, |column| {
        let repeats = column.distinct_count * 2 <= column.values.len();
        let named = column_names::get_group_rank(column.name)
            .filter(|_| column.distinct_count < column.values.len() || column.distinct_count <= 12);
        named
            .or((repeats && column.distinct_count <= MAX_GROUPS)
                .then_some(100 + column.distinct_count))
            .filter(|_| column.distinct_count > 1 && !column.is_mostly_blank)
    });
    let unused = columns.iter().filter(|column| column.mean_words >= 2.0 && column.is_varied);
    roles.unused = unused.map(|column| column.name.into()).collect();
    roles
}

/// Whether `column` describes how a response was collected. A survey in one language says nothing
/// about the language of its answers.
fn is_qualtrics_paradata(column: &Column) -> bool {
    const NAMES: [&str; 4] = ["Status", "Progress", "Finished", "DistributionChannel"];
    NAMES.contains(&column.name) || (column.name == "UserLanguage" && column.distinct_count < 2)
}

/// Removes the column with the lowest rank, and returns its name.
fn take_best(columns: &mut Vec<Column>, rank: impl Fn(&Column) -> Option<usize>) -> Option<String> {
    let ranked =
        columns.iter().enumerate().filter_map(|(index, column)| Some((rank(column)?, index)));
    Some(columns.remove(ranked.min()?.1).name.into())
}

/// Only names make columns translations: `en` and `fr`, or `text_en` and `text_fr`.
fn take_translations(columns: &mut Vec<Column>) -> Vec<(String, String)> {
    let named: Vec<_> = (columns.iter())
        .filter(|column| {
            column.mean_words >= if column_names::is_id(column.name) { 2.0 } else { 1.0 }
        })
        .filter_map(|column| Some((column_names::parse_language_name(column.name)?, column)))
        .collect();
    let family =
        |rest: &str| named.iter().filter(|((_, other), _)| other == rest).collect::<Vec<_>>();
    let words = |family: &Vec<&(_, &Column)>| {
        family.iter().map(|(_, column)| column.mean_words).fold(0.0, f64::max)
    };
    let families =
        named.iter().map(|((_, rest), _)| family(rest)).filter(|family| family.len() > 1);
    let Some(best) = families.max_by(|a, b| words(a).total_cmp(&words(b))) else {
        return Vec::new();
    };
    let mut languages = HashSet::default();
    let has_longer_column =
        columns.iter().any(|column| column.is_prose() && column.mean_words > 2.0 * words(&best));
    if has_longer_column || !best.iter().all(|((language, _), _)| languages.insert(language)) {
        return Vec::new();
    }
    let translations: Vec<(String, String)> =
        best.iter().map(|((language, _), column)| (language.clone(), column.name.into())).collect();
    columns.retain(|column| translations.iter().all(|(_, name)| name != column.name));
    translations
}

/// Removes and returns every prose column, or else the best-scoring column.
fn take_text(columns: &mut Vec<Column>) -> Vec<String> {
    let is_label = |column: &Column| {
        column_names::is_id(column.name)
            || column_names::is_contact_detail(column.name)
            || column.contains_dates()
            || (column_names::get_group_rank(column.name).is_some()
                && column.mean_words < 2.0 * MIN_PROSE_WORDS)
    };
    let candidates: Vec<&Column> =
        columns.iter().filter(|column| !is_label(column) || column.mean_words > 20.0).collect();
    let score = |column: &Column| {
        column.mean_words
            * if column.is_named_text() { 4.0 } else { 1.0 }
            * if column.is_varied { 2.0 } else { 1.0 }
    };
    let named = || columns.iter().find(|column| column_names::is_text(column.name));
    let best = candidates
        .iter()
        .rev()
        .copied()
        .filter(|column| column.mean_words > 0.0)
        .max_by(|a, b| score(a).total_cmp(&score(b)));
    let named = named().filter(|_| best.is_none_or(|best| !best.is_prose()));
    let names = || columns.iter().find(|column| column_names::is_contact_detail(column.name));
    let Some(best) = named.or(best).or_else(|| names().filter(|column| column.mean_words >= 1.0))
    else {
        return Vec::new();
    };
    let is_like_best = |column: &Column| {
        let is_as_varied = column.is_varied || !best.is_varied;
        column.mean_words >= 2.0 && column.mean_words * 2.0 >= best.mean_words && is_as_varied
    };
    let is_text = |column: &Column| {
        column.is_prose()
            || is_like_best(column)
            || (column.is_named_text() && column.mean_words >= 2.0)
    };
    let is_chosen = |column: &&Column| {
        column.name == best.name
            || (best.name != "tokens"
                && column.name != "tokens"
                && is_text(column)
                && candidates.iter().any(|other| other.name == column.name))
    };
    let text: Vec<String> =
        columns.iter().filter(is_chosen).map(|column| column.name.into()).collect();
    columns.retain(|column| text.iter().all(|name| name != column.name));
    text
}
