//! Splits text into tokens by Unicode's word rules (UAX 29), with elision and compounds.

use std::ops::Range;
use std::sync::Arc;

use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use super::ascii::{count_leading_letters, measure_segment};
use super::compounds::{find_compound, is_dot_net_product, is_emoji, starts_with_dot_net};
use super::entities::DecodedText;
use super::line_breaks::{find_continuation, is_letter_spaced};
use super::non_words::{find_link, is_encoded_data, measure_tag, strip_copyright_notice};
use super::rules::TextRules;
use super::segmenter;

/// Bounds the work on one chunk (text without spaces), so that tokenizing takes linear time.
const MAX_CHUNK_BYTES: usize = 2048;

/// French, Italian and Catalan words that lose their vowel before another.
const ELIDED_WORDS: &str = "l d j m n s t c qu jusqu lorsqu puisqu quoiqu quelqu un dell dall nell sull \
                      all coll quest quell anch senz";

const MAY_CONTAIN_ENTITY: u8 = 1;
const MAY_CONTAIN_LINK: u8 = 2;
const MAY_CONTAIN_COMPOUND: u8 = 4;
/// Indexed by byte: what a chunk that contains it must be searched for.
const BYTE_FLAGS: [u8; 256] = {
    let mut flags = [0; 256];
    flags[b'&' as usize] = MAY_CONTAIN_ENTITY;
    flags[b':' as usize] = MAY_CONTAIN_LINK;
    flags[b'@' as usize] = MAY_CONTAIN_LINK;
    flags[b'.' as usize] = MAY_CONTAIN_LINK;
    // The last two are the first bytes of the middle dot and of Unicode's hyphens.
    let (symbols, mut index) = (b"-+#&*:_/(.\xc2\xe2", 0);
    while index < symbols.len() {
        flags[symbols[index] as usize] |= MAY_CONTAIN_COMPOUND;
        index += 1;
    }
    flags
};

/// The strongest separator between a token and the previous one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TokenBoundary {
    /// Spaces or a hyphen, which a phrase may span.
    Space,
    Punctuation,
    Sentence,
    Paragraph,
}

#[derive(Debug)]
pub struct RawToken<'a> {
    /// As written, but with entities decoded, and without line breaks and gender marks.
    pub text: &'a str,
    /// `text` and the bytes after it, which allows reading several bytes at once.
    pub lookahead: &'a [u8],
    /// In bytes of the source.
    pub span: Range<usize>,
    pub boundary: TokenBoundary,
}

/// Owns the buffers that are reused between texts.
pub struct Tokenizer {
    keeps_links: bool,
    keeps_emoji: bool,
    rules: TextRules,
    dictionary_segmenter: Arc<WordSegmenter>,
    decoded: DecodedText,
}

impl Tokenizer {
    /// An emoji is a token only if `keep_words` has one, and otherwise punctuation.
    pub fn new(keeps_links: bool, keep_words: &[impl AsRef<str>], rules: TextRules) -> Self {
        let keeps_emoji = rules == TextRules::Version2
            && keep_words.iter().any(|word| is_emoji(word.as_ref().trim()));
        let dictionary_segmenter = segmenter::get_dictionary_segmenter();
        Self {
            keeps_links,
            keeps_emoji,
            rules,
            dictionary_segmenter,
            decoded: DecodedText::default(),
        }
    }

    pub fn tokenize(&mut self, text: &str, mut visit: impl FnMut(RawToken)) {
        let has_compounds = self.rules == TextRules::Version2;
        let text = if has_compounds { strip_copyright_notice(text) } else { text };
        let needs_dictionaries = segmenter::needs_dictionaries(text);
        let mut splitter = Splitter {
            segmenter: match needs_dictionaries {
                true => self.dictionary_segmenter.as_borrowed(),
                false => segmenter::get_rule_segmenter(),
            },
            keeps_links: self.keeps_links,
            keeps_emoji: self.keeps_emoji,
            has_compounds,
            is_letter_spaced: has_compounds && needs_dictionaries && is_letter_spaced(text),
            boundary: TokenBoundary::Paragraph,
        };
        let bytes = text.as_bytes();
        let mut index = 0;
        while let Some(&byte) = bytes.get(index) {
            // Fast path: ASCII letters followed by a space.
            let mut letter_bytes = bytes[index..].first_chunk().map_or(0, count_leading_letters);
            let is_spaced = letter_bytes > 0 && bytes.get(index + letter_bytes) == Some(&b' ');
            if !is_spaced {
                let starts_token = byte.is_ascii_alphanumeric()
                    || matches!(byte, b'&' | b'@' | b'_')
                    || (byte == b'.' && has_compounds && starts_with_dot_net(&bytes[index..]));
                if byte.is_ascii() && !starts_token {
                    let tag = if matches!(byte, b'<' | 0x1b) {
                        measure_tag(&bytes[index..])
                    } else {
                        None
                    };
                    splitter.boundary =
                        update_boundary(splitter.boundary, byte, &bytes[index + 1..]);
                    // A repeated separator does not change the boundary.
                    let repeats = || match byte {
                        b'<' | 0x1b | b'\n' => 1,
                        _ => bytes[index..].iter().take_while(|&&next| next == byte).count(),
                    };
                    index += tag.unwrap_or_else(repeats);
                    continue;
                }
                letter_bytes += measure_simple_letters(&bytes[index + letter_bytes..]);
                if letter_bytes == 0
                    || letter_bytes >= 50
                    || !is_simple_word_end(&bytes[index + letter_bytes..])
                {
                    index = splitter.split_from(text, index, &mut self.decoded, &mut visit);
                    continue;
                }
            }
            splitter.emit(text, index..index + letter_bytes, &mut visit);
            index += letter_bytes + usize::from(is_spaced);
        }
    }
}

#[inline(always)]
fn update_boundary(boundary: TokenBoundary, separator: u8, rest: &[u8]) -> TokenBoundary {
    match separator {
        b' ' | b'\r' => boundary,
        b'\n'
            if boundary >= TokenBoundary::Sentence
                || matches!(rest, [b'\n', ..] | [b'\r', b'\n', ..]) =>
        {
            TokenBoundary::Paragraph
        }
        b'\n' => boundary,
        b'.' | b'!' | b'?' => boundary.max(TokenBoundary::Sentence),
        _ => boundary.max(TokenBoundary::Punctuation),
    }
}

/// Returns the byte length of the leading Latin and Cyrillic letters. Stops at about 50 bytes.
#[inline]
fn measure_simple_letters(text: &[u8]) -> usize {
    let mut length = 0;
    while length < 50 {
        length += match text[length..] {
            [b'a'..=b'z' | b'A'..=b'Z', ..] => 1,
            // × and ÷ are in the range of the Latin letters.
            [0xc3, 0x97 | 0xb7, ..] => break,
            [0xc3..=0xc8 | 0xd0 | 0xd1, _, ..] => 2,
            _ => break,
        };
    }
    length
}

/// Whether `rest` has only closing punctuation before the next space.
#[inline]
fn is_simple_word_end(rest: &[u8]) -> bool {
    let is_closing =
        |mark: &&u8| matches!(mark, b'.' | b',' | b';' | b':' | b'!' | b'?' | b')' | b'"' | b'\'');
    let marks = rest.iter().take(4).take_while(is_closing).count();
    matches!(rest[marks..], [] | [..=b' ', ..])
}

/// Returns the end of the chunk at `start`, and the union of its `BYTE_FLAGS`.
fn find_chunk_end(text: &str, start: usize) -> (usize, u8) {
    let limit = text.floor_char_boundary(start + MAX_CHUNK_BYTES);
    let (bytes, mut flags) = (&text.as_bytes()[..limit], 0);
    for (&byte, index) in bytes[start..].iter().zip(start..) {
        if byte <= b' ' || (byte == b'<' && measure_tag(&bytes[index..]).is_some()) {
            return (index, flags);
        }
        flags |= BYTE_FLAGS[usize::from(byte)];
    }
    let last_mark = text[start..limit].rfind(['。', '，', '、', ',']);
    let cut = last_mark.filter(|&mark| mark > 0 && limit < text.len());
    (cut.map_or(limit, |mark| start + mark), flags)
}

/// For a word's few bytes, this is faster than `str::contains`.
fn contains_byte(text: &str, predicate: impl Fn(u8) -> bool) -> bool {
    text.bytes().any(predicate)
}

type TokenVisitor<'a> = &'a mut dyn FnMut(RawToken);

struct Splitter<'a> {
    segmenter: WordSegmenterBorrowed<'a>,
    keeps_links: bool,
    keeps_emoji: bool,
    /// Whether the rules are those of `TextRules::Version2`.
    has_compounds: bool,
    is_letter_spaced: bool,
    boundary: TokenBoundary,
}

impl Splitter<'_> {
    #[inline(always)]
    fn emit(
        &mut self,
        text: &str,
        span: Range<usize>,
        visit: &mut (impl FnMut(RawToken) + ?Sized),
    ) {
        let boundary = std::mem::replace(&mut self.boundary, TokenBoundary::Space);
        visit(RawToken {
            text: &text[span.clone()],
            lookahead: &text.as_bytes()[span.start..],
            span,
            boundary,
        });
    }

    /// Tokenizes the chunk at `start`, and returns its end.
    #[inline(never)]
    fn split_from(
        &mut self,
        text: &str,
        start: usize,
        decoded: &mut DecodedText,
        visit: TokenVisitor,
    ) -> usize {
        let (end, flags) = find_chunk_end(text, start);
        if self.is_letter_spaced {
            return self.split_joined_chunks(text, start..end, decoded, visit, |chunk| {
                let next = text[chunk.end..].strip_prefix(' ')?;
                let is_gap = text[..chunk.end].ends_with(segmenter::is_unspaced)
                    && next.starts_with(segmenter::is_unspaced);
                is_gap.then_some((chunk.end, chunk.end + 1))
            });
        }
        if self.has_compounds
            && flags & MAY_CONTAIN_COMPOUND != 0
            && matches!(text.as_bytes()[end - 1], b'-' | 0x90 | 0xac | 0xad)
        {
            return self.split_joined_chunks(text, start..end, decoded, visit, |chunk| {
                find_continuation(text, chunk.start, chunk.end)
            });
        }
        self.split_flagged_chunk(text, start..end, flags, decoded, visit);
        end
    }

    /// Tokenizes `chunk` and those that follow it as one, for as long as `find_gap` returns the
    /// offsets between which to cut. Returns the end of the last chunk.
    fn split_joined_chunks(
        &mut self,
        text: &str,
        mut chunk: Range<usize>,
        decoded: &mut DecodedText,
        visit: TokenVisitor,
        find_gap: impl Fn(&Range<usize>) -> Option<(usize, usize)>,
    ) -> usize {
        let (mut joined, mut source_offsets) = (String::new(), Vec::new());
        loop {
            let gap = find_gap(&chunk).filter(|_| joined.len() < MAX_CHUNK_BYTES);
            let part = chunk.start..gap.map_or(chunk.end, |(end, _)| end);
            joined.push_str(&text[part.clone()]);
            source_offsets.extend(part);
            let Some((_, next)) = gap else { break };
            chunk = next..find_chunk_end(text, next).0;
        }
        self.split_flagged_chunk(&joined, 0..joined.len(), u8::MAX, decoded, &mut |word| {
            let span = source_offsets[word.span.start]..source_offsets[word.span.end - 1] + 1;
            visit(RawToken { span, ..word });
        });
        chunk.end
    }

    #[inline(always)]
    fn split_flagged_chunk(
        &mut self,
        text: &str,
        range: Range<usize>,
        flags: u8,
        decoded: &mut DecodedText,
        visit: TokenVisitor,
    ) {
        if flags & MAY_CONTAIN_ENTITY != 0 {
            decoded.decode(&text[range.clone()]);
            self.split_chunk(&decoded.text, 0..decoded.text.len(), &mut |word| {
                let source = |offset| range.start + decoded.get_source_offset(offset);
                visit(RawToken { span: source(word.span.start)..source(word.span.end), ..word });
            });
        } else if flags & MAY_CONTAIN_LINK != 0 {
            self.split_chunk(text, range, visit);
        } else if flags & MAY_CONTAIN_COMPOUND != 0 {
            self.split_compounds(text, range, visit);
        } else {
            self.split_words(text, range, visit);
        }
    }

    fn split_chunk(
        &mut self,
        text: &str,
        Range { start: mut index, end }: Range<usize>,
        visit: TokenVisitor,
    ) {
        while let Some(link) = find_link(&text[index..end]) {
            let link = index + link.start..index + link.end;
            self.split_compounds(text, index..link.start, visit);
            if self.keeps_links || (self.has_compounds && is_dot_net_product(&text[link.clone()])) {
                self.emit(text, link.clone(), visit);
            }
            self.boundary = self.boundary.max(TokenBoundary::Punctuation);
            index = link.end;
        }
        self.split_compounds(text, index..end, visit);
    }

    fn split_compounds(&mut self, text: &str, mut range: Range<usize>, visit: TokenVisitor) {
        let has_compounds = self.has_compounds && !is_encoded_data(&text[range.clone()]);
        while has_compounds && let Some(compound) = find_compound(&text[range.clone()]) {
            let (chunk, offset) = (&text[range.clone()], range.start);
            self.split_words(text, offset..offset + compound.span.start, visit);
            let head = &chunk[compound.span.start..compound.mark.start];
            let tail = &chunk[compound.mark.end..compound.span.end];
            let word = [head, compound.replacement, tail].concat();
            range.start += compound.span.end;
            let span = offset + compound.span.start..range.start;
            self.emit(&word, 0..word.len(), &mut |token: RawToken| {
                visit(RawToken { span: span.clone(), ..token });
            });
        }
        self.split_words(text, range, visit);
    }

    fn split_words(&mut self, text: &str, range: Range<usize>, visit: TokenVisitor) {
        let chunk = &text[range.clone()];
        if is_encoded_data(chunk) {
            self.boundary = self.boundary.max(TokenBoundary::Punctuation);
            return;
        }
        let mut start = range.start;
        if chunk.is_ascii() {
            while start < range.end {
                let rest = &text.as_bytes()[start..range.end];
                let plain = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
                let length = measure_segment(rest, plain);
                let span = start..start + length;
                start += length;
                if length == plain {
                    self.emit(text, span, visit)
                } else {
                    self.split_segment(text, span, visit)
                }
            }
        } else {
            for end in self.segmenter.segment_str(chunk).skip(1).map(|end| range.start + end) {
                self.split_segment(text, std::mem::replace(&mut start, end)..end, visit);
            }
        }
    }

    fn split_segment(&mut self, text: &str, span: Range<usize>, visit: TokenVisitor) {
        let segment = &text[span.clone()];
        if !segment.chars().any(char::is_alphanumeric) {
            self.boundary = self.boundary.max(match segment.chars().next() {
                Some('-' | '\u{2010}' | '\u{2011}' | '\u{a0}' | '\u{200b}' | ' ') => {
                    TokenBoundary::Space
                }
                Some('.' | '!' | '?' | '。' | '！' | '？' | '।' | '؟') => {
                    TokenBoundary::Sentence
                }
                _ => TokenBoundary::Punctuation,
            });
            if self.keeps_emoji && is_emoji(segment) {
                self.emit(text, span, visit);
                self.boundary = TokenBoundary::Punctuation;
            }
        } else if contains_byte(segment, |byte| byte == b':') {
            // Unicode joins letters across a colon, for the sake of Swedish abbreviations.
            let mut start = span.start;
            for part in segment.split(':') {
                self.split_segment(text, start..start + part.len(), visit);
                start += part.len() + 1;
            }
        } else if contains_byte(segment, |byte| matches!(byte, b'.' | b'\'' | b'_' | 0xe2)) {
            // 0xE2 begins the curly apostrophe and the narrow space.
            self.split_dots(text, span, visit);
        } else {
            self.emit(text, span, visit);
        }
    }

    /// Unicode keeps `U.S` and `3.14` whole, which is right, but also `end.Next`, which is not.
    fn split_dots(&mut self, chunk: &str, span: Range<usize>, visit: TokenVisitor) {
        let segment = &chunk[span.clone()];
        let is_word =
            |part: &str| part.chars().filter(|character| character.is_alphabetic()).count() > 2;
        if !contains_byte(segment, |byte| byte == b'.') || !segment.split(['.']).any(is_word) {
            return self.split_elision(chunk, span, visit);
        }
        let mut start = span.start;
        for part in segment.split(['.']) {
            self.split_elision(chunk, start..start + part.len(), visit);
            start += part.len() + 1;
            if start <= span.end {
                self.boundary = TokenBoundary::Sentence;
            }
        }
    }

    fn split_elision(&mut self, chunk: &str, span: Range<usize>, visit: TokenVisitor) {
        // Unicode joins these to a word, but they mark emphasis or precede French punctuation.
        // Only names in code, such as `__init__`, keep them.
        const JOINERS: [char; 2] = ['_', '\u{202f}'];
        let dunder =
            chunk[span.clone()].strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
        if dunder.is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_lowercase())) {
            return self.emit(chunk, span, visit);
        }
        let mut start = span.end - chunk[span.clone()].trim_start_matches(JOINERS).len();
        let end = start + chunk[start..span.end].trim_end_matches(JOINERS).len();
        if let Some(length) = measure_elision(&chunk[start..end]) {
            self.emit(chunk, start..start + length, visit);
            start += length;
        }
        if start < end {
            self.emit(chunk, start..end, visit);
        }
    }
}

/// Returns the length of `l'` in `l'homme`. English `it's` and `c'mon` have no elision.
fn measure_elision(word: &str) -> Option<usize> {
    let (article, rest) = word.split_once(['\'', '’'])?;
    let is_vowel = |character: char| {
        !character.is_ascii() || "aeiouyh".contains(character.to_ascii_lowercase())
    };
    let is_name = rest.len() > 2 && rest.starts_with(char::is_uppercase);
    let is_listed = || ELIDED_WORDS.split(' ').any(|elided| elided.eq_ignore_ascii_case(article));
    ((is_name || rest.starts_with(is_vowel)) && is_listed()).then_some(word.len() - rest.len())
}
