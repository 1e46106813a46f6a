use polytopic_core::math::Matrix;
use polytopic_core::model::Method;
use polytopic_core::optimizers::mean_field::{Driver, InnerLoop, Parameters};
use polytopic_core::priors::{DocumentPrior, PriorLearning, Priors, WordPrior};
use polytopic_core::training::{SeedCategory, Step, TrainOptions, Trainer};
use proptest::prelude::*;

use crate::edges::create_proptest_config;
use crate::planted::{PlantedConfig, create_corpus, create_options};

/// Written by scripts/reference/mean_field.py.
#[derive(serde::Deserialize)]
struct Reference {
    alpha: f32,
    eta: f32,
    iterations: usize,
    documents: Vec<Vec<usize>>,
    /// A row for each word.
    lambda: Vec<Vec<f32>>,
    next_lambda: Vec<Vec<f32>>,
    gamma: Vec<Vec<f32>>,
    bound: f64,
}

fn matrix(rows: &[Vec<f32>], change: impl Fn(f32) -> f32) -> Matrix {
    let mut matrix = Matrix::zeros(rows.len(), rows[0].len()).unwrap();
    for (index, row) in rows.iter().enumerate() {
        matrix.row_mut(index).iter_mut().zip(row).for_each(|(cell, &value)| *cell = change(value));
    }
    matrix
}

fn assert_close(found: &Matrix, offset: f32, expected: &[Vec<f32>]) {
    for (index, row) in expected.iter().enumerate() {
        for (found, expected) in found.row(index).iter().zip(row) {
            assert!(
                ((found + offset) / expected - 1.0).abs() < 1e-4,
                "{} for {expected}",
                found + offset
            );
        }
    }
}

#[test]
fn one_pass_matches_scikit_learn() {
    let reference: Reference = serde_json::from_str(include_str!("mean_field.json")).unwrap();
    let (words, topics) = (reference.lambda.len(), reference.lambda[0].len());
    let corpus = create_corpus(&reference.documents, words, 1);
    let priors = Priors {
        document: DocumentPrior::shared(&vec![reference.alpha; topics], PriorLearning::Fixed),
        word: WordPrior {
            eta: vec![reference.eta],
            boosts: Vec::new(),
            max_shares: None,
            rare_topics: Vec::new(),
            is_learned: false,
        },
    };
    let counts = matrix(&reference.lambda, |lambda| lambda - reference.eta);
    let mut driver =
        Driver::new(Parameters { counts, languages: std::iter::once(0..words).collect(), priors })
            .unwrap();

    let mut gamma = matrix(&reference.gamma, |_| 1.0);
    let mut statistics = driver.empty_statistics().unwrap();
    let inner = InnerLoop { max_iterations: reference.iterations, tolerance: 0.0 };
    driver
        .map(corpus.document_terms(), 0..gamma.rows(), gamma.vectors_mut(), inner, &mut statistics)
        .unwrap();
    let bound = driver.finish_pass(&mut statistics);

    assert_close(&gamma, 0.0, &reference.gamma);
    assert_close(&driver.parameters().counts, reference.eta, &reference.next_lambda);
    let tokens: usize = reference.documents.iter().map(Vec::len).sum();
    assert!((bound * tokens as f64 / reference.bound - 1.0).abs() < 1e-5, "{bound} for each token");
}

proptest! {
    #![proptest_config(create_proptest_config(60))]

    #[test]
    fn the_bound_never_falls(
        seed in 0..1000_u64,
        topics in 1..14_usize,
        (documents, length) in (2..80_usize, 1..60_usize),
        languages in 1..4_usize,
        learn_alpha in prop::sample::select(&[PriorLearning::Asymmetric, PriorLearning::Symmetric, PriorLearning::Fixed][..]),
        (learn_eta, has_seeds) in any::<(bool, bool)>(),
    ) {
        let corpus = PlantedConfig { seed, documents, length, languages, translated: 0.6, words: 60, ..PlantedConfig::new(5) }.generate().corpus;
        let seed_words = Vec::from_iter(has_seeds.then(|| SeedCategory::new("ones", &["w1*"])));
        let options = TrainOptions { learn_alpha, learn_eta, seed_words, max_passes: 60.0, ..create_options(topics, Method::MeanField) };
        let mut trainer = Trainer::new(corpus, &options, u64::MAX).unwrap();
        let mut bounds = Vec::new();
        while let Step::Working(progress) = trainer.step().unwrap() {
            bounds.extend(progress.map(|progress| progress.bound.unwrap()));
        }
        // The allowance is the rounding of single precision.
        prop_assert!(bounds.len() > 1 && bounds.is_sorted_by(|before, after| *after >= before - 1e-6 * before.abs()), "{bounds:?}");
    }
}
