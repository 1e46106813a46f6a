use polytopic_core::training::{SeedCategory, SeedLists, TrainOptions, train};

use crate::planted::{METHODS, PlantedConfig, assert_valid, create_options};
use crate::seeds::create_category;

#[test]
fn topics_line_up_across_languages_even_when_few_documents_are_translated() {
    for (method, translated) in
        METHODS.into_iter().flat_map(|method| [(method, 1.0), (method, 0.1)])
    {
        let planted =
            PlantedConfig { languages: 3, translated, documents: 1200, ..PlantedConfig::new(8) }
                .generate();
        let analysis = train(planted.corpus.clone(), &create_options(8, method)).unwrap();
        assert_valid(&analysis);
        assert_eq!(analysis.model.word_priors.len(), 3);
        // The cosine runs over the words of all languages, so one wrong side would give about 2/3.
        assert!(planted.find_min_similarity(&analysis.model) > 0.95, "{method:?} at {translated}");
    }
}

#[test]
fn seeds_in_one_language_lead_the_others() {
    let planted = PlantedConfig { languages: 2, ..PlantedConfig::new(6) }.generate();
    for method in METHODS {
        let seed_words = vec![create_category(&planted, 4)];
        let model = train(
            planted.corpus.clone(),
            &TrainOptions { seed_words, ..create_options(6, method) },
        )
        .unwrap()
        .model;
        assert!(planted.matches(&model)[4].topic == 0 && planted.find_min_similarity(&model) > 0.9);
    }
}

#[test]
fn seeds_in_a_language_that_the_corpus_lacks_are_an_error() {
    let words = SeedLists::ByLanguage([("de".into(), vec!["w1".into()])].into());
    let seed_words = vec![SeedCategory { words, ..SeedCategory::new("war", &[]) }];
    let corpus = PlantedConfig { languages: 2, ..PlantedConfig::new(2) }.generate().corpus;
    let error = train(corpus, &TrainOptions { seed_words, ..TrainOptions::topics(2) }).unwrap_err();
    assert_eq!(
        error.to_string(),
        "seed category \"war\" has words in \"de\", but the corpus's languages are l0, l1"
    );
}
