//! Language detection from stop words and distinctive characters.
//!
//! It reuses the interned tokens, so it costs far less than counting character trigrams.

use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};

use super::language::Language;
use super::normalizer::{fold_persian_letters, normalize_into};
use super::rules::TextRules;
use super::segmenter::is_han;
use super::stop_words::get_stop_word_languages;

/// Stop words of other languages that are content words in English.
const ENGLISH_HOMOGRAPHS: &str = "ad ale alt ben bin bile cap car care con die door dos era fit font \
    hat man men mere met mine pod pot pour pro sea sin sob son sub ten toe ton van war ward";

/// A token's id, and the languages that it is evidence for.
#[derive(Clone, Copy, Debug)]
pub struct LanguageEvidence {
    pub word_id: u32,
    pub languages: LanguageSet,
}

/// A bit per language. The highest byte has the word's script, and bits that mark a non-ASCII
/// word and a homograph.
#[derive(Clone, Copy, Debug)]
pub struct LanguageSet(u64);

const NOT_ASCII: u64 = 1 << 63;
/// Marks a word that is evidence only for languages that are known to be in the corpus.
const HOMOGRAPH: u64 = 1 << 62;
const SCRIPT_SHIFT: u32 = 56;

/// The languages of each script other than Latin. The first is assumed without other evidence.
const SCRIPTS: [(&[RangeInclusive<char>], &[&str]); 10] = [
    (&['Ѐ'..='ӿ'], &["ru", "uk", "bg"]),
    (&['\u{620}'..='\u{6d3}'], &["ar", "fa", "ur"]),
    (&['\u{3040}'..='\u{30ff}', '\u{3400}'..='\u{9fff}'], &["zh", "ja"]),
    (&['가'..='힣'], &["ko"]),
    (&['Ά'..='ώ'], &["el"]),
    (&['א'..='ת'], &["he"]),
    (&['\u{900}'..='\u{97f}'], &["hi"]),
    (&['\u{980}'..='\u{9ff}'], &["bn"]),
    (&['\u{b80}'..='\u{bff}'], &["ta"]),
    (&['\u{e00}'..='\u{e7f}'], &["th"]),
];
/// Script ids are indices into `SCRIPTS`, and these two.
const LATIN_SCRIPT: usize = SCRIPTS.len();
const UNKNOWN_SCRIPT: usize = LATIN_SCRIPT + 1;

fn get_character_script(character: char) -> usize {
    let contains =
        |ranges: &[RangeInclusive<char>]| ranges.iter().any(|it| it.contains(&character));
    match character {
        'a'..='z' | 'A'..='Z' | 'À'..='ɏ' => LATIN_SCRIPT,
        _ => SCRIPTS.iter().position(|(ranges, _)| contains(ranges)).unwrap_or(UNKNOWN_SCRIPT),
    }
}

fn get_language_script(language: Language) -> usize {
    SCRIPTS.iter().position(|(_, codes)| codes.contains(&language.code())).unwrap_or(LATIN_SCRIPT)
}

impl LanguageSet {
    /// `normalized` is a scratch buffer.
    pub fn from_word(word: &str, rules: TextRules, normalized: &mut String) -> Self {
        normalize_into(word, Language::ENGLISH, normalized);
        let mut languages = get_stop_word_languages(normalized);
        let is_acronym = word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase());
        if languages > 1 && is_acronym {
            languages &= 1 << Language::ENGLISH.0;
        } else if languages > 1 && ENGLISH_HOMOGRAPHS.split(' ').any(|listed| listed == normalized)
        {
            languages |= HOMOGRAPH;
        }
        if rules == TextRules::Version2
            && word.starts_with(|character| matches!(character, '\u{620}'..='\u{6d3}'))
            && let Some(persian) = Language::from_name("fa")
        {
            fold_persian_letters(normalized);
            let is_persian = word.contains(['پ', 'چ', 'ژ', 'گ'])
                || get_stop_word_languages(normalized) >> persian.0 & 1 == 1;
            languages |= u64::from(is_persian) << persian.0;
        }
        let script = word.chars().next().map_or(UNKNOWN_SCRIPT, get_character_script);
        languages |= (script as u64) << SCRIPT_SHIFT;
        if word.is_ascii() {
            return Self(languages);
        }
        let codes = word.chars().map(get_languages_of_character).find(|codes| !codes.is_empty());
        let by_script = codes.into_iter().flatten().filter_map(|code| Language::from_name(code));
        Self(by_script.fold(languages | NOT_ASCII, |all, language| all | 1 << language.0))
    }
}

impl LanguageEvidence {
    fn suggests(&self, language: Language) -> bool {
        self.get_language_bits() >> language.0 & 1 == 1
    }

    /// Like `suggests`, but homographs count too.
    fn allows(&self, language: Language) -> bool {
        self.languages.0 >> language.0 & 1 == 1
    }

    fn suggests_any(&self) -> bool {
        self.get_language_bits() != 0
    }

    fn get_language_bits(&self) -> u64 {
        let is_homograph = self.languages.0 & HOMOGRAPH != 0;
        self.languages.0
            & if is_homograph { 1 << Language::ENGLISH.0 } else { (1 << SCRIPT_SHIFT) - 1 }
    }

    fn get_script(&self) -> usize {
        ((self.languages.0 & !(NOT_ASCII | HOMOGRAPH)) >> SCRIPT_SHIFT) as usize
    }
}

fn get_languages_of_character(character: char) -> &'static [&'static str] {
    match character {
        'ı' | 'İ' | 'ğ' => &["tr", "az"],
        'ə' => &["az"],
        'ы' | 'э' => &["ru"],
        'і' | 'ї' | 'є' => &["uk"],
        'ł' | 'ż' => &["pl"],
        'ř' | 'ě' | 'ů' => &["cs"],
        'ő' | 'ű' => &["hu"],
        '\u{3040}'..='\u{30ff}' => &["ja"],
        _ if is_han(character) => &["zh", "ja"],
        _ => match SCRIPTS.get(get_character_script(character)) {
            Some((_, codes @ [_])) => codes,
            _ => &[],
        },
    }
}

/// Detects the language of a collection. Keyword lists have no stop words, and go by their script.
pub fn detect_main_language(evidence: &[LanguageEvidence]) -> Language {
    let (best, hits) = find_best_language(evidence, None);
    let is_confident = hits > 1
        || evidence.iter().any(|item| item.suggests(best) && item.languages.0 & NOT_ASCII != 0);
    if is_confident && hits * 12 > evidence.len() {
        best
    } else {
        detect_language_by_script(evidence, Language::ENGLISH)
    }
}

/// Detects the language of `texts` from their first words, without a tokenizer.
pub fn detect_text_language<'a>(texts: impl Iterator<Item = &'a str>) -> Language {
    const WORDS_PER_TEXT: usize = 50;
    let (mut ids, mut buffer) = (HashMap::<&str, u32>::default(), String::new());
    let words = texts.flat_map(|text| text.split_whitespace().take(WORDS_PER_TEXT));
    let collect_evidence = |word| {
        let next_id = ids.len() as u32;
        let word_id = *ids.entry(word).or_insert(next_id);
        LanguageEvidence {
            word_id,
            languages: LanguageSet::from_word(word, TextRules::default(), &mut buffer),
        }
    };
    detect_main_language(&words.map(collect_evidence).collect::<Vec<_>>())
}

/// Detects the languages besides `main_language` that explain the function words of several of
/// `documents`. Each must explain words that the earlier ones do not, so that Spanish does not
/// bring French with it.
pub fn detect_other_languages(
    documents: &[&[LanguageEvidence]],
    main_language: Language,
) -> Vec<Language> {
    const MIN_DOCUMENTS: usize = 3;
    const MIN_DISTINCT_WORDS: usize = 3;
    let mut known = vec![main_language];
    loop {
        let mut support = vec![(0, HashSet::default()); Language::COUNT];
        for &evidence in documents {
            let known_hits = known.iter().map(|&language| count_hits(evidence, language)).max();
            let min_hits = (known_hits.unwrap_or(0) + 1).max(evidence.len() / 6);
            if evidence.iter().filter(|item| item.suggests_any()).count() < min_hits {
                continue;
            }
            for (language, (document_count, words)) in Language::all().zip(&mut support) {
                if count_hits(evidence, language) >= min_hits {
                    *document_count += 1;
                    let hits = evidence.iter().filter(|item| item.suggests(language));
                    words.extend(hits.map(|item| item.word_id));
                }
            }
        }
        let candidates = Language::all().zip(support).filter(|(_, (document_count, words))| {
            *document_count >= MIN_DOCUMENTS.max(documents.len() / 33)
                && words.len() >= MIN_DISTINCT_WORDS
        });
        match candidates.reduce(|best, next| if next.1.0 > best.1.0 { next } else { best }) {
            Some((language, _)) => known.push(language),
            None => return known.split_off(1),
        }
    }
}

fn count_hits(evidence: &[LanguageEvidence], language: Language) -> usize {
    evidence.iter().filter(|item| item.suggests(language)).count()
}

/// Detects the language of one document. Among the corpus's own languages, one more hit decides.
/// Any other needs clearly more hits, or the document has none and is mostly in another script.
pub fn detect_document_language(
    evidence: &[LanguageEvidence],
    main_language: Language,
    other_languages: &[Language],
) -> Language {
    let (mut expected, mut expected_hits) = (main_language, count_hits(evidence, main_language));
    // A homograph counts half, so it decides only between equals.
    let score = |language| {
        count_hits(evidence, language) + evidence.iter().filter(|it| it.allows(language)).count()
    };
    for &language in other_languages {
        if score(language) > score(expected) {
            (expected, expected_hits) = (language, count_hits(evidence, language));
        }
    }
    let min_hits = expected_hits + (expected_hits / 4).max(2);
    let fallback = match expected_hits {
        0 => detect_language_by_script(evidence, expected),
        _ => expected,
    };
    // Fast path: most documents have too few stop words of other languages to reach `min_hits`.
    if evidence.iter().filter(|item| item.suggests_any()).count() < min_hits {
        return fallback;
    }
    let (best, hits) = find_best_language(evidence, None);
    if hits >= min_hits && hits * 6 >= evidence.len() { best } else { fallback }
}

/// Returns the best language of the script that most words have, if `main_language` has another.
fn detect_language_by_script(evidence: &[LanguageEvidence], main_language: Language) -> Language {
    let mut counts = [0; UNKNOWN_SCRIPT + 1];
    evidence.iter().for_each(|item| counts[item.get_script()] += 1);
    let word_count = evidence.len() - counts[UNKNOWN_SCRIPT];
    match (0..UNKNOWN_SCRIPT).find(|&script| 2 * counts[script] > word_count) {
        Some(script) if script != get_language_script(main_language) => {
            find_best_language(evidence, Some(script)).0
        }
        _ => main_language,
    }
}

/// Returns the language with the most hits, and their count. Repeats of one word are capped.
/// With `script`, only the languages of that script are candidates.
fn find_best_language(evidence: &[LanguageEvidence], script: Option<usize>) -> (Language, usize) {
    let max_repeats = 1 + evidence.len() / 25;
    let mut repeats = HashMap::<u32, usize>::default();
    let mut hits = [0; Language::COUNT];
    for item in evidence.iter().filter(|item| item.suggests_any()) {
        let repeats = repeats.entry(item.word_id).or_default();
        *repeats += 1;
        if *repeats <= max_repeats {
            Language::all()
                .zip(&mut hits)
                .for_each(|(language, hits)| *hits += usize::from(item.suggests(language)));
        }
    }
    let is_candidate =
        |language| script.is_none_or(|script| script == get_language_script(language));
    let scores = Language::all().zip(hits).filter(|&(language, _)| is_candidate(language));
    let best = scores.reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.unwrap_or((Language::ENGLISH, 0))
}
