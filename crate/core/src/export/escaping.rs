//! Escapes users' text for delimited files.

use std::borrow::Cow;

/// What a spreadsheet takes for the start of a formula, also in full width.
const FORMULA_PREFIXES: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Where a spreadsheet starts a new cell if its list separator is not the comma. It then ignores
/// the quotation marks around a field, since they do not follow a separator.
const CELL_BOUNDARIES: [char; 4] = [';', '\t', '\r', '\n'];

/// Puts an apostrophe before each part of `text` that a spreadsheet could evaluate, whichever list
/// separator it uses. Numbers such as -5, and lists of them, are unchanged.
pub fn escape_formulas(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(FORMULA_PREFIXES);
    let escapes_start = is_formula && !is_number(text);
    if !escapes_start && !text.contains(CELL_BOUNDARIES) {
        return text.into();
    }
    let is_number_list = text.split(CELL_BOUNDARIES).all(|part| is_number(part.trim()));
    let mut escaped = String::from(if escapes_start { "'" } else { "" });
    for (index, part) in text.split_inclusive(CELL_BOUNDARIES).enumerate() {
        let content = part.trim_start_matches(|first: char| first.is_whitespace() || first == '"');
        if index > 0 && !is_number_list && content.starts_with(FORMULA_PREFIXES) {
            escaped.push('\'');
        }
        escaped.push_str(part);
    }
    escaped.into()
}

fn is_number(text: &str) -> bool {
    text.parse().is_ok_and(f64::is_finite)
}

/// For formats that split at white space and have no quoting.
pub fn replace_whitespace(text: &str) -> String {
    text.replace(char::is_whitespace, "_")
}

#[cfg(test)]
mod tests {
    use super::escape_formulas;

    #[test]
    fn formulas_become_text_and_numbers_stay() {
        for formula in [
            "=1+1", "+A1", "-2+3", "@SUM(A1)", "\ta", "\ra", "-NaN", "  =1", "＝1", "-inf", "-E1",
            "-1e", "-",
        ] {
            assert_eq!(escape_formulas(formula), format!("'{formula}"));
        }
        for harmless in ["-5", "+1.5e-3", "a=b", "", "rice", "a; b\nc", "48.1;-11.5"] {
            assert_eq!(escape_formulas(harmless), harmless);
        }
    }

    #[test]
    fn formulas_after_another_list_separator_become_text() {
        for (text, expected) in [
            ("a;=1+1", "a;'=1+1"),
            ("a\t@b; +c", "a\t'@b;' +c"),
            ("a\r\n=1\r-b", "a\r\n'=1\r'-b"),
            ("a;\"=1\"", "a;'\"=1\""),
            ("=a;;=b", "'=a;;'=b"),
            ("-5\n+A1", "'-5\n'+A1"),
        ] {
            assert_eq!(escape_formulas(text), expected);
        }
    }
}
