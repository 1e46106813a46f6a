use polytopic_core::model::Analysis;
use polytopic_core::storage::model_file::{load, save, save_analysis};
use polytopic_core::training::{
    AddedSeeds, Reassignment, Refinement, SeedLists, Step, TrainError, TrainOptions, Trainer, train,
};

use crate::planted::{
    METHODS, PlantedConfig, assert_valid, create_options, get_proportions, top_words,
};
use crate::seeds::create_category;

fn refine(old: &Analysis, changes: Refinement) -> Result<Analysis, TrainError> {
    Trainer::refine(old, &changes, old.corpus.clone(), u64::MAX)?.finish().inspect(assert_valid)
}

fn words(analysis: &Analysis, topic: usize, count: usize) -> Vec<String> {
    top_words(&analysis.model.word_topics, &analysis.corpus, topic, count)
}

fn names(analysis: &Analysis) -> Vec<(u32, Option<&str>)> {
    analysis.model.topics.iter().map(|topic| (topic.id, topic.label.as_deref())).collect()
}

#[test]
fn removing_words_keeps_each_topic_with_its_id_label_and_seeds() {
    let planted = PlantedConfig { languages: 2, ..PlantedConfig::new(5) }.generate();
    for method in METHODS {
        let mut old = train(
            planted.corpus.clone(),
            &TrainOptions {
                seed_words: vec![create_category(&planted, 1)],
                ..create_options(5, method)
            },
        )
        .unwrap();
        old.model.topics[3].label = Some("mine".into());
        let removed = words(&old, 3, 2);
        let new = refine(
            &old,
            Refinement {
                remove_words: SeedLists::AnyLanguage(removed.clone()),
                ..Refinement::default()
            },
        )
        .unwrap();
        assert_eq!(names(&new), names(&old));
        assert!(removed.iter().all(|word| !new.model.vocabulary.words().contains(word)));
        for topic in 0..5 {
            let retained_count = words(&new, topic, 10)
                .iter()
                .filter(|word| words(&old, topic, 12).contains(word))
                .count();
            assert!(retained_count >= 9, "{method:?}: topic {topic} kept {retained_count} words");
        }
        let seeds = |analysis: &Analysis| {
            analysis.model.topics[0]
                .seeds
                .iter()
                .map(|word| analysis.model.vocabulary.words()[word.index()].clone())
                .collect::<Vec<_>>()
        };
        assert_eq!(seeds(&new), seeds(&old));
    }
}

#[test]
fn merged_topics_stay_merged_and_ids_are_never_used_again() {
    let planted = PlantedConfig::new(5).generate();
    for method in METHODS {
        let mut old = train(planted.corpus.clone(), &create_options(5, method)).unwrap();
        old.model.topics[4].label = Some("four".into());
        let merged =
            refine(&old, Refinement { merge: vec![vec![1, 4]], ..Refinement::default() }).unwrap();
        assert_eq!(names(&merged), [(0, None), (1, Some("four")), (2, None), (3, None)]);
        assert!(
            [1, 4].iter().all(|&topic| words(&merged, 1, 8).contains(&words(&old, topic, 1)[0]))
        );

        let (topic, label) = (None, Some("again".into()));
        let seeds = AddedSeeds {
            topic,
            label,
            words: SeedLists::AnyLanguage(words(&old, 4, 3)),
            exclude: SeedLists::default(),
        };
        let split =
            refine(&merged, Refinement { seed_words: vec![seeds], ..Refinement::default() })
                .unwrap();
        assert_eq!(names(&split)[4], (5, Some("again")));
        let found =
            words(&split, 4, 10).iter().filter(|word| words(&old, 4, 10).contains(word)).count();
        assert!(found >= 7, "{method:?}: the new topic found {found} of its words");
    }
}

fn train_short_documents() -> Analysis {
    let config = PlantedConfig { length: 8, ..PlantedConfig::new(10) };
    train(config.generate().corpus, &TrainOptions::topics(10)).unwrap()
}

#[test]
fn empty_refinement_changes_no_byte() {
    let old = train_short_documents();
    for changes in [
        Refinement::default(),
        Refinement { merge: vec![vec![3], vec![2, 2]], ..Refinement::default() },
    ] {
        assert!(
            save_analysis(&refine(&old, changes).unwrap()).unwrap() == save_analysis(&old).unwrap()
        );
    }
}

#[test]
fn merge_sums_shares_joins_labels_and_agrees_with_inference() {
    let mut old = train_short_documents();
    for (id, label) in [(1, "cards"), (4, "fees"), (9, "cards")] {
        old.model.set_label(id, label).unwrap();
    }
    let merged =
        refine(&old, Refinement { merge: vec![vec![4, 9], vec![9, 1]], ..Refinement::default() })
            .unwrap();
    assert_eq!(names(&merged)[3], (4, Some("fees / cards")));
    for document in 0..600 {
        let before = get_proportions(&old, document);
        let expected = [
            before[0],
            before[2],
            before[3],
            before[1] + before[4] + before[9],
            before[5],
            before[6],
            before[7],
            before[8],
        ];
        assert!(
            get_proportions(&merged, document)
                .iter()
                .zip(expected)
                .all(|(actual, expected)| (actual - expected).abs() < 1e-6)
        );
    }
    let loaded = load(&save(&merged.model).unwrap()).unwrap();
    assert!(loaded.infer(old.corpus.document_terms()).unwrap() == *merged.passage_topics);
}

#[test]
fn removing_a_word_changes_only_the_rows_that_held_it() {
    let old = train_short_documents();
    let word = words(&old, 0, 1);
    let word_id = old.model.vocabulary.find_word_id(0, &word[0]).unwrap();
    let new = refine(
        &old,
        Refinement { remove_words: SeedLists::AnyLanguage(word), ..Refinement::default() },
    )
    .unwrap();
    for row in 0..600 {
        let has_word =
            old.corpus.document_terms().passage(row).iter().any(|entry| entry.word == word_id);
        assert_eq!(new.passage_topics.row(row) != old.passage_topics.row(row), has_word);
    }
    assert!(new.model.infer(new.corpus.document_terms()).unwrap() == *new.passage_topics);
}

#[test]
fn refit_lists_exactly_the_rows_that_changed_topic() {
    let old = train_short_documents();
    let mut trainer = Trainer::refine(
        &old,
        &Refinement { refit: true, ..Refinement::default() },
        old.corpus.clone(),
        u64::MAX,
    )
    .unwrap();
    let new = loop {
        if let Step::Finished(analysis) = trainer.step().unwrap() {
            break analysis;
        }
    };
    let [before, after] =
        [&old, &new].map(|analysis| analysis.topic_proportions(false).find_top_topics(0..600).top);
    let changed = (0..600).filter(|&row| before[row] != after[row]);
    let expected: Vec<_> = changed
        .map(|document| Reassignment { document, from: before[document], to: after[document] })
        .collect();
    assert!(!expected.is_empty());
    assert_eq!(trainer.take_reassignments(), expected);
}

#[test]
fn an_unknown_topic_or_word_is_named() {
    let old = train(PlantedConfig::new(2).generate().corpus, &TrainOptions::topics(2)).unwrap();
    let message = |changes| refine(&old, changes).unwrap_err().to_string();
    assert!(
        message(Refinement { merge: vec![vec![0, 9]], ..Refinement::default() })
            .contains("`merge` names topic 9")
    );
    let remove_words = SeedLists::AnyLanguage(vec!["zebra".into()]);
    assert!(message(Refinement { remove_words, ..Refinement::default() }).contains("\"zebra\""));
}
