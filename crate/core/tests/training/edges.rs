use polytopic_core::priors::PriorLearning;
use polytopic_core::runtime::ErrorCode;
use polytopic_core::training::{TopicsOption, TrainError, TrainOptions, Trainer, train};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::planted::{
    METHODS, PlantedConfig, assert_valid, create_corpus, create_options, get_proportions,
};

pub fn create_proptest_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[test]
fn three_documents_of_three_words_give_sound_topics_at_any_count() {
    let corpus = create_corpus(&[vec![0, 1, 2], vec![2, 3, 4], vec![4, 5, 0]], 6, 1);
    for method in METHODS {
        for topics in [1, 2, 3, 5, 10, 1024] {
            assert_valid(&train(corpus.clone(), &create_options(topics, method)).unwrap());
        }
    }
}

#[test]
fn one_word_and_a_huge_count_are_sound() {
    for documents in [vec![vec![0]], vec![vec![0; 300_000], vec![1, 0]]] {
        for method in METHODS {
            assert_valid(
                &train(create_corpus(&documents, 2, 1), &create_options(3, method)).unwrap(),
            );
        }
    }
}

#[test]
fn an_empty_document_keeps_its_row_and_gets_the_prior() {
    let corpus = create_corpus(&[vec![0, 1, 1], vec![], vec![2, 3, 3]], 4, 1);
    for method in METHODS {
        let analysis = train(corpus.clone(), &create_options(2, method)).unwrap();
        let alpha = analysis.model.document_prior.shared_alpha();
        assert!((get_proportions(&analysis, 1)[0] - alpha[0] / (alpha[0] + alpha[1])).abs() < 1e-6);
    }
}

#[test]
fn bad_options_are_named() {
    let corpus = PlantedConfig::new(2).generate().corpus;
    let defaults = TrainOptions::default;
    let cases = [
        ("topics", TrainOptions::topics(0)),
        ("topics", TrainOptions::topics(1025)),
        ("topics", TrainOptions { topics: TopicsOption::Number(2.5), ..defaults() }),
        ("topics", TrainOptions { topics: TopicsOption::Named("many".into()), ..defaults() }),
        ("maxPasses", TrainOptions { max_passes: f64::NAN, ..defaults() }),
        ("alpha", TrainOptions { alpha: Some(0.0), ..defaults() }),
        ("eta", TrainOptions { eta: f64::NAN, ..defaults() }),
        ("starts", TrainOptions { starts: 0.0, ..defaults() }),
        ("randomSeed", TrainOptions { random_seed: -1.0, ..defaults() }),
        ("seedStrength", TrainOptions { seed_strength: f64::INFINITY, ..defaults() }),
    ];
    for (name, options) in cases {
        let error = train(corpus.clone(), &options).unwrap_err();
        assert!(
            error.code() == "invalid-option" && error.to_string().contains(&format!("`{name}`")),
            "{error}"
        );
    }
}

#[test]
fn a_job_that_cannot_fit_is_refused_with_what_would() {
    let (corpus, memory) = (PlantedConfig::new(2).generate().corpus, 30 << 20);
    let start = |topics| Trainer::new(corpus.clone(), &TrainOptions::topics(topics), memory);
    let Err(TrainError::TooLarge { max_topic_count, .. }) = start(1024) else {
        panic!("it was accepted")
    };
    assert!(start(max_topic_count).is_ok() && start(max_topic_count + 1).is_err());
}

proptest! {
    #![proptest_config(create_proptest_config(150))]

    #[test]
    fn every_accepted_option_gives_sound_topics(
        documents in prop::collection::vec(prop::collection::vec(0..24_usize, 1..30), 1..12),
        topics in prop_oneof![1..12_usize, Just(200)],
        method in prop::sample::select(&METHODS[..]),
        [alpha, eta] in prop::array::uniform2(prop::sample::select(&[1e-6, 1e-3, 0.1, 10.0, 1e6][..])),
        learn in any::<bool>(),
        languages in 1..3_usize,
    ) {
        let learn_alpha = if learn { PriorLearning::Asymmetric } else { PriorLearning::Fixed };
        let options = TrainOptions { alpha: Some(alpha), eta, learn_alpha, learn_eta: learn, max_passes: 30.0, ..create_options(topics, method) };
        assert_valid(&train(create_corpus(&documents, 24 / languages, languages), &options).unwrap());
    }
}
