use std::collections::BTreeSet;

use polytopic_core::priors::PriorLearning;
use polytopic_core::training::{TrainOptions, train};

use crate::planted::{
    METHODS, PlantedConfig, create_corpus, create_options, get_proportions, top_words,
};

/// Both methods are variational, and so learn α somewhat too small.
const ALPHA_ERROR: f64 = 0.25;

#[test]
fn recovers_planted_topics_their_alpha_and_the_documents_shares() {
    let alpha = vec![0.05, 0.05, 0.1, 0.1, 0.2, 0.2, 0.4, 0.6];
    let planted = PlantedConfig {
        alpha: alpha.clone(),
        documents: 1500,
        length: 80,
        ..PlantedConfig::new(8)
    }
    .generate();
    for method in METHODS {
        let analysis = train(planted.corpus.clone(), &create_options(8, method)).unwrap();
        assert!(analysis.model.training.converged);
        let matches = planted.matches(&analysis.model);
        for (found, alpha) in matches.iter().zip(&alpha) {
            assert!(found.similarity > 0.98, "{method:?}: {found:?}");
            let learned = f64::from(analysis.model.document_prior.shared_alpha()[found.topic]);
            assert!(
                (learned / alpha - 1.0).abs() < ALPHA_ERROR,
                "{method:?}: α {learned} for {alpha}"
            );
        }
        let distance = |(document, planted): (usize, &Vec<f64>)| {
            let found = get_proportions(&analysis, document);
            planted
                .iter()
                .zip(&matches)
                .map(|(share, topic_match)| (share - f64::from(found[topic_match.topic])).abs())
                .sum::<f64>()
                / 2.0
        };
        // Eighty tokens alone leave an error of about 0.07.
        let mean = planted.shares.iter().enumerate().map(distance).sum::<f64>() / 1500.0;
        assert!(mean < 0.09, "{method:?}: shares are off by {mean}");
    }
}

#[test]
fn recovers_alpha_from_short_and_from_mixed_documents() {
    for (alpha, length, documents) in
        [(0.05, 8, 8000), (0.2, 15, 4000), (0.02, 100, 800), (1.0, 150, 1200)]
    {
        let planted =
            PlantedConfig { alpha: vec![alpha; 6], length, documents, ..PlantedConfig::new(6) }
                .generate();
        let model = train(planted.corpus.clone(), &TrainOptions::topics(6)).unwrap().model;
        let learned = f64::from(model.document_prior.shared_alpha().iter().sum::<f32>()) / 6.0;
        assert!(planted.find_min_similarity(&model) > 0.95);
        assert!(
            (learned / alpha - 1.0).abs() < ALPHA_ERROR,
            "α {learned} for {alpha}, at {length} tokens"
        );
    }
}

#[test]
fn separates_themes_that_share_no_words_in_a_tiny_corpus() {
    let documents: Vec<Vec<usize>> =
        (0..8).map(|row| (0..3).map(|word| row % 2 * 3 + word).collect()).collect();
    let corpus = create_corpus(&documents, 6, 1);
    for (method, seed) in
        METHODS.into_iter().flat_map(|method| (0..20).map(move |seed| (method, seed)))
    {
        let model = train(
            corpus.clone(),
            &TrainOptions { random_seed: seed.into(), ..create_options(2, method) },
        )
        .unwrap()
        .model;
        let mut found = [0, 1].map(|topic| top_words(&model.word_topics, &corpus, topic, 3));
        found.iter_mut().for_each(|words| words.sort());
        found.sort();
        assert_eq!(found, [["w0", "w1", "w2"], ["w3", "w4", "w5"]], "{method:?}, seed {seed}");
    }
}

#[test]
fn priors_are_learned_only_as_asked() {
    let corpus = PlantedConfig::new(4).generate().corpus;
    for method in METHODS {
        let given = TrainOptions { alpha: Some(0.7), eta: 0.3, ..create_options(4, method) };
        let fixed =
            TrainOptions { learn_alpha: PriorLearning::Fixed, learn_eta: false, ..given.clone() };
        let model = train(corpus.clone(), &fixed).unwrap().model;
        assert_eq!(
            (model.document_prior.shared_alpha().to_vec(), model.word_priors),
            (vec![0.7; 4], vec![0.3])
        );

        let model =
            train(corpus.clone(), &TrainOptions { learn_alpha: PriorLearning::Symmetric, ..given })
                .unwrap()
                .model;
        assert_eq!(
            model.document_prior.shared_alpha(),
            [model.document_prior.shared_alpha()[0]; 4]
        );
        assert!(
            (f64::from(model.document_prior.shared_alpha()[0]) / 0.25 - 1.0).abs() < ALPHA_ERROR,
            "{method:?}: {:?}",
            model.document_prior.shared_alpha()
        );
        assert!(
            (0.03..0.08).contains(&model.word_priors[0]),
            "{method:?}: η {:?} for 0.05",
            model.word_priors
        );
    }
}

#[test]
fn perplexity_is_on_one_scale_for_few_documents_and_for_many() {
    let planted = PlantedConfig { documents: 2000, ..PlantedConfig::new(5) }.generate();
    let model = train(planted.corpus.clone(), &TrainOptions::topics(5)).unwrap().model;
    let mut few = polytopic_core::corpus::DocumentTermMatrix::default();
    (0..5)
        .for_each(|passage| few.push_document([planted.corpus.document_terms().passage(passage)]));
    let (few, many) =
        (model.held_out(&few).unwrap(), model.held_out(planted.corpus.document_terms()).unwrap());
    assert_eq!((few.tokens, many.tokens), (150.0, 60_000.0));
    assert!((0.6..1.6).contains(&(few.perplexity / many.perplexity)), "{few:?} and {many:?}");
}

#[test]
fn topics_stay_apart_in_a_small_corpus_of_rare_words() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut document = |row: usize| {
        // A third of the words are of the document's theme, and the rest of none.
        let word = |index| {
            if index % 3 == 0 { row % 4 * 60 + random.usize(..60) } else { random.usize(..240) }
        };
        (0..20).map(word).collect::<Vec<_>>()
    };
    let corpus = create_corpus(&(0..30).map(&mut document).collect::<Vec<_>>(), 240, 1);
    for method in METHODS {
        let topics = train(corpus.clone(), &create_options(4, method)).unwrap().model.word_topics;
        let words: BTreeSet<_> =
            (0..4).flat_map(|topic| top_words(&topics, &corpus, topic, 8)).collect();
        assert!(words.len() >= 28, "{method:?}: only {} of 32 top words differ", words.len());
    }
}

#[test]
fn few_short_documents_lean_to_their_own_themes() {
    for seed in 0..5 {
        let mut random = fastrand::Rng::with_seed(seed);
        // Five words are from the document's theme, and two are noise.
        let mut generate_document = |row: usize| {
            let generate_word = |index| {
                if index < 5 { row % 4 * 12 + random.usize(..12) } else { 48 + random.usize(..300) }
            };
            (0..7).map(generate_word).collect::<Vec<_>>()
        };
        let documents: Vec<_> = (0..40).map(&mut generate_document).collect();
        let analysis = train(create_corpus(&documents, 348, 1), &TrainOptions::topics(4)).unwrap();
        let top = analysis.topic_proportions(false).find_top_topics(0..40);
        let matching_count = (4..40).filter(|&row| top.top[row] == top.top[row % 4]).count();
        assert!(
            BTreeSet::from_iter(&top.top[..4]).len() == 4 && matching_count >= 34,
            "seed {seed}: {:?}",
            top.top
        );
        let mean_share = top.top_share.iter().sum::<f32>() / 40.0;
        assert!(mean_share > 0.8, "seed {seed}: the mean top share is {mean_share}");
    }
}

#[test]
fn alpha_is_not_lowered_by_topics_that_know_a_small_corpus_by_heart() {
    let config = PlantedConfig {
        alpha: vec![0.1; 8],
        words: 3000,
        documents: 1200,
        length: 12,
        ..PlantedConfig::new(8)
    };
    let model = train(config.generate().corpus, &TrainOptions::topics(8)).unwrap().model;
    let learned = f64::from(model.document_prior.shared_alpha().iter().sum::<f32>()) / 8.0;
    assert!((learned / 0.1 - 1.0).abs() < ALPHA_ERROR, "α {learned} for 0.1");
}
