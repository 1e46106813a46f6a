//! Recognizes text that is not words: links, addresses, HTML tags and encoded data.

use std::ops::Range;

/// Top-level domains that identify a host name. Those that are also words, such as `it`, are
/// omitted.
const TOP_LEVEL_DOMAINS: [&str; 17] = [
    "com", "org", "net", "edu", "gov", "mil", "io", "ly", "uk", "ca", "au", "nz", "fr", "ru", "cn",
    "jp", "eu",
];

const HTML_TAGS: &str = "a b i u p br hr em ul ol li tr td th h1 h2 h3 h4 h5 h6 div img pre sub sup \
                    code font span html body table tbody thead strong center blockquote";
const MAX_TAG_LENGTH: usize = 400;

/// Finds the first link, host name, email address or @handle in `chunk`, which has no spaces.
pub fn find_link(chunk: &str) -> Option<Range<usize>> {
    let bytes = chunk.as_bytes();
    let find_start =
        |from: usize, predicate: fn(char) -> bool| chunk[..from].trim_end_matches(predicate).len();
    let find_end = |from: usize, predicate: fn(char) -> bool| {
        let end = chunk.len() - chunk[from..].trim_start_matches(predicate).len();
        from + chunk[from..end].trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '\'']).len()
    };
    let mut index = 0;
    while index < bytes.len() {
        match bytes[index] {
            b':' if bytes[index..].starts_with(b"://") => {
                return Some(
                    find_start(index, |character| character.is_ascii_alphabetic())
                        ..find_end(index + 1, is_in_link),
                );
            }
            b'@' => {
                let (start, end) =
                    (find_start(index, is_in_mailbox), find_end(index + 1, is_in_host));
                if start < index && bytes[index..end].contains(&b'.') {
                    return Some(start..end);
                }
                let name_end = find_end(index + 1, |character| {
                    character.is_ascii_alphanumeric() || character == '_'
                });
                if name_end > index + 1 && !chunk[..index].ends_with(is_alphabet_letter) {
                    return Some(index..name_end);
                }
            }
            b'.' if bytes.get(index + 1).is_some_and(u8::is_ascii_alphanumeric) => {
                let (start, end) = (find_start(index, is_in_host), find_end(index, is_in_host));
                let is_mailbox = chunk[find_end(index, is_in_mailbox)..].starts_with('@');
                if start < index && !is_mailbox && is_host(&chunk[start..end]) {
                    let has_path = matches!(bytes.get(end), Some(b'/' | b':' | b'?'));
                    return Some(start..if has_path { find_end(end, is_in_link) } else { end });
                }
                index = end - 1;
            }
            _ => {}
        }
        index += 1;
    }
    None
}

fn is_host(name: &str) -> bool {
    let is_web = name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("www."));
    let ending = name.rsplit(['.']).next().unwrap_or_default();
    is_web || TOP_LEVEL_DOMAINS.iter().any(|domain| ending.eq_ignore_ascii_case(domain))
}

/// Alphabetic scripts may occur in a link. Chinese or Thai characters continue the sentence.
fn is_alphabet_letter(character: char) -> bool {
    character < '\u{e00}' && character.is_alphanumeric()
}

fn is_in_host(character: char) -> bool {
    is_alphabet_letter(character) || matches!(character, '.' | '-')
}

fn is_in_mailbox(character: char) -> bool {
    is_in_host(character) || matches!(character, '_' | '+' | '%' | '!' | '$')
}

fn is_in_link(character: char) -> bool {
    is_alphabet_letter(character) || character.is_ascii_graphic()
}

/// Returns the length of the common HTML tag or ANSI colour code that `text` starts with.
pub fn measure_tag(text: &[u8]) -> Option<usize> {
    if text.starts_with(b"\x1b[") {
        return text.iter().take(20).position(u8::is_ascii_alphabetic).map(|last| last + 1);
    }
    let inner = text.strip_prefix(b"</").or(text.strip_prefix(b"<"))?;
    let name = &inner[..inner.iter().take(12).position(|byte| !byte.is_ascii_alphanumeric())?];
    HTML_TAGS.split(' ').find(|tag| tag.as_bytes().eq_ignore_ascii_case(name))?;
    let rest = &inner[name.len()..];
    let attributes = &rest[..rest.iter().take(MAX_TAG_LENGTH).position(|&byte| byte == b'>')?];
    let is_bare = matches!(attributes.trim_ascii(), b"" | b"/");
    let is_tag = is_bare || (attributes[0] == b' ' && attributes.contains(&b'='));
    is_tag.then(|| text.len() - rest.len() + attributes.len() + 1)
}

/// Returns `text` without the copyright notice that ends it, as in most abstracts.
pub fn strip_copyright_notice(text: &str) -> &str {
    const MAX_NOTICE_BYTES: usize = 250;
    const MIN_TEXT_BYTES: usize = 60;
    let tail_start = text.len().saturating_sub(MAX_NOTICE_BYTES).max(MIN_TEXT_BYTES);
    let tail = text.as_bytes().get(tail_start..).unwrap_or_default();
    // 0xA9 is the second byte of ©.
    let find_notice = |offset: usize| {
        let start = tail_start + offset - usize::from(tail[offset] == 0xa9);
        let notice = text.get(start..)?;
        let is_dated = |rest: &str| rest.starts_with(" 19") || rest.starts_with(" 20");
        let is_notice = notice.starts_with('©')
            || notice.strip_prefix("(C)").or(notice.strip_prefix("(c)")).is_some_and(is_dated);
        let body =
            text[..start].trim_end().trim_end_matches("Copyright").trim_end_matches(" Crown ");
        let body = body.trim_end();
        (is_notice && body.ends_with(['.', '?', '!', ')'])).then_some(body)
    };
    memchr::memchr2_iter(0xa9, b'(', tail).find_map(find_notice).unwrap_or(text)
}

/// Whether `chunk` is a line of uuencode or Base64.
pub fn is_encoded_data(chunk: &str) -> bool {
    if chunk.len() < 50 || !chunk.is_ascii() {
        return false;
    }
    let count = |counts: fn(&u8) -> bool| chunk.bytes().filter(counts).count();
    let (lower, upper) = (count(u8::is_ascii_lowercase), count(u8::is_ascii_uppercase));
    let symbols = count(|byte| byte.is_ascii_punctuation() && !b",;-/_".contains(byte));
    let is_uuencoded = lower == 0 && symbols * 10 > chunk.len();
    let is_base64 =
        upper * 3 > chunk.len() && lower * 4 > chunk.len() && count(u8::is_ascii_digit) > 0;
    is_uuencoded || is_base64
}
