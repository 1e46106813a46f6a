use polytopic_core::training::{
    TopicCounts, TopicsOption, TrainOptions, compare_topic_counts, train,
};

use crate::planted::{
    METHODS, PlantedConfig, assert_valid, create_corpus, create_options, list_documents,
};

fn automatic(options: TrainOptions) -> TrainOptions {
    TrainOptions { topics: TopicsOption::Named("auto".into()), ..options }
}

#[test]
fn auto_finds_the_planted_count() {
    for (topics, method) in [4, 7, 13, 22].into_iter().zip(METHODS.into_iter().cycle()) {
        let corpus =
            PlantedConfig { documents: 1000, ..PlantedConfig::new(topics) }.generate().corpus;
        let found =
            train(corpus, &automatic(create_options(1, method))).unwrap().model.topics.len();
        assert!(found.abs_diff(topics) * 5 <= topics, "{found} for {topics}");
    }
}

#[test]
fn auto_copes_with_a_corpus_too_small_to_hold_any_out() {
    assert_valid(
        &train(create_corpus(&[vec![0, 1, 2]], 3, 1), &automatic(TrainOptions::default())).unwrap(),
    );
}

#[test]
fn a_comparison_suggests_the_planted_count() {
    let counts = TopicCounts { counts: vec![2.0, 6.0, 30.0] };
    let job = compare_topic_counts(
        PlantedConfig::new(6).generate().corpus,
        &counts,
        &TrainOptions::default(),
        u64::MAX,
    );
    let scores = job.unwrap().finish().unwrap();
    assert_eq!(
        scores.iter().map(|score| (score.topics, score.suggested)).collect::<Vec<_>>(),
        [(2, false), (6, true), (30, false)]
    );
    assert!(
        scores[1].perplexity < 0.8 * scores[0].perplexity
            && scores[1].coherence > scores[0].coherence
    );
}

#[test]
fn auto_ignores_duplicate_documents() {
    let config = PlantedConfig { documents: 400, words: 3000, length: 25, ..PlantedConfig::new(4) };
    let mut documents = list_documents(&config.generate().corpus);
    let choose_count = |documents: &[Vec<usize>]| {
        train(create_corpus(documents, 3000, 1), &automatic(TrainOptions::default()))
            .unwrap()
            .model
            .topics
            .len()
    };
    let expected = choose_count(&documents);
    documents.extend_from_within(..);
    documents.extend_from_within(..100);
    let actual = choose_count(&documents);
    assert!(actual.abs_diff(expected) <= 1, "{actual} topics with duplicates, {expected} without");
}

#[test]
fn held_out_perplexity_is_not_lowered_by_duplicates() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<Vec<usize>> =
        (0..120).map(|_| (0..30).map(|_| random.usize(..1000)).collect()).collect();
    let corpus = create_corpus(&[&noise[..], &noise, &noise].concat(), 1000, 1);
    let counts = TopicCounts { counts: vec![60.0, 60.0] };
    let scores = compare_topic_counts(corpus, &counts, &TrainOptions::default(), u64::MAX)
        .unwrap()
        .finish()
        .unwrap();
    // No model predicts unseen uniform noise better than 1 in 1,000. A memorized text scores under 100.
    assert!(scores.len() == 1 && scores[0].perplexity > 950.0, "{scores:?}");
}
