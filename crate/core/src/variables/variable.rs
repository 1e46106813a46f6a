//! One named column, with a value for each document.

use jiff::fmt::temporal::Pieces;

use super::error::VariableError;
use crate::runtime::{OutOfMemory, ensure_available_for, try_collect, try_filled};
use crate::table::periods::parse_date;

/// In place of an index, for a row that has no text or no level.
pub const MISSING_CODE: u32 = u32::MAX;
/// As R, pandas and spreadsheets write a missing value.
const MISSING_TEXTS: [&str; 4] = ["", "NA", "NaN", "#N/A"];
/// Longer integers are ids, which `f64` would round into each other.
const MAX_INTEGER_DIGITS: usize = 15;
const SECONDS_PER_DAY: f64 = 86_400.0;

/// A column is numeric if all its values are numbers, booleans or ISO dates, and else categorical.
#[derive(Clone, Debug)]
pub struct Variable {
    name: String,
    /// NaN where the value is missing, or is a text that is not a number.
    numbers: Vec<f64>,
    /// Each row's index in `texts`, or `MISSING_CODE`.
    text_indices: Vec<u32>,
    texts: Vec<String>,
    first_non_numeric_row: Option<usize>,
}

/// A variable as levels in sorted order.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    pub levels: Vec<String>,
    /// Each row's index in `levels`, or [`MISSING_CODE`].
    pub codes: Vec<u32>,
}

impl Factor {
    /// Returns how many of `rows`, which have no missing value, have each level.
    pub fn count_levels(&self, rows: &[u32]) -> Result<Vec<u32>, OutOfMemory> {
        let mut counts = try_filled(0, self.levels.len())?;
        rows.iter().for_each(|&row| counts[self.codes[row as usize] as usize] += 1);
        Ok(counts)
    }
}

impl Variable {
    /// A row's value is its entry of `texts` if `text_indices` has one, and else its number. NaN and
    /// the infinities are missing.
    pub fn new(
        name: &str,
        mut numbers: Vec<f64>,
        mut text_indices: Vec<u32>,
        mut texts: Vec<String>,
    ) -> Result<Self, OutOfMemory> {
        text_indices.resize(numbers.len(), MISSING_CODE);
        for text in texts.iter_mut().filter(|text| text.trim().len() < text.len()) {
            *text = text.trim().to_owned();
        }
        let parsed = try_collect(texts.iter().map(|text| parse_number(text)))?;
        let mut first_non_numeric_row = None;
        for (row, (number, index)) in numbers.iter_mut().zip(&mut text_indices).enumerate() {
            match texts.get(*index as usize) {
                Some(text) if MISSING_TEXTS.contains(&text.as_str()) => {
                    (*number, *index) = (f64::NAN, MISSING_CODE);
                }
                Some(_) => {
                    *number = parsed[*index as usize].unwrap_or(f64::NAN);
                    first_non_numeric_row =
                        first_non_numeric_row.or(number.is_nan().then_some(row));
                }
                None => *index = MISSING_CODE,
            }
            // Adding 0 turns −0 into 0.
            *number = if number.is_finite() { *number + 0.0 } else { f64::NAN };
        }
        Ok(Self { name: name.to_owned(), numbers, text_indices, texts, first_non_numeric_row })
    }

    /// NaN is a missing value.
    pub fn from_numbers(name: &str, numbers: Vec<f64>) -> Result<Self, OutOfMemory> {
        let text_indices = try_filled(MISSING_CODE, numbers.len())?;
        Self::new(name, numbers, text_indices, Vec::new())
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn row_count(&self) -> usize {
        self.numbers.len()
    }

    pub fn is_numeric(&self) -> bool {
        self.first_non_numeric_row.is_none()
    }

    pub fn is_missing(&self, row: usize) -> bool {
        self.numbers[row].is_nan() && self.text_indices[row] == MISSING_CODE
    }

    /// Returns a number for each row, which is NaN if missing. Fails for a categorical variable.
    pub fn get_numbers(&self) -> Result<&[f64], VariableError> {
        let Some(row) = self.first_non_numeric_row else { return Ok(&self.numbers) };
        Err(VariableError::NotNumeric { name: self.name.clone(), value: self.format_value(row) })
    }

    /// Whether the value in `row` is a number, or would be without its commas.
    pub(super) fn resembles_number(&self, row: usize) -> bool {
        let is_number_with_commas =
            |text: &String| text.contains(',') && parse_number(&text.replace(',', "")).is_some();
        !self.numbers[row].is_nan()
            || self.texts.get(self.text_indices[row] as usize).is_some_and(is_number_with_commas)
    }

    /// Returns the value in `row` as it was given.
    pub fn format_value(&self, row: usize) -> String {
        let text = self.texts.get(self.text_indices[row] as usize);
        text.cloned().unwrap_or_else(|| self.numbers[row].to_string())
    }

    /// Numbers are sorted by value, and texts by their characters, whatever their case.
    pub fn to_factor(&self) -> Result<Factor, OutOfMemory> {
        const BYTES_PER_VALUE: usize = 256;
        // Rows with the same text or number share a provisional code, so only those are sorted.
        let mut codes = try_filled(MISSING_CODE, self.row_count())?;
        let mut code_by_key = foldhash::HashMap::default();
        let mut first_rows = Vec::new();
        for (row, code) in codes.iter_mut().enumerate().filter(|(row, _)| !self.is_missing(*row)) {
            if code_by_key.len() == code_by_key.capacity() {
                ensure_available_for(&[(code_by_key.len(), BYTES_PER_VALUE)])?;
            }
            let key = (self.text_indices[row], self.numbers[row].to_bits());
            *code = *code_by_key.entry(key).or_insert_with(|| {
                first_rows.push(row);
                first_rows.len() as u32 - 1
            });
        }
        let text_bytes = self.texts.iter().map(String::len).sum();
        ensure_available_for(&[(first_rows.len(), BYTES_PER_VALUE), (text_bytes, 3)])?;
        let create_key = |(code, &row): (usize, &usize)| {
            let label = self.format_value(row);
            match self.is_numeric() {
                true => (self.numbers[row], String::new(), label, code),
                false => (0.0, label.to_lowercase(), label, code),
            }
        };
        let mut keys: Vec<_> = first_rows.iter().enumerate().map(create_key).collect();
        keys.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((&a.1, &a.2).cmp(&(&b.1, &b.2))));
        let (mut levels, mut level_by_code) = (Vec::new(), vec![0; keys.len()]);
        let mut previous_number = f64::NAN;
        for (number, _, label, code) in keys {
            let is_repeated = match self.is_numeric() {
                true => number == previous_number,
                false => levels.last() == Some(&label),
            };
            levels.extend((!is_repeated).then_some(label));
            (level_by_code[code], previous_number) = (levels.len() as u32 - 1, number);
        }
        for code in codes.iter_mut().filter(|code| **code != MISSING_CODE) {
            *code = level_by_code[*code as usize];
        }
        Ok(Factor { levels, codes })
    }
}

/// Booleans are 0 and 1, and ISO dates are fractional years.
pub(super) fn parse_number(text: &str) -> Option<f64> {
    if text.len() > MAX_INTEGER_DIGITS && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let boolean = ["false", "true"].iter().position(|word| text.eq_ignore_ascii_case(word));
    let number = boolean.map(|value| value as f64).or_else(|| text.parse().ok());
    number.filter(|number| number.is_finite()).or_else(|| parse_fractional_year(text))
}

fn parse_fractional_year(text: &str) -> Option<f64> {
    let date = parse_date(Some(text).filter(|text| text.as_bytes().get(4) == Some(&b'-'))?)?;
    let seconds = Pieces::parse(text).ok().and_then(|pieces| pieces.time()).map_or(0, |time| {
        (i32::from(time.hour()) * 60 + i32::from(time.minute())) * 60 + i32::from(time.second())
    });
    let days = f64::from(date.day_of_year() - 1) + f64::from(seconds) / SECONDS_PER_DAY;
    Some(f64::from(date.year()) + days / f64::from(date.days_in_year()))
}
