//! Converts a cell to the value that the spreadsheet shows.

use calamine::{Data, ExcelDateTime, ExcelDateTimeType};
use serde_json::Value;

const MILLISECONDS_PER_DAY: u64 = 86_400_000;
/// The serial number of 10000-01-01. Spreadsheets show no later date.
const END_SERIAL: f64 = 2_958_466.0;

/// Returns `None` for an empty cell. Dates and times become ISO 8601 text.
pub fn convert_cell(data: Data, format_code: &str, is_1904: bool) -> Option<Value> {
    let value: Value = match data {
        Data::Empty => return None,
        Data::Int(number) => number.into(),
        Data::Float(number) => {
            pad_with_zeros(number, format_code).map_or(number.into(), Value::from)
        }
        Data::Bool(value) => value.into(),
        Data::String(text) | Data::DateTimeIso(text) => text.into(),
        Data::DurationIso(text) => parse_duration(&text).map_or(text, format_time).into(),
        Data::DateTime(time) if (0.0..END_SERIAL).contains(&time.as_f64()) => {
            format_date_time(&time, is_1904).into()
        }
        Data::DateTime(time) => time.as_f64().into(),
        Data::Error(error) => error.to_string().into(),
    };
    (value != "").then_some(value)
}

/// Applies a format such as `00000` or `00000-0000`, which marks a number as a code.
fn pad_with_zeros(number: f64, format_code: &str) -> Option<String> {
    let is_code = format_code.starts_with("00")
        && format_code.bytes().all(|byte| b"0- \\\"".contains(&byte))
        && number >= 0.0
        && number.fract() == 0.0;
    let mut digits = is_code.then(|| number.to_string())?;
    let mut reversed: Vec<char> = (format_code.chars().rev())
        .filter(|character| !matches!(character, '\\' | '"'))
        .map(|character| if character == '0' { digits.pop().unwrap_or('0') } else { character })
        .collect();
    reversed.reverse();
    digits.extend(reversed);
    Some(digits)
}

/// A serial number has only about 15 digits, so it is rounded to the millisecond, not truncated.
fn format_date_time(time: &ExcelDateTime, is_1904: bool) -> String {
    let total_milliseconds = (time.as_f64() * MILLISECONDS_PER_DAY as f64).round() as u64;
    let day_count = total_milliseconds / MILLISECONDS_PER_DAY;
    if day_count == 0 || time.is_duration() {
        return format_time(total_milliseconds);
    }
    let midnight = ExcelDateTime::new(day_count as f64, ExcelDateTimeType::DateTime, is_1904);
    let (year, month, day, ..) = midnight.to_ymd_hms_milli();
    match total_milliseconds % MILLISECONDS_PER_DAY {
        0 => format!("{year:04}-{month:02}-{day:02}"),
        milliseconds => format!("{year:04}-{month:02}-{day:02}T{}", format_time(milliseconds)),
    }
}

/// Returns the milliseconds of an OpenDocument time such as `PT16H20M00S`.
fn parse_duration(text: &str) -> Option<u64> {
    let parts = text.strip_prefix("PT")?.strip_suffix('S')?.split(['H', 'M']);
    let parts: Vec<f64> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let [hours, minutes, seconds] = parts[..] else { return None };
    Some((((hours * 60.0 + minutes) * 60.0 + seconds) * 1000.0).round() as u64)
}

fn format_time(milliseconds: u64) -> String {
    let seconds = milliseconds / 1000;
    let time = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    match milliseconds % 1000 {
        0 => time,
        fraction => format!("{time}.{fraction:03}"),
    }
}
