//! Which cells of a file's rows make a document.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use polytopic_core::readers::{DetectedFormat, Reader, Split};
use polytopic_core::table::{Cell, ColumnRoles, ColumnSample, Row, guess_roles, is_non_answer};

use super::document::Document;
use super::flags::InputFlags;
use crate::terminal::notes;

#[derive(Clone)]
pub struct Columns {
    roles: ColumnRoles,
    indices: HashMap<String, usize>,
    /// The id of a file that is one document.
    file_id: Option<String>,
    default_language: Option<String>,
    keeps_non_answers: bool,
    pub non_answer_count: usize,
}

impl Columns {
    /// Roles that `flags` does not set are guessed from `samples`.
    pub fn choose(
        file: &str,
        samples: &[ColumnSample],
        format: &DetectedFormat,
        flags: &InputFlags,
    ) -> Result<Self> {
        let names: Vec<String> = samples.iter().map(|sample| sample.name.clone()).collect();
        let mut roles = guess_roles(samples, format.format);
        let resolve_column = |requested: &String| {
            let found =
                names.iter().find(|name| name.to_lowercase() == requested.to_lowercase()).cloned();
            found.with_context(|| {
                format!("{file} has no column \"{requested}\"; it has {}", names.join(", "))
            })
        };
        if !flags.text_column.is_empty() {
            roles.text = flags.text_column.iter().map(resolve_column).collect::<Result<_>>()?;
            (roles.translations, roles.tokens) = (Vec::new(), roles.text == ["tokens"]);
        }
        roles.id = flags.id_column.as_ref().map(resolve_column).transpose()?.or(roles.id);
        roles.language =
            flags.language_column.as_ref().map(resolve_column).transpose()?.or(roles.language);
        let is_one_document = format.split == Some(Split::File);
        if is_one_document && roles.text.is_empty() {
            roles.text = names.last().cloned().into_iter().collect();
        }
        ensure!(
            !roles.text.is_empty() || !roles.translations.is_empty(),
            "no column of {file} looks like text; name one of {} with --text-column",
            names.join(", ")
        );

        if flags.text_column.is_empty()
            && !roles.text.is_empty()
            && roles.text.len() + roles.unused.len() > 1
        {
            let unused_names =
                roles.unused.iter().map(|name| format!(", not {name}")).collect::<String>();
            let text = roles.text.join(" and ");
            notes::add(&format!(
                "read {text} as the text{unused_names}; choose with --text-column"
            ));
        }
        Ok(Self {
            keeps_non_answers: roles.tokens || flags.set_aside == Some(false),
            non_answer_count: 0,
            roles,
            indices: HashMap::new(),
            file_id: is_one_document.then(|| file.to_owned()),
            default_language: flags.language.clone(),
        })
    }

    /// Indexes the columns that `reader` has added; any JSON row can add one.
    pub fn update_indices(&mut self, reader: &Reader) {
        self.indices.extend(reader.columns().iter().cloned().zip(0..).skip(self.indices.len()));
    }

    pub fn create_document(&mut self, mut row: Row, variable_names: &[String]) -> Document {
        let get_cell = |name| row.cells.get(*self.indices.get(name)?).cloned();
        let variable_cells =
            variable_names.iter().map(|name| get_cell(name).unwrap_or_default()).collect();
        let cell = |row: &Row, name: &Option<String>| {
            let cell = row.cells.get(*self.indices.get(name.as_ref()?)?)?;
            (!cell.is_blank()).then(|| cell.to_string())
        };
        let id = self.file_id.clone().or_else(|| cell(&row, &self.roles.id));
        let language = cell(&row, &self.roles.language).or_else(|| self.default_language.clone());
        let mut take = |name: &String| {
            let cell = self.indices.get(name).and_then(|&index| row.cells.get_mut(index));
            match cell.map(std::mem::take) {
                Some(Cell::Text(text)) if !self.keeps_non_answers && is_non_answer(&text) => {
                    self.non_answer_count += 1;
                    String::new()
                }
                Some(Cell::Text(text)) => text,
                other => other.unwrap_or_default().to_string(),
            }
        };
        let texts = if self.roles.translations.is_empty() {
            // As the library joins them, so that offsets and checksums agree.
            let cells =
                self.roles.text.iter().map(&mut take).filter(|text| !text.trim().is_empty());
            let joined = cells.reduce(|text, more| text + "\n\n" + &more);
            vec![(language, joined.unwrap_or_default())]
        } else {
            let to_text =
                |(language, name): &(String, String)| (Some(language.clone()), take(name));
            self.roles.translations.iter().map(to_text).collect()
        };
        Document {
            id,
            texts,
            variable_cells,
            is_tokens: self.roles.tokens,
            is_aligned: !self.roles.translations.is_empty(),
            has_language_order: !self.roles.translations.is_empty(),
            may_be_translation: self.roles.id.is_some() && self.roles.language.is_some(),
        }
    }
}
