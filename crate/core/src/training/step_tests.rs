//! Unit tests have short steps, so a small corpus takes the paths of a very large one.

use std::sync::Arc;

use super::{Step, TrainOptions, Trainer, train};
use crate::corpus::{Corpus, DocumentTermMatrix, WordCount, WordId};
use crate::model::{Analysis, Method};

const THEMES: u32 = 4;
const THEME_WORDS: u32 = 25;

/// Each passage has half of the words of one theme.
fn corpus() -> Arc<Corpus> {
    let (mut random, mut document_terms) =
        (fastrand::Rng::with_seed(1), DocumentTermMatrix::default());
    for theme in (0..THEMES).cycle().take(400) {
        let words = theme * THEME_WORDS..(theme + 1) * THEME_WORDS;
        let entries = words
            .map(|word| WordCount { word: WordId(word), count: random.u32(..5).saturating_sub(2) });
        document_terms
            .push_document([&entries.filter(|entry| entry.count > 0).collect::<Vec<_>>()[..]]);
    }
    let words = (0..THEMES * THEME_WORDS).map(|word| word.to_string());
    Arc::new(Corpus::from_document_terms(vec![(None, words.collect())], document_terms))
}

fn options(method: Method, starts: f64) -> TrainOptions {
    TrainOptions { method, starts, max_passes: 8.0, ..TrainOptions::topics(THEMES as usize) }
}

fn assert_holds_every_token(analysis: &Analysis) {
    let document_terms = analysis.complete().unwrap().corpus.document_terms();
    for passage in 0..document_terms.passage_count() {
        let tokens: u32 = document_terms.passage(passage).iter().map(|entry| entry.count).sum();
        let counted: f32 = analysis.passage_topics.row(passage).iter().sum();
        assert!((counted / tokens as f32 - 1.0).abs() < 0.03, "{counted} of {tokens} tokens");
    }
}

#[test]
fn a_result_from_any_step_is_whole_and_stays_as_it_was() {
    for (method, starts) in
        [(Method::Collapsed, 1.0), (Method::MeanField, 1.0), (Method::Collapsed, 2.0)]
    {
        let options = options(method, starts);
        let mut trainer = Trainer::new(corpus(), &options, u64::MAX).unwrap();
        let (mut steps, mut held) = (0, Vec::new());
        let finished = loop {
            if let Step::Finished(analysis) = trainer.step().unwrap() {
                break analysis;
            }
            steps += 1;
            if trainer.has_topics() && (steps < 60 || steps % 7 == 0) {
                let block_on = trainer.get_best_analysis().unwrap();
                assert_holds_every_token(&block_on);
                held.push((block_on, trainer.get_best_analysis().unwrap()));
            }
        };
        assert!(steps > 16 * 8, "{method:?}: a round was not cut into slices");
        for (block_on, later) in &held {
            assert!(*block_on.passage_topics == *later.complete().unwrap().passage_topics);
        }
        assert_holds_every_token(&finished);
        let unbroken = train(corpus(), &options).unwrap();
        assert!(finished.model.word_topics == unbroken.model.word_topics);
        assert!(*finished.passage_topics == *unbroken.passage_topics);
    }
}

#[test]
fn slices_find_the_themes_alike_on_any_number_of_threads() {
    let [one, many] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| train(corpus(), &options(Method::Collapsed, 1.0)).unwrap())
    });
    assert!(one.model.word_topics == many.model.word_topics);
    let main_topic = |passage: usize| {
        let row = one.passage_topics.row(passage);
        (0..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap()
    };
    for passage in 0..400 {
        assert_eq!(main_topic(passage), main_topic(passage % THEMES as usize));
        assert_ne!(main_topic(passage), main_topic((passage + 1) % 400));
    }
}
