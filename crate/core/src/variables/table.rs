//! The variables of a set of documents.

use serde::{Deserialize, Serialize};

use super::error::{VariableError, format_list};
use super::variable::{MISSING_CODE, Variable};
use crate::runtime::{OutOfMemory, try_reserve, try_with_capacity};
use crate::table::Cell;

/// Named columns, with a row for each document.
#[derive(Clone, Debug, Default)]
pub struct Variables {
    row_count: usize,
    columns: Vec<Variable>,
    /// The columns that the input has, whether they were read or not.
    available_names: Vec<String>,
}

/// The number of documents that lack a variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct MissingCount {
    pub variable: String,
    pub count: u32,
}

/// The rows that have a value for each of some variables.
#[derive(Clone, Debug, PartialEq)]
pub struct RowSelection {
    pub rows: Vec<u32>,
    pub dropped_count: usize,
    /// Only the variables that some row lacks. A row may lack several.
    pub missing: Vec<MissingCount>,
}

impl Variables {
    /// `available_names` are suggested in place of an unknown name.
    pub fn new(
        row_count: usize,
        columns: Vec<Variable>,
        available_names: Vec<String>,
    ) -> Result<Self, VariableError> {
        match columns.iter().find(|column| column.row_count() != row_count) {
            Some(column) => Err(VariableError::WrongLength {
                name: column.name().to_owned(),
                found: column.row_count(),
                expected: row_count,
            }),
            None => Ok(Self { row_count, columns, available_names }),
        }
    }

    pub fn row_count(&self) -> usize {
        self.row_count
    }

    pub fn check_row_count(&self, expected: usize) -> Result<(), VariableError> {
        match self.row_count {
            found if found == expected => Ok(()),
            found => Err(VariableError::WrongRowCount { found, expected }),
        }
    }

    pub fn columns(&self) -> &[Variable] {
        &self.columns
    }

    pub fn get(&self, name: &str) -> Result<&Variable, VariableError> {
        self.columns.iter().find(|column| column.name() == name).ok_or_else(|| {
            VariableError::UnknownVariable {
                name: name.to_owned(),
                remedy: self.suggest_name(name),
            }
        })
    }

    fn suggest_name(&self, name: &str) -> String {
        const MAX_NAME_BYTES: usize = 200;
        let column_names = self.columns.iter().map(Variable::name);
        let unread_names = self.available_names.iter().map(String::as_str);
        let unread_names = unread_names.filter(|name| column_names.clone().all(|own| own != *name));
        let names: Vec<&str> = unread_names.chain(column_names.clone()).collect();
        let distances = names.iter().filter(|other| other.len() <= MAX_NAME_BYTES).map(|other| {
            (strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase()), other)
        });
        match distances.min() {
            Some((distance, nearest)) if distance <= name.chars().count().div_ceil(3) => {
                format!("did you mean `{nearest}`?")
            }
            _ if names.is_empty() => "the documents have no `meta` or further columns".into(),
            _ => format!(
                "the variables are {}",
                format_list(&mut names.iter().map(|name| format!("`{name}`")))
            ),
        }
    }

    /// Drops those of `candidate_rows` that lack one of `names`. Fails if none remains.
    pub fn select_complete_rows(
        &self,
        names: &[&str],
        candidate_rows: &[u32],
    ) -> Result<RowSelection, VariableError> {
        let mut rows = try_with_capacity(candidate_rows.len())?;
        rows.extend_from_slice(candidate_rows);
        let mut missing = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let column = self.get(name)?;
            let count =
                candidate_rows.iter().filter(|&&row| column.is_missing(row as usize)).count();
            if count > 0 && !names[..index].contains(name) {
                rows.retain(|&row| !column.is_missing(row as usize));
                missing.push(MissingCount { variable: (*name).to_owned(), count: count as u32 });
            }
        }
        if rows.is_empty() && !missing.is_empty() {
            let describe = |MissingCount { variable, count }: &MissingCount| {
                format!("`{variable}` is missing in {count} of {}", candidate_rows.len())
            };
            let counts = format_list(&mut missing.iter().map(describe));
            return Err(VariableError::NoCompleteRows { counts });
        }
        Ok(RowSelection { dropped_count: candidate_rows.len() - rows.len(), rows, missing })
    }
}

/// Collects [`Variables`] from the cells of one row after another.
pub struct VariablesBuilder {
    row_count: usize,
    columns: Vec<ColumnBuilder>,
}

#[derive(Default)]
struct ColumnBuilder {
    name: String,
    numbers: Vec<f64>,
    text_indices: Vec<u32>,
    texts: Vec<String>,
    index_by_text: foldhash::HashMap<String, u32>,
}

impl VariablesBuilder {
    pub fn new(names: &[impl AsRef<str>]) -> Self {
        let names = names.iter().map(|name| name.as_ref().to_owned());
        let columns = names.map(|name| ColumnBuilder { name, ..Default::default() }).collect();
        Self { row_count: 0, columns }
    }

    /// `cells` are in the order of the names. Those that it lacks are missing values.
    pub fn push_row(&mut self, cells: &[Cell]) -> Result<(), OutOfMemory> {
        for (index, column) in self.columns.iter_mut().enumerate() {
            try_reserve(&mut column.numbers, 1)?;
            try_reserve(&mut column.text_indices, 1)?;
            let (number, text_index) = match cells.get(index) {
                None | Some(Cell::Empty) => (f64::NAN, MISSING_CODE),
                Some(Cell::Number(number)) => (*number, MISSING_CODE),
                Some(cell) => {
                    let entry = column.index_by_text.entry(cell.to_string());
                    let text_index = entry.or_insert_with_key(|text| {
                        column.texts.push(text.clone());
                        column.texts.len() as u32 - 1
                    });
                    (f64::NAN, *text_index)
                }
            };
            column.numbers.push(number);
            column.text_indices.push(text_index);
        }
        self.row_count += 1;
        Ok(())
    }

    /// A column that is not among `available_names`, the input's own, is left out.
    pub fn finish(self, available_names: Vec<String>) -> Result<Variables, VariableError> {
        let columns = self.columns.into_iter();
        let columns =
            columns.filter(|column| available_names.contains(&column.name)).map(|column| {
                Variable::new(&column.name, column.numbers, column.text_indices, column.texts)
            });
        let columns = columns.collect::<Result<_, _>>()?;
        Variables::new(self.row_count, columns, available_names)
    }
}
