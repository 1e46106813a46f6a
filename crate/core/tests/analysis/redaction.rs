use std::sync::Arc;

use polytopic_core::corpus::Corpus;
use polytopic_core::model::{Model, RedactionOptions};
use polytopic_core::storage::model_file::{load, save};
use polytopic_core::training::train;
use serde_json::{Value, from_value, json};

const THEMES: [&str; 2] = ["The oar, the sail and the keel", "The rye, the oats and the barley"];

fn train_model(document_count: usize, last_text: &str, corpus_options: Value) -> Model {
    let mut texts: Vec<_> = THEMES.into_iter().cycle().take(document_count - 1).collect();
    texts.push(last_text);
    let corpus = Corpus::from_texts(&texts, from_value(corpus_options).unwrap()).unwrap();
    let options = json!({ "topics": 2, "seedWords": [{ "label": "Dr Quixote's boats", "words": ["oar", "quixote"] }] });
    train(Arc::new(corpus), &from_value(options).unwrap()).unwrap().model
}

fn save_redacted(model: &Model, options: Value) -> Vec<u8> {
    let options: RedactionOptions = from_value(options).unwrap();
    save(model.redact(&options).unwrap().as_ref().unwrap_or(model)).unwrap()
}

fn contains_text(file: &[u8], text: &str) -> bool {
    String::from_utf8_lossy(file).to_lowercase().contains(text)
}

#[test]
fn single_document_words_are_omitted_from_20_documents_up() {
    for (document_count, is_expected) in [(19, true), (20, false)] {
        let model = train_model(document_count, "Zorbulax has diabetes and an oar", json!({}));
        let file = save_redacted(&model, json!({}));
        assert_eq!(
            ["zorbulax", "diabetes"].map(|word| contains_text(&file, word)),
            [is_expected; 2]
        );
        assert_eq!(save_redacted(&model, json!({ "keepRareWords": true })), save(&model).unwrap());
    }
}

#[test]
fn default_file_omits_names_in_user_lists() {
    let options = json!({ "stopWords": ["the", "Zorbulax"], "keepWords": ["Mxyzptlk"], "keepPhrases": ["jane vorpal"] });
    let file = save_redacted(&train_model(30, "Jane Vorpal and Zorbulax", options), json!({}));
    assert_eq!(
        ["zorbulax", "mxyzptlk", "vorpal"].map(|word| contains_text(&file, word)),
        [false; 3]
    );
    let encoded = load(&file).unwrap().vocabulary.encode_texts(&["the oar"]).unwrap();
    assert_eq!(encoded.unknown_words, [0]);
}

#[test]
fn excluded_word_is_absent_from_words_lists_seeds_and_labels() {
    for stem in [false, true] {
        let options = json!({ "stem": stem, "links": true, "stopWords": ["the", "QUIXOTE"], "keepWords": ["Quixote"], "keepPhrases": ["don quixote"] });
        let model =
            train_model(6, "Don Quixote, quixote@example.org, don_quixote, Quixote's oar", options);
        assert!(contains_text(&save(&model).unwrap(), "quixot"));
        let file = save_redacted(&model, json!({ "withoutWords": ["Quixote"] }));
        assert!(!contains_text(&file, "quixot"));
        assert_eq!(load(&file).unwrap().topics[0].label.as_deref(), Some("Dr …'s boats"));
    }
}

#[test]
fn redaction_preserves_shares_and_inference() {
    let model = train_model(40, "Zorbulax has diabetes, gout and an oar", json!({}));
    let loaded = load(&save_redacted(&model, json!({}))).unwrap();
    let infer = |model: &Model| {
        model
            .infer(&model.vocabulary.encode_texts(&["oar rye keel"]).unwrap().document_terms)
            .unwrap()
    };
    assert_eq!(infer(&loaded), infer(&model));
    assert_eq!(loaded.compute_topic_shares(0..1), model.compute_topic_shares(0..1));
    for total in loaded.word_topics.column_sums(0..loaded.word_topics.rows()) {
        assert!((total - 1.0).abs() < 1e-5);
    }
}
