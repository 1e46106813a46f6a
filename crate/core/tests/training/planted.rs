//! Corpora drawn from a known model.

use std::collections::BTreeMap;
use std::sync::Arc;

use polytopic_core::corpus::{Corpus, DocumentTermMatrix, WordCount, WordId};
use polytopic_core::math::Matrix;
use polytopic_core::model::topic_matching::{Match, match_columns};
use polytopic_core::model::{Analysis, Method, Model};
use polytopic_core::training::TrainOptions;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rand_distr::weighted::WeightedIndex;
use rand_distr::{Distribution, Gamma};

pub const METHODS: [Method; 2] = [Method::Collapsed, Method::MeanField];

pub fn create_options(topics: usize, method: Method) -> TrainOptions {
    TrainOptions { method, ..TrainOptions::topics(topics) }
}

#[derive(Clone)]
pub struct PlantedConfig {
    pub alpha: Vec<f64>,
    /// In each language.
    pub words: usize,
    pub documents: usize,
    /// Tokens on each side.
    pub length: usize,
    pub languages: usize,
    /// The share of documents with all their sides. The others have one.
    pub translated: f64,
    pub seed: u64,
}

pub struct Planted {
    pub corpus: Arc<Corpus>,
    pub word_topics: Matrix,
    pub shares: Vec<Vec<f64>>,
}

impl PlantedConfig {
    pub fn new(topics: usize) -> Self {
        let alpha = vec![(1.0 / topics as f64).max(0.05); topics];
        Self {
            alpha,
            words: 500,
            documents: 600,
            length: 60,
            languages: 1,
            translated: 1.0,
            seed: 1,
        }
    }

    pub fn generate(&self) -> Planted {
        let random = &mut SmallRng::seed_from_u64(self.seed);
        let topics = self.alpha.len();
        let mut word_topics = Matrix::zeros(self.words * self.languages, topics).unwrap();
        let mut word_draws = Vec::new();
        for index in 0..self.languages * topics {
            let probabilities = dirichlet(&vec![0.05; self.words], random);
            for (word, &probability) in probabilities.iter().enumerate() {
                word_topics.row_mut(index / topics * self.words + word)[index % topics] =
                    probability as f32;
            }
            word_draws.push(WeightedIndex::new(probabilities).unwrap());
        }
        let shares: Vec<_> = (0..self.documents).map(|_| dirichlet(&self.alpha, random)).collect();
        let documents = shares.iter().enumerate().map(|(document, shares)| {
            let topic_draw = WeightedIndex::new(shares).unwrap();
            let is_translated = random.random_bool(self.translated);
            let document_languages = (0..self.languages)
                .filter(|&language| is_translated || language == document % self.languages);
            let tokens =
                document_languages.flat_map(|language| std::iter::repeat_n(language, self.length));
            tokens
                .map(|language| {
                    language * self.words
                        + word_draws[language * topics + topic_draw.sample(random)].sample(random)
                })
                .collect()
        });
        let corpus = create_corpus(&documents.collect::<Vec<_>>(), self.words, self.languages);
        Planted { corpus, word_topics, shares }
    }
}

fn dirichlet(prior: &[f64], random: &mut SmallRng) -> Vec<f64> {
    let draws: Vec<f64> = prior
        .iter()
        .map(|&shape| Gamma::new(shape, 1.0).unwrap().sample(random) + 1e-300)
        .collect();
    let total: f64 = draws.iter().sum();
    draws.into_iter().map(|generate| generate / total).collect()
}

/// Documents of word ids. Word 7 is "w7", and the languages are "l0", "l1" and so on.
pub fn create_corpus(documents: &[Vec<usize>], words: usize, languages: usize) -> Arc<Corpus> {
    let mut document_terms = DocumentTermMatrix::default();
    for tokens in documents {
        let mut counts = BTreeMap::new();
        tokens.iter().for_each(|&word| *counts.entry(WordId(word as u32)).or_insert(0) += 1);
        let counts: Vec<_> =
            counts.into_iter().map(|(word, count)| WordCount { word, count }).collect();
        document_terms.push_document([&counts[..]]);
    }
    let create_words = |language: usize| {
        let ids = language * words..(language + 1) * words;
        (
            (languages > 1).then(|| format!("l{language}")),
            ids.map(|word| format!("w{word}")).collect(),
        )
    };
    Arc::new(Corpus::from_document_terms(
        (0..languages).map(create_words).collect(),
        document_terms,
    ))
}

impl Planted {
    /// Each planted topic's partner in the model.
    pub fn matches(&self, model: &Model) -> Vec<Match> {
        match_columns(&self.word_topics, &model.word_topics).unwrap()
    }

    pub fn find_min_similarity(&self, model: &Model) -> f32 {
        self.matches(model).iter().map(|found| found.similarity).fold(1.0, f32::min)
    }

    /// A planted topic's likeliest words in the first language.
    pub fn top_words(&self, topic: usize, count: usize) -> Vec<String> {
        top_words(&self.word_topics, &self.corpus, topic, count)
    }
}

pub fn top_words(word_topics: &Matrix, corpus: &Corpus, topic: usize, count: usize) -> Vec<String> {
    let (words, first_language) =
        (corpus.vocabulary().words(), corpus.vocabulary().languages()[0].words.clone());
    let best = polytopic_core::model::find_top_words(word_topics, first_language, count);
    best[topic].iter().map(|word| words[word.index()].clone()).collect()
}

pub fn get_proportions(analysis: &Analysis, document: usize) -> Vec<f32> {
    let rows = analysis.topic_proportions(false);
    rows.compute_row(document, &mut rows.create_scratch()).to_vec()
}

/// Every prior is positive, and every distribution is finite and sums to 1.
pub fn assert_valid(analysis: &Analysis) {
    let model = &analysis.model;
    assert!(
        model
            .document_prior
            .shared_alpha()
            .iter()
            .chain(&model.word_priors)
            .all(|&prior| prior > 0.0 && prior.is_finite())
    );
    assert_eq!(model.training.log_likelihood.is_finite(), model.training.passes > 0);
    assert!(
        model.word_topics.vectors().iter().flat_map(|vector| vector.to_array()).all(|p| p >= 0.0)
    );
    for language in model.vocabulary.languages() {
        for total in model.word_topics.column_sums(language.words.clone()) {
            assert!((total - 1.0).abs() < 1e-4, "a topic sums to {total}");
        }
    }
    for document in 0..analysis.corpus.document_terms().document_count() {
        let shares = get_proportions(analysis, document);
        assert!(
            shares.iter().all(|&share| share >= 0.0)
                && (shares.iter().sum::<f32>() - 1.0).abs() < 1e-4
        );
    }
    let tokens: f64 = model.topics.iter().flat_map(|topic| &topic.tokens).sum();
    let given: f64 =
        analysis.corpus.document_terms().entries().iter().map(|entry| f64::from(entry.count)).sum();
    assert!((tokens / given - 1.0).abs() < 1e-3, "{tokens} tokens of {given}");
}

/// The documents of `corpus` as lists of word ids.
pub fn list_documents(corpus: &Corpus) -> Vec<Vec<usize>> {
    let expand = |entry: &WordCount| std::iter::repeat_n(entry.word.index(), entry.count as usize);
    let matrix = corpus.document_terms();
    (0..matrix.document_count())
        .map(|index| matrix.document(index).iter().flat_map(expand).collect())
        .collect()
}
