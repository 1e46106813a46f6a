use polytopic_core::model::Analysis;
use polytopic_core::training::{SeedCategory, Step, TopicsOption, TrainOptions, Trainer, train};

use crate::planted::{
    METHODS, PlantedConfig, assert_valid, create_corpus, create_options, list_documents,
};

fn assert_same(left: &Analysis, right: &Analysis) {
    assert!(
        left.model.word_topics == right.model.word_topics
            && *left.passage_topics == *right.passage_topics
    );
    assert_eq!(left.model.document_prior, right.model.document_prior);
    assert_eq!(
        (&left.model.topics, &left.model.training, &left.certainty),
        (&right.model.topics, &right.model.training, &right.certainty)
    );
}

#[test]
fn one_seed_gives_the_same_bytes_at_1_2_and_7_threads() {
    let corpus =
        PlantedConfig { languages: 2, translated: 0.5, documents: 300, ..PlantedConfig::new(6) }
            .generate()
            .corpus;
    for method in METHODS {
        let options = TrainOptions {
            starts: 2.0,
            max_passes: 10.0,
            seed_words: vec![SeedCategory::new("a", &["w1*"])],
            ..create_options(7, method)
        };
        let [one, two, seven] = [1, 2, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| train(corpus.clone(), &options).unwrap())
        });
        assert_same(&one, &two);
        assert_same(&one, &seven);
        let other = train(corpus.clone(), &TrainOptions { random_seed: 2.0, ..options }).unwrap();
        assert!(other.model.word_topics != one.model.word_topics);
    }
}

#[test]
fn a_result_can_be_taken_after_any_step_and_changes_nothing() {
    let corpus = PlantedConfig { documents: 100, ..PlantedConfig::new(3) }.generate().corpus;
    for method in METHODS {
        let options = TrainOptions { starts: 2.0, max_passes: 4.0, ..create_options(3, method) };
        let mut trainer = Trainer::new(corpus.clone(), &options, u64::MAX).unwrap();
        let finished = loop {
            if let Step::Finished(analysis) = trainer.step().unwrap() {
                break analysis;
            }
            if !trainer.has_topics() {
                continue;
            }
            assert_valid(trainer.get_best_analysis().unwrap().complete().unwrap());
            assert_eq!(trainer.get_current_model().unwrap().topics.len(), 3);
        };
        assert_same(&finished, &train(corpus.clone(), &options).unwrap());
    }
}

#[test]
fn row_order_changes_neither_topics_nor_rows() {
    let mut documents = list_documents(
        &PlantedConfig { documents: 200, length: 12, ..PlantedConfig::new(6) }.generate().corpus,
    );
    documents.extend([documents[0].clone(), Vec::new()]);
    let mut order = Vec::from_iter(0..documents.len());
    fastrand::Rng::with_seed(1).shuffle(&mut order);
    let shuffled: Vec<_> = order.iter().map(|&index| documents[index].clone()).collect();
    let automatic = TrainOptions {
        topics: TopicsOption::Named("auto".into()),
        starts: 2.0,
        ..TrainOptions::default()
    };
    for options in METHODS.map(|method| create_options(9, method)).into_iter().chain([automatic]) {
        let [original, permuted] = [&documents, &shuffled]
            .map(|documents| train(create_corpus(documents, 500, 1), &options).unwrap());
        assert!(original.model.word_topics == permuted.model.word_topics);
        for (row, &source_row) in order.iter().enumerate() {
            assert_eq!(permuted.passage_topics.row(row), original.passage_topics.row(source_row));
        }
    }
}

#[test]
fn training_rows_equal_inferred_rows() {
    let corpus =
        PlantedConfig { documents: 200, length: 12, ..PlantedConfig::new(6) }.generate().corpus;
    for (method, starts) in METHODS.into_iter().flat_map(|method| [(method, 1.0), (method, 2.0)]) {
        let analysis =
            train(corpus.clone(), &TrainOptions { starts, ..create_options(9, method) }).unwrap();
        assert!(*analysis.passage_topics == analysis.model.infer(corpus.document_terms()).unwrap());
    }
}
