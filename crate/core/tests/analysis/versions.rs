//! Files that each version of the format wrote. Once a version is released, its files never change.

use std::path::PathBuf;
use std::sync::Arc;

use polytopic_core::corpus::{Content, CorpusBuilder, DocumentText};
use polytopic_core::model::Model;
use polytopic_core::query::{TopicOptions, assign_token_topics, describe_topics};
use polytopic_core::storage::model_file::{self, VERSION};
use polytopic_core::training::train;
use serde_json::{from_value, json};

const TEXTS: [[&str; 2]; 2] = [
    ["The boats sail from New York. A boat sails.", "Les bateaux et la voile. Le bateau à voile."],
    [
        "The farmers grow rye. A farmer grows oats.",
        "Les fermiers et le seigle. Le fermier et l'avoine.",
    ],
];

fn fixture(version: u32, kind: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join(format!("tests/fixtures/version-{version}.{kind}"))
}

#[test]
#[ignore = "run it once, when a version is added"]
fn write_the_fixtures_of_this_version() {
    let options =
        json!({ "aligned": true, "stem": true, "phrases": false, "keepPhrases": ["new york"] });
    let mut builder = CorpusBuilder::new(from_value(options).unwrap()).unwrap();
    for document in 0..20 {
        let create_text = |(language, text)| DocumentText {
            document_index: document,
            language: Some(language),
            content: Content::Text(text),
        };
        let texts: Vec<_> =
            ["en", "fr"].into_iter().zip(TEXTS[document % 2]).map(create_text).collect();
        builder.documents_mut().push(&texts).unwrap();
    }
    let options =
        json!({ "topics": 2, "starts": 2, "seedWords": [{ "label": "sea", "words": ["boat"] }] });
    let analysis =
        train(Arc::new(builder.finish().unwrap()), &from_value(options).unwrap()).unwrap();
    std::fs::write(fixture(VERSION, "model"), model_file::save(&analysis.model).unwrap()).unwrap();
    std::fs::write(fixture(VERSION, "analysis"), model_file::save_analysis(&analysis).unwrap())
        .unwrap();
}

fn assert_whole(model: &Model) {
    let sea = &describe_topics(model, &TopicOptions::default()).unwrap()[0];
    assert_eq!((&sea.label[..], sea.seeds.len(), model.training.starts), ("sea", 1, 2));
    assert!(sea.stability.unwrap() > 0.9);
    let topics = |text, language| {
        let tokens = assign_token_topics(model, text, Some(language), None).unwrap();
        tokens.iter().map(|token| (token.end - token.start, token.topic)).collect::<Vec<_>>()
    };
    // The stemmer and the phrase must have come along.
    assert_eq!(topics("Sailing to New York, growing rye", "en"), [(7, 0), (8, 0), (7, 1), (3, 1)]);
    assert_eq!(topics("le seigle", "fr"), [(6, 1)]);
}

#[test]
fn the_files_of_every_version_open_whole() {
    for version in 1..=VERSION {
        let read = |kind| std::fs::read(fixture(version, kind)).unwrap();
        assert_whole(&model_file::load(&read("model")).unwrap());
        let analysis = model_file::load_analysis(&read("analysis")).unwrap();
        assert_whole(&analysis.model);
        assert_eq!(analysis.topic_proportions(false).find_top_topics(0..20).top, [0, 1].repeat(10));
        assert_eq!(analysis.certainty.unwrap().len(), 20);
    }
}
