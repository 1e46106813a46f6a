//! Recognizes values that look like dates. The library parses them.

const MONTHS: &str = "january february march april may june july august september october november \
    december januar februar märz mai juni juli oktober dezember janvier février mars avril juin \
    juillet août septembre octobre novembre décembre enero febrero marzo abril mayo junio julio \
    agosto septiembre octubre noviembre diciembre";
/// The other words of a spelled timestamp. Time zones are recognized by their capitals.
const FILLERS: &str = "monday tuesday wednesday thursday friday saturday sunday am pm at de of st \
    nd rd th";
const MAX_DATE_BYTES: usize = 100;

/// Whether `value` is a date by its shape alone, as `2024-03-15`, `2024-Q1` and
/// `Wed Oct 10 20:19:24 +0000 2018` are.
pub(super) fn has_date_shape(value: &str) -> bool {
    if value.len() > MAX_DATE_BYTES {
        return false;
    }
    // JavaScript appends the time zone's name in parentheses.
    let value = value.split(" (").next().unwrap_or_default();
    let day = value.split([' ', 'T']).next().unwrap_or_default();
    let count_digits = |part: &str| if is_digits(part) { part.len() } else { 0 };
    let lengths: Vec<usize> = day.split(['-', '/', '.']).map(count_digits).collect();
    let has_short_year = matches!(lengths[..], [1..=2, 1..=2, 2]) && day.contains('/');
    if has_short_year || matches!(lengths[..], [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4]) {
        return true;
    }
    let numbers = || split_runs(value, |character| character.is_ascii_digit());
    let words = || split_runs(value, char::is_alphabetic);
    let has_year = numbers().any(|number| number.parse().is_ok_and(is_year));
    let is_quarter = words().eq(["Q"]) && numbers().map(str::len).sum::<usize>() == 5;
    let is_month = |word: &str| word.len() >= 3 && starts_listed_word(MONTHS, word);
    let is_zone = |word: &str| word.len() <= 4 && word.chars().all(char::is_uppercase);
    let is_spelled = words().any(is_month)
        && words().all(|word| is_month(word) || is_zone(word) || starts_listed_word(FILLERS, word));
    (has_year && is_quarter) || (is_spelled && (has_year || numbers().count() > 1))
}

/// Whether `value` can be a date, in a column that is named as one. A time of day or a duration
/// can't.
pub(super) fn may_be_date(value: &str, is_year_column: bool) -> bool {
    let whole = value.split_once('.').filter(|(_, fraction)| is_digits(fraction));
    let whole = whole.map_or(value, |(whole, _)| whole);
    if is_digits(whole) {
        return match whole.len() {
            3 => is_year_column,
            4 => is_year_column || whole.parse().is_ok_and(is_year),
            // A spreadsheet's day number.
            5 => ("20000".."60000").contains(&whole),
            length => length > 5,
        };
    }
    let is_time = value.split_once(':').is_some_and(|(hours, _)| is_digits(hours))
        && value.len() <= "12:00:00.000".len();
    let digit_count = value.bytes().filter(u8::is_ascii_digit).count();
    let has_month =
        || split_runs(value, char::is_alphabetic).any(|word| starts_listed_word(MONTHS, word));
    value.len() <= 40 && !is_time && (digit_count >= 3 || (digit_count > 0 && has_month()))
}

fn is_year(number: u32) -> bool {
    (1400..=2100).contains(&number)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn split_runs(text: &str, predicate: fn(char) -> bool) -> impl Iterator<Item = &str> {
    text.split(move |character| !predicate(character)).filter(|run| !run.is_empty())
}

fn starts_listed_word(list: &str, prefix: &str) -> bool {
    let prefix = prefix.to_lowercase();
    list.split(' ').any(|word| word.starts_with(&prefix))
}
