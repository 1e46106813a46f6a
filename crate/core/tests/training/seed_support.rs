//! Seeded topics where the corpus says little, or nothing, about their seeds.

use std::ops::Range;
use std::sync::Arc;

use polytopic_core::corpus::Corpus;
use polytopic_core::model::{Analysis, Method, Model, RedactionOptions};
use polytopic_core::storage::model_file;
use polytopic_core::training::{
    DictionaryExpansion, Refinement, SeedCategory, TrainOptions, Trainer, expand_dictionary, train,
};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use serde_json::json;

use crate::planted::{
    METHODS, PlantedConfig, assert_valid, create_corpus, create_options, list_documents, top_words,
};
use crate::seeds::create_category;

const THEME_SEEDS: Range<usize> = 500..503;
const THEME_WORDS: Range<usize> = 503..518;
const SCATTERED_SEEDS: Range<usize> = 518..521;

/// Eight subjects, with a theme in a few tokens of every tenth document, and words that occur at random.
fn create_themed_corpus() -> Arc<Corpus> {
    let planted =
        PlantedConfig { documents: 1500, length: 120, ..PlantedConfig::new(8) }.generate();
    let random = &mut SmallRng::seed_from_u64(2);
    let mut documents = list_documents(&planted.corpus);
    for (index, tokens) in documents.iter_mut().enumerate() {
        if index % 10 == 0 {
            tokens.push(random.random_range(THEME_SEEDS));
            tokens.extend((0..4).map(|_| random.random_range(THEME_WORDS)));
        }
        if random.random_bool(0.1) {
            tokens.push(random.random_range(SCATTERED_SEEDS));
        }
    }
    create_corpus(&documents, SCATTERED_SEEDS.end, 1)
}

fn name_words(ids: Range<usize>) -> Vec<String> {
    ids.map(|id| format!("w{id}")).collect()
}

fn create_categories() -> Vec<SeedCategory> {
    let categories = json!([
        { "label": "scattered", "words": name_words(SCATTERED_SEEDS) },
        { "label": "theme", "words": name_words(THEME_SEEDS) },
        { "label": "absent", "words": ["zebra"] },
    ]);
    serde_json::from_value(categories).unwrap()
}

fn train_themed() -> Analysis {
    let options = TrainOptions { seed_words: create_categories(), ..TrainOptions::topics(9) };
    train(create_themed_corpus(), &options).unwrap()
}

fn list_categories(model: &Model) -> Vec<(&str, Option<u32>)> {
    let categories = model.training.seed_categories.iter();
    categories.map(|category| (category.label.as_deref().unwrap(), category.topic_id)).collect()
}

fn refine(analysis: &Analysis, changes: serde_json::Value) -> Analysis {
    let changes: Refinement = serde_json::from_value(changes).unwrap();
    Trainer::refine(analysis, &changes, analysis.corpus.clone(), u64::MAX)
        .unwrap()
        .finish()
        .unwrap()
}

#[test]
fn a_theme_stays_small_and_on_its_words_although_subjects_lack_topics() {
    let corpus = create_themed_corpus();
    for (method, random_seed, starts) in
        METHODS.into_iter().flat_map(|method| [(method, 1.0, 1.0), (method, 2.0, 2.0)])
    {
        let seed_words = create_categories();
        let options = TrainOptions { seed_words, random_seed, starts, ..create_options(6, method) };
        let analysis = train(corpus.clone(), &options).unwrap();
        assert_valid(&analysis);
        let model = &analysis.model;
        assert_eq!(
            list_categories(model),
            [("scattered", None), ("theme", Some(1)), ("absent", None)]
        );
        let labels: Vec<_> =
            model.topics.iter().filter_map(|topic| topic.label.as_deref()).collect();
        assert_eq!(labels, ["theme"]);

        let shares = model.compute_topic_shares(0..1);
        assert!(shares[1] < 0.02, "{method:?}: {shares:?}");
        assert!(shares[0] > 0.08 && shares[2] > 0.08, "free topics take subjects: {shares:?}");
        // The commonest words may rank beside these, as the topic holds its own share of each.
        let (columns, own_words) = (0..model.topics.len(), THEME_SEEDS.start..THEME_WORDS.end);
        let probability = model.word_topics.column_sums(own_words.clone())[1];
        assert!(probability > 0.25, "{method:?}: {probability}");
        // Mean-field gives much of a small part of a passage to its larger topics.
        for word in own_words.filter(|_| method == Method::Collapsed) {
            let count_tokens =
                |column: usize| f64::from(model.word_topics.row(word)[column]) * shares[column];
            assert!(
                count_tokens(1) > 0.9 * columns.clone().map(count_tokens).sum::<f64>(),
                "{method:?}: w{word}"
            );
        }
    }
}

#[test]
fn a_rare_subject_stays_small_among_short_texts_of_rare_words() {
    const WORD_COUNT: usize = 6000;
    let config =
        PlantedConfig { documents: 1000, length: 40, words: WORD_COUNT, ..PlantedConfig::new(30) };
    let mut documents = list_documents(&config.generate().corpus);
    let subject = WORD_COUNT..WORD_COUNT + 15;
    documents.extend(
        (0..15).map(|index| (0..7).map(|step| WORD_COUNT + (index + 2 * step) % 15).collect()),
    );
    let corpus = create_corpus(&documents, subject.end, 1);
    for method in METHODS {
        let seed_words = vec![SeedCategory::new("rare", &["w6000", "w6001", "w6002"])];
        let options = TrainOptions { seed_words, ..create_options(12, method) };
        let model = train(corpus.clone(), &options).unwrap().model;
        let words = top_words(&model.word_topics, &corpus, 0, 10);
        assert!(words.iter().all(|word| name_words(subject.clone()).contains(word)), "{words:?}");
        assert!(model.compute_topic_shares(0..1)[0] < 0.01, "{method:?}");
    }
}

#[test]
fn a_theme_stays_small_through_saving_and_a_long_refit() {
    let bytes = model_file::save_analysis(&train_themed()).unwrap();
    let loaded = model_file::load_analysis(&bytes).unwrap();
    let refined = refine(&loaded, json!({ "merge": [[3, 4, 5]], "passes": 60 }));
    assert_eq!(list_categories(&refined.model), list_categories(&loaded.model));
    assert!(refined.model.compute_topic_shares(0..1)[1] < 0.02);
}

#[test]
fn a_category_merged_into_a_free_topic_does_not_expel_that_subject() {
    let analysis = train_themed();
    let share = analysis.model.compute_topic_shares(0..1)[4];
    let merged = refine(&analysis, json!({ "merge": [[4, 1]], "passes": 20 })).model;
    assert_eq!(list_categories(&merged)[1], ("theme", Some(4)));
    assert!(merged.compute_topic_shares(0..1)[merged.find_topic_column(4).unwrap()] > 0.9 * share);
}

#[test]
fn a_refinement_adds_no_topic_for_an_unsupported_category() {
    let analysis = train(create_themed_corpus(), &TrainOptions::topics(8)).unwrap();
    let refined = refine(&analysis, json!({ "seedWords": create_categories() })).model;
    assert_eq!(
        list_categories(&refined),
        [("scattered", None), ("theme", Some(9)), ("absent", None)]
    );
    assert_eq!(refined.topics.len(), 9);
}

#[test]
fn the_expanded_dictionary_lists_a_themes_words_first() {
    let options = DictionaryExpansion { words: 15.0, starts: 3.0 };
    let expanded =
        expand_dictionary(&train_themed(), &options, u64::MAX).unwrap().finish().unwrap();
    let summary: Vec<_> =
        expanded.iter().map(|it| (it.supported, it.topic, it.words.len())).collect();
    assert_eq!(summary, [(false, None, 0), (true, Some(1), 15), (false, None, 0)]);
    let mut words: Vec<_> = expanded[1].words.iter().map(|word| word.word.clone()).collect();
    words.sort();
    assert_eq!(words, name_words(THEME_WORDS));
    assert!(expanded[1].words.iter().all(|word| word.stability == 1.0 && word.score > 0.5));
}

#[test]
fn an_unsupported_categorys_label_is_redacted_too() {
    let options = RedactionOptions { without_words: vec!["absent".into()], keep_rare_words: true };
    let bytes = model_file::save(&train_themed().model.redact(&options).unwrap().unwrap()).unwrap();
    assert!(bytes.windows(9).any(|window| window == b"scattered"));
    assert!(!bytes.windows(6).any(|window| window == b"absent"));
}

#[test]
fn as_many_categories_as_topics_leave_the_other_subjects_topics_of_their_own() {
    let planted = PlantedConfig::new(6).generate();
    let seed_words = vec![create_category(&planted, 0), create_category(&planted, 1)];
    let options = TrainOptions { seed_words, ..TrainOptions::topics(2) };
    let model = train(planted.corpus.clone(), &options).unwrap().model;
    let matches = planted.matches(&model);
    assert_eq!((model.topics.len(), matches[0].topic, matches[1].topic), (7, 0, 1));
    assert!(planted.find_min_similarity(&model) > 0.85, "{matches:?}");
}

#[test]
fn categories_that_cover_the_corpus_get_no_free_topics() {
    let planted = PlantedConfig { alpha: vec![0.05; 3], ..PlantedConfig::new(3) }.generate();
    let seed_words = (0..3).map(|topic| create_category(&planted, topic)).collect();
    let options = TrainOptions { seed_words, ..TrainOptions::topics(3) };
    assert_eq!(train(planted.corpus, &options).unwrap().model.topics.len(), 3);
}
