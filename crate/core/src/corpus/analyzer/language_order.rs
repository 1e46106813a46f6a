//! Orders the languages of a corpus, independently of the order of its documents.

use std::cmp::Reverse;

use super::tokenized_corpus::TokenizedCorpus;

/// Returns the distinct language names, ignoring case. `default_name` applies to unnamed texts.
///
/// The order is the one that most documents list them in, if that is declared meaningful. Ties go
/// to the language with the most texts, then to English, then to the alphabet.
pub(crate) fn order_languages<'a>(
    tokenized: &'a TokenizedCorpus,
    default_name: Option<&'a str>,
) -> Vec<&'a str> {
    let has_unnamed_text = tokenized.passages().any(|(span, _)| span.language_id.is_none());
    let name_count = tokenized.language_names.len();
    let names_by_id: Vec<&str> = (0..name_count as u32)
        .map(|id| tokenized.language_names.text(id))
        .chain(default_name.filter(|_| has_unnamed_text))
        .collect();
    let mut names = names_by_id.clone();
    names.sort_by_key(|name| (name.to_ascii_lowercase(), Reverse(*name)));
    names.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
    let index_by_id: Vec<usize> = (names_by_id.iter())
        .filter_map(|name| names.iter().position(|other| other.eq_ignore_ascii_case(name)))
        .collect();

    let mut text_counts = vec![0_usize; names.len()];
    // `margins[a][b]` counts the documents with `a` before `b`, minus those with `b` before `a`.
    let mut margins = vec![vec![0_i32; names.len()]; names.len()];
    let (mut document_index, mut earlier_languages) = (0, Vec::<usize>::new());
    for (span, _) in tokenized.passages().filter(|(span, _)| span.starts_text()) {
        let id = span.language_id.map_or(name_count, |id| id as usize);
        let Some(&language) = index_by_id.get(id) else { continue };
        text_counts[language] += usize::from(span.word_count > 0);
        if span.document_index != document_index || !tokenized.has_language_order {
            document_index = span.document_index;
            earlier_languages.clear();
        }
        for &earlier in &earlier_languages {
            margins[earlier][language] += 1;
            margins[language][earlier] -= 1;
        }
        earlier_languages.push(language);
    }
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_cached_key(|&index| {
        let wins: i32 = margins[index].iter().map(|margin| margin.signum()).sum();
        (Reverse((wins, text_counts[index])), names[index] != "en")
    });
    order.into_iter().map(|index| names[index]).collect()
}
