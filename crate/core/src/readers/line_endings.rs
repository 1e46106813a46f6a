//! Normalizes line endings to `\n`.

/// Returns `text` without its byte-order mark, and with `\n` for every line ending.
pub(super) fn normalize_line_endings(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    append_normalized(&mut plain, text.trim_start_matches('\u{feff}'), &mut 0);
    plain
}

/// Carriage returns before a line feed belong to it; any other ends a line. `carriage_return_count`
/// carries the trailing ones to the next chunk.
pub(super) fn append_normalized(
    buffer: &mut String,
    text: &str,
    carriage_return_count: &mut usize,
) {
    for (index, part) in text.split('\r').enumerate() {
        *carriage_return_count += usize::from(index > 0);
        if !part.is_empty() {
            let ended = std::mem::take(carriage_return_count);
            buffer
                .extend(std::iter::repeat_n('\n', if part.starts_with('\n') { 0 } else { ended }));
            buffer.push_str(part);
        }
    }
}
