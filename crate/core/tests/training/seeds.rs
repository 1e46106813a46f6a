use polytopic_core::training::{
    SeedCategory, SeedFlag, SeedLists, TrainOptions, audit_seeds, train,
};

use crate::planted::{METHODS, Planted, PlantedConfig, create_corpus, create_options};

/// Three words that are mostly one planted topic's, though not its very likeliest.
pub fn create_category(planted: &Planted, topic: usize) -> SeedCategory {
    let is_own = |word: &&str| {
        let row = planted.word_topics.row(word[1..].parse().unwrap());
        row[topic] > 0.8 * row.iter().sum::<f32>()
    };
    let words = planted.top_words(topic, 20);
    let seeds: Vec<_> = words[3..].iter().map(String::as_str).filter(is_own).take(3).collect();
    SeedCategory::new(&format!("planted {topic}"), &seeds)
}

#[test]
fn seeded_topics_come_first_and_learn_their_other_words_at_any_corpus_size() {
    for (method, documents) in
        METHODS.into_iter().flat_map(|method| [(method, 200), (method, 4000)])
    {
        let planted = PlantedConfig { documents, ..PlantedConfig::new(8) }.generate();
        let seed_words = vec![create_category(&planted, 5), create_category(&planted, 2)];
        let model = train(
            planted.corpus.clone(),
            &TrainOptions { seed_words, ..create_options(8, method) },
        )
        .unwrap()
        .model;
        let matches = planted.matches(&model);
        assert_eq!(
            (matches[5].topic, matches[2].topic),
            (0, 1),
            "{method:?} on {documents} documents"
        );
        assert!(planted.find_min_similarity(&model) > 0.85, "{method:?}: {matches:?}");
        assert_eq!(
            (model.topics[0].label.as_deref(), model.topics[0].seeds.len()),
            (Some("planted 5"), 3)
        );
        assert!(model.topics[2].seeds.is_empty());
    }
}

#[test]
fn the_audit_counts_every_match_and_honours_exclusions() {
    let corpus = create_corpus(&[vec![1, 10, 10, 10, 11, 11, 2, 2]], 12, 1);
    let exclude = SeedLists::AnyLanguage(vec!["w10".into()]);
    let categories = [
        SeedCategory { exclude, ..SeedCategory::new("ones", &["w1*"]) },
        SeedCategory::new("others", &["w2", "w11"]),
    ];
    let audit = audit_seeds(corpus.vocabulary(), &categories).unwrap();
    let matches: Vec<_> = audit[0].patterns[0]
        .matches
        .iter()
        .map(|found| (&*found.word, found.count, found.excluded, found.shared))
        .collect();
    assert_eq!(
        matches,
        [("w10", 3.0, true, false), ("w11", 2.0, false, true), ("w1", 1.0, false, false)]
    );
    assert_eq!(
        (audit[0].tokens, &audit[0].flags[..]),
        (3.0, &[SeedFlag::OneWord, SeedFlag::Overlapping][..])
    );

    let model =
        train(corpus, &TrainOptions { seed_words: categories.to_vec(), ..TrainOptions::topics(2) })
            .unwrap()
            .model;
    assert_eq!(model.topics[0].seeds.iter().map(|word| word.0).collect::<Vec<_>>(), [1, 11]);
}

#[test]
fn more_categories_than_topics_names_the_first_that_is_left_out() {
    let seed_words = ["a", "b", "c"].map(|label| SeedCategory::new(label, &["w1"])).to_vec();
    let error = train(
        PlantedConfig::new(2).generate().corpus,
        &TrainOptions { seed_words, ..TrainOptions::topics(2) },
    )
    .unwrap_err();
    assert!(
        error
            .to_string()
            .contains("3 categories, but there are only 2 topics, so category 3 (\"c\")"),
        "{error}"
    );
}
