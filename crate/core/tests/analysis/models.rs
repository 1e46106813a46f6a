use std::sync::Arc;

use polytopic_core::corpus::{Corpus, DocumentTermMatrix, WordCount, WordId};
use polytopic_core::math::Matrix;
use polytopic_core::model::{Analysis, Model, Topic, TrainingRecord};
use polytopic_core::priors::DocumentPrior;

pub const ALPHA: f32 = 0.1;

pub fn count_words(words: &[u32]) -> Vec<WordCount> {
    let mut words = words.to_vec();
    words.sort_unstable();
    let count = |run: &[u32]| WordCount { word: WordId(run[0]), count: run.len() as u32 };
    words.chunk_by(|a, b| a == b).map(count).collect()
}

/// `topics` has a row of word weights for each topic, and a document is a list of passages.
/// Every token is split between the topics in proportion to its probability in them.
pub fn analysis(
    languages: &[(Option<&str>, &str)],
    topics: &[Vec<f32>],
    documents: &[Vec<Vec<u32>>],
) -> Analysis {
    let mut document_terms = DocumentTermMatrix::default();
    for passages in documents {
        let passages: Vec<_> = passages.iter().map(|words| count_words(words)).collect();
        document_terms.push_document(passages.iter().map(Vec::as_slice));
    }
    let create_words = |(name, words): &(Option<&str>, &str)| {
        (name.map(String::from), words.split('|').map(String::from).collect())
    };
    let corpus = Arc::new(Corpus::from_document_terms(
        languages.iter().map(create_words).collect(),
        document_terms,
    ));
    let (vocabulary, document_terms) = (corpus.vocabulary().clone(), corpus.document_terms());

    let mut word_topics = Matrix::zeros(vocabulary.words().len(), topics.len()).unwrap();
    for (column, weights) in topics.iter().enumerate() {
        for language in vocabulary.languages() {
            let total: f32 = weights[language.words.clone()].iter().sum();
            language
                .words
                .clone()
                .for_each(|word| word_topics.row_mut(word)[column] = weights[word] / total);
        }
    }
    let topic = |id| Topic { id, tokens: vec![0.0; languages.len()], ..Topic::default() };
    let mut topics: Vec<_> = (0..topics.len() as u32).map(topic).collect();
    let mut passage_topics = Matrix::zeros(document_terms.passage_count(), topics.len()).unwrap();
    for passage in 0..document_terms.passage_count() {
        for entry in document_terms.passage(passage) {
            let row = word_topics.row(entry.word.index());
            let language =
                vocabulary.languages().iter().position(|it| it.words.contains(&entry.word.index()));
            for (column, topic) in topics.iter_mut().enumerate() {
                let part = entry.count as f32 * row[column] / row.iter().sum::<f32>();
                passage_topics.row_mut(passage)[column] += part;
                topic.tokens[language.unwrap()] += f64::from(part);
            }
        }
    }
    let model = Model {
        vocabulary,
        document_prior: DocumentPrior::shared(&vec![ALPHA; topics.len()], Default::default()),
        components: None,
        classifier: None,
        min_typicality: None,
        document_count: Some(documents.len()),
        word_priors: vec![0.01; languages.len()],
        topics,
        word_topics,
        training: TrainingRecord::default(),
    };
    Analysis {
        model,
        corpus,
        covariates: None,
        passage_topics: passage_topics.into(),
        certainty: None,
        corrections: None,
    }
}

/// Boats (words 0 to 2) and grain (3 to 5). Documents 1 and 5 are empty, and 3 has two passages.
pub fn boats_and_grain() -> Analysis {
    analysis(
        &[(None, "oar|sail|keel|rye|oat|barley")],
        &[vec![3.0, 2.0, 1.0, 0.0, 0.0, 0.0], vec![0.0, 0.0, 0.0, 3.0, 2.0, 1.0]],
        &[
            vec![vec![0, 0, 1, 2]],
            vec![vec![]],
            vec![vec![3, 4, 5, 3]],
            vec![vec![3, 4], vec![0, 1, 1]],
            vec![vec![0, 2, 2, 3]],
            vec![vec![]],
        ],
    )
}

/// The same themes in English (words 0 to 3) and French (4 to 7). No French text is about grain.
pub fn two_languages() -> Analysis {
    analysis(
        &[(Some("en"), "oar|sail|rye|oat"), (Some("fr"), "rame|voile|seigle|avoine")],
        &[
            vec![2.0, 1.0, 0.0, 0.0, 2.0, 1.0, 0.0, 0.0],
            vec![0.0, 0.0, 2.0, 1.0, 0.0, 0.0, 2.0, 1.0],
        ],
        &[vec![vec![0, 1, 4, 5]], vec![vec![2, 3, 2]], vec![vec![4, 4, 5]], vec![vec![0, 0]]],
    )
}

#[track_caller]
pub fn assert_near(found: impl Into<f64>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}
