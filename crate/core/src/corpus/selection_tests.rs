//! Tests of vocabulary selection.

use super::analyzer::document_text::{Content, DocumentText};
use super::builder::CorpusBuilder;
use super::documents::Corpus;
use super::options::CorpusOptions;
use super::streaming_builder::StreamingVocabularyBuilder;

/// A document's texts, each with its language.
type TestDocument = Vec<(Option<&'static str>, String)>;

/// Generates texts of 12 words from `word_count` that start with `prefix`, between `stop_words`.
fn generate_texts(count: usize, prefix: &str, word_count: u32, stop_words: &str) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(count as u64);
    let mut generate_word = |_| {
        let id = random.u32(..word_count);
        let letters = (0..4).map(|digit| char::from(b'a' + (id / 26_u32.pow(digit) % 26) as u8));
        format!("{prefix}{}", String::from_iter(letters))
    };
    let mut generate_text = |index: usize| {
        let words: Vec<String> = (0..12).map(&mut generate_word).collect();
        let phrase = ["New York", "studies", "studied", "San Francisco", ""][index % 5];
        format!("{stop_words} {} {phrase}", words.join(" "))
    };
    (0..count).map(&mut generate_text).collect()
}

const ENGLISH: &str = "it is with that which";
const GERMAN: &str = "und nicht ist eine sich";

fn to_documents(texts: Vec<String>, language: Option<&'static str>) -> Vec<TestDocument> {
    texts.into_iter().map(|text| vec![(language, text)]).collect()
}

fn to_texts(documents: &[TestDocument]) -> Vec<DocumentText<'_>> {
    let texts = documents.iter().enumerate().flat_map(|(document_index, texts)| {
        texts.iter().map(move |(language, text)| DocumentText {
            document_index,
            language: *language,
            content: Content::Text(text),
        })
    });
    texts.collect()
}

fn build_corpus(documents: &[TestDocument], options: &CorpusOptions) -> Corpus {
    let mut builder = CorpusBuilder::new(options.clone()).unwrap();
    builder.documents_mut().push(&to_texts(documents)).unwrap();
    builder.finish().unwrap()
}

/// Asserts that `build` gives the same vocabulary and rows for several orders of `documents`.
fn assert_order_invariance(documents: &[TestDocument], build: impl Fn(&[TestDocument]) -> Corpus) {
    let describe = |order: &[usize]| {
        let corpus =
            build(&order.iter().map(|&index| documents[index].clone()).collect::<Vec<_>>());
        let first_row = corpus.document_terms.document_count() - order.len();
        let mut rows = vec![Vec::new(); order.len()];
        for (row, &index) in (first_row..).zip(order) {
            rows[index] = corpus.document_terms.document(row).to_vec();
        }
        let description = (&corpus.vocabulary, corpus.settings(), corpus.summary());
        (serde_json::to_string(&description).unwrap(), rows)
    };
    let mut order: Vec<usize> = (0..documents.len()).collect();
    let expected = describe(&order);
    order.reverse();
    for random_seed in 0..5 {
        assert!(describe(&order) == expected, "order {random_seed} gives another corpus");
        fastrand::Rng::with_seed(random_seed).shuffle(&mut order);
    }
}

#[test]
fn main_language_of_evenly_mixed_corpus_is_independent_of_row_order() {
    let texts = [generate_texts(800, "z", 2000, ENGLISH), generate_texts(801, "q", 2000, GERMAN)];
    let options = CorpusOptions { stem: true, ..CorpusOptions::default() };
    let documents = to_documents(texts.concat(), None);
    assert_eq!(build_corpus(&documents, &options).settings().found_phrases, 2);
    assert_order_invariance(&documents, |documents| build_corpus(documents, &options));
}

#[test]
fn language_vocabularies_are_independent_of_row_order() {
    let options = CorpusOptions { aligned: Some(true), ..CorpusOptions::default() };
    let documents = [("fr", 30), ("DE", 10), ("de", 20), ("en", 30), ("it", 40)]
        .map(|(name, count)| to_documents(generate_texts(count, "z", 99, ""), Some(name)))
        .concat();
    assert_eq!(build_corpus(&documents, &options).summary().languages, ["it", "en", "de", "fr"]);
    assert_order_invariance(&documents, |documents| build_corpus(documents, &options));

    let original = build_corpus(&documents[..30], &options);
    assert_order_invariance(&documents[30..], |documents| {
        let mut tokenized = original.vocabulary.create_tokenized_corpus();
        tokenized.push(&to_texts(documents)).unwrap();
        original.with_documents(tokenized).unwrap()
    });
}

#[test]
fn declared_language_order_survives_missing_texts_and_row_order() {
    let to_document = |names: &[&'static str]| -> TestDocument {
        names.iter().map(|&name| (Some(name), "oar".into())).collect()
    };
    let documents = [&["en"][..], &["de", "en"], &["fr", "de"], &["en"]].map(to_document);
    let build = |documents: &[TestDocument]| {
        let mut builder = CorpusBuilder::new(CorpusOptions::default()).unwrap();
        builder.documents_mut().mark_aligned();
        builder.documents_mut().mark_language_order();
        builder.documents_mut().push(&to_texts(documents)).unwrap();
        builder.finish().unwrap()
    };
    assert_eq!(build(&documents).summary().languages, ["fr", "de", "en"]);
    assert_order_invariance(&documents, build);
}

/// 2,400 English documents, then 120 in which almost no word repeats.
fn generate_minority_corpus(
    names: [Option<&'static str>; 2],
    stop_words: &str,
) -> Vec<TestDocument> {
    let mut documents = to_documents(generate_texts(2400, "z", 9000, ENGLISH), names[0]);
    documents.extend(to_documents(generate_texts(120, "q", 400_000, stop_words), names[1]));
    documents
}

#[test]
fn minority_language_retains_its_words_while_main_language_is_pruned() {
    for (names, stop_words, aligned) in [
        ([None, None], GERMAN, false),
        ([None, Some("Yoruba")], "", false),
        ([Some("en"), Some("de")], "", true),
    ] {
        let documents = generate_minority_corpus(names, stop_words);
        let options = CorpusOptions { aligned: Some(aligned), ..CorpusOptions::default() };
        let corpus = build_corpus(&documents, &options);
        let vocabulary = corpus.vocabulary();
        let get_counts = |prefix: char| {
            let words = vocabulary.words().iter().zip(vocabulary.counts());
            words.filter(move |(word, _)| word.starts_with(prefix)).map(|(_, &count)| count)
        };
        assert_eq!(get_counts('q').sum::<u64>(), 120 * 12, "{names:?}");
        assert_eq!(get_counts('z').min(), Some(3), "{names:?}");
    }
}

#[test]
fn streaming_prunes_each_language_as_the_in_memory_builder_does() {
    let (documents, options) =
        (generate_minority_corpus([None; 2], GERMAN), CorpusOptions::default());
    let sample = build_corpus(&documents[..900], &options);
    let mut builder = StreamingVocabularyBuilder::new(options.clone(), sample);
    for batch in documents.chunks(250) {
        let mut tokenized = builder.create_tokenized_corpus();
        tokenized.push(&to_texts(batch)).unwrap();
        builder.add(tokenized).unwrap();
    }
    assert!(
        builder.finish().unwrap().words()
            == build_corpus(&documents, &options).vocabulary().words()
    );
}
