//! JSON and JSON Lines. The items of an array are read one at a time, as lines are.

use serde_json::{Deserializer, Map, Value};

use super::error::ParseErrorKind;
use super::grid::Grid;
use super::options::ReadOptions;
use super::parser::{Parser, is_fence};
use super::row_buffer::RowBuffer;
use crate::table::{Cell, column_names};

/// JavaScript represents integers exactly up to this value. Larger ones are ids, and stay text.
const MAX_SAFE_INTEGER: u64 = 1 << 53;
/// An object with more strings than this maps ids to texts.
const MAX_RECORD_FIELDS: usize = 30;
/// A file may have this many columns beyond twice the fields of a record. Where keys are data,
/// such as user names, a column for each would cost rows × rows.
const MAX_SPARSE_COLUMNS: usize = 64;
const OVERFLOW_COLUMN: &str = "other fields";

#[derive(PartialEq)]
enum State {
    /// Between top-level values, as in JSON Lines.
    Lines,
    /// Before the first value, which may be a root object that wraps the records.
    Start,
    BeforeArray,
    InArray,
}

pub(super) struct JsonParser {
    state: State,
    grid: Grid,
    /// Whether arrays are documents' tokens, rather than rows of cells.
    has_token_lists: bool,
}

impl JsonParser {
    pub fn new(sample: &str, is_lines: bool, options: &ReadOptions) -> Self {
        let opening: String = skip_separators(sample)
            .chars()
            .filter(|character| !character.is_whitespace())
            .take(2)
            .collect();
        let state = match opening.as_str() {
            "[{" => State::BeforeArray,
            _ if is_lines => State::Lines,
            _ if opening.starts_with('[') => State::BeforeArray,
            _ => State::Start,
        };
        let items = &skip_separators(sample)[usize::from(state == State::BeforeArray)..];
        Self { state, grid: Grid::new(options, None), has_token_lists: are_token_lists(items) }
    }

    fn push(&mut self, value: Value, buffer: &mut RowBuffer) -> Result<(), ParseErrorKind> {
        match value {
            Value::Array(_) if self.has_token_lists => {
                buffer.push_record([("tokens", to_cell(value))])
            }
            Value::Array(items) => self.grid.push(items.into_iter().map(to_cell).collect(), buffer),
            Value::Object(fields) => push_object(None, fields, buffer),
            other => buffer.push_record([("text", to_cell(other))]),
        }
    }

    /// Reads a file that is one object, in the shapes that data frames and web services write.
    fn push_root_object(
        &mut self,
        mut object: Map<String, Value>,
        buffer: &mut RowBuffer,
    ) -> Result<(), ParseErrorKind> {
        let lengths: Vec<_> = object.values().map(get_column_length).collect();
        let has_text =
            |(name, value): (&String, &Value)| column_names::is_text(name) && value.is_string();
        if object.iter().any(has_text)
            || (object.contains_key("tokens") && !object.values().any(Value::is_object))
        {
            return push_object(None, object, buffer);
        }
        if let Some(&Some(rows)) =
            lengths.first().filter(|first| lengths.iter().all(|length| length == *first))
        {
            let mut columns: Vec<_> = object
                .into_iter()
                .map(|(name, column)| (name, into_items(column).into_iter()))
                .collect();
            return (0..rows).try_for_each(|_| {
                buffer.push_record(columns.iter_mut().map(|(name, items)| {
                    (name.as_str(), items.next().map_or(Cell::Empty, to_cell))
                }))
            });
        }
        let header = object
            .get("columns")
            .filter(|_| object.get("data").is_some_and(|data| data[0].is_array()))
            .cloned();
        if let Some(records) = find_longest_list(&mut object) {
            return header
                .into_iter()
                .chain(std::mem::take(records))
                .try_for_each(|record| self.push(record, buffer));
        }
        let is_keyed = object.values().all(Value::is_object)
            && !object.keys().any(|name| column_names::is_text(name));
        let is_text_by_id = object.values().all(Value::is_string)
            && (object.len() > MAX_RECORD_FIELDS
                || object
                    .keys()
                    .all(|key| key.contains(|character: char| character.is_ascii_digit())));
        if !is_keyed && !is_text_by_id {
            return push_object(None, object, buffer);
        }
        object.into_iter().try_for_each(|(id, value)| match value {
            Value::Object(fields) => push_object(Some(id), fields, buffer),
            text => buffer.push_record([("id", Cell::Text(id)), ("text", to_cell(text))]),
        })
    }
}

impl Parser for JsonParser {
    fn parse(
        &mut self,
        text: &str,
        is_last: bool,
        buffer: &mut RowBuffer,
    ) -> Result<usize, ParseErrorKind> {
        let mut rest = text;
        loop {
            let value_start = skip_separators(rest);
            buffer.advance_line(&rest[..rest.len() - value_start.len()]);
            rest = value_start;
            match (&self.state, rest.bytes().next()) {
                (State::InArray, None) if is_last => {
                    return Err(ParseErrorKind::Json("the array never ends".into()));
                }
                (_, None) => break,
                (State::BeforeArray, Some(b'[')) => {
                    (self.state, rest) = (State::InArray, &rest[1..])
                }
                (State::InArray, Some(b']')) => {
                    (self.state, rest) = (State::BeforeArray, &rest[1..])
                }
                _ => {
                    let Some((value, after)) = parse_next_value(rest, is_last, buffer)? else {
                        break;
                    };
                    let may_be_root =
                        self.state == State::Start && skip_separators(after).is_empty();
                    match value {
                        _ if may_be_root && !is_last => break,
                        Value::Object(object) if may_be_root => {
                            self.push_root_object(object, buffer)?
                        }
                        value => self.push(value, buffer)?,
                    }
                    if self.state == State::Start {
                        self.state = State::Lines;
                    }
                    buffer.advance_line(&rest[..rest.len() - after.len()]);
                    rest = after;
                }
            }
        }
        if is_last {
            self.grid.finish(buffer)?;
        }
        Ok(text.len() - rest.len())
    }
}

/// Whether the first items are lists of single words, and differ in length as rows would not.
fn are_token_lists(mut items: &str) -> bool {
    let mut lengths = Vec::new();
    while let (Ok(Some((value, after))), ..20) =
        (parse_next_value(skip_separators(items), false, &mut RowBuffer::default()), lengths.len())
    {
        let is_word =
            |item: &Value| item.as_str().is_some_and(|word| column_names::count_words(word) <= 2);
        let Some(words) = value.as_array().filter(|words| words.iter().all(is_word)) else {
            return false;
        };
        lengths.push(words.len());
        items = after;
    }
    lengths.iter().any(|&length| length != lengths[0])
}

/// Skips whitespace, commas, and a Markdown fence or a comment line before the next value or bracket.
fn skip_separators(text: &str) -> &str {
    let is_separator =
        |character: char| character.is_whitespace() || matches!(character, ',' | '\u{feff}');
    let rest = text.trim_start_matches(is_separator);
    let fenced = rest
        .starts_with(['`', '/'])
        .then(|| rest.split_once('\n'))
        .flatten()
        .filter(|(line, _)| is_fence(line) || line.starts_with("//"));
    fenced.map_or(rest, |(_, after)| after.trim_start_matches(is_separator))
}

/// Returns the first value of `text` and the remainder, or `None` if more text is needed.
fn parse_next_value<'a>(
    text: &'a str,
    is_last: bool,
    buffer: &mut RowBuffer,
) -> Result<Option<(Value, &'a str)>, ParseErrorKind> {
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    match values.next() {
        Some(Ok(value)) => {
            Ok(Some((value, &text[values.byte_offset()..])).filter(|(_, after)| !after.is_empty()))
        }
        Some(Err(error)) if is_last || !error.is_eof() => {
            if let Some(repaired) = blank_non_finite_numbers(text) {
                let parsed = parse_next_value(&repaired, is_last, buffer)?;
                return Ok(
                    parsed.map(|(value, after)| (value, &text[repaired.len() - after.len()..]))
                );
            }
            let message = error.to_string();
            let cause =
                message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            if cause.starts_with("recursion") {
                return Err(ParseErrorKind::TooLarge {
                    what: "the nesting of its JSON",
                    limit: "128 levels",
                });
            }
            // A line break in a string is reported for the line after it.
            let later_lines = error.line().saturating_sub(1 + usize::from(error.column() == 0));
            buffer.line += later_lines as u32;
            Err(ParseErrorKind::Json(cause.into()))
        }
        _ => Ok(None),
    }
}

/// Python writes `NaN` and `Infinity`, which JSON lacks. If the first value of `text` has any,
/// returns it, and one more character, with an empty string of the same length in place of each.
fn blank_non_finite_numbers(text: &str) -> Option<String> {
    let (mut repaired, mut index, mut depth, mut is_in_string) = (String::new(), 0, 0, false);
    while let Some(byte) = text.as_bytes().get(index).filter(|_| index == 0 || depth > 0) {
        let rest = &text.as_bytes()[index..];
        index += 1;
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => index += 1,
            _ if is_in_string => {}
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {
                let names = ["NaN", "Infinity", "-Infinity"];
                if let Some(name) = names.iter().find(|name| rest.starts_with(name.as_bytes())) {
                    repaired
                        .extend([&text[repaired.len()..index - 1], &"\"\"       "[..name.len()]]);
                    index = repaired.len();
                } else if names.iter().any(|name| name.as_bytes().starts_with(rest)) {
                    // The text ends inside one, so the value is incomplete.
                    return Some([&repaired, &text[repaired.len()..index - 1]].concat());
                }
            }
        }
    }
    let end = text.ceil_char_boundary(index + 1);
    (!repaired.is_empty()).then(|| [&repaired, &text[repaired.len()..end]].concat())
}

/// Nested objects become columns such as `user.name`.
fn push_object(
    key: Option<String>,
    fields: Map<String, Value>,
    buffer: &mut RowBuffer,
) -> Result<(), ParseErrorKind> {
    fn flatten(prefix: &str, fields: Map<String, Value>, cells: &mut Vec<(String, Cell)>) {
        for (name, value) in fields {
            let name = if prefix.is_empty() { name } else { format!("{prefix}.{name}") };
            match value {
                Value::Object(inner) => flatten(&name, inner, cells),
                value => cells.push((name, to_cell(value))),
            }
        }
    }
    let mut cells = Vec::from_iter(key.map(|key| ("key".into(), Cell::Text(key))));
    flatten("", fields, &mut cells);
    if buffer.columns.len() > MAX_SPARSE_COLUMNS + 2 * cells.len() {
        let is_overflow = |(name, _): &mut (String, Cell)| {
            !buffer.has_column(name) && !column_names::is_known(name)
        };
        let overflow: Map<String, Value> = (cells.extract_if(.., is_overflow))
            .map(|(name, cell)| (name, cell.to_string().into()))
            .collect();
        if !overflow.is_empty() {
            cells.push((OVERFLOW_COLUMN.into(), Cell::Text(Value::from(overflow).to_string())));
        }
    }
    buffer.push_record(cells.iter_mut().map(|(name, cell)| (name.as_str(), std::mem::take(cell))))
}

/// A list of strings becomes a cell of tokens, with a tab after each.
pub(super) fn to_cell(value: Value) -> Cell {
    match value {
        Value::Null => Cell::Empty,
        Value::Bool(value) => Cell::Boolean(value),
        Value::String(text) if !text.is_empty() => Cell::Text(text),
        Value::String(_) => Cell::Empty,
        Value::Number(number) => match number
            .as_f64()
            .filter(|value| number.is_f64() || value.abs() < MAX_SAFE_INTEGER as f64)
        {
            Some(value) => Cell::Number(value),
            None => Cell::Text(number.to_string()),
        },
        Value::Array(items) if items.iter().all(Value::is_string) => items
            .iter()
            .filter_map(Value::as_str)
            .flat_map(|token| [token, "\t"])
            .collect::<String>()
            .as_str()
            .into(),
        nested => Cell::Text(nested.to_string()),
    }
}

/// Returns the length of an array of scalars, or of an object of scalars keyed by row number.
fn get_column_length(value: &Value) -> Option<usize> {
    let is_plain = |value: &Value| !value.is_object() && !value.is_array();
    match value {
        Value::Array(items) if items.iter().all(is_plain) => Some(items.len()),
        Value::Object(rows)
            if rows.keys().all(|key| key.parse::<u64>().is_ok()) && rows.values().all(is_plain) =>
        {
            Some(rows.len())
        }
        _ => None,
    }
}

fn into_items(column: Value) -> Vec<Value> {
    match column {
        Value::Array(items) => items,
        Value::Object(rows) => rows.into_values().collect(),
        plain => vec![plain],
    }
}

/// The longest list of records or texts in an object, at any depth.
fn find_longest_list(object: &mut Map<String, Value>) -> Option<&mut Vec<Value>> {
    let is_record = |item: &Value| {
        item.is_object()
            || item.is_array()
            || item.as_str().is_some_and(|text| column_names::count_words(text) > 3)
    };
    // In a map of records, a list belongs to one of them.
    let is_map = object.len() > 2 && object.values().all(Value::is_object);
    let lists = object.values_mut().filter_map(|value| match value {
        Value::Array(items) if items.iter().any(is_record) => Some(items),
        Value::Object(inner) if !is_map => find_longest_list(inner),
        _ => None,
    });
    lists.max_by_key(|items| items.len())
}
