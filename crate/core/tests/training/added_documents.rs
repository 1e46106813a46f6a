use std::sync::Arc;

use polytopic_core::corpus::Corpus;
use polytopic_core::model::Analysis;
use polytopic_core::training::{Refinement, Trainer, train};
use serde_json::{from_value, json};

use crate::planted::{
    METHODS, PlantedConfig, assert_valid, create_options, list_documents, top_words,
};

fn create_text_corpus(texts: &[String]) -> Arc<Corpus> {
    Arc::new(
        Corpus::from_texts(
            texts,
            from_value(json!({ "phrases": false, "numbers": "all", "minDocuments": 1 })).unwrap(),
        )
        .unwrap(),
    )
}

fn add_documents(old: &Analysis, texts: &[String], refit: bool) -> Analysis {
    let mut tokenized = old.corpus.vocabulary().create_tokenized_corpus();
    tokenized.push_texts(texts).unwrap();
    let corpus = Arc::new(old.corpus.with_documents(tokenized).unwrap());
    let changes = Refinement { refit, ..Refinement::default() };
    Trainer::refine(old, &changes, corpus, u64::MAX)
        .unwrap()
        .finish()
        .inspect(assert_valid)
        .unwrap()
}

/// Texts over one set of words. Another `seed` gives other subjects.
fn generate_texts(topic_count: usize, documents: usize, seed: u64) -> Vec<String> {
    let config = PlantedConfig {
        documents,
        words: 2000,
        length: 20,
        seed,
        alpha: vec![0.05; topic_count],
        ..PlantedConfig::new(topic_count)
    };
    let join = |words: Vec<usize>| {
        words.iter().map(|word| format!("w{word}")).collect::<Vec<_>>().join(" ")
    };
    list_documents(&config.generate().corpus).into_iter().map(join).collect()
}

fn list_top_words(analysis: &Analysis, topic: usize, count: usize) -> Vec<String> {
    top_words(&analysis.model.word_topics, &analysis.corpus, topic, count)
}

#[test]
fn new_words_join_old_topics() {
    let repeat = |themes: [&str; 2], count| {
        (0..count).map(|row: usize| themes[row % 2].to_owned()).collect::<Vec<_>>()
    };
    let corpus = create_text_corpus(&repeat(
        ["oar sail keel mast oar sail", "rye oat barley wheat rye oat"],
        40,
    ));
    for method in METHODS {
        let old = train(corpus.clone(), &create_options(2, method)).unwrap();
        let new = add_documents(
            &old,
            &repeat(["rudder oar keel rudder", "millet rye wheat millet"], 10),
            false,
        );
        let boats = usize::from(!list_top_words(&old, 0, 4).contains(&"oar".into()));
        assert_eq!((new.passage_topics.rows(), new.model.topics.len()), (50, 2));
        assert!(list_top_words(&new, boats, 5).contains(&"rudder".into()));
        assert!(list_top_words(&new, 1 - boats, 5).contains(&"millet".into()));
    }
}

#[test]
fn more_of_the_same_adds_no_topic_and_changes_no_old_row() {
    let texts = generate_texts(6, 1200, 1);
    let old = train(create_text_corpus(&texts[..400]), &create_options(6, METHODS[0])).unwrap();
    for added in [&texts[400..450], &texts[400..]] {
        let new = add_documents(&old, added, false);
        assert_eq!(new.model.topics.len(), 6);
        assert!(
            new.topic_proportions(false).to_matrix(0..400).unwrap()
                == old.topic_proportions(false).to_matrix(0..400).unwrap()
        );
    }
}

#[test]
fn new_subject_gets_a_new_topic_and_old_topics_stay() {
    let texts = generate_texts(6, 700, 1);
    let added = [&generate_texts(1, 100, 2), &texts[600..], &texts[..1]].concat();
    for (method, refit) in METHODS.into_iter().flat_map(|method| [(method, false), (method, true)])
    {
        let old = train(create_text_corpus(&texts[..600]), &create_options(6, method)).unwrap();
        let new = add_documents(&old, &added, refit);
        assert_eq!(
            new.model.topics.iter().map(|topic| topic.id).collect::<Vec<_>>(),
            [0, 1, 2, 3, 4, 5, 6]
        );
        let top = new.topic_proportions(false).find_top_topics(0..801).top;
        let count_in_new_topic =
            |rows: std::ops::Range<usize>| top[rows].iter().filter(|&&id| id == 6).count();
        assert_eq!([0..600, 600..700, 700..800].map(count_in_new_topic), [0, 100, 0]);
        assert_eq!(new.passage_topics.row(800), new.passage_topics.row(0));
        if !refit {
            assert!(
                (0..600)
                    .all(|row| new.passage_topics.row(row)[..6] == *old.passage_topics.row(row))
            );
            assert!((0..6).all(|topic| list_top_words(&new, topic, 10) == list_top_words(&old, topic, 10)));
        }
    }
}
